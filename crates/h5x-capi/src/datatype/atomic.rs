//! The size, byte order, precision, offset, padding and sign of a type.

use h5x_core::format::{Bits, ByteOrder, Class, Datatype, Float, Integer};

use super::edit::{change, change_leaf, in_leaf, leaf, narrow, read_leaf, undefined};
use super::types::*;
use super::{Type, to_memory};
use crate::prelude::*;

/// What libhdf5 takes a string of any length to be a sequence of.
pub(super) const CHARACTER: Datatype = Datatype::integer(1, false, ByteOrder::NATIVE);

fn bits(datatype: &Datatype) -> Option<Bits> {
    match datatype.class {
        Class::Integer(Integer { bits, .. })
        | Class::Float(Float { bits, .. })
        | Class::Time(bits)
        | Class::Bitfield(bits) => Some(bits),
        Class::VarString(_) => bits(&CHARACTER),
        _ => None,
    }
}

fn bits_mut(datatype: &mut Datatype) -> Option<&mut Bits> {
    match &mut datatype.class {
        Class::Integer(Integer { bits, .. })
        | Class::Float(Float { bits, .. })
        | Class::Time(bits)
        | Class::Bitfield(bits) => Some(bits),
        _ => None,
    }
}

fn is_fixed_string(datatype: &Datatype) -> bool {
    matches!(datatype.class, Class::String(_))
}

/// Gives a number a new size, and moves and cuts its value to fit.
fn place(number: &mut Datatype, size: usize, precision: usize) -> Result<()> {
    let bits = bits_mut(number).ok_or_else(undefined)?;
    let room = size.saturating_mul(8);
    bits.precision = narrow(precision.min(room))?;
    bits.offset = narrow(usize::from(bits.offset).min(room.saturating_sub(precision)))?;
    number.size = size;
    if let Class::Float(float) = &number.class {
        let end = |position: u8, width: u8| usize::from(position) + usize::from(width);
        let top = end(float.sign_position, 1)
            .max(end(float.exponent_position, float.exponent_bits))
            .max(end(float.mantissa_position, float.mantissa_bits));
        let fits = top <= usize::from(float.bits.offset) + usize::from(float.bits.precision);
        ensure!(fits, ARGS, BADVALUE, "adjust sign, mantissa, and exponent fields first");
    }
    Ok(())
}

/// Gives a type that is built on no other a new size.
pub(super) fn resize(datatype: &mut Datatype, size: usize) -> Result<()> {
    match (&datatype.class, size) {
        // As in libhdf5, a string of any length stays one.
        (Class::VarString(_), _) => {}
        (&Class::String(text), H5T_VARIABLE) => {
            *datatype = to_memory(&Datatype { size, class: Class::VarString(text) });
        }
        (Class::String(_) | Class::Compound(_) | Class::Opaque(_), _) => {
            let fits = datatype.members().iter().all(|m| m.offset + m.datatype.size <= size);
            ensure!(fits, ARGS, BADVALUE, "size shrinking will cut off last member");
            datatype.size = size;
        }
        _ => place(datatype, size, bits(datatype).ok_or_else(undefined)?.precision.into())?,
    }
    Ok(())
}

/// The bytes that one element takes in memory.
#[api]
fn H5Tget_size(datatype: hid_t) -> Result<usize> {
    Ok(id::get::<Type>(datatype)?.datatype.size)
}

/// Sets the bytes that one element takes; for a string, `H5T_VARIABLE` allows any length.
#[api]
fn H5Tset_size(datatype: hid_t, size: usize) -> Result<()> {
    change(datatype, |datatype| {
        ensure!(size > 0, ARGS, BADVALUE, "size must be positive");
        let class = class_code(&datatype.class);
        let is_allowed = size != H5T_VARIABLE || class == H5T_STRING;
        ensure!(is_allowed, ARGS, BADVALUE, "only strings may be variable length");
        if matches!(class, H5T_ARRAY | H5T_VLEN | H5T_COMPLEX) {
            return Err(undefined());
        }
        in_leaf(datatype, |leaf| resize(leaf, size))
    })
}

/// The order of a type's bytes; for a compound, that of its members, or `H5T_ORDER_MIXED`.
#[api]
fn H5Tget_order(datatype: hid_t) -> Result<H5T_order_t> {
    fn order(datatype: &Datatype) -> H5T_order_t {
        let leaf = leaf(datatype);
        let members = leaf.members().iter().map(|member| order(&member.datatype));
        (bits(leaf).map(|bits| ORDERS.code(bits.order)).into_iter().chain(members))
            .filter(|&order| order != H5T_ORDER_NONE)
            .reduce(|a, b| if a == b { a } else { H5T_ORDER_MIXED })
            .unwrap_or(H5T_ORDER_NONE)
    }
    Ok(order(&id::get::<Type>(datatype)?.datatype))
}

/// Sets the order of a type's bytes; for a compound, that of each member.
#[api]
fn H5Tset_order(datatype: hid_t, order: H5T_order_t) -> Result<()> {
    fn reorder(leaf: &mut Datatype, order: Option<ByteOrder>) -> Result<()> {
        if matches!(leaf.class, Class::String(_) | Class::Opaque(_) | Class::Reference(_)) {
            return Ok(());
        }
        let order = order.ok_or_else(|| error!(ARGS, BADVALUE, "illegal byte order for type"))?;
        if let Class::Compound(members) = &mut leaf.class {
            ensure!(!members.is_empty(), DATATYPE, UNINITIALIZED, "the compound has no member");
            for member in Arc::make_mut(members) {
                in_leaf(&mut member.datatype, |leaf| reorder(leaf, Some(order)))?;
            }
        } else if let Some(bits) = bits_mut(leaf) {
            bits.order = order;
        }
        Ok(())
    }
    let order = (order != H5T_ORDER_NONE).then(|| ORDERS.value(order)).transpose()?;
    change_leaf(datatype, |leaf| reorder(leaf, order))
}

/// The number of bits that carry the value.
#[api]
fn H5Tget_precision(datatype: hid_t) -> Result<usize> {
    read_leaf(datatype, |leaf| {
        let whole = is_fixed_string(leaf).then(|| leaf.size.saturating_mul(8));
        whole.or(bits(leaf).map(|bits| bits.precision.into()))
    })
}

/// Sets the number of bits that carry the value. The size grows if it must.
#[api]
fn H5Tset_precision(datatype: hid_t, precision: usize) -> Result<()> {
    change_leaf(datatype, |leaf| {
        ensure!(precision > 0, ARGS, BADVALUE, "precision must be positive");
        place(leaf, leaf.size.max(precision.div_ceil(8)), precision)
    })
}

/// The offset and padding of a type that has them.
fn margins(leaf: &Datatype) -> Option<Bits> {
    bits(leaf).or(is_fixed_string(leaf).then(|| Bits::whole(0, ByteOrder::NATIVE)))
}

/// The number of unused bits below the value.
#[api]
fn H5Tget_offset(datatype: hid_t) -> Result<c_int> {
    Ok(read_leaf(datatype, margins)?.offset.into())
}

/// Sets the number of unused bits below the value. The size grows if it must.
#[api]
fn H5Tset_offset(datatype: hid_t, offset: usize) -> Result<()> {
    change_leaf(datatype, |leaf| {
        if class_code(&leaf.class) == H5T_STRING {
            ensure!(offset == 0, ARGS, BADVALUE, "offset must be zero for this type");
            return Ok(());
        }
        let bits = bits_mut(leaf).ok_or_else(undefined)?;
        bits.offset = narrow(offset)?;
        let end = offset + usize::from(bits.precision);
        leaf.size = leaf.size.max(end.div_ceil(8));
        Ok(())
    })
}

/// What the unused bits below and above the value hold.
#[api]
fn H5Tget_pad(datatype: hid_t, low: Out<H5T_pad_t>, high: Out<H5T_pad_t>) -> Result<()> {
    let bits = read_leaf(datatype, margins)?;
    low.offer(PADS.code(bits.low_padding));
    high.offer(PADS.code(bits.high_padding));
    Ok(())
}

/// Sets whether the unused bits below and above the value are zeros or ones.
#[api]
fn H5Tset_pad(datatype: hid_t, low: H5T_pad_t, high: H5T_pad_t) -> Result<()> {
    change_leaf(datatype, |leaf| {
        let padding = (PADS.value(low)?, PADS.value(high)?);
        margins(leaf).ok_or_else(undefined)?;
        if let Some(bits) = bits_mut(leaf) {
            (bits.low_padding, bits.high_padding) = padding;
        }
        Ok(())
    })
}

/// Whether an integer type is signed.
#[api]
fn H5Tget_sign(datatype: hid_t) -> Result<H5T_sign_t> {
    read_leaf(datatype, |leaf| match leaf.class {
        Class::Integer(integer) => Some(SIGNS.code(integer.signed)),
        Class::VarString(_) => Some(H5T_SGN_NONE),
        _ => None,
    })
}

/// Sets whether an integer type is signed.
#[api]
fn H5Tset_sign(datatype: hid_t, sign: H5T_sign_t) -> Result<()> {
    change_leaf(datatype, |leaf| {
        let Class::Integer(integer) = &mut leaf.class else { return Err(undefined()) };
        integer.signed = SIGNS.value(sign)?;
        Ok(())
    })
}
