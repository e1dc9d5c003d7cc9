//! Makes a commit all-or-nothing. `docs/commits.md` argues why each cut point is safe.

use std::io;

use h5x_format::redo::{Patch, RedoRecord};
use h5x_storage::{ReadRange, Storage};

use super::Store;
use super::write::Pending;
use crate::collective::Step;
use crate::{Result, buffer};

/// Overwriting a record of up to this size with zeros is several times faster than cutting it off.
const LARGEST_ERASED: usize = 32 << 10;

/// When in a commit a patch is made. Within a stage, patches keep the order of their writes.
///
/// h5x itself needs no order. It serves other libraries, which see a killed commit half made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    /// A superblock whose end of file does not shrink.
    EndOfFile,
    /// What keeps a list of free space from being believed, before any of that space is used.
    FreeLists,
    /// What a block holds for the time being: see [`Store::write_interim`].
    Interim,
    /// Heaps, which lose only what no commit points to.
    Heaps,
    /// Objects that gain a link or user.
    Gains,
    #[default]
    Changes,
    /// Groups that both gain and lose members.
    Trades,
    /// Groups that lose a member, which may have moved to another.
    Removals,
    /// Objects that lose a link or user.
    Losses,
    /// What is safe only once nothing points to freed space.
    Last,
}

impl Pending {
    pub(super) fn commit(&mut self, store: &Store) -> Result<()> {
        self.empty_window(store)?;
        let patches = std::mem::take(&mut self.patches);
        // After a failure, reads must go on seeing the patches.
        self.commit_patches(store, &patches).inspect_err(|_| self.patches = patches)
    }

    fn commit_patches(
        &mut self,
        store: &Store,
        patches: &super::Overlay<(Stage, u64)>,
    ) -> Result<()> {
        let (storage, base) = (store.storage(), store.geometry.base);
        let interim = std::mem::take(&mut self.interim);
        let early =
            interim.runs().map(|(address, bytes, ())| (address, bytes, (Stage::Interim, 0)));
        let mut runs: Vec<_> = patches.runs().chain(early).collect();
        runs.sort_by_key(|(_, _, turn)| *turn);
        // What a patch covers may lie in a gap that was allocated but never written.
        for (position, region) in store.regions.list.iter().enumerate() {
            if self.stored_ends[position] < region.end() {
                self.cut_trailing(store)?;
                self.set_size(store, base + region.end())?;
                self.stored_ends[position] = region.end();
            }
        }
        let mut old = buffer::zeroed(runs.iter().map(|(_, new, _)| new.len() as u64).sum())?;
        let old = read_all(
            storage,
            runs.iter().map(|(address, new, _)| (base + address, new.len())),
            &mut old,
        )?;
        let changed = runs.iter().zip(old).filter_map(|(&(address, new, _), old)| {
            let whole = Patch { offset: base + address, old, new };
            if interim.overlaps(address, new.len()) { Some(whole) } else { trim(whole) }
        });
        let record = RedoRecord(changed.collect());
        let writes = writes_of(&record);
        let end = base + store.regions.list[0].end();
        let mut cuts =
            end < base + self.stored_ends[0] || (self.placement.closing && end < self.erased_end);

        if std::mem::take(&mut self.overwritten) && record.0.is_empty() {
            store.guard(self.barrier(storage))?;
        } else if record.0.is_empty() {
            store.guard(storage.settle())?;
        }
        if storage.traits().is_volatile {
            store.guard(storage.write_in_order(&writes))?;
        } else if !record.0.is_empty() {
            self.cut_trailing(store)?;
            let encoded = store.encode(|w| record.encode(w));
            let record_start = self.record_start(store, encoded.len());
            store.guard(storage.write_at(record_start, &encoded))?;
            store.guard(storage.before_patches(&writes).and_then(|()| self.barrier(storage)))?;
            store.guard(storage.write_in_order(&writes).and_then(|()| self.barrier(storage)))?;
            let is_small = encoded.len() <= LARGEST_ERASED && store.regions.list.len() == 1;
            cuts |= self.placement.closing || !is_small;
            if !cuts || store.is_swmr_writer() {
                self.erased_end = record_start + encoded.len() as u64;
                store.guard(storage.write_at(record_start, &vec![0; encoded.len()]))?;
            }
        }
        if cuts && !store.is_swmr_writer() {
            store.guard(storage.set_size(end))?;
            (self.stored_ends[0], self.erased_end) = (end - base, 0);
        }
        let regions = store.regions.list.iter();
        self.spaces.iter_mut().zip(regions).for_each(|(space, region)| space.settle(region.end()));
        Ok(())
    }

    /// Gives the storage `size` bytes, unless erased records have made it longer.
    fn set_size(&self, store: &Store, size: u64) -> Result<()> {
        if size < self.erased_end { Ok(()) } else { store.guard(store.storage.set_size(size)) }
    }

    /// Where a redo record of `size` bytes starts, so that it ends where the storage does.
    fn record_start(&self, store: &Store, size: usize) -> u64 {
        (store.geometry.base + self.stored_ends[0]).max(self.erased_end.saturating_sub(size as u64))
    }

    pub(super) fn barrier(&self, storage: &dyn Storage) -> io::Result<()> {
        if self.durable { storage.sync() } else { storage.settle() }
    }
}

/// Reads `ranges`, each an offset and a size, into consecutive parts of `buffer`.
pub(super) fn read_all<'a>(
    storage: &dyn Storage,
    ranges: impl Iterator<Item = (u64, usize)>,
    mut buffer: &'a mut [u8],
) -> io::Result<Vec<&'a [u8]>> {
    let take = |(offset, size)| Some(ReadRange { offset, buffer: buffer.split_off_mut(..size)? });
    let mut ranges: Vec<_> = ranges.map_while(take).collect();
    if !ranges.is_empty() {
        storage.read_ranges(&mut ranges)?;
    }
    Ok(ranges.into_iter().map(|range| &*range.buffer).collect())
}

/// The patch from the first to the last byte that differs.
fn trim(Patch { offset, old, new }: Patch<'_>) -> Option<Patch<'_>> {
    const STEP: usize = 64;
    let differs = |(a, b): (&[u8], &[u8])| a != b;
    let coarse_start = old.chunks(STEP).zip(new.chunks(STEP)).position(differs)? * STEP;
    let coarse_end = old.len() - old.rchunks(STEP).zip(new.rchunks(STEP)).position(differs)? * STEP;
    let start = (coarse_start..coarse_end).find(|&at| old[at] != new[at])?;
    let end = (start..coarse_end).rfind(|&at| old[at] != new[at])? + 1;
    Some(Patch { offset: offset + start as u64, old: &old[start..end], new: &new[start..end] })
}

/// Where the record's new bytes go.
pub(super) fn writes_of<'a>(record: &RedoRecord<'a>) -> Vec<(u64, &'a [u8])> {
    record.0.iter().map(|patch| (patch.offset, patch.new)).collect()
}

impl Store {
    /// Puts every change in the storage, all or nothing.
    pub(crate) fn commit(&self) -> Result<()> {
        match self.team() {
            Some(team) => self.changes()?.commit_together(self, team),
            None => self.changes()?.commit(self),
        }
    }

    /// Makes the barriers of all further commits real syncs, and says whether they were already.
    pub(crate) fn make_durable(&self) -> Result<bool> {
        Ok(std::mem::replace(&mut self.changes()?.durable, true))
    }

    /// Waits until the storage holds all that was written to it durably.
    pub(crate) fn sync(&self) -> Result<()> {
        self.check_writable()?;
        self.guard(self.storage.sync())
    }

    /// Runs `write`, whose patches go to `stage`. No other thread may be changing the file.
    pub(crate) fn in_stage<T>(&self, stage: Stage, write: impl FnOnce() -> Result<T>) -> Result<T> {
        if stage == Stage::default() {
            return write();
        }
        let outer = std::mem::replace(&mut self.changes()?.stage, stage);
        let result = write()?;
        self.changes()?.stage = outer;
        Ok(result)
    }

    /// Drops every change since the last commit, and the bytes that were added for them.
    pub(crate) fn roll_back(&self) -> Result<()> {
        let pending = self.changes()?;
        if let Some(team) = self.team() {
            team.accord.meet(Step::Abandon, Ok(()))?;
        }
        for (space, stored_end) in pending.spaces.iter().zip(&pending.stored_ends) {
            let has_grown = *stored_end > space.committed_end() || pending.erased_end > 0;
            if has_grown && !self.is_swmr_writer() {
                self.storage.set_size(self.geometry.base + space.committed_end())?;
            }
        }
        Ok(())
    }
}
