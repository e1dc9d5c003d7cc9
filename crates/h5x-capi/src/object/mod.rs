//! H5O: objects of any kind.

mod cache;
pub(crate) mod comment;
mod copy;
pub(crate) mod info;
mod lifecycle;
mod location;
pub(crate) mod name;
mod token;
pub(crate) mod types;
mod visit;

pub(crate) use self::cache::{H5Oflush, H5Orefresh};
pub(crate) use self::location::Location;
