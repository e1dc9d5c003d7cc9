//! The three kinds of heap.

pub(crate) mod global;
pub(crate) mod local;
