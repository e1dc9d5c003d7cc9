//! LZ4: a [`Header`], then blocks, each after its big-endian 32-bit length. A block that is as
//! long as its data is not compressed.
//!
//! The one parameter is the block size, 0 for the default.

use lz4::block::{self, CompressionMode};

use super::{Coder, Step, expect_len, parameter, size_field, within};
use crate::bits::{take, take_array};
use crate::error::{FilterError, Result};
use crate::scratch::{Buffer, Output, Workspace};

const DEFAULT_BLOCK_SIZE: u32 = 1 << 30;
/// The most that LZ4 compresses at once.
const MAX_BLOCK_SIZE: u32 = 0x7e00_0000;

pub(crate) fn parameters(block_size: u32) -> Result<Vec<u32>> {
    Ok(vec![within("the block size", block_size, 0..=MAX_BLOCK_SIZE)?])
}

pub(crate) fn block_size(parameters: &[u32]) -> u32 {
    parameter(parameters, 0, 0).min(MAX_BLOCK_SIZE)
}

pub(crate) struct Lz4 {
    block_size: usize,
}

impl Lz4 {
    pub(crate) fn new(parameters: &[u32]) -> Self {
        let stored = Some(block_size(parameters)).filter(|&size| size > 0);
        Self { block_size: stored.unwrap_or(DEFAULT_BLOCK_SIZE) as usize }
    }
}

impl Coder for Lz4 {
    fn encode(&self, input: &[u8], out: &mut Buffer, _: &mut Workspace) -> Result<Step> {
        let block_size = self.block_size.min(input.len()).max(1);
        let blocks = input.chunks(block_size);
        let out = out.room(Header::SIZE + 4 * blocks.len() + input.len() + bound(block_size))?;
        let mut len = Header { size: input.len() as u64, block_size }.write(out)?;
        for block in blocks {
            len += write_block(&mut out[len..], |out| {
                let compressed = compress(block, CompressionMode::DEFAULT, out);
                Ok(compressed.filter(|&len| len < block.len()).unwrap_or_else(|| {
                    out[..block.len()].copy_from_slice(block);
                    block.len()
                }))
            })?;
        }
        Ok(Step::Written(len))
    }

    fn decode(&self, mut input: &[u8], out: &mut Output<'_>, _: &mut Workspace) -> Result<Step> {
        let header = Header::read(&mut input)?;
        if header.block_size == 0 {
            return Err(FilterError::corrupt("the block size is 0"));
        }
        let out = out.room(header.size)?;
        for block in out.chunks_mut(header.block_size) {
            match read_block(&mut input)? {
                plain if plain.len() == block.len() => block.copy_from_slice(plain),
                compressed => decompress(compressed, block)?,
            }
        }
        Ok(Step::Written(out.len()))
    }
}

/// The big-endian sizes, in bytes, that start an LZ4 or compressed bitshuffle chunk.
pub(super) struct Header {
    pub(super) size: u64,
    pub(super) block_size: usize,
}

impl Header {
    pub(super) const SIZE: usize = 12;

    pub(super) fn read(input: &mut &[u8]) -> Result<Self> {
        let size = u64::from_be_bytes(take_array(input)?);
        Ok(Self { size, block_size: u32::from_be_bytes(take_array(input)?) as usize })
    }

    pub(super) fn write(&self, out: &mut [u8]) -> Result<usize> {
        out[..8].copy_from_slice(&self.size.to_be_bytes());
        out[8..Self::SIZE].copy_from_slice(&size_field(self.block_size)?.to_be_bytes());
        Ok(Self::SIZE)
    }
}

/// Takes a block and its length off the front of `input`.
pub(super) fn read_block<'a>(input: &mut &'a [u8]) -> Result<&'a [u8]> {
    let len = u32::from_be_bytes(take_array(input)?);
    take(input, len as usize)
}

/// Writes a block after its length, and returns the length of both.
pub(super) fn write_block(
    out: &mut [u8],
    write: impl FnOnce(&mut [u8]) -> Result<usize>,
) -> Result<usize> {
    let len = write(&mut out[4..])?;
    out[..4].copy_from_slice(&size_field(len)?.to_be_bytes());
    Ok(4 + len)
}

/// The most that `len` bytes can compress to.
pub(super) fn bound(len: usize) -> usize {
    len + len / 255 + 16
}

/// The result's length, unless `out` is too short.
pub(super) fn compress(input: &[u8], mode: CompressionMode, out: &mut [u8]) -> Option<usize> {
    let room = out.len().min(bound(input.len()));
    block::compress_to_buffer(input, Some(mode), false, &mut out[..room]).ok()
}

/// Decompresses a block that must fill `out`.
pub(super) fn decompress(input: &[u8], out: &mut [u8]) -> Result<()> {
    let sizes = i32::try_from(input.len()).and(i32::try_from(out.len())).ok();
    let len = sizes.and_then(|size| block::decompress_to_buffer(input, Some(size), out).ok());
    expect_len(len, out.len())
}
