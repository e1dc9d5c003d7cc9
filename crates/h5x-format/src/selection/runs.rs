//! From positions in a selection to row-major offsets in the array.

use smallvec::SmallVec;

use super::tree::{Band, Level};
use super::{Selection, Span};
use crate::Dims;

/// A selection prepared for an array's shape, so that any stretch of it is found at once.
#[derive(Clone, Debug)]
pub struct RunMap<'a> {
    pattern: Pattern<'a>,
    count: u64,
}

#[derive(Clone, Debug)]
enum Pattern<'a> {
    Lattice(Lattice),
    Tree(TreeWalk<'a>),
    Points { coordinates: &'a [u64], pitches: Dims },
}

impl<'a> RunMap<'a> {
    /// Prepares `selection`, which must have passed [`Selection::check`] for `shape`.
    #[inline]
    pub fn new(selection: &'a Selection, shape: &[u64]) -> Self {
        let count = selection.count(shape);
        let pattern = match selection {
            Selection::Hyperslab(spans) if count > 0 => {
                Pattern::Lattice(Lattice::new(spans, shape))
            }
            Selection::Blocks(blocks) => Pattern::Tree(TreeWalk::new(blocks.root(), shape)),
            Selection::Points(points) => {
                Pattern::Points { coordinates: points.coordinates(), pitches: pitches(shape) }
            }
            _ => Pattern::Lattice(Lattice::single(count.max(1))),
        };
        Self { pattern, count }
    }

    /// The number of selected elements.
    #[inline]
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The offset of the first element, if the selection is a regular one that has no gap.
    #[inline]
    pub fn contiguous_start(&self) -> Option<u64> {
        match &self.pattern {
            Pattern::Lattice(lattice) if lattice.axes.is_empty() => Some(lattice.offset),
            _ => None,
        }
    }

    /// How many selected elements have an offset less than `offset`.
    pub fn count_below(&self, offset: u64) -> u64 {
        let below = match &self.pattern {
            Pattern::Lattice(lattice) => lattice.count_below(offset),
            Pattern::Tree(walk) => walk.count_below(offset),
            Pattern::Points { .. } => {
                self.runs(0, u64::MAX).map(|(at, n)| offset.saturating_sub(at).min(n)).sum()
            }
        };
        below.min(self.count)
    }

    /// The runs that hold `count` elements from position `first` of the selection on.
    #[inline]
    pub fn runs(&self, first: u64, count: u64) -> Runs<'a> {
        self.clone().into_runs(first, count)
    }

    /// Calls `visit` with each of [`runs`](Self::runs), or with its parts in turn.
    #[inline]
    pub fn runs_at(&self, first: u64, count: u64, mut visit: impl FnMut(u64, u64)) {
        let count = count.min(self.count.saturating_sub(first));
        if let Some(start) = self.contiguous_start().filter(|_| count > 0) {
            return visit(start + first, count);
        }
        let mut runs = self.runs(first, count);
        while let Some((offset, length)) = runs.ahead {
            visit(offset, length);
            runs.left -= match &mut runs.pattern {
                Pattern::Lattice(lattice) => lattice.visit_row(runs.left, &mut visit),
                Pattern::Tree(walk) => walk.visit_row(runs.left, &mut visit),
                Pattern::Points { .. } => 0,
            };
            runs.ahead = runs.piece();
        }
    }

    #[inline]
    pub(super) fn into_runs(mut self, first: u64, count: u64) -> Runs<'a> {
        let left = count.min(self.count.saturating_sub(first));
        if left > 0 && first > 0 {
            match &mut self.pattern {
                Pattern::Lattice(lattice) => lattice.seek(first),
                Pattern::Tree(walk) => walk.position = first,
                Pattern::Points { coordinates, pitches } => {
                    *coordinates = &coordinates[first as usize * pitches.len()..];
                }
            }
        }
        let mut runs = Runs { pattern: self.pattern, left, ahead: None };
        runs.ahead = runs.piece();
        runs
    }
}

/// Stretches of consecutive elements, each as its row-major offset and its length.
#[derive(Clone, Debug)]
pub struct Runs<'a> {
    pattern: Pattern<'a>,
    left: u64,
    ahead: Option<(u64, u64)>,
}

impl Runs<'_> {
    #[inline]
    fn piece(&mut self) -> Option<(u64, u64)> {
        if self.left == 0 {
            return None;
        }
        let (offset, length) = match &mut self.pattern {
            Pattern::Lattice(lattice) => lattice.next(),
            Pattern::Tree(walk) => walk.next()?,
            Pattern::Points { coordinates, pitches } => {
                let point = coordinates.split_off(..pitches.len())?;
                (point.iter().zip(&*pitches).map(|(at, pitch)| at * pitch).sum(), 1)
            }
        };
        let length = length.min(self.left);
        self.left -= length;
        Some((offset, length))
    }
}

impl Iterator for Runs<'_> {
    type Item = (u64, u64);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (offset, mut length) = self.ahead?;
        loop {
            self.ahead = self.piece();
            match self.ahead {
                Some((next, more)) if next == offset + length => length += more,
                _ => return Some((offset, length)),
            }
        }
    }
}

/// The distance in elements between neighbours along each dimension.
pub(super) fn pitches(shape: &[u64]) -> Dims {
    let mut pitches = Dims::from_elem(1, shape.len());
    for dim in (1..shape.len()).rev() {
        pitches[dim - 1] = pitches[dim].saturating_mul(shape[dim]);
    }
    pitches
}

/// Runs of one length, repeated along nested axes, and a position among them.
#[derive(Clone, Debug)]
struct Lattice {
    /// Where the current run starts.
    offset: u64,
    length: u64,
    /// The elements of the current run that are not wanted.
    skipped: u64,
    /// Innermost first.
    axes: SmallVec<[Axis; 4]>,
}

#[derive(Clone, Copy, Debug)]
struct Axis {
    step: u64,
    count: u64,
    position: u64,
}

impl Lattice {
    #[inline]
    fn single(length: u64) -> Self {
        Self { offset: 0, length, skipped: 0, axes: SmallVec::new() }
    }

    fn new(spans: &[Span], shape: &[u64]) -> Self {
        let (mut lattice, mut pitch) = (Self::single(1), 1);
        for (span, &size) in spans.iter().zip(shape).rev() {
            lattice.offset += span.start * pitch;
            lattice.repeat(pitch, span.block);
            lattice.repeat(span.stride.saturating_mul(pitch), span.count);
            pitch *= size;
        }
        lattice
    }

    #[inline]
    fn repeat(&mut self, step: u64, count: u64) {
        match self.axes.last_mut() {
            _ if count == 1 => {}
            None if step == self.length => self.length *= count,
            Some(outer) if outer.step.checked_mul(outer.count) == Some(step) => {
                outer.count *= count
            }
            _ => self.axes.push(Axis { step, count, position: 0 }),
        }
    }

    fn count_below(&self, offset: u64) -> u64 {
        let (mut rest, mut run) = (offset.saturating_sub(self.offset), 0);
        for axis in self.axes.iter().rev() {
            let position = (rest / axis.step).min(axis.count - 1);
            (rest, run) = (rest - position * axis.step, run * axis.count + position);
        }
        run * self.length + rest.min(self.length)
    }

    fn seek(&mut self, first: u64) {
        let mut run = first / self.length;
        self.skipped = first % self.length;
        for axis in &mut self.axes {
            (run, axis.position) = (run / axis.count, run % axis.count);
            self.offset += axis.position * axis.step;
        }
    }

    #[inline]
    fn next(&mut self) -> (u64, u64) {
        let skipped = std::mem::take(&mut self.skipped);
        let run = (self.offset + skipped, self.length - skipped);
        for axis in &mut self.axes {
            if axis.position + 1 < axis.count {
                axis.position += 1;
                self.offset += axis.step;
                break;
            }
            self.offset -= std::mem::take(&mut axis.position) * axis.step;
        }
        run
    }

    /// Visits whole runs short of the innermost axis's last. Returns their elements, at `most`.
    #[inline(always)]
    fn visit_row(&mut self, most: u64, visit: &mut impl FnMut(u64, u64)) -> u64 {
        let (start, length) = (self.offset, self.length);
        let Some(&mut Axis { step, count, ref mut position }) = self.axes.first_mut() else {
            return 0;
        };
        let runs = (count - 1 - *position).min(most / length);
        for run in 0..runs {
            visit(start + run * step, length);
        }
        (self.offset, *position) = (start + runs * step, *position + runs);
        runs * length
    }
}

/// A position in an irregular selection.
#[derive(Clone, Debug)]
struct TreeWalk<'a> {
    root: &'a Level,
    pitches: Dims,
    position: u64,
    /// The bands after the last run's, and the offset and pitch of their level.
    siblings: (&'a [Band], u64, u64),
}

impl<'a> TreeWalk<'a> {
    fn new(root: &'a Level, shape: &[u64]) -> Self {
        Self { root, pitches: pitches(shape), position: 0, siblings: (&[], 0, 0) }
    }

    #[inline]
    fn next(&mut self) -> Option<(u64, u64)> {
        let run = match self.siblings {
            ([band, rest @ ..], base, pitch) if band.row_elements() == pitch => {
                self.siblings.0 = rest;
                (base + band.start * pitch, (band.end - band.start) * pitch)
            }
            _ => self.descend()?,
        };
        self.position += run.1;
        Some(run)
    }

    /// Visits whole runs that follow in the last dimension. Returns their elements, at `most`.
    #[inline(always)]
    fn visit_row(&mut self, most: u64, visit: &mut impl FnMut(u64, u64)) -> u64 {
        let ((mut bands, base, 1), mut done) = (self.siblings, 0) else { return 0 };
        while let [band, rest @ ..] = bands
            && band.end - band.start <= most - done
        {
            visit(base + band.start, band.end - band.start);
            (bands, done) = (rest, done + band.end - band.start);
        }
        (self.siblings.0, self.position) = (bands, self.position + done);
        done
    }

    fn count_below(&self, mut offset: u64) -> u64 {
        let (mut next, mut count) = (Some(self.root), 0);
        for &pitch in &self.pitches {
            let (Some(level), row) = (next, offset / pitch) else { break };
            let position = level.bands.partition_point(|band| band.end <= row);
            let Some(band) = level.bands.get(position) else { return count + level.elements };
            count += band.before + row.saturating_sub(band.start) * band.row_elements();
            next = band.below.as_deref().filter(|_| band.start <= row);
            offset %= pitch;
        }
        count
    }

    /// Goes down from the root to the first band whose rows are selected whole.
    fn descend(&mut self) -> Option<(u64, u64)> {
        let (mut level, mut position, mut base) = (self.root, self.position, 0);
        for &pitch in &self.pitches {
            let after = level.bands.partition_point(|band| band.before <= position);
            let band = level.bands.get(after.checked_sub(1)?)?;
            position -= band.before;
            if band.row_elements() == pitch {
                self.siblings = (&level.bands[after..], base, pitch);
                let length = (band.end - band.start) * pitch - position;
                return Some((base + band.start * pitch + position, length));
            }
            level = band.below.as_deref()?;
            base += (band.start + position / level.elements) * pitch;
            position %= level.elements;
        }
        None
    }
}
