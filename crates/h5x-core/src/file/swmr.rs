//! One writer and many readers in different processes (SWMR), as `docs/commits.md` describes it.

use std::sync::atomic::Ordering;

use h5x_format::Superblock;

use super::changes::Occasion;
use super::{File, OpenFile};
use crate::{Error, ErrorKind, FileSet, Result};

/// Refuses a change that live readers could not follow.
#[cold]
pub(crate) fn not_for_swmr(reason: &str) -> Error {
    Error::new(ErrorKind::Unsupported, format!("the file is in SWMR mode, in which {reason}"))
}

impl File {
    /// Commits all changes, and from then on lets SWMR readers follow each further commit.
    ///
    /// The file must have been created with format 1.10 or later. Until it is closed, only the
    /// fixed-size elements and the shapes of its datasets can change.
    pub fn start_swmr(&self) -> Result<()> {
        self.0.start_swmr().map_err(|error| self.0.locate(error))
    }

    /// Like [`File::start_swmr`], but any change stays possible, as in libhdf5.
    ///
    /// The file stays sound. A reader that has it open during a change of another kind may not see
    /// that change, or fail on what it touched until it opens the file again.
    pub fn start_swmr_unrestricted(&self) -> Result<()> {
        self.start_swmr()?;
        self.0.changes()?.swmr_allows_all.store(true, Ordering::Relaxed);
        Ok(())
    }

    /// Whether the file is written for SWMR readers, or read as one that a writer may change.
    #[inline]
    pub fn is_swmr(&self) -> bool {
        self.store().is_swmr_reader() || self.store().is_swmr_writer()
    }
}

impl OpenFile {
    /// Whether only changes that SWMR readers can follow are allowed.
    #[inline]
    pub(crate) fn swmr_restricts(&self) -> bool {
        self.store.is_swmr_writer()
            && self.changes.as_ref().is_some_and(|it| !it.swmr_allows_all.load(Ordering::Relaxed))
    }

    fn start_swmr(&self) -> Result<()> {
        let changes = self.changes()?;
        let _alone = changes.gate.write();
        self.store.check_writable()?;
        changes.owner.claim();
        let obstacle = match self.superblock.version {
            _ if self.store.is_swmr_writer() => return Ok(()),
            ..3 => "a file that was created with format 1.10 or later",
            _ if self.extension.set != FileSet::Single => "a file that is not spread over several",
            _ if self.url().is_some_and(|url| !url.is_editable()) => "a file on disk or in Ceph",
            _ if self.store.team().is_some() => "a file with one writer",
            _ if changes.cache_image => "a file without a cache image",
            _ => {
                while self.commit_alone(changes, Occasion::Commit)? {}
                self.store.start_swmr()?;
                self.store_status(Superblock::SWMR_STATUS)?;
                return Ok(self.store.storage().admit_readers()?);
            }
        };
        Err(Error::new(ErrorKind::Unsupported, format!("SWMR needs {obstacle}")))
    }

    /// Marks a SWMR writer's file as closed. That comes last, as new readers then expect no change.
    pub(super) fn end_swmr(&self) -> Result<()> {
        if self.store.is_swmr_writer() { self.store_status(0) } else { Ok(()) }
    }

    fn store_status(&self, status_flags: u8) -> Result<()> {
        let (store, mut bytes) = (&self.store, vec![0; self.superblock.size()]);
        store.storage().read_at(store.geometry.base, &mut bytes)?;
        let superblock = Superblock::decode(&bytes, store.geometry.base)?;
        store.replace_superblock(
            &store.encode(|w| Superblock { status_flags, ..superblock }.encode(w)),
        )
    }
}
