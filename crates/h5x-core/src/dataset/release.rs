//! What a dataset holds in its file, for when it or some of its elements go.

use h5x_format::{Address, ChunkIndexKind, ExternalFiles, Layout};

use super::DatasetNode;
use crate::file::OpenFile;
use crate::file_heap::FileHeap;
use crate::heap::local::LocalHeap;
use crate::object::Node;
use crate::transfer::Request;
use crate::transfer::contiguous::{Block, Extent};
use crate::{Result, buffer};

/// Contiguous elements are searched for heap objects this many bytes at a time.
const STEP: u64 = 1 << 20;

impl DatasetNode {
    /// Lists the blocks that lead to the elements, which have no pending changes.
    pub(crate) fn index_blocks(
        &self,
        file: &OpenFile,
        node: &Node,
        block: &mut dyn FnMut(Address, u64),
    ) -> Result<()> {
        let state = self.state.read();
        if let Some(external) = file.message::<ExternalFiles>(&node.state.read())? {
            LocalHeap::blocks(&file.store, external.heap, block)?;
        }
        let index = state.chunk_view(file, self).map(|view| view.index());
        let index = index.filter(|index| index.layout.index != ChunkIndexKind::Implicit);
        index.map_or(Ok(()), |index| index.blocks(block))
    }

    /// Lists the blocks of the elements, which have no pending changes and are about to be freed.
    pub(crate) fn element_blocks(
        &self,
        file: &OpenFile,
        block: &mut dyn FnMut(Address, u64),
    ) -> Result<()> {
        let state = self.state.read();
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
        index.visit(&mut |_, record| {
            // Another dataset's chunk may get this address.
            file.cache_user.remove(record.address);
            block(record.address, record.size);
            Ok(())
        })
    }

    /// Removes the heap objects of the stored elements `old`, except those that `new` keeps.
    ///
    /// Those of a damaged element stay where they are, so that it can still be overwritten.
    pub(crate) fn release_elements(&self, file: &OpenFile, old: &[u8], new: Option<&[u8]>) {
        let Some(changes) = file.changes().ok().filter(|_| self.indirect) else { return };
        let (size, fill) = (self.datatype.size, self.fill.fill.value());
        let step = if fill.is_some() { size } else { old.len().max(1) };
        // The heap objects of an element that merely repeats the fill value are not its own.
        for (position, part) in old.chunks(step).enumerate().filter(|(_, part)| Some(*part) != fill)
        {
            let new = new.and_then(|new| new.get(position * step..)?.get(..part.len()));
            let _leaked = FileHeap::release(&file.store, &changes.heap, &self.datatype, part, new);
        }
    }

    /// Lets new heap objects join those of the first of the stored elements `old`.
    fn offer_collection(&self, file: &OpenFile, old: &[u8]) {
        if let Ok(changes) = file.changes() {
            FileHeap::offer(&file.store, &changes.heap, &self.datatype, old);
        }
    }

    /// Lets `write` change stored elements, and removes the heap objects that they lose.
    #[inline]
    pub(crate) fn replace_elements(
        &self,
        file: &OpenFile,
        elements: &mut [u8],
        write: impl FnOnce(&mut [u8]) -> Result<()>,
    ) -> Result<()> {
        if !self.indirect || elements.iter().all(|&byte| byte == 0) {
            return write(elements);
        }
        self.offer_collection(file, elements);
        let old = elements.to_vec();
        write(elements).inspect_err(|_| elements.copy_from_slice(&old))?;
        self.release_elements(file, &old, Some(elements));
        Ok(())
    }

    /// Removes every heap object of the dataset, which has no pending changes.
    pub(crate) fn release_heap_objects(&self, file: &OpenFile) -> Result<()> {
        let (store, heap) = (&file.store, &file.changes()?.heap);
        let state = self.state.read();
        match &state.layout {
            Layout::Virtual(Some(mappings)) => heap.remove(store, *mappings)?,
            _ if !self.indirect => return Ok(()),
            Layout::Compact(elements) => self.release_elements(file, elements, None),
            Layout::Contiguous { address: Some(address), .. } => {
                let size = state.space.element_count() * self.datatype.size as u64;
                let step = STEP.next_multiple_of(self.datatype.size as u64);
                for offset in (0..size).step_by(step as usize) {
                    let elements = store.read(
                        address.plus(offset),
                        step.min(size - offset),
                        "block of elements",
                    )?;
                    self.release_elements(file, &elements, None);
                }
            }
            _ => {}
        }
        if let Some(view) = state.chunk_view(file, self) {
            view.index().visit(&mut |cell, record| {
                self.release_elements(
                    file,
                    &view.loaded(cell, record, &mut Default::default())?,
                    None,
                );
                Ok(())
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

/// A block of elements that releases the heap objects of those that are overwritten.
pub(super) struct Releasing<'a> {
    pub block: Block<'a>,
    pub file: &'a OpenFile,
    pub dataset: &'a DatasetNode,
}

impl Releasing<'_> {
    /// Lets the heap objects that `request` brings join those of the first element it replaces.
    pub(super) fn offer_collection(&self, request: Request<'_>, shape: &[u64]) -> Result<()> {
        let first = match request {
            Request::Selection(selection) => selection.runs(shape).next().map(|(offset, _)| offset),
            Request::Runs(runs) => runs.first().map(|run| run.offset),
        };
        let is_open = self.file.changes()?.heap.has_open_collection();
        let Some(first) = first.filter(|_| !is_open) else { return Ok(()) };
        let size = self.dataset.datatype.size as u64;
        let mut old = buffer::zeroed(size)?;
        self.read_at(first * size, &mut old)?;
        self.dataset.offer_collection(self.file, &old);
        Ok(())
    }
}

impl Extent for Releasing<'_> {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.block.read_at(offset, buffer)
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        let mut old = buffer::zeroed(bytes.len() as u64)?;
        self.block.read_at(offset, &mut old)?;
        self.block.write_at(offset, bytes)?;
        if old.iter().any(|&byte| byte != 0) {
            self.dataset.release_elements(self.file, &old, Some(bytes));
        }
        Ok(())
    }
}
