use std::io;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::{ReadRange, Storage};

/// What a [`Counting`] storage has been asked to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Calls that read, however many ranges each had.
    pub reads: u64,
    /// Bytes read.
    pub bytes_read: u64,
    /// Calls that wrote.
    pub writes: u64,
    /// Bytes written.
    pub bytes_written: u64,
    /// Syncs.
    pub syncs: u64,
}

/// A wrapper that counts requests, so that a test can state what an operation costs.
/// Clones share the counts.
#[derive(Clone, Debug)]
pub struct Counting<S> {
    inner: S,
    counts: Arc<Mutex<Counts>>,
}

impl<S> Counting<S> {
    /// Wraps `inner`.
    pub fn new(inner: S) -> Self {
        Self { inner, counts: Arc::default() }
    }

    /// The counts since the last call.
    pub fn take_counts(&self) -> Counts {
        std::mem::take(&mut self.counts.lock())
    }
}

impl<S: Storage> Storage for Counting<S> {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        {
            let mut counts = self.counts.lock();
            counts.reads += 1;
            counts.bytes_read += ranges.iter().map(|range| range.buffer.len() as u64).sum::<u64>();
        }
        self.inner.read_ranges(ranges)
    }

    fn size(&self) -> io::Result<u64> {
        self.inner.size()
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        {
            let mut counts = self.counts.lock();
            counts.writes += 1;
            counts.bytes_written += bytes.len() as u64;
        }
        self.inner.write_at(offset, bytes)
    }

    fn set_size(&self, size: u64) -> io::Result<()> {
        self.inner.set_size(size)
    }

    fn publish(&self) -> io::Result<()> {
        self.inner.publish()
    }

    fn sync(&self) -> io::Result<()> {
        self.counts.lock().syncs += 1;
        self.inner.sync()
    }
}
