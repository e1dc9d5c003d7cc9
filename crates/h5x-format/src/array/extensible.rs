use super::{ArrayBlock, ArrayElement, ArrayHeader};
use crate::{Address, Reader, Result, Widths, Writer, checksum};

/// The parameters from which the size and place of each block of an extensible array follow.
///
/// The first elements are in the index block. The rest are in data blocks, grouped into super
/// blocks that double in capacity. The index block itself lists the data blocks of the first few.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExtensibleArrayShape {
    /// How elements are stored.
    pub element: ArrayElement,
    /// The base 2 logarithm of the most elements.
    pub max_bits: u8,
    /// The elements held in the index block.
    pub index_elements: u8,
    /// The fewest elements in a data block.
    pub min_elements: u8,
    /// The fewest data blocks of a super block that is stored.
    pub min_pointers: u8,
    /// The base 2 logarithm of the elements in a page.
    pub page_bits: u8,
}

/// The layout of one super block and its data blocks.
#[derive(Clone, Copy, Debug)]
pub struct SuperBlockShape {
    /// The number of its first element.
    pub first: u64,
    /// The number of its data blocks.
    pub data_blocks: u64,
    /// The number of elements in each.
    pub data_elements: u64,
    /// The layout of each.
    pub data: ArrayBlock,
    /// Its own layout, unless the index block stands in for it.
    pub stored: Option<ArrayBlock>,
    /// Which address in the index block is its own, or else that of its first data block.
    pub pointer: u64,
}

impl ExtensibleArrayShape {
    /// Whether the parameters describe an array. The other methods assume that they do.
    pub fn is_valid(&self) -> bool {
        self.min_elements.is_power_of_two()
            && self.min_pointers.is_power_of_two()
            && (self.min_elements.ilog2()..=62).contains(&self.max_bits.into())
            && self.unstored_super_blocks() <= self.super_blocks()
            // The index block has no bitmap, so its data blocks cannot have pages.
            && self.min_elements.ilog2() + self.min_pointers.ilog2() <= self.page_bits.into()
    }

    /// The most elements.
    pub fn capacity(&self) -> u64 {
        1 << self.max_bits
    }

    /// The number of super blocks, stored or not.
    pub fn super_blocks(&self) -> u32 {
        1 + u32::from(self.max_bits) - self.min_elements.ilog2()
    }

    fn unstored_super_blocks(&self) -> u32 {
        2 * self.min_pointers.ilog2()
    }

    /// How many addresses in the index block serve the super blocks before `number`.
    fn pointers_before(&self, number: u32) -> u64 {
        let unstored = number.min(self.unstored_super_blocks());
        (1 << (unstored / 2)) + (1 << unstored.div_ceil(2)) - 2 + u64::from(number - unstored)
    }

    fn block(&self, name: &'static str, signature: &'static [u8; 4]) -> ArrayBlock {
        let offset_width = self.max_bits.div_ceil(8).into();
        let bare = ArrayBlock::bare(name, self.element, self.page_bits);
        ArrayBlock { signature: Some(signature), offset_width, ..bare }
    }

    /// The layout of the index block.
    pub fn index_block(&self) -> ArrayBlock {
        ArrayBlock {
            offset_width: 0,
            elements: self.index_elements.into(),
            pointers: self.pointers_before(self.super_blocks()),
            ..self.block("extensible array index block", b"EAIB")
        }
    }

    /// The number of the super block with element `index`, unless that is in the index block.
    pub fn super_block_of(&self, index: u64) -> Option<u32> {
        let index = index.checked_sub(self.index_elements.into())?;
        Some((index / u64::from(self.min_elements) + 1).ilog2())
    }

    /// The layout of super block `number`.
    pub fn super_block(&self, number: u32) -> SuperBlockShape {
        let min_elements = u64::from(self.min_elements);
        let (data_blocks, data_elements) = (1 << (number / 2), min_elements << number.div_ceil(2));
        let data = self.block("extensible array data block", b"EADB").holding(data_elements);
        // The bitmap has whole bytes for each data block, yet uses its bits without gaps.
        let stored = (number >= self.unstored_super_blocks()).then(|| ArrayBlock {
            bitmap_size: data_blocks * data.pages().div_ceil(8),
            pointers: data_blocks,
            ..self.block("extensible array super block", b"EASB")
        });
        let first = u64::from(self.index_elements) + ((1 << number) - 1) * min_elements;
        let pointer = self.pointers_before(number);
        SuperBlockShape { first, data_blocks, data_elements, data, stored, pointer }
    }
}

/// The header of an extensible array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExtensibleArrayHeader {
    /// The parameters.
    pub shape: ExtensibleArrayShape,
    /// The number of stored super blocks, and their total size.
    pub super_blocks: [u64; 2],
    /// The number of data blocks, and their total size.
    pub data_blocks: [u64; 2],
    /// One more than the greatest number of an element that was ever set.
    pub used: u64,
    /// The number of elements that the existing blocks have room for.
    pub realized: u64,
    /// The index block, once an element has been set.
    pub index: Option<Address>,
}

impl ExtensibleArrayHeader {
    /// The header of an array without blocks.
    pub fn empty(shape: ExtensibleArrayShape) -> Self {
        Self { shape, super_blocks: [0; 2], data_blocks: [0; 2], used: 0, realized: 0, index: None }
    }
}

impl ArrayHeader for ExtensibleArrayHeader {
    const NAME: &'static str = "extensible array header";

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        let shape = ExtensibleArrayShape {
            element: ArrayElement::decode_header(r, b"EAHD")?,
            max_bits: r.u8()?,
            index_elements: r.u8()?,
            min_elements: r.u8()?,
            min_pointers: r.u8()?,
            page_bits: r.u8()?,
        };
        r.require(shape.is_valid(), "its parameters are invalid")?;
        Ok(Self {
            shape,
            super_blocks: [r.length()?, r.length()?],
            data_blocks: [r.length()?, r.length()?],
            used: r.length()?,
            realized: r.length()?,
            index: r.address()?,
        })
    }

    fn encode(&self, w: &mut Writer<'_>) {
        let shape = &self.shape;
        shape.element.encode_header(w, b"EAHD");
        w.bytes(&[shape.max_bits, shape.index_elements, shape.min_elements]);
        w.bytes(&[shape.min_pointers, shape.page_bits]);
        let counts = [self.super_blocks, self.data_blocks, [self.used, self.realized]];
        counts.into_iter().flatten().for_each(|count| w.length(count));
        w.address(self.index);
        w.checksum();
    }

    fn size(widths: Widths) -> usize {
        12 + 6 * widths.length() + widths.address() + checksum::SIZE
    }

    fn element(&self) -> ArrayElement {
        self.shape.element
    }
}
