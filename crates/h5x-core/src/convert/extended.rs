//! The x87's 80-bit floats, which are C's `long double` on x86-64.

use bytemuck::{Pod, Zeroable};
use h5x_format::{ByteOrder, Datatype};

use super::Policy;
use super::cast::{CastTo, Swap};
use super::number::NumberFormat;

const BIAS: i32 = 16383;
const DOUBLE_BIAS: i32 = 1023;
const SIGN: u32 = 79;

/// The sign, 15 bits of exponent and a mantissa of 64 with its leading bit, in 16 bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Extended(u128);

impl Swap for Extended {
    #[inline(always)]
    fn swapped(self) -> Self {
        Self(self.0.swap_bytes())
    }
}

/// Takes the exact path, for a value that is not a number or has an extreme exponent.
#[cold]
fn convert_exactly<S: Pod, T: Pod>(
    value: S,
    from: fn(ByteOrder) -> Datatype,
    to: fn(ByteOrder) -> Datatype,
) -> (T, bool) {
    let [from, to] = [from, to].map(|datatype| NumberFormat::of(&datatype(ByteOrder::NATIVE)));
    let mut result = T::zeroed();
    let mut convert = |policy| {
        let (source, target) = (bytemuck::bytes_of(&value), bytemuck::bytes_of_mut(&mut result));
        from.zip(to).is_some_and(|(from, to)| from.convert(source, &to, target, policy).is_ok())
    };
    let fits = convert(Policy::Strict);
    convert(Policy::Lenient);
    (result, fits)
}

impl CastTo<Extended> for f64 {
    #[inline(always)]
    fn cast(self) -> (Extended, bool) {
        let sign = u128::from(self.is_sign_negative()) << SIGN;
        if self == 0.0 {
            return (Extended(sign), true);
        }
        if !self.is_normal() {
            return convert_exactly(self, Datatype::f64, Datatype::f80);
        }
        let exponent = (self.abs().to_bits() >> 52) as i32 - DOUBLE_BIAS + BIAS;
        let mantissa = self.to_bits() << 11 | 1 << 63;
        (Extended(sign | (exponent as u128) << 64 | u128::from(mantissa)), true)
    }
}

impl CastTo<Extended> for f32 {
    #[inline(always)]
    fn cast(self) -> (Extended, bool) {
        f64::from(self).cast()
    }
}

macro_rules! narrow {
    ($($float:ident),*) => {$(
        impl CastTo<$float> for Extended {
            #[inline(always)]
            fn cast(self) -> ($float, bool) {
                const DIGITS: u32 = $float::MANTISSA_DIGITS;
                const DROPPED: u32 = 64 - DIGITS;
                let (mantissa, head) = (self.0 as u64, (self.0 >> 64) as u16);
                let sign = u64::from(head >> 15) << (8 * size_of::<$float>() - 1);
                // How many binades lie between it and the smallest normal number.
                let binade = i32::from(head & 0x7fff) - BIAS - ($float::MIN_EXP - 1);
                if !(0..$float::MAX_EXP - $float::MIN_EXP).contains(&binade) || mantissa >> 63 == 0 {
                    if mantissa == 0 && head & 0x7fff == 0 {
                        return ($float::from_bits(sign as _), true);
                    }
                    return convert_exactly(self, Datatype::f80, Datatype::$float);
                }
                let (kept, dropped) = (mantissa >> DROPPED, mantissa & ((1 << DROPPED) - 1));
                let rounded = kept + ((dropped + (1 << (DROPPED - 1)) - 1 + (kept & 1)) >> DROPPED);
                // The leading bit, and any carry from rounding, add to the exponent.
                let magnitude = ((binade as u64) << (DIGITS - 1)) + rounded;
                ($float::from_bits((sign | magnitude) as _), true)
            }
        }
    )*};
}

narrow!(f32, f64);
