//! Random datatypes.

use fastrand::Rng;
use h5x_core::format::*;

use super::{one_in, one_of};

pub(crate) fn order(rng: &mut Rng) -> ByteOrder {
    one_of(rng, &[ByteOrder::Little, ByteOrder::Big])
}

/// An integer as machines have them.
pub(crate) fn plain_integer(rng: &mut Rng) -> Datatype {
    Datatype::integer(one_of(rng, &[1, 2, 4, 8]), rng.bool(), order(rng))
}

pub(crate) fn plain_float(rng: &mut Rng) -> Datatype {
    one_of(rng, &[Datatype::f32, Datatype::f64])(order(rng))
}

/// A size, and the place of a value in it.
fn bits(rng: &mut Rng, sizes: &[usize]) -> (usize, Bits) {
    let size = one_of(rng, sizes);
    let mut bits = Bits::whole(size, order(rng));
    if rng.bool() {
        bits.precision = rng.u16(2..=bits.precision);
        // In a version 1 header, libhdf5 takes a value in the lower half for a sign of damage.
        let lowest = (size as u16 * 4).saturating_sub(bits.precision);
        bits.offset = rng.u16(lowest..=size as u16 * 8 - bits.precision);
        (bits.low_padding, bits.high_padding) = (one_in(rng, 4), one_in(rng, 4));
    }
    (size, bits)
}

pub(crate) fn integer(rng: &mut Rng) -> Datatype {
    let (size, bits) = bits(rng, &[1, 2, 3, 4, 5, 8, 16]);
    Datatype { size, class: Class::Integer(Integer { bits, signed: rng.bool() }) }
}

pub(crate) fn bitfield(rng: &mut Rng) -> Datatype {
    let (size, bits) = bits(rng, &[1, 2, 3, 4, 8]);
    Datatype { size, class: Class::Bitfield(bits) }
}

/// Every layout that libhdf5 or a machine defines: size, exponent bits and mantissa bits.
const IEEE_LIKE: [(usize, u8, u8); 10] = [
    (1, 2, 1),
    (1, 2, 3),
    (1, 3, 2),
    (1, 4, 3),
    (1, 5, 2),
    (2, 5, 10),
    (2, 8, 7),
    (4, 8, 23),
    (8, 11, 52),
    (16, 15, 112),
];

pub(crate) fn known_floats(order: ByteOrder) -> Vec<Datatype> {
    let ieee = |(size, exponent, mantissa)| Datatype::float(size, exponent, mantissa, order);
    let x87 = Float { normalization: Normalization::None, ..Float::ieee(15, 64, order) };
    let vax = Float { exponent_bias: 0x81, ..Float::ieee(8, 23, ByteOrder::Vax) };
    let others = [(16, x87), (4, vax)].map(|(size, f)| Datatype { size, class: Class::Float(f) });
    IEEE_LIKE.map(ieee).into_iter().chain(others).collect()
}

/// A float with fields of any width, somewhere inside its bytes.
pub(crate) fn odd_float(rng: &mut Rng) -> Datatype {
    let mut float = Float::ieee(rng.u8(3..=11), rng.u8(2..=40), order(rng));
    let offset = rng.u8(..10);
    float.bits.offset = offset.into();
    float.sign_position += offset;
    float.exponent_position += offset;
    float.mantissa_position += offset;
    let size = usize::from(float.sign_position / 8 + 1);
    let size = size + rng.usize(..size.min(2));
    Datatype { size, class: Class::Float(float) }
}

pub(crate) fn float(rng: &mut Rng) -> Datatype {
    let known = known_floats(order(rng));
    if one_in(rng, 4) { odd_float(rng) } else { one_of(rng, &known) }
}

fn text(rng: &mut Rng) -> Text {
    use StringPadding::*;
    let padding = one_of(rng, &[NullTerminated, NullPadded, SpacePadded]);
    Text { padding, charset: one_of(rng, &[Charset::Ascii, Charset::Utf8]) }
}

pub(crate) fn string(rng: &mut Rng) -> Datatype {
    Datatype { size: rng.usize(1..20), class: Class::String(text(rng)) }
}

pub(crate) fn enumeration(rng: &mut Rng) -> Datatype {
    let base = plain_integer(rng);
    let Class::Integer(Integer { bits, .. }) = base.class else { unreachable!() };
    let count = rng.usize(1..7);
    let mut values = rng.choose_multiple(0..=u8::MAX, count);
    rng.shuffle(&mut values);
    let variants = values.into_iter().map(|low| {
        let value = u128::from(rng.u64(..) << 8 | u64::from(low));
        Variant {
            name: format!("NAME_{low}").into(),
            value: super::from_bits(value, bits, base.size),
        }
    });
    let variants = variants.collect();
    Datatype::enumeration(base, variants)
}

/// A compound of these members, in this order, with random gaps.
pub(crate) fn compound(rng: &mut Rng, members: Vec<(String, Datatype)>) -> Datatype {
    let mut gap = || one_of(rng, &[0, 0, 0, 0, 1, 3, 8]);
    let mut end = 0;
    let members = members.into_iter().map(|(name, datatype)| {
        let offset = end + gap();
        end = offset + datatype.size;
        Member { name: name.into(), offset, datatype }
    });
    let members: Vec<_> = members.collect();
    Datatype::compound(end + gap(), members)
}

/// The twelve classes, with the two kinds of variable-length type apart.
pub(crate) const CLASS_COUNT: u32 = 13;
const FIRST_NESTING_CLASS: u32 = 10;

/// A type of any class, with up to `depth` levels of types inside it.
pub(crate) fn any(rng: &mut Rng, depth: u32) -> Datatype {
    let nests = depth > 0 && rng.bool();
    let class =
        rng.u32(if nests { FIRST_NESTING_CLASS..CLASS_COUNT } else { 0..FIRST_NESTING_CLASS });
    of_class(rng, class, depth)
}

pub(crate) fn of_class(rng: &mut Rng, class: u32, depth: u32) -> Datatype {
    use ReferenceKind::*;
    match class {
        0 => integer(rng),
        1 => float(rng),
        2 => {
            let size = one_of(rng, &[4, 8]);
            Datatype { size, class: Class::Time(Bits::whole(size, order(rng))) }
        }
        3 => string(rng),
        4 => bitfield(rng),
        5 => {
            let tag = &b"a tag of some length"[..rng.usize(1..20)];
            Datatype { size: rng.usize(1..12), class: Class::Opaque(tag.into()) }
        }
        6 => Datatype::reference(one_of(rng, &[Object, Region, Revised])),
        7 => enumeration(rng),
        8 => Datatype::complex(if one_in(rng, 4) {
            Datatype::f16(order(rng))
        } else {
            plain_float(rng)
        }),
        9 => Datatype::var_string(text(rng).charset),
        10 => {
            // When libhdf5 writes a sequence of revised references, it frees those of the last one.
            let mut bases = std::iter::repeat_with(|| any(rng, depth - 1));
            let is_sound =
                |base: &Datatype| !base.contains(&|class| *class == Class::Reference(Revised));
            Datatype::sequence(bases.find(is_sound).unwrap())
        }
        11 => {
            let shape = one_of::<&[u64]>(rng, &[&[1], &[3], &[2, 2], &[2, 1, 3]]);
            Datatype::array(any(rng, depth - 1), shape)
        }
        _ => {
            let members = (0..rng.u32(1..5)).map(|index| {
                (
                    format!("{}{index}", "member__"[..rng.usize(1..=8)].to_owned()),
                    any(rng, depth - 1),
                )
            });
            let members = members.collect();
            compound(rng, members)
        }
    }
}
