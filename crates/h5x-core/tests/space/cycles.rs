//! A file that is opened, changed and closed again and again stays near its repacked size.

use h5x_core::filters::Codec;
use h5x_core::{CopyOptions, GroupOptions, LayoutSpec};

use super::*;

/// Runs 100 cycles, each of which replaces `replaced` bytes, in every kind of file.
fn assert_bounded(
    replaced: usize,
    fill: impl Fn(&Group, &mut Rng),
    cycle: impl Fn(&Group, &mut Rng, usize),
) {
    let mut excesses = Vec::new();
    for options in every_kind_of_file() {
        let rng = &mut Rng::with_seed(7);
        let memory = create(&options, |root| fill(root, rng));
        let created = memory.to_vec().len();
        let sizes = (0..100).map(|number| edit(&memory, |root| cycle(root, rng, number)));
        let largest = sizes.max().unwrap();
        let source = open(&memory).root().unwrap();
        let repacked = create(&options, |root| {
            source.copy_contents_to(root, CopyOptions::default(), &mut ()).unwrap();
        });
        // A paged file grows by pages of metadata and of raw data, and managers take room.
        let slack = options.space.as_ref().map_or(0, |info| match info.strategy {
            SpaceStrategy::Paged => 3 * info.page_size as usize,
            _ => 1024,
        });
        let (repacked, space) =
            (repacked.to_vec().len().max(created), options.space.map(|s| (s.strategy, s.persist)));
        let title = format!("{} {space:?}: {largest} bytes, repacked {repacked}", options.format);
        excesses.extend((largest > repacked + replaced * 3 / 2 + slack).then_some(title));
    }
    assert!(excesses.is_empty(), "{excesses:#?}");
}

fn deflated(size: usize, chunk: u64) -> DatasetSpec {
    DatasetSpec {
        layout: LayoutSpec::chunked(&[chunk]),
        codecs: vec![Codec::Deflate { level: 1 }],
        ..spec(size)
    }
}

#[test]
fn deleting_and_rewriting_a_block() {
    let write = |root: &Group, rng: &mut Rng| {
        set_text(&add(root, "data", &spec(40_000), &noise(rng, 40_000)), "unit", noise(rng, 9));
    };
    let cycle = |root: &Group, rng: &mut Rng, _| {
        root.unlink(b"data").unwrap();
        write(root, rng);
    };
    assert_bounded(40_000, write, cycle);
}

#[test]
fn deleting_and_rewriting_chunks() {
    let write = |root: &Group, rng: &mut Rng| {
        drop(add(root, "data", &deflated(40_000, 2000), &noise(rng, 40_000)))
    };
    let cycle = |root: &Group, rng: &mut Rng, _| {
        root.unlink(b"data").unwrap();
        write(root, rng);
    };
    assert_bounded(22_000, write, cycle);
}

#[test]
fn replacing_members_under_new_names() {
    let write = |root: &Group, rng: &mut Rng, cycle: usize| {
        for member in 0..20 {
            add(root, &format!("run {cycle:03} member {member}"), &spec(500), &noise(rng, 500));
        }
    };
    let cycle = |root: &Group, rng: &mut Rng, number: usize| {
        for member in 0..20 {
            root.unlink(format!("run {number:03} member {member}").as_bytes()).unwrap();
        }
        write(root, rng, number + 1);
    };
    assert_bounded(20 * 650, |root, rng| write(root, rng, 0), cycle);
}

#[test]
fn overwriting_some_compressed_chunks() {
    let fill = |root: &Group, rng: &mut Rng| {
        drop(add(root, "data", &deflated(60_000, 2000), &noise(rng, 60_000)))
    };
    let cycle = |root: &Group, rng: &mut Rng, _| {
        let slab = Selection::slab(&[14_000], &[40_000]);
        let data = root.dataset(b"data").unwrap();
        data.write(&slab, &copy(), Source::bytes(&noise(rng, 40_000))).unwrap();
    };
    assert_bounded(21_000, fill, cycle);
}

#[test]
fn replacing_a_string_attribute() {
    for (size, neighbours) in [(20, 0), (200, 5), (1000, 12), (3000, 0), (10_000, 2)] {
        let fill = |root: &Group, rng: &mut Rng| {
            let group = root.create_group(b"group", &GroupOptions::default()).unwrap();
            (0..neighbours)
                .for_each(|number| set_text(&group, &number.to_string(), noise(rng, 10)));
            set_text(&group, "note", noise(rng, size));
        };
        let cycle = |root: &Group, rng: &mut Rng, _| {
            set_text(&root.group(b"group").unwrap(), "note", noise(rng, size));
        };
        assert_bounded(size, fill, cycle);
    }
}

#[test]
fn replacing_single_strings_of_a_dataset() {
    let (text, conversion) = text_type();
    for layout in [LayoutSpec::Contiguous, LayoutSpec::chunked(&[16])] {
        let spec = DatasetSpec { datatype: text.clone(), layout, ..spec(50) };
        let fill = |root: &Group, rng: &mut Rng| {
            let all: Vec<_> = (0..50).map(|_| noise(rng, 30)).collect();
            let dataset = root.create_dataset(b"data", &spec).unwrap();
            dataset.write(&Selection::All, &conversion, texts(&all)).unwrap();
        };
        let cycle = |root: &Group, rng: &mut Rng, _| {
            let (one, data) =
                (Selection::slab(&[rng.u64(..50)], &[1]), root.dataset(b"data").unwrap());
            data.write(&one, &conversion, texts(&[noise(rng, 30)])).unwrap();
        };
        assert_bounded(30, fill, cycle);
    }
}
