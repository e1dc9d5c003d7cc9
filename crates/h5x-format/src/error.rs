use std::borrow::Cow;
use std::fmt;

use crate::Address;

/// The result of decoding a structure.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a structure could not be decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// The bytes break the specification.
    Corrupt,
    /// The bytes may be valid, but use a version or feature that h5x does not know.
    Unsupported,
}

/// A structure that could not be decoded: which, where and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    problem: Problem,
    structure: &'static str,
    address: Option<Address>,
    detail: Cow<'static, str>,
}

impl Error {
    /// `structure` breaks the specification.
    #[cold]
    pub fn corrupt(structure: &'static str, detail: impl Into<Cow<'static, str>>) -> Self {
        Self::new(Problem::Corrupt, structure, detail.into())
    }

    /// `structure` uses something unknown.
    #[cold]
    pub fn unsupported(structure: &'static str, detail: impl Into<Cow<'static, str>>) -> Self {
        Self::new(Problem::Unsupported, structure, detail.into())
    }

    fn new(problem: Problem, structure: &'static str, detail: Cow<'static, str>) -> Self {
        Self(Box::new(Details { problem, structure, address: None, detail }))
    }

    /// Records where the structure is, unless that is already known.
    #[must_use]
    pub fn at(mut self, address: impl Into<Option<Address>>) -> Self {
        self.0.address = self.0.address.or(address.into());
        self
    }

    /// Whether the structure is damaged or merely unknown.
    pub fn problem(&self) -> Problem {
        self.0.problem
    }

    /// The structure's name.
    pub fn structure(&self) -> &'static str {
        self.0.structure
    }

    /// The address of the structure, or of the object header that holds it.
    pub fn address(&self) -> Option<Address> {
        self.0.address
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let adjective = match self.0.problem {
            Problem::Corrupt => "damaged",
            Problem::Unsupported => "unsupported",
        };
        write!(f, "{adjective} {}", self.0.structure)?;
        if let Some(address) = self.0.address {
            write!(f, " at address {address}")?;
        }
        write!(f, ": {}", self.0.detail)
    }
}

impl std::error::Error for Error {}
