//! The predefined datatypes.

use std::ffi::{c_long, c_longlong, c_short};

use h5x_core::format::ByteOrder::{self, Big, Little};
use h5x_core::format::{Bits, Charset, Class, Datatype, Float, ReferenceKind, StringPadding};

use super::{State, Type, to_memory};
use crate::prelude::*;

const NATIVE: ByteOrder = ByteOrder::NATIVE;

macro_rules! predefined_types {
    ($($symbol:ident = $datatype:expr;)*) => {
        enum Index { $($symbol,)* }

        $(
            #[unsafe(no_mangle)]
            pub(crate) static $symbol: hid_t =
                id::predefined(id::H5I_DATATYPE, Index::$symbol as usize);
        )*

        /// Registers the predefined ids.
        pub(crate) fn predefine() {
            $(id::define::<Type>($symbol, Type::with_state($datatype, State::Immutable));)*
        }
    };
}

predefined_types! {
    H5T_STD_I8BE_g = signed(1, Big);
    H5T_STD_I8LE_g = signed(1, Little);
    H5T_STD_I16BE_g = signed(2, Big);
    H5T_STD_I16LE_g = signed(2, Little);
    H5T_STD_I32BE_g = signed(4, Big);
    H5T_STD_I32LE_g = signed(4, Little);
    H5T_STD_I64BE_g = signed(8, Big);
    H5T_STD_I64LE_g = signed(8, Little);
    H5T_STD_U8BE_g = unsigned(1, Big);
    H5T_STD_U8LE_g = unsigned(1, Little);
    H5T_STD_U16BE_g = unsigned(2, Big);
    H5T_STD_U16LE_g = unsigned(2, Little);
    H5T_STD_U32BE_g = unsigned(4, Big);
    H5T_STD_U32LE_g = unsigned(4, Little);
    H5T_STD_U64BE_g = unsigned(8, Big);
    H5T_STD_U64LE_g = unsigned(8, Little);
    H5T_STD_B8BE_g = bitfield(1, Big);
    H5T_STD_B8LE_g = bitfield(1, Little);
    H5T_STD_B16BE_g = bitfield(2, Big);
    H5T_STD_B16LE_g = bitfield(2, Little);
    H5T_STD_B32BE_g = bitfield(4, Big);
    H5T_STD_B32LE_g = bitfield(4, Little);
    H5T_STD_B64BE_g = bitfield(8, Big);
    H5T_STD_B64LE_g = bitfield(8, Little);
    H5T_IEEE_F16BE_g = Datatype::f16(Big);
    H5T_IEEE_F16LE_g = Datatype::f16(Little);
    H5T_IEEE_F32BE_g = Datatype::f32(Big);
    H5T_IEEE_F32LE_g = Datatype::f32(Little);
    H5T_IEEE_F64BE_g = Datatype::f64(Big);
    H5T_IEEE_F64LE_g = Datatype::f64(Little);
    H5T_COMPLEX_IEEE_F16BE_g = Datatype::complex(Datatype::f16(Big));
    H5T_COMPLEX_IEEE_F16LE_g = Datatype::complex(Datatype::f16(Little));
    H5T_COMPLEX_IEEE_F32BE_g = Datatype::complex(Datatype::f32(Big));
    H5T_COMPLEX_IEEE_F32LE_g = Datatype::complex(Datatype::f32(Little));
    H5T_COMPLEX_IEEE_F64BE_g = Datatype::complex(Datatype::f64(Big));
    H5T_COMPLEX_IEEE_F64LE_g = Datatype::complex(Datatype::f64(Little));
    H5T_FLOAT_BFLOAT16BE_g = Datatype::bf16(Big);
    H5T_FLOAT_BFLOAT16LE_g = Datatype::bf16(Little);
    H5T_FLOAT_F8E4M3_g = Datatype::float(1, 4, 3, Little);
    H5T_FLOAT_F8E5M2_g = Datatype::float(1, 5, 2, Little);
    H5T_FLOAT_F6E2M3_g = Datatype::float(1, 2, 3, Little);
    H5T_FLOAT_F6E3M2_g = Datatype::float(1, 3, 2, Little);
    H5T_FLOAT_F4E2M1_g = Datatype::float(1, 2, 1, Little);
    H5T_VAX_F32_g = vax(4, 8, 23);
    H5T_VAX_F64_g = vax(8, 11, 52);
    H5T_UNIX_D32BE_g = time(4, Big);
    H5T_UNIX_D32LE_g = time(4, Little);
    H5T_UNIX_D64BE_g = time(8, Big);
    H5T_UNIX_D64LE_g = time(8, Little);
    H5T_C_S1_g = Datatype::string(1, StringPadding::NullTerminated, Charset::Ascii);
    H5T_FORTRAN_S1_g = Datatype::string(1, StringPadding::SpacePadded, Charset::Ascii);
    H5T_STD_REF_OBJ_g = to_memory(&Datatype::reference(ReferenceKind::Object));
    H5T_STD_REF_DSETREG_g = to_memory(&Datatype::reference(ReferenceKind::Region));
    H5T_STD_REF_g = to_memory(&Datatype::reference(ReferenceKind::Revised));
    H5T_NATIVE_SHORT_g = signed(size_of::<c_short>(), NATIVE);
    H5T_NATIVE_USHORT_g = unsigned(size_of::<c_short>(), NATIVE);
    H5T_NATIVE_INT_g = signed(size_of::<c_int>(), NATIVE);
    H5T_NATIVE_UINT_g = unsigned(size_of::<c_int>(), NATIVE);
    H5T_NATIVE_LONG_g = signed(size_of::<c_long>(), NATIVE);
    H5T_NATIVE_ULONG_g = unsigned(size_of::<c_long>(), NATIVE);
    H5T_NATIVE_LLONG_g = signed(size_of::<c_longlong>(), NATIVE);
    H5T_NATIVE_ULLONG_g = unsigned(size_of::<c_longlong>(), NATIVE);
    H5T_NATIVE_SCHAR_g = signed(1, NATIVE);
    H5T_NATIVE_UCHAR_g = unsigned(1, NATIVE);
    H5T_NATIVE_INT8_g = signed(1, NATIVE);
    H5T_NATIVE_UINT8_g = unsigned(1, NATIVE);
    H5T_NATIVE_INT16_g = signed(2, NATIVE);
    H5T_NATIVE_UINT16_g = unsigned(2, NATIVE);
    H5T_NATIVE_INT32_g = signed(4, NATIVE);
    H5T_NATIVE_UINT32_g = unsigned(4, NATIVE);
    H5T_NATIVE_INT64_g = signed(8, NATIVE);
    H5T_NATIVE_UINT64_g = unsigned(8, NATIVE);
    H5T_NATIVE_INT_LEAST8_g = signed(1, NATIVE);
    H5T_NATIVE_UINT_LEAST8_g = unsigned(1, NATIVE);
    H5T_NATIVE_INT_LEAST16_g = signed(2, NATIVE);
    H5T_NATIVE_UINT_LEAST16_g = unsigned(2, NATIVE);
    H5T_NATIVE_INT_LEAST32_g = signed(4, NATIVE);
    H5T_NATIVE_UINT_LEAST32_g = unsigned(4, NATIVE);
    H5T_NATIVE_INT_LEAST64_g = signed(8, NATIVE);
    H5T_NATIVE_UINT_LEAST64_g = unsigned(8, NATIVE);
    H5T_NATIVE_INT_FAST8_g = signed(1, NATIVE);
    H5T_NATIVE_UINT_FAST8_g = unsigned(1, NATIVE);
    H5T_NATIVE_INT_FAST16_g = signed(size_of::<c_long>(), NATIVE);
    H5T_NATIVE_UINT_FAST16_g = unsigned(size_of::<c_long>(), NATIVE);
    H5T_NATIVE_INT_FAST32_g = signed(size_of::<c_long>(), NATIVE);
    H5T_NATIVE_UINT_FAST32_g = unsigned(size_of::<c_long>(), NATIVE);
    H5T_NATIVE_INT_FAST64_g = signed(8, NATIVE);
    H5T_NATIVE_UINT_FAST64_g = unsigned(8, NATIVE);
    H5T_NATIVE_B8_g = bitfield(1, NATIVE);
    H5T_NATIVE_B16_g = bitfield(2, NATIVE);
    H5T_NATIVE_B32_g = bitfield(4, NATIVE);
    H5T_NATIVE_B64_g = bitfield(8, NATIVE);
    H5T_NATIVE_FLOAT16_g = Datatype::f16(NATIVE);
    H5T_NATIVE_FLOAT_g = Datatype::f32(NATIVE);
    H5T_NATIVE_FLOAT_COMPLEX_g = Datatype::complex(Datatype::f32(NATIVE));
    H5T_NATIVE_DOUBLE_g = Datatype::f64(NATIVE);
    H5T_NATIVE_DOUBLE_COMPLEX_g = Datatype::complex(Datatype::f64(NATIVE));
    H5T_NATIVE_LDOUBLE_g = long_double();
    H5T_NATIVE_LDOUBLE_COMPLEX_g = Datatype::complex(long_double());
    H5T_NATIVE_OPAQUE_g = Datatype { size: 1, class: Class::Opaque(Arc::default()) };
    H5T_NATIVE_HADDR_g = unsigned(8, NATIVE);
    H5T_NATIVE_HSIZE_g = unsigned(8, NATIVE);
    H5T_NATIVE_HSSIZE_g = signed(8, NATIVE);
    H5T_NATIVE_HERR_g = signed(size_of::<herr_t>(), NATIVE);
    H5T_NATIVE_HBOOL_g = unsigned(1, NATIVE);
}

fn signed(size: usize, order: ByteOrder) -> Datatype {
    Datatype::integer(size, true, order)
}

fn unsigned(size: usize, order: ByteOrder) -> Datatype {
    Datatype::integer(size, false, order)
}

fn bitfield(size: usize, order: ByteOrder) -> Datatype {
    Datatype { size, class: Class::Bitfield(Bits::whole(size, order)) }
}

fn time(size: usize, order: ByteOrder) -> Datatype {
    Datatype { size, class: Class::Time(Bits::whole(size, order)) }
}

fn vax(size: usize, exponent_bits: u8, mantissa_bits: u8) -> Datatype {
    let mut float = Float::ieee(exponent_bits, mantissa_bits, ByteOrder::Vax);
    float.exponent_bias += 2;
    Datatype { size, class: Class::Float(float) }
}

/// C's `long double`: the x87's 80 bits, or else IEEE 754's quadruple precision.
pub(super) fn long_double() -> Datatype {
    if cfg!(target_arch = "x86_64") {
        Datatype::f80(Little)
    } else {
        Datatype::float(16, 15, 112, NATIVE)
    }
}
