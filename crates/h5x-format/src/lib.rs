//! The structures of the HDF5 file format, version 4.0: bytes to values and back.
#![forbid(unsafe_code)]
