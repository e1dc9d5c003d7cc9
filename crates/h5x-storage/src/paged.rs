use std::io;
use std::os::fd::RawFd;
use std::sync::{Mutex, PoisonError};

use crate::{ReadRange, Storage, Traits};

const PAGE_SIZE: u64 = 32 << 10;
const SLOTS: usize = 64;
/// Larger reads gain too little from sharing a request.
const SMALL_READ: usize = 2 << 10;
/// A page is fetched at this read of it, so that scattered reads do not pay for whole pages.
const READS_BEFORE_FETCHING: u32 = 8;

/// Serves small reads that lie close together from pages in memory. Writes go straight through.
///
/// Nothing else may change the storage meanwhile.
#[derive(Debug)]
pub struct Paged {
    inner: Box<dyn Storage>,
    /// Each page can be in only one of these. There are none before the first small read.
    slots: Mutex<Vec<Slot>>,
}

#[derive(Debug, Default)]
struct Slot {
    page: u64,
    reads: u32,
    is_filled: bool,
    bytes: Vec<u8>,
}

impl Paged {
    /// Wraps `inner`.
    pub fn new(inner: Box<dyn Storage>) -> Self {
        Self { inner, slots: Mutex::default() }
    }

    /// Fills `range` from its page, if that is worth having and no other thread is in the way.
    fn serve(&self, range: &mut ReadRange<'_>) -> Option<()> {
        let (page, start) = (range.offset / PAGE_SIZE, (range.offset % PAGE_SIZE) as usize);
        let size = Some(range.buffer.len()).filter(|&size| size <= SMALL_READ)?;
        let mut slots = self.slots.try_lock().ok()?;
        slots.resize_with(SLOTS, Slot::default);
        let slot = &mut slots[page as usize % SLOTS];
        if slot.page != page {
            (slot.page, slot.reads, slot.is_filled) = (page, 0, false);
        }
        slot.reads = slot.reads.saturating_add(1);
        if slot.reads == READS_BEFORE_FETCHING {
            slot.bytes.resize(PAGE_SIZE as usize, 0);
            // The last page is short. Any other failure is for the read itself to report.
            slot.is_filled = self.inner.read_at(page * PAGE_SIZE, &mut slot.bytes).is_ok();
        }
        let bytes = slot.bytes.get(start..start + size).filter(|_| slot.is_filled)?;
        range.buffer.copy_from_slice(bytes);
        Some(())
    }

    /// Forgets the pages that have any of the bytes from `start` to `end`.
    fn forget(&self, start: u64, end: u64) {
        let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
        let pages = start / PAGE_SIZE..end.div_ceil(PAGE_SIZE);
        for page in pages.clone().take(slots.len()) {
            let slot = &mut slots[page as usize % SLOTS];
            if pages.contains(&slot.page) {
                (slot.reads, slot.is_filled) = (0, false);
            }
        }
    }
}

impl Storage for Paged {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        if let [only] = ranges {
            return self.serve(only).map_or_else(|| self.inner.read_ranges(ranges), Ok);
        }
        let mut rest = Vec::new();
        for range in ranges {
            if self.serve(range).is_none() {
                rest.push(ReadRange { offset: range.offset, buffer: range.buffer });
            }
        }
        if rest.is_empty() { Ok(()) } else { self.inner.read_ranges(&mut rest) }
    }

    fn size(&self) -> io::Result<u64> {
        self.inner.size()
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let written = self.inner.write_at(offset, bytes);
        self.forget(offset, offset.saturating_add(bytes.len() as u64));
        written
    }

    fn overwrite_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let written = self.inner.overwrite_at(offset, bytes);
        self.forget(offset, offset.saturating_add(bytes.len() as u64));
        written
    }

    fn before_patches(&self, patches: &[(u64, &[u8])]) -> io::Result<()> {
        self.inner.before_patches(patches)
    }

    fn expect_writes(&self, offset: u64, size: u64) {
        self.inner.expect_writes(offset, size);
    }

    fn write_in_order(&self, writes: &[(u64, &[u8])]) -> io::Result<()> {
        let written = self.inner.write_in_order(writes);
        for (offset, bytes) in writes {
            self.forget(*offset, offset.saturating_add(bytes.len() as u64));
        }
        written
    }

    fn settle(&self) -> io::Result<()> {
        self.inner.settle()
    }

    fn set_size(&self, size: u64) -> io::Result<()> {
        let resized = self.inner.set_size(size);
        self.forget(size, u64::MAX);
        resized
    }

    fn publish(&self) -> io::Result<()> {
        self.inner.publish()
    }

    fn sync(&self) -> io::Result<()> {
        self.inner.sync()
    }

    fn admit_readers(&self) -> io::Result<()> {
        self.inner.admit_readers()
    }

    fn traits(&self) -> Traits {
        self.inner.traits()
    }

    fn descriptor(&self, offset: u64) -> Option<RawFd> {
        self.inner.descriptor(offset)
    }

    fn unlock(&self) -> io::Result<()> {
        self.inner.unlock()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Memory;

    #[test]
    fn kept_pages_follow_writes_and_changes_of_size() {
        let memory = Memory::from(vec![1; 3 * PAGE_SIZE as usize]);
        let paged = Paged::new(Box::new(memory.clone()));
        let read = |offset| {
            let mut bytes = [9; 2];
            (0..READS_BEFORE_FETCHING).for_each(|_| paged.read_at(offset, &mut bytes).unwrap());
            bytes
        };
        assert_eq!(read(PAGE_SIZE), [1, 1]);
        memory.write_at(PAGE_SIZE + 1, &[2]).unwrap();
        assert_eq!(read(PAGE_SIZE), [1, 1], "the page is kept");
        paged.write_at(PAGE_SIZE - 1, &[3, 4]).unwrap();
        assert_eq!((read(PAGE_SIZE - 1), read(PAGE_SIZE)), ([3, 4], [4, 2]));
        paged.set_size(PAGE_SIZE + 1).unwrap();
        paged.set_size(PAGE_SIZE + 2).unwrap();
        assert_eq!(read(PAGE_SIZE), [4, 0]);
    }
}
