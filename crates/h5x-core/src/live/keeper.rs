//! The storage of a local file that is being written, which keeps the commits that readers pin.

use std::io;
use std::ops::Range;
use std::os::fd::RawFd;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use bytes::Bytes;
use h5x_storage::{Access, LocalFile, Locking, Mode, ReadRange, Storage};
use parking_lot::{Mutex, MutexGuard};

use super::log::Log;
use super::{find_trailer, signals};
use crate::file::read_superblock;

/// While the file has no undo log, every call goes straight through. While it has one, this shows
/// the file as it would be without, so that readers change nothing about what is written where.
#[derive(Debug)]
pub(crate) struct Keeper {
    file: LocalFile,
    /// [`Log::size`], or the greatest number while there is no log.
    size: AtomicU64,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    /// The process that has told readers of this writer. Without one, nothing is kept.
    announcer: Option<u32>,
    is_committer: bool,
    is_new: bool,
    has_written: bool,
    keeps_size: bool,
    log: Option<Box<Log>>,
}

impl Keeper {
    /// Opens and locks a file. One that is to be replaced keeps its bytes, for the caller to cut.
    pub(crate) fn open(path: &Path, mode: Mode) -> io::Result<Self> {
        let (file, is_new) =
            (LocalFile::open_unlocked(path, mode.access)?, mode.access != Access::Edit);
        let is_announced = mode.locking.in_force() != Locking::Off
            && file.has_local_byte_locks()
            && signals::announce_writer(&file, is_new);
        let announcer = is_announced.then(std::process::id);
        let state = State { announcer, is_committer: is_new, is_new, ..State::default() }.into();
        let mut keeper = Self { file, size: AtomicU64::new(u64::MAX), state };
        signals::lock_past_probes(&keeper.file, mode)?;
        if is_announced
            && !is_new
            && let Some(log) = keeper.stored_log()?
        {
            (*keeper.size.get_mut(), keeper.state.get_mut().log) = (log.size(), Some(log.into()));
        }
        Ok(keeper)
    }

    pub(crate) fn file(&self) -> &LocalFile {
        &self.file
    }

    /// The log that an earlier writer left, unless another library has written into its space.
    fn stored_log(&self) -> io::Result<Option<Log>> {
        let trailer = find_trailer(&self.file, self.file.size()?)?.filter(|trailer| {
            read_superblock(&self.file).is_ok_and(|(_, _, ends)| ends.stated <= trailer.size)
        });
        trailer.map(|trailer| Log::resume(&self.file, trailer)).transpose()
    }

    /// The state, for a change of the file.
    #[inline]
    fn changing(&self) -> io::Result<MutexGuard<'_, State>> {
        let mut state = self.state.lock();
        if !std::mem::replace(&mut state.has_written, true) && state.announcer.is_some() {
            if !state.is_new {
                // A reader may have taken up a commit that a killed writer never began to patch.
                self.look_for_readers(&mut state, std::iter::once(0..1))?;
            } else if signals::has_readers(&self.file)? {
                // They were reading the file that this one replaces.
                self.start_log(&mut state)?.forget(&self.file)?;
            }
        }
        Ok(state)
    }

    fn start_log<'a>(&self, state: &'a mut State) -> io::Result<&'a mut Log> {
        let log = state.log.insert(Log::start(&self.file)?.into());
        log.keeps_size = state.keeps_size;
        self.size.store(log.size(), Ordering::Release);
        Ok(log)
    }

    /// Keeps the file as it is if a reader wants that, and saves `ranges` for all readers.
    fn look_for_readers(
        &self,
        state: &mut State,
        ranges: impl Iterator<Item = Range<u64>> + Clone,
    ) -> io::Result<()> {
        match &mut state.log {
            Some(log) => {
                // A reader that comes too late for the next step must find the redo record.
                log.publish(&self.file)?;
                if signals::is_pinned(&self.file, log.next_number())? {
                    log.keep_present();
                } else {
                    self.drop_unused_log(state)?;
                }
            }
            None if signals::has_readers(&self.file)? => self.start_log(state)?.keep_present(),
            None => {}
        }
        let Some(log) = &mut state.log else { return Ok(()) };
        self.or_forget(log, |log| log.save(&self.file, ranges.clone()))
    }

    fn drop_unused_log(&self, state: &mut State) -> io::Result<()> {
        if let Some(log) = state.log.as_ref().filter(|log| !log.keeps_size)
            && signals::without_readers(&self.file, || self.file.set_size(log.size()))?
        {
            state.log = None;
            self.size.store(u64::MAX, Ordering::Release);
        }
        Ok(())
    }

    /// If the disk has no room for what readers need, the writer comes first.
    fn or_forget(
        &self,
        log: &mut Log,
        work: impl Fn(&mut Log) -> io::Result<()>,
    ) -> io::Result<()> {
        let result = work(log).or_else(|_| log.forget(&self.file).and_then(|()| work(log)));
        self.size.store(log.size(), Ordering::Release);
        result
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        let _ = self.unlock();
    }
}

impl Storage for Keeper {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        let size = self.size.load(Ordering::Acquire);
        if ranges.iter().any(|range| range.offset.saturating_add(range.buffer.len() as u64) > size)
        {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.file.read_ranges(ranges)
    }

    fn head(&self, wanted: usize) -> io::Result<Bytes> {
        self.file.head(self.size.load(Ordering::Acquire).min(wanted as u64) as usize)
    }

    fn size(&self) -> io::Result<u64> {
        match self.size.load(Ordering::Acquire) {
            u64::MAX => self.file.size(),
            size => Ok(size),
        }
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let (mut state, end) = (self.changing()?, offset + bytes.len() as u64);
        if let Some(log) = &mut state.log {
            self.or_forget(log, |log| {
                if end > log.size() {
                    log.resize(&self.file, end, offset)?;
                }
                log.save(&self.file, std::iter::once(offset..end))
            })?;
        }
        self.file.write_at(offset, bytes)
    }

    fn overwrite_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let _state = self.changing()?;
        self.file.write_at(offset, bytes)
    }

    fn expect_writes(&self, offset: u64, size: u64) {
        self.file.expect_writes(offset, size);
    }

    fn before_patches(&self, patches: &[(u64, &[u8])]) -> io::Result<()> {
        let state = &mut *self.changing()?;
        if state.announcer.is_none() {
            return Ok(());
        }
        state.is_committer = state.is_committer || signals::announce_writer(&self.file, true);
        let ranges = patches.iter().map(|&(offset, bytes)| offset..offset + bytes.len() as u64);
        self.look_for_readers(state, ranges)
    }

    /// Their pages have been saved: by `before_patches`, or by the killed writer whose they are.
    fn write_in_order(&self, patches: &[(u64, &[u8])]) -> io::Result<()> {
        self.file.write_in_order(patches)
    }

    fn set_size(&self, size: u64) -> io::Result<()> {
        match &mut self.changing()?.log {
            Some(log) => self.or_forget(log, |log| log.resize(&self.file, size, size)),
            None => self.file.set_size(size),
        }
    }

    fn sync(&self) -> io::Result<()> {
        self.file.sync()
    }

    fn descriptor(&self, offset: u64) -> Option<RawFd> {
        self.file.descriptor(offset)
    }

    fn admit_readers(&self) -> io::Result<()> {
        let state = &mut *self.state.lock();
        state.keeps_size = true;
        state.log.iter_mut().for_each(|log| log.keeps_size = true);
        self.file.admit_readers()
    }

    fn unlock(&self) -> io::Result<()> {
        let state = &mut *self.state.lock();
        // A forked child shares its parent's locks and log, and must leave them.
        if state.announcer.take().is_none_or(|process| process != std::process::id()) {
            return self.file.unlock();
        }
        if state.has_written {
            // The file is whole without these steps, which only make it shorter.
            let _ = self.drop_unused_log(state);
            let _ = state.log.as_mut().map(|log| log.finish(&self.file));
        }
        self.file.unlock().and(signals::withdraw_writer(&self.file))
    }
}
