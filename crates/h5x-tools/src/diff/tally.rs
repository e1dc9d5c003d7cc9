//! Sums up the differences between two arrays.

use h5x_core::Value;
use h5x_core::format::Dims;

use super::plan::Sink;
use super::tiles::Tile;
use super::values::Values;
use super::{Differences, Extreme, Gap, Map, Mismatch};

/// The most cells of a map down and across.
const MAP_ROWS: u64 = 32;
const MAP_COLUMNS: u64 = 64;

/// The row-major offset of a position.
pub(super) fn ravel(position: impl Iterator<Item = u64>, shape: &[u64]) -> u64 {
    position.zip(shape).fold(0, |offset, (at, dim)| offset * dim + at)
}

/// The position at a row-major offset.
pub(super) fn unravel(mut offset: u64, shape: &[u64]) -> Dims {
    let mut position = Dims::from_slice(shape);
    for at in position.iter_mut().rev() {
        (*at, offset) = (offset % *at, offset / *at);
    }
    position
}

fn width(shape: &[u64]) -> u64 {
    shape.last().copied().unwrap_or(1)
}

impl Map {
    fn new(shape: &[u64]) -> Self {
        let (height, width) = (shape.iter().rev().skip(1).product::<u64>(), width(shape));
        let cell = [height.div_ceil(MAP_ROWS), width.div_ceil(MAP_COLUMNS)];
        let columns = width.div_ceil(cell[1]) as usize;
        Self { cell, columns, counts: vec![0; height.div_ceil(cell[0]) as usize * columns] }
    }

    /// Whether a tile of the mapped array may hold a difference.
    pub(super) fn touches(&self, shape: &[u64], (start, size): &Tile) -> bool {
        let first = ravel(start.iter().copied(), shape);
        let last = ravel(start.iter().zip(size).map(|(start, size)| start + size - 1), shape);
        let [top, bottom] = [first, last].map(|at| (at / width(shape) / self.cell[0]) as usize);
        let [left, right] = [first, last].map(|at| (at % width(shape) / self.cell[1]) as usize);
        let mut rows = self.counts.chunks(self.columns).take(bottom + 1).skip(top);
        rows.any(|row| row[left..=right].iter().any(|&count| count > 0))
    }
}

/// An error and the offset of its element.
type Largest = Option<(f64, u64)>;

#[inline]
fn keep_larger(largest: &mut Largest, (error, offset): (f64, u64)) {
    if largest.map_or(!error.is_nan(), |(most, at)| error > most || (error == most && offset < at))
    {
        *largest = Some((error, offset));
    }
}

pub(super) struct Tally<'a> {
    shape: &'a [u64],
    count: u64,
    /// Absolute, then relative.
    largest: [Largest; 2],
    examples: Vec<(u64, [Value; 2], Option<Gap>)>,
    wanted: usize,
    /// Empty until there is a difference.
    map: Map,
}

impl<'a> Tally<'a> {
    pub(super) fn new(shape: &'a [u64], wanted: usize) -> Self {
        let (count, largest, examples, map) = Default::default();
        Self { shape, count, largest, examples, wanted, map }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub(super) fn in_tile<'t>(&'t mut self, tile: &'t Tile) -> TileTally<'t, 'a> {
        TileTally { tally: self, tile, index: 0, run: 0..0, offset: 0, cell: 0 }
    }

    pub(super) fn merge(&mut self, other: Self) {
        if self.is_empty() {
            *self = other;
        } else if !other.is_empty() {
            self.count += other.count;
            for (own, other) in self.largest.iter_mut().zip(other.largest) {
                other.into_iter().for_each(|other| keep_larger(own, other));
            }
            self.map.counts.iter_mut().zip(other.map.counts).for_each(|(own, other)| *own += other);
            self.examples.extend(other.examples);
            self.examples.sort_by_key(|example| example.0);
            self.examples.truncate(self.wanted);
        }
    }

    pub(super) fn finish(self, arrays: &Values) -> Option<Differences> {
        let extreme = |(error, offset)| Extreme { error, position: arrays.position(offset) };
        let mismatch = |(at, values, gap)| Mismatch { position: arrays.position(at), values, gap };
        (!self.is_empty()).then(|| Differences {
            count: self.count,
            shape: self.shape.to_vec(),
            largest_absolute: self.largest[0].map(extreme),
            largest_relative: self.largest[1].map(extreme),
            examples: self.examples.into_iter().map(mismatch).collect(),
            map: self.map,
        })
    }
}

/// Adds the differences of one tile to a tally.
pub(super) struct TileTally<'t, 'a> {
    tally: &'t mut Tally<'a>,
    tile: &'t Tile,
    /// The number, in the tile, of the element being compared.
    pub(super) index: u64,
    /// Elements that follow each other in one row and one cell of the map, which spares dividing.
    run: std::ops::Range<u64>,
    /// The offset in the array and the cell of the first of them.
    offset: u64,
    cell: usize,
}

impl TileTally<'_, '_> {
    fn start_run(&mut self) {
        let (Tally { shape, map, .. }, (start, size)) = (&mut *self.tally, self.tile);
        if map.counts.is_empty() {
            *map = Map::new(shape);
        }
        let position = unravel(self.index, size);
        self.offset = ravel(position.iter().zip(start).map(|(a, b)| a + b), shape);
        let (row, column) = (self.offset / width(shape), self.offset % width(shape));
        self.cell = (row / map.cell[0]) as usize * map.columns + (column / map.cell[1]) as usize;
        let length =
            (width(size) - self.index % width(size)).min(map.cell[1] - column % map.cell[1]);
        self.run = self.index..self.index + length;
    }
}

impl Sink for TileTally<'_, '_> {
    #[inline]
    fn found(&mut self, gap: Option<Gap>, values: impl FnOnce() -> [Value; 2]) {
        if !self.run.contains(&self.index) {
            self.start_run();
        }
        let (offset, tally) = (self.offset + (self.index - self.run.start), &mut *self.tally);
        tally.count += 1;
        tally.map.counts[self.cell] += 1;
        if let Some(gap) = gap {
            keep_larger(&mut tally.largest[0], (gap.absolute, offset));
            keep_larger(&mut tally.largest[1], (gap.relative, offset));
        }
        if tally.examples.len() < tally.wanted {
            tally.examples.push((offset, values(), gap));
        }
    }
}
