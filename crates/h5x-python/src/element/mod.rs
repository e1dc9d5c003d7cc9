//! From stored elements to NumPy's.

mod dtype;
mod layout;
mod objects;

use h5x_core::format::{Datatype, Selection};
use h5x_core::{Arena, Conversion, Policy, Target, buffer};
use numpy::{PyArrayDescr, PyArrayDescrMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

pub(crate) use self::dtype::{
    check_enum_dtype, check_opaque_dtype, check_ref_dtype, check_string_dtype, check_vlen_dtype,
    dtype_of, encoding_of,
};
use self::layout::Layout;
pub(crate) use self::objects::Strings;
use self::objects::{Field, Plan};
use crate::array::{Dtype, Output};
use crate::error::exception;
use crate::gil::{self, Pace};

/// Copying more bytes than this is always worth giving up the GIL.
const SMALL_READ: usize = 64 << 10;

/// What fills a target, given the conversion for it.
pub(crate) trait Fetch:
    FnOnce(&Conversion, Target<'_>) -> h5x_core::Result<()> + Send
{
}

impl<F: FnOnce(&Conversion, Target<'_>) -> h5x_core::Result<()> + Send> Fetch for F {}

/// Reads one stored type as one dtype.
pub(crate) struct Reader {
    dtype: Py<PyArrayDescr>,
    conversion: Conversion,
    element: Field,
}

impl Reader {
    /// The reader that gives the dtype which goes with `stored`.
    pub(crate) fn natural(py: Python<'_>, stored: &Datatype, strings: Strings) -> PyResult<Self> {
        let dtype = dtype_of(py, stored)?;
        let reader = Self::new(stored, &dtype, strings)?;
        reader.ok_or_else(|| PyTypeError::new_err(format!("cannot read elements as {dtype}")))
    }

    /// The reader that gives `dtype`, if the engine converts to that.
    pub(crate) fn new(
        stored: &Datatype,
        dtype: &Dtype<'_>,
        strings: Strings,
    ) -> PyResult<Option<Self>> {
        let Some(Layout { datatype, plan }) = Layout::new(stored, dtype, strings)? else {
            return Ok(None);
        };
        Ok(Some(Self {
            dtype: dtype.clone().unbind(),
            conversion: Conversion::new(stored, &datatype, Policy::Lenient).map_err(exception)?,
            element: Field { from: 0..datatype.size, to: 0..dtype.itemsize(), plan },
        }))
    }

    pub(crate) fn dtype<'py>(&self, py: Python<'py>) -> &Dtype<'py> {
        self.dtype.bind(py)
    }

    /// Fills `size` of an array's `bytes`: all, or a selection in its shape. It has no objects.
    #[inline]
    pub(crate) fn read_into(
        &self,
        py: Python<'_>,
        size: usize,
        (bytes, place): (&mut [u8], Option<(&[u64], &Selection)>),
        pace: &Pace,
        fetch: impl Fetch,
    ) -> PyResult<()> {
        run(py, size, pace, || {
            let mut arena = Arena::new();
            let mut target = Target::bytes(bytes);
            if let Some((shape, selection)) = place {
                target = target.select(shape, selection);
            }
            // Strings of any length pass through a heap even on their way to a fixed one.
            if self.conversion.uses_heap() {
                target = target.with_heap(&mut arena);
            }
            fetch(&self.conversion, target)
        })
    }

    /// A new array of `shape`, with the elements that `fetch` gives.
    #[inline]
    pub(crate) fn read<'py>(
        &self,
        py: Python<'py>,
        shape: &[u64],
        pace: &Pace,
        fetch: impl Fetch,
    ) -> PyResult<Output<'py>> {
        let mut output = Output::new(self.dtype(py), shape)?;
        let bytes = output.bytes();
        if bytes.is_empty() {
            return Ok(output);
        }
        if let Plan::Copy = self.element.plan {
            self.read_into(py, bytes.len(), (bytes, None), pace, fetch)?;
            return Ok(output);
        }
        let size = (bytes.len() / self.element.to.len()).saturating_mul(self.element.from.len());
        let (mut handles, mut arena) =
            (buffer::zeroed(size as u64).map_err(exception)?, Arena::new());
        run(py, size, pace, || {
            fetch(&self.conversion, Target::bytes(&mut handles).with_heap(&mut arena))
        })?;
        self.element.fill_all(py, &arena, &handles, bytes)?;
        Ok(output)
    }
}

/// Does a read of `size` bytes.
#[inline]
fn run(
    py: Python<'_>,
    size: usize,
    pace: &Pace,
    read: impl FnOnce() -> h5x_core::Result<()> + Send,
) -> PyResult<()> {
    if size <= SMALL_READ { pace.run(py, read) } else { gil::released(py, read) }.map_err(exception)
}
