//! The filters of a new dataset.

use h5x_core::filters::{
    BitshuffleCompressor, BloscCompressor, BloscShuffle, Codec, ScaleOffset, SzipCoding,
};
use h5x_core::format::Filter;

use super::{Content, DatasetBuilder};

/// Where a filter belongs in a pipeline.
fn stage(codec: &Codec) -> u8 {
    match codec {
        Codec::NBit | Codec::ScaleOffset(_) => 0,
        Codec::Shuffle => 1,
        Codec::Fletcher32 => 3,
        _ => 2,
    }
}

/// Filters. Whatever the order of the calls, bits are dropped first, then bytes shuffled, then
/// compressed, and the checksum comes last.
impl<C: Content> DatasetBuilder<'_, C> {
    /// Adds any filter, replacing an earlier one of its kind.
    pub fn filter(mut self, codec: Codec) -> Self {
        let codecs = &mut self.settings.codecs;
        codecs.retain(|other| other.id() != codec.id());
        let position = codecs.iter().position(|other| stage(other) > stage(&codec));
        codecs.insert(position.unwrap_or(codecs.len()), codec);
        self
    }

    /// Sets all filters, in exactly this order.
    pub fn set_filters(mut self, codecs: &[Codec]) -> Self {
        self.settings.codecs = codecs.into();
        self
    }

    /// Adds a plugin's filter, with its parameters as they are to be stored.
    pub fn add_filter(self, id: u16, parameters: &[u32]) -> Self {
        let filter = Filter { id, name: None, optional: true, parameters: parameters.into() };
        self.filter(Codec::from_filter(&filter))
    }

    /// Groups the elements' bytes by position, which helps numbers to compress.
    pub fn shuffle(self) -> Self {
        self.filter(Codec::Shuffle)
    }

    /// Compresses in the way that every HDF5 library reads, at a level from 0 to 9.
    pub fn deflate(self, level: u8) -> Self {
        self.filter(Codec::Deflate { level: level.into() })
    }

    /// Adds a checksum, which every read verifies.
    pub fn fletcher32(self) -> Self {
        self.filter(Codec::Fletcher32)
    }

    /// Compresses numbers with szip, in blocks of an even size up to 32.
    pub fn szip(self, coding: SzipCoding, pixels_per_block: u8) -> Self {
        self.filter(Codec::Szip { coding, pixels_per_block: pixels_per_block.into() })
    }

    /// Stores only the bits that the datatype calls significant.
    pub fn nbit(self) -> Self {
        self.filter(Codec::NBit)
    }

    /// Stores each number's distance from its chunk's minimum. This rounds floats.
    pub fn scale_offset(self, mode: ScaleOffset) -> Self {
        self.filter(Codec::ScaleOffset(mode))
    }

    /// Compresses with LZF, which comes with h5py.
    pub fn lzf(self) -> Self {
        self.filter(Codec::Lzf)
    }

    /// Compresses with LZ4.
    pub fn lz4(self) -> Self {
        self.filter(Codec::Lz4 { block_size: 0 })
    }

    /// Compresses with Zstandard, at a level up to 22; 3 is usual.
    pub fn zstd(self, level: i32) -> Self {
        self.filter(Codec::Zstd { level })
    }

    /// Compresses with bzip2, at a level from 1 to 9.
    pub fn bzip2(self, level: u8) -> Self {
        self.filter(Codec::Bzip2 { level: level.into() })
    }

    /// Groups the elements' bits by position, and compresses them.
    pub fn bitshuffle(self, compressor: BitshuffleCompressor) -> Self {
        self.filter(Codec::Bitshuffle { block_size: 0, compressor })
    }

    /// Compresses with Blosc, at a level from 0 to 9.
    pub fn blosc(self, compressor: BloscCompressor, level: u8, shuffle: BloscShuffle) -> Self {
        self.filter(Codec::Blosc { compressor, level: level.into(), shuffle })
    }
}
