//! Writes chunked datasets.
//!
//! A chunk that a write covers is filtered and stored at once. Any other waits in a buffer until
//! it is full, the file's budget is spent or a commit comes.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use h5x_format::{Address, ChunkIndexKind, ChunkedLayout, Dataspace, Dims};

use super::chunk_plan::{Batch, Piece, for_each_batch};
use super::chunk_read::Tools;
use super::chunk_view::ChunkView;
use super::contiguous::{Block, Extent};
use super::scratch::Buffer;
use super::source::{Binding, Fetcher};
use super::{Provider, Request, Run, fill_with};
use crate::chunk_index::ChunkRecord;
use crate::dataset::DatasetNode;
use crate::file::OpenFile;
use crate::store::BlockKind;
use crate::{Error, ErrorKind, Result, parallel};

/// The most memory that a file's partly written chunks take.
pub(crate) const BUFFERED_CHUNK_BUDGET: u64 = 256 << 20;
/// Full buffers wait until they amount to this, so that threads can share their filtering.
const FULL_BUFFER_BATCH: u64 = 16 << 20;
/// Fewer bytes than this gather in a chunk's buffer, instead of each making a patch.
const SHORTEST_TAIL: u64 = 256;
/// The index takes its changes once there are this many.
const PENDING_RECORDS: usize = 1 << 16;

/// A dataset's chunks that its index does not know yet.
#[derive(Default)]
pub(crate) struct ChunkChanges {
    pub(super) records: BTreeMap<Dims, Option<ChunkRecord>>,
    buffers: BTreeMap<Dims, ChunkBuffer>,
    full_buffers: u64,
    /// The smallest that each dimension has been since the last commit, if the shape has changed.
    pub smallest_shape: Option<Dims>,
}

struct ChunkBuffer {
    bytes: Vec<u8>,
    /// The elements that are still to be written, supposing that none is written twice.
    missing: u64,
}

impl ChunkChanges {
    #[inline]
    pub(super) fn buffer(&self, cell: &[u64]) -> Option<&[u8]> {
        self.buffers.get(cell).map(|buffer| &buffer.bytes[..])
    }

    pub(crate) fn has_buffers(&self) -> bool {
        !self.buffers.is_empty()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.buffers.is_empty() && self.records.is_empty()
    }
}

impl ChunkView<'_> {
    /// The chunk of which `piece` has all the elements that are inside the dataset.
    pub(super) fn gathered<'b>(
        self,
        piece: &Piece<'_>,
        source: Binding<'b>,
        fetcher: &mut Fetcher<'_>,
        buffer: &'b mut Buffer,
    ) -> Result<&'b [u8]> {
        let (size, chunk_size) = (self.element_size(), self.chunk_size());
        let only_run = piece.only_run().filter(|run| run.length * size == chunk_size);
        if let Some(elements) = only_run.and_then(|run| source.direct(run.index)) {
            return Ok(&elements[..chunk_size as usize]);
        }
        let chunk = buffer.get(chunk_size)?;
        if piece.count() * size < chunk_size {
            fill_with(chunk, self.dataset.fill_value().filter(|_| !self.dataset.indirect));
        }
        piece.for_each_run(|run| fetcher.fetch(run.index, &mut chunk[run.bytes(size)]))?;
        Ok(chunk)
    }

    /// The bytes to store for the `chunk` at `cell`, and their filter mask.
    pub(super) fn filtered(
        self,
        cell: &[u64],
        chunk: &[u8],
        tools: &mut Tools,
    ) -> Result<(Vec<u8>, u32)> {
        if !self.is_filtered(cell) {
            return Ok((chunk.to_vec(), 0));
        }
        let (scratch, mut bytes) = (tools.filters.get(chunk.len() as u64), Vec::new());
        let mask = self.dataset.pipeline.encode(chunk, scratch, &mut bytes);
        Ok((bytes, mask.map_err(|error| Error::from(error).context(self.name(cell)))?))
    }
}

/// Takes a chunk's decoded bytes.
pub(super) type Emit<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

/// A chunk to store, and where it was stored before.
pub(super) type Slot<'a> = (&'a [u64], Option<ChunkRecord>);

pub(crate) struct ChunkWriter<'a> {
    pub file: &'a OpenFile,
    pub dataset: &'a DatasetNode,
    pub space: &'a Dataspace,
    pub layout: &'a mut ChunkedLayout,
    pub changes: &'a mut ChunkChanges,
}

impl<'a> ChunkWriter<'a> {
    pub(crate) fn view(&self) -> ChunkView<'_> {
        self.view_with(self.layout)
    }

    /// A view that does not borrow this writer, over a copy of its layout.
    pub(super) fn view_with<'v>(&self, layout: &'v ChunkedLayout) -> ChunkView<'v>
    where
        'a: 'v,
    {
        ChunkView { file: self.file, dataset: self.dataset, space: self.space, layout }
    }

    pub(super) fn chunks_per_batch(&self) -> usize {
        self.view().chunks_per_batch()
    }

    /// What a buffer counts for. A few huge chunks may pass the budget, or none could be filled.
    fn buffer_weight(&self) -> u64 {
        self.view().chunk_size().min(BUFFERED_CHUNK_BUDGET / 4 - 256) + 256
    }

    pub(crate) fn write(
        &mut self,
        request: Request<'_>,
        provider: &mut Provider<'_>,
    ) -> Result<()> {
        self.dataset.pipeline.check_encodable()?;
        let (shape, chunk) = (self.space.shape(), self.layout.shape.clone());
        for_each_batch(request, shape, &chunk, self.chunks_per_batch(), &mut |batch| {
            self.write_batch(batch, request.is_distinct(), provider)?;
            if self.changes.buffers.len() as u64 * self.buffer_weight() > BUFFERED_CHUNK_BUDGET {
                self.store_buffers(|_| true)?;
            } else if self.changes.full_buffers * self.buffer_weight() >= FULL_BUFFER_BATCH {
                self.store_buffers(|buffer| buffer.missing == 0)?;
            }
            Ok(())
        })
    }

    fn write_batch(
        &mut self,
        batch: &Batch<'_>,
        distinct: bool,
        provider: &mut Provider<'_>,
    ) -> Result<()> {
        let source = provider.binding;
        let layout = self.layout.clone();
        let view = self.view_with(&layout);
        let size = view.element_size();

        let covers = |number: usize, shape: &[u64]| {
            distinct
                && !source.keeps_background()
                && batch.piece(number).count() == view.elements_within(batch.cell(number), shape)
        };
        // A chunk at an edge that can move waits for the elements that will come.
        let unbuffered =
            (0..batch.len()).filter(|&number| self.changes.buffer(batch.cell(number)).is_none());
        let (whole, opened): (Vec<_>, Vec<_>) = unbuffered
            .partition(|&number| !source.is_serial() && covers(number, view.space.max_shape()));

        if !whole.is_empty() || !opened.is_empty() {
            let records = view.lookup(self.changes, &batch.cells)?;
            let slots: Vec<Slot<'_>> =
                whole.iter().map(|&number| (batch.cell(number), records[number])).collect();
            let start = || (source.fetcher(), Buffer::default());
            self.store_chunks(&slots, start, |(fetcher, buffer), position, emit| {
                emit(view.gathered(&batch.piece(whole[position]), source, fetcher, buffer)?)
            })?;
            let mut slots = Vec::with_capacity(opened.len());
            for number in opened {
                let slot = (batch.cell(number), records[number]);
                if self.writes_in_place() {
                    self.write_in_place(slot, &batch.piece(number), provider)?;
                    continue;
                }
                let run = batch.piece(number).only_run().filter(|&run| self.is_tail(slot.0, run));
                match (slot.1, run.and_then(|run| Some((run, source.direct(run.index)?)))) {
                    (Some(record), Some((run, elements))) => self
                        .block(slot.0, record.address)
                        .write_at(run.offset * size, &elements[..(run.length * size) as usize])?,
                    _ => slots.push(slot),
                }
            }
            // Even a covered chunk is loaded, so that a write which fails halfway loses nothing.
            self.open_buffers(&slots)?;
        }

        let mut fetcher = provider.fetcher();
        for number in 0..batch.len() {
            if let Some(buffer) = self.changes.buffers.get_mut(batch.cell(number)) {
                let piece = batch.piece(number);
                piece.for_each_run(|run| {
                    let place = &mut buffer.bytes[run.bytes(size)];
                    view.dataset
                        .replace_elements(view.file, place, |place| fetcher.fetch(run.index, place))
                })?;
                self.changes.full_buffers +=
                    u64::from((1..=piece.count()).contains(&buffer.missing));
                buffer.missing = buffer.missing.saturating_sub(piece.count());
            }
        }
        Ok(())
    }

    /// Whether `run` ends an unfiltered chunk's elements, as appended rows do. Writing it alone
    /// keeps the cost of a flush from growing with the size of the chunk.
    fn is_tail(&self, cell: &[u64], run: Run) -> bool {
        let view = self.view();
        self.dataset.pipeline.is_empty()
            && !self.dataset.indirect
            && run.length * view.element_size() >= SHORTEST_TAIL
            && run.offset + run.length == view.elements_within(cell, self.space.shape())
    }

    /// The stored, unfiltered chunk at `cell`, to be written.
    pub(super) fn block(&self, cell: &[u64], address: Address) -> Block<'a> {
        // What a chunk holds beyond an edge that has moved belongs to the change of shape.
        let view = self.view();
        let is_cut = |shape: &Dims| {
            view.elements_within(cell, shape) < view.elements_within(cell, view.space.max_shape())
        };
        let in_commit =
            self.dataset.indirect || self.changes.smallest_shape.as_ref().is_some_and(is_cut);
        Block { store: &self.file.store, address, in_commit }
    }

    fn open_buffers(&mut self, slots: &[Slot<'_>]) -> Result<()> {
        let view = self.view();
        let parallel = view.is_worth_threads(slots.len(), 1) && !view.dataset.indirect;
        let chunks = parallel::map(slots.len(), parallel, Tools::default, |tools, position| {
            let (cell, old) = slots[position];
            let bytes =
                old.map_or_else(|| view.blank(), |record| view.loaded(cell, record, tools))?;
            Ok((
                Dims::from_slice(cell),
                ChunkBuffer { bytes, missing: view.elements_within(cell, view.space.max_shape()) },
            ))
        })?;
        self.file
            .changes()?
            .buffered_bytes
            .fetch_add(chunks.len() as u64 * self.buffer_weight(), Ordering::Relaxed);
        self.changes.buffers.extend(chunks);
        Ok(())
    }

    fn store_buffers(&mut self, due: fn(&ChunkBuffer) -> bool) -> Result<()> {
        let buffers: Vec<_> =
            self.changes.buffers.extract_if(.., |_, buffer| due(buffer)).collect();
        self.changes.full_buffers = 0;
        self.file
            .changes()?
            .buffered_bytes
            .fetch_sub(buffers.len() as u64 * self.buffer_weight(), Ordering::Relaxed);
        let file = self.file;
        let mut store = || {
            let cells: Vec<u64> =
                buffers.iter().flat_map(|(cell, _)| cell.iter().copied()).collect();
            let records = self.view().lookup(self.changes, &cells)?;
            let slots: Vec<Slot<'_>> =
                buffers.iter().zip(records).map(|((cell, _), old)| (&cell[..], old)).collect();
            self.store_chunks(&slots, || (), |(), position, emit| emit(&buffers[position].1.bytes))
        };
        // The buffers held writes that were reported as done.
        file.or_give_up(store())
    }

    /// Filters the chunks that `produce` emits, in parallel, and stores them in order.
    pub(super) fn store_chunks<L>(
        &mut self,
        slots: &[Slot<'_>],
        local: impl Fn() -> L + Sync,
        produce: impl Fn(&mut L, usize, Emit<'_>) -> Result<()> + Sync,
    ) -> Result<()> {
        let layout = self.layout.clone();
        let view = self.view_with(&layout);
        if view.dataset.pipeline.is_empty() {
            let mut local = local();
            return slots.iter().enumerate().try_for_each(|(position, &slot)| {
                produce(&mut local, position, &mut |chunk| self.place(slot, chunk, 0))
            });
        }
        let per_task = view.chunks_per_task();
        let positions = |task: usize| task * per_task..slots.len().min((task + 1) * per_task);
        let filter = |(local, tools): &mut (L, Tools), task| {
            let mut filtered = Vec::new();
            for position in positions(task) {
                let cell = slots[position].0;
                produce(local, position, &mut |chunk| {
                    filtered.push(view.filtered(cell, chunk, tools)?);
                    Ok(())
                })?;
            }
            Ok(filtered)
        };
        let place = |task, filtered: Vec<(Vec<u8>, u32)>| {
            positions(task)
                .zip(filtered)
                .try_for_each(|(position, (bytes, mask))| self.place(slots[position], &bytes, mask))
        };
        // Filling with heap objects allocates, which must happen in a fixed order.
        let parallel =
            view.is_worth_threads(slots.len(), 16) && !view.dataset.fills_with_heap_objects();
        parallel::pipeline(
            slots.len().div_ceil(per_task),
            parallel,
            || (local(), Tools::default()),
            filter,
            place,
        )
    }

    /// Stores a chunk's final bytes.
    pub(super) fn place(
        &mut self,
        (cell, old): Slot<'_>,
        bytes: &[u8],
        filter_mask: u32,
    ) -> Result<()> {
        let (store, size) = (&self.file.store, bytes.len() as u64);
        if let Some(ChunkRecord { address, .. }) = old.filter(|_| self.dataset.pipeline.is_empty())
        {
            return self.block(cell, address).write_at(0, bytes);
        }
        self.check_stored_size(cell, size)?;
        let address = store.allocate(BlockKind::RawData, size)?;
        store.write(address, bytes)?;
        self.record((cell, old), Some(ChunkRecord { address, size, filter_mask }))
    }

    /// Checks that the index can record a chunk of `size` stored bytes.
    pub(super) fn check_stored_size(&self, cell: &[u64], size: u64) -> Result<()> {
        let width = if self.layout.index == ChunkIndexKind::BTree1 {
            4
        } else {
            self.view().index().size_width()
        };
        if !self.dataset.pipeline.is_empty() && h5x_format::bytes_needed(size) > width {
            let message =
                format!("{} is too large for its index after filtering", self.view().name(cell));
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        Ok(())
    }

    /// Points the index at `new`, and frees the chunk that it replaces.
    pub(super) fn record(&mut self, (cell, old): Slot<'_>, new: Option<ChunkRecord>) -> Result<()> {
        self.changes.records.insert(Dims::from_slice(cell), new);
        if let Some(old) = old {
            self.file.cache_user.remove(old.address);
            self.file.store.free_as(BlockKind::RawData, old.address, old.size)?;
        }
        if self.changes.records.len() >= PENDING_RECORDS { self.update_index() } else { Ok(()) }
    }

    fn update_index(&mut self) -> Result<()> {
        if !self.changes.records.is_empty() {
            let changed = std::mem::take(&mut self.changes.records);
            let cells: Vec<u64> = changed.keys().flatten().copied().collect();
            let records: Vec<_> = changed.into_values().collect();
            *self.layout = self.file.or_give_up(self.view().index().apply(&cells, &records))?;
        }
        Ok(())
    }

    /// Stores every buffered chunk, and brings the index up to date.
    pub(crate) fn finish(&mut self) -> Result<()> {
        self.store_all_buffers()?;
        self.update_index()
    }

    pub(crate) fn store_all_buffers(&mut self) -> Result<()> {
        if self.changes.has_buffers() { self.store_buffers(|_| true) } else { Ok(()) }
    }

    /// Stores a chunk that the caller has filtered.
    pub(crate) fn write_raw(&mut self, cell: &[u64], bytes: &[u8], filter_mask: u32) -> Result<()> {
        if self.changes.buffer(cell).is_some() {
            self.store_buffers(|_| true)?;
        }
        let old = self.view().lookup(self.changes, cell)?.pop().flatten();
        self.place((cell, old), bytes, filter_mask)
    }
}
