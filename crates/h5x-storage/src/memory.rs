use std::io;
use std::sync::Arc;

use bytes::Bytes;
use parking_lot::RwLock;

use crate::{ReadRange, Storage};

/// Bytes in memory that can be written. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Memory(Arc<RwLock<Vec<u8>>>);

impl Memory {
    /// A copy of the bytes.
    pub fn to_vec(&self) -> Vec<u8> {
        self.0.read().clone()
    }
}

impl From<Vec<u8>> for Memory {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Arc::new(RwLock::new(bytes)))
    }
}

impl Storage for Memory {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        copy_ranges(&self.0.read(), ranges)
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.0.read().len() as u64)
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let mut content = self.0.write();
        let end = offset.saturating_add(bytes.len() as u64);
        if end > content.len() as u64 {
            resize(&mut content, end)?;
        }
        content[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    fn set_size(&self, size: u64) -> io::Result<()> {
        resize(&mut self.0.write(), size)
    }

    fn sync(&self) -> io::Result<()> {
        Ok(())
    }
}

/// Bytes in memory that are only read, and never copied as a whole.
#[derive(Clone, Debug)]
pub struct ReadOnlyMemory(pub Bytes);

impl Storage for ReadOnlyMemory {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        copy_ranges(&self.0, ranges)
    }

    fn head(&self, _wanted: usize) -> io::Result<Bytes> {
        Ok(self.0.clone())
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.0.len() as u64)
    }

    fn write_at(&self, _offset: u64, _bytes: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::ReadOnlyFilesystem.into())
    }

    fn set_size(&self, _size: u64) -> io::Result<()> {
        Err(io::ErrorKind::ReadOnlyFilesystem.into())
    }

    fn sync(&self) -> io::Result<()> {
        Ok(())
    }
}

fn copy_ranges(content: &[u8], ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
    for ReadRange { offset, buffer } in ranges {
        let source =
            usize::try_from(*offset).ok().and_then(|at| content.get(at..)?.get(..buffer.len()));
        buffer.copy_from_slice(source.ok_or(io::ErrorKind::UnexpectedEof)?);
    }
    Ok(())
}

fn resize(content: &mut Vec<u8>, size: u64) -> io::Result<()> {
    let size = usize::try_from(size).map_err(|_| io::ErrorKind::OutOfMemory)?;
    content.try_reserve(size.saturating_sub(content.len()))?;
    content.resize(size, 0);
    Ok(())
}
