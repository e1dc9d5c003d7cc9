//! The properties of the types that have no other type inside them.

use crate::{GlobalHeapId, Widths};

/// The order of a number's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ByteOrder {
    /// Least significant byte first.
    Little,
    /// Most significant byte first.
    Big,
    /// Little-endian 16-bit words, most significant word first. Only floats have it.
    Vax,
}

impl ByteOrder {
    /// This machine's order.
    pub const NATIVE: Self = if cfg!(target_endian = "big") { Self::Big } else { Self::Little };
}

/// Which bits of an element carry its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bits {
    /// The order of the element's bytes.
    pub order: ByteOrder,
    /// The number of unused bits below the value.
    pub offset: u16,
    /// The number of bits in the value.
    pub precision: u16,
    /// Whether the unused bits below the value are ones.
    pub low_padding: bool,
    /// Whether the unused bits above the value are ones.
    pub high_padding: bool,
}

impl Bits {
    /// Every bit of `size` bytes.
    pub const fn whole(size: usize, order: ByteOrder) -> Self {
        let precision = (size as u16).saturating_mul(8);
        Self { order, offset: 0, precision, low_padding: false, high_padding: false }
    }
}

/// The properties of an integer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Integer {
    /// Where the value lies.
    pub bits: Bits,
    /// Whether it is in two's complement.
    pub signed: bool,
}

/// How the leading bit of a float's mantissa is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Normalization {
    /// The mantissa is not normalised.
    None,
    /// The leading bit is stored, and set.
    MsbSet,
    /// The leading bit is set, and not stored.
    Implied,
}

/// The properties of a floating-point type. Positions count from the element's lowest bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Float {
    /// Where the value lies.
    pub bits: Bits,
    /// Whether unused bits between the fields are ones.
    pub inner_padding: bool,
    /// How the mantissa's leading bit is stored.
    pub normalization: Normalization,
    /// The position of the sign bit.
    pub sign_position: u8,
    /// The position of the exponent's lowest bit.
    pub exponent_position: u8,
    /// The width of the exponent.
    pub exponent_bits: u8,
    /// The position of the mantissa's lowest bit.
    pub mantissa_position: u8,
    /// The width of the mantissa.
    pub mantissa_bits: u8,
    /// What is subtracted from the stored exponent.
    pub exponent_bias: u32,
}

impl Float {
    /// IEEE 754's layout with these field widths.
    pub const fn ieee(exponent_bits: u8, mantissa_bits: u8, order: ByteOrder) -> Self {
        let sign_position = exponent_bits.saturating_add(mantissa_bits);
        Self {
            bits: Bits { precision: sign_position as u16 + 1, ..Bits::whole(0, order) },
            inner_padding: false,
            normalization: Normalization::Implied,
            sign_position,
            exponent_position: mantissa_bits,
            exponent_bits,
            mantissa_position: 0,
            mantissa_bits,
            exponent_bias: u32::MAX.unbounded_shr(33u32.saturating_sub(exponent_bits as u32)),
        }
    }
}

/// What fills a string's field after its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StringPadding {
    /// A NUL ends the text, though text that fills the field may lack it.
    NullTerminated,
    /// NULs fill the field.
    NullPadded,
    /// Spaces fill the field.
    SpacePadded,
}

/// The declared encoding of text. Text declared as ASCII often is not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Charset {
    /// US-ASCII.
    #[default]
    Ascii,
    /// UTF-8.
    Utf8,
}

impl Charset {
    /// The narrowest charset that describes `text`.
    pub fn of(text: &[u8]) -> Self {
        if text.is_ascii() { Self::Ascii } else { Self::Utf8 }
    }

    pub(crate) fn decode(code: u8, r: &crate::Reader<'_>) -> crate::Result<Self> {
        match code {
            0 => Ok(Self::Ascii),
            1 => Ok(Self::Utf8),
            _ => Err(r.unsupported(format!("character set {code} is unknown"))),
        }
    }
}

/// The properties of a string type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Text {
    /// What follows the text.
    pub padding: StringPadding,
    /// The text's encoding.
    pub charset: Charset,
}

/// How a reference is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReferenceKind {
    /// The address of an object.
    Object,
    /// A heap object that holds a dataset's address and a selection.
    Region,
    /// The form of HDF5 1.12: each element is an object, region or attribute reference, in this
    /// file or another.
    Revised,
}

impl ReferenceKind {
    /// The size of one stored reference.
    pub fn size(self, widths: Widths) -> usize {
        match self {
            Self::Object => widths.address(),
            Self::Region => GlobalHeapId::size(widths),
            Self::Revised => 2 + 4 + GlobalHeapId::size(widths),
        }
    }
}
