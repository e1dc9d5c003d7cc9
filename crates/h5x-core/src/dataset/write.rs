//! Writes elements, allocates their storage, and changes the shape.

use h5x_format::{
    Address, AllocationTime, ChunkIndexKind, Dataspace, Dims, Layout, Selection, UNLIMITED,
};

use super::create::total_size;
use super::node::DataState;
use super::read::selected_count;
use super::release::Releasing;
use super::{Dataset, DatasetNode, LayoutKind};
use crate::collective::Step;
use crate::file::OpenFile;
use crate::store::BlockKind;
use crate::transfer::contiguous::{self, Block, Extent};
use crate::transfer::{Provider, Purpose, Request};
use crate::{Conversion, Error, ErrorKind, Result, Source, buffer};

/// New storage is filled this many bytes at a time.
const FILL_STEP: u64 = 1 << 20;

impl Dataset {
    /// Runs a change of the elements or the shape, after any rows appended before it.
    pub(super) fn change<T>(&self, change: impl FnOnce(&mut DataState) -> Result<T>) -> Result<T> {
        let file = &self.file().0;
        let (value, needs_commit) = file.write_elements(|| {
            let state = &mut *self.data.state.write();
            self.data.check_followable(file, state)?;
            file.mark_changed(&self.node)?;
            self.data.touch(state);
            self.data.store_appended(file, state)?;
            self.data.change_alike(file, state, change)
        })?;
        if needs_commit { file.commit().map(|()| value) } else { Ok(value) }
    }

    /// Writes the selected elements, in the order of the selection.
    pub fn write(
        &self,
        selection: &Selection,
        conversion: &Conversion,
        source: Source<'_>,
    ) -> Result<()> {
        if let Selection::Hyperslab(spans) = selection
            && let Some(rows) = source.as_stored(self.datatype(), conversion)
            && self.data.state.write().try_fill(spans, rows)
        {
            return Ok(());
        }
        self.located(|| match self.file().team() {
            Some(team) => self.write_independent(team, selection, conversion, source),
            None => self.write_alike(selection, conversion, source),
        })
    }

    /// Like [`Dataset::write`]. If there are ranks, all write the same.
    pub(crate) fn write_alike(
        &self,
        selection: &Selection,
        conversion: &Conversion,
        source: Source<'_>,
    ) -> Result<()> {
        self.located(|| match self.data.virtual_data() {
            Some(data) => self.write_virtual(data, selection, conversion, source),
            None => self.change(|state| self.write_selection(state, selection, conversion, source)),
        })
    }

    pub(super) fn write_selection(
        &self,
        state: &mut DataState,
        selection: &Selection,
        conversion: &Conversion,
        source: Source<'_>,
    ) -> Result<()> {
        let file = &self.file().0;
        let count = selected_count(selection, &state.space)?;
        source.provide(file, self.datatype(), conversion, count, |provider| {
            self.data.write_stored(file, state, Request::Selection(selection), provider)
        })
    }

    /// Changes the shape, within the maximum. Elements that are cut off are lost, and new ones hold
    /// the fill value.
    pub fn resize(&self, shape: &[u64]) -> Result<()> {
        if self.layout_kind() == LayoutKind::Virtual {
            return self.resize_virtual(shape);
        }
        if self.data.state.write().try_grow(shape) {
            return Ok(());
        }
        let (file, data) = (&self.file().0, &*self.data);
        let resize = |state: &mut DataState| {
            file.store.note(shape);
            if state.added_rows(shape).is_some() {
                data.make_room(file, state);
            }
            if state.try_grow(shape) {
                return Ok(());
            }
            state.appended.close();
            data.resize(file, state, shape)
        };
        self.located(|| self.change(resize))
    }
}

impl DatasetNode {
    pub(super) fn write_stored(
        &self,
        file: &OpenFile,
        state: &mut DataState,
        request: Request<'_>,
        provider: &mut Provider<'_>,
    ) -> Result<()> {
        let size = self.datatype.size as u64;
        let is_new = matches!(state.layout, Layout::Contiguous { address: None, .. });
        let is_blank = is_new && self.fill_value().is_none() && request.is_distinct();
        let is_whole = matches!(request, Request::Selection(Selection::All));
        if !matches!(state.layout, Layout::Compact(_)) {
            self.allocate(file, state, is_whole && provider.is_plain_copy())?;
        }
        if let Some(mut writer) = state.chunk_writer(file, self) {
            return writer.write(request, provider);
        }
        match &mut state.layout {
            Layout::Compact(bytes) => {
                let mut fetcher = provider.fetcher();
                request.for_each_run(state.space.shape(), |run| {
                    self.replace_elements(file, &mut bytes[run.bytes(size)], |place| {
                        fetcher.fetch(run.index, place)
                    })
                })
            }
            _ if let Some(external) = self.external_data() => {
                let extent = external.extent(file, Purpose::Write);
                contiguous::write(&extent, state.space.shape(), size, request, provider)
            }
            &mut Layout::Contiguous { address: Some(address), .. } => {
                if is_new && is_whole {
                    file.store.expect_writes(address, total_size(&state.space, &self.datatype)?)?;
                }
                let block = Block { store: &file.store, address, in_commit: self.indirect };
                let releasing = Releasing { block, file, dataset: self };
                let mut extent: &dyn Extent = &releasing.block;
                if self.indirect && !is_blank {
                    releasing.offer_collection(request, state.space.shape())?;
                    extent = &releasing;
                }
                // Writing to the heap and the block by turns would keep the store from gathering either.
                provider.leaves_heap_unflushed = true;
                contiguous::write(extent, state.space.shape(), size, request, provider)
            }
            _ => Err(Error::invalid("the dataset has no storage of its own")),
        }
    }

    /// Allocates and fills the storage that is due and missing. Filling a contiguous block is
    /// skipped if it is about to be `overwritten`.
    pub(super) fn allocate(
        &self,
        file: &OpenFile,
        state: &mut DataState,
        overwritten: bool,
    ) -> Result<()> {
        let size = total_size(&state.space, &self.datatype)?;
        match &mut state.layout {
            _ if self.elsewhere.is_some() => {}
            Layout::Compact(bytes) => self.fill_zeroed(file, bytes)?,
            Layout::Contiguous { address: address @ None, .. } if size > 0 => {
                *address = Some(self.new_block(file, size, !(overwritten || state.importing))?);
            }
            Layout::Chunked(layout)
                if layout.address.is_none() && layout.index == ChunkIndexKind::Implicit =>
            {
                let cells = state
                    .space
                    .max_shape()
                    .iter()
                    .zip(&layout.shape)
                    .map(|(max, &dim)| max.div_ceil(dim));
                let size = cells.fold(layout.chunk_size().unwrap_or(u64::MAX), u64::saturating_mul);
                layout.address =
                    (size > 0).then(|| self.new_block(file, size, true)).transpose()?;
            }
            Layout::Chunked(layout) if layout.address.is_none() && state.chunks.is_empty() => {
                if self.allocation_time(file) != AllocationTime::Incremental
                    && !state.importing
                    && let Some(mut writer) = state.chunk_writer(file, self)
                {
                    writer.allocate(&Selection::All)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(crate) fn new_block(&self, file: &OpenFile, size: u64, fill: bool) -> Result<Address> {
        if fill && self.is_filled_together(file) {
            let address = file.store.allocate_unfilled(size, self.fill_value().is_none())?;
            return file.store.fill_together(self.fill_value()).map(|()| address);
        }
        if fill && self.fill_value().is_none() {
            return file.store.allocate_zeroed(BlockKind::RawData, size);
        }
        let address = file.store.allocate(BlockKind::RawData, size)?;
        if fill {
            let step = FILL_STEP.next_multiple_of(self.datatype.size as u64);
            for offset in (0..size).step_by(step as usize) {
                let mut elements = buffer::zeroed(step.min(size - offset))?;
                self.fill_zeroed(file, &mut elements)?;
                file.store.write(address.plus(offset), &elements)?;
            }
        }
        Ok(address)
    }

    /// The space of `state` with another shape, if the dataset can have it.
    pub(super) fn reshaped(
        &self,
        file: &OpenFile,
        state: &DataState,
        shape: &[u64],
    ) -> Result<Dataspace> {
        let max_shape = state.space.max_shape();
        let space = Dataspace::new(shape, max_shape).map_err(|_| {
            let shown: Vec<_> = max_shape
                .iter()
                .map(|&max| if max == UNLIMITED { "unlimited".into() } else { max.to_string() })
                .collect();
            Error::new(
                ErrorKind::Shape,
                format!("shape {shape:?} does not fit the maximum [{}]", shown.join(", ")),
            )
        })?;
        file.check_space(&space)?;
        total_size(&space, &self.datatype)?;
        Ok(space)
    }

    pub(super) fn resize(
        &self,
        file: &OpenFile,
        state: &mut DataState,
        shape: &[u64],
    ) -> Result<()> {
        if shape == state.space.shape() {
            return Ok(());
        }
        let space = self.reshaped(file, state, shape)?;
        if let (Layout::Contiguous { size, .. }, Some(_)) = (&mut state.layout, &self.elsewhere) {
            *size = Some(total_size(&space, &self.datatype)?);
            (state.space, state.resized) = (space, true);
            return Ok(());
        }
        let shrinks = shape.iter().zip(state.space.shape()).any(|(new, old)| new < old);
        let Some(mut writer) = state.chunk_writer(file, self) else {
            return Err(Error::invalid("only a chunked or external dataset can change its shape"));
        };
        let moves_edges = shrinks || (writer.layout.unfiltered_edges && !self.pipeline.is_empty());
        if moves_edges {
            self.pipeline.check_encodable()?;
            // Every rank is about to read the edges, and must find there what all have written.
            if let Some(team) = file.store.team() {
                team.accord.meet(Step::Shrink, Ok(()))?;
            }
            writer.finish()?;
        }
        let allocated = writer.layout.address.is_some() || !writer.changes.is_empty();
        let old = std::mem::replace(&mut state.space, space);
        state.resized = true;
        let smallest =
            state.chunks.smallest_shape.get_or_insert_with(|| Dims::from_slice(old.shape()));
        smallest.iter_mut().zip(shape).for_each(|(smallest, &dim)| *smallest = dim.min(*smallest));
        let Some(mut writer) = state.chunk_writer(file, self) else { return Ok(()) };
        if moves_edges {
            file.or_give_up(writer.reshape(&old))?;
        }
        match self.allocation_time(file) {
            AllocationTime::Incremental => return Ok(()),
            AllocationTime::Late if !allocated => return Ok(()),
            // libhdf5 gives a dataset without elements no block.
            _ if !allocated && writer.layout.index == ChunkIndexKind::Implicit => {
                return self.allocate(file, state, false);
            }
            _ => {}
        }
        for axis in (0..shape.len()).filter(|&axis| shape[axis] > old.shape()[axis]) {
            writer.extend(axis, old.shape()[axis])?;
        }
        Ok(())
    }
}
