//! Chunks as they are stored, without unfiltering them.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use h5x_format::Dims;
use parking_lot::RwLockReadGuard;

use super::Dataset;
use super::node::DataState;
use crate::chunk_index::ChunkRecord;
use crate::transfer::ChunkView;
use crate::{Error, ErrorKind, Result, buffer};

pub(super) fn not_chunked() -> Error {
    Error::new(ErrorKind::WrongKind, "the dataset is not chunked")
}

/// The grid position of the chunk whose first element is at `offset`.
fn cell_at(view: ChunkView<'_>, offset: &[u64]) -> Result<Dims> {
    let (chunk, shape) = (&view.layout.shape, view.space.shape());
    let starts_chunk =
        |axis: usize| offset[axis] < shape[axis] && offset[axis].is_multiple_of(chunk[axis]);
    if offset.len() != shape.len() || !(0..shape.len()).all(starts_chunk) {
        let message = format!("no chunk of {chunk:?} starts at {offset:?} in shape {shape:?}");
        return Err(Error::new(ErrorKind::Shape, message));
    }
    Ok(offset.iter().zip(chunk).map(|(offset, dim)| offset / dim).collect())
}

/// The chunks that a dataset had stored at one time, in the order of its index.
#[derive(Debug, Default)]
pub struct ChunkList {
    generation: u64,
    offsets: Vec<u64>,
    records: Vec<ChunkRecord>,
}

impl ChunkList {
    /// Where each chunk is stored.
    pub fn records(&self) -> &[ChunkRecord] {
        &self.records
    }

    /// The position of the first element of the chunk with this number, and where it is stored.
    pub fn get(&self, number: usize) -> Option<(&[u64], ChunkRecord)> {
        let record = *self.records.get(number)?;
        let rank = self.offsets.len() / self.records.len();
        Some((&self.offsets[number * rank..][..rank], record))
    }
}

impl Dataset {
    /// Filters and stores the chunks that wait in memory for more elements.
    pub fn store_chunks(&self) -> Result<()> {
        self.located(|| self.finished_state().map(drop))
    }

    /// The stored chunks. `earlier` is this dataset's last list, which serves if it still holds.
    pub fn chunk_list(&self, earlier: Option<Arc<ChunkList>>) -> Result<Arc<ChunkList>> {
        self.store_chunks()?;
        let generation = self.data.generation.load(Ordering::Acquire);
        if let Some(list) = earlier.filter(|list| list.generation == generation) {
            return Ok(list);
        }
        let mut list = ChunkList { generation, ..ChunkList::default() };
        self.visit_chunks(|offset, record| {
            list.offsets.extend(offset);
            list.records.push(record);
            Ok(())
        })?;
        Ok(list.into())
    }

    /// Where the chunk that starts at `offset` is stored, if it is.
    pub fn find_chunk(&self, offset: &[u64]) -> Result<Option<ChunkRecord>> {
        self.with_chunk(offset, Ok)
    }

    /// Lends the record of the chunk that starts at `offset` to `work`, while it cannot change.
    fn with_chunk<T>(
        &self,
        offset: &[u64],
        work: impl FnOnce(Option<ChunkRecord>) -> Result<T>,
    ) -> Result<T> {
        self.located(|| {
            let state = self.finished_state()?;
            let view = state.chunk_view(&self.file().0, &self.data).ok_or_else(not_chunked)?;
            work(view.lookup(&state.chunks, &cell_at(view, offset)?)?.pop().flatten())
        })
    }

    /// The state, with every chunk stored and in the index.
    pub(super) fn finished_state(&self) -> Result<RwLockReadGuard<'_, DataState>> {
        let state = self.data.state.read();
        if state.chunks.is_empty() && state.appended.is_empty() {
            return Ok(state);
        }
        drop(state);
        self.change(|state| {
            state.chunk_writer(&self.file().0, &self.data).ok_or_else(not_chunked)?.finish()
        })?;
        Ok(self.data.state.read())
    }

    /// Calls `visit` with the position of each stored chunk's first element, and where it is stored.
    /// It may read this dataset's stored chunks, but not change its file.
    pub fn visit_chunks(
        &self,
        mut visit: impl FnMut(&[u64], ChunkRecord) -> Result<()>,
    ) -> Result<()> {
        self.located(|| {
            let state = self.finished_state()?;
            let view = state.chunk_view(&self.file().0, &self.data).ok_or_else(not_chunked)?;
            let mut offset = Dims::new();
            view.index().visit(&mut |cell, record| {
                offset.clear();
                offset.extend(
                    cell.iter()
                        .zip(&view.layout.shape)
                        .map(|(cell, &dim)| cell.saturating_mul(dim)),
                );
                visit(&offset, record)
            })
        })
    }

    /// The position of each stored chunk's first element, and where it is stored.
    pub fn chunks(&self) -> Result<Vec<(Dims, ChunkRecord)>> {
        let mut chunks = Vec::new();
        self.visit_chunks(|offset, record| {
            chunks.push((Dims::from_slice(offset), record));
            Ok(())
        })?;
        Ok(chunks)
    }

    /// The stored bytes and filter mask of the chunk that starts at `offset`, if it is stored.
    pub fn read_chunk(&self, offset: &[u64]) -> Result<Option<(Vec<u8>, u32)>> {
        self.with_chunk(offset, |record| {
            record
                .map(|record| Ok((self.read_stored_chunk(record)?, record.filter_mask)))
                .transpose()
        })
    }

    /// The stored bytes of a chunk that [`Dataset::visit_chunks`] named, while it is unchanged.
    pub fn read_stored_chunk(&self, record: ChunkRecord) -> Result<Vec<u8>> {
        let store = self.file().store();
        self.located(|| {
            store.check(record.address, record.size, "chunk")?;
            let mut bytes = buffer::zeroed(record.size)?;
            store.read_into(record.address, &mut bytes, "chunk")?;
            Ok(bytes)
        })
    }

    /// Like [`Dataset::read_stored_chunk`], into the first `record.size` of `bytes`.
    pub fn read_stored_chunk_into(&self, record: ChunkRecord, bytes: &mut [u8]) -> Result<()> {
        self.located(|| {
            let too_short = || Error::invalid("the buffer is shorter than the chunk");
            let bytes = bytes.get_mut(..record.size as usize).ok_or_else(too_short)?;
            self.file().store().read_into(record.address, bytes, "chunk")
        })
    }

    /// Stores `bytes` as the chunk that starts at `offset`. They have passed through the dataset's
    /// filters, except those whose bit is set in `filter_mask`.
    pub fn write_chunk(&self, offset: &[u64], bytes: &[u8], filter_mask: u32) -> Result<()> {
        let (file, data) = (&self.file().0, &*self.data);
        let write = |state: &mut DataState| {
            let view = state.chunk_view(file, data).ok_or_else(not_chunked)?;
            let cell = cell_at(view, offset)?;
            file.store.note((offset, bytes, filter_mask));
            let exact = !view.is_filtered(&cell);
            if bytes.is_empty() || (exact && bytes.len() as u64 != view.chunk_size()) {
                let message =
                    format!("{} bytes cannot be a chunk of {}", bytes.len(), view.chunk_size());
                return Err(Error::new(ErrorKind::Shape, message));
            }
            data.allocate(file, state, false)?;
            state.chunk_writer(file, data).ok_or_else(not_chunked)?.write_raw(
                &cell,
                bytes,
                filter_mask,
            )
        };
        self.located(|| self.change(write))
    }
}
