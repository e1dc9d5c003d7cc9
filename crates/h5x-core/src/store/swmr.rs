//! What a store does differently when one writer and many readers have the file at once.
//!
//! Such a reader keeps nothing that it has read, so an index is never older than the object header
//! that led to it. Such a writer never reuses what it frees, and never makes the file shorter.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::Store;
use crate::{Error, ErrorKind, Result};

/// How often a block is read before it counts as damaged. libhdf5 has the same number.
const READ_ATTEMPTS: u32 = 100;
/// The pause between attempts doubles from a microsecond to this, and they total about a second.
const LONGEST_PAUSE: Duration = Duration::from_millis(10);

/// A store's part in single-writer, multiple-reader access, if it has one.
#[derive(Default)]
pub(super) struct Swmr {
    reads: bool,
    writes: AtomicBool,
    /// Whether a block has stayed bad through all attempts. The file is then damaged, and further
    /// bad blocks are not waited for as long.
    found_damage: AtomicBool,
}

/// Whether a write that was under way could have caused `error`.
fn may_pass(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Corrupt | ErrorKind::Truncated)
}

fn attempt<T>(attempts: u32, first: Error, mut read: impl FnMut() -> Result<T>) -> Result<T> {
    let (mut result, mut pause) = (Err(first), Duration::from_micros(1));
    for _ in 1..attempts {
        if !result.as_ref().is_err_and(may_pass) {
            break;
        }
        std::thread::sleep(pause);
        (result, pause) = (read(), LONGEST_PAUSE.min(2 * pause));
    }
    result
}

/// Repeats `read`, which has failed with `error`, for as long as a write may be the cause.
#[cold]
pub(crate) fn outwait_writer<T>(error: Error, read: impl FnMut() -> Result<T>) -> Result<T> {
    attempt(READ_ATTEMPTS, error, read)
}

impl Store {
    /// Makes a read-only store expect that a writer changes and extends the file.
    pub(crate) fn follow_writer(&mut self) {
        self.swmr.reads = true;
        self.head.clear();
    }

    #[inline]
    pub(crate) fn is_swmr_reader(&self) -> bool {
        self.swmr.reads
    }

    #[inline]
    pub(crate) fn is_swmr_writer(&self) -> bool {
        self.swmr.writes.load(Ordering::Relaxed)
    }

    /// Repeats `read`, which has failed with `error`, if a SWMR writer may be the cause.
    #[cold]
    pub(crate) fn retry<T>(&self, error: Error, read: impl FnMut() -> Result<T>) -> Result<T> {
        if !self.is_swmr_reader() {
            return Err(error);
        }
        let found_damage = &self.swmr.found_damage;
        let attempts = if found_damage.load(Ordering::Relaxed) { 3 } else { READ_ATTEMPTS };
        attempt(attempts, error, read)
            .inspect_err(|error| _ = found_damage.fetch_or(may_pass(error), Ordering::Relaxed))
    }

    /// Gives bad blocks their full number of attempts again.
    pub(crate) fn forget_damage(&self) {
        self.swmr.found_damage.store(false, Ordering::Relaxed);
    }

    /// Moves a SWMR reader's end of file to where the writer has got by now.
    pub(super) fn find_end(&self) -> io::Result<()> {
        if let (true, [region]) = (self.is_swmr_reader(), &self.regions.list[..]) {
            region.extend_to(self.storage.size()?.saturating_sub(self.geometry.base));
        }
        Ok(())
    }

    /// Begins to write for live readers. No change may be pending.
    pub(crate) fn start_swmr(&self) -> Result<()> {
        let mut pending = self.changes()?;
        pending.cut_trailing(self)?;
        pending.spaces.iter_mut().for_each(|space| space.has_readers = true);
        self.swmr.writes.store(true, Ordering::Relaxed);
        Ok(())
    }

    /// Replaces the committed superblock outside any commit, which its small size makes safe.
    pub(crate) fn replace_superblock(&self, bytes: &[u8]) -> Result<()> {
        let pending = self.changes()?;
        let written = self.storage.write_at(self.geometry.base, bytes);
        let result = written.and_then(|()| pending.barrier(self.storage()));
        self.guard(result)
    }
}
