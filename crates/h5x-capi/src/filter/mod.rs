//! H5Z and H5PL: filters, and the plugins that supply them.
//!
//! Where a client registers a filter that h5x has built in, the client's functions set its
//! parameters, and h5x's codec does the work, on all threads.

mod plugins;
mod registry;
mod setup;
pub(crate) mod types;

pub(crate) use h5x_core::filters::plugin::is_built_in;

pub(crate) use self::registry::{abilities, checked_id, is_available, name};
pub(crate) use self::setup::{for_links, prepare};

/// Gives the engine libhdf5's ways with filters.
pub(crate) fn predefine() {
    h5x_core::filters::encode_as_libhdf5();
}
