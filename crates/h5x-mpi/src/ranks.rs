//! The ranks of an MPI communicator, as the engine needs them.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use h5x_core::Result;
use h5x_core::collective::Communicator;
use h5x_core::storage::{Access, Storage};
use mpi::ffi;

use crate::call::{get, with_mpi};
use crate::channel::Channel;
use crate::file::{Handle, MpiFile};
use crate::info;

/// The ranks that are about to open one file together, and the hints for it.
#[derive(Debug)]
pub struct Ranks {
    channel: Arc<Channel>,
    hints: Vec<(String, String)>,
    file: Arc<Handle>,
}

impl Ranks {
    /// The ranks of `communicator`, which all make this call. Each then uses only its share of the
    /// processors that it has in common with others.
    pub fn new(communicator: &impl mpi::topology::Communicator) -> Result<Self> {
        // SAFETY: the `mpi` crate keeps its communicators valid.
        unsafe { Self::from_raw(communicator.as_raw(), ffi::RSMPI_INFO_NULL) }
    }

    /// Like [`Ranks::new`], with the hints in `info`. Both may be freed afterwards.
    ///
    /// # Safety
    /// Each handle must be valid or null.
    pub unsafe fn from_raw(communicator: ffi::MPI_Comm, info: ffi::MPI_Info) -> Result<Self> {
        // SAFETY: the caller vouches for the handles.
        let (channel, hints) = with_mpi(|| unsafe {
            if communicator == ffi::RSMPI_COMM_NULL
                || get(|it| ffi::MPI_Comm_test_inter(communicator, it))? != 0
            {
                let message = "the communicator is null, or joins two groups";
                return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
            }
            Ok((Channel::between(communicator)?, info::entries(info)?))
        })?;
        Ok(Self { channel, hints, file: Handle::new().into() })
    }

    /// Adds a hint for MPI-IO, such as `striping_factor`. All ranks give the same ones.
    #[must_use]
    pub fn hint(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.hints.push((key.into(), value.into()));
        self
    }

    /// Where the handle of the open file is, for as long as this value lives.
    pub fn file_handle(&self) -> *const ffi::MPI_File {
        self.file.0.data_ptr()
    }
}

impl Communicator for Ranks {
    fn rank(&self) -> usize {
        self.channel.rank
    }

    fn size(&self) -> usize {
        self.channel.size
    }

    fn max(&self, values: &mut [u64]) -> io::Result<()> {
        with_mpi(|| self.channel.max(values))
    }

    fn broadcast(&self, root: usize, bytes: &mut [u8]) -> io::Result<()> {
        with_mpi(|| self.channel.broadcast(root, bytes))
    }

    fn gather_all(&self, bytes: &[u8]) -> io::Result<Vec<Vec<u8>>> {
        with_mpi(|| self.channel.gather_all(bytes))
    }

    fn exchange(&self, messages: &[(usize, &[u8])]) -> io::Result<Vec<(usize, Vec<u8>)>> {
        with_mpi(|| self.channel.exchange(messages))
    }

    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn Storage>> {
        Ok(Box::new(MpiFile::open(&self.channel, self.file.clone(), (path, access), &self.hints)?))
    }

    fn set_atomic(&self, atomic: bool) -> io::Result<()> {
        self.file.set_atomic(atomic)
    }

    fn hints(&self) -> Vec<(String, String)> {
        self.file.hints().unwrap_or_else(|_| self.hints.clone())
    }

    fn mix_ups(&self) -> Option<&AtomicU64> {
        Some(&self.channel.mix_ups)
    }
}
