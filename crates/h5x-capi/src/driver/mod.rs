//! H5FD: file drivers.

/// Registers the predefined ids.
pub(crate) fn predefine() {}
