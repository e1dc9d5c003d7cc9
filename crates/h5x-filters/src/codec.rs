//! The filters as a user asks for them, before a datatype and a chunk shape are known.

use std::fmt;

use h5x_format::Filter;

use crate::codecs::{bitshuffle, blosc, bzip2, deflate, lz4, scale_offset, szip, zstd};
use crate::{error, id};

/// A filter and its options. [`configure`](crate::configure) checks them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Codec {
    /// The compression that every HDF5 library reads, also called gzip or zlib.
    Deflate {
        /// From 0, which only stores, to 9.
        level: u32,
    },
    /// Groups the elements' bytes by position, which helps the compressor that follows.
    Shuffle,
    /// A checksum, verified on every read.
    Fletcher32,
    /// Rice coding, for numbers.
    Szip {
        /// Whether values or their differences are coded.
        coding: SzipCoding,
        /// An even number up to 32, and at most the number of elements in a chunk.
        pixels_per_block: u32,
    },
    /// Stores only the bits that the datatype calls significant.
    NBit,
    /// Stores each number's distance from the chunk's minimum, in as few bits as possible.
    ScaleOffset(ScaleOffset),
    /// The fast compression that comes with h5py.
    Lzf,
    /// LZ4.
    Lz4 {
        /// The bytes that are compressed together; 0 means 1 GiB.
        block_size: u32,
    },
    /// Zstandard.
    Zstd {
        /// Up to 22; 3 is usual, and negative levels are the fastest.
        level: i32,
    },
    /// bzip2.
    Bzip2 {
        /// From 1 to 9.
        level: u32,
    },
    /// Groups the elements' bits by position, and perhaps compresses them.
    Bitshuffle {
        /// The elements that are grouped together, a multiple of 8; 0 means about 8 KiB.
        block_size: u32,
        /// What compresses each block.
        compressor: BitshuffleCompressor,
    },
    /// Blosc, version 1.
    Blosc {
        /// What compresses each block.
        compressor: BloscCompressor,
        /// From 0, which only stores, to 9.
        level: u32,
        /// How each block is rearranged first.
        shuffle: BloscShuffle,
    },
    /// A filter whose stored parameters are taken as they are, such as a plugin's.
    ///
    /// They may hold only for the datatype and the chunk shape that they were made for.
    Stored(Filter),
}

/// What szip codes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum SzipCoding {
    /// The values, which suits small numbers.
    Entropy,
    /// The differences between neighbours, which suits smooth data.
    #[default]
    NearestNeighbor,
}

/// How scale-offset treats numbers. The variant must match the datatype.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScaleOffset {
    /// Integers, without loss.
    Integer {
        /// The bits for each value, unless a chunk needs more; 0 means as few as it needs.
        min_bits: u32,
    },
    /// Floats, rounded. Values within one such digit of the fill value become the fill value.
    Float {
        /// The digits kept after the decimal point; -1 rounds to tens.
        decimal_digits: i32,
    },
}

/// What follows bitshuffle's transposition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BitshuffleCompressor {
    /// Nothing.
    None,
    /// LZ4.
    #[default]
    Lz4,
    /// Zstandard.
    Zstd {
        /// Up to 22; 3 is usual.
        level: i32,
    },
}

/// Blosc's compressors, by the numbers that files store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BloscCompressor {
    /// Blosc's own.
    BloscLz = 0,
    /// LZ4.
    #[default]
    Lz4 = 1,
    /// LZ4 with a slower, more thorough search.
    Lz4Hc = 2,
    /// Snappy.
    Snappy = 3,
    /// Deflate.
    Zlib = 4,
    /// Zstandard.
    Zstd = 5,
}

/// Blosc's shuffles, by the numbers that files store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BloscShuffle {
    /// None.
    None = 0,
    /// Bytes are grouped by position.
    #[default]
    Byte = 1,
    /// Bits are grouped by position.
    Bit = 2,
}

impl Codec {
    /// The options behind a stored filter, to configure it again for another type or chunk shape.
    pub fn from_filter(filter: &Filter) -> Self {
        let stored = filter.parameters.as_slice();
        let known = match filter.id {
            id::DEFLATE => Some(Self::Deflate { level: deflate::level(stored) }),
            id::SHUFFLE => Some(Self::Shuffle),
            id::FLETCHER32 => Some(Self::Fletcher32),
            id::SZIP => szip::options(stored)
                .map(|(coding, pixels_per_block)| Self::Szip { coding, pixels_per_block }),
            id::NBIT => Some(Self::NBit),
            id::SCALE_OFFSET => scale_offset::options(stored).map(Self::ScaleOffset),
            id::LZF => Some(Self::Lzf),
            id::LZ4 => Some(Self::Lz4 { block_size: lz4::block_size(stored) }),
            id::ZSTD => Some(Self::Zstd { level: zstd::level(stored) }),
            id::BZIP2 => Some(Self::Bzip2 { level: bzip2::level(stored) }),
            id::BITSHUFFLE => {
                let (block_size, compressor) = bitshuffle::options(stored);
                Some(Self::Bitshuffle { block_size, compressor })
            }
            id::BLOSC => {
                let blosc::Options { compressor, level, shuffle } = blosc::Options::new(stored);
                Some(Self::Blosc { compressor, level, shuffle })
            }
            _ => None,
        };
        known.unwrap_or_else(|| Self::Stored(filter.clone()))
    }

    /// The filter's [number](crate::id).
    pub fn id(&self) -> u16 {
        match self {
            Self::Deflate { .. } => id::DEFLATE,
            Self::Shuffle => id::SHUFFLE,
            Self::Fletcher32 => id::FLETCHER32,
            Self::Szip { .. } => id::SZIP,
            Self::NBit => id::NBIT,
            Self::ScaleOffset(_) => id::SCALE_OFFSET,
            Self::Lzf => id::LZF,
            Self::Lz4 { .. } => id::LZ4,
            Self::Zstd { .. } => id::ZSTD,
            Self::Bzip2 { .. } => id::BZIP2,
            Self::Bitshuffle { .. } => id::BITSHUFFLE,
            Self::Blosc { .. } => id::BLOSC,
            Self::Stored(filter) => filter.id,
        }
    }
}

/// For example, `deflate(4)` or `blosc(zstd, 5, byte shuffle)`.
impl fmt::Display for Codec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = id::name(self.id()).unwrap_or_default();
        match self {
            Self::Stored(filter) if name.is_empty() => f.write_str(&error::label(filter)),
            Self::Deflate { level } | Self::Bzip2 { level } => write!(f, "{name}({level})"),
            Self::Zstd { level } => write!(f, "{name}({level})"),
            Self::Szip { coding, pixels_per_block } => {
                let coding = if *coding == SzipCoding::Entropy { "ec" } else { "nn" };
                write!(f, "{name}({coding}, {pixels_per_block})")
            }
            Self::ScaleOffset(ScaleOffset::Integer { min_bits: bits @ 1.. }) => {
                write!(f, "{name}({bits} bits)")
            }
            Self::ScaleOffset(ScaleOffset::Float { decimal_digits }) => {
                write!(f, "{name}({decimal_digits} digits)")
            }
            Self::Bitshuffle { compressor: BitshuffleCompressor::Lz4, .. } => {
                write!(f, "{name}(lz4)")
            }
            Self::Bitshuffle { compressor: BitshuffleCompressor::Zstd { level }, .. } => {
                write!(f, "{name}(zstd, {level})")
            }
            Self::Blosc { compressor, level, shuffle } => {
                let shuffle = match shuffle {
                    BloscShuffle::None => "no",
                    BloscShuffle::Byte => "byte",
                    BloscShuffle::Bit => "bit",
                };
                let compressor = format!("{compressor:?}").to_lowercase();
                write!(f, "{name}({compressor}, {level}, {shuffle} shuffle)")
            }
            _ => f.write_str(name),
        }
    }
}
