//! Local heaps, which hold the names of a symbol table or of a list of external files.

use crate::{Address, Reader, Result, Widths, Writer};

/// The offset that ends a free list. No block starts there, since blocks are aligned.
const END_OF_LIST: u64 = 1;

fn decode_free_offset(r: &mut Reader<'_>) -> Result<Option<u64>> {
    Ok(r.optional_uint(r.widths().length())?.filter(|&offset| offset != END_OF_LIST))
}

/// The header of a local heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalHeapHeader {
    /// The size of the data segment.
    pub data_size: u64,
    /// The offset of the first [`LocalFreeBlock`].
    pub first_free: Option<u64>,
    /// The data segment.
    pub data: Address,
}

impl LocalHeapHeader {
    /// The structure's name in errors.
    pub const NAME: &'static str = "local heap";

    /// What the offset and size of everything in the heap are multiples of.
    pub const ALIGNMENT: usize = 8;

    /// Decodes a header.
    #[inline]
    pub fn decode(r: &mut Reader<'_>) -> Result<Self> {
        r.signature(b"HEAP")?;
        r.version(0..=0)?;
        r.skip(3)?;
        let (data_size, first_free) = (r.length()?, decode_free_offset(r)?);
        Ok(Self { data_size, first_free, data: r.defined_address()? })
    }

    /// Encodes the header, without the padding that its size includes.
    pub fn encode(&self, w: &mut Writer<'_>) {
        w.bytes(b"HEAP\0\0\0\0");
        w.length(self.data_size);
        w.length(self.first_free.unwrap_or(END_OF_LIST));
        w.address(self.data);
    }

    /// The size of the header's block.
    pub fn size(widths: Widths) -> usize {
        (8 + 2 * widths.length() + widths.address()).next_multiple_of(Self::ALIGNMENT)
    }
}

/// The start of an unused part of a local heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalFreeBlock {
    /// The offset of the next one in the list.
    pub next: Option<u64>,
    /// The size of the unused part.
    pub size: u64,
}

impl LocalFreeBlock {
    /// Decodes a free block.
    pub fn decode(r: &mut Reader<'_>) -> Result<Self> {
        Ok(Self { next: decode_free_offset(r)?, size: r.length()? })
    }

    /// Encodes the free block.
    pub fn encode(&self, w: &mut Writer<'_>) {
        w.length(self.next.unwrap_or(END_OF_LIST));
        w.length(self.size);
    }

    /// The encoded size. A smaller unused part cannot be listed.
    pub fn size(widths: Widths) -> usize {
        2 * widths.length()
    }
}
