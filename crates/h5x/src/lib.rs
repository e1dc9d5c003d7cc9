#![doc = include_str!("../README.md")]

/// Calls a macro with the indexes and type parameters of each size of tuple.
macro_rules! for_each_tuple {
    ($each:ident) => {
        $each!(0 A);
        $each!(0 A, 1 B);
        $each!(0 A, 1 B, 2 C);
        $each!(0 A, 1 B, 2 C, 3 D);
        $each!(0 A, 1 B, 2 C, 3 D, 4 E);
        $each!(0 A, 1 B, 2 C, 3 D, 4 E, 5 F);
        $each!(0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G);
        $each!(0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H);
    };
}

// The derive names this crate from outside.
extern crate self as h5x;

mod attribute;
mod builder;
mod container;
mod data;
mod dataset;
mod extents;
mod file;
mod group;
mod live;
mod object;
#[cfg(feature = "mpi")]
mod parallel;
mod scales;
mod selection;
mod swmr;
mod transfer;
pub mod types;

pub use h5x_core::format::{
    AllocationTime, Datatype, FillTime, FormatVersion, Link, LinkTarget, Span, Times, UNLIMITED,
    VirtualMapping,
};
pub use h5x_core::storage::{S3Keys, S3Settings};
pub use h5x_core::{
    CopyOptions, Error, ErrorKind, ExternalFile, Finding, ObjectInfo, ObjectKind, Order, Report,
    Result, Severity, Value, VirtualView,
};
pub use h5x_derive::H5Type;
#[cfg(feature = "mpi")]
pub use h5x_mpi::mpi;
pub use ndarray::{self, s};

pub use self::attribute::Attribute;
pub use self::builder::{
    AttributeBuilder, Content, DatasetBuilder, FileBuilder, GroupBuilder, NoData,
};
pub use self::data::{Data, DataMut};
pub use self::dataset::{Block, Blocks, ChunkInfo, Dataset, Layout, RawChunk};
pub use self::extents::{Extent, Extents};
pub use self::file::File;
pub use self::group::Group;
pub use self::object::{CommittedDatatype, Object};
#[cfg(feature = "mpi")]
pub use self::parallel::MpiFileBuilder;
pub use self::selection::{Selection, Slice};
pub use self::types::{FixedString, H5Type, ObjectReference, Reference, RegionReference, Writable};

/// The filters that chunks can pass through, and their options.
pub mod filters {
    pub use h5x_core::filters::{
        BitshuffleCompressor, BloscCompressor, BloscShuffle, Codec, ScaleOffset, SzipCoding, id,
        is_available,
    };
    pub use h5x_core::format::Filter;
}
