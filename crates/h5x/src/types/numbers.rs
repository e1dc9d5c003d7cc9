//! Numbers and booleans.

use std::sync::LazyLock;

use h5x_core::Result;
use h5x_core::format::{ByteOrder, Class, Datatype};
use half::{bf16, f16};
use num_complex::Complex;

use super::derived::enum_type;
use super::{Element, H5Type, Layout, Slot, wrong_memory_type};

const ORDER: ByteOrder = ByteOrder::NATIVE;

#[inline]
pub(super) fn decode_plain<T: bytemuck::Pod>(element: Element<'_>) -> Result<T> {
    let bytes = element.bytes.get(..size_of::<T>()).ok_or_else(wrong_memory_type)?;
    Ok(bytemuck::pod_read_unaligned(bytes))
}

macro_rules! plain {
    ($($number:ty),* => $stored:expr, $memory:expr) => {$(
        impl H5Type for $number {
            const LAYOUT: Layout<Self> = Layout::PLAIN;

            #[inline]
            fn datatype() -> Datatype {
                $stored
            }

            #[inline]
            fn memory_type(_: &Datatype) -> Datatype {
                $memory
            }

            #[inline]
            fn placeholder() -> Self {
                Self::default()
            }

            #[inline]
            fn decode(element: Element<'_>) -> Result<Self> {
                decode_plain(element)
            }

            #[inline]
            fn encode(&self, slot: Slot<'_>) -> Result<()> {
                slot.put(bytemuck::bytes_of(self))
            }
        }
    )*};
    ($($number:ty),* => $stored:expr) => {
        plain!($($number),* => $stored, Self::datatype());
    };
}

plain!(i8, i16, i32, i64, i128, isize => Datatype::integer(size_of::<Self>(), true, ORDER));
plain!(u8, u16, u32, u64, u128, usize => Datatype::integer(size_of::<Self>(), false, ORDER));
plain!(f16 => Datatype::f16(ORDER));
plain!(bf16 => Datatype::bf16(ORDER));
plain!(f32 => Datatype::f32(ORDER));
plain!(f64 => Datatype::f64(ORDER));
plain!(Complex<f16> => parts::<f16>(), Datatype::complex(f16::datatype()));
plain!(Complex<f32> => parts::<f32>(), Datatype::complex(f32::datatype()));
plain!(Complex<f64> => parts::<f64>(), Datatype::complex(f64::datatype()));

/// The compound that h5py takes for a complex number. The complex class needs HDF5 2.0.
fn parts<T: H5Type>() -> Datatype {
    Datatype::packed([("r", T::datatype()), ("i", T::datatype())])
}

impl H5Type for bool {
    const LAYOUT: Layout<Self> = Layout::FLAG;

    fn datatype() -> Datatype {
        static TYPE: LazyLock<Datatype> =
            LazyLock::new(|| enum_type(&[("FALSE", 0i8), ("TRUE", 1)]));
        TYPE.clone()
    }

    fn memory_type(stored: &Datatype) -> Datatype {
        // Other libraries spell the two names in lower case.
        let spelling = |wanted: &'static str| {
            let Class::Enum(stored) = &stored.class else { return wanted };
            let mut names = stored.variants.iter().filter_map(|v| str::from_utf8(&v.name).ok());
            names.find(|name| name.eq_ignore_ascii_case(wanted)).unwrap_or(wanted)
        };
        match (spelling("FALSE"), spelling("TRUE")) {
            ("FALSE", "TRUE") => Self::datatype(),
            (no, yes) => enum_type(&[(no, 0i8), (yes, 1)]),
        }
    }

    #[inline]
    fn placeholder() -> Self {
        false
    }

    #[inline]
    fn decode(element: Element<'_>) -> Result<Self> {
        u8::decode(element).map(|byte| byte != 0)
    }

    #[inline]
    fn encode(&self, slot: Slot<'_>) -> Result<()> {
        slot.put(&[u8::from(*self)])
    }
}
