//! How a dataset is stored, and its chunks as they are stored.

use h5x_core::filters::Codec;
use h5x_core::format::{self, AllocationTime, Dims, FillTime, VirtualMapping};
use h5x_core::{ExternalFile, Result};

use super::Dataset;

/// Where a dataset's elements are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// In its header.
    Compact,
    /// In one block, or in external files.
    Contiguous,
    /// In equal chunks.
    Chunked,
    /// In other datasets.
    Virtual,
}

/// Where one chunk is stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChunkInfo {
    /// The position of its first element in the dataset.
    pub start: Vec<usize>,
    /// Its place in the file, in bytes from the start.
    pub offset: u64,
    /// The bytes that it takes there.
    pub size: u64,
    /// A bit for each filter that it skipped.
    pub filter_mask: u32,
}

/// A chunk as it is stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RawChunk {
    /// Its bytes, after the filters.
    pub bytes: Vec<u8>,
    /// A bit for each filter that it skipped.
    pub filter_mask: u32,
}

fn widen(position: &[usize]) -> Dims {
    position.iter().map(|&n| n as u64).collect()
}

fn narrow(position: &[u64]) -> Vec<usize> {
    position.iter().map(|&n| n as usize).collect()
}

impl Dataset {
    /// Where the elements are.
    pub fn layout(&self) -> Layout {
        match self.inner.latest().layout() {
            format::Layout::Compact(_) => Layout::Compact,
            format::Layout::Contiguous { .. } => Layout::Contiguous,
            format::Layout::Chunked(_) => Layout::Chunked,
            format::Layout::Virtual(_) => Layout::Virtual,
        }
    }

    /// Whether the elements are in chunks.
    pub fn is_chunked(&self) -> bool {
        self.layout() == Layout::Chunked
    }

    /// The shape of a chunk, if there are chunks.
    pub fn chunk(&self) -> Option<Vec<usize>> {
        let format::Layout::Chunked(layout) = self.inner.latest().layout() else { return None };
        Some(narrow(&layout.shape))
    }

    /// The filters that chunks pass through when they are written, in order.
    pub fn filters(&self) -> Vec<Codec> {
        self.inner.filters().filters.iter().map(Codec::from_filter).collect()
    }

    /// The plain files that hold the elements, if they are external.
    pub fn external_files(&self) -> &[ExternalFile] {
        self.inner.external_files()
    }

    /// The sources of a virtual dataset.
    pub fn virtual_mappings(&self) -> &[VirtualMapping] {
        self.inner.virtual_mappings()
    }

    /// When storage is allocated.
    pub fn alloc_time(&self) -> AllocationTime {
        self.inner.fill().allocation_time
    }

    /// When storage is set to the fill value.
    pub fn fill_time(&self) -> FillTime {
        self.inner.fill().fill_time
    }

    /// The bytes that the elements take in the file, without any index or variable-length data.
    pub fn storage_size(&self) -> Result<u64> {
        self.inner.latest().storage_size()
    }

    /// Every chunk that is stored.
    pub fn chunks(&self) -> Result<Vec<ChunkInfo>> {
        let (base, mut chunks) = (self.inner.file().user_block_size(), Vec::new());
        self.inner.latest().visit_chunks(|start, record| {
            let (offset, filter_mask) = (record.address.plus(base).0, record.filter_mask);
            chunks.push(ChunkInfo { start: narrow(start), offset, size: record.size, filter_mask });
            Ok(())
        })?;
        Ok(chunks)
    }

    /// The chunk whose first element is at `start`, undecoded, if it is stored.
    pub fn read_chunk(&self, start: &[usize]) -> Result<Option<RawChunk>> {
        let chunk = self.inner.latest().read_chunk(&widen(start))?;
        Ok(chunk.map(|(bytes, filter_mask)| RawChunk { bytes, filter_mask }))
    }

    /// Stores `bytes` as the chunk whose first element is at `start`. They must have passed through
    /// the dataset's filters, except those whose bit is set in `filter_mask`.
    pub fn write_chunk(&self, start: &[usize], bytes: &[u8], filter_mask: u32) -> Result<()> {
        self.inner.write_chunk(&widen(start), bytes, filter_mask)
    }
}
