//! Reads chunked datasets.

use std::ops::Range;
use std::sync::OnceLock;

use bytes::Bytes;
use h5x_format::{Address, Dims, checked_product};
use smallvec::SmallVec;

use super::chunk_plan::{Batch, Piece, for_each_batch, push_cell};
use super::chunk_view::{CHUNKS_PER_BATCH, ChunkView};
use super::contiguous::{Block, LONG_RUN, MAX_GAP, PARALLEL_SIZE, read_piece};
use super::scratch::{Buffer, FilterScratch};
use super::worker::Worker;
use super::{ChunkChanges, Receiver, Request};
use crate::chunk_index::ChunkRecord;
use crate::{Error, ErrorKind, Result, buffer, parallel};

const STRUCTURE: &str = "chunk";
/// Fetching this much of a remote chunk takes about as long as a further round trip.
const THIN_SPAN: u64 = 1 << 20;

impl ChunkView<'_> {
    /// Whether the calling thread fetches chunks for others to decode, since only it may call MPI.
    fn stages_chunks(self) -> bool {
        self.file.store.team().is_some()
            && parallel::threads() > 1
            && !self.layout.unfiltered_edges
            && self.filters_on_threads(usize::MAX)
    }

    /// Asks for the chunks after `batch`, if the reads so far have gone through them in order.
    fn announce_following(self, batch: &Batch<'_>) -> Option<()> {
        let (store, last) = (&self.file.store, batch.len().checked_sub(1)?);
        let is_thin = batch.piece(0).count() * self.element_size() < self.chunk_size() / 2;
        if is_thin && self.dataset.pipeline.is_empty() && self.chunk_size() > THIN_SPAN {
            return None;
        }
        let dims = self.space.shape().iter().zip(&self.layout.shape);
        let grid: Dims = dims.map(|(dim, &chunk)| dim.div_ceil(chunk)).collect();
        let count = checked_product(&grid)?;
        let number = |cell: &[u64]| cell.iter().zip(&grid).fold(0, |sum, (at, dim)| sum * dim + at);
        let read = number(batch.cell(0))..number(batch.cell(last)) + 1;
        if read.end - read.start != batch.len() as u64 {
            return None;
        }
        let ahead = store.foresee_chunks(self.layout.address?, self.chunk_size(), read);
        let mut cells = Vec::new();
        (ahead.start..ahead.end.min(count)).for_each(|number| push_cell(&mut cells, number, &grid));
        // Damage further on is for the read that reaches it to report.
        let records = self.index().lookup(Some(&cells).filter(|it| !it.is_empty())?).ok()?;
        store.announce_early(&mut records.into_iter().flatten().map(|it| (it.address, it.size)));
        Some(())
    }

    #[cold]
    fn failed(self, cell: &[u64], record: ChunkRecord, error: impl Into<Error>) -> Error {
        error.into().context(format_args!("{} (address {})", self.name(cell), record.address))
    }

    /// Passes the `stored` bytes of the chunk at `cell` back through the filters, into `out`.
    pub(super) fn unfilter(
        self,
        cell: &[u64],
        stored: &[u8],
        filter_mask: u32,
        out: &mut [u8],
        tools: &mut Tools,
    ) -> Result<()> {
        let scratch = tools.filters.get(out.len() as u64);
        let decoded = self.dataset.pipeline.decode_into(stored, filter_mask, out, scratch);
        decoded.map_err(|error| Error::from(error).context(self.name(cell)))
    }

    /// Decodes a stored chunk into `out`.
    pub(crate) fn load(
        self,
        cell: &[u64],
        record: ChunkRecord,
        out: &mut [u8],
        tools: &mut Tools,
    ) -> Result<()> {
        let store = &self.file.store;
        if !self.is_filtered(cell) {
            return store.read_into(record.address, out, STRUCTURE);
        }
        store.check(record.address, record.size, STRUCTURE)?;
        let stored = tools.fetched.get(record.size)?;
        store.read_into(record.address, stored, STRUCTURE)?;
        let scratch = tools.filters.get(out.len() as u64);
        let decoded = self.dataset.pipeline.decode_into(stored, record.filter_mask, out, scratch);
        decoded.map_err(|error| self.failed(cell, record, error))
    }

    pub(crate) fn read(
        self,
        changes: &ChunkChanges,
        request: Request<'_>,
        receiver: &mut Receiver<'_>,
    ) -> Result<()> {
        let (shape, keep) = (self.space.shape(), OnceLock::new());
        let most = if self.stages_chunks() { self.chunks_per_batch() } else { CHUNKS_PER_BATCH };
        for_each_batch(request, shape, &self.layout.shape, most, &mut |batch| {
            self.read_batch(changes, batch, &keep, receiver)
        })
    }

    /// `keep` says whether partly read chunks go to the cache, once that is decided.
    pub(super) fn read_batch(
        self,
        changes: &ChunkChanges,
        batch: &Batch<'_>,
        keep: &OnceLock<bool>,
        receiver: &mut Receiver<'_>,
    ) -> Result<()> {
        let (cache, per_task) = (self.dataset.cache_user(self.file), self.chunks_per_task());
        let records = self.lookup(changes, &batch.cells)?;
        let mut cached = Vec::new();
        if !self.dataset.pipeline.is_empty() && !cache.is_empty() {
            let is_whole = |chunk: &Bytes| chunk.len() as u64 == self.chunk_size();
            cached = records
                .iter()
                .map(|record| cache.get((*record)?.address).filter(is_whole))
                .collect();
        }
        let to_fetch = batch.len() - cached.iter().flatten().count();
        let to_copy = if cached.is_empty() {
            0
        } else {
            batch.piece(0).count().saturating_mul(batch.len() as u64)
        };
        let parallel = self.is_worth_threads(to_fetch, receiver.cost())
            || (to_copy.saturating_mul(self.element_size()) >= PARALLEL_SIZE
                && (to_fetch == 0 || self.allows_threads()));
        let mut stage = Buffer::default();
        let mut reader =
            BatchReader { view: self, changes, batch, records, cached, keep, staged: None };
        if self.stages_chunks() && self.filters_on_threads(to_fetch) {
            reader.staged = Some(reader.stage(&mut stage)?);
        }
        let parts = || (0..batch.len()).filter_map(|it| reader.stored_part(it));
        let size = || parts().fold(0, |sum, (_, size)| size.saturating_add(sum));
        if self.file.store.is_remote() {
            self.file.store.announce(parts());
            self.announce_following(batch);
        }
        let read = |worker: &mut Worker<'_>, tools: &mut Tools, task: usize| {
            reader.read(task * per_task..batch.len().min((task + 1) * per_task), worker, tools)
        };
        match reader.staged {
            Some(_) => receiver.run_from_memory(batch.len().div_ceil(per_task), read),
            None => receiver.run(batch.len().div_ceil(per_task), size, parallel, read),
        }
    }
}

/// What one thread needs to fetch and decode chunks.
#[derive(Default)]
pub(crate) struct Tools {
    fetched: Buffer,
    pub(super) filters: FilterScratch,
    wanted: Vec<Wanted>,
}

/// Stored bytes that a task needs.
struct Wanted {
    number: usize,
    record: ChunkRecord,
    /// The part of the stored chunk.
    part: Range<u64>,
    /// Where that part is in the buffer of fetched bytes.
    position: u64,
}

struct BatchReader<'a> {
    view: ChunkView<'a>,
    changes: &'a ChunkChanges,
    batch: &'a Batch<'a>,
    records: Vec<Option<ChunkRecord>>,
    /// Empty if nothing is cached.
    cached: Vec<Option<Bytes>>,
    /// Whether partly read chunks go to the cache, which is decided once per read.
    keep: &'a OnceLock<bool>,
    staged: Option<Staged<'a>>,
}

/// The stored chunks of a whole batch, for threads that may not read the file themselves.
struct Staged<'a> {
    bytes: &'a [u8],
    /// Where each chunk is in them.
    positions: Vec<u64>,
}

impl BatchReader<'_> {
    /// The address and size of what is worth fetching ahead for the chunk with this number.
    fn stored_part(&self, number: usize) -> Option<(Address, u64)> {
        let is_cached = self.cached.get(number).is_some_and(Option::is_some);
        let record = self.records[number].filter(|_| !is_cached)?;
        if self.view.is_filtered(self.batch.cell(number)) || self.view.chunk_size() <= MAX_GAP {
            return Some((record.address, record.size));
        }
        let (piece, element_size) = (self.batch.piece(number), self.view.element_size());
        let span = piece.span();
        let size = (span.end - span.start) * element_size;
        // A thin selection in a large chunk announces its own windows.
        let is_thin = size > THIN_SPAN && piece.count() < (span.end - span.start) / 2;
        (!is_thin).then(|| (record.address.plus(span.start * element_size), size))
    }

    /// The bytes around what is wanted of an unfiltered chunk, unless its runs are worth a plan.
    fn span_to_read_whole(&self, number: usize) -> Option<Range<u64>> {
        let (piece, size) = (self.batch.piece(number), self.view.element_size());
        let span = piece.span();
        let is_dense = || {
            let length = span.end - span.start;
            length * size <= THIN_SPAN
                && piece.count() >= length / 4
                && piece.typical_run() * size < MAX_GAP
        };
        (self.view.chunk_size() <= LONG_RUN || is_dense())
            .then_some(span.start * size..span.end * size)
    }

    fn read(
        &self,
        numbers: Range<usize>,
        worker: &mut Worker<'_>,
        tools: &mut Tools,
    ) -> Result<()> {
        let (view, batch) = (self.view, self.batch);
        let (element_size, chunk_size) = (view.element_size(), view.chunk_size());
        // The part of a chunk that libhdf5 has yet to write may lie past the end of the file.
        let is_live = view.file.store.is_swmr_reader();
        tools.wanted.clear();
        for number in numbers {
            let cell = batch.cell(number);
            let in_memory =
                self.changes.buffer(cell).or_else(|| self.cached.get(number)?.as_deref());
            let record = match (in_memory, self.records[number]) {
                (Some(chunk), _) => {
                    self.scatter(&batch.piece(number), chunk, 0, worker)?;
                    continue;
                }
                (None, None) => {
                    batch
                        .piece(number)
                        .for_each_run(|run| view.dataset.deliver_fill(run, worker))?;
                    continue;
                }
                (None, Some(record)) => record,
            };
            let part = if view.is_filtered(cell) {
                0..record.size
            } else if record.size != chunk_size && is_live && !view.dataset.pipeline.is_empty() {
                let message = "it has stopped being an unfiltered edge since the last refresh";
                return Err(view.failed(cell, record, Error::new(ErrorKind::Shape, message)));
            } else if chunk_size <= MAX_GAP && !is_live {
                0..chunk_size
            } else if let Some(span) = self.span_to_read_whole(number) {
                span
            } else {
                let block =
                    Block { store: &view.file.store, address: record.address, in_commit: false };
                read_piece(&block, element_size, &batch.piece(number), worker, &mut tools.fetched)?;
                continue;
            };
            tools.wanted.push(Wanted { number, record, part, position: 0 });
        }
        let fetched = match &self.staged {
            Some(Staged { bytes, positions }) => {
                tools.wanted.iter_mut().for_each(|it| it.position = positions[it.number]);
                bytes
            }
            None => self.fetch(&mut tools.wanted, &mut tools.fetched)?,
        };
        for Wanted { number, record, part, position } in &tools.wanted {
            let (cell, piece) = (batch.cell(*number), batch.piece(*number));
            let stored = &fetched[*position as usize..][..(part.end - part.start) as usize];
            if view.is_filtered(cell) {
                let (store, filters) = (&view.file.store, &mut tools.filters);
                let mut decode =
                    |stored: &[u8]| self.decode(cell, &piece, *record, stored, worker, filters);
                // As a SWMR writer, libhdf5 rewrites a chunk in place if its size stays the same.
                let decoded = decode(stored).or_else(|error| {
                    store.retry(error, || {
                        decode(&store.read(record.address, record.size, STRUCTURE)?)
                    })
                });
                let Err(error) = decoded else { continue };
                let is_damage = matches!(error.kind(), ErrorKind::Corrupt);
                let goes_on = worker.forgiver().filter(|_| is_damage).ok_or(error)?;
                let (mut chunk, scratch) = (buffer::zeroed(chunk_size)?, filters.get(chunk_size));
                (view.dataset.pipeline)
                    .decode_forgiving(stored, record.filter_mask, &mut chunk, scratch, goes_on)
                    .map_err(|error| view.failed(cell, *record, error))?;
                self.scatter(&piece, &chunk, 0, worker)?;
            } else {
                self.scatter(&piece, stored, part.start as usize, worker)?;
            }
        }
        Ok(())
    }

    /// Fetches every chunk that is not cached. All are filtered.
    fn stage<'b>(&self, buffer: &'b mut Buffer) -> Result<Staged<'b>> {
        let want = |number: usize| {
            let record = self.stored_part(number).and(self.records[number])?;
            Some(Wanted { number, record, part: 0..record.size, position: 0 })
        };
        let mut wanted: Vec<_> = (0..self.batch.len()).filter_map(want).collect();
        let (bytes, mut positions) = (self.fetch(&mut wanted, buffer)?, vec![0; self.batch.len()]);
        wanted.iter().for_each(|it| positions[it.number] = it.position);
        Ok(Staged { bytes, positions })
    }

    /// Reads what is wanted, neighbours together, in one call to the storage.
    fn fetch<'b>(&self, wanted: &mut [Wanted], buffer: &'b mut Buffer) -> Result<&'b [u8]> {
        let store = &self.view.file.store;
        if wanted.is_empty() {
            return Ok(&[]);
        }
        wanted.sort_unstable_by_key(|wanted| wanted.record.address);
        let mut ranges = SmallVec::<[Range<u64>; 4]>::new();
        let mut total = 0u64;
        for wanted in wanted {
            store.check(wanted.record.address, wanted.part.end, STRUCTURE)?;
            let (start, end) = (
                wanted.record.address.0 + wanted.part.start,
                wanted.record.address.0 + wanted.part.end,
            );
            match ranges.last_mut() {
                Some(last) if start >= last.start && start <= last.end.saturating_add(MAX_GAP) => {
                    wanted.position = total - (last.end - last.start) + (start - last.start);
                    total += end.saturating_sub(last.end);
                    last.end = last.end.max(end);
                }
                _ => {
                    wanted.position = total;
                    total += end - start;
                    ranges.push(start..end);
                }
            }
        }
        let bytes = buffer.get(total)?;
        let mut rest = &mut *bytes;
        let mut reads = SmallVec::<[_; 4]>::with_capacity(ranges.len());
        for range in ranges {
            let (part, after) = rest.split_at_mut((range.end - range.start) as usize);
            reads.push((Address(range.start), part));
            rest = after;
        }
        store.read_many(&mut reads, STRUCTURE)?;
        drop(reads);
        Ok(bytes)
    }

    /// Delivers `piece` from `bytes`, which are the chunk's from `skipped` on.
    #[inline]
    fn scatter(
        &self,
        piece: &Piece<'_>,
        bytes: &[u8],
        skipped: usize,
        worker: &mut Worker<'_>,
    ) -> Result<()> {
        let size = self.view.element_size();
        piece.for_each_run(|run| {
            let place = run.bytes(size);
            worker.put(run.index, run.length, &bytes[place.start - skipped..place.end - skipped])
        })
    }

    fn decode(
        &self,
        cell: &[u64],
        piece: &Piece<'_>,
        record: ChunkRecord,
        stored: &[u8],
        worker: &mut Worker<'_>,
        scratch: &mut FilterScratch,
    ) -> Result<()> {
        let view = self.view;
        let (element_size, chunk_size) = (view.element_size(), view.chunk_size());
        let (pipeline, scratch) = (&view.dataset.pipeline, scratch.get(chunk_size));
        let failed = |error| view.failed(cell, record, error);
        let whole = piece.only_run().filter(|run| run.length * element_size == chunk_size);
        if let Some(place) = whole.and_then(|run| worker.direct(run.index, run.length)) {
            return pipeline
                .decode_into(stored, record.filter_mask, place, scratch)
                .map_err(failed);
        }
        // One filter's output is the next one's input.
        buffer::check_room::<[u8; 2]>(chunk_size)?;
        let cache = view.dataset.cache_user(view.file);
        let partial = piece.count() < view.elements_within(cell, view.space.shape());
        if partial && *self.keep.get_or_init(|| cache.note_partial_read()) {
            let mut chunk = buffer::zeroed(chunk_size)?;
            pipeline
                .decode_into(stored, record.filter_mask, &mut chunk, scratch)
                .map_err(failed)?;
            self.scatter(piece, &chunk, 0, worker)?;
            cache.insert(record.address, chunk.into());
            return Ok(());
        }
        let decoded = pipeline
            .decode(stored, record.filter_mask, chunk_size as usize, scratch)
            .map_err(failed)?;
        if let Some(chunk) = decoded.as_plain() {
            return self.scatter(piece, chunk, 0, worker);
        }
        piece.for_each_run(|run| {
            worker.deliver(run.index, run.length, |done, place| {
                decoded.copy_to((run.offset * element_size + done) as usize, place);
                Ok(())
            })
        })
    }
}
