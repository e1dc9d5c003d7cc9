//! Conversions. The model has none, so libhdf5's results are the expected ones.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use fastrand::Rng;
use h5x_core::format::*;

use crate::backend::Library;
use crate::model::*;
use crate::random::{self, one_of, types};
use crate::trial::{Trial, each_way};
use crate::verify::{brief, same};

const COUNT: usize = 60;

/// Two types, and elements of the first.
struct Case {
    from: Datatype,
    to: Datatype,
    elements: Vec<Element>,
}

impl Case {
    fn new(rng: &mut Rng, from: Datatype, to: Datatype) -> Self {
        Self { elements: random::elements(rng, &from, COUNT), from, to }
    }
}

/// Both libraries convert while reading, and the author also while writing. All must agree.
fn compare(trial: &mut Trial, case: impl Fn(&mut Rng) -> Case) -> Result<()> {
    let cases: Vec<_> = (0..25).map(|_| case(&mut trial.rng)).collect();
    let space = Dataspace::fixed(&[COUNT as u64]).unwrap();
    let paths = |index| (format!("/original{index}"), format!("/converted{index}"));
    trial.create(|trial| {
        for (index, Case { from, to, elements }) in cases.iter().enumerate() {
            let (original, converted) = paths(index);
            for (path, datatype) in [(original, from), (converted, to)] {
                let storage =
                    one_of(&mut trial.rng, &[Storage::Contiguous, Storage::chunked(&[16])]);
                trial.dataset(
                    &path,
                    DatasetSpec::new(Form::new(datatype.clone(), space.clone()), storage),
                )?;
                trial.write_all(&path, from, elements.clone())?;
            }
        }
        Ok(())
    })?;

    let (ours, theirs) = (trial.open(Library::H5x)?, trial.open(Library::Libhdf5)?);
    let whole = Transfer::whole(&space);
    for (index, Case { from, to, elements }) in cases.iter().enumerate() {
        let (original, converted) = paths(index);
        let expected = theirs.read(&original, to, &whole)?;
        let read = ours.read(&original, to, &whole)?;
        let written = theirs.read(&converted, to, &whole)?;
        for (at, element) in elements.iter().enumerate() {
            same("reading", &read[at], &expected[at])
                .and_then(|()| same("writing", &written[at], &expected[at]))
                .with_context(|| brief(&(element, from, to)))?;
        }
    }
    Ok(())
}

/// Between types of one size and opposite byte orders, libhdf5 only swaps the bytes, even if they
/// differ in sign or precision.
fn is_mistaken_for_a_swap(from: &Datatype, to: &Datatype) -> bool {
    let layout = |datatype: &Datatype| match datatype.class {
        Class::Integer(Integer { bits, signed }) => (bits.order, (bits.precision, signed)),
        Class::Bitfield(bits) => (bits.order, (bits.precision, false)),
        _ => unreachable!(),
    };
    let ((from_order, from_rest), (to_order, to_rest)) = (layout(from), layout(to));
    from.size == to.size && from_order != to_order && from_rest != to_rest
}

/// A random integer or bitfield type to convert `from` to.
fn integer_for(rng: &mut Rng, from: &Datatype, random: fn(&mut Rng) -> Datatype) -> Datatype {
    std::iter::repeat_with(|| random(rng)).find(|to| !is_mistaken_for_a_swap(from, to)).unwrap()
}

/// The numbers that a type holds exactly: their most significant bits, and where the top one lies.
struct Reach {
    digits: i32,
    exponents: RangeInclusive<i32>,
    is_signed: bool,
}

impl Reach {
    fn of(datatype: &Datatype) -> Self {
        match datatype.class {
            Class::Integer(Integer { bits, signed }) => {
                let digits = i32::from(bits.precision) - i32::from(signed);
                Self { digits, exponents: 0..=digits - 1, is_signed: signed }
            }
            Class::Float(float) => {
                let digits = i32::from(float.mantissa_bits)
                    + i32::from(float.normalization == Normalization::Implied);
                let bias = float.exponent_bias as i32;
                Self {
                    digits,
                    exponents: 1 - bias..=(1 << float.exponent_bits) - 2 - bias,
                    is_signed: true,
                }
            }
            _ => unreachable!(),
        }
    }
}

/// A number whose top bit is bit 127 of `digits`, and is worth two to the power of `exponent`.
fn number(datatype: &Datatype, is_negative: bool, digits: u128, exponent: i32) -> Vec<u8> {
    let (value, bits) = match datatype.class {
        Class::Integer(Integer { bits, .. }) => {
            let magnitude = digits >> (127 - exponent);
            (if is_negative { magnitude.wrapping_neg() } else { magnitude }, bits)
        }
        Class::Float(float) => {
            let stored = digits << u32::from(float.normalization == Normalization::Implied);
            let biased = (exponent + float.exponent_bias as i32) as u128;
            let head = u128::from(is_negative) << float.exponent_bits | biased;
            (head << float.mantissa_bits | stored >> (128 - float.mantissa_bits), float.bits)
        }
        _ => unreachable!(),
    };
    random::from_bits(value, bits, datatype.size)
}

/// Numbers of type `from` that `limit` holds exactly too.
fn numbers(rng: &mut Rng, from: &Datatype, limit: &Datatype) -> Vec<Vec<u8>> {
    let (a, b) = (Reach::of(from), Reach::of(limit));
    let is_whole = [from, limit].iter().any(|datatype| matches!(datatype.class, Class::Integer(_)));
    let exponents =
        *a.exponents.start().max(b.exponents.start())..=*a.exponents.end().min(b.exponents.end());
    let mut next = || {
        let near_one = rng.i32(-3..70).clamp(*exponents.start(), *exponents.end());
        let exponent = if rng.bool() { near_one } else { rng.i32(exponents.clone()) };
        let count = a.digits.min(b.digits).min(if is_whole { exponent + 1 } else { 128 });
        let digits = (rng.u128(..) | 1 << 127) & u128::MAX << (128 - count);
        number(from, a.is_signed && b.is_signed && rng.bool(), digits, exponent)
    };
    (0..COUNT).map(|_| next()).collect()
}

/// libhdf5 converts unusual layouts in software that rounds ties away from zero and misses
/// overflows, so these are compared only on numbers that need neither.
fn exact(
    trial: &mut Trial,
    from: fn(&mut Rng) -> Datatype,
    to: fn(&mut Rng) -> Datatype,
) -> Result<()> {
    compare(trial, |rng| {
        let (from, to) = (from(rng), to(rng));
        let elements = numbers(rng, &from, &to).into_iter().map(Element::Bytes).collect();
        Case { from, to, elements }
    })
}

/// libhdf5 2.2 forgets to swap the words of a VAX float, and leaves stray bytes in the padding of
/// a native `long double`. This is any other float.
fn float(rng: &mut Rng) -> Datatype {
    let is_sound = |datatype: &Datatype| {
        let Class::Float(Float { bits, .. }) = datatype.class else { unreachable!() };
        !matches!((bits.order, bits.precision), (ByteOrder::Vax, _) | (ByteOrder::Little, 80))
    };
    std::iter::repeat_with(|| types::float(rng)).find(is_sound).unwrap()
}

/// libhdf5 overruns a buffer when it converts a wider one to a float.
fn integer_of_up_to_64_bits(rng: &mut Rng) -> Datatype {
    std::iter::repeat_with(|| types::integer(rng)).find(|integer| integer.size <= 8).unwrap()
}

#[test]
fn integers_and_bitfields_among_themselves() {
    each_way(|trial| {
        compare(trial, |rng| {
            let random = one_of(rng, &[types::integer, types::integer, types::bitfield]);
            let from = random(rng);
            let to = integer_for(rng, &from, random);
            Case::new(rng, from, to)
        })
    });
}

#[test]
fn integers_to_floats() {
    each_way(|trial| exact(trial, integer_of_up_to_64_bits, float));
}

#[test]
fn floats_to_floats() {
    each_way(|trial| exact(trial, float, float));
}

#[test]
fn floats_to_integers() {
    // libhdf5 garbles negative results in integers that do not fill their bytes.
    each_way(|trial| exact(trial, float, types::plain_integer));
}

#[test]
fn native_numbers_are_rounded_and_clamped() {
    let order = ByteOrder::NATIVE;
    let integers =
        [1, 2, 4, 8].map(|size| [false, true].map(|signed| Datatype::integer(size, signed, order)));
    let floats = [Datatype::f32(order), Datatype::f64(order)];
    let natives = [integers.as_flattened(), &floats, &floats].concat();
    each_way(|trial| {
        compare(trial, |rng| {
            let (from, to) = (one_of(rng, &natives), one_of(rng, &natives));
            let elements = numbers(rng, &from, &from).into_iter().map(Element::Bytes).collect();
            Case { from, to, elements }
        })
    });
}

#[test]
fn strings_to_strings() {
    each_way(|trial| {
        compare(trial, |rng| {
            // libhdf5 does not convert between character sets.
            let [from, to] = [(); 2].map(|()| {
                let Datatype { size, class: Class::String(text) } = types::string(rng) else {
                    unreachable!()
                };
                Datatype::string(size, text.padding, Charset::Ascii)
            });
            Case::new(rng, from, to)
        })
    });
}

#[test]
fn enumerations_by_name_and_to_numbers() {
    each_way(|trial| {
        compare(trial, |rng| {
            let from = types::enumeration(rng);
            let Class::Enum(enumeration) = &from.class else { unreachable!() };
            let renumbered =
                (1u16..).zip(enumeration.variants.iter().rev()).map(|(number, variant)| Variant {
                    name: variant.name.clone(),
                    value: number.to_be_bytes().into(),
                });
            let renumbered = Datatype::enumeration(
                Datatype::integer(2, false, ByteOrder::Big),
                renumbered.collect(),
            );
            let to = if rng.bool() {
                renumbered
            } else {
                integer_for(rng, &enumeration.base, types::plain_integer)
            };
            Case::new(rng, from, to)
        })
    });
}

#[test]
fn complex_numbers() {
    each_way(|trial| {
        compare(trial, |rng| {
            let (from, to) = (types::plain_float(rng), types::plain_float(rng));
            let [real, imaginary] = [(); 2].map(|()| numbers(rng, &from, &to));
            let elements =
                real.into_iter().zip(imaginary).map(|(a, b)| Element::Bytes([a, b].concat()));
            Case {
                from: Datatype::complex(from),
                to: Datatype::complex(to),
                elements: elements.collect(),
            }
        })
    });
}

/// Two types of one structure. The second has other integers, and fewer members in another order.
fn related(rng: &mut Rng, depth: u32) -> (Datatype, Datatype) {
    match rng.u32(..if depth == 0 { 3 } else { 8 }) {
        0 => (Datatype::var_string(Charset::Utf8), Datatype::var_string(Charset::Utf8)),
        1 | 2 => {
            let from = types::plain_integer(rng);
            (from.clone(), integer_for(rng, &from, types::plain_integer))
        }
        3 => {
            let (from, to) = related(rng, depth - 1);
            (Datatype::array(from, &[2, 2]), Datatype::array(to, &[2, 2]))
        }
        4 => {
            let (from, to) = related(rng, depth - 1);
            (Datatype::sequence(from), Datatype::sequence(to))
        }
        _ => {
            let members = (0..rng.u32(1..5)).map(|index| {
                let (from, to) = related(rng, depth - 1);
                ((format!("m{index}"), from), (format!("m{index}"), to))
            });
            let (from, mut to): (Vec<_>, Vec<_>) = members.unzip();
            rng.shuffle(&mut to);
            to.truncate(rng.usize(1..=to.len()));
            (types::compound(rng, from), types::compound(rng, to))
        }
    }
}

#[test]
fn compounds_by_member_name() {
    each_way(|trial| {
        compare(trial, |rng| {
            let (from, to) = related(rng, 3);
            Case::new(rng, from, to)
        })
    });
}
