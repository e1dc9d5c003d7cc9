//! Reads a stored free-space manager, of a file or of a fractal heap.

use bytes::Bytes;
use h5x_format::free_space::{Client, FreeSpaceHeader, Section};
use h5x_format::{Address, checksum};

use crate::Result;
use crate::store::Store;

pub(crate) fn header(store: &Store, address: Address, client: Client) -> Result<FreeSpaceHeader> {
    let structure = FreeSpaceHeader::STRUCTURE;
    let bytes = store.read(address, FreeSpaceHeader::size(store.widths()), structure)?;
    Ok(FreeSpaceHeader::decode(&mut store.reader(&bytes, structure, address), client)?)
}

/// The address and verified bytes of the list, if it has sections.
pub(crate) fn list(store: &Store, header: &FreeSpaceHeader) -> Result<Option<(Address, Bytes)>> {
    let Some(list) = header.list.filter(|_| header.count > 0) else { return Ok(None) };
    let bytes = store.read(list, header.list_size, FreeSpaceHeader::LIST)?;
    Ok(Some((list, bytes.slice_ref(checksum::verify(&bytes, FreeSpaceHeader::LIST, list)?))))
}

pub(crate) fn sections(store: &Store, header: &FreeSpaceHeader) -> Result<Vec<Section>> {
    let Some((list, bytes)) = list(store, header)? else { return Ok(Vec::new()) };
    Ok(header.decode_list(&mut store.reader(&bytes, FreeSpaceHeader::LIST, list))?)
}
