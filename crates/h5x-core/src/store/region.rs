//! The parts into which a file's address space is divided. Only split and multi sets have several.

use std::sync::atomic::{AtomicU64, Ordering};

use smallvec::SmallVec;

/// What a block holds. A split or multi set keeps different kinds in different files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BlockKind {
    Superblock,
    /// Nodes of B-trees and symbol tables, and array headers' and indexes' blocks.
    BTree,
    /// The elements of datasets.
    RawData,
    GlobalHeap,
    /// Local heaps, and the data blocks of fractal heaps and arrays.
    LocalHeap,
    /// Object headers, and the headers of fractal heaps and arrays.
    ObjectHeader,
}

impl BlockKind {
    /// Whether it is kept apart from metadata, where a file keeps the two apart.
    pub(super) fn is_raw(self) -> bool {
        matches!(self, Self::RawData | Self::GlobalHeap)
    }
}

/// A range of addresses that grows at its end.
#[derive(Debug)]
pub(crate) struct Region {
    pub start: u64,
    /// The address that the region may not pass.
    pub limit: u64,
    end: AtomicU64,
}

impl Region {
    pub(crate) fn new(start: u64, end: u64, limit: u64) -> Self {
        Self { start, limit, end: AtomicU64::new(end) }
    }

    /// The end of the last block.
    #[inline]
    pub(crate) fn end(&self) -> u64 {
        self.end.load(Ordering::Acquire)
    }

    /// Moves the end to `end`, unless it is further already.
    pub(super) fn extend_to(&self, end: u64) {
        self.end.fetch_max(end, Ordering::AcqRel);
    }

    pub(super) fn set_end(&self, end: u64) {
        self.end.store(end, Ordering::Release);
    }
}

/// A file's regions.
#[derive(Debug)]
pub(crate) struct Regions {
    /// At least one, in ascending order.
    pub list: SmallVec<[Region; 1]>,
    /// For each [`BlockKind`], the position of its region in `list`.
    pub of_kind: [u8; 6],
}

impl Regions {
    /// The one region of an ordinary file.
    pub(crate) fn single(end: u64, limit: u64) -> Self {
        Self { list: SmallVec::from_buf([Region::new(0, end, limit)]), of_kind: [0; 6] }
    }

    /// The position of the region that `address` is in.
    #[inline]
    pub(super) fn position(&self, address: u64) -> usize {
        self.list.iter().rposition(|region| region.start <= address).unwrap_or(0)
    }
}
