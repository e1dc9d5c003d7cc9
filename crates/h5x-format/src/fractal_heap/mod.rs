//! Fractal heaps: the header, the doubling table, blocks and IDs.

mod block;
mod id;
mod table;

pub use block::{DirectBlock, IndirectBlock};
pub use id::HeapId;
pub use table::{DoublingTable, Slot};

use crate::btree2::{HugeObject, TreeKind};
use crate::{Address, FilterPipeline, MessageBody, Reader, Result, Widths, Writer, checksum};

const NUMBERS_WRAPPED: u8 = 1;
const CHECKSUMMED: u8 = 2;

/// A block or huge object as it is stored, which in a filtered heap is after the filters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// Where it is.
    pub address: Address,
    /// Its size in the file.
    pub stored_size: u64,
    /// The filters that it skipped.
    pub filter_mask: u32,
}

/// How many objects of one kind a heap has, and how large they are together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Their bytes.
    pub size: u64,
    /// Their number.
    pub count: u64,
}

impl Tally {
    /// Counts one more object.
    pub fn add(&mut self, size: u64) {
        *self = Self { size: self.size.saturating_add(size), count: self.count.saturating_add(1) };
    }

    /// Counts one object fewer.
    pub fn remove(&mut self, size: u64) {
        *self = Self { size: self.size.saturating_sub(size), count: self.count.saturating_sub(1) };
    }
}

/// The header of a heap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// The size of an ID.
    pub id_size: u16,
    /// Whether the numbers of huge objects have run out once.
    pub numbers_wrapped: bool,
    /// Whether direct blocks have checksums.
    pub checksummed: bool,
    /// The size above which an object is huge.
    pub max_managed_size: u32,
    /// The number of the latest huge object.
    pub last_huge_number: u64,
    /// The B-tree of huge objects.
    pub huge_index: Option<Address>,
    /// The unused room in the direct blocks, allocated or not, that the root's rows span.
    pub free_space: u64,
    /// The free-space manager.
    pub free_space_manager: Option<Address>,
    /// The offsets that the root spans.
    pub managed_space: u64,
    /// The unfiltered size of all direct blocks.
    pub allocated_space: u64,
    /// The offset at which the last direct block ends; zero while the root is direct.
    pub next_block_offset: u64,
    /// The number of objects in direct blocks.
    pub managed_count: u64,
    /// The objects that have blocks of their own.
    pub huge: Tally,
    /// The objects that are held in their IDs.
    pub tiny: Tally,
    /// How offsets divide into blocks.
    pub table: DoublingTable,
    /// The rows that libhdf5 gives a new root indirect block.
    pub start_root_rows: u16,
    /// The root block, unless there is no managed object.
    pub root: Option<Piece>,
    /// The root's rows; zero for a direct block.
    pub root_rows: u32,
    /// The filters of direct blocks and huge objects.
    pub filters: Option<FilterPipeline>,
}

impl Header {
    /// The structure's name, for errors.
    pub const STRUCTURE: &str = "fractal heap header";

    /// The header of an empty heap, with the settings that libhdf5 gives every heap.
    pub fn new(table: DoublingTable, id_size: u16, filters: Option<FilterPipeline>) -> Self {
        Self {
            id_size,
            numbers_wrapped: false,
            checksummed: true,
            max_managed_size: 4096,
            last_huge_number: 0,
            huge_index: None,
            free_space: 0,
            free_space_manager: None,
            managed_space: 0,
            allocated_space: 0,
            next_block_offset: 0,
            managed_count: 0,
            huge: Tally::default(),
            tiny: Tally::default(),
            table,
            start_root_rows: 1,
            root: None,
            root_rows: 0,
            filters,
        }
    }

    /// The encoded size of the header of a heap without filters, which is the smallest.
    pub fn unfiltered_size(widths: Widths) -> usize {
        22 + 3 * widths.address() + 12 * widths.length() + checksum::SIZE
    }

    /// The encoded size of the header that `r` starts with.
    pub fn size(r: &mut Reader<'_>) -> Result<usize> {
        let (_, pipeline_size) = Self::decode_prefix(r)?;
        let filtered = if pipeline_size > 0 { r.widths().length() + 4 + pipeline_size } else { 0 };
        Ok(Self::unfiltered_size(r.widths()) + filtered)
    }

    fn decode_prefix(r: &mut Reader<'_>) -> Result<(u16, usize)> {
        r.signature(b"FRHP")?;
        r.version(0..=0)?;
        Ok((r.u16()?, r.u16()?.into()))
    }

    /// Decodes the header, and gives its filter pipeline message as stored.
    pub fn decode<'a>(r: &mut Reader<'a>) -> Result<(Self, &'a [u8])> {
        let (id_size, pipeline_size) = Self::decode_prefix(r)?;
        let flags = r.u8()?;
        let mut header = Self {
            id_size,
            numbers_wrapped: flags & NUMBERS_WRAPPED != 0,
            checksummed: flags & CHECKSUMMED != 0,
            max_managed_size: r.u32()?,
            last_huge_number: r.length()?,
            huge_index: r.address()?,
            free_space: r.length()?,
            free_space_manager: r.address()?,
            managed_space: r.length()?,
            allocated_space: r.length()?,
            next_block_offset: r.length()?,
            managed_count: r.length()?,
            huge: Tally { size: r.length()?, count: r.length()? },
            tiny: Tally { size: r.length()?, count: r.length()? },
            table: DoublingTable::decode(r)?,
            start_root_rows: r.u16()?,
            root: None,
            root_rows: 0,
            filters: None,
        };
        let root = r.address()?;
        header.root_rows = r.u16()?.into();
        let (stored_size, filter_mask) =
            if pipeline_size > 0 { (r.length()?, r.u32()?) } else { (header.table.row_size(0), 0) };
        header.root = root.map(|address| Piece { address, stored_size, filter_mask });
        let mut pipeline = r.nested(pipeline_size, FilterPipeline::KIND.name())?;
        let message = pipeline.rest();
        r.checksum()?;
        if pipeline_size > 0 {
            header.filters = Some(FilterPipeline::decode(&mut pipeline)?);
        }
        r.require(header.root_rows <= header.table.max_rows(), "its root has too many rows")?;
        let prefix_size = DirectBlock::prefix_size(&header, r.widths());
        r.require(header.table.row_size(0) > prefix_size, "its blocks are too small")?;
        r.require(usize::from(id_size) >= HeapId::managed_size(&header), "its IDs are too short")?;
        Ok((header, message))
    }

    /// Encodes the header. `pipeline` is the encoded message of its filters, if it has any:
    /// the header never moves, so that message must keep its size.
    pub fn encode(&self, w: &mut Writer<'_>, pipeline: &[u8]) {
        w.bytes(b"FRHP\0");
        w.u16(self.id_size);
        w.u16(pipeline.len() as u16);
        w.u8(u8::from(self.numbers_wrapped) * NUMBERS_WRAPPED
            + u8::from(self.checksummed) * CHECKSUMMED);
        w.u32(self.max_managed_size);
        w.length(self.last_huge_number);
        w.address(self.huge_index);
        // Narrow lengths cannot hold every sum, and libhdf5 takes these as upper bounds.
        let limit = w.widths().max_length();
        w.length(self.free_space.min(limit));
        w.address(self.free_space_manager);
        let Self { managed_space, allocated_space, next_block_offset, huge, tiny, .. } = *self;
        let managed = [managed_space, allocated_space, next_block_offset, self.managed_count];
        for total in managed.into_iter().chain([huge.size, huge.count, tiny.size, tiny.count]) {
            w.length(total.min(limit));
        }
        self.table.encode(w);
        w.u16(self.start_root_rows);
        w.address(self.root.map(|root| root.address));
        w.u16(self.root_rows as u16);
        if !pipeline.is_empty() {
            let direct = self.root.filter(|_| self.root_rows == 0);
            w.length(direct.map_or(0, |root| root.stored_size));
            w.u32(direct.map_or(0, |root| root.filter_mask));
            w.bytes(pipeline);
        }
        w.checksum();
    }

    /// The kind of the tree of huge objects. An ID locates its object itself if it has the room.
    pub fn huge_kind(&self, widths: Widths) -> TreeKind {
        let (by_address, by_number) = match self.filters {
            Some(_) => (TreeKind::FilteredHugeByAddress, TreeKind::FilteredHugeByNumber),
            None => (TreeKind::HugeByAddress, TreeKind::HugeByNumber),
        };
        let fits = HugeObject::size(by_address, widths) < self.id_size.into();
        if fits { by_address } else { by_number }
    }

    /// The room for objects in all the direct blocks, allocated or not, that the root spans.
    pub fn room(&self, widths: Widths) -> u64 {
        let blocks = self.table.direct_blocks(self.root_rows).max(self.root.is_some().into());
        let prefixes = blocks.saturating_mul(DirectBlock::prefix_size(self, widths));
        self.managed_space.saturating_sub(prefixes)
    }
}
