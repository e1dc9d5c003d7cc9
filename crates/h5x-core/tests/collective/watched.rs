//! A rank whose reads and writes are counted, and can be made to fail.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use h5x_core::collective::{Communicator, ThreadRank};
use h5x_core::storage::{Access, ReadRange, Storage};

#[derive(Debug, Default)]
pub(crate) struct Log {
    pub reads: AtomicUsize,
    pub writes: AtomicUsize,
    /// The number of the read or write that fails, counted together and from 1.
    pub failure: AtomicUsize,
}

impl Log {
    fn count(&self, counter: &AtomicUsize) -> io::Result<()> {
        counter.fetch_add(1, Relaxed);
        let is_due =
            self.reads.load(Relaxed) + self.writes.load(Relaxed) == self.failure.load(Relaxed);
        if is_due { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) }
    }
}

#[derive(Clone)]
pub(crate) struct Watched(pub ThreadRank, pub Arc<Log>);

impl Communicator for Watched {
    fn rank(&self) -> usize {
        self.0.rank()
    }

    fn size(&self) -> usize {
        self.0.size()
    }

    fn max(&self, values: &mut [u64]) -> io::Result<()> {
        self.0.max(values)
    }

    fn broadcast(&self, root: usize, bytes: &mut [u8]) -> io::Result<()> {
        self.0.broadcast(root, bytes)
    }

    fn gather_all(&self, bytes: &[u8]) -> io::Result<Vec<Vec<u8>>> {
        self.0.gather_all(bytes)
    }

    fn exchange(&self, messages: &[(usize, &[u8])]) -> io::Result<Vec<(usize, Vec<u8>)>> {
        self.0.exchange(messages)
    }

    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn Storage>> {
        Ok(Box::new(WatchedFile(self.0.open(path, access)?, self.1.clone())))
    }
}

#[derive(Debug)]
struct WatchedFile(Box<dyn Storage>, Arc<Log>);

impl Storage for WatchedFile {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        self.1.count(&self.1.reads).and_then(|()| self.0.read_ranges(ranges))
    }

    fn size(&self) -> io::Result<u64> {
        self.0.size()
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.1.count(&self.1.writes).and_then(|()| self.0.write_at(offset, bytes))
    }

    fn set_size(&self, size: u64) -> io::Result<()> {
        self.0.set_size(size)
    }

    /// No test here cuts the power.
    fn sync(&self) -> io::Result<()> {
        Ok(())
    }
}
