//! Unsigned integers wide enough for the bits of an element.

use std::fmt::Display;
use std::ops::{Add, BitAnd, BitOr, BitXor, Sub};

use num_bigint::BigUint;

/// `u128` serves elements of up to 16 bytes, and `BigUint` the rest.
pub(super) trait Magnitude:
    Clone
    + Ord
    + Display
    + From<u64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
    fn from_little_endian(bytes: &[u8]) -> Self;
    fn to_little_endian(&self, bytes: &mut [u8]);
    /// The number whose lowest `count` bits are set.
    fn ones(count: u64) -> Self;
    fn up(&self, bits: u64) -> Self;
    fn down(&self, bits: u64) -> Self;
    fn bit_length(&self) -> u64;
    /// The number of zeros below the lowest set bit, of which there must be one.
    fn low_zeros(&self) -> u64;
    fn low_u64(&self) -> u64;

    #[inline]
    fn field(&self, position: impl Into<u64>, width: impl Into<u64>) -> Self {
        self.down(position.into()) & Self::ones(width.into())
    }

    #[inline]
    fn is_set(&self, position: u64) -> bool {
        self.down(position).low_u64() & 1 != 0
    }

    #[inline]
    fn is_zero(&self) -> bool {
        self.bit_length() == 0
    }
}

impl Magnitude for u128 {
    #[inline]
    fn from_little_endian(bytes: &[u8]) -> Self {
        let (words, rest) = bytes.as_chunks::<4>();
        let high = rest.iter().rev().fold(0, |value, &byte| value << 8 | Self::from(byte));
        words.iter().rev().fold(high, |value, &w| value << 32 | Self::from(u32::from_le_bytes(w)))
    }

    #[inline]
    fn to_little_endian(&self, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.to_le_bytes()[..bytes.len()]);
    }

    #[inline]
    fn ones(count: u64) -> Self {
        !Self::MAX.up(count)
    }

    #[inline]
    fn up(&self, bits: u64) -> Self {
        if bits < 128 { self << bits } else { 0 }
    }

    #[inline]
    fn down(&self, bits: u64) -> Self {
        if bits < 128 { self >> bits } else { 0 }
    }

    #[inline]
    fn bit_length(&self) -> u64 {
        (128 - self.leading_zeros()).into()
    }

    #[inline]
    fn low_zeros(&self) -> u64 {
        self.trailing_zeros().into()
    }

    #[inline]
    fn low_u64(&self) -> u64 {
        *self as u64
    }
}

impl Magnitude for BigUint {
    fn from_little_endian(bytes: &[u8]) -> Self {
        Self::from_bytes_le(bytes)
    }

    fn to_little_endian(&self, bytes: &mut [u8]) {
        let digits = self.to_bytes_le().into_iter().chain(std::iter::repeat(0));
        bytes.iter_mut().zip(digits).for_each(|(byte, digit)| *byte = digit);
    }

    fn ones(count: u64) -> Self {
        (Self::from(1u8) << count) - 1u8
    }

    fn up(&self, bits: u64) -> Self {
        self << bits
    }

    fn down(&self, bits: u64) -> Self {
        self >> bits
    }

    fn bit_length(&self) -> u64 {
        self.bits()
    }

    fn low_zeros(&self) -> u64 {
        self.trailing_zeros().unwrap_or(0)
    }

    fn low_u64(&self) -> u64 {
        self.iter_u64_digits().next().unwrap_or(0)
    }
}
