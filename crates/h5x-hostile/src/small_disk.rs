//! A disk that is soon full, since a file's settings can make a small edit write any amount.

use std::io;

use h5x_core::storage::{Memory, ReadRange, Storage};

const CAPACITY: u64 = 2 << 20;

#[derive(Debug, Default)]
pub(crate) struct SmallDisk(pub Memory);

fn check_room(end: u64) -> io::Result<()> {
    if end <= CAPACITY { Ok(()) } else { Err(io::ErrorKind::StorageFull.into()) }
}

impl Storage for SmallDisk {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        self.0.read_ranges(ranges)
    }

    fn size(&self) -> io::Result<u64> {
        self.0.size()
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        check_room(offset.saturating_add(bytes.len() as u64))?;
        self.0.write_at(offset, bytes)
    }

    fn set_size(&self, size: u64) -> io::Result<()> {
        check_room(size).and_then(|()| self.0.set_size(size))
    }

    fn sync(&self) -> io::Result<()> {
        Ok(())
    }
}
