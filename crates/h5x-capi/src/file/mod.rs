//! H5F: files.

mod opening;

pub(crate) use self::opening::Opening;
