//! The tools of the `h5x` command, as library functions.

pub mod dump;
pub mod ls;
pub mod repack;
pub mod text;
pub mod tree;
