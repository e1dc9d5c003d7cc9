//! One file on all the ranks of an MPI communicator.

use std::path::Path;

use h5x_core::storage::Access;
use h5x_core::{CreateOptions, Result};
use h5x_mpi::Ranks;
use h5x_mpi::mpi::topology::Communicator;

use crate::{Dataset, File, FileBuilder};

/// The settings with which the ranks of a communicator open or create one file together.
///
/// All ranks then make the same structural calls in the same order: those that create, resize, link
/// or delete, that write attributes, and that flush or close. Any rank may open and read by itself.
/// Ranks that disagree, or one that fails, give all an error at the next collective step.
#[derive(Debug)]
#[must_use = "nothing happens until `open` or `create` is called"]
pub struct MpiFileBuilder<'a, C> {
    options: CreateOptions,
    communicator: &'a C,
    hints: Vec<(String, String)>,
}

impl FileBuilder {
    /// Opens or creates the file on all ranks of `communicator`, each of which makes the same calls.
    pub fn mpi<C: Communicator>(self, communicator: &C) -> MpiFileBuilder<'_, C> {
        MpiFileBuilder { options: self.0, communicator, hints: Vec::new() }
    }
}

impl<C: Communicator> MpiFileBuilder<'_, C> {
    /// Gives MPI-IO a hint, such as `striping_factor`.
    pub fn hint(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.hints.push((key.into(), value.into()));
        self
    }

    /// Opens a file for reading.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<File> {
        self.open_for(path.as_ref(), Access::Read)
    }

    /// Opens a file for reading and changing.
    pub fn open_rw(&self, path: impl AsRef<Path>) -> Result<File> {
        self.open_for(path.as_ref(), Access::Edit)
    }

    /// Creates a file, replacing any of that name.
    pub fn create(&self, path: impl AsRef<Path>) -> Result<File> {
        File::new(h5x_core::File::create_collective(self.ranks()?, path, &self.options)?)
    }

    /// Creates a file, and fails if there is one of that name.
    pub fn create_excl(&self, path: impl AsRef<Path>) -> Result<File> {
        let options = CreateOptions { replace: false, ..self.options.clone() };
        File::new(h5x_core::File::create_collective(self.ranks()?, path, &options)?)
    }

    fn open_for(&self, path: &Path, access: Access) -> Result<File> {
        let (ranks, options) = (self.ranks()?, &self.options.access);
        let file = h5x_core::File::open_collective(ranks, path, options, access)?;
        file.read_collective(|| File::new(file.clone()))
    }

    fn ranks(&self) -> Result<Box<Ranks>> {
        let hint = |ranks: Ranks, (key, value): &(String, String)| ranks.hint(key, value);
        Ok(self.hints.iter().fold(Ranks::new(self.communicator)?, hint).into())
    }
}

impl File {
    /// Runs `read` on every rank, with only rank 0 asking the storage. All ranks call this.
    ///
    /// `read` may open objects and read them, but neither change the file nor be collective itself.
    pub fn read_collective<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        self.inner().read_collective(read)
    }

    /// Turns MPI-IO's atomic mode on or off. All ranks call this.
    pub fn set_atomic(&self, atomic: bool) -> Result<()> {
        self.inner().team().map_or(Ok(()), |team| team.set_atomic(atomic))
    }

    /// Whether MPI-IO's atomic mode is on.
    pub fn is_atomic(&self) -> bool {
        self.inner().team().is_some_and(|team| team.is_atomic())
    }

    /// The hints that MPI-IO is using for the file.
    pub fn mpi_hints(&self) -> Vec<(String, String)> {
        self.inner().team().map(|team| team.hints()).unwrap_or_default()
    }
}

impl Dataset {
    /// A handle whose reads and writes all ranks make together, each with its own slice, which may
    /// be empty. Filtered and variable-length data can be written only so.
    #[must_use]
    pub fn collective(&self) -> Self {
        let mut handle = self.clone();
        handle.is_collective = true;
        handle
    }

    /// Allocates the storage of a dataset that a serial writer left without any, so that ranks can
    /// write to it independently. All ranks call this.
    pub fn allocate(&self) -> Result<()> {
        self.inner.allocate_collective()
    }
}
