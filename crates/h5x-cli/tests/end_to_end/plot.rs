//! `h5x plot`.

use std::path::Path;

use h5x_core::format::{ByteOrder, Dataspace, Datatype, Reference};
use h5x_core::{
    Arena, AttributeSpec, Conversion, Dataset, DatasetSpec, Group, LayoutSpec, Object, Policy,
    Source, Value,
};
use tempfile::tempdir;
use tiny_skia::Pixmap;

use crate::run;
use crate::sample::{BYTE, build, dataset, spec, write_samples};

/// The two ends of the scale of colours.
const DARKEST: [u8; 3] = [68, 1, 84];
const BRIGHTEST: [u8; 3] = [253, 231, 37];

fn floats(root: &Group, name: &str, shape: &[u64], values: &[f64]) -> Dataset {
    let bytes: Vec<_> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
    dataset(root, name, &spec(Datatype::f64(ByteOrder::Little), shape), &bytes, &Arena::new())
}

fn set(object: &Object, name: &str, values: &[Value]) {
    let (datatype, mut arena) = (values[0].datatype(), Arena::new());
    let memory = Arena::memory_type(&datatype);
    let mut bytes = vec![0; memory.size * values.len()];
    for (value, element) in values.iter().zip(bytes.chunks_mut(memory.size)) {
        value.to_element(&memory, element, &mut arena, Policy::Strict).unwrap();
    }
    let space = Dataspace::fixed(&[values.len() as u64]).unwrap();
    let conversion = Conversion::for_writing(&memory, &datatype, Policy::Strict).unwrap();
    let spec = AttributeSpec::new(name.as_bytes(), &datatype, &space);
    object
        .write_attribute(&spec, &conversion, Source::bytes(&bytes).with_heap(&mut &arena))
        .unwrap();
}

fn plot(folder: &Path, line: &str) -> String {
    let (code, out, error) = run(folder, &format!("plot {line}"));
    assert_eq!(code, 0, "{line}: {error}");
    out
}

/// The texts of an SVG, each followed by a bar.
fn texts(svg: &str) -> String {
    let text = |line: &str| Some(line.strip_suffix("</text>")?.split_once('>')?.1.to_owned() + "|");
    svg.lines().filter_map(text).collect()
}

#[test]
fn attributes_give_values_coordinates_and_units() {
    let folder = tempdir().unwrap();
    build(&folder.path().join("a.h5"), |root| {
        let depth = floats(root, "depth", &[4], &[100.0, 200.0, 400.0, 800.0]);
        set(&depth, "units", &["m".into()]);
        let packed = dataset(root, "t", &spec(BYTE, &[4]), &[0, 255, 40, 80], &Arena::new());
        set(&packed, "long_name", &["<温度> & \x1b".into()]);
        set(&packed, "units", &["K".into()]);
        set(&packed, "_FillValue", &[255.into()]);
        set(&packed, "scale_factor", &[0.1.into()]);
        set(&packed, "add_offset", &[270.into()]);
        let scale = Value::from(Reference::object(depth.address().unwrap()));
        set(&packed, "DIMENSION_LIST", &[vec![scale].into()]);
        set(&floats(root, "nexus", &[4], &[1.0; 4]), "axes", &["depth".into()]);
    });
    assert_eq!(
        texts(&plot(folder.path(), "a.h5 t -f svg")),
        "100|200|300|400|500|600|700|800|270|272|274|276|278|\
         &lt;温度&gt; &amp; \\u{1b} [K]|a.h5: t|depth [m]|1 missing|"
    );
    assert!(texts(&plot(folder.path(), "a.h5 t[:1:-1] -f svg")).starts_with("400|450|"));
    assert!(
        texts(&plot(folder.path(), "a.h5 t --raw -f svg")).contains("|250|t|a.h5: t|dimension 0")
    );
    assert!(plot(folder.path(), "a.h5 nexus").contains("depth [m]"));
}

#[test]
fn single_spikes_survive_the_reduction() {
    let folder = tempdir().unwrap();
    build(&folder.path().join("a.h5"), |root| {
        let mut values = vec![100; 1500 * 1500];
        (values[1500 * 300 + 701], values[1500 * 1201 + 699]) = (200, 0);
        for (name, shape, chunk) in
            [("map", &[1500, 1500][..], &[500, 70][..]), ("line", &[1500 * 1500], &[9999])]
        {
            let spec = DatasetSpec { layout: LayoutSpec::chunked(chunk), ..spec(BYTE, shape) };
            dataset(root, name, &spec, &values, &Arena::new());
        }
    });
    plot(folder.path(), "a.h5 map map.png -s 400x400");
    let picture = Pixmap::load_png(folder.path().join("map.png")).unwrap();
    // The colour bar is further right.
    let rows_with = |color: [u8; 3]| -> Vec<_> {
        let pixels = picture.data().chunks(4).enumerate();
        pixels
            .filter(|(at, it)| at % 400 < 300 && it[..3] == color)
            .map(|(at, _)| at / 400)
            .collect()
    };
    let rows = (rows_with(BRIGHTEST), rows_with(DARKEST));
    assert!(matches!((&rows.0[..], &rows.1[..]), ([..150], [(250..)])), "{rows:?}");

    let line = plot(folder.path(), "a.h5 line -s 40x11");
    let is_dot = |character: char| ('⠁'..='⣿').contains(&character);
    let dots = line.lines().map(|row| row.chars().filter(|&it| is_dot(it)).count());
    assert!(matches!(dots.collect::<Vec<_>>()[2..7], [1, 1, (30..), 1, 1]), "{line}");
}

#[test]
fn any_numbers_can_be_drawn_in_any_format() {
    let folder = tempdir().unwrap();
    let (nan, inf) = (f64::NAN, f64::INFINITY);
    let cases =
        [[nan; 4], [0.0; 4], [inf, -inf, nan, 1.0], [f64::MIN, f64::MAX, 0.0, 5e-324], [5e-324; 4]];
    build(&folder.path().join("a.h5"), |root| {
        for (number, values) in cases.iter().enumerate() {
            floats(root, &number.to_string(), &[2, 2], values);
        }
    });
    for number in 0..cases.len() {
        for rest in ["", "[0]", "[1,1]", " --log", "[1] --log --max=2"] {
            let svg = plot(folder.path(), &format!("a.h5 {number}{rest} -f svg -s 200x200"));
            let shapes: String = svg.lines().filter(|line| !line.starts_with("<image")).collect();
            assert!(!shapes.contains("NaN") && !shapes.contains("inf"), "{number}{rest}: {svg}");
            assert!(plot(folder.path(), &format!("a.h5 {number}{rest} -s 1x1")).contains('└'));
        }
    }
    assert!(plot(folder.path(), "a.h5 2").ends_with("1 missing   ▲ 1 at +∞   ▼ 1 at −∞\n"));
    assert!(plot(folder.path(), "a.h5 3 --color=always").contains("\x1b[38;"));
}

#[test]
fn what_cannot_be_drawn_is_named() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    build(&folder.path().join("a.h5"), |root| drop(floats(root, "cube", &[2, 2, 2], &[0.0; 8])));
    for (line, complaint) in [
        ("a.h5 cube", "a slice such as [0, :, :]"),
        ("a.h5 cube[0] -s 10x10 out.png", "from 200 to 4096"),
        ("a.h5 cube[0] --log --min=0", "positive"),
        ("a.h5 cube[0] -f png a.h5", "it is an HDF5 file"),
        ("sample.h5 numbers/nothing", "no element"),
        ("sample.h5 mixed/padded", "cannot be plotted"),
        ("sample.h5 mixed/rows", "--field"),
    ] {
        let (code, _, error) = run(folder.path(), &format!("plot {line}"));
        assert!(code == 1 && error.contains(complaint), "{line}: {error}");
    }
    assert!(plot(folder.path(), "sample.h5 mixed/rows -c state").contains("\nstate\n"));
    assert!(plot(folder.path(), "sample.h5 numbers/complex").contains("2.5"));
}
