//! The layout of a new dataset.

use h5x_core::format::{Dims, MAX_RANK};

use super::{ALLOCATION_FOLLOWS, LAYOUT, Mappings, fill};
use crate::dataset::types::*;
use crate::plist::Class;
use crate::plist::Wire;
use crate::prelude::*;
use h5x_core::format::{Reader, Writer};

/// Where a new dataset's elements are to go.
#[derive(Clone, PartialEq)]
pub(crate) enum Storage {
    Compact,
    Contiguous,
    /// The shape is empty until a client gives one.
    Chunked {
        shape: Dims,
        unfiltered_edges: bool,
    },
    Virtual(Mappings),
}

impl Storage {
    /// When such storage is allocated, unless a client chooses.
    pub(super) fn allocation_time(&self) -> H5D_alloc_time_t {
        match self {
            Self::Compact => H5D_ALLOC_TIME_EARLY,
            Self::Contiguous => H5D_ALLOC_TIME_LATE,
            Self::Chunked { .. } | Self::Virtual(_) => H5D_ALLOC_TIME_INCR,
        }
    }
}

impl Wire for Storage {
    fn encode(&self, w: &mut Writer<'_>) {
        match self {
            Self::Compact => H5D_COMPACT.encode(w),
            Self::Contiguous => H5D_CONTIGUOUS.encode(w),
            Self::Chunked { shape, .. } => {
                H5D_CHUNKED.encode(w);
                w.u8(shape.len() as u8);
                shape.iter().for_each(|&size| w.u32(size.try_into().unwrap_or(u32::MAX)));
            }
            Self::Virtual(mappings) => {
                H5D_VIRTUAL.encode(w);
                mappings.encode(w);
            }
        }
    }

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        Ok(match c_int::decode(r)? {
            H5D_COMPACT => Self::Compact,
            H5D_CONTIGUOUS => Self::Contiguous,
            H5D_CHUNKED => {
                let shape: Dims = (0..r.u8()?).map(|_| r.uint(4)).collect::<Result<_, _>>()?;
                r.require(
                    shape.len() <= MAX_RANK && !shape.contains(&0),
                    "its chunks are invalid",
                )?;
                Self::Chunked { shape, unfiltered_edges: false }
            }
            H5D_VIRTUAL => Self::Virtual(Mappings::decode(r)?),
            _ => bail!(PLIST, BADVALUE, "bad layout type"),
        })
    }
}

fn set_layout(list: hid_t, storage: Storage) -> Result<()> {
    plist::update(list, Class::DatasetCreate, |list| {
        if list.get(&ALLOCATION_FOLLOWS) != 0 {
            fill::set_allocation_time(list, storage.allocation_time());
        }
        list.set(&LAYOUT, storage);
        Ok(())
    })
}

/// The shape of the chunks, and whether those at the edges skip the filters.
fn chunks(list: hid_t) -> Result<(Dims, bool)> {
    match plist::read(list, &LAYOUT)? {
        Storage::Chunked { shape, unfiltered_edges } => Ok((shape, unfiltered_edges)),
        _ => bail!(ARGS, BADVALUE, "not a chunked storage layout"),
    }
}

/// Sets the layout, and forgets any chunk shape or mappings.
#[api]
fn H5Pset_layout(list: hid_t, layout: H5D_layout_t) -> Result<()> {
    let storage = match layout {
        H5D_COMPACT => Storage::Compact,
        H5D_CONTIGUOUS => Storage::Contiguous,
        H5D_CHUNKED => Storage::Chunked { shape: Dims::new(), unfiltered_edges: false },
        H5D_VIRTUAL => Storage::Virtual(Mappings::default()),
        _ => bail!(ARGS, BADRANGE, "raw data layout method is not valid"),
    };
    set_layout(list, storage)
}

/// The layout.
#[api]
fn H5Pget_layout(list: hid_t) -> Result<H5D_layout_t> {
    Ok(match plist::read(list, &LAYOUT)? {
        Storage::Compact => H5D_COMPACT,
        Storage::Contiguous => H5D_CONTIGUOUS,
        Storage::Chunked { .. } => H5D_CHUNKED,
        Storage::Virtual(_) => H5D_VIRTUAL,
    })
}

/// Chooses chunks of this shape.
#[api]
fn H5Pset_chunk(list: hid_t, rank: c_int, shape: In<hsize_t>) -> Result<()> {
    ensure!(rank > 0, ARGS, BADRANGE, "chunk dimensionality must be positive");
    ensure!(rank as usize <= MAX_RANK, ARGS, BADRANGE, "chunk dimensionality is too large");
    // SAFETY: the caller passes that many sizes.
    let shape = Dims::from_slice(unsafe { shape.slice(rank as usize) }?);
    ensure!(!shape.contains(&0), ARGS, BADRANGE, "all chunk dimensions must be positive");
    set_layout(list, Storage::Chunked { shape, unfiltered_edges: false })
}

/// Copies up to `room` dimensions of a chunk, and returns how many it has.
#[api]
fn H5Pget_chunk(list: hid_t, room: c_int, shape: Out<hsize_t>) -> Result<c_int> {
    let (chunk, _) = chunks(list)?;
    // SAFETY: the caller has that much room.
    unsafe { shape.offer_all(&chunk[..chunk.len().min(room.cast_unsigned() as usize)]) };
    Ok(chunk.len() as c_int)
}

/// Sets whether the chunks at a dataset's edges skip the filters.
#[api]
fn H5Pset_chunk_opts(list: hid_t, options: c_uint) -> Result<()> {
    let are_known = options & !H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS == 0;
    ensure!(are_known, ARGS, BADRANGE, "unknown chunk options");
    let (shape, _) = chunks(list)?;
    plist::write(list, &LAYOUT, Storage::Chunked { shape, unfiltered_edges: options != 0 })
}

/// Gives what `H5Pset_chunk_opts` set.
#[api]
fn H5Pget_chunk_opts(list: hid_t, options: Out<c_uint>) -> Result<()> {
    let (_, unfiltered_edges) = chunks(list)?;
    options.offer(if unfiltered_edges { H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS } else { 0 });
    Ok(())
}
