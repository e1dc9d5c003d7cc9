//! Cuts a dataset into blocks that suit both its own layout and that of its copy.

use std::collections::BTreeMap;
use std::ops::Range;

use h5x_format::{Dims, Selection};

use crate::Blocks;

/// The most bytes in a block, unless one chunk has more.
const LARGEST_BLOCK: u64 = 64 << 20;
/// The most chunks in a block that could be smaller, since each takes memory of its own.
const MOST_CHUNKS: u64 = 1 << 15;
/// Elements outside chunks are worth reading and writing this many bytes at a time.
const SHORTEST_RUN: u64 = 32 << 10;
/// Going over the source this many times costs about as much as a temporary file does.
const MOST_PASSES: u64 = 4;

/// The start and shape of a block.
pub(super) type Region = (Dims, Dims);

fn volume(shape: &[u64]) -> u64 {
    shape.iter().fold(1, |volume, &dim| volume.saturating_mul(dim))
}

/// The grid of a copy's chunks, or of its elements if it has no chunks.
pub(super) struct Tiling {
    shape: Dims,
    cell: Dims,
    grid: Dims,
    element_size: u64,
    /// The parts of the source and of the copy that should not be split between blocks.
    grains: [Dims; 2],
}

impl Tiling {
    /// `chunks` has the chunk shapes of the source and the copy. No dimension may be zero.
    pub(super) fn new(shape: &[u64], element_size: u64, chunks: [Option<&[u64]>; 2]) -> Self {
        let ones = Dims::from_elem(1, shape.len());
        let run =
            || Blocks::new(shape, &ones, SHORTEST_RUN / element_size).next().unwrap_or_default().1;
        let within = |chunk: &[u64]| chunk.iter().zip(shape).map(|(a, b)| *a.min(b)).collect();
        let grains = chunks.map(|chunk| chunk.map_or_else(run, within));
        let cell = chunks[1].map_or(ones, Dims::from_slice);
        let grid = shape.iter().zip(&cell).map(|(dim, &cell)| dim.div_ceil(cell)).collect();
        Self { shape: shape.into(), cell, grid, element_size, grains }
    }

    /// Every cell, by its row-major number.
    pub(super) fn cells(&self) -> Range<u64> {
        0..volume(&self.grid)
    }

    /// The smallest shape that holds both grains.
    fn common_grain(&self) -> Dims {
        self.grains[0].iter().zip(&self.grains[1]).map(|(a, b)| *a.max(b)).collect()
    }

    /// As much of the common grain as fits in a block, in multiples of `unit`.
    fn fitted(&self, unit: &[u64]) -> Dims {
        let mut counts: Dims =
            self.common_grain().iter().zip(unit).map(|(dim, &unit)| dim.div_ceil(unit)).collect();
        let most = (LARGEST_BLOCK / self.element_size / volume(unit)).max(1);
        for axis in 0..counts.len() {
            counts[axis] = counts[axis].min(most / volume(&counts[axis + 1..])).max(1);
        }
        counts
    }

    /// The chunk shape of a temporary dataset, if the grains cross so that going by one pays.
    pub(super) fn detour(&self) -> Option<Dims> {
        let largest = self.grains.iter().map(|grain| volume(grain));
        let largest = largest.fold(LARGEST_BLOCK / self.element_size, u64::max);
        if volume(&self.common_grain()) / largest < MOST_PASSES {
            return None;
        }
        let [read, written] = self.grains.each_ref().map(|grain| {
            self.fitted(grain).iter().zip(grain).map(|(count, dim)| count * dim).collect::<Dims>()
        });
        Some(read.iter().zip(&written).map(|(a, b)| *a.min(b)).collect())
    }

    /// The blocks, of about `size` bytes, that are made of the cells with these numbers.
    pub(super) fn blocks(&self, cells: Range<u64>, size: u64) -> impl Iterator<Item = Region> {
        let (unit, per_cell) = (self.fitted(&self.cell), volume(&self.cell));
        let most = size / self.element_size / per_cell;
        let most = if per_cell > 1 { most.min(MOST_CHUNKS) } else { most };
        boxes(&self.grid, cells).flat_map(move |(origin, extent)| {
            Blocks::new(&extent, &unit, most).map(move |(start, count)| {
                let axes = (0..start.len()).map(|axis| {
                    let first = (origin[axis] + start[axis]) * self.cell[axis];
                    (
                        first,
                        count[axis].saturating_mul(self.cell[axis]).min(self.shape[axis] - first),
                    )
                });
                axes.unzip()
            })
        })
    }

    /// Adds the cells that the source's chunk at `offset` touches.
    pub(super) fn mark(&self, offset: &[u64], marked: &mut CellSet) {
        let axes = (0..offset.len()).map(|axis| {
            let end = offset[axis].saturating_add(self.grains[0][axis]).min(self.shape[axis]);
            let first = offset[axis] / self.cell[axis];
            (first, end.div_ceil(self.cell[axis]) - first)
        });
        let (start, count): Region = axes.unzip();
        for (first, length) in Selection::slab(&start, &count).runs(&self.grid) {
            marked.insert(first..first + length);
        }
    }
}

/// The few boxes of `grid` that together are the cells with these row-major numbers.
fn boxes(grid: &[u64], mut cells: Range<u64>) -> impl Iterator<Item = Region> {
    std::iter::from_fn(move || {
        let left = cells.end.checked_sub(cells.start).filter(|&left| left > 0)?;
        let (mut start, mut extent) = (Dims::from_slice(grid), Dims::from_elem(1, grid.len()));
        let (mut stride, mut size) = (1, 1);
        for axis in (0..grid.len()).rev() {
            start[axis] = cells.start / stride % grid[axis];
            // A box grows along an axis only if it spans all later ones.
            if size == stride {
                extent[axis] = (grid[axis] - start[axis]).min(left / stride);
                size *= extent[axis];
            }
            stride *= grid[axis];
        }
        cells.start += size;
        Some((start, extent))
    })
}

/// Cell numbers, as the ends of their runs by their starts.
#[derive(Default)]
pub(super) struct CellSet(BTreeMap<u64, u64>);

impl CellSet {
    fn insert(&mut self, mut cells: Range<u64>) {
        while let Some((&start, &end)) = self.0.range(..=cells.end).next_back()
            && end >= cells.start
        {
            self.0.remove(&start);
            cells = cells.start.min(start)..cells.end.max(end);
        }
        self.0.insert(cells.start, cells.end);
    }

    pub(super) fn into_runs(self) -> Vec<Range<u64>> {
        self.0.into_iter().map(|(start, end)| start..end).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boxes_are_exactly_their_run() {
        let grid = [3, 1, 4, 2];
        for (start, end) in (0..24).flat_map(|start| (start..=24).map(move |end| (start, end))) {
            let slabs: Vec<_> =
                boxes(&grid, start..end).map(|(at, shape)| Selection::slab(&at, &shape)).collect();
            let cells = slabs
                .iter()
                .flat_map(|slab| slab.runs(&grid))
                .flat_map(|(at, length)| at..at + length);
            assert!(cells.eq(start..end), "{start}..{end}");
        }
    }

    #[test]
    fn crossing_chunks_of_a_large_dataset_take_a_detour() {
        let tiling = |shape: &[u64]| {
            Tiling::new(shape, 4, [Some(&[1, 1024, 1024]), Some(&[shape[0], 16, 16])])
        };
        assert_eq!(tiling(&[32, 1024, 1024]).detour(), None);
        assert_eq!(tiling(&[4096, 1024, 1024]).detour().unwrap()[..], [16, 16, 256]);
    }

    #[test]
    fn blocks_stay_small_when_chunks_reach_far_past_the_shape() {
        let tiling = Tiling::new(&[1, 1 << 20], 4, [None, Some(&[1024, 1024])]);
        let (_, shape) = tiling.blocks(tiling.cells(), 16 << 20).next().unwrap();
        assert!(shape[1] * 1024 * 4 <= LARGEST_BLOCK, "{shape:?}");
    }
}
