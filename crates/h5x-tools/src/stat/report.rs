//! Prints statistics in the words of `h5stat`, which scripts parse.

use std::io::{Result, Write};
use std::ops::RangeBounds;

use h5x_core::IndexUsage;
use h5x_core::format::SpaceStrategy;

use super::{Histogram, Objects, Statistics};

/// Free sections below this size are listed one by one.
const SMALL_SECTION: u64 = 10;
/// The filters from number 1 on.
const FILTERS: [&str; 6] = ["GZIP", "SHUFFLE", "FLETCHER32", "SZIP", "NBIT", "SCALEOFFSET"];
const LAYOUTS: [&str; 4] = ["COMPACT", "CONTIG", "CHUNKED", "VIRTUAL"];

/// A part of the report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    /// The numbers of objects and links.
    File,
    /// The bytes of each kind of structure.
    FileMetadata,
    /// The numbers of links in groups.
    Groups,
    /// The bytes of groups' structures, which [`Section::FileMetadata`] has too.
    GroupMetadata,
    /// The shapes, sizes, layouts and filters of datasets.
    Datasets,
    /// The types of datasets.
    Datatypes,
    /// The bytes of datasets' structures, which [`Section::FileMetadata`] has too.
    DatasetMetadata,
    /// The numbers of attributes.
    Attributes,
    /// The sizes of free sections.
    FreeSpace,
    /// How the file's size divides.
    Summary,
}

/// What to print.
#[derive(Clone, Debug)]
pub struct Options {
    /// The parts. Without any, all that do not repeat another are printed.
    pub sections: Vec<Section>,
    /// Groups with fewer links than this are listed by their number of links.
    pub small_group: u64,
    /// Datasets of one dimension that are shorter than this are listed by their length.
    pub small_dataset: u64,
    /// Objects with at most this many attributes are listed by their number of attributes.
    pub few_attributes: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { sections: Vec::new(), small_group: 10, small_dataset: 10, few_attributes: 10 }
    }
}

type Printer = fn(&Statistics, &Options, &mut dyn Write) -> Result<()>;

/// Prints what `h5stat` does after its line with the file's name.
pub fn print(statistics: &Statistics, options: &Options, out: &mut dyn Write) -> Result<()> {
    let printers: [(Section, Printer); 10] = [
        (Section::File, file),
        (Section::FileMetadata, file_metadata),
        (Section::Groups, groups),
        (Section::GroupMetadata, group_metadata),
        (Section::Datasets, datasets),
        (Section::Datatypes, datatypes),
        (Section::DatasetMetadata, dataset_metadata),
        (Section::Attributes, attributes),
        (Section::FreeSpace, free_space),
        (Section::Summary, summary),
    ];
    for (section, printer) in printers {
        let repeats = matches!(section, Section::GroupMetadata | Section::DatasetMetadata);
        if options.sections.contains(&section) || (options.sections.is_empty() && !repeats) {
            printer(statistics, options, out)?;
        }
    }
    Ok(())
}

fn greatest(histogram: &Histogram) -> u64 {
    histogram.last_key_value().map_or(0, |(&value, _)| value)
}

/// A line for each value in `range` that occurs.
fn singly(
    histogram: &Histogram,
    range: impl RangeBounds<u64>,
    label: impl Fn(u64) -> String,
) -> Vec<(String, u64)> {
    let counts = histogram.iter().filter(|(value, _)| range.contains(value));
    counts.map(|(&value, &count)| (label(value), count)).collect()
}

/// A line for each number of digits that a value other than zero has.
fn by_decade(histogram: &Histogram, label: impl Fn(String) -> String) -> Vec<(String, u64)> {
    let mut decades = Histogram::new();
    for (value, count) in histogram.range(1..) {
        *decades.entry(10u64.pow(value.ilog10())).or_default() += count;
    }
    singly(&decades, .., |low| label(format!("{low} - {}", u128::from(low) * 10 - 1)))
}

/// Prints `lines`, and their sum as that of `what`.
fn table(out: &mut dyn Write, indent: &str, lines: &[(String, u64)], what: &str) -> Result<()> {
    for (label, count) in lines {
        writeln!(out, "{indent}# of {label}: {count}")?;
    }
    writeln!(out, "{indent}Total # of {what}: {}", lines.iter().map(|line| line.1).sum::<u64>())
}

fn headers(objects: &Objects) -> String {
    format!("{}/{}", objects.header_size, objects.header_free)
}

fn index_and_heap(out: &mut dyn Write, indent: &str, usage: IndexUsage) -> Result<()> {
    writeln!(out, "{indent}B-tree/List: {}\n{indent}Heap: {}", usage.index, usage.heap)
}

fn file(s: &Statistics, _: &Options, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "File information")?;
    for (what, count) in [
        ("groups", s.groups.count),
        ("datasets", s.datasets.count),
        ("named datatypes", s.datatypes.count),
        ("links", s.symbolic_links),
        ("other", s.other_links),
    ] {
        writeln!(out, "\t# of unique {what}: {count}")?;
    }
    writeln!(out, "\tMax. # of links to object: {}", s.most_links)?;
    writeln!(out, "\tMax. # of objects in group: {}", greatest(&s.members))
}

fn file_metadata(s: &Statistics, _: &Options, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "File space information for file metadata (in bytes):")?;
    writeln!(out, "\tSuperblock: {}", s.file.superblock)?;
    writeln!(out, "\tSuperblock extension: {}", s.file.extension)?;
    writeln!(out, "\tUser block: {}", s.user_block)?;
    writeln!(out, "\tObject headers: (total/unused)")?;
    writeln!(out, "\t\tGroups: {}", headers(&s.groups))?;
    writeln!(out, "\t\tDatasets(exclude compact data): {}", headers(&s.datasets))?;
    writeln!(out, "\t\tDatatypes: {}", headers(&s.datatypes))?;
    for (owner, usage) in [("Groups", s.groups.storage), ("Attributes", s.attribute_storage)] {
        writeln!(out, "\t{owner}:")?;
        index_and_heap(out, "\t\t", usage)?;
    }
    writeln!(out, "\tChunked datasets:\n\t\tIndex: {}", s.datasets.storage.index)?;
    writeln!(out, "\tDatasets:\n\t\tHeap: {}", s.datasets.storage.heap)?;
    writeln!(out, "\tShared Messages:\n\t\tHeader: {}", s.file.shared_table)?;
    index_and_heap(out, "\t\t", s.file.shared_messages)?;
    writeln!(out, "\tFree-space managers:\n\t\tHeader: {}", s.file.free_lists)?;
    writeln!(out, "\t\tAmount of free space: {}", s.file.free_space)
}

fn groups(s: &Statistics, options: &Options, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "Small groups (with 0 to {} links):", options.small_group.saturating_sub(1))?;
    let small = singly(&s.members, ..options.small_group, |n| format!("groups with {n} link(s)"));
    table(out, "\t", &small, "small groups")?;
    writeln!(out, "Group bins:")?;
    let mut bins = singly(&s.members, ..1, |_| "groups with 0 link".to_owned());
    bins.extend(by_decade(&s.members, |range| format!("groups with {range} links")));
    table(out, "\t", &bins, "groups")
}

fn group_metadata(s: &Statistics, _: &Options, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "File space information for groups' metadata (in bytes):")?;
    writeln!(out, "\tObject headers (total/unused): {}", headers(&s.groups))?;
    index_and_heap(out, "\t", s.groups.storage)
}

fn datasets(s: &Statistics, options: &Options, out: &mut dyn Write) -> Result<()> {
    if s.datasets.count == 0 {
        return Ok(());
    }
    shapes(s, options, out)?;
    let contents = &s.contents;
    writeln!(out, "Dataset storage information:\n\tTotal raw data size: {}", contents.raw_size)?;
    writeln!(out, "\tTotal external raw data size: {}", contents.external_size)?;
    writeln!(out, "Dataset layout information:")?;
    for (layout, count) in LAYOUTS.iter().zip(contents.layouts) {
        writeln!(out, "\tDataset layout counts[{layout}]: {count}")?;
    }
    writeln!(out, "\tNumber of external files : {}", contents.external_files)?;
    writeln!(out, "Dataset filters information:\n\tNumber of datasets with:")?;
    for (id, name) in (0..).zip(["NO"].iter().chain(&FILTERS)) {
        writeln!(out, "\t\t{name} filter: {}", contents.filters.get(&id).unwrap_or(&0))?;
    }
    let others = contents.filters.range(FILTERS.len() as u64 + 1..).map(|(_, count)| count);
    writeln!(out, "\t\tUSER-DEFINED filter: {}", others.sum::<u64>())
}

fn shapes(s: &Statistics, options: &Options, out: &mut dyn Write) -> Result<()> {
    let (ranks, lengths) = (&s.contents.ranks, &s.contents.lengths);
    writeln!(out, "Dataset dimension information:")?;
    writeln!(out, "\tMax. rank of datasets: {}\n\tDataset ranks:", greatest(ranks))?;
    for (rank, count) in ranks {
        writeln!(out, "\t\t# of dataset with rank {rank}: {count}")?;
    }
    writeln!(out, "1-D Dataset information:")?;
    writeln!(out, "\tMax. dimension size of 1-D datasets: {}", greatest(lengths))?;
    let last = options.small_dataset.saturating_sub(1);
    writeln!(out, "\tSmall 1-D datasets (with dimension sizes 0 to {last}):")?;
    let small = singly(lengths, ..=last, |n| format!("datasets with dimension sizes {n}"));
    table(out, "\t\t", &small, "small datasets")?;
    if lengths.is_empty() {
        return Ok(());
    }
    writeln!(out, "\t1-D Dataset dimension bins:")?;
    let label = |size: String| format!("datasets with dimension size {size}");
    let mut bins = singly(lengths, ..1, |zero| label(zero.to_string()));
    bins.extend(by_decade(lengths, label));
    table(out, "\t\t", &bins, "datasets")
}

fn datatypes(s: &Statistics, _: &Options, out: &mut dyn Write) -> Result<()> {
    let types = &s.contents.types;
    if types.is_empty() {
        return Ok(());
    }
    writeln!(out, "Dataset datatype information:")?;
    writeln!(out, "\t# of unique datatypes used by datasets: {}", types.len())?;
    for (number, it) in types.iter().enumerate() {
        writeln!(out, "\tDataset datatype #{number}:")?;
        writeln!(out, "\t\tCount (total/named) = ({}/{})", it.count, it.committed)?;
        writeln!(out, "\t\tSize (desc./elmt) = ({}/{})", it.description_size, it.datatype.size)?;
    }
    writeln!(out, "\tTotal dataset datatype count: {}", s.datasets.count)
}

fn dataset_metadata(s: &Statistics, _: &Options, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "File space information for datasets' metadata (in bytes):")?;
    writeln!(out, "\tObject headers (total/unused): {}", headers(&s.datasets))?;
    let IndexUsage { index, heap } = s.datasets.storage;
    writeln!(out, "\tIndex for Chunked datasets: {index}\n\tHeap: {heap}")
}

fn attributes(s: &Statistics, options: &Options, out: &mut dyn Write) -> Result<()> {
    let (most, label) = (options.few_attributes, |n| format!("objects with {n} attributes"));
    writeln!(out, "Small # of attributes (objects with 1 to {most} attributes):")?;
    let few = singly(&s.attributes, 1..=most, |count| label(count.to_string()));
    table(out, "\t", &few, "objects with small # of attributes")?;
    writeln!(out, "Attribute bins:")?;
    table(out, "\t", &by_decade(&s.attributes, label), "objects with attributes")?;
    writeln!(out, "\tMax. # of attributes to objects: {}", greatest(&s.attributes))
}

fn free_space(s: &Statistics, _: &Options, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "Free-space persist: {}", if s.space.persist { "TRUE" } else { "FALSE" })?;
    writeln!(out, "Free-space section threshold: {} bytes", s.space.threshold)?;
    writeln!(out, "Small size free-space sections (< {SMALL_SECTION} bytes):")?;
    let label = |size| format!("sections of size {size}");
    let small = singly(&s.free_sections, ..SMALL_SECTION, |size| label(size.to_string()));
    table(out, "\t", &small, "small size sections")?;
    writeln!(out, "Free-space section bins:")?;
    table(out, "\t", &by_decade(&s.free_sections, label), "sections")
}

fn summary(s: &Statistics, _: &Options, out: &mut dyn Write) -> Result<()> {
    let strategy = match s.space.strategy {
        SpaceStrategy::ManagersAndAggregators => "FSM_AGGR",
        SpaceStrategy::Paged => "PAGE",
        SpaceStrategy::Aggregators => "AGGR",
        SpaceStrategy::None => "NONE",
    };
    writeln!(out, "File space management strategy: H5F_FSPACE_STRATEGY_{strategy}")?;
    writeln!(out, "File space page size: {} bytes", s.space.page_size)?;
    let (metadata, raw, free) = (s.metadata_size(), s.contents.raw_size, s.file.free_space);
    writeln!(out, "Summary of file space information:")?;
    writeln!(out, "  File metadata: {metadata} bytes\n  Raw data: {raw} bytes")?;
    let percent = free as f64 / s.file_size as f64 * 100.0;
    writeln!(out, "  Amount/Percent of tracked free space: {free} bytes/{percent:.1}%")?;
    let counted = metadata.saturating_add(raw).saturating_add(free);
    let rest = counted.abs_diff(s.file_size);
    if counted > s.file_size {
        writeln!(out, "  ??? File has {rest} more bytes accounted for than its size! ???")?;
    } else {
        writeln!(out, "  Unaccounted space: {rest} bytes")?;
    }
    writeln!(out, "Total space: {} bytes", counted.saturating_add(rest))?;
    if s.contents.external_files > 0 {
        writeln!(out, "External raw data: {} bytes", s.contents.external_size)?;
    }
    Ok(())
}
