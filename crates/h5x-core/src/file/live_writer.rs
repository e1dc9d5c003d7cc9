//! Keeps a new file from replacing one that libhdf5 is writing in SWMR mode, which holds no lock.

use std::path::Path;

use h5x_format::Superblock;
use h5x_storage::{LocalFile, Mode, Storage};

use super::signature::find_superblock;
use crate::live::Keeper;
use crate::system::other_writer;
use crate::{Error, ErrorKind, Result};

/// Creates or empties the file at `path`, unless a writer has it.
pub fn create_local(path: &Path, mode: Mode) -> Result<LocalFile> {
    let file = LocalFile::open_as_is(path, mode)?;
    empty(&file, path).map(|()| file)
}

/// Like [`create_local`], for a file that live readers can follow.
pub(super) fn create_kept(path: &Path, mode: Mode) -> Result<Keeper> {
    let keeper = Keeper::open(path, mode)?;
    empty(keeper.file(), path).map(|()| keeper)
}

fn empty(file: &LocalFile, path: &Path) -> Result<()> {
    let head = file.head(Superblock::MAX_SIZE)?;
    // Truncating even an empty file makes ext4 write all its data out when it is closed.
    if !head.is_empty() {
        let is_marked = find_superblock(file, &head)
            .is_ok_and(|(_, superblock)| superblock.status_flags == Superblock::SWMR_STATUS);
        // A dead writer leaves the same mark, and its file may go.
        if is_marked && let Some(process) = other_writer(path) {
            let message = format!("process {process} is writing it in SWMR mode");
            return Err(Error::new(ErrorKind::Locked, message));
        }
        file.set_size(0)?;
    }
    Ok(())
}
