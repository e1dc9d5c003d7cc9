//! Rust types, written and read back.
#![forbid(unsafe_code)]

use std::fmt::Debug;

use h5x::types::{ByteOrder, Complex, bf16, f16};
use h5x::*;

#[derive(H5Type, Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
enum Color {
    Red = 1,
    #[h5(rename = "GREEN")]
    Green = 200,
}

#[derive(H5Type, Clone, Copy, Debug, PartialEq)]
struct Padded {
    small: u8,
    large: f64,
}

#[derive(H5Type, Clone, Copy, Debug, PartialEq)]
#[repr(C, packed)]
struct Packed(u8, u64);

#[derive(H5Type, Clone, Debug, PartialEq)]
#[repr(transparent)]
struct Name(String);

#[derive(H5Type, Clone, Debug, PartialEq)]
struct Nested<T> {
    r#type: Color,
    #[h5(rename = "Inner part")]
    inner: [T; 2],
    names: Vec<Name>,
    #[h5(skip)]
    scratch: Option<u8>,
}

fn stored(data: impl Data) -> Result<Dataset> {
    let file = File::create_in_memory()?;
    file.new_dataset_builder().with_data(data).create("data")?;
    File::from_bytes(file.to_bytes()?)?.dataset("data")
}

fn round_trip<T: H5Type + PartialEq + Debug>(values: &[T]) -> Result<()> {
    let dataset = stored(values)?;
    assert_eq!(dataset.read_raw::<T>()?, values);
    assert_eq!(dataset.read_at::<T>(0)?, values[0]);

    let dynamic = dataset.read_raw::<Value>()?;
    let file = File::create_in_memory()?;
    let copy = file.new_attr_builder().datatype(dataset.datatype().clone());
    assert_eq!(copy.with_data(dynamic).create("copy")?.read_raw::<T>()?, values);
    Ok(())
}

#[test]
fn every_type_survives_a_file_and_a_value() -> Result<()> {
    let padded = Padded { small: 1, large: 2.5 };
    let names = vec![Name("é".into()), Name(String::new())];
    round_trip(&[i128::MIN, 5])?;
    round_trip(&[true, false])?;
    round_trip(&[(f16::from_f32(1.5), bf16::MAX, Complex::new(1f32, -2.0))])?;
    round_trip(&[[[1u16, 2, 3], [4, 5, 6]]])?;
    round_trip(&[vec![vec![1.0], vec![]], vec![]])?;
    round_trip(&[FixedString::<3>::new("abc")?, FixedString::default()])?;
    round_trip(&[padded; 3])?;
    round_trip(&[Packed(1, 2)])?;
    round_trip(&[Nested { r#type: Color::Green, inner: [padded; 2], names, scratch: None }])
}

#[test]
fn a_subset_of_members_is_read_and_written() -> Result<()> {
    #[derive(H5Type, Debug, PartialEq)]
    struct Large {
        large: i32,
    }
    let file = File::create_in_memory()?;
    let rows = [Padded { small: 1, large: 2.0 }];
    let dataset = file.new_dataset_builder().with_data(rows).create("rows")?;
    assert_eq!(dataset.read_raw::<Large>()?, [Large { large: 2 }]);
    dataset.write([Large { large: 7 }])?;
    assert_eq!(dataset.read_raw::<Padded>()?, [Padded { small: 1, large: 7.0 }]);
    let error = stored([Large { large: 7 }])?.read_raw::<Padded>().unwrap_err();
    assert!(error.to_string().contains("no member \"small\""), "{error}");
    Ok(())
}

#[test]
fn changed_values_are_errors_unless_lenient() -> Result<()> {
    let dataset = stored([1.0, 300.5])?;
    let error = dataset.read_raw::<u8>().unwrap_err();
    assert_eq!((error.kind(), error.element()), (ErrorKind::Conversion, Some(1)));
    assert_eq!(dataset.lenient().read_raw::<u8>()?, [1, 255]);
    assert_eq!(stored([1u8, 3])?.read_raw::<Color>().unwrap_err().element(), Some(1));

    let file = File::create_in_memory()?;
    let short = file.new_dataset_builder().fixed_length(3).with_data(["four"]);
    assert_eq!(short.clone().create("short").unwrap_err().kind(), ErrorKind::Conversion);
    assert_eq!(short.lenient().create("short")?.read_scalar::<String>()?, "fou");
    assert_eq!(file.set_attr("cut", "a\0b").unwrap_err().kind(), ErrorKind::Conversion);
    Ok(())
}

#[test]
fn text_that_is_not_utf8_is_never_changed_in_silence() -> Result<()> {
    let dataset = stored([FixedString::<4>::new(b"\xb0C")?])?;
    assert_eq!(dataset.read_scalar::<String>().unwrap_err().kind(), ErrorKind::Conversion);
    assert_eq!(dataset.read_scalar::<Value>()?, Value::Bytes(b"\xb0C".into()));
    assert_eq!(dataset.lenient().read_scalar::<String>()?, "\u{fffd}C");
    Ok(())
}

#[test]
fn one_handle_serves_several_types_and_threads() -> Result<()> {
    let file = File::create_in_memory()?;
    let builder = file.new_dataset_builder().datatype(Datatype::integer(2, true, ByteOrder::Big));
    let dataset = builder.with_data([-2, 3]).create("big")?;
    std::thread::scope(|scope| {
        scope.spawn(|| assert_eq!(dataset.read_raw::<f64>().unwrap(), [-2.0, 3.0]));
        scope.spawn(|| assert_eq!(dataset.read_raw::<i64>().unwrap(), [-2, 3]));
    });
    Ok(())
}

#[test]
fn references_lead_back() -> Result<()> {
    let file = File::create_in_memory()?;
    let data = file.new_dataset_builder().with_data([1, 2, 3, 4]).create("data")?;
    data.set_attr("units", "m")?;
    let all = (data.reference()?, data.region_reference(1..3)?, data.attr_reference("units")?);
    file.set_attr("all", &all)?;

    let file = File::from_bytes(file.to_bytes()?)?;
    let (object, region, attribute): (Reference, Reference, Reference) =
        file.attr("all")?.read_scalar()?;
    let data = file.dereference(&object)?.as_dataset()?;
    assert!(data.is_same_as(&file.object("data")?)?);
    assert_eq!(data.read_slice_raw::<i32>(region.region().unwrap())?, [2, 3]);
    assert_eq!(attribute.attr_name(), Some(&b"units"[..]));
    assert_eq!(file.dereference(&Reference::default()).unwrap_err().kind(), ErrorKind::NotFound);
    Ok(())
}

#[test]
fn a_stored_boolean_without_a_name_is_true() -> Result<()> {
    let file = File::create_in_memory()?;
    let flags = file.new_dataset::<bool>().shape(4).chunk(4).create("flags")?;
    flags.write_chunk(&[0], &[0, 1, 2, 0xff], 0)?;
    let as_bytes = |flags: Vec<bool>| flags.into_iter().map(u8::from).collect::<Vec<_>>();
    assert_eq!(as_bytes(flags.read_raw()?), [0, 1, 1, 1]);
    round_trip(&[[true, false], [false, true]])?;
    round_trip(&[vec![true, false, true], vec![]])
}
