//! Correctly rounded decimal digits of binary floating-point numbers.

use num_bigint::BigUint;

/// Any value of a C `double` or x87 `long double`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Real {
    pub(crate) negative: bool,
    pub(crate) magnitude: Magnitude,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Magnitude {
    Finite(Finite),
    Infinite,
    NotANumber,
}

/// `mantissa * 2^exponent`, where the mantissa is zero or has its top bit set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Finite {
    pub(crate) mantissa: u64,
    pub(crate) exponent: i32,
}

impl From<f64> for Real {
    #[inline]
    fn from(value: f64) -> Self {
        let bits = value.to_bits();
        let fraction = bits & ((1 << 52) - 1);
        let magnitude = match (bits >> 52) as i32 & 0x7ff {
            0x7ff if fraction == 0 => Magnitude::Infinite,
            0x7ff => Magnitude::NotANumber,
            0 => Magnitude::Finite(Finite::new(fraction, -1074)),
            biased => Magnitude::Finite(Finite {
                mantissa: bits << 11 | 1 << 63,
                exponent: biased - 1086,
            }),
        };
        Self { negative: value.is_sign_negative(), magnitude }
    }
}

impl Real {
    /// Reads the low 80 bits as an x87 extended-precision number.
    pub(crate) fn from_extended(bits: u128) -> Self {
        let mantissa = bits as u64;
        let magnitude = match (bits >> 64) as i32 & 0x7fff {
            // The processor rejects a number whose leading bit is stored as zero.
            1.. if mantissa >> 63 == 0 => Magnitude::NotANumber,
            0x7fff if mantissa << 1 == 0 => Magnitude::Infinite,
            0x7fff => Magnitude::NotANumber,
            biased => Magnitude::Finite(Finite::new(mantissa, biased.max(1) - 16446)),
        };
        Self { negative: bits >> 79 & 1 == 1, magnitude }
    }
}

const fn powers<const N: usize>(base: u64) -> [u64; N] {
    let mut table = [1; N];
    let mut n = 1;
    while n < N {
        table[n] = table[n - 1] * base;
        n += 1;
    }
    table
}

const POWERS_OF_FIVE: [u64; 28] = powers(5);
pub(crate) const POWERS_OF_TEN: [u64; 19] = powers(10);

/// Each is within 4e-14 of the true power, relatively.
static ROUGH_POWERS_OF_TEN: [f64; 309] = {
    let mut table = [1.0; 309];
    let mut n = 1;
    while n < table.len() {
        table[n] = table[n - 1] * 10.0;
        n += 1;
    }
    table
};

impl Finite {
    fn new(mantissa: u64, exponent: i32) -> Self {
        let shift = mantissa.leading_zeros() % 64;
        Self { mantissa: mantissa << shift, exponent: exponent - shift as i32 }
    }

    /// The power of ten of the first digit, or one less.
    #[inline]
    fn estimated_power(self) -> i32 {
        const LOG10_OF_2: i64 = 1_292_913_986;
        (((i64::from(self.exponent) + 63) * LOG10_OF_2) >> 32) as i32
    }

    /// The first `count` digits as a number, and the power of ten of the first, if machine
    /// arithmetic can decide them.
    #[inline]
    pub(crate) fn quick_digits(self, count: usize) -> Option<(u64, i32)> {
        let limit = *POWERS_OF_TEN.get(count)?;
        if self.mantissa == 0 {
            return Some((0, 0));
        }
        let mut power = self.estimated_power();
        loop {
            let digits = self.quick_scaled(count as i32 - 1 - power)?;
            if digits < limit {
                return Some((digits, power));
            }
            power += 1;
        }
    }

    /// The first `count` digits as text, and the power of ten of the first.
    pub(crate) fn digits(self, count: usize, text: &mut impl Extend<u8>) -> i32 {
        if self.mantissa == 0 {
            text.extend(std::iter::repeat_n(b'0', count));
            return 0;
        }
        if let Some((digits, power)) = self.quick_digits(count) {
            text.extend(itoa::Buffer::new().format(digits).bytes());
            return power;
        }
        let mut power = self.estimated_power();
        loop {
            let digits = self.exact_scaled(count as i32 - 1 - power).to_string();
            if digits.len() <= count {
                text.extend(digits.bytes());
                return power;
            }
            power += 1;
        }
    }

    /// The digits of the integer nearest to `self * 10^scale`.
    pub(crate) fn scaled(self, scale: i32, text: &mut impl Extend<u8>) {
        match self.quick_scaled(scale) {
            Some(digits) => text.extend(itoa::Buffer::new().format(digits).bytes()),
            None => text.extend(self.exact_scaled(scale).to_string().bytes()),
        }
    }

    #[inline]
    fn quick_scaled(self, scale: i32) -> Option<u64> {
        let Some(&five) = POWERS_OF_FIVE.get(scale as usize) else {
            return self.rough_scaled(scale);
        };
        let product = u128::from(self.mantissa) * u128::from(five);
        let shift = u32::try_from(-self.exponent - scale).ok().filter(|s| (1..128).contains(s))?;
        let whole = u64::try_from(product >> shift).ok()?;
        // The odd bit tips an exact half upward, so that ties go to the even neighbour.
        let rest = product << (128 - shift) | u128::from(whole & 1);
        whole.checked_add(u64::from(rest > 1 << 127))
    }

    /// Scales in floating point, and trusts the result only when it is far from a tie.
    fn rough_scaled(self, scale: i32) -> Option<u64> {
        let biased = u64::try_from(self.exponent + 1023).ok().filter(|e| (1..1980).contains(e))?;
        let value = self.mantissa as f64 * f64::from_bits(biased << 52);
        let power = ROUGH_POWERS_OF_TEN.get(scale.unsigned_abs() as usize)?;
        let scaled = if scale < 0 { value / power } else { value * power };
        let nearest = (scaled + 0.5) as u64;
        (scaled < 1e10 && (scaled - nearest as f64).abs() < 0.499).then_some(nearest)
    }

    #[cold]
    fn exact_scaled(self, scale: i32) -> BigUint {
        let factor = |sign: i32| {
            let fives = BigUint::from(5u8).pow((sign * scale).max(0).unsigned_abs());
            fives << (sign * (self.exponent + scale)).max(0).unsigned_abs()
        };
        let (numerator, denominator) = (factor(1) * self.mantissa, factor(-1));
        let whole = &numerator / &denominator;
        let odd = u8::from(whole.bit(0));
        let round_up = (numerator - &whole * &denominator) * 2u8 + odd > denominator;
        whole + u8::from(round_up)
    }
}

/// The eight decimal digits of a number below 10^8, one to a byte, the first in the lowest.
#[inline]
pub(crate) fn eight_digits(number: u64) -> u64 {
    // Each step divides all lanes at once by multiplying with a reciprocal.
    let quads = (number / 10_000) | (number % 10_000) << 32;
    let hundreds = ((quads * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let pairs = hundreds | (quads - hundreds * 100) << 16;
    let tens = ((pairs * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | (pairs - tens * 10) << 8
}
