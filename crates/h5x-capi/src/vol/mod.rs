//! H5VL: the native connector.

/// Registers the predefined ids.
pub(crate) fn predefine() {}
