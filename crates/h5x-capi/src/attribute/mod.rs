//! H5A: attributes.
