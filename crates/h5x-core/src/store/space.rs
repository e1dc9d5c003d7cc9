//! Which parts of a file's address space are in use.

use std::collections::{BTreeMap, BTreeSet};

/// A set of disjoint ranges, in which neighbours merge.
#[derive(Debug, Default)]
pub(crate) struct Ranges {
    sizes: BTreeMap<u64, u64>,
    by_size: BTreeSet<(u64, u64)>,
}

impl Ranges {
    pub(crate) fn insert(&mut self, start: u64, size: u64) {
        let (mut start, mut end) = (start, start.saturating_add(size));
        while let Some((&other, &size)) = self.sizes.range(..=end).next_back() {
            if other + size < start {
                break;
            }
            self.remove(other, size);
            (start, end) = (start.min(other), end.max(other + size));
        }
        if end > start {
            self.sizes.insert(start, end - start);
            self.by_size.insert((end - start, start));
        }
    }

    pub(super) fn contains(&self, address: u64) -> bool {
        self.sizes
            .range(..=address)
            .next_back()
            .is_some_and(|(start, size)| address - start < *size)
    }

    /// Takes `size` bytes from the smallest range that has them.
    pub(super) fn take(&mut self, size: u64) -> Option<u64> {
        let (start, available) = self.take_whole(size)?;
        self.insert(start + size, available - size);
        Some(start)
    }

    /// Takes the smallest range of at least `size` bytes, as its start and size.
    pub(crate) fn take_whole(&mut self, size: u64) -> Option<(u64, u64)> {
        let &(available, start) = self.by_size.range((size, 0)..).next()?;
        self.remove(start, available);
        Some((start, available))
    }

    /// Takes exactly this range, if it is one of the set.
    pub(crate) fn take_exact(&mut self, start: u64, size: u64) -> bool {
        self.by_size.remove(&(size, start)) && self.sizes.remove(&start).is_some()
    }

    /// The start and size of each range, smallest first.
    pub(crate) fn by_size(&self) -> impl Iterator<Item = (u64, u64)> {
        self.by_size.iter().map(|&(size, start)| (start, size))
    }

    fn remove(&mut self, start: u64, size: u64) {
        self.sizes.remove(&start);
        self.by_size.remove(&(size, start));
    }
}

/// The allocation state of one region.
#[derive(Debug, Default)]
pub(super) struct Space {
    /// The region's end at the last commit.
    committed_end: u64,
    free: Ranges,
    /// Freed blocks that the last commit still uses.
    held: Ranges,
    /// Blocks below `committed_end` that were free at the last commit, and are in use again.
    reused: Ranges,
}

impl Space {
    pub(super) fn committed_end(&self) -> u64 {
        self.committed_end
    }

    pub(super) fn is_committed(&self, address: u64) -> bool {
        address < self.committed_end && !self.reused.contains(address)
    }

    /// A freed block of `size` bytes, if there is one.
    pub(super) fn reuse(&mut self, size: u64) -> Option<u64> {
        let start = self.free.take(size)?;
        self.note_fresh(start, size);
        Some(start)
    }

    /// Notes a new block in space that the last commit does not use.
    pub(super) fn note_fresh(&mut self, start: u64, size: u64) {
        if start < self.committed_end {
            self.reused.insert(start, size);
        }
    }

    pub(super) fn release(&mut self, start: u64, size: u64) {
        let list = if self.is_committed(start) { &mut self.held } else { &mut self.free };
        list.insert(start, size);
    }

    /// Notes that a commit has finished with the region ending at `end`.
    pub(super) fn settle(&mut self, end: u64) {
        self.committed_end = end;
        self.reused = Ranges::default();
        for (start, size) in std::mem::take(&mut self.held).sizes {
            self.free.insert(start, size);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn committed_space_is_reused_only_after_the_next_commit() {
        let mut space = Space::default();
        space.settle(100);
        space.release(10, 20);
        space.release(30, 5);
        assert_eq!(space.reuse(25), None);
        space.settle(100);
        assert_eq!(space.reuse(25), Some(10));
        assert!(!space.is_committed(34) && space.is_committed(35));
    }
}
