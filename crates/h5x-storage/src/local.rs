use std::fs::{File, Metadata, OpenOptions, TryLockError};
use std::io;
use std::ops::Range;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, RawFd};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use bytes::Bytes;
use rustix::io::retry_on_intr;

use crate::{Access, Locking, Mode, ReadRange, Storage};

/// A file on a local or mounted file system.
///
/// It is read with `pread`, because a mapped file that someone truncates kills the process.
#[derive(Debug)]
pub struct LocalFile {
    file: File,
    /// The process that took the lock, or 0. A forked child shares the lock, and must leave it.
    locked_by: AtomicU32,
}

impl LocalFile {
    /// Opens a file, and locks it as libhdf5 does unless `HDF5_USE_FILE_LOCKING` says otherwise.
    ///
    /// One that someone else has locked is left as it is, with [`io::ErrorKind::WouldBlock`].
    pub fn open(path: &Path, mode: impl Into<Mode>) -> io::Result<Self> {
        let mode = mode.into();
        let file = Self::open_as_is(path, mode)?;
        // Truncating even an empty file makes ext4 write all its data out when it is closed.
        if matches!(mode.access, Access::Create { .. }) && file.size()? > 0 {
            file.set_size(0)?;
        }
        Ok(file)
    }

    /// Like [`LocalFile::open`], but a file that is to be replaced keeps its bytes.
    pub fn open_as_is(path: &Path, mode: Mode) -> io::Result<Self> {
        let file = Self::open_unlocked(path, mode.access)?;
        file.lock(mode).map(|()| file)
    }

    /// Opens a file without locking or emptying it.
    pub fn open_unlocked(path: &Path, access: Access) -> io::Result<Self> {
        let mut options = OpenOptions::new();
        options.read(true).write(access != Access::Read);
        if let Access::Create { replace } = access {
            options.create(true).create_new(!replace);
        }
        Ok(options.open(path)?.into())
    }

    /// Locks a file that was opened without.
    pub fn lock(&self, Mode { access, locking }: Mode) -> io::Result<()> {
        let locking = locking.in_force();
        let attempt = match access {
            _ if locking == Locking::Off => return Ok(()),
            Access::Read => self.file.try_lock_shared(),
            _ => self.file.try_lock(),
        };
        match attempt {
            Ok(()) => self.locked_by.store(std::process::id(), Ordering::Relaxed),
            Err(TryLockError::WouldBlock) => return Err(rustix::io::Errno::WOULDBLOCK.into()),
            Err(TryLockError::Error(error)) => {
                if error.kind() != io::ErrorKind::Unsupported || locking == Locking::Required {
                    return Err(error);
                }
            }
        }
        Ok(())
    }

    /// Whether a writer has the lock that this file lacks. To see that takes the lock for a moment.
    pub fn is_locked_by_writer(&self) -> io::Result<bool> {
        match self.file.try_lock_shared() {
            Ok(()) => self.file.unlock().map(|()| false),
            Err(error) => Ok(matches!(error, TryLockError::WouldBlock)),
        }
    }

    /// What the file system says about the file.
    pub fn metadata(&self) -> io::Result<Metadata> {
        self.file.metadata()
    }

    /// Fills `buffer` from `offset`, with zeros where the file has ended.
    pub fn read_or_zero(&self, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        while !buffer.is_empty() {
            let count = retry_on_intr(|| rustix::io::pread(&self.file, &mut *buffer, offset))?;
            if count == 0 {
                buffer.fill(0);
                break;
            }
            (offset, buffer) = (offset + count as u64, &mut buffer[count..]);
        }
        Ok(())
    }

    /// Makes `range`, which lies within the file, hold zeros. A long one takes no disk space.
    pub fn write_zeros(&self, range: Range<u64>) -> io::Result<()> {
        static ZEROS: [u8; 64 << 10] = [0; _];
        #[cfg(target_os = "linux")]
        if let Some(size) = range.end.checked_sub(range.start).filter(|&n| n > ZEROS.len() as u64) {
            use rustix::fs::{FallocateFlags as Flags, fallocate};
            if fallocate(self, Flags::PUNCH_HOLE | Flags::KEEP_SIZE, range.start, size).is_ok() {
                return Ok(());
            }
        }
        let end = range.end;
        range.step_by(ZEROS.len()).try_for_each(|offset| {
            self.write_at(offset, &ZEROS[..(end - offset).min(ZEROS.len() as u64) as usize])
        })
    }
}

impl AsFd for LocalFile {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.file.as_fd()
    }
}

impl From<File> for LocalFile {
    fn from(file: File) -> Self {
        Self { file, locked_by: AtomicU32::new(0) }
    }
}

impl Drop for LocalFile {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being spawned shares the descriptor.
        let _ = self.unlock();
    }
}

impl Storage for LocalFile {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        ranges.iter_mut().try_for_each(|range| self.file.read_exact_at(range.buffer, range.offset))
    }

    fn head(&self, wanted: usize) -> io::Result<Bytes> {
        // One call and no zeroing: this is most of the cost of opening a small file.
        let mut bytes = Vec::with_capacity(wanted);
        retry_on_intr(|| {
            rustix::io::pread(&self.file, rustix::buffer::spare_capacity(&mut bytes), 0)
        })?;
        Ok(bytes.into())
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all_at(bytes, offset)
    }

    /// ext4 takes bytes a third faster into space that it has found already. Other file systems
    /// may suffer from that: Btrfs stops compressing.
    #[cfg(target_os = "linux")]
    fn expect_writes(&self, offset: u64, size: u64) {
        use rustix::fs::{FallocateFlags, fallocate, fstatfs};
        const EXT4: rustix::fs::FsWord = 0xef53;
        if fstatfs(&self.file).is_ok_and(|system| system.f_type == EXT4) {
            // If there is no room, the writes will say so.
            let _ = fallocate(&self.file, FallocateFlags::KEEP_SIZE, offset, size);
        }
    }

    fn set_size(&self, size: u64) -> io::Result<()> {
        self.file.set_len(size)
    }

    fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
    }

    fn descriptor(&self, _offset: u64) -> Option<RawFd> {
        Some(self.file.as_raw_fd())
    }

    fn admit_readers(&self) -> io::Result<()> {
        let is_locked = self.locked_by.load(Ordering::Relaxed) != 0;
        if is_locked { Ok(self.file.try_lock_shared()?) } else { Ok(()) }
    }

    fn unlock(&self) -> io::Result<()> {
        let locker = self.locked_by.swap(0, Ordering::Relaxed);
        if locker != 0 && locker == std::process::id() { self.file.unlock() } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn creating_over_a_locked_file_leaves_it_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let first = LocalFile::open(&path, Access::Create { replace: true }).unwrap();
        first.write_at(2, b"kept").unwrap();
        assert_eq!(
            LocalFile::open(&path, Access::Create { replace: true }).unwrap_err().kind(),
            io::ErrorKind::WouldBlock
        );
        assert_eq!(&first.head(100).unwrap()[..], b"\0\0kept");
    }
}
