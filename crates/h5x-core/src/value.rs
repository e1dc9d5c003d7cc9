//! Values of types that are known only at run time.

use h5x_format::{
    Bits, ByteOrder, Charset, Class, Datatype, Enumeration, Float, Member, Reference,
    ReferenceKind, Variant,
};

use crate::convert::number::{Kind, NumberFormat};
use crate::convert::{describe, in_member, refusal, text};
use crate::{Arena, Error, ErrorKind, HeapSink, Policy, Result, buffer, printable};

/// One element of any type.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// A string or reference that points to nothing.
    #[default]
    Null,
    /// An integer, bitfield or time, or a value of an enumeration that has no name.
    Integer(i128),
    /// A float. Wider ones are rounded.
    Float(f64),
    /// The real and imaginary parts of a complex number.
    Complex(f64, f64),
    /// Text that is valid UTF-8, without its padding.
    String(String),
    /// An opaque element, text that is not UTF-8, or the stored form of a number too large for
    /// [`Value::Integer`] or [`Value::Float`].
    Bytes(Vec<u8>),
    /// The name and number of a value of an enumeration.
    Enum(String, i128),
    /// The members of a compound, with their names.
    Compound(Vec<(String, Value)>),
    /// The elements of an array or sequence. Each further dimension is a nested list.
    List(Vec<Value>),
    /// A reference.
    Reference(Box<Reference>),
}

impl Value {
    /// The value of `element`, whose type is an [`Arena::memory_type`].
    pub fn from_element(datatype: &Datatype, element: &[u8], arena: &Arena) -> Result<Self> {
        let element = element.get(..datatype.size).ok_or_else(short_element)?;
        let all = |base: &Datatype, elements: &[u8]| -> Result<Vec<Self>> {
            let elements = elements.chunks_exact(base.size.max(1));
            let mut values = buffer::with_capacity(elements.len() as u64)?;
            for element in elements {
                values.push(Self::from_element(base, element, arena)?);
            }
            Ok(values)
        };
        Ok(match &datatype.class {
            Class::String(t) => Self::text(text::unpad(element, t.padding, Policy::Strict))?,
            Class::VarString(_) => arena.bytes(element).map_or(Ok(Self::Null), Self::text)?,
            Class::Reference(_) => arena
                .reference(element)
                .map_or(Self::Null, |r| Self::Reference(r.into_owned().into())),
            Class::Sequence(base) => Self::List(all(base, arena.bytes(element).unwrap_or(&[]))?),
            Class::Array(array) => Self::nest(all(&array.base, element)?, &array.shape),
            Class::Compound(members) => {
                let mut values = buffer::with_capacity(members.len() as u64)?;
                for Member { name, offset, datatype } in members.iter() {
                    let field = element.get(*offset..).unwrap_or(&[]);
                    values.push((lossy(name), Self::from_element(datatype, field, arena)?));
                }
                Self::Compound(values)
            }
            Class::Enum(enumeration) => {
                let variant = enumeration.variants.iter().find(|variant| variant.value == element);
                match (variant, Self::from_element(&enumeration.base, element, arena)?) {
                    (Some(variant), Self::Integer(value)) => {
                        Self::Enum(lossy(&variant.name), value)
                    }
                    (_, value) => value,
                }
            }
            Class::Complex(part) => match all(part, element)?[..] {
                [Self::Float(real), Self::Float(imaginary)] => Self::Complex(real, imaginary),
                _ => Self::Bytes(element.to_vec()),
            },
            _ => match Self::machine_number(datatype, element)
                .or_else(|| Self::number(datatype, element))
            {
                Some(number) => number,
                None => Self::Bytes(buffer::copy_of(element)?),
            },
        })
    }

    fn text(bytes: &[u8]) -> Result<Self> {
        let text = String::from_utf8(buffer::copy_of(bytes)?);
        Ok(text.map_or_else(|e| Self::Bytes(e.into_bytes()), Self::String))
    }

    /// The usual numbers, for which the exact path takes several times as long.
    #[inline]
    fn machine_number(datatype: &Datatype, element: &[u8]) -> Option<Self> {
        const ORDER: ByteOrder = ByteOrder::NATIVE;
        macro_rules! read {
            ($variant:ident, $number:ty) => {
                Self::$variant(<$number>::from_ne_bytes(*element.first_chunk()?).into())
            };
        }
        Some(match (&datatype.class, datatype.size) {
            (Class::Float(float), 4) if *float == Float::ieee(8, 23, ORDER) => read!(Float, f32),
            (Class::Float(float), 8) if *float == Float::ieee(11, 52, ORDER) => read!(Float, f64),
            (Class::Integer(integer), size @ (1 | 2 | 4 | 8))
                if integer.bits == Bits::whole(size, ORDER) =>
            {
                match (size, integer.signed) {
                    (1, true) => read!(Integer, i8),
                    (2, true) => read!(Integer, i16),
                    (4, true) => read!(Integer, i32),
                    (_, true) => read!(Integer, i64),
                    (1, false) => read!(Integer, u8),
                    (2, false) => read!(Integer, u16),
                    (4, false) => read!(Integer, u32),
                    (_, false) => read!(Integer, u64),
                }
            }
            _ => return None,
        })
    }

    fn number(datatype: &Datatype, element: &[u8]) -> Option<Self> {
        let format = NumberFormat::of(datatype)?;
        if let Kind::Float(_) = format.kind {
            let mut bytes = [0; 8];
            format.convert(element, &NumberFormat::F64, &mut bytes, Policy::Strict).ok()?;
            return Some(Self::Float(f64::from_ne_bytes(bytes)));
        }
        let mut bytes = [0; 16];
        format.convert(element, &NumberFormat::I128, &mut bytes, Policy::Strict).ok()?;
        Some(Self::Integer(i128::from_ne_bytes(bytes)))
    }

    fn nest(mut values: Vec<Self>, shape: &[u64]) -> Self {
        for &length in shape.iter().skip(1).rev() {
            let rows = values.len() / length.max(1) as usize;
            let mut rest = values.into_iter();
            let mut row = || Self::List(rest.by_ref().take(length as usize).collect());
            values = (0..rows).map(|_| row()).collect();
        }
        Self::List(values)
    }

    /// Writes this value as `element`, whose type is an [`Arena::memory_type`].
    ///
    /// A compound needs every member. Bytes between members stay as they are.
    pub fn to_element(
        &self,
        datatype: &Datatype,
        element: &mut [u8],
        arena: &mut Arena,
        policy: Policy,
    ) -> Result<()> {
        let element = element.get_mut(..datatype.size).ok_or_else(short_element)?;
        let mismatch = || refusal(format!("{} cannot hold {}", describe(datatype), self.kind()));
        let number = NumberFormat::of(datatype);
        match (&datatype.class, self) {
            (Class::VarString(_) | Class::Sequence(_) | Class::Reference(_), Self::Null) => {
                element.fill(0);
                Ok(())
            }
            (Class::String(t), _) => {
                text::pad(self.as_bytes().ok_or_else(mismatch)?, t.padding, policy, element)
            }
            (Class::VarString(_), _) => {
                arena.put_string(Some(self.as_bytes().ok_or_else(mismatch)?), element)
            }
            (&Class::Reference(kind), Self::Reference(reference)) => {
                arena.put_reference(Some((**reference).clone()), kind, element)
            }
            (Class::Sequence(base), Self::List(values)) => {
                let mut bytes =
                    buffer::zeroed((values.len() as u64).saturating_mul(base.size as u64))?;
                self.encode_list(base, &[values.len() as u64], &mut bytes, arena, policy)?;
                arena.put_sequence(Some(&bytes), base.size, element)
            }
            (Class::Array(array), _) => {
                self.encode_list(&array.base, &array.shape, element, arena, policy)
            }
            (Class::Compound(members), Self::Compound(values)) => {
                encode_members(values, members, element, arena, policy)
            }
            (Class::Enum(enumeration), _) => self.encode_enum(enumeration, element, arena, policy),
            (Class::Complex(part), &Self::Complex(real, imaginary)) => {
                let parts = Self::List(vec![Self::Float(real), Self::Float(imaginary)]);
                parts.encode_list(part, &[2], element, arena, policy)
            }
            (Class::Complex(_), Self::Integer(_) | Self::Float(_)) => {
                let real = self.as_f64().ok_or_else(mismatch)?;
                Self::Complex(real, 0.0).to_element(datatype, element, arena, policy)
            }
            (_, Self::Bytes(bytes)) if bytes.len() == element.len() && !datatype.is_indirect() => {
                element.copy_from_slice(bytes);
                Ok(())
            }
            (_, Self::Integer(value) | Self::Enum(_, value)) => {
                let to = number.ok_or_else(mismatch)?;
                NumberFormat::I128.convert(&value.to_ne_bytes(), &to, element, policy)
            }
            (_, Self::Float(value)) => {
                let to = number.ok_or_else(mismatch)?;
                NumberFormat::F64.convert(&value.to_ne_bytes(), &to, element, policy)
            }
            _ => Err(mismatch()),
        }
    }

    fn encode_list(
        &self,
        base: &Datatype,
        shape: &[u64],
        elements: &mut [u8],
        arena: &mut Arena,
        policy: Policy,
    ) -> Result<()> {
        let Some((&length, inner)) = shape.split_first() else {
            return self.to_element(base, elements, arena, policy);
        };
        let values = self.as_list().filter(|values| values.len() as u64 == length);
        let values =
            values.ok_or_else(|| refusal(format!("a list of {length} values is needed")))?;
        let size = elements.len().checked_div(values.len()).unwrap_or(0).max(1);
        let mut rows = values.iter().zip(elements.chunks_exact_mut(size));
        rows.try_for_each(|(value, row)| value.encode_list(base, inner, row, arena, policy))
    }

    fn encode_enum(
        &self,
        enumeration: &Enumeration,
        element: &mut [u8],
        arena: &mut Arena,
        policy: Policy,
    ) -> Result<()> {
        let (Self::Enum(name, _) | Self::String(name)) = self else {
            return self.to_element(&enumeration.base, element, arena, policy);
        };
        let mut variants = enumeration.variants.iter().filter(|v| v.value.len() == element.len());
        let variant = variants.find(|variant| lossy(&variant.name) == *name).ok_or_else(|| {
            refusal(format!(
                "the enumeration has no value named \"{}\"",
                printable(name.as_bytes())
            ))
        })?;
        element.copy_from_slice(&variant.value);
        Ok(())
    }

    /// A type that holds this value. A list becomes a sequence of its first element's type.
    pub fn datatype(&self) -> Datatype {
        let order = ByteOrder::Little;
        match self {
            Self::Null | Self::String(_) => Datatype::var_string(Charset::Utf8),
            Self::Integer(value) if i64::try_from(*value).is_ok() => {
                Datatype::integer(8, true, order)
            }
            Self::Integer(value) if u64::try_from(*value).is_ok() => {
                Datatype::integer(8, false, order)
            }
            Self::Integer(_) => Datatype::integer(16, true, order),
            Self::Float(_) => Datatype::f64(order),
            Self::Complex(..) => Datatype::complex(Datatype::f64(order)),
            Self::Bytes(bytes) => Datatype { size: bytes.len(), class: Class::Opaque([].into()) },
            Self::Enum(name, value) => {
                let base = Self::Integer(*value).datatype();
                let value = value.to_le_bytes()[..base.size].to_vec();
                Datatype::enumeration(base, vec![Variant { name: name.clone().into(), value }])
            }
            Self::Compound(values) => Datatype::packed(
                values.iter().map(|(name, value)| (name.as_str(), value.datatype())),
            ),
            Self::List(values) => {
                Datatype::sequence(values.first().unwrap_or(&Self::Integer(0)).datatype())
            }
            Self::Reference(reference) if reference.is_local_object() => {
                Datatype::reference(ReferenceKind::Object)
            }
            Self::Reference(_) => Datatype::reference(ReferenceKind::Revised),
        }
    }

    fn kind(&self) -> &'static str {
        match self {
            Self::Null => "a null",
            Self::Integer(_) => "an integer",
            Self::Float(_) => "a float",
            Self::Complex(..) => "a complex number",
            Self::String(_) => "a string",
            Self::Bytes(_) => "these bytes",
            Self::Enum(..) => "a named value",
            Self::Compound(_) => "a compound",
            Self::List(_) => "a list",
            Self::Reference(_) => "a reference",
        }
    }

    /// An integer or named value, if it fits.
    pub fn as_i64(&self) -> Option<i64> {
        match self {
            Self::Integer(value) | Self::Enum(_, value) => (*value).try_into().ok(),
            _ => None,
        }
    }

    /// A float, or the float nearest to an integer.
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Float(value) => Some(*value),
            Self::Integer(value) => Some(*value as f64),
            _ => None,
        }
    }

    /// A string, or the name of a named value.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) | Self::Enum(text, _) => Some(text),
            _ => None,
        }
    }

    /// The bytes of a string or of [`Value::Bytes`].
    pub fn as_bytes(&self) -> Option<&[u8]> {
        match self {
            Self::String(text) => Some(text.as_bytes()),
            Self::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// The elements of an array or sequence.
    pub fn as_list(&self) -> Option<&[Self]> {
        match self {
            Self::List(values) => Some(values),
            _ => None,
        }
    }

    /// The member of a compound that has this name.
    pub fn member(&self, name: &str) -> Option<&Self> {
        let Self::Compound(members) = self else { return None };
        members.iter().find(|(other, _)| other == name).map(|(_, value)| value)
    }
}

fn encode_members(
    values: &[(String, Value)],
    members: &[Member],
    element: &mut [u8],
    arena: &mut Arena,
    policy: Policy,
) -> Result<()> {
    for (position, member) in members.iter().enumerate() {
        let name = String::from_utf8_lossy(&member.name);
        // Values usually come in the members' order, which spares the search.
        let mut candidates = values.get(position).into_iter().chain(values);
        let value = candidates.find(|(other, _)| *other == name);
        let field = element.get_mut(member.offset..).unwrap_or(&mut []);
        value
            .ok_or_else(|| refusal("the value lacks it"))
            .and_then(|(_, value)| value.to_element(&member.datatype, field, arena, policy))
            .map_err(|error| in_member(error, &member.name))?;
    }
    if values.len() > members.len() && policy == Policy::Strict {
        return Err(refusal("the value has members that the compound lacks"));
    }
    Ok(())
}

fn lossy(name: &[u8]) -> String {
    String::from_utf8_lossy(name).into_owned()
}

fn short_element() -> Error {
    Error::new(ErrorKind::Shape, "an element is smaller than its type")
}

macro_rules! value_from {
    ($($variant:ident: $($source:ty),*;)*) => {$($(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*)*};
}

value_from! {
    Integer: i8, i16, i32, i64, i128, u8, u16, u32, u64;
    Float: f32, f64;
    String: &str, String;
    List: Vec<Value>;
    Reference: Reference;
}
