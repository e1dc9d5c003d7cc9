//! The 16 bytes that start a Blosc chunk, and the division into blocks that they describe.

use super::{Compressor, Options, Shuffle};
use crate::bits::take_array;
use crate::error::{FilterError, Result};

const FORMAT_VERSION: u8 = 2;
const COMPRESSOR_VERSION: u8 = 1;

const BYTE_SHUFFLED: u8 = 0x01;
const COPIED: u8 = 0x02;
const BIT_SHUFFLED: u8 = 0x04;
const RESERVED: u8 = 0x08;
const UNSPLIT: u8 = 0x10;
/// The flags' top bits are an index into this. LZ4's two compressors share a format.
const FORMATS: [Compressor; 5] =
    [Compressor::BloscLz, Compressor::Lz4, Compressor::Snappy, Compressor::Zlib, Compressor::Zstd];
const FORMAT_SHIFT: u32 = 5;

/// Elements too large for the header's field are treated as bytes.
pub(super) fn element_size(size: u32) -> u8 {
    u8::try_from(size).unwrap_or(1).max(1)
}

pub(super) struct Header {
    pub(super) compressor: Compressor,
    pub(super) shuffle: Shuffle,
    /// The data follows the header as it is.
    pub(super) copied: bool,
    /// Blocks may be split into planes.
    split: bool,
    pub(super) element_size: usize,
    pub(super) size: usize,
    pub(super) block_size: usize,
}

impl Header {
    pub(super) const SIZE: usize = 16;

    /// How to store `size` bytes. Stronger settings get longer blocks.
    pub(super) fn plan(options: Options, element_size: u8, size: usize) -> Self {
        let Options { compressor, level, shuffle } = options;
        let element_size = usize::from(element_size);
        let split = compressor != Compressor::Zstd && element_size <= 16;
        let part_size = match level {
            0..=3 => 64 << 10,
            4..=5 => 128 << 10,
            _ => 256 << 10,
        };
        let block_size = (part_size * if split { element_size } else { 4 }).min(size);
        // Bits are shuffled only in blocks of whole groups of eight elements.
        let whole = block_size - block_size % (8 * element_size);
        let block_size = if whole > 0 { whole } else { block_size };
        Self { compressor, shuffle, copied: false, split, element_size, size, block_size }
    }

    pub(super) fn read(input: &mut &[u8]) -> Result<Self> {
        let [version, _, flags, element_size] = take_array(input)?;
        let mut number = || take_array(input).map(|bytes| u32::from_le_bytes(bytes) as usize);
        let (size, block_size, _stored_size) = (number()?, number()?, number()?);
        if !(1..=FORMAT_VERSION).contains(&version) || flags & RESERVED != 0 {
            return Err(FilterError::corrupt("the header is not that of Blosc 1"));
        }
        if block_size == 0 || element_size == 0 {
            return Err(FilterError::corrupt("the block size or the element size is 0"));
        }
        let compressor = FORMATS.get(usize::from(flags >> FORMAT_SHIFT));
        Ok(Self {
            compressor: *compressor.ok_or_else(|| FilterError::corrupt("unknown compressor"))?,
            shuffle: match flags {
                _ if flags & BYTE_SHUFFLED != 0 => Shuffle::Byte,
                _ if flags & BIT_SHUFFLED != 0 => Shuffle::Bit,
                _ => Shuffle::None,
            },
            copied: flags & COPIED != 0,
            split: flags & UNSPLIT == 0,
            element_size: element_size.into(),
            size,
            block_size,
        })
    }

    pub(super) fn write(&self, stored_size: usize, out: &mut [u8]) {
        let format = FORMATS.iter().position(|&format| format == self.compressor);
        let format = format.unwrap_or(Compressor::Lz4 as usize) as u8;
        let shuffle = match self.shuffle {
            Shuffle::None => 0,
            Shuffle::Byte => BYTE_SHUFFLED,
            Shuffle::Bit => BIT_SHUFFLED,
        };
        let flags = format << FORMAT_SHIFT | shuffle | if self.splits() { 0 } else { UNSPLIT };
        let number = |size: usize| (size as u32).to_le_bytes();
        let fields = [
            [FORMAT_VERSION, COMPRESSOR_VERSION, flags, self.element_size as u8],
            number(self.size),
            number(self.block_size),
            number(stored_size),
        ];
        out[..Self::SIZE].copy_from_slice(fields.as_flattened());
    }

    /// Whether a full block is split. Old writers had no flag, only these limits.
    fn splits(&self) -> bool {
        self.split && self.element_size <= 16 && self.block_size / self.element_size >= 128
    }

    /// The length of each separately compressed part of a block.
    pub(super) fn part_len(&self, block_len: usize) -> Result<usize> {
        let parts =
            if self.splits() && block_len == self.block_size { self.element_size } else { 1 };
        if block_len.is_multiple_of(parts) {
            return Ok(block_len / parts);
        }
        Err(FilterError::corrupt("a split block is not a whole number of elements"))
    }

    /// How many of a block's bytes are shuffled, if any are.
    pub(super) fn shuffled_len(&self, block_len: usize) -> Option<usize> {
        let count = block_len / self.element_size;
        let shuffled = match self.shuffle {
            Shuffle::None => false,
            Shuffle::Byte => self.element_size > 1,
            Shuffle::Bit => count > 0 && count.is_multiple_of(8),
        };
        shuffled.then_some(count * self.element_size)
    }
}
