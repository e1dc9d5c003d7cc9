//! `attrs`.

use h5x_core::{Conversion, Order, Target};
use pyo3::exceptions::{PyKeyError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList};

use crate::element::{Reader, Strings, dtype_of};
use crate::error::{READ_ONLY, exception, lookup_exception};
use crate::markers::Empty;
use crate::object::HLObject;
use crate::{mapping_view, name};

/// A mapping from the names of an object's attributes to their values.
#[pyclass(module = "h5x", frozen, mapping)]
pub(crate) struct AttributeManager(pub Py<HLObject>);

type Any<'py> = Bound<'py, PyAny>;

#[pymethods]
impl AttributeManager {
    fn __getitem__<'py>(&self, name: &Any<'py>) -> PyResult<Any<'py>> {
        let (py, owner, name) = (name.py(), self.0.get(), name::encode(name)?);
        let attribute = owner.with(py, |it| it.attribute(&name))?.map_err(lookup_exception)?;
        if attribute.space().is_null() {
            return Empty::of(dtype_of(py, attribute.datatype())?);
        }
        let reader = Reader::natural(py, attribute.datatype(), Strings::Text)?;
        let fetch =
            |conversion: &Conversion, target: Target<'_>| attribute.read(conversion, target);
        reader.read(py, attribute.space().shape(), &owner.lease.file.pace, fetch)?.into_value()
    }

    fn __setitem__(&self, _name: &Any<'_>, _value: &Any<'_>) -> PyResult<()> {
        Err(PyTypeError::new_err(READ_ONLY))
    }

    #[pyo3(signature = (name, default = None))]
    fn get<'py>(&self, name: &Any<'py>, default: Option<Any<'py>>) -> PyResult<Option<Any<'py>>> {
        match self.__getitem__(name) {
            Err(error) if error.is_instance_of::<PyKeyError>(name.py()) => Ok(default),
            other => other.map(Some),
        }
    }

    fn __contains__(&self, name: &Any<'_>) -> PyResult<bool> {
        let (py, name) = (name.py(), name::encode(name)?);
        self.0.get().with(py, |owner| owner.has_attribute(&name))?.map_err(exception)
    }

    fn __len__(&self, py: Python<'_>) -> PyResult<usize> {
        Ok(self.0.get().with(py, |owner| owner.attribute_count())?.map_err(exception)? as usize)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        let names = self.0.get().with(py, |owner| owner.attribute_names(Order::Creation))?;
        let names = names.map_err(exception)?;
        PyList::new(py, names.iter().map(|name| name::decode(py, name)))?.try_iter()
    }

    fn keys<'py>(this: &Bound<'py, Self>) -> PyResult<Any<'py>> {
        mapping_view("KeysView", this)
    }

    fn values<'py>(this: &Bound<'py, Self>) -> PyResult<Any<'py>> {
        mapping_view("ValuesView", this)
    }

    fn items<'py>(this: &Bound<'py, Self>) -> PyResult<Any<'py>> {
        mapping_view("ItemsView", this)
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        let owner = self.0.get().quoted(py).unwrap_or_else(|_| "a closed HDF5 object".into());
        format!("<Attributes of {owner}>")
    }
}
