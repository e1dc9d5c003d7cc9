use std::fmt;

use crate::printable;

/// How much a [`Finding`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Something cannot be read, or would be harmed by the next change.
    Damage,
    /// Something could not be verified, as for lack of a filter.
    Unchecked,
    /// Something can be read, but could trouble a program that changes the file.
    Warning,
    /// Space is leaked, or a count is too high. Nothing is lost.
    Waste,
    /// Something else that is worth knowing.
    Note,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Damage => "damage",
            Self::Unchecked => "not checked",
            Self::Warning => "warning",
            Self::Waste => "waste",
            Self::Note => "note",
        })
    }
}

/// One thing that a check has found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// How much it matters.
    pub severity: Severity,
    /// A path of the object concerned; empty if it concerns the whole file.
    pub path: Vec<u8>,
    /// What is wrong; for damage, with the structure and its address.
    pub message: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.severity)?;
        if !self.path.is_empty() {
            write!(f, "{}: ", printable(&self.path))?;
        }
        f.write_str(&self.message)
    }
}

/// The outcome of [`File::check`](crate::File::check). It displays as one line per finding.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// All that was found, damage first.
    pub findings: Vec<Finding>,
    /// The number of groups, datasets and datatypes that were reached.
    pub objects: u64,
    /// The number of chunks that are not damaged.
    pub chunks: u64,
    /// The bytes that nothing uses or lists as free. Damage hides blocks, and leaves this at zero.
    pub leaked_bytes: u64,
    /// Likewise, the bytes of global heap objects that nothing points to.
    pub leaked_heap_bytes: u64,
}

impl Report {
    /// The findings of one severity.
    pub fn of(&self, severity: Severity) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.severity == severity)
    }

    /// Whether no damage was found.
    pub fn is_sound(&self) -> bool {
        self.of(Severity::Damage).next().is_none()
    }

    /// Whether all was checked, and there are no findings but notes.
    pub fn is_spotless(&self) -> bool {
        self.findings.iter().all(|finding| finding.severity == Severity::Note)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.findings.iter().try_for_each(|finding| writeln!(f, "{finding}"))
    }
}
