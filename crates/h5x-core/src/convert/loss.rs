//! What a number loses in another type.

use h5x_format::Datatype;
use num_bigint::BigUint;

use super::magnitude::Magnitude;
use super::number::{Change, Kind, Number, NumberFormat, Size, encode_float, fraction_bits};

/// Why a number has no exact counterpart in another type, beyond the rounding of a float.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// It is too large.
    Above,
    /// It is too far below zero.
    Below,
    /// It is an integer with more significant bits than the float has.
    Precision,
    /// It has a fraction, and the type is an integer.
    Fraction,
    /// It is infinite, whatever the type.
    Infinite {
        /// Its sign.
        negative: bool,
    },
    /// It is NaN, whatever the type.
    NotANumber,
}

impl Loss {
    /// What converting `element` loses. It is nothing unless both types are real numbers.
    pub fn of(element: &[u8], from: &Datatype, to: &Datatype) -> Option<Self> {
        let (from, to) = NumberFormat::of(from).zip(NumberFormat::of(to))?;
        let element = element.get(..from.size)?;
        if from.is_narrow() && to.is_narrow() {
            Self::of_number(from.decode::<u128>(element), &from, &to)
        } else {
            Self::of_number(from.decode::<BigUint>(element), &from, &to)
        }
    }

    fn of_number<M: Magnitude>(
        number: Number<M>,
        from: &NumberFormat,
        to: &NumberFormat,
    ) -> Option<Self> {
        let negative = number.negative;
        let digits = match &number.size {
            Size::NotANumber => return Some(Self::NotANumber),
            Size::Infinite => return Some(Self::Infinite { negative }),
            Size::Finite(zero, _) if zero.is_zero() => return None,
            Size::Finite(magnitude, _) => magnitude.bit_length() - magnitude.low_zeros(),
        };
        let change = match &to.kind {
            Kind::Float(float) => encode_float(float, number).1,
            _ => to.encode_integer(number, false).1,
        };
        match (change, from.kind, to.kind) {
            (Change::OutOfRange, ..) => Some(if negative { Self::Below } else { Self::Above }),
            (Change::NotWhole, ..) => Some(Self::Fraction),
            (_, Kind::Signed | Kind::Unsigned, Kind::Float(float)) => {
                (digits > fraction_bits(&float) + 1).then_some(Self::Precision)
            }
            _ => None,
        }
    }
}
