//! The properties of floating-point types.

use h5x_core::format::{Class, Float};

use super::edit::{change_leaf, narrow, read_leaf, undefined};
use super::types::*;
use crate::prelude::*;

fn float(id: hid_t) -> Result<Float> {
    read_leaf(id, |leaf| if let Class::Float(float) = leaf.class { Some(float) } else { None })
}

fn change_float(id: hid_t, edit: impl FnOnce(&mut Float) -> Result<()>) -> Result<()> {
    change_leaf(id, |leaf| match &mut leaf.class {
        Class::Float(float) => edit(float),
        _ => Err(undefined()),
    })
}

/// Where a float's sign, exponent and mantissa lie, in bits.
#[api]
fn H5Tget_fields(
    datatype: hid_t,
    sign: Out<usize>,
    exponent: Out<usize>,
    exponent_bits: Out<usize>,
    mantissa: Out<usize>,
    mantissa_bits: Out<usize>,
) -> Result<()> {
    let float = float(datatype)?;
    sign.offer(float.sign_position.into());
    exponent.offer(float.exponent_position.into());
    exponent_bits.offer(float.exponent_bits.into());
    mantissa.offer(float.mantissa_position.into());
    mantissa_bits.offer(float.mantissa_bits.into());
    Ok(())
}

/// Places a float's sign, exponent and mantissa, which must fit its precision and not overlap.
#[api]
fn H5Tset_fields(
    datatype: hid_t,
    sign: usize,
    exponent: usize,
    exponent_bits: usize,
    mantissa: usize,
    mantissa_bits: usize,
) -> Result<()> {
    change_float(datatype, |float| {
        float.sign_position = narrow(sign)?;
        (float.exponent_position, float.exponent_bits) =
            (narrow(exponent)?, narrow(exponent_bits)?);
        (float.mantissa_position, float.mantissa_bits) =
            (narrow(mantissa)?, narrow(mantissa_bits)?);

        let offset = usize::from(float.bits.offset);
        let value = offset..=offset + usize::from(float.bits.precision);
        let (exponent, mantissa) =
            (exponent..exponent + exponent_bits, mantissa..mantissa + mantissa_bits);
        let fits = [sign, sign + 1, exponent.end, mantissa.end].iter().all(|at| value.contains(at));
        ensure!(fits, ARGS, BADVALUE, "a bit field's size or location is invalid");
        let overlap = exponent.contains(&sign)
            || mantissa.contains(&sign)
            || (exponent.start < mantissa.end && mantissa.start < exponent.end);
        ensure!(!overlap, ARGS, BADVALUE, "the sign, exponent and mantissa fields overlap");
        Ok(())
    })
}

/// What is subtracted from a float's stored exponent.
#[api]
fn H5Tget_ebias(datatype: hid_t) -> Result<usize> {
    Ok(float(datatype)?.exponent_bias as usize)
}

/// Sets what is subtracted from a float's stored exponent.
#[api]
fn H5Tset_ebias(datatype: hid_t, bias: usize) -> Result<()> {
    change_float(datatype, |float| narrow(bias).map(|bias| float.exponent_bias = bias))
}

/// How the leading bit of a float's mantissa is stored.
#[api]
fn H5Tget_norm(datatype: hid_t) -> Result<H5T_norm_t> {
    Ok(NORMALIZATIONS.code(float(datatype)?.normalization))
}

/// Sets how the leading bit of a float's mantissa is stored.
#[api]
fn H5Tset_norm(datatype: hid_t, norm: H5T_norm_t) -> Result<()> {
    change_float(datatype, |float| NORMALIZATIONS.value(norm).map(|n| float.normalization = n))
}

/// What the unused bits between a float's fields hold.
#[api]
fn H5Tget_inpad(datatype: hid_t) -> Result<H5T_pad_t> {
    Ok(PADS.code(float(datatype)?.inner_padding))
}

/// Sets whether the unused bits between a float's fields are zeros or ones.
#[api]
fn H5Tset_inpad(datatype: hid_t, pad: H5T_pad_t) -> Result<()> {
    change_float(datatype, |float| PADS.value(pad).map(|pad| float.inner_padding = pad))
}
