use h5x_filters::Codec;
use h5x_format::{
    AllocationTime, ChunkIndexKind, Dataspace, Datatype, Dims, Fill, FillTime, FormatVersion,
    Layout, VirtualMapping,
};

use super::Dataset;
use crate::{ExternalFile, NamedDatatype, ObjectOptions, Result};

/// What a new dataset is to be.
#[derive(Clone, Debug)]
pub struct DatasetSpec {
    /// The type of its elements, unless `committed_type` is set.
    pub datatype: Datatype,
    /// A datatype of the same file to share.
    pub committed_type: Option<NamedDatatype>,
    /// Its shape.
    pub space: Dataspace,
    /// Where its elements go.
    pub layout: LayoutSpec,
    /// The filters of its chunks, in the order in which writing applies them.
    pub codecs: Vec<Codec>,
    /// The lower format bound that picks the index of its chunks, if not the file's.
    pub index_format: Option<FormatVersion>,
    /// What unwritten elements hold, in the form that
    /// [`File::store_elements`](crate::File::store_elements) gives.
    pub fill: Fill,
    /// When storage is allocated, if not when libhdf5 would by default.
    pub allocation_time: Option<AllocationTime>,
    /// When storage is filled.
    pub fill_time: FillTime,
    /// The settings that any object has.
    pub object: ObjectOptions,
}

/// Where a new dataset's elements go.
#[derive(Clone, Debug, Default)]
pub enum LayoutSpec {
    /// In chunks of an automatic shape if it has codecs or can grow, and otherwise in one block.
    #[default]
    Automatic,
    /// In its header, which holds almost 64 KiB.
    Compact,
    /// In one block.
    Contiguous,
    /// In chunks.
    Chunked {
        /// Their shape, or `None` for an automatic one.
        shape: Option<Dims>,
        /// Whether chunks that reach past the dataset's edge skip the filters.
        unfiltered_edges: bool,
    },
    /// In plain files, one after another. Only the first dimension can grow.
    External(Vec<ExternalFile>),
    /// In other datasets. Where mappings overlap, the later one counts.
    ///
    /// Each write opens the files of its sources for editing, and commits its changes to them.
    Virtual(Vec<VirtualMapping>),
}

impl LayoutSpec {
    /// Chunks of `shape`.
    pub fn chunked(shape: &[u64]) -> Self {
        Self::Chunked { shape: Some(Dims::from_slice(shape)), unfiltered_edges: false }
    }
}

impl DatasetSpec {
    /// A dataset with the default for every other setting.
    #[inline]
    pub fn new(datatype: Datatype, space: Dataspace) -> Self {
        Self {
            datatype,
            committed_type: None,
            space,
            layout: LayoutSpec::Automatic,
            codecs: Vec::new(),
            index_format: None,
            fill: Fill::Zero,
            allocation_time: None,
            fill_time: FillTime::IfSet,
            object: ObjectOptions::default(),
        }
    }
}

impl Dataset {
    /// The settings that would create a dataset like this one, with its filters as they are stored.
    ///
    /// The committed type, and a fill value that holds addresses, are good only in this file.
    pub fn spec(&self) -> Result<DatasetSpec> {
        let stored = self.layout();
        let allocation_time = self.fill().allocation_time;
        let committed =
            self.committed_type().map(|address| self.file().object_at(address)?.into_datatype());
        Ok(DatasetSpec {
            datatype: self.datatype().clone(),
            committed_type: committed.transpose()?,
            space: self.located(|| self.stored_space())?,
            codecs: self.filters().filters.iter().cloned().map(Codec::Stored).collect(),
            index_format: match &stored {
                Layout::Chunked(chunked) if chunked.index == ChunkIndexKind::BTree1 => {
                    Some(FormatVersion::V18)
                }
                Layout::Chunked(chunked) if chunked.wide_sizes => Some(FormatVersion::V200),
                Layout::Chunked(_) => Some(FormatVersion::V110),
                _ => None,
            },
            fill: self.fill().fill.clone(),
            allocation_time: Some(allocation_time)
                .filter(|time| *time != super::node::default_allocation_time(&stored)),
            fill_time: self.fill().fill_time,
            object: self.options(),
            layout: match stored {
                Layout::Compact(_) => LayoutSpec::Compact,
                Layout::Contiguous { .. } => match self.external_files() {
                    [] => LayoutSpec::Contiguous,
                    files => LayoutSpec::External(files.into()),
                },
                Layout::Chunked(chunked) => LayoutSpec::Chunked {
                    shape: Some(chunked.shape),
                    unfiltered_edges: chunked.unfiltered_edges,
                },
                Layout::Virtual(_) => LayoutSpec::Virtual(self.virtual_mappings().into()),
            },
        })
    }
}
