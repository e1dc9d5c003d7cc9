//! Files.

use std::ops::Deref;
use std::path::Path;

use h5x_core::{Report, Result};

use crate::{FileBuilder, Group};

/// An open HDF5 file, which acts as its root group.
///
/// It stays open while any handle into it lives. Dropping the last one commits all changes, but
/// only [`File::close`] and [`File::flush`] can report a failure to do so.
#[derive(Clone, Debug)]
pub struct File(Group);

impl Deref for File {
    type Target = Group;

    #[inline]
    fn deref(&self) -> &Group {
        &self.0
    }
}

impl File {
    pub(crate) fn new(file: h5x_core::File) -> Result<Self> {
        Ok(Self(Group(file.root()?)))
    }

    pub(crate) fn inner(&self) -> &h5x_core::File {
        self.0.0.file()
    }

    /// Opens a file for reading.
    ///
    /// `path` may be a URL such as `s3://bucket/data.h5`.
    /// A family is named by a pattern such as `data%05d.h5`, a split or multi set by its stem.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(h5x_core::File::open(path)?)
    }

    /// Opens a file for reading and changing.
    pub fn open_rw(path: impl AsRef<Path>) -> Result<Self> {
        Self::with_options().open_rw(path)
    }

    /// Opens a file for reading and changing, or creates it if there is none.
    pub fn append(path: impl AsRef<Path>) -> Result<Self> {
        Self::with_options().append(path)
    }

    /// Opens a file that is in memory, for reading. It cannot reach any local file.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + 'static) -> Result<Self> {
        Self::new(h5x_core::File::from_bytes(bytes::Bytes::from_owner(bytes))?)
    }

    /// Creates a file, replacing any of that name.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        Self::with_options().create(path)
    }

    /// Creates a file, and fails if there is one of that name.
    pub fn create_excl(path: impl AsRef<Path>) -> Result<Self> {
        Self::with_options().create_excl(path)
    }

    /// Creates a file in memory; [`File::to_bytes`] gives its bytes.
    pub fn create_in_memory() -> Result<Self> {
        Self::with_options().create_in_memory()
    }

    /// Starts to open or create a file with settings of its own.
    pub fn with_options() -> FileBuilder {
        FileBuilder::default()
    }

    /// The name that the file was opened by, unless it is in memory.
    pub fn path(&self) -> Option<&Path> {
        self.inner().path()
    }

    /// The bytes that the file takes.
    pub fn size(&self) -> u64 {
        self.inner().size()
    }

    /// Whether the file was opened only for reading.
    pub fn is_read_only(&self) -> bool {
        !self.inner().is_writable()
    }

    /// The bytes before the HDF5 data, which belong to the application.
    pub fn user_block(&self) -> Result<Vec<u8>> {
        self.inner().user_block()
    }

    /// Writes `bytes` at the start of the [user block](FileBuilder::user_block).
    pub fn write_user_block(&self, bytes: &[u8]) -> Result<()> {
        self.inner().write_user_block(0, bytes)
    }

    /// The whole file as bytes, after committing any changes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.inner().to_bytes()
    }

    /// Verifies every structure and chunk, after committing any changes.
    pub fn check(&self) -> Report {
        self.inner().check()
    }

    /// Commits all changes: all of them reach the file or, if the program dies first, none.
    pub fn flush(&self) -> Result<()> {
        self.inner().flush()
    }

    /// Commits all changes, and waits until they would survive a power cut.
    pub fn sync(&self) -> Result<()> {
        self.inner().sync()
    }

    /// Commits all changes and releases the file's lock. Handles that remain can only read.
    pub fn close(self) -> Result<()> {
        self.inner().close()
    }

    /// Closes the file, and leaves it as the last commit did.
    ///
    /// Elements that were overwritten where they lay, being unfiltered and of fixed size, stay so.
    pub fn abandon(self) -> Result<()> {
        self.inner().abandon()
    }
}
