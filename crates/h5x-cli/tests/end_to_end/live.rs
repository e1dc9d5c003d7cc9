//! The reading tools and `watch`, on a file that is being written.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::Stdio;

use h5x_core::format::{Dataspace, UNLIMITED};
use h5x_core::{Arena, CreateOptions, Dataset, DatasetSpec, File};
use tempfile::tempdir;

use crate::sample::{BYTE, subgroup, write};
use crate::{command, run};

/// A writer of `run.h5`, and its empty matrix `m`.
fn start(folder: &Path) -> (File, Dataset) {
    let file = File::create(folder.join("run.h5"), &CreateOptions::default()).unwrap();
    let space = Dataspace::new(&[0, 2], &[UNLIMITED; 2]).unwrap();
    let matrix = file.root().unwrap().create_dataset(b"m", &DatasetSpec::new(BYTE, space)).unwrap();
    (file, matrix)
}

/// Gives each element the number whose digits are its row and its column.
fn grow(matrix: &Dataset, rows: u8, columns: u8) {
    matrix.resize(&[rows.into(), columns.into()]).unwrap();
    let elements: Vec<u8> = (0..rows).flat_map(|r| (0..columns).map(move |c| 10 * r + c)).collect();
    write(matrix, &elements, &Arena::new());
    matrix.file().flush().unwrap();
}

#[test]
fn every_reading_tool_sees_the_last_commit() {
    let folder = tempdir().unwrap();
    let (file, matrix) = start(folder.path());
    grow(&matrix, 3, 2);
    subgroup(&file.root().unwrap(), "pending");
    for (line, expected) in [
        ("tree run.h5", "m"),
        ("ls -d run.h5", "20, 21"),
        ("dump run.h5", "20, 21"),
        ("stat run.h5", "unique datasets: 1"),
        ("export run.h5 m", "20,21"),
        ("plot run.h5 m -o m.svg", ""),
        ("check run.h5", "no damage"),
        ("repack run.h5 repacked.h5", ""),
        ("diff run.h5 repacked.h5", ""),
        ("copy -i run.h5 -s m -o copy.h5 -d m", ""),
        ("diff copy.h5 run.h5", ""),
        ("recover run.h5 recovered.h5", ""),
        ("diff run.h5 recovered.h5", ""),
        ("completions --for watch run.h5 m", "m\n"),
    ] {
        let (code, out, error) = run(folder.path(), line);
        assert!(code == 0 && out.contains(expected), "{line}: {out}{error}");
        assert!(!out.contains("pending"), "{line}: {out}");
    }
    for line in ["repack run.h5 run.h5", "rm run.h5 m"] {
        let (code, _, error) = run(folder.path(), line);
        assert!(code == 1 && error.contains("locked"), "{line}: {error}");
    }
}

#[test]
fn watch_prints_what_each_commit_adds() {
    let folder = tempdir().unwrap();
    let mut watch = command(folder.path(), "watch -wu -n 2 -i 0.01 run.h5 m");
    let mut child = watch.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut expect = |expected: &[&str]| {
        assert_eq!(lines.by_ref().take(expected.len()).collect::<Vec<_>>(), expected);
    };
    let (file, matrix) = start(folder.path());
    grow(&matrix, 3, 2);
    expect(&["\"m[0]\",\"m[1]\"", "10,11", "20,21"]);
    grow(&matrix, 4, 2);
    expect(&["30,31"]);
    grow(&matrix, 2, 3);
    expect(&["\"dim0\",\"dim1\",\"m\"", "0,2,2", "1,2,12"]);
    grow(&matrix, 3, 3);
    file.close().unwrap();
    expect(&["\"m[0]\",\"m[1]\",\"m[2]\"", "20,21,22"]);
    let mut error = String::new();
    child.stderr.take().unwrap().read_to_string(&mut error).unwrap();
    assert!(child.wait().unwrap().success() && lines.next().is_none(), "{error}");
    assert!(error.contains("shrunk from [4, 2] to [2, 3]"), "{error}");
}

#[test]
fn watch_takes_slices_and_names_mistakes() {
    let folder = tempdir().unwrap();
    let (file, matrix) = start(folder.path());
    grow(&matrix, 20, 2);
    file.root().unwrap().create_dataset(b"fixed", &crate::sample::spec(BYTE, &[2])).unwrap();
    file.close().unwrap();
    for (line, expected) in [
        ("-s run.h5/m", "[20, 2]\n"),
        ("-n 0 run.h5 m", ""),
        ("-n 5 run.h5 m[::2,1] --no-header", "161\n181\n"),
        ("-n 5 run.h5 m[::-3,0] --no-header", "190\n160\n"),
        ("-n all run.h5 m[:1] -f jsonl", "{\"m\":[0,1]}\n"),
        ("run.h5 m[-1] --no-header", "190\n191\n"),
    ] {
        assert_eq!(
            run(folder.path(), &format!("watch -u {line}")),
            (0, expected.into(), "".into())
        );
    }
    for (line, complaint) in [
        ("run.h5 fixed", "cannot grow"),
        ("run.h5 fixd", "did you mean"),
        ("absent.h5 m", "absent.h5"),
        ("run.h5", "give FILE and DATASET"),
        ("-i soon run.h5 m", "number of seconds"),
        ("-f npy run.h5 m", "csv or jsonl"),
    ] {
        let (code, _, error) = run(folder.path(), &format!("watch {line}"));
        assert!(code == 1 && error.contains(complaint), "{line}: {error}");
    }
}
