//! `h5x export`.

use std::fs;
use std::path::Path;

use h5x_core::filters::Codec;
use h5x_core::format::{ByteOrder, Charset, Datatype, StringPadding};
use h5x_core::{Arena, DatasetSpec, Group, LayoutSpec};
use parquet::file::reader::{FileReader, SerializedFileReader};
use tempfile::tempdir;

use crate::sample::{BYTE, build, dataset, spec, write_samples};
use crate::{command, run};

fn bytes(folder: &Path, arguments: &[&str]) -> Vec<u8> {
    let output = command(folder, "export").args(arguments).output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {output:?}");
    output.stdout
}

fn text(folder: &Path, arguments: &[&str]) -> String {
    String::from_utf8(bytes(folder, arguments)).unwrap()
}

/// The header's text, and the elements.
fn split_npy(bytes: &[u8]) -> (&str, &[u8]) {
    let end = 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
    assert!(bytes.starts_with(b"\x93NUMPY\x01\0") && end.is_multiple_of(64));
    (str::from_utf8(&bytes[10..end]).unwrap().trim_end(), &bytes[end..])
}

fn strings(root: &Group, name: &str, texts: &[&[u8]]) {
    let mut arena = Arena::new();
    let handles: Vec<_> = texts.iter().flat_map(|text| arena.push_bytes(text)).collect();
    let spec = spec(Datatype::var_string(Charset::Utf8), &[texts.len() as u64]);
    dataset(root, name, &spec, &handles, &arena);
}

#[test]
fn each_class_and_shape_becomes_rows() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    for (line, expected) in [
        ("numbers/floats[1::3]", "\"floats\"\n-1.5\n0.3333333333333333\nNaN\n"),
        (
            "numbers/floats[-3:] -f jsonl",
            "{\"floats\":\"Infinity\"}\n{\"floats\":null}\n{\"floats\":1e+100}\n",
        ),
        ("numbers/grid[:2,::-8]", "\"grid[0]\",\"grid[1]\"\n1215,407\n2831,2023\n"),
        ("numbers/grid[1:,3] --long", "\"dim0\",\"grid\"\n1,1619\n2,3235\n"),
        ("numbers/grid[-1][0] --no-header", "2932\n"),
        ("numbers/complex", "\"real\",\"imaginary\"\n1.5,-2.0\n"),
        ("numbers/nothing", "\"nothing\"\n"),
        ("mixed/rows -c list -c state", "\"list\",\"state\"\n\"[5,256]\",\"ON\"\n\"[]\",\"9\"\n"),
        (
            "mixed/rows[0] -f JSONL",
            "{\"state\":\"ON\",\"square\":[[1,2],[3,4]],\"list\":[5,256]}\n",
        ),
        ("mixed/targets[:2] --no-header", "\"/mixed/bytes\"\n\"/mixed\"\n"),
        ("links/external -", "\"external\"\n7\n"),
    ] {
        let (code, out, error) = run(folder.path(), &format!("export sample.h5 {line}"));
        assert_eq!((code, &*out), (0, expected), "{line}: {error}");
    }
}

#[test]
fn floats_read_back_exactly() {
    let folder = tempdir().unwrap();
    let bits = (0..40_000u64).map(|number| number.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let doubles: Vec<_> = bits.clone().map(f64::from_bits).filter(|it| !it.is_nan()).collect();
    let singles = bits.map(|bits| f32::from_bits(bits as u32)).filter(|it| !it.is_nan());
    build(&folder.path().join("a.h5"), |root| {
        let pair = [("d", Datatype::f64(ByteOrder::Big)), ("s", Datatype::f32(ByteOrder::Big))];
        let rows = doubles.iter().zip(singles.clone()).take(39_000);
        let rows = rows.flat_map(|(d, s)| [&d.to_be_bytes()[..], &s.to_be_bytes()].concat());
        let spec = spec(Datatype::packed(pair), &[39_000]);
        dataset(root, "x", &spec, &rows.collect::<Vec<_>>(), &Arena::new());
    });
    let csv = text(folder.path(), &["a.h5", "x", "--no-header"]);
    assert_eq!(csv.lines().count(), 39_000);
    for (line, (double, single)) in csv.lines().zip(doubles.iter().zip(singles)) {
        let (d, s) = line.split_once(',').unwrap();
        assert_eq!(d.parse::<f64>().unwrap().to_bits(), double.to_bits());
        assert_eq!(s.parse::<f32>().unwrap().to_bits(), single.to_bits());
    }
}

#[test]
fn no_text_becomes_a_formula() {
    let folder = tempdir().unwrap();
    build(&folder.path().join("a.h5"), |root| {
        let texts =
            ["=1+1", " @x", "\t-a", "'+a", "＝1", "-1.5", "-inf", "a;=b", "a\n=b", "a=\"b\""];
        strings(root, "=name", &texts.map(str::as_bytes));
    });
    assert_eq!(
        text(folder.path(), &["a.h5", "=name"]).replace("\"\n\"", "|"),
        "\"'=name|'=1+1|' @x|'\t-a|''+a|'＝1|-1.5|'-inf|a;'=b|a\n'=b|a=\"\"b\"\"\"\n"
    );
    let kept = text(folder.path(), &["a.h5", "=name[0]", "--allow-formulas"]);
    assert_eq!(kept, "\"=name\"\n\"=1+1\"\n");
}

#[test]
fn names_may_have_brackets_spaces_and_any_script() {
    let folder = tempdir().unwrap();
    build(&folder.path().join("a.h5"), |root| {
        for (name, first) in [("温度 [K]", 10), ("raw[0]", 20), ("x", 30), ("x[0]", 40)] {
            dataset(root, name, &spec(BYTE, &[2]), &[first, first + 1], &Arena::new());
        }
    });
    for (typed, expected) in [
        ("/温度 [K]", "10\n11\n"),
        ("温度 [K] [ -1 ]", "11\n"),
        ("raw[0]", "20\n21\n"),
        ("raw[0][0]", "20\n"),
        ("x[0,]", "30\n"),
        ("x[0][...]", "40\n41\n"),
    ] {
        assert_eq!(text(folder.path(), &["a.h5", typed, "--no-header"]), expected, "{typed}");
    }
    assert!(run(folder.path(), "export a.h5 x[0]").2.contains("write \"x[0][...]\" for the first"));
}

#[test]
fn npy_holds_the_elements_after_their_description() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    let npy =
        |arguments: &[&str]| bytes(folder.path(), &[&["-fnpy", "sample.h5"], arguments].concat());
    let header = |of: &str, shape: &str| {
        format!("{{'descr': {of}, 'fortran_order': False, 'shape': {shape}}}")
    };
    for (arguments, header, elements) in [
        (&["numbers/grid[:1,4:2:-1]"][..], header("'<i2'", "(1,2,)"), &[104, 0, 3, 0][..]),
        (&["numbers/complex"], header("'<c8'", "()"), &[0, 0, 0xc0, 0x3f, 0, 0, 0, 0xc0]),
        (
            &["mixed/free text[::2]"],
            header("'|S9'", "(2,)"),
            b"a \"b\"\n\xc3\xa9\x1b\0\0\0\0\0\0\0\0\0",
        ),
        (
            &["mixed/rows[0]", "-csquare", "-cstate"],
            header("[('square', '<u1', (2,2,)),('state', '<u1'),]", "()"),
            &[1, 2, 3, 4, 1],
        ),
    ] {
        assert_eq!(split_npy(&npy(arguments)), (&*header, elements));
    }
}

#[test]
fn parquet_keeps_the_nesting() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    for (subset, expected) in [
        (
            "mixed/rows",
            [
                "{state: \"ON\", square: [[1, 2], [3, 4]], list: [5, 256]}",
                "{state: \"9\", square: [[0, 0], [0, 0]], list: []}",
            ],
        ),
        ("numbers/grid[:2,:2]", ["{grid: [-300, -199]}", "{grid: [1316, 1417]}"]),
        ("numbers/grid[2,::8] --long", ["{dim1: 0, grid: 2932}", "{dim1: 8, grid: 3740}"]),
    ] {
        assert_eq!(run(folder.path(), &format!("export sample.h5 {subset} out.parquet")).0, 0);
        let file = fs::File::open(folder.path().join("out.parquet")).unwrap();
        let reader = SerializedFileReader::new(file).unwrap();
        let rows = reader.get_row_iter(None).unwrap().map(|row| row.unwrap().to_string());
        assert_eq!(rows.collect::<Vec<_>>(), expected);
    }
}

#[test]
fn what_passes_one_block_keeps_its_order() {
    let folder = tempdir().unwrap();
    let elements: Vec<u8> = (0..20).flat_map(|number| vec![number; 1 << 20]).collect();
    build(&folder.path().join("a.h5"), |root| {
        let wide = Datatype::string(1 << 20, StringPadding::NullPadded, Charset::Ascii);
        let chunked = DatasetSpec { layout: LayoutSpec::chunked(&[3, 1]), ..spec(wide, &[10, 2]) };
        dataset(root, "fixed", &chunked, &elements, &Arena::new());
        strings(root, "free", &elements[1 << 20..].chunks(1 << 20).collect::<Vec<_>>());
    });
    for (subset, least) in [("fixed[::-1, ::-1]", 0), ("free[::-1]", 1)] {
        let npy = bytes(folder.path(), &["a.h5", subset, "-fnpy"]);
        let firsts: Vec<_> = split_npy(&npy).1.chunks(1 << 20).map(|it| it[0]).collect();
        assert_eq!(firsts, (least..20).rev().collect::<Vec<u8>>());
    }
}

#[test]
fn a_failure_is_named_and_harms_no_file() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    let path = folder.path().join("a.h5");
    build(&path, |root| {
        let checked = DatasetSpec { codecs: vec![Codec::Fletcher32], ..spec(BYTE, &[6]) };
        dataset(root, "broken", &checked, b"marker", &Arena::new());
        strings(root, "latin", &[b"ok", b"\xb0C"]);
    });
    let mut damaged = fs::read(&path).unwrap();
    let at = damaged.windows(6).position(|window| window == b"marker").unwrap();
    damaged[at] ^= 1;
    fs::write(&path, &damaged).unwrap();
    fs::write(folder.path().join("old.csv"), "old").unwrap();
    for (line, complaint) in [
        ("a.h5 broken old.csv", "a.h5: /broken"),
        ("a.h5 latin old.csv", "row 1: \"\\xb0C\" is not UTF-8"),
        ("a.h5 latin[2] old.csv", "index 2 is outside"),
        ("a.h5 latin -f npy -o a.h5", "it is an HDF5 file"),
        ("sample.h5 links/external -f csv other.h5", "it is an HDF5 file"),
        ("a.h5 latin out.xlsx", "--format is needed"),
        ("a.h5 latin[0, 1]", "needs quotes"),
        ("sample.h5 mixed/rows -f npy old.csv", "NPY cannot hold sequence"),
        ("sample.h5 mixed/rows -c lost old.csv", "but \"state\", \"square\", \"list\""),
        ("sample.h5 mixed/targets old.csv", "row 2: only references to whole objects"),
    ] {
        let (code, _, error) = run(folder.path(), &format!("export {line}"));
        assert!(code == 1 && error.contains(complaint), "{line}: {error}");
    }
    assert_eq!(fs::read(folder.path().join("old.csv")).unwrap(), b"old");
    assert_eq!(fs::read(&path).unwrap(), damaged);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4);
    assert_eq!(text(folder.path(), &["a.h5", "latin[1]", "--latin1"]), "\"latin\"\n\"°C\"\n");
}
