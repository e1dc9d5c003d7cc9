//! Which parts of a region are free, and which the last commit uses.

use std::ops::Range;

use h5x_format::Address;
use h5x_format::free_list::{FreeRange, Pool};

use super::Ranges;

/// Free ranges, by what they may be used for.
#[derive(Clone, Debug, Default)]
pub(super) struct Pools {
    pub page_size: Option<u64>,
    ranges: [Ranges; 3],
}

impl Pools {
    pub(super) fn of(&mut self, pool: Pool) -> &mut Ranges {
        &mut self.ranges[pool as usize]
    }

    /// Adds a range. A page whose small blocks are all gone can hold anything again.
    pub(super) fn insert(&mut self, pool: Pool, start: u64, size: u64) {
        let page = self.page_size.filter(|_| pool != Pool::General).map(|page_size| {
            let page_start = start - start % page_size;
            page_start..page_start.saturating_add(page_size)
        });
        let Some(page) = page.filter(|page| size <= page.end - start) else {
            return self.of(Pool::General).insert(start, size);
        };
        if self.of(pool).insert_within(start, size, page.clone()) == page {
            self.of(pool).take_exact(page.start, page.end - page.start);
            self.of(Pool::General).insert(page.start, page.end - page.start);
        }
    }

    /// Takes these bytes if they are free, and says from which pool.
    pub(super) fn take_part(&mut self, start: u64, size: u64) -> Option<Pool> {
        Pool::ALL.into_iter().find(|&pool| self.of(pool).take_part(start, size))
    }

    pub(super) fn list(&self) -> Vec<FreeRange> {
        let pools = Pool::ALL.into_iter().zip(&self.ranges);
        let ranges = pools.flat_map(|(pool, ranges)| {
            ranges.by_start().map(move |(start, size)| FreeRange {
                pool,
                address: Address(start),
                size,
            })
        });
        ranges.collect()
    }

    fn extend(&mut self, ranges: &[FreeRange]) {
        if self.page_size.is_some() {
            return ranges.iter().for_each(|at| self.insert(at.pool, at.address.0, at.size));
        }
        self.of(Pool::General)
            .insert_all(ranges.iter().map(|at| (at.address.0, at.size)).collect());
    }
}

/// The allocation state of one region.
#[derive(Debug, Default)]
pub(super) struct Space {
    /// The region's end at the last commit.
    committed_end: u64,
    pub free: Pools,
    /// Freed blocks that the last commit still uses.
    held: Vec<FreeRange>,
    /// Whether live readers may use any freed block, so that all stay held.
    pub has_readers: bool,
    /// Blocks below `committed_end` that were free at the last commit, and are in use again.
    reused: Ranges,
    /// What is left of the block in which small metadata is being gathered.
    pub metadata_block: Range<u64>,
    /// The free bytes that were passed over to keep blocks off a boundary, less those used since.
    pub passed_over: u64,
}

impl Space {
    pub(super) fn committed_end(&self) -> u64 {
        self.committed_end
    }

    pub(super) fn is_committed(&self, address: u64) -> bool {
        address < self.committed_end && self.reused.around(address).is_none()
    }

    /// Notes a new block in space that the last commit does not use.
    pub(super) fn note_fresh(&mut self, start: u64, size: u64) {
        if start < self.committed_end {
            self.reused.insert(start, size);
        }
    }

    pub(super) fn release(&mut self, range: FreeRange) {
        if self.is_committed(range.address.0) {
            self.held.push(range);
        } else {
            self.free.insert(range.pool, range.address.0, range.size);
        }
    }

    /// Frees what is left of the block of metadata.
    pub(super) fn end_metadata_block(&mut self) {
        let Range { start, end } = std::mem::take(&mut self.metadata_block);
        self.free.insert(Pool::General, start, end - start);
    }

    /// What is free once the next commit is made.
    pub(super) fn free_after_commit(&self) -> Vec<FreeRange> {
        let mut free = self.free.clone();
        free.extend(&self.held);
        let Range { start, end } = self.metadata_block;
        free.insert(Pool::General, start, end - start);
        free.list()
    }

    /// Frees the held blocks, so nothing more may be allocated before the commit is made.
    pub(super) fn stop_holding(&mut self) {
        if !self.has_readers {
            self.free.extend(&std::mem::take(&mut self.held));
        }
    }

    /// Takes the free bytes before `end`, in whole pages if there are pages, and returns their start.
    pub(super) fn take_tail(&mut self, end: u64) -> u64 {
        let unit = self.free.page_size.unwrap_or(1);
        let general = self.free.of(Pool::General);
        let tail = general.around(end.saturating_sub(1));
        let start = tail.and_then(|tail| tail.start.checked_next_multiple_of(unit));
        let start = start.filter(|_| !self.has_readers);
        start.filter(|&start| start < end && general.take_part(start, end - start)).unwrap_or(end)
    }

    /// Notes that a commit has finished with the region ending at `end`.
    pub(super) fn settle(&mut self, end: u64) {
        self.committed_end = end;
        self.reused = Ranges::default();
        self.stop_holding();
    }
}
