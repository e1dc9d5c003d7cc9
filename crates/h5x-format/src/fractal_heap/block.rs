use super::{Header, Piece, Slot};
use crate::{Address, Reader, Result, Widths, Writer, checksum};

fn decode_prefix(r: &mut Reader<'_>, signature: &[u8; 4], heap: &Header, start: u64) -> Result<()> {
    r.signature(signature)?;
    r.version(0..=0)?;
    r.address()?;
    let stored = r.uint(heap.table.offset_width())?;
    r.require(stored == start, "it belongs elsewhere in its heap")
}

fn encode_prefix(w: &mut Writer<'_>, signature: &[u8; 4], heap: &Header, at: (Address, u64)) {
    w.bytes(signature);
    w.u8(0);
    w.address(at.0);
    w.uint(at.1, heap.table.offset_width());
}

fn prefix_size(heap: &Header, widths: Widths) -> usize {
    5 + widths.address() + heap.table.offset_width()
}

/// The prefix of a block of objects. An object's offset counts from the start of that prefix.
#[derive(Debug)]
pub struct DirectBlock;

impl DirectBlock {
    /// The structure's name, for errors.
    pub const STRUCTURE: &str = "fractal heap direct block";

    /// The bytes before the first object.
    #[inline]
    pub fn prefix_size(heap: &Header, widths: Widths) -> u64 {
        (prefix_size(heap, widths) + usize::from(heap.checksummed) * checksum::SIZE) as u64
    }

    /// Checks the unfiltered `block`, stored at `address`, whose first offset should be `start`.
    pub fn verify(
        block: &mut [u8],
        heap: &Header,
        widths: Widths,
        (address, start): (Address, u64),
    ) -> Result<()> {
        let mut r = Reader::new(block, widths, Self::STRUCTURE).at(address);
        decode_prefix(&mut r, b"FHDB", heap, start)?;
        if heap.checksummed && !checksum::matches(r.u32()?, Self::seal(block, heap, widths)) {
            let detail = "its checksum does not match";
            return Err(crate::Error::corrupt(Self::STRUCTURE, detail).at(address));
        }
        Ok(())
    }

    /// Encodes an empty block of the heap at `heap_address`.
    pub fn encode_empty(w: &mut Writer<'_>, heap: &Header, heap_address: Address, slot: Slot) {
        encode_prefix(w, b"FHDB", heap, (heap_address, slot.start));
        w.pad_to(slot.size as usize);
    }

    /// Sets and returns the checksum, which covers all of the block with that field as zero.
    pub fn seal(block: &mut [u8], heap: &Header, widths: Widths) -> u32 {
        if !heap.checksummed {
            return 0;
        }
        let field = prefix_size(heap, widths);
        block[field..][..checksum::SIZE].fill(0);
        let sum = checksum::lookup3(block, 0);
        block[field..][..checksum::SIZE].copy_from_slice(&sum.to_le_bytes());
        sum
    }
}

/// A table of further blocks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct IndirectBlock {
    /// The first offset that it spans.
    pub start: u64,
    /// Its children, row by row. Only a direct block has a meaningful size and filter mask.
    pub entries: Vec<Option<Piece>>,
}

impl IndirectBlock {
    /// The structure's name, for errors.
    pub const STRUCTURE: &str = "fractal heap indirect block";

    /// How many entries store a size and a filter mask.
    fn filtered_entries(heap: &Header) -> usize {
        if heap.filters.is_some() { heap.table.direct_entries(u32::MAX) } else { 0 }
    }

    /// The encoded size of a block of `rows` rows.
    pub fn size(heap: &Header, widths: Widths, rows: u32) -> u64 {
        let entries = heap.table.entries(rows);
        let filtered = Self::filtered_entries(heap).min(entries) * (widths.length() + 4);
        (prefix_size(heap, widths) + entries * widths.address() + filtered + checksum::SIZE) as u64
    }

    /// Decodes a block of `rows` rows, whose first offset should be `start`.
    pub fn decode(r: &mut Reader<'_>, heap: &Header, start: u64, rows: u32) -> Result<Self> {
        decode_prefix(r, b"FHIB", heap, start)?;
        let filtered = Self::filtered_entries(heap);
        let mut entries = Vec::with_capacity(heap.table.entries(rows).min(r.rest().len()));
        for entry in 0..heap.table.entries(rows) {
            let address = r.address()?;
            let (stored_size, filter_mask) = if entry < filtered {
                (r.length()?, r.u32()?)
            } else {
                (heap.table.slot(0, entry).size, 0)
            };
            entries.push(address.map(|address| Piece { address, stored_size, filter_mask }));
        }
        r.checksum()?;
        Ok(Self { start, entries })
    }

    /// Encodes the block, for the heap at `heap_address`.
    pub fn encode(&self, w: &mut Writer<'_>, heap: &Header, heap_address: Address) {
        encode_prefix(w, b"FHIB", heap, (heap_address, self.start));
        let filtered = Self::filtered_entries(heap);
        for (entry, piece) in self.entries.iter().enumerate() {
            w.address(piece.map(|piece| piece.address));
            if entry < filtered {
                w.length(piece.map_or(0, |piece| piece.stored_size));
                w.u32(piece.map_or(0, |piece| piece.filter_mask));
            }
        }
        w.checksum();
    }
}
