//! The keyword arguments of `File`.

use std::path::PathBuf;

use h5x_core::OpenOptions;
use h5x_core::storage::{Locking, S3Keys, S3Settings};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// The options, and the arguments that give them whatever the working directory.
pub(super) fn parse<'py>(
    py: Python<'py>,
    arguments: Option<&Bound<'py, PyDict>>,
) -> PyResult<(OpenOptions, Bound<'py, PyDict>)> {
    let (mut options, kept) = (OpenOptions::default(), PyDict::new(py));
    for (key, mut value) in arguments.into_iter().flatten().filter(|(_, it)| !it.is_none()) {
        match key.extract::<&str>()? {
            "swmr" => options.swmr = value.is_truthy()?,
            "confine_links" => options.confine_links = value.is_truthy()?,
            "locking" => options.locking = locking(&value)?,
            "allowed_folders" => {
                let folders = value.extract::<Vec<PathBuf>>()?.into_iter().map(super::absolute);
                options.allowed_folders = folders.collect::<Result<_, _>>()?;
                value = options
                    .allowed_folders
                    .iter()
                    .map(|it| it.as_os_str())
                    .collect::<Vec<_>>()
                    .into_pyobject(py)?;
            }
            "storage_options" => {
                value = py.get_type::<PyDict>().call1((value,))?;
                options.s3 = Some(s3(value.cast()?)?.into());
            }
            // These tune caches that h5x sizes by itself.
            "rdcc_nbytes" | "rdcc_nslots" | "rdcc_w0" | "page_buf_size" | "libver" => continue,
            _ => return Err(PyTypeError::new_err(format!("File has no option {}", key.repr()?))),
        }
        kept.set_item(key, value)?;
    }
    Ok((options, kept))
}

fn locking(value: &Bound<'_, PyAny>) -> PyResult<Locking> {
    match value.str()?.to_str()? {
        "True" | "true" => Ok(Locking::Required),
        "False" | "false" => Ok(Locking::Off),
        "best-effort" => Ok(Locking::BestEffort),
        _ => Err(PyValueError::new_err("locking is None, True, False or 'best-effort'")),
    }
}

fn s3(given: &Bound<'_, PyDict>) -> PyResult<S3Settings> {
    const NAMES: [&str; 5] = ["endpoint_url", "region", "key", "secret", "token"];
    let mut values = [const { None }; NAMES.len()];
    for (key, value) in given {
        let Some(position) = NAMES.iter().position(|name| key.eq(name).unwrap_or(false)) else {
            let message =
                format!("storage_options takes {}, not {}", NAMES.join(", "), key.repr()?);
            return Err(PyTypeError::new_err(message));
        };
        values[position] = value.extract()?;
    }
    let [endpoint, region, id, secret, token] = values;
    let keys = match (id, secret, token) {
        (Some(id), Some(secret), token) => Some(S3Keys { id, secret, token }),
        (None, None, None) => None,
        _ => return Err(PyValueError::new_err("storage_options needs both key and secret")),
    };
    Ok(S3Settings { endpoint, region, keys })
}
