//! Closes the files that ranks share, while they can still talk.

use std::io;
use std::ptr::null_mut;
use std::sync::OnceLock;

use h5x_mpi::mpi::ffi::{self, MPI_Comm};
use h5x_mpi::raw::check;

use crate::prelude::*;
use crate::{entry, file};

unsafe extern "C" {
    fn on_exit(function: extern "C" fn(c_int, *mut c_void), data: *mut c_void) -> c_int;
}

/// Asks to hear of `MPI_Finalize` and of `exit`. The caller is under `with_mpi`.
pub(super) fn watch() -> io::Result<()> {
    static STATUS: OnceLock<c_int> = OnceLock::new();
    // SAFETY: the functions have the signatures asked for, and the library is never unloaded.
    let register = || unsafe {
        on_exit(at_exit, std::ptr::without_provenance_mut(std::process::id() as usize));
        // Finalising begins by deleting the attributes of `MPI_COMM_SELF`.
        let mut key = 0;
        match ffi::MPI_Comm_create_keyval(None, Some(at_finalize), &raw mut key, null_mut()) {
            0 => ffi::MPI_Comm_set_attr(ffi::RSMPI_COMM_SELF, key, null_mut()),
            failure => failure,
        }
    };
    check(*STATUS.get_or_init(register))
}

extern "C" fn at_finalize(_: MPI_Comm, _key: c_int, _value: *mut c_void, _: *mut c_void) -> c_int {
    // A failure is printed. Returned, it would abort ranks that have other files to close.
    entry::call(c"MPI_Finalize", false, || file::close_where(|file| file.team().is_some()));
    0
}

/// Runs before the library closes its files. A rank that gives up, or a forked child, must not wait
/// there for the other ranks.
extern "C" fn at_exit(status: c_int, process: *mut c_void) {
    if status != 0 || process.addr() != std::process::id() as usize {
        file::forget_where(|file| file.team().is_some());
    }
}
