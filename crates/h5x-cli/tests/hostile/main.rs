//! Files that were made to harm their reader.
#![allow(clippy::unwrap_used)]

mod confinement;
mod cycles;
mod sizes;

use std::path::Path;
use std::process::Command;

/// Each tool that reads `a.h5` without going through the elements of a large dataset.
const OVERVIEWS: [&str; 10] = [
    "tree a.h5",
    "tree --json a.h5",
    "ls -rv --follow-symlinks a.h5",
    "dump -p -A a.h5",
    "stat a.h5",
    "check a.h5",
    "diff a.h5 a.h5",
    "repack a.h5 out.h5",
    "recover a.h5 saved.h5",
    "copy -f allflags -i a.h5 -s / -o copy.h5 -d copy",
];

/// Each tool that goes through the elements of `/d` in `a.h5`.
const READERS: [&str; 7] = [
    "dump a.h5",
    "dump -x a.h5",
    "ls -rd a.h5",
    "export a.h5 d",
    "plot a.h5 d",
    "diff --follow-symlinks a.h5 a.h5",
    "repack --merge -l CONTI a.h5 out.h5",
];

/// Each tool that changes `a.h5`.
const EDITORS: [&str; 3] = ["mkgrp a.h5 new", "mv a.h5 d moved", "rm -r a.h5 moved"];

/// The command, with 2 GiB of memory, 10 s of processor time, and a disk that is full at 64 MiB.
fn capped(folder: &Path, line: &str) -> Command {
    let script = r#"set -e; ulimit -v 2097152; ulimit -t 10; ulimit -f 131072; trap '' XFSZ; exec "$0" "$@""#;
    let mut command = Command::new("/bin/sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_h5x")]).args(line.split(' '));
    // Each thread reserves address space.
    command.current_dir(folder).env_clear().env("HOME", folder).env("H5X_THREADS", "2");
    command
}

/// All that `command` prints. It must end by itself, with success or with an error.
fn output_of(mut command: Command) -> String {
    let output = command.output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(
        matches!(output.status.code(), Some(0..=2)),
        "{command:?}: {}: {complaint}",
        output.status
    );
    assert!(!complaint.contains("Usage") && !complaint.contains("--help"), "{complaint}");
    String::from_utf8_lossy(&output.stdout).into_owned() + &complaint
}

/// Runs `lines` on a file with these bytes, and returns all that they print.
fn survive<'a>(bytes: &[u8], lines: impl IntoIterator<Item = &'a str>) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.h5"), bytes).unwrap();
    lines.into_iter().map(|line| output_of(capped(folder.path(), line))).collect()
}

fn every_tool() -> impl Iterator<Item = &'static str> {
    OVERVIEWS.into_iter().chain(READERS).chain(EDITORS)
}

/// Checks that every tool survives the file, and that the one in `line` says `words` of it.
#[track_caller]
fn assert_refused(bytes: &[u8], line: &str, words: &str) {
    let said = survive(bytes, [line]);
    assert!(said.contains(words), "{line}: {said:.2000}");
    survive(bytes, every_tool().filter(|&other| other != line));
}
