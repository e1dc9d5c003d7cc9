//! H5L: links, and the paths that they make.

mod class;
mod path;
pub(crate) mod types;
