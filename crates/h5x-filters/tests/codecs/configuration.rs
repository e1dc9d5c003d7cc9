//! Options, stored messages and missing filters.

use h5x_filters::{Codec, FilterErrorKind, Pipeline, ScaleOffset, SzipCoding, id, is_available};
use h5x_format::{ByteOrder, Charset, Class, Datatype, Filter, FilterPipeline};
use proptest::prelude::*;

use crate::support::*;

const FLOAT: Datatype = Datatype::f32(ByteOrder::Little);

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_stored_filter_gives_back_its_codec(codec in any_codec(), datatype in any_integer()) {
        let filter = &message(std::slice::from_ref(&codec), &datatype, 64)?.filters[0];
        prop_assert!(is_available(filter.id));
        prop_assert_eq!(filter.optional, filter.id != id::FLETCHER32);
        prop_assert_eq!(Codec::from_filter(filter), codec);
    }
}

#[test]
fn unsuitable_options_are_refused_by_name() {
    let szip = |pixels_per_block| Codec::Szip { coding: SzipCoding::Entropy, pixels_per_block };
    let integers = Codec::ScaleOffset(ScaleOffset::Integer { min_bits: 0 });
    let decimals = Codec::ScaleOffset(ScaleOffset::Float { decimal_digits: 2 });
    let opaque = Datatype { size: 4, class: Class::Opaque([].into()) };
    let cases: [(&[Codec], _, _); _] = [
        (&[Codec::Deflate { level: 10 }], FLOAT, "(deflate): the level must be 0 to 9, not 10"),
        (&[Codec::Bzip2 { level: 0 }], FLOAT, "(bzip2): the level must be 1 to 9, not 0"),
        (&[szip(7)], FLOAT, "must be even, not 7"),
        (&[szip(32)], FLOAT, "larger than a chunk of 20 elements"),
        (&[szip(8)], opaque, "(szip): it needs numbers"),
        (&[integers], FLOAT, "floats need decimal digits"),
        (&[Codec::Shuffle, decimals], FLOAT, "(scaleoffset): it must come first"),
    ];
    for (codecs, datatype, expected) in cases {
        let error = message(codecs, &datatype, 20).unwrap_err();
        assert_eq!(error.kind(), FilterErrorKind::BadParameters);
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn variable_length_elements_are_filtered_as_their_heap_addresses() {
    let message = message(&[Codec::Shuffle, Codec::Lzf], &Datatype::var_string(Charset::Utf8), 200);
    let parameters = message.unwrap().filters.into_iter().map(|filter| filter.parameters);
    assert!(parameters.eq([vec![16], vec![4, 261, 3200]]));
}

#[test]
fn a_filter_that_declines_is_skipped_only_if_optional() {
    let mut message =
        message(&[Codec::Shuffle, Codec::Lzf, Codec::Fletcher32], &FLOAT, 50).unwrap();
    let (stored, mask) = encode(&Pipeline::new(&message), &noise(200, 0)).unwrap();
    assert_eq!((stored.len(), mask), (204, 0b010));

    message.filters[1].optional = false;
    let error = encode(&Pipeline::new(&message), &noise(200, 0)).unwrap_err();
    assert_eq!(error.kind(), FilterErrorKind::Declined);
}

#[test]
fn a_missing_filter_is_named_and_matters_only_on_use() {
    let name = Some(b"private\x1b".to_vec());
    let filter = Filter { id: 511, name, optional: true, parameters: Vec::new() };
    let pipeline = Pipeline::new(&FilterPipeline { filters: vec![filter] });
    assert!(!is_available(511));
    assert_eq!(decode(&pipeline, &(vec![1, 2], 1), 2).unwrap(), [1, 2]);
    for error in [
        pipeline.check_decodable().unwrap_err(),
        pipeline.check_encodable().unwrap_err(),
        decode(&pipeline, &(vec![1, 2], 0), 2).unwrap_err(),
        encode(&pipeline, &[1, 2]).unwrap_err(),
    ] {
        assert_eq!(error.kind(), FilterErrorKind::MissingFilter);
        let text = error.to_string();
        assert!(
            text.starts_with(r"filter 511 (private\x1b): ") && text.contains("HDF5_PLUGIN_PATH")
        );
    }
}
