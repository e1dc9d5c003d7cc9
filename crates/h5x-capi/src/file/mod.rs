//! H5F: files.

mod lifecycle;
mod linked;
mod opening;
mod types;

pub(crate) use self::opening::{Opening, close_all};
pub(crate) use self::types::*;
