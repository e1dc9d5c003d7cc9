//! h5x against libhdf5, in both directions.
//!
//! A test applies steps to a file through one library, and to a [`model`] of the file's content.
//! Both libraries must then find in the file what the model holds. The other library changes the
//! file, then the first one does, and both read it each time. Each test runs at every format bound, with each library as the
//! author, and checks that the structure that it is about has really been written.
//!
//! Random choices are seeded. `H5X_SEED` gives them another seed. The folder of a failed trial is
//! kept, and its name printed. `H5X_TRIAL` runs only the trials whose title contains it.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, reason = "all of this is tests")]
#![cfg_attr(not(feature = "libhdf5"), allow(dead_code, unused_imports))]

mod backend;
#[cfg(feature = "libhdf5")]
mod cases;
mod editing;
mod model;
mod random;
mod structures;
mod trial;
mod verify;
