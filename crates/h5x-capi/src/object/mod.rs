//! H5O: objects of any kind.

mod location;

pub(crate) use self::location::Location;
