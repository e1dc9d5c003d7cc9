//! Types and filters as libhdf5 hands them to the stock tools on a 64-bit little-endian machine.
//!
//! Sizes and offsets in the output, and some line ends, follow from these and not from the file.

use h5x_core::filters::id;
use h5x_core::format::{Bits, ByteOrder, Class, Datatype, Enumeration, Filter, Float, Variant};

/// The C type in which values of this type are read, in the byte order given.
pub(crate) fn native(stored: &Datatype, order: ByteOrder) -> Datatype {
    stored.for_c().native(order, &Datatype::f80(order))
}

/// A variant's value as a type's description shows it.
pub(crate) fn variant_text(enumeration: &Enumeration, variant: &Variant) -> String {
    if variant.value.len() <= 8 {
        return enumeration.number(variant).to_string();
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
    count.wrapping_mul(stored.for_c().size as u64)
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
