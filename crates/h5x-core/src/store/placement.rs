//! Where at the end of a region a new block may start.

use std::ops::Range;

use super::{BlockKind, Region};

/// A rule that starts large blocks at round offsets in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alignment {
    /// The smallest block that is aligned.
    pub threshold: u64,
    /// What its offset is a multiple of.
    pub multiple: u64,
}

#[derive(Debug, Default)]
pub(crate) struct Placement {
    alignment: Option<Alignment>,
    /// In a paged file, large blocks take whole pages, and small ones never cross a page.
    page_size: Option<u64>,
    /// Outside a paged file, small metadata is gathered in blocks of this size, unless it is zero.
    metadata_block_size: u64,
    /// What is left of the last page or block of small metadata, and of small raw data.
    open_pages: [Range<u64>; 2],
}

impl Placement {
    pub(crate) fn new(
        alignment: Option<Alignment>,
        page_size: Option<u64>,
        metadata_block_size: u64,
    ) -> Self {
        Self { alignment, page_size, metadata_block_size, open_pages: Default::default() }
    }

    /// Whether a block of `size` bytes may start at any address.
    pub(super) fn is_anywhere(&self, size: u64) -> bool {
        self.page_size.is_none() && self.alignment.is_none_or(|rule| size < rule.threshold)
    }

    /// Finds unused room for a block, and grows `region` over it. `None` if it cannot grow.
    pub(super) fn place(
        &mut self,
        kind: BlockKind,
        size: u64,
        region: &Region,
        base: u64,
    ) -> Option<u64> {
        let grow = |start: u64, size: u64| {
            region.set_end(start.checked_add(size).filter(|&end| end <= region.limit)?);
            Some(start)
        };
        let end = region.end();
        let is_raw = matches!(kind, BlockKind::RawData | BlockKind::GlobalHeap);
        let Some(page_size) = self.page_size else {
            if !is_raw && size < self.metadata_block_size && self.is_anywhere(size) {
                return self.take(false, size, end, self.metadata_block_size, grow);
            }
            // The superblock comes first, wherever that is.
            let rule = self.alignment.filter(|rule| size >= rule.threshold && end > 0);
            let offset =
                (base + end).checked_next_multiple_of(rule.map_or(1, |rule| rule.multiple))?;
            return grow(offset - base, size);
        };
        let next_page = end.checked_next_multiple_of(page_size)?;
        if size >= page_size {
            return grow(next_page, size.checked_next_multiple_of(page_size)?);
        }
        self.take(is_raw, size, next_page, page_size, grow)
    }

    /// Takes `size` bytes from an open page, or from a new one at `start` if that is too full.
    fn take(
        &mut self,
        is_raw: bool,
        size: u64,
        start: u64,
        page_size: u64,
        grow: impl Fn(u64, u64) -> Option<u64>,
    ) -> Option<u64> {
        let page = &mut self.open_pages[usize::from(is_raw)];
        if page.end - page.start < size {
            *page = grow(start, page_size)?..start + page_size;
        }
        page.start += size;
        Some(page.start - size)
    }
}
