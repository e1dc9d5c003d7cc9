//! Fletcher32: the data, then a little-endian checksum of its big-endian 16-bit words.

use multiversion::multiversion;

use super::{Coder, Step};
use crate::error::{FilterError, FilterErrorKind, Result};
use crate::scratch::{Buffer, Output, Workspace};

const MODULUS: u64 = 0xffff;
/// Words summed side by side.
const LANES: usize = 64;
/// The most rows whose second-order sums fit in 32 bits.
const MAX_ROWS: usize = 360;

pub(crate) struct Fletcher32;

impl Coder for Fletcher32 {
    fn encode(&self, input: &[u8], out: &mut Buffer, _: &mut Workspace) -> Result<Step> {
        let out = out.room(input.len() + 4)?;
        out[..input.len()].copy_from_slice(input);
        out[input.len()..].copy_from_slice(&checksum(input).to_le_bytes());
        Ok(Step::Written(out.len()))
    }

    fn decode(&self, input: &[u8], _: &mut Output<'_>, _: &mut Workspace) -> Result<Step> {
        let (data, &stored) = input.split_last_chunk().ok_or_else(FilterError::truncated)?;
        let (stored, computed) = (u32::from_le_bytes(stored), checksum(data));
        // Before 1.6.3, little-endian machines summed little-endian words.
        if h5x_format::checksum::matches(stored, computed)
            || stored == computed.swap_bytes().rotate_left(16)
        {
            return Ok(Step::Kept(data.len()));
        }
        Err(FilterError::new(
            FilterErrorKind::ChecksumMismatch,
            format_args!("the stored checksum is {stored:#010x}, the data's is {computed:#010x}"),
        ))
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+avx512vbmi+avx512vbmi2", "x86_64+avx2"))]
fn checksum(data: &[u8]) -> u32 {
    let (mut sum, mut sum_of_sums) = (0, 0);
    let (rows, rest) = data.as_chunks::<{ 2 * LANES }>();
    for rows in rows.chunks(MAX_ROWS) {
        let (mut first, mut second) = ([0u32; LANES], [0u32; LANES]);
        for row in rows {
            for (lane, &word) in row.as_chunks().0.iter().enumerate() {
                first[lane] += u32::from(u16::from_le_bytes(word));
                second[lane] += first[lane];
            }
        }
        sum_of_sums += sum * (rows.len() * LANES) as u64;
        for (lane, (first, second)) in (0..).zip(first.into_iter().zip(second)) {
            sum += u64::from(first);
            sum_of_sums += LANES as u64 * u64::from(second) - lane * u64::from(first);
        }
        (sum, sum_of_sums) = (fold(sum), fold(sum_of_sums));
    }
    for word in rest.chunks(2) {
        sum += u64::from(word[0]) | word.get(1).map_or(0, |&high| u64::from(high) << 8);
        sum_of_sums += sum;
    }
    // Swapping the bytes of every word swaps those of their sums.
    let big_endian = |sum| u32::from((fold(sum) as u16).swap_bytes());
    big_endian(sum_of_sums) << 16 | big_endian(sum)
}

/// Reduces as adding the carries does: only zero gives zero.
fn fold(sum: u64) -> u64 {
    sum.checked_sub(1).map_or(0, |less| less % MODULUS + 1)
}
