//! The memory of NumPy arrays.

#![allow(unsafe_code, reason = "NumPy's C API, and the memory that it hands out")]

use std::ffi::c_int;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering};

use numpy::npyffi::{self, NpyTypes, PY_ARRAY_API, npy_intp};
use numpy::{PyArrayDescr, PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use smallvec::SmallVec;

pub(crate) type Dtype<'py> = Bound<'py, PyArrayDescr>;

/// An array that is being filled. Its elements lie in row-major order and may be written.
pub(crate) struct Output<'py> {
    array: Bound<'py, PyUntypedArray>,
    size: usize,
}

impl<'py> Output<'py> {
    /// A new array, in which objects are null and all else is stale.
    ///
    /// The shape of a `dtype` that is itself an array follows `shape`.
    #[inline]
    pub(crate) fn new(dtype: &Dtype<'py>, shape: &[u64]) -> PyResult<Self> {
        let py = dtype.py();
        let mut dims = SmallVec::<[npy_intp; 4]>::new();
        for &length in shape {
            let too_long = |_| PyValueError::new_err("the selection is too large for an array");
            dims.push(length.try_into().map_err(too_long)?);
        }
        // SAFETY: the call takes over a reference to the dtype, and returns a new array or null.
        let array = unsafe {
            let array = PY_ARRAY_API.PyArray_NewFromDescr(
                py,
                npyffi::get_type_object(py, NpyTypes::PyArray_Type),
                dtype.clone().into_dtype_ptr(),
                dims.len() as c_int,
                dims.as_mut_ptr(),
                null_mut(),
                null_mut(),
                0,
                null_mut(),
            );
            Bound::from_owned_ptr_or_err(py, array)?.cast_into_unchecked()
        };
        Ok(Self { array, size: shape.iter().product::<u64>() as usize * dtype.itemsize() })
    }

    /// A caller's array, if the engine can write straight into it.
    pub(crate) fn of(array: &Bound<'py, PyUntypedArray>) -> Option<Self> {
        // SAFETY: the pointer is to a live array.
        let flags = unsafe { (*npyffi::_PyArray_GET_ITEM_DATA(array.as_array_ptr())).flags };
        let dtype = array.dtype();
        (flags & npyffi::NPY_ARRAY_WRITEABLE != 0 && array.is_c_contiguous() && !dtype.has_object())
            .then(|| Self { array: array.clone(), size: array.len() * dtype.itemsize() })
    }

    /// The bytes of the elements. Where the dtype has an object, only [`put_object`] may write.
    #[inline]
    pub(crate) fn bytes(&mut self) -> &mut [u8] {
        if self.size == 0 {
            return &mut [];
        }
        // SAFETY: the array has this many bytes in one piece, and our reference keeps them in
        // place. Nobody else knows a new array. As in NumPy's own loops, it is for the caller to
        // keep other threads from one that it lends.
        unsafe {
            let data = (*npyffi::_PyArray_GET_ITEM_DATA(self.array.as_array_ptr())).data;
            std::slice::from_raw_parts_mut(data.cast(), self.size)
        }
    }

    pub(crate) fn into_array(self) -> Bound<'py, PyAny> {
        self.array.into_any()
    }

    /// The array, or its element if it has no dimensions.
    #[inline]
    pub(crate) fn into_value(self) -> PyResult<Bound<'py, PyAny>> {
        let py = self.array.py();
        // SAFETY: the call takes over a reference to an array, and returns a new one or null.
        unsafe {
            let value = PY_ARRAY_API.PyArray_Return(py, self.array.into_ptr().cast());
            Bound::from_owned_ptr_or_err(py, value)
        }
    }
}

/// Gives `object` to a new array, in the place for one that starts `field`.
#[inline]
pub(crate) fn put_object(field: &mut [u8], object: Bound<'_, PyAny>) {
    let pointer = object.into_ptr().expose_provenance().to_ne_bytes();
    field[..pointer.len()].copy_from_slice(&pointer);
}

/// Whether `value` is one of NumPy's scalar integers, as the items of an array of indexes are.
#[inline]
pub(crate) fn is_numpy_integer(value: &Bound<'_, PyAny>) -> bool {
    // SAFETY: both pointers are to live objects.
    unsafe {
        let integer = npyffi::get_type_object(value.py(), NpyTypes::PyIntegerArrType_Type);
        pyo3::ffi::PyObject_TypeCheck(value.as_ptr(), integer) != 0
    }
}

/// Finds NumPy's API, which a thread must not be doing for the first time when another forks.
pub(crate) fn prepare(py: Python<'_>) -> PyResult<()> {
    static IS_READY: AtomicBool = AtomicBool::new(false);
    if !IS_READY.load(Ordering::Relaxed) {
        py.import("numpy")?;
        Output::new(&numpy::dtype::<u8>(py), &[])?;
        IS_READY.store(true, Ordering::Relaxed);
    }
    Ok(())
}
