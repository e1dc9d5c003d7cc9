//! A file of many ranks as the engine on one of them sees it.

use std::io;
use std::sync::Arc;

use foldhash::HashMap;
use h5x_storage::{ReadRange, Storage, Traits};

use super::{Step, Team};
use crate::Result;

/// The key under which the size of the file is kept among ranges.
const SIZE: (u64, usize) = (u64::MAX, 8);

/// Reads that rank 0 makes for all.
#[derive(Default)]
pub(super) enum Relay {
    #[default]
    Off,
    /// For each read its offset, its size and its bytes.
    Recording(Vec<u8>),
    /// By offset and size.
    Replaying(HashMap<(u64, usize), Vec<u8>>),
}

impl Relay {
    fn replaying(mut log: &[u8]) -> Self {
        let next = || {
            let [offset, size]: [u64; 2] = bytemuck::pod_read_unaligned(log.split_off(..16)?);
            let bytes = log.split_off(..size as usize)?;
            Some(((offset, bytes.len()), bytes.to_vec()))
        };
        Self::Replaying(std::iter::from_fn(next).collect())
    }

    fn record(&mut self, offset: u64, bytes: &[u8]) {
        if let Self::Recording(log) = self {
            log.extend_from_slice(bytemuck::bytes_of(&[offset, bytes.len() as u64]));
            log.extend_from_slice(bytes);
        }
    }

    /// Fills `buffer`, if rank 0 has read the same range.
    fn replay(&self, offset: u64, buffer: &mut [u8]) -> bool {
        let Self::Replaying(reads) = self else { return false };
        reads.get(&(offset, buffer.len())).map(|bytes| buffer.copy_from_slice(bytes)).is_some()
    }
}

impl Team {
    /// Runs `work` on rank 0, and then on the others with the bytes that it has read.
    pub(crate) fn relayed<T>(&self, step: Step, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.size() == 1 || !matches!(*self.relay.lock(), Relay::Off) {
            return work();
        }
        if !self.is_leader() {
            *self.relay.lock() = Relay::replaying(&self.accord.spread(step, Ok(Vec::new()))?);
            let result = work();
            *self.relay.lock() = Relay::Off;
            return result;
        }
        *self.relay.lock() = Relay::Recording(Vec::new());
        let result = work();
        let log = match std::mem::take(&mut *self.relay.lock()) {
            Relay::Recording(log) => log,
            _ => Vec::new(),
        };
        self.accord.spread(step, Ok(log)).and(result)
    }

    /// In a writable file, space that is allocated may lie past the end, and reads as zeros.
    fn read(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        match self.data.read_ranges(ranges) {
            Err(error) if self.is_writable && error.kind() == io::ErrorKind::UnexpectedEof => {}
            read => return read,
        }
        let size = self.data.size()?;
        ranges.iter_mut().try_for_each(|ReadRange { offset, buffer }| {
            let stored = size.saturating_sub(*offset).min(buffer.len() as u64);
            let (stored, beyond) = buffer.split_at_mut(stored as usize);
            beyond.fill(0);
            if stored.is_empty() { Ok(()) } else { self.data.read_at(*offset, stored) }
        })
    }

    /// Makes a change that all ranks ask for, once.
    fn on_leader(&self, change: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        if self.is_leader() { self.watch(change()) } else { Ok(()) }
    }
}

/// Every rank reads it, and only rank 0's changes reach it.
#[derive(Debug)]
pub(crate) struct TeamStorage(pub Arc<Team>);

impl Storage for TeamStorage {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        let (team, mut relay) = (&self.0, self.0.relay.lock());
        if ranges.iter_mut().all(|range| relay.replay(range.offset, range.buffer)) {
            return Ok(());
        }
        team.watch(team.read(ranges))?;
        ranges.iter().for_each(|range| relay.record(range.offset, range.buffer));
        Ok(())
    }

    fn size(&self) -> io::Result<u64> {
        let (team, mut relay, mut size) = (&self.0, self.0.relay.lock(), [0; SIZE.1]);
        if !relay.replay(SIZE.0, &mut size) {
            size = team.watch(team.home().size())?.to_ne_bytes();
            relay.record(SIZE.0, &size);
        }
        Ok(u64::from_ne_bytes(size))
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.0.on_leader(|| self.0.data.write_at(offset, bytes))
    }

    fn write_in_order(&self, writes: &[(u64, &[u8])]) -> io::Result<()> {
        self.0.on_leader(|| self.0.data.write_in_order(writes))
    }

    fn settle(&self) -> io::Result<()> {
        self.0.on_leader(|| self.0.data.settle())
    }

    fn set_size(&self, size: u64) -> io::Result<()> {
        self.0.on_leader(|| self.0.home().set_size(size))
    }

    fn sync(&self) -> io::Result<()> {
        self.0.on_leader(|| self.0.home().sync())
    }

    fn traits(&self) -> Traits {
        Traits { needs_caller: true, ..Traits::default() }
    }
}
