//! Loads a real plugin. The search path is part of the environment, so the test runs itself again.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use h5x_filters::{FilterError, FilterErrorKind, Pipeline, Scratch, is_available};
use h5x_format::{Filter, FilterPipeline};

const CHILD: &str = "H5X_PLUGIN_TEST_CHILD";

#[test]
fn plugins_load_from_the_search_path() {
    if env::var_os(CHILD).is_some() {
        return use_the_plugin().unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let library = |name| folder.path().join(format!("{DLL_PREFIX}{name}{DLL_SUFFIX}"));
    fs::write(library("broken"), "not a library").unwrap();
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["--edition=2024", "--crate-type=cdylib", "-o"]).arg(library("repeat"));
    rustc.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/plugin/fixture.rs"));
    assert!(rustc.status().unwrap().success());

    let search_path = env::join_paths([&folder.path().join("absent"), folder.path()]).unwrap();
    for preload in ["", "::"] {
        let mut child = Command::new(env::current_exe().unwrap());
        child.env(CHILD, "1").env("HDF5_PLUGIN_PATH", &search_path);
        let output = child.env("HDF5_PLUGIN_PRELOAD", preload).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
}

fn use_the_plugin() -> Result<(), FilterError> {
    let pipeline = |id| {
        let filter = Filter { id, name: None, optional: false, parameters: vec![3] };
        Pipeline::new(&FilterPipeline { filters: vec![filter] })
    };
    if env::var_os("HDF5_PLUGIN_PRELOAD").is_some_and(|value| value == "::") {
        assert!(!is_available(400));
        return Ok(());
    }
    let (repeat, mut scratch, mut stored) = (pipeline(400), Scratch::default(), Vec::new());
    assert_eq!(repeat.encode(b"ab", &mut scratch, &mut stored)?, 0);
    assert_eq!(stored, b"aaabbb");
    assert_eq!(repeat.decode(&stored, 0, 2, &mut scratch)?.as_plain(), Some(&b"ab"[..]));
    let refused = repeat.decode(b"aaab", 0, 2, &mut scratch);
    assert!(refused.is_err_and(|error| error.kind() == FilterErrorKind::CorruptData));

    let missing = pipeline(401).check_decodable();
    assert!(missing.is_err_and(|error| error.to_string().contains("broken")));
    Ok(())
}
