//! H5L: links.
