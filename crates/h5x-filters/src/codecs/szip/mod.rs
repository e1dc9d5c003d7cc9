//! Szip: the data's size in four little-endian bytes, then its scanlines, [Rice coded](rice).
//!
//! Pixels of 32 or 64 bits are shuffled and coded as bytes. The parameters are a mask of options,
//! the pixels in a block, the bits in a pixel and the pixels in a scanline.

mod rice;

use h5x_format::{Bits, ByteOrder, Class, Datatype, Float, Integer};

use self::rice::{MAX_BLOCK, Rice};
use super::{Coder, Step, size_field, within};
use crate::bits::{BitReader, BitWriter, load, low_bits, store, take_array};
use crate::codec::SzipCoding;
use crate::configure::ChunkInfo;
use crate::error::{FilterError, Result};
use crate::scratch::{Buffer, Output, Workspace};
use crate::transpose;

const ALLOW_K13: u32 = 0x01;
const ENTROPY: u32 = 0x04;
const LITTLE_ENDIAN: u32 = 0x08;
const BIG_ENDIAN: u32 = 0x10;
const NEAREST_NEIGHBOR: u32 = 0x20;
const NO_HEADER: u32 = 0x80;

const MAX_BLOCKS_PER_LINE: u32 = 128;
const MAX_LINE: usize = MAX_BLOCKS_PER_LINE as usize * MAX_BLOCK;

pub(crate) fn parameters(
    coding: SzipCoding,
    block_len: u32,
    chunk: &ChunkInfo<'_>,
) -> Result<Vec<u32>> {
    check_block_len(block_len)?;
    let bits = innermost_bits(chunk.datatype)
        .filter(|bits| bits.order != ByteOrder::Vax)
        .ok_or_else(|| FilterError::parameters("it needs numbers, or arrays or enums of them"))?;
    let all_bits = size_field(chunk.datatype.size.saturating_mul(8))?;
    let pixel_bits = match if bits.offset == 0 { bits.precision.into() } else { all_bits } {
        25..=32 => 32,
        33..=64 => 64,
        other => other,
    };

    let row = chunk.shape.last().copied().unwrap_or(1);
    let line = if row < block_len.into() { chunk.element_count() } else { row };
    if line < block_len.into() {
        return Err(FilterError::parameters(format_args!(
            "a block of {block_len} pixels is larger than a chunk of {line} elements"
        )));
    }
    let line = line.min((block_len * MAX_BLOCKS_PER_LINE).into()) as u32;

    let order = if bits.order == ByteOrder::Big { BIG_ENDIAN } else { LITTLE_ENDIAN };
    let coding = if coding == SzipCoding::Entropy { ENTROPY } else { NEAREST_NEIGHBOR };
    Ok(vec![NO_HEADER | ALLOW_K13 | order | coding, block_len, pixel_bits, line])
}

/// The coding and the pixels in a block.
pub(crate) fn options(parameters: &[u32]) -> Option<(SzipCoding, u32)> {
    let &[mask, block_len] = parameters.first_chunk()?;
    let predicts = mask & NEAREST_NEIGHBOR != 0;
    Some((if predicts { SzipCoding::NearestNeighbor } else { SzipCoding::Entropy }, block_len))
}

fn innermost_bits(datatype: &Datatype) -> Option<Bits> {
    match datatype.class {
        Class::Integer(Integer { bits, .. })
        | Class::Float(Float { bits, .. })
        | Class::Bitfield(bits)
        | Class::Time(bits) => Some(bits),
        Class::VarString(_) => Some(Bits::whole(1, ByteOrder::Little)),
        _ => innermost_bits(datatype.base()?),
    }
}

fn check_block_len(len: u32) -> Result<usize> {
    if len.is_multiple_of(2) {
        return within("the pixels per block", len as usize, 2..=MAX_BLOCK);
    }
    Err(FilterError::parameters(format_args!("the pixels per block must be even, not {len}")))
}

pub(crate) struct Szip {
    rice: Rice,
    /// The size of a pixel that is shuffled, or else 1.
    planes: usize,
    sample_size: usize,
    big_endian: bool,
    /// In samples.
    line_len: usize,
}

impl Szip {
    pub(crate) fn new(parameters: &[u32]) -> Result<Self> {
        let &[mask, block_len, pixel_bits, line_len] = parameters else {
            return Err(FilterError::parameters("it needs four parameters"));
        };
        let (planes, sample_bits) = match pixel_bits {
            32 | 64 => (pixel_bits as usize / 8, 8),
            _ => (1, within("the bits per pixel, unless 64,", pixel_bits, 1..=32)?),
        };
        let predicts = mask & NEAREST_NEIGHBOR != 0;
        Ok(Self {
            rice: Rice::new(sample_bits, check_block_len(block_len)?, predicts),
            planes,
            sample_size: sample_bits.div_ceil(8).next_power_of_two() as usize,
            big_endian: mask & BIG_ENDIAN != 0,
            line_len: within("the pixels per scanline", line_len as usize, 1..=MAX_LINE)?,
        })
    }

    fn pixel_size(&self) -> usize {
        self.planes * self.sample_size
    }

    fn encode_lines<const N: usize>(&self, input: &[u8], writer: &mut BitWriter<'_>) -> Result<()> {
        let mut samples = [0; MAX_LINE + MAX_BLOCK];
        let samples = &mut samples[..self.rice.padded(self.line_len)];
        for line in input.as_chunks::<N>().0.chunks(self.line_len) {
            let mut used_bits = 0;
            for (sample, bytes) in samples.iter_mut().zip(line) {
                *sample = load(bytes, self.big_endian) as u32;
                used_bits |= *sample;
            }
            if u64::from(used_bits) > low_bits(self.rice.sample_bits) {
                return Err(FilterError::declined("a value has bits set beyond its precision"));
            }
            self.rice.encode(samples, line.len(), writer);
        }
        Ok(())
    }

    fn decode_lines<const N: usize>(&self, input: &[u8], out: &mut [u8]) -> Result<()> {
        let mut reader = BitReader::new(input);
        let mut samples = [0; MAX_LINE + MAX_BLOCK];
        let samples = &mut samples[..self.rice.padded(self.line_len)];
        for line in out.as_chunks_mut::<N>().0.chunks_mut(self.line_len) {
            self.rice.decode(&mut reader, samples, line.len())?;
            for (bytes, &sample) in line.iter_mut().zip(&*samples) {
                store(sample.into(), bytes, self.big_endian);
            }
        }
        Ok(())
    }

    fn decode_samples(&self, input: &[u8], out: &mut [u8]) -> Result<()> {
        match self.sample_size {
            1 => self.decode_lines::<1>(input, out),
            2 => self.decode_lines::<2>(input, out),
            _ => self.decode_lines::<4>(input, out),
        }
    }
}

impl Coder for Szip {
    fn encode(&self, input: &[u8], out: &mut Buffer, work: &mut Workspace) -> Result<Step> {
        if !input.len().is_multiple_of(self.pixel_size()) {
            return Err(FilterError::declined("the data is not a whole number of pixels"));
        }
        let input = if self.planes > 1 {
            let shuffled = work.transposed.room(input.len())?;
            transpose::shuffle(self.planes, input, shuffled);
            shuffled
        } else {
            input
        };
        let (header, body) = out.room(4 + input.len() + BitWriter::SLACK)?.split_at_mut(4);
        header.copy_from_slice(&size_field(input.len())?.to_le_bytes());
        let mut writer = BitWriter::new(body);
        match self.sample_size {
            1 => self.encode_lines::<1>(input, &mut writer),
            2 => self.encode_lines::<2>(input, &mut writer),
            _ => self.encode_lines::<4>(input, &mut writer),
        }?;
        match writer.finish() {
            len if len <= input.len() => Ok(Step::Written(4 + len)),
            _ => Err(FilterError::incompressible()),
        }
    }

    fn decode(&self, mut input: &[u8], out: &mut Output<'_>, work: &mut Workspace) -> Result<Step> {
        let len = u32::from_le_bytes(take_array(&mut input)?) as usize;
        // libaec loses a last, partial pixel. After n-bit, that may have been only padding.
        let out = out.room((len - len % self.pixel_size()) as u64)?;
        if self.planes > 1 {
            let shuffled = work.transposed.room(out.len())?;
            self.decode_samples(input, shuffled)?;
            transpose::unshuffle(self.planes, shuffled, out);
        } else {
            self.decode_samples(input, out)?;
        }
        Ok(Step::Written(out.len()))
    }
}
