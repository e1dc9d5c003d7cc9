//! The h5x engine: HDF5 files, objects and transfers, with types known only at run time.
//!
//! Rust programs normally use the typed API of the `h5x` crate, which is built on this one.

mod btree1;
pub mod buffer;
mod change;
mod chunk_index;
mod error;
mod fetch;
mod file_name;
mod file_set;
mod heap;
pub mod parallel;
mod store;
mod symbol_table;

pub use chunk_index::ChunkRecord;
pub use error::{Error, ErrorKind, Result, printable};
pub use file_set::FileSet;
pub use h5x_format as format;
pub use h5x_storage as storage;
