//! Rewrites a dataset's layout in the form that HDF5 1.8 reads.

use std::collections::BTreeMap;

use h5x_filters::Scratch;
use h5x_format::{Address, ChunkIndexKind, ChunkedLayout, Dims, Layout};

use super::node::DataState;
use super::{Dataset, LayoutKind};
use crate::chunk_index::{ChunkIndex, ChunkRecord};
use crate::store::BlockKind;
use crate::transfer::ChunkView;
use crate::{Error, ErrorKind, Result};

type Block = (BlockKind, Address, u64);

impl Dataset {
    /// Gives the dataset a layout message that HDF5 1.8 reads, and its chunks a version 1 B-tree.
    /// A virtual dataset has no such form, and stays as it is.
    pub fn downgrade_layout(&self) -> Result<()> {
        if self.layout_kind() == LayoutKind::Virtual {
            return Ok(());
        }
        // Any change has the message encoded anew, in the oldest version that holds it.
        self.located(|| self.change(|state| self.replace_index(state)))
    }

    fn replace_index(&self, state: &mut DataState) -> Result<()> {
        let (file, data) = (&*self.file().0, &*self.data);
        state.chunk_writer(file, data).map_or(Ok(()), |mut writer| writer.finish())?;
        let view = state.chunk_view(file, data);
        let Some(view) = view.filter(|view| view.layout.index != ChunkIndexKind::BTree1) else {
            return Ok(());
        };
        if view.chunk_size() > u32::MAX.into() {
            let message = "a version 1 B-tree cannot hold chunks of 4 GiB or more";
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        let mut chunks = BTreeMap::new();
        view.index().visit(&mut |cell, record| {
            chunks.insert(Dims::from_slice(cell), record);
            Ok(())
        })?;
        let mut unused = index_blocks(view, &chunks)?;
        if !data.pipeline.is_empty() {
            for (_, record) in chunks.iter_mut().filter(|(cell, _)| !view.is_filtered(cell)) {
                unused.push((BlockKind::RawData, record.address, record.size));
                *record = self.filter_edge(*record)?;
            }
        }
        let empty = ChunkedLayout {
            unfiltered_edges: false,
            wide_sizes: false,
            index: ChunkIndexKind::BTree1,
            address: None,
            ..view.layout.clone()
        };
        let cells: Vec<u64> = chunks.keys().flatten().copied().collect();
        let records: Vec<_> = chunks.into_values().map(Some).collect();
        let layout = ChunkIndex { layout: &empty, ..view.index() }.apply(&cells, &records)?;
        state.layout = Layout::Chunked(layout);
        file.or_give_up(
            unused
                .into_iter()
                .try_for_each(|(kind, address, size)| file.store.free_as(kind, address, size)),
        )
    }

    /// Stores a filtered copy of an edge chunk that skipped the filters.
    fn filter_edge(&self, plain: ChunkRecord) -> Result<ChunkRecord> {
        let (store, mut bytes) = (self.file().store(), Vec::new());
        let chunk = self.read_stored_chunk(plain)?;
        let filter_mask = self.data.pipeline.encode(&chunk, &mut Scratch::default(), &mut bytes)?;
        let address = store.add(BlockKind::RawData, &bytes)?;
        Ok(ChunkRecord { address, size: bytes.len() as u64, filter_mask })
    }
}

/// The blocks that the index takes. Those of an implicit one are the places of unused chunks.
fn index_blocks(view: ChunkView<'_>, chunks: &BTreeMap<Dims, ChunkRecord>) -> Result<Vec<Block>> {
    let mut blocks = Vec::new();
    view.index().blocks(&mut |at, size| blocks.push((BlockKind::ObjectHeader, at, size)))?;
    if let (ChunkIndexKind::Implicit, Some(mut start)) = (view.layout.index, view.layout.address) {
        let end = start.plus(view.index().implicit_size()?);
        for next in chunks.values().map(|record| record.address).chain([end]) {
            blocks.extend((next > start).then(|| (BlockKind::RawData, start, next.0 - start.0)));
            start = next.plus(view.chunk_size());
        }
    }
    Ok(blocks)
}
