//! The items of `dims`.

use bytemuck::TransparentWrapper;
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList};

use super::{Any, Dataset};
use crate::error::exception;
use crate::object::Found;

/// One axis of a dataset: its label, and its scales by position or name.
#[pyclass(module = "h5x", frozen)]
pub(crate) struct Dimension {
    pub(super) dataset: Py<Dataset>,
    pub(super) axis: usize,
}

/// Does a small job on the dataset through the typed API, which knows about scales.
pub(super) fn typed<T: Send>(
    dataset: &Bound<'_, Dataset>,
    work: impl FnOnce(h5x::Dataset) -> h5x::Result<T> + Send,
) -> PyResult<T> {
    let job = |held: &crate::file::Held| work(h5x::Object::wrap_ref(held).as_dataset()?);
    dataset.as_super().get().with(dataset.py(), job)?.map_err(exception)
}

#[pymethods]
impl Dimension {
    #[getter]
    fn label(&self, py: Python<'_>) -> PyResult<String> {
        typed(self.dataset.bind(py), |dataset| dataset.dim_label(self.axis))
    }

    fn keys(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        typed(self.dataset.bind(py), |dataset| {
            let scales = dataset.scales(self.axis)?;
            scales.iter().map(|scale| Ok(scale.scale_name()?.unwrap_or_default())).collect()
        })
    }

    fn values<'py>(&self, py: Python<'py>) -> PyResult<Vec<Any<'py>>> {
        let dataset = self.dataset.bind(py);
        let scales: Vec<Found> = typed(dataset, |dataset| {
            let scales = dataset.scales(self.axis)?;
            scales.iter().map(|scale| Found::new(h5x::Object::peel_ref(scale).clone())).collect()
        })?;
        let file = &dataset.as_super().get().lease.file;
        scales.into_iter().map(|scale| scale.wrap(py, file.clone())).collect()
    }

    fn items<'py>(&self, py: Python<'py>) -> PyResult<Vec<(String, Any<'py>)>> {
        Ok(self.keys(py)?.into_iter().zip(self.values(py)?).collect())
    }

    fn __getitem__<'py>(&self, key: &Any<'py>) -> PyResult<Any<'py>> {
        let py = key.py();
        if let Ok(name) = key.extract::<&str>() {
            let named = self.items(py)?.into_iter().find(|(other, _)| other == name);
            return Ok(named.ok_or_else(|| PyKeyError::new_err(name.to_owned()))?.1);
        }
        PyList::new(py, self.values(py)?)?.as_any().get_item(key)
    }

    fn __len__(&self, py: Python<'_>) -> PyResult<usize> {
        Ok(self.values(py)?.len())
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, self.keys(py)?)?.try_iter()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("<{:?} dimension {} of HDF5 dataset>", self.label(py)?, self.axis))
    }
}
