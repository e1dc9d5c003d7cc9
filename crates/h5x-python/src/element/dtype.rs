//! The dtype that h5py gives each stored type, and what its metadata says.

use h5x_core::format::{ByteOrder, Charset, Class, Datatype, Enumeration, Float, ReferenceKind};
use h5x_core::{Arena, Conversion, Policy, describe};
use numpy::{PyArrayDescr, PyArrayDescrMethods};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use pyo3::types::{IntoPyDict, PyBytes, PyDict, PyString, PyTuple};

use super::layout::float_of_size;
use crate::array::Dtype;
use crate::error::exception;
use crate::markers::{Reference, RegionReference};
use crate::name;

pub(crate) fn dtype_of<'py>(py: Python<'py>, stored: &Datatype) -> PyResult<Dtype<'py>> {
    if !stored.is_indirect() {
        return convert(py, stored);
    }
    // The offsets of a record are those that libhdf5 gives it in memory.
    let in_memory = stored.resize_indirect(&|class| match class {
        Class::Sequence(_) => 2 * size_of::<usize>(),
        Class::Reference(ReferenceKind::Region) => 12,
        _ => size_of::<usize>(),
    });
    convert(py, &in_memory)
}

fn convert<'py>(py: Python<'py>, stored: &Datatype) -> PyResult<Dtype<'py>> {
    let size = stored.size;
    let none = || PyTypeError::new_err(format!("NumPy has no type for {}", describe(stored)));
    let number = |order, kind: char, size: usize| {
        let order = if order == ByteOrder::Big { '>' } else { '<' };
        PyArrayDescr::new(py, format!("{order}{kind}{size}"))
    };
    let whole = |order, kind| match size {
        ..=8 => number(order, kind, size.next_power_of_two()),
        _ => Err(none()),
    };
    match &stored.class {
        Class::Integer(integer) => {
            whole(integer.bits.order, if integer.signed { 'i' } else { 'u' })
        }
        Class::Bitfield(bits) => whole(bits.order, 'u'),
        Class::Float(float) => {
            number(float.bits.order, 'f', float_size(float, size).ok_or_else(none)?)
        }
        _ if let Some((float, size)) = complex_part(stored) => {
            // As in h5py, parts of quadruple precision are rounded to NumPy's longest.
            let size = float_size(float, size.max(4)).or((size == 16).then_some(size));
            number(float.bits.order, 'c', 2 * size.ok_or_else(none)?)
        }
        Class::String(text) => {
            let encoding = if text.charset == Charset::Utf8 { "utf-8" } else { "ascii" };
            annotated(py, format!("S{size}"), "h5py_encoding", encoding)
        }
        Class::VarString(text) => match text.charset {
            Charset::Utf8 => annotated(py, "O", "vlen", py.get_type::<PyString>()),
            Charset::Ascii => annotated(py, "O", "vlen", py.get_type::<PyBytes>()),
        },
        Class::Sequence(base) => annotated(py, "O", "vlen", dtype_of(py, base)?),
        Class::Reference(ReferenceKind::Region) => {
            annotated(py, "O", "ref", py.get_type::<RegionReference>())
        }
        Class::Reference(_) => annotated(py, "O", "ref", py.get_type::<Reference>()),
        Class::Opaque(tag) => match tagged(py, tag, size) {
            Some(dtype) => Ok(dtype),
            None => PyArrayDescr::new(py, format!("V{size}")),
        },
        Class::Enum(enumeration) => enumerated(py, enumeration),
        Class::Array(array) => {
            PyArrayDescr::new(py, (convert(py, &array.base)?, PyTuple::new(py, &array.shape)?))
        }
        Class::Compound(_) => record(py, stored),
        Class::Time(_) | Class::Complex(_) => Err(none()),
    }
}

fn annotated<'py>(
    py: Python<'py>,
    base: impl IntoPyObject<'py>,
    key: &str,
    value: impl IntoPyObject<'py>,
) -> PyResult<Dtype<'py>> {
    let options = [("metadata", [(key, value)].into_py_dict(py)?)].into_py_dict(py)?;
    let base = base.into_bound_py_any(py)?;
    Ok(py.get_type::<PyArrayDescr>().call((base,), Some(&options))?.cast_into()?)
}

/// The size of NumPy's smallest float, from `least` bytes on, that holds every value of `float`.
fn float_size(float: &Float, least: usize) -> Option<usize> {
    let range = |float: &Float| {
        let bias = i128::from(float.exponent_bias);
        (1 - bias, (1 << float.exponent_bits.min(64)) - 1 - bias)
    };
    let holds = |size| match float_of_size(size, ByteOrder::Little).map(|it| it.class) {
        Some(Class::Float(wider)) => {
            let ((low, high), (lowest, highest)) = (range(float), range(&wider));
            float.mantissa_bits <= wider.mantissa_bits && low >= lowest && high <= highest
        }
        _ => false,
    };
    [2, 4, 8, 16].into_iter().find(|&size| size >= least && holds(size))
}

/// The type and size of both parts of a complex number, or of h5py's record for one.
fn complex_part(stored: &Datatype) -> Option<(&Float, usize)> {
    let part = match (&stored.class, stored.members()) {
        (Class::Complex(part), _) => part,
        (_, [real, imaginary])
            if (&real.name[..], &imaginary.name[..]) == (b"r", b"i")
                && real.datatype == imaginary.datatype
                && real.datatype.size >= 4 =>
        {
            &real.datatype
        }
        _ => return None,
    };
    if let Class::Float(float) = &part.class { Some((float, part.size)) } else { None }
}

/// The dtype that h5py names in the tag of an opaque type, such as that of a date.
fn tagged<'py>(py: Python<'py>, tag: &[u8], size: usize) -> Option<Dtype<'py>> {
    let name = str::from_utf8(tag.strip_prefix(b"NUMPY:")?).ok()?;
    let dtype = annotated(py, name, "h5py_opaque", true).ok()?;
    // A file's bytes must never pass for pointers.
    (dtype.itemsize() == size && !dtype.has_object()).then_some(dtype)
}

fn enumerated<'py>(py: Python<'py>, enumeration: &Enumeration) -> PyResult<Dtype<'py>> {
    let wide = Datatype::integer(size_of::<i128>(), true, ByteOrder::Little);
    let widen = Conversion::new(&enumeration.base, &wide, Policy::Lenient).map_err(exception)?;
    let values = PyDict::new(py);
    for variant in &enumeration.variants {
        let mut value = [0; size_of::<i128>()];
        let widened = widen.run(&variant.value, &mut value, &mut &Arena::new(), &mut Arena::new());
        widened.map_err(exception)?;
        values.set_item(name::decode(py, &variant.name), i128::from_le_bytes(value))?;
    }
    if values.eq([("FALSE", 0), ("TRUE", 1)].into_py_dict(py)?)? {
        return Ok(numpy::dtype::<bool>(py));
    }
    annotated(py, convert(py, &enumeration.base)?, "enum", values)
}

fn record<'py>(py: Python<'py>, stored: &Datatype) -> PyResult<Dtype<'py>> {
    let members = stored.members();
    let names = members.iter().map(|member| name::text(py, &member.name));
    let formats = members.iter().map(|member| convert(py, &member.datatype));
    let formats = formats.collect::<PyResult<Vec<_>>>()?;
    let layout = PyDict::new(py);
    // A member that NumPy has to widen would reach into the next, so then all are packed.
    if members.iter().zip(&formats).all(|(member, it)| it.itemsize() <= member.datatype.size) {
        layout.set_item("offsets", members.iter().map(|it| it.offset).collect::<Vec<_>>())?;
        layout.set_item("itemsize", stored.size)?;
    }
    layout.set_item("names", names.collect::<PyResult<Vec<_>>>()?)?;
    layout.set_item("formats", formats)?;
    PyArrayDescr::new(py, layout)
}

type Found<'py> = PyResult<Option<Bound<'py, PyAny>>>;

fn metadata<'py>(dtype: &Dtype<'py>, key: &str) -> Found<'py> {
    let all = dtype.getattr("metadata")?;
    if all.is_none() {
        Ok(None)
    } else {
        all.call_method1("get", (key,))?.extract().map_err(Into::into)
    }
}

/// The encoding of a dtype of strings.
pub(crate) fn encoding_of(dtype: &Dtype<'_>) -> PyResult<Option<String>> {
    let py = dtype.py();
    Ok(match metadata(dtype, "vlen")? {
        Some(item) if item.is(py.get_type::<PyString>()) => Some("utf-8".into()),
        Some(item) if item.is(py.get_type::<PyBytes>()) => Some("ascii".into()),
        _ if dtype.kind() == b'S' => {
            Some(metadata(dtype, "h5py_encoding")?.map_or("ascii".into(), |it| it.to_string()))
        }
        _ => None,
    })
}

/// The `encoding` and `length` of a dtype of strings, and otherwise None.
#[pyfunction]
pub(crate) fn check_string_dtype<'py>(dtype: &Dtype<'py>) -> Found<'py> {
    let length = (dtype.kind() == b'S').then(|| dtype.itemsize());
    let info = dtype.py().import("h5x._records")?.getattr("StringInfo")?;
    encoding_of(dtype)?.map(|encoding| info.call1((encoding, length))).transpose()
}

/// What the items of a variable-length dtype are, and otherwise None.
#[pyfunction]
pub(crate) fn check_vlen_dtype<'py>(dtype: &Dtype<'py>) -> Found<'py> {
    metadata(dtype, "vlen")
}

/// The names and values of an enumeration, and otherwise None.
#[pyfunction]
pub(crate) fn check_enum_dtype<'py>(dtype: &Dtype<'py>) -> Found<'py> {
    metadata(dtype, "enum")
}

/// The class of the references in a dtype, and otherwise None.
#[pyfunction]
pub(crate) fn check_ref_dtype<'py>(dtype: &Dtype<'py>) -> Found<'py> {
    metadata(dtype, "ref")
}

/// Whether a dtype is stored as opaque bytes, with its name in their tag.
#[pyfunction]
pub(crate) fn check_opaque_dtype(dtype: &Dtype<'_>) -> PyResult<bool> {
    Ok(metadata(dtype, "h5py_opaque")?.is_some())
}
