//! Stages crashes and failed writes, for tests of what a writer leaves behind.

use std::io;
use std::num::NonZeroU32;
use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;

use crate::{ReadRange, Storage};

/// A call that changes a storage, or what a power cut would leave of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operation {
    /// [`Storage::write_at`], with its offset.
    Write(u64, Bytes),
    /// [`Storage::set_size`].
    Resize(u64),
    /// [`Storage::sync`].
    Sync,
}

impl Operation {
    /// The unit in which a power cut or a full disk tears a write.
    pub const SECTOR: NonZeroU32 = NonZeroU32::new(512).unwrap();
    /// The unit in which a kill does.
    pub const PAGE: NonZeroU32 = NonZeroU32::new(4096).unwrap();

    /// Makes the call on `storage`.
    pub fn apply(&self, storage: &dyn Storage) -> io::Result<()> {
        match self {
            Self::Write(offset, bytes) => storage.write_at(*offset, bytes),
            Self::Resize(size) => storage.set_size(*size),
            Self::Sync => storage.sync(),
        }
    }

    /// The parts into which a crash can tear the call: a write at each multiple of `unit`.
    pub fn torn(&self, unit: NonZeroU32) -> Vec<Self> {
        let Self::Write(offset, bytes) = self else { return vec![self.clone()] };
        let (unit, mut offset, mut rest) = (u64::from(unit.get()), *offset, bytes.clone());
        let mut parts = Vec::new();
        while !rest.is_empty() {
            let size = (unit - offset % unit).min(rest.len() as u64);
            parts.push(Self::Write(offset, rest.split_to(size as usize)));
            offset += size;
        }
        parts
    }
}

/// A wrapper that records every [`Operation`], and can make one fail. Clones share the record.
///
/// A kill leaves any prefix of the record. A power cut leaves all up to a sync, and any parts of
/// what follows before the next.
#[derive(Clone, Debug)]
pub struct Faulty<S> {
    inner: S,
    record: Arc<Mutex<Vec<Operation>>>,
    failure: Option<usize>,
}

impl<S: Storage> Faulty<S> {
    /// Wraps `inner`.
    pub fn new(inner: S) -> Self {
        Self { inner, record: Arc::default(), failure: None }
    }

    /// Makes the operation with this number, counted from 0, find the disk full. A write stores
    /// the first half of its sectors. Later operations succeed, as if someone had made room.
    pub fn failing_at(self, number: usize) -> Self {
        Self { failure: Some(number), ..self }
    }

    /// The number of operations so far.
    pub fn count(&self) -> usize {
        self.record.lock().len()
    }

    /// The operations so far, one that failed included.
    pub fn operations(&self) -> Vec<Operation> {
        self.record.lock().clone()
    }

    fn run(&self, operation: Operation) -> io::Result<()> {
        let mut record = self.record.lock();
        let fails = self.failure == Some(record.len());
        record.push(operation.clone());
        if !fails {
            return operation.apply(&self.inner);
        }
        let sectors = operation.torn(Operation::SECTOR);
        sectors[..sectors.len() / 2].iter().try_for_each(|sector| sector.apply(&self.inner))?;
        Err(io::ErrorKind::StorageFull.into())
    }
}

impl<S: Storage> Storage for Faulty<S> {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        self.inner.read_ranges(ranges)
    }

    fn size(&self) -> io::Result<u64> {
        self.inner.size()
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.run(Operation::Write(offset, Bytes::copy_from_slice(bytes)))
    }

    fn set_size(&self, size: u64) -> io::Result<()> {
        self.run(Operation::Resize(size))
    }

    fn publish(&self) -> io::Result<()> {
        self.inner.publish()
    }

    fn sync(&self) -> io::Result<()> {
        self.run(Operation::Sync)
    }

    fn admit_readers(&self) -> io::Result<()> {
        self.inner.admit_readers()
    }

    fn unlock(&self) -> io::Result<()> {
        self.inner.unlock()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Memory;

    #[test]
    fn a_write_tears_at_multiples_of_the_unit_in_the_file() {
        let write = |offset, bytes: &'static str| Operation::Write(offset, bytes.into());
        let parts = write(3, "abcdefg").torn(4.try_into().unwrap());
        assert_eq!(parts, [write(3, "a"), write(4, "bcde"), write(8, "fg")]);
    }

    #[test]
    fn only_the_chosen_operation_fails_and_all_are_recorded() {
        let memory = Memory::default();
        let storage = Faulty::new(memory.clone()).failing_at(1);
        storage.set_size(1).unwrap();
        assert_eq!(storage.write_at(510, b"abcd").unwrap_err().kind(), io::ErrorKind::StorageFull);
        storage.sync().unwrap();
        assert_eq!(memory.to_vec(), [&[0; 510][..], b"ab"].concat());
        let write = Operation::Write(510, "abcd".into());
        assert_eq!(storage.operations(), [Operation::Resize(1), write, Operation::Sync]);
    }
}
