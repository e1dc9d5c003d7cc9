//! Reduces any number of values to a grid of cells, each of which remembers its extremes.

use std::ops::Range;

/// A sum of 2^64 values that are scaled by this cannot overflow.
const SUM_SCALE: f64 = 1.0 / (1u128 << 64) as f64;

/// What some neighbouring values have in common.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    /// The least and the greatest of the finite values.
    pub low: f64,
    pub high: f64,
    sum: f64,
    pub count: u64,
    /// Whether there is a negative infinity, and a positive one.
    pub infinite: [bool; 2],
}

impl Cell {
    pub(super) const EMPTY: Self = Self {
        low: f64::INFINITY,
        high: f64::NEG_INFINITY,
        sum: 0.0,
        count: 0,
        infinite: [false; 2],
    };

    pub(super) fn merged(self, other: &Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            sum: self.sum + other.sum,
            count: self.count + other.count,
            infinite: [0, 1].map(|sign| self.infinite[sign] || other.infinite[sign]),
        }
    }

    /// The value that is furthest from the mean, so that a spike of either sign shows.
    pub(super) fn outstanding(&self) -> f64 {
        let mean = self.sum / self.count as f64 / SUM_SCALE;
        match self.infinite {
            [_, true] => f64::INFINITY,
            [true, _] => f64::NEG_INFINITY,
            _ if self.count == 0 => f64::NAN,
            _ if self.high - mean >= mean - self.low => self.high,
            _ => self.low,
        }
    }
}

/// A division of `length` positions into `count` runs that are as equal as can be.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bins {
    pub length: u64,
    pub count: usize,
}

impl Bins {
    pub(super) fn new(length: u64, most: usize) -> Self {
        Self { length, count: length.min(most as u64) as usize }
    }

    pub(super) fn of(&self, position: u64) -> usize {
        (u128::from(position) * self.count as u128 / u128::from(self.length)) as usize
    }

    pub(super) fn start(&self, bin: usize) -> u64 {
        (bin as u128 * u128::from(self.length)).div_ceil(self.count as u128) as u64
    }
}

/// The values that have no place on a scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Oddities {
    pub missing: u64,
    /// The negative infinities, and the positive ones.
    pub infinite: [u64; 2],
    pub below_logarithm: u64,
}

pub(super) struct Grid {
    rows: Bins,
    columns: Bins,
    /// Where each bin of columns ends.
    ends: Vec<u64>,
    pub cells: Vec<Cell>,
    /// Only greater values count.
    floor: f64,
    pub oddities: Oddities,
}

impl Grid {
    pub(super) fn new(rows: Bins, columns: Bins, logarithmic: bool) -> Self {
        Self {
            rows,
            columns,
            ends: (1..=columns.count).map(|bin| columns.start(bin)).collect(),
            cells: vec![Cell::EMPTY; rows.count * columns.count],
            floor: if logarithmic { 0.0 } else { f64::NEG_INFINITY },
            oddities: Oddities::default(),
        }
    }

    /// Takes in values that follow one another in a row.
    pub(super) fn add(&mut self, [row, mut column]: [u64; 2], mut values: &[f64]) {
        let first = self.columns.of(column);
        let cells = &mut self.cells[self.rows.of(row) * self.columns.count..][first..];
        for (slot, &end) in cells.iter_mut().zip(&self.ends[first..]) {
            let (own, mut cell);
            (own, values) = values.split_at((end - column).min(values.len() as u64) as usize);
            cell = *slot;
            for &value in own {
                if value > self.floor && value < f64::INFINITY {
                    cell.low = if value < cell.low { value } else { cell.low };
                    cell.high = if value > cell.high { value } else { cell.high };
                    cell.sum += value * SUM_SCALE;
                    cell.count += 1;
                } else if value.is_nan() {
                    self.oddities.missing += 1;
                } else if value.is_infinite() {
                    self.oddities.infinite[usize::from(value > 0.0)] += 1;
                    cell.infinite[usize::from(value > 0.0)] = true;
                } else {
                    self.oddities.below_logarithm += 1;
                }
            }
            (*slot, column) = (cell, end);
            if values.is_empty() {
                break;
            }
        }
    }

    /// What these cells hold together.
    pub(super) fn merged(&self, rows: Range<usize>, columns: Range<usize>) -> Cell {
        let cells = rows.flat_map(|row| &self.cells[row * self.columns.count..][columns.clone()]);
        cells.fold(Cell::EMPTY, Cell::merged)
    }
}
