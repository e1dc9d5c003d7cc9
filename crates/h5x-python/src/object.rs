//! What groups, datasets and committed datatypes have in common.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use h5x_core::format::{self, Address, ReferenceKind};
use h5x_core::{FileId, Object, ObjectKind, printable};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::array::Dtype;
use crate::attributes::AttributeManager;
use crate::dataset::Dataset;
use crate::element::dtype_of;
use crate::error::exception;
use crate::file::{File, Held, Lease, OpenFile};
use crate::group::Group;
use crate::markers::Reference;
use crate::{gil, name};

/// The most lines of a tree that a notebook shows.
const TREE_LINES: usize = 500;

/// A group, dataset or committed datatype.
#[pyclass(module = "h5x", frozen, subclass, weakref)]
pub(crate) struct HLObject {
    pub lease: Lease,
    pub address: Address,
}

/// An object that was opened, and has yet to get its Python class.
pub(crate) struct Found(Held, Address);

impl Found {
    /// This may read from the file.
    pub(crate) fn new(object: Object) -> h5x_core::Result<Self> {
        let address = object.address()?;
        let held = match object.kind() {
            ObjectKind::Group => Held::Group(object.into_group()?),
            ObjectKind::Dataset => Held::Dataset(object.into_dataset()?),
            ObjectKind::Datatype => Held::Datatype(object.into_datatype()?),
        };
        Ok(Self(held, address))
    }

    pub(crate) fn file(&self) -> &h5x_core::File {
        self.0.file()
    }

    pub(crate) fn wrap(self, py: Python<'_>, file: Arc<OpenFile>) -> PyResult<Bound<'_, PyAny>> {
        let (kind, pace) = (self.0.kind(), file.new_pace());
        let base = PyClassInitializer::from(self.into_base(file));
        Ok(match kind {
            ObjectKind::Group => Bound::new(py, base.add_subclass(Group::default()))?.into_any(),
            ObjectKind::Dataset => {
                Bound::new(py, base.add_subclass(Dataset::new(pace)))?.into_any()
            }
            ObjectKind::Datatype => Bound::new(py, base.add_subclass(Datatype))?.into_any(),
        })
    }

    fn into_base(self, file: Arc<OpenFile>) -> HLObject {
        HLObject { lease: Lease::new(file, self.0), address: self.1 }
    }
}

impl HLObject {
    pub(crate) fn root(py: Python<'_>, of: &h5x_core::File, file: Arc<OpenFile>) -> PyResult<Self> {
        let root = file.pace.run(py, || Found::new(of.root()?.into_object()));
        Ok(root.map_err(exception)?.into_base(file))
    }

    /// Does a small job on the object, which may read from its file.
    pub(crate) fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Held) -> T + Send,
    ) -> PyResult<T> {
        let held = self.lease.get()?;
        Ok(self.lease.file.pace.run(py, || work(&held)))
    }

    pub(crate) fn path(&self, py: Python<'_>) -> PyResult<Option<Vec<u8>>> {
        let held = self.lease.get()?;
        Ok(match held.path() {
            [] => self.lease.file.path_of(py, held.file(), self.address),
            path => Some(path.to_vec()),
        })
    }

    /// The name, for a `repr`.
    pub(crate) fn quoted(&self, py: Python<'_>) -> PyResult<String> {
        Ok(self.path(py)?.map_or("(anonymous)".into(), |path| format!("\"{}\"", printable(&path))))
    }

    fn identity(&self) -> (FileId, Address) {
        (self.lease.file.id, self.address)
    }
}

#[pymethods]
impl HLObject {
    /// The object's path, or None if none leads to it.
    #[getter]
    fn name<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let path = if self.__bool__() { self.path(py)? } else { None };
        Ok(path.map(|path| name::decode(py, &path)))
    }

    #[getter]
    fn file<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, File>> {
        let root = Self::root(py, self.lease.get()?.file(), self.lease.file.clone())?;
        Bound::new(py, File::of(root))
    }

    #[getter]
    fn parent<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let path = self.path(py)?.ok_or_else(|| PyValueError::new_err("the object has no name"))?;
        let end = path.iter().rposition(|&byte| byte == b'/').unwrap_or(0);
        self.file(py)?.get_item(&path[..end.max(1)])
    }

    #[getter]
    fn attrs(this: Py<Self>) -> AttributeManager {
        AttributeManager(this)
    }

    #[getter]
    fn r#ref<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Reference::wrap(py, Some(format::Reference::object(self.address)), ReferenceKind::Object)
    }

    /// Whether the file is open.
    fn __bool__(&self) -> bool {
        self.lease.get().is_ok()
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }

    fn __hash__(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(self.identity())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let nameless = || PyTypeError::new_err("an object without a name cannot be pickled");
        let path = name::decode(py, &self.path(py)?.ok_or_else(nameless)?);
        (py.import("operator")?.getattr("getitem")?, (self.file(py)?, path)).into_bound_py_any(py)
    }

    /// The tree of the object and all below it, for a notebook.
    fn _repr_html_(this: &Bound<'_, Self>) -> PyResult<Option<String>> {
        let Ok(held) = this.get().lease.get() else { return Ok(None) };
        let title = match &this.get().lease.file.name {
            Some(name) if this.is_instance_of::<File>() => {
                name.as_os_str().as_encoded_bytes().into()
            }
            _ => this.get().path(this.py())?.unwrap_or_default(),
        };
        Ok(Some(gil::released(this.py(), || h5x_tools::tree::html(&held, &title, TREE_LINES))))
    }
}

/// A datatype that is stored under a name of its own.
#[pyclass(module = "h5x", frozen, extends = HLObject)]
pub(crate) struct Datatype;

#[pymethods]
impl Datatype {
    #[getter]
    fn dtype<'py>(this: &Bound<'py, Self>) -> PyResult<Dtype<'py>> {
        let object = Object::clone(&*this.as_super().get().lease.get()?);
        dtype_of(this.py(), object.into_datatype().map_err(exception)?.datatype())
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        let Ok(name) = this.as_super().get().quoted(this.py()) else {
            return Ok("<Closed HDF5 named type>".into());
        };
        Ok(format!("<HDF5 named type {name} (dtype {})>", Self::dtype(this)?))
    }
}
