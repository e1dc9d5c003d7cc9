//! The stored list of unused room in a heap's direct blocks.

use h5x_format::Address;
use h5x_format::free_space::{Client, FreeSpaceHeader, Section};

use super::FractalHeap;
use crate::store::{BlockKind, Ranges, Store};
use crate::{Result, free_space_manager};

impl FractalHeap {
    pub(super) fn free_space_header(
        &self,
        store: &Store,
    ) -> Result<Option<(Address, FreeSpaceHeader)>> {
        let Some(address) = self.header().free_space_manager else { return Ok(None) };
        Ok(Some((address, free_space_manager::header(store, address, Client::Heap)?)))
    }

    pub(super) fn free_space_blocks(
        &self,
        store: &Store,
        block: &mut dyn FnMut(Address, u64),
    ) -> Result<()> {
        if let Some((address, manager)) = self.free_space_header(store)? {
            manager.blocks(address, store.widths()).for_each(|(at, size)| block(at, size));
        }
        Ok(())
    }

    pub(super) fn read_free_space(&self, store: &Store) -> Result<Ranges> {
        let mut free = Ranges::default();
        let Some((_, manager)) = self.free_space_header(store)? else { return Ok(free) };
        let checked =
            |Section { offset, size }| self.slot_of(store, offset, size).map(|_| (offset, size));
        let sections = free_space_manager::sections(store, &manager)?;
        free.insert_all(sections.into_iter().map(checked).collect::<Result<_>>()?);
        Ok(free)
    }

    /// Replaces the stored list, and returns the manager's address unless there is no room.
    pub(super) fn write_free_space(&self, store: &Store, free: &Ranges) -> Result<Option<Address>> {
        let header_size = FreeSpaceHeader::size(store.widths());
        let sections: Vec<_> =
            free.by_size().map(|(offset, size)| Section { offset, size }).collect();
        let old = self.free_space_header(store)?;
        if let Some((_, FreeSpaceHeader { list: Some(list), allocated_size, .. })) = old {
            store.free(list, allocated_size)?;
        }
        let address = match (old, sections.is_empty()) {
            (Some((address, _)), true) => return store.free(address, header_size).map(|()| None),
            (None, true) => return Ok(None),
            (Some((address, _)), false) => address,
            (None, false) => store.allocate(BlockKind::ObjectHeader, header_size)?,
        };
        let mut manager = FreeSpaceHeader::for_heap(self.header(), &sections, store.widths());
        let list = store.encode(|w| manager.encode_list(w, address, &sections, Section::PLAIN));
        let list_address = store.allocate(BlockKind::LocalHeap, list.len() as u64)?;
        manager.list = Some(list_address);
        (manager.list_size, manager.allocated_size) = (list.len() as u64, list.len() as u64);
        store.write(address, &store.encode(|w| manager.encode(w)))?;
        store.write(list_address, &list)?;
        Ok(Some(address))
    }
}
