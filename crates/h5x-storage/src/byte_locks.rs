//! Locks on ranges of a file's offsets, which belong to the open file and not to the process.

use std::io;
use std::ops::Range;

use crate::LocalFile;

/// What an open file holds on a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteLock {
    /// Nothing.
    None,
    /// A lock that others may have too.
    Shared,
    /// The only lock. The file must be open for writing.
    Exclusive,
}

impl LocalFile {
    /// Replaces what this file holds on `range`. It never waits, but fails with
    /// [`io::ErrorKind::WouldBlock`].
    pub fn set_byte_lock(&self, range: Range<u64>, lock: ByteLock) -> io::Result<()> {
        if range.is_empty() { Ok(()) } else { system::set(self, range, lock) }
    }

    /// Where one of the locks that others hold on `range` starts, if there is any.
    pub fn find_byte_lock(&self, range: Range<u64>) -> io::Result<Option<u64>> {
        system::find(self, range)
    }

    /// Whether byte locks cost no round trip, and are apart from the lock on the whole file.
    pub fn has_local_byte_locks(&self) -> bool {
        system::is_local(self)
    }
}

#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
mod system {
    use std::ffi::{c_int, c_short};
    use std::os::fd::{AsFd, AsRawFd};

    use super::{ByteLock, LocalFile, Range, io};

    pub(super) fn set(file: &LocalFile, range: Range<u64>, lock: ByteLock) -> io::Result<()> {
        let kind = match lock {
            ByteLock::None => libc::F_UNLCK,
            ByteLock::Shared => libc::F_RDLCK,
            ByteLock::Exclusive => libc::F_WRLCK,
        };
        control(file, libc::F_OFD_SETLK, kind, range).map(drop)
    }

    pub(super) fn find(file: &LocalFile, range: Range<u64>) -> io::Result<Option<u64>> {
        let found = control(file, libc::F_OFD_GETLK, libc::F_WRLCK, range)?;
        Ok((c_int::from(found.l_type) != libc::F_UNLCK).then_some(found.l_start as u64))
    }

    pub(super) fn is_local(file: &LocalFile) -> bool {
        /// NFS, CIFS and SMB2, which turn `flock` into a lock on all bytes.
        const REMOTE: [u32; 3] = [0x6969, 0xff53_4d42, 0xfe53_4d42];
        rustix::fs::fstatfs(file).is_ok_and(|system| !REMOTE.contains(&(system.f_type as u32)))
    }

    #[allow(unsafe_code)]
    fn control(
        file: &LocalFile,
        command: c_int,
        kind: c_int,
        range: Range<u64>,
    ) -> io::Result<libc::flock> {
        let mut lock = libc::flock {
            l_type: kind as c_short,
            l_whence: libc::SEEK_SET as c_short,
            l_start: range.start as i64,
            l_len: (range.end - range.start) as i64,
            l_pid: 0,
        };
        // SAFETY: the descriptor is open, and both commands take a pointer to one `flock`.
        let status = unsafe { libc::fcntl(file.as_fd().as_raw_fd(), command, &raw mut lock) };
        if status == 0 { Ok(lock) } else { Err(io::Error::last_os_error()) }
    }
}

#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
mod system {
    use super::{ByteLock, LocalFile, Range, io};

    pub(super) fn set(_: &LocalFile, _: Range<u64>, _: ByteLock) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(super) fn find(_: &LocalFile, _: Range<u64>) -> io::Result<Option<u64>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(super) fn is_local(_: &LocalFile) -> bool {
        false
    }
}
