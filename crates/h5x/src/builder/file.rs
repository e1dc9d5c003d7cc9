use std::path::{Path, PathBuf};

use h5x_core::format::FormatVersion;
use h5x_core::{Alignment, CreateOptions, ErrorKind, FileSet, Live, Result, VirtualView};

use crate::{File, S3Settings};

/// The settings with which a file is opened or created.
#[derive(Clone, Debug, Default)]
#[must_use = "nothing happens until `open` or `create` is called"]
pub struct FileBuilder(pub(crate) CreateOptions);

impl FileBuilder {
    /// Lets external raw data lie below `folder`, besides below the file's own. A URL lets
    /// external links and virtual sources lead to its server or bucket.
    pub fn allow_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.0.access.allowed_folders.push(folder.into());
        self
    }

    /// Confines external links and virtual sources to those folders too, for an untrusted file.
    pub fn confine_links(mut self) -> Self {
        self.0.access.confine_links = true;
        self
    }

    /// Looks in `folder` too for the targets of external links and virtual sources.
    pub fn link_prefix(mut self, folder: impl Into<PathBuf>) -> Self {
        self.0.access.link_prefix = Some(folder.into());
        self
    }

    /// Reaches S3 with this server, region and keys, in place of those of the environment.
    pub fn s3(mut self, settings: S3Settings) -> Self {
        self.0.access.s3 = Some(settings.into());
        self
    }

    /// Reads as [`File::open_swmr`] does.
    pub fn swmr(mut self) -> Self {
        self.0.access.swmr = true;
        self
    }

    /// Reads as [`File::open_live`] does.
    pub fn live(mut self) -> Self {
        self.0.access.live = Live::Always;
        self
    }

    /// Sets where a virtual dataset with unlimited mappings ends, if its sources differ in length.
    pub fn virtual_view(mut self, view: VirtualView) -> Self {
        self.0.access.virtual_view = view;
        self
    }

    /// Writes the structures of this HDF5 release, instead of those of 1.8.
    pub fn format(mut self, version: FormatVersion) -> Self {
        self.0.format = version;
        self
    }

    /// Refuses any feature that this HDF5 release could not read.
    pub fn max_format(mut self, version: FormatVersion) -> Self {
        self.0.max_format = version;
        self
    }

    /// Leaves `size` bytes, a power of two from 512 on, for [`File::write_user_block`].
    pub fn user_block(mut self, size: u64) -> Self {
        self.0.user_block_size = size;
        self
    }

    /// Keeps the order in which the root group's links and attributes are created.
    pub fn track_order(mut self) -> Self {
        super::group::track_order(&mut self.0.root);
        self
    }

    /// Starts each block of at least `threshold` bytes at a multiple of `multiple`.
    pub fn alignment(mut self, threshold: u64, multiple: u64) -> Self {
        self.0.access.alignment = Some(Alignment { threshold, multiple });
        self
    }

    /// Spreads the file over members of this size. Its name is a pattern such as `data%05d.h5`.
    pub fn family(mut self, member_size: u64) -> Self {
        self.0.set = FileSet::Family { member_size };
        self
    }

    /// Keeps metadata in `NAME-m.h5` and raw data in `NAME-r.h5`.
    pub fn split(mut self) -> Self {
        self.0.set = FileSet::split();
        self
    }

    /// Keeps each kind of block in a file of its own, as libhdf5's multi driver does.
    pub fn multi(mut self) -> Self {
        self.0.set = FileSet::multi();
        self
    }

    /// Opens a file for reading.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<File> {
        File::new(h5x_core::File::open_with(path, &self.0.access)?)
    }

    /// Opens a file for reading and changing.
    pub fn open_rw(&self, path: impl AsRef<Path>) -> Result<File> {
        File::new(h5x_core::File::edit(path, &self.0.access)?)
    }

    /// Opens a file for reading and changing, or creates it if there is none.
    pub fn append(&self, path: impl AsRef<Path>) -> Result<File> {
        match self.open_rw(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => self.create_excl(path),
            opened => opened,
        }
    }

    /// Creates a file, replacing any of that name.
    pub fn create(&self, path: impl AsRef<Path>) -> Result<File> {
        File::new(h5x_core::File::create(path, &self.0)?)
    }

    /// Creates a file, and fails if there is one of that name.
    pub fn create_excl(&self, path: impl AsRef<Path>) -> Result<File> {
        File::new(h5x_core::File::create(
            path,
            &CreateOptions { replace: false, ..self.0.clone() },
        )?)
    }

    /// Creates a file in memory; [`File::to_bytes`] gives its bytes.
    pub fn create_in_memory(&self) -> Result<File> {
        File::new(h5x_core::File::create_in_memory(&self.0)?)
    }
}
