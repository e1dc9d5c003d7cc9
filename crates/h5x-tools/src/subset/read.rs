//! Reads a subset a block at a time.

use h5x_core::format::{Datatype, Dims, Layout, Selection};
use h5x_core::{Arena, Blocks, Conversion, ErrorKind, Policy, Result, Target, buffer};

use super::Subset;
use crate::text::{BoundedHeap, HEAP_BUDGET};

/// Enough work for many threads.
const BLOCK_SIZE: u64 = 16 << 20;
/// A block grows up to this size to hold whole chunks, so that each is decoded once.
const LARGEST_BLOCK: u64 = 64 << 20;
/// What strings and sequences lead to is larger than their handles.
const BLOCK_SIZE_WITH_HEAP: u64 = 4 << 20;

/// Which blocks a subset is divided into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Traversal {
    /// Blocks whose elements follow one another in row-major order.
    Elements,
    /// The same, and each of whole rows along the last dimension.
    Rows,
    /// Those that are quickest to read.
    Chunks,
}

/// A box of a subset's elements, in row-major order.
pub(crate) struct Block<'a> {
    /// Where it starts, in each of the dimensions that the subset keeps.
    pub start: &'a [u64],
    pub shape: &'a [u64],
    pub bytes: &'a [u8],
    /// What the handles in `bytes` stand for.
    pub arena: &'a Arena,
}

/// The blocks into which one that starts at `origin` is divided.
struct Division {
    origin: Dims,
    blocks: Blocks,
}

fn product(shape: &[u64]) -> u64 {
    shape.iter().copied().fold(1, u64::saturating_mul)
}

impl Subset {
    /// Hands all elements to `visit`, as elements of `memory`. No value is changed or made up.
    pub(crate) fn read(
        &self,
        memory: &Datatype,
        traversal: Traversal,
        mut visit: impl FnMut(Block<'_>) -> Result<()>,
    ) -> Result<()> {
        let conversion = Conversion::new(self.dataset.datatype(), memory, Policy::Strict);
        let conversion = conversion.map_err(|error| self.dataset.locate(error))?;
        let (shape, size) = (self.shape(), memory.size.max(1) as u64);
        let mut smallest = Dims::from_elem(1, shape.len());
        if let (Traversal::Rows, Some(last), Some(&row)) =
            (traversal, smallest.last_mut(), shape.last())
        {
            *last = row;
        }
        if product(&smallest).saturating_mul(size) > LARGEST_BLOCK {
            let what = if traversal == Traversal::Rows { "a row" } else { "an element" };
            let message = format!("{what} takes more than {} MiB", LARGEST_BLOCK >> 20);
            return Err(self.error(ErrorKind::LimitExceeded, message));
        }
        let blocks = self.blocks(&conversion, traversal, &smallest);
        let mut divisions = vec![Division { origin: Dims::from_elem(0, shape.len()), blocks }];
        let (mut buffer, mut heap) = (Vec::new(), BoundedHeap::default());
        while let Some(Division { origin, blocks }) = divisions.last_mut() {
            let Some((offset, extent)) = blocks.next() else {
                divisions.pop();
                continue;
            };
            let start: Dims = origin.iter().zip(&offset).map(|(a, b)| a + b).collect();
            let needed = product(&extent) * size;
            if needed > buffer.len() as u64 {
                buffer = buffer::zeroed(needed)?;
            }
            let bytes = &mut buffer[..needed as usize];
            let budget = if extent == smallest { usize::MAX } else { HEAP_BUDGET };
            heap.reset(budget, self.dataset.file());
            let mut target = Target::bytes(bytes);
            if conversion.uses_heap() {
                target = target.with_heap(&mut heap);
            }
            match self.dataset.read(&self.selection(&start, &extent), &conversion, target) {
                Ok(()) => {
                    self.turn_around(bytes, &extent);
                    visit(Block { start: &start, shape: &extent, bytes, arena: &heap.arena })?;
                }
                Err(_) if heap.is_full() => {
                    let blocks = Blocks::new(&extent, &smallest, product(&extent) / 8);
                    divisions.push(Division { origin: start, blocks });
                }
                Err(error) => return Err(error.after_elements(self.position(&start))),
            }
        }
        Ok(())
    }

    /// How many of the subset's elements come before the one at `coordinates`.
    pub(crate) fn position(&self, coordinates: &[u64]) -> u64 {
        self.axes().zip(coordinates).fold(0, |position, (axis, at)| position * axis.count + at)
    }

    fn blocks(&self, conversion: &Conversion, traversal: Traversal, smallest: &[u64]) -> Blocks {
        let (shape, size) = (self.shape(), conversion.to().size.max(1) as u64);
        let most = if conversion.uses_heap() { BLOCK_SIZE_WITH_HEAP } else { BLOCK_SIZE } / size;
        let Layout::Chunked(layout) = self.dataset.layout() else {
            return Blocks::new(&shape, smallest, most);
        };
        let along = |axis: &super::Axis| {
            let chunk = layout.shape.get(axis.dimension).copied().unwrap_or(1);
            chunk.div_ceil(axis.stride()).min(axis.count)
        };
        let mut unit: Dims = self.axes().map(along).collect();
        if traversal != Traversal::Chunks {
            // In row-major order, a whole layer of chunks is under way at once.
            let thick = unit.iter().zip(smallest).position(|(dim, least)| dim > least);
            let whole_from = thick.map_or(unit.len(), |thick| thick + 1);
            unit[whole_from..].copy_from_slice(&shape[whole_from..self.axes().count()]);
            unit.iter_mut().zip(smallest).for_each(|(dim, &least)| *dim = least.max(*dim));
        }
        if product(&unit).saturating_mul(size) > LARGEST_BLOCK {
            return Blocks::new(&shape, smallest, LARGEST_BLOCK / size);
        }
        Blocks::new(&shape, &unit, most)
    }

    fn selection(&self, start: &[u64], extent: &[u64]) -> Selection {
        if self.axes.is_empty() {
            return Selection::All;
        }
        let mut parts = start.iter().zip(extent);
        let spans = self.axes.iter().map(|axis| {
            let (&first, &count) = axis.is_kept.then(|| parts.next()).flatten().unwrap_or((&0, &1));
            axis.span(first, count)
        });
        Selection::Hyperslab(spans.collect())
    }

    /// Puts elements that were read in ascending order into the order of the slice.
    fn turn_around(&self, bytes: &mut [u8], extent: &[u64]) {
        let mut outer = bytes.len();
        for (axis, &count) in self.axes().zip(extent) {
            let inner = outer / count as usize;
            if axis.is_reversed() {
                for line in bytes.chunks_exact_mut(outer) {
                    let (front, back) = line.split_at_mut(outer / 2);
                    let pairs = front.chunks_exact_mut(inner).zip(back.rchunks_exact_mut(inner));
                    pairs.for_each(|(a, b)| a.swap_with_slice(b));
                }
            }
            outer = inner;
        }
    }
}
