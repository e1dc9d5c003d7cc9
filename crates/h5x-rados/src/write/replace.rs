//! Replaces a file's content in one step, although RADOS cannot rename.
//!
//! The new content is stored past the old, and the first object's window then moves to it. Copying
//! it to the start can be repeated by any later writer.

use std::io;
use std::ops::Range;

use h5x_storage::{ReadRange, Storage};

use super::Writer;
use crate::layout::REQUEST_SIZE;
use crate::read::Version;

/// HDF5's signature lies at 0, or at a power of two from this one on.
const FIRST_USER_BLOCK: u64 = 512;

impl Writer {
    /// Gives the file the bytes of `source`. Until that has happened, it keeps its own.
    pub(crate) fn replace(&mut self, source: &dyn Storage) -> io::Result<()> {
        self.close_window()?;
        let staged = self.stage(source);
        staged.and(self.close_window())
    }

    fn stage(&mut self, source: &dyn Storage) -> io::Result<()> {
        let (old, new, set) = (self.size, source.size()?, self.layout.set_size());
        let start = if old.min(new) == 0 { 0 } else { old.max(new).div_ceil(set) * set };
        let end = start.saturating_add(new);
        self.show(0..old)?;
        self.set_size(end.max(old))?;
        self.sync()?;
        self.fill(start..end, |offset, buffer| source.read_at(offset, buffer))?;
        self.show(start..end)
    }

    /// Makes the window's bytes the only ones. Nothing else may change a file that has a window.
    pub(crate) fn close_window(&mut self) -> io::Result<()> {
        let Some(Range { start, end }) = self.window.clone() else { return Ok(()) };
        let (size, objects, epoch) = (end - start, self.objects.clone(), self.epoch().to_owned());
        if start > 0 {
            let staged = Version { layout: self.layout, start, epoch: Some(epoch) };
            // Otherwise libhdf5 could take what is left of the old content for a whole file.
            let places = (FIRST_USER_BLOCK.ilog2()..=start.ilog2()).map(|power| 1 << power);
            let places = [0].into_iter().chain(places.filter(|&place| place < start));
            self.write_in_order(&places.map(|place| (place, &[0][..])).collect::<Vec<_>>())?;
            self.await_writes()?;
            self.attempt(|this| this.trim(0, 0..this.layout.first_unfilled(start)))?;
            self.fill(0..size, |offset, buffer| {
                staged.read(&objects, &mut [ReadRange { offset, buffer }])
            })?;
            self.show(0..size)?;
        }
        self.set_size(size)?;
        self.window = None;
        self.attempt(|this| this.publish(size))
    }

    fn show(&mut self, window: Range<u64>) -> io::Result<()> {
        self.attempt(|this| {
            this.drain()?;
            this.window = Some(window);
            this.publish(this.size)
        })
    }

    /// Writes what `read` gives to `place`.
    ///
    /// libradosstriper knows no window. The blocks where HDF5 looks for its signature therefore go
    /// only once all later ones are there.
    fn fill(
        &mut self,
        place: Range<u64>,
        read: impl Fn(u64, &mut [u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let (size, mut buffer) = (place.end - place.start, Vec::new());
        let offsets = (0..size.div_ceil(REQUEST_SIZE as u64)).map(|it| it * REQUEST_SIZE as u64);
        let may_sign = |offset: &u64| offset.count_ones() <= 1;
        let plain = offsets.clone().filter(|offset| !may_sign(offset));
        plain.chain(offsets.rev().filter(may_sign)).try_for_each(|offset| {
            buffer.resize((size - offset).min(REQUEST_SIZE as u64) as usize, 0);
            read(offset, &mut buffer)?;
            if may_sign(&offset) {
                self.await_writes()?;
            }
            self.write(place.start + offset, &buffer)
        })
    }
}
