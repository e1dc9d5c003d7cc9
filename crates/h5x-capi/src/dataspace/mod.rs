//! H5S: dataspaces and their selections.
