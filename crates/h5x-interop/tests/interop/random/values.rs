//! Random elements.

use fastrand::Rng;
use h5x_core::format::*;

use super::{one_in, one_of, pick};
use crate::model::*;

pub(crate) fn elements(rng: &mut Rng, datatype: &Datatype, count: usize) -> Vec<Element> {
    (0..count).map(|_| element(rng, datatype)).collect()
}

/// The stored form of a number whose significant bits are the low ones of `value`.
pub(crate) fn from_bits(value: u128, bits: Bits, size: usize) -> Vec<u8> {
    let below = |count: u16| u128::MAX.unbounded_shr(128 - u32::from(count));
    let mut word = (value & below(bits.precision)) << bits.offset;
    word |= if bits.low_padding { below(bits.offset) } else { 0 };
    word |= if bits.high_padding { !below(bits.offset + bits.precision) } else { 0 };
    let mut bytes = word.to_le_bytes()[..size].to_vec();
    match bits.order {
        ByteOrder::Little => {}
        ByteOrder::Big => bytes.reverse(),
        ByteOrder::Vax => bytes.as_chunks_mut::<2>().0.reverse(),
    }
    bytes
}

fn text(rng: &mut Rng, charset: Charset, most_bytes: usize) -> Vec<u8> {
    let mut text = String::new();
    for _ in 0..rng.usize(..=most_bytes) {
        let is_wide = charset == Charset::Utf8 && one_in(rng, 4);
        let letter = if is_wide { one_of(rng, &['é', '日', '🌍']) } else { rng.alphanumeric() };
        if text.len() + letter.len_utf8() <= most_bytes {
            text.push(letter);
        }
    }
    text.into()
}

fn pointer(rng: &mut Rng, kind: ReferenceKind) -> Pointer {
    match (kind, rng.u32(..3)) {
        (ReferenceKind::Object, _) | (ReferenceKind::Revised, 0) => {
            Pointer::Object(one_of(rng, &REFERABLE))
        }
        (ReferenceKind::Revised, 1) => Pointer::Attribute(REFERENT_ATTRIBUTE.into()),
        _ => Pointer::Region(Region(pick(rng, &REFERENT_SHAPE))),
    }
}

fn element(rng: &mut Rng, datatype: &Datatype) -> Element {
    let size = datatype.size;
    match &datatype.class {
        Class::Integer(Integer { bits, .. })
        | Class::Float(Float { bits, .. })
        | Class::Time(bits)
        | Class::Bitfield(bits) => {
            // Numbers of every magnitude, and of either sign.
            let value = rng.i128(..) >> (128 - rng.u16(1..=bits.precision));
            Element::Bytes(from_bits(value as u128, *bits, size))
        }
        Class::Opaque(_) | Class::Complex(_) => {
            let mut bytes = vec![0; size];
            rng.fill(&mut bytes);
            Element::Bytes(bytes)
        }
        &Class::String(Text { padding, charset }) => {
            let mut bytes =
                text(rng, charset, size - usize::from(padding == StringPadding::NullTerminated));
            bytes.resize(size, if padding == StringPadding::SpacePadded { b' ' } else { 0 });
            Element::Bytes(bytes)
        }
        Class::Enum(enumeration) => Element::Bytes(one_of(rng, &enumeration.variants).value),
        Class::VarString(Text { charset, .. }) => {
            // Some strings outgrow the smallest collection of the global heap.
            let most_bytes = if one_in(rng, 300) { 9000 } else { 24 };
            Element::Text((!one_in(rng, 12)).then(|| text(rng, *charset, most_bytes)))
        }
        Class::Reference(kind) => {
            Element::Reference((!one_in(rng, 8)).then(|| pointer(rng, *kind)))
        }
        Class::Sequence(base) => {
            let count = rng.usize(..4);
            Element::Parts(elements(rng, base, count))
        }
        Class::Array(array) => Element::Parts(elements(rng, &array.base, array.element_count())),
        Class::Compound(members) => {
            Element::Parts(members.iter().map(|member| element(rng, &member.datatype)).collect())
        }
    }
}
