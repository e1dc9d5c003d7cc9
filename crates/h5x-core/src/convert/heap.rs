//! Where the content of strings, sequences and references is found and kept.

use h5x_format::{Reference, ReferenceKind};

use crate::{Error, ErrorKind, Result};

/// Resolves the fields of elements that point elsewhere. `None` stands for a null field.
pub trait HeapSource {
    /// The text of a variable-length string.
    fn string(&mut self, field: &[u8]) -> Result<Option<&[u8]>> {
        self.sequence(field, 1)
    }

    /// The elements of a sequence, which take `element_size` bytes each.
    fn sequence(&mut self, field: &[u8], element_size: usize) -> Result<Option<&[u8]>>;

    /// A block that holds every string and sequence, if there is one. It spares checks of each.
    fn all_content(&self) -> Option<&[u8]> {
        None
    }

    /// The most bytes that the strings and sequences within one sequence may have, if the source
    /// is not trusted.
    fn nested_limit(&self) -> Option<u64> {
        None
    }

    /// What a reference points to.
    fn reference(&mut self, field: &[u8], kind: ReferenceKind) -> Result<Option<Reference>>;
}

/// A source that gives only so many bytes. Sequences that share their elements can otherwise
/// double in size with each level of nesting.
pub(super) struct Rationed<'a> {
    pub source: &'a mut dyn HeapSource,
    pub left: u64,
}

impl HeapSource for Rationed<'_> {
    fn sequence(&mut self, field: &[u8], element_size: usize) -> Result<Option<&[u8]>> {
        let elements = self.source.sequence(field, element_size)?;
        let size = elements.map_or(0, <[u8]>::len) as u64;
        self.left = self.left.checked_sub(size).ok_or_else(|| {
            let message = "a nested sequence repeats its content to far more than the file holds";
            Error::new(ErrorKind::LimitExceeded, message)
        })?;
        Ok(elements)
    }

    fn reference(&mut self, field: &[u8], kind: ReferenceKind) -> Result<Option<Reference>> {
        self.source.reference(field, kind)
    }
}

/// Keeps content, and fills in the whole of the field that points to it.
pub trait HeapSink {
    /// Keeps the text of a variable-length string.
    fn put_string(&mut self, text: Option<&[u8]>, field: &mut [u8]) -> Result<()> {
        self.put_sequence(text, 1, field)
    }

    /// Keeps the elements of a sequence, which take `element_size` bytes each.
    fn put_sequence(
        &mut self,
        elements: Option<&[u8]>,
        element_size: usize,
        field: &mut [u8],
    ) -> Result<()>;

    /// Lets `work` keep many strings through a quicker sink, or returns `None` if there is none.
    fn batch(
        &mut self,
        work: &mut dyn FnMut(&mut dyn HeapSink) -> Result<()>,
    ) -> Option<Result<()>> {
        let _ = work;
        None
    }

    /// Keeps a reference, which a field of this `kind` can hold.
    fn put_reference(
        &mut self,
        reference: Option<Reference>,
        kind: ReferenceKind,
        field: &mut [u8],
    ) -> Result<()>;
}
