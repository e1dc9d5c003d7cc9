//! Building a type through libhdf5's own constructors.

use anyhow::Result;
use h5x_core::format::{
    Bits, ByteOrder, Class, Datatype, Float, Normalization, ReferenceKind, StringPadding, Text,
};
use h5x_interop::*;

/// `datatype` with the fields that a C program has for strings, sequences and references.
pub(super) fn memory_type(datatype: &Datatype) -> Datatype {
    datatype.resize_indirect(&|class| match class {
        Class::VarString(_) => size_of::<usize>(),
        Class::Reference(ReferenceKind::Object) => 8,
        Class::Reference(ReferenceKind::Region) => 12,
        Class::Reference(ReferenceKind::Revised) => size_of::<RevisedReference>(),
        _ => size_of::<[usize; 2]>(),
    })
}

pub(super) fn build(datatype: &Datatype) -> Result<Id> {
    build_memory_type(&memory_type(datatype))
}

fn copy(name: &str) -> Result<Id> {
    Ok(H5Tcopy(&Id::predefined(name)?)?)
}

fn build_memory_type(datatype: &Datatype) -> Result<Id> {
    const OPAQUE: i32 = 5;
    let size = datatype.size;
    Ok(match &datatype.class {
        Class::Integer(integer) if integer.signed => {
            atomic(copy("H5T_STD_I8LE")?, size, integer.bits)?
        }
        Class::Integer(integer) => atomic(copy("H5T_STD_U8LE")?, size, integer.bits)?,
        Class::Bitfield(bits) => atomic(copy("H5T_STD_B8LE")?, size, *bits)?,
        Class::Time(bits) => atomic(copy("H5T_UNIX_D32LE")?, size, *bits)?,
        Class::Float(layout) => float(size, layout)?,
        Class::String(text) => string(size, text)?,
        Class::VarString(text) => string(VARIABLE, text)?,
        Class::Opaque(tag) => {
            let id = H5Tcreate(OPAQUE, size)?;
            H5Tset_tag(&id, str::from_utf8(tag)?)?;
            id
        }
        Class::Compound(members) => {
            let id = H5Tcreate(COMPOUND, size)?;
            for member in members.iter() {
                let part = build_memory_type(&member.datatype)?;
                H5Tinsert(&id, str::from_utf8(&member.name)?, member.offset, &part)?;
            }
            id
        }
        Class::Enum(enumeration) => {
            let id = H5Tenum_create(&build_memory_type(&enumeration.base)?)?;
            for variant in &enumeration.variants {
                // SAFETY: a variant's value is one element of the base type.
                unsafe { H5Tenum_insert(&id, str::from_utf8(&variant.name)?, &variant.value)? };
            }
            id
        }
        Class::Array(array) => {
            let base = build_memory_type(&array.base)?;
            // SAFETY: the rank is the slice's length.
            unsafe { H5Tarray_create2(&base, array.shape.len() as u32, &array.shape)? }
        }
        Class::Sequence(base) => H5Tvlen_create(&build_memory_type(base)?)?,
        Class::Complex(part) => H5Tcomplex_create(&build_memory_type(part)?)?,
        Class::Reference(ReferenceKind::Object) => copy("H5T_STD_REF_OBJ")?,
        Class::Reference(ReferenceKind::Region) => copy("H5T_STD_REF_DSETREG")?,
        Class::Reference(ReferenceKind::Revised) => copy("H5T_STD_REF")?,
    })
}

/// Each setter checks its value against the others, so the type is first wide and then narrowed.
fn atomic(id: Id, size: usize, bits: Bits) -> Result<Id> {
    H5Tset_size(&id, 64)?;
    H5Tset_offset(&id, bits.offset.into())?;
    H5Tset_precision(&id, bits.precision.into())?;
    H5Tset_size(&id, size)?;
    H5Tset_order(&id, bits.order as i32)?;
    H5Tset_pad(&id, bits.low_padding.into(), bits.high_padding.into())?;
    Ok(id)
}

fn float(size: usize, float: &Float) -> Result<Id> {
    // Only a copy of a VAX type has the message version that can express that byte order.
    let id =
        copy(if float.bits.order == ByteOrder::Vax { "H5T_VAX_F32" } else { "H5T_IEEE_F32LE" })?;
    H5Tset_precision(&id, 256)?;
    H5Tset_fields(
        &id,
        float.sign_position.into(),
        float.exponent_position.into(),
        float.exponent_bits.into(),
        float.mantissa_position.into(),
        float.mantissa_bits.into(),
    )?;
    H5Tset_ebias(&id, float.exponent_bias as usize)?;
    let normalization = match float.normalization {
        Normalization::Implied => 0,
        Normalization::MsbSet => 1,
        Normalization::None => 2,
    };
    H5Tset_norm(&id, normalization)?;
    atomic(id, size, float.bits)
}

fn string(size: usize, text: &Text) -> Result<Id> {
    let id = copy("H5T_C_S1")?;
    H5Tset_size(&id, size)?;
    H5Tset_cset(&id, text.charset as i32)?;
    let padding = match text.padding {
        StringPadding::NullTerminated => 0,
        StringPadding::NullPadded => 1,
        StringPadding::SpacePadded => 2,
    };
    H5Tset_strpad(&id, padding)?;
    Ok(id)
}
