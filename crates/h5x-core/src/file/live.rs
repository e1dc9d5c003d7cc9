//! Opens files that h5x is writing, as `docs/live.md` describes it.

use std::path::Path;
use std::time::Duration;

use h5x_format::Superblock;
use h5x_storage::{Access, LocalFile};

use super::{File, OpenOptions, read_superblock};
use crate::live::Snapshot;
use crate::{ErrorKind, Result};

/// When a local file is read *live*: as one whole commit, and without the lock that bars writers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Live {
    /// A file that another process is writing cannot be opened.
    #[default]
    Never,
    /// Only if a writer has locked the file.
    IfLocked,
    /// Also if a writer has yet to come.
    Always,
}

impl OpenOptions {
    /// The defaults, with which a file is read live if a writer has it.
    pub fn live_if_locked() -> Self {
        Self { live: Live::IfLocked, ..Self::default() }
    }
}

impl File {
    /// Like [`File::open`], but a file that h5x is writing is read [live](Live).
    pub fn open_beside_writer(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &OpenOptions::live_if_locked())
    }

    /// Whether a live or SWMR reader found a writer as it opened the file.
    pub fn has_writer(&self) -> bool {
        let is_marked = self.superblock().status_flags == Superblock::SWMR_STATUS;
        self.0.snapshot.as_ref().map_or(is_marked, Snapshot::had_keeper)
    }

    /// Whether the file is read [live](Live).
    #[inline]
    pub fn is_live(&self) -> bool {
        self.0.snapshot.is_some()
    }

    /// The newest commit of the file that has this one's name. This handle keeps to its own.
    pub fn refreshed(&self) -> Result<Self> {
        let file = &*self.0;
        let (Some(origin), false) = (&file.origin, self.is_writable()) else {
            return Ok(self.clone());
        };
        let Some(path) = origin.url.as_deref().or(file.local_path()) else {
            return Ok(self.clone());
        };
        let is_newest = |snapshot: &Snapshot| snapshot.is_newest(path).unwrap_or(false);
        if !file.linked.are_used() && file.snapshot.as_ref().is_some_and(is_newest) {
            return Ok(self.clone());
        }
        // Messages go on showing a relative name, unless the working directory has changed.
        let is_same = std::path::absolute(&origin.path).is_ok_and(|now| now == path);
        Self::open_with(if is_same { &origin.path } else { path }, &file.options)
    }
}

/// Whether `path` is for a snapshot. A pattern names no file, and SWMR has its own way to follow
/// another library's writer.
pub(super) fn suits(path: &Path) -> bool {
    let is_swmr = |file: &LocalFile| {
        read_superblock(file).is_ok_and(|(_, it, _)| it.status_flags == Superblock::SWMR_STATUS)
    };
    Snapshot::has_keeper(path)
        || LocalFile::open_unlocked(path, Access::Read).is_ok_and(|file| !is_swmr(&file))
}

/// Repeats `open`, for up to about a second, while a writer has yet to make its first commit.
pub(super) fn outwait_creator(path: &Path, open: impl Fn() -> Result<File>) -> Result<File> {
    let mut opened = open();
    for _ in 0..200 {
        let had_keeper = match opened.as_ref().map_err(|error| error.kind()) {
            Err(ErrorKind::NotHdf5 | ErrorKind::Truncated | ErrorKind::Outdated) => {
                Snapshot::has_keeper(path)
            }
            _ => break,
        };
        if !had_keeper {
            // It may just have finished.
            return open();
        }
        std::thread::sleep(Duration::from_millis(5));
        opened = open();
    }
    opened
}
