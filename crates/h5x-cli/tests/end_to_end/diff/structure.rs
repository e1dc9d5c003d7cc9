//! Names, links, references, exclusions and the forms of the report.

use h5x_core::ObjectOptions;
use h5x_core::format::{Address, LinkTarget, Reference, ReferenceKind, ReferenceTarget};

use super::sample::subgroup;
use super::*;

fn soft(group: &Group, name: &str, target: &str) {
    group.create_link(name.as_bytes(), LinkTarget::Soft(target.into())).unwrap();
}

fn refer(root: &Group, object: &Object, target: ReferenceTarget) {
    let reference = Reference { target, ..Reference::object(object.address().unwrap()) };
    array(Datatype::reference(ReferenceKind::Revised), [reference]).store(root, "r");
}

#[test]
fn kinds_and_definitions() {
    let files = Files::new(|root, side| {
        array(I32, [1]).store(root, "same");
        let named = root.file().new_datatype(&[I32, U32][side], &ObjectOptions::default()).unwrap();
        root.link_object(b"type", &named).unwrap();
        soft(root, "link", ["/same", "same"][side]);
        soft(root, "lost", "nowhere");
        soft(root, "half", ["same", "nowhere"][side]);
        if side == 0 {
            array(I32, [1]).store(root, "x");
            array(I32, [1]).store(root, "y");
        } else {
            subgroup(root, "x");
            soft(root, "y", "same");
        }
    });
    for (name, plain, followed) in
        [("x", 1, 1), ("y", 1, 0), ("type", 1, 1), ("link", 1, 0), ("lost", 0, 0), ("half", 1, 1)]
    {
        files.expect(name, plain).expect(&format!("--follow-symlinks {name}"), followed);
    }
    files.expect("--follow-symlinks --no-dangling-links lost", 2).expect("--no-dangling-links", 2);
}

#[test]
fn what_one_file_lacks_is_named() {
    let files = Files::new(|root, side| {
        array(I32, [1]).attach(root, ["old", "new"][side]);
        subgroup(root, ["left", "right"][side]);
    });
    let expected = "only in file2: attribute <new of </>>\nonly in file1: attribute <old of </>>\n\
        only in file1: group </left>\nonly in file2: group </right>\n\
        Files do not have the same set of objects.\nUse -v for a list of objects.\n";
    assert_eq!(files.expect("", 1).text(""), expected);
    files.expect("--exclude-path /left --exclude r*t", 1);
    files.expect("--exclude-path /left --exclude r*t --exclude-attribute /", 0);
    files.expect("--exclude /* --exclude-attribute-name old --exclude-attribute-name n?w", 0);
}

#[test]
fn every_path_counts() {
    let files = Files::new(|root, side| {
        let first = subgroup(root, "a");
        array(I32, [1]).store(&first, "d");
        first.link_object(b"up", root).unwrap();
        if side == 0 {
            root.link_object(b"b", &first).unwrap();
        } else {
            let second = subgroup(root, "b");
            array(I32, [2]).store(&second, "d");
            second.link_object(b"up", root).unwrap();
        }
        root.link_object(b"c", &root.group(b"b").unwrap()).unwrap();
    });
    files.expect("", 1).expect("--exclude-path /b/d", 1).expect("--exclude /[bc]/d", 0);
}

#[test]
fn references_are_compared_by_target() {
    let groups = |root: &Group| [subgroup(root, "g"), subgroup(root, "h")];
    Files::new(|root, side| refer(root, &groups(root)[side], ReferenceTarget::Object))
        .expect("", 1);
    let elsewhere = Files::new(|root, side| {
        array(I32, 0..=100 * side as i32).store(root, "shift");
        refer(root, &array(I32, [1]).store(root, "d"), ReferenceTarget::Object);
    });
    elsewhere.expect("--exclude shift", 0).expect("r", 0);
    let contents = Files::new(|root, side| {
        refer(root, &array(I32, [side as i32]).store(root, "d"), ReferenceTarget::Object);
    });
    contents.expect("", 1).expect("r", 1);
    let nameless = Files::new(|root, side| {
        let dataset = array(I32, [side as i32]).store(root, "d");
        dataset.retain().unwrap();
        refer(root, &dataset, ReferenceTarget::Object);
        root.unlink(b"d").unwrap();
    });
    nameless.expect("", 1);
    let regions = Files::new(|root, side| {
        let region = ReferenceTarget::from(Selection::slab(&[side as u64], &[2]));
        refer(root, &array(I32, 0..4).store(root, "d"), region);
    });
    regions.expect("", 1);
}

#[test]
fn a_reference_that_leads_nowhere_equals_only_another() {
    let pointing = |addresses: [Option<u64>; 2]| {
        Files::new(|root, side| {
            let real = array(I32, [1]).store(root, "d").address().unwrap();
            let value = match addresses[side] {
                None => Value::Null,
                Some(0) => Reference::object(real).into(),
                Some(garbage) => Reference::object(Address(garbage)).into(),
            };
            array(Datatype::reference(ReferenceKind::Object), [value]).store(root, "r");
        })
    };
    let files = pointing([Some(3), Some(1 << 40)]);
    assert_eq!(files.expect("", 0).h5x("repack a.h5 b.h5").0, 0);
    files.expect("", 0);
    let undefined = pointing([Some(u64::MAX), None]);
    assert_eq!(undefined.expect("", 0).h5x("repack a.h5 b.h5").0, 0);
    undefined.expect("", 0);
    pointing([None, Some(3)]).expect("", 1);
    assert!(pointing([Some(3), Some(0)]).expect("", 1).text("-r").contains("leads nowhere"));

    // A link leads to this target, so it is a damaged object, and what it held is unknown.
    let damaged = pointing([Some(0); 2]);
    for name in ["a.h5", "b.h5"] {
        let path = damaged.0.path().join(name);
        let address = File::open(&path).unwrap().root().unwrap().open(b"d").unwrap().address();
        let mut bytes = std::fs::read(&path).unwrap();
        bytes[address.unwrap().0 as usize] ^= 0xff;
        std::fs::write(path, bytes).unwrap();
    }
    damaged.expect("r", 2);
}

#[test]
fn a_region_whose_record_is_gone_leads_nowhere() {
    let files = Files::new(|root, _| {
        let target = ReferenceTarget::from(Selection::slab(&[1], &[2]));
        let address = array(I32, 0..4).store(root, "d").address().unwrap();
        let reference = Reference { target, ..Reference::object(address) };
        array(Datatype::reference(ReferenceKind::Region), [reference]).store(root, "r");
    });
    let path = files.0.path().join("a.h5");
    let mut bytes = std::fs::read(&path).unwrap();
    let heap = bytes.windows(4).position(|window| window == b"GCOL").unwrap();
    bytes[heap] = 0;
    std::fs::write(path, bytes).unwrap();
    assert_eq!(files.expect("", 1).h5x("repack a.h5 b.h5").0, 0);
    files.expect("", 0);
}

#[test]
fn brackets_are_a_name_if_either_file_has_it() {
    let files = Files::new(|root, side| drop(array(I32, [7]).store(root, ["t[0]", "t"][side])));
    files.expect("t[0]", 2).expect("t[0] t[0]", 0);
}

#[test]
fn reports_keep_names_as_text() {
    let name = "<img src=x>\x1b[1]";
    let files = Files::new(|root, side| drop(array(I32, [4, 4 + side as i32]).store(root, name)));
    let expected = "dataset: </<img src=x>\\u{1b}[1]> and </<img src=x>\\u{1b}[1]>\n1 differences found\n\
        largest absolute error 1 at [ 1 ]\nlargest relative error 0.25 at [ 1 ]\n";
    assert_eq!(files.text("--stats"), expected);
    let page = files.expect("--html", 1).text("--html");
    assert!(
        page.contains("&lt;img src=x&gt;")
            && page.contains("<rect x=1 y=0")
            && !page.contains("<img")
    );
    let json = files.expect("--json", 1).text("--json");
    assert!(json.contains(r#""largest_relative":{"error":0.25,"position":[1]}"#), "{json}");
    assert!(json.ends_with("],\"verdict\":\"different\"}\n"));
}
