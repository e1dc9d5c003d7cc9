//! Parallel HDF5: the calls that exist only in a build with MPI.
//!
//! What is declared in this folder goes to headers of its own.

mod file;
mod handles;
mod lists;
mod rados;
mod shutdown;

pub(crate) use self::file::{add_hints, decline, delete, handle, is_same, open};
pub(crate) use self::handles::{Communicator, Hints};
use crate::driver::{H5_VFD_MPIO, built_in};
use crate::prelude::*;

#[unsafe(no_mangle)]
static H5FD_MPIO_id_g: hid_t = built_in(H5_VFD_MPIO);
/// Collective transfers are never turned off.
#[unsafe(no_mangle)]
static H5FD_mpi_opt_types_g: bool = true;
