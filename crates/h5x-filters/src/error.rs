//! What can go wrong in a filter.

use h5x_format::Filter;

use crate::id;

/// The kind of a [`FilterError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FilterErrorKind {
    /// The filter is not built in, and no plugin supplies it.
    MissingFilter,
    /// The stored bytes are not what the filter writes, or decode to the wrong size.
    CorruptData,
    /// The stored bytes do not match their checksum.
    ChecksumMismatch,
    /// The filter's parameters are invalid, or do not suit the datatype or the chunk.
    BadParameters,
    /// A mandatory filter cannot encode this chunk.
    Declined,
    /// There is not enough memory for the chunk.
    OutOfMemory,
}

/// A failure to configure, encode or decode. Its message names the filter.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct FilterError {
    kind: FilterErrorKind,
    message: Box<str>,
}

pub(crate) type Result<T, E = FilterError> = std::result::Result<T, E>;

impl FilterError {
    /// What went wrong.
    pub fn kind(&self) -> FilterErrorKind {
        self.kind
    }

    #[cold]
    pub(crate) fn new(kind: FilterErrorKind, message: impl ToString) -> Self {
        Self { kind, message: message.to_string().into() }
    }

    pub(crate) fn corrupt(message: impl ToString) -> Self {
        Self::new(FilterErrorKind::CorruptData, message)
    }

    pub(crate) fn truncated() -> Self {
        Self::corrupt("the data ends early")
    }

    pub(crate) fn parameters(message: impl ToString) -> Self {
        Self::new(FilterErrorKind::BadParameters, message)
    }

    pub(crate) fn declined(message: impl ToString) -> Self {
        Self::new(FilterErrorKind::Declined, message)
    }

    pub(crate) fn incompressible() -> Self {
        Self::declined("the chunk does not compress")
    }

    pub(crate) fn out_of_memory(bytes: usize) -> Self {
        Self::new(FilterErrorKind::OutOfMemory, format_args!("cannot allocate {bytes} bytes"))
    }

    /// Puts the filter's number and name before the message.
    pub(crate) fn in_filter(self, filter: &Filter) -> Self {
        Self::new(self.kind, format_args!("{}: {}", label(filter), self.message))
    }
}

/// For example, "filter 32013 (zfp)".
pub(crate) fn label(filter: &Filter) -> String {
    let stored = filter.name.as_deref().filter(|name| !name.is_empty());
    match id::name(filter.id).map(str::as_bytes).or(stored) {
        // A stored name is untrusted, and may reach a terminal.
        Some(name) => format!("filter {} ({})", filter.id, name.escape_ascii()),
        None => format!("filter {}", filter.id),
    }
}
