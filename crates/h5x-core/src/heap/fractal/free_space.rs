//! The stored list of unused room in a heap's direct blocks.

use h5x_format::fractal_heap::{FreeSpaceHeader, Section};
use h5x_format::{Address, checksum};

use super::FractalHeap;
use crate::Result;
use crate::store::{BlockKind, Ranges, Store};

impl FractalHeap {
    fn free_space_header(&self, store: &Store) -> Result<Option<(Address, FreeSpaceHeader)>> {
        let Some(address) = self.header().free_space_manager else { return Ok(None) };
        let structure = FreeSpaceHeader::STRUCTURE;
        let bytes = store.read(address, FreeSpaceHeader::size(store.widths()), structure)?;
        Ok(Some((address, FreeSpaceHeader::decode(&mut store.reader(&bytes, structure, address))?)))
    }

    pub(super) fn free_space_blocks(
        &self,
        store: &Store,
        block: &mut dyn FnMut(Address, u64),
    ) -> Result<()> {
        if let Some((address, manager)) = self.free_space_header(store)? {
            block(address, FreeSpaceHeader::size(store.widths()));
            manager.list.into_iter().for_each(|list| block(list, manager.allocated_size));
        }
        Ok(())
    }

    pub(super) fn read_free_space(&self, store: &Store) -> Result<Ranges> {
        let mut free = Ranges::default();
        let Some((_, manager)) = self.free_space_header(store)? else { return Ok(free) };
        let Some(list) = manager.list.filter(|_| manager.count > 0) else { return Ok(free) };
        let bytes = store.read(list, manager.list_size, FreeSpaceHeader::LIST)?;
        let bytes = checksum::verify(&bytes, FreeSpaceHeader::LIST, list)?;
        let mut r = store.reader(bytes, FreeSpaceHeader::LIST, list);
        for Section { offset, size } in manager.decode_list(&mut r, self.header())? {
            self.slot_of(store, offset, size)?;
            free.insert(offset, size);
        }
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
        let mut manager = FreeSpaceHeader::new(self.header(), &sections, store.widths());
        let list = store.encode(|w| manager.encode_list(w, address, &sections));
        let list_address = store.allocate(BlockKind::LocalHeap, list.len() as u64)?;
        manager.list = Some(list_address);
        (manager.list_size, manager.allocated_size) = (list.len() as u64, list.len() as u64);
        store.write(address, &store.encode(|w| manager.encode(w)))?;
        store.write(list_address, &list)?;
        Ok(Some(address))
    }
}
