//! `cargo xtask`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

const USAGE: &str = "usage:
  cargo xtask headers [--check]                               write include/ and docs/c-calls.md
  cargo xtask install --prefix DIR [--profile NAME] [--mpi]   build h5x, and install it below DIR";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["headers"] => update_headers(),
        ["headers", "--check"] => check_headers(),
        ["install", ref options @ ..] => install(options),
        _ => bail!(USAGE),
    }
}

fn install(mut options: &[&str]) -> Result<()> {
    let (mut prefix, mut profile, mut with_mpi) = (None, "release", false);
    while !options.is_empty() {
        match *options {
            ["--prefix", value, ref rest @ ..] => (prefix, options) = (Some(value), rest),
            ["--profile", value, ref rest @ ..] => (profile, options) = (value, rest),
            ["--mpi", ref rest @ ..] => (with_mpi, options) = (true, rest),
            _ => bail!(USAGE),
        }
    }
    xtask::install::run(Path::new(prefix.context(USAGE)?), profile, with_mpi)
}

fn update_headers() -> Result<()> {
    let (files, include) = (xtask::generate()?, xtask::root().join("include"));
    if include.exists() {
        fs::remove_dir_all(include)?;
    }
    xtask::write(&files, &xtask::root())
}

fn check_headers() -> Result<()> {
    let (files, root) = (xtask::generate()?, xtask::root());
    let present = xtask::read_folder(&root.join("include"))?.into_keys();
    let mut stale: Vec<_> = present.map(|name| format!("include/{name}")).collect();
    stale.retain(|name| !files.contains_key(name));
    for (name, text) in files {
        if !fs::read_to_string(root.join(&name)).is_ok_and(|present| present == text) {
            stale.push(name);
        }
    }
    ensure!(stale.is_empty(), "run `cargo xtask headers`; these are stale: {}", stale.join(", "));
    Ok(())
}
