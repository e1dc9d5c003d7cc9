//! Bitshuffle: blocks of bit-transposed elements, then the last few elements as they are.
//!
//! With a compressor, the blocks are framed as in the LZ4 filter, but always compressed.
//! The parameters are two version numbers, the element size, the elements in a block (0 for the
//! default), the compressor and Zstandard's level.

use ::lz4::block::CompressionMode;

use super::lz4::{self, Header};
use super::{Coder, Step, expect_len, parameter, size_field, zstd};
use crate::bits::take;
use crate::codec::BitshuffleCompressor as Compressor;
use crate::error::{FilterError, Result};
use crate::scratch::{Buffer, Output, Workspace};
use crate::transpose;

const VERSION: [u32; 2] = [0, 4];
const LZ4: u32 = 2;
const ZSTD: u32 = 3;
/// Bits are transposed in groups of this many elements.
const GROUP: usize = 8;

pub(crate) fn parameters(
    block_size: u32,
    compressor: Compressor,
    element_size: u32,
) -> Result<Vec<u32>> {
    check_block_size(block_size as usize).map_err(FilterError::parameters)?;
    size_field(u64::from(block_size) * u64::from(element_size))?;
    let compressor = match compressor {
        Compressor::None => vec![0],
        Compressor::Lz4 => vec![LZ4],
        Compressor::Zstd { level } => [vec![ZSTD], zstd::parameters(level)?].concat(),
    };
    Ok([&VERSION[..], &[element_size, block_size], &compressor].concat())
}

/// The block size and the compressor.
pub(crate) fn options(parameters: &[u32]) -> (u32, Compressor) {
    let compressor = match parameter(parameters, 4, 0) {
        LZ4 => Compressor::Lz4,
        ZSTD => Compressor::Zstd { level: zstd::level(&parameters[5..]) },
        _ => Compressor::None,
    };
    (parameter(parameters, 3, 0), compressor)
}

fn check_block_size(elements: usize) -> Result<(), String> {
    if elements.is_multiple_of(GROUP) {
        return Ok(());
    }
    Err(format!("the block size must be a multiple of 8 elements, not {elements}"))
}

pub(crate) struct Bitshuffle {
    element_size: usize,
    /// In elements, or 0 for the default.
    block_size: usize,
    compressor: Compressor,
}

impl Bitshuffle {
    pub(crate) fn new(parameters: &[u32]) -> Result<Self> {
        let element_size = super::within("the element size", parameter(parameters, 2, 0), 1..=!0)?;
        let (block_size, compressor) = options(parameters);
        Ok(Self {
            element_size: element_size as usize,
            block_size: block_size as usize,
            compressor,
        })
    }

    /// For data of `len` bytes: the bytes in a block, and in all blocks together.
    fn layout(&self, len: usize, block_size: usize) -> Result<(usize, usize), String> {
        check_block_size(block_size)?;
        if !len.is_multiple_of(self.element_size) {
            return Err(format!("{len} bytes are not a whole number of elements"));
        }
        let default = (8192 / self.element_size / GROUP * GROUP).max(128);
        let elements = if block_size == 0 { default } else { block_size };
        let grouped = len / self.element_size / GROUP * GROUP;
        Ok((elements.saturating_mul(self.element_size), grouped * self.element_size))
    }
}

impl Coder for Bitshuffle {
    fn encode(&self, input: &[u8], out: &mut Buffer, work: &mut Workspace) -> Result<Step> {
        let Workspace { transposed, planes, contexts } = work;
        let (block_size, grouped) =
            self.layout(input.len(), self.block_size).map_err(FilterError::parameters)?;
        let (blocks, leftover) = (input[..grouped].chunks(block_size), &input[grouped..]);
        let longest = block_size.min(grouped);
        let bound = 4 + lz4::bound(longest).max(zstd::bound(longest));
        let out = out.room(Header::SIZE + blocks.len() * bound + leftover.len())?;
        let mut len = match self.compressor {
            Compressor::None => 0,
            _ => Header { size: input.len() as u64, block_size }.write(out)?,
        };
        for block in blocks {
            let planes = planes.room(block.len())?;
            if self.compressor == Compressor::None {
                let out = &mut out[len..][..block.len()];
                transpose::bitshuffle(self.element_size, block, planes, out);
                len += block.len();
                continue;
            }
            let transposed = transposed.room(block.len())?;
            transpose::bitshuffle(self.element_size, block, planes, transposed);
            len += lz4::write_block(&mut out[len..], |out| {
                let len = match self.compressor {
                    Compressor::Zstd { level } => contexts.zstd.compress(transposed, level, out)?,
                    _ => lz4::compress(transposed, CompressionMode::DEFAULT, out),
                };
                len.ok_or_else(FilterError::incompressible)
            })?;
        }
        out[len..][..leftover.len()].copy_from_slice(leftover);
        Ok(Step::Written(len + leftover.len()))
    }

    fn decode(&self, mut input: &[u8], out: &mut Output<'_>, work: &mut Workspace) -> Result<Step> {
        let (size, block_size) = if self.compressor == Compressor::None {
            (input.len() as u64, self.block_size)
        } else {
            let header = Header::read(&mut input)?;
            (header.size, header.block_size / self.element_size)
        };
        let out = out.room(size)?;
        let (block_size, grouped) =
            self.layout(out.len(), block_size).map_err(FilterError::corrupt)?;
        let (blocks, leftover) = out.split_at_mut(grouped);
        for block in blocks.chunks_mut(block_size) {
            let transposed = if self.compressor == Compressor::None {
                take(&mut input, block.len())?
            } else {
                let compressed = lz4::read_block(&mut input)?;
                let transposed = work.transposed.room(block.len())?;
                if self.compressor == Compressor::Lz4 {
                    lz4::decompress(compressed, transposed)?;
                } else {
                    let len = work.contexts.zstd.decompress(compressed, transposed)?;
                    expect_len(len, block.len())?;
                }
                transposed
            };
            let planes = work.planes.room(block.len())?;
            transpose::bitunshuffle(self.element_size, transposed, planes, block);
        }
        leftover.copy_from_slice(take(&mut input, leftover.len())?);
        Ok(Step::Written(out.len()))
    }
}
