//! Free-space managers, which list the unused room in a fractal heap or in the file.

use crate::fractal_heap::Header;
use crate::{Address, Reader, Result, Widths, Writer, bytes_needed, checksum};

/// The class of a heap's section that is a run of blocks which do not exist.
const MISSING_BLOCKS: u8 = 1;

/// What a manager lists the room of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Client {
    /// A fractal heap.
    Heap = 0,
    /// The file.
    File = 1,
}

/// Unused room in the file, or within a heap's direct block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Section {
    /// Its address in the file, or its offset in the heap.
    pub offset: u64,
    /// Its size.
    pub size: u64,
}

impl Section {
    /// The class of room in a direct block, or in a file without pages.
    pub const PLAIN: u8 = 0;
    /// The class of room in a page that small blocks share.
    pub const SMALL: u8 = 1;
    /// The class of other room in a paged file.
    pub const LARGE: u8 = 2;
}

/// The header of a free-space manager, which leads to a list of sections.
///
/// libhdf5 also lists the blocks that a heap has skipped or lost. It works without those sections,
/// and the indirect blocks say the same, so they are dropped in decoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FreeSpaceHeader {
    /// What the sections are part of.
    pub client: Client,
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
    pub fn for_heap(heap: &Header, sections: &[Section], widths: Widths) -> Self {
        Self {
            client: Client::Heap,
            offset_bits: heap.table.offset_bits() as u16,
            max_section_size: heap.table.max_direct_size().min(widths.max_length()),
            ..Self::for_file(sections, widths)
        }
    }

    /// The header for `sections` of a file, whose list is yet to be stored.
    pub fn for_file(sections: &[Section], widths: Widths) -> Self {
        Self {
            client: Client::File,
            total_size: sections.iter().map(|section| section.size).sum(),
            count: sections.len() as u64,
            offset_bits: 63,
            max_section_size: widths.max_length().min(i64::MAX as u64),
            list: None,
            list_size: 0,
            allocated_size: 0,
        }
    }

    /// The encoded size.
    pub fn size(widths: Widths) -> u64 {
        (14 + 7 * widths.length() + widths.address() + checksum::SIZE) as u64
    }

    /// The most that a list of `count` sections can take.
    pub fn list_size_bound(count: usize, widths: Widths) -> u64 {
        (5 + widths.address() + count * (bytes_needed(count as u64) + 17) + checksum::SIZE) as u64
    }

    /// The address and size of each block of the manager, which is at `address`.
    pub fn blocks(&self, address: Address, widths: Widths) -> impl Iterator<Item = (Address, u64)> {
        let list = self.list.map(|list| (list, self.allocated_size));
        [(address, Self::size(widths))].into_iter().chain(list)
    }

    /// Decodes the header of a manager of `client`.
    pub fn decode(r: &mut Reader<'_>, client: Client) -> Result<Self> {
        r.signature(b"FSHD")?;
        r.version(0..=0)?;
        let stored_client = r.u8()?;
        r.require(stored_client == client as u8, "it manages another kind of space")?;
        let [total_size, _all, count, _unlisted] =
            [r.length()?, r.length()?, r.length()?, r.length()?];
        r.skip(6)?;
        let header = Self {
            client,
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
        w.bytes(b"FSHD\0");
        w.u8(self.client as u8);
        [self.total_size, self.count, self.count, 0].into_iter().for_each(|total| w.length(total));
        let classes = if self.client == Client::Heap { 4 } else { 3 };
        // The percentages say how full the list's block is when it shrinks and grows.
        [classes, 80, 120, self.offset_bits].into_iter().for_each(|value| w.u16(value));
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
    pub fn decode_list(&self, r: &mut Reader<'_>) -> Result<Vec<Section>> {
        let [count_width, size_width, offset_width] = self.field_widths();
        r.signature(b"FSSE")?;
        r.version(0..=0)?;
        r.address()?;
        let (mut sections, mut seen) = (Vec::new(), 0);
        while seen < self.count {
            let (count, size) = (r.uint(count_width)?, r.uint(size_width)?);
            for _ in 0..count {
                let offset = r.uint(offset_width)?;
                match (self.client, r.u8()?) {
                    (Client::Heap, Section::PLAIN) | (Client::File, ..=Section::LARGE) => {
                        sections.push(Section { offset, size });
                    }
                    (Client::Heap, MISSING_BLOCKS) => r.skip(offset_width + 6)?,
                    _ => return Err(r.corrupt("a section's class is invalid")),
                }
                seen += 1;
            }
        }
        Ok(sections)
    }

    /// Encodes the list of `sections`, which are in order of size, for this header at `address`.
    /// Zeros before the checksum bring it to `list_size`.
    pub fn encode_list(
        &self,
        w: &mut Writer<'_>,
        address: Address,
        sections: &[Section],
        class: u8,
    ) {
        let [count_width, size_width, offset_width] = self.field_widths();
        w.bytes(b"FSSE\0");
        w.address(address);
        for equal in sections.chunk_by(|a, b| a.size == b.size) {
            w.uint(equal.len() as u64, count_width);
            w.uint(equal[0].size, size_width);
            for section in equal {
                w.uint(section.offset, offset_width);
                w.u8(class);
            }
        }
        w.pad_to((self.list_size as usize).saturating_sub(checksum::SIZE));
        w.checksum();
    }
}
