//! `h5x tree`.

use std::fs;

use h5x_core::File;
use h5x_core::format::{ByteOrder, Datatype};
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::run;
use crate::sample::{build, dataset, spec, subgroup, write_samples};

#[test]
fn the_drawing_shows_one_of_everything() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    let (code, out, _) = run(folder.path(), "tree sample.h5");
    let (drawing, total) = out.split_once("\n\n").unwrap();
    assert_eq!((code, drawing), (0, include_str!("tree.txt").trim_end()));
    assert!(total.starts_with("3 groups and 9 datasets"), "{total}");
    let (_, out, _) = run(folder.path(), "tree -L 0 sample.h5/mixed");
    assert!(out.starts_with("sample.h5/mixed  … 6 members\n"), "{out}");
}

#[test]
fn names_and_values_stay_text_in_every_form() {
    let folder = tempdir().unwrap();
    build(&folder.path().join("odd.h5"), |root| {
        let group = root.create_group(b"\x1b[2J\"\xff\n\xc2\x9b", &Default::default()).unwrap();
        let float = spec(Datatype::f32(ByteOrder::Big), &[]);
        for (name, value) in [("a", f32::NAN), ("b", 0.1)] {
            dataset(&group, name, &float, &value.to_be_bytes(), &Default::default());
        }
    });
    let output = |line| run(folder.path(), line).1;
    let (drawing, data) = (output("tree odd.h5"), output("tree odd.h5 --json"));
    assert!(drawing.contains(r#"\u{1b}[2J"\xff\n\u{9b}/"#), "{drawing}");
    assert!(!data.trim_end().contains(char::is_control), "{data}");
    let group = &serde_json::from_str::<Value>(&data).unwrap()["members"][0];
    assert_eq!(group["name_hex"], "1b5b324a22ff0ac29b");
    assert_eq!([0, 1].map(|n| &group["members"][n]["value"]), [&json!("NaN"), &json!(0.1)]);
    assert!(output("tree --color=always odd.h5").contains("\x1b[1;34m"));
}

#[test]
fn damage_is_shown_beside_the_rest() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("hurt.h5");
    build(&path, |root| drop(["a", "b/below", "c"].map(|name| subgroup(root, name))));
    let header = File::open(&path).unwrap().root().unwrap().open(b"b").unwrap().address().unwrap();
    let mut bytes = fs::read(&path).unwrap();
    bytes[header.0 as usize + 12] ^= 1;
    fs::write(&path, bytes).unwrap();

    let (code, out, err) = run(folder.path(), "tree hurt.h5");
    assert!(
        code == 1 && out.contains("! damaged object header") && out.contains("└── c/"),
        "{out}"
    );
    assert_eq!(err, "h5x: hurt.h5: 1 object could not be read in full\n");
    let (code, out, _) = run(folder.path(), "tree --json hurt.h5");
    let members = &serde_json::from_str::<Value>(&out).unwrap()["members"];
    assert!(code == 1 && members[1]["errors"].is_array() && members[2]["name"] == "c", "{out}");
}
