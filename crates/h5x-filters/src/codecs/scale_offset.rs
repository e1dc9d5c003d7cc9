//! Scale-offset: a header with a bit width and the chunk's minimum, then each number's distance
//! from that minimum in that many bits, where all ones stands for the fill value. Floats are first
//! scaled by a power of ten. At full width, the numbers themselves follow, little-endian.
//!
//! The 20 parameters are the method, its factor, the number of elements, the type's class, size,
//! signedness and byte order, whether there is a fill value, and its little-endian bytes.

use std::ops::{Add, Div, Mul, Sub};

use h5x_format::{ByteOrder, Class};

use super::{Coder, Step, expect_elements, parameter, size_field, within};
use crate::bits::{BitReader, BitWriter, load, low_bits, store, take, take_array};
use crate::codec::ScaleOffset;
use crate::configure::ChunkInfo;
use crate::error::{FilterError, Result};
use crate::lenience;
use crate::scratch::{Buffer, Output, Workspace};

const DECIMAL_METHOD: u32 = 0;
const INTEGER_METHOD: u32 = 2;
const PARAMETER_COUNT: usize = 20;
/// The width in four bytes, the minimum's size in one, the minimum in eight, and padding.
const HEADER_SIZE: usize = 21;

pub(crate) fn parameters(options: ScaleOffset, chunk: &ChunkInfo<'_>) -> Result<Vec<u32>> {
    let size = chunk.datatype.size;
    let (is_float, signed, order) = match &chunk.datatype.class {
        Class::Integer(integer) => (false, integer.signed, integer.bits.order),
        Class::Float(float) if float.bits.order != ByteOrder::Vax => {
            (true, false, float.bits.order)
        }
        _ => return Err(FilterError::parameters("it needs integers or IEEE floats")),
    };
    let (method, factor) = match options {
        ScaleOffset::Integer { min_bits } => (INTEGER_METHOD, min_bits),
        ScaleOffset::Float { decimal_digits } => (DECIMAL_METHOD, decimal_digits.cast_unsigned()),
    };
    let big_endian = order == ByteOrder::Big;
    let fill = chunk.fill_value.filter(|fill| fill.len() == size && (1..=8).contains(&size));
    let fill = fill.map_or(0, |fill| load(fill, big_endian));

    let mut parameters = vec![method, factor, size_field(chunk.element_count())?];
    parameters.extend([is_float.into(), size_field(size)?, signed.into(), u32::from(big_endian)]);
    parameters.extend([1, fill as u32, (fill >> 32) as u32]);
    parameters.resize(PARAMETER_COUNT, 0);
    // libhdf5 accepts options that do not suit the type, and then skips the filter.
    if lenience::is_on() && matches!((is_float, size), (_, 4 | 8) | (false, 1 | 2)) {
        return Ok(parameters);
    }
    Packer::new(&parameters).map(|_| parameters)
}

pub(crate) fn options(parameters: &[u32]) -> Option<ScaleOffset> {
    match *parameters {
        [DECIMAL_METHOD, factor, ..] => {
            Some(ScaleOffset::Float { decimal_digits: factor.cast_signed() })
        }
        [INTEGER_METHOD, factor, ..] => {
            Some(ScaleOffset::Integer { min_bits: factor.cast_signed().max(0).cast_unsigned() })
        }
        _ => None,
    }
}

pub(crate) struct Packer {
    options: ScaleOffset,
    count: usize,
    size: usize,
    signed: bool,
    big_endian: bool,
    fill: Option<u64>,
}

/// Calls a method with the element size as a constant, and the [`Scale`] as its first argument.
macro_rules! with_scale {
    ($packer:ident.$method:ident($($argument:expr),*)) => {
        match ($packer.options, $packer.size) {
            (ScaleOffset::Float { decimal_digits: digits }, 4) => {
                $packer.$method::<4>(&Decimals::<f32>::new(digits, $packer.fill), $($argument),*)
            }
            (ScaleOffset::Float { decimal_digits: digits }, _) => {
                $packer.$method::<8>(&Decimals::<f64>::new(digits, $packer.fill), $($argument),*)
            }
            (_, 1) => $packer.$method::<1>(&Integers::new($packer), $($argument),*),
            (_, 2) => $packer.$method::<2>(&Integers::new($packer), $($argument),*),
            (_, 4) => $packer.$method::<4>(&Integers::new($packer), $($argument),*),
            _ => $packer.$method::<8>(&Integers::new($packer), $($argument),*),
        }
    };
}

impl Packer {
    pub(crate) fn new(parameters: &[u32]) -> Result<Self> {
        let refuse = |reason| Err(FilterError::parameters(reason));
        let (Some(options), &[_, _, count, is_float, size, signed, order, has_fill, ..]) =
            (options(parameters), parameters)
        else {
            return refuse("it supports only integers and decimal scaling");
        };
        match (options, is_float, size) {
            (ScaleOffset::Integer { min_bits }, 0, 1 | 2 | 4 | 8) => {
                within("the number of bits", min_bits, 0..=8 * size)?;
            }
            (ScaleOffset::Float { .. }, 1, 4 | 8) => {}
            (ScaleOffset::Integer { .. }, 1.., _) => return refuse("floats need decimal digits"),
            (ScaleOffset::Float { .. }, 0, _) => return refuse("integers have no decimal digits"),
            _ => return refuse("it needs integers of 1, 2, 4 or 8 bytes, or floats of 4 or 8"),
        }
        let word = |index| u64::from(parameter(parameters, index, 0));
        let fill = (has_fill == 1).then(|| (word(9) << 32 | word(8)) & low_bits(8 * size));
        let (count, size) = (count as usize, size as usize);
        Ok(Self { options, count, size, signed: signed != 0, big_endian: order != 0, fill })
    }

    fn full_width(&self) -> u32 {
        8 * self.size as u32
    }

    /// Asked for full width, the filter does nothing, and adds no header.
    fn is_idle(&self) -> bool {
        self.options == ScaleOffset::Integer { min_bits: self.full_width() }
    }

    /// Converts between the datatype's byte order and little-endian.
    fn copy_whole(&self, from: &[u8], to: &mut [u8]) {
        to.copy_from_slice(from);
        if self.big_endian {
            to.chunks_exact_mut(self.size).for_each(<[u8]>::reverse);
        }
    }

    /// Returns the width, the minimum and the length of what it wrote.
    fn pack<const N: usize>(
        &self,
        scale: &impl Scale,
        input: &[u8],
        out: &mut [u8],
    ) -> (u32, u64, usize) {
        let values = input.as_chunks::<N>().0.iter().map(|bytes| load(bytes, self.big_endian));
        let (minimum, range) = scale.range(values.clone().filter(|&value| !scale.is_fill(value)));
        let largest_code = range.saturating_add(self.fill.is_some().into());
        let mut width = u64::BITS - largest_code.leading_zeros();
        if let ScaleOffset::Integer { min_bits: min_bits @ 1.. } = self.options {
            // Where libhdf5 would cut off high bits, the chunk gets as many as it needs.
            width = if lenience::is_on() { min_bits } else { width.max(min_bits) };
        }
        if width >= self.full_width() {
            self.copy_whole(input, &mut out[..input.len()]);
            return (self.full_width(), 0, input.len());
        }
        let mut writer = BitWriter::new(out);
        for value in values {
            let code = if scale.is_fill(value) { u64::MAX } else { scale.code(value, minimum) };
            writer.write(code & low_bits(width), width);
        }
        (width, minimum, writer.finish_with_spare_bit())
    }

    fn unpack<const N: usize>(
        &self,
        scale: &impl Scale,
        (width, minimum): (u32, u64),
        mut reader: BitReader<'_>,
        out: &mut [u8],
    ) {
        for bytes in out.as_chunks_mut::<N>().0 {
            let code = reader.read(width);
            let fill = self.fill.filter(|_| code == low_bits(width));
            store(fill.unwrap_or(scale.value(code, minimum)), bytes, self.big_endian);
        }
    }
}

impl Coder for Packer {
    fn encode(&self, input: &[u8], out: &mut Buffer, _: &mut Workspace) -> Result<Step> {
        if self.is_idle() {
            return Ok(Step::Kept(input.len()));
        }
        expect_elements(input, self.count, self.size)?;
        let out = out.room(HEADER_SIZE + input.len() + 1 + BitWriter::SLACK)?;
        let (header, body) = out.split_at_mut(HEADER_SIZE);
        let (width, minimum, len) = with_scale!(self.pack(input, body));
        header.fill(0);
        header[..4].copy_from_slice(&width.to_le_bytes());
        header[4] = 8;
        header[5..13].copy_from_slice(&minimum.to_le_bytes());
        Ok(Step::Written(HEADER_SIZE + len))
    }

    fn decode(&self, mut input: &[u8], out: &mut Output<'_>, _: &mut Workspace) -> Result<Step> {
        if self.is_idle() {
            return Ok(Step::Kept(input.len()));
        }
        let width = u32::from_le_bytes(take_array(&mut input)?);
        let [minimum_size, minimum @ ..] = take_array::<{ HEADER_SIZE - 4 }>(&mut input)?;
        let minimum = load(&minimum[..usize::from(minimum_size).min(8)], false);
        if width > self.full_width() {
            return Err(FilterError::corrupt("the values are wider than their type"));
        }
        let reader = BitReader::new(input);
        reader.require(self.count as u64 * u64::from(width))?;
        let out = out.room(self.count as u64 * self.size as u64)?;
        if width == self.full_width() {
            self.copy_whole(take(&mut input, out.len())?, out);
        } else {
            with_scale!(self.unpack((width, minimum), reader, out));
        }
        Ok(Step::Written(out.len()))
    }
}

/// Maps the bits of numbers to small codes and back.
trait Scale {
    fn is_fill(&self, value: u64) -> bool;
    /// The minimum and the largest code, which is `u64::MAX` if some value has none.
    fn range(&self, values: impl Iterator<Item = u64>) -> (u64, u64);
    fn code(&self, value: u64, minimum: u64) -> u64;
    fn value(&self, code: u64, minimum: u64) -> u64;
}

struct Integers {
    /// Flipping it makes signed values sort as unsigned ones.
    sign_bit: u64,
    fill: Option<u64>,
}

impl Integers {
    fn new(packer: &Packer) -> Self {
        Self { sign_bit: u64::from(packer.signed) << (packer.full_width() - 1), fill: packer.fill }
    }
}

impl Scale for Integers {
    fn is_fill(&self, value: u64) -> bool {
        self.fill == Some(value)
    }

    fn range(&self, values: impl Iterator<Item = u64>) -> (u64, u64) {
        let biased = values.map(|value| value ^ self.sign_bit);
        let (low, high) =
            biased.fold((u64::MAX, 0), |(low, high), value| (low.min(value), high.max(value)));
        high.checked_sub(low).map_or((0, 0), |range| (low.wrapping_sub(self.sign_bit), range))
    }

    fn code(&self, value: u64, minimum: u64) -> u64 {
        value.wrapping_sub(minimum)
    }

    fn value(&self, code: u64, minimum: u64) -> u64 {
        code.wrapping_add(minimum)
    }
}

/// Arithmetic is done in the datatype's own precision, to round exactly as libhdf5 does.
trait Real:
    Copy
    + PartialOrd
    + Into<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    fn with_bits(bits: u64) -> Self;
    fn bits(self) -> u64;
    fn from_code(code: u64) -> Self;
    fn power_of_ten(exponent: i32) -> Self;
}

macro_rules! real {
    ($float:ty, $bits:ty) => {
        impl Real for $float {
            fn with_bits(bits: u64) -> Self {
                Self::from_bits(bits as $bits)
            }
            fn bits(self) -> u64 {
                self.to_bits().into()
            }
            fn from_code(code: u64) -> Self {
                code.cast_signed() as Self
            }
            fn power_of_ten(exponent: i32) -> Self {
                Self::powf(10.0, exponent as Self)
            }
        }
    };
}
real!(f32, u32);
real!(f64, u64);

struct Decimals<F> {
    factor: F,
    /// The value of the last digit.
    step: f64,
    fill: Option<u64>,
}

impl<F: Real> Decimals<F> {
    fn new(digits: i32, fill: Option<u64>) -> Self {
        let step = F::power_of_ten(digits.saturating_neg()).into();
        Self { factor: F::power_of_ten(digits), step, fill }
    }

    fn distance(&self, value: u64, minimum: u64) -> f64 {
        (F::with_bits(value) * self.factor - F::with_bits(minimum) * self.factor).into()
    }
}

impl<F: Real> Scale for Decimals<F> {
    fn is_fill(&self, value: u64) -> bool {
        self.fill.is_some_and(|fill| {
            value == fill || (F::with_bits(value) - F::with_bits(fill)).into().abs() < self.step
        })
    }

    fn range(&self, mut values: impl Iterator<Item = u64>) -> (u64, u64) {
        let first = F::with_bits(values.next().unwrap_or(0));
        let (mut low, mut high, mut has_nan) = (first, first, false);
        for value in values.map(F::with_bits) {
            has_nan |= value.into().is_nan();
            low = if value < low { value } else { low };
            high = if value > high { value } else { high };
        }
        let (low, high) = (low.bits(), high.bits());
        // A chunk with a NaN or an infinity is stored whole.
        let scalable = !has_nan && self.distance(high, low).is_finite() && self.factor.into() > 0.0;
        (low, if scalable { self.code(high, low) } else { u64::MAX })
    }

    fn code(&self, value: u64, minimum: u64) -> u64 {
        // For what is not negative this is `round`, which would be a call for each value.
        (self.distance(value, minimum) + 0.5f64.next_down()) as u64
    }

    fn value(&self, code: u64, minimum: u64) -> u64 {
        (F::from_code(code) / self.factor + F::with_bits(minimum)).bits()
    }
}
