//! Strings, sequences and references in memory.

use std::borrow::Cow;

use h5x_format::{Address, Datatype, Reference, ReferenceKind, SHORT_LENGTHS, copy_bytes};

use crate::{Error, ErrorKind, HeapSink, HeapSource, Result};

/// Holds the content of the strings, sequences and references of elements in memory.
///
/// In such an element, each of these fields is a handle of [`Arena::HANDLE_SIZE`] bytes. A handle
/// of zeros is null.
#[derive(Clone, Debug, Default)]
pub struct Arena {
    bytes: Vec<u8>,
    references: Vec<Reference>,
    /// About the bytes that the references take, with their regions and names.
    reference_size: usize,
}

/// A position counted from one, and a length.
type Handle = [u8; Arena::HANDLE_SIZE];

/// In place of a position: the rest of the handle is the address of an object in the same file.
const OBJECT: u64 = u64::MAX;

#[inline]
fn handle(position: usize, length: usize) -> Handle {
    bytemuck::cast([position as u64 + 1, length as u64])
}

#[inline]
fn position_and_length(handle: &[u8]) -> Option<(usize, usize)> {
    let [position, length]: [u64; 2] = bytemuck::cast::<Handle, _>(*handle.first_chunk()?);
    Some((position.checked_sub(1)? as usize, length as usize))
}

impl Arena {
    /// The size of a string, sequence or reference field in memory.
    pub const HANDLE_SIZE: usize = 16;

    /// An arena that holds nothing and has allocated nothing.
    pub const fn new() -> Self {
        Self { bytes: Vec::new(), references: Vec::new(), reference_size: 0 }
    }

    /// `datatype` with a handle in place of each string, sequence and reference field.
    pub fn memory_type(datatype: &Datatype) -> Datatype {
        datatype.resize_indirect(&|_| Self::HANDLE_SIZE)
    }

    /// Forgets all content, which makes every handle invalid, and keeps the memory.
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.references.clear();
        self.reference_size = 0;
    }

    /// About how many bytes the content takes.
    pub fn size(&self) -> usize {
        self.bytes.len().saturating_add(self.reference_size)
    }

    /// The text or elements of the string or sequence whose handle starts `field`.
    #[inline]
    pub fn bytes(&self, field: &[u8]) -> Option<&[u8]> {
        let (start, length) = position_and_length(field)?;
        self.bytes.get(start..)?.get(..length)
    }

    /// The reference whose handle starts `field`.
    #[inline]
    pub fn reference(&self, field: &[u8]) -> Option<Cow<'_, Reference>> {
        match bytemuck::cast::<Handle, [u64; 2]>(*field.first_chunk()?) {
            [OBJECT, address] => Some(Cow::Owned(Reference::object(Address(address)))),
            _ => self.references.get(position_and_length(field)?.0).map(Cow::Borrowed),
        }
    }

    /// Keeps the text of a string or the elements of a sequence, and returns the handle.
    #[inline]
    pub fn push_bytes(&mut self, bytes: &[u8]) -> [u8; Self::HANDLE_SIZE] {
        let start = self.bytes.len();
        if SHORT_LENGTHS.contains(&bytes.len()) {
            self.bytes.extend_from_slice(&[0; *SHORT_LENGTHS.end()]);
            copy_bytes(bytes, &mut self.bytes[start..]);
            self.bytes.truncate(start + bytes.len());
        } else {
            self.bytes.extend_from_slice(bytes);
        }
        handle(start, bytes.len())
    }

    /// Keeps a reference, and returns the handle.
    #[inline]
    pub fn push_reference(&mut self, reference: Reference) -> [u8; Self::HANDLE_SIZE] {
        if reference.is_local_object() {
            return bytemuck::cast([OBJECT, reference.address.0]);
        }
        self.reference_size = self.reference_size.saturating_add(reference.memory_size());
        self.references.push(reference);
        handle(self.references.len() - 1, 0)
    }
}

#[inline]
fn as_handle(field: &mut [u8]) -> Result<&mut Handle> {
    field.try_into().map_err(|_| Error::invalid("a field in memory is not the size of a handle"))
}

impl HeapSource for &Arena {
    #[inline]
    fn sequence(&mut self, field: &[u8], _: usize) -> Result<Option<&[u8]>> {
        Ok(self.bytes(field))
    }

    fn all_content(&self) -> Option<&[u8]> {
        Some(&self.bytes)
    }

    fn reference(&mut self, field: &[u8], _: ReferenceKind) -> Result<Option<Reference>> {
        Ok(Arena::reference(self, field).map(Cow::into_owned))
    }
}

impl HeapSink for Arena {
    #[inline]
    fn put_sequence(&mut self, elements: Option<&[u8]>, _: usize, field: &mut [u8]) -> Result<()> {
        self.bytes.try_reserve(elements.map_or(0, <[u8]>::len)).map_err(|_| {
            Error::new(ErrorKind::LimitExceeded, "variable-length data does not fit in memory")
        })?;
        *as_handle(field)? = elements.map(|bytes| self.push_bytes(bytes)).unwrap_or_default();
        Ok(())
    }

    fn put_reference(
        &mut self,
        reference: Option<Reference>,
        _: ReferenceKind,
        field: &mut [u8],
    ) -> Result<()> {
        *as_handle(field)? = reference.map(|r| self.push_reference(r)).unwrap_or_default();
        Ok(())
    }
}
