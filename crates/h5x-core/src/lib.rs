//! The h5x engine: HDF5 files, objects and transfers, with types known only at run time.
//!
//! Rust programs normally use the typed API of the `h5x` crate, which is built on this one.

mod arena;
mod attribute;
mod btree1;
mod btree2;
pub mod buffer;
mod cache_image;
mod change;
mod check;
mod chunk_index;
pub mod collective;
mod convert;
mod copy;
mod dataset;
mod dense;
mod error;
mod external_data;
mod fetch;
mod file;
mod file_heap;
mod file_name;
mod file_set;
mod free_space_manager;
mod group;
mod heap;
mod live;
mod lru;
mod object;
pub mod parallel;
mod recover;
mod shared_messages;
mod store;
mod survey;
mod symbol_table;
mod system;
mod transfer;
mod url;
mod usage;
mod value;
mod virtual_data;

pub use arena::Arena;
pub use attribute::{Attribute, AttributeSpec, AttributeTable, AttributeView};
pub use check::{Finding, Report, Severity, Slab};
pub use chunk_index::ChunkRecord;
pub use convert::{
    Choice, Conversion, ConversionOptions, HeapSink, HeapSource, Loss, Policy, Rules, Step,
    describe, in_member, text,
};
pub use copy::{CopyHooks, CopyOptions, LOST_ELEMENTS};
pub use dataset::{
    BlockOrder, Blocks, ChunkList, Dataset, DatasetSpec, LayoutKind, LayoutSpec, MAX_COMPACT_SIZE,
    automatic_chunk_shape,
};
pub use error::{Error, ErrorKind, Result, printable};
pub use external_data::ExternalFile;
pub use file::{
    ClearOptions, Cleared, CreateOptions, File, FileEnds, FileId, Live, OpenOptions, Remains,
    create_local, note_fork,
};
pub use file_set::FileSet;
pub use group::{
    Group, GroupOptions, LinkStorage, LinkSummary, Links, MAX_LINK_HOPS, Member, path_names,
    split_path,
};
pub use h5x_filters as filters;
pub use h5x_format as format;
pub use h5x_storage as storage;
pub use object::{NamedDatatype, Object, ObjectInfo, ObjectKind, ObjectOptions, Order};
pub use recover::Recovery;
pub use shared_messages::SharedIndexOptions;
pub use store::Alignment;
pub use transfer::cache::set_chunk_cache_budget;
pub use transfer::{Source, Target, fill_with};
pub use url::Url;
pub use usage::{DatasetUsage, FileUsage, HeaderUsage, IndexUsage};
pub use value::Value;
pub use virtual_data::{SourceSearch, VirtualView, check_mapping};
