//! Writes parts of unfiltered chunks that are too large to wait in memory.

use super::chunk_plan::Piece;
use super::chunk_write::{BUFFERED_CHUNK_BUDGET, ChunkWriter, Slot};
use super::{Provider, RUNS_PER_BATCH, Request, contiguous};
use crate::chunk_index::ChunkRecord;
use crate::{Result, buffer};

impl ChunkWriter<'_> {
    /// Whether a chunk is written like a contiguous dataset. Ranks and heap objects need buffers.
    pub(super) fn writes_in_place(&self) -> bool {
        self.view().chunk_size() > BUFFERED_CHUNK_BUDGET / 4
            && self.dataset.pipeline.is_empty()
            && !self.dataset.indirect
            && self.file.store.team().is_none()
    }

    pub(super) fn write_in_place(
        &mut self,
        slot @ (cell, old): Slot<'_>,
        piece: &Piece<'_>,
        provider: &mut Provider<'_>,
    ) -> Result<()> {
        let (size, element_size) = (self.view().chunk_size(), self.view().element_size());
        let address = if let Some(ChunkRecord { address, .. }) = old {
            self.file.store.check(address, size, "chunk")?;
            address
        } else {
            // Resizing loads a chunk whole, and a file must not ask for endless filling.
            buffer::check_room::<u8>(size)?;
            let address = self.dataset.new_block(self.file, size, true)?;
            self.record(slot, Some(ChunkRecord { address, size, filter_mask: 0 }))?;
            address
        };
        let (block, shape) = (self.block(cell, address), &self.layout.shape);
        let mut write = |runs: &[_]| {
            contiguous::write(&block, shape, element_size, Request::Runs(runs), provider)
        };
        let mut runs = Vec::new();
        piece.for_each_run(|run| {
            if runs.len() == RUNS_PER_BATCH {
                write(&runs)?;
                runs.clear();
            }
            runs.push(run);
            Ok(())
        })?;
        write(&runs)
    }
}
