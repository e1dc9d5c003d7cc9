//! A dataset's decoded messages and pending changes, which all its handles share.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use h5x_filters::Pipeline;
use h5x_format::{
    Address, AllocationTime, Dataspace, Datatype, Fill, FillTime, FillValue, FilterPipeline,
    Layout, MessageKind, message_flags,
};
use parking_lot::{Mutex, RwLock};

use super::LayoutKind;
use super::append::Appended;
use super::elsewhere::Elsewhere;
use crate::file::{OpenFile, nested};
use crate::file_heap::FileHeap;
use crate::object::{Node, State};
use crate::transfer::cache::CacheUser;
use crate::transfer::{ChunkChanges, ChunkView, ChunkWriter, ReadAhead, fill_with};
use crate::{Conversion, Error, Policy, Result};

pub(crate) struct DatasetNode {
    pub datatype: Datatype,
    /// Whether elements hold addresses.
    pub indirect: bool,
    pub(super) layout_kind: LayoutKind,
    pub(super) rank: u8,
    pub committed_type: Option<Address>,
    pub fill: FillValue,
    pub filters: FilterPipeline,
    pub pipeline: Pipeline,
    pub(super) elsewhere: Option<Elsewhere>,
    pub(super) state: RwLock<DataState>,
    /// Counts changes, so that a stale `read_ahead` is known without taking `state`.
    pub(super) generation: AtomicU64,
    pub(super) read_ahead: Mutex<ReadAhead>,
    /// A SWMR reader's decoded chunks, which must not be older than its shape.
    own_cache: OnceLock<CacheUser>,
    /// A live reader's handle to this dataset in the commit of its last refresh.
    pub(super) refreshed: OnceLock<Box<Mutex<Option<super::Dataset>>>>,
}

/// The parts of a dataset that writing changes.
pub(super) struct DataState {
    /// The shape, without the rows in `appended`.
    pub space: Dataspace,
    pub layout: Layout,
    pub chunks: ChunkChanges,
    pub appended: Appended,
    /// Whether the header's dataspace message is out of date.
    pub resized: bool,
    /// Whether its layout message may be.
    pub written: bool,
    /// Whether a copy is filling the dataset, so that fill values would only be overwritten.
    pub importing: bool,
}

impl DatasetNode {
    #[inline]
    pub(super) fn new(
        datatype: Datatype,
        committed_type: Option<Address>,
        space: Dataspace,
        layout: Layout,
        fill: FillValue,
        filters: FilterPipeline,
        elsewhere: Option<Elsewhere>,
    ) -> Self {
        let (chunks, appended, resized, written, importing) = Default::default();
        Self {
            indirect: datatype.is_indirect(),
            layout_kind: match layout {
                Layout::Compact(_) => LayoutKind::Compact,
                Layout::Contiguous { .. } if elsewhere.is_some() => LayoutKind::External,
                Layout::Contiguous { .. } => LayoutKind::Contiguous,
                Layout::Chunked(_) => LayoutKind::Chunked,
                Layout::Virtual(_) => LayoutKind::Virtual,
            },
            rank: space.rank() as u8,
            datatype,
            committed_type,
            fill,
            pipeline: Pipeline::new(&filters),
            filters,
            elsewhere,
            state: RwLock::new(DataState {
                space,
                layout,
                chunks,
                appended,
                resized,
                written,
                importing,
            }),
            generation: AtomicU64::new(1),
            read_ahead: Mutex::default(),
            own_cache: OnceLock::new(),
            refreshed: OnceLock::new(),
        }
    }

    /// The decoded messages of `node`, which is a dataset.
    pub(crate) fn of<'a>(file: &OpenFile, node: &'a Node) -> Result<&'a std::sync::Arc<Self>> {
        if let Some(data) = node.dataset.get() {
            return Ok(data);
        }
        let data = Self::load(file, &node.state.read())?.into();
        Ok(node.dataset.get_or_init(|| data))
    }

    pub(super) fn load(file: &OpenFile, state: &State) -> Result<Self> {
        let datatype: Datatype = file.required_message(state)?;
        let space: Dataspace = file.required_message(state)?;
        let layout: Layout = file.required_message(state)?;
        let fill = file.message(state)?.map_or_else(|| obsolete_fill(file, state, &layout), Ok)?;
        let damaged = |detail| Err(Error::corrupt("dataset", state.address(), detail));
        let Some(size) = space.element_count().checked_mul(datatype.size as u64) else {
            return damaged("its size overflows 64 bits");
        };
        match &layout {
            Layout::Compact(bytes) if (bytes.len() as u64) < size => {
                return damaged("its compact data is too short");
            }
            Layout::Contiguous { address: Some(_), size: Some(stored) } if *stored < size => {
                return damaged("its storage is smaller than its shape needs");
            }
            Layout::Chunked(chunked) if chunked.shape.len() != space.rank() => {
                return damaged("its chunks and its shape differ in rank");
            }
            Layout::Chunked(chunked) if chunked.element_size as usize != datatype.size => {
                return damaged("its chunks and its type differ in element size");
            }
            _ if fill.fill.value().is_some_and(|value| value.len() != datatype.size) => {
                return damaged("its fill value and its type differ in size");
            }
            _ => {}
        }
        let committed = state
            .header
            .first(MessageKind::DATATYPE)
            .and_then(|message| file.committed_type(nested(message)));
        let elsewhere = Elsewhere::load(file, state, &layout)?;
        Ok(Self::new(
            datatype,
            committed,
            space,
            layout,
            fill,
            file.message(state)?.unwrap_or_default(),
            elsewhere,
        ))
    }

    /// Who keeps this dataset's decoded chunks.
    pub(crate) fn cache_user<'a>(&'a self, file: &'a OpenFile) -> &'a CacheUser {
        if file.store.is_swmr_reader() {
            self.own_cache.get_or_init(CacheUser::new)
        } else {
            &file.cache_user
        }
    }

    /// What unwritten elements read as, unless that is zero.
    #[inline]
    pub(crate) fn fill_value(&self) -> Option<&[u8]> {
        self.fill.fill.value().filter(|_| self.fill.fill_time != FillTime::Never)
    }

    pub(crate) fn fills_with_heap_objects(&self) -> bool {
        self.indirect && self.fill_value().is_some()
    }

    /// Puts the fill value into new storage that holds zeros.
    pub(crate) fn fill_zeroed(&self, file: &OpenFile, elements: &mut [u8]) -> Result<()> {
        let Some(value) = self.fill_value() else { return Ok(()) };
        if !self.indirect {
            fill_with(elements, Some(value));
            return Ok(());
        }
        // Overwriting an element frees its heap objects, so each needs copies of its own.
        let (store, heap) = (&file.store, &file.changes()?.heap);
        let copy = Conversion::new(&self.datatype, &self.datatype, Policy::Lenient)?;
        let mut from = FileHeap::reader(store);
        for element in elements.chunks_exact_mut(value.len()) {
            copy.run(value, element, &mut from, &mut FileHeap::writer(store, heap))?;
        }
        heap.flush(store)
    }

    pub(crate) fn has_buffered_elements(&self) -> bool {
        let state = self.state.read();
        state.chunks.has_buffers() || !state.appended.is_empty()
    }

    /// Whether the dataset holds something in memory that must last until the next commit.
    pub(crate) fn awaits_commit(&self) -> bool {
        let state = self.state.read();
        state.written || state.chunks.smallest_shape.is_some() || !state.appended.is_empty()
    }

    /// Notes that the elements or the shape are about to change.
    pub(super) fn touch(&self, state: &mut DataState) {
        state.written = true;
        self.generation.fetch_add(1, Ordering::Release);
    }

    /// Stores what is pending, and brings the header's messages up to date.
    pub(crate) fn store_changes(
        &self,
        file: &OpenFile,
        node: &Node,
        committing: bool,
    ) -> Result<()> {
        let state = &mut *self.state.write();
        self.store_appended(file, state)?;
        if let Some(mut writer) = state.chunk_writer(file, self) {
            writer.finish()?;
        }
        state.chunks.smallest_shape.take_if(|_| committing);
        let header = &mut node.state.write().header;
        if std::mem::take(&mut state.resized) {
            file.set_message(header, &state.space, message_flags::UNSHAREABLE)?;
        }
        if std::mem::take(&mut state.written) {
            file.set_message(header, &state.layout, 0)?;
        }
        Ok(())
    }
}

impl DataState {
    pub(super) fn chunk_view<'a>(
        &'a self,
        file: &'a OpenFile,
        dataset: &'a DatasetNode,
    ) -> Option<ChunkView<'a>> {
        let Layout::Chunked(layout) = &self.layout else { return None };
        Some(ChunkView { file, dataset, space: &self.space, layout })
    }

    pub(super) fn chunk_writer<'a>(
        &'a mut self,
        file: &'a OpenFile,
        dataset: &'a DatasetNode,
    ) -> Option<ChunkWriter<'a>> {
        let Layout::Chunked(layout) = &mut self.layout else { return None };
        Some(ChunkWriter { file, dataset, space: &self.space, layout, changes: &mut self.chunks })
    }
}

/// When libhdf5 allocates storage of this layout, unless it is told otherwise.
pub(super) fn default_allocation_time(layout: &Layout) -> AllocationTime {
    match layout {
        Layout::Compact(_) => AllocationTime::Early,
        Layout::Contiguous { .. } => AllocationTime::Late,
        Layout::Chunked(_) | Layout::Virtual(_) => AllocationTime::Incremental,
    }
}

/// The fill settings of a dataset from before the fill value message.
fn obsolete_fill(file: &OpenFile, state: &State, layout: &Layout) -> Result<FillValue> {
    const KIND: MessageKind = MessageKind::OLD_FILL_VALUE;
    let (mut fill, mut allocation_time) = (Fill::Undefined, default_allocation_time(layout));
    if let Some(message) = state.header.first(KIND) {
        let shared = file
            .pointer(nested(message), state.address())?
            .map(|at| file.shared_body(at, KIND))
            .transpose()?;
        let body = shared.as_deref().unwrap_or(message.body);
        if let value @ Fill::Value(_) =
            Fill::decode(&mut file.store.reader(body, KIND.name(), state.address()))?
        {
            fill = value;
        }
        allocation_time = AllocationTime::Late;
    }
    Ok(FillValue { allocation_time, fill_time: FillTime::IfSet, fill })
}
