//! The address space of a file that many ranks have open.
//!
//! What the engine writes is the same on every rank, and waits in each one's memory until they meet
//! and rank 0 stores it. A rank that runs ahead thus changes nothing that a slower one still reads.

use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

use h5x_format::Address;

use super::overlay::Overlay;
use super::placement::{Request, TEAR};
use super::write::Pending;
use super::{BlockKind, Store};
use crate::collective::{Step, Team};
use crate::transfer::Gatherer;
use crate::{Result, buffer, fill_with};

/// The ranks meet, and rank 0 stores what waits, once this much has been written.
const WAITING_BUDGET: u64 = 64 << 20;
/// Ranks that share the filling or copying of a block take turns at this many bytes.
const SHARE_SIZE: u64 = 4 << 20;
/// Rank 0 reserves at least this much more than is needed.
const RESERVE_AHEAD: u64 = 4 << 20;

/// What the ranks have yet to do together.
#[derive(Default)]
pub(super) struct Agenda {
    pub waiting: Overlay<()>,
    /// The bytes that the engine has ever written.
    written: u64,
    /// How many of them no longer wait.
    stored: u64,
    /// New storage that is yet to be filled.
    unfilled: Vec<Range<u64>>,
    /// Up to where rank 0 has let the others write.
    reserved: u64,
}

/// How much a store had been changed at some time.
#[derive(Clone, Copy)]
pub(crate) struct Activity {
    pub written: u64,
    pub patches: u64,
}

impl Pending {
    /// Keeps bytes that all ranks write.
    pub(super) fn write_alike(&mut self, store: &Store, address: u64, bytes: &[u8]) -> Result<()> {
        self.agenda.waiting.insert(address, bytes, ());
        self.agenda.written += bytes.len() as u64;
        self.stored_ends[0] = self.stored_ends[0].max(address + bytes.len() as u64);
        match store.team() {
            Some(team) if self.agenda.written - self.agenda.stored > WAITING_BUDGET => {
                self.store_waiting(store, team)
            }
            _ => Ok(()),
        }
    }

    fn store_waiting(&mut self, store: &Store, team: &Team) -> Result<()> {
        team.accord.meet(Step::Store, Ok(()))?;
        let written = self.write_waiting(store, team).and_then(|()| team.settle());
        team.accord.meet(Step::Store, written)?;
        self.agenda.forget_waiting();
        Ok(())
    }

    fn write_waiting(&self, store: &Store, team: &Team) -> Result<()> {
        let write = |address, bytes: &[u8]| {
            Ok(store.storage.write_at(store.geometry.base + address, bytes)?)
        };
        let mut out = Gatherer::new(&write);
        let mut runs = self.agenda.waiting.runs().take_while(|_| team.is_leader());
        runs.try_for_each(|(address, bytes, ())| out.write(address, bytes))?;
        out.finish()
    }

    /// Rank 0 commits, once the elements of all ranks are in the storage.
    pub(super) fn commit_together(&mut self, store: &Store, team: &Team) -> Result<()> {
        team.meet_to_commit(self.durable)?;
        let end = store.regions.list[0].end();
        let mut commit = || {
            self.write_waiting(store, team)?;
            // The storage ends wherever some rank wrote last, and a redo record must end it.
            let size = (store.geometry.base + self.stored_ends[0].max(end)).max(self.erased_end);
            if store.storage.size()? != size {
                store.storage.set_size(size)?;
            }
            self.commit(store)?;
            team.settle()
        };
        let committed = if team.is_leader() { commit() } else { Ok(()) };
        team.accord.meet(Step::Commit, committed.inspect_err(|it| team.accord.give_up(it)))?;
        (self.patches, self.interim) = Default::default();
        self.agenda.reserved = self.agenda.reserved.min(end);
        self.agenda.forget_waiting();
        self.stored_ends[0] = end;
        self.spaces[0].settle(end);
        Ok(())
    }
}

impl Agenda {
    fn forget_waiting(&mut self) {
        (self.waiting, self.stored) = (Overlay::default(), self.written);
    }
}

impl Store {
    /// Makes this the store of one rank of `team`, whose storage it has.
    pub(crate) fn join(&mut self, team: Option<Arc<Team>>) {
        self.team = team;
    }

    /// The ranks, if the file is open on many.
    #[inline]
    pub(crate) fn team(&self) -> Option<&Team> {
        self.team.as_deref()
    }

    /// Notes something that every rank must do alike, if there are ranks.
    #[inline]
    pub(crate) fn note(&self, event: impl Hash) {
        if let Some(team) = self.team() {
            team.accord.note(event);
        }
    }

    /// Drops what lies past the end of the file, since other ranks take new space for zeros.
    pub(crate) fn cut_trailing(&self) -> Result<()> {
        self.changes()?.cut_trailing(self)?;
        self.guard(self.storage.settle())
    }

    pub(crate) fn activity(&self) -> Result<Activity> {
        self.changes().map(|it| Activity { written: it.agenda.written, patches: it.patch_count })
    }

    /// Has rank 0 store all that waits in memory. This is collective.
    pub(crate) fn store_waiting(&self) -> Result<()> {
        self.team().map_or(Ok(()), |team| self.changes()?.store_waiting(self, team))
    }

    /// A block of elements that [`Store::fill_together`] is to fill: with zeros if `is_zero`.
    pub(crate) fn allocate_unfilled(&self, size: u64, is_zero: bool) -> Result<Address> {
        let pending = &mut *self.changes()?;
        let used = pending.stored_ends[0];
        // Filling takes two steps, which a sliver of free space is not worth.
        let block = Request { reuse: size >= TEAR, ..Request::new(BlockKind::RawData, size) };
        let start = pending.allocate(self, block)?.0;
        let end = if is_zero { used.clamp(start, start + size) } else { start + size };
        match pending.agenda.unfilled.last_mut() {
            Some(last) if last.end == start => last.end = end,
            _ => pending.agenda.unfilled.extend((start < end).then_some(start..end)),
        }
        Ok(Address(start))
    }

    /// Has each rank fill its share of the blocks from [`Store::allocate_unfilled`]. This is
    /// collective, unless they hold the right bytes already.
    pub(crate) fn fill_together(&self, value: Option<&[u8]>) -> Result<()> {
        let Some(team) = self.team() else { return Ok(()) };
        let unfilled = std::mem::take(&mut self.changes()?.agenda.unfilled);
        let Some(longest) = unfilled.iter().map(|range| range.end - range.start).max() else {
            return Ok(());
        };
        let step = SHARE_SIZE.next_multiple_of(value.map_or(1, |value| value.len() as u64));
        let mut filling = Vec::new();
        self.share_out(team, &unfilled, step, |address, size| {
            if filling.is_empty() {
                filling = buffer::zeroed(step.min(longest))?;
                fill_with(&mut filling, value);
            }
            self.write_own(address, &filling[..size])
        })
    }

    /// Moves a block of elements to new space, each rank copying its share. This is collective.
    pub(crate) fn relocate(&self, team: &Team, old: Address, size: u64) -> Result<Address> {
        let (new, mut bytes) = (self.allocate(BlockKind::RawData, size)?, Vec::new());
        self.share_out(team, std::slice::from_ref(&(0..size)), SHARE_SIZE, |offset, size| {
            let bytes = buffer::reuse(&mut bytes, size as u64)?;
            self.read_into(old.plus(offset), bytes, "block of elements")?;
            self.write_own(new.0 + offset, bytes)
        })?;
        self.free_as(BlockKind::RawData, old, size).map(|()| new)
    }

    /// Calls `write` with the start and size of each of this rank's parts of `ranges`.
    fn share_out(
        &self,
        team: &Team,
        ranges: &[Range<u64>],
        step: u64,
        mut write: impl FnMut(u64, usize) -> Result<()>,
    ) -> Result<()> {
        self.reserve(team)?;
        team.accord.meet(Step::Store, Ok(()))?;
        let parts = ranges.iter().flat_map(|range| {
            range.clone().step_by(step as usize).map(|start| (start, step.min(range.end - start)))
        });
        let mut own = parts.skip(team.rank()).step_by(team.size());
        let written = own.try_for_each(|(start, size)| write(start, size as usize));
        let written = written.and_then(|()| team.settle());
        team.accord.meet(Step::Store, written.inspect_err(|error| team.accord.give_up(error)))
    }

    /// Lets every rank write to all that is allocated. This takes a step if rank 0 must see to it.
    pub(crate) fn reserve(&self, team: &Team) -> Result<()> {
        let (agenda, end) = (&mut self.changes()?.agenda, self.regions.list[0].end());
        if !team.is_in_ceph || end <= agenda.reserved {
            return Ok(());
        }
        agenda.reserved = end.saturating_add(RESERVE_AHEAD.max(end / 16));
        let size = self.geometry.base.saturating_add(agenda.reserved);
        team.accord.meet(Step::Store, if team.is_leader() { team.reserve(size) } else { Ok(()) })
    }

    /// Writes elements that only this rank has, straight to the storage.
    pub(crate) fn write_own(&self, address: u64, bytes: &[u8]) -> Result<()> {
        self.check(Address(address), bytes.len() as u64, "written block")?;
        match self.team() {
            Some(team) => team.write_own(self.geometry.base + address, bytes),
            None => self.overwrite(Address(address), bytes),
        }
    }
}
