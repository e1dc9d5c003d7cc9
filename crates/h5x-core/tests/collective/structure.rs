//! Ranks stay in step while single ones look around and keep handles.

use fastrand::Rng;
use h5x_core::collective::{Communicator, ThreadRank};
use h5x_core::format::{Dataspace, Datatype, FormatVersion, Selection};
use h5x_core::storage::Access;
use h5x_core::{
    AttributeSpec, Conversion, CopyOptions, CreateOptions, DatasetSpec, File, Group, LayoutSpec,
    Object, Order, Policy, Source,
};

use crate::model::memory_type;
use crate::{
    Mode, add, compressed, create, dataset, numbers, open, own, read, scratch, stored, write,
};

const SIZE: usize = 3;

/// Asks all that can be asked about an object, without the other ranks.
fn inspect(root: &Group, name: &str) -> Object {
    let object = root.open(name.as_bytes()).unwrap();
    object.file().live_object_at(object.address().unwrap()).unwrap();
    object.settled_link_count().and(object.file().size_with_changes()).unwrap();
    object.header_usage().and(object.index_usage()).and(object.attribute_usage()).unwrap();
    object.attributes(Order::Name).and(root.link_table(Order::Name)).unwrap();
    let data = object.clone().into_dataset().unwrap();
    assert_eq!(read(&data, &Selection::All, Mode::Alone).unwrap()[..SIZE], [0, 1, 2]);
    object
}

fn set_attribute(object: &Object, name: &str, values: &[i32]) {
    let (datatype, space) = (memory_type(), Dataspace::fixed(&[values.len() as u64]).unwrap());
    let copy = Conversion::for_writing(&datatype, &datatype, Policy::Strict).unwrap();
    let spec = AttributeSpec::new(name.as_bytes(), &datatype, &space);
    object.write_attribute(&spec, &copy, Source::bytes(bytemuck::cast_slice(values))).unwrap();
}

fn edit(rank: &ThreadRank, file: &File, rng: &mut Rng, names: &mut Vec<String>) {
    let root = file.root().unwrap();
    let (mut private, mut kept) = (Rng::with_seed(rng.u64(..) ^ rank.rank() as u64), Vec::new());
    for _ in 0..120 {
        let (new, old) =
            (format!("{}/{}", rng.u8(..3), rng.u32(..)), rng.usize(..names.len().max(1)));
        match rng.u8(..if names.is_empty() { 1 } else { 12 }) {
            0..3 => {
                let length = [3, 50, 3000][rng.usize(..3)];
                let chunked =
                    DatasetSpec { layout: LayoutSpec::chunked(&[2]), ..numbers(length.min(50)) };
                let spec = &[numbers(length), compressed(length, 3), chunked][rng.usize(..3)];
                let data = add(file, &new, spec).unwrap();
                assert!(
                    read(&data, &Selection::All, Mode::Together).unwrap().iter().all(|&it| it == 0)
                );
                write(&data, &own(rank), &[rank.rank() as i32], Mode::Together).unwrap();
                names.push(new);
            }
            3 | 4 => root.unlink(names.swap_remove(old).as_bytes()).unwrap(),
            5 => root
                .move_link(
                    std::mem::replace(&mut names[old], new.clone()).as_bytes(),
                    &root,
                    new.as_bytes(),
                )
                .unwrap(),
            6 => {
                let original = root.open(names[old].as_bytes()).unwrap();
                let copy = original.copy_to(&root, new.as_bytes(), CopyOptions::default(), &mut ());
                let copy = copy.and_then(Object::into_dataset).unwrap();
                assert_eq!(read(&copy, &own(rank), Mode::Together).unwrap(), [rank.rank() as i32]);
                write(&copy, &own(rank), &[rank.rank() as i32], Mode::Together).unwrap();
                names.push(new);
            }
            7 => file.flush().unwrap(),
            _ => {
                // As a host name or a time would, the values differ from rank to rank.
                let values = vec![rank.rank() as i32; rng.usize(1..40)];
                let owner = root.open(names[old % 3].as_bytes()).unwrap();
                set_attribute(&owner, &rng.u8(..14).to_string(), &values);
            }
        }
        if !names.is_empty() && private.bool() {
            kept.push(inspect(&root, &names[private.usize(..names.len())]));
        }
        kept.retain(|_| private.u8(..8) > 0);
    }
}

#[test]
fn queries_and_handles_of_single_ranks_cause_no_disagreement() {
    for seed in crate::seeds(6) {
        let (_folder, path) = scratch();
        let format =
            [FormatVersion::Earliest, FormatVersion::V18, FormatVersion::LATEST][seed as usize % 3];
        let options = CreateOptions { format, ..CreateOptions::default() };
        let names = ThreadRank::run(SIZE, |rank| {
            let (mut rng, mut names) = (Rng::with_seed(seed), Vec::new());
            let file = File::create_collective(Box::new(rank.clone()), &path, &options).unwrap();
            edit(&rank, &file, &mut rng, &mut names);
            file.close().unwrap();
            let file = open(&rank, &path, Access::Edit).unwrap();
            edit(&rank, &file, &mut rng, &mut names);
            file.close().map(|()| names).unwrap()
        });
        let file = File::open(&path).unwrap();
        assert!(file.check().is_sound(), "seed {seed}: {}", file.check());
        for object in names[0].iter().map(|name| inspect(&file.root().unwrap(), name)) {
            let attributes = object.attributes(Order::Name).unwrap();
            assert!(attributes.iter().flat_map(|it| it.stored_bytes()).all(|&byte| byte == 0));
        }
    }
}

#[test]
fn members_of_a_compound_are_written_one_at_a_time() {
    let (_folder, path) = scratch();
    let part = |names: &[&str]| Datatype::packed(names.iter().map(|&name| (name, memory_type())));
    ThreadRank::run(SIZE, |rank| {
        let (file, number) = (create(&rank, &path), rank.rank() as i32);
        for (name, spec) in [("plain", numbers(3)), ("packed", compressed(3, 2))] {
            let data =
                add(&file, name, &DatasetSpec { datatype: part(&["a", "b"]), ..spec }).unwrap();
            for (member, value) in [("a", number), ("b", -number)] {
                let one =
                    Conversion::for_writing(&part(&[member]), data.datatype(), Policy::Strict);
                let source = Source::bytes(bytemuck::bytes_of(&value));
                data.write_collective(&own(&rank), &one.unwrap(), source).unwrap();
            }
            let (both, mut values) = (data.datatype(), [0i32; 6]);
            let target = h5x_core::Target::bytes(bytemuck::cast_slice_mut(&mut values));
            data.read(
                &Selection::All,
                &Conversion::new(both, both, Policy::Strict).unwrap(),
                target,
            )
            .unwrap();
            assert_eq!(values, [0, 0, 1, -1, 2, -2]);
            rank.barrier();
        }
    });
}

#[test]
fn a_scalar_is_written_by_one_rank_and_seen_after_a_barrier() {
    let (_folder, path) = scratch();
    ThreadRank::run(SIZE, |rank| {
        let file = create(&rank, &path);
        add(&file, "one", &DatasetSpec::new(memory_type(), Dataspace::fixed(&[]).unwrap()))
            .unwrap();
        for (value, mode) in [(5, Mode::Together), (6, Mode::Alone)] {
            let (selection, values) = if rank.rank() == 1 {
                (Selection::All, &[value][..])
            } else {
                (Selection::None, &[][..])
            };
            write(&dataset(&file, "one"), &selection, values, mode).unwrap();
            rank.barrier();
            assert_eq!(
                read(&dataset(&file, "one"), &Selection::All, Mode::Alone).unwrap(),
                [value]
            );
            rank.barrier();
        }
    });
    assert_eq!(stored(&path, "one"), [6]);
}
