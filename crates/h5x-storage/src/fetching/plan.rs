//! Decides what to ask for, and when.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Reading over a gap this small costs less than another request.
const MAX_GAP: u64 = 16 << 10;
const STAGE_SIZE: u64 = 8 << 20;
/// How many stages are under way, from the one that is being read on.
const STAGES_AHEAD: usize = 8;
const SMALLEST_BLOCK: u64 = 16 << 10;
const LARGEST_BLOCK: u64 = 128 << 10;
const LONGEST_READ_AHEAD: u64 = 16 << 20;

/// Ranges that will be read, cut into stages so that only a bounded part is fetched ahead.
struct Plan {
    stages: Vec<Vec<Range<u64>>>,
    started: AtomicUsize,
}

/// One stage of a plan.
#[derive(Clone)]
pub(super) struct Stage {
    plan: Arc<Plan>,
    number: usize,
}

impl Stage {
    /// The first of a plan for reading `ranges` in their order.
    pub(super) fn first(ranges: impl Iterator<Item = Range<u64>>) -> Self {
        let (mut stages, mut stage, mut room) = (Vec::new(), Vec::new(), STAGE_SIZE);
        let mut previous_end = 0;
        for mut range in ranges {
            // A gap that will be read over takes room too.
            let gap = range.start.checked_sub(previous_end).filter(|&gap| gap <= MAX_GAP);
            (room, previous_end) = (room.saturating_sub(gap.unwrap_or(0)), range.end);
            while !range.is_empty() {
                if room == 0 {
                    stages.push(std::mem::take(&mut stage));
                    room = STAGE_SIZE;
                }
                // Stages that end where requests do need no further ones.
                let to_boundary = STAGE_SIZE - range.start % STAGE_SIZE;
                let size = room.min(to_boundary).min(range.end - range.start);
                stage.push(range.start..range.start + size);
                (range.start, room) =
                    (range.start + size, if size == to_boundary { 0 } else { room - size });
            }
        }
        stages.push(stage);
        Self { plan: Arc::new(Plan { stages, started: AtomicUsize::new(0) }), number: 0 }
    }

    pub(super) fn ranges(&self) -> &[Range<u64>] {
        &self.plan.stages[self.number]
    }

    /// Whether reading from this stage can make others due.
    pub(super) fn leads_on(&self) -> bool {
        self.plan.stages.len() > STAGES_AHEAD
    }

    /// The stages to start now that this one is being read. Each is given once.
    pub(super) fn due(&self) -> impl Iterator<Item = Self> {
        let end = self.plan.stages.len().min(self.number + STAGES_AHEAD);
        let started = self.plan.started.fetch_max(end, Ordering::Relaxed);
        (started..end).map(|number| Self { plan: self.plan.clone(), number })
    }
}

/// Sorts `ranges`, and joins those that are at most `gap` apart.
pub fn merge_ranges(ranges: &mut Vec<Range<u64>>, gap: u64) {
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, last| {
        let is_near = next.start <= last.end.saturating_add(gap);
        if is_near {
            last.end = last.end.max(next.end);
        }
        is_near
    });
}

/// The requests that fetch `gaps`: neighbours merged, and long ones cut.
pub(super) fn requests(mut gaps: Vec<Range<u64>>, most: u64) -> impl Iterator<Item = Range<u64>> {
    merge_ranges(&mut gaps, MAX_GAP);
    gaps.into_iter().flat_map(move |mut rest| {
        std::iter::from_fn(move || {
            let Range { start, end } = rest;
            rest.start = if end - start > most { start - start % most + most } else { end };
            (start < end).then_some(start..rest.start)
        })
    })
}

/// Guesses from the reads that nobody announced what else is worth fetching with them.
#[derive(Default)]
pub(super) struct ReadAhead {
    misses: u64,
    /// Where the last guess ended.
    end: u64,
    /// The bytes fetched since the reads last jumped.
    streak: u64,
}

impl ReadAhead {
    /// What to fetch for the missing `range`.
    pub(super) fn widen(&mut self, range: Range<u64>) -> Range<u64> {
        // The more round trips a reader has lost, the more bytes are worth risking to save one.
        let block = (SMALLEST_BLOCK << (self.misses / 16).min(8)).min(LARGEST_BLOCK);
        self.misses += 1;
        let goes_on = range.start.checked_sub(self.end).is_some_and(|skipped| skipped <= block);
        self.streak = if goes_on { self.streak } else { 0 };
        let ahead = self.streak.min(LONGEST_READ_AHEAD);
        self.end = range.end.saturating_add(ahead).max(range.start.saturating_add(block));
        self.streak = self.streak.saturating_add(self.end - range.start);
        range.start - range.start % (block / 4)..self.end
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_merge_and_long_ranges_are_cut() {
        const M: u64 = 1 << 20;
        let requests: Vec<_> = requests(vec![M..4 * M, 900..1000, 0..100, 50..60], 2 * M).collect();
        assert_eq!(requests, [0..1000, M..2 * M, 2 * M..4 * M]);
    }

    #[test]
    fn stages_start_a_bounded_way_ahead_of_the_reader() {
        let first = Stage::first(std::iter::once(0..100 * STAGE_SIZE));
        let started: Vec<_> = first.due().collect();
        assert_eq!((started.len(), first.due().count()), (STAGES_AHEAD, 0));
        let next: Vec<_> = started[1].due().map(|stage| stage.ranges()[0].start).collect();
        assert_eq!(next, [STAGES_AHEAD as u64 * STAGE_SIZE]);
    }
}
