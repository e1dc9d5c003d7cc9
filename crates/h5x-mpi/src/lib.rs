//! Lets the ranks of an MPI communicator share one HDF5 file, whose data moves through MPI-IO.
//!
//! The engine holds all collective logic. This crate gives it `Ranks`, its way to MPI, and is
//! empty without the feature `mpi`. `docs/mpi.md` describes parallel files.
#![cfg(feature = "mpi")]
#![allow(unsafe_code, reason = "the crate consists of foreign calls")]

mod call;
mod channel;
mod file;
mod info;
mod ranks;

pub use mpi;
pub use ranks::Ranks;

/// Checked calls on MPI's raw handles, which the C library shares.
#[doc(hidden)]
pub mod raw {
    pub use crate::call::{check, get, with_mpi};
    pub use crate::info::{Info, entries};
}
