//! What `dump` prints, and where.

use std::path::PathBuf;

use h5x_core::OpenOptions;

use crate::text::{BinaryForm, BitRange, FloatFormat, Sorting};

/// The settings of [`dump`](super::dump). The default prints everything, as `h5dump` does.
#[derive(Clone, Debug)]
pub struct Options {
    /// What to print of each file, in order. If there is nothing, the whole file is printed.
    pub requests: Vec<Request>,
    /// Prints each whole file as an XML document, all to [`Options::structure_output`]. Of the
    /// settings for what to print, only those for values and their order then count.
    pub xml: Option<Xml>,
    /// Prints a list of the first file's paths in place of all else.
    pub contents: Option<Contents>,
    /// Prints the superblock first.
    pub superblock: bool,
    /// Prints each dataset's layout, filters and fill value.
    pub properties: bool,
    /// Prints the identifiers that libhdf5 would give the objects.
    pub object_ids: bool,
    /// Prints the attributes of each object.
    pub attributes: bool,
    /// Prints the values of datasets.
    pub dataset_values: bool,
    /// Prints the values of attributes.
    pub attribute_values: bool,
    /// Prints the values that region and attribute references point to.
    pub regions: bool,
    /// Prints a dataset's integers once for each of these ranges of their bits.
    pub packed_bits: Vec<BitRange>,
    /// Escapes quotes, backslashes and white space in strings.
    pub escape: bool,
    /// Prints one-byte integers as text.
    pub bytes_as_text: bool,
    /// Begins each line of values with its coordinates.
    pub indices: bool,
    /// The format of floats of up to 8 bytes.
    pub float_format: FloatFormat,
    /// The format of larger floats.
    pub long_double_format: FloatFormat,
    /// The column at which lines are wrapped, or `None` for one value to a line.
    pub width: Option<usize>,
    /// The order of links and attributes.
    pub sorting: Sorting,
    /// Writes values as bytes, all to [`Options::dataset_output`].
    pub binary: Option<BinaryForm>,
    /// Where everything but values goes.
    pub structure_output: Destination,
    /// Where the values of datasets go.
    pub dataset_output: Destination,
    /// Where the values of attributes go.
    pub attribute_output: Destination,
    /// How files reach the files that they name.
    pub access: OpenOptions,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            requests: Vec::new(),
            xml: None,
            contents: None,
            superblock: false,
            properties: false,
            object_ids: false,
            attributes: true,
            dataset_values: true,
            attribute_values: true,
            regions: false,
            packed_bits: Vec::new(),
            escape: false,
            bytes_as_text: false,
            indices: true,
            float_format: FloatFormat::default(),
            long_double_format: FloatFormat::default(),
            width: Some(80),
            sorting: Sorting::default(),
            binary: None,
            structure_output: Destination::Writer,
            dataset_output: Destination::Writer,
            attribute_output: Destination::Writer,
            access: OpenOptions::live_if_locked(),
        }
    }
}

/// A part of a file, named by its path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// An attribute, after its object's path. A slash in its name has a backslash before it.
    Attribute(Vec<u8>),
    /// A dataset, or part of one.
    Dataset(Vec<u8>, Option<Subset>),
    /// A group and all below it.
    Group(Vec<u8>),
    /// A link that is not a hard one.
    Link(Vec<u8>),
    /// A committed datatype.
    Datatype(Vec<u8>),
    /// Whatever has this path, and every attribute that has its last part as a name.
    Any(Vec<u8>),
}

/// A regular hyperslab. Each list has one number per dimension, or none for its default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Subset {
    /// The first coordinates; by default zeros.
    pub start: Vec<u64>,
    /// The distances between blocks; by default ones.
    pub stride: Vec<u64>,
    /// The numbers of blocks; by default ones.
    pub count: Vec<u64>,
    /// The dimensions of a block; by default ones.
    pub block: Vec<u64>,
}

/// What defines an XML document's elements. A missing location is the one that `h5dump` names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Xml {
    /// The stock schema, in its namespace.
    Qualified {
        /// What precedes the colon in each element's name, usually `hdf5`.
        prefix: String,
    },
    /// A schema without a namespace.
    Unqualified {
        /// Its location.
        schema: Option<String>,
    },
    /// A document type definition.
    Dtd {
        /// Its location.
        dtd: Option<String>,
    },
}

/// What a list of contents holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// Objects and links.
    Objects,
    /// Attributes too.
    WithAttributes,
}

/// Where a part of the output goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// To the writer that the caller gave.
    Writer,
    /// To this file, which is replaced.
    File(PathBuf),
    /// Nowhere.
    Nowhere,
}
