//! The constants and types of the H5F calls.

#![allow(dead_code, reason = "the headers list every constant")]

use crate::prelude::*;

/// Opens for reading.
pub(crate) const H5F_ACC_RDONLY: c_uint = 0;
/// Opens for reading and writing.
pub(crate) const H5F_ACC_RDWR: c_uint = 0x01;
/// Creating replaces an existing file.
pub(crate) const H5F_ACC_TRUNC: c_uint = 0x02;
/// Creating fails if the file exists.
pub(crate) const H5F_ACC_EXCL: c_uint = 0x04;
/// Tells a driver to create a missing file.
pub(crate) const H5F_ACC_CREAT: c_uint = 0x10;
/// Writes for readers in other processes.
pub(crate) const H5F_ACC_SWMR_WRITE: c_uint = 0x20;
/// Reads beside a writer in another process.
pub(crate) const H5F_ACC_SWMR_READ: c_uint = 0x40;
/// A linked file is opened as the file that links to it was.
pub(crate) const H5F_ACC_DEFAULT: c_uint = 0xffff;
/// Has no effect.
pub(crate) const H5F_ACC_DEBUG: c_uint = 0;
