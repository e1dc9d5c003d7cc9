//! Counts a file's objects and the bytes that they take, as `h5stat` does.

mod report;
mod types;

use std::collections::BTreeMap;

use h5x_core::format::{FileSpaceInfo, Layout, LinkTarget};
use h5x_core::{Dataset, File, FileUsage, IndexUsage, Object, ObjectKind, Result};

pub use self::report::{Options, Section, print};
pub use self::types::TypeUse;
use self::types::Types;
use crate::nearest;
use crate::text::Sorting;
use crate::text::walk::{Found, Walk};

/// How often each value occurs.
pub type Histogram = BTreeMap<u64, u64>;

/// The objects of one kind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Objects {
    /// How many there are.
    pub count: u64,
    /// The bytes of their headers, without compact elements.
    pub header_size: u64,
    /// The unused bytes among those.
    pub header_free: u64,
    /// The bytes of the indexes and heaps of their links or chunks.
    pub storage: IndexUsage,
}

/// What only datasets have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Datasets {
    /// Their ranks.
    pub ranks: Histogram,
    /// The lengths of those with one dimension.
    pub lengths: Histogram,
    /// The bytes of their elements in this file.
    pub raw_size: u64,
    /// The bytes of their elements in external files.
    pub external_size: u64,
    /// The number of those files.
    pub external_files: u64,
    /// How many are compact, contiguous, chunked and virtual.
    pub layouts: [u64; 4],
    /// The numbers of their filters, with 0 for a dataset that has none.
    pub filters: Histogram,
    /// Their types, in the order of first use.
    pub types: Vec<TypeUse>,
}

/// What hard links lead to from one object, and what the file takes besides.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// The file's size.
    pub file_size: u64,
    /// The size of its user block.
    pub user_block: u64,
    /// The structures that belong to no object.
    pub file: FileUsage,
    /// How the file finds room.
    pub space: FileSpaceInfo,
    /// The sizes of the free sections.
    pub free_sections: Histogram,
    /// The groups.
    pub groups: Objects,
    /// The datasets.
    pub datasets: Objects,
    /// The committed datatypes that links lead to.
    pub datatypes: Objects,
    /// More about the datasets.
    pub contents: Datasets,
    /// The number of soft and external links.
    pub symbolic_links: u64,
    /// The number of user-defined links.
    pub other_links: u64,
    /// The greatest link count of an object.
    pub most_links: u32,
    /// The numbers of links that groups have.
    pub members: Histogram,
    /// The numbers of attributes that objects have.
    pub attributes: Histogram,
    /// The bytes of the indexes and heaps of attributes.
    pub attribute_storage: IndexUsage,
}

/// Gathers the statistics of the object at `path` and of all below it.
pub fn gather(file: &File, path: &[u8]) -> Result<Statistics> {
    // Bytes may follow the end that the file records.
    let on_disk = file.path().and_then(|path| path.metadata().ok()).map_or(0, |disk| disk.len());
    let mut statistics = Statistics {
        file_size: file.size().max(on_disk),
        user_block: file.user_block_size(),
        file: file.usage()?,
        space: file.space_settings(),
        ..Statistics::default()
    };
    for section in file.free_sections()? {
        tally(&mut statistics.free_sections, section.size);
    }
    let (start, mut types) = (nearest::open(&file.root()?, path)?, Types::default());
    let mut walk = Walk::new(&start, path, Sorting::default(), true);
    let mut next = Some(Found::Object(start));
    while let Some(found) = next {
        match found {
            Found::Object(object) => statistics.add(object, &mut walk, &mut types)?,
            Found::Again(..) => {}
            Found::Link(_, link) => match link.target {
                LinkTarget::UserDefined { .. } => statistics.other_links += 1,
                _ => statistics.symbolic_links += 1,
            },
        }
        next = if statistics.groups.count > 0 { walk.next().transpose()? } else { None };
    }
    statistics.contents.types = types.into_uses();
    Ok(statistics)
}

fn tally(histogram: &mut Histogram, value: u64) {
    *histogram.entry(value).or_default() += 1;
}

/// Sizes come from the file, and so may be anything.
fn grow(total: &mut u64, size: u64) {
    *total = total.saturating_add(size);
}

impl Statistics {
    fn add(&mut self, object: Object, walk: &mut Walk, types: &mut Types) -> Result<()> {
        let mut header = object.header_usage()?;
        self.most_links = self.most_links.max(object.link_count());
        self.attribute_storage += object.attribute_usage()?;
        tally(&mut self.attributes, object.attribute_count()?);
        let (objects, storage) = match object.kind() {
            ObjectKind::Group => {
                tally(&mut self.members, walk.enter()? as u64);
                (&mut self.groups, object.index_usage()?)
            }
            ObjectKind::Dataset => {
                let dataset = object.into_dataset()?;
                types.add(&dataset)?;
                let (usage, layout) = (dataset.usage()?, dataset.layout());
                if let Layout::Compact(_) = layout {
                    header.total = header.total.saturating_sub(usage.elements);
                }
                self.contents.add(&dataset, &layout, usage.elements)?;
                (&mut self.datasets, usage.metadata)
            }
            ObjectKind::Datatype => (&mut self.datatypes, IndexUsage::default()),
        };
        objects.count += 1;
        objects.storage += storage;
        grow(&mut objects.header_size, header.total);
        grow(&mut objects.header_free, header.free);
        Ok(())
    }

    /// The bytes of the user block and of all structures that were counted. Those of the global
    /// heap and of objects that no link leads to are not among them.
    pub fn metadata_size(&self) -> u64 {
        let FileUsage { superblock, extension, shared_table, free_lists, .. } = self.file;
        let objects = [&self.groups, &self.datasets, &self.datatypes];
        let indexes = objects.map(|objects| objects.storage).into_iter();
        let indexes = indexes.chain([self.attribute_storage, self.file.shared_messages]);
        [self.user_block, superblock, extension, shared_table, free_lists]
            .into_iter()
            .chain(objects.map(|objects| objects.header_size))
            .chain(indexes.flat_map(|usage| [usage.index, usage.heap]))
            .fold(0, u64::saturating_add)
    }
}

impl Datasets {
    fn add(&mut self, dataset: &Dataset, layout: &Layout, size: u64) -> Result<()> {
        let space = dataset.space()?;
        tally(&mut self.ranks, space.rank() as u64);
        if let &[length] = space.shape() {
            tally(&mut self.lengths, length);
        }
        let files = dataset.external_files().len() as u64;
        self.external_files += files;
        grow(if files > 0 { &mut self.external_size } else { &mut self.raw_size }, size);
        self.layouts[match layout {
            Layout::Compact(_) => 0,
            Layout::Contiguous { .. } => 1,
            Layout::Chunked(_) => 2,
            Layout::Virtual(_) => 3,
        }] += 1;
        match &dataset.filters().filters[..] {
            [] => tally(&mut self.filters, 0),
            filters => filters.iter().for_each(|filter| tally(&mut self.filters, filter.id.into())),
        }
        Ok(())
    }
}
