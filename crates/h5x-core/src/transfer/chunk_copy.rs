//! Fills a new dataset with the chunks of another that has the same type and chunk shape.

use h5x_format::{ChunkIndexKind, Dims};

use super::chunk_read::Tools;
use super::chunk_view::ChunkView;
use super::chunk_write::{ChunkWriter, Slot};
use super::scratch::Buffer;
use crate::chunk_index::ChunkRecord;
use crate::copy::Bulk;
use crate::store::BlockKind;
use crate::{Error, Result};

const STRUCTURE: &str = "chunk";

/// A chunk's place in the grid, and in its file.
pub(crate) type StoredChunk = (Dims, ChunkRecord);

impl ChunkWriter<'_> {
    /// Stores `chunks` of `source`, which has the same filters, without decoding them.
    pub(crate) fn copy_stored(
        &mut self,
        source: ChunkView<'_>,
        chunks: &[StoredChunk],
    ) -> Result<()> {
        let (from, to) = (&source.file.store, &self.file.store);
        let size = |(cell, record): &StoredChunk| {
            let size = if source.is_filtered(cell) { record.size } else { source.chunk_size() };
            if size == 0 {
                return Err(Error::corrupt(STRUCTURE, record.address, "it is empty"));
            }
            from.check(record.address, size, STRUCTURE)?;
            self.check_stored_size(cell, size).map(|()| size)
        };
        let sizes: Vec<_> = chunks.iter().map(size).collect::<Result<_>>()?;
        let (mut bulk, mut new) = (Bulk::default(), Vec::with_capacity(chunks.len()));
        for ((cell, record), size) in chunks.iter().zip(sizes) {
            if let (_, Some(allocated)) = self.new_slot(cell)? {
                bulk.add(record.address, allocated.address, size);
                continue;
            }
            let address = to.allocate(BlockKind::RawData, size)?;
            bulk.add(record.address, address, size);
            new.push((cell, ChunkRecord { address, size, ..*record }));
        }
        bulk.run(from, to, STRUCTURE)?;
        new.into_iter().try_for_each(|(cell, record)| self.record((cell, None), Some(record)))
    }

    /// Stores `chunks` of `source` with this dataset's filters in place of its own.
    pub(crate) fn copy_refiltered(
        &mut self,
        source: ChunkView<'_>,
        chunks: &[StoredChunk],
    ) -> Result<()> {
        self.dataset.pipeline.check_encodable()?;
        let slots: Vec<_> =
            chunks.iter().map(|(cell, _)| self.new_slot(cell)).collect::<Result<_>>()?;
        self.store_chunks(&slots, <(Tools, Buffer)>::default, |(tools, buffer), position, emit| {
            let (cell, record) = &chunks[position];
            let chunk = buffer.get(source.chunk_size())?;
            source.load(cell, *record, chunk, tools).map_err(|error| source.file.locate(error))?;
            emit(chunk)
        })
    }

    /// The slot of a chunk that was never written. Only an implicit index has a place for it.
    fn new_slot<'c>(&self, cell: &'c [u64]) -> Result<Slot<'c>> {
        let mut record = [None];
        if self.layout.index == ChunkIndexKind::Implicit {
            self.view().index().lookup_into(cell, &mut record)?;
        }
        Ok((cell, record[0]))
    }
}
