//! H5R: references to objects, regions and attributes.

mod held;
mod memory;

pub(crate) use self::memory::{destroy, load, size_in_memory, store};
