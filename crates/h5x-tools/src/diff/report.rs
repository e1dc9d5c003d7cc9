//! What a comparison finds.

use std::fmt;

use h5x_core::format::Datatype;
use h5x_core::{Error, Value, describe, printable};

use super::values::Values;

/// The overall answer. The graver one is the greater, and its number is the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// All was read, and nothing differs.
    Equal = 0,
    /// Something differs.
    Different = 1,
    /// Something could not be read.
    Unreadable = 2,
}

/// The result of [`super::compare`].
#[derive(Debug)]
pub struct Report {
    /// All that differs, is unreadable or has a note, in the order of the names.
    pub findings: Vec<Comparison>,
}

impl Report {
    /// The overall answer.
    pub fn verdict(&self) -> Verdict {
        self.findings.iter().map(Comparison::verdict).max().unwrap_or(Verdict::Equal)
    }
}

/// One of the two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The first.
    First = 1,
    /// The second.
    Second = 2,
}

/// What was compared. If the sides disagree, it is what the first has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A group.
    Group,
    /// A dataset.
    Dataset,
    /// A committed datatype.
    Datatype,
    /// An attribute.
    Attribute,
    /// A soft link.
    SoftLink,
    /// An external link.
    ExternalLink,
    /// A link of an application's own class.
    UserLink,
    /// A link that was followed and leads nowhere.
    DanglingLink,
    /// Something unreadable.
    Unknown,
}

impl Kind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Group => "group",
            Self::Dataset => "dataset",
            Self::Datatype => "datatype",
            Self::Attribute => "attribute",
            Self::SoftLink => "link",
            Self::ExternalLink => "external link",
            Self::UserLink => "user defined link",
            Self::DanglingLink => "dangling link",
            Self::Unknown => "object",
        }
    }
}

/// The comparison of one object, link or attribute.
#[derive(Debug)]
pub struct Comparison {
    /// Its path on each side; for an attribute, that of its object.
    pub paths: [Vec<u8>; 2],
    /// Its name, if it is an attribute.
    pub attribute: Option<Vec<u8>>,
    /// What it is.
    pub kind: Kind,
    /// What was found.
    pub outcome: Outcome,
    /// How the two are stored differently.
    pub notes: Vec<Note>,
    /// Whether either is a virtual dataset.
    pub(super) has_virtual: bool,
    /// The means to list every differing value.
    pub(super) values: Option<Box<Values>>,
}

impl Comparison {
    /// What this one comparison amounts to.
    pub fn verdict(&self) -> Verdict {
        match self.outcome {
            Outcome::Equal => Verdict::Equal,
            Outcome::Unreadable(_) => Verdict::Unreadable,
            _ => Verdict::Different,
        }
    }

    pub(super) fn is_remarkable(&self) -> bool {
        self.verdict() != Verdict::Equal || !self.notes.is_empty()
    }

    /// The attribute's name, or else each side's path.
    pub(super) fn labels(&self) -> [String; 2] {
        self.paths.each_ref().map(|path| printable(self.attribute.as_ref().unwrap_or(path)))
    }
}

/// How two things of the same name compare.
#[derive(Debug)]
pub enum Outcome {
    /// They are equal.
    Equal,
    /// Only one side has it.
    OnlyIn(Side),
    /// Values differ.
    Values(Box<Differences>),
    /// They are different kinds of object.
    Kinds([Kind; 2]),
    /// Their shapes or types cannot be compared, for this reason.
    NotComparable(String),
    /// Two links or committed types differ; this describes each.
    Definitions([String; 2]),
    /// One side's link leads nowhere.
    Dangling(Side),
    /// Only the storage differs, as the notes say, and [`super::Options::strict`] is set.
    Storage,
    /// One of them cannot be read.
    Unreadable(Error),
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Equal => f.write_str("equal"),
            Self::OnlyIn(side) => write!(f, "only in file {}", *side as u8),
            Self::Values(found) if found.count == 1 => f.write_str("1 difference"),
            Self::Values(found) => write!(f, "{} differences", found.count),
            Self::Kinds([a, b]) => write!(f, "{} against {}", a.name(), b.name()),
            Self::NotComparable(reason) => f.write_str(reason),
            Self::Definitions([a, b]) => write!(f, "{a} against {b}"),
            Self::Dangling(side) => write!(f, "the link in file {} leads nowhere", *side as u8),
            Self::Storage => f.write_str("stored differently"),
            Self::Unreadable(error) => error.fmt(f),
        }
    }
}

/// A difference in storage that leaves the values comparable.
#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    /// The types of the elements.
    Datatype([Datatype; 2]),
    /// The maximum shapes.
    MaxShape([Vec<u64>; 2]),
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Datatype([a, b]) => write!(f, "stored as {} and as {}", describe(a), describe(b)),
            Self::MaxShape([a, b]) => {
                write!(f, "maximum shapes {} and {}", dimensions(a), dimensions(b))
            }
        }
    }
}

/// A shape as in `[3x2]`.
pub(super) fn dimensions(shape: &[u64]) -> String {
    let dims: Vec<_> = shape.iter().map(u64::to_string).collect();
    format!("[{}]", dims.join("x"))
}

/// The differing values of a dataset or attribute. Positions are those in the first side.
#[derive(Clone, Debug, PartialEq)]
pub struct Differences {
    /// How many there are. Each member, array item and byte of a string counts.
    pub count: u64,
    /// The shape of what was compared.
    pub shape: Vec<u64>,
    /// The largest `|a - b|` among them, if any are numbers.
    pub largest_absolute: Option<Extreme>,
    /// The largest `|a - b| / |a|` among them.
    pub largest_relative: Option<Extreme>,
    /// The first few, up to [`super::Options::examples`].
    pub examples: Vec<Mismatch>,
    /// Where they are.
    pub map: Map,
}

/// The largest error, and the first place that has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Extreme {
    /// The error.
    pub error: f64,
    /// The element's coordinates.
    pub position: Vec<u64>,
}

/// Two values that differ.
#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    /// The element's coordinates.
    pub position: Vec<u64>,
    /// The values: numbers, a byte of a string, or words for anything else.
    pub values: [Value; 2],
    /// How far apart they are, if they are numbers.
    pub gap: Option<Gap>,
}

/// The distance between two numbers. It is NaN if one of them is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    /// `|a - b|`.
    pub absolute: f64,
    /// `|a - b| / |a|`.
    pub relative: f64,
}

/// Counts of differences on a coarse grid. Columns run along the last dimension, and rows along
/// all the others, in row-major order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Map {
    /// How many rows and columns of elements a cell covers.
    pub cell: [u64; 2],
    /// The number of cells in a row.
    pub columns: usize,
    /// The count of each cell, row by row.
    pub counts: Vec<u64>,
}
