//! The steps by which a copy fills a new dataset.

use h5x_format::{Address, AllocationTime, ChunkIndexKind, Layout, Selection};

use super::Dataset;
use super::raw_chunks::not_chunked;
use crate::Result;
use crate::transfer::{Request, StoredChunk};

impl Dataset {
    /// Reads elements as the file stores them, with their heap addresses.
    pub(crate) fn read_unconverted(
        &self,
        selection: &Selection,
        elements: &mut [u8],
    ) -> Result<()> {
        self.located(|| {
            self.read_as_stored(&*self.settled_state()?, Request::Selection(selection), elements)
        })
    }

    /// Takes over `chunks` of `source`, whose type, shape and chunk shape are the same.
    pub(crate) fn import_chunks(
        &self,
        source: &Self,
        chunks: &[StoredChunk],
        refilter: bool,
    ) -> Result<()> {
        let (file, data) = (&self.file().0, &*self.data);
        self.change(|state| {
            let source_state = source.data.state.read();
            let source =
                source_state.chunk_view(&source.file().0, &source.data).ok_or_else(not_chunked)?;
            data.allocate(file, state, false)?;
            let mut writer = state.chunk_writer(file, data).ok_or_else(not_chunked)?;
            if refilter {
                writer.copy_refiltered(source, chunks)
            } else {
                writer.copy_stored(source, chunks)
            }
        })
    }

    /// Allocates the block of a contiguous dataset, unfilled, for the caller to write.
    pub(crate) fn import_block(&self) -> Result<Option<Address>> {
        self.change(|state| {
            self.data.allocate(&self.file().0, state, true)?;
            Ok(match state.layout {
                Layout::Contiguous { address, .. } => address,
                _ => None,
            })
        })
    }

    /// Stores the chunks that wait for more elements, since none will come.
    pub(crate) fn store_partial_chunks(&self) -> Result<()> {
        self.change(|state| {
            let writer = state.chunk_writer(&self.file().0, &self.data);
            writer.map_or(Ok(()), |mut writer| writer.store_all_buffers())
        })
    }

    /// Allocates what the dataset's settings call for beyond the elements that were `written`.
    pub(crate) fn end_import(&self, written: bool) -> Result<()> {
        let (file, data) = (&self.file().0, &*self.data);
        data.state.write().importing = false;
        if self.file().team().is_some() {
            self.change(|_| Ok(()))?;
            file.store.store_waiting()?;
        }
        let is_due = match data.allocation_time(file) {
            AllocationTime::Early => true,
            AllocationTime::Late => written && matches!(self.layout(), Layout::Chunked(_)),
            AllocationTime::Incremental => false,
        };
        if !is_due || data.pipeline.check_encodable().is_err() {
            return Ok(());
        }
        self.change(|state| match state.chunk_writer(file, data) {
            Some(mut writer) if writer.layout.index != ChunkIndexKind::Implicit => {
                writer.allocate(&Selection::All)
            }
            _ if written => Ok(()),
            _ => data.allocate(file, state, false),
        })
    }
}
