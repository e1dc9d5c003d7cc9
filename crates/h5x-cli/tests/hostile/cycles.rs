//! Structures that lead back to themselves, nest deeply, or branch into each other.

use h5x_core::format::{Dataspace, MAX_TYPE_DEPTH};
use h5x_core::format::{
    Datatype, FormatVersion, LinkTarget, Reference, ReferenceKind, Selection, UNLIMITED,
};
use h5x_core::{DatasetSpec, Group, LayoutSpec, Value};
use h5x_hostile::build::{self, BYTE, attribute, dataset, mapping, provide, spec};
use h5x_hostile::damage::{find, forge};

use crate::{assert_refused, every_tool, survive};

const OLD: FormatVersion = FormatVersion::Earliest;
const NEW: FormatVersion = FormatVersion::LATEST;

fn subgroup(group: &Group, name: &str) -> Group {
    group.create_group(name.as_bytes(), &Default::default()).unwrap()
}

#[test]
fn links_in_a_circle() {
    let external = LinkTarget::External { file: b"a.h5".into(), path: b"d".into() };
    for target in [LinkTarget::Soft(b"/d/d".into()), external] {
        let bytes = build::file(NEW, |root| {
            root.create_link(b"d", target).unwrap();
            subgroup(root, "g").link_object(b"up", root).unwrap();
        });
        assert_refused(&bytes, "export a.h5 d", "more than 64 links");
    }
}

#[test]
fn groups_that_a_trillion_paths_lead_to() {
    let bytes = build::file(NEW, |root| {
        (0..40).fold(subgroup(root, "d"), |group, level| {
            let next = subgroup(&group, "a");
            group.link_object(b"b", &next).unwrap();
            let path = format!("/d{}", "/a".repeat(level + 1));
            group.create_link(b"c", LinkTarget::Soft(path.into())).unwrap();
            next
        });
    });
    assert_refused(&bytes, "tree a.h5", "same as /d/a/a");
}

fn many_chunks(format: FormatVersion) -> Vec<u8> {
    let space = Dataspace::new(&[10, 20], &[UNLIMITED; 2]).unwrap();
    let spec = DatasetSpec { space, ..spec(BYTE, &[], LayoutSpec::chunked(&[1, 1])) };
    build::file(format, |root| drop(dataset(root, "d", &spec, Value::from)))
}

#[test]
fn a_tree_node_that_is_its_own_child() {
    for (format, node, first_child, words) in [
        (OLD, &b"TREE\x01\x01"[..], 24 + 32, "at the wrong level"),
        (NEW, b"BTIN", 6 + 2 * 24, "version 2 B-tree node"),
    ] {
        let mut bytes = many_chunks(format);
        let at = find(&bytes, node);
        forge(&mut bytes, at + first_child, &(at as u64).to_le_bytes());
        assert_refused(&bytes, "export a.h5 d", words);
    }
}

#[test]
fn a_header_that_continues_in_itself() {
    let mut bytes = build::file(OLD, |root| subgroup(root, "d").set_comment(&[b'c'; 15]).unwrap());
    let body = find(&bytes, &[b'c'; 15]);
    let message = body as u64 - 8;
    bytes[body - 8] = 0x10;
    forge(&mut bytes, body, [message, 24].map(u64::to_le_bytes).as_flattened());
    assert_refused(&bytes, "tree a.h5", "form a cycle");
}

/// `/d`, each half of which is that half of `/1`, and so on to the `last` source.
fn virtual_chain(length: usize, last: &str) -> Vec<u8> {
    build::file(NEW, |root| {
        dataset(root, "stored", &spec(BYTE, &[2], LayoutSpec::Contiguous), |at| (at + 77).into());
        for level in 0..length {
            let name = if level == 0 { "d".into() } else { level.to_string() };
            let next = if level + 1 == length { last.into() } else { (level + 1).to_string() };
            let halves = [0, 1].map(|at| mapping(".", &next, Selection::slab(&[at], &[1])));
            let spec = spec(BYTE, &[2], LayoutSpec::Virtual(halves.into()));
            root.create_dataset(name.as_bytes(), &spec).unwrap();
        }
    })
}

#[test]
fn virtual_datasets_in_a_circle_or_a_long_chain() {
    assert_refused(&virtual_chain(2, "d"), "export a.h5 d", "form a cycle");
    assert_refused(&virtual_chain(33, "stored"), "export a.h5 d", "over 32 deep");
    assert!(survive(&virtual_chain(32, "stored"), ["export a.h5 d"]).contains("77"));
}

/// A value of sequences within sequences, each of which ends in an empty one.
fn nested(depth: usize) -> Value {
    let leaf = Value::List(vec![7.into()]);
    (1..depth).fold(leaf, |inner, _| Value::List(vec![inner, Value::List(Vec::new())]))
}

fn with_nested_value(depth: usize) -> Vec<u8> {
    let value = nested(depth);
    build::file(OLD, |root| {
        let spec = spec(value.datatype(), &[1], LayoutSpec::Contiguous);
        attribute(&dataset(root, "d", &spec, |_| value.clone()), "a", value.clone()).unwrap();
    })
}

#[test]
fn types_nested_to_the_limit_and_far_past_it() {
    let deepest = with_nested_value(MAX_TYPE_DEPTH - 1);
    let said = survive(&deepest, every_tool());
    // This thread's stack is a quarter of the command's.
    let dataset = h5x::File::from_bytes(deepest).unwrap().dataset("d").unwrap();
    assert_eq!(dataset.read_raw::<Value>().unwrap(), [nested(MAX_TYPE_DEPTH - 1)]);
    assert!(said.contains("((((7)") && !said.contains("deep"), "{said:.2000}");

    let roomy = Value::Enum("n".repeat(60_000), 0).datatype();
    let mut bytes = build::file(OLD, |root| {
        root.create_dataset(b"d", &spec(roomy, &[1], LayoutSpec::Contiguous)).unwrap();
    });
    let (message, sequence_of) = (find(&bytes, b"nnnnnnnn") - 20, [0x19, 0, 0, 0, 16, 0, 0, 0]);
    forge(&mut bytes, message, &sequence_of.repeat(7000));
    assert_refused(&bytes, "dump a.h5", "nested more than 64 deep");
}

#[test]
fn sequences_that_double_at_each_level() {
    let mut bytes = with_nested_value(50);
    // Each heap object of two fields gets its first in place of its second.
    let heap = find(&bytes, b"GCOL") as u64;
    let pair = |length: u32| [&32u64.to_le_bytes()[..], &length.to_le_bytes()].concat();
    for at in heap as usize..bytes.len() {
        if bytes[at..].starts_with(&pair(2)) {
            bytes.copy_within(at + 8..at + 24, at + 24);
        }
    }
    assert_refused(&bytes, "dump a.h5", "repeats its content");
}

#[test]
fn datasets_of_references_to_each_other() {
    let bytes = build::file(NEW, |root| {
        let spec = spec(Datatype::reference(ReferenceKind::Object), &[16], LayoutSpec::Contiguous);
        let create = |name| root.create_dataset(&[name], &spec).unwrap();
        let all: Vec<_> = (b'd'..).take(16).map(create).collect();
        for dataset in &all {
            let values = all.iter().map(|it| Reference::object(it.address().unwrap()).into());
            provide(dataset.datatype(), values, |conversion, source| {
                dataset.write(&Selection::All, conversion, source)
            })
            .unwrap();
        }
    });
    assert_refused(&bytes, "dump a.h5", "in too many ways");
}
