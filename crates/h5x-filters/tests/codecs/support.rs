//! Seeded data, and pipelines to put it through.

use h5x_filters::{
    BitshuffleCompressor, BloscCompressor, BloscShuffle, ChunkInfo, Codec, FilterError, Pipeline,
    ScaleOffset, Scratch, SzipCoding, configure,
};
use h5x_format::{Bits, ByteOrder, Class, Datatype, FilterPipeline, Integer};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRng};

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(5), None);
    ProptestConfig { cases, rng_seed, failure_persistence, ..ProptestConfig::default() }
}

pub(crate) fn noise(len: usize, seed: u8) -> Vec<u8> {
    let mut bytes = vec![0; len];
    TestRng::from_seed(Default::default(), &[seed; 32]).fill_bytes(&mut bytes);
    bytes
}

/// Bytes with the kinds of structure that compressors look for.
pub(crate) fn bytes(len: usize, kind: u8, seed: u8) -> Vec<u8> {
    let noise = noise(len, seed);
    let byte = |at: usize| match kind % 8 {
        0 => noise[at],
        1 => seed,
        2 => noise[at] % 3,
        3 => u8::from(noise[at] < 3) * noise[at / 2],
        4 => noise[at % (1 + 40 * usize::from(seed))],
        5 => noise[at / (1 + usize::from(seed))],
        6 => (at / 50) as u8 ^ (noise[at] % 2),
        _ => [noise[at], 0, noise[at % 700], noise[at].leading_zeros() as u8][4 * at / len],
    };
    (0..len).map(byte).collect()
}

pub(crate) fn unsigned(size: usize, order: ByteOrder, offset: u16, precision: u16) -> Datatype {
    let bits = Bits { offset, precision, ..Bits::whole(size, order) };
    Datatype { size, class: Class::Integer(Integer { bits, signed: false }) }
}

pub(crate) fn message(
    codecs: &[Codec],
    datatype: &Datatype,
    count: usize,
) -> Result<FilterPipeline, FilterError> {
    configure(codecs, &ChunkInfo { datatype, shape: &[count as u64], fill_value: None })
}

/// The stored bytes and the filter mask.
pub(crate) fn encode(pipeline: &Pipeline, chunk: &[u8]) -> Result<(Vec<u8>, u32), FilterError> {
    let mut stored = Vec::new();
    let mask = pipeline.encode(chunk, &mut Scratch::default(), &mut stored)?;
    Ok((stored, mask))
}

pub(crate) fn decode(
    pipeline: &Pipeline,
    (stored, mask): &(Vec<u8>, u32),
    size: usize,
) -> Result<Vec<u8>, FilterError> {
    let mut chunk = vec![0xa5; size];
    pipeline.decode_into(stored, *mask, &mut chunk, &mut Scratch::default())?;
    Ok(chunk)
}

/// Any filter that loses nothing of a whole integer.
pub(crate) fn any_codec() -> impl Strategy<Value = Codec> {
    use BloscCompressor::{BloscLz, Lz4, Lz4Hc, Snappy, Zlib, Zstd};

    let szip = (select(&[SzipCoding::Entropy, SzipCoding::NearestNeighbor]), 1..=16u32);
    let bitshuffle = select(&[
        BitshuffleCompressor::None,
        BitshuffleCompressor::Lz4,
        BitshuffleCompressor::Zstd { level: 1 },
    ]);
    let blosc = (
        select(&[BloscLz, Lz4, Lz4Hc, Snappy, Zlib, Zstd]),
        0..5u32,
        select(&[BloscShuffle::None, BloscShuffle::Byte, BloscShuffle::Bit]),
    );
    prop_oneof![
        2 => (0..=9u32).prop_map(|level| Codec::Deflate { level }),
        2 => Just(Codec::Shuffle),
        1 => Just(Codec::Fletcher32),
        2 => szip.prop_map(|(coding, half)| Codec::Szip { coding, pixels_per_block: 2 * half }),
        1 => (0..=8u32).prop_map(|min_bits| Codec::ScaleOffset(ScaleOffset::Integer { min_bits })),
        1 => Just(Codec::Lzf),
        1 => select(&[0, 50, 4096]).prop_map(|block_size| Codec::Lz4 { block_size }),
        1 => (-2..4).prop_map(|level| Codec::Zstd { level }),
        1 => Just(Codec::Bzip2 { level: 1 }),
        2 => (select(&[0, 64, 136]), bitshuffle)
            .prop_map(|(block_size, compressor)| Codec::Bitshuffle { block_size, compressor }),
        3 => blosc.prop_map(|(compressor, level, shuffle)| Codec::Blosc { compressor, level, shuffle }),
    ]
}

pub(crate) fn any_order() -> impl Strategy<Value = ByteOrder> {
    select(&[ByteOrder::Little, ByteOrder::Big])
}

pub(crate) fn any_integer() -> impl Strategy<Value = Datatype> {
    (select(&[1, 2, 4, 8]), any::<bool>(), any_order())
        .prop_map(|(size, signed, order)| Datatype::integer(size, signed, order))
}
