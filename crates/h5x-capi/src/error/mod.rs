//! H5E: errors, and the stacks on which clients find them.

mod codes;
mod handler;
mod message;
pub(crate) mod stack;
mod walk;

use std::borrow::Cow;
use std::panic::Location;

use h5x_core::ErrorKind;
use h5x_ffi::BadPointer;

pub(crate) use self::codes::{Major, Minor};
pub(crate) use self::message::predefine;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed.
///
/// Clients choose their exception by the codes of the outermost cause, and show its text and that
/// of the innermost.
#[derive(Debug)]
#[allow(clippy::box_collection, reason = "it keeps every result small")]
pub(crate) struct Error(Box<Vec<Cause>>);

/// One frame of an [`Error`].
#[derive(Debug)]
struct Cause {
    major: Major,
    minor: Minor,
    text: Cow<'static, str>,
    place: &'static Location<'static>,
}

impl Error {
    #[cold]
    #[track_caller]
    pub(crate) fn new(major: Major, minor: Minor, text: impl Into<Cow<'static, str>>) -> Self {
        Self(Box::default()).wrap(major, minor, text)
    }

    /// Adds an outer frame.
    #[cold]
    #[track_caller]
    pub(crate) fn wrap(
        mut self,
        major: Major,
        minor: Minor,
        text: impl Into<Cow<'static, str>>,
    ) -> Self {
        self.0.push(Cause { major, minor, text: text.into(), place: Location::caller() });
        self
    }

    /// The minor code of the innermost frame.
    pub(crate) fn first_cause(&self) -> Option<Minor> {
        self.0.first().map(|cause| cause.minor)
    }

    /// What the other ranks are told of a call that this one refuses.
    pub(crate) fn for_other_ranks(&self) -> h5x_core::Error {
        let innermost = self.0.first().map_or("", |cause| &cause.text);
        h5x_core::Error::new(h5x_core::ErrorKind::InvalidArgument, innermost)
    }
}

/// An error of one frame: `error!(ARGS, BADVALUE, "rank {rank} is too large")`.
macro_rules! error {
    ($major:ident, $minor:ident, $($text:tt)+) => {
        $crate::error::Error::new(
            $crate::error::Major::$major,
            $crate::error::Minor::$minor,
            format!($($text)+),
        )
    };
}

/// Returns an [`error!`].
macro_rules! bail {
    ($($error:tt)+) => { return Err($crate::error::error!($($error)+)) };
}

/// Returns an [`error!`] unless a condition holds.
macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {
        if !$condition {
            $crate::error::bail!($($error)+);
        }
    };
}

pub(crate) use {bail, ensure, error};

/// Adds an outer frame to a failure.
pub(crate) trait Context<T> {
    fn context(self, major: Major, minor: Minor, text: &'static str) -> Result<T>;
}

impl<T, E: Into<Error>> Context<T> for Result<T, E> {
    #[inline]
    #[track_caller]
    fn context(self, major: Major, minor: Minor, text: &'static str) -> Result<T> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(error.into().wrap(major, minor, text)),
        }
    }
}

impl From<BadPointer> for Error {
    #[track_caller]
    fn from(problem: BadPointer) -> Self {
        let text = match problem {
            BadPointer::Null => "a pointer parameter cannot be NULL",
            BadPointer::Empty => "a name parameter cannot be an empty string",
            BadPointer::Impossible => "an array parameter is misaligned or too long",
        };
        Self::new(Major::ARGS, Minor::BADVALUE, text)
    }
}

impl From<h5x_core::format::Error> for Error {
    #[track_caller]
    fn from(error: h5x_core::format::Error) -> Self {
        h5x_core::Error::from(error).into()
    }
}

impl From<h5x_core::Error> for Error {
    #[track_caller]
    fn from(error: h5x_core::Error) -> Self {
        let (major, minor) = match error.kind() {
            ErrorKind::NotFound => (Major::SYM, Minor::NOTFOUND),
            ErrorKind::AlreadyExists => (Major::LINK, Minor::EXISTS),
            ErrorKind::NotHdf5 => (Major::FILE, Minor::NOTHDF5),
            ErrorKind::Truncated => (Major::FILE, Minor::TRUNCATED),
            ErrorKind::Corrupt => (Major::OHDR, Minor::CANTLOAD),
            ErrorKind::Unsupported => (Major::ARGS, Minor::UNSUPPORTED),
            ErrorKind::MissingFilter => (Major::PLINE, Minor::READERROR),
            ErrorKind::WrongKind => (Major::ARGS, Minor::BADTYPE),
            ErrorKind::Conversion => (Major::DATATYPE, Minor::CANTCONVERT),
            ErrorKind::Shape => (Major::DATASPACE, Minor::BADRANGE),
            ErrorKind::InvalidArgument => (Major::ARGS, Minor::BADVALUE),
            ErrorKind::ReadOnly => (Major::ARGS, Minor::WRITEERROR),
            ErrorKind::Locked => (Major::VFL, Minor::CANTLOCKFILE),
            ErrorKind::LimitExceeded => (Major::RESOURCE, Minor::NOSPACE),
            _ => (Major::IO, Minor::READERROR),
        };
        // h5py finds the operating system's error by these words.
        let text = match error.raw_os_error() {
            Some(number) => format!("{error}, errno = {number}"),
            None => error.to_string(),
        };
        Self::new(major, minor, text)
    }
}
