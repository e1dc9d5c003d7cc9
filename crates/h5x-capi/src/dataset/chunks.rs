//! Chunks as they are stored, without their filters.

use h5x_core::ChunkRecord;
use h5x_core::format::{ChunkIndexKind, Dims, Layout};

use super::OpenDataset;
use super::types::*;
use crate::dataspace::{H5S_ALL, Space};
use crate::plist::Class;
use crate::prelude::*;

impl OpenDataset {
    /// The coordinates that a client passes for this dataset.
    fn offset(&self, offset: In<hsize_t>) -> Result<Dims> {
        // SAFETY: the caller passes one coordinate for each dimension.
        Ok(Dims::from_slice(unsafe { offset.slice(self.dataset().rank()) }?))
    }

    /// The stored chunk that holds the element at `offset`.
    fn chunk_around(&self, offset: In<hsize_t>) -> Result<Option<ChunkRecord>> {
        let (mut offset, space) = (self.offset(offset)?, self.dataset().space()?);
        if let Layout::Chunked(layout) = self.dataset().layout() {
            offset.iter_mut().zip(&layout.shape).for_each(|(at, size)| *at -= *at % size);
        }
        let is_inside = offset.iter().zip(space.shape()).all(|(at, size)| at < size);
        Ok(if is_inside { self.dataset().find_chunk(&offset)? } else { None })
    }

    /// The stored chunk that starts at `offset`.
    fn chunk_at(&self, offset: In<hsize_t>) -> Result<ChunkRecord> {
        let chunk = self.dataset().find_chunk(&self.offset(offset)?)?;
        chunk.ok_or_else(|| error!(DATASET, CANTGET, "chunk address isn't defined"))
    }

    fn read_chunk(&self, chunk: ChunkRecord, mask: Out<u32>, mut buffer: Out<u8>) -> Result<()> {
        mask.write(chunk.filter_mask)?;
        // SAFETY: the caller has room for the stored chunk.
        let bytes = unsafe { buffer.slice(chunk.size as usize) }?;
        Ok(self.dataset().read_stored_chunk_into(chunk, bytes)?)
    }

    /// Where `chunk` is, counted from the start of the file.
    fn position(&self, chunk: ChunkRecord) -> haddr_t {
        chunk.address.plus(self.dataset().file().user_block_size()).0
    }
}

/// Like libhdf5, the calls that take a selection answer for the whole dataset.
fn check_space(space: hid_t) -> Result<()> {
    if space == H5S_ALL { Ok(()) } else { id::get::<Space>(space).map(drop) }
}

/// Stores bytes as the chunk at `offset`. They have passed the filters that `filter_mask` lacks.
#[api(wrap(DATASET, WRITEERROR, "can't write unprocessed chunk data"))]
fn H5Dwrite_chunk(
    dataset: hid_t,
    transfer: hid_t,
    filter_mask: u32,
    offset: In<hsize_t>,
    size: usize,
    bytes: In<u8>,
) -> Result<()> {
    let open = OpenDataset::chunked(dataset)?;
    plist::get(transfer, Class::DatasetTransfer)?;
    // SAFETY: the caller passes that many bytes.
    let bytes = unsafe { bytes.slice(size) }?;
    Ok(open.dataset().write_chunk(&open.offset(offset)?, bytes, filter_mask)?)
}

/// Gives the size of the stored chunk at `offset`, and reads it if `size` said that it fits.
#[api(wrap(DATASET, READERROR, "can't read unprocessed chunk data"))]
fn H5Dread_chunk2(
    dataset: hid_t,
    transfer: hid_t,
    offset: In<hsize_t>,
    filter_mask: Out<u32>,
    buffer: Out<u8>,
    size: Out<usize>,
) -> Result<()> {
    let open = OpenDataset::chunked(dataset)?;
    plist::get(transfer, Class::DatasetTransfer)?;
    let (room, chunk) = (size.as_input().read()?, open.chunk_at(offset)?);
    size.write(chunk.size as usize)?;
    filter_mask.write(chunk.filter_mask)?;
    let fits = !buffer.is_null() && room as u64 >= chunk.size;
    if fits { open.read_chunk(chunk, filter_mask, buffer) } else { Ok(()) }
}

/// Reads the stored chunk at `offset` into a buffer that must be large enough.
#[api(wrap(DATASET, READERROR, "can't read unprocessed chunk data"), alias = H5Dread_chunk)]
fn H5Dread_chunk1(
    dataset: hid_t,
    transfer: hid_t,
    offset: In<hsize_t>,
    filter_mask: Out<u32>,
    buffer: Out<u8>,
) -> Result<()> {
    let open = OpenDataset::chunked(dataset)?;
    plist::get(transfer, Class::DatasetTransfer)?;
    open.read_chunk(open.chunk_at(offset)?, filter_mask, buffer)
}

/// Gives the stored size of the chunk around `offset`, which is 0 while the dataset has no chunks.
#[api(wrap(DATASET, CANTGET, "can't get storage size of chunk"))]
fn H5Dget_chunk_storage_size(
    dataset: hid_t,
    offset: In<hsize_t>,
    size: Out<hsize_t>,
) -> Result<()> {
    let open = OpenDataset::chunked(dataset)?;
    let chunk = open.chunk_around(offset)?;
    let is_empty =
        || matches!(open.dataset().layout(), Layout::Chunked(it) if it.address.is_none());
    ensure!(chunk.is_some() || is_empty(), DATASET, CANTGET, "chunk storage is not allocated");
    Ok(size.write(chunk.map_or(0, |chunk| chunk.size))?)
}

/// Gives the number of stored chunks.
#[api(wrap(DATASET, CANTGET, "can't get number of chunks"))]
fn H5Dget_num_chunks(dataset: hid_t, space: hid_t, count: Out<hsize_t>) -> Result<()> {
    check_space(space)?;
    Ok(count.write(OpenDataset::chunked(dataset)?.chunks()?.records().len() as u64)?)
}

/// Describes a stored chunk by its number.
#[api]
fn H5Dget_chunk_info(
    dataset: hid_t,
    space: hid_t,
    number: hsize_t,
    offset: Out<hsize_t>,
    filter_mask: Out<c_uint>,
    address: Out<haddr_t>,
    size: Out<hsize_t>,
) -> Result<()> {
    let wants_none =
        offset.is_null() && filter_mask.is_null() && address.is_null() && size.is_null();
    ensure!(!wants_none, ARGS, BADVALUE, "at least one result must be asked for");
    let open = check_space(space).and_then(|()| OpenDataset::chunked(dataset));
    let open = open.context(Major::DATASET, Minor::CANTGET, "can't get number of chunks")?;
    let chunks = open.chunks()?;
    let Some((start, chunk)) = chunks.get(number as usize) else {
        bail!(DATASET, BADRANGE, "chunk index is out of range");
    };
    // SAFETY: the caller has room for one coordinate for each dimension.
    unsafe { offset.offer_all(start) };
    filter_mask.offer(chunk.filter_mask);
    address.offer(open.position(chunk));
    size.offer(chunk.size);
    Ok(())
}

/// Describes the chunk around `offset`. One that is not stored has size 0 and `HADDR_UNDEF`.
#[api(wrap(DATASET, CANTGET, "can't get chunk info by its logical coordinates"))]
fn H5Dget_chunk_info_by_coord(
    dataset: hid_t,
    offset: In<hsize_t>,
    filter_mask: Out<c_uint>,
    address: Out<haddr_t>,
    size: Out<hsize_t>,
) -> Result<()> {
    let wants_none = filter_mask.is_null() && address.is_null() && size.is_null();
    ensure!(!wants_none, ARGS, BADVALUE, "at least one result must be asked for");
    let open = OpenDataset::chunked(dataset)?;
    let chunk = open.chunk_around(offset)?;
    chunk.inspect(|chunk| filter_mask.offer(chunk.filter_mask));
    address.offer(chunk.map_or(HADDR_UNDEF, |chunk| open.position(chunk)));
    size.offer(chunk.map_or(0, |chunk| chunk.size));
    Ok(())
}

/// Calls `visit` for each stored chunk, until it returns anything but 0.
#[api(wrap(DATASET, BADITER, "error iterating over dataset chunks"))]
fn H5Dchunk_iter(
    dataset: hid_t,
    transfer: hid_t,
    visit: H5D_chunk_iter_op_t,
    data: *mut c_void,
) -> Result<()> {
    let open = OpenDataset::chunked(dataset)?;
    plist::get(transfer, Class::DatasetTransfer)?;
    let Some(visit) = visit else { bail!(ARGS, BADVALUE, "invalid callback to chunk iteration") };
    let chunks = open.chunks()?;
    for (offset, chunk) in (0..).map_while(|number| chunks.get(number)) {
        let (mask, address) = (chunk.filter_mask, open.position(chunk));
        // SAFETY: the caller vouches for its callback, and the offset outlives the call.
        match unsafe { visit(In::new(offset.as_ptr()), mask, address, chunk.size, data) } {
            0 => {}
            1.. => break,
            _ => bail!(DATASET, CANTNEXT, "iteration operator failed"),
        }
    }
    Ok(())
}

/// Gives the kind of a dataset's chunk index.
#[api(wrap(DATASET, CANTGET, "can't get chunk index type"))]
fn H5Dget_chunk_index_type(dataset: hid_t, kind: Out<H5D_chunk_index_t>) -> Result<()> {
    let Layout::Chunked(layout) = id::get::<OpenDataset>(dataset)?.dataset().layout() else {
        bail!(ARGS, BADTYPE, "not a chunked dataset");
    };
    Ok(kind.write(match layout.index {
        ChunkIndexKind::BTree1 => H5D_CHUNK_IDX_BTREE,
        ChunkIndexKind::Single { .. } => H5D_CHUNK_IDX_SINGLE,
        ChunkIndexKind::Implicit => H5D_CHUNK_IDX_NONE,
        ChunkIndexKind::FixedArray { .. } => H5D_CHUNK_IDX_FARRAY,
        ChunkIndexKind::ExtensibleArray { .. } => H5D_CHUNK_IDX_EARRAY,
        ChunkIndexKind::BTree2 { .. } => H5D_CHUNK_IDX_BT2,
    })?)
}
