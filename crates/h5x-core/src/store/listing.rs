//! Carries free space from one open to the next, and cuts it off the file's end.
//!
//! `docs/commits.md` argues why a list is never believed when it is out of date.

use h5x_format::free_list::{FreeList, FreeRange, Pool};
use h5x_format::{Address, checksum};

use super::write::Pending;
use super::{BlockKind, Stage, Store};
use crate::Result;

/// A new file gets a list only for this many free bytes.
const WORTH_LISTING: u64 = 1024;

/// What a file says about its free space.
#[derive(Debug, Default)]
pub(crate) struct Listed {
    pub ranges: Vec<FreeRange>,
    /// The blocks that say so.
    pub blocks: Vec<(Address, u64)>,
}

/// How the free space in memory relates to what the last commit lists.
#[derive(Debug, Default)]
pub(super) struct Listing {
    /// Whether a block has been allocated or freed since the free space was listed.
    pub is_stale: bool,
    /// Whether the file existed before this open. Losing a little at each close would add up there.
    is_edited: bool,
    /// The block of h5x's own list.
    own: Option<FreeRange>,
    /// The blocks of the free-space managers.
    managers: Vec<(Address, u64)>,
}

impl Pending {
    /// Takes the block of h5x's own list out of the free space, if it is part of that.
    fn note_list(&mut self, address: Address, size: u64) {
        let pool = self.spaces[0].free.take_part(address.0, size).unwrap_or(Pool::General);
        self.listing.own = Some(FreeRange { pool, address, size });
    }

    /// Like a patch, but it replaces what earlier ones have there instead of joining them.
    fn patch_over(&mut self, stage: Stage, address: u64, bytes: &[u8]) {
        self.patches.erase(address, address + bytes.len() as u64);
        self.patch(Some(stage), address, bytes);
    }

    /// Puts h5x's own list at the file's end, unless there is too little to list.
    fn write_list(&mut self, store: &Store, old: Option<FreeRange>) {
        let (region, space) = (&store.regions.list[0], &mut self.spaces[0]);
        let (end, mut ranges) = (region.end(), space.free_after_commit());
        let total: u64 = ranges.iter().map(|range| range.size).sum();
        let size = FreeList::size(ranges.len());
        let has_room =
            |range: &FreeRange| range.size >= size && range.address.0 + range.size == end;
        let new_end = match space.free.page_size {
            None => end + size,
            Some(_) if !space.has_readers && ranges.iter().any(has_room) => end,
            Some(page_size) => (end + FreeList::size(ranges.len() + 1)).next_multiple_of(page_size),
        };
        let least = if self.listing.is_edited { 1 } else { WORTH_LISTING.max(4 * (new_end - end)) };
        if total < least || new_end > region.limit {
            return;
        }
        if space.free.page_size.is_some() && new_end > end {
            space.free.insert(Pool::General, end, new_end - end);
            ranges = space.free_after_commit();
        }
        region.set_end(new_end);
        let address = Address(new_end - FreeList::size(ranges.len()));
        let bytes = store.encode(|w| FreeList { address, ranges }.encode(w));
        self.patch_over(Stage::Last, address.0, &bytes);
        // What lands on the old list is what spoils that one, so it cannot wait. The checksum can.
        if let Some(old) = old {
            let start = old.address.max(address).0;
            let end = (old.address.0 + old.size).min(new_end - checksum::SIZE as u64);
            if start < end {
                let part = &bytes[(start - address.0) as usize..(end - address.0) as usize];
                self.patch_over(Stage::FreeLists, start, part);
            }
        }
        self.note_list(address, bytes.len() as u64);
        self.listing.is_stale = false;
    }
}

impl Store {
    /// What h5x's own list says, if the file ends in a whole one.
    pub(crate) fn read_free_list(&self) -> Result<Listed> {
        let [region] = &self.regions.list[..] else { return Ok(Listed::default()) };
        let end = region.end();
        let Some(trailer_start) = end.checked_sub(FreeList::TRAILER_SIZE) else {
            return Ok(Listed::default());
        };
        let trailer =
            self.read(Address(trailer_start), FreeList::TRAILER_SIZE, FreeList::STRUCTURE)?;
        let address = FreeList::address_from_trailer(&trailer).filter(|at| at.0 < trailer_start);
        let Some(address) = address else { return Ok(Listed::default()) };
        let size = end - address.0;
        let list = FreeList::decode(&self.read(address, size, FreeList::STRUCTURE)?).ok();
        let in_file =
            |range: &FreeRange| range.address.0 > 0 && range.size <= self.available(range.address);
        let list = list.filter(|list| list.ranges.iter().all(in_file));
        let Some(FreeList { mut ranges, .. }) = list else { return Ok(Listed::default()) };
        for range in &mut ranges {
            range.size = range.size.min(address.0.saturating_sub(range.address.0));
        }
        Ok(Listed { ranges, blocks: vec![(address, size)] })
    }

    /// Starts to use the free space of a file that has just been opened for editing.
    pub(crate) fn take_in_free_space(&self, listed: Listed, is_own: bool) -> Result<()> {
        let pending = &mut *self.changes()?;
        for &FreeRange { pool, address, size } in &listed.ranges {
            pending.spaces[self.regions.position(address.0)].free.insert(pool, address.0, size);
        }
        pending.listing.is_edited = true;
        match listed.blocks[..] {
            [(address, size)] if is_own => {
                let before = listed.ranges.iter().find(|at| at.address.plus(at.size) == address);
                let pool = before.map_or(Pool::General, |before| before.pool);
                pending.listing.own = Some(FreeRange { pool, address, size });
            }
            _ => pending.listing.managers = listed.blocks,
        }
        Ok(())
    }

    /// The free space of a file that is open for writing, as the next commit leaves it.
    pub(crate) fn free_space(&self) -> Option<Listed> {
        let pending = self.pending.as_ref()?.read();
        let own = pending.listing.own.map(|own| (own.address, own.size));
        Some(Listed {
            ranges: pending.spaces.iter().flat_map(|space| space.free_after_commit()).collect(),
            blocks: pending.listing.managers.iter().copied().chain(own).collect(),
        })
    }

    /// Whether what the last commit lists is no longer the free space.
    pub(crate) fn is_listing_stale(&self) -> Result<bool> {
        Ok(self.changes()?.listing.is_stale)
    }

    /// Frees the blocks of the managers, which the next commit must not point to.
    pub(crate) fn drop_managers(&self) -> Result<()> {
        let blocks = std::mem::take(&mut self.changes()?.listing.managers);
        blocks
            .into_iter()
            .try_for_each(|(at, size)| self.free_as(BlockKind::ObjectHeader, at, size))
    }

    /// Notes that the managers in `blocks` list the free space.
    pub(crate) fn note_managers(&self, blocks: Vec<(Address, u64)>) -> Result<()> {
        let listing = &mut self.changes()?.listing;
        (listing.managers, listing.is_stale) = (blocks, false);
        Ok(())
    }

    /// Notes that the commits from now on are the file's last.
    pub(crate) fn begin_closing(&self) -> Result<()> {
        self.changes()?.placement.closing = true;
        Ok(())
    }

    /// Fixes where the file ends after the next commit, before which nothing more is allocated.
    ///
    /// It spoils a stale list, cuts off a free tail and, when closing a file that `takes_list`,
    /// adds a new list. It returns the stage in which the superblock may say where the end is.
    pub(crate) fn fix_end(&self, takes_list: bool) -> Result<Stage> {
        let pending = &mut *self.changes()?;
        let [region] = &self.regions.list[..] else { return Ok(Stage::EndOfFile) };
        if pending.listing.is_stale {
            let old = pending.listing.own.take();
            if let Some(old) = old {
                let trailer = old.address.0 + old.size - FreeList::TRAILER_SIZE;
                pending.patch_over(
                    Stage::FreeLists,
                    trailer,
                    &[0; FreeList::TRAILER_SIZE as usize],
                );
                pending.spaces[0].release(old);
            }
            if pending.placement.closing {
                pending.spaces[0].end_metadata_block();
            }
            pending.spaces[0].stop_holding();
            region.set_end(pending.spaces[0].take_tail(region.end()));
            if takes_list && pending.placement.closing {
                pending.write_list(self, old);
            }
        }
        let shrinks = region.end() < pending.spaces[0].committed_end();
        Ok(if shrinks { Stage::Last } else { Stage::EndOfFile })
    }
}
