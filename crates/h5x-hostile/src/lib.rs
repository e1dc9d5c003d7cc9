//! Hostile input for h5x: what the targets in `fuzz/` run, the seeds that they start from, and ways
//! to build and damage files in tests.
#![allow(clippy::unwrap_used, reason = "all of this is tests")]

pub mod build;
pub mod damage;
mod samples;
mod small_disk;
pub mod targets;

/// Under this cap, a size that a file merely claims is refused at once, or shows as an abort.
#[global_allocator]
static ALLOCATOR: cap::Cap<std::alloc::System> = cap::Cap::new(std::alloc::System, 512 << 20);
