//! H5D: datasets.
