//! Finds the chunks of a dataset, whichever kind of index it has.
//!
//! A *cell* is a chunk's position in the grid: its first element's coordinates, divided by the
//! chunk's dimensions. A batch has `rank` numbers per cell, in ascending row-major order, and no
//! cell twice.

mod array;
mod btree1;
mod btree2;
mod grid;
mod survey;
#[cfg(test)]
mod tests;
mod usage;

pub use h5x_format::ChunkRecord;
use h5x_format::{
    Address, ChunkIndexKind, ChunkedLayout, Dataspace, FormatVersion, UNLIMITED, bytes_needed,
};

use self::grid::{Grid, too_many};
use crate::store::Store;
use crate::{Error, ErrorKind, Result, buffer};

/// Takes a stored chunk's cell and record.
type Visitor<'a> = &'a mut dyn FnMut(&[u64], ChunkRecord) -> Result<()>;

/// The chunk index of one dataset, whose layout and dataspace have the same rank.
#[derive(Clone, Copy)]
pub(crate) struct ChunkIndex<'a> {
    pub store: &'a Store,
    pub layout: &'a ChunkedLayout,
    pub space: &'a Dataspace,
    pub filtered: bool,
}

impl ChunkIndex<'_> {
    /// The kind that libhdf5 chooses. Chunks of 4 GiB or more need a `format` of 1.10 or later.
    pub(crate) fn choose_kind(
        space: &Dataspace,
        chunk_shape: &[u64],
        filtered: bool,
        early_allocation: bool,
        format: FormatVersion,
    ) -> ChunkIndexKind {
        match space.max_shape().iter().filter(|&&max| max == UNLIMITED).count() {
            _ if format < FormatVersion::V110 => ChunkIndexKind::BTree1,
            0 if space.shape() == chunk_shape && space.max_shape() == chunk_shape => {
                ChunkIndexKind::Single { filtered: filtered.then_some((0, 0)) }
            }
            0 if early_allocation && !filtered => ChunkIndexKind::Implicit,
            0 => ChunkIndexKind::FixedArray { page_bits: 10 },
            1 => ChunkIndexKind::ExtensibleArray {
                max_bits: 32,
                index_elements: 4,
                min_pointers: 4,
                min_elements: 16,
                page_bits: 10,
            },
            _ => ChunkIndexKind::BTree2 { node_size: 2048, split_percent: 100, merge_percent: 40 },
        }
    }

    #[inline]
    fn rank(&self) -> usize {
        self.layout.shape.len()
    }

    #[inline]
    fn chunk_size(&self) -> u64 {
        self.layout.chunk_size().unwrap_or(u64::MAX)
    }

    /// The width of the field for a filtered chunk's size.
    pub(crate) fn size_width(&self) -> usize {
        match self.layout.index {
            ChunkIndexKind::BTree1 => 4,
            ChunkIndexKind::Single { .. } => self.store.widths().length(),
            _ if self.layout.wide_sizes => self.store.widths().length(),
            // A byte to spare, since a filter can make a chunk larger.
            _ => (bytes_needed(self.chunk_size()) + 1).min(8),
        }
    }

    /// The size of the block of an implicit index, which holds the chunks of the maximum shape.
    pub(crate) fn implicit_size(&self) -> Result<u64> {
        Grid::new(self)?.total.checked_mul(self.chunk_size()).ok_or_else(too_many)
    }

    /// The record of each of `cells` whose chunk is stored.
    pub(crate) fn lookup(&self, cells: &[u64]) -> Result<Vec<Option<ChunkRecord>>> {
        let count = cells.len() / self.rank();
        let mut records = buffer::with_capacity(count as u64)?;
        records.resize(count, None);
        self.lookup_into(cells, &mut records)?;
        Ok(records)
    }

    /// Like [`ChunkIndex::lookup`], into one `None` for each cell.
    pub(crate) fn lookup_into(
        &self,
        cells: &[u64],
        records: &mut [Option<ChunkRecord>],
    ) -> Result<()> {
        let Some(address) = self.layout.address.filter(|_| !cells.is_empty()) else {
            return Ok(());
        };
        match self.layout.index {
            ChunkIndexKind::BTree1 => btree1::lookup(self, address, cells, records)?,
            ChunkIndexKind::Single { .. } | ChunkIndexKind::Implicit => {
                let grid = self.unindexed_grid(address)?;
                for (cell, record) in cells.chunks_exact(self.rank()).zip(records) {
                    *record = self.unindexed_record(address, grid.slot(cell), &grid);
                }
            }
            ChunkIndexKind::FixedArray { .. } | ChunkIndexKind::ExtensibleArray { .. } => {
                array::lookup(self, cells, records)?;
            }
            ChunkIndexKind::BTree2 { .. } => btree2::lookup(self, address, cells, records)?,
        }
        Ok(())
    }

    /// Hands each stored chunk to `visit`, in the index's order.
    pub(crate) fn visit(&self, visit: Visitor<'_>) -> Result<()> {
        let Some(address) = self.layout.address else { return Ok(()) };
        match self.layout.index {
            ChunkIndexKind::BTree1 => btree1::visit(self, address, visit),
            ChunkIndexKind::Single { .. } | ChunkIndexKind::Implicit => {
                self.visit_unindexed(address, visit)
            }
            ChunkIndexKind::FixedArray { .. } | ChunkIndexKind::ExtensibleArray { .. } => {
                array::visit(self, visit)
            }
            ChunkIndexKind::BTree2 { .. } => btree2::visit(self, address, visit),
        }
    }

    /// Sets the record of each of `cells`, or removes it for `None`, and returns the layout to
    /// store. Creates the index if there is none. The chunks' own space is the caller's concern.
    pub(crate) fn apply(
        &self,
        cells: &[u64],
        records: &[Option<ChunkRecord>],
    ) -> Result<ChunkedLayout> {
        let mut layout = self.layout.clone();
        let largest = records.iter().flatten().map(|record| record.size).max();
        let Some(&first) =
            records.first().filter(|_| largest.is_some() || layout.address.is_some())
        else {
            return Ok(layout);
        };
        if let Some(size) =
            largest.filter(|_| self.filtered || layout.index == ChunkIndexKind::BTree1)
            && bytes_needed(size) > self.size_width()
        {
            let message = format!("the dataset's index cannot record a chunk of {size} bytes");
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        layout.address = match &mut layout.index {
            ChunkIndexKind::BTree1 => Some(btree1::apply(self, cells, records)?),
            ChunkIndexKind::Single { filtered } if cells.iter().all(|&position| position == 0) => {
                let stored = first.map_or((0, 0), |record| (record.size, record.filter_mask));
                *filtered = self.filtered.then_some(stored);
                first.map(|record| record.address)
            }
            ChunkIndexKind::Single { .. } | ChunkIndexKind::Implicit => {
                return Err(Error::invalid("the dataset's chunks have fixed places"));
            }
            ChunkIndexKind::FixedArray { .. } | ChunkIndexKind::ExtensibleArray { .. } => {
                Some(array::apply(self, cells, records)?)
            }
            ChunkIndexKind::BTree2 { .. } => Some(btree2::apply(self, cells, records)?),
        };
        Ok(layout)
    }

    /// Hands the address and size of each block of the index, but no chunk's, to `block`.
    pub(crate) fn blocks(&self, block: &mut dyn FnMut(Address, u64)) -> Result<()> {
        let Some(address) = self.layout.address else { return Ok(()) };
        match self.layout.index {
            ChunkIndexKind::BTree1 => btree1::blocks(self, address, block),
            ChunkIndexKind::Single { .. } | ChunkIndexKind::Implicit => Ok(()),
            ChunkIndexKind::FixedArray { .. } | ChunkIndexKind::ExtensibleArray { .. } => {
                array::blocks(self, block)
            }
            ChunkIndexKind::BTree2 { .. } => btree2::blocks(self, address, block),
        }
    }

    /// The grid of a single or implicit index, whose chunks lie in order from `first` on.
    fn unindexed_grid(&self, first: Address) -> Result<Grid> {
        let mut grid = Grid::new(self)?;
        match self.layout.index {
            ChunkIndexKind::Implicit => {
                let size = grid.total.saturating_mul(self.chunk_size());
                self.store.check(first, size, "block of chunks")?;
            }
            _ => grid.total = grid.total.min(1),
        }
        Ok(grid)
    }

    #[inline]
    fn unindexed_record(&self, first: Address, slot: u64, grid: &Grid) -> Option<ChunkRecord> {
        let (size, filter_mask) = match self.layout.index {
            ChunkIndexKind::Single { filtered: Some(stored) } => stored,
            _ => (self.chunk_size(), 0),
        };
        (slot < grid.total).then(|| ChunkRecord {
            address: first.plus(slot * size),
            size,
            filter_mask,
        })
    }

    /// Chunks beyond the current shape have their place, but do not count as stored.
    fn visit_unindexed(&self, first: Address, visit: Visitor<'_>) -> Result<()> {
        let grid = self.unindexed_grid(first)?;
        let dims = self.space.shape().iter().zip(&self.layout.shape);
        for (slot, cell) in (0..).map_while(|slot| Some((slot, grid.cell(slot)?))) {
            let inside = dims.clone().zip(&cell).all(|((dim, chunk), at)| at * chunk < *dim);
            if let Some(record) = self.unindexed_record(first, slot, &grid).filter(|_| inside) {
                visit(&cell, record)?;
            }
        }
        Ok(())
    }
}
