//! The parts of an object that have been asked for, and which of them to keep.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use bytes::Bytes;

use super::Arrival;
use super::plan::Stage;

/// The most bytes kept that nobody has read yet.
const UNREAD_BUDGET: u64 = 128 << 20;
/// The most bytes kept for another read.
const READ_BUDGET: u64 = 64 << 20;
/// Once all files together keep this much, each keeps only [`LEAN_BUDGET`] for another read.
const PROCESS_BUDGET: u64 = 512 << 20;
const LEAN_BUDGET: u64 = 8 << 20;

static KEPT_BY_PROCESS: AtomicU64 = AtomicU64::new(0);

/// Where the outcome of a request arrives.
pub(super) type Reply = Arc<LazyLock<io::Result<Bytes>, Arrival>>;

/// The bytes of one request.
pub(super) struct Piece {
    pub range: Range<u64>,
    pub reply: Reply,
    /// What reading the piece shows to have been reached.
    pub stage: Option<Stage>,
    /// Whether it has been read, and when it was last used.
    age: (bool, u64),
}

/// Pieces that do not overlap.
#[derive(Default)]
pub(super) struct Pieces {
    by_start: BTreeMap<u64, Piece>,
    /// The starts of the unread pieces and then of the read ones, each from the oldest on.
    by_age: BTreeMap<(bool, u64), u64>,
    /// The bytes that are unread, and read.
    sizes: [u64; 2],
    clock: u64,
}

impl Pieces {
    /// Adds a piece in place of those that start in its range.
    pub(super) fn insert(&mut self, range: Range<u64>, reply: Reply, stage: Option<Stage>) {
        while let Some((&covered, _)) = self.by_start.range(range.clone()).next() {
            self.remove(covered);
        }
        self.put(Piece { range, reply, stage, age: (false, 0) }, false);
    }

    /// The piece that has the byte at `offset`, which now counts as read.
    pub(super) fn visit(&mut self, offset: u64) -> Option<&Piece> {
        let start = self.overlapping(offset..offset + 1).next()?.range.start;
        let piece = self.remove(start)?;
        self.put(piece, true);
        self.by_start.get(&start)
    }

    /// Makes the pieces that have any of `range` count as new ones of `stage`.
    pub(super) fn renew(&mut self, range: Range<u64>, stage: &Stage) {
        let starts: Vec<_> = self.overlapping(range).map(|piece| piece.range.start).collect();
        for start in starts {
            if let Some(piece) = self.remove(start) {
                self.put(Piece { stage: Some(stage.clone()), ..piece }, false);
            }
        }
    }

    /// Adds the parts of `range` that no piece has to `gaps`.
    pub(super) fn find_gaps(&self, range: Range<u64>, gaps: &mut Vec<Range<u64>>) {
        let mut position = range.start;
        for piece in self.overlapping(range.clone()) {
            gaps.extend(Some(position..piece.range.start).filter(|gap| !gap.is_empty()));
            position = piece.range.end;
        }
        gaps.extend(Some(position..range.end).filter(|gap| !gap.is_empty()));
    }

    /// Forgets the piece that got `reply`, if it is still at `start`.
    pub(super) fn forget(&mut self, start: u64, reply: &Reply) {
        if self.by_start.get(&start).is_some_and(|piece| Arc::ptr_eq(&piece.reply, reply)) {
            self.remove(start);
        }
    }

    /// Lets go of the oldest pieces that are over the budgets.
    pub(super) fn trim(&mut self) {
        let is_tight = KEPT_BY_PROCESS.load(Ordering::Relaxed) > PROCESS_BUDGET;
        let read_budget = if is_tight { LEAN_BUDGET } else { READ_BUDGET };
        for (is_read, budget) in [(false, UNREAD_BUDGET), (true, read_budget)] {
            while self.sizes[usize::from(is_read)] > budget
                && let Some((_, &oldest)) = self.by_age.range((is_read, 0)..).next()
            {
                self.remove(oldest);
            }
        }
    }

    fn overlapping(&self, range: Range<u64>) -> impl Iterator<Item = &Piece> {
        let before = self.by_start.range(..range.start).next_back();
        let before = before.filter(|(_, piece)| piece.range.end > range.start);
        before.into_iter().chain(self.by_start.range(range)).map(|(_, piece)| piece)
    }

    fn put(&mut self, mut piece: Piece, is_read: bool) {
        let Range { start, end } = piece.range;
        self.clock += 1;
        piece.age = (is_read, self.clock);
        self.sizes[usize::from(is_read)] += end - start;
        KEPT_BY_PROCESS.fetch_add(end - start, Ordering::Relaxed);
        self.by_age.insert(piece.age, start);
        self.by_start.insert(start, piece);
    }

    fn remove(&mut self, start: u64) -> Option<Piece> {
        let piece = self.by_start.remove(&start)?;
        self.by_age.remove(&piece.age);
        self.sizes[usize::from(piece.age.0)] -= piece.range.end - start;
        KEPT_BY_PROCESS.fetch_sub(piece.range.end - start, Ordering::Relaxed);
        Some(piece)
    }
}

impl Drop for Pieces {
    fn drop(&mut self) {
        KEPT_BY_PROCESS.fetch_sub(self.sizes.iter().sum(), Ordering::Relaxed);
    }
}
