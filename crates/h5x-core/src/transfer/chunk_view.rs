//! What every transfer needs to know of a chunked dataset: its chunks, and how to divide the work.

use h5x_format::{ChunkedLayout, Dataspace};

use super::ChunkChanges;
use super::contiguous::{PARALLEL_SIZE, WINDOW_SIZE};
use crate::Result;
use crate::chunk_index::{ChunkIndex, ChunkRecord};
use crate::dataset::DatasetNode;
use crate::file::OpenFile;

pub(super) const CHUNKS_PER_BATCH: usize = 1 << 17;
/// The decoded bytes in a batch of chunks that is kept in memory.
const BATCH_SIZE: u64 = 64 << 20;
/// About how many times longer than a copy a filter takes.
const FILTER_COST: u64 = 8;

/// A chunked dataset in one state.
#[derive(Clone, Copy)]
pub(crate) struct ChunkView<'a> {
    pub file: &'a OpenFile,
    pub dataset: &'a DatasetNode,
    pub space: &'a Dataspace,
    pub layout: &'a ChunkedLayout,
}

impl<'a> ChunkView<'a> {
    pub(crate) fn index(self) -> ChunkIndex<'a> {
        let filtered = !self.dataset.pipeline.is_empty();
        ChunkIndex { store: &self.file.store, layout: self.layout, space: self.space, filtered }
    }

    #[inline]
    pub(super) fn element_size(self) -> u64 {
        self.layout.element_size.into()
    }

    /// The bytes in a decoded chunk, which fit 64 bits in every layout that was accepted.
    pub(crate) fn chunk_size(self) -> u64 {
        self.layout.chunk_size().unwrap_or(u64::MAX)
    }

    /// Names the chunk at `cell` for a message, by the position of its first element.
    pub(crate) fn name(self, cell: &[u64]) -> String {
        let origin: Vec<u64> = cell
            .iter()
            .zip(&self.layout.shape)
            .map(|(cell, dim)| cell.saturating_mul(*dim))
            .collect();
        format!("the chunk at {origin:?}")
    }

    /// How many elements of the chunk at `cell` lie inside `shape`.
    pub(super) fn elements_within(self, cell: &[u64], shape: &[u64]) -> u64 {
        let dims = cell.iter().zip(&self.layout.shape).zip(shape);
        dims.map(|((cell, &chunk), dim)| dim.saturating_sub(cell.saturating_mul(chunk)).min(chunk))
            .product()
    }

    /// Whether the chunk at `cell` passes through the pipeline.
    #[inline]
    pub(crate) fn is_filtered(self, cell: &[u64]) -> bool {
        let is_edge = || {
            self.elements_within(cell, self.space.shape()) * self.element_size() < self.chunk_size()
        };
        !(self.dataset.pipeline.is_empty() || (self.layout.unfiltered_edges && is_edge()))
    }

    /// How many chunks make a task worth handing to a thread.
    pub(super) fn chunks_per_task(self) -> usize {
        let cost = if self.dataset.pipeline.is_empty() { 1 } else { FILTER_COST / 2 };
        (WINDOW_SIZE / cost / self.chunk_size()).clamp(1, 1024) as usize
    }

    /// Whether `count` chunks are enough work to wake other threads for.
    fn is_much_work(self, count: usize, cost: u64) -> bool {
        let cost = if self.dataset.pipeline.is_empty() { cost } else { cost + FILTER_COST };
        (count as u64).saturating_mul(self.chunk_size().saturating_add(1024)).saturating_mul(cost)
            >= PARALLEL_SIZE
    }

    /// Like [`ChunkView::is_much_work`], for work that reads or writes the file.
    pub(crate) fn is_worth_threads(self, count: usize, cost: u64) -> bool {
        self.is_much_work(count, cost) && self.allows_threads()
    }

    /// Whether filtering `count` chunks that are in memory is worth waking other threads for.
    pub(super) fn filters_on_threads(self, count: usize) -> bool {
        let pipeline = &self.dataset.pipeline;
        !pipeline.is_empty() && !pipeline.has_plugins() && self.is_much_work(count, 1)
    }

    /// How many chunks are worth keeping in memory at once.
    pub(super) fn chunks_per_batch(self) -> usize {
        (BATCH_SIZE / self.chunk_size()).clamp(2, CHUNKS_PER_BATCH as u64 / 2) as usize
    }

    /// A program's own filters and storage run on the thread that called.
    pub(super) fn allows_threads(self) -> bool {
        self.file.store.allows_threads() && !self.dataset.pipeline.has_plugins()
    }

    /// Where the chunks at `cells` are stored.
    pub(crate) fn lookup(
        self,
        changes: &ChunkChanges,
        cells: &[u64],
    ) -> Result<Vec<Option<ChunkRecord>>> {
        let mut records = self.index().lookup(cells)?;
        if !changes.records.is_empty() {
            for (record, cell) in
                records.iter_mut().zip(cells.chunks_exact(self.layout.shape.len()))
            {
                *record = changes.records.get(cell).map_or(*record, |changed| *changed);
            }
        }
        Ok(records)
    }
}
