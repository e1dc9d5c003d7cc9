//! Each library honours the other's locks.

use std::path::Path;
use std::process::Command;

use h5x_core::{CreateOptions, ErrorKind, File, OpenOptions, Result};
use tempfile::NamedTempFile;

use crate::hold;

const VARIABLE: &str = "HDF5_USE_FILE_LOCKING";

fn open(path: &Path, mode: &str) -> Result<File> {
    match mode {
        "r" => File::open(path),
        "r+" => File::edit(path, &OpenOptions::default()),
        _ => File::create(path, &CreateOptions::default()),
    }
}

fn new_file() -> NamedTempFile {
    let scratch = NamedTempFile::new().unwrap();
    open(scratch.path(), "w").unwrap().close().unwrap();
    scratch
}

fn is_locked_out(path: &Path, mode: &str) -> bool {
    open(path, mode).inspect_err(|error| assert_eq!(error.kind(), ErrorKind::Locked)).is_err()
}

#[test]
fn h5x_stays_out_of_a_file_that_libhdf5_has_and_leaves_it_whole() {
    for first in ["r", "r+"] {
        let scratch = new_file();
        let (path, (answer, holder)) = (scratch.path(), hold(scratch.path(), first));
        assert_eq!(answer, "open");
        let before = std::fs::read(path).unwrap();
        assert_eq!(
            ["r", "r+", "w"].map(|mode| is_locked_out(path, mode)),
            [first != "r", true, true]
        );
        assert_eq!(std::fs::read(path).unwrap(), before);
        drop(holder);
        assert!(!is_locked_out(path, "r+"));
    }
}

#[test]
fn libhdf5_stays_out_of_a_file_that_h5x_has_until_it_is_closed() {
    for (first, for_reader) in [("r", "open"), ("r+", "locked"), ("w", "locked")] {
        let scratch = new_file();
        let file = open(scratch.path(), first).unwrap();
        assert_eq!(["r", "r+"].map(|mode| hold(scratch.path(), mode).0), [for_reader, "locked"]);
        file.close().unwrap();
        assert_eq!(hold(scratch.path(), "r+").0, "open");
    }
}

/// It runs itself again with each value, since only a new process can safely have another.
#[test]
fn the_variable_means_the_same_to_both() {
    const HELD: &str = "H5X_HELD_FILE";
    if let Some(path) = std::env::var_os(HELD) {
        let locks = !["FALSE", "0"].contains(&std::env::var(VARIABLE).unwrap().as_str());
        assert_eq!(hold(path.as_ref(), "r").0 == "locked", locks);
        assert_eq!(is_locked_out(path.as_ref(), "r"), locks);
        return;
    }
    let scratch = new_file();
    let _holder = open(scratch.path(), "r+").unwrap();
    for value in ["FALSE", "0", "TRUE", "1", "BEST_EFFORT", "false", "NO", ""] {
        let run = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", "locks::the_variable_means_the_same_to_both"])
            .env(HELD, scratch.path())
            .env(VARIABLE, value)
            .output()
            .unwrap();
        let report = String::from_utf8_lossy(&run.stdout);
        assert!(report.contains("ok. 1 passed"), "{value:?}: {report}");
    }
}
