//! Follows a growing dataset, and prints what it gains.

use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use h5x_core::format::{Datatype, Dims};
use h5x_core::{ErrorKind, File, LayoutKind, Live, OpenOptions, Result};

use crate::export::{self, Format, export};
use crate::subset::Subset;
use crate::text::Diagnostic;

/// Some file systems record a time of change only to this.
const TIME_STEP: Duration = Duration::from_secs(2);

/// What is followed, and how it is printed.
#[derive(Clone, Debug)]
pub struct Options {
    /// The members of a compound that are printed; all, if there are none.
    pub members: Vec<Vec<u8>>,
    /// The format of the rows, which is a text format. `None` prints each new shape instead.
    pub format: Option<Format>,
    /// How elements become rows.
    pub rows: export::Options,
    /// How many of the rows that are there at the start are printed.
    pub last: u64,
    /// The pause between two looks at the file.
    pub interval: Duration,
    /// Whether a missing file or dataset is waited for.
    pub waits: bool,
    /// Whether to end once the file has no writer.
    pub until_closed: bool,
    /// How the file reaches others.
    pub access: OpenOptions,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            members: Vec::new(),
            format: Some(Format::Csv),
            rows: export::Options::default(),
            last: 10,
            interval: Duration::from_millis(200),
            waits: false,
            until_closed: false,
            access: OpenOptions { live: Live::Always, ..OpenOptions::default() },
        }
    }
}

/// Follows `subset`, which is a dataset's path and perhaps a slice, in the file at `path`.
pub fn watch(
    path: &Path,
    subset: &[u8],
    options: &Options,
    out: &mut (dyn Write + Send),
    diagnose: &mut dyn FnMut(Diagnostic),
) -> Result<()> {
    let mut watcher = Watcher { options, out, diagnose, seen: None, columns: None };
    let mut read_at = None;
    loop {
        let stamp = Stamp::of(path).filter(|_| !options.until_closed);
        if stamp.is_none() || stamp != read_at {
            // Between looks the file is closed, so that its writer keeps nothing for us.
            let look = File::open_with(path, &options.access).and_then(|file| {
                let subset = Subset::open(&file, subset)?.with_members(&options.members)?;
                watcher.print_news(&subset)?;
                let is_own = subset.dataset().layout_kind() == LayoutKind::Chunked
                    && subset.dataset().file().id() == file.id();
                Ok((is_own, file.has_writer()))
            });
            match look {
                Ok((_, false)) if options.until_closed => return Ok(()),
                Ok((is_own, _)) => read_at = stamp.filter(|_| is_own),
                Err(error) if watcher.outwaits(error.kind()) => {}
                Err(error) => return Err(error),
            }
        }
        std::thread::sleep(options.interval);
    }
}

/// What any change of a local file changes.
#[derive(PartialEq)]
struct Stamp(u64, u64, SystemTime);

impl Stamp {
    /// There is none while a further change could still get the same time.
    fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        let modified = metadata.modified().ok()?;
        (modified.elapsed().ok()? > TIME_STEP)
            .then(|| Self(metadata.ino(), metadata.len(), modified))
    }
}

struct Watcher<'a> {
    options: &'a Options,
    out: &'a mut (dyn Write + Send),
    diagnose: &'a mut dyn FnMut(Diagnostic),
    /// The dataset's type and shape at the last look.
    seen: Option<(Datatype, Dims)>,
    /// What the last line of names depended on: whether rows have indices, and a matrix's width.
    columns: Option<(bool, Option<u64>)>,
}

impl Watcher<'_> {
    fn outwaits(&self, kind: ErrorKind) -> bool {
        match kind {
            ErrorKind::Outdated => true,
            // The file is being replaced, or libhdf5 has it for a while.
            ErrorKind::NotHdf5 | ErrorKind::Locked => self.options.waits || self.seen.is_some(),
            ErrorKind::NotFound => self.options.waits,
            _ => false,
        }
    }

    fn print_news(&mut self, subset: &Subset) -> Result<()> {
        let (dataset, space) = (subset.dataset(), subset.dataset().space()?);
        let shape = Dims::from_slice(space.shape());
        if shape.is_empty()
            || matches!(dataset.layout_kind(), LayoutKind::Compact | LayoutKind::Contiguous)
        {
            return Err(subset.error(ErrorKind::WrongKind, "it is not chunked, so it cannot grow"));
        }
        let old = match &self.seen {
            Some((datatype, old)) if (datatype, old.len()) == (subset.datatype(), shape.len()) => {
                if *old == shape {
                    return Ok(());
                }
                old.clone()
            }
            Some(_) => {
                self.warn(subset, "another dataset has taken its place".into());
                self.columns = None;
                Dims::from_elem(0, shape.len())
            }
            None => {
                let can_grow =
                    shape.iter().zip(space.max_shape()).position(|(now, most)| now < most);
                let (mut old, axis) = (shape.clone(), can_grow.unwrap_or(0));
                old[axis] = old[axis].saturating_sub(self.options.last);
                old
            }
        };
        match self.options.format {
            Some(format) => {
                if shape.iter().zip(&old).any(|(now, before)| now < before) {
                    self.warn(subset, format!("it has shrunk from {old:?} to {shape:?}"));
                }
                self.print_rows(subset, &old, format)?;
            }
            None => writeln!(self.out, "{shape:?}").and_then(|()| self.out.flush())?,
        }
        self.seen = Some((subset.datatype().clone(), shape));
        Ok(())
    }

    fn print_rows(&mut self, subset: &Subset, old: &[u64], format: Format) -> Result<()> {
        let first_axis = subset.axes().next().map_or(0, |axis| axis.dimension);
        for (dimension, part) in subset.outside(old) {
            // New columns of old rows need their indices.
            let long = self.options.rows.long || dimension > first_axis;
            let width = if let ([_, width], false) = (&part.shape()[..], long) {
                Some(*width)
            } else {
                None
            };
            let has_names = self.columns.replace((long, width)) == Some((long, width));
            let without_header = self.options.rows.without_header || has_names;
            let rows = export::Options { long, without_header, ..self.options.rows.clone() };
            export(&part, format, &rows, self.out)?;
        }
        Ok(())
    }

    fn warn(&mut self, subset: &Subset, message: String) {
        let warning = subset.error(ErrorKind::Shape, message);
        (self.diagnose)(Diagnostic::Warning(warning.to_string()));
    }
}
