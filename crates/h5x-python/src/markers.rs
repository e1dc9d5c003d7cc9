//! The small values that stand for links, references and empty data.

use h5x_core::format::{self, LinkTarget, ReferenceKind, ReferenceTarget};
use numpy::PyArrayDescr;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::array::Dtype;
use crate::name;

/// The value of a dataset or attribute that has a type, but no shape and no element.
#[pyclass(module = "h5x", frozen)]
pub(crate) struct Empty {
    #[pyo3(get)]
    dtype: Py<PyArrayDescr>,
}

impl Empty {
    pub(crate) fn of(dtype: Dtype<'_>) -> PyResult<Bound<'_, PyAny>> {
        Ok(Bound::new(dtype.py(), Self { dtype: dtype.unbind() })?.into_any())
    }
}

#[pymethods]
impl Empty {
    #[classattr]
    fn shape() -> Option<()> {
        None
    }

    #[classattr]
    fn size() -> Option<()> {
        None
    }

    #[new]
    fn new(dtype: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self { dtype: PyArrayDescr::new(dtype.py(), dtype)?.unbind() })
    }

    fn __getnewargs__(&self) -> (&Py<PyArrayDescr>,) {
        (&self.dtype,)
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        self.dtype.bind(py).eq(&other.dtype)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("Empty(dtype={})", self.dtype.bind(py).repr()?))
    }
}

/// A link that names an object by its address.
#[pyclass(module = "h5x", frozen)]
pub(crate) struct HardLink;

/// A link that names a path in the same file.
#[pyclass(module = "h5x", frozen, get_all)]
pub(crate) struct SoftLink {
    path: Py<PyAny>,
}

#[pymethods]
impl SoftLink {
    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("<SoftLink to {}>", self.path.bind(py).repr()?))
    }
}

/// A link that names a path in another file.
#[pyclass(module = "h5x", frozen, get_all)]
pub(crate) struct ExternalLink {
    filename: Py<PyAny>,
    path: Py<PyAny>,
}

#[pymethods]
impl ExternalLink {
    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let (path, file) = (self.path.bind(py).repr()?, self.filename.bind(py).repr()?);
        Ok(format!("<ExternalLink to {path} in file {file}>"))
    }
}

pub(crate) fn link<'py>(py: Python<'py>, target: &LinkTarget) -> PyResult<Bound<'py, PyAny>> {
    let decode = |path| name::decode(py, path).unbind();
    Ok(match target {
        LinkTarget::Hard(_) => Bound::new(py, HardLink)?.into_any(),
        LinkTarget::Soft(path) => Bound::new(py, SoftLink { path: decode(path) })?.into_any(),
        LinkTarget::External { file, path } => {
            let filename = name::text(py, file)?.into_any().unbind();
            Bound::new(py, ExternalLink { filename, path: decode(path) })?.into_any()
        }
        LinkTarget::UserDefined { class, .. } => {
            return Err(PyTypeError::new_err(format!("the link is of the unknown class {class}")));
        }
    })
}

/// A pointer to an object, which `file[reference]` opens. A null one is false.
#[pyclass(module = "h5x", frozen, subclass, eq)]
#[derive(PartialEq)]
pub(crate) struct Reference(pub Option<format::Reference>);

/// A pointer to part of a dataset, which `dataset[reference]` reads.
#[pyclass(module = "h5x", frozen, extends = Reference)]
pub(crate) struct RegionReference;

impl Reference {
    /// The Python object for what a field of this `kind` holds.
    pub(crate) fn wrap(
        py: Python<'_>,
        reference: Option<format::Reference>,
        kind: ReferenceKind,
    ) -> PyResult<Bound<'_, PyAny>> {
        let is_region = reference.as_ref().map_or(kind == ReferenceKind::Region, |reference| {
            matches!(reference.target, ReferenceTarget::Region(_))
        });
        let base = PyClassInitializer::from(Self(reference));
        Ok(if is_region {
            Bound::new(py, base.add_subclass(RegionReference))?.into_any()
        } else {
            Bound::new(py, base)?.into_any()
        })
    }
}

#[pymethods]
impl Reference {
    fn __bool__(&self) -> bool {
        self.0.is_some()
    }

    fn __hash__(&self) -> u64 {
        self.0.as_ref().map_or(0, |reference| reference.address.0)
    }

    fn __repr__(this: &Bound<'_, Self>) -> String {
        let kind = if this.is_instance_of::<RegionReference>() { "region" } else { "object" };
        format!("<HDF5 {kind} reference{}>", if this.get().0.is_some() { "" } else { " (null)" })
    }
}
