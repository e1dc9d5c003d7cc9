//! The output and exit codes of `check`, `recover` and `clear`.
#![allow(clippy::unwrap_used)]

use std::path::Path;
use std::process::Command;

use h5x_core::format::{ByteOrder, Dataspace, Datatype, Selection};
use h5x_core::{Conversion, CreateOptions, DatasetSpec, File, LayoutSpec, Policy, Source};

fn h5x(folder: &Path, arguments: &str) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_h5x"));
    let output = command.current_dir(folder).args(arguments.split(' ')).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// Leaves `in.h5` open for writing, with a dataset whose last chunk ends the file.
fn writer(folder: &Path) -> File {
    let file = File::create(folder.join("in.h5"), &CreateOptions::default()).unwrap();
    let byte = Datatype::integer(1, false, ByteOrder::Little);
    let spec = DatasetSpec::new(byte.clone(), Dataspace::fixed(&[30_000]).unwrap());
    let spec = DatasetSpec { layout: LayoutSpec::chunked(&[10_000]), ..spec };
    let dataset = file.root().unwrap().create_dataset(b"data", &spec).unwrap();
    let conversion = Conversion::new(&byte, &byte, Policy::Strict).unwrap();
    for start in [0, 10_000, 20_000] {
        let chunk = Selection::slab(&[start], &[10_000]);
        dataset.write(&chunk, &conversion, Source::bytes(&[7; 10_000])).unwrap();
        file.flush().unwrap();
    }
    file
}

#[test]
fn a_truncated_file_is_named_and_saved_in_part() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, input) = (folder.path(), folder.path().join("in.h5"));
    writer(folder).close().unwrap();
    assert_eq!(h5x(folder, "check --quiet in.h5"), (Some(0), String::new()));
    let mut bytes = std::fs::read(&input).unwrap();
    bytes.truncate(bytes.len() - 5000);
    std::fs::write(&input, &bytes).unwrap();

    let (code, text) = h5x(folder, "check in.h5");
    assert!(code == Some(1) && text.contains("damage: /data: the chunk at [20000]"), "{text}");
    let (code, text) = h5x(folder, "recover in.h5 out.h5");
    assert!(code == Some(1) && text.contains("lost elements: /data[20000:30000]\n"), "{text}");
    assert_eq!(h5x(folder, "check out.h5").0, Some(0));
    assert!(h5x(folder, "recover in.h5 ./in.h5").1.contains("must stay as it is"));
    assert!(std::fs::read(&input).unwrap() == bytes);
}

#[test]
fn a_writer_locks_out_clear_but_not_recover() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, file) = (folder.path(), writer(folder.path()));
    assert_eq!(h5x(folder, "recover in.h5 out.h5").0, Some(0));
    let (code, text) = h5x(folder, "clear in.h5");
    assert!(code == Some(1) && text.contains("locked"), "{text}");
    file.close().unwrap();

    let end = file.size() + 512;
    assert_eq!(h5x(folder, "clear --increment=512 in.h5"), (Some(0), String::new()));
    assert_eq!(h5x(folder, "clear --filesize in.h5").1, format!("EOA is {end}; EOF is {end} \n"));
    assert_eq!(h5x(folder, "clear -s --filesize in.h5").0, Some(1));
}
