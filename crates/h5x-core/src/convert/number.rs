//! Exact conversion between numbers of any layout, one at a time.

use h5x_format::{Bits, ByteOrder, Class, Datatype, Float, Normalization};
use num_bigint::BigUint;
use smallvec::SmallVec;

use super::magnitude::Magnitude;
use super::{Policy, describe, refusal};
use crate::{Error, Result};

/// Exponents are worked out in an `i64`.
const MAX_EXPONENT_BITS: u8 = 60;

/// A number's offset and precision have 16 bits each, so none reaches past this many bytes.
const MAX_SIZE: usize = 16 << 10;

/// How an element holds a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NumberFormat {
    pub size: usize,
    pub bits: Bits,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Signed,
    Unsigned,
    Bitfield,
    Float(Float),
}

pub(super) struct Number<M> {
    pub negative: bool,
    pub size: Size<M>,
}

pub(super) enum Size<M> {
    /// The first number, times two to the power of the second.
    Finite(M, i64),
    Infinite,
    NotANumber,
}

/// How a value changed, beyond float rounding.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    None,
    OutOfRange,
    NotWhole,
}

impl NumberFormat {
    /// `None` unless the type is a real number. A time counts as a signed integer.
    pub(crate) fn of(datatype: &Datatype) -> Option<Self> {
        let (bits, kind) = match datatype.class {
            _ if datatype.size > MAX_SIZE => return None,
            Class::Integer(integer) if integer.signed => (integer.bits, Kind::Signed),
            Class::Integer(integer) => (integer.bits, Kind::Unsigned),
            Class::Bitfield(bits) => (bits, Kind::Bitfield),
            Class::Time(bits) => (bits, Kind::Signed),
            Class::Float(float) if float.exponent_bits <= MAX_EXPONENT_BITS => {
                (float.bits, Kind::Float(float))
            }
            _ => return None,
        };
        Some(Self { size: datatype.size, bits, kind })
    }

    /// The machine's `i128`.
    pub(crate) const I128: Self =
        Self { size: 16, bits: Bits::whole(16, ByteOrder::NATIVE), kind: Kind::Signed };

    /// The machine's `f64`.
    pub(crate) const F64: Self = {
        let float = Float::ieee(11, 52, ByteOrder::NATIVE);
        Self { size: 8, bits: float.bits, kind: Kind::Float(float) }
    };

    /// Whether the two hold the same values in the same bits, whatever the order of their bytes.
    pub(super) fn has_layout_of(&self, other: &Self) -> bool {
        let normalized = |format: &Self| {
            let mut bits = Bits { order: ByteOrder::Little, ..format.bits };
            bits.low_padding &= bits.offset > 0;
            bits.high_padding &= format.end_of_value() < format.size as u64 * 8;
            let kind = match format.kind {
                Kind::Float(float) => Kind::Float(Float { bits, ..float }),
                Kind::Bitfield => Kind::Unsigned,
                kind => kind,
            };
            Self { size: format.size, bits, kind }
        };
        normalized(self) == normalized(other)
    }

    /// Converts one element of this format into one of format `to`.
    pub(crate) fn convert(
        &self,
        source: &[u8],
        to: &Self,
        target: &mut [u8],
        policy: Policy,
    ) -> Result<()> {
        if self.is_narrow() && to.is_narrow() {
            self.convert_through::<u128>(source, to, target, policy)
        } else {
            self.convert_through::<BigUint>(source, to, target, policy)
        }
    }

    /// The `f64` nearest to an element.
    pub(crate) fn to_f64(self, source: &[u8]) -> f64 {
        let mut bytes = [0; 8];
        let converted = self.convert(source, &Self::F64, &mut bytes, Policy::Lenient);
        converted.map_or(f64::NAN, |()| f64::from_ne_bytes(bytes))
    }

    /// An element's value, for a message.
    pub(super) fn show(&self, source: &[u8]) -> String {
        let number = self.decode::<BigUint>(source);
        match (self.kind, number.size) {
            (Kind::Signed | Kind::Unsigned | Kind::Bitfield, Size::Finite(magnitude, _)) => {
                format!("{}{magnitude}", if number.negative { "-" } else { "" })
            }
            _ if self.size == 4 => format!("{:?}", self.to_f64(source) as f32),
            _ => format!("{:?}", self.to_f64(source)),
        }
    }

    /// Turns an element's bytes from this format's order into little-endian, or back.
    #[inline]
    pub(super) fn reorder(&self, bytes: &mut [u8]) {
        match self.bits.order {
            ByteOrder::Little => {}
            ByteOrder::Big => bytes.reverse(),
            ByteOrder::Vax => bytes.as_chunks_mut::<2>().0.reverse(),
        }
    }

    pub(super) fn is_narrow(&self) -> bool {
        self.size <= 16 && !matches!(self.kind, Kind::Float(float) if float.mantissa_bits > 120)
    }

    fn end_of_value(&self) -> u64 {
        u64::from(self.bits.offset) + u64::from(self.bits.precision)
    }

    #[inline]
    fn convert_through<M: Magnitude>(
        &self,
        source: &[u8],
        to: &Self,
        target: &mut [u8],
        policy: Policy,
    ) -> Result<()> {
        let number = self.decode::<M>(source);
        let (raw, change) = match to.kind {
            Kind::Float(float) => encode_float(&float, number),
            _ => to.encode_integer(number, self.kind == Kind::Bitfield),
        };
        if change != Change::None && policy == Policy::Strict {
            return Err(self.complain(source, to, change));
        }
        to.pad(raw).to_little_endian(target);
        to.reorder(target);
        Ok(())
    }

    #[cold]
    fn complain(&self, source: &[u8], to: &Self, change: Change) -> Error {
        let class = match to.kind {
            Kind::Float(float) => Class::Float(float),
            Kind::Bitfield => Class::Bitfield(to.bits),
            kind => {
                Class::Integer(h5x_format::Integer { bits: to.bits, signed: kind == Kind::Signed })
            }
        };
        let (value, to) = (self.show(source), describe(&Datatype { size: to.size, class }));
        refusal(match change {
            Change::NotWhole => format!("{value} is not a whole number, as {to} requires"),
            _ => format!("{value} is out of the range of {to}"),
        })
    }

    #[inline]
    pub(super) fn decode<M: Magnitude>(&self, source: &[u8]) -> Number<M> {
        let raw = if self.bits.order == ByteOrder::Little {
            M::from_little_endian(source)
        } else {
            let mut bytes = SmallVec::<[u8; 16]>::from_slice(source);
            self.reorder(&mut bytes);
            M::from_little_endian(&bytes)
        };
        if let Kind::Float(float) = &self.kind {
            return decode_float(float, &raw);
        }
        let precision = u64::from(self.bits.precision);
        let value = raw.field(self.bits.offset, precision);
        let negative = self.kind == Kind::Signed && value.bit_length() == precision;
        let magnitude = if negative { negate(value, precision) } else { value };
        Number { negative, size: Size::Finite(magnitude, 0) }
    }

    #[inline]
    pub(super) fn encode_integer<M: Magnitude>(
        &self,
        number: Number<M>,
        from_bitfield: bool,
    ) -> (M, Change) {
        let precision = u64::from(self.bits.precision);
        let limit = match (self.kind == Kind::Signed, number.negative) {
            (true, true) => M::from(1).up(precision - 1),
            (true, false) => M::ones(precision - 1),
            (false, true) => M::from(0),
            (false, false) => M::ones(precision),
        };
        let (whole, change) = match number.size {
            Size::NotANumber => (M::from(0), Change::NotWhole),
            Size::Finite(magnitude, _) if magnitude.is_zero() => (magnitude, Change::None),
            Size::Finite(magnitude, exponent @ ..0) => {
                let exact = magnitude.low_zeros() >= exponent.unsigned_abs();
                let change = if exact { Change::None } else { Change::NotWhole };
                (magnitude.down(exponent.unsigned_abs()), change)
            }
            Size::Finite(magnitude, exponent)
                if magnitude.bit_length() + exponent.unsigned_abs() <= precision =>
            {
                (magnitude.up(exponent.unsigned_abs()), Change::None)
            }
            Size::Finite(bits, _) if from_bitfield && self.kind == Kind::Bitfield => {
                (bits & limit.clone(), Change::OutOfRange)
            }
            _ => (limit.clone(), Change::OutOfRange),
        };
        let (whole, change) =
            if whole > limit { (limit, Change::OutOfRange) } else { (whole, change) };
        let negative = number.negative && !whole.is_zero();
        let value = if negative { negate(whole, precision) } else { whole };
        (value.up(self.bits.offset.into()), change)
    }

    /// Sets the unused bits that this format wants set.
    #[inline]
    fn pad<M: Magnitude>(&self, mut raw: M) -> M {
        let (low, end) = (u64::from(self.bits.offset), self.end_of_value());
        if self.bits.low_padding {
            raw = raw | M::ones(low);
        }
        if self.bits.high_padding {
            raw = raw | (M::ones(self.size as u64 * 8) ^ M::ones(end));
        }
        if let Kind::Float(float @ Float { inner_padding: true, .. }) = self.kind {
            let field = |position: u8, width: u8| M::ones(width.into()).up(position.into());
            let used = field(float.sign_position, 1)
                | field(float.exponent_position, float.exponent_bits)
                | field(float.mantissa_position, float.mantissa_bits);
            raw = raw | ((M::ones(end) | used.clone()) ^ (M::ones(low) | used));
        }
        raw
    }
}

/// The two's complement of a value other than zero.
#[inline]
fn negate<M: Magnitude>(value: M, precision: u64) -> M {
    (value - M::from(1)) ^ M::ones(precision)
}

/// The number of mantissa bits after the binary point.
pub(super) fn fraction_bits(float: &Float) -> u64 {
    u64::from(float.mantissa_bits) - u64::from(float.normalization != Normalization::Implied)
}

fn special_exponent(float: &Float) -> i64 {
    (1 << float.exponent_bits) - 1
}

#[inline]
fn decode_float<M: Magnitude>(float: &Float, raw: &M) -> Number<M> {
    let fraction_bits = fraction_bits(float);
    let exponent = raw.field(float.exponent_position, float.exponent_bits).low_u64() as i64;
    let mut mantissa = raw.field(float.mantissa_position, float.mantissa_bits);
    let size = if exponent == special_exponent(float) {
        if mantissa.field(0u8, fraction_bits).is_zero() { Size::Infinite } else { Size::NotANumber }
    } else {
        if exponent != 0 && float.normalization == Normalization::Implied {
            mantissa = mantissa | M::from(1).up(fraction_bits);
        }
        let scale = exponent.max(1) - i64::from(float.exponent_bias) - fraction_bits as i64;
        Size::Finite(mantissa, scale)
    };
    Number { negative: raw.is_set(float.sign_position.into()), size }
}

#[inline]
pub(super) fn encode_float<M: Magnitude>(float: &Float, number: Number<M>) -> (M, Change) {
    let special = special_exponent(float);
    let infinite = || M::from(1).up(fraction_bits(float));
    let (exponent, mantissa, change) = match number.size {
        Size::NotANumber => (special, M::ones(float.mantissa_bits.into()), Change::None),
        Size::Infinite => (special, infinite(), Change::None),
        Size::Finite(zero, _) if zero.is_zero() => (0, zero, Change::None),
        Size::Finite(magnitude, scale) => match round(float, magnitude, scale) {
            (exponent, _) if exponent >= special => (special, infinite(), Change::OutOfRange),
            (exponent, mantissa) => (exponent, mantissa, Change::None),
        },
    };
    let raw = M::from(number.negative.into()).up(float.sign_position.into())
        | M::from(exponent as u64).up(float.exponent_position.into())
        | mantissa.field(0u8, float.mantissa_bits).up(float.mantissa_position.into());
    (raw, change)
}

/// The biased exponent and the mantissa, with its leading bit, nearest to a value; ties go to even.
#[inline]
fn round<M: Magnitude>(float: &Float, magnitude: M, scale: i64) -> (i64, M) {
    let (fraction_bits, bias) = (fraction_bits(float), i64::from(float.exponent_bias));
    let exponent = (scale + magnitude.bit_length() as i64 - 1 + bias).max(1);
    let excess = exponent - bias - fraction_bits as i64 - scale;
    let shift = excess.unsigned_abs();
    let mut mantissa = if excess > 0 { magnitude.down(shift) } else { magnitude.up(shift) };
    if excess > 0
        && magnitude.is_set(shift - 1)
        && (magnitude.low_zeros() < shift - 1 || mantissa.is_set(0))
    {
        mantissa = mantissa + M::from(1);
    }
    match mantissa.bit_length().cmp(&(fraction_bits + 1)) {
        std::cmp::Ordering::Less => (0, mantissa),
        std::cmp::Ordering::Equal => (exponent, mantissa),
        std::cmp::Ordering::Greater => (exponent + 1, mantissa.down(1)),
    }
}
