//! H5D: datasets. The calls that move converted elements are in [`crate::transfer`].

mod handle;

pub(crate) use self::handle::OpenDataset;
