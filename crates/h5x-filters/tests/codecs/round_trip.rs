//! What is encoded comes back.

use h5x_filters::{BloscCompressor, BloscShuffle, Codec, Pipeline, ScaleOffset, Scratch};
use h5x_format::{ByteOrder, Class, Datatype, Member};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::support::*;

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_pipeline(
        codecs in vec(any_codec(), 0..4),
        datatype in any_integer(),
        count in prop_oneof![32..200usize, 32..4000usize],
        (kind, seed) in any::<(u8, u8)>(),
    ) {
        let pipeline = Pipeline::new(&message(&codecs, &datatype, count)?);
        let chunk = bytes(count * datatype.size, kind, seed);
        let stored = encode(&pipeline, &chunk)?;
        prop_assert_eq!(&decode(&pipeline, &stored, chunk.len())?, &chunk);

        // What a scratch was used for before leaves no trace.
        let (mut scratch, mut again) = (Scratch::default(), Vec::new());
        pipeline.encode(&bytes(chunk.len(), kind / 8, !seed), &mut scratch, &mut again)?;
        let mask = pipeline.encode(&chunk, &mut scratch, &mut again)?;
        prop_assert_eq!(&(again, mask), &stored);

        let mut copy = vec![0; chunk.len()];
        pipeline.decode(&stored.0, mask, chunk.len(), &mut scratch)?.copy_to(0, &mut copy);
        prop_assert_eq!(copy, chunk);
    }

    #[test]
    fn any_range_of_a_shuffled_chunk(size in 1..20usize, len in 1..6000usize, ends in any::<[Index; 2]>()) {
        let datatype = Datatype { size, class: Class::Opaque([].into()) };
        let pipeline = Pipeline::new(&message(&[Codec::Shuffle], &datatype, 1)?);
        let (chunk, count) = (noise(len, 1), len / size);
        let planes = (0..count * size).map(|at| chunk[at % count * size + at / count]);
        let shuffled: Vec<u8> = planes.chain(chunk[count * size..].iter().copied()).collect();
        prop_assert_eq!(&encode(&pipeline, &chunk)?.0, &shuffled);

        let mut scratch = Scratch::default();
        let decoded = pipeline.decode(&shuffled, 0, len, &mut scratch)?;
        prop_assert_eq!(decoded.as_plain(), (size == 1 || count < 2).then_some(&chunk[..]));
        let start = ends[0].index(len + 1);
        let mut part = vec![0; ends[1].index(len - start + 1)];
        decoded.copy_to(start, &mut part);
        prop_assert_eq!(&part, &chunk[start..start + part.len()]);
    }

    #[test]
    fn nbit_keeps_exactly_the_significant_bits(size in 1..=16usize, order in any_order(), bits in any::<[Index; 2]>()) {
        let precision = 1 + bits[0].index(8 * size - 1);
        let offset = bits[1].index(8 * size - precision + 1);
        let number = unsigned(size, order, offset as u16, precision as u16);
        let mut kept = (((1u128 << precision) - 1) << offset).to_le_bytes()[..size].to_vec();
        if order == ByteOrder::Big {
            kept.reverse();
        }
        let member = |offset, datatype| Member { name: vec![b'a' + offset as u8], offset, datatype };
        let text = Datatype { size: 3, class: Class::Opaque([].into()) };
        let record = Datatype::compound(4 + 2 * size, [member(0, text), member(4, Datatype::array(number, &[2]))]);
        let kept = [&[0xff, 0xff, 0xff, 0], &kept[..], &kept].concat();

        let pipeline = Pipeline::new(&message(&[Codec::NBit], &record, 9)?);
        let chunk = noise(9 * record.size, 2);
        let stored = encode(&pipeline, &chunk)?;
        prop_assert_eq!(stored.0.len(), 9 * (24 + 2 * precision) / 8 + 1);
        let expected: Vec<u8> = chunk.iter().zip(kept.iter().cycle()).map(|(a, b)| a & b).collect();
        prop_assert_eq!(decode(&pipeline, &stored, chunk.len())?, expected);
    }

    #[test]
    fn scaled_floats_keep_their_digits(values in vec(10.0..1e4f64, 1..50), decimal_digits in -1..6) {
        let restored = scale(&values, decimal_digits)?;
        for (value, restored) in values.iter().zip(restored) {
            prop_assert!((value - restored).abs() <= 0.501 * 10f64.powi(-decimal_digits));
        }
    }
}

fn scale(values: &[f64], decimal_digits: i32) -> Result<Vec<f64>, h5x_filters::FilterError> {
    let codec = Codec::ScaleOffset(ScaleOffset::Float { decimal_digits });
    let pipeline = Pipeline::new(&message(&[codec], &Datatype::f64(ByteOrder::Big), values.len())?);
    let chunk: Vec<u8> = values.iter().flat_map(|value| value.to_be_bytes()).collect();
    let restored = decode(&pipeline, &encode(&pipeline, &chunk)?, chunk.len())?;
    Ok(restored.as_chunks().0.iter().map(|&bytes| f64::from_be_bytes(bytes)).collect())
}

#[test]
fn floats_that_cannot_be_scaled_are_kept_whole() {
    for odd in [f64::NAN, f64::INFINITY, -1e300] {
        for values in [[odd, 1.234_567, 5.0], [1.234_567, odd, 5.0]] {
            let restored = scale(&values, 2).unwrap();
            assert!(restored.into_iter().map(f64::to_bits).eq(values.map(f64::to_bits)));
        }
    }
}

#[test]
fn blosc_chunks_of_several_blocks() {
    let datatype = Datatype::integer(2, false, ByteOrder::Little);
    let chunk = bytes(300_006, 4, 5);
    for shuffle in [BloscShuffle::None, BloscShuffle::Byte, BloscShuffle::Bit] {
        let codec = Codec::Blosc { compressor: BloscCompressor::BloscLz, level: 1, shuffle };
        let pipeline = Pipeline::new(&message(&[codec], &datatype, chunk.len() / 2).unwrap());
        let stored = encode(&pipeline, &chunk).unwrap();
        assert!(stored.0.len() < chunk.len() / 2);
        assert!(decode(&pipeline, &stored, chunk.len()).unwrap() == chunk);
    }
}
