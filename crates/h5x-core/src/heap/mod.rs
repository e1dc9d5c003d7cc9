//! The three kinds of heap.
