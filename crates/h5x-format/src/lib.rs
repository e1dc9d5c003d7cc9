//! The structures of the HDF5 file format, version 4.0: bytes to values and back.
//!
//! Each structure of the specification is one type that decodes from a [`Reader`] and encodes to a
//! [`Writer`]. Nothing here does I/O or follows an address.
#![forbid(unsafe_code)]

mod address;
mod array;
mod btree1;
pub mod btree2;
pub mod cache_image;
pub mod checksum;
mod datatype;
mod error;
pub mod fractal_heap;
pub mod free_list;
pub mod free_space;
mod global_heap;
mod local_heap;
mod message;
mod object_header;
mod reader;
pub mod redo;
mod reference;
mod selection;
mod set_info;
pub mod shared_table;
mod superblock;
mod symbol_node;
pub mod undo;
mod version;
mod virtual_mapping;
mod writer;

pub use address::{Address, GlobalHeapId, Widths};
pub use array::*;
pub use btree1::*;
pub use datatype::*;
pub use error::{Error, Problem, Result};
pub use global_heap::{CollectionLayout, CollectionObject};
pub use local_heap::*;
pub use message::*;
pub use object_header::*;
pub use reader::Reader;
pub use reference::{Reference, ReferenceTarget, RevisedReference};
pub use selection::{BlockIter, Blocks, Operation, Points, RunMap, Runs, Selection, Span, Spans};
pub use set_info::{MultiLayout, SetInfo, SetMember};
pub use superblock::*;
pub use symbol_node::*;
pub use version::FormatVersion;
pub use virtual_mapping::VirtualMapping;
pub use writer::{SHORT_LENGTHS, Writer, bytes_needed, copy_bytes};

/// The most dimensions that a dataspace or array type can have.
pub const MAX_RANK: usize = 32;

/// A maximum dimension, count or block size that has no bound.
pub const UNLIMITED: u64 = u64::MAX;

/// One number per dimension, slowest-varying first.
pub type Dims = smallvec::SmallVec<[u64; 4]>;

/// The product of `dims`, or `None` if it overflows.
pub fn checked_product(dims: &[u64]) -> Option<u64> {
    if dims.contains(&0) {
        return Some(0);
    }
    dims.iter().try_fold(1u64, |product, &dim| product.checked_mul(dim))
}
