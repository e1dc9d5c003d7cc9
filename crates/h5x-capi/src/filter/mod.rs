//! H5Z and H5PL: filters and their plugins.
