//! Datasets: arrays of elements.

mod append;
mod blocks;
mod chunk_shape;
mod collective;
mod create;
mod downgrade;
mod elsewhere;
mod import;
mod live;
mod node;
mod raw_chunks;
mod read;
mod release;
mod replica;
mod spec;
mod survey;
mod swmr;
mod usage;
mod write;

use std::ops::Deref;
use std::sync::Arc;

use h5x_format::{Address, Dataspace, Datatype, FillValue, FilterPipeline, Layout};

pub use self::blocks::{BlockOrder, Blocks};
pub use self::chunk_shape::automatic_chunk_shape;
pub use self::create::MAX_COMPACT_SIZE;
pub(crate) use self::create::{importing_node, new_node};
pub(crate) use self::node::DatasetNode;
pub use self::raw_chunks::ChunkList;
pub use self::spec::{DatasetSpec, LayoutSpec};
pub(crate) use self::survey::{CHUNK, ELEMENTS};
use crate::virtual_data::VirtualData;
use crate::{Object, ObjectKind, Result};

/// An array of elements. It is cheap to clone.
#[derive(Clone)]
pub struct Dataset {
    object: Object,
    data: Arc<DatasetNode>,
    /// In place of the node's, after [`Dataset::search_sources`].
    own_sources: Option<Arc<VirtualData>>,
}

/// Where a dataset's elements are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayoutKind {
    /// In its header.
    Compact,
    /// In one block.
    Contiguous,
    /// In chunks.
    Chunked,
    /// In plain files.
    External,
    /// In other datasets.
    Virtual,
}

impl Deref for Dataset {
    type Target = Object;

    #[inline]
    fn deref(&self) -> &Object {
        &self.object
    }
}

impl Object {
    /// This object as a dataset.
    pub fn into_dataset(self) -> Result<Dataset> {
        self.expect_kind(ObjectKind::Dataset)?;
        let data = self.located(|| DatasetNode::of(&self.file().0, &self.node))?.clone();
        Ok(Dataset { object: self, data, own_sources: None })
    }
}

impl Dataset {
    /// This dataset as an object.
    pub fn into_object(self) -> Object {
        self.object
    }

    /// The type of the elements.
    #[inline]
    pub fn datatype(&self) -> &Datatype {
        &self.data.datatype
    }

    /// The address of the committed datatype that the dataset shares, if it does.
    pub fn committed_type(&self) -> Option<Address> {
        self.data.committed_type
    }

    /// The dataset's shape. That of a virtual dataset with unlimited mappings follows its sources.
    pub fn space(&self) -> Result<Dataspace> {
        self.located(|| match self.virtual_data() {
            Some(data) => {
                let space = data.shape(self.file(), self.stored_space()?)?;
                create::total_size(&space, self.datatype()).map(|_| space)
            }
            None => self.stored_space(),
        })
    }

    /// The shape that the dataset's own header has, or will have at the next commit.
    #[inline]
    pub(crate) fn stored_space(&self) -> Result<Dataspace> {
        let state = self.data.state.read();
        state.appended.extend(&state.space)
    }

    /// Where the elements are. Chunks written since the last commit may be missing from its index.
    pub fn layout(&self) -> Layout {
        self.data.state.read().layout.clone()
    }

    /// The kind of [`Dataset::layout`], which costs nothing to find.
    #[inline]
    pub fn layout_kind(&self) -> LayoutKind {
        self.data.layout_kind
    }

    /// The number of dimensions.
    #[inline]
    pub fn rank(&self) -> usize {
        self.data.rank.into()
    }

    /// The filters that chunks pass through.
    pub fn filters(&self) -> &FilterPipeline {
        &self.data.filters
    }

    /// What unwritten elements hold, and when storage is allocated and filled.
    pub fn fill(&self) -> &FillValue {
        &self.data.fill
    }

    /// The bytes that the elements take, without any index or variable-length data.
    pub fn storage_size(&self) -> Result<u64> {
        let state = self.data.state.read();
        Ok(match &state.layout {
            Layout::Compact(bytes) => bytes.len() as u64,
            Layout::Virtual(_) => 0,
            Layout::Contiguous { address: None, .. } if self.external_files().is_empty() => 0,
            Layout::Contiguous { size, .. } => {
                size.unwrap_or(state.space.element_count() * self.datatype().size as u64)
            }
            Layout::Chunked(_) => {
                drop(state);
                self.located(|| {
                    let state = self.finished_state()?;
                    let view = state.chunk_view(&self.file().0, &self.data);
                    view.map_or(Ok(0), |view| view.index().stored_size())
                })?
            }
        })
    }
}

impl std::fmt::Debug for Dataset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.object.fmt(f)
    }
}
