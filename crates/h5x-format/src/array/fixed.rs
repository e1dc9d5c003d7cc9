use super::{ArrayBlock, ArrayElement, ArrayHeader};
use crate::{Address, Reader, Result, Widths, Writer, checksum};

/// The header of a fixed array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FixedArrayHeader {
    /// How elements are stored.
    pub element: ArrayElement,
    /// The base 2 logarithm of the elements in a page.
    pub page_bits: u8,
    /// The number of elements.
    pub count: u64,
    /// The one data block, once an element has been set.
    pub data: Option<Address>,
}

impl FixedArrayHeader {
    /// The layout of the data block.
    pub fn data_block(&self) -> ArrayBlock {
        let block = ArrayBlock::bare("fixed array data block", self.element, self.page_bits);
        let block = block.holding(self.count);
        ArrayBlock { signature: Some(b"FADB"), bitmap_size: block.pages().div_ceil(8), ..block }
    }
}

impl ArrayHeader for FixedArrayHeader {
    const NAME: &'static str = "fixed array header";

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        let element = ArrayElement::decode_header(r, b"FAHD")?;
        Ok(Self { element, page_bits: r.u8()?, count: r.length()?, data: r.address()? })
    }

    fn encode(&self, w: &mut Writer<'_>) {
        self.element.encode_header(w, b"FAHD");
        w.u8(self.page_bits);
        w.length(self.count);
        w.address(self.data);
        w.checksum();
    }

    fn size(widths: Widths) -> usize {
        8 + widths.length() + widths.address() + checksum::SIZE
    }

    fn element(&self) -> ArrayElement {
        self.element
    }
}
