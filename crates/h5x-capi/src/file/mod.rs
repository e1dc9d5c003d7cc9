//! H5F: files.

mod backend;
mod hints;
mod inspect;
mod lifecycle;
mod linked;
mod modes;
mod mount;
mod objects;
mod open;
mod opening;
mod request;
mod shared;
mod types;

pub(crate) use self::opening::Opening;
pub(crate) use self::request::{access_of, as_path, delete, explain};
pub(crate) use self::shared::{close_all, new_number};
#[cfg(feature = "mpi")]
pub(crate) use self::shared::{close_where, forget_where};
pub(crate) use self::types::*;
