//! Global heap collections, which hold variable-length data and the targets of references.

use std::ops::Range;

use crate::{Reader, Result, Widths, copy_bytes};

/// The layout of a global heap collection: a header, objects, then free space.
#[derive(Clone, Copy, Debug)]
pub struct CollectionLayout {
    length_size: usize,
}

/// One object of a collection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CollectionObject {
    /// The number by which IDs name it.
    pub index: u16,
    /// Where its content lies in the collection.
    pub content: Range<usize>,
}

impl CollectionLayout {
    /// The structure's name in errors.
    pub const NAME: &str = "global heap collection";
    /// The size of the smallest collection.
    pub const MIN_SIZE: usize = 4096;

    /// The layout in a file with these widths.
    #[inline]
    pub fn new(widths: Widths) -> Self {
        Self { length_size: widths.length() }
    }

    /// The size of the collection's header, and of each object's.
    #[inline]
    pub fn header_size(self) -> usize {
        (8 + self.length_size).next_multiple_of(8)
    }

    /// The room that an object with `size` bytes of content takes.
    #[inline]
    pub fn object_size(self, size: usize) -> usize {
        self.header_size() + size.next_multiple_of(8)
    }

    /// Decodes the header, and returns the size of the whole collection.
    pub fn decode_header(self, r: &mut Reader<'_>) -> Result<u64> {
        r.signature(b"GCOL")?;
        r.version(1..=1)?;
        r.skip(3)?;
        let size = r.length()?;
        r.skip(self.header_size() - r.position())?;
        r.require(size >= self.header_size() as u64, "it is smaller than its header")?;
        Ok(size)
    }

    /// Decodes the next object, or returns `None` at the end of the collection.
    #[inline]
    pub fn decode_object(self, r: &mut Reader<'_>) -> Result<Option<CollectionObject>> {
        let header_size = self.header_size();
        while r.rest().len() >= header_size {
            let index = r.u16()?;
            r.skip(6)?;
            let size = usize::try_from(r.length()?).unwrap_or(usize::MAX);
            r.skip(header_size - 8 - self.length_size)?;
            if index == 0 {
                // The size of the free space counts its own header.
                match size.checked_sub(header_size) {
                    Some(rest) => r.skip(rest.min(r.rest().len()))?,
                    None => break,
                }
                continue;
            }
            let start = r.position();
            r.require(size <= r.rest().len(), "an object reaches past its end")?;
            r.skip(size.next_multiple_of(8).min(r.rest().len()))?;
            return Ok(Some(CollectionObject { index, content: start..start + size }));
        }
        Ok(None)
    }

    /// Writes the header of the collection that fills `collection`.
    pub fn encode_header(self, collection: &mut [u8]) {
        self.encode_prefix(*b"GCOL\x01\0\0\0", collection.len(), collection);
    }

    /// Writes an object into `room`, whose size is [`Self::object_size`].
    #[inline(always)]
    pub fn encode_object(self, index: u16, content: &[u8], room: &mut [u8]) {
        if let Some(padding) = room.last_chunk_mut::<8>() {
            *padding = [0; 8];
        }
        self.encode_prefix(u64::from(index).to_le_bytes(), content.len(), room);
        copy_bytes(content, &mut room[self.header_size()..]);
    }

    /// Marks `rest`, all that follows the last object, as free, unless it is too small to say so.
    pub fn encode_free_space(self, rest: &mut [u8]) {
        if rest.len() >= self.header_size() {
            self.encode_prefix([0; 8], rest.len(), rest);
        }
    }

    #[inline]
    fn encode_prefix(self, first: [u8; 8], size: usize, out: &mut [u8]) {
        out[..8].copy_from_slice(&first);
        out[8..16].copy_from_slice(&(size as u64).to_le_bytes());
        if self.length_size > 8 {
            out[16..self.header_size()].fill(0);
        }
    }
}
