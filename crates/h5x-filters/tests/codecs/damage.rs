//! Damaged chunks and parameters give errors, never panics or unbounded output.

use h5x_filters::{Codec, FilterErrorKind, Pipeline, ScaleOffset, Scratch};
use h5x_format::{ByteOrder, Datatype};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::*;

const BYTE: Datatype = Datatype::integer(1, false, ByteOrder::Little);

fn any_filtered_type() -> impl Strategy<Value = (Codec, Datatype)> {
    let packed = Datatype::array(unsigned(4, ByteOrder::Big, 3, 19), &[2]);
    let scaled = Codec::ScaleOffset(ScaleOffset::Float { decimal_digits: 2 });
    prop_oneof![
        10 => (any_codec(), any_integer()),
        1 => Just((Codec::NBit, packed)),
        1 => Just((scaled, Datatype::f32(ByteOrder::Little))),
    ]
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn damage_never_panics(
        (codec, datatype) in any_filtered_type(),
        kind in 1..8u8,
        edits in vec((prop_oneof![0..24usize, 0..999usize], select(&[0, 1, 7, 0x80, 0xff])), 0..4),
        cut in proptest::option::of(any::<Index>()),
        parameter in proptest::option::of((any::<Index>(), select(&[0, 1, 2, 3, 9, 64, u32::MAX]))),
    ) {
        let mut message = message(&[codec], &datatype, 150)?;
        let chunk = bytes(150 * datatype.size, kind, 3);
        let (mut stored, mask) = encode(&Pipeline::new(&message), &chunk)?;
        for (at, byte) in edits {
            let at = at % stored.len();
            stored[at] = byte;
        }
        stored.truncate(cut.map_or(usize::MAX, |cut| cut.index(stored.len())));
        let parameters = &mut message.filters[0].parameters;
        if let Some((at, value)) = parameter.filter(|_| !parameters.is_empty()) {
            let at = at.index(parameters.len().min(12));
            parameters[at] = value;
        }

        let pipeline = Pipeline::new(&message);
        let mut scratch = Scratch::default();
        let lazily = pipeline.decode(&stored, mask, chunk.len(), &mut scratch).map(|lazy| lazy.len());
        let directly = decode(&pipeline, &(stored, mask), chunk.len()).map(|chunk| chunk.len());
        prop_assert_eq!(lazily.ok(), directly.ok());
        encode(&pipeline, &chunk)?;
    }

    #[test]
    fn a_chunk_of_another_size_is_an_error(codec in any_codec(), size in select(&[0, 99, 101])) {
        let pipeline = Pipeline::new(&message(&[codec], &BYTE, 100)?);
        let result = decode(&pipeline, &encode(&pipeline, &[7; 100])?, size);
        prop_assert_eq!(result.map_err(|error| error.kind()), Err(FilterErrorKind::CorruptData));
    }
}

#[test]
fn an_inner_stage_cannot_grow_without_bound() {
    for outer in
        [Codec::Deflate { level: 1 }, Codec::Zstd { level: 1 }, Codec::Lz4 { block_size: 0 }]
    {
        let alone = Pipeline::new(&message(std::slice::from_ref(&outer), &BYTE, 100).unwrap());
        let bomb = encode(&alone, &vec![0; 2 << 20]).unwrap();
        let pipeline = Pipeline::new(&message(&[Codec::Lzf, outer], &BYTE, 100).unwrap());
        let error = decode(&pipeline, &bomb, 100).unwrap_err();
        assert!(error.to_string().ends_with("decodes to more than 1048776 bytes"), "{error}");
    }
}

#[test]
fn a_changed_bit_fails_the_checksum() {
    let pipeline = Pipeline::new(&message(&[Codec::Fletcher32], &BYTE, 999).unwrap());
    let mut stored = encode(&pipeline, &noise(999, 4)).unwrap();
    stored.0[500] ^= 4;
    let error = decode(&pipeline, &stored, 999).unwrap_err();
    assert_eq!(error.kind(), FilterErrorKind::ChecksumMismatch);
}
