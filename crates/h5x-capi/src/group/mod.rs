//! H5G: groups.
