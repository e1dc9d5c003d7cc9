//! Editing, committing and abandoning.
#![allow(clippy::unwrap_used)]

use h5x_core::format::{
    ByteOrder, Charset, Dataspace, Datatype, FormatVersion, Selection, UNLIMITED,
};
use h5x_core::storage::{Counting, Memory};
use h5x_core::{
    Arena, AttributeSpec, Conversion, CreateOptions, Dataset, DatasetSpec, ErrorKind, File, Group,
    GroupOptions, LayoutSpec, OpenOptions, Order, Policy, Source, Target,
};

const BYTE: Datatype = Datatype::integer(1, false, ByteOrder::Little);

fn copy() -> Conversion {
    Conversion::new(&BYTE, &BYTE, Policy::Strict).unwrap()
}

fn add(group: &Group, path: &str, values: &[u8]) -> Dataset {
    let mut spec = DatasetSpec::new(BYTE, Dataspace::new(&[0], &[UNLIMITED]).unwrap());
    spec.layout = LayoutSpec::chunked(&[8]);
    let dataset = group.create_dataset(path.as_bytes(), &spec).unwrap();
    dataset.append(&copy(), Source::bytes(values)).unwrap();
    dataset
}

fn values(dataset: &Dataset) -> Vec<u8> {
    let mut values = vec![0; dataset.space().unwrap().element_count() as usize];
    dataset.read(&Selection::All, &copy(), Target::bytes(&mut values)).unwrap();
    values
}

fn names(group: &Group) -> Vec<String> {
    group
        .links(Order::Name)
        .unwrap()
        .into_iter()
        .map(|link| String::from_utf8(link.name).unwrap())
        .collect()
}

fn in_memory(format: FormatVersion) -> (Memory, File) {
    let memory = Memory::default();
    let options = CreateOptions { format, ..Default::default() };
    (memory.clone(), File::create_in(Box::new(memory), &options).unwrap())
}

fn edit(memory: &Memory) -> File {
    File::edit_storage(Box::new(memory.clone())).unwrap()
}

#[test]
fn links_are_removed_and_moved_in_every_kind_of_storage() {
    for format in FormatVersion::ALL {
        let (memory, file) = in_memory(format);
        (0..20).for_each(|number| {
            drop(add(&file.root().unwrap(), &format!("old/{number:02}"), &[number]))
        });
        file.close().unwrap();

        let root = edit(&memory).root().unwrap();
        (2..20).for_each(|number| root.unlink(format!("old/{number:02}").as_bytes()).unwrap());
        root.move_link(b"old/01", &root, b"new/one").unwrap();
        assert_eq!(
            root.move_link(b"new", &root, b"new/below").unwrap_err().kind(),
            ErrorKind::InvalidArgument
        );
        assert_eq!(root.unlink(b"old/01").unwrap_err().kind(), ErrorKind::NotFound);
        drop(root);

        let root = File::from_bytes(memory.to_vec()).unwrap().root().unwrap();
        assert_eq!(names(&root.group(b"old").unwrap()), ["00"]);
        assert_eq!(values(&root.dataset(b"new/one").unwrap()), [1]);
    }
}

#[test]
fn an_unlinked_object_lives_as_long_as_its_handle() {
    let (_, file) = in_memory(FormatVersion::default());
    let root = file.root().unwrap();
    let dataset = add(&root, "data", &[7; 100]);
    root.unlink(b"data").unwrap();
    file.flush().unwrap();
    add(&root, "other", &[9; 100]);
    file.flush().unwrap();
    assert_eq!(values(&dataset), [7; 100]);
}

#[test]
fn an_abandoned_change_of_shape_leaves_no_trace() {
    let (memory, file) = in_memory(FormatVersion::default());
    add(&file.root().unwrap(), "data", &[1, 2, 3]);
    file.close().unwrap();
    let committed = memory.to_vec();

    let file = edit(&memory);
    let dataset = file.root().unwrap().dataset(b"data").unwrap();
    dataset.append(&copy(), Source::bytes(&[4; 300_000])).unwrap();
    dataset.resize(&[1]).unwrap();
    file.abandon().unwrap();
    assert!(memory.to_vec() == committed);
    assert_eq!(dataset.resize(&[2]).unwrap_err().kind(), ErrorKind::ReadOnly);
}

#[test]
fn a_panic_commits_nothing() {
    let (memory, file) = in_memory(FormatVersion::default());
    let writer = std::thread::spawn(move || {
        add(&file.root().unwrap(), "half", &[1]);
        std::panic::resume_unwind(Box::new(()));
    });
    assert!(writer.join().is_err());
    assert!(names(&edit(&memory).root().unwrap()).is_empty());
}

#[test]
fn a_renamed_attribute_keeps_its_text() {
    let (memory, file) = in_memory(FormatVersion::default());
    let (text, space) = (Datatype::var_string(Charset::Utf8), Dataspace::scalar());
    let conversion = Conversion::new(&text, &Arena::memory_type(&text), Policy::Strict).unwrap();
    let source = Source::values(&["kelvin"], |texts, arena, out| {
        out.copy_from_slice(&arena.push_bytes(texts[0].as_bytes()));
        Ok(())
    });
    file.root()
        .unwrap()
        .write_attribute(&AttributeSpec::new(b"unit", &text, &space), &conversion, source)
        .unwrap();
    file.close().unwrap();
    edit(&memory).root().unwrap().rename_attribute(b"unit", b"units").unwrap();

    let root = edit(&memory).root().unwrap();
    assert_eq!(root.attribute_names(Order::Name).unwrap(), [b"units"]);
    let (mut handle, mut arena) = ([0; Arena::HANDLE_SIZE], Arena::default());
    root.attribute(b"units")
        .unwrap()
        .read(&conversion, Target::bytes(&mut handle).with_heap(&mut arena))
        .unwrap();
    assert_eq!(arena.bytes(&handle), Some(&b"kelvin"[..]));
}

#[test]
fn a_commit_costs_what_changed() {
    for format in [FormatVersion::Earliest, FormatVersion::V18] {
        let (memory, file) = in_memory(format);
        let root = file.root().unwrap();
        (0..20_000).for_each(|number| {
            drop(
                root.create_group(format!("{number}").as_bytes(), &GroupOptions::default())
                    .unwrap(),
            )
        });
        file.close().unwrap();

        let storage = Counting::new(memory);
        File::edit_storage(Box::new(storage.clone())).unwrap().close().unwrap();
        let idle = storage.take_counts();
        assert_eq!((idle.writes, idle.syncs), (0, 0));
        add(&File::edit_storage(Box::new(storage.clone())).unwrap().root().unwrap(), "one", &[1]);
        let counts = storage.take_counts();
        // A dense group's heap block, of up to 64 KiB, moves if a kill could tear its patch.
        let most = if format == FormatVersion::Earliest { 20_000 } else { 20_000 + (64 << 10) };
        assert!(counts.bytes_written < most && counts.bytes_read < 200_000, "{counts:?}");
        assert_eq!(counts.syncs, 2);
    }
}

#[test]
fn a_reader_keeps_writers_out_and_a_writer_is_shared() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file.h5");
    let writer = File::create(&path, &CreateOptions::default()).unwrap();
    add(&writer.root().unwrap(), "data", &[1]);
    let second = File::open(&path).unwrap();
    assert_eq!(names(&second.root().unwrap()), ["data"]);
    second.close().unwrap();
    add(&writer.root().unwrap(), "more", &[2]);
    writer.close().unwrap();

    let reader = File::open(&path).unwrap();
    assert_eq!(File::edit(&path, &OpenOptions::default()).unwrap_err().kind(), ErrorKind::Locked);
    assert_eq!(
        File::create(&path, &CreateOptions::default()).unwrap_err().kind(),
        ErrorKind::Locked
    );
    assert_eq!(names(&reader.root().unwrap()), ["data", "more"]);
}

#[test]
fn threads_write_while_others_read() {
    let (_, file) = in_memory(FormatVersion::default());
    let root = file.root().unwrap();
    let shared = add(&root, "shared", &[0; 400]);
    std::thread::scope(|scope| {
        for number in 0..4u8 {
            let (root, shared) = (&root, &shared);
            scope.spawn(move || {
                let own = add(root, &format!("threads/{number}"), &[]);
                let part = Selection::slab(&[u64::from(number) * 100], &[100]);
                for round in 1..=50 {
                    own.append(&copy(), Source::bytes(&[round])).unwrap();
                    shared.write(&part, &copy(), Source::bytes(&[round; 100])).unwrap();
                    assert!(values(shared).chunks(100).all(|part| part == [part[0]; 100]));
                    root.file().flush().unwrap();
                }
                assert_eq!(values(&own), (1..=50).collect::<Vec<u8>>());
            });
        }
    });
    assert_eq!(values(&shared), [50; 400]);
}

#[test]
fn strings_written_one_by_one_can_be_read_at_any_time() {
    let text = Datatype::var_string(Charset::Utf8);
    let conversion = Conversion::new(&Arena::memory_type(&text), &text, Policy::Strict).unwrap();
    let reading = Conversion::new(&text, &Arena::memory_type(&text), Policy::Strict).unwrap();
    let one = |index: u64| Selection::slab(&[index % 200], &[1]);
    let assert_holds = |dataset: &Dataset, index: u64| {
        let (mut handle, mut arena) = ([0; Arena::HANDLE_SIZE], Arena::default());
        let target = Target::bytes(&mut handle).with_heap(&mut arena);
        dataset.read(&one(index), &reading, target).unwrap();
        assert_eq!(arena.bytes(&handle), Some(index.to_string().as_bytes()));
    };
    let (memory, file) = in_memory(FormatVersion::default());
    let mut spec = DatasetSpec::new(text.clone(), Dataspace::fixed(&[200]).unwrap());
    spec.layout = LayoutSpec::Contiguous;
    let dataset = file.root().unwrap().create_dataset(b"texts", &spec).unwrap();
    for index in 0..300u64 {
        let source = Source::generated(1, |_, arena, out| {
            out.copy_from_slice(&arena.push_bytes(index.to_string().as_bytes()));
            Ok(())
        });
        dataset.write(&one(index), &conversion, source).unwrap();
        if index % 7 == 0 {
            assert_holds(&dataset, index);
        } else if index % 90 == 0 {
            file.flush().unwrap();
        }
    }
    file.close().unwrap();
    let dataset = edit(&memory).root().unwrap().dataset(b"texts").unwrap();
    (100..300).for_each(|index| assert_holds(&dataset, index));
}

#[test]
fn replaced_and_cut_off_strings_give_their_space_back() {
    let text = Datatype::var_string(Charset::Utf8);
    let conversion = Conversion::new(&Arena::memory_type(&text), &text, Policy::Strict).unwrap();
    for layout in [LayoutSpec::Compact, LayoutSpec::Contiguous, LayoutSpec::chunked(&[3])] {
        let (memory, file) = in_memory(FormatVersion::default());
        let chunked = matches!(layout, LayoutSpec::Chunked { .. });
        let spec = DatasetSpec {
            layout,
            ..DatasetSpec::new(text.clone(), Dataspace::fixed(&[4]).unwrap())
        };
        let dataset = file.root().unwrap().create_dataset(b"texts", &spec).unwrap();
        for round in 0..30 {
            let source = Source::generated(4, |_, arena, out| {
                for handle in out.chunks_mut(Arena::HANDLE_SIZE) {
                    handle.copy_from_slice(&arena.push_bytes(&[b'a' + round; 10_000]));
                }
                Ok(())
            });
            dataset.write(&Selection::All, &conversion, source).unwrap();
            if chunked {
                dataset.resize(&[1]).unwrap();
                dataset.resize(&[4]).unwrap();
            }
            file.flush().unwrap();
        }
        assert!(memory.to_vec().len() < 4 * 40_000, "{:?}", spec.layout);
    }
}
