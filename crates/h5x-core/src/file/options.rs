use std::path::PathBuf;
use std::sync::Arc;

use h5x_format::{BTreeRanks, FileSpaceInfo, FormatVersion, Widths};
use h5x_storage::{Access, Locking, Mode, S3Settings};

use crate::file_set::FileSet;
use crate::shared_messages::SharedIndexOptions;
use crate::store::Alignment;
use crate::{File, GroupOptions, Live, Result, VirtualView};

/// How a file reaches the other files that it names.
#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    /// Folders, besides the file's own, in which external raw data may lie. A URL among them lets
    /// links lead to its server or bucket.
    pub allowed_folders: Vec<PathBuf>,
    /// Confines external links and virtual sources to those folders too.
    pub confine_links: bool,
    /// A further folder in which to look for the targets of external links and virtual sources.
    pub link_prefix: Option<PathBuf>,
    /// Where large new blocks may start, in a file that is edited. Files do not record this.
    pub alignment: Option<Alignment>,
    /// How far virtual datasets with unlimited mappings reach.
    pub virtual_view: VirtualView,
    /// Whether a reader expects a SWMR writer, and follows it with [`crate::Dataset::refresh`].
    /// A local file that is marked as having one is always read so.
    pub swmr: bool,
    /// Whether a reader keeps to one commit, and lets h5x go on writing the file.
    pub live: Live,
    /// Whether the file is locked, unless `HDF5_USE_FILE_LOCKING` says.
    pub locking: Locking,
    /// The server, region and keys for S3, in place of those of the environment.
    pub s3: Option<Arc<S3Settings>>,
}

impl OpenOptions {
    pub(crate) fn mode(&self, access: Access) -> Mode {
        Mode { access, locking: self.locking }
    }
}

/// The settings of a new file.
#[derive(Clone, Debug)]
pub struct CreateOptions {
    /// Whether an existing file is replaced. Otherwise it is an error.
    pub replace: bool,
    /// The lower format bound, which picks the structures that are written.
    pub format: FormatVersion,
    /// The upper format bound: a feature that needs a newer format is an error.
    pub max_format: FormatVersion,
    /// The widths of addresses and lengths.
    pub widths: Widths,
    /// The bytes left free before the superblock: 0, or a power of two from 512 on.
    pub user_block_size: u64,
    /// The sizes of version 1 B-tree and symbol table nodes.
    pub ranks: BTreeRanks,
    /// The indexes through which objects share equal messages.
    pub shared_indexes: Vec<SharedIndexOptions>,
    /// How libhdf5 is to manage the file's space, if not in its default way.
    pub space: Option<FileSpaceInfo>,
    /// Where large blocks may start.
    pub alignment: Option<Alignment>,
    /// Whether closing adds an image of the object headers, which libhdf5 then reads in one step.
    pub cache_image: bool,
    /// The size of the blocks in which small metadata is kept together; 0 mixes it with elements.
    pub metadata_block_size: u64,
    /// Whether the file is spread over several.
    pub set: FileSet,
    /// The settings of the root group.
    pub root: GroupOptions,
    /// How the file reaches others.
    pub access: OpenOptions,
}

impl Default for CreateOptions {
    fn default() -> Self {
        Self {
            replace: true,
            format: FormatVersion::default(),
            max_format: FormatVersion::LATEST,
            widths: Widths::default(),
            user_block_size: 0,
            ranks: BTreeRanks::default(),
            shared_indexes: Vec::new(),
            space: None,
            alignment: None,
            metadata_block_size: 0,
            cache_image: false,
            set: FileSet::default(),
            root: GroupOptions::default(),
            access: OpenOptions::default(),
        }
    }
}

impl File {
    /// The options that would create a file like this one.
    pub fn creation_options(&self) -> Result<CreateOptions> {
        Ok(self.creation_options_with(self.root()?.group_options()?))
    }

    pub(crate) fn creation_options_with(&self, root: GroupOptions) -> CreateOptions {
        let (store, extension) = (self.store(), &self.0.extension);
        CreateOptions {
            format: store.format(),
            widths: store.widths(),
            user_block_size: self.user_block_size(),
            ranks: store.ranks(),
            shared_indexes: extension.shared.options(),
            space: extension.space.as_deref().cloned(),
            set: extension.set.clone(),
            root,
            ..CreateOptions::default()
        }
    }
}
