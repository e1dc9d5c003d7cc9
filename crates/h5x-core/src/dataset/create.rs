//! Turns a [`DatasetSpec`] into an object.

use std::sync::Arc;

use h5x_filters::ChunkInfo;
use h5x_format::message_flags::{CONSTANT, SHARED, UNSHAREABLE};
use h5x_format::{
    AllocationTime, ChunkIndexKind, ChunkedLayout, Class, Dataspace, Datatype, Dims, Fill,
    FillTime, FillValue, FilterPipeline, FormatVersion, Layout, MAX_MESSAGE_SIZE, MessageKind,
    UNLIMITED,
};

use super::elsewhere::Elsewhere;
use super::node::default_allocation_time;
use super::{Dataset, DatasetNode, DatasetSpec, LayoutSpec, automatic_chunk_shape};
use crate::chunk_index::ChunkIndex;
use crate::external_data::ExternalData;
use crate::file::OpenFile;
use crate::object::Node;
use crate::virtual_data::VirtualData;
use crate::{Conversion, Error, ErrorKind, File, Object, Result, Source, Target};

/// The most bytes that the elements of a compact dataset can take.
pub const MAX_COMPACT_SIZE: u64 = MAX_MESSAGE_SIZE as u64 - 4;

impl File {
    /// Creates a dataset that no link leads to yet.
    pub fn new_dataset(&self, spec: &DatasetSpec) -> Result<Dataset> {
        let node =
            self.0.restructure(|| new_node(self, spec, 0)).map_err(|error| self.0.locate(error))?;
        Object::new(self.clone(), node, Default::default()).into_dataset()
    }

    /// Converts elements to the form in which this file stores the conversion's target type,
    /// putting any variable-length data in its heap. This is how a fill value is made.
    pub fn store_elements(&self, conversion: &Conversion, source: Source<'_>) -> Result<Vec<u8>> {
        let (stored, count) =
            (conversion.to().for_file(self.store().widths()), source.count(conversion));
        let elements = source.provide_all(&self.0, &stored, conversion, count);
        Ok(elements.map_err(|error| self.0.locate(error))?.into_owned())
    }

    /// Converts `elements`, which this file stores with the conversion's source type.
    pub fn load_elements(
        &self,
        elements: &[u8],
        conversion: &Conversion,
        target: Target<'_>,
    ) -> Result<()> {
        let stored = conversion.from();
        if !elements.len().is_multiple_of(stored.size) {
            return Err(Error::new(ErrorKind::Shape, "the bytes are not whole elements"));
        }
        target
            .receive_all(&self.0, stored, conversion, elements)
            .map_err(|error| self.0.locate(error))
    }
}

impl OpenFile {
    /// Checks that this file's lengths can hold the dimensions of `space`.
    pub(crate) fn check_space(&self, space: &Dataspace) -> Result<()> {
        let largest = self.store.widths().max_length();
        let mut dims = space.shape().iter().chain(space.max_shape());
        if dims.any(|&dim| dim > largest && dim != UNLIMITED) {
            return Err(Error::new(
                ErrorKind::LimitExceeded,
                "a dimension does not fit the file's length width",
            ));
        }
        Ok(())
    }
}

/// The bytes in a dataset of this shape.
pub(super) fn total_size(space: &Dataspace, datatype: &Datatype) -> Result<u64> {
    let size = space.element_count().checked_mul(datatype.size as u64);
    size.ok_or_else(|| Error::new(ErrorKind::LimitExceeded, "the dataset's size overflows 64 bits"))
}

/// A new dataset that `link_count` links are about to lead to.
pub(crate) fn new_node(owner: &File, spec: &DatasetSpec, link_count: u32) -> Result<Arc<Node>> {
    make_node(owner, spec, link_count, false)
}

/// Like [`new_node`], for a dataset that allocates nothing until [`Dataset::end_import`].
pub(crate) fn importing_node(
    owner: &File,
    spec: &DatasetSpec,
    link_count: u32,
) -> Result<Arc<Node>> {
    make_node(owner, spec, link_count, true)
}

fn make_node(
    owner: &File,
    spec: &DatasetSpec,
    link_count: u32,
    importing: bool,
) -> Result<Arc<Node>> {
    let file = &*owner.0;
    let datatype = file.storable_type(&spec.datatype, spec.committed_type.as_ref())?.into_owned();
    file.check_space(&spec.space)?;
    let (mut layout, filters) = choose_layout(file, spec, &datatype)?;
    let mut fill = choose_fill(spec, &datatype, &layout)?;
    if importing {
        fill.fill_time = spec.fill_time;
    }

    let mut header = spec.object.new_header(file, link_count)?;
    if header.version == 1 && datatype.needs_checksum() {
        header.version = 2;
    }
    // libhdf5 damages the header of a dataset whose shared dataspace it resizes.
    let is_fixed = matches!(layout, Layout::Compact(_) | Layout::Contiguous { .. })
        && spec.space.shape() == spec.space.max_shape();
    file.set_message(&mut header, &spec.space, if is_fixed { 0 } else { UNSHAREABLE })?;
    match &spec.committed_type {
        Some(committed) => file.set_encoded(
            &mut header,
            MessageKind::DATATYPE,
            &committed.pointer()?,
            CONSTANT | SHARED,
        )?,
        None => file.set_message(&mut header, &datatype, CONSTANT)?,
    }
    file.set_message(&mut header, &fill, CONSTANT)?;
    if !filters.filters.is_empty() {
        file.set_message(&mut header, &filters, CONSTANT)?;
    }
    let elsewhere = match &spec.layout {
        LayoutSpec::External(files) => {
            let (data, list) =
                ExternalData::create(&file.store, files, &spec.space, datatype.size)?;
            file.set_message(&mut header, &list, CONSTANT)?;
            Some(Elsewhere::External(Box::new(data)))
        }
        LayoutSpec::Virtual(mappings) => {
            let (data, id) = VirtualData::create(file, mappings, &spec.space)?;
            layout = Layout::Virtual(id);
            Some(Elsewhere::Virtual(Arc::new(data)))
        }
        _ => None,
    };
    file.set_message(&mut header, &layout, 0)?;

    let committed =
        spec.committed_type.as_ref().map(|committed| committed.address()).transpose()?;
    let data = Arc::new(DatasetNode::new(
        datatype,
        committed,
        spec.space.clone(),
        layout,
        fill,
        filters,
        elsewhere,
    ));
    if importing {
        data.state.write().importing = true;
    } else if data.allocation_time(file) == AllocationTime::Early {
        let state = &mut *data.state.write();
        data.touch(state);
        data.change_alike(file, state, |state| data.allocate(file, state, false))?;
    }
    if let Some(committed) = &spec.committed_type {
        file.count_links(&committed.node, 1)?;
    }
    let node = Node::new_dataset(header, data);
    file.adopt(&node, link_count)?;
    Ok(node)
}

fn choose_fill(spec: &DatasetSpec, datatype: &Datatype, layout: &Layout) -> Result<FillValue> {
    if spec.fill.value().is_some_and(|value| value.len() != datatype.size) {
        return Err(Error::invalid("the fill value is not one element of the dataset's type"));
    }
    if spec.fill == Fill::Undefined && spec.fill_time == FillTime::OnAllocation {
        return Err(Error::invalid("storage cannot be filled with an undefined value"));
    }
    let allocation_time = match layout {
        Layout::Compact(_) => AllocationTime::Early,
        _ => spec.allocation_time.unwrap_or(default_allocation_time(layout)),
    };
    // libhdf5 must never take stale bytes for heap addresses.
    let has_heap_data =
        datatype.contains(&|class| matches!(class, Class::VarString(_) | Class::Sequence(_)));
    let must_fill = has_heap_data && spec.fill_time == FillTime::IfSet && spec.fill == Fill::Zero;
    let fill_time = if must_fill { FillTime::OnAllocation } else { spec.fill_time };
    Ok(FillValue { allocation_time, fill_time, fill: spec.fill.clone() })
}

fn choose_layout(
    file: &OpenFile,
    spec: &DatasetSpec,
    datatype: &Datatype,
) -> Result<(Layout, FilterPipeline)> {
    let size = total_size(&spec.space, datatype)?;
    let needs_chunks = spec.space.is_growable() || !spec.codecs.is_empty();
    let layout = match &spec.layout {
        LayoutSpec::Chunked { shape, unfiltered_edges } => {
            return chunked_layout(file, spec, datatype, shape.as_deref(), *unfiltered_edges);
        }
        LayoutSpec::Automatic if needs_chunks && spec.space.rank() > 0 => {
            return chunked_layout(file, spec, datatype, None, false);
        }
        LayoutSpec::Compact | LayoutSpec::Contiguous if needs_chunks => {
            return Err(Error::invalid("only a chunked dataset can have filters or grow"));
        }
        LayoutSpec::External(_) | LayoutSpec::Virtual(_) if !spec.codecs.is_empty() => {
            return Err(Error::invalid("only a chunked dataset can have filters"));
        }
        LayoutSpec::Virtual(_) => Layout::Virtual(None),
        LayoutSpec::Compact if size > MAX_COMPACT_SIZE => {
            let message =
                format!("compact storage holds less than 64 KiB, and the dataset has {size} bytes");
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        LayoutSpec::Compact => Layout::Compact(vec![0; size as usize]),
        _ if size > file.store.widths().max_length() => {
            return Err(Error::new(
                ErrorKind::LimitExceeded,
                "the dataset's size does not fit the file's length width",
            ));
        }
        // A scalar cannot have chunks, so codecs that were asked for in general are left out.
        LayoutSpec::Automatic | LayoutSpec::Contiguous | LayoutSpec::External(_) => {
            Layout::Contiguous { address: None, size: Some(size) }
        }
    };
    Ok((layout, FilterPipeline::default()))
}

fn chunked_layout(
    file: &OpenFile,
    spec: &DatasetSpec,
    datatype: &Datatype,
    shape: Option<&[u64]>,
    unfiltered_edges: bool,
) -> Result<(Layout, FilterPipeline)> {
    let space = &spec.space;
    let shape = shape.map_or_else(|| automatic_chunk_shape(space, datatype.size), Dims::from_slice);
    if space.rank() == 0 || shape.len() != space.rank() || shape.contains(&0) {
        let message =
            format!("chunks of {shape:?} do not suit a dataset of shape {:?}", space.shape());
        return Err(Error::new(ErrorKind::Shape, message));
    }
    let filters = h5x_filters::configure(
        &spec.codecs,
        &ChunkInfo { datatype, shape: &shape, fill_value: spec.fill.value() },
    )?;
    let filtered = !filters.filters.is_empty();
    let mut layout = ChunkedLayout {
        shape,
        element_size: datatype.size as u32,
        unfiltered_edges,
        wide_sizes: false,
        index: ChunkIndexKind::BTree1,
        address: None,
    };
    let too_large = || Error::new(ErrorKind::LimitExceeded, "the chunk size overflows 64 bits");
    let huge = layout.chunk_size().ok_or_else(too_large)? > u32::MAX.into();
    let mut format =
        spec.index_format.unwrap_or(file.store.format()).min(file.changes()?.max_format.get());
    // libhdf5 takes a narrow unlimited dimension for a fixed one, and then refuses newer indexes.
    if file.store.widths().length() < 8 && space.max_shape().contains(&UNLIMITED) {
        format = format.min(FormatVersion::V18);
    }
    if unfiltered_edges {
        file.require_format(FormatVersion::V110, "leaving edge chunks unfiltered")?;
        format = format.max(FormatVersion::V110);
    }
    if huge {
        file.require_format(FormatVersion::V200, "a chunk of 4 GiB or more")?;
        format = FormatVersion::V200;
    }
    // Ranks would have to commit at each change of shape, if every chunk had its place already.
    let is_fixed = file.store.team().is_none() || !space.is_growable();
    let early = spec.allocation_time == Some(AllocationTime::Early) && is_fixed;
    layout.index = ChunkIndex::choose_kind(space, &layout.shape, filtered, early, format);
    layout.wide_sizes = huge || (filtered && format >= FormatVersion::V200);
    Ok((Layout::Chunked(layout), filters))
}
