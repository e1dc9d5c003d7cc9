//! Tells the engine how a dtype lies in memory, and where its Python objects go.

use h5x_core::Arena;
use h5x_core::format::{
    Bits, ByteOrder, Class, Datatype, Float, Member, Normalization, StringPadding,
};
use numpy::{PyArrayDescr, PyArrayDescrMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::dtype_of;
use super::objects::{Field, Plan, Strings};
use crate::array::Dtype;
use crate::name;

/// The type into which the engine converts, and the way from there to NumPy's element.
pub(super) struct Layout {
    pub datatype: Datatype,
    pub plan: Plan,
}

/// NumPy's float of `size` bytes.
pub(super) fn float_of_size(size: usize, order: ByteOrder) -> Option<Datatype> {
    Some(match size {
        2 => Datatype::f16(order),
        4 => Datatype::f32(order),
        8 => Datatype::f64(order),
        16 if cfg!(target_arch = "x86_64") => {
            let bits = Bits { precision: 80, ..Bits::whole(size, order) };
            let normalization = Normalization::None;
            let x87 = Float { bits, normalization, ..Float::ieee(15, 64, order) };
            Datatype { size, class: Class::Float(x87) }
        }
        16 if cfg!(target_os = "linux") => Datatype::float(size, 15, 112, order),
        _ => return None,
    })
}

impl Layout {
    /// How `stored` elements become those of `dtype`, unless the engine cannot make them.
    pub(super) fn new(
        stored: &Datatype,
        dtype: &Dtype<'_>,
        strings: Strings,
    ) -> PyResult<Option<Self>> {
        let handle = |plan| Some(Self { datatype: Arena::memory_type(stored), plan });
        Ok(match (&stored.class, dtype.kind()) {
            (Class::Opaque(_), _) if dtype.is_equiv_to(&dtype_of(dtype.py(), stored)?) => {
                Some(Self::plain(stored.clone()))
            }
            (Class::Array(array), _) if dtype.has_subarray() => {
                Self::new(&array.base, &dtype.base(), strings)?.map(|item| item.repeated(dtype))
            }
            (Class::Compound(_), _) if dtype.has_fields() => Self::record(stored, dtype)?,
            (Class::VarString(_), b'O') => handle(Plan::String(strings)),
            (&Class::Reference(kind), b'O') => handle(Plan::Reference(kind)),
            (Class::Sequence(base), b'O') => {
                let mut dtype = dtype_of(dtype.py(), base)?;
                if dtype.kind() == b'O' {
                    // h5py leaves out the metadata here.
                    dtype = PyArrayDescr::object(dtype.py());
                }
                Self::new(base, &dtype, Strings::Bytes)?.map(|item| Self {
                    plan: Plan::Sequence(Box::new(item.field(0, 0, &dtype)), dtype.unbind().into()),
                    datatype: Datatype::sequence(item.datatype),
                })
            }
            _ => scalar(stored, dtype).map(Self::plain),
        })
    }

    fn plain(datatype: Datatype) -> Self {
        Self { datatype, plan: Plan::Copy }
    }

    fn field(&self, from: usize, to: usize, dtype: &Dtype<'_>) -> Field {
        let (from, to) = (from..from + self.datatype.size, to..to + dtype.itemsize());
        Field { from, to, plan: self.plan.clone() }
    }

    /// The layout of the array `dtype`, whose items have this one.
    fn repeated(self, dtype: &Dtype<'_>) -> Self {
        let shape: Vec<u64> = dtype.shape().into_iter().map(|length| length as u64).collect();
        let plan = match self.plan {
            Plan::Copy => Plan::Copy,
            _ => Plan::Array(Box::new(self.field(0, 0, &dtype.base()))),
        };
        Self { datatype: Datatype::array(self.datatype, &shape), plan }
    }

    fn record(stored: &Datatype, dtype: &Dtype<'_>) -> PyResult<Option<Self>> {
        let (mut members, mut fields, mut packed_size) = (Vec::new(), Vec::new(), 0);
        let (places, has_objects) = (dtype.getattr("fields")?, dtype.has_object());
        for key in dtype.getattr("names")?.try_iter()? {
            let key = key?;
            let (name, place) = (name::encode(&key)?.into_owned(), places.get_item(&key)?);
            let (dtype, to) = (place.get_item(0)?.cast_into()?, place.get_item(1)?.extract()?);
            let Some(member) = stored.members().iter().find(|member| member.name == name) else {
                return Err(PyTypeError::new_err(format!("there is no field {}", key.repr()?)));
            };
            let Some(layout) = Self::new(&member.datatype, &dtype, Strings::Bytes)? else {
                return Ok(None);
            };
            // A handle is larger than the pointer that it becomes.
            let offset = if has_objects { packed_size } else { to };
            packed_size += layout.datatype.size;
            fields.push(layout.field(offset, to, &dtype));
            members.push(Member { name, offset, datatype: layout.datatype });
        }
        Ok(Some(if has_objects {
            Self { datatype: Datatype::compound(packed_size, members), plan: Plan::Record(fields) }
        } else {
            Self::plain(Datatype::compound(dtype.itemsize(), members))
        }))
    }
}

/// The type that describes `dtype`, a number or fixed string, and to which `stored` converts.
fn scalar(stored: &Datatype, dtype: &Dtype<'_>) -> Option<Datatype> {
    let size = dtype.itemsize();
    let order = match dtype.byteorder() {
        b'>' => ByteOrder::Big,
        b'<' => ByteOrder::Little,
        _ => ByteOrder::NATIVE,
    };
    let is_real = matches!(stored.class, Class::Integer(_) | Class::Float(_) | Class::Enum(_));
    Some(match (dtype.kind(), &stored.class) {
        (b'u', Class::Bitfield(_)) => {
            Datatype { size, class: Class::Bitfield(Bits::whole(size, order)) }
        }
        (b'b', Class::Enum(_))
            if dtype_of(dtype.py(), stored).is_ok_and(|it| it.kind() == b'b') =>
        {
            Datatype::integer(size, true, order)
        }
        (kind @ (b'i' | b'u'), _) if is_real => Datatype::integer(size, kind == b'i', order),
        (b'f', _) if is_real => float_of_size(size, order)?,
        (b'c', Class::Complex(_)) => Datatype::complex(float_of_size(size / 2, order)?),
        (b'c', Class::Compound(parts)) if parts.iter().map(|it| &it.name).eq([b"r", b"i"]) => {
            let part = float_of_size(size / 2, order)?;
            Datatype::packed([("r", part.clone()), ("i", part)])
        }
        (b'S', Class::String(text) | Class::VarString(text)) if size > 0 => {
            Datatype::string(size, StringPadding::NullPadded, text.charset)
        }
        _ => return None,
    })
}
