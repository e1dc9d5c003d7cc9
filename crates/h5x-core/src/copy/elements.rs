//! Copies a dataset's elements by the shortest way that its new layout allows.

use std::ops::Range;

use h5x_format::{Address, AllocationTime, ChunkedLayout, Class, Filter, Layout, Selection};

use super::tiling::{CellSet, Tiling};
use super::{Bulk, Copier};
use crate::dataset::{CHUNK, ELEMENTS};
use crate::fetch::Budget;
use crate::file_heap::FileHeap;
use crate::transfer::StoredChunk;
use crate::{
    Arena, ChunkRecord, Conversion, Dataset, DatasetSpec, Error, ErrorKind, LayoutSpec, Policy,
    Result, Source, Target, buffer,
};

/// The bytes that are filtered in one step: enough to share among threads.
pub(super) const FILTERED_STEP: u64 = 32 << 20;
/// The bytes that are only moved in one step: few enough to stay in the processor's cache.
pub(super) const PLAIN_STEP: u64 = 2 << 20;
/// The bytes of elements whose variable-length data passes through memory in one step.
const ARENA_STEP: u64 = 16 << 10;
pub(super) const CHUNKS_PER_STEP: usize = 1 << 14;

/// Whether the dataset only says where its elements are.
pub(super) fn is_elsewhere(dataset: &Dataset, layout: &Layout) -> bool {
    matches!(layout, Layout::Virtual(_)) || !dataset.external_files().is_empty()
}

fn chunk_shape(layout: &Layout) -> Option<&[u64]> {
    match layout {
        Layout::Chunked(chunked) => Some(&chunked.shape),
        _ => None,
    }
}

/// Visits the stored chunks that hold elements. A writer that was stopped can leave others.
fn visit_chunks(
    source: &Dataset,
    mut visit: impl FnMut(&[u64], ChunkRecord) -> Result<()>,
) -> Result<()> {
    let (space, store) = (source.space()?, source.file().store());
    // Entries that all lead to one large chunk would fill the disk.
    let mut budget = Budget::with_repeats(store, 0);
    source.visit_chunks(|offset, record| {
        budget.spend(record.size.min(store.available(record.address)), CHUNK, record.address)?;
        let inside = offset.iter().zip(space.shape()).all(|(offset, dim)| offset < dim);
        if inside { visit(offset, record) } else { Ok(()) }
    })
}

/// Whether the stored chunks of the first dataset do not suit the second.
pub(super) fn needs_refilter(
    datasets: [&Dataset; 2],
    from: &ChunkedLayout,
    to: &ChunkedLayout,
) -> bool {
    fn effect(filter: &Filter) -> (u16, &[u32]) {
        (filter.id, &filter.parameters)
    }
    let [old, new] = datasets.map(|dataset| dataset.filters().filters.iter().map(effect));
    !old.eq(new) || from.unfiltered_edges != to.unfiltered_edges
}

/// Whether a large dataset lacks storage that its allocation time promises. Its copy would get all
/// of that, however small the source is.
pub(super) fn lacks_promised_storage(source: &Dataset) -> Result<bool> {
    let (space, time) = (source.stored_space()?, source.fill().allocation_time);
    let size = space.element_count().saturating_mul(source.datatype().size as u64);
    if size <= FILTERED_STEP || time == AllocationTime::Incremental {
        return Ok(false);
    }
    Ok(match source.layout() {
        Layout::Chunked(layout) if layout.address.is_some() || time == AllocationTime::Early => {
            let mut count = 0;
            // The copy itself meets any damage later.
            let _ = visit_chunks(source, |_, _| {
                count += 1;
                Ok(())
            });
            count < chunk_count(space.shape(), &layout.shape)
        }
        Layout::Contiguous { address, .. } if source.external_files().is_empty() => address
            .map_or(time == AllocationTime::Early, |at| size > source.file().store().available(at)),
        _ => false,
    })
}

fn chunk_count(shape: &[u64], chunk: &[u64]) -> u64 {
    shape.iter().zip(chunk).map(|(dim, &chunk)| dim.div_ceil(chunk)).fold(1, u64::saturating_mul)
}

impl Copier<'_> {
    pub(super) fn copy_elements(&mut self, source: &Dataset, copy: &Dataset) -> Result<()> {
        let (from, to) = (source.layout(), copy.layout());
        if is_elsewhere(copy, &to) {
            return Ok(());
        }
        if source.file().is_writable() {
            // Otherwise the copy's changes might set off storing the source's, which is in use.
            source.file().0.encode_now(&source.node, 0)?;
        }
        if let Layout::Contiguous { address: Some(address), .. } = from
            && !is_elsewhere(source, &from)
        {
            // Planning alone takes as long as the block claims to be.
            let size = source.space()?.element_count() * source.datatype().size as u64;
            source.file().store().check(address, size, ELEMENTS)?;
        }
        let same_bytes = source.datatype() == copy.datatype() && !source.datatype().is_indirect();
        let written = match (&from, &to) {
            _ if copy.space()?.element_count() == 0 => false,
            (Layout::Contiguous { .. }, _)
                if !is_elsewhere(source, &from) && source.storage_size()? == 0 =>
            {
                false
            }
            (Layout::Chunked(from), Layout::Chunked(to))
                if same_bytes && from.shape == to.shape =>
            {
                self.copy_chunks(source, copy, from, to)?
            }
            (&Layout::Contiguous { address: Some(address), .. }, Layout::Contiguous { .. })
                if same_bytes && !is_elsewhere(source, &from) =>
            {
                self.copy_contiguous(source, copy, address)?
            }
            _ => self.copy_blocks(source, copy)?,
        };
        copy.end_import(written)
    }

    /// Copies the block at `from` as it is stored, if it is large and whole.
    fn copy_contiguous(&mut self, source: &Dataset, copy: &Dataset, from: Address) -> Result<bool> {
        let size = copy.space()?.element_count().saturating_mul(copy.datatype().size as u64);
        let (old, new) = (source.file().store(), copy.file().store());
        let suits = size > PLAIN_STEP && source.storage_size()? == size;
        let Some(to) = suits.then(|| copy.import_block()).transpose()?.flatten() else {
            return self.copy_blocks(source, copy);
        };
        for offset in (0..size).step_by(FILTERED_STEP as usize) {
            let (mut bulk, step) = (Bulk::default(), FILTERED_STEP.min(size - offset));
            bulk.add(from.plus(offset), to.plus(offset), step);
            bulk.run(old, new, ELEMENTS)?;
            self.hooks.advanced(step);
        }
        Ok(true)
    }

    /// Copies chunk by chunk, and says whether there were any.
    fn copy_chunks(
        &mut self,
        source: &Dataset,
        copy: &Dataset,
        from: &ChunkedLayout,
        to: &ChunkedLayout,
    ) -> Result<bool> {
        let refilter = needs_refilter([source, copy], from, to);
        let per_step = FILTERED_STEP / from.chunk_size().unwrap_or(u64::MAX);
        let per_step = per_step.clamp(1, CHUNKS_PER_STEP as u64) as usize;
        let mut import = |chunks: &mut Vec<StoredChunk>| {
            copy.import_chunks(source, chunks, refilter)?;
            self.hooks.advanced(
                chunks.drain(..).map(|(_, record)| record.size).fold(0, u64::saturating_add),
            );
            Ok(())
        };
        let (mut chunks, mut written) = (Vec::new(), false);
        visit_chunks(source, |offset, record| {
            written = true;
            chunks
                .push((offset.iter().zip(&from.shape).map(|(at, dim)| at / dim).collect(), record));
            if chunks.len() == per_step { import(&mut chunks) } else { Ok(()) }
        })?;
        if !chunks.is_empty() {
            import(&mut chunks)?;
        }
        Ok(written)
    }

    /// Copies through memory, and says whether there was anything stored.
    fn copy_blocks(&mut self, source: &Dataset, copy: &Dataset) -> Result<bool> {
        let (from, to, space) = (source.layout(), copy.layout(), copy.space()?);
        let element_size = source.datatype().size.max(copy.datatype().size) as u64;
        let is_virtual = matches!(from, Layout::Virtual(_));
        let size = space.element_count().saturating_mul(element_size);
        if size <= ARENA_STEP && chunk_shape(&from).or(chunk_shape(&to)).is_none() {
            self.copy_block(
                source,
                copy,
                &Selection::All,
                space.element_count(),
                &mut Policy::Strict,
            )?;
            self.hooks.advanced(size);
            return Ok(true);
        }
        let tiling =
            Tiling::new(space.shape(), element_size, [chunk_shape(&from), chunk_shape(&to)]);
        let (runs, stored_size) = cells_to_write(source, &from, &to, &tiling)?;
        if let Some(chunk) =
            tiling.detour().filter(|_| runs == [tiling.cells()] && !source.datatype().is_indirect())
            && let Some(scratch) = self.hooks.scratch_file()?
        {
            let spec = DatasetSpec::new(source.datatype().clone(), space.clone());
            let staged = scratch
                .new_dataset(&DatasetSpec { layout: LayoutSpec::chunked(&chunk), ..spec })?;
            for (source, copy, from, to) in [
                (source, &staged, chunk_shape(&from), Some(&chunk[..])),
                (&staged, copy, Some(&chunk[..]), chunk_shape(&to)),
            ] {
                let tiling = Tiling::new(space.shape(), element_size, [from, to]);
                self.copy_cells(
                    source,
                    copy,
                    &tiling,
                    &[tiling.cells()],
                    FILTERED_STEP,
                    stored_size / 2,
                )?;
            }
            return Ok(true);
        }
        let step = match [source, copy].map(|dataset| dataset.filters().filters.is_empty()) {
            _ if is_virtual && source.datatype().is_indirect() => ARENA_STEP,
            [true, true] if !is_virtual => PLAIN_STEP,
            _ => FILTERED_STEP,
        };
        self.copy_cells(source, copy, &tiling, &runs, step, stored_size)?;
        Ok(!runs.is_empty())
    }

    /// Copies `runs` of cells in blocks of about `step` bytes, which count as `progress` in all.
    fn copy_cells(
        &mut self,
        source: &Dataset,
        copy: &Dataset,
        tiling: &Tiling,
        runs: &[Range<u64>],
        step: u64,
        progress: u64,
    ) -> Result<()> {
        let blocks = || runs.iter().flat_map(|run| tiling.blocks(run.clone(), step));
        let (share, mut policy) = (progress / blocks().count().max(1) as u64, Policy::Strict);
        for (start, shape) in blocks() {
            let selection =
                if shape.is_empty() { Selection::All } else { Selection::slab(&start, &shape) };
            self.copy_block(source, copy, &selection, shape.iter().product(), &mut policy)?;
            copy.store_partial_chunks()?;
            self.hooks.advanced(share);
        }
        Ok(())
    }

    pub(super) fn copy_block(
        &mut self,
        source: &Dataset,
        copy: &Dataset,
        selection: &Selection,
        count: u64,
        policy: &mut Policy,
    ) -> Result<()> {
        let (from, to, file) = (source.datatype(), copy.datatype(), source.file());
        self.leniently(policy, &|error| source.locate(error), |copier, policy| {
            let size = |element_size: usize| count.saturating_mul(element_size as u64);
            if !from.is_indirect() {
                let elements = buffer::reuse(&mut copier.buffer, size(to.size))?;
                source.read(
                    selection,
                    &Conversion::new(from, to, policy)?,
                    Target::bytes(elements),
                )?;
                return copy.write_alike(
                    selection,
                    &Conversion::new(to, to, policy)?,
                    Source::bytes(elements),
                );
            }
            if matches!(source.layout(), Layout::Virtual(_)) {
                return copy_through_arena(source, copy, selection, count, policy);
            }
            // Strings and sequences go from heap to heap, so memory holds only one at a time.
            let elements = buffer::reuse(&mut copier.buffer, size(from.size))?;
            source.read_unconverted(selection, elements)?;
            let mut stored = FileHeap::reader(file.store());
            let mut heap = copier.copies.translating(file, &mut stored);
            copy.write_alike(
                selection,
                &Conversion::new(from, to, policy)?,
                Source::bytes(elements).with_heap(&mut heap),
            )
        })
    }
}

/// The runs of the copy's cells that hold stored elements, and the bytes that those take.
fn cells_to_write(
    source: &Dataset,
    from: &Layout,
    to: &Layout,
    tiling: &Tiling,
) -> Result<(Vec<Range<u64>>, u64)> {
    let Some(chunk) = chunk_shape(from) else {
        return Ok((vec![tiling.cells()], source.storage_size()?));
    };
    let (mut count, mut size) = (0u64, 0u64);
    visit_chunks(source, |_, record| {
        (count, size) = (count + 1, size.saturating_add(record.size));
        Ok(())
    })?;
    if count >= chunk_count(source.space()?.shape(), chunk)
        || (count > 0 && chunk_shape(to).is_none())
    {
        return Ok((vec![tiling.cells()], size));
    }
    let mut marked = CellSet::default();
    visit_chunks(source, |offset, _| {
        tiling.mark(offset, &mut marked);
        Ok(())
    })?;
    Ok((marked.into_runs(), size))
}

/// Copies elements of a virtual dataset, whose variable-length data is in several files' heaps.
fn copy_through_arena(
    source: &Dataset,
    copy: &Dataset,
    selection: &Selection,
    count: u64,
    policy: Policy,
) -> Result<()> {
    if source.datatype().contains(&|class| matches!(class, Class::Reference(_))) {
        let message = "a virtual dataset of references can be copied only as a virtual dataset";
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    let (memory, mut arena) = (Arena::memory_type(source.datatype()), Arena::new());
    let mut elements = buffer::zeroed(count.saturating_mul(memory.size as u64))?;
    let reading = Conversion::new(source.datatype(), &memory, policy)?;
    source.read(selection, &reading, Target::bytes(&mut elements).with_heap(&mut arena))?;
    let writing = Conversion::new(&memory, copy.datatype(), policy)?;
    copy.write_alike(selection, &writing, Source::bytes(&elements).with_heap(&mut &arena))
}
