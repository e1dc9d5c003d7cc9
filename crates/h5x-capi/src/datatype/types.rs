//! The enumerations and constants of H5T, and what the engine calls their values.

use h5x_core::format::{ByteOrder, Charset, Class, Normalization, StringPadding};

use crate::prelude::*;

/// The size of a string type whose strings have any length.
pub(crate) const H5T_VARIABLE: usize = usize::MAX;
/// The room for an opaque type's tag, with its NUL.
pub(crate) const H5T_OPAQUE_TAG_MAX: usize = 256;

c_enum! {
    /// The class of a datatype.
    H5T_class_t {
        H5T_NO_CLASS = -1, H5T_INTEGER = 0, H5T_FLOAT = 1, H5T_TIME = 2, H5T_STRING = 3,
        H5T_BITFIELD = 4, H5T_OPAQUE = 5, H5T_COMPOUND = 6, H5T_REFERENCE = 7, H5T_ENUM = 8,
        H5T_VLEN = 9, H5T_ARRAY = 10, H5T_COMPLEX = 11, H5T_NCLASSES = 12,
    }
}

c_enum! {
    /// The order of a number's bytes.
    H5T_order_t {
        H5T_ORDER_ERROR = -1, H5T_ORDER_LE = 0, H5T_ORDER_BE = 1, H5T_ORDER_VAX = 2,
        H5T_ORDER_MIXED = 3, H5T_ORDER_NONE = 4,
    }
}

c_enum! {
    /// Whether an integer is unsigned or in two's complement.
    H5T_sign_t { H5T_SGN_ERROR = -1, H5T_SGN_NONE = 0, H5T_SGN_2 = 1, H5T_NSGN = 2 }
}

c_enum! {
    /// How the leading bit of a mantissa is stored.
    H5T_norm_t { H5T_NORM_ERROR = -1, H5T_NORM_IMPLIED = 0, H5T_NORM_MSBSET = 1, H5T_NORM_NONE = 2 }
}

c_enum! {
    /// What follows the text in a string's field.
    H5T_str_t {
        H5T_STR_ERROR = -1, H5T_STR_NULLTERM = 0, H5T_STR_NULLPAD = 1, H5T_STR_SPACEPAD = 2,
        H5T_STR_RESERVED_3 = 3, H5T_STR_RESERVED_4 = 4, H5T_STR_RESERVED_5 = 5,
        H5T_STR_RESERVED_6 = 6, H5T_STR_RESERVED_7 = 7, H5T_STR_RESERVED_8 = 8,
        H5T_STR_RESERVED_9 = 9, H5T_STR_RESERVED_10 = 10, H5T_STR_RESERVED_11 = 11,
        H5T_STR_RESERVED_12 = 12, H5T_STR_RESERVED_13 = 13, H5T_STR_RESERVED_14 = 14,
        H5T_STR_RESERVED_15 = 15, H5T_NSTR = 3,
    }
}

c_enum! {
    /// What a number's unused bits hold.
    H5T_pad_t {
        H5T_PAD_ERROR = -1, H5T_PAD_ZERO = 0, H5T_PAD_ONE = 1, H5T_PAD_BACKGROUND = 2, H5T_NPAD = 3,
    }
}

c_enum! {
    /// The order in which C's types are tried for a match. Each gives the same result.
    H5T_direction_t { H5T_DIR_DEFAULT = 0, H5T_DIR_ASCEND = 1, H5T_DIR_DESCEND = 2 }
}

pub(crate) fn class_code(class: &Class) -> H5T_class_t {
    match class {
        Class::Integer(_) => H5T_INTEGER,
        Class::Float(_) => H5T_FLOAT,
        Class::Time(_) => H5T_TIME,
        Class::String(_) | Class::VarString(_) => H5T_STRING,
        Class::Bitfield(_) => H5T_BITFIELD,
        Class::Opaque(_) => H5T_OPAQUE,
        Class::Compound(_) => H5T_COMPOUND,
        Class::Reference(_) => H5T_REFERENCE,
        Class::Enum(_) => H5T_ENUM,
        Class::Sequence(_) => H5T_VLEN,
        Class::Array(_) => H5T_ARRAY,
        Class::Complex(_) => H5T_COMPLEX,
    }
}

/// The values of a C enumeration that counts from 0.
pub(super) struct Codes<T: 'static> {
    noun: &'static str,
    values: &'static [T],
}

pub(super) const ORDERS: Codes<ByteOrder> =
    Codes { noun: "byte order", values: &[ByteOrder::Little, ByteOrder::Big, ByteOrder::Vax] };
pub(super) const SIGNS: Codes<bool> = Codes { noun: "sign type", values: &[false, true] };
/// No file can say that unused bits are left as they were, so that padding is refused.
pub(super) const PADS: Codes<bool> = Codes { noun: "pad type", values: &[false, true] };
pub(super) const CHARSETS: Codes<Charset> =
    Codes { noun: "character set type", values: &[Charset::Ascii, Charset::Utf8] };
pub(super) const NORMALIZATIONS: Codes<Normalization> = Codes {
    noun: "normalization",
    values: &[Normalization::Implied, Normalization::MsbSet, Normalization::None],
};
pub(super) const STRING_PADS: Codes<StringPadding> = Codes {
    noun: "string pad type",
    values: &[StringPadding::NullTerminated, StringPadding::NullPadded, StringPadding::SpacePadded],
};

impl<T: Copy + PartialEq> Codes<T> {
    pub(super) fn value(&self, code: c_int) -> Result<T> {
        let value = usize::try_from(code).ok().and_then(|code| self.values.get(code));
        value.copied().ok_or_else(|| error!(ARGS, BADVALUE, "illegal {}", self.noun))
    }

    pub(super) fn code(&self, value: T) -> c_int {
        self.values.iter().position(|known| *known == value).map_or(-1, |code| code as c_int)
    }
}
