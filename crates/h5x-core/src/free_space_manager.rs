//! Reads a stored free-space manager, of a file or of a fractal heap.

use h5x_format::free_space::{Client, FreeSpaceHeader, Section};
use h5x_format::{Address, checksum};

use crate::Result;
use crate::store::Store;

pub(crate) fn header(store: &Store, address: Address, client: Client) -> Result<FreeSpaceHeader> {
    let structure = FreeSpaceHeader::STRUCTURE;
    let bytes = store.read(address, FreeSpaceHeader::size(store.widths()), structure)?;
    Ok(FreeSpaceHeader::decode(&mut store.reader(&bytes, structure, address), client)?)
}

pub(crate) fn sections(store: &Store, header: &FreeSpaceHeader) -> Result<Vec<Section>> {
    let Some(list) = header.list.filter(|_| header.count > 0) else { return Ok(Vec::new()) };
    let bytes = store.read(list, header.list_size, FreeSpaceHeader::LIST)?;
    let bytes = checksum::verify(&bytes, FreeSpaceHeader::LIST, list)?;
    Ok(header.decode_list(&mut store.reader(bytes, FreeSpaceHeader::LIST, list))?)
}
