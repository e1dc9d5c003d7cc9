//! What the code from `#[derive(H5Type)]` calls.

use std::fmt::Display;

use h5x_core::format::{Datatype, Member, Variant};
use h5x_core::{Error, ErrorKind, Result, in_member};

use super::layout::Kind;
use super::{Element, H5Type, Layout, Slot, wrong_memory_type};

/// One field of a struct.
#[derive(Debug)]
pub struct Field {
    name: &'static str,
    offset: usize,
    size: usize,
    kind: Kind,
    datatype: fn() -> Datatype,
    memory_type: fn(&Datatype) -> Datatype,
}

impl Field {
    /// A field of type `T`.
    pub const fn of<T: H5Type>(name: &'static str, offset: usize) -> Self {
        let (size, kind) = (size_of::<T>(), T::LAYOUT.kind);
        Self { name, offset, size, kind, datatype: T::datatype, memory_type: T::memory_type }
    }
}

/// The layout of a struct.
///
/// # Safety
/// `fields` must list every field of `T`, and any values of them must make a valid `T`.
#[allow(unsafe_code)]
pub const unsafe fn layout<T>(mut fields: &[Field]) -> Layout<T> {
    let mut packed_size = 0;
    while let [field, rest @ ..] = fields {
        match field.kind {
            Kind::Encoded | Kind::Flags => return Layout::ENCODED,
            Kind::Padded => {}
            Kind::Packed => packed_size += field.size,
        }
        fields = rest;
    }
    // SAFETY: any bytes are a value of each field, and fields that fill `T` leave no padding.
    unsafe { Layout::new(if packed_size == size_of::<T>() { Kind::Packed } else { Kind::Padded }) }
}

/// The compound that a struct is stored as, which has no padding.
pub fn record_type(fields: &[Field]) -> Datatype {
    Datatype::packed(fields.iter().map(|field| (field.name, (field.datatype)())))
}

/// The compound that a struct is decoded from: the struct's own layout, if that is plain.
pub fn record_memory_type<T: H5Type>(fields: &[Field], stored: &Datatype) -> Datatype {
    let memory_type = |field: &Field| match stored
        .members()
        .iter()
        .find(|member| member.name == field.name.as_bytes())
    {
        Some(member) => (field.memory_type)(&member.datatype),
        None => (field.memory_type)(&(field.datatype)()),
    };
    if !T::LAYOUT.is_plain() {
        return Datatype::packed(fields.iter().map(|field| (field.name, memory_type(field))));
    }
    let member =
        |f: &Field| Member { name: f.name.into(), offset: f.offset, datatype: memory_type(f) };
    Datatype::compound(size_of::<T>(), fields.iter().map(member).collect::<Vec<_>>())
}

/// The member for field `index` of `T`, and its place, which for a plain `T` is a constant.
#[inline(always)]
fn locate<T: H5Type, F>(
    record: &Datatype,
    index: usize,
    offset: usize,
) -> Result<(&Member, std::ops::Range<usize>)> {
    let member = record.members().get(index).ok_or_else(wrong_memory_type)?;
    if T::LAYOUT.is_plain() {
        return Ok((member, offset..offset + size_of::<F>()));
    }
    Ok((member, member.offset..member.offset + member.datatype.size))
}

/// Decodes field `index` of `T`.
#[inline(always)]
pub fn decode_field<T: H5Type, F: H5Type>(
    record: Element<'_>,
    index: usize,
    offset: usize,
) -> Result<F> {
    let (member, place) = locate::<T, F>(record.datatype, index, offset)?;
    let bytes = record.bytes.get(place).ok_or_else(wrong_memory_type)?;
    F::decode(Element { datatype: &member.datatype, bytes, ..record })
        .map_err(|error| in_member(error, &member.name))
}

/// Encodes field `index` of `T`.
#[inline(always)]
pub fn encode_field<T: H5Type, F: H5Type>(
    value: &F,
    record: &mut Slot<'_>,
    index: usize,
    offset: usize,
) -> Result<()> {
    let (member, place) = locate::<T, F>(record.datatype, index, offset)?;
    let bytes = record.bytes.get_mut(place).ok_or_else(wrong_memory_type)?;
    let slot =
        Slot { datatype: &member.datatype, bytes, arena: record.arena, policy: record.policy };
    value.encode(slot).map_err(|error| in_member(error, &member.name))
}

/// The enumeration with these names and values.
pub fn enum_type<T: H5Type + bytemuck::Pod>(variants: &[(&str, T)]) -> Datatype {
    let variant = |(name, value): &(&str, T)| Variant {
        name: (*name).into(),
        value: bytemuck::bytes_of(value).into(),
    };
    Datatype::enumeration(T::datatype(), variants.iter().map(variant).collect())
}

/// The error for a number that no variant of `T` has.
#[cold]
pub fn no_variant<T>(value: impl Display) -> Error {
    let message = format!("{value} is not a value of {}", std::any::type_name::<T>());
    Error::new(ErrorKind::Conversion, message)
}
