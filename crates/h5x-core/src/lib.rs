//! The h5x engine: HDF5 files, objects and transfers, with types known only at run time.
//!
//! Rust programs normally use the typed API of the `h5x` crate, which is built on this one.

mod arena;
mod btree1;
mod btree2;
pub mod buffer;
mod cache_image;
mod change;
mod chunk_index;
mod convert;
mod dense;
mod error;
mod fetch;
mod file_heap;
mod file_name;
mod file_set;
mod heap;
pub mod parallel;
mod shared_messages;
mod store;
mod symbol_table;
mod value;

pub use arena::Arena;
pub use chunk_index::ChunkRecord;
pub use convert::{Conversion, HeapSink, HeapSource, Policy, describe};
pub use error::{Error, ErrorKind, Result, printable};
pub use file_set::FileSet;
pub use h5x_format as format;
pub use h5x_storage as storage;
pub use shared_messages::SharedIndexOptions;
pub use value::Value;
