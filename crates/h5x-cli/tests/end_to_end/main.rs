//! The command as a user runs it: `dump` and `ls` here, and the rest in modules.
#![allow(clippy::unwrap_used)]

mod command;
mod completions;
mod diff;
mod edit;
mod export;
mod live;
mod plot;
mod remote;
mod repack;
mod sample;
mod stat;
mod tree;

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};

use h5x_core::Arena;
use h5x_core::DatasetSpec;
use h5x_core::filters::Codec;
use h5x_core::format::{ByteOrder, Charset, Datatype, Member, Reference, ReferenceKind, Variant};
use tempfile::tempdir;

use self::sample::{BYTE, build, dataset, spec, subgroup, write, write_samples};

fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_h5x"));
    command.args(line.split(' ')).current_dir(folder).env_remove("COLUMNS");
    command
}

/// The exit code, standard output and standard error.
fn run(folder: &Path, line: &str) -> (i32, String, String) {
    let output = command(folder, line).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// `stock.txt` holds command lines, each with what h5dump or h5ls 2.2.0 printed for it and its
/// exit code. Lines with an object's address are left out.
#[test]
fn the_output_is_that_of_the_stock_tools() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    let cases: Vec<_> = include_str!("stock.txt").split("$ h5").skip(1).collect();
    assert!(cases.len() > 20);
    for case in cases {
        let (line, expected) = case.split_once('\n').unwrap();
        let (code, out, _) = run(folder.path(), line);
        let placed = |line: &&str| line.contains("Location:") || line.contains("shared-");
        let out: String = out.split_inclusive('\n').filter(|line| !placed(line)).collect();
        assert_eq!(format!("{out}[exit {code}]\n"), expected, "{line}");
    }
}

#[test]
fn values_and_structure_go_to_files() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    let written = |line: &str| {
        assert_eq!(run(folder.path(), line).0, 0, "{line}");
        std::fs::read(folder.path().join("out")).unwrap()
    };
    assert_eq!(written("dump -d /numbers/grid[0,3;;1,2] -b LE -o out sample.h5"), [3, 0, 104, 0]);
    assert_eq!(written("dump -d /numbers/grid[0,3;;1,2] -o out -b FILE sample.h5"), [0, 3, 0, 104]);
    assert_eq!(
        written("dump -d /mixed/rows[0] -b BE -o out sample.h5"),
        [1, 1, 2, 3, 4, 0, 5, 1, 0]
    );
    assert_eq!(written("dump -y -o out other.h5"), b"\n         7");
    assert!(written("dump --ddl=out other.h5").ends_with(b"DATA {\n      }\n   }\n}\n}\n"));
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    let (code, _, error) = run(folder.path(), "dump -o ./other.h5 other.h5");
    assert!(code == 1 && error.contains("it is one of the files to print"), "{error}");
    assert_eq!(run(folder.path(), "ls other.h5").0, 0);
}

#[test]
fn mistakes_are_named() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    for (line, complaint) in [
        ("ls --vol-name=x sample.h5", "--vol-name is not supported"),
        ("dump -f onion sample.h5", "\"onion\" is not supported"),
        ("dump --head sample.h5", "there is no flag --head"),
        ("dump -s 0 sample.h5", "--start must follow --dataset"),
        ("dump -m %s sample.h5", "not a format for one floating-point number"),
        ("dump -b LE sample.h5", "--binary needs --output"),
        ("dump -d /numbers/grid -s 1 sample.h5", "it has rank 2, but the subset's start is [1]"),
        ("dump -d /numbers/grid -M 60,5 sample.h5", "within 64 bits"),
        ("dump -d /numbers/absent sample.h5", "there is no \"absent\""),
        ("ls -rg sample.h5", "exclude each other"),
        ("ls absent.h5/a", "absent.h5"),
        ("ls -r", "no file is named"),
    ] {
        let (code, _, error) = run(folder.path(), line);
        assert!(code == 1 && error.contains(complaint), "{line}: {error}");
    }
}

#[test]
fn damage_is_reported_and_the_rest_is_printed() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.h5");
    build(&path, |root| {
        let checked = DatasetSpec { codecs: vec![Codec::Fletcher32], ..spec(BYTE, &[6]) };
        dataset(root, "broken", &checked, b"marker", &Arena::new());
        dataset(root, "whole", &spec(BYTE, &[]), &[77], &Arena::new());
    });
    let mut bytes = std::fs::read(&path).unwrap();
    let at = bytes.windows(6).position(|window| window == b"marker").unwrap();
    bytes[at] ^= 1;
    std::fs::write(&path, bytes).unwrap();
    for line in ["dump a.h5", "ls -d a.h5"] {
        let (code, out, error) = run(folder.path(), line);
        assert!(code == 1 && error.contains("/broken") && out.contains(" 77\n"), "{out}{error}");
    }
}

#[test]
fn a_value_that_libhdf5_changes_comes_with_a_warning() {
    let folder = tempdir().unwrap();
    build(&folder.path().join("a.h5"), |root| {
        let variants = vec![Variant { name: b"ONE".into(), value: vec![0, 1] }];
        let named = Datatype::enumeration(Datatype::integer(2, true, ByteOrder::Big), variants);
        dataset(root, "e", &spec(named, &[3]), &[0, 1, 0, 2, 0, 3], &Arena::new());
    });
    let (code, out, error) = run(folder.path(), "ls -d a.h5");
    assert!(code == 0 && out.ends_with(" ONE, ff:ff, ff:ff\n"), "{out}");
    assert!(error.starts_with("h5x: warning: a.h5: /e") && error.lines().count() == 1, "{error}");
}

#[test]
fn references_show_file_addresses_and_may_form_a_cycle() {
    let folder = tempdir().unwrap();
    let mut address = 0;
    build(&folder.path().join("a.h5"), |root| {
        let reference = Datatype::reference(ReferenceKind::Object);
        let own = root.create_dataset(b"own", &spec(reference.clone(), &[])).unwrap();
        address = own.address().unwrap().0;
        let mut arena = Arena::new();
        let handle = arena.push_reference(Reference::object(own.address().unwrap()));
        write(&own, &handle, &arena);
        let record =
            Datatype::compound(8, [Member { name: b"r".into(), offset: 0, datatype: reference }]);
        dataset(root, "nested", &spec(record, &[]), &handle, &arena);
    });
    let (code, out, _) = run(folder.path(), "dump a.h5");
    assert!(code == 0 && out.contains(&format!("DATASET {address} \"/own\"\n")), "{out}");
    assert_eq!(out.matches("DATASET \"a.h5/own\"").count(), 2);
}

#[test]
fn a_target_in_a_dense_group_has_the_name_that_libhdf5_finds_first() {
    let folder = tempdir().unwrap();
    build(&folder.path().join("a.h5"), |root| {
        let mut arena = Arena::new();
        let target = dataset(root, "m", &spec(BYTE, &[]), &[1], &arena);
        (1..=30).for_each(|n| root.link_object(format!("l{n}").as_bytes(), &target).unwrap());
        let handle = arena.push_reference(Reference::object(target.address().unwrap()));
        dataset(root, "r", &spec(Datatype::reference(ReferenceKind::Object), &[]), &handle, &arena);
    });
    let (_, out, _) = run(folder.path(), "dump -d r a.h5");
    assert!(out.contains("DATASET \"a.h5/l13\""), "{out}");
}

#[test]
fn deep_groups_do_not_overflow_the_stack() {
    const DEPTH: usize = 3000;
    let folder = tempdir().unwrap();
    build(&folder.path().join("a.h5"), |root| {
        (0..DEPTH).fold(root.clone(), |group, _| subgroup(&group, "g"));
    });
    assert_eq!(run(folder.path(), "ls -r a.h5").1.lines().count(), DEPTH + 1);
    assert_eq!(run(folder.path(), "dump a.h5").1.lines().count(), 2 * DEPTH + 4);
}

#[test]
fn large_strings_are_read_in_parts() {
    let folder = tempdir().unwrap();
    let texts: Vec<Vec<u8>> = (b'a'..=b't').map(|letter| vec![letter; 1 << 20]).collect();
    build(&folder.path().join("a.h5"), |root| {
        let mut arena = Arena::new();
        let handles: Vec<u8> = texts.iter().flat_map(|text| arena.push_bytes(text)).collect();
        dataset(root, "s", &spec(Datatype::var_string(Charset::Ascii), &[4, 5]), &handles, &arena);
    });
    assert_eq!(run(folder.path(), "dump -b NATIVE -o out a.h5").0, 0);
    assert!(std::fs::read(folder.path().join("out")).unwrap() == texts.concat());
}

#[test]
fn a_closed_pipe_ends_an_endless_dump_quietly() {
    let folder = tempdir().unwrap();
    build(&folder.path().join("a.h5"), |root| {
        let endless =
            DatasetSpec { codecs: vec![Codec::Shuffle], ..spec(BYTE, &[1 << 25, 1 << 25]) };
        root.create_dataset(b"zeros", &endless).unwrap();
    });
    for line in ["dump a.h5", "ls -d a.h5"] {
        let mut command = command(folder.path(), line);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 1000]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}
