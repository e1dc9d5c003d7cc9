//! Adds rows at the end of a dataset. A few at a time gather in memory first.

use h5x_format::{Dataspace, Dims, Layout, Selection, checked_product};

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
    /// How many more bytes may be added without a further check. It is zero whenever the dataset is
    /// not on the file's list of changed objects.
    room: usize,
}

impl Appended {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    #[inline]
    fn try_push(&mut self, rows: &[u8]) -> bool {
        let fits = (1..=self.room).contains(&rows.len())
            && (rows.len() == self.row_size || rows.len().is_multiple_of(self.row_size));
        if fits {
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
        let shape = longer(space.shape(), (self.rows.len() / self.row_size) as u64);
        Dataspace::new(&shape, space.max_shape()).map_err(Error::invalid)
    }
}

fn longer(shape: &[u64], rows: u64) -> Dims {
    let mut shape = Dims::from_slice(shape);
    shape[0] = shape[0].saturating_add(rows);
    shape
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
        let count = source.count(conversion);
        let size = count.saturating_mul(data.datatype.size as u64);
        file.write_elements(|| {
            let state = &mut *data.state.write();
            let row = state.space.shape().get(1..).and_then(checked_product).filter(|&row| row > 0);
            let Some(row) = row.filter(|&row| count.is_multiple_of(row)) else {
                let message = format!(
                    "{count} elements are not whole rows of shape {:?}",
                    state.space.shape()
                );
                return Err(Error::new(ErrorKind::Shape, message));
            };
            data.check_followable(file, state)?;
            file.mark_changed(&self.node)?;
            if size > state.appended.room as u64 {
                data.store_appended(file, state)?;
                data.make_room(file, state, row);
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
    fn make_room(&self, file: &OpenFile, state: &mut DataState, row: u64) {
        let row_size = row.saturating_mul(self.datatype.size as u64);
        let rows = (GATHERED / row_size).min(state.space.max_shape()[0] - state.space.shape()[0]);
        let accepted = matches!(state.layout, Layout::Chunked(_))
            && self.pipeline.check_encodable().is_ok()
            && self.reshaped(file, state, &longer(state.space.shape(), rows)).is_ok();
        if accepted && rows > 0 {
            (state.appended.row_size, state.appended.room) =
                (row_size as usize, (rows * row_size) as usize);
        }
    }

    /// Writes the rows that have gathered.
    pub(super) fn store_appended(&self, file: &OpenFile, state: &mut DataState) -> Result<()> {
        state.appended.room = 0;
        if state.appended.is_empty() {
            return Ok(());
        }
        self.touch(state);
        let mut rows = std::mem::take(&mut state.appended.rows);
        let count = (rows.len() / state.appended.row_size) as u64;
        let shape = longer(state.space.shape(), count);
        let stored = self.resize(file, state, &shape).and_then(|()| {
            let mut provider = Provider::stored(&rows, self.datatype.size);
            self.write_stored(
                file,
                state,
                Request::Selection(&last_rows(&shape, count)),
                &mut provider,
            )
        });
        rows.clear();
        state.appended.rows = rows;
        // These rows were reported as written.
        file.or_give_up(stored)
    }
}
