//! Floats of up to four bytes in any layout, such as FP8 and those of the N-bit filter.
//!
//! An `f64` holds each of their values as a normal number, so they are converted by way of one.

use h5x_format::{ByteOrder, Float, Normalization};
use multiversion::multiversion;

use super::number::{Kind, NumberFormat};

const DOUBLE_MANTISSA: u32 = 52;
const DOUBLE_BIAS: u64 = 1023;

#[derive(Clone, Copy)]
pub(super) struct ShortFloat {
    size: u8,
    is_big_endian: bool,
    sign_position: u8,
    exponent_position: u8,
    exponent_bits: u8,
    mantissa_position: u8,
    mantissa_bits: u8,
    bias: u16,
}

impl ShortFloat {
    pub(super) fn of(format: &NumberFormat) -> Option<Self> {
        let Kind::Float(float @ Float { bits, exponent_bits, mantissa_bits, .. }) = format.kind
        else {
            return None;
        };
        let is_short = format.size <= 4
            && bits.order != ByteOrder::Vax
            && float.normalization == Normalization::Implied
            && !(bits.low_padding || bits.high_padding || float.inner_padding)
            && (2..=8).contains(&exponent_bits)
            && float.exponent_bias <= 512
            && (1..32 - exponent_bits).contains(&mantissa_bits);
        is_short.then_some(Self {
            size: format.size as u8,
            is_big_endian: bits.order == ByteOrder::Big,
            sign_position: float.sign_position,
            exponent_position: float.exponent_position,
            exponent_bits,
            mantissa_position: float.mantissa_position,
            mantissa_bits,
            bias: float.exponent_bias as u16,
        })
    }

    pub(super) fn size(self) -> usize {
        self.size.into()
    }

    /// Turns packed floats into the machine's `f64`.
    pub(super) fn widen(self, source: &[u8], target: &mut [u8]) {
        [widen::<1>, widen::<2>, widen::<3>, widen::<4>][self.size() - 1](self, source, target);
    }

    /// The reverse, which rounds to even, and says whether no finite value became infinite.
    pub(super) fn narrow(self, source: &[u8], target: &mut [u8]) -> bool {
        [narrow::<1>, narrow::<2>, narrow::<3>, narrow::<4>][self.size() - 1](self, source, target)
    }

    #[inline(always)]
    fn mantissa_mask(self) -> u32 {
        (1 << self.mantissa_bits) - 1
    }

    /// The exponent of infinities and NaNs.
    #[inline(always)]
    fn special(self) -> u32 {
        (1 << self.exponent_bits) - 1
    }

    /// The mantissa bits that only an `f64` has.
    #[inline(always)]
    fn dropped(self) -> u32 {
        DOUBLE_MANTISSA - u32::from(self.mantissa_bits)
    }

    /// What moves an exponent to the bias of an `f64`, in its place there.
    #[inline(always)]
    fn rebias(self) -> u64 {
        (DOUBLE_BIAS - u64::from(self.bias)) << DOUBLE_MANTISSA
    }

    /// The bits of the smallest normal number, as an `f64`.
    #[inline(always)]
    fn smallest_normal(self) -> u64 {
        self.rebias() + (1 << DOUBLE_MANTISSA)
    }

    /// The power of two whose last bit, as an `f64`, is worth the smallest subnormal number.
    #[inline(always)]
    fn subnormal_anchor(self) -> f64 {
        f64::from_bits(self.smallest_normal() + (u64::from(self.dropped()) << DOUBLE_MANTISSA))
    }

    #[inline(always)]
    fn to_f64(self, raw: u32) -> f64 {
        let exponent = raw >> self.exponent_position & self.special();
        let mantissa = u64::from(raw >> self.mantissa_position & self.mantissa_mask());
        let anchor = self.subnormal_anchor();
        let subnormal = (f64::from_bits(anchor.to_bits() + mantissa) - anchor).to_bits();
        let normal =
            self.rebias() + (u64::from(exponent) << DOUBLE_MANTISSA | mantissa << self.dropped());
        let special = if mantissa == 0 { f64::INFINITY.to_bits() } else { u64::MAX >> 1 };
        let finite = if exponent == 0 { subnormal } else { normal };
        let magnitude = if exponent == self.special() { special } else { finite };
        f64::from_bits(u64::from(raw >> self.sign_position & 1) << 63 | magnitude)
    }

    #[inline(always)]
    fn nearest(self, value: f64) -> (u32, bool) {
        let (bits, anchor, dropped) =
            (value.abs().to_bits(), self.subnormal_anchor(), self.dropped());
        // The exponent and mantissa as one number, so that rounding carries from one to the other.
        let subnormal = (value.abs() + anchor).to_bits().wrapping_sub(anchor.to_bits());
        let half = (1 << (dropped - 1)) - 1 + (bits >> dropped & 1);
        let normal = (bits + half).wrapping_sub(self.rebias()) >> dropped;
        let rounded = if bits < self.smallest_normal() { subnormal } else { normal };
        let infinite = u64::from(self.special()) << self.mantissa_bits;
        let payload = if value.is_nan() { self.mantissa_mask() } else { 0 };
        let magnitude = rounded.min(infinite) as u32 | payload;
        let raw = ((value.to_bits() >> 63) as u32) << self.sign_position
            | magnitude >> self.mantissa_bits << self.exponent_position
            | (magnitude & self.mantissa_mask()) << self.mantissa_position;
        (raw, (rounded < infinite) | !value.is_finite())
    }

    /// Turns `N` little-endian bytes into this format's order, or back.
    #[inline(always)]
    fn reorder<const N: usize>(self, raw: u32) -> u32 {
        if self.is_big_endian { raw.swap_bytes() >> (32 - 8 * N) } else { raw }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn widen<const N: usize>(format: ShortFloat, source: &[u8], target: &mut [u8]) {
    for (source, target) in source.as_chunks::<N>().0.iter().zip(target.as_chunks_mut().0) {
        let mut raw = [0; 4];
        raw[..N].copy_from_slice(source);
        *target = format.to_f64(format.reorder::<N>(u32::from_le_bytes(raw))).to_ne_bytes();
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn narrow<const N: usize>(format: ShortFloat, source: &[u8], target: &mut [u8]) -> bool {
    let mut fitted = true;
    for (source, target) in source.as_chunks().0.iter().zip(target.as_chunks_mut::<N>().0) {
        let (raw, fits) = format.nearest(f64::from_ne_bytes(*source));
        target.copy_from_slice(&format.reorder::<N>(raw).to_le_bytes()[..N]);
        fitted &= fits;
    }
    fitted
}
