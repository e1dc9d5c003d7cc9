//! H5O: objects of any kind.

mod location;
pub(crate) mod name;
pub(crate) mod types;

pub(crate) use self::location::Location;
