use std::fs::{File, OpenOptions, TryLockError};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

use bytes::Bytes;

use crate::{ReadRange, Storage};

/// A file on a local or mounted file system.
///
/// It is read with `pread`, because a mapped file that someone truncates kills the process.
#[derive(Debug)]
pub struct LocalFile(File);

impl LocalFile {
    /// Opens a file for reading.
    pub fn open(path: &Path) -> io::Result<Self> {
        File::open(path).map(Self)
    }

    /// Creates a file for reading and writing, or empties one if `replace` is set.
    ///
    /// The file is locked as libhdf5 locks it, and one that someone else has locked is left as it
    /// is, with [`io::ErrorKind::WouldBlock`].
    pub fn create(path: &Path, replace: bool) -> io::Result<Self> {
        let mut options = OpenOptions::new();
        options.read(true).write(true).create(true).create_new(!replace);
        let file = Self(options.open(path)?);
        file.lock()?;
        // Truncating even an empty file makes ext4 write all its data out when it is closed.
        if file.size()? > 0 {
            file.set_size(0)?;
        }
        Ok(file)
    }

    fn lock(&self) -> io::Result<()> {
        let setting = std::env::var("HDF5_USE_FILE_LOCKING").unwrap_or_default();
        if matches!(setting.as_str(), "FALSE" | "0") {
            return Ok(());
        }
        let required = matches!(setting.as_str(), "TRUE" | "1");
        match self.0.try_lock() {
            Err(TryLockError::Error(e)) if e.kind() == io::ErrorKind::Unsupported && !required => {
                Ok(())
            }
            result => Ok(result?),
        }
    }
}

impl From<File> for LocalFile {
    fn from(file: File) -> Self {
        Self(file)
    }
}

impl Storage for LocalFile {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        ranges.iter_mut().try_for_each(|range| self.0.read_exact_at(range.buffer, range.offset))
    }

    fn head(&self, wanted: usize) -> io::Result<Bytes> {
        // One call and no zeroing: this is most of the cost of opening a small file.
        let mut bytes = Vec::with_capacity(wanted);
        rustix::io::retry_on_intr(|| {
            rustix::io::pread(&self.0, rustix::buffer::spare_capacity(&mut bytes), 0)
        })?;
        Ok(bytes.into())
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.0.metadata()?.len())
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all_at(bytes, offset)
    }

    fn set_size(&self, size: u64) -> io::Result<()> {
        self.0.set_len(size)
    }

    fn sync(&self) -> io::Result<()> {
        self.0.sync_data()
    }

    fn unlock(&self) -> io::Result<()> {
        match self.0.unlock() {
            Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(()),
            result => result,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn creating_over_a_locked_file_leaves_it_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let first = LocalFile::create(&path, true).unwrap();
        first.write_at(2, b"kept").unwrap();
        assert_eq!(LocalFile::create(&path, true).unwrap_err().kind(), io::ErrorKind::WouldBlock);
        assert_eq!(&first.head(100).unwrap()[..], b"\0\0kept");
    }
}
