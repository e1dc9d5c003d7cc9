//! C's `printf` conversions for floating-point numbers.

use std::iter::repeat_n;
use std::str::FromStr;

use smallvec::SmallVec;

use super::decimal::{Finite, Magnitude, POWERS_OF_TEN, Real, eight_digits};
use super::put;

/// The largest width or precision. A `long double` has no more fractional digits than this.
const MAX_DIGITS: usize = 16_445;

type Digits = SmallVec<[u8; 40]>;

/// A `printf` format with exactly one floating-point conversion, such as `%.3f`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FloatFormat {
    before: String,
    after: String,
    /// What stands for the sign of a positive number.
    plus: Option<u8>,
    padding: Padding,
    /// The `#` flag: keep the point and trailing zeros.
    alternate: bool,
    width: usize,
    precision: Option<usize>,
    notation: Notation,
    uppercase: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Padding {
    Before,
    Zeros,
    After,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Notation {
    Scientific,
    Positional,
    General,
    Hexadecimal,
}

/// The text is not a format for one floating-point number.
#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a format for one floating-point number, such as %.3g")]
pub struct BadFloatFormat(String);

impl Default for FloatFormat {
    fn default() -> Self {
        Self::general(6)
    }
}

impl FromStr for FloatFormat {
    type Err = BadFloatFormat;

    fn from_str(text: &str) -> Result<Self, BadFloatFormat> {
        Self::parse(text).ok_or_else(|| BadFloatFormat(text.to_owned()))
    }
}

/// Splits off the text before the first conversion, and returns what follows its `%`.
fn literal(mut text: &str) -> (String, Option<&str>) {
    let mut literal = String::new();
    while let Some((plain, rest)) = text.split_once('%') {
        literal += plain;
        let Some(rest) = rest.strip_prefix('%') else { return (literal, Some(rest)) };
        literal.push('%');
        text = rest;
    }
    (literal + text, None)
}

fn take<'a>(text: &mut &'a str, set: &str) -> &'a str {
    let (taken, rest) = text.split_at(text.find(|c| !set.contains(c)).unwrap_or(text.len()));
    *text = rest;
    taken
}

fn take_number(text: &mut &str) -> Option<usize> {
    match take(text, "0123456789") {
        "" => Some(0),
        digits => digits.parse().ok().filter(|&number| number <= MAX_DIGITS),
    }
}

impl FloatFormat {
    /// `%.Ng`, where N is `precision`.
    pub(crate) fn general(precision: usize) -> Self {
        Self {
            before: String::new(),
            after: String::new(),
            plus: None,
            padding: Padding::Before,
            alternate: false,
            width: 0,
            precision: Some(precision),
            notation: Notation::General,
            uppercase: false,
        }
    }

    /// `%.Nf`, where N is `precision`.
    pub(crate) fn positional(precision: usize) -> Self {
        Self { notation: Notation::Positional, ..Self::general(precision) }
    }

    fn parse(text: &str) -> Option<Self> {
        let (before, rest) = literal(text);
        let mut rest = rest?;
        let flags = take(&mut rest, "-+ #0'");
        let width = take_number(&mut rest)?;
        let precision = match take(&mut rest, ".") {
            "" => None,
            "." => Some(take_number(&mut rest)?),
            _ => return None,
        };
        take(&mut rest, "lL");
        let (letter, rest) = rest.split_at_checked(1)?;
        let notation = match letter {
            "e" | "E" => Notation::Scientific,
            "f" | "F" => Notation::Positional,
            "g" | "G" => Notation::General,
            "a" | "A" => Notation::Hexadecimal,
            _ => return None,
        };
        let (after, None) = literal(rest) else { return None };
        let padding = match (flags.contains('-'), flags.contains('0')) {
            (true, _) => Padding::After,
            (false, true) => Padding::Zeros,
            (false, false) => Padding::Before,
        };
        Some(Self {
            before,
            after,
            plus: [b'+', b' '].into_iter().find(|sign| flags.as_bytes().contains(sign)),
            padding,
            alternate: flags.contains('#'),
            width,
            precision,
            notation,
            uppercase: letter.starts_with(char::is_uppercase),
        })
    }

    /// The format of the imaginary part that follows a real part in this format.
    pub(crate) fn imaginary(&self) -> Self {
        Self {
            before: String::new(),
            after: format!("{}i", self.after),
            plus: Some(b'+'),
            ..self.clone()
        }
    }

    /// The precision, if this is a bare `%g` that [`push_short`] can print.
    pub(crate) fn short_precision(&self) -> Option<usize> {
        self.precision.filter(|&count| (1..=8).contains(&count) && *self == Self::general(count))
    }

    pub(crate) fn push(&self, out: &mut Vec<u8>, real: Real) {
        out.extend_from_slice(self.before.as_bytes());
        let start = out.len();
        out.extend(if real.negative { Some(b'-') } else { self.plus });
        let mut zeros_at = None;
        match real.magnitude {
            Magnitude::Infinite => out.extend_from_slice(b"inf"),
            Magnitude::NotANumber => out.extend_from_slice(b"nan"),
            Magnitude::Finite(finite) => {
                if self.notation == Notation::Hexadecimal {
                    out.extend_from_slice(b"0x");
                }
                zeros_at = Some(out.len());
                self.push_finite(out, finite);
            }
        }
        if self.uppercase {
            out[start..].make_ascii_uppercase();
        }
        if let missing @ 1.. = self.width.saturating_sub(out.len() - start) {
            let (at, fill) = match (self.padding, zeros_at) {
                (Padding::After, _) => (out.len(), b' '),
                (Padding::Zeros, Some(at)) => (at, b'0'),
                _ => (start, b' '),
            };
            out.splice(at..at, repeat_n(fill, missing));
        }
        out.extend_from_slice(self.after.as_bytes());
    }

    fn push_finite(&self, out: &mut Vec<u8>, finite: Finite) {
        let precision = self.precision.unwrap_or(6);
        let mut digits = Digits::new();
        match self.notation {
            Notation::Hexadecimal => self.push_hexadecimal(out, finite),
            Notation::Positional => {
                finite.scaled(precision as i32, &mut digits);
                self.push_point(out, &digits, precision);
            }
            Notation::Scientific => {
                let power = finite.digits(precision + 1, &mut digits);
                self.push_point(out, &digits, precision);
                push_power(out, power);
            }
            Notation::General => {
                let count = precision.max(1);
                let power = finite.digits(count, &mut digits);
                let positional = (-4..count as i32).contains(&power);
                let mut fraction = (count as i32 - 1 - if positional { power } else { 0 }) as usize;
                while !self.alternate && fraction > 0 && digits.last() == Some(&b'0') {
                    digits.pop();
                    fraction -= 1;
                }
                self.push_point(out, &digits, fraction);
                if !positional {
                    push_power(out, power);
                }
            }
        }
    }

    /// Prints the digits so that `fraction` places follow the point.
    fn push_point(&self, out: &mut Vec<u8>, digits: &[u8], fraction: usize) {
        let (whole, rest) = digits.split_at(digits.len().saturating_sub(fraction));
        out.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
        if fraction > 0 || self.alternate {
            out.push(b'.');
        }
        out.extend(repeat_n(b'0', fraction - rest.len()));
        out.extend_from_slice(rest);
    }

    fn push_hexadecimal(&self, out: &mut Vec<u8>, finite: Finite) {
        // Sixteen hexadecimal places hold the 63 bits after the leading one.
        let exact = u128::from(finite.mantissa) << 1;
        let places = self.precision.unwrap_or(16 - (exact.trailing_zeros() as usize / 4).min(16));
        let dropped = 4 * 16usize.saturating_sub(places);
        let mut kept = exact >> dropped;
        kept += u128::from(2 * (exact - (kept << dropped)) + (kept & 1) > 1 << dropped);
        let digits = format!("{kept:x}{}", "0".repeat(places.saturating_sub(16)));
        self.push_point(out, digits.as_bytes(), places);
        let power = if finite.mantissa == 0 { 0 } else { finite.exponent + 63 };
        put!(out, format_args!("p{power:+}"));
    }
}

fn push_power(out: &mut Vec<u8>, power: i32) {
    out.extend_from_slice(if power < 0 { b"e-" } else { b"e+" });
    if power.abs() < 10 {
        out.push(b'0');
    }
    put!(out, power.abs());
}

/// `%.Ng` for a `precision` of 1 to 8, laid out in a register. Most dumps spend their time here.
#[inline]
pub(crate) fn push_short(out: &mut Vec<u8>, value: f64, precision: usize) {
    let real = Real::from(value);
    let quick = match real.magnitude {
        Magnitude::Finite(finite) => finite.quick_digits(precision),
        _ => None,
    };
    let Some((number, power)) = quick else {
        return FloatFormat::general(precision).push(out, real);
    };
    let digits = eight_digits(number * POWERS_OF_TEN[8 - precision]);
    let count = 8 - digits.leading_zeros() as usize / 8;
    let ascii = u128::from(digits | u64::from_le_bytes(*b"00000000"));
    let positional = (-4..precision as i32).contains(&power);
    let (text, length) = if positional && power < 0 {
        let lead = 1 + power.unsigned_abs() as usize;
        let zeros = u64::from_le_bytes(*b"0.000000") & ((1 << (8 * lead)) - 1);
        (u128::from(zeros) | ascii << (8 * lead), lead + count)
    } else {
        let whole = if positional { 1 + power as usize } else { 1 };
        let mask = (1 << (8 * whole)) - 1;
        let text = ascii & mask | u128::from(b'.') << (8 * whole) | (ascii & !mask) << 8;
        (text, if count > whole { count + 1 } else { whole })
    };
    let text = if real.negative { text << 8 | u128::from(b'-') } else { text };
    let end = out.len() + length + usize::from(real.negative);
    out.extend_from_slice(&text.to_le_bytes());
    out.truncate(end);
    if !positional {
        push_power(out, power);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn printed(format: &str, real: impl Into<Real>) -> String {
        let mut out = Vec::new();
        format.parse::<FloatFormat>().unwrap().push(&mut out, real.into());
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn conversions_match_c() {
        for (format, value, text) in [
            ("%g", 0.0, "0"),
            ("%g", -0.0, "-0"),
            ("%g", 123456.5, "123456"),
            ("%g", 123457.5, "123458"),
            ("%g", 999999.5, "1e+06"),
            ("%g", 1234565.0, "1.23456e+06"),
            ("%g", 0.0001, "0.0001"),
            ("%g", 0.00001, "1e-05"),
            ("%g", 5e-324, "4.94066e-324"),
            ("%g", -f64::NAN, "-nan"),
            ("%.15g", 1e-310, "9.99999999999997e-311"),
            ("%.20g", 0.1, "0.10000000000000000555"),
            ("%#g", 1.0, "1.00000"),
            ("%.0f", 2.5, "2"),
            ("%.3f", 0.0004, "0.000"),
            ("%f", 1e22, "10000000000000000000000.000000"),
            ("%+08.2f", 3.256, "+0003.26"),
            ("%-7.1lf|", 1.25, "1.2    |"),
            ("%06F", f64::INFINITY, "   INF"),
            ("%% % .2E%%", 1234.0, "%  1.23E+03%"),
            ("%a", 0.1, "0x1.999999999999ap-4"),
            ("%.1A", 1.5, "0X1.8P+0"),
            ("%a", 0.0, "0x0p+0"),
        ] {
            assert_eq!(printed(format, value), text, "{format}");
        }
    }

    #[test]
    fn extended_precision_keeps_its_range_and_digits() {
        let third = Real::from_extended(0x3ffd_aaaa_aaaa_aaaa_aaab);
        assert_eq!(printed("%.21Lg", third), "0.333333333333333333342");
        assert_eq!(
            printed("%Lg", Real::from_extended(0x7ffe_ffff_ffff_ffff_ffff)),
            "1.18973e+4932"
        );
        assert_eq!(printed("%Lg", Real::from_extended(1)), "3.6452e-4951");
        assert_eq!(printed("%Lg", Real::from_extended(0x3fff << 64 | 1)), "nan");
    }

    #[test]
    fn other_formats_are_refused() {
        for format in ["", "g", "%", "%d", "%s", "%n", "%g%g", "%*g", "%.99999999f", "%é"] {
            assert!(format.parse::<FloatFormat>().is_err(), "{format}");
        }
    }

    fn values() -> impl Strategy<Value = f64> {
        let ties = (any::<i32>(), 0..24).prop_map(|(n, shift)| f64::from(n >> shift) / 128.0);
        prop_oneof![any::<f64>(), any::<f32>().prop_map(f64::from), ties]
    }

    proptest! {
        #![proptest_config(Config { cases: 4000, rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn digits_match_the_standard_library(value in values(), places in 0..20usize) {
            let ours = printed(&format!("%.{places}e"), value);
            let (digits, power) = ours.split_once('e').unwrap();
            let ours = format!("{digits}e{}", power.parse::<i32>().unwrap());
            prop_assert_eq!(ours, format!("{value:.places$e}"));
            prop_assert_eq!(printed(&format!("%.{places}f"), value), format!("{value:.places$}"));
        }

        #[test]
        fn the_short_path_matches_the_general_one(value in values(), precision in 1..=8usize) {
            let mut short = Vec::new();
            push_short(&mut short, value, precision);
            prop_assert_eq!(short, printed(&format!("%.{precision}g"), value).into_bytes());
        }
    }
}
