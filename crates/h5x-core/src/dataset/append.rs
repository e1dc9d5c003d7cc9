//! Adds rows at the end of a dataset. A few at a time gather in memory first, also where a program
//! resizes the dataset and then writes the new rows.

use std::mem::take;

use h5x_format::{Dataspace, Dims, Layout, Selection, Span, checked_product};

use super::node::DataState;
use super::{Dataset, DatasetNode};
use crate::file::OpenFile;
use crate::transfer::{Provider, Request, beyond};
use crate::{Conversion, Error, ErrorKind, Result, Source};

/// How many bytes of rows gather before they are written.
const GATHERED: u64 = 128 << 10;

/// Rows that follow the dataset's stored shape, in stored form.
#[derive(Default)]
pub(super) struct Appended {
    rows: Vec<u8>,
    row_size: usize,
    /// How many rows follow `rows` that a resize added, and that are not written yet.
    blank: u64,
    /// How many rows there are, the blank ones included.
    count: u64,
    /// How many more bytes may be added without a further check. It is zero whenever the dataset is
    /// not on the file's list of changed objects.
    room: usize,
}

impl Appended {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Makes the next change take the checked way.
    pub(super) fn close(&mut self) {
        self.room = 0;
    }

    #[inline]
    fn try_push(&mut self, rows: &[u8]) -> bool {
        let fits = (1..=self.room).contains(&rows.len())
            && self.blank == 0
            && (rows.len() == self.row_size || rows.len().is_multiple_of(self.row_size));
        if fits {
            self.count +=
                if rows.len() == self.row_size { 1 } else { (rows.len() / self.row_size) as u64 };
            self.room -= rows.len();
            self.rows.extend_from_slice(rows);
        }
        fits
    }

    /// `space` with these rows added.
    pub(super) fn extend(&self, space: &Dataspace) -> Result<Dataspace> {
        if self.is_empty() {
            return Ok(space.clone());
        }
        let shape = longer(space.shape(), self.count);
        Dataspace::new(&shape, space.max_shape()).map_err(Error::invalid)
    }
}

impl DataState {
    /// How many rows `shape` has more than the dataset, if that is the only difference.
    #[inline]
    pub(super) fn added_rows(&self, shape: &[u64]) -> Option<u64> {
        let ((new, row), (old, own_row)) =
            (shape.split_first()?, self.space.shape().split_first()?);
        new.checked_sub(old + self.appended.count)
            .filter(|&rows| rows > 0 && row.iter().eq(own_row))
    }

    /// Takes on `shape`, if that only adds rows for which there is room.
    #[inline]
    pub(super) fn try_grow(&mut self, shape: &[u64]) -> bool {
        let Some(rows) = self.added_rows(shape) else { return false };
        let appended = &mut self.appended;
        let size = rows.saturating_mul(appended.row_size as u64);
        let fits = (1..=appended.room as u64).contains(&size);
        if fits {
            appended.room -= size as usize;
            (appended.blank, appended.count) = (appended.blank + rows, appended.count + rows);
        }
        fits
    }

    /// Takes `rows`, if `spans` select just the first of the blank rows.
    #[inline]
    pub(super) fn try_fill(&mut self, spans: &[Span], rows: &[u8]) -> bool {
        let (appended, shape) = (&mut self.appended, self.space.shape());
        if appended.blank == 0 || spans.len() != shape.len() {
            return false;
        }
        let is_range = |span: &Span, start, length| {
            (span.start, span.len()) == (start, length)
                && (span.count == 1 || span.stride == span.block)
        };
        let count = spans[0].len();
        let fits = count <= appended.blank
            && is_range(&spans[0], shape[0] + appended.count - appended.blank, count)
            && spans[1..].iter().zip(&shape[1..]).all(|(span, &dim)| is_range(span, 0, dim))
            && rows.len() == count as usize * appended.row_size;
        if fits {
            appended.blank -= count;
            appended.rows.extend_from_slice(rows);
        }
        fits
    }
}

fn longer(shape: &[u64], rows: u64) -> Dims {
    let mut shape = Dims::from_slice(shape);
    shape[0] = shape[0].saturating_add(rows);
    shape
}

/// The elements in a row, if there are any.
fn row_length(space: &Dataspace) -> Option<u64> {
    space.shape().get(1..).and_then(checked_product).filter(|&row| row > 0)
}

/// The last `rows` rows of `shape`.
fn last_rows(shape: &[u64], rows: u64) -> Selection {
    beyond(shape, 0, shape[0] - rows)
}

impl Dataset {
    /// Grows the first dimension by as many rows as `source` has, and writes them there.
    ///
    /// If it fails, the dataset keeps its shape.
    #[inline]
    pub fn append(&self, conversion: &Conversion, source: Source<'_>) -> Result<()> {
        if let Some(rows) = source.as_stored(self.datatype(), conversion)
            && self.data.state.write().appended.try_push(rows)
        {
            return Ok(());
        }
        self.located(|| self.append_checked(conversion, source))
    }

    fn append_checked(&self, conversion: &Conversion, source: Source<'_>) -> Result<()> {
        let (file, data) = (&self.file().0, &*self.data);
        if self.file().team().is_some() {
            let message = "ranks add rows by resizing the dataset, and then writing";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let count = source.count(conversion);
        let size = count.saturating_mul(data.datatype.size as u64);
        file.write_elements(|| {
            let state = &mut *data.state.write();
            let Some(row) = row_length(&state.space).filter(|&row| count.is_multiple_of(row))
            else {
                let message = format!(
                    "{count} elements are not whole rows of shape {:?}",
                    state.space.shape()
                );
                return Err(Error::new(ErrorKind::Shape, message));
            };
            data.check_followable(file, state)?;
            file.mark_changed(&self.node)?;
            if size > state.appended.room as u64 || state.appended.blank > 0 {
                data.store_appended(file, state)?;
                data.make_room(file, state);
            }
            if size <= state.appended.room as u64 && !conversion.keeps_background() {
                state.appended.try_push(&source.provide_all(
                    file,
                    &data.datatype,
                    conversion,
                    count,
                )?);
                return Ok(());
            }
            data.store_appended(file, state)?;
            data.touch(state);
            let old = Dims::from_slice(state.space.shape());
            let shape = longer(&old, count / row);
            data.resize(file, state, &shape)?;
            let written =
                self.write_selection(state, &last_rows(&shape, count / row), conversion, source);
            written.or_else(|error| data.resize(file, state, &old).and(Err(error)))
        })
    }
}

impl DatasetNode {
    /// Lets as many rows gather as are sure to be accepted later.
    pub(super) fn make_room(&self, file: &OpenFile, state: &mut DataState) {
        let Some(row) = row_length(&state.space) else { return };
        let row_size = row.saturating_mul(self.datatype.size as u64);
        let rows = (GATHERED / row_size).min(state.space.max_shape()[0] - state.space.shape()[0]);
        let accepted = matches!(state.layout, Layout::Chunked(_))
            && file.store.team().is_none()
            && self.pipeline.check_encodable().is_ok()
            && self.reshaped(file, state, &longer(state.space.shape(), rows)).is_ok();
        if accepted && rows > 0 {
            (state.appended.row_size, state.appended.room) =
                (row_size as usize, (rows * row_size) as usize);
        }
    }

    /// Writes the rows that have gathered.
    pub(super) fn store_appended(&self, file: &OpenFile, state: &mut DataState) -> Result<()> {
        state.appended.close();
        if state.appended.is_empty() {
            return Ok(());
        }
        self.touch(state);
        let mut rows = take(&mut state.appended.rows);
        let (count, blank) = (take(&mut state.appended.count), take(&mut state.appended.blank));
        let mut written = Dims::from_slice(state.space.shape());
        let shape = longer(&written, count);
        let mut start = Dims::from_elem(0, shape.len());
        (start[0], written[0]) = (written[0], count - blank);
        let stored = self.resize(file, state, &shape).and_then(|()| {
            if rows.is_empty() {
                return Ok(());
            }
            let mut provider = Provider::stored(&rows, self.datatype.size);
            self.write_stored(
                file,
                state,
                Request::Selection(&Selection::slab(&start, &written)),
                &mut provider,
            )
        });
        rows.clear();
        state.appended.rows = rows;
        // These rows were reported as written.
        file.or_give_up(stored)
    }
}
