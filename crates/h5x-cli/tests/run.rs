//! `h5x run`, beside empty files in place of the libraries.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

fn run(folder: &Path, args: &[&str]) -> Output {
    let output = Command::new(folder.join("bin/h5x")).arg("run").args(args).output();
    output.unwrap_or_else(|error| unreachable!("{error}"))
}

#[test]
fn finds_the_installed_libraries_and_passes_on_the_exit_code() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let prefix = folder.path();
    for part in ["bin", "lib"] {
        fs::create_dir(prefix.join(part)).unwrap();
    }
    fs::hard_link(env!("CARGO_BIN_EXE_h5x"), prefix.join("bin/h5x")).unwrap();

    let output = run(prefix, &["true"]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("there is no libh5x_loader.so"));

    for name in ["libh5x_loader.so", "libhdf5.so"] {
        fs::write(prefix.join("lib").join(name), "").unwrap();
    }
    let output = run(prefix, &["--", "sh", "-c", "realpath \"$H5X_LIBRARY\"; exit 7"]);
    assert_eq!(output.status.code(), Some(7));
    let library = prefix.join("lib/libhdf5.so").canonicalize().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim_end(), library.to_str().unwrap());

    assert_eq!(run(prefix, &["no-such-program"]).status.code(), Some(127));
}
