//! H5A: attributes.

mod handle;

pub(crate) use self::handle::OpenAttribute;
