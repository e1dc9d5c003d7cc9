//! Helpers for bytes, and cursors over bits packed from each byte's most significant end.

use crate::error::{FilterError, Result};

/// Takes `len` bytes off the front of `input`.
pub(crate) fn take<'a>(input: &mut &'a [u8], len: usize) -> Result<&'a [u8]> {
    input.split_off(..len).ok_or_else(FilterError::truncated)
}

/// Takes `N` bytes off the front of `input`.
pub(crate) fn take_array<const N: usize>(input: &mut &[u8]) -> Result<[u8; N]> {
    let (bytes, rest) = input.split_first_chunk().ok_or_else(FilterError::truncated)?;
    *input = rest;
    Ok(*bytes)
}

/// The integer in up to eight bytes.
#[inline(always)]
pub(crate) fn load(bytes: &[u8], big_endian: bool) -> u64 {
    let mut word = [0; 8];
    word[..bytes.len()].copy_from_slice(bytes);
    let word = u64::from_le_bytes(word);
    if big_endian { word.swap_bytes() >> (64 - 8 * bytes.len()) } else { word }
}

/// The inverse of [`load`].
#[inline(always)]
pub(crate) fn store(value: u64, bytes: &mut [u8], big_endian: bool) {
    let word = if big_endian { (value << (64 - 8 * bytes.len())).swap_bytes() } else { value };
    bytes.copy_from_slice(&word.to_le_bytes()[..bytes.len()]);
}

/// The number of bytes at the start of `later` that `earlier`, which is no shorter, has too.
#[inline(always)]
pub(crate) fn common_prefix(earlier: &[u8], later: &[u8]) -> usize {
    let mut len = 0;
    for (&a, &b) in earlier.as_chunks().0.iter().zip(later.as_chunks().0) {
        let difference = u64::from_le_bytes(a) ^ u64::from_le_bytes(b);
        if difference != 0 {
            return len + difference.trailing_zeros() as usize / 8;
        }
        len += 8;
    }
    len + earlier[len..].iter().zip(&later[len..]).take_while(|(a, b)| a == b).count()
}

/// 2^64 over the golden ratio. Multiplying by it mixes bits upwards.
pub(crate) const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// A word whose lowest `width` bits are set.
#[inline(always)]
pub(crate) fn low_bits(width: u32) -> u64 {
    !u64::MAX.unbounded_shl(width)
}

/// The most bits that one unaligned word is sure to hold.
const WINDOW: u32 = 56;

/// Reads bits. Past the end it reads zeros, so that callers can check once for many reads.
pub(crate) struct BitReader<'a> {
    bytes: &'a [u8],
    position: u64,
}

impl<'a> BitReader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// Fails unless `bits` more bits follow those that were read.
    #[inline]
    pub(crate) fn require(&self, bits: u64) -> Result<()> {
        let present = self.position.saturating_add(bits).div_ceil(8) <= self.bytes.len() as u64;
        if present { Ok(()) } else { Err(FilterError::truncated()) }
    }

    /// At least the next [`WINDOW`] bits, at the top of a word.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let rest = self.bytes.get((self.position / 8) as usize..).unwrap_or_default();
        let word = match rest.first_chunk() {
            Some(&word) => u64::from_be_bytes(word),
            None => load(rest, false).swap_bytes(),
        };
        word << (self.position % 8)
    }

    /// Reads up to 64 bits.
    #[inline(always)]
    pub(crate) fn read(&mut self, width: u32) -> u64 {
        let mut part = |width: u32| {
            let value = self.peek() >> 1 >> (63 - width);
            self.position += u64::from(width);
            value
        };
        if width > WINDOW { part(width - 32) << 32 | part(32) } else { part(width) }
    }

    /// Fills `counts` with the number of zeros before each of the next ones.
    #[inline(always)]
    pub(crate) fn read_unary(&mut self, counts: &mut [u32]) -> Result<()> {
        // Reversed, the ones are found and cleared by the cheapest bit operations.
        let mut ones = self.peek().reverse_bits() & low_bits(WINDOW);
        let mut start = self.position;
        for count in counts {
            while ones == 0 {
                self.position += u64::from(WINDOW);
                self.require(1)?;
                ones = self.peek().reverse_bits() & low_bits(WINDOW);
            }
            let one = self.position + u64::from(ones.trailing_zeros());
            ones &= ones - 1;
            *count = (one - start) as u32;
            start = one + 1;
        }
        self.position = start;
        Ok(())
    }
}

/// Writes bits. Past the end it only counts them.
pub(crate) struct BitWriter<'a> {
    out: &'a mut [u8],
    /// The number of finished bytes.
    len: usize,
    /// The unfinished byte's bits are the lowest.
    pending: u64,
    pending_bits: u32,
}

impl<'a> BitWriter<'a> {
    /// The room that `out` needs after the last byte of the result.
    pub(crate) const SLACK: usize = 8;

    pub(crate) fn new(out: &'a mut [u8]) -> Self {
        Self { out, len: 0, pending: 0, pending_bits: 0 }
    }

    /// Writes a value that fits in `width` bits, which is at most 64.
    #[inline(always)]
    pub(crate) fn write(&mut self, value: u64, width: u32) {
        let mut part = |value: u64, width: u32| {
            self.pending = self.pending << width | value;
            self.pending_bits += width;
            if let Some(word) = self.out.get_mut(self.len..).and_then(<[u8]>::first_chunk_mut) {
                *word = (self.pending << 1 << (63 - self.pending_bits)).to_be_bytes();
            }
            self.len += self.pending_bits as usize / 8;
            self.pending_bits %= 8;
        };
        if width > WINDOW {
            part(value >> 32, width - 32);
            part(value & low_bits(32), 32);
        } else {
            part(value, width);
        }
    }

    /// Writes `count` zeros and a one.
    #[inline(always)]
    pub(crate) fn write_unary(&mut self, mut count: u32) {
        while count >= WINDOW {
            self.write(0, WINDOW);
            count -= WINDOW;
        }
        self.write(1, count + 1);
    }

    /// The number of bytes used, the last one padded with zeros.
    pub(crate) fn finish(self) -> usize {
        self.len + usize::from(self.pending_bits > 0)
    }

    /// Ends as n-bit and scale-offset do in libhdf5, where the last byte may be all padding.
    pub(crate) fn finish_with_spare_bit(mut self) -> usize {
        self.write(0, 1);
        self.finish()
    }
}
