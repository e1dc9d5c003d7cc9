//! Shapes, types, values and tolerances. `h5diff` exits with 0 in many of these cases.

use h5x_core::filters::Codec;
use h5x_core::format::{
    Charset, Class, Fill, Filter, Float, StringPadding, UNLIMITED, Variant, VirtualMapping,
};
use h5x_core::{DatasetSpec, LayoutSpec};
use h5x_tools::diff::{Extreme, Outcome};

use super::*;

const INFINITY: f64 = f64::INFINITY;
const TEXT: Datatype = Datatype::var_string(Charset::Utf8);

fn fixed(size: usize) -> Datatype {
    Datatype::string(size, StringPadding::NullPadded, Charset::Ascii)
}

fn pair<T: Into<Value>>(datatype: Datatype, values: [T; 2]) -> Files {
    Files::of(values.map(|value| array(datatype.clone(), [value])))
}

fn unwritten(shape: &[u64]) -> Array {
    array(I32, [0; 0]).shaped(shape)
}

fn chunked(shape: &[u64]) -> impl FnOnce(&mut DatasetSpec) {
    move |spec| {
        (spec.layout, spec.codecs) =
            (LayoutSpec::chunked(shape), vec![Codec::Shuffle, Codec::Fletcher32])
    }
}

fn filled(value: i32) -> impl FnOnce(&mut DatasetSpec) {
    move |spec| spec.fill = Fill::Value(value.to_le_bytes().into())
}

fn record(members: &[(&str, Datatype, i32)]) -> Array {
    let datatype = Datatype::packed(members.iter().map(|m| (m.0, m.1.clone())));
    array(datatype, [Value::Compound(members.iter().map(|m| (m.0.into(), m.2.into())).collect())])
}

fn sequence(items: &[i32]) -> Array {
    array(Datatype::sequence(I32), [Value::List(items.iter().map(|&n| n.into()).collect())])
}

fn named(name: &str, number: u8) -> Array {
    let variant = Variant { name: name.into(), value: vec![number] };
    array(Datatype::enumeration(sample::BYTE, vec![variant]), [name])
}

#[track_caller]
fn expect_everywhere(arrays: [Array; 2], code: i32) {
    Files::new(|root, side| arrays[side].attach(root, "x")).expect("", code);
    Files::of(arrays).expect("", code).expect("-q", code).expect("-v", code);
}

#[test]
fn shapes_that_differ_are_differences() {
    expect_everywhere([array(I32, 0..3), array(I32, 0..4)], 1);
    expect_everywhere([array(I32, 0..6), array(I32, 0..6).shaped(&[2, 3])], 1);
    expect_everywhere([array(I32, [1]).shaped(&[]), array(I32, [2])], 1);
    expect_everywhere([array(I32, [1, 2]), array(I32, [5, 6, 7])], 1);
    expect_everywhere([unwritten(&[0]), array(I32, 0..3)], 1);
    expect_everywhere([unwritten(&[0]), unwritten(&[0])], 0);
    let null = unwritten(&[0]).with(|spec| spec.space = Dataspace::null());
    expect_everywhere([null, array(I32, [0]).shaped(&[])], 1);
}

#[test]
fn types_that_differ_are_compared_or_are_differences() {
    expect_everywhere([array(I32, [1, 2]), array(F64, [7, 8])], 1);
    expect_everywhere([array(I64, [1]), array(F64, [2.5])], 1);
    expect_everywhere([array(I32, [1]), array(TEXT, ["x"])], 1);
    expect_everywhere([array(I32, [1, 2]), array(U32, [7, 8])], 1);
    expect_everywhere([array(I32, [i32::MAX]), array(I64, [1i64 << 40])], 1);
    expect_everywhere([array(I64, [-1]), array(U64, [u64::MAX])], 1);
    expect_everywhere([array(I64, [(1i64 << 53) + 1]), array(F64, [2f64.powi(53)])], 1);
    let big = Datatype::integer(4, true, ByteOrder::Big);
    for other in
        [I64, U32, U64, F32, F64, big, Datatype::f16(LITTLE), Datatype::integer(16, false, LITTLE)]
    {
        expect_everywhere([array(I32, 0..3), array(other, 0..3)], 0);
    }
    Files::of([array(F32, [0.5]), array(F64, [0.5])]).expect("", 0).expect("--strict", 1);
    let tenths = Files::of([array(F32, [0.1]), array(F64, [0.1])]);
    tenths.expect("", 1).expect("--use-system-epsilon", 1).expect("-p 1e-6", 0);
    assert!(tenths.text("-r").contains("0.10000000149011612 0.1 "));
}

#[test]
fn wide_numbers_are_not_rounded() {
    let quad = Datatype { size: 16, class: Class::Float(Float::ieee(15, 112, LITTLE)) };
    let near = [1i128 << 100, (1 << 100) + 1];
    pair(quad.clone(), near)
        .expect("", 1)
        .expect("-d 0.9", 1)
        .expect("-d 1", 0)
        .expect("-p 1e-29", 0);
    let wide = Datatype::integer(16, true, ByteOrder::Big);
    expect_everywhere([array(quad, [near[1]]), array(wide.clone(), [near[1]])], 0);
    expect_everywhere([array(F64, [near[0]]), array(wide, [near[1]])], 1);
}

#[test]
fn strings_sequences_compounds_and_enumerations() {
    expect_everywhere([array(TEXT, ["abc"]), array(fixed(3), ["xyz"])], 1);
    expect_everywhere([array(TEXT, ["abc"]), array(fixed(8), ["abc"])], 0);
    expect_everywhere([array(TEXT, ["abc"]), array(TEXT, ["abcd"])], 1);
    expect_everywhere([array(fixed(4), ["a\0b"]), array(fixed(4), ["a\0c"])], 1);
    assert!(pair(fixed(4), ["abc", "xyzw"]).text("").contains("4 differences found"));
    expect_everywhere([sequence(&[1, 2]), sequence(&[1, 2, 3])], 1);
    expect_everywhere([sequence(&[]), sequence(&[1, 2, 3])], 1);
    let xy = || record(&[("x", I32, 1), ("y", I32, 2)]);
    expect_everywhere([xy(), record(&[("x", I32, 7), ("y", I32, 8), ("z", I32, 9)])], 1);
    expect_everywhere([xy(), record(&[("x", I32, 7), ("y", F64, 8)])], 1);
    expect_everywhere([xy(), record(&[("p", I32, 1), ("q", I32, 2)])], 1);
    expect_everywhere([xy(), record(&[("y", I32, 1), ("x", I32, 2)])], 1);
    expect_everywhere([xy(), record(&[("y", F32, 2), ("x", U64, 1)])], 0);
    expect_everywhere([named("A", 0), named("B", 0)], 1);
    expect_everywhere([named("A", 0), named("A", 1)], 0);
    pair(Datatype::complex(F32), [Value::Complex(1.0, 2.0), Value::Complex(1.0, 2.5)])
        .expect("", 1)
        .expect("-d 1", 0);
}

#[test]
fn unwritten_data_is_its_fill_value() {
    Files::of([unwritten(&[3]), array(I32, 1..4)]).expect("", 1);
    Files::of([unwritten(&[3]).with(chunked(&[2])), array(I32, 1..4)]).expect("", 1);
    Files::of([1, 2].map(|n| unwritten(&[3]).with(filled(n)))).expect("", 1);
    Files::of([1, 2].map(|n| unwritten(&[3]).with(filled(n)).with(chunked(&[2])))).expect("", 1);
    Files::of([unwritten(&[3]).with(filled(7)), array(I32, [7; 3])]).expect("", 0);
    let vast = Files::new(|root, side| {
        let dataset =
            unwritten(&[1 << 20, 1 << 20]).with(chunked(&[3 + side as u64, 5])).store(root, "d");
        array(I32, [side as i32]).write(&dataset, &Selection::slab(&[900_000, 7], &[1, 1]));
    });
    assert!(vast.expect("", 1).text("-r").contains("[ 900000 7 ]"));
}

#[test]
fn tolerances_on_floats() {
    pair(F64, [1e-20, 9e-20]).expect("-p 0.01", 1).expect("--use-system-epsilon", 0);
    pair(F32, [1e-8, 9e-8]).expect("-p 0.01", 1).expect("--use-system-epsilon", 0);
    pair(F64, [1e20, 1e20f64.next_up()]).expect("--use-system-epsilon", 1);
    for values in [[0.0, 1e-300], [0.0, 5.0], [5.0, 0.0], [f64::MAX, f64::MIN]] {
        pair(F64, values).expect("-p 0.1", 1);
    }
    pair(F64, [f64::MAX, f64::MIN]).expect("-p 2", 0);
    assert!(pair(F64, [0, 5]).text("-r -p 0.1").contains("not comparable"));
    let nan = f64::NAN;
    for values in [[INFINITY, -INFINITY], [INFINITY, 1.0], [1.0, INFINITY], [nan, 1.0], [1.0, nan]]
    {
        let files = pair(F64, values);
        for flags in ["", "-d 1", "-p 0.1", "-N", "-N -d 0.1", "-N -p 0.1", "--use-system-epsilon"]
        {
            files.expect(flags, 1);
        }
    }
    for same in [INFINITY, nan] {
        pair(F64, [same; 2]).expect("", 0).expect("-N", 0).expect("-d 1", 0).expect("-p 1", 0);
    }
    let payloads =
        [nan.to_bits(), nan.to_bits() + 1].map(|bits| Value::Bytes(bits.to_le_bytes().into()));
    pair(F64, payloads).expect("", 0).expect("-N", 1);
    pair(F64, [-0.0, 0.0]).expect("", 1).expect("-N", 1).expect("-d 0", 0);
    pair(F64, [1.5, 1.0]).expect("-p 0.4", 0).expect("-p 0.3", 1);
    let files = pair(F64, [1.0, 1.5]);
    for (code, cases) in [
        (0, &["-d 0.5", "-p 0.5", "-d 0.1 -p 0.5", "-d 0.5 -p 0.1"][..]),
        (1, &["-d 0.49", "-d 0", "-p 0.4", "-p 0", "-d 0.1 -p 0.1"]),
        (2, &["-d nan", "-p nan", "-d inf", "-d abc", "-d 0,6", "-d -1", "-n 0", "-q -v"]),
    ] {
        for flags in cases {
            files.expect(flags, code);
        }
    }
}

#[test]
fn tolerances_on_integers_do_not_overflow() {
    for files in [
        pair(I64, [i64::MIN, i64::MAX]),
        pair(I64, [i64::MIN, 0]),
        pair(I32, [i32::MIN, i32::MAX]),
        pair(U32, [0, u32::MAX]),
        pair(U64, [0, u64::MAX]),
        pair(Datatype::integer(1, true, LITTLE), [-128, 127]),
        pair(sample::BYTE, [1, 255]),
    ] {
        files.expect("-d 5", 1).expect("-p 0.1", 1).expect("-d 1e20", 0);
    }
    for base in [1u64 << 53, 1 << 63] {
        pair(U64, [base, base + 1])
            .expect("", 1)
            .expect("-d 0.5", 1)
            .expect("-p 1e-30", 1)
            .expect("-d 1", 0);
    }
    pair(I64, [0, (1i64 << 53) + 1]).expect("-d 9007199254740992", 1);
}

#[test]
fn chunking_changes_neither_counts_nor_order() {
    let changed = |n: i32| if n % 397 == 5 { n + n / 397 + 1 } else { n };
    let count = (0..120_000).filter(|&n| changed(n) != n).count();
    let mut reports = Vec::new();
    for chunks in [[[7, 90], [7, 90]], [[7, 90], [300, 11]]] {
        let sides = [array(I32, 0..120_000), array(I32, (0..120_000).map(changed))];
        let files = Files::new(|root, side| {
            sides[side].clone().shaped(&[300, 400]).with(chunked(&chunks[side])).store(root, "d");
        });
        let report = files.report(&Options::default());
        let Outcome::Values(found) = &report.findings[0].outcome else { panic!("{report:?}") };
        assert_eq!((found.count, found.map.counts.iter().sum()), (count as u64, count as u64));
        assert_eq!(
            found.largest_absolute,
            Some(Extreme { error: 303.0, position: vec![299, 299] })
        );
        assert_eq!(found.largest_relative, Some(Extreme { error: 0.2, position: vec![0, 5] }));
        reports.push(files.text("-r"));
        assert_eq!(files.text("-r -n 150").lines().count(), 155);
    }
    assert_eq!((reports[0].lines().count(), &reports[0]), (count + 5, &reports[1]));
}

#[test]
fn storage_is_a_note() {
    let growable =
        |spec: &mut DatasetSpec| spec.space = Dataspace::new(&[9], &[UNLIMITED]).unwrap();
    let files = Files::of([array(I32, 0..9), array(I32, 0..9).with(chunked(&[4])).with(growable)]);
    assert!(
        files
            .expect("", 0)
            .expect("--strict", 1)
            .text("-v")
            .contains("different maximum dimensions")
    );
}

#[test]
fn what_cannot_be_read_is_an_error() {
    let files = Files::new(|root, side| {
        let dataset = array(I32, 0..4).with(chunked(&[4])).store(root, "d");
        if side == 1 {
            dataset.write_chunk(&[0], &[1; 20], 0).unwrap();
        }
    });
    files.expect("", 2).expect("-q", 2).expect("--json", 2).expect("--html", 2).expect("/none", 2);
    assert_eq!(files.h5x("diff a.h5 none.h5").0, 2);
}

#[test]
fn a_missing_filter_is_an_error_even_for_equal_bytes() {
    let filter = Filter { id: 40_000, name: None, optional: true, parameters: Vec::new() };
    let files = Files::new(|root, _| {
        let unknown = |spec: &mut DatasetSpec| spec.codecs = vec![Codec::Stored(filter.clone())];
        let dataset = unwritten(&[4]).with(chunked(&[4])).with(unknown).store(root, "d");
        dataset.write_chunk(&[0], &[1; 9], 0).unwrap();
    });
    assert!(files.expect("", 2).expect("-v", 2).h5x("diff a.h5 b.h5").2.contains("filter 40000"));
}

#[test]
fn what_is_not_comparable_hides_no_other_difference() {
    let files = Files::new(|root, side| {
        array(I32, 0..2 + side as i32).store(root, "a");
        array(I32, [side as i32]).store(root, "b");
    });
    let text = files.expect("", 1).text("");
    assert!(text.starts_with("Not comparable: </a>") && text.contains("</b>\n1 diff"), "{text}");
}

#[test]
fn virtual_datasets_are_compared_by_their_values() {
    let files = Files::new(|root, side| {
        array(I32, [1, side as i32]).store(root, "source");
        let (file, dataset) = (VirtualMapping::SAME_FILE.into(), b"source".into());
        let mapping =
            VirtualMapping { file, dataset, source: Selection::All, target: Selection::All };
        unwritten(&[2])
            .with(|spec| spec.layout = LayoutSpec::Virtual(vec![mapping]))
            .store(root, "v");
    });
    let text = files.expect("v", 1).text("-v v");
    assert!(text.contains("\nWarning: </v> or </v> is a virtual dataset\n"), "{text}");
}

/// The expected lines are those of h5diff 2.2.0.
#[test]
fn verbose_levels_and_ratios_have_the_stock_layout() {
    let files = Files::new(|root, side| {
        array(I32, [1]).attach(root, "same");
        array(TEXT, [["a", "z"][side]]).store(root, "text");
        let value = [Value::Complex(1.0, 2.0), Value::Complex(0.0, 0.0)][side].clone();
        array(Datatype::complex(F32), [value]).store(root, "z");
    });
    for (flags, has_table) in [("-v1", false), ("-v2", true), ("-v3", false)] {
        let text = files.text(flags);
        assert!(text.contains("attribute: <same of </>> and <same of </>>\n0 diff"), "{text}");
        assert_eq!(text.contains("   obj1   obj2\n"), has_table, "{text}");
    }
    assert!(files.text("-r -p 0.1 text").contains(" difference          \n"));
    assert!(files.text("-r -p 0.1 z").contains(" (1             ,             1)\n"));
}

#[test]
fn subsets() {
    let files = Files::of([array(I32, 0..12), array(I32, [1, 2, 5, 6, 0])]);
    files
        .expect("d[1;4;2;2] d[0;;4]", 0)
        .expect("d[1;4;2] d[0;2;2]", 0)
        .expect("d[0;;3] d[0;;4]", 1);
    files.expect("d[9;;9]", 2);
    assert!(files.text("-r d[1;4;2;2] d[1;;4]").contains("[ 6 ]          6               0 "));
}
