//! A thin binding to the reference libhdf5, for the tests in this crate and for the benchmarks.
//!
//! Functions keep their C names and argument order. Each returns a [`Result`] that carries
//! libhdf5's error stack, and identifiers close themselves. The library is loaded at the first
//! call, from the environment that `scripts/reference-env` names, so building needs no libhdf5.
#![allow(unsafe_code, reason = "the crate consists of foreign calls")]

mod calls;
mod library;
mod marshal;
mod types;

pub use calls::*;
pub use library::{Error, Result, reference_prefix};
pub use marshal::Id;
pub use types::*;
