//! Fills a new dataset with the chunks of another that has the same type and chunk shape.

use h5x_format::{ChunkIndexKind, Dims};

use super::chunk_read::{ChunkView, Tools};
use super::chunk_write::{ChunkWriter, Slot};
use super::contiguous::MAX_GAP;
use super::scratch::Buffer;
use crate::chunk_index::ChunkRecord;
use crate::store::BlockKind;
use crate::{Error, Result};

const STRUCTURE: &str = "chunk";
/// Stored bytes are moved in pieces of this size, which stay in the processor's cache.
const PIECE: u64 = 512 << 10;

/// A chunk's place in the grid, and in its file.
pub(crate) type StoredChunk = (Dims, ChunkRecord);

impl ChunkWriter<'_> {
    /// Stores `chunks` of `source`, which has the same filters, without decoding them.
    pub(crate) fn copy_stored(
        &mut self,
        source: ChunkView<'_>,
        chunks: &[StoredChunk],
    ) -> Result<()> {
        let (store, mut buffer) = (&source.file.store, Buffer::default());
        let mut rest = chunks;
        while let Some((cell, first)) = rest.first() {
            let size = |(cell, record): &StoredChunk| {
                let size = if source.is_filtered(cell) { record.size } else { source.chunk_size() };
                if size == 0 {
                    return Err(Error::corrupt(STRUCTURE, record.address, "it is empty"));
                }
                store.check(record.address, size, STRUCTURE).map(|()| size)
            };
            let (start, mut count) = (first.address.0, 1);
            let mut end = start + size(&rest[0])?;
            if end - start > PIECE {
                self.copy_large(
                    source,
                    cell,
                    ChunkRecord { size: end - start, ..*first },
                    &mut buffer,
                )?;
                rest = &rest[1..];
                continue;
            }
            // Neighbours in the file are read together.
            for chunk in &rest[1..] {
                let (address, size) = (chunk.1.address.0, size(chunk)?);
                if !(end..=end + MAX_GAP).contains(&address) || address + size - start > PIECE {
                    break;
                }
                (end, count) = (address + size, count + 1);
            }
            let bytes = buffer.get(end - start)?;
            store.read_into(first.address, bytes, STRUCTURE)?;
            for chunk @ (cell, record) in &rest[..count] {
                let stored = &bytes[(record.address.0 - start) as usize..][..size(chunk)? as usize];
                self.place(self.new_slot(cell)?, stored, record.filter_mask)?;
            }
            rest = &rest[count..];
        }
        Ok(())
    }

    fn copy_large(
        &mut self,
        source: ChunkView<'_>,
        cell: &[u64],
        from: ChunkRecord,
        buffer: &mut Buffer,
    ) -> Result<()> {
        let (store, (_, allocated)) = (&self.file.store, self.new_slot(cell)?);
        self.check_stored_size(cell, from.size)?;
        let address = match allocated {
            Some(record) => record.address,
            None => store.allocate(BlockKind::RawData, from.size)?,
        };
        for offset in (0..from.size).step_by(PIECE as usize) {
            let bytes = buffer.get(PIECE.min(from.size - offset))?;
            source.file.store.read_into(from.address.plus(offset), bytes, STRUCTURE)?;
            store.write(address.plus(offset), bytes)?;
        }
        match allocated {
            Some(_) => Ok(()),
            None => self.record((cell, None), Some(ChunkRecord { address, ..from })),
        }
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
