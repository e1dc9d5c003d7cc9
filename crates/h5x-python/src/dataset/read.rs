//! Reading a dataset's elements.

use std::sync::Arc;

use h5x_core::format::{Class, Dims, ReferenceTarget, Selection};
use h5x_core::{Conversion, Target};
use numpy::{PyArrayDescr, PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyEllipsis, PyTuple};

use super::{Any, Open};
use crate::array::{Dtype, Output};
use crate::element::{Reader, Strings};
use crate::index::{Index, Lists, parts};
use crate::markers::{Empty, RegionReference};

impl<'py> Open<'_, 'py> {
    /// The reader for the dataset's own dtype.
    #[inline]
    pub(super) fn reader(&self) -> PyResult<&Arc<Reader>> {
        if let Some(reader) = self.state.natural.get() {
            return Ok(reader);
        }
        // Making it runs Python code, during which a lock must not be held: another thread may fork.
        let reader = Reader::natural(self.py, self.datatype(), Strings::Bytes)?;
        Ok(self.state.natural.get_or_init(|| reader.into()))
    }

    /// The reader for `dtype`, unless only NumPy converts to that.
    pub(super) fn reader_for(&self, dtype: &Dtype<'py>) -> PyResult<Option<Arc<Reader>>> {
        let fits = |reader: &&Arc<Reader>| reader.dtype(self.py).is_equiv_to(dtype);
        let last = self.state.last_other.try_lock().ok().and_then(|last| last.clone());
        if let Some(reader) = self.reader().ok().into_iter().chain(&last).find(fits) {
            return Ok(Some(reader.clone()));
        }
        let reader = Reader::new(self.datatype(), dtype, Strings::Bytes)?.map(Arc::new);
        if let Ok(mut last) = self.state.last_other.try_lock() {
            last.clone_from(&reader);
        }
        Ok(reader)
    }

    /// `dtype`, or an array of it if the elements are arrays.
    pub(super) fn per_element(&self, dtype: Dtype<'py>) -> PyResult<Dtype<'py>> {
        let mut shapes = Vec::new();
        let mut stored = self.datatype();
        while let (Class::Array(array), false) = (&stored.class, dtype.has_subarray()) {
            shapes.push(PyTuple::new(self.py, &array.shape)?);
            stored = &array.base;
        }
        shapes.into_iter().try_rfold(dtype, |item, shape| PyArrayDescr::new(self.py, (item, shape)))
    }

    /// `dataset[key]`.
    #[inline]
    pub(super) fn get(&self, key: &Any<'py>, reader: &Reader, lists: Lists) -> PyResult<Any<'py>> {
        let space = self.space()?;
        let is_ellipsis = |part: Borrowed<'_, '_, PyAny>| part.is_exact_instance_of::<PyEllipsis>();
        if space.is_null() {
            if !parts(key).all(is_ellipsis) {
                return Err(PyValueError::new_err("an empty dataset cannot be sliced"));
            }
            return Empty::of(reader.dtype(self.py).clone());
        }
        let index = self.index(key, space.shape(), lists)?;
        let output = self.read(&index, reader)?;
        if index.is_in_order() && !(space.is_scalar() && parts(key).any(is_ellipsis)) {
            return output.into_value();
        }
        index.arrange(output.into_array())
    }

    #[inline]
    fn index(&self, key: &Any<'py>, shape: &[u64], lists: Lists) -> PyResult<Index> {
        let Ok(region) = key.cast_exact::<RegionReference>() else {
            return Index::new(key, shape, lists);
        };
        match region.as_super().get().0.as_ref().map(|it| (it.address, &it.target)) {
            Some((address, ReferenceTarget::Region(selection))) if address == self.base.address => {
                selection.check(shape).map_err(PyValueError::new_err)?;
                Ok(Index::of(Selection::clone(selection), region_shape(selection, shape)))
            }
            _ => Err(PyValueError::new_err("the reference does not point into this dataset")),
        }
    }

    #[inline]
    fn read(&self, index: &Index, reader: &Reader) -> PyResult<Output<'py>> {
        let (dataset, selection): (&h5x_core::Dataset, _) = (self, &index.selection);
        let fetch = |how: &Conversion, target: Target<'_>| dataset.read(selection, how, target);
        reader.read(self.py, &index.shape, &self.state.pace, fetch)
    }

    /// Reads straight into `array`, and says whether that was possible.
    pub(super) fn read_into(
        &self,
        array: &Bound<'py, PyUntypedArray>,
        source: Option<&Any<'py>>,
        place: Option<&Any<'py>>,
    ) -> PyResult<bool> {
        let space = self.space()?;
        if space.is_null() {
            return Err(PyTypeError::new_err("an empty dataset has no elements to read"));
        }
        let (Some(mut output), Some(reader)) =
            (Output::of(array), self.reader_for(&array.dtype())?)
        else {
            return Ok(false);
        };
        let shape: Dims = array.shape().iter().map(|&length| length as u64).collect();
        let source = source.map(|key| self.index(key, space.shape(), Lists::One)).transpose()?;
        let place = place.map(|key| Index::new(key, &shape, Lists::One)).transpose()?;
        let source = source.unwrap_or_else(|| Index::all(space.shape()));
        let place = place.unwrap_or_else(|| Index::all(&shape));
        let [from, to] = [&source, &place].map(|index| index.shape.iter().filter(|&&it| it != 1));
        if !(from.eq(to) && source.is_in_order() && place.is_in_order()) {
            return Ok(false);
        }
        let size = source.shape.iter().product::<u64>() as usize * array.dtype().itemsize();
        let (dataset, bytes): (&h5x_core::Dataset, _) = (self, output.bytes());
        if size > 0 {
            let fetch = |how: &Conversion, to: Target<'_>| dataset.read(&source.selection, how, to);
            let memory = (bytes, Some((&shape[..], &place.selection)));
            reader.read_into(self.py, size, memory, &self.state.pace, fetch)?;
        }
        Ok(true)
    }
}

/// The shape in which h5py returns a region: that of a regular one, and otherwise flat.
fn region_shape(selection: &Selection, shape: &[u64]) -> Dims {
    match (selection, selection.regular_spans()) {
        (Selection::All, _) => shape.into(),
        (Selection::None, _) => Dims::from_elem(0, shape.len().max(1)),
        (_, Some(spans)) => spans.iter().map(|span| span.len()).collect(),
        _ => Dims::from_slice(&[selection.count(shape)]),
    }
}
