//! `h5x.Dataset`.

mod chunks;
mod dimension;
mod filters;
mod read;
mod view;

use std::ops::Deref;
use std::sync::{Arc, Mutex, OnceLock};

use h5x_core::filters::id;
use h5x_core::format::{Dataspace, Filter, Layout, UNLIMITED};
use h5x_core::{Conversion, LayoutKind, Target};
use numpy::{PyArrayDescr, PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use pyo3::types::{PyRange, PyString, PyTuple};

use self::chunks::ChunkIterator;
pub(crate) use self::dimension::Dimension;
pub(crate) use self::view::DatasetView;
use crate::array::Dtype;
use crate::element::{Reader, encoding_of};
use crate::error::{READ_ONLY, exception};
use crate::file::Held;
use crate::gil::{self, Pace};
use crate::index::{Index, Lists, parts};
use crate::name;
use crate::object::HLObject;

type Any<'py> = Bound<'py, PyAny>;
type Tuple<'py> = Bound<'py, PyTuple>;

/// An array in a file. Indexing it reads the elements into a NumPy array.
#[pyclass(module = "h5x", frozen, extends = HLObject)]
pub(crate) struct Dataset {
    natural: OnceLock<Arc<Reader>>,
    /// The reader for the last other dtype that was asked for.
    last_other: Mutex<Option<Arc<Reader>>>,
    pace: Pace,
}

/// A dataset whose file is open.
struct Open<'a, 'py> {
    py: Python<'py>,
    base: &'a HLObject,
    state: &'a Dataset,
    held: Arc<Held>,
}

impl<'a, 'py> Open<'a, 'py> {
    #[inline]
    fn new(this: &'a Bound<'py, Dataset>) -> PyResult<Self> {
        let base = this.as_super().get();
        Ok(Self { py: this.py(), base, state: this.get(), held: base.lease.get()? })
    }

    #[inline]
    fn space(&self) -> PyResult<Dataspace> {
        let dataset: &h5x_core::Dataset = self;
        // A virtual dataset may have to open its sources.
        let is_virtual = dataset.layout_kind() == LayoutKind::Virtual;
        if is_virtual { self.state.pace.run(self.py, || dataset.space()) } else { dataset.space() }
            .map_err(exception)
    }

    fn filters(&self) -> &[Filter] {
        &h5x_core::Dataset::filters(self).filters
    }

    fn chunk_shape(&self) -> Option<Vec<u64>> {
        if let Layout::Chunked(layout) = self.layout() { Some(layout.shape.to_vec()) } else { None }
    }
}

impl Deref for Open<'_, '_> {
    type Target = h5x_core::Dataset;

    #[inline]
    fn deref(&self) -> &h5x_core::Dataset {
        match &*self.held {
            Held::Dataset(dataset) => dataset,
            _ => unreachable!("only a dataset gets this class"),
        }
    }
}

impl Dataset {
    pub(crate) fn new(pace: Pace) -> Self {
        Self { natural: OnceLock::new(), last_other: Mutex::default(), pace }
    }
}

#[pymethods]
impl Dataset {
    fn __getitem__<'py>(this: &Bound<'py, Self>, key: &Any<'py>) -> PyResult<Any<'py>> {
        let is_name = |part: &Borrowed<'_, '_, PyAny>| part.is_instance_of::<PyString>();
        if !parts(key).any(|part| is_name(&part)) {
            let open = Open::new(this)?;
            return open.get(key, open.reader()?, Lists::One);
        }
        let (names, rest): (Vec<_>, Vec<_>) = parts(key).partition(is_name);
        let names = match names[..] {
            [name] => name.to_owned(),
            _ => PyTuple::new(this.py(), names)?.into_any(),
        };
        DatasetView::of_fields(this, &names)?.__getitem__(&*PyTuple::new(this.py(), rest)?)
    }

    fn __setitem__(&self, _key: &Any<'_>, _value: &Any<'_>) -> PyResult<()> {
        Err(PyTypeError::new_err(READ_ONLY))
    }

    /// Does `dest[dest_sel] = self[source_sel]`, without a copy if `dest` is C-contiguous.
    #[pyo3(signature = (dest, source_sel = None, dest_sel = None))]
    fn read_direct<'py>(
        this: &Bound<'py, Self>,
        dest: &Bound<'py, PyUntypedArray>,
        source_sel: Option<&Any<'py>>,
        dest_sel: Option<&Any<'py>>,
    ) -> PyResult<()> {
        if Open::new(this)?.read_into(dest, source_sel, dest_sel)? {
            return Ok(());
        }
        let all = this.py().Ellipsis().into_bound(this.py());
        let view = DatasetView::converted(this, dest.dtype())?;
        dest.set_item(dest_sel.unwrap_or(&all), view.__getitem__(source_sel.unwrap_or(&all))?)
    }

    #[pyo3(signature = (dtype = None, copy = None))]
    fn __array__<'py>(
        this: &Bound<'py, Self>,
        dtype: Option<&Any<'py>>,
        copy: Option<bool>,
    ) -> PyResult<Any<'py>> {
        let view = dtype.map_or_else(|| DatasetView::plain(this), |it| Self::astype(this, it))?;
        view.__array__(this.py(), None, copy)
    }

    /// A view that converts the elements as it reads them.
    fn astype<'py>(this: &Bound<'py, Self>, dtype: &Any<'py>) -> PyResult<DatasetView> {
        let view = DatasetView::converted(this, PyArrayDescr::new(this.py(), dtype)?)?;
        Ok(view.made_by("astype", (dtype,).into_pyobject(this.py())?))
    }

    /// A view that reads strings as `str`.
    #[pyo3(signature = (encoding = None, errors = "strict"))]
    fn asstr(
        this: &Bound<'_, Self>,
        encoding: Option<&str>,
        errors: &str,
    ) -> PyResult<DatasetView> {
        let view = DatasetView::decoded(this, encoding, errors)?;
        Ok(view.made_by("asstr", (encoding, errors).into_pyobject(this.py())?))
    }

    /// A view that reads one field, or a list of them.
    fn fields<'py>(this: &Bound<'py, Self>, names: &Any<'py>) -> PyResult<DatasetView> {
        Ok(DatasetView::of_fields(this, names)?
            .made_by("fields", (names,).into_pyobject(this.py())?))
    }

    /// A view on which each axis can have a list, as with `numpy.ix_`.
    #[getter]
    fn oindex(this: &Bound<'_, Self>) -> PyResult<DatasetView> {
        Ok(DatasetView::plain(this)?.oindex(this.py()))
    }

    #[getter]
    fn dtype<'py>(this: &Bound<'py, Self>) -> PyResult<Dtype<'py>> {
        Ok(Open::new(this)?.reader()?.dtype(this.py()).clone())
    }

    /// None for an empty dataset.
    #[getter]
    fn shape<'py>(this: &Bound<'py, Self>) -> PyResult<Option<Tuple<'py>>> {
        let space = Open::new(this)?.space()?;
        (!space.is_null()).then(|| PyTuple::new(this.py(), space.shape())).transpose()
    }

    /// How far each axis can grow, with None for no limit.
    #[getter]
    fn maxshape<'py>(this: &Bound<'py, Self>) -> PyResult<Option<Tuple<'py>>> {
        let space = Open::new(this)?.space()?;
        let limits = space.max_shape().iter().map(|&limit| (limit != UNLIMITED).then_some(limit));
        (!space.is_null()).then(|| PyTuple::new(this.py(), limits)).transpose()
    }

    #[getter]
    fn ndim(this: &Bound<'_, Self>) -> PyResult<usize> {
        Ok(Open::new(this)?.rank())
    }

    #[getter]
    fn size(this: &Bound<'_, Self>) -> PyResult<Option<u64>> {
        let space = Open::new(this)?.space()?;
        Ok((!space.is_null()).then(|| space.element_count()))
    }

    #[getter]
    fn nbytes(this: &Bound<'_, Self>) -> PyResult<u128> {
        Ok(u128::from(Self::size(this)?.unwrap_or(0)) * Self::dtype(this)?.itemsize() as u128)
    }

    /// The length of the first axis.
    fn len(this: &Bound<'_, Self>) -> PyResult<u64> {
        let length = Open::new(this)?.space()?.shape().first().copied();
        length.ok_or_else(|| PyTypeError::new_err("the dataset has no axis"))
    }

    fn __len__(this: &Bound<'_, Self>) -> PyResult<usize> {
        Ok(Self::len(this)?.try_into()?)
    }

    fn __iter__<'py>(this: &Bound<'py, Self>) -> PyResult<Any<'py>> {
        let rows = PyRange::new(this.py(), 0, Self::len(this)?.try_into()?)?;
        this.py().import("builtins")?.call_method1("map", (this.getattr("__getitem__")?, rows))
    }

    #[getter]
    fn chunks<'py>(this: &Bound<'py, Self>) -> PyResult<Option<Tuple<'py>>> {
        Open::new(this)?.chunk_shape().map(|shape| PyTuple::new(this.py(), shape)).transpose()
    }

    /// The slices that cut the dataset, or a block of it, along the borders of its chunks.
    #[pyo3(signature = (sel = None))]
    fn iter_chunks(this: &Bound<'_, Self>, sel: Option<&Any<'_>>) -> PyResult<ChunkIterator> {
        let open = Open::new(this)?;
        let chunk = open.chunk_shape();
        let chunk = chunk.ok_or_else(|| PyTypeError::new_err("the dataset has no chunks"))?;
        let space = open.space()?;
        let index = sel.map(|key| Index::new(key, space.shape(), Lists::One)).transpose()?;
        ChunkIterator::new(&index.map(|it| it.selection).unwrap_or_default(), space.shape(), chunk)
    }

    #[getter]
    fn compression(this: &Bound<'_, Self>) -> PyResult<Option<&'static str>> {
        Ok(filters::compression(this.py(), Open::new(this)?.filters())?.0)
    }

    #[getter]
    fn compression_opts(this: &Bound<'_, Self>) -> PyResult<Py<PyAny>> {
        Ok(filters::compression(this.py(), Open::new(this)?.filters())?.1)
    }

    #[getter]
    fn shuffle(this: &Bound<'_, Self>) -> PyResult<bool> {
        Ok(filters::find(Open::new(this)?.filters(), id::SHUFFLE).is_some())
    }

    #[getter]
    fn fletcher32(this: &Bound<'_, Self>) -> PyResult<bool> {
        Ok(filters::find(Open::new(this)?.filters(), id::FLETCHER32).is_some())
    }

    #[getter]
    fn scaleoffset(this: &Bound<'_, Self>) -> PyResult<Option<u32>> {
        let open = Open::new(this)?;
        Ok(filters::find(open.filters(), id::SCALE_OFFSET).and_then(|it| it.get(1).copied()))
    }

    #[getter]
    fn filter_ids<'py>(this: &Bound<'py, Self>) -> PyResult<Tuple<'py>> {
        PyTuple::new(this.py(), Open::new(this)?.filters().iter().map(|filter| filter.id))
    }

    #[getter]
    fn filter_names<'py>(this: &Bound<'py, Self>) -> PyResult<Tuple<'py>> {
        let (py, open) = (this.py(), Open::new(this)?);
        let names = open.filters().iter().map(|filter| name::text(py, filters::name(filter)));
        PyTuple::new(py, names.collect::<PyResult<Vec<_>>>()?)
    }

    /// The parameters of each filter in `filter_ids`.
    #[getter]
    fn filter_parameters<'py>(this: &Bound<'py, Self>) -> PyResult<Tuple<'py>> {
        let (py, open) = (this.py(), Open::new(this)?);
        let each = open.filters().iter().map(|filter| PyTuple::new(py, &filter.parameters));
        PyTuple::new(py, each.collect::<PyResult<Vec<_>>>()?)
    }

    /// What unwritten elements hold.
    #[getter]
    fn fillvalue<'py>(this: &Bound<'py, Self>) -> PyResult<Any<'py>> {
        let open = Open::new(this)?;
        let is_string = encoding_of(&Self::dtype(this)?.base())?.is_some();
        if open.fill().fill.value().is_none() && open.datatype().is_indirect() && !is_string {
            // As in h5py, objects are None.
            let array = open.py.import("numpy")?.call_method1("empty", ((), Self::dtype(this)?))?;
            return array.get_item(());
        }
        let zeros = h5x_core::buffer::zeroed(open.datatype().size as u64).map_err(exception)?;
        let (file, stored) = (open.file(), open.fill().fill.value().unwrap_or(&zeros));
        let fetch = |how: &Conversion, target: Target<'_>| file.load_elements(stored, how, target);
        open.reader()?.read(this.py(), &[], &open.base.lease.file.pace, fetch)?.into_value()
    }

    /// The name, offset and size of each plain file that holds elements, or None.
    #[getter]
    fn external<'py>(this: &Bound<'py, Self>) -> PyResult<Option<Vec<(Any<'py>, u64, u64)>>> {
        let open = Open::new(this)?;
        let parts = open.external_files().iter();
        let parts =
            parts.map(|it| Ok((name::text(open.py, &it.name)?.into_any(), it.offset, it.size)));
        (!open.external_files().is_empty()).then(|| parts.collect()).transpose()
    }

    #[getter]
    fn is_virtual(this: &Bound<'_, Self>) -> PyResult<bool> {
        Ok(Open::new(this)?.layout_kind() == LayoutKind::Virtual)
    }

    #[getter]
    fn is_scale(this: &Bound<'_, Self>) -> PyResult<bool> {
        dimension::typed(this, |dataset| dataset.is_scale())
    }

    #[getter]
    fn dims<'py>(this: &Bound<'py, Self>) -> PyResult<Tuple<'py>> {
        let dimension = |axis| Dimension { dataset: this.clone().unbind(), axis };
        PyTuple::new(this.py(), (0..Self::ndim(this)?).map(dimension))
    }

    /// Catches up with a program that is writing the file.
    fn refresh(this: &Bound<'_, Self>) -> PyResult<()> {
        let dataset: &h5x_core::Dataset = &*Open::new(this)?;
        gil::released(this.py(), || dataset.refresh()).map_err(exception)
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        let Ok(name) = this.as_super().get().quoted(this.py()) else {
            return Ok("<Closed HDF5 dataset>".into());
        };
        let shape = this.getattr("shape")?;
        let dtype = Self::dtype(this).and_then(|dtype| dtype.getattr("str"));
        let dtype = dtype.map_or("unknown".into(), |dtype| dtype.to_string());
        Ok(format!("<HDF5 dataset {name}: shape {shape}, type \"{dtype}\">"))
    }
}
