//! Ends a set of changes: by committing it, or by abandoning it.

use std::sync::atomic::Ordering;

use h5x_format::{Address, Superblock, SymbolTable, message_flags};

use super::changes::Occasion;
use super::{Changes, File, OpenFile};
use crate::collective::Step;
use crate::store::Stage;
use crate::{Error, ErrorKind, Result, file_set, heap};

impl OpenFile {
    pub(crate) fn commit(&self) -> Result<()> {
        let Some(changes) = &self.changes else { return Ok(()) };
        let _alone = changes.gate.write();
        if self.store.is_closed() || !changes.owner.is_this_process() {
            Ok(())
        } else {
            self.commit_alone(changes, Occasion::Commit).map(drop)
        }
    }

    /// Commits, and says whether that has left clearing up for another commit to do.
    pub(super) fn commit_alone(&self, changes: &Changes, occasion: Occasion) -> Result<bool> {
        let commit = || {
            self.encode_objects(changes, occasion)?;
            changes.heap.settle(&self.store)?;
            if self.shared().has_table() {
                self.store.in_stage(Stage::Heaps, || self.shared().flush(&self.store))?;
            }
            self.drop_stale_managers()?;
            self.store.in_stage(Stage::EndOfFile, || self.write_superblock())?;
            self.raw_files.each_distant(|raw| raw.settle())?;
            self.store.commit()?;

            let releases = std::mem::take(&mut *changes.held_releases.lock());
            releases.iter().try_for_each(|&(kind, id)| self.release_shared(kind, id))?;
            let frees_room = heap::release_held(&self.store)?;
            Ok(changes.heap.after_commit() || frees_room || !releases.is_empty())
        };
        let commit = || self.store.check_writable().and_then(|()| self.or_give_up(commit()));
        match self.store.team() {
            Some(team) => team.accord.see_through(Step::Commit, commit),
            None => commit(),
        }
    }

    fn write_superblock(&self) -> Result<()> {
        let store = &self.store;
        let mut superblock = self.superblock.clone();
        match (file_set::driver_info(&self.extension.set, store.regions()), superblock.driver_info)
        {
            (Some(driver), Some(block)) => {
                store.write(block, &store.encode(|w| driver.encode_block(w)))?
            }
            (Some(driver), None) => {
                self.edit_extension(|header| {
                    self.set_message(header, &driver, message_flags::UNSHAREABLE)
                })?;
            }
            (None, _) => {}
        }
        if superblock.version < 2 {
            let root = self.node(superblock.root)?;
            superblock.root_table = self.message::<SymbolTable>(&root.state.read())?;
        }
        if store.is_swmr_writer() {
            superblock.status_flags = Superblock::SWMR_STATUS;
        }
        let stage = store.fix_end(self.managed().is_none())?;
        superblock.base = store.geometry.base;
        superblock.end_of_file = superblock.base + store.regions().list[0].end();
        store.write_in(Some(stage), Address(0), &store.encode(|w| superblock.encode(w)))
    }

    /// Ends one open, or with `all` every one.
    fn close(&self, all: bool) -> Result<()> {
        let Some(changes) = &self.changes else { return self.store.close() };
        let alone = changes.gate.write();
        if self.store.is_closed() {
            return Ok(());
        }
        if !all && self.undo_open_again() {
            drop(alone);
            return self.commit();
        }
        if !changes.owner.is_this_process() {
            return self.store.close();
        }
        let finish = || {
            self.store.begin_closing()?;
            while self.commit_alone(changes, Occasion::Close)? {}
            if changes.cache_image {
                self.store_cache_image()?;
                self.commit_alone(changes, Occasion::Close)?;
            }
            if self.store_managers()? {
                self.commit_alone(changes, Occasion::Close)?;
            }
            self.end_swmr()?;
            self.raw_files.each_distant(|raw| raw.publish())?;
            Ok(self.store.storage().publish()?)
        };
        finish().and(self.unlock())
    }

    /// Lets others have the file, and its external raw files.
    fn unlock(&self) -> Result<()> {
        self.raw_files.each_distant(|raw| raw.unlock()).and(self.store.close())
    }

    /// Notes one more open that shares this file, unless it is closed.
    pub(super) fn open_again(&self) -> bool {
        let Some(changes) = &self.changes else { return false };
        let _not_closing = changes.gate.read();
        changes.further_opens.fetch_add(1, Ordering::Relaxed);
        !self.store.is_closed()
    }

    /// Takes back one further open, if there is any.
    pub(super) fn undo_open_again(&self) -> bool {
        let leave = |opens: usize| opens.checked_sub(1);
        self.changes.as_ref().is_some_and(|changes| {
            changes.further_opens.fetch_update(Ordering::Relaxed, Ordering::Relaxed, leave).is_ok()
        })
    }
}

impl Drop for OpenFile {
    fn drop(&mut self) {
        if self.changes.is_some() && !std::thread::panicking() {
            // `File::close` is the way to hear of a failure.
            let _ = self.close(true);
        }
    }
}

impl File {
    /// Commits all changes: all of them reach the file or, if the writer dies first, none.
    pub fn flush(&self) -> Result<()> {
        self.0.commit().map_err(|error| self.0.locate(error))
    }

    /// Commits all changes, and waits until they would survive a power cut.
    pub fn sync(&self) -> Result<()> {
        let sync = || {
            if self.url().is_some() && self.store().storage().traits().is_volatile {
                let message = "a new object is stored only when it is closed";
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
            let was_durable = self.store().make_durable()?;
            self.0.raw_files.sync()?;
            self.0.commit()?;
            self.store().sync()?;
            // A new file's name is in its folder, which has not been synced yet.
            let is_due = !was_durable && self.team().is_none_or(|team| team.is_leader());
            if let Some(folder) = self.0.local_path().and_then(|it| it.parent()).filter(|_| is_due)
            {
                std::fs::File::open(folder)?.sync_all()?;
            }
            Ok(())
        };
        if self.is_writable() { sync().map_err(|error| self.0.locate(error)) } else { Ok(()) }
    }

    /// Commits all changes and releases the file's lock. Handles that remain can only read.
    ///
    /// A file that was opened several times is released by as many closes.
    pub fn close(&self) -> Result<()> {
        self.0.close(false).map_err(|error| self.0.locate(error))
    }

    /// Closes the file, and leaves it as the last commit did.
    ///
    /// Elements that were overwritten where they lay, being unfiltered and of fixed size, stay so.
    pub fn abandon(&self) -> Result<()> {
        let _alone = self.0.changes.as_ref().map(|changes| changes.gate.write());
        let store = self.store();
        let roll_back = || store.roll_back().and_then(|()| self.0.end_swmr());
        let rolled_back = if store.check_writable().is_ok() { roll_back() } else { Ok(()) };
        rolled_back.and(self.0.unlock()).map_err(|error| self.0.locate(error))
    }
}
