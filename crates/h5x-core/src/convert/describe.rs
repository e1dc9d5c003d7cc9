//! Short names of types, for messages.

use h5x_format::{Bits, ByteOrder, Class, Datatype, ReferenceKind};

use crate::printable;

/// A few words that name a type, such as `big-endian i16` or `compound {x, y}`.
pub fn describe(datatype: &Datatype) -> String {
    let number = |prefix: &str, bits: &Bits| {
        let order = match bits.order {
            ByteOrder::Big if datatype.size > 1 => "big-endian ",
            ByteOrder::Vax => "VAX ",
            _ => "",
        };
        format!("{order}{prefix}{}", bits.precision)
    };
    match &datatype.class {
        Class::Integer(integer) => number(if integer.signed { "i" } else { "u" }, &integer.bits),
        Class::Float(float) if (float.exponent_bits, float.mantissa_bits) == (8, 7) => {
            number("bf", &float.bits)
        }
        Class::Float(float) => number("f", &float.bits),
        Class::Time(bits) => number("time", bits),
        Class::Bitfield(bits) => number("bitfield", bits),
        Class::String(_) => format!("{}-byte string", datatype.size),
        Class::VarString(_) => "string".into(),
        Class::Opaque(tag) => format!("{}-byte opaque \"{}\"", datatype.size, printable(tag)),
        Class::Compound(members) => format!("compound {}", list(members.iter().map(|m| &m.name))),
        Class::Enum(enumeration) => {
            format!("enum {}", list(enumeration.variants.iter().map(|variant| &variant.name)))
        }
        Class::Reference(ReferenceKind::Object) => "object reference".into(),
        Class::Reference(ReferenceKind::Region) => "region reference".into(),
        Class::Reference(ReferenceKind::Revised) => "reference".into(),
        Class::Sequence(base) => format!("sequence of {}", describe(base)),
        Class::Array(array) => format!("array {:?} of {}", array.shape, describe(&array.base)),
        Class::Complex(part) => format!("complex {}", describe(part)),
    }
}

fn list<'a>(names: impl ExactSizeIterator<Item = &'a Vec<u8>>) -> String {
    const SHOWN: usize = 12;
    let more = if names.len() > SHOWN { ", ..." } else { "" };
    let names: Vec<String> = names.take(SHOWN).map(|name| printable(name)).collect();
    format!("{{{}{more}}}", names.join(", "))
}
