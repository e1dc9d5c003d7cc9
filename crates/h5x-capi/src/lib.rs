//! A drop-in `libhdf5` with the ABI of HDF5 2.2, on the h5x engine.
//!
//! Each folder is a family of calls. A call is an ordinary function with [`h5x_ffi::api`] on it.
//! The headers and the table of calls in the docs are generated from this source: from the calls,
//! and from each constant, `c_enum!`, type alias and `#[repr(C)]` type whose name is HDF5's.
//!
//! No lock is held from a call's start to its end. A call takes snapshots of what its ids name, so
//! threads run side by side and a client's callback may call in again.

#![allow(unsafe_code, reason = "every call here is made by C")]
#![allow(non_camel_case_types, non_upper_case_globals, reason = "these are C's names")]

mod attribute;
mod dataset;
mod dataspace;
mod datatype;
mod driver;
mod entry;
mod error;
mod event_set;
mod file;
mod filter;
mod group;
mod id;
mod library;
mod link;
mod object;
#[cfg(feature = "mpi")]
mod parallel;
mod plist;
mod prelude;
mod private;
mod reference;
mod transfer;
mod vol;
