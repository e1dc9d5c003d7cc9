//! Numbers as text that reads back exactly.

use num_bigint::BigUint;

use super::element::integer;

/// So many digits tell all floats of quadruple precision apart.
const QUADRUPLE_DIGITS: f64 = 36.0;

/// How a format spells NaN, infinity and negative infinity.
pub(super) type Specials = [&'static str; 3];

#[inline]
pub(super) fn push_index(out: &mut Vec<u8>, index: u64) {
    out.extend_from_slice(itoa::Buffer::new().format(index).as_bytes());
}

#[inline]
pub(super) fn push_integer(out: &mut Vec<u8>, bytes: &[u8], signed: bool) {
    let (number, mut buffer) = (integer(bytes, signed), itoa::Buffer::new());
    let text = match (bytes.len() > 8, signed) {
        (false, false) => buffer.format(number as u64),
        (false, true) => buffer.format(number as i64),
        (true, false) => buffer.format(number.cast_unsigned()),
        (true, true) => buffer.format(number),
    };
    out.extend_from_slice(text.as_bytes());
}

/// Pushes a float of single, double or quadruple precision.
#[inline]
pub(super) fn push_float(out: &mut Vec<u8>, bytes: &[u8], specials: &Specials) {
    let (bits, mut buffer) = (integer(bytes, false).cast_unsigned(), zmij::Buffer::new());
    let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits as u64));
    let text = match bytes.len() {
        4 if single.is_finite() => buffer.format_finite(single),
        4 => special(specials, single.is_nan(), single < 0.0),
        8 if double.is_finite() => buffer.format_finite(double),
        8 => special(specials, double.is_nan(), double < 0.0),
        _ => return out.extend_from_slice(quadruple(bits, specials).as_bytes()),
    };
    out.extend_from_slice(text.as_bytes());
}

fn special(specials: &Specials, is_nan: bool, is_negative: bool) -> &'static str {
    specials[if is_nan { 0 } else { 1 + usize::from(is_negative) }]
}

#[cold]
fn quadruple(bits: u128, specials: &Specials) -> String {
    const FRACTION_BITS: i32 = 112;
    const BIAS: i32 = 16383;
    let sign = if bits >> 127 == 1 { "-" } else { "" };
    let fraction = bits & ((1 << FRACTION_BITS) - 1);
    let (mantissa, exponent) = match (bits >> FRACTION_BITS) as i32 & 0x7fff {
        0x7fff => return special(specials, fraction != 0, !sign.is_empty()).to_owned(),
        0 if fraction == 0 => return format!("{sign}0.0"),
        0 => (fraction, 1 - BIAS - FRACTION_BITS),
        stored => (fraction | 1 << FRACTION_BITS, stored - BIAS - FRACTION_BITS),
    };
    let magnitude = f64::from(mantissa.ilog2() as i32 + exponent) * std::f64::consts::LOG10_2;
    let scale = (QUADRUPLE_DIGITS - magnitude).floor() as i32;
    let power = |tens: i32, twos: i32| BigUint::from(10u8).pow(tens.max(0) as u32) << twos.max(0);
    let divisor = power(-scale, -exponent);
    let digits = ((power(scale, exponent) * mantissa + (&divisor >> 1u8)) / divisor).to_string();
    let (first, rest) = digits.split_at(1);
    format!("{sign}{first}.{:0<1}e{}", rest.trim_end_matches('0'), rest.len() as i32 - scale)
}

pub(super) fn push_hexadecimal(out: &mut Vec<u8>, bytes: &[u8]) {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    out.extend(digits.map(|digit| b"0123456789abcdef"[usize::from(digit)]));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quadruple_precision_keeps_its_digits() {
        for (bits, text) in [
            (0x3fff << 112, "1.0e0"),
            (0xc000_4000 << 96, "-2.5e0"),
            (0x3fff << 112 | 1, "1.000000000000000000000000000000000193e0"),
            (1, "6.47517511943802511092443895822764655e-4966"),
            (0xffff << 112, "-inf"),
        ] {
            assert_eq!(quadruple(bits, &["nan", "inf", "-inf"]), text);
        }
    }
}
