use super::Header;
use crate::{Address, Reader, Result, Widths, Writer, bytes_needed, checksum};

/// The classes of section: room within a direct block, and a run of blocks that do not exist.
const WITHIN_BLOCK: u8 = 0;
const MISSING_BLOCKS: u8 = 1;

/// Unused room within a direct block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Section {
    /// Its offset in the heap.
    pub offset: u64,
    /// Its size.
    pub size: u64,
}

/// The header of a heap's free-space manager, which leads to a list of sections.
///
/// libhdf5 also lists the blocks that a heap has skipped or lost. It works without those sections,
/// and the indirect blocks say the same, so they are dropped in decoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FreeSpaceHeader {
    /// The room in all sections.
    pub total_size: u64,
    /// The number of sections in the list.
    pub count: u64,
    /// The bits in a section's offset.
    pub offset_bits: u16,
    /// The size of the largest possible section.
    pub max_section_size: u64,
    /// The list, unless it is empty.
    pub list: Option<Address>,
    /// The list's size.
    pub list_size: u64,
    /// The size of the list's block.
    pub allocated_size: u64,
}

impl FreeSpaceHeader {
    /// The structure's name, for errors.
    pub const STRUCTURE: &str = "free-space manager header";
    /// The name of the list, for errors.
    pub const LIST: &str = "free-space section list";

    /// The header for `sections` of `heap`, whose list is yet to be stored.
    pub fn new(heap: &Header, sections: &[Section], widths: Widths) -> Self {
        Self {
            total_size: sections.iter().map(|section| section.size).sum(),
            count: sections.len() as u64,
            offset_bits: heap.table.offset_bits() as u16,
            max_section_size: heap.table.max_direct_size().min(widths.max_length()),
            list: None,
            list_size: 0,
            allocated_size: 0,
        }
    }

    /// The encoded size.
    pub fn size(widths: Widths) -> u64 {
        (14 + 7 * widths.length() + widths.address() + checksum::SIZE) as u64
    }

    /// Decodes the header.
    pub fn decode(r: &mut Reader<'_>) -> Result<Self> {
        r.signature(b"FSHD")?;
        r.version(0..=0)?;
        let client = r.u8()?;
        r.require(client == 0, "it does not belong to a fractal heap")?;
        let [total_size, _all, count, _unlisted] =
            [r.length()?, r.length()?, r.length()?, r.length()?];
        r.skip(6)?;
        let header = Self {
            total_size,
            count,
            offset_bits: r.u16()?,
            max_section_size: r.length()?,
            list: r.address()?,
            list_size: r.length()?,
            allocated_size: r.length()?,
        };
        r.checksum()?;
        Ok(header)
    }

    /// Encodes the header.
    pub fn encode(&self, w: &mut Writer<'_>) {
        w.bytes(b"FSHD\0\0");
        [self.total_size, self.count, self.count, 0].into_iter().for_each(|total| w.length(total));
        // The number of classes, and how full the list's block is when it shrinks and grows.
        [4, 80, 120, self.offset_bits].into_iter().for_each(|value| w.u16(value));
        w.length(self.max_section_size);
        w.address(self.list);
        w.length(self.list_size);
        w.length(self.allocated_size);
        w.checksum();
    }

    /// The widths of a count of equal sections, of their size, and of an offset.
    fn field_widths(&self) -> [usize; 3] {
        let offset_width = self.offset_bits.div_ceil(8).into();
        [bytes_needed(self.count), bytes_needed(self.max_section_size), offset_width]
    }

    /// Decodes the list of sections. The caller verifies the checksum.
    pub fn decode_list(&self, r: &mut Reader<'_>, heap: &Header) -> Result<Vec<Section>> {
        let [count_width, size_width, offset_width] = self.field_widths();
        r.signature(b"FSSE")?;
        r.version(0..=0)?;
        r.address()?;
        let (mut sections, mut seen) = (Vec::new(), 0);
        while seen < self.count {
            let (count, size) = (r.uint(count_width)?, r.uint(size_width)?);
            for _ in 0..count {
                let offset = r.uint(offset_width)?;
                match r.u8()? {
                    WITHIN_BLOCK => sections.push(Section { offset, size }),
                    MISSING_BLOCKS => r.skip(heap.table.offset_width() + 6)?,
                    _ => return Err(r.corrupt("a section's class is invalid")),
                }
                seen += 1;
            }
        }
        Ok(sections)
    }

    /// Encodes the list of `sections`, which are in order of size, for this header at `address`.
    pub fn encode_list(&self, w: &mut Writer<'_>, address: Address, sections: &[Section]) {
        let [count_width, size_width, offset_width] = self.field_widths();
        w.bytes(b"FSSE\0");
        w.address(address);
        for equal in sections.chunk_by(|a, b| a.size == b.size) {
            w.uint(equal.len() as u64, count_width);
            w.uint(equal[0].size, size_width);
            for section in equal {
                w.uint(section.offset, offset_width);
                w.u8(WITHIN_BLOCK);
            }
        }
        w.checksum();
    }
}
