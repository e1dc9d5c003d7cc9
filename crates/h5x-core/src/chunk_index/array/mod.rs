//! Chunks indexed by a fixed or an extensible array. The two differ only in how they find the block
//! that holds an element. Blocks never move, and stay when their elements are unset.

mod blocks;
mod extensible;
mod fixed;
mod survey;
mod usage;

use h5x_format::{Address, ArrayElement, ArrayHeader, ChunkIndexKind, Reader};
use smallvec::SmallVec;

use self::blocks::{Blocks, Placed, Run, fetcher};
use super::grid::{Grid, too_many};
use super::survey::Sink;
use super::{ChunkIndex, ChunkRecord, Visitor};
use crate::fetch::{Budget, FEW_BLOCKS};
use crate::store::BlockKind;
use crate::survey::Survey;
use crate::{Error, ErrorKind, Result};

/// How many blocks a walk finds before it reads them.
const BLOCKS_AHEAD: usize = 256;
const DATA: &str = "array data block";

/// The header of an array, which knows the way to each element.
trait Array: ArrayHeader + Copy + PartialEq {
    /// An empty array for `count` chunks, if there can be one with these parameters.
    fn new(kind: ChunkIndexKind, element: ArrayElement, count: u64) -> Option<Self>;

    /// The number of elements that can be set.
    fn capacity(&self) -> u64;

    /// The number from which on no element is set.
    fn used(&self) -> u64;
    fn mark_used(&mut self, slot: u64);

    /// Where the elements end that are found through the same blocks of pointers as `slot`.
    fn end_of_group(&self, slot: u64) -> u64;

    /// The run with element number `slot`, which is less than `capacity`.
    fn locate(&mut self, blocks: &mut Blocks<'_>, slot: u64) -> Result<Run>;

    /// Hands the address and size of each block but the header to `block`.
    fn blocks(&self, blocks: &mut Blocks<'_>, block: &mut dyn FnMut(Address, u64)) -> Result<()>;
}

/// Calls `$function` for the kind of array that `$index` has.
macro_rules! for_kind {
    ($function:ident($index:ident, $($argument:expr),*)) => {
        match $index.layout.index {
            ChunkIndexKind::FixedArray { .. } => {
                Opened::<h5x_format::FixedArrayHeader>::open($index)?.$function($($argument),*)
            }
            _ => Opened::<h5x_format::ExtensibleArrayHeader>::open($index)?.$function($($argument),*),
        }
    };
}

pub(super) fn lookup(
    index: &ChunkIndex<'_>,
    cells: &[u64],
    records: &mut [Option<ChunkRecord>],
) -> Result<()> {
    for_kind!(lookup(index, cells, records))
}

pub(super) fn visit(index: &ChunkIndex<'_>, visit: Visitor<'_>) -> Result<()> {
    for_kind!(visit(index, visit))
}

pub(super) fn survey(index: &ChunkIndex<'_>, survey: &mut Survey, sink: Sink<'_>) -> Result<()> {
    for_kind!(survey(index, survey, sink))
}

pub(super) fn stored_size(index: &ChunkIndex<'_>) -> Result<u64> {
    for_kind!(stored_size(index,))
}

pub(super) fn apply(
    index: &ChunkIndex<'_>,
    cells: &[u64],
    records: &[Option<ChunkRecord>],
) -> Result<Address> {
    for_kind!(apply(index, cells, records))
}

pub(super) fn blocks(index: &ChunkIndex<'_>, block: &mut dyn FnMut(Address, u64)) -> Result<()> {
    for_kind!(list_blocks(index, block))
}

/// The number of a cell in the grid, and its position in a batch.
type Slot = (u64, usize);

struct Opened<'a, A> {
    index: &'a ChunkIndex<'a>,
    grid: Grid,
    header: A,
    blocks: Blocks<'a>,
}

impl<'a, A: Array> Opened<'a, A> {
    /// Reads the header. If there is none, allocates one for `apply` to write.
    fn open(index: &'a ChunkIndex<'a>) -> Result<Self> {
        let (store, grid) = (index.store, Grid::new(index)?);
        let size = A::size(store.widths()) as u64;
        let (address, header) = match index.layout.address {
            Some(address) => {
                let bytes = fetcher(store, A::NAME).one(address, size)?;
                (address, A::decode(&mut store.reader(&bytes, A::NAME, address))?)
            }
            None => {
                let size_width = index.filtered.then(|| index.size_width());
                let element = ArrayElement { widths: store.widths(), size_width };
                let header = A::new(index.layout.index, element, grid.total).ok_or_else(|| {
                    let message =
                        "no array with the layout's parameters can hold the dataset's chunks";
                    Error::new(ErrorKind::LimitExceeded, message)
                })?;
                (store.allocate(BlockKind::ObjectHeader, size)?, header)
            }
        };
        if header.element().size_width.is_some() != index.filtered {
            let detail = "it disagrees with the dataset on whether chunks are filtered";
            return Err(Error::corrupt(A::NAME, address, detail));
        }
        Ok(Self { index, grid, header, blocks: Blocks::new(store, address) })
    }

    /// The slots of `cells`, in ascending order.
    fn slots(&self, cells: &[u64]) -> SmallVec<[Slot; 4]> {
        let cells = cells.chunks_exact(self.index.rank());
        let mut slots: SmallVec<_> = cells.map(|cell| self.grid.slot(cell)).zip(0..).collect();
        slots.sort_unstable_by_key(|slot: &Slot| slot.0);
        slots
    }

    /// Reads the block of each of `runs`, and hands its elements to `visit`.
    fn read_runs<T>(
        &self,
        runs: &[(Placed, T)],
        mut visit: impl FnMut(&T, Reader<'_>) -> Result<()>,
    ) -> Result<()> {
        let store = self.index.store;
        fetcher(store, DATA).each(
            runs,
            |(block, _)| (block.address, block.layout.size()),
            |(block, item), bytes| {
                self.blocks.check(block, bytes)?;
                visit(item, store.reader(&bytes[block.layout.element_bytes()], DATA, block.address))
            },
        )
    }

    fn lookup(mut self, cells: &[u64], records: &mut [Option<ChunkRecord>]) -> Result<()> {
        let slots = self.slots(cells);
        let mut rest = below(&slots, self.header.used()).0;
        let mut runs = SmallVec::<[_; 1]>::new();
        while let Some(&(slot, _)) = rest.first() {
            let (run, inside);
            run = self.header.locate(&mut self.blocks, slot)?;
            (inside, rest) = below(rest, run.slots.end);
            runs.extend(run.block.map(|block| (block, (run.slots.start, inside))));
        }
        let (element, chunk_size) = (self.header.element(), self.index.chunk_size());
        self.read_runs(&runs, |&(first, inside), elements| {
            for &(slot, position) in inside {
                let mut r = elements.clone();
                r.skip((slot - first) as usize * element.size())?;
                records[position] = element.decode(&mut r, chunk_size)?;
            }
            Ok(())
        })
    }

    fn visit(mut self, visit: Visitor<'_>) -> Result<()> {
        let (element, chunk_size) = (self.header.element(), self.index.chunk_size());
        let (address, used) = (self.blocks.header, self.header.used());
        let (mut budget, mut runs, mut next) = (Budget::new(self.index.store), Vec::new(), 0);
        while next < used {
            runs.clear();
            while next < used && runs.len() < BLOCKS_AHEAD {
                let run = self.header.locate(&mut self.blocks, next)?;
                budget.spend(run.block.map_or(1, |block| block.layout.size()), A::NAME, address)?;
                next = run.slots.end.min(used);
                runs.extend(run.block.map(|block| (block, run.slots.start..next)));
            }
            self.read_runs(&runs, |slots, mut r| {
                for slot in slots.clone() {
                    if let Some(record) = element.decode(&mut r, chunk_size)? {
                        let outside = || r.corrupt("it has a chunk outside the maximum shape");
                        visit(&self.grid.cell(slot).ok_or_else(outside)?, record)?;
                    }
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn apply(mut self, cells: &[u64], records: &[Option<ChunkRecord>]) -> Result<Address> {
        let (store, before, element) = (self.index.store, self.header, self.header.element());
        let slots = self.slots(cells);
        if let Some(&(last, _)) = slots.iter().rfind(|slot| records[slot.1].is_some()) {
            if last >= self.header.capacity() {
                return Err(too_many());
            }
            self.header.mark_used(last);
        }
        let mut rest = below(&slots, self.header.used()).0;
        let (mut encoded, mut written) = (Vec::new(), 0);
        while let Some(&(slot, position)) = rest.first() {
            self.blocks.creates = records[position].is_some();
            let run = self.header.locate(&mut self.blocks, slot)?;
            let Some(block) = run.block else {
                let is_void = |slot: &&Slot| slot.0 < run.slots.end && records[slot.1].is_none();
                rest = &rest[rest.iter().take_while(is_void).count()..];
                continue;
            };
            let inside;
            (inside, rest) = below(rest, run.slots.end);
            let elements = &mut self.blocks.edit(&block)?[block.layout.element_bytes()];
            for adjacent in inside.chunk_by(|a, b| a.0 + 1 == b.0) {
                encoded.clear();
                let mut w = store.writer(&mut encoded);
                adjacent.iter().for_each(|slot| element.encode(&mut w, records[slot.1]));
                let start = (adjacent[0].0 - run.slots.start) as usize * element.size();
                elements[start..][..encoded.len()].copy_from_slice(&encoded);
            }
            written += 1;
            if block.layout.pointers == 0 {
                self.blocks.write(block.address, written <= FEW_BLOCKS)?;
            }
        }
        self.blocks.write_all(written <= FEW_BLOCKS)?;
        let address = self.blocks.header;
        if self.header != before || self.index.layout.address.is_none() {
            let bytes = store.encode(|w| self.header.encode(w));
            store.write(address, &bytes)?;
            fetcher(store, A::NAME).keep(address, bytes);
        }
        Ok(address)
    }

    fn list_blocks(mut self, block: &mut dyn FnMut(Address, u64)) -> Result<()> {
        block(self.blocks.header, A::size(self.index.store.widths()) as u64);
        self.header.blocks(&mut self.blocks, block)
    }
}

/// Divides `slots` into those below `end` and the rest.
fn below(slots: &[Slot], end: u64) -> (&[Slot], &[Slot]) {
    slots.split_at(slots.partition_point(|slot| slot.0 < end))
}
