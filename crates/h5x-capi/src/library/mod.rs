//! H5: the library as a whole.

pub(crate) mod encoded;
mod lifecycle;
pub(crate) mod memory;
mod threads;
pub(crate) mod types;
mod version;
mod wheel;

pub(crate) use self::lifecycle::start;
pub(crate) use self::version::VERSION;
