//! Adds and frees whole blocks.

use h5x_format::Address;
use h5x_format::free_list::FreeRange;

use super::placement::{Request, TEAR};
use super::write::Pending;
use super::{Alignment, BlockKind, Store};
use crate::{Error, ErrorKind, Result, buffer};

/// The most that a block is stretched to close the gap after it.
const MAX_STRETCH: u64 = 512;
/// Reused space is zeroed this many bytes at a time.
const ZEROING_STEP: u64 = 1 << 20;

impl Pending {
    pub(super) fn allocate(&mut self, store: &Store, block: Request) -> Result<Address> {
        let position = usize::from(store.regions.of_kind[block.kind as usize]);
        let (space, region) = (&mut self.spaces[position], &store.regions.list[position]);
        let start = self.placement.place(space, region, block).ok_or_else(|| {
            let message = format!("{} more bytes do not fit the file's address space", block.size);
            Error::new(ErrorKind::LimitExceeded, message)
        })?;
        space.note_fresh(start, block.size);
        self.listing.is_stale = true;
        store.note((start, block.size));
        // Another rank may write there, unseen by this one.
        if store.team.is_some() && block.kind.is_raw() {
            self.stored_ends[position] = self.stored_ends[position].max(start + block.size);
        }
        Ok(Address(start))
    }
}

impl Store {
    /// Sets the rules for new blocks. A paged file has no other alignment than its pages.
    pub(crate) fn set_placement(
        &mut self,
        alignment: Option<Alignment>,
        page_size: Option<u64>,
        metadata_block_size: u64,
    ) {
        if let Some(pending) = self.pending.as_mut().map(|pending| pending.get_mut()) {
            (pending.placement.alignment, pending.placement.page_size) = (alignment, page_size);
            pending.placement.metadata_block_size = metadata_block_size;
            pending.spaces.iter_mut().for_each(|space| space.free.page_size = page_size);
        }
    }

    /// A block that the last commit does not use. The caller writes all of it.
    pub(crate) fn allocate(&self, kind: BlockKind, size: u64) -> Result<Address> {
        self.changes()?.allocate(self, Request::new(kind, size))
    }

    /// Like [`Store::allocate`], for a block that is not worth keeping off a 4 KiB boundary.
    pub(crate) fn allocate_anywhere(&self, kind: BlockKind, size: u64) -> Result<Address> {
        self.changes()?.allocate(self, Request { patched: false, ..Request::new(kind, size) })
    }

    /// Like [`Store::allocate`], for a block that must not break up a large free range.
    pub(crate) fn allocate_aside(&self, kind: BlockKind, size: u64) -> Result<Address> {
        let block = Request { kind, size, patched: false, reuse: false };
        self.changes()?.allocate(self, block)
    }

    /// A block of `size` bytes or a few `step`s more, and its size.
    ///
    /// It takes in the gap that a like block after it would leave before a 4 KiB boundary. A file
    /// of many objects would otherwise have a sliver to list for each such boundary.
    pub(crate) fn allocate_at_least(
        &self,
        kind: BlockKind,
        size: u64,
        step: u64,
    ) -> Result<(Address, u64)> {
        let pending = &mut *self.changes()?;
        let address = pending.allocate(self, Request::new(kind, size))?;
        let end = address.0 + size;
        let gap = pending.placement.room_before_tear(end) % TEAR;
        if !(step..size.min(MAX_STRETCH)).contains(&gap) || pending.placement.alignment.is_some() {
            return Ok((address, size));
        }
        let (extra, position) = (gap - gap % step, self.regions.position(address.0));
        let (space, region) = (&mut pending.spaces[position], &self.regions.list[position]);
        let pool = pending.placement.pool(kind, size);
        let taken = match space.free.page_size {
            _ if end == space.metadata_block.start && extra <= space.metadata_block.end - end => {
                space.metadata_block.start += extra;
                true
            }
            None if end == region.end() && extra <= region.limit.saturating_sub(end) => {
                region.set_end(end + extra);
                true
            }
            Some(page_size) if size >= page_size || end.is_multiple_of(page_size) => false,
            _ => space.free.of(pool).take_part(end, extra),
        };
        let size = if taken { size + extra } else { size };
        space.note_fresh(address.0, size);
        Ok((address, size))
    }

    /// A block that reads as zeros until it is written.
    pub(crate) fn allocate_zeroed(&self, kind: BlockKind, size: u64) -> Result<Address> {
        let (address, used_before) = {
            let mut pending = self.changes()?;
            let address = pending.allocate(self, Request::new(kind, size))?;
            (address, pending.written_end(self, address.0).saturating_sub(address.0).min(size))
        };
        let zeros = buffer::zeroed(used_before.min(ZEROING_STEP))?;
        for offset in (0..used_before).step_by(ZEROING_STEP as usize) {
            let count = (used_before - offset).min(ZEROING_STEP);
            self.write(address.plus(offset), &zeros[..count as usize])?;
        }
        Ok(address)
    }

    /// Stores `bytes` as a new block.
    pub(crate) fn add(&self, kind: BlockKind, bytes: &[u8]) -> Result<Address> {
        let address = self.allocate(kind, bytes.len() as u64)?;
        self.write(address, bytes).map(|()| address)
    }

    /// Stores `bytes` as a new block that is never changed in place, and so may lie anywhere.
    pub(crate) fn add_final(&self, kind: BlockKind, bytes: &[u8]) -> Result<Address> {
        let address = self.allocate_anywhere(kind, bytes.len() as u64)?;
        self.write(address, bytes).map(|()| address)
    }

    /// Gives back a block of metadata. If the last commit uses it, it stays untouched until the next.
    pub(crate) fn free(&self, address: Address, size: u64) -> Result<()> {
        self.free_as(BlockKind::ObjectHeader, address, size)
    }

    /// Like [`Store::free`], for any kind of block. A paged file keeps raw data in pages of its own.
    pub(crate) fn free_as(&self, kind: BlockKind, address: Address, size: u64) -> Result<()> {
        self.check(address, size, "freed block")?;
        self.forget(address);
        let mut pending = self.changes()?;
        pending.patches.erase(address.0, address.0 + size);
        pending.interim.erase(address.0, address.0 + size);
        pending.agenda.waiting.erase(address.0, address.0 + size);
        self.note((size, address.0));
        pending.held.remove(&address);
        let pool = pending.placement.pool(kind, size);
        pending.spaces[self.regions.position(address.0)].release(FreeRange { pool, address, size });
        pending.listing.is_stale = true;
        Ok(())
    }

    /// Frees every block of metadata that `list` names.
    pub(crate) fn free_all(
        &self,
        list: impl FnOnce(&mut dyn FnMut(Address, u64)) -> Result<()>,
    ) -> Result<()> {
        let mut blocks = Vec::new();
        list(&mut |address, size| blocks.push((address, size)))?;
        blocks.into_iter().try_for_each(|(address, size)| self.free(address, size))
    }

    /// Whether a kill cannot tear a write of `size` bytes at `address`.
    pub(crate) fn is_written_whole(&self, address: Address, size: u64) -> bool {
        self.geometry.base.wrapping_add(address.0) % TEAR + size <= TEAR
    }
}
