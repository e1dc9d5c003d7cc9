use std::ops::Range;

use h5x_format::Address;
use h5x_storage::Storage;
use parking_lot::{RwLock, RwLockWriteGuard};

use super::held::Held;
use super::listing::Listing;
use super::overlay::{Overlay, copy_overlap};
use super::placement::Placement;
use super::space::Space;
use super::team::Agenda;
use super::{Regions, Stage, Store};
use crate::{Error, ErrorKind, Result};

/// Writes below this size are gathered, and go to the storage once they reach it.
const WINDOW_SIZE: usize = 256 << 10;
/// The widest gap of unwritten bytes that the window bridges.
const MAX_GAP: u64 = 4096;
/// Aligned writes of this size are as fast as larger ones. Those make the system take its largest
/// pages, which cost several times as much on a virtual machine that has given them back.
const BULK_STEP: usize = 128 << 10;

/// What has changed since the last commit.
#[derive(Default)]
pub(super) struct Pending {
    /// One per region.
    pub spaces: Vec<Space>,
    /// For each region, the end of what the storage holds. Further addresses read as zeros.
    pub stored_ends: Vec<u64>,
    window_start: u64,
    window: Vec<u8>,
    /// Whether all in the window replaces committed elements.
    window_overwrites: bool,
    /// What the storage was last told to expect.
    announced: Range<u64>,
    /// Changes to structures that the last commit uses, which must wait for the next.
    pub patches: Overlay<(Stage, u64)>,
    pub patch_count: u64,
    /// What some of the patched bytes hold while the other patches are being made.
    pub interim: Overlay<()>,
    pub held: Held,
    /// The stage of patches that name none.
    pub stage: Stage,
    /// Whether a commit's barriers are real syncs.
    pub durable: bool,
    /// Whether elements have been overwritten since the last barrier.
    pub overwritten: bool,
    /// Whether the storage may go on past `stored_ends`. It is cut only before the first change,
    /// since `recover` can still make use of what a crashed writer left there.
    pub trailing: bool,
    /// Where the last redo record ended, if it was erased. The storage has zeros up to there.
    pub erased_end: u64,
    pub placement: Placement,
    pub listing: Listing,
    /// Empty unless many ranks have the file open.
    pub agenda: Agenda,
}

impl Pending {
    pub(super) fn new(regions: &Regions, base: u64) -> Self {
        let stored_ends: Vec<u64> = regions.list.iter().map(|region| region.end()).collect();
        let mut spaces: Vec<Space> = stored_ends.iter().map(|_| Space::default()).collect();
        spaces.iter_mut().zip(&stored_ends).for_each(|(space, &end)| space.settle(end));
        let placement = Placement { base, ..Placement::default() };
        Self { spaces, stored_ends, placement, ..Self::default() }
    }

    /// How many of the `size` bytes at `address` must come from the storage.
    pub(super) fn stored_part(&self, store: &Store, address: u64, size: u64) -> u64 {
        if (address >= self.window_start && address + size <= self.window_end())
            || self.agenda.waiting.covers(address, size)
        {
            return 0;
        }
        self.stored_ends[store.regions.position(address)].saturating_sub(address).min(size)
    }

    /// The address from which on nothing was ever written in the region of `address`.
    pub(super) fn written_end(&self, store: &Store, address: u64) -> u64 {
        let position = store.regions.position(address);
        let is_near =
            !self.window.is_empty() && store.regions.position(self.window_start) == position;
        self.stored_ends[position].max(if is_near { self.window_end() } else { 0 })
    }

    /// Brings `buffer`, read from `address`, up to date.
    pub(super) fn apply(&self, address: u64, buffer: &mut [u8]) {
        copy_overlap(self.window_start, &self.window, address, buffer);
        self.agenda.waiting.apply(address, buffer);
        self.patches.apply(address, buffer);
    }

    pub(super) fn patch(&mut self, stage: Option<Stage>, address: u64, bytes: &[u8]) {
        self.patch_count += 1;
        self.patches.insert(address, bytes, (stage.unwrap_or(self.stage), self.patch_count));
    }

    fn window_end(&self) -> u64 {
        self.window_start + self.window.len() as u64
    }

    /// Writes to fresh space, or else `overwrites` committed elements.
    fn write(&mut self, store: &Store, address: u64, bytes: &[u8], overwrites: bool) -> Result<()> {
        if store.team.is_some() {
            return self.write_alike(store, address, bytes);
        }
        let window_end = self.window_end();
        if bytes.len() >= WINDOW_SIZE {
            copy_overlap(address, bytes, self.window_start, &mut self.window);
            return self.write_through(store, address, bytes, overwrites);
        }
        let unwritten_after = window_end >= self.stored_ends[store.regions.position(window_end)];
        let reach = window_end + if unwritten_after { MAX_GAP } else { 0 };
        if self.window.is_empty() || !(self.window_start..=reach).contains(&address) {
            self.empty_window(store)?;
            (self.window_start, self.window_overwrites) = (address, true);
        }
        self.window_overwrites &= overwrites;
        let start = (address - self.window_start) as usize;
        if start > self.window.len() {
            self.window.resize(start, 0);
        }
        let (inside, beyond) = bytes.split_at(bytes.len().min(self.window.len() - start));
        self.window[start..][..inside.len()].copy_from_slice(inside);
        self.window.extend_from_slice(beyond);
        if self.window.len() >= WINDOW_SIZE { self.empty_window(store) } else { Ok(()) }
    }

    pub(super) fn empty_window(&mut self, store: &Store) -> Result<()> {
        if !self.window.is_empty() {
            let window = std::mem::take(&mut self.window);
            let written =
                self.write_through(store, self.window_start, &window, self.window_overwrites);
            self.window = window;
            written?;
            self.window.clear();
        }
        Ok(())
    }

    fn write_through(
        &mut self,
        store: &Store,
        address: u64,
        bytes: &[u8],
        overwrites: bool,
    ) -> Result<()> {
        self.cut_trailing(store)?;
        let (region, end) = (store.regions.position(address), address + bytes.len() as u64);
        if end > self.stored_ends[region] {
            self.announce(store, address..end);
        }
        let write = if overwrites { Storage::overwrite_at } else { Storage::write_at };
        store.guard(write(store.storage(), store.geometry.base + address, bytes))?;
        self.stored_ends[region] = self.stored_ends[region].max(end);
        Ok(())
    }

    /// Tells the storage of a long `range` that is about to be written, unless it knows.
    fn announce(&mut self, store: &Store, range: Range<u64>) {
        let is_known = self.announced.start <= range.start && range.end <= self.announced.end;
        let size = range.end - range.start;
        if size >= WINDOW_SIZE as u64 && !is_known {
            store.storage.expect_writes(store.geometry.base + range.start, size);
            self.announced = range;
        }
    }

    pub(super) fn cut_trailing(&mut self, store: &Store) -> Result<()> {
        if std::mem::take(&mut self.trailing) {
            for (region, end) in store.regions.list.iter().zip(self.stored_ends.clone()) {
                if end > region.start {
                    store.guard(store.storage.set_size(store.geometry.base + end))?;
                }
            }
        }
        Ok(())
    }
}

const AFTER_CLOSE: &str = "the file is closed";
const AFTER_FAILURE: &str = "an earlier write failed, so the file takes no more changes";

impl Store {
    fn pending(&self) -> Result<&RwLock<Pending>> {
        if let Some(team) = self.team() {
            team.accord.check()?;
        }
        let refusal = self.refusal.get().map(String::as_str);
        let pending = self.pending.as_deref().filter(|_| refusal.is_none());
        pending.ok_or_else(|| {
            Error::new(ErrorKind::ReadOnly, refusal.unwrap_or("the file is open for reading only"))
        })
    }

    pub(super) fn changes(&self) -> Result<RwLockWriteGuard<'_, Pending>> {
        let pending = self.pending()?.write();
        // A write may have failed during the wait for the lock.
        self.check_writable().map(|()| pending)
    }

    /// Fails unless the file takes changes.
    #[inline]
    pub(crate) fn check_writable(&self) -> Result<()> {
        self.pending().map(drop)
    }

    /// Makes every later change fail with `reason`.
    pub(crate) fn refuse_changes(&self, reason: &str) {
        if self.is_writable() {
            self.refusal.get_or_init(|| reason.into());
        }
    }

    /// Makes every later change fail, on all ranks if there are many, since one is half made.
    pub(crate) fn give_up(&self, error: &Error) {
        self.refuse_changes("an earlier change failed, so the file takes no more");
        self.team().inspect(|team| team.accord.give_up(error));
    }

    /// After a failed write the storage's state is unknown, so nothing more may be changed.
    pub(super) fn guard(&self, result: std::io::Result<()>) -> Result<()> {
        Ok(result.inspect_err(|error| self.refuse_changes(&format!("{AFTER_FAILURE}: {error}")))?)
    }

    /// Whether [`Store::close`] has succeeded.
    pub(crate) fn is_closed(&self) -> bool {
        self.refusal.get().is_some_and(|reason| reason == AFTER_CLOSE)
    }

    /// Refuses further changes, and lets others have the file.
    pub(crate) fn close(&self) -> Result<()> {
        self.refuse_changes(AFTER_CLOSE);
        self.team().map_or_else(|| Ok(self.storage.unlock()?), |team| team.close())
    }

    /// Whether the last commit uses the block at `address`.
    pub(crate) fn is_committed(&self, address: Address) -> bool {
        self.pending.as_ref().is_none_or(|pending| {
            pending.read().spaces[self.regions.position(address.0)].is_committed(address.0)
        })
    }

    /// Writes within one block. Reads see the bytes at once, but a block that the last commit uses
    /// changes in the storage only with the next commit.
    pub(crate) fn write(&self, address: Address, bytes: &[u8]) -> Result<()> {
        self.write_in(None, address, bytes)
    }

    /// Like [`Store::write`], for a part of many megabytes that nobody is about to read.
    pub(crate) fn write_bulk(&self, address: Address, bytes: &[u8]) -> Result<()> {
        if bytes.len() < WINDOW_SIZE || self.is_committed(address) || self.team.is_some() {
            return self.write(address, bytes);
        }
        self.check(address, bytes.len() as u64, "written block")?;
        self.forget(address);
        let pending = &mut *self.changes()?;
        copy_overlap(address.0, bytes, pending.window_start, &mut pending.window);
        let (head, rest) = bytes.split_at(BULK_STEP - (address.0 % BULK_STEP as u64) as usize);
        std::iter::once(head).chain(rest.chunks(BULK_STEP)).try_fold(address.0, |at, part| {
            pending.write_through(self, at, part, false).map(|()| at + part.len() as u64)
        })?;
        Ok(())
    }

    /// Tells the storage that all of these allocated bytes are about to be written.
    pub(crate) fn expect_writes(&self, address: Address, size: u64) -> Result<()> {
        let pending = &mut *self.changes()?;
        pending.cut_trailing(self)?;
        pending.announce(self, address.0..address.0 + size);
        Ok(())
    }

    /// Like [`Store::write`], in a stage of the commit other than the current one.
    pub(crate) fn write_in(
        &self,
        stage: Option<Stage>,
        address: Address,
        bytes: &[u8],
    ) -> Result<()> {
        self.check(address, bytes.len() as u64, "written block")?;
        self.forget(address);
        let mut pending = self.changes()?;
        if bytes.is_empty() {
            Ok(())
        } else if pending.spaces[self.regions.position(address.0)].is_committed(address.0) {
            pending.patch(stage, address.0, bytes);
            Ok(())
        } else {
            pending.write(self, address.0, bytes, false)
        }
    }

    /// Has the committed block at `address` start with `bytes` from early in the next commit, until
    /// its own patch is made. The caller writes that patch, over the same bytes.
    pub(crate) fn write_interim(&self, address: Address, bytes: &[u8]) -> Result<()> {
        self.changes().map(|mut pending| pending.interim.insert(address.0, bytes, ()))
    }

    /// Writes without waiting for a commit, which suits elements that hold no address.
    pub(crate) fn overwrite(&self, address: Address, bytes: &[u8]) -> Result<()> {
        self.check(address, bytes.len() as u64, "written block")?;
        let mut pending = self.changes()?;
        if pending.patches.overlaps(address.0, bytes.len()) {
            pending.patch(None, address.0, bytes);
            return Ok(());
        }
        pending.overwritten = true;
        let is_committed = pending.spaces[self.regions.position(address.0)].is_committed(address.0);
        pending.write(self, address.0, bytes, is_committed)
    }
}
