//! The deflate encoder's strategies, on chunks that are long enough to be sampled.

use h5x_filters::{Codec, FilterError, Pipeline, Scratch};
use h5x_format::{ByteOrder, Datatype};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::*;

fn pipeline(size: usize, level: u32) -> Result<Pipeline, FilterError> {
    let datatype = Datatype::integer(size, false, ByteOrder::Little);
    Ok(Pipeline::new(&message(&[Codec::Shuffle, Codec::Deflate { level }], &datatype, 1)?))
}

/// The elements whose bytes are in these planes.
fn interleave(planes: &[Vec<u8>]) -> Vec<u8> {
    (0..planes[0].len()).flat_map(|at| planes.iter().map(move |plane| plane[at])).collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn unlike_planes_join_into_one_stream(
        kinds in vec(any::<(u8, u8)>(), 1..4),
        len in prop_oneof![500..9000usize, 60_000..90_000usize],
        level in 1..7u32,
    ) {
        let planes: Vec<_> = kinds.iter().map(|&(kind, seed)| bytes(len, kind, seed)).collect();
        let (pipeline, chunk) = (pipeline(planes.len(), level)?, interleave(&planes));
        let stored = encode(&pipeline, &chunk)?;
        prop_assert!(decode(&pipeline, &stored, chunk.len())? == chunk);

        let (mut scratch, mut again) = (Scratch::default(), Vec::new());
        pipeline.encode(&chunk[len / 2..], &mut scratch, &mut again)?;
        pipeline.encode(&chunk, &mut scratch, &mut again)?;
        prop_assert!(again == stored.0);
    }
}

#[test]
fn every_short_run_comes_back() {
    let pipeline = pipeline(1, 4).unwrap();
    let runs = (0..800).flat_map(|len| [vec![len as u8; len], noise(200, len as u8)]);
    let chunk: Vec<u8> = runs.flatten().collect();
    for len in (0..12).chain([chunk.len()]) {
        let stored = encode(&pipeline, &chunk[..len]).unwrap();
        assert!(decode(&pipeline, &stored, len).unwrap() == chunk[..len]);
    }
}

/// Each limit is a little above what the data must take.
#[test]
fn sampling_misses_no_kind_of_redundancy() {
    const LEN: usize = 1 << 17;
    let noise = noise(LEN, 9);
    let made = |byte: &dyn Fn(usize) -> u8| (0..LEN).map(byte).collect::<Vec<_>>();
    let repeated_rows = made(&|at| noise[if at / 512 % 8 == 7 { at - 1024 } else { at }]);
    let words = made(&|at| noise[usize::from(noise[at / 6]) * 6 + at % 6]);
    let cases = [
        ("noise", noise.clone(), 1.001),
        ("constant", vec![7; LEN], 0.002),
        ("small alphabet", made(&|at| noise[at] % 16), 0.52),
        ("long period", made(&|at| noise[at % 30_000]), 0.25),
        ("repeated rows", repeated_rows, 0.90),
        ("padded rows", made(&|at| if at % 2048 < 100 { 0 } else { noise[at] }), 0.965),
        ("short words", words, 0.36),
    ];
    for (name, chunk, limit) in cases {
        for level in [1, 4, 9] {
            let (stored, _) = encode(&pipeline(1, level).unwrap(), &chunk).unwrap();
            let share = stored.len() as f64 / LEN as f64;
            assert!(share < limit, "{name} takes {share} at level {level}");
        }
    }
}

/// The first kind suits runs at a distance of four, and the second a lookup for each word.
#[test]
fn unshuffled_numbers_come_back_at_any_length() {
    const COUNT: usize = 50_000;
    let noise = noise(COUNT, 3);
    let jitter = |at: usize| u32::from(noise[at] % 32);
    let made = |number: &dyn Fn(usize) -> u32| -> Vec<u8> {
        let with_gaps = (0..COUNT).map(|at| if at % 9000 < 300 { 0 } else { number(at) });
        with_gaps.flat_map(u32::to_le_bytes).collect()
    };
    let close = made(&|at| 0x4380_0000 | jitter(at) << 8);
    let recurring = made(&|at| (280.0 + (at as u32 / 50 + jitter(at)) as f32 * 0.01).to_bits());
    for (chunk, limit) in [(close, 0.28), (recurring, 0.36)] {
        for len in chunk.len() - 9..=chunk.len() {
            let pipeline = pipeline(1, 1).unwrap();
            let stored = encode(&pipeline, &chunk[..len]).unwrap();
            assert!(decode(&pipeline, &stored, len).unwrap() == chunk[..len]);
            let share = stored.0.len() as f64 / len as f64;
            assert!(share < limit, "{share}");
        }
    }
}
