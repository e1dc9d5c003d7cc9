//! NumPy's indexes as selections.

use h5x_core::format::{Dims, Points, Selection, Span, Spans};
use numpy::{PyArray1, PyArrayDyn};
use numpy::{PyArrayDescrMethods, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyIndexError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyEllipsis, PyInt, PySlice, PyTuple};

use crate::array::is_numpy_integer;

/// How many axes may have a list.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lists {
    One,
    /// Each list selects along its own axis.
    Outer,
}

/// What an index selects, and how that becomes the result.
pub(crate) struct Index {
    pub selection: Selection,
    /// The shape of what is read, which is in the order of the file and has no repeats.
    pub shape: Dims,
    /// What is still to do to axes of that shape, from first to last.
    orders: Vec<(usize, Order)>,
}

enum Order {
    Reversed,
    /// These positions, which may have a shape of their own.
    Taken(Vec<isize>, Vec<usize>),
}

/// The items of a tuple, or else the one that `key` is.
pub(crate) fn parts<'a, 'py>(
    key: &'a Bound<'py, PyAny>,
) -> impl ExactSizeIterator<Item = Borrowed<'a, 'py, PyAny>> + Clone {
    let tuple = key.cast::<PyTuple>().ok();
    (0..tuple.map_or(1, |tuple| tuple.len())).map(move |position| {
        let item = tuple.and_then(|tuple| tuple.get_borrowed_item(position).ok());
        item.unwrap_or_else(|| key.as_borrowed())
    })
}

impl Index {
    pub(crate) fn all(shape: &[u64]) -> Self {
        Self::of(Selection::All, shape.into())
    }

    /// `selection`, read as an array of `shape`.
    pub(crate) fn of(selection: Selection, shape: Dims) -> Self {
        Self { selection, shape, orders: Vec::new() }
    }

    /// What `key` means for an array of `shape`.
    pub(crate) fn new(key: &Bound<'_, PyAny>, shape: &[u64], lists: Lists) -> PyResult<Self> {
        let mut parser = Parser {
            shape,
            spans: Spans::new(),
            listed: Vec::new(),
            index: Self::of(Selection::All, Dims::new()),
        };
        let is_ellipsis = |part: &Bound<'_, PyAny>| part.is_exact_instance_of::<PyEllipsis>();
        let mut has_ellipsis = false;
        for part in parts(key) {
            if part.is_none() {
                parser.index.shape.push(1);
            } else if is_ellipsis(&part) {
                if std::mem::replace(&mut has_ellipsis, true) {
                    return Err(PyValueError::new_err("an index can have only one ellipsis"));
                }
                let named = parts(key).filter(|it| !it.is_none() && !is_ellipsis(it)).count();
                parser.take_whole(shape.len().saturating_sub(named));
            } else if let Some(mask) = parser.add(&part)? {
                return Self::masked(&mask, shape, parts(key).len());
            }
        }
        if parser.listed.len() > 1 && lists == Lists::One {
            let message = "only one axis can have a list; `dataset.oindex[...]` takes one for each";
            return Err(PyTypeError::new_err(message));
        }
        Ok(parser.finish())
    }

    /// The elements at which a mask of several dimensions is true.
    fn masked(mask: &Bound<'_, PyUntypedArray>, shape: &[u64], parts: usize) -> PyResult<Self> {
        if parts > 1 || !mask.shape().iter().map(|&length| length as u64).eq(shape.iter().copied())
        {
            let message =
                "a mask must stand alone and have the dataset's shape, or be for one axis";
            return Err(PyTypeError::new_err(message));
        }
        let found = mask.py().import("numpy")?.call_method1("argwhere", (mask,))?;
        let found = found.call_method1("ravel", ())?.cast_into::<PyArray1<isize>>()?;
        let coordinates = found.to_vec()?.into_iter().map(|at| at as u64).collect();
        let points = Points::new(shape.len(), coordinates).map_err(PyValueError::new_err)?;
        let shape = Dims::from_slice(&[points.len() as u64]);
        Ok(Self::of(Selection::Points(points), shape))
    }

    /// Whether what is read is the result.
    pub(crate) fn is_in_order(&self) -> bool {
        self.orders.is_empty()
    }

    /// Turns the array that was read into the result.
    pub(crate) fn arrange<'py>(self, mut array: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = array.py();
        // From the last, since positions with a shape move the later axes.
        for (axis, order) in self.orders.into_iter().rev() {
            array = match order {
                Order::Reversed => py.import("numpy")?.call_method1("flip", (array, axis))?,
                Order::Taken(positions, shape) => {
                    let positions = PyArray1::from_vec(py, positions).reshape(shape)?;
                    array.call_method1("take", (positions, axis))?
                }
            };
        }
        Ok(array)
    }
}

struct Parser<'a> {
    shape: &'a [u64],
    /// One for each axis so far. That of a listed axis means nothing.
    spans: Spans,
    /// Axes, each with its coordinates in rising order.
    listed: Vec<(usize, Vec<u64>)>,
    index: Index,
}

impl Parser<'_> {
    fn take_whole(&mut self, axes: usize) {
        for &length in self.shape.iter().skip(self.spans.len()).take(axes) {
            self.spans.push(Span::range(0, length));
            self.index.shape.push(length);
        }
    }

    /// Takes the index of the next axis, or returns it if it is a mask for several.
    fn add<'py>(
        &mut self,
        part: &Bound<'py, PyAny>,
    ) -> PyResult<Option<Bound<'py, PyUntypedArray>>> {
        let Some(&length) = self.shape.get(self.spans.len()) else {
            let message = format!("too many indexes for {} dimensions", self.shape.len());
            return Err(PyValueError::new_err(message));
        };
        if let Ok(slice) = part.cast::<PySlice>() {
            return self.add_slice(slice, length).map(|()| None);
        }
        let is_integer = part.is_exact_instance_of::<PyInt>() || {
            // Arrays have `__index__` too, and only those without dimensions are numbers.
            is_numpy_integer(part) || part.len().is_err() && part.hasattr("__index__")?
        };
        if is_integer {
            let position = part.extract::<i64>().map(i128::from).or_else(|_| part.extract())?;
            self.spans.push(Span::range(self.coordinate(position, length)?, 1));
            return Ok(None);
        }
        let list = match part.cast::<PyUntypedArray>() {
            Ok(array) => array.clone(),
            Err(_) => part.py().import("numpy")?.call_method1("asarray", (part,))?.cast_into()?,
        };
        match (list.dtype().kind(), list.ndim()) {
            (b'b', 2..) => return Ok(Some(list)),
            (b'b', 1) if list.len() as u64 == length => {
                self.add_list(list.call_method0("nonzero")?.get_item(0)?.cast()?, length)?;
            }
            (b'b', 1) => {
                let message = format!("a mask of {} does not fit an axis of {length}", list.len());
                return Err(PyTypeError::new_err(message));
            }
            (kind, 1..) if matches!(kind, b'i' | b'u') || list.is_empty() => {
                self.add_list(&list, length)?;
            }
            _ => {
                let message = format!("cannot index with this {}", part.get_type().name()?);
                return Err(PyTypeError::new_err(message));
            }
        }
        Ok(None)
    }

    #[inline]
    fn coordinate(&self, position: i128, length: u64) -> PyResult<u64> {
        let from_start = if position < 0 { position + i128::from(length) } else { position };
        u64::try_from(from_start).ok().filter(|&at| at < length).ok_or_else(|| {
            let axis = self.spans.len();
            PyIndexError::new_err(format!(
                "index {position} is outside axis {axis} of size {length}"
            ))
        })
    }

    fn add_slice(&mut self, slice: &Bound<'_, PySlice>, length: u64) -> PyResult<()> {
        let range = slice.indices(length.try_into()?)?;
        let (count, stride) = (range.slicelength as u64, range.step.unsigned_abs() as u64);
        let mut start = range.start.max(0) as u64;
        if range.step < 0 && count > 1 {
            start -= (count - 1) * stride;
            self.index.orders.push((self.index.shape.len(), Order::Reversed));
        }
        self.spans.push(Span { start, stride, count, block: 1 }.joined());
        self.index.shape.push(count);
        Ok(())
    }

    fn add_list(&mut self, list: &Bound<'_, PyUntypedArray>, length: u64) -> PyResult<()> {
        let wanted = match list.dtype().kind() {
            b'u' => self.coordinates::<u64>(list, length)?,
            _ => self.coordinates::<i64>(list, length)?,
        };
        let mut rising = wanted.clone();
        if list.ndim() > 1 || !wanted.is_sorted_by(|a, b| a < b) {
            rising.sort_unstable();
            rising.dedup();
            let place = |at| rising.partition_point(|other| other < at) as isize;
            let order = Order::Taken(wanted.iter().map(place).collect(), list.shape().into());
            self.index.orders.push((self.index.shape.len(), order));
        }
        self.index.shape.push(rising.len() as u64);
        self.listed.push((self.spans.len(), rising));
        self.spans.push(Span::range(0, 0));
        Ok(())
    }

    fn coordinates<T: numpy::Element + Copy + Into<i128>>(
        &self,
        list: &Bound<'_, PyUntypedArray>,
        length: u64,
    ) -> PyResult<Vec<u64>> {
        let py = list.py();
        let list = match list.cast::<PyArrayDyn<T>>() {
            Ok(list) if list.is_aligned() && list.is_c_contiguous() => list.clone(),
            _ => list.call_method1("astype", (T::get_dtype(py), "C"))?.cast_into()?,
        };
        list.to_vec()?
            .into_iter()
            .map(|position| self.coordinate(position.into(), length))
            .collect()
    }

    fn finish(mut self) -> Index {
        self.take_whole(self.shape.len());
        let Self { spans, listed, mut index, .. } = self;
        if !listed.is_empty() {
            let mut axes: Vec<_> = spans.iter().map(|&span| vec![span]).collect();
            for (axis, coordinates) in listed {
                axes[axis] = coordinates.into_iter().map(|at| Span::range(at, 1)).collect();
            }
            index.selection = Selection::product(&axes);
        } else if !spans.iter().map(|span| span.len()).eq(self.shape.iter().copied()) {
            index.selection = Selection::Hyperslab(spans);
        }
        index
    }
}
