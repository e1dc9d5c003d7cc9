//! Finds the redo record of a commit that was cut short, and finishes that commit.

use std::io;
use std::os::fd::RawFd;
use std::sync::atomic::{AtomicBool, Ordering};

use h5x_format::redo::{Patch, RedoRecord};
use h5x_storage::{ReadRange, Storage, Traits};

use super::Overlay;
use super::commit::{read_all, writes_of};
use crate::live::find_trailer;
use crate::{ErrorKind, Result, buffer};

/// The new bytes of `patches`, of which a later one wins.
fn overlay<'a>(patches: impl Iterator<Item = &'a Patch<'a>>) -> Overlay<()> {
    let mut overlay = Overlay::default();
    patches.for_each(|patch| overlay.insert(patch.offset, patch.new, ()));
    overlay
}

/// A commit that was cut short between its first patch and its last.
pub(crate) struct Interrupted {
    record: Vec<u8>,
    end: u64,
    /// Whether some patches are made and some are not.
    pub is_half_made: bool,
}

impl Interrupted {
    /// Looks in a file of `size` bytes for a redo record whose patches are partly made.
    pub(crate) fn find(storage: &dyn Storage, size: u64) -> Result<Option<Self>> {
        let end = find_trailer(storage, size)?.map_or(size, |trailer| trailer.size);
        Ok(Self::at_any_stage(storage, end)?.filter(|commit| commit.is_half_made))
    }

    /// Looks for a redo record that ends at `end`, however many of its patches are made.
    pub(crate) fn at_any_stage(storage: &dyn Storage, end: u64) -> Result<Option<Self>> {
        match Self::read(storage, end) {
            // It is another file's, or its writer has just finished and cut it off.
            Err(error) if error.kind() == ErrorKind::Truncated => Ok(None),
            found => found,
        }
    }

    fn read(storage: &dyn Storage, end: u64) -> Result<Option<Self>> {
        let mut trailer = [0; RedoRecord::TRAILER_SIZE];
        let Some(trailer_start) = end.checked_sub(trailer.len() as u64) else { return Ok(None) };
        storage.read_at(trailer_start, &mut trailer)?;
        let Some(size) = RedoRecord::size_from_trailer(&trailer).filter(|&size| size <= end) else {
            return Ok(None);
        };
        let mut bytes = buffer::zeroed(size)?;
        storage.read_at(end - size, &mut bytes)?;
        // A record that is not whole was never acted on.
        let Ok(RedoRecord(patches)) = RedoRecord::decode(&bytes) else { return Ok(None) };

        let mut present = buffer::zeroed(size / 2)?;
        let places = patches.iter().map(|patch| (patch.offset, patch.new.len()));
        let present = read_all(storage, places, &mut present)?;
        let (mut any_old, mut any_new) = (false, false);
        let (first, last) = (overlay(patches.iter().rev()), overlay(patches.iter()));
        for (patch, present) in patches.iter().zip(present) {
            let [interim, new] = [&first, &last].map(|version| {
                let mut bytes = patch.new.to_vec();
                version.apply(patch.offset, &mut bytes);
                bytes
            });
            for (((old, interim), new), byte) in
                patch.old.iter().zip(&interim).zip(&new).zip(present)
            {
                if byte != old && byte != new && byte != interim {
                    // Another library has written here since.
                    return Ok(None);
                }
                (any_old, any_new) = (any_old || byte != new, any_new || byte != old);
            }
        }
        Ok(Some(Self { record: bytes, end, is_half_made: any_old && any_new }))
    }

    /// The new bytes, by their offset in the file.
    pub(crate) fn patches(&self) -> Result<Overlay<()>> {
        Ok(overlay(RedoRecord::decode(&self.record)?.0.iter()))
    }

    /// Makes the remaining patches, durably.
    pub(crate) fn finish(&self, storage: &dyn Storage) -> Result<()> {
        storage.write_in_order(&writes_of(&RedoRecord::decode(&self.record)?))?;
        Ok(storage.sync()?)
    }

    /// A view of `storage` with every patch made, which leaves it as it is.
    pub(crate) fn finished_view(&self, storage: Box<dyn Storage>) -> Result<Box<dyn Storage>> {
        let patches = self.patches()?;
        let trailer = *self.record.last_chunk().unwrap_or(&[0; _]);
        let (trailer_start, finished) = (self.end - trailer.len() as u64, AtomicBool::new(false));
        Ok(Box::new(Patched { storage, patches, trailer_start, trailer, finished }))
    }
}

#[derive(Debug)]
struct Patched {
    storage: Box<dyn Storage>,
    patches: Overlay<()>,
    trailer_start: u64,
    trailer: [u8; RedoRecord::TRAILER_SIZE],
    /// Whether the commit has ended after all, its writer being a live SWMR writer.
    finished: AtomicBool,
}

impl Patched {
    fn has_record(&self) -> io::Result<bool> {
        let mut present = [0; RedoRecord::TRAILER_SIZE];
        match self.storage.read_at(self.trailer_start, &mut present) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(false),
            read => read.map(|()| present == self.trailer),
        }
    }
}

impl Storage for Patched {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        if !self.finished.load(Ordering::Acquire) {
            self.storage.read_ranges(ranges)?;
            if self.has_record()? {
                ranges.iter_mut().for_each(|range| self.patches.apply(range.offset, range.buffer));
                return Ok(());
            }
            self.finished.store(true, Ordering::Release);
        }
        self.storage.read_ranges(ranges)
    }

    fn size(&self) -> io::Result<u64> {
        self.storage.size()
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

    fn traits(&self) -> Traits {
        self.storage.traits()
    }

    fn descriptor(&self, offset: u64) -> Option<RawFd> {
        self.storage.descriptor(offset)
    }

    fn unlock(&self) -> io::Result<()> {
        self.storage.unlock()
    }
}
