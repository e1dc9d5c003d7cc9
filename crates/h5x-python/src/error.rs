//! The engine's errors as the exceptions that h5py raises.

use h5x_core::{Error, ErrorKind};
use pyo3::exceptions::{
    PyBlockingIOError, PyFileNotFoundError, PyKeyError, PyOSError, PyPermissionError, PyTypeError,
    PyValueError,
};
use pyo3::prelude::*;

pub(crate) const READ_ONLY: &str = "h5x.File only reads; to write, use h5py after h5x.install()";

pub(crate) fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match (error.kind(), error.raw_os_error()) {
        (ErrorKind::Locked, _) => PyBlockingIOError::new_err(message),
        // Python picks the subclass.
        (_, Some(code)) => PyOSError::new_err((code, message)),
        (ErrorKind::NotFound, _) => PyFileNotFoundError::new_err(message),
        (ErrorKind::Forbidden, _) => PyPermissionError::new_err(message),
        (ErrorKind::Conversion | ErrorKind::WrongKind, _) => PyTypeError::new_err(message),
        (ErrorKind::InvalidArgument | ErrorKind::Shape, _) => PyValueError::new_err(message),
        _ => PyOSError::new_err(message),
    }
}

/// Whether a lookup failed because its path leads nowhere.
pub(crate) fn is_absence(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::WrongKind)
}

/// The exception of a failed lookup. Damage is no `KeyError`, which `get` would hide.
pub(crate) fn lookup_exception(error: Error) -> PyErr {
    if is_absence(&error) { PyKeyError::new_err(error.to_string()) } else { exception(error) }
}
