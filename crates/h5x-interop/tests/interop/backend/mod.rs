//! One interface to both libraries.

mod h5x;
mod libhdf5;

use std::path::Path;

use anyhow::Result;
use h5x_core::format::{AllocationTime, Dataspace, Datatype, FillTime};

pub(crate) use self::h5x::{H5x, create_options};
pub(crate) use self::libhdf5::survey;
use crate::model::{Element, FileSpec, Link, Step, Transfer};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Library {
    H5x,
    Libhdf5,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Access {
    Create,
    Modify,
    Read,
}

impl Library {
    pub(crate) const BOTH: [Self; 2] = [Self::H5x, Self::Libhdf5];

    pub(crate) fn other(self) -> Self {
        if self == Self::H5x { Self::Libhdf5 } else { Self::H5x }
    }

    pub(crate) fn open(
        self,
        path: &Path,
        spec: &FileSpec,
        access: Access,
    ) -> Result<Box<dyn Backend>> {
        Ok(match self {
            Self::H5x => Box::new(h5x::H5x::open(path, spec, access)?),
            Self::Libhdf5 => Box::new(libhdf5::Libhdf5::open(path, spec, access)?),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Order {
    Name,
    Creation,
}

/// In the order of libhdf5's `H5O_type_t`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Group,
    Dataset,
    Datatype,
}

#[derive(Debug)]
pub(crate) struct ObjectSeen {
    pub(crate) kind: Kind,
    pub(crate) address: u64,
    pub(crate) link_count: u32,
}

/// A dataset's or attribute's type and shape.
#[derive(Debug, PartialEq)]
pub(crate) struct FormSeen {
    /// Whether the type is the expected one.
    pub(crate) has_type: bool,
    pub(crate) is_committed: bool,
    pub(crate) space: Dataspace,
}

/// In the order of libhdf5's `H5D_layout_t`.
#[derive(Debug, PartialEq)]
pub(crate) enum LayoutSeen {
    Compact,
    Contiguous,
    Chunked(Vec<u64>),
    Virtual,
}

#[derive(Debug, PartialEq)]
pub(crate) struct StorageSeen {
    pub(crate) layout: LayoutSeen,
    pub(crate) filters: Vec<u16>,
    pub(crate) allocation_time: AllocationTime,
    pub(crate) fill_time: FillTime,
}

/// In the order of libhdf5's `H5D_chunk_index_t`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Index {
    BTree1,
    Single,
    Implicit,
    FixedArray,
    ExtensibleArray,
    BTree2,
}

/// An open file. Paths are absolute, and may lead through any kind of link.
pub(crate) trait Backend {
    fn library(&self) -> Library;
    fn apply(&self, path: &str, step: &Step) -> Result<()>;
    fn close(self: Box<Self>) -> Result<()>;

    fn object(&self, path: &str) -> Result<ObjectSeen>;
    fn link_names(&self, group: &str, order: Order) -> Result<Vec<String>>;
    /// Looks a link up by name. A hard link's target is its address.
    fn link(&self, path: &str) -> Result<Link<u64>>;
    fn is_type(&self, path: &str, datatype: &Datatype) -> Result<bool>;

    fn attribute_names(&self, path: &str, order: Order) -> Result<Vec<String>>;
    /// Looks an attribute up by name, and reads it as `datatype`.
    fn attribute(
        &self,
        path: &str,
        name: &str,
        datatype: &Datatype,
    ) -> Result<(FormSeen, Vec<Element>)>;

    fn dataset(&self, path: &str, datatype: &Datatype) -> Result<(FormSeen, StorageSeen)>;
    fn chunk_index(&self, path: &str) -> Result<Index>;
    fn stored_bytes(&self, path: &str) -> Result<u64>;
    /// Reads as `datatype` into a buffer of blank bytes, and returns all of the buffer.
    fn read(&self, path: &str, datatype: &Datatype, transfer: &Transfer) -> Result<Vec<Element>>;
}
