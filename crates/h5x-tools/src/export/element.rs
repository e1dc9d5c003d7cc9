//! The types in which elements are read for an export: packed, little-endian and of usual sizes.

use std::collections::HashMap;

use h5x_core::format::{
    Bits, ByteOrder, Class, Datatype, Enumeration, Float, Normalization, ReferenceKind,
    StringPadding,
};
use h5x_core::{Arena, Result, Value, describe, in_member};

use super::{Format, unsupported};

const ORDER: ByteOrder = ByteOrder::Little;
const QUADRUPLE: Datatype = Datatype::float(16, 15, 112, ORDER);

/// What the bytes of a value in memory mean.
#[derive(Clone, Debug)]
pub(super) struct Element {
    pub datatype: Datatype,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Bool,
    Integer {
        signed: bool,
    },
    Float,
    Enum {
        signed: bool,
        names: HashMap<i128, Vec<u8>>,
    },
    /// Text that is padded with NULs.
    Text,
    VarText,
    Opaque,
    Reference,
    Record {
        fields: Vec<Field>,
        is_complex: bool,
    },
    /// One dimension of an array.
    Array(Box<Element>),
    Sequence(Box<Element>),
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub name: String,
    pub offset: usize,
    pub element: Element,
}

impl Field {
    #[inline]
    pub(super) fn of<'a>(&self, record: &'a [u8]) -> &'a [u8] {
        &record[self.offset..][..self.element.size()]
    }
}

/// What decides the types in memory.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    pub format: Format,
    /// The bytes that text of any length gets, if it must have a fixed size.
    pub text_size: Option<usize>,
}

impl Element {
    #[inline]
    pub(super) fn size(&self) -> usize {
        self.datatype.size
    }

    /// `count` of these, one after another.
    pub(super) fn repeated(self, count: u64) -> Self {
        Self {
            datatype: Datatype::array(self.datatype.clone(), &[count]),
            kind: Kind::Array(self.into()),
        }
    }

    /// The type that holds every value of `stored`, unless the format has none.
    pub(super) fn new(stored: &Datatype, needs: Needs) -> Result<Self> {
        let handle = |datatype| Datatype { size: Arena::HANDLE_SIZE, ..datatype };
        let text = |size, charset| Datatype::string(size, StringPadding::NullPadded, charset);
        let (datatype, kind) = match (&stored.class, needs.format) {
            (Class::Integer(it), _) => return Ok(Self::integer(it.bits, it.signed, needs)),
            (Class::Bitfield(bits), _) => return Ok(Self::integer(*bits, false, needs)),
            (Class::Time(bits), _) => return Ok(Self::integer(*bits, true, needs)),
            (Class::Float(float), format) => {
                (float_type(float, format).ok_or_else(|| lacks(stored, format))?, Kind::Float)
            }
            (Class::Enum(enumeration), _) => return Self::enumeration(enumeration, needs),
            (Class::String(it), _) => (text(stored.size, it.charset), Kind::Text),
            (Class::VarString(it), _) => match needs.text_size {
                Some(size) => (text(size, it.charset), Kind::Text),
                None => (handle(stored.clone()), Kind::VarText),
            },
            (Class::Opaque(_), _) => (stored.clone(), Kind::Opaque),
            (Class::Compound(_), _) => return Self::record(stored, needs),
            (Class::Complex(part), _) => {
                let part = Self::new(part, needs)?;
                let field =
                    |name: &str, offset| Field { name: name.into(), offset, element: part.clone() };
                let fields = vec![field("real", 0), field("imaginary", part.size())];
                (Datatype::complex(part.datatype), Kind::Record { fields, is_complex: true })
            }
            (Class::Array(array), _) if array.shape.contains(&0) => {
                return Err(unsupported("an array without elements has nothing to export"));
            }
            (Class::Array(array), _) => {
                let base = Self::new(&array.base, needs)?;
                return Ok(array.shape.iter().rfold(base, |base, &count| base.repeated(count)));
            }
            (Class::Reference(ReferenceKind::Region), _) => return Err(far_reference()),
            (Class::Sequence(_) | Class::Reference(_), Format::Npy) => {
                return Err(lacks(stored, Format::Npy));
            }
            (Class::Reference(_), _) => (handle(stored.clone()), Kind::Reference),
            (Class::Sequence(base), _) => {
                let base = Self::new(base, needs)?;
                (handle(Datatype::sequence(base.datatype.clone())), Kind::Sequence(base.into()))
            }
        };
        Ok(Self { datatype, kind })
    }

    /// Of an integer that is wider than the format's widest, a value that does not fit is an error.
    fn integer(bits: Bits, signed: bool, needs: Needs) -> Self {
        let widest = if needs.format.is_text() { 16 } else { 8 };
        let size = usize::from(bits.precision).div_ceil(8).next_power_of_two().min(widest);
        Self { datatype: Datatype::integer(size, signed, ORDER), kind: Kind::Integer { signed } }
    }

    fn enumeration(enumeration: &Enumeration, needs: Needs) -> Result<Self> {
        let (base, mut names) = (Self::new(&enumeration.base, needs)?, HashMap::new());
        for variant in &enumeration.variants {
            let value = Value::from_element(&enumeration.base, &variant.value, &Arena::new())?;
            if let Value::Integer(number) = value {
                names.entry(number).or_insert_with(|| variant.name.clone());
            }
        }
        // This is how h5py stores NumPy's booleans.
        let is_named = |number, name: &[u8]| names.get(&number).is_some_and(|it| it == name);
        let is_bool = names.len() == 2 && is_named(0, b"FALSE") && is_named(1, b"TRUE");
        Ok(match base.kind {
            _ if is_bool && base.size() == 1 => Self { kind: Kind::Bool, ..base },
            Kind::Integer { signed } if needs.format != Format::Npy => {
                Self { kind: Kind::Enum { signed, names }, ..base }
            }
            _ => base,
        })
    }

    fn record(stored: &Datatype, needs: Needs) -> Result<Self> {
        let (mut fields, mut offset) = (Vec::new(), 0usize);
        for member in stored.members() {
            let element = Self::new(&member.datatype, needs);
            let element = element.map_err(|error| in_member(error, &member.name))?;
            let (name, size) = (column_name(&member.name), element.size());
            fields.push(Field { name, offset, element });
            offset = offset.saturating_add(size);
        }
        if offset == 0 {
            return Err(unsupported("a compound without members has nothing to export"));
        }
        let members = stored.members().iter().zip(&fields);
        let datatype = Datatype::packed(
            members.map(|(it, field)| (&*it.name, field.element.datatype.clone())),
        );
        // This is how h5py stores NumPy's complex numbers.
        let is_complex = matches!(&fields[..], [r, i] if (&*r.name, &*i.name) == ("r", "i")
            && matches!(r.element.kind, Kind::Float)
            && r.element.datatype == i.element.datatype);
        Ok(Self { datatype, kind: Kind::Record { fields, is_complex } })
    }

    /// The items of an array or sequence, one after another.
    #[inline]
    pub(super) fn items<'a>(&self, bytes: &'a [u8], arena: &'a Arena) -> &'a [u8] {
        if let Kind::Sequence(_) = self.kind {
            arena.bytes(bytes).unwrap_or_default()
        } else {
            bytes
        }
    }

    /// Calls `visit` for each value in `bytes` that has no parts, outside sequences.
    pub(super) fn leaves(&self, bytes: &[u8], visit: &mut impl FnMut(&Self, &[u8])) {
        for value in bytes.chunks_exact(self.size()) {
            match &self.kind {
                Kind::Record { fields, .. } => {
                    fields.iter().for_each(|field| field.element.leaves(field.of(value), visit));
                }
                Kind::Array(base) => base.leaves(value, visit),
                _ => visit(self, value),
            }
        }
    }
}

/// A name as text. One that is not UTF-8 has its other bytes escaped, so that it stays distinct.
pub(super) fn column_name(name: &[u8]) -> String {
    str::from_utf8(name).map_or_else(|_| h5x_core::printable(name), str::to_owned)
}

pub(super) fn far_reference() -> h5x_core::Error {
    unsupported(
        "only references to whole objects in the same file can be exported; `h5x dump` shows others",
    )
}

fn lacks(stored: &Datatype, format: Format) -> h5x_core::Error {
    unsupported(format!("{format} cannot hold {}", describe(stored)))
}

/// The narrowest of the format's floats that holds each value of `stored` exactly.
fn float_type(stored: &Float, format: Format) -> Option<Datatype> {
    let extended = Float { normalization: Normalization::None, ..Float::ieee(15, 64, ORDER) };
    let extended = Datatype { size: 16, class: Class::Float(extended) };
    let (single, double) = (Datatype::f32(ORDER), Datatype::f64(ORDER));
    let choices = match format {
        // NumPy's `longdouble` is the machine's.
        Format::Npy if cfg!(target_arch = "x86_64") => {
            vec![Datatype::f16(ORDER), single, double, extended]
        }
        Format::Npy => vec![Datatype::f16(ORDER), single, double],
        Format::Parquet => vec![single, double],
        Format::Csv | Format::JsonLines => vec![single, double, QUADRUPLE],
    };
    // The bits after the point, and the powers of two of the least and the greatest bit.
    let reach = |float: &Float| {
        let is_implied = float.normalization == Normalization::Implied;
        let fraction = i128::from(float.mantissa_bits) - i128::from(!is_implied);
        let bias = i128::from(float.exponent_bias);
        (fraction, 1 - bias - fraction, (1 << float.exponent_bits.min(100)) - 2 - bias)
    };
    let (fraction, least, greatest) = reach(stored);
    choices.into_iter().find(|choice| {
        matches!(&choice.class, Class::Float(float)
            if reach(float).0 >= fraction && reach(float).1 <= least && reach(float).2 >= greatest)
    })
}

/// The little-endian integer in `bytes`. One of 16 unsigned bytes wraps around.
#[inline]
pub(super) fn integer(bytes: &[u8], signed: bool) -> i128 {
    let word = match *bytes {
        [a] => u128::from(a),
        [a, b] => u16::from_le_bytes([a, b]).into(),
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]).into(),
        _ => u128::from_le_bytes(bytes.try_into().unwrap_or_default()),
    };
    let unused = if signed { 128 - 8 * bytes.len() } else { 0 };
    (word << unused).cast_signed() >> unused
}
