//! Parameters and chunks that libhdf5 2.2.0 stored, with h5py 3.16 and hdf5plugin 6.0.

use h5x_filters::{
    BitshuffleCompressor, BloscCompressor, BloscShuffle, ChunkInfo, Codec, FilterError, Pipeline,
    ScaleOffset, SzipCoding, configure,
};
use h5x_format::{ByteOrder, Class, Datatype};

use crate::support::*;

const I32: Datatype = Datatype::integer(4, true, ByteOrder::Little);
const U16: Datatype = Datatype::integer(2, false, ByteOrder::Big);

/// Checks the parameters and the decoding, and returns whether we would store the same bytes.
fn check(
    codecs: &[Codec],
    datatype: &Datatype,
    fill_value: Option<&[u8]>,
    parameters: &[&[u32]],
    hex: &str,
) -> Result<bool, FilterError> {
    let values = (0..64u16).map(|at| if at < 24 { 100 + at * at / 16 % 7 } else { 103 });
    let element = |value: u16| match datatype.class {
        Class::Float(_) => f32::from(value).to_le_bytes().to_vec(),
        _ if datatype.size == 2 => value.to_be_bytes().to_vec(),
        _ => i32::from(value).to_le_bytes().to_vec(),
    };
    let chunk: Vec<u8> = values.flat_map(element).collect();
    let message = configure(codecs, &ChunkInfo { datatype, shape: &[64], fill_value })?;
    assert_eq!(Vec::from_iter(message.filters.iter().map(|filter| &filter.parameters)), parameters);

    let bytes = (0..hex.len()).step_by(2).flat_map(|at| u8::from_str_radix(&hex[at..at + 2], 16));
    let (pipeline, stored) = (Pipeline::new(&message), (bytes.collect(), 0));
    assert_eq!(decode(&pipeline, &stored, chunk.len())?, chunk);
    Ok(encode(&pipeline, &chunk)? == stored)
}

#[test]
fn fletcher32_folds_its_carries() {
    let pipeline = Pipeline::new(&message(&[Codec::Fletcher32], &U16, 1).unwrap());
    let checksum = |data: &[u8]| encode(&pipeline, data).unwrap().0.split_off(data.len());
    assert_eq!(checksum(&[1, 2, 3]), [2, 4, 4, 5]);
    assert_eq!(checksum(&[0; 100_000]), [0; 4]);
    assert_eq!(checksum(&[0xff; 100_000]), [0xff; 4]);
    assert_eq!(
        checksum(&Vec::from_iter((0..100_001).map(|at| (at % 251) as u8))),
        [1, 52, 147, 157]
    );
}

#[test]
fn shuffle_deflate_and_fletcher32() {
    let stored = "789cd5c137010020000330c476fb1780055e120020e574900b65cc543f3a9fbb8cde19b7db4e9d\
                  8f";
    let codecs = [Codec::Shuffle, Codec::Deflate { level: 6 }, Codec::Fletcher32];
    check(&codecs, &I32, None, &[&[4], &[6], &[]], stored).unwrap();
}

#[test]
fn szip_of_differences() {
    let stored = "8000000010064e649f2d356426a955018e081e01";
    let codecs = [Codec::Szip { coding: SzipCoding::NearestNeighbor, pixels_per_block: 8 }];
    check(&codecs, &U16, None, &[&[177, 8, 16, 64]], stored).unwrap();
}

#[test]
fn szip_of_shuffled_values() {
    let stored = "00010000ec8c8c8c8cacaccced0d2d4c8ccced2c9d99a1a995a1a999a59d9d9d9d9d9d9d9fb3b3\
                  b3b3b3b3b3b3b3b3b3b3b3b3b3b3f676767676767676767676767676767670101010";
    let codecs = [Codec::Szip { coding: SzipCoding::Entropy, pixels_per_block: 16 }];
    check(&codecs, &I32, None, &[&[141, 16, 32, 64]], stored).unwrap();
}

#[test]
fn nbit() {
    let stored = "32190c86432994cc67341a4d4643319cd264331a0d465341a8cc693399cce673399cce673399cc\
                  e673399cce673399cce673399cce673399cce673399cce673399cce673399cce6700";
    let codecs = [Codec::NBit];
    assert!(
        check(
            &codecs,
            &unsigned(2, ByteOrder::Big, 0, 9),
            None,
            &[&[8, 0, 64, 1, 2, 1, 9, 0]],
            stored
        )
        .unwrap()
    );
}

#[test]
fn scale_offset_with_a_fill_value() {
    let stored = "0300000008640000000000000000000000000000000002579705e8531995ffffffffffffffffff\
                  ffffffffffff00";
    let codecs = [Codec::ScaleOffset(ScaleOffset::Integer { min_bits: 0 })];
    let parameters = &[2, 0, 64, 0, 2, 0, 1, 1, 103, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    assert!(check(&codecs, &U16, Some(&[0, 103]), &[parameters], stored).unwrap());
}

#[test]
fn scale_offset_of_floats() {
    let stored = "06000000080000c84200000000000000000000000000000028a51ea32f0051ec80528f0aa3c532\
                  79e79e79e79e79e79e79e79e79e79e79e79e79e79e79e79e79e79e79e79e00";
    let codecs = [Codec::ScaleOffset(ScaleOffset::Float { decimal_digits: 1 })];
    let parameters = &[0, 1, 64, 1, 4, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    assert!(
        check(&codecs, &Datatype::f32(ByteOrder::Little), None, &[parameters], stored).unwrap()
    );
}

#[test]
fn lzf() {
    let stored = "046400000064e002030065200b400300662007006720030068200300692003006a20034027c017\
                  4013c00f4023401f4037c00b402740234043e09103010000";
    let codecs = [Codec::Lzf];
    check(&codecs, &I32, None, &[&[4, 261, 256]], stored).unwrap();
}

#[test]
fn lz4() {
    let stored = "000000000000008000000064000000332300640200f1006500650066006700680069006a00640c\
                  00116908005168006a006506005f660069006702001a5067006700670000000c2f006702000250\
                  6700670067";
    let codecs = [Codec::Lz4 { block_size: 100 }];
    check(&codecs, &U16, None, &[&[100]], stored).unwrap();
}

#[test]
fn zstd() {
    let stored = "28b52ffd600000bd0100c06400000065660000006700000068000000690000006a69670c009c1d\
                  c951064b597821f82a60a880a302cc34b7938447e505d99d7344";
    let codecs = [Codec::Zstd { level: 3 }];
    check(&codecs, &I32, None, &[&[3]], stored).unwrap();
}

#[test]
fn bzip2() {
    let stored = "425a68393141592653597ae9439b0000604100400007f020002124d4f49e843022356bdf631c49\
                  04f8f35bb30a000b85dc914e14241eba50e6c0";
    let codecs = [Codec::Bzip2 { level: 9 }];
    check(&codecs, &I32, None, &[&[9]], stored).unwrap();
}

#[test]
fn bitshuffle() {
    let stored = "0000000000000100000000a000000028f204b06288ffffc03465ffffffb849ffff0047b6000100\
                  15ff01000210000f02005f5000000000000000001814ff010011000100020e00010b000f02002e\
                  500000000000";
    let codecs = [Codec::Bitshuffle { block_size: 40, compressor: BitshuffleCompressor::Lz4 }];
    check(&codecs, &I32, None, &[&[0, 4, 4, 40, 2]], stored).unwrap();
}

#[test]
fn blosclz() {
    let stored = "0201110400010000000100003d000000140000002500000038646464646565666768696a646667\
                  696466686a65686a666967e01e000000e0b400010000";
    let codecs = [Codec::Blosc {
        compressor: BloscCompressor::BloscLz,
        level: 9,
        shuffle: BloscShuffle::Byte,
    }];
    check(&codecs, &I32, None, &[&[2, 2, 4, 256, 9, 1, 0]], stored).unwrap();
}

#[test]
fn blosc_with_bits_and_zstd() {
    let stored = "02019404000100000001000042000000140000002a00000028b52ffd60000005010080b06288ff\
                  c03465ffb8490047b600ff000600444009e82e8e894ac340480088";
    let codecs =
        [Codec::Blosc { compressor: BloscCompressor::Zstd, level: 5, shuffle: BloscShuffle::Bit }];
    check(&codecs, &I32, None, &[&[2, 2, 4, 256, 5, 2, 5]], stored).unwrap();
}
