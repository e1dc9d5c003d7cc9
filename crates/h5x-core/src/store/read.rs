use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};

use bytes::Bytes;
use h5x_format::Address;
use h5x_storage::ReadRange;

use super::Store;
use crate::{Error, Result, buffer};

/// Small reads of a read-only file fetch and keep whole pages, since metadata lies in clusters.
pub(crate) const PAGE_SIZE: u64 = 32 << 10;
const PAGES_KEPT: usize = 64;

thread_local! {
    /// A walk meets neighbouring headers, whose page then costs no lock or count.
    static LAST_PAGE: Cell<Option<((u64, Address), Bytes)>> = const { Cell::new(None) };
}

/// A number that no other set of pages in the process has.
pub(super) fn new_page_owner() -> u64 {
    static OWNERS: AtomicU64 = AtomicU64::new(0);
    OWNERS.fetch_add(1, Ordering::Relaxed)
}

impl Store {
    /// The bytes from `address` to the end of its region.
    #[inline]
    pub(crate) fn available(&self, address: Address) -> u64 {
        self.regions.list[self.regions.position(address.0)].end().saturating_sub(address.0)
    }

    /// Checks that the file has `size` bytes at `address`.
    #[inline]
    pub(crate) fn check(&self, address: Address, size: u64, structure: &'static str) -> Result<()> {
        if size <= self.available(address) {
            return Ok(());
        }
        self.check_again(address, size, structure)
    }

    #[cold]
    fn check_again(&self, address: Address, size: u64, structure: &'static str) -> Result<()> {
        self.find_end()?;
        if size <= self.available(address) {
            return Ok(());
        }
        let detail = match self.available(address) {
            0 => "it lies past the end of the file".to_owned(),
            _ => format!("its {size} bytes reach past the end of the file"),
        };
        Err(Error::corrupt(structure, address, detail))
    }

    /// The bytes at `address`, if opening the file already fetched them.
    #[inline]
    pub(crate) fn at_hand(&self, address: Address, size: u64) -> Option<&[u8]> {
        self.head.get(usize::try_from(address.0).ok()?..)?.get(..usize::try_from(size).ok()?)
    }

    /// The `size` bytes of `structure`.
    pub(crate) fn read(
        &self,
        address: Address,
        size: u64,
        structure: &'static str,
    ) -> Result<Bytes> {
        if let Some(bytes) = self.at_hand(address, size) {
            return Ok(self.head.slice_ref(bytes));
        }
        self.check(address, size, structure)?;
        let Some(within) = self.place_in_page(address, size) else {
            return self.fetch(address, size, structure);
        };
        Ok(self
            .page(Address(address.0 - within as u64), structure)?
            .slice(within..within + size as usize))
    }

    /// Like [`Store::read`], with fewer bytes where the file ends sooner.
    pub(crate) fn read_up_to(
        &self,
        address: Address,
        size: u64,
        structure: &'static str,
    ) -> Result<Bytes> {
        loop {
            let available = self.available(address);
            let read = self.read(address, size.min(available).max(1), structure);
            // A commit on another thread may have just cut free space off the file.
            if read.is_ok() || self.available(address) == available {
                return read;
            }
        }
    }

    /// Lends `work` what [`Store::read_up_to`] gives, and any bytes after them that are at hand.
    #[inline]
    pub(crate) fn lend_from<T>(
        &self,
        address: Address,
        size: u64,
        structure: &'static str,
        work: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        let needed = size.min(self.available(address)).max(1);
        if self.at_hand(address, needed).is_some() {
            return work(&self.head[address.0 as usize..]);
        }
        let Some(within) = self.place_in_page(address, needed) else {
            return work(&self.read_up_to(address, size, structure)?);
        };
        let key = (self.page_owner, Address(address.0 - within as u64));
        let page = match LAST_PAGE.try_with(Cell::take) {
            Ok(Some((last, page))) if last == key => page,
            _ => {
                self.check(address, needed, structure).and_then(|()| self.page(key.1, structure))?
            }
        };
        let result = work(page.get(within..).unwrap_or_default());
        let _ = LAST_PAGE.try_with(|last| last.set(Some((key, page))));
        result
    }

    /// Where in their page the `size` bytes at `address` are, if pages are kept and one has all.
    #[inline]
    fn place_in_page(&self, address: Address, size: u64) -> Option<usize> {
        let region = &self.regions.list[self.regions.position(address.0)];
        let within = address.0.saturating_sub(region.start) % PAGE_SIZE;
        let keeps_pages = !self.is_writable() && !self.is_swmr_reader() && !self.is_remote();
        (keeps_pages && (1..=PAGE_SIZE - within).contains(&size)).then_some(within as usize)
    }

    fn page(&self, start: Address, structure: &'static str) -> Result<Bytes> {
        let pages = self.pages.get_or_init(|| Box::new(crate::lru::of_count(PAGES_KEPT)));
        if let Some(page) = pages.get(&start.0) {
            return Ok(page);
        }
        let page = self.fetch(start, self.available(start).min(PAGE_SIZE), structure)?;
        pages.insert(start.0, page.clone());
        Ok(page)
    }

    fn fetch(&self, address: Address, size: u64, structure: &'static str) -> Result<Bytes> {
        let mut bytes = buffer::zeroed(size)?;
        self.read_into(address, &mut bytes, structure)?;
        Ok(bytes.into())
    }

    /// Fills `buffer` from `address`, past the page cache.
    pub(crate) fn read_into(
        &self,
        address: Address,
        buffer: &mut [u8],
        structure: &'static str,
    ) -> Result<()> {
        match self.at_hand(address, buffer.len() as u64) {
            Some(bytes) => buffer.copy_from_slice(bytes),
            None => self.read_many(&mut [(address, buffer)], structure)?,
        }
        Ok(())
    }

    /// Fills each buffer from its address, in one call to the storage.
    pub(crate) fn read_many(
        &self,
        reads: &mut [(Address, &mut [u8])],
        structure: &'static str,
    ) -> Result<()> {
        let pending = self.pending.as_ref().map(|pending| pending.read());
        let mut ranges = smallvec::SmallVec::<[ReadRange<'_>; 1]>::with_capacity(reads.len());
        for (address, buffer) in reads.iter_mut() {
            let size = buffer.len() as u64;
            self.check(*address, size, structure)?;
            let stored = pending.as_ref().map_or(size, |p| p.stored_part(self, address.0, size));
            let (buffer, unwritten) = buffer.split_at_mut(stored as usize);
            unwritten.fill(0);
            if stored > 0 {
                ranges.push(ReadRange { offset: self.geometry.base + address.0, buffer });
            }
        }
        if self.is_remote() {
            self.admit(&ranges)?;
        }
        if !ranges.is_empty() {
            self.storage.read_ranges(&mut ranges)?;
        }
        drop(ranges);
        for (address, buffer) in reads.iter_mut().filter(|(_, buffer)| !buffer.is_empty()) {
            match &pending {
                Some(pending) => pending.apply(address.0, buffer),
                None => self.superseded.apply(address.0, buffer),
            }
        }
        Ok(())
    }
}
