//! What a library has to do.

use std::fmt;
use std::path::Path;

use anyhow::Result;

use crate::{Attributes, Flushing, Object, Record};

/// The error of an operation that a library does not offer.
#[derive(Debug)]
pub struct Unsupported;

impl fmt::Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the library does not offer this")
    }
}

impl std::error::Error for Unsupported {}

/// Fails with [`Unsupported`].
pub fn unsupported<T>() -> Result<T> {
    Err(Unsupported.into())
}

/// The timed operations. Each opens or creates the file, does its work and closes the file.
/// Where no dataset is named, it is [`DATA`](crate::DATA).
#[allow(unused_variables, reason = "the defaults name their arguments for the documentation")]
pub trait Library: Sync {
    /// The library's own declaration of [`Record`].
    type Record: Copy + Into<Record>;

    /// Reads the whole dataset `name` into a new array.
    fn read_f32(&self, path: &Path, name: &str) -> Result<Vec<f32>>;

    /// Like [`Self::read_f32`], for a library that has a better way with small files.
    fn read_small(&self, path: &Path, name: &str) -> Result<Vec<f32>> {
        self.read_f32(path, name)
    }

    /// Reads a whole dataset into the caller's buffer.
    fn read_f32_into(&self, path: &Path, out: &mut [f32]) -> Result<()> {
        unsupported()
    }

    /// Reads a box of `shape` at each start, one call a box, into successive parts of `out`.
    fn read_boxes<const RANK: usize>(
        &self,
        path: &Path,
        starts: &[[u64; RANK]],
        shape: [u64; RANK],
        out: &mut [f32],
    ) -> Result<()>;

    /// Reads a whole dataset of any numbers as `f64`.
    fn read_f64(&self, path: &Path) -> Result<Vec<f64>>;

    /// Reads packed compound rows into structs.
    fn read_records(&self, path: &Path) -> Result<Vec<Self::Record>>;

    /// Reads only the member `time` of those rows.
    fn read_times(&self, path: &Path) -> Result<Vec<f64>>;

    /// Reads variable-length strings.
    fn read_strings(&self, path: &Path) -> Result<Vec<String>>;

    /// Finds every dataset of every group, by name, and reads its attributes.
    fn visit_objects(&self, path: &Path) -> Result<Vec<Attributes>>;

    /// Reads the values of those datasets. This only serves to check written files.
    fn read_object_values(&self, path: &Path) -> Result<Vec<f32>> {
        unsupported()
    }

    /// Writes the field in chunks, with shuffle and deflate.
    fn write_field(&self, path: &Path, values: &[f32]) -> Result<()> {
        unsupported()
    }

    /// Writes variable-length UTF-8 strings.
    fn write_strings(&self, path: &Path, strings: &[&str]) -> Result<()> {
        unsupported()
    }

    /// Creates named groups of small datasets with attributes.
    fn create_objects(&self, path: &Path, groups: &[(String, Vec<Object>)]) -> Result<()> {
        unsupported()
    }

    /// Appends `values` to a new chunked dataset, one call a value.
    fn append(&self, path: &Path, values: &[f64]) -> Result<()> {
        unsupported()
    }

    /// Like [`Self::append`], with a flush every [`ROWS_PER_FLUSH`](crate::ROWS_PER_FLUSH) values.
    fn append_flushing(&self, path: &Path, values: &[f64], flushing: Flushing) -> Result<()> {
        unsupported()
    }

    /// Overwrites a box of `shape` at each start, one call a box, with successive `values`.
    fn write_boxes(
        &self,
        path: &Path,
        starts: &[[u64; 3]],
        shape: [u64; 3],
        values: &[f32],
    ) -> Result<()> {
        unsupported()
    }

    /// Deletes members of the group [`MANY`](crate::MANY).
    fn delete(&self, path: &Path, names: &[String]) -> Result<()> {
        unsupported()
    }

    /// Adds a dataset of one element to an existing file.
    fn add(&self, path: &Path, name: &str, value: f32) -> Result<()> {
        unsupported()
    }
}
