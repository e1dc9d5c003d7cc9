//! Keeps a dataset the same on all ranks, and in a state in which each can write to it.

use h5x_format::{AllocationTime, ChunkIndexKind, Class, Layout, ReferenceKind};

use super::node::DataState;
use super::{DatasetNode, LayoutKind};
use crate::Result;
use crate::collective::Team;
use crate::file::OpenFile;
use crate::transfer::Places;

impl DatasetNode {
    /// Whether elements point into the global heap.
    pub(super) fn has_heap_data(&self) -> bool {
        self.indirect
            && self.datatype.contains(&|class| match class {
                Class::Reference(kind) => *kind != ReferenceKind::Object,
                _ => matches!(class, Class::VarString(_) | Class::Sequence(_)),
            })
    }

    /// The storage, if it is an array inside the file that ranks can divide into blocks.
    pub(super) fn places<'a>(
        &'a self,
        file: &'a OpenFile,
        state: &'a DataState,
    ) -> Option<Places<'a>> {
        match state.layout {
            Layout::Contiguous { address: Some(address), .. } if self.rank > 0 => {
                Some(Places::Block(address, state.space.shape(), self.datatype.size as u64))
            }
            _ => state.chunk_view(file, self).map(Places::Chunks),
        }
    }

    /// Whether a collective write puts chunks into new space.
    pub(super) fn replaces_chunks(&self) -> bool {
        let is_movable = || {
            let layout = &self.state.read().layout;
            matches!(layout, Layout::Chunked(it) if it.index != ChunkIndexKind::Implicit)
        };
        !self.pipeline.is_empty() || (self.has_heap_data() && is_movable())
    }

    /// Whether ranks can write to this dataset's part of the file independently.
    pub(crate) fn is_written_in_place(&self, file: &OpenFile) -> bool {
        file.store.team().is_some()
            && matches!(self.layout_kind, LayoutKind::Contiguous | LayoutKind::Chunked)
            && self.pipeline.is_empty()
            && !self.has_heap_data()
    }

    /// Whether ranks share the work of filling new storage.
    pub(crate) fn is_filled_together(&self, file: &OpenFile) -> bool {
        file.store.team().is_some() && self.pipeline.is_empty() && !self.fills_with_heap_objects()
    }

    /// When storage is really allocated. A rank that writes by itself must find it there.
    pub(super) fn allocation_time(&self, file: &OpenFile) -> AllocationTime {
        if self.is_written_in_place(file) {
            AllocationTime::Early
        } else {
            self.fill.allocation_time
        }
    }

    /// Gives a dataset that has one block a block which the last commit does not use, since that
    /// must never point to heap objects of the next.
    pub(super) fn leave_last_commit(
        &self,
        file: &OpenFile,
        team: &Team,
        state: &mut DataState,
    ) -> Result<()> {
        self.allocate(file, state, false)?;
        let size = match state.chunk_view(file, self) {
            Some(view) => view.index().implicit_size()?,
            None => state.space.element_count() * self.datatype.size as u64,
        };
        let (address, size) = match &mut state.layout {
            Layout::Chunked(layout) => (&mut layout.address, size),
            Layout::Contiguous { address, size: stored } => (address, stored.unwrap_or(size)),
            _ => return Ok(()),
        };
        if let Some(old) = address.filter(|&old| file.store.is_committed(old)) {
            *address = Some(file.store.relocate(team, old, size)?);
        }
        Ok(())
    }

    /// Runs a `change` that all ranks make alike, and leaves nothing for later that a single rank
    /// could set off or be misled by. Also says whether that takes a commit.
    pub(super) fn change_alike<T>(
        &self,
        file: &OpenFile,
        state: &mut DataState,
        change: impl FnOnce(&mut DataState) -> Result<T>,
    ) -> Result<(T, bool)> {
        let store = &file.store;
        let Some(team) = store.team().filter(|_| !state.importing) else {
            return Ok((change(state)?, false));
        };
        let before = store.activity()?;
        let changed = change(state);
        let mut finish = || {
            state.chunk_writer(file, self).map_or(Ok(()), |mut it| it.store_all_buffers())?;
            let after = store.activity()?;
            state.chunk_writer(file, self).map_or(Ok(()), |mut writer| writer.finish())?;
            file.changes()?.heap.flush(store)?;
            if !self.pipeline.is_empty() || self.layout_kind == LayoutKind::Compact {
                return Ok(false);
            }
            // Elements that wait in memory would hide, and later undo, what ranks write themselves.
            store.reserve(team)?;
            if after.written > before.written {
                store.store_waiting()?;
            }
            Ok(after.patches > before.patches && self.is_written_in_place(file))
        };
        let finished = file.or_give_up(finish());
        Ok((changed?, finished?))
    }
}
