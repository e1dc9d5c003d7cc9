//! What a test asks a library to do, in neither library's terms.

use h5x_core::FileSet;
use h5x_core::filters::Codec;
use h5x_core::format::{
    AllocationTime, BTreeRanks, Class, CreationOrder, Dataspace, Datatype, FileSpaceInfo, FillTime,
    FormatVersion, PhaseChange, Widths,
};

use super::{Element, Pick, Transfer};

/// Dataspaces, datatypes, fill values, filter pipelines and attributes.
pub(crate) const ALL_MESSAGES: u16 = 0x182a;

#[derive(Clone, Debug, Default)]
pub(crate) struct FileSpec {
    pub(crate) format: FormatVersion,
    pub(crate) user_block: u64,
    pub(crate) widths: Widths,
    pub(crate) ranks: BTreeRanks,
    pub(crate) set: FileSet,
    /// Shares every kind of message, in a list of up to this many and a B-tree beyond.
    pub(crate) shared_list_max: Option<u16>,
    pub(crate) cache_image: bool,
    pub(crate) space: FileSpaceInfo,
}

/// How an object keeps its links, or its attributes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Listing {
    pub(crate) order: CreationOrder,
    pub(crate) phase: PhaseChange,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct GroupSpec {
    pub(crate) links: Listing,
    pub(crate) attributes: Listing,
    /// Deflates the heap of dense links.
    pub(crate) filtered: bool,
}

/// The type and shape of a dataset or attribute.
#[derive(Clone, Debug)]
pub(crate) struct Form {
    pub(crate) datatype: Datatype,
    /// The path of the committed type that holds `datatype`.
    pub(crate) committed: Option<String>,
    pub(crate) space: Dataspace,
}

impl Form {
    pub(crate) fn new(datatype: Datatype, space: Dataspace) -> Self {
        Self { datatype, committed: None, space }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct DatasetSpec {
    pub(crate) form: Form,
    pub(crate) storage: Storage,
    pub(crate) filters: Vec<Codec>,
    pub(crate) fill: Fill,
    pub(crate) fill_time: FillTime,
    /// `None` leaves it to the layout.
    pub(crate) allocation: Option<AllocationTime>,
    pub(crate) attributes: Listing,
}

impl DatasetSpec {
    pub(crate) fn new(form: Form, storage: Storage) -> Self {
        Self {
            form,
            storage,
            filters: Vec::new(),
            fill: Fill::Zero,
            fill_time: FillTime::IfSet,
            allocation: None,
            attributes: Listing::default(),
        }
    }

    /// Storage for variable-length data is always initialised, or it would hold wild addresses.
    pub(crate) fn stored_fill_time(&self) -> FillTime {
        let is_variable = |class: &Class| matches!(class, Class::VarString(_) | Class::Sequence(_));
        match (&self.fill, self.fill_time) {
            (Fill::Zero, FillTime::IfSet) if self.form.datatype.contains(&is_variable) => {
                FillTime::OnAllocation
            }
            (_, time) => time,
        }
    }

    pub(crate) fn allocation_time(&self) -> AllocationTime {
        self.allocation.unwrap_or(match self.storage {
            Storage::Compact => AllocationTime::Early,
            Storage::Contiguous | Storage::External(_) => AllocationTime::Late,
            Storage::Chunked { .. } | Storage::Virtual(_) => AllocationTime::Incremental,
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Fill {
    Undefined,
    Zero,
    Value(Element),
}

#[derive(Clone, Debug)]
pub(crate) enum Storage {
    Compact,
    Contiguous,
    Chunked {
        shape: Vec<u64>,
        unfiltered_edges: bool,
    },
    /// The name, offset and size of each piece.
    External(Vec<(String, u64, u64)>),
    Virtual(Vec<Mapping>),
}

impl Storage {
    pub(crate) fn chunked(shape: &[u64]) -> Self {
        Self::Chunked { shape: shape.into(), unfiltered_edges: false }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Mapping {
    pub(crate) file: String,
    pub(crate) dataset: String,
    pub(crate) source_space: Dataspace,
    pub(crate) source: Pick,
    pub(crate) target: Pick,
}

#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    pub(crate) name: String,
    pub(crate) form: Form,
    pub(crate) values: Vec<Element>,
}

/// Where a link leads. `Object` names the target of a hard link.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Link<Object> {
    Hard(Object),
    Soft(String),
    External { file: String, path: String },
}

impl<Object> Link<Object> {
    pub(crate) fn map<T>(&self, hard: impl FnOnce(&Object) -> T) -> Link<T> {
        match self {
            Self::Hard(object) => Link::Hard(hard(object)),
            Self::Soft(path) => Link::Soft(path.clone()),
            Self::External { file, path } => {
                Link::External { file: file.clone(), path: path.clone() }
            }
        }
    }
}

/// One change at a path.
#[derive(Clone, Debug)]
pub(crate) enum Step {
    CreateGroup(GroupSpec),
    CreateDataset(Box<DatasetSpec>),
    CommitType(Datatype),
    Link(Link<String>),
    Unlink,
    /// Gives the link another path.
    Move(String),
    /// Copies here the object at another path, with all below it.
    Copy(String),
    CreateAttribute(Attribute),
    /// Gives an attribute other values of the same form.
    RewriteAttribute(Attribute),
    RenameAttribute(String, String),
    DeleteAttribute(String),
    /// The elements are those of the whole buffer in memory.
    Write(Datatype, Transfer, Vec<Element>),
    Resize(Vec<u64>),
    /// Adds whole rows, which have the dataset's type.
    Append(Datatype, Vec<Element>),
    Flush,
    Sync,
}

impl Step {
    pub(crate) fn commits(&self) -> bool {
        matches!(self, Self::Flush | Self::Sync)
    }
}
