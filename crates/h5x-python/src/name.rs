//! Names, which are bytes in a file and text in Python.

use std::borrow::Cow;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

/// The bytes of a `str` or `bytes`.
pub(crate) fn encode<'a>(name: &'a Bound<'_, PyAny>) -> PyResult<Cow<'a, [u8]>> {
    if let Ok(text) = name.cast::<PyString>() {
        return Ok(match text.to_str() {
            Ok(text) => text.as_bytes().into(),
            Err(_) => {
                let bytes = text.call_method1("encode", ("utf-8", "surrogateescape"))?;
                bytes.cast::<PyBytes>()?.as_bytes().to_vec().into()
            }
        });
    }
    match name.cast::<PyBytes>() {
        Ok(bytes) => Ok(bytes.as_bytes().into()),
        Err(_) => {
            let found = name.get_type().name()?;
            Err(PyTypeError::new_err(format!("a name is str or bytes, not {found}")))
        }
    }
}

/// A `str`, or as in h5py `bytes` if `name` is not UTF-8.
pub(crate) fn decode<'py>(py: Python<'py>, name: &[u8]) -> Bound<'py, PyAny> {
    match str::from_utf8(name) {
        Ok(text) => PyString::new(py, text).into_any(),
        Err(_) => PyBytes::new(py, name).into_any(),
    }
}

/// A `str`, in which bytes that are not UTF-8 are lone surrogates.
pub(crate) fn text<'py>(py: Python<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyString>> {
    PyString::from_bytes(py, bytes).or_else(|_| {
        let bytes = PyBytes::new(py, bytes);
        PyString::from_encoded_object(&bytes, Some(c"utf-8"), Some(c"surrogateescape"))
    })
}
