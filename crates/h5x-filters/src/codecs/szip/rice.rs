//! The adaptive Rice coding of CCSDS 121.0-B-3, one scanline at a time.
//!
//! With prediction, a line is a reference sample followed by folded differences. Each block of a
//! line starts with the number of the option that codes it; the first block then has the reference.

use std::hint::select_unpredictable;

use crate::bits::{BitReader, BitWriter, low_bits};
use crate::error::{FilterError, Result};

/// The most samples in a block.
pub(super) const MAX_BLOCK: usize = 32;
/// Runs of zero blocks end at multiples of this many blocks.
const SEGMENT: usize = 64;
/// In place of a run's length: it reaches the end of the segment or line.
const REST_OF_SEGMENT: usize = 4;

/// These follow option number 0.
const ZERO_RUN: u64 = 0;
const PAIRS: u64 = 1;
/// The largest code of a pair that libaec decodes.
const MAX_PAIR_CODE: u32 = 90;

pub(super) struct Rice {
    pub(super) sample_bits: u32,
    option_bits: u32,
    block_len: usize,
    predicts: bool,
}

impl Rice {
    pub(super) fn new(sample_bits: u32, block_len: usize, predicts: bool) -> Self {
        let option_bits = sample_bits.max(8).next_power_of_two().ilog2();
        Self { sample_bits, option_bits, block_len, predicts }
    }

    /// A line's length in whole blocks.
    pub(super) fn padded(&self, line_len: usize) -> usize {
        line_len.next_multiple_of(self.block_len)
    }

    /// The option that stores samples as they are. Option `k + 1` splits off `k` low bits.
    fn plain_option(&self) -> u64 {
        low_bits(self.option_bits)
    }

    /// Encodes a line of whole blocks, of which the first `len` samples are given.
    pub(super) fn encode(&self, line: &mut [u32], len: usize, writer: &mut BitWriter<'_>) {
        let mut reference = self.predicts.then_some(line[0]);
        if self.predicts {
            self.fold_differences(&mut line[..len]);
        }
        line[len..].fill(0);

        let block_count = line.len() / self.block_len;
        let mut zero_run = 0;
        for (number, block) in (1..).zip(line.chunks_exact(self.block_len)) {
            let sum: u64 = block.iter().copied().map(u64::from).sum();
            let ends_segment = number == block_count || number % SEGMENT == 0;
            zero_run += usize::from(sum == 0);
            if zero_run > 0 && (sum > 0 || ends_segment) {
                writer.write(ZERO_RUN, self.option_bits + 1);
                self.write_reference(reference.take(), writer);
                writer.write_unary(match zero_run {
                    ..=REST_OF_SEGMENT => zero_run - 1,
                    _ if sum == 0 => REST_OF_SEGMENT,
                    _ => zero_run,
                } as u32);
                zero_run = 0;
            }
            if sum > 0 {
                self.encode_block(block, sum, reference.take(), writer);
            }
        }
    }

    fn write_reference(&self, reference: Option<u32>, writer: &mut BitWriter<'_>) {
        if let Some(reference) = reference {
            writer.write(reference.into(), self.sample_bits);
        }
    }

    fn encode_block(
        &self,
        block: &[u32],
        sum: u64,
        reference: Option<u32>,
        writer: &mut BitWriter<'_>,
    ) {
        let samples = &block[usize::from(reference.is_some())..];
        let count = samples.len() as u64;
        let split_cost = |low: u32| {
            let high: u64 = samples.iter().map(|&sample| u64::from(sample >> low)).sum();
            (high + count * u64::from(low + 1), low)
        };
        // The best split is near the logarithm of the mean.
        let most = self.plain_option() as u32 - 2;
        let guess = (sum / count).checked_ilog2().unwrap_or(0).clamp(1, most - 1);
        let (cost, low) = split_cost(guess - 1).min(split_cost(guess)).min(split_cost(guess + 1));
        let plain_cost = count * u64::from(self.sample_bits);

        let pairs = block.as_chunks().0.iter().map(|&[a, b]| (a + b) * (a + b + 1) / 2 + b);
        let pairs_win = sum <= 2 * count
            && pairs.clone().all(|code| code <= MAX_PAIR_CODE)
            && pairs.clone().map(|code| u64::from(code) + 1).sum::<u64>() < cost.min(plain_cost);

        if pairs_win {
            writer.write(PAIRS, self.option_bits + 1);
            self.write_reference(reference, writer);
            pairs.for_each(|code| writer.write_unary(code));
        } else if cost >= plain_cost {
            writer.write(self.plain_option(), self.option_bits);
            self.write_reference(reference, writer);
            samples.iter().for_each(|&sample| writer.write(sample.into(), self.sample_bits));
        } else {
            writer.write((low + 1).into(), self.option_bits);
            self.write_reference(reference, writer);
            samples.iter().for_each(|&sample| writer.write_unary(sample >> low));
            if low > 0 {
                let mask = low_bits(low);
                samples.iter().for_each(|&sample| writer.write(u64::from(sample) & mask, low));
            }
        }
    }

    /// Decodes at least the first `len` samples of a line of whole blocks.
    pub(super) fn decode(
        &self,
        reader: &mut BitReader<'_>,
        line: &mut [u32],
        len: usize,
    ) -> Result<()> {
        let mut reference = 0;
        let mut start = 0;
        while start < len {
            let option = reader.read(self.option_bits);
            let extension = (option == 0).then(|| reader.read(1));
            let skip = usize::from(self.predicts && start == 0);
            if skip == 1 {
                reference = reader.read(self.sample_bits) as u32;
            }
            let block = &mut line[start..][..self.block_len];
            match extension {
                Some(ZERO_RUN) => {
                    start += self.decode_zero_run(reader, line, start)?;
                    continue;
                }
                Some(_) => decode_pairs(reader, block)?,
                None if option == self.plain_option() => {
                    block[skip..].fill_with(|| reader.read(self.sample_bits) as u32);
                }
                None => {
                    let (samples, low) = (&mut block[skip..], option as u32 - 1);
                    reader.read_unary(samples)?;
                    if low > 0 {
                        for sample in samples {
                            *sample = *sample << low | reader.read(low) as u32;
                        }
                    }
                }
            }
            start += self.block_len;
        }
        if self.predicts {
            self.add_differences(reference, &mut line[..len]);
        }
        reader.require(0)
    }

    /// Returns the run's length in samples.
    fn decode_zero_run(
        &self,
        reader: &mut BitReader<'_>,
        line: &mut [u32],
        start: usize,
    ) -> Result<usize> {
        let mut code = [0];
        reader.read_unary(&mut code)?;
        let (rest, segment_len) = (&mut line[start..], SEGMENT * self.block_len);
        let len = match code[0] as usize {
            code @ ..REST_OF_SEGMENT => (code + 1) * self.block_len,
            REST_OF_SEGMENT => rest.len().min(segment_len - start % segment_len),
            code => code.saturating_mul(self.block_len),
        };
        let run = rest.get_mut(..len);
        run.ok_or_else(|| FilterError::corrupt("a run of zeros passes its scanline"))?.fill(0);
        Ok(len)
    }

    /// Replaces each sample by its difference from the one before, folded into the same range:
    /// 0, -1, 1, -2 and so on, while both signs are possible. The first becomes 0.
    fn fold_differences(&self, line: &mut [u32]) {
        let max = low_bits(self.sample_bits) as u32;
        let mut previous = line[0];
        for sample in line {
            let (room, distance) = (previous.min(max - previous), sample.abs_diff(previous));
            let falls = u32::from(*sample < previous);
            previous = *sample;
            *sample = if distance <= room { 2 * distance - falls } else { room + distance };
        }
    }

    /// The inverse of [`fold_differences`](Self::fold_differences).
    fn add_differences(&self, mut previous: u32, line: &mut [u32]) {
        let max = low_bits(self.sample_bits) as u32;
        line[0] = 0;
        for sample in line {
            // The nearer end of the range: 0 or `max`.
            let end = select_unpredictable(previous > max / 2, max, 0);
            let difference = (*sample >> 1) ^ (*sample & 1).wrapping_neg();
            let near = sample.div_ceil(2) <= end ^ previous;
            previous = select_unpredictable(near, previous.wrapping_add(difference), end ^ *sample);
            *sample = previous;
        }
    }
}

/// The "second extension", which numbers pairs of samples along the diagonals of their table.
fn decode_pairs(reader: &mut BitReader<'_>, block: &mut [u32]) -> Result<()> {
    let mut codes = [0; MAX_BLOCK / 2];
    reader.read_unary(&mut codes[..block.len() / 2])?;
    for (pair, mut second) in block.as_chunks_mut().0.iter_mut().zip(codes) {
        let mut sum = 0;
        while second > sum {
            sum += 1;
            second -= sum;
        }
        *pair = [sum - second, second];
    }
    Ok(())
}
