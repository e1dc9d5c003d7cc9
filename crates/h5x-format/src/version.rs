use std::fmt;

/// A release of libhdf5, standing for the structures that it introduced.
///
/// As the lower bound of a file it selects the newest structures that this release reads. Newer
/// ones are still written where a feature needs them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FormatVersion {
    /// The oldest form of each structure, with symbol-table groups and no checksums.
    Earliest,
    /// HDF5 1.8: checksummed object headers, compact and dense groups.
    #[default]
    V18,
    /// HDF5 1.10: the newer chunk indexes and virtual datasets.
    V110,
    /// HDF5 1.12: revised references and 64-bit selections.
    V112,
    /// HDF5 1.14, which adds no structure.
    V114,
    /// HDF5 2.0: complex numbers and chunks of 4 GiB or more.
    V200,
}

impl FormatVersion {
    /// The newest format.
    pub const LATEST: Self = Self::V200;

    /// Every version, oldest first.
    pub const ALL: [Self; 6] =
        [Self::Earliest, Self::V18, Self::V110, Self::V112, Self::V114, Self::V200];
}

impl fmt::Display for FormatVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Earliest => "earliest",
            Self::V18 => "1.8",
            Self::V110 => "1.10",
            Self::V112 => "1.12",
            Self::V114 => "1.14",
            Self::V200 => "2.0",
        })
    }
}
