//! The three kinds of heap.

pub(crate) mod local;
