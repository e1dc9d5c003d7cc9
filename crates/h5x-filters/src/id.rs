//! The numbers by which files name their filters.

/// A zlib stream; h5py and the tools call it gzip.
pub const DEFLATE: u16 = 1;
/// The bytes of the elements, grouped by position.
pub const SHUFFLE: u16 = 2;
/// A checksum after the data.
pub const FLETCHER32: u16 = 3;
/// CCSDS 121.0 adaptive entropy coding.
pub const SZIP: u16 = 4;
/// Only the significant bits of each number.
pub const NBIT: u16 = 5;
/// Each number's distance from the chunk's minimum.
pub const SCALE_OFFSET: u16 = 6;
/// Numbers below this belong to the format.
pub const FIRST_UNRESERVED: u16 = 256;
/// bzip2.
pub const BZIP2: u16 = 307;
/// LZF, which comes with h5py.
pub const LZF: u16 = 32000;
/// Blosc, version 1.
pub const BLOSC: u16 = 32001;
/// LZ4.
pub const LZ4: u16 = 32004;
/// The bits of the elements, grouped by position.
pub const BITSHUFFLE: u16 = 32008;
/// Zstandard.
pub const ZSTD: u16 = 32015;

/// The usual name of a filter that is built in or registered with The HDF Group.
pub fn name(id: u16) -> Option<&'static str> {
    Some(match id {
        DEFLATE => "deflate",
        SHUFFLE => "shuffle",
        FLETCHER32 => "fletcher32",
        SZIP => "szip",
        NBIT => "nbit",
        SCALE_OFFSET => "scaleoffset",
        305 => "lzo",
        BZIP2 => "bzip2",
        LZF => "lzf",
        BLOSC => "blosc",
        32002 => "mafisc",
        32003 => "snappy",
        LZ4 => "lz4",
        BITSHUFFLE => "bitshuffle",
        32013 => "zfp",
        32014 => "fpzip",
        ZSTD => "zstd",
        32017 => "sz",
        32018 => "fcidecomp",
        32019 => "jpeg",
        32020 => "vbz",
        32022 => "bitgroom",
        32023 => "granular bitround",
        32024 => "sz3",
        32026 => "blosc2",
        32028 => "sperr",
        _ => return None,
    })
}
