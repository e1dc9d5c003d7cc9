//! H5D: datasets. The calls that move converted elements are in [`crate::transfer`].

mod chunks;
mod create;
mod extent;
mod handle;
mod lifecycle;
mod query;
pub(crate) mod types;

pub(crate) use self::handle::OpenDataset;
