//! Chooses where a new block goes: into free space if it fits there, else at its region's end.

use std::ops::Range;

use h5x_format::free_list::Pool;

use super::space::Space;
use super::{BlockKind, Region};

/// A kill can tear a write where its offset in the file is a multiple of this, and nowhere else.
pub(super) const TEAR: u64 = 4096;
/// Blocks up to this size are kept off such boundaries at any price, since their gaps are small.
const ALWAYS_KEPT_WHOLE: u64 = 768;
/// Larger ones may leave so small a part of the file unused, besides [`Placement::allowance`].
const UNUSED_SHARE: u64 = 64;

/// A rule that starts large blocks at round offsets in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alignment {
    /// The smallest block that is aligned.
    pub threshold: u64,
    /// What its offset is a multiple of.
    pub multiple: u64,
}

/// A block that is wanted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Request {
    pub kind: BlockKind,
    pub size: u64,
    /// Whether a later commit may change it in place.
    pub patched: bool,
    /// Whether it may come from the general pool.
    pub reuse: bool,
}

impl Request {
    pub(super) fn new(kind: BlockKind, size: u64) -> Self {
        Self { kind, size, patched: kind != BlockKind::RawData, reuse: true }
    }
}

/// The rules that a file's blocks follow.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Placement {
    pub alignment: Option<Alignment>,
    /// In a paged file, large blocks start a page, and small ones never cross one.
    pub page_size: Option<u64>,
    /// Outside a paged file, small metadata is gathered in blocks of this size, unless it is zero.
    pub metadata_block_size: u64,
    /// Where address 0 is in the file.
    pub base: u64,
    /// Whether the file is being closed, so that little is left that could fill a gap.
    pub closing: bool,
}

impl Placement {
    /// The pool that a block comes from and goes back to.
    pub(super) fn pool(&self, kind: BlockKind, size: u64) -> Pool {
        match kind {
            _ if self.page_size.is_none_or(|page_size| size >= page_size) => Pool::General,
            _ if kind.is_raw() => Pool::SmallRaw,
            _ => Pool::SmallMetadata,
        }
    }

    /// The bytes from `address` to the next place where a write can tear.
    pub(super) fn room_before_tear(&self, address: u64) -> u64 {
        TEAR - self.base.wrapping_add(address) % TEAR
    }

    /// Finds room for a block, and grows `region` if need be. `None` if that cannot grow.
    pub(super) fn place(&self, space: &mut Space, region: &Region, block: Request) -> Option<u64> {
        let (size, pool) = (block.size, self.pool(block.kind, block.size));
        let (origin, multiple) = match (self.page_size, self.alignment) {
            (Some(page_size), _) if pool == Pool::General => (0, page_size),
            // The superblock comes first, wherever that is.
            (None, Some(rule)) if size >= rule.threshold && region.end() > 0 => {
                (self.base, rule.multiple.max(1))
            }
            _ => (0, 1),
        };
        let aligned = |address: u64| match multiple {
            1 => address,
            _ => (address + origin)
                .checked_next_multiple_of(multiple)
                .map_or(u64::MAX, |offset| offset - origin),
        };
        let keep_whole = block.patched && size <= TEAR;
        let whole = |address: u64| {
            let start = aligned(address);
            let room = self.room_before_tear(start);
            if keep_whole && size > room { aligned(start.saturating_add(room)) } else { start }
        };
        let affordable = |space: &Space, unused: u64| {
            let budget = self.allowance(block.kind) + region.end() / UNUSED_SHARE;
            size <= ALWAYS_KEPT_WHOLE || space.passed_over.saturating_add(unused) <= budget
        };

        let is_gathered = block.reuse && multiple == 1 && !block.kind.is_raw();
        if is_gathered && self.page_size.is_none() && size < self.metadata_block_size {
            return self.gather(space, region, block, whole);
        }
        if block.reuse || pool != Pool::General {
            let slack = multiple - 1;
            let wider =
                if keep_whole { slack.saturating_mul(2).saturating_add(size) } else { slack };
            let mut found = space.free.of(pool).take(size, wider, whole);
            if found.is_none() && keep_whole && !affordable(space, size) {
                found = space.free.of(pool).take(size, slack, aligned);
            }
            if found.is_some() {
                space.passed_over = space.passed_over.saturating_sub(size);
                return found;
            }
        }
        if let Some(page_size) = self.page_size.filter(|_| pool != Pool::General) {
            let page = Request { size: page_size, patched: false, ..block };
            let start = self.place(space, region, page)?;
            space.free.insert(pool, start + size, page_size - size);
            return Some(start);
        }

        let end = region.end();
        let (near, far) = (aligned(end), whole(end));
        let start = if near == far || affordable(space, far - near) { far } else { near };
        let block_end = start.checked_add(size)?;
        let new_end = block_end.checked_next_multiple_of(self.page_size.unwrap_or(1))?;
        region.set_end(Some(new_end).filter(|&new_end| new_end <= region.limit)?);
        space.passed_over += start - near;
        for gap in [end..start, block_end..new_end].into_iter().filter(|gap| !gap.is_empty()) {
            space.free.insert(Pool::General, gap.start, gap.end - gap.start);
        }
        Some(start)
    }

    /// Takes room from the block of metadata, or from a new one if that is too full.
    fn gather(
        &self,
        space: &mut Space,
        region: &Region,
        block: Request,
        whole: impl Fn(u64) -> u64,
    ) -> Option<u64> {
        let fits = |start: u64, end: u64| start.saturating_add(block.size) <= end;
        if !fits(whole(space.metadata_block.start), space.metadata_block.end) {
            space.end_metadata_block();
            let size = self.metadata_block_size;
            let start = self.place(space, region, Request { size, patched: false, ..block })?;
            space.note_fresh(start, size);
            space.metadata_block = start..start + size;
        }
        let Range { start: next, end } = space.metadata_block;
        let start = Some(whole(next)).filter(|&start| fits(start, end)).unwrap_or(next);
        space.free.insert(Pool::General, next, start - next);
        space.metadata_block.start = start + block.size;
        Some(start)
    }

    /// The bytes that even a small file may leave unused to keep its blocks whole.
    fn allowance(&self, kind: BlockKind) -> u64 {
        match kind {
            _ if self.closing => 0,
            // Every file with a string has one, and libhdf5 leaves this much before its first.
            BlockKind::GlobalHeap => 2 << 10,
            _ => 8 << 10,
        }
    }
}
