//! The commands that change a file where it lies.

use std::fs;
use std::path::Path;

use h5x_core::format::LinkTarget;
use tempfile::{TempDir, tempdir};

use crate::run;
use crate::sample::{build, write_samples};

fn samples() -> TempDir {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    folder
}

/// Runs a line that must succeed without a warning, and returns its output.
fn succeed(folder: &Path, line: &str) -> String {
    let (code, out, error) = run(folder, line);
    assert!(code == 0 && error.is_empty(), "{line}: {out}{error}");
    out
}

/// What `ls` prints, on one line.
fn listed(folder: &Path, arguments: &str) -> String {
    succeed(folder, &format!("ls {arguments}")).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Each line must fail with its complaint, and leave every byte in the folder as it was.
fn refuse(folder: &Path, cases: &[(&str, &str)]) {
    let contents = || {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let mut files: Vec<_> = paths.map(|path| (fs::read(&path).unwrap(), path)).collect();
        files.sort();
        files
    };
    let before = contents();
    for (line, complaint) in cases {
        let (code, _, error) = run(folder, line);
        assert!(code == 1 && error.contains(complaint), "{line}: {error}");
        assert!(contents() == before, "{line} changed a file");
    }
}

#[test]
fn a_copy_equals_its_source_in_a_new_an_old_and_the_same_file() {
    let folder = &samples();
    let folder = folder.path();
    for output in ["new.h5", "other.h5", "./sample.h5"] {
        let line = format!("copy -vp -f soft -f ref -i sample.h5 -s numbers -o {output} -d a/b");
        let expected = format!(
            "Copying file <sample.h5> and object <numbers> to file <{output}> and object <a/b>\n\
             Using ref flag\nh5copy: Creating parent groups\n"
        );
        assert_eq!(succeed(folder, &line), expected);
        succeed(folder, &format!("diff sample.h5 {output} numbers a/b"));
        succeed(folder, &format!("check {output}"));
    }
}

#[test]
fn flags_choose_what_is_copied() {
    let folder = &samples();
    let folder = folder.path();
    let copy = |rest: &str| succeed(folder, &format!("copy -i sample.h5 -o new.h5 {rest}"));
    copy("-f shallow -s / -d top");
    assert_eq!(listed(folder, "-r new.h5/top"), "/links Group /mixed Group /numbers Group");
    copy("-f soft -s links -d soft");
    assert_eq!(listed(folder, "new.h5/soft/soft"), "soft Dataset {9}");
    assert!(listed(folder, "new.h5/soft/external").contains("External Link"));
    copy("-f ext -s links -d ext");
    assert!(listed(folder, "new.h5/ext/external").contains("Dataset"));
    copy("-f noattr -s numbers/grid -d bare");
    assert!(!listed(folder, "-v new.h5/bare").contains("Attribute"));
    copy("-s links/dangling -d link");
    assert_eq!(listed(folder, "new.h5/link"), "link Soft Link {/nowhere}");
}

#[test]
fn a_failed_copy_changes_nothing() {
    let folder = samples();
    fs::write(folder.path().join("text"), "not HDF5").unwrap();
    refuse(
        folder.path(),
        &[
            ("copy -p -i sample.h5 -s absent -o other.h5 -d a/b", "no \"absent\""),
            ("copy -p -i sample.h5 -s absent -o new.h5 -d a/b", "no \"absent\""),
            ("copy -i sample.h5 -s numbers -o other.h5 -d a/b", "no \"a\""),
            ("copy -i sample.h5 -s numbers -o other.h5 -d far", "exists already"),
            ("copy -i sample.h5 -s / -o new.h5 -d /", "below the root"),
            ("copy -i sample.h5 -s numbers -o text -d a", "text: "),
            ("copy -i absent.h5 -s a -o new.h5 -d a", "absent.h5: "),
            ("copy -i sample.h5 -s a -o new.h5", "--destination is missing"),
            ("copy -f deep", "does not take \"deep\""),
            ("copy sample.h5 new.h5", "follows no flag"),
        ],
    );
}

#[test]
fn groups_are_made_all_or_none() {
    let folder = &samples();
    let folder = folder.path();
    assert_eq!(
        succeed(folder, "mkgrp -vp new.h5 a/b c"),
        "h5mkgrp: Creating parent groups\nh5mkgrp: created group 'a/b'\nh5mkgrp: created group 'c'\n"
    );
    assert_eq!(listed(folder, "-r new.h5"), "/ Group /a Group /a/b Group /c Group");
    succeed(folder, "mkgrp -l latest.h5 a");
    assert!(succeed(folder, "dump -B latest.h5").contains("SUPERBLOCK_VERSION 3"));
    refuse(
        folder,
        &[
            ("mkgrp -p new.h5 d a", "exists already"),
            ("mkgrp new.h5 d e/f", "no \"e\""),
            ("mkgrp newer.h5 d d", "exists already"),
            ("mkgrp new.h5", "no path"),
        ],
    );
}

#[test]
fn removing_a_link_spares_what_other_links_lead_to() {
    let folder = &samples();
    let folder = folder.path();
    succeed(folder, "mkgrp sample.h5 empty");
    succeed(folder, "rm sample.h5 links/soft/ links/dangling /links/external numbers/grid empty");
    assert_eq!(
        listed(folder, "sample.h5/links"),
        "cycle Group, same as /links hard Dataset {3/Inf, 16}"
    );
    assert_eq!(listed(folder, "sample.h5/numbers/floats"), "floats Dataset {9}");
    assert_eq!(listed(folder, "other.h5"), "far Dataset {SCALAR}");
    succeed(folder, "rm sample.h5 mixed numbers -r");
    assert_eq!(listed(folder, "sample.h5"), "links Group");
    assert!(listed(folder, "-d sample.h5/links/hard").contains("-300, -199"));
    succeed(folder, "check sample.h5");
}

#[test]
fn a_move_keeps_the_object() {
    let folder = &samples();
    let folder = folder.path();
    fs::copy(folder.join("sample.h5"), folder.join("before.h5")).unwrap();
    succeed(folder, "mv sample.h5 numbers values");
    succeed(folder, "mv -p sample.h5 values a/b/");
    succeed(folder, "mv sample.h5 links/dangling /");
    assert_eq!(
        listed(folder, "sample.h5"),
        "a Group dangling Soft Link {/nowhere} links Group mixed Group"
    );
    succeed(folder, "diff before.h5 sample.h5 numbers a/b/values");
    succeed(folder, "check sample.h5");
}

#[test]
fn a_failed_removal_or_move_changes_nothing() {
    let folder = samples();
    build(&folder.path().join("outer.h5"), |root| {
        let target = LinkTarget::External { file: b"other.h5".into(), path: b"/".into() };
        root.create_link(b"out", target).unwrap();
    });
    refuse(
        folder.path(),
        &[
            ("rm sample.h5 numbers/floats absent", "no \"absent\""),
            ("rm sample.h5 numbers/floats mixed", "/mixed: the group has members"),
            ("rm -r sample.h5 mixed /", "below the root"),
            ("rm -r outer.h5 out/far", "leads to another file"),
            ("rm absent.h5 a", "absent.h5: "),
            ("mv sample.h5 numbers/floats numbers/grid", "exists already"),
            ("mv sample.h5 numbers/floats links/dangling", "exists already"),
            ("mv sample.h5 numbers mixed", "exists already"),
            ("mv sample.h5 numbers a/b", "no \"a\""),
            ("mv -p sample.h5 absent a/b", "no \"absent\""),
            ("mv -p sample.h5 numbers numbers/a/b", "into itself"),
            ("mv outer.h5 out/far near", "leads to another file"),
            ("mv sample.h5 numbers", "FILE, FROM and TO"),
        ],
    );
}
