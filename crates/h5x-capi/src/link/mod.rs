//! H5L: links, and the paths that they make.

mod class;
pub(crate) mod create;
pub(crate) mod edit;
mod external;
mod index;
pub(crate) mod iterate;
mod path;
pub(crate) mod query;
pub(crate) mod recent;
pub(crate) mod types;
mod visit;

pub(crate) use self::index::{Sorting, Step, stop_if};
pub(crate) use self::path::{Slot, Walk};
pub(crate) use self::visit::visit;
