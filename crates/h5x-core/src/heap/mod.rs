//! The three kinds of heap.

pub(crate) mod fractal;
pub(crate) mod global;
pub(crate) mod local;
