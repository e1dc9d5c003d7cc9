use std::fs::{File, OpenOptions, TryLockError};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use bytes::Bytes;

use crate::{ReadRange, Storage};

/// A file on a local or mounted file system.
///
/// It is read with `pread`, because a mapped file that someone truncates kills the process.
#[derive(Debug)]
pub struct LocalFile {
    file: File,
    locked: AtomicBool,
}

/// What a file is opened for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Reading, beside other readers.
    Read,
    /// Reading and writing an existing file, alone.
    Edit,
    /// Reading and writing a new file, alone.
    Create {
        /// Whether an existing file is emptied. Otherwise it is an error.
        replace: bool,
    },
}

impl LocalFile {
    /// Opens a file, and locks it as libhdf5 does unless `HDF5_USE_FILE_LOCKING` says otherwise.
    ///
    /// One that someone else has locked is left as it is, with [`io::ErrorKind::WouldBlock`].
    pub fn open(path: &Path, access: Access) -> io::Result<Self> {
        let mut file = Self::open_unlocked(path, access)?;
        *file.locked.get_mut() = file.lock(access)?;
        // Truncating even an empty file makes ext4 write all its data out when it is closed.
        if matches!(access, Access::Create { .. }) && file.size()? > 0 {
            file.set_size(0)?;
        }
        Ok(file)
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

    fn lock(&self, access: Access) -> io::Result<bool> {
        static SETTING: LazyLock<String> =
            LazyLock::new(|| std::env::var("HDF5_USE_FILE_LOCKING").unwrap_or_default());
        let setting = &*SETTING;
        if matches!(setting.as_str(), "FALSE" | "0") {
            return Ok(false);
        }
        let required = matches!(setting.as_str(), "TRUE" | "1");
        match if access == Access::Read {
            self.file.try_lock_shared()
        } else {
            self.file.try_lock()
        } {
            Err(TryLockError::Error(e)) if e.kind() == io::ErrorKind::Unsupported && !required => {
                Ok(false)
            }
            result => Ok(result.map(|()| true)?),
        }
    }
}

impl From<File> for LocalFile {
    fn from(file: File) -> Self {
        Self { file, locked: AtomicBool::new(false) }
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
        rustix::io::retry_on_intr(|| {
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

    fn set_size(&self, size: u64) -> io::Result<()> {
        self.file.set_len(size)
    }

    fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
    }

    fn admit_readers(&self) -> io::Result<()> {
        if self.locked.load(Ordering::Relaxed) { Ok(self.file.try_lock_shared()?) } else { Ok(()) }
    }

    fn unlock(&self) -> io::Result<()> {
        if self.locked.swap(false, Ordering::Relaxed) { self.file.unlock() } else { Ok(()) }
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
