//! Types and filters as libhdf5 hands them to the stock tools on a 64-bit little-endian machine.
//!
//! Sizes and offsets in the output, and some line ends, follow from these and not from the file.

use std::sync::Arc;

use h5x_core::filters::id;
use h5x_core::format::{
    Bits, ByteOrder, Class, Datatype, Enumeration, Filter, Float, Member, Normalization,
    ReferenceKind, Variant,
};

/// The type with C's pointers in place of the file's heap addresses.
pub(crate) fn as_opened(stored: &Datatype) -> Datatype {
    stored.resize_indirect(&|class| match class {
        Class::VarString(_) | Class::Reference(ReferenceKind::Object) => 8,
        Class::Reference(ReferenceKind::Region) => 12,
        Class::Reference(ReferenceKind::Revised) => 64,
        _ => 16,
    })
}

/// C's `long double`, the x87's extended precision.
pub(crate) fn long_double(order: ByteOrder) -> Datatype {
    let float = Float { normalization: Normalization::None, ..Float::ieee(15, 64, order) };
    Datatype { size: 16, class: Class::Float(float) }
}

/// The C type in which values of this type are read, in the byte order given.
pub(crate) fn native(stored: &Datatype, order: ByteOrder) -> Datatype {
    aligned(&as_opened(stored), order).0
}

/// A C type and its alignment.
fn aligned(opened: &Datatype, order: ByteOrder) -> (Datatype, usize) {
    let size_for = |bits: &Bits| usize::from(bits.precision).div_ceil(8).next_power_of_two().min(8);
    let number = |datatype: Datatype| (datatype.clone(), datatype.size);
    match &opened.class {
        Class::Integer(integer) => {
            number(Datatype::integer(size_for(&integer.bits), integer.signed, order))
        }
        Class::Bitfield(bits) => {
            let size = size_for(bits);
            number(Datatype { size, class: Class::Bitfield(Bits::whole(size, order)) })
        }
        Class::Float(_) => number(match opened.size {
            ..=4 => Datatype::f32(order),
            5..=8 => Datatype::f64(order),
            _ => long_double(order),
        }),
        Class::Complex(part) => {
            let (part, alignment) = aligned(part, order);
            (Datatype::complex(part), alignment)
        }
        Class::Enum(enumeration) => {
            let (base, _) = aligned(&enumeration.base, order);
            if base == enumeration.base {
                return number(opened.clone());
            }
            let variants = enumeration.variants.iter().map(|variant| {
                let bytes = variant_value(enumeration, variant).to_le_bytes();
                let mut value = bytes[..base.size].to_vec();
                if order == ByteOrder::Big {
                    value.reverse();
                }
                Variant { name: variant.name.clone(), value }
            });
            let variants = variants.collect();
            number(Datatype::enumeration(base, variants))
        }
        Class::Array(array) => {
            let (base, alignment) = aligned(&array.base, order);
            (Datatype::array(base, &array.shape), alignment)
        }
        Class::Sequence(base) => {
            let class = Class::Sequence(Arc::new(aligned(base, order).0));
            (Datatype { class, ..*opened }, 8)
        }
        Class::Compound(members) => aligned_record(members, order),
        Class::Reference(ReferenceKind::Region) => (opened.clone(), 1),
        Class::VarString(_) | Class::Reference(_) => (opened.clone(), 8),
        Class::String(_) | Class::Opaque(_) | Class::Time(_) => (opened.clone(), 1),
    }
}

fn aligned_record(members: &[Member], order: ByteOrder) -> (Datatype, usize) {
    let round_up = |end: usize, to| end.checked_next_multiple_of(to).unwrap_or(usize::MAX);
    let (mut end, mut widest) = (0, 1);
    let members = members.iter().map(|member| {
        let (datatype, alignment) = aligned(&member.datatype, order);
        let offset = round_up(end, alignment);
        end = offset.saturating_add(datatype.size);
        widest = widest.max(alignment);
        Member { name: member.name.clone(), offset, datatype }
    });
    let members: Vec<_> = members.collect();
    (Datatype::compound(round_up(end, widest).max(1), members), widest)
}

/// The number that a variant stands for, if it is within 127 bits.
fn variant_value(enumeration: &Enumeration, variant: &Variant) -> i128 {
    let Class::Integer(integer) = enumeration.base.class else { return 0 };
    let mut bytes = variant.value.clone();
    if integer.bits.order == ByteOrder::Big {
        bytes.reverse();
    }
    bytes.resize(16, 0);
    let word = u128::from_le_bytes(bytes.first_chunk().copied().unwrap_or_default());
    let unused = 128u32.saturating_sub(integer.bits.precision.into());
    let top = word.unbounded_shr(integer.bits.offset.into()).unbounded_shl(unused);
    if integer.signed {
        top.cast_signed().unbounded_shr(unused)
    } else {
        top.unbounded_shr(unused).cast_signed()
    }
}

/// A variant's value as a type's description shows it.
pub(crate) fn variant_text(enumeration: &Enumeration, variant: &Variant) -> String {
    if variant.value.len() <= 8 {
        return variant_value(enumeration, variant).to_string();
    }
    variant.value.iter().fold("0x".to_owned(), |text, byte| text + &format!("{byte:02x}"))
}

/// A floating-point layout that the stock tools know by name.
pub(crate) enum KnownFloat {
    Ieee,
    BFloat,
    /// A format of one byte, with that many bits of exponent and mantissa.
    Tiny(u8, u8),
    Vax,
}

pub(crate) fn known_float(datatype: &Datatype) -> Option<KnownFloat> {
    let Class::Float(float) = datatype.class else { return None };
    let (exponent, mantissa, order) = (float.exponent_bits, float.mantissa_bits, float.bits.order);
    let regular = Float::ieee(exponent, mantissa, order);
    let (known, layout) = match (datatype.size, exponent, mantissa, order) {
        (4, 8, 23, ByteOrder::Vax) => (KnownFloat::Vax, Float { exponent_bias: 0x81, ..regular }),
        (8, 11, 52, ByteOrder::Vax) => (KnownFloat::Vax, Float { exponent_bias: 0x401, ..regular }),
        (.., ByteOrder::Vax) => return None,
        (2, 5, 10, _) | (4, 8, 23, _) | (8, 11, 52, _) => (KnownFloat::Ieee, regular),
        (2, 8, 7, _) => (KnownFloat::BFloat, regular),
        (1, 4, 3, _) | (1, 5, 2, _) | (1, 2, 3, _) | (1, 3, 2, _) | (1, 2, 1, _) => (
            KnownFloat::Tiny(exponent, mantissa),
            Float::ieee(exponent, mantissa, ByteOrder::Little),
        ),
        _ => return None,
    };
    (float == layout).then_some(known)
}

/// Whether the bits fill a C integer.
pub(crate) fn is_standard(size: usize, bits: &Bits) -> bool {
    matches!(size, 1 | 2 | 4 | 8) && *bits == Bits::whole(size, bits.order)
}

/// A number's size and byte order in words, as in `16-bit big-endian`.
pub(crate) fn size_and_order(size: usize, bits: &Bits) -> String {
    let order = match bits.order {
        _ if size <= 1 => "",
        ByteOrder::Little => " little-endian",
        ByteOrder::Big => " big-endian",
        ByteOrder::Vax => " mixed-endian",
    };
    format!("{}-bit{order}", size.saturating_mul(8))
}

/// The bytes that `count` opened elements take. Like libhdf5's, the product wraps.
pub(crate) fn logical_size(stored: &Datatype, count: u64) -> u64 {
    count.wrapping_mul(as_opened(stored).size as u64)
}

/// The name that libhdf5 gives a filter, which it cuts to 255 bytes.
pub(crate) fn filter_name(filter: &Filter) -> Option<&[u8]> {
    let own = match filter.id {
        ..=id::SCALE_OFFSET => id::name(filter.id),
        7..256 => Some("Unknown library filter"),
        _ => None,
    };
    let name = filter.name.as_deref().or(own.map(str::as_bytes))?;
    Some(&name[..name.len().min(255)]).filter(|name| !name.is_empty())
}
