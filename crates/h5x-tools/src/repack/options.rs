//! What the output is to be like.

use h5x_core::format::{FormatVersion, MessageKind, PhaseChange, SpaceStrategy};
use h5x_core::{Alignment, CreateOptions, File, FileSet, GroupOptions, Result, SharedIndexOptions};

use super::{Rules, invalid};

/// What `h5repack` makes a user block of unstated size.
const USUAL_USER_BLOCK: u64 = 1024;
/// When libhdf5 turns a list of shared messages into a B-tree, and back.
const SHARED_PHASE_CHANGE: (u16, u16) = (50, 40);

/// How the output differs from the input. What is not set stays as it is.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The filters and layouts of datasets.
    pub rules: Rules,
    /// Datasets of fewer bytes keep their filters and layout, unless they are to be compact.
    pub minimum_size: u64,
    /// Whether values get the types that C has for them on this machine.
    pub native_types: bool,
    /// Whether soft and external links that lead somewhere become hard links to a copy.
    pub merge: bool,
    /// Whether the soft and external links that remain are left out.
    pub prune: bool,
    /// Whether a group gets its links in the order of their names, and not of their creation.
    pub links_by_name: bool,
    /// Whether it gets them last first. Where creation order is tracked, both of these change it.
    pub links_descending: bool,
    /// The lower format bound. By default it is the input's, and at least 1.8, and each dataset
    /// keeps its kind of chunk index.
    pub format: Option<FormatVersion>,
    /// The upper format bound.
    pub max_format: Option<FormatVersion>,
    /// The most links that a group keeps in its header.
    pub max_compact_links: Option<u16>,
    /// The fewest links that a group keeps in dense storage.
    pub min_dense_links: Option<u16>,
    /// The size from which messages are shared, for one kind or for all. The last word counts.
    pub shared_sizes: Vec<(Option<MessageKind>, u32)>,
    /// A user block to have in place of the input's.
    pub user_block: Option<UserBlock>,
    /// Where large blocks start.
    pub alignment: Option<Alignment>,
    /// The size of the blocks in which metadata is kept together, unless it is zero.
    pub metadata_block_size: u64,
    /// How libhdf5 is to manage the file's space.
    pub space: SpaceOptions,
}

/// The bytes before the superblock.
#[derive(Clone, Debug)]
pub struct UserBlock {
    /// What the block starts with. Zeros follow.
    pub content: Vec<u8>,
    /// A power of two from 512 on; by default the smallest that is enough, from 1,024 on.
    pub size: Option<u64>,
}

/// Changes to the settings of the same names in [`FileSpaceInfo`](h5x_core::format::FileSpaceInfo).
#[derive(Clone, Copy, Debug, Default)]
pub struct SpaceOptions {
    /// How room is found.
    pub strategy: Option<SpaceStrategy>,
    /// Whether free space is remembered after the file is closed.
    pub persist: Option<bool>,
    /// The smallest free block that is tracked.
    pub threshold: Option<u64>,
    /// The size of a page.
    pub page_size: Option<u64>,
}

impl Options {
    pub(super) fn for_copy_of(&self, input: &File) -> Result<CreateOptions> {
        let mut settings = input.creation_options()?;
        settings.set = FileSet::Single;
        settings.max_format = self.max_format.unwrap_or(FormatVersion::LATEST);
        let usual = settings.format.max(FormatVersion::V18).min(settings.max_format);
        settings.format = self.format.unwrap_or(usual);
        settings.alignment = self.alignment;
        settings.metadata_block_size = self.metadata_block_size;
        self.adjust_group(&mut settings.root);
        if !self.shared_sizes.is_empty() {
            settings.shared_indexes = self.shared_indexes();
        }

        let mut space = settings.space.unwrap_or_default();
        space.strategy = self.space.strategy.unwrap_or(space.strategy);
        space.persist = self.space.persist.unwrap_or(space.persist);
        space.threshold = self.space.threshold.unwrap_or(space.threshold);
        space.page_size = self.space.page_size.unwrap_or(space.page_size);
        if matches!(space.strategy, SpaceStrategy::Aggregators | SpaceStrategy::None) {
            // These have no managers to keep or to tune.
            (space.persist, space.threshold) = (false, 1);
        }
        if !(512..=1 << 30).contains(&space.page_size) {
            return Err(invalid("a page must have 512 bytes to 1 GiB"));
        }
        if let Some(UserBlock { content, size }) = &self.user_block {
            let page = if space.strategy == SpaceStrategy::Paged { space.page_size } else { 0 };
            let needed = content.len() as u64;
            let size = size.unwrap_or(needed.next_power_of_two().max(USUAL_USER_BLOCK).max(page));
            if size < needed {
                return Err(invalid(format!("a user block of {size} bytes cannot hold {needed}")));
            }
            settings.user_block_size = size;
        }
        settings.space = Some(space);
        Ok(settings)
    }

    /// A limit that is not set gives way to the one that is.
    pub(super) fn adjust_group(&self, options: &mut GroupOptions) {
        let old = options.info.phase_change;
        options.info.phase_change = match (self.max_compact_links, self.min_dense_links) {
            (None, None) => old,
            (Some(max_compact), None) => {
                PhaseChange { max_compact, min_dense: old.min_dense.min(max_compact) }
            }
            (None, Some(min_dense)) => {
                PhaseChange { max_compact: old.max_compact.max(min_dense), min_dense }
            }
            (Some(max_compact), Some(min_dense)) => PhaseChange { max_compact, min_dense },
        };
    }

    /// One index for each size.
    fn shared_indexes(&self) -> Vec<SharedIndexOptions> {
        let (mut indexes, mut taken) = (Vec::<SharedIndexOptions>::new(), 0);
        for &(kind, min_size) in self.shared_sizes.iter().rev() {
            let kinds =
                kind.map_or(SharedIndexOptions::ALL_KINDS, SharedIndexOptions::bit) & !taken;
            taken |= kinds;
            let (list_max, btree_min) = SHARED_PHASE_CHANGE;
            match indexes.iter_mut().find(|index| index.min_size == min_size) {
                Some(index) => index.kinds |= kinds,
                None => indexes.push(SharedIndexOptions { kinds, min_size, list_max, btree_min }),
            }
        }
        indexes.retain(|index| index.kinds != 0 && index.min_size > 0);
        indexes
    }
}
