//! `h5x.File`.

mod open;
mod options;
mod stream;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use h5x_core::filters::plugin::with_search;
use h5x_core::{OpenOptions, Url};
use pyo3::IntoPyObjectExt;
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString, PyTuple};

pub(crate) use self::open::{Held, Lease, OpenFile, Origin};
use self::stream::Stream;
use crate::error::exception;
use crate::gil;
use crate::group::Group;
use crate::object::HLObject;

/// An HDF5 file that is open for reading. It is its own root group.
///
/// `name` is a path, a URL, a binary file object, or the file's bytes.
#[pyclass(module = "h5x", frozen, subclass, extends = Group, mapping)]
pub(crate) struct File;

fn absolute(name: PathBuf) -> io::Result<PathBuf> {
    let is_complete = Url::of(&name).is_some() || name.as_os_str().is_empty();
    if is_complete { Ok(name) } else { std::path::absolute(name) }
}

/// Lets the engine find the filters of `hdf5plugin` if that is imported, as h5py then does.
fn share_plugins(py: Python<'_>) -> PyResult<()> {
    static IS_DONE: AtomicBool = AtomicBool::new(false);
    if !IS_DONE.load(Ordering::Relaxed)
        && let Some(package) =
            py.import("sys")?.getattr("modules")?.cast::<PyDict>()?.get_item("hdf5plugin")?
        && let Some(folder) = package.getattr_opt("PLUGIN_PATH")?
    {
        let folder: PathBuf = folder.extract()?;
        gil::released(py, || with_search(|search| search.folders.push(folder)));
        IS_DONE.store(true, Ordering::Relaxed);
    }
    Ok(())
}

/// Opens `source`. Returns its name too, and what stands for it in another process.
fn open<'py>(
    source: &Bound<'py, PyAny>,
    options: &OpenOptions,
) -> PyResult<(h5x_core::File, Option<PathBuf>, Bound<'py, PyAny>)> {
    let py = source.py();
    // As in h5py, bytes can be a path. No path has a NUL, and every HDF5 file does.
    let is_name = match source.cast::<PyBytes>() {
        Ok(bytes) => !bytes.as_bytes().contains(&0),
        Err(_) => source.is_instance_of::<PyString>() || source.hasattr("__fspath__")?,
    };
    if is_name {
        let name: PathBuf = match source.extract() {
            Ok(name) => name,
            Err(_) => py.import("os")?.call_method1("fsdecode", (source,))?.extract()?,
        };
        let (shown, name) = (Url::shown(&name), absolute(name)?);
        let file = gil::released(py, || h5x_core::File::open_with(&name, options));
        return Ok((
            file.map_err(exception)?,
            Some(shown),
            name.as_os_str().into_bound_py_any(py)?,
        ));
    }
    if source.hasattr("read")? {
        let stream = Box::new(Stream::new(source)?);
        let file = gil::released(py, || h5x_core::File::from_storage(stream));
        return Ok((file.map_err(exception)?, None, source.clone()));
    }
    PyBuffer::<u8>::get(source)?;
    let bytes = py.get_type::<PyBytes>().call1((source,))?;
    let owner: pyo3::pybacked::PyBackedBytes = bytes.extract()?;
    let file = h5x_core::File::from_bytes(bytes::Bytes::from_owner(owner));
    Ok((file.map_err(exception)?, None, bytes))
}

impl File {
    /// The file's Python object, given the handle of its root.
    pub(crate) fn of(root: HLObject) -> PyClassInitializer<Self> {
        PyClassInitializer::from(root).add_subclass(Group::default()).add_subclass(Self)
    }
}

fn base<'a>(file: &'a Bound<'_, File>) -> &'a HLObject {
    file.as_super().as_super().get()
}

#[pymethods]
impl File {
    #[new]
    #[pyo3(signature = (name, mode = "r", **options))]
    fn new(
        name: &Bound<'_, PyAny>,
        mode: &str,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<PyClassInitializer<Self>> {
        if mode != "r" {
            return Err(PyValueError::new_err(crate::error::READ_ONLY));
        }
        let py = name.py();
        crate::array::prepare(py)?;
        share_plugins(py)?;
        let (options, keywords) = options::parse(py, options)?;
        let (file, name, source) = open(name, &options)?;
        let origin = Origin::Arguments(PyTuple::new(py, [source])?.unbind(), keywords.unbind());
        Ok(Self::of(HLObject::root(py, &file, OpenFile::new(&file, name, origin))?))
    }

    /// The path or URL, without any secrets, or None for a file without a name.
    #[getter]
    fn filename(this: &Bound<'_, Self>) -> Option<OsString> {
        base(this).lease.file.name.clone().map(PathBuf::into_os_string)
    }

    #[getter]
    fn mode(&self) -> &'static str {
        "r"
    }

    #[getter]
    fn swmr_mode(this: &Bound<'_, Self>) -> PyResult<bool> {
        Ok(base(this).lease.get()?.file().is_swmr())
    }

    #[getter]
    fn userblock_size(this: &Bound<'_, Self>) -> PyResult<u64> {
        Ok(base(this).lease.get()?.file().user_block_size())
    }

    /// Closes the file, and all groups and datasets in it.
    fn close(this: &Bound<'_, Self>) {
        base(this).lease.file.close(this.py());
    }

    fn __enter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(this: &Bound<'_, Self>, _exception: &Bound<'_, PyTuple>) {
        Self::close(this);
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let py = this.py();
        match &base(this).lease.file.origin {
            Origin::Arguments(arguments, keywords) => {
                let create = py.import("copyreg")?.getattr("__newobj_ex__")?;
                (create, (this.get_type(), arguments, keywords)).into_bound_py_any(py)
            }
            Origin::Link(group, key) => {
                let reopen = py.get_type::<Self>().getattr("_holding")?;
                (reopen, (group, key)).into_bound_py_any(py)
            }
        }
    }

    /// The file that holds `group[key]`.
    #[staticmethod]
    fn _holding<'py>(
        group: &Bound<'py, PyAny>,
        key: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        group.get_item(key)?.getattr("file")
    }

    fn __repr__(this: &Bound<'_, Self>) -> String {
        let base = base(this);
        if base.lease.get().is_err() {
            return "<Closed HDF5 file>".into();
        }
        let name = base.lease.file.name.as_deref().and_then(std::path::Path::file_name);
        let name = h5x_core::printable(name.unwrap_or_default().as_encoded_bytes());
        format!("<HDF5 file \"{name}\" (mode r)>")
    }
}
