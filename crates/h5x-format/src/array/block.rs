use std::ops::Range;

use super::ArrayElement;
use crate::{Address, Reader, Result, Writer, checksum};

/// The layout of any block of an array but its header.
///
/// All have the same parts in the same order, and differ in which they leave out: a prefix, a
/// bitmap of written pages, elements, addresses of further blocks, and a checksum. Methods that
/// take a block's bytes expect [`ArrayBlock::size`] of them.
#[derive(Clone, Copy, Debug)]
pub struct ArrayBlock {
    /// The structure's name in errors.
    pub name: &'static str,
    /// `None` for a page, which has no prefix.
    pub(super) signature: Option<&'static [u8; 4]>,
    /// The width of the prefix's field for the number of the block's first element.
    pub(super) offset_width: usize,
    pub(super) bitmap_size: u64,
    /// How elements are stored.
    pub element: ArrayElement,
    /// The number of elements in the block itself.
    pub elements: u64,
    /// The number of addresses of further blocks.
    pub pointers: u64,
    /// The number of elements in the pages that follow the block.
    pub paged_elements: u64,
    /// The number of elements in a whole page.
    pub page_capacity: u64,
}

impl ArrayBlock {
    /// A block that has none of the optional parts.
    pub(super) fn bare(name: &'static str, element: ArrayElement, page_bits: u8) -> Self {
        Self {
            name,
            signature: None,
            offset_width: 0,
            bitmap_size: 0,
            element,
            elements: 0,
            pointers: 0,
            paged_elements: 0,
            page_capacity: 1 << page_bits.min(63),
        }
    }

    /// This block holding `count` elements, in pages if they are more than one page takes.
    pub(super) fn holding(self, count: u64) -> Self {
        if count > self.page_capacity {
            Self { paged_elements: count, ..self }
        } else {
            Self { elements: count, ..self }
        }
    }

    /// The number of pages that follow the block.
    pub fn pages(&self) -> u64 {
        self.paged_elements.div_ceil(self.page_capacity)
    }

    /// The layout of page `number`, and its distance from the start of this block.
    pub fn page(&self, number: u64) -> (Self, u64) {
        let before = number * self.page_capacity;
        let elements = self.page_capacity.min(self.paged_elements - before);
        let page = Self { elements, ..Self::bare("array page", self.element, 0) };
        (page, self.size_with(before, number))
    }

    /// The size of the block without its pages. Sizes saturate, and so fit no file.
    #[inline]
    pub fn size(&self) -> u64 {
        self.pointer_position(self.pointers).saturating_add(checksum::SIZE as u64)
    }

    /// The size of the block with its pages.
    pub fn allocated_size(&self) -> u64 {
        self.size_with(self.paged_elements, self.pages())
    }

    fn size_with(&self, paged_elements: u64, pages: u64) -> u64 {
        let elements = paged_elements.saturating_mul(self.element.size() as u64);
        let checksums = pages.saturating_mul(checksum::SIZE as u64);
        self.size().saturating_add(elements).saturating_add(checksums)
    }

    #[inline]
    fn prefix_size(&self) -> u64 {
        self.signature.map_or(0, |_| 6 + self.element.widths.address() + self.offset_width) as u64
    }

    #[inline]
    fn element_position(&self, index: u64) -> u64 {
        let before = index.saturating_mul(self.element.size() as u64);
        before.saturating_add(self.prefix_size()).saturating_add(self.bitmap_size)
    }

    #[inline]
    fn pointer_position(&self, index: u64) -> u64 {
        let before = index.saturating_mul(self.element.widths.address() as u64);
        before.saturating_add(self.element_position(self.elements))
    }

    /// Where the elements are among the block's bytes.
    #[inline]
    pub fn element_bytes(&self) -> Range<usize> {
        self.element_position(0) as usize..self.pointer_position(0) as usize
    }

    /// Where address number `index` is among the block's bytes.
    #[inline]
    pub fn pointer_bytes(&self, index: u64) -> Range<usize> {
        self.pointer_position(index) as usize..self.pointer_position(index + 1) as usize
    }

    /// The byte and the bit in it that say whether page `number` has been written.
    #[inline]
    pub fn page_flag(&self, number: u64) -> (usize, u8) {
        ((self.prefix_size() + number / 8) as usize, 0x80 >> (number % 8))
    }

    /// Checks that the prefix is that of such a block, in the array whose header is at `header`.
    #[inline]
    pub fn check(&self, r: &mut Reader<'_>, header: Address) -> Result<()> {
        let Some(signature) = self.signature else { return Ok(()) };
        r.signature(signature)?;
        r.version(0..=0)?;
        let owner = (r.u8()?, r.address()?);
        r.require(owner == (self.element.client(), Some(header)), "it belongs to another array")
    }

    /// Encodes a block in which nothing is set, and whose first element has the number `offset`.
    /// [`ArrayBlock::seal`] completes it.
    pub fn encode_blank(&self, w: &mut Writer<'_>, header: Address, offset: u64) {
        if let Some(signature) = self.signature {
            w.bytes(signature);
            w.bytes(&[0, self.element.client()]);
            w.address(header);
            w.uint(offset, self.offset_width);
        }
        w.zeros(self.bitmap_size as usize);
        (0..self.elements).for_each(|_| self.element.encode(w, None));
        (0..self.pointers).for_each(|_| w.address(None));
        w.zeros(checksum::SIZE);
    }

    /// Brings the checksum that ends a block up to date.
    pub fn seal(bytes: &mut [u8]) {
        if let Some((body, stored)) = bytes.split_last_chunk_mut() {
            *stored = checksum::lookup3(body, 0).to_le_bytes();
        }
    }
}
