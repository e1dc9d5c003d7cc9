//! The one path that every read and write takes.
//!
//! A request is cut into runs, per chunk if the dataset has chunks. Tasks then fetch and unfilter
//! the stored bytes in parallel, and hand runs to the memory side, which converts and places them.

pub(crate) mod cache;
mod chunk_copy;
mod chunk_in_place;
mod chunk_plan;
mod chunk_read;
mod chunk_resize;
mod chunk_view;
mod chunk_write;
pub(crate) mod contiguous;
pub(crate) mod direct;
mod disjoint;
mod memory;
mod parcel;
mod read_ahead;
mod scratch;
mod shared_chunks;
mod shared_in_place;
mod shared_read;
mod shares;
mod sieve;
mod source;
mod target;
mod unwritten;
mod worker;

use h5x_format::Selection;

pub(crate) use self::chunk_copy::StoredChunk;
pub(crate) use self::chunk_read::Tools;
pub(crate) use self::chunk_resize::beyond;
pub(crate) use self::chunk_view::ChunkView;
pub(crate) use self::chunk_write::{BUFFERED_CHUNK_BUDGET, ChunkChanges, ChunkWriter};
pub(crate) use self::direct::Gatherer;
pub(crate) use self::read_ahead::{ReadAhead, only_run};
pub(crate) use self::shares::{Part, Places};
pub(crate) use self::source::Provider;
pub use self::source::Source;
pub(crate) use self::target::Receiver;
pub use self::target::Target;
use crate::Result;

/// The most runs that are planned at once, which bounds the memory of any selection.
const RUNS_PER_BATCH: usize = 1 << 18;

/// Elements that follow each other both in the dataset and in the request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    /// The first element's row-major position in the dataset or chunk.
    pub offset: u64,
    /// Its position in the request.
    pub index: u64,
    pub length: u64,
}

impl Run {
    #[inline]
    pub(crate) fn end(&self) -> u64 {
        self.offset + self.length
    }

    /// Where the run is among elements of `size` bytes.
    #[inline]
    pub(crate) fn bytes(&self, size: u64) -> std::ops::Range<usize> {
        (self.offset * size) as usize..(self.end() * size) as usize
    }

    /// Cuts off the first `length` elements, or all if there are fewer.
    #[inline]
    pub(crate) fn take(&mut self, length: u64) -> Self {
        let front = Self { length: length.min(self.length), ..*self };
        *self = Self {
            offset: front.end(),
            index: self.index + front.length,
            length: self.length - front.length,
        };
        front
    }
}

/// What other files are opened for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    Read,
    Write,
}

/// The elements of a dataset to transfer. They lie inside it, and no two have the same index.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Request<'a> {
    Selection(&'a Selection),
    Runs(&'a [Run]),
}

impl Request<'_> {
    /// Whether no element can occur twice.
    pub(crate) fn is_distinct(self) -> bool {
        matches!(self, Self::Selection(selection) if !matches!(selection, Selection::Points(_)))
    }

    /// Calls `f` with each run, in the order of the request.
    pub(crate) fn for_each_run(
        self,
        shape: &[u64],
        mut f: impl FnMut(Run) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Runs(runs) => runs.iter().copied().try_for_each(f),
            Self::Selection(selection) => {
                let mut index = 0;
                for (offset, length) in selection.runs(shape) {
                    f(Run { offset, index, length })?;
                    index += length;
                }
                Ok(())
            }
        }
    }
}

/// Sets `elements` to copies of `value`, of which they must hold a whole number, or to zeros.
pub fn fill_with(elements: &mut [u8], value: Option<&[u8]>) {
    let Some(value) = value.filter(|_| !elements.is_empty()) else { return elements.fill(0) };
    match *value {
        [a] => elements.fill(a),
        [a, b] => elements.as_chunks_mut().0.fill([a, b]),
        [a, b, c, d] => elements.as_chunks_mut().0.fill([a, b, c, d]),
        _ if let Ok(word) = <[u8; 8]>::try_from(value) => elements.as_chunks_mut().0.fill(word),
        _ => {
            elements[..value.len()].copy_from_slice(value);
            let mut filled = value.len();
            while filled < elements.len() {
                let step = filled.min(elements.len() - filled);
                elements.copy_within(..step, filled);
                filled += step;
            }
        }
    }
}
