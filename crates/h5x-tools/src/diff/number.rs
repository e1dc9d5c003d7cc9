//! Compares numbers of any two formats without rounding either.

use h5x_core::format::{ByteOrder, Class, Datatype, Float};
use h5x_core::{Arena, Conversion, Policy, Result, Value};
use num_bigint::{BigInt, BigUint, Sign};

use super::{Gap, Options};
use crate::text::native::is_standard;

/// Unusual formats are read through IEEE binary256, which holds their values exactly.
const WIDE_EXPONENT: u8 = 19;
const WIDE_MANTISSA: u8 = 236;
const WIDE_BIAS: i64 = (1 << (WIDE_EXPONENT - 1)) - 1;
/// No two unequal numbers are closer than this.
const SMALLEST: f64 = f64::from_bits(1);

/// How to read a number from its bytes.
pub(super) enum Format {
    Integer {
        signed: bool,
    },
    F32,
    F64,
    /// Through the first format's type, which holds every value.
    Narrow(Box<(Format, Conversion)>),
    Wide(Box<Conversion>),
}

#[derive(Clone, Debug)]
pub(super) enum Number {
    Integer(i128),
    Float(f64),
    /// The first number, which is not zero, times two to the power of the second.
    Wide(Box<(BigInt, i64)>),
}

/// The machine's type that holds every value of both, if there is one.
pub(super) fn common_type(types: [&Datatype; 2]) -> Option<Datatype> {
    let order = ByteOrder::Little;
    let all = |test: &dyn Fn(&Class) -> bool| types.iter().all(|datatype| test(&datatype.class));
    let integer = |size: usize, signed: bool| {
        let holds = |class: &Class| {
            matches!(class, Class::Integer(t) if (signed || !t.signed)
                && usize::from(t.bits.precision) + usize::from(signed && !t.signed) <= 8 * size)
        };
        all(&holds).then(|| Datatype::integer(size, signed, order))
    };
    let float = |datatype: Datatype, exponent: u8, mantissa: u8| {
        let holds = |class: &Class| match class {
            Class::Float(t) => fits(t, exponent, mantissa),
            Class::Integer(t) => t.bits.precision <= mantissa.into(),
            _ => false,
        };
        all(&holds).then_some(datatype)
    };
    let integers = [1, 2, 4, 8].into_iter();
    (integers.filter_map(|size| integer(size, true).or_else(|| integer(size, false))).next())
        .or_else(|| float(Datatype::f32(order), 8, 23))
        .or_else(|| float(Datatype::f64(order), 11, 52))
}

/// Whether every value of `float` is one of the IEEE format with these many bits.
fn fits(float: &Float, exponent: u8, mantissa: u8) -> bool {
    let is_ieee = || *float == Float::ieee(exponent, mantissa, float.bits.order);
    let has_room = float.exponent_bits < exponent
        && float.mantissa_bits <= mantissa
        && u64::from(float.exponent_bias) < 1 << (exponent - 2);
    has_room || is_ieee()
}

impl Format {
    /// `None` if the type has more range or precision than any in use.
    pub(super) fn of(datatype: &Datatype) -> Option<Self> {
        let little = ByteOrder::Little;
        let to = |target: &Datatype| Conversion::new(datatype, target, Policy::Strict).ok();
        let is_exact = match &datatype.class {
            Class::Integer(t) if t.bits.order == little && is_standard(datatype.size, &t.bits) => {
                return Some(Self::Integer { signed: t.signed });
            }
            _ if *datatype == Datatype::f32(little) => return Some(Self::F32),
            _ if *datatype == Datatype::f64(little) => return Some(Self::F64),
            _ if let Some(narrow) = common_type([datatype; 2]) => {
                return Some(Self::Narrow(Box::new((Self::of(&narrow)?, to(&narrow)?))));
            }
            Class::Integer(t) => t.bits.precision <= WIDE_MANTISSA.into(),
            Class::Float(t) => fits(t, WIDE_EXPONENT, WIDE_MANTISSA),
            _ => false,
        };
        let wide = Class::Float(Float::ieee(WIDE_EXPONENT, WIDE_MANTISSA, little));
        Some(Self::Wide(to(&Datatype { size: 32, class: wide }).filter(|_| is_exact)?.into()))
    }

    #[inline(always)]
    pub(super) fn read(&self, bytes: &[u8]) -> Result<Number> {
        let word = || match *bytes {
            [a] => a.into(),
            [a, b] => u16::from_le_bytes([a, b]).into(),
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            _ => u64::from_le_bytes(bytes.first_chunk().copied().unwrap_or_default()),
        };
        Ok(match self {
            Self::Integer { signed: false } => Number::Integer(word().into()),
            Self::Integer { signed: true } => {
                let unused = 64 - 8 * bytes.len();
                Number::Integer(((word() << unused).cast_signed() >> unused).into())
            }
            Self::F32 => Number::Float(f32::from_bits(word() as u32).into()),
            Self::F64 => Number::Float(f64::from_bits(word())),
            Self::Narrow(through) => read_through(bytes, &through.1, Some(&through.0))?,
            Self::Wide(conversion) => read_through(bytes, conversion, None)?,
        })
    }
}

fn read_through(bytes: &[u8], conversion: &Conversion, narrow: Option<&Format>) -> Result<Number> {
    let converted = &mut [0; 32][..conversion.to().size];
    conversion.run(bytes, converted, &mut &Arena::new(), &mut Arena::new())?;
    if let Some(format) = narrow {
        return format.read(converted);
    }
    let bits = BigUint::from_bytes_le(converted);
    let (sign, unit) = if bits.bit(255) { (Sign::Minus, -1.0) } else { (Sign::Plus, 1.0) };
    let highest = (1 << WIDE_EXPONENT) - 1;
    let exponent = i64::try_from(&bits >> WIDE_MANTISSA).unwrap_or(0) & highest;
    let mut mantissa = bits % (BigUint::from(1u8) << WIDE_MANTISSA);
    Ok(match (exponent, mantissa.bits()) {
        (0, 0) => Number::Float(0.0 * unit),
        (_, 0) if exponent == highest => Number::Float(f64::INFINITY * unit),
        _ if exponent == highest => Number::Float(f64::NAN),
        _ => {
            mantissa.set_bit(WIDE_MANTISSA.into(), exponent > 0);
            let power = exponent.max(1) - WIDE_BIAS - i64::from(WIDE_MANTISSA);
            Number::Wide(Box::new((BigInt::from_biguint(sign, mantissa), power)))
        }
    })
}

impl Number {
    pub(super) fn value(&self) -> Value {
        match self {
            Self::Integer(value) => Value::Integer(*value),
            Self::Float(value) => Value::Float(*value),
            Self::Wide(wide) => {
                let (leading, power) = leading(&wide.0);
                Value::Float(scaled(leading, power + wide.1))
            }
        }
    }

    /// The value as an integer times a power of two, or the float if it is not finite.
    fn exact(&self) -> Result<(BigInt, i64), f64> {
        match *self {
            Self::Integer(value) => Ok((value.into(), 0)),
            Self::Wide(ref wide) => Ok((**wide).clone()),
            Self::Float(value) if !value.is_finite() => Err(value),
            Self::Float(value) => {
                let bits = value.to_bits().cast_signed();
                let exponent = bits >> 52 & 0x7ff;
                let mantissa = bits & ((1 << 52) - 1) | i64::from(exponent > 0) << 52;
                Ok(((if bits < 0 { -mantissa } else { mantissa }).into(), exponent.max(1) - 1075))
            }
        }
    }
}

/// An integer as a float times a power of two.
fn leading(integer: &BigInt) -> (f64, i64) {
    let dropped = integer.bits().saturating_sub(100);
    (i128::try_from(integer >> dropped).unwrap_or(0) as f64, dropped as i64)
}

fn scaled(value: f64, power: i64) -> f64 {
    // In two steps, since the factor alone may be out of range where the product is not.
    let power = power.clamp(-2000, 2000) as i32;
    value * 2f64.powi(power / 2) * 2f64.powi(power - power / 2)
}

/// How far apart two numbers of certain types may be.
#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    /// Negative if there is none.
    absolute: f64,
    relative: f64,
    distinguish_nans: bool,
}

impl Tolerance {
    pub(super) const NONE: Self = Self { absolute: -1.0, relative: -1.0, distinguish_nans: false };

    pub(super) fn new(options: &Options, types: [&Datatype; 2]) -> Self {
        let floats = types.iter().filter(|datatype| matches!(datatype.class, Class::Float(_)));
        let epsilon = match floats.map(|datatype| datatype.size).max() {
            Some(..=4) if options.system_epsilon => f32::EPSILON.into(),
            Some(_) if options.system_epsilon => f64::EPSILON,
            _ => -1.0,
        };
        Self {
            absolute: options.absolute.unwrap_or(-1.0).max(epsilon),
            relative: options.relative.unwrap_or(-1.0),
            distinguish_nans: options.distinguish_nans,
        }
    }

    /// The gap between two numbers, if they count as different.
    #[inline(always)]
    pub(super) fn judge(&self, first: &Number, second: &Number) -> Option<Gap> {
        match (first, second) {
            (&Number::Float(a), &Number::Float(b)) => self.judge_floats(a, b),
            (&Number::Integer(a), &Number::Integer(b)) => {
                let distance = a.abs_diff(b) as u64;
                // Integers of 64 bits and either sign may be 65 bits apart.
                let is_far = a.abs_diff(b) > u64::MAX.into();
                if is_far || distance >> f64::MANTISSA_DIGITS != 0 {
                    return self.judge_exactly(first, second);
                }
                let absolute = distance as f64;
                let relative = absolute / a.unsigned_abs() as u64 as f64;
                (distance > 0).then_some(Gap { absolute, relative }).filter(|gap| self.rejects(gap))
            }
            _ => self.judge_exactly(first, second),
        }
    }

    #[inline(always)]
    fn judge_floats(&self, a: f64, b: f64) -> Option<Gap> {
        let absolute = (a - b).abs();
        if absolute <= self.absolute || a.to_bits() == b.to_bits() {
            return None;
        }
        if a.is_nan() && b.is_nan() && !self.distinguish_nans {
            return None;
        }
        let relative = match absolute {
            0.0 => 0.0,
            f64::INFINITY if a.is_finite() => (1.0 - b / a).abs(),
            f64::INFINITY => absolute,
            _ => absolute / a.abs(),
        };
        Some(Gap { absolute, relative }).filter(|gap| self.rejects(gap))
    }

    #[inline(always)]
    fn rejects(&self, gap: &Gap) -> bool {
        !(gap.absolute <= self.absolute || gap.relative <= self.relative)
    }

    fn judge_exactly(&self, first: &Number, second: &Number) -> Option<Gap> {
        let (a, b) = match (first.exact(), second.exact()) {
            (Ok(a), Ok(b)) => (a, b),
            (a, b) => return self.judge_floats(a.err().unwrap_or(1.0), b.err().unwrap_or(1.0)),
        };
        let subtract = |a: &(BigInt, i64), b: &(BigInt, i64)| {
            let power = a.1.min(b.1);
            ((&a.0 << (a.1 - power)) - (&b.0 << (b.1 - power)), power)
        };
        let (distance, power) = subtract(&a, &b);
        let distance = (BigInt::from(distance.into_parts().1), power);
        let allowed = Number::Float(self.absolute.max(0.0)).exact().unwrap_or_default();
        if subtract(&distance, &allowed).0.sign() != Sign::Plus {
            return None;
        }
        let ((gap, gap_power), (base, base_power)) = (leading(&distance.0), leading(&a.0));
        let relative = scaled(gap / base.abs(), gap_power + power - base_power - a.1).max(SMALLEST);
        let absolute = scaled(gap, gap_power + power).max(SMALLEST);
        (relative > self.relative).then_some(Gap { absolute, relative })
    }
}
