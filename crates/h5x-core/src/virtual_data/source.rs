//! Opens a source dataset, and turns positions in a mapping into runs of that dataset.

use std::fmt;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use h5x_format::{Dims, RunMap, VirtualMapping, checked_product};

use super::resolve::Part;
use super::route::{Batch, Place, Visit};
use crate::file::LinkedBy;
use crate::file_name::as_path;
use crate::transfer::{Purpose, Run};
use crate::{Dataset, Error, ErrorKind, File, Policy, Result, printable};

/// Where a source dataset is.
#[derive(Clone, Debug)]
pub(super) struct SourceName {
    pub(super) file: Vec<u8>,
    pub(super) dataset: Vec<u8>,
    pub(super) prefix: Option<PathBuf>,
}

impl SourceName {
    /// Opens the source for reading, unless it or its file is missing.
    pub(super) fn find(&self, from: &File) -> Result<Option<Dataset>> {
        Ok(self.open(from, Purpose::Read)?.map(|opened| opened.dataset))
    }

    pub(super) fn open(&self, from: &File, purpose: Purpose) -> Result<Option<Opened>> {
        let (by, mut edited) = (LinkedBy::VirtualDataset, Edited(None));
        let prefixed = self.below_prefix();
        let file = match (prefixed.as_deref().unwrap_or(&self.file), purpose) {
            (VirtualMapping::SAME_FILE, _) => Ok(from.clone()),
            (name, Purpose::Read) => from.open_linked(name, by),
            (name, Purpose::Write) => {
                from.edit_linked(name, by).inspect(|file| edited.0 = Some(file.clone()))
            }
        };
        match file.and_then(|file| file.root()?.dataset(&self.dataset)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            found => Ok(Some(Opened { dataset: found?, edited })),
        }
    }

    /// The file's absolute name, if it is found through the prefix.
    fn below_prefix(&self) -> Option<Vec<u8>> {
        let (prefix, name) = (self.prefix.as_ref()?, as_path(&self.file));
        let has_moved = name.is_absolute() && !name.exists();
        let path = prefix.join(name.file_name().filter(|_| has_moved).map_or(name, Path::new));
        let path = std::path::absolute(path).ok().filter(|path| path.is_file())?;
        Some(path.into_os_string().into_vec())
    }

    pub(super) fn missing(&self) -> Error {
        Error::new(ErrorKind::NotFound, format!("the source {self} is missing"))
    }
}

/// A source that is in use.
pub(super) struct Opened {
    dataset: Dataset,
    edited: Edited,
}

/// A file that was opened only to write to a source in it.
struct Edited(Option<File>);

impl Edited {
    fn close(&mut self) -> Result<()> {
        self.0.take().map_or(Ok(()), |file| file.close())
    }
}

impl Drop for Edited {
    fn drop(&mut self) {
        // A file is still open here only after an error, which the caller gets.
        if !std::thread::panicking() {
            let _ = self.close();
        }
    }
}

impl fmt::Display for SourceName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", printable(&self.dataset))?;
        match &self.file[..] {
            VirtualMapping::SAME_FILE => Ok(()),
            file => write!(f, " in \"{}\"", printable(file)),
        }
    }
}

/// A part's source dataset, and the runs gathered for it.
pub(super) struct OpenSource<'a> {
    part: &'a Part,
    dataset: Dataset,
    edited: Edited,
    missing: Policy,
    shape: Dims,
    /// The shape, widened to hold the part's selection. `map` gives offsets in it.
    room: Dims,
    map: RunMap<'a>,
    /// The elements that the source has for the part.
    count: u64,
    inside: Batch,
    outside: Batch,
}

impl<'a> OpenSource<'a> {
    pub(super) fn new(part: &'a Part, opened: Opened, missing: Policy) -> Result<Self> {
        let Opened { dataset, edited } = opened;
        let space = dataset.space()?;
        let shape = Dims::from_slice(space.shape());
        let mut room = shape.clone();
        let ends = part.source.bounds(&shape).unwrap_or_default().1;
        room.iter_mut().zip(ends).for_each(|(size, end)| *size = end.max(*size));
        part.source.check(&room).map_err(|complaint| {
            Error::new(ErrorKind::Shape, format!("in the source {}, {complaint}", part.name))
        })?;
        let map = RunMap::new(&part.source, &room);
        let count = if space.is_null() { 0 } else { map.count() };
        let (inside, outside) = Default::default();
        Ok(Self { part, dataset, edited, missing, shape, room, map, count, inside, outside })
    }

    /// Adds `length` elements from `position` in the part's target on.
    #[inline]
    pub(super) fn add(
        &mut self,
        mut position: u64,
        mut index: u64,
        length: u64,
        visit: &mut Visit<'_>,
    ) -> Result<()> {
        let Some((used, whole)) = self.part.used else {
            return self.add_selected(position, index, length, visit);
        };
        let end = position + length;
        while position < end {
            let (within, left) = (position % used, end - position);
            let (first, length) =
                ((position / used).saturating_mul(whole), (used - within).min(left));
            self.add_selected(first.saturating_add(within), index, length, visit)?;
            (position, index) = (position + length, index + length);
        }
        Ok(())
    }

    /// Adds `length` elements from `position` in the part's source selection on.
    #[inline]
    fn add_selected(
        &mut self,
        position: u64,
        mut index: u64,
        length: u64,
        visit: &mut Visit<'_>,
    ) -> Result<()> {
        let present = self.count.saturating_sub(position).min(length);
        if present < length {
            self.add_outside(index + present, length - present, visit)?;
        }
        let fits = self.shape == self.room;
        if let Some(start) = self.map.contiguous_start().filter(|_| fits && present > 0) {
            let run = Run { offset: start + position, index, length: present };
            return self.inside.push(run, Place::Source(&self.dataset, &self.shape), visit);
        }
        for (offset, length) in self.map.runs(position, present) {
            if fits {
                self.inside.push(
                    Run { offset, index, length },
                    Place::Source(&self.dataset, &self.shape),
                    visit,
                )?;
            } else {
                self.add_from_room(Run { offset, index, length }, visit)?;
            }
            index += length;
        }
        Ok(())
    }

    /// Adds a run whose offset is in `room`, of which the source has only a corner.
    #[cold]
    fn add_from_room(&mut self, mut run: Run, visit: &mut Visit<'_>) -> Result<()> {
        // Dimensions after the last that differs can be taken as one.
        let last =
            (0..self.room.len()).rfind(|&dim| self.room[dim] != self.shape[dim]).unwrap_or(0);
        let [room_row, row] =
            [&self.room, &self.shape].map(|dims| checked_product(&dims[last..]).unwrap_or(0));
        while run.length > 0 {
            let (mut rest, within) = (run.offset / room_row, run.offset % room_row);
            let (mut offset, mut pitch, mut present) = (within, row, row.saturating_sub(within));
            for dim in (0..last).rev() {
                let coordinate = rest % self.room[dim];
                present *= u64::from(coordinate < self.shape[dim]);
                (rest, offset) = (rest / self.room[dim], offset + coordinate * pitch);
                pitch *= self.shape[dim];
            }
            let length = run.length.min(if present > 0 { present } else { room_row - within });
            if present > 0 {
                let inside = Run { offset, index: run.index, length };
                self.inside.push(inside, Place::Source(&self.dataset, &self.shape), visit)?;
            } else {
                self.add_outside(run.index, length, visit)?;
            }
            run.take(length);
        }
        Ok(())
    }

    #[cold]
    fn add_outside(&mut self, index: u64, length: u64, visit: &mut Visit<'_>) -> Result<()> {
        if self.missing == Policy::Strict {
            let (name, shape) = (&self.part.name, &self.shape[..]);
            let message = format!("the source {name} has the shape {shape:?}, less than is mapped");
            return Err(Error::new(ErrorKind::Shape, message));
        }
        self.outside.push(
            Run { offset: 0, index, length },
            Place::BeyondSource(&self.dataset),
            visit,
        )
    }

    pub(super) fn finish(mut self, visit: &mut Visit<'_>) -> Result<()> {
        self.inside.flush(Place::Source(&self.dataset, &self.shape), visit)?;
        self.outside.flush(Place::BeyondSource(&self.dataset), visit)?;
        self.edited.close()
    }
}
