//! What a dataset holds in its file, for when it or some of its elements go.

use h5x_format::{Address, ChunkIndexKind, ExternalFiles, Layout};

use super::DatasetNode;
use crate::file::OpenFile;
use crate::file_heap::FileHeap;
use crate::heap::local::LocalHeap;
use crate::object::Node;
use crate::{Result, buffer};

/// Contiguous elements are searched for heap objects this many bytes at a time.
const STEP: u64 = 1 << 20;

impl DatasetNode {
    /// Lists the blocks of the elements and their index, which have no pending changes.
    pub(crate) fn blocks(
        &self,
        file: &OpenFile,
        node: &Node,
        block: &mut dyn FnMut(Address, u64),
    ) -> Result<()> {
        let state = self.state.read();
        if let Some(external) = file.message::<ExternalFiles>(&node.state.read())? {
            LocalHeap::blocks(&file.store, external.heap, block)?;
        }
        if let Layout::Contiguous { address: Some(address), size } = state.layout {
            block(address, size.unwrap_or(state.space.element_count() * self.datatype.size as u64));
        }
        let Some(index) = state.chunk_view(file, self).map(|view| view.index()) else {
            return Ok(());
        };
        if let (ChunkIndexKind::Implicit, Some(address)) =
            (index.layout.index, index.layout.address)
        {
            block(address, index.implicit_size()?);
            return Ok(());
        }
        index.blocks(block)?;
        index.visit(&mut |_, record| {
            block(record.address, record.size);
            Ok(())
        })
    }

    /// Removes the heap objects of the stored elements `old`, except those that `new` keeps.
    pub(crate) fn release_elements(
        &self,
        file: &OpenFile,
        old: &[u8],
        new: Option<&[u8]>,
    ) -> Result<()> {
        let (size, heap) = (self.datatype.size, &file.changes()?.heap);
        let Some(fill) = self.fill.fill.value() else {
            return FileHeap::release(&file.store, heap, &self.datatype, old, new);
        };
        // An element that was never written reads as the fill value, whose objects are not its own.
        let written = old.chunks_exact(size).enumerate().filter(|(_, element)| *element != fill);
        written.into_iter().try_for_each(|(position, element)| {
            let new = new.and_then(|new| new.get(position * size..)?.get(..size));
            FileHeap::release(&file.store, heap, &self.datatype, element, new)
        })
    }

    /// Removes every heap object of the dataset, which has no pending changes.
    pub(crate) fn release_heap_objects(&self, file: &OpenFile) -> Result<()> {
        let (store, heap) = (&file.store, &file.changes()?.heap);
        let state = self.state.read();
        match &state.layout {
            Layout::Virtual(Some(mappings)) => heap.remove(store, *mappings)?,
            _ if !self.indirect => return Ok(()),
            Layout::Compact(elements) => self.release_elements(file, elements, None)?,
            Layout::Contiguous { address: Some(address), .. } => {
                let size = state.space.element_count() * self.datatype.size as u64;
                let step = STEP.next_multiple_of(self.datatype.size as u64);
                for offset in (0..size).step_by(step as usize) {
                    let elements = store.read(
                        address.plus(offset),
                        step.min(size - offset),
                        "block of elements",
                    )?;
                    self.release_elements(file, &elements, None)?;
                }
            }
            _ => {}
        }
        if let Some(view) = state.chunk_view(file, self) {
            view.index().visit(&mut |cell, record| {
                let mut chunk = buffer::zeroed(view.chunk_size())?;
                view.load(cell, record, &mut chunk, &mut Default::default())?;
                self.release_elements(file, &chunk, None)
            })?;
        }
        FileHeap::release(
            store,
            heap,
            &self.datatype,
            self.fill.fill.value().unwrap_or_default(),
            None,
        )
    }
}
