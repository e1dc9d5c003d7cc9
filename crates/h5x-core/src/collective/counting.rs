//! Counts what a rank sends and receives.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use h5x_storage::{Access, Storage};
use parking_lot::Mutex;

use super::Communicator;

/// What one rank has taken part in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    /// All-reduces.
    pub reductions: u64,
    /// Broadcasts.
    pub broadcasts: u64,
    /// All-gathers.
    pub gathers: u64,
    /// Exchanges, each of which ends in a barrier.
    pub exchanges: u64,
    /// The bytes in the results of all-reduces, broadcasts and all-gathers.
    pub collective_bytes: u64,
    /// The messages that it has sent to single ranks.
    pub messages: u64,
    /// The bytes in them.
    pub sent_bytes: u64,
    /// The bytes in those that it has received.
    pub received_bytes: u64,
}

/// A communicator that counts its traffic. Clones share the counts.
#[derive(Clone, Debug)]
pub struct Counted<C> {
    inner: C,
    traffic: Arc<Mutex<Traffic>>,
}

impl<C> Counted<C> {
    /// Starts counting.
    pub fn new(inner: C) -> Self {
        Self { inner, traffic: Arc::default() }
    }

    /// The traffic since the last call.
    pub fn take(&self) -> Traffic {
        std::mem::take(&mut self.traffic.lock())
    }

    fn count(&self, calls: fn(&mut Traffic) -> &mut u64, bytes: usize) {
        let traffic = &mut *self.traffic.lock();
        *calls(traffic) += 1;
        traffic.collective_bytes += bytes as u64;
    }
}

impl<C: Communicator> Communicator for Counted<C> {
    fn rank(&self) -> usize {
        self.inner.rank()
    }

    fn size(&self) -> usize {
        self.inner.size()
    }

    fn max(&self, values: &mut [u64]) -> io::Result<()> {
        self.count(|traffic| &mut traffic.reductions, size_of_val(values));
        self.inner.max(values)
    }

    fn broadcast(&self, root: usize, bytes: &mut [u8]) -> io::Result<()> {
        self.count(|traffic| &mut traffic.broadcasts, bytes.len());
        self.inner.broadcast(root, bytes)
    }

    fn gather_all(&self, bytes: &[u8]) -> io::Result<Vec<Vec<u8>>> {
        let parts = self.inner.gather_all(bytes)?;
        self.count(|traffic| &mut traffic.gathers, parts.iter().map(Vec::len).sum());
        Ok(parts)
    }

    fn exchange(&self, messages: &[(usize, &[u8])]) -> io::Result<Vec<(usize, Vec<u8>)>> {
        let received = self.inner.exchange(messages)?;
        let traffic = &mut *self.traffic.lock();
        traffic.exchanges += 1;
        traffic.messages += messages.len() as u64;
        traffic.sent_bytes += messages.iter().map(|(_, it)| it.len() as u64).sum::<u64>();
        traffic.received_bytes += received.iter().map(|(_, it)| it.len() as u64).sum::<u64>();
        Ok(received)
    }

    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn Storage>> {
        self.inner.open(path, access)
    }

    fn set_atomic(&self, atomic: bool) -> io::Result<()> {
        self.inner.set_atomic(atomic)
    }

    fn hints(&self) -> Vec<(String, String)> {
        self.inner.hints()
    }

    fn mix_ups(&self) -> Option<&AtomicU64> {
        self.inner.mix_ups()
    }
}
