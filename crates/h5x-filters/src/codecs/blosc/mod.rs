//! Blosc 1: a [`Header`], the offset of each block, then the blocks.
//!
//! A block is shuffled, perhaps split into its byte planes, and each part is compressed after its
//! length. A part that is as long as its data is not compressed. All numbers are little-endian.
//! The parameters are two version numbers, the element size, the chunk's size, the level, the
//! shuffle and the compressor.

mod header;

use ::lz4::block::CompressionMode;

use self::header::Header;
use super::lzf::{self, Dialect};
use super::{Coder, Step, expect_len, lz4, parameter, size_field, within};
use crate::bits::{take, take_array};
use crate::codec::{BloscCompressor as Compressor, BloscShuffle as Shuffle};
use crate::error::{FilterError, Result};
use crate::scratch::{Buffer, Contexts, Output, Workspace};
use crate::transpose;

/// The versions of the filter and of the format.
const VERSIONS: [u32; 2] = [2, 2];
/// Blosc's sizes are signed 32-bit numbers.
const MAX_SIZE: u64 = i32::MAX as u64 - Header::SIZE as u64;

/// What a user chooses.
#[derive(Clone, Copy)]
pub(crate) struct Options {
    pub(crate) compressor: Compressor,
    pub(crate) level: u32,
    pub(crate) shuffle: Shuffle,
}

impl Options {
    pub(crate) fn new(parameters: &[u32]) -> Self {
        let compressor = match parameter(parameters, 6, 0) {
            1 => Compressor::Lz4,
            2 => Compressor::Lz4Hc,
            3 => Compressor::Snappy,
            4 => Compressor::Zlib,
            5 => Compressor::Zstd,
            _ => Compressor::BloscLz,
        };
        let shuffle = match parameter(parameters, 5, 1) {
            1 => Shuffle::Byte,
            2 => Shuffle::Bit,
            _ => Shuffle::None,
        };
        Self { compressor, level: parameter(parameters, 4, 5).min(9), shuffle }
    }

    pub(crate) fn parameters(self, element_size: u32, chunk_size: u64) -> Result<Vec<u32>> {
        let own = [
            u32::from(header::element_size(element_size)),
            size_field(within("the chunk's size", chunk_size, 0..=MAX_SIZE)?)?,
            within("the level", self.level, 0..=9)?,
            self.shuffle as u32,
            self.compressor as u32,
        ];
        Ok([&VERSIONS[..], &own].concat())
    }
}

pub(crate) struct Blosc {
    options: Options,
    element_size: u8,
}

impl Blosc {
    pub(crate) fn new(parameters: &[u32]) -> Self {
        let element_size = header::element_size(parameter(parameters, 2, 1));
        Self { options: Options::new(parameters), element_size }
    }

    /// The result's length, unless `out` is too short.
    fn compress(
        &self,
        part: &[u8],
        out: &mut [u8],
        contexts: &mut Contexts,
    ) -> Result<Option<usize>> {
        let level = self.options.level.cast_signed();
        Ok(match self.options.compressor {
            Compressor::BloscLz => {
                contexts.lzf.compress(Dialect::BloscLz, part, &mut out[..part.len()])
            }
            Compressor::Lz4 => lz4::compress(part, CompressionMode::FAST(10 - level), out),
            Compressor::Lz4Hc => lz4::compress(part, CompressionMode::HIGHCOMPRESSION(level), out),
            Compressor::Snappy => snap::raw::Encoder::new().compress(part, out).ok(),
            Compressor::Zlib => contexts.deflate.compress(part, self.options.level, 1, out),
            Compressor::Zstd => {
                let level = if level < 8 { 2 * level - 1 } else { 2 * level + 4 };
                contexts.zstd.compress(part, level, out)?
            }
        })
    }
}

impl Coder for Blosc {
    fn encode(&self, input: &[u8], out: &mut Buffer, work: &mut Workspace) -> Result<Step> {
        within("the chunk's size", input.len() as u64, 1..=MAX_SIZE)?;
        if self.options.level == 0 {
            return Err(FilterError::incompressible());
        }
        let header = Header::plan(self.options, self.element_size, input.len());
        let blocks = input.chunks(header.block_size);
        let mut len = Header::SIZE + 4 * blocks.len();
        // Snappy asks for the most room.
        let bound = 4 + snap::raw::max_compress_len(header.block_size);
        let out = out.room(len + input.len() + bound)?;
        for (index, mut block) in blocks.enumerate() {
            out[Header::SIZE + 4 * index..][..4].copy_from_slice(&(len as u32).to_le_bytes());
            if let Some(shuffled_len) = header.shuffled_len(block.len()) {
                let transposed = work.transposed.room(block.len())?;
                let (from, to) = split_shuffled(shuffled_len, block, transposed);
                if header.shuffle == Shuffle::Bit {
                    transpose::bitshuffle(
                        header.element_size,
                        from,
                        work.planes.room(to.len())?,
                        to,
                    );
                } else {
                    transpose::shuffle(header.element_size, from, to);
                }
                block = transposed;
            }
            for part in block.chunks(header.part_len(block.len())?) {
                let (field, room) = out[len..][..bound].split_at_mut(4);
                let compressed = self.compress(part, room, &mut work.contexts)?;
                let stored = compressed.filter(|&len| len < part.len()).unwrap_or_else(|| {
                    room[..part.len()].copy_from_slice(part);
                    part.len()
                });
                field.copy_from_slice(&(stored as u32).to_le_bytes());
                len += 4 + stored;
                if len > input.len() {
                    return Err(FilterError::incompressible());
                }
            }
        }
        header.write(len, out);
        Ok(Step::Written(len))
    }

    fn decode(&self, input: &[u8], out: &mut Output<'_>, work: &mut Workspace) -> Result<Step> {
        let mut rest = input;
        let header = Header::read(&mut rest)?;
        let out = out.room(header.size as u64)?;
        if header.copied {
            out.copy_from_slice(take(&mut rest, header.size)?);
            return Ok(Step::Written(header.size));
        }
        // Blocks lie in any order. They must not overlap, or each could make us read everything.
        let mut unread = input.len();
        for block in out.chunks_mut(header.block_size) {
            let offset = u32::from_le_bytes(take_array(&mut rest)?) as usize;
            let mut parts = input.get(offset..).ok_or_else(FilterError::truncated)?;
            parts = &parts[..parts.len().min(unread)];
            let Some(shuffled_len) = header.shuffled_len(block.len()) else {
                unread -= decompress_parts(&header, parts, block, &mut work.contexts)?;
                continue;
            };
            let transposed = work.transposed.room(block.len())?;
            unread -= decompress_parts(&header, parts, transposed, &mut work.contexts)?;
            let (from, to) = split_shuffled(shuffled_len, transposed, block);
            if header.shuffle == Shuffle::Bit {
                transpose::bitunshuffle(header.element_size, from, work.planes.room(to.len())?, to);
            } else {
                transpose::unshuffle(header.element_size, from, to);
            }
        }
        Ok(Step::Written(header.size))
    }
}

/// Copies what follows the first `len` bytes, and returns those.
fn split_shuffled<'a>(len: usize, from: &'a [u8], to: &'a mut [u8]) -> (&'a [u8], &'a mut [u8]) {
    to[len..].copy_from_slice(&from[len..]);
    (&from[..len], &mut to[..len])
}

/// Returns the number of stored bytes that the block took.
fn decompress_parts(
    header: &Header,
    mut input: &[u8],
    block: &mut [u8],
    contexts: &mut Contexts,
) -> Result<usize> {
    let available = input.len();
    for part in block.chunks_mut(header.part_len(block.len())?) {
        let stored_len = u32::from_le_bytes(take_array(&mut input)?) as usize;
        let stored = take(&mut input, stored_len)?;
        if stored_len == part.len() {
            part.copy_from_slice(stored);
            continue;
        }
        let len = match header.compressor {
            Compressor::BloscLz => lzf::decompress(Dialect::BloscLz, stored, part)?,
            Compressor::Lz4 | Compressor::Lz4Hc => {
                lz4::decompress(stored, part).map(|()| Some(part.len()))?
            }
            Compressor::Snappy => snap::raw::Decoder::new().decompress(stored, part).ok(),
            Compressor::Zlib => contexts.deflate.decompress(stored, part)?,
            Compressor::Zstd => contexts.zstd.decompress(stored, part)?,
        };
        expect_len(len, part.len())?;
    }
    Ok(available - input.len())
}
