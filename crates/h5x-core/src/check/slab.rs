//! Boxes of elements, by which lost parts of a dataset are named.

use std::fmt;
use std::ops::Range;

use h5x_format::{Dims, Selection};

/// A box of a dataset's elements: a range of coordinates in each dimension.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slab(pub Vec<Range<u64>>);

impl Slab {
    /// The fewest boxes that cover the elements of `shape` at the row-major `positions`.
    pub(crate) fn covering(mut positions: Range<u64>, shape: &[u64]) -> Vec<Self> {
        if shape.is_empty() {
            return positions.take(1).map(|_| Self(Vec::new())).collect();
        }
        let mut slabs = Vec::new();
        while !positions.is_empty() {
            let (mut slab, mut count) = (Vec::new(), 1);
            let (mut rest, mut is_whole) = (positions.start, true);
            for &dim in shape.iter().rev() {
                let start = rest % dim;
                let fitting = (positions.end - positions.start) / count;
                let length = if is_whole { fitting.min(dim - start) } else { 1 };
                slab.insert(0, start..start + length);
                (rest, count, is_whole) = (rest / dim, count * length, is_whole && length == dim);
            }
            slabs.push(Self(slab));
            positions.start += count;
        }
        slabs
    }

    /// The elements of `shape` in a box of chunks.
    pub(crate) fn of_cells(
        cells: impl Iterator<Item = Range<u64>>,
        chunk: &[u64],
        shape: &[u64],
    ) -> Self {
        let scale = |(cells, (&chunk, &dim)): (Range<u64>, (&u64, &u64))| {
            cells.start * chunk..cells.end.saturating_mul(chunk).min(dim)
        };
        Self(cells.zip(chunk.iter().zip(shape)).map(scale).collect())
    }

    /// The same elements in ascending boxes, with neighbours joined where they make a box.
    pub(crate) fn merged(mut slabs: Vec<Self>) -> Vec<Self> {
        slabs.sort_by_key(Self::start);
        let mut merged: Vec<Self> = Vec::new();
        for mut slab in slabs {
            while let Some(joined) = merged.last().and_then(|last| last.joined(&slab)) {
                merged.pop();
                slab = joined;
            }
            merged.push(slab);
        }
        merged
    }

    fn joined(&self, next: &Self) -> Option<Self> {
        let mut differing = (0..self.0.len()).filter(|&axis| self.0[axis] != next.0[axis]);
        let mut joined = self.clone();
        match (differing.next(), differing.next()) {
            (None, _) => {}
            (Some(axis), None) if self.0[axis].end == next.0[axis].start => {
                joined.0[axis].end = next.0[axis].end;
            }
            _ => return None,
        }
        Some(joined)
    }

    /// The coordinates of the first element.
    pub fn start(&self) -> Dims {
        self.0.iter().map(|range| range.start).collect()
    }

    /// The number of elements along each dimension.
    pub fn shape(&self) -> Dims {
        self.0.iter().map(|range| range.end - range.start).collect()
    }

    /// The box as a selection.
    pub fn selection(&self) -> Selection {
        if self.0.is_empty() {
            Selection::All
        } else {
            Selection::slab(&self.start(), &self.shape())
        }
    }

    /// This box, whose coordinates count from the corner of `outer`, in those of `outer`.
    pub(crate) fn moved_into(mut self, outer: &Self) -> Self {
        for (range, outer) in self.0.iter_mut().zip(&outer.0) {
            *range = outer.start + range.start..outer.start + range.end;
        }
        self
    }
}

/// As in NumPy: `[0:10, 5:6]`.
impl fmt::Display for Slab {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranges: Vec<_> = self.0.iter().map(|at| format!("{}:{}", at.start, at.end)).collect();
        write!(f, "[{}]", ranges.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_covered_by_partial_rows_and_whole_planes() {
        let slabs: Vec<_> = Slab::covering(2..41, &[5, 3, 4]).iter().map(Slab::to_string).collect();
        let expected = [
            "[0:1, 0:1, 2:4]",
            "[0:1, 1:3, 0:4]",
            "[1:3, 0:3, 0:4]",
            "[3:4, 0:1, 0:4]",
            "[3:4, 1:2, 0:1]",
        ];
        assert_eq!(slabs, expected);
    }
}
