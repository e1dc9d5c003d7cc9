//! What all commands have in common.

use std::fs;
use std::io::Read;
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use tempfile::tempdir;

use crate::sample::{build, subgroup, write_samples};
use crate::{command, run};

#[test]
fn help_and_version_succeed_and_mistakes_fail() {
    let folder = tempdir().unwrap();
    for (line, code, text) in [
        ("--help", 0, "repack"),
        ("--version", 0, env!("CARGO_PKG_VERSION")),
        ("help tree", 0, "--json"),
        ("repack -h", 0, "GZIP"),
        ("frob", 1, "no command \"frob\""),
        ("tree", 1, "no file"),
        ("repack one.h5", 1, "IN and OUT"),
        ("repack --dst-vfd-name=onion a b", 1, "\"onion\" is not supported"),
    ] {
        let (actual, out, err) = run(folder.path(), line);
        let (said, silent) = if code == 0 { (out, err) } else { (err, out) };
        assert!(actual == code && said.contains(text) && silent.is_empty(), "{line}: {said}");
    }
}

#[test]
fn help_has_examples() {
    let folder = tempdir().unwrap();
    for name in
        "tree stat export plot watch copy mkgrp mv rm check recover clear completions".split(' ')
    {
        let help = run(folder.path(), &format!("{name} --help")).1;
        let examples = help.split_once("\nExample").map(|(_, examples)| examples);
        assert!(examples.is_some_and(|it| it.contains(&format!("  h5x {name} "))), "{help}");
    }
}

#[test]
fn a_file_that_is_not_whole_hdf5_is_named_for_what_it_is() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    let whole = fs::read(folder.path().join("sample.h5")).unwrap();
    for (content, cause) in [
        (&whole[..whole.len() / 2], "truncated"),
        (b"CDF\x01\0\0\0\0\0\0\0\0", "netCDF-3"),
        (b"\x0e\x03\x13\x01\0\x10\0\0", "HDF4"),
        (b"version https://git-lfs.github.com/spec/v1\nsize 1\n", "Git LFS pointer"),
        (b"", "empty"),
    ] {
        fs::write(folder.path().join("bad.h5"), content).unwrap();
        for line in ["tree bad.h5", "dump bad.h5", "ls bad.h5", "repack bad.h5 out.h5"] {
            let (code, _, err) = run(folder.path(), line);
            assert!(code == 1 && err.contains("bad.h5") && err.contains(cause), "{line}: {err}");
        }
    }
    assert!(!folder.path().join("out.h5").exists());
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = tempdir().unwrap();
    build(&folder.path().join("wide.h5"), |root| {
        (0..1500).for_each(|number| drop(subgroup(root, &format!("{number:0200}"))));
    });
    for line in ["tree wide.h5", "tree --json wide.h5", "ls wide.h5", "repack -v wide.h5 out.h5"] {
        let mut command = command(folder.path(), line);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
    }
    assert!(folder.path().join("out.h5").exists());
}

#[test]
fn a_link_with_the_name_of_a_stock_tool_is_that_tool() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    for (link, arguments, line, code) in [
        ("h5dump", "-H other.h5", "dump -H other.h5", 0),
        ("h5ls", "help", "ls help", 1),
        ("h5diff", "--help absent.h5", "diff --help", 0),
        ("h5diff", "other.h5 absent.h5", "diff other.h5 absent.h5", 2),
        ("h5repack", "-V", "repack -V", 0),
        ("h5clear", "--filesize other.h5", "clear --filesize other.h5", 0),
        ("h5stat", "-S other.h5", "stat -S other.h5", 0),
        ("h5copy", "-V", "copy -V", 0),
        ("h5mkgrp", "other.h5 far", "mkgrp other.h5 far", 1),
        ("h5check", "ls other.h5", "ls other.h5", 0),
    ] {
        let link = folder.path().join(link);
        symlink(env!("CARGO_BIN_EXE_h5x"), &link).unwrap();
        let mut linked = Command::new(&link);
        let output = linked.args(arguments.split(' ')).current_dir(&folder).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{line}");
        assert_eq!(output, command(folder.path(), line).output().unwrap(), "{line}");
        fs::remove_file(link).unwrap();
    }
}

#[test]
fn a_mistyped_path_gets_the_nearest_names() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    for line in [
        "tree sample.h5/PATH",
        "ls sample.h5/PATH",
        "dump -d PATH sample.h5",
        "dump -g PATH sample.h5",
        "dump -t PATH sample.h5",
        "dump -l PATH sample.h5",
        "dump -a PATH/units sample.h5",
        "diff sample.h5 sample.h5 numbers/grid PATH",
        "copy -i sample.h5 -s PATH -o new.h5 -d a",
        "mkgrp sample.h5 PATH/a",
        "stat -O PATH sample.h5",
        "export sample.h5 PATH[0]",
        "plot sample.h5 PATH",
        "rm sample.h5 PATH",
        "mv sample.h5 PATH a",
    ] {
        for (path, ending) in [
            ("numbers/gird", "; did you mean \"grid\"?\n"),
            ("Number/grid", "; did you mean \"numbers\"?\n"),
            ("numbers/unlike", ""),
        ] {
            let (code, out, error) = run(folder.path(), &line.replace("PATH", path));
            assert!(code > 0 && !out.contains("did you mean"), "{line}: {out}");
            assert!(error.starts_with("h5x: sample.h5: ") && error.ends_with(ending), "{error}");
            assert_eq!(error.matches("did you mean").count(), usize::from(!ending.is_empty()));
        }
    }
}

#[test]
fn only_the_nearest_names_are_offered() {
    let folder = tempdir().unwrap();
    build(&folder.path().join("a.h5"), |root| {
        for name in ["run4", "run3", "run2", "run1", "run10", "temperature", "温度計", "x"] {
            subgroup(root, name);
        }
    });
    for (typed, expected) in [
        ("RUN1", Some("run1")),
        ("run", Some("run1 or run2 or run3")),
        ("temp", Some("temperature")),
        ("温度形", Some("温度計")),
        ("y", None),
    ] {
        let error = run(folder.path(), &format!("tree a.h5/{typed}")).2.replace(['"', '?'], "");
        let offered = error.trim_end().split_once("did you mean ").map(|(_, names)| names);
        assert_eq!(offered, expected, "{error}");
    }
}
