//! Reads the elements of a dataset that may be damaged.

use std::ops::Range;

use h5x_format::{
    Address, ChunkIndexKind, Dims, ExternalFiles, GlobalHeapId, Layout, VirtualMapping,
};

use super::Dataset;
use super::raw_chunks::not_chunked;
use crate::check::{Severity, Slab};
use crate::chunk_index::ChunkRecord;
use crate::file_heap::{HeapSurveyor, LostElements};
use crate::heap::global;
use crate::heap::local::LocalHeap;
use crate::survey::Survey;
use crate::transfer::{ChunkView, Tools};
use crate::{Error, ErrorKind, Result, buffer, parallel};

/// The names under which elements claim their blocks.
pub(crate) const CHUNK: &str = "chunk";
pub(crate) const ELEMENTS: &str = "block of elements";

/// Contiguous elements are searched for heap objects this many bytes at a time.
const STEP: u64 = 1 << 20;
/// So many chunks wait to be decoded together.
const BATCH: usize = 4096;

/// Takes the cell and record of a chunk that is not known to be damaged.
pub(crate) type ChunkSink<'a> = &'a mut dyn FnMut(&[u64], ChunkRecord);

impl Dataset {
    /// Verifies the stored elements, and returns those that cannot be read.
    pub(crate) fn survey(&self, survey: &mut Survey, sink: ChunkSink<'_>) -> Vec<Slab> {
        let (file, data, state) = (&*self.file().0, &*self.data, self.data.state.read());
        let external = self.survey_external(survey);
        survey.read(external);
        let mut heap = HeapSurveyor::new(&file.store, &survey.heap);
        if let Some(lost) =
            heap.survey(&data.datatype, data.fill.fill.value().unwrap_or(&[]), |_| true)
        {
            survey.lose(lost.cause.context("its fill value"));
        }
        if let Some(view) = state.chunk_view(file, data) {
            return Chunks::new(view, sink).survey(survey);
        }
        let count = state.space.element_count();
        let lost = match &state.layout {
            Layout::Compact(bytes) => {
                let mut heap = HeapSurveyor::new(&file.store, &survey.heap);
                let lost = heap.survey(&data.datatype, bytes, |position| position < count);
                lost.into_iter().collect()
            }
            Layout::Contiguous { address: Some(address), .. } => {
                self.survey_contiguous(survey, *address, count)
            }
            Layout::Virtual(Some(id)) => {
                let mappings = self.survey_mappings(survey, *id);
                survey.read(mappings);
                Vec::new()
            }
            _ => Vec::new(),
        };
        let mut slabs = Vec::new();
        for LostElements { runs, cause } in lost {
            survey.lose(cause);
            slabs.extend(runs.into_iter().flat_map(|run| Slab::covering(run, state.space.shape())));
        }
        slabs
    }

    /// The elements of a stored chunk, as the file holds them.
    pub(crate) fn decode_chunk(&self, cell: &[u64], record: ChunkRecord) -> Result<Vec<u8>> {
        let state = self.data.state.read();
        let view = state.chunk_view(&self.file().0, &self.data).ok_or_else(not_chunked)?;
        let mut elements = buffer::zeroed(view.chunk_size())?;
        view.load(cell, record, &mut elements, &mut Tools::default()).map(|()| elements)
    }

    fn survey_external(&self, survey: &mut Survey) -> Result<()> {
        let file = &self.file().0;
        let Some(external) = file.message::<ExternalFiles>(&self.node.state.read())? else {
            return Ok(());
        };
        let names = LocalHeap::survey(&file.store, external.heap, survey)?;
        if self.data.indirect {
            survey.remark(Severity::Unchecked, "what its elements in external files point to");
        }
        external.slots.iter().try_for_each(|slot| names.string(slot.name_offset, survey).map(drop))
    }

    fn survey_mappings(&self, survey: &mut Survey, id: GlobalHeapId) -> Result<()> {
        let store = self.file().store();
        let block = global::read(store, id)?;
        survey.heap.mark(&[id]);
        VirtualMapping::decode_all(&mut store.reader(&block, "list of mappings", id.collection))?;
        Ok(())
    }

    fn survey_contiguous(&self, survey: &mut Survey, at: Address, count: u64) -> Vec<LostElements> {
        let (store, datatype) = (self.file().store(), self.datatype());
        let size = datatype.size as u64;
        let present = count.min(store.available(at) / size);
        survey.claim(ELEMENTS, at, present * size);
        let (step, heap) = (STEP.div_ceil(size), &survey.heap);
        let steps = if self.data.indirect { present.div_ceil(step) as usize } else { 0 };
        let lost = parallel::map(
            steps,
            steps > 1 && store.allows_threads(),
            || HeapSurveyor::new(store, heap),
            |heap, number| {
                let first = number as u64 * step;
                let count = step.min(present - first);
                let mut lost = match store.read(at.plus(first * size), count * size, ELEMENTS) {
                    Ok(elements) => heap.survey(datatype, &elements, |_| true),
                    Err(cause) => Some(LostElements::all(0..count, cause)),
                };
                for run in lost.iter_mut().flat_map(|lost| &mut lost.runs) {
                    *run = first + run.start..first + run.end;
                }
                Ok(lost)
            },
        );
        let cut = store.check(at, count * size, ELEMENTS).err();
        let cut = cut.map(|cause| LostElements::all(present..count, cause));
        survey.read(lost).into_iter().flatten().flatten().chain(cut).collect()
    }
}

impl LostElements {
    fn all(run: Range<u64>, cause: Error) -> Self {
        Self { runs: vec![run], cause }
    }
}

/// Verifies a dataset's chunks, a batch at a time.
struct Chunks<'a, 's> {
    view: ChunkView<'a>,
    sink: ChunkSink<'s>,
    batch: Vec<(Dims, ChunkRecord)>,
    lost: Vec<Slab>,
    /// The dimensions in the index's order, and the number of chunks along each.
    axes: Vec<usize>,
    grid: Dims,
    /// The number, in that order, that follows the last chunk's.
    next: u64,
    /// Whether the index has lost chunks since the last.
    in_gap: bool,
    lacks_filter: bool,
}

impl<'a, 's> Chunks<'a, 's> {
    fn new(view: ChunkView<'a>, sink: ChunkSink<'s>) -> Self {
        let axes = view.index().axes();
        let along = |&axis: &usize| view.space.shape()[axis].div_ceil(view.layout.shape[axis]);
        let grid = axes.iter().map(along).collect();
        let (batch, lost, next, in_gap, lacks_filter) = Default::default();
        Self { view, sink, batch, lost, axes, grid, next, in_gap, lacks_filter }
    }

    fn survey(mut self, survey: &mut Survey) -> Vec<Slab> {
        let index = self.view.index();
        if let (ChunkIndexKind::Implicit, Some(address), Ok(size)) =
            (index.layout.index, index.layout.address, index.implicit_size())
        {
            survey.claim(ELEMENTS, address, size.min(index.store.available(address)));
        }
        index.survey(survey, &mut |survey, chunk| match chunk {
            Some((cell, record)) => self.take(survey, cell, record),
            None => self.in_gap = true,
        });
        self.close_gap(h5x_format::checked_product(&self.grid).unwrap_or(u64::MAX));
        self.decode_batch(survey);
        self.lost
    }

    fn take(&mut self, survey: &mut Survey, cell: &[u64], record: ChunkRecord) {
        let number = self.axes.iter().zip(&self.grid).try_fold(0, |number, (&axis, &count)| {
            (cell[axis] < count && !self.grid.contains(&0)).then(|| number * count + cell[axis])
        });
        let Some(number) = number else {
            survey.claim(CHUNK, record.address, record.size);
            let mut dims =
                cell.iter().zip(&self.view.layout.shape).zip(self.view.space.max_shape());
            if dims.any(|((cell, &chunk), &max)| cell.saturating_mul(chunk) >= max) {
                self.in_gap = true;
                let detail = format!("{} lies outside the maximum shape", self.view.name(cell));
                return survey.lose(Error::corrupt(
                    "chunk index",
                    self.view.layout.address,
                    detail,
                ));
            }
            return survey.remark(Severity::Waste, "it keeps chunks that lie outside its shape");
        };
        self.close_gap(number);
        self.next = number + 1;
        self.batch.push((Dims::from_slice(cell), record));
        if self.batch.len() == BATCH {
            self.decode_batch(survey);
        }
    }

    /// Counts the chunks between the last one and number `end` as lost, if any of them may be.
    fn close_gap(&mut self, end: u64) {
        if !std::mem::take(&mut self.in_gap) {
            return;
        }
        for in_order in Slab::covering(self.next..end, &self.grid) {
            let mut cells = in_order.clone();
            for (range, &axis) in in_order.0.into_iter().zip(&self.axes) {
                cells.0[axis] = range;
            }
            self.lost.push(self.elements_of(cells.0.into_iter()));
        }
    }

    fn elements_of(&self, cells: impl Iterator<Item = Range<u64>>) -> Slab {
        Slab::of_cells(cells, &self.view.layout.shape, self.view.space.shape())
    }

    fn decode_batch(&mut self, survey: &mut Survey) {
        let (view, batch, heap) = (self.view, std::mem::take(&mut self.batch), &survey.heap);
        let decodes = view.dataset.indirect || !view.dataset.pipeline.is_empty();
        let outcomes = parallel::map(
            batch.len(),
            decodes && view.is_worth_threads(batch.len(), 1),
            || (HeapSurveyor::new(&view.file.store, heap), Vec::new(), Tools::default()),
            |worker, at| Ok(verify_chunk(view, &batch[at].0, batch[at].1, worker)),
        );
        for ((cell, record), outcome) in batch.iter().zip(survey.read(outcomes).unwrap_or_default())
        {
            let whole = || self.elements_of(cell.iter().map(|&at| at..at + 1));
            match outcome {
                Ok(None) => {}
                Ok(Some(LostElements { runs, cause })) => {
                    let whole = whole();
                    let slabs =
                        runs.into_iter().flat_map(|run| Slab::covering(run, &view.layout.shape));
                    self.lost.extend(slabs.map(|slab| slab.moved_into(&whole)));
                    survey.lose(cause.context(view.name(cell)));
                }
                Err(error) if error.kind() == ErrorKind::MissingFilter => {
                    if !std::mem::replace(&mut self.lacks_filter, true) {
                        survey.remark(Severity::Unchecked, format!("its chunks: {error}"));
                    }
                }
                Err(error) => {
                    self.lost.push(whole());
                    survey.lose(error);
                    continue;
                }
            }
            if view.layout.index != ChunkIndexKind::Implicit {
                survey.claim(CHUNK, record.address, record.size);
            }
            (self.sink)(cell, *record);
        }
    }
}

fn verify_chunk(
    view: ChunkView<'_>,
    cell: &[u64],
    record: ChunkRecord,
    (heap, decoded, tools): &mut (HeapSurveyor<'_>, Vec<u8>, Tools),
) -> Result<Option<LostElements>> {
    let named = |error: Error| error.context(view.name(cell));
    view.file.store.check(record.address, record.size, CHUNK).map_err(named)?;
    if !view.is_filtered(cell) {
        if record.size != view.chunk_size() {
            let detail = format!("it has {} bytes, and not {}", record.size, view.chunk_size());
            return Err(named(Error::corrupt(CHUNK, record.address, detail)));
        } else if !view.dataset.indirect {
            return Ok(None);
        }
    }
    let decoded = buffer::reuse(decoded, view.chunk_size())?;
    view.load(cell, record, decoded, tools).map_err(|error| match error.kind() {
        ErrorKind::MissingFilter => {
            view.dataset.pipeline.check_decodable().err().map_or(error, Error::from)
        }
        _ => error,
    })?;
    let is_inside = |mut position: u64| {
        let dims = cell.iter().zip(&view.layout.shape).zip(view.space.shape());
        dims.rev().all(|((cell, chunk), dim)| {
            let within = position % chunk;
            position /= chunk;
            within < dim - cell * chunk
        })
    };
    Ok(heap.survey(&view.dataset.datatype, decoded, is_inside))
}
