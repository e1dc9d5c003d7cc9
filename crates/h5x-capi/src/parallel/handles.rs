//! The library's own copies of a client's communicator and hints.

use std::collections::BTreeMap;
use std::io;
use std::mem::ManuallyDrop;

use h5x_mpi::mpi::ffi::{self, MPI_Comm, MPI_Info};
use h5x_mpi::raw::{Info, check, entries, get, with_mpi};

use crate::prelude::*;

/// Runs `calls` if MPI may be called now. It would otherwise abort the program.
#[track_caller]
pub(super) fn mpi<T>(calls: impl FnOnce() -> io::Result<T>) -> Result<T> {
    with_mpi(calls).map_err(|error| error!(INTERNAL, MPI, "{error}"))
}

/// A communicator that is freed with its last user.
pub(crate) struct Communicator(pub(super) MPI_Comm);

// SAFETY: the handle is used only under `with_mpi`, which keeps to MPI's rules for threads.
unsafe impl Send for Communicator {}
// SAFETY: as above.
unsafe impl Sync for Communicator {}

impl Communicator {
    /// A copy of a client's, which all its ranks must ask for.
    pub(super) fn copy_of(original: MPI_Comm) -> Result<Self> {
        ensure!(original != Self::null(), ARGS, BADVALUE, "MPI_COMM_NULL is not a communicator");
        mpi(super::shutdown::watch)?;
        // SAFETY: the client vouches for its handle.
        mpi(|| unsafe { get(|copy| ffi::MPI_Comm_dup(original, copy)) }).map(Self)
    }

    pub(super) fn world() -> Result<Self> {
        // SAFETY: the constant never changes.
        Self::copy_of(unsafe { ffi::RSMPI_COMM_WORLD })
    }

    pub(super) fn null() -> MPI_Comm {
        // SAFETY: the constant never changes.
        unsafe { ffi::RSMPI_COMM_NULL }
    }

    /// A copy that the client frees.
    pub(super) fn for_client(&self) -> Result<MPI_Comm> {
        Ok(ManuallyDrop::new(Self::copy_of(self.0)?).0)
    }

    /// Runs `work` on the first rank, and fails on all ranks if that fails.
    pub(super) fn on_first_rank(&self, work: impl FnOnce() -> Result<()>) -> Result<()> {
        // SAFETY: the communicator is valid.
        let rank: c_int = mpi(|| unsafe { get(|rank| ffi::MPI_Comm_rank(self.0, rank)) })?;
        let result = if rank == 0 { work() } else { Ok(()) };
        let mut has_failed = u8::from(result.is_err());
        let place = (&raw mut has_failed).cast();
        // SAFETY: as above, and `place` holds one byte.
        let sent =
            mpi(|| check(unsafe { ffi::MPI_Bcast(place, 1, ffi::RSMPI_UINT8_T, 0, self.0) }));
        result.and(sent)?;
        ensure!(has_failed == 0, INTERNAL, MPI, "the call failed on rank 0");
        Ok(())
    }
}

impl PartialEq for Communicator {
    /// Whether both have the same ranks in the same order.
    fn eq(&self, other: &Self) -> bool {
        // SAFETY: both communicators are valid, and the constant never changes.
        let is_like = || unsafe {
            Ok(get(|it| ffi::MPI_Comm_compare(self.0, other.0, it))? == ffi::RSMPI_CONGRUENT)
        };
        self.0 == other.0 || with_mpi(is_like).unwrap_or(false)
    }
}

impl Drop for Communicator {
    fn drop(&mut self) {
        // SAFETY: nothing else uses the communicator.
        let _finalized = with_mpi(|| check(unsafe { ffi::MPI_Comm_free(&raw mut self.0) }));
    }
}

/// The keys and values of an `MPI_Info`, unless that is null.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Hints(pub(super) Option<BTreeMap<String, String>>);

impl Hints {
    pub(super) fn of(info: MPI_Info) -> Result<Self> {
        // SAFETY: the client vouches for its handle.
        let read = || mpi(|| unsafe { entries(info) }).map(BTreeMap::from_iter);
        Ok(Self((info != null_info()).then(read).transpose()?))
    }

    pub(super) fn to_info(&self) -> Result<Info> {
        mpi(|| Info::new(&Vec::from_iter(self.0.clone().unwrap_or_default())))
    }

    /// A handle that the client frees.
    pub(super) fn for_client(&self) -> Result<MPI_Info> {
        Ok(if self.0.is_some() { ManuallyDrop::new(self.to_info()?).0 } else { null_info() })
    }
}

fn null_info() -> MPI_Info {
    // SAFETY: the constant never changes.
    unsafe { ffi::RSMPI_INFO_NULL }
}
