//! Each way in which ranks can disagree ends in an error on all, and leaves the last commit.

use h5x_core::collective::{Communicator, Direction, ThreadRank};
use h5x_core::format::{
    ByteOrder, Dataspace, Datatype, Fill, FormatVersion, LinkTarget, Selection, UNLIMITED,
};
use h5x_core::storage::Access;
use h5x_core::{
    AttributeSpec, CreateOptions, DatasetSpec, Error, ErrorKind, File, GroupOptions, LayoutSpec,
    Order, Result,
};

use crate::model::memory_type;
use crate::{
    Mode, add, compressed, create, dataset, numbers, open, own, read, scratch, stored, write,
};

const SIZE: usize = 3;

fn prepare(rank: &ThreadRank, file: &File) {
    let space = Dataspace::new(&[3], &[UNLIMITED]).unwrap();
    let compact = DatasetSpec { layout: LayoutSpec::Compact, ..numbers(3) };
    let growing = DatasetSpec::new(memory_type(), space);
    let specs = [("a", numbers(3)), ("b", numbers(3)), ("z", compressed(3, 2))];
    for (name, spec) in specs.into_iter().chain([("small", compact), ("growing", growing)]) {
        write(&add(file, name, &spec).unwrap(), &own(rank), &[7], Mode::Together).unwrap();
    }
    ["x", "y"].into_iter().for_each(|name| attribute(file, name, 1).unwrap());
    file.flush().unwrap();
}

fn attribute(file: &File, name: &str, length: u64) -> Result<()> {
    let (datatype, space) = (memory_type(), Dataspace::fixed(&[length]).unwrap());
    file.root()?.create_attribute(&AttributeSpec::new(name.as_bytes(), &datatype, &space)).map(drop)
}

fn either<T>(is_odd: bool, usual: T, odd: T) -> T {
    if is_odd { odd } else { usual }
}

/// A call that the odd rank makes differently.
type Case = (&'static str, fn(&File, bool) -> Result<()>);

fn with(file: &File, spec: &DatasetSpec) -> Result<()> {
    add(file, "new", spec).map(drop)
}

fn first(file: &File, name: &str, value: i32, mode: Mode) -> Result<()> {
    write(&dataset(file, name), &Selection::slab(&[0], &[1]), &[value], mode)
}

const CASES: &[Case] = &[
    ("name", |file, odd| add(file, either(odd, "c", "d"), &numbers(3)).map(drop)),
    ("shape", |file, odd| with(file, &compressed(either(odd, 3, 4), 2))),
    ("chunks", |file, odd| with(file, &compressed(9, either(odd, 2, 3)))),
    ("filters", |file, odd| {
        let codecs = vec![h5x_core::filters::Codec::Deflate { level: either(odd, 1, 2) }];
        with(file, &DatasetSpec { codecs, ..compressed(9, 3) })
    }),
    ("type", |file, odd| {
        let datatype = Datatype::integer(4, odd, ByteOrder::Little);
        with(file, &DatasetSpec { datatype, ..numbers(3) })
    }),
    ("fill value", |file, odd| {
        with(
            file,
            &DatasetSpec {
                fill: either(odd, Fill::Zero, Fill::Value([1; 4].into())),
                ..numbers(3)
            },
        )
    }),
    ("extra call", |file, odd| if odd { with(file, &numbers(3)) } else { Ok(()) }),
    ("missing call", |file, odd| if odd { Ok(()) } else { with(file, &numbers(3)) }),
    ("refused call", |file, odd| add(file, either(odd, "c", "a"), &numbers(3)).map(drop)),
    ("order", |file, odd| {
        let names = either(odd, ["c", "d"], ["d", "c"]);
        names.into_iter().try_for_each(|name| add(file, name, &numbers(3)).map(drop))
    }),
    ("kind of object", |file, odd| match odd {
        true => file.root()?.create_group(b"new", &GroupOptions::default()).map(drop),
        false => with(file, &numbers(3)),
    }),
    ("link", |file, odd| {
        file.root()?.create_link(b"l", LinkTarget::Soft(either(odd, "a", "b").into()))
    }),
    ("hard link", |file, odd| {
        file.root()?.link_object(b"l", &dataset(file, either(odd, "a", "b")))
    }),
    ("deletion", |file, odd| file.root()?.unlink(either(odd, b"a", b"b"))),
    ("move", |file, odd| file.root()?.move_link(b"a", &file.root()?, either(odd, b"c", b"d"))),
    ("comment", |file, odd| file.root()?.set_comment(either(odd, b"one", b"two"))),
    ("attribute's name", |file, odd| attribute(file, either(odd, "c", "d"), 1)),
    ("attribute's shape", |file, odd| attribute(file, "c", either(odd, 1, 2))),
    ("deleted attribute", |file, odd| file.root()?.delete_attribute(either(odd, b"x", b"y"))),
    ("renamed attribute", |file, odd| file.root()?.rename_attribute(either(odd, b"x", b"y"), b"c")),
    ("new shape", |file, odd| dataset(file, "growing").resize(&[either(odd, 4, 5)])),
    ("shrinking", |file, odd| dataset(file, "growing").resize(&[either(odd, 4, 2)])),
    ("compact elements", |file, odd| first(file, "small", odd.into(), Mode::Alone)),
    ("dataset written", |file, odd| first(file, either(odd, "a", "b"), 7, Mode::Together)),
    ("layout written", |file, odd| first(file, either(odd, "a", "z"), 7, Mode::Together)),
    ("mode", |file, odd| first(file, "a", 7, either(odd, Mode::Together, Mode::Alone))),
    ("dataset read", |file, odd| {
        read(&dataset(file, either(odd, "a", "b")), &Selection::All, Mode::Together).map(drop)
    }),
    ("direction", |file, odd| match odd {
        true => read(&dataset(file, "a"), &Selection::All, Mode::Together).map(drop),
        false => first(file, "a", 7, Mode::Together),
    }),
    ("collective lookup", |file, odd| if odd { file.read_collective(|| Ok(())) } else { Ok(()) }),
    ("atomicity", |file, odd| file.team().unwrap().set_atomic(odd)),
    ("flush", |file, odd| if odd { file.flush() } else { Ok(()) }),
    ("sync", |file, odd| if odd { file.sync() } else { file.flush() }),
    (
        "early close",
        |file, odd| if odd { file.close() } else { first(file, "z", 7, Mode::Together) },
    ),
    ("abandoning", |file, odd| if odd { file.abandon() } else { Ok(()) }),
];

#[test]
fn different_calls_are_an_error_on_every_rank() {
    for (&(name, case), odd) in CASES.iter().flat_map(|case| [(case, 0), (case, SIZE - 1)]) {
        let (_folder, path) = scratch();
        let errors = ThreadRank::run(SIZE, |rank| {
            let file = create(&rank, &path);
            prepare(&rank, &file);
            let outcomes = [case(&file, rank.rank() == odd), file.close()];
            outcomes.into_iter().rev().find_map(Result::err)
        });
        for error in errors {
            assert_eq!(error.map(|it| it.kind()), Some(ErrorKind::Disagreement), "{name} on {odd}");
        }
        assert_eq!(stored(&path, "z"), [7; 3], "{name}");
        let root = File::open(&path).unwrap().root().unwrap();
        assert_eq!(root.links(Order::Name).unwrap().len(), 5, "{name}");
    }
}

#[test]
fn different_opens_are_an_error_on_every_rank() {
    let (folder, path) = scratch();
    let other = folder.path().join("other.h5");
    ThreadRank::run(SIZE, |rank| {
        let odd = rank.rank() == 1;
        let files = [&path, &other].map(|path| create(&rank, path));
        // Each waits in a file that the other is not in.
        let mut errors = vec![files[usize::from(odd)].flush().err()];
        errors.extend(files.map(|file| file.close().err()));

        let format = either(odd, FormatVersion::V18, FormatVersion::LATEST);
        let options = CreateOptions { format, ..CreateOptions::default() };
        errors.push(File::create_collective(Box::new(rank.clone()), &path, &options).err());
        errors.push(open(&rank, either(odd, &path, &other), Access::Read).err());
        errors.push(open(&rank, &path, either(odd, Access::Read, Access::Edit)).err());
        for (number, error) in errors.into_iter().enumerate() {
            assert_eq!(error.map(|it| it.kind()), Some(ErrorKind::Disagreement), "{number}");
        }
        open(&rank, &path, Access::Edit).unwrap().close().unwrap();
    });
}

#[test]
fn one_ranks_bad_transfer_fails_on_all_and_spoils_nothing() {
    let (_folder, path) = scratch();
    ThreadRank::run(SIZE, |rank| {
        let (file, odd) = (create(&rank, &path), rank.rank() == 1);
        prepare(&rank, &file);
        let outside = either(odd, own(&rank), Selection::slab(&[5], &[1]));
        let datatype = Datatype::integer(1, true, ByteOrder::Little);
        for (name, spec) in [("n", numbers(3)), ("nz", compressed(3, 3))] {
            let narrow =
                add(&file, name, &DatasetSpec { datatype: datatype.clone(), ..spec }).unwrap();
            let error = write(&narrow, &own(&rank), &[either(odd, 1, 300)], Mode::Together);
            assert_eq!(error.unwrap_err().kind(), ErrorKind::Conversion);
        }
        for data in ["a", "z", "small", "growing"].map(|name| dataset(&file, name)) {
            let error = write(&data, &outside, &[1], Mode::Together).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Shape);
            assert_eq!(error.message().starts_with("rank 1 failed"), !odd);
            assert_eq!(read(&data, &outside, Mode::Together).unwrap_err().kind(), ErrorKind::Shape);
            let error = match odd {
                true => data
                    .decline_collective(Direction::Write, Error::new(ErrorKind::Forbidden, "no")),
                false => write(&data, &own(&rank), &[1], Mode::Together).unwrap_err(),
            };
            assert_eq!(error.kind(), ErrorKind::Forbidden);
            write(&data, &own(&rank), &[rank.rank() as i32], Mode::Together).unwrap();
        }
        let alone = write(&dataset(&file, "z"), &own(&rank), &[1], Mode::Alone);
        assert_eq!(alone.unwrap_err().kind(), ErrorKind::Unsupported);
        file.close().unwrap();
    });
    assert_eq!(stored(&path, "z"), [0, 1, 2]);
}

#[test]
fn a_file_that_cannot_be_opened_fails_on_all() {
    let (_folder, path) = scratch();
    let kinds =
        |access| ThreadRank::run(SIZE, |rank| open(&rank, &path, access).unwrap_err().kind());
    assert_eq!(kinds(Access::Read), [ErrorKind::NotFound; SIZE]);
    std::fs::write(&path, "text").unwrap();
    assert_eq!(kinds(Access::Edit), [ErrorKind::NotHdf5; SIZE]);
    let _writer = File::create(&path, &CreateOptions::default()).unwrap();
    assert_eq!(kinds(Access::Edit), [ErrorKind::Locked; SIZE]);
}
