//! H5R: references.
