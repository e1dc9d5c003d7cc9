//! Walks selections by offset, to intersect them with runs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use h5x_format::{RunMap, Runs, Selection};

use crate::Result;
use crate::transfer::Run;

/// A place in a row-major selection. Moving to the next run is quickest.
pub(super) struct Cursor<'a> {
    map: RunMap<'a>,
    later: Runs<'a>,
    /// Its `index` is its position in the selection. It is empty after the last run.
    current: Run,
    /// Nothing is selected from here to the current run.
    since: u64,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(selection: &'a Selection, shape: &[u64]) -> Self {
        let map = RunMap::new(selection, shape);
        let (later, current) = (map.runs(0, u64::MAX), Run { offset: 0, index: 0, length: 0 });
        Self { map, later, current, since: 0 }
    }

    /// The first run at or after `offset`, without any part of it before `offset`.
    #[inline]
    pub(super) fn seek(&mut self, offset: u64) -> Option<Run> {
        if offset >= self.current.end() {
            self.step(self.current.end(), self.current.index + self.current.length);
        }
        if offset < self.since || offset >= self.current.end() {
            let index = self.map.count_below(offset);
            self.later = self.map.runs(index, u64::MAX);
            self.step(offset, index);
        }
        let Run { offset: start, index, length } = self.current;
        let passed = offset.saturating_sub(start);
        (length > 0).then(|| Run {
            offset: start + passed,
            index: index + passed,
            length: length - passed,
        })
    }

    #[inline]
    fn step(&mut self, since: u64, index: u64) {
        let (offset, length) = self.later.next().unwrap_or((u64::MAX, 0));
        (self.since, self.current) = (since, Run { offset, index, length });
    }
}

/// The union of several selections, asked about in ascending order of offset, or mostly so.
pub(super) struct Cover<'a> {
    cursors: Vec<Cursor<'a>>,
    /// For each cursor that is not done, an offset before which it has nothing more.
    queue: BinaryHeap<Reverse<(u64, usize)>>,
    reached: u64,
}

impl<'a> Cover<'a> {
    pub(super) fn new(cursors: Vec<Cursor<'a>>) -> Self {
        Self { cursors, queue: BinaryHeap::new(), reached: u64::MAX }
    }

    /// Calls `visit` with each stretch of `range` that none of the selections holds.
    #[inline]
    pub(super) fn gaps(
        &mut self,
        range: Range<u64>,
        mut visit: impl FnMut(Range<u64>) -> Result<()>,
    ) -> Result<()> {
        if self.cursors.is_empty() {
            return visit(range);
        }
        if range.start < self.reached {
            self.queue = (0..self.cursors.len()).map(|number| Reverse((0, number))).collect();
        }
        let mut offset = range.start;
        while offset < range.end {
            self.reached = offset;
            let covered = self.next_covered(offset).unwrap_or(range.end..range.end);
            if covered.start > offset {
                visit(offset..covered.start.min(range.end))?;
            }
            offset = covered.end;
        }
        Ok(())
    }

    /// A selected run that starts at `offset`, or else the first one after it.
    fn next_covered(&mut self, offset: u64) -> Option<Range<u64>> {
        loop {
            let mut first = self.queue.peek_mut()?;
            let Reverse((known, number)) = *first;
            match self.cursors[number].seek(offset) {
                Some(run) if run.offset <= known.max(offset) => {
                    return Some(run.offset..run.end());
                }
                Some(run) => *first = Reverse((run.offset, number)),
                None => drop(std::collections::binary_heap::PeekMut::pop(first)),
            }
        }
    }
}
