//! What `astype`, `asstr`, `fields` and `oindex` return.

use std::ffi::CString;
use std::sync::Arc;

use numpy::{PyArrayDescr, PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use super::{Any, Dataset, Open};
use crate::array::{Dtype, Output, put_object};
use crate::element::{Reader, encoding_of};
use crate::index::Lists;

/// A dataset that is read in another way.
#[pyclass(module = "h5x", frozen)]
pub(crate) struct DatasetView {
    dataset: Py<Dataset>,
    reader: Arc<Reader>,
    /// What is done to the elements that were read, in turn.
    steps: Vec<Step>,
    lists: Lists,
    /// The dataset's method that made the view, and its arguments.
    made_by: Option<(&'static str, Arc<Py<PyTuple>>)>,
}

#[derive(Clone)]
enum Step {
    Field(Arc<Py<PyAny>>),
    Decode { encoding: CString, errors: CString },
    Cast(Arc<Py<PyArrayDescr>>),
}

impl DatasetView {
    fn new(dataset: &Bound<'_, Dataset>, reader: Arc<Reader>, steps: Vec<Step>) -> Self {
        Self { dataset: dataset.clone().unbind(), reader, steps, lists: Lists::One, made_by: None }
    }

    /// Notes the call that gives this view, for pickling.
    pub(super) fn made_by(self, method: &'static str, arguments: Bound<'_, PyTuple>) -> Self {
        Self { made_by: Some((method, arguments.unbind().into())), ..self }
    }

    pub(super) fn plain(dataset: &Bound<'_, Dataset>) -> PyResult<Self> {
        Ok(Self::new(dataset, Open::new(dataset)?.reader()?.clone(), Vec::new()))
    }

    pub(super) fn converted<'py>(
        dataset: &Bound<'py, Dataset>,
        dtype: Dtype<'py>,
    ) -> PyResult<Self> {
        let open = Open::new(dataset)?;
        if let Some(reader) = open.reader_for(&open.per_element(dtype.clone())?)? {
            return Ok(Self::new(dataset, reader, Vec::new()));
        }
        let has_strings = encoding_of(open.reader()?.dtype(open.py))?.is_some();
        let mut view = match dtype.kind() {
            b'T' | b'U' if has_strings => Self::decoded(dataset, Some("utf-8"), "strict")?,
            _ => Self::plain(dataset)?,
        };
        view.steps.push(Step::Cast(dtype.unbind().into()));
        Ok(view)
    }

    pub(super) fn decoded(
        dataset: &Bound<'_, Dataset>,
        encoding: Option<&str>,
        errors: &str,
    ) -> PyResult<Self> {
        let mut view = Self::plain(dataset)?;
        let declared = encoding_of(view.reader.dtype(dataset.py()))?;
        let declared =
            declared.ok_or_else(|| PyTypeError::new_err("the dataset has no strings"))?;
        let (encoding, errors) =
            (CString::new(encoding.unwrap_or(&declared))?, CString::new(errors)?);
        view.steps.push(Step::Decode { encoding, errors });
        Ok(view)
    }

    /// The field `names`, or records of those that it lists.
    pub(super) fn of_fields<'py>(
        dataset: &Bound<'py, Dataset>,
        names: &Any<'py>,
    ) -> PyResult<Self> {
        let dtype = Dataset::dtype(dataset)?;
        let is_one = names.is_instance_of::<PyString>();
        let wanted = if is_one {
            vec![names.clone()]
        } else {
            names.try_iter()?.collect::<PyResult<_>>()?
        };
        let mut fields = Vec::new();
        for name in wanted {
            let absent = |_| PyValueError::new_err(format!("the dataset has no field {name:?}"));
            fields.push((name.clone(), dtype.get_item(&name).map_err(absent)?));
        }
        let mut view = Self::converted(dataset, PyArrayDescr::new(dataset.py(), fields)?)?;
        view.steps.extend(is_one.then(|| Step::Field(names.clone().unbind().into())));
        Ok(view)
    }
}

impl Step {
    fn apply<'py>(&self, values: Any<'py>) -> PyResult<Any<'py>> {
        let py = values.py();
        match self {
            Self::Field(name) => values.get_item(&**name),
            Self::Decode { encoding, errors } => {
                let decode = |bytes: &Any<'py>| {
                    PyString::from_encoded_object(bytes, Some(encoding), Some(errors))
                };
                let Ok(array) = values.cast::<PyUntypedArray>() else {
                    return Ok(decode(&values)?.into_any());
                };
                let shape: Vec<_> = array.shape().iter().map(|&length| length as u64).collect();
                let mut texts = Output::new(&PyArrayDescr::object(py), &shape)?;
                let places = texts.bytes().chunks_exact_mut(size_of::<usize>());
                for (place, bytes) in places.zip(array.getattr("flat")?.try_iter()?) {
                    put_object(place, decode(&bytes?)?.into_any());
                }
                Ok(texts.into_array())
            }
            Self::Cast(dtype) => {
                let cast = py.import("numpy")?.call_method1("asarray", (&values, &**dtype))?;
                if values.is_instance_of::<PyUntypedArray>() { Ok(cast) } else { cast.get_item(()) }
            }
        }
    }
}

#[pymethods]
impl DatasetView {
    pub(super) fn __getitem__<'py>(&self, key: &Any<'py>) -> PyResult<Any<'py>> {
        let dataset = self.dataset.bind(key.py());
        let values = Open::new(dataset)?.get(key, &self.reader, self.lists)?;
        if values.is_instance_of::<crate::markers::Empty>() {
            return Ok(values);
        }
        self.steps.iter().try_fold(values, |values, step| step.apply(values))
    }

    /// The same view, on which each axis can have a list.
    #[getter]
    pub(super) fn oindex(&self, py: Python<'_>) -> Self {
        let same = Self::new(self.dataset.bind(py), self.reader.clone(), self.steps.clone());
        Self { lists: Lists::Outer, made_by: self.made_by.clone(), ..same }
    }

    #[getter]
    fn dtype<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        self.steps.iter().try_fold(self.reader.dtype(py).clone().into_any(), |dtype, step| {
            match step {
                Step::Field(name) => dtype.get_item(&**name),
                Step::Decode { .. } => Ok(PyArrayDescr::object(py).into_any()),
                Step::Cast(dtype) => Ok(dtype.bind(py).clone().into_any()),
            }
        })
    }

    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        Dataset::shape(self.dataset.bind(py))
    }

    #[getter]
    fn ndim(&self, py: Python<'_>) -> PyResult<usize> {
        Dataset::ndim(self.dataset.bind(py))
    }

    #[getter]
    fn size(&self, py: Python<'_>) -> PyResult<Option<u64>> {
        Dataset::size(self.dataset.bind(py))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        let dataset = self.dataset.bind(py);
        let call = self.made_by.as_ref().map(|(method, arguments)| (*method, &**arguments));
        let again = py.get_type::<Self>().getattr("_again")?;
        (again, (dataset, call, self.lists == Lists::Outer)).into_bound_py_any(py)
    }

    #[staticmethod]
    fn _again<'py>(
        dataset: Any<'py>,
        call: Option<(String, Bound<'py, PyTuple>)>,
        is_outer: bool,
    ) -> PyResult<Any<'py>> {
        let view = match call {
            Some((method, arguments)) => dataset.call_method1(method, arguments)?,
            None => dataset,
        };
        if is_outer { view.getattr("oindex") } else { Ok(view) }
    }

    fn __len__(&self, py: Python<'_>) -> PyResult<usize> {
        self.dataset.bind(py).len()
    }

    #[pyo3(signature = (dtype = None, copy = None))]
    pub(super) fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<Dtype<'py>>,
        copy: Option<bool>,
    ) -> PyResult<Any<'py>> {
        if copy == Some(false) {
            return Err(PyValueError::new_err("a dataset cannot be read without a copy"));
        }
        let values = self.__getitem__(py.Ellipsis().bind(py))?;
        py.import("numpy")?.call_method1("asarray", (values, dtype))
    }
}
