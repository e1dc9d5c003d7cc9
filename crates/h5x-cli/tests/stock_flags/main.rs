//! XML, drivers and typed names in the commands that stand in for the stock tools.
#![allow(clippy::unwrap_used)]

#[path = "../end_to_end/sample.rs"]
mod sample;
mod xml;

use std::path::Path;
use std::process::Command;

use h5x_core::Arena;
use tempfile::tempdir;

use self::sample::{BYTE, build, dataset, spec, subgroup, write_samples};

/// The exit code, standard output and standard error. A `~` in a word stands for a space.
fn run(folder: &Path, line: &str) -> (i32, String, String) {
    let words = line.split(' ').map(|word| word.replace('~', " "));
    let output = Command::new(env!("CARGO_BIN_EXE_h5x")).args(words).current_dir(folder).output();
    let (output, text) = (output.unwrap(), |bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn local_drivers_and_the_native_connector_are_accepted() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    for line in [
        "dump --vfd-value=0 --vfd-info=x --vol-name=native --vol-info=x other.h5",
        "ls --vfd-value=5 --vol-value=0 other.h5",
        "diff --vfd-value-1=1 --vfd-info-2=x --vol-name-1=native --vol-value-2=0 other.h5 other.h5",
        "repack --src-vfd-value=8 --src-vol-value=0 --dst-vfd-name=stdio other.h5 out.h5",
    ] {
        let (code, _, error) = run(folder.path(), line);
        assert_eq!((code, &*error), (0, ""), "{line}");
    }
    let (_, out, _) = run(folder.path(), "ls -v --vfd-value=1 other.h5");
    assert!(out.starts_with("Opened \"other.h5\" with core driver.\n"), "{out}");
}

#[test]
fn other_drivers_and_connectors_are_refused_by_name() {
    let folder = tempdir().unwrap();
    for (line, complaint) in [
        ("dump --vfd-value=14 a.h5", "\"onion\" is not supported"),
        ("ls --vfd-value=15 a.h5", "\"15\" is not supported"),
        ("ls --vfd=hdfs a.h5", "\"hdfs\" is not supported"),
        ("diff --vfd-name-2=mirror a.h5 b.h5", "\"mirror\" is not supported"),
        ("diff --vol-value-1=512 a.h5 b.h5", "\"512\" of --vol-value-1 is not supported"),
        ("repack --dst-vol-name=daos a.h5 b.h5", "\"daos\" of --dst-vol-name is not supported"),
        ("dump --hdfs-attrs=(,,,,) a.h5", "--hdfs-attrs is not supported"),
    ] {
        let (code, _, error) = run(folder.path(), line);
        assert!(code > 0 && error.contains(complaint), "{line}: {error}");
    }
}

/// Each command with the dataset at `path` of `a.h5`.
fn commands_on(path: &str) -> [String; 5] {
    [
        format!("dump -d {path} a.h5"),
        format!("ls a.h5{path}"),
        format!("diff a.h5 a.h5 {path}"),
        format!("repack -f {path}:SHUF a.h5 out.h5"),
        format!("copy -p -i a.h5 -s {path} -o copy.h5 -d {path}"),
    ]
}

#[test]
fn any_name_works_and_a_mistyped_one_gets_the_nearest() {
    let folder = tempdir().unwrap();
    let names = ["time [s]", "counts[3]", "温度 (°C)", "a,b:c", "данные[0;;2]"];
    build(&folder.path().join("a.h5"), |root| {
        let group = subgroup(root, "run [1]");
        for name in names {
            dataset(&group, name, &spec(BYTE, &[2]), &[4, 5], &Arena::new());
        }
    });
    for name in names {
        for line in commands_on(&format!("/run~[1]/{}", name.replace(' ', "~"))) {
            let (code, _, error) = run(folder.path(), &line);
            assert_eq!((code, &*error), (0, ""), "{line}");
        }
    }
    for (typed, meant) in
        [("tine~[s]", "time [s]"), ("温渡~(°C)", "温度 (°C)"), ("counts[4]", "counts[3]")]
    {
        for line in commands_on(&format!("/run~[1]/{typed}")) {
            let (code, _, error) = run(folder.path(), &line);
            assert!(code > 0 && error.contains(&format!("mean \"{meant}\"?")), "{line}: {error}");
        }
    }
    let (_, out, _) = run(folder.path(), "dump -d /run~[1]/time~[s][1] a.h5");
    assert!(out.contains("(1): 5\n"), "{out}");
}

#[test]
fn a_mistyped_attribute_gets_the_nearest() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    let (code, _, error) = run(folder.path(), "dump -a /numbers/grid/M\\/s sample.h5");
    assert!(code == 1 && error.contains("did you mean \"m/s\"?"), "{error}");
}

#[test]
fn help_has_examples() {
    for command in ["dump", "ls", "diff", "repack", "copy"] {
        let (_, out, _) = run(Path::new("."), &format!("{command} --help"));
        assert!(out.contains(&format!("Examples:\n  h5x {command} ")), "{out}");
    }
}
