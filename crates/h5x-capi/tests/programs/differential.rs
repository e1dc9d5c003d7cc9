//! Runs the program in `tests/differential` on both libraries, and compares what it prints.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail, ensure};
use libtest_mimic::Trial;

use crate::{Installation, TESTS, run, trial};

/// The families of calls that each trial mixes. A letter that is repeated is drawn more often.
const MIXES: [&str; 8] = ["T", "S", "EPP", "GLLO", "AAGR", "DDDPR", "FGIT", "AADDDFGILLOPPRST"];
const SEEDS: u32 = 100;
const STEPS: &str = "200";

pub(crate) fn trials(ours: &Installation, stock: &Installation) -> Vec<Trial> {
    let make = |mix| {
        let (ours, stock) = (ours.clone(), stock.clone());
        trial(format!("differential::{mix}"), move || compare(mix, &ours, &stock))
    };
    MIXES.map(make).into()
}

fn build(program: &Path, stock: &Installation) -> Result<()> {
    let mut compiler = stock.compiler("cc");
    for entry in fs::read_dir(format!("{TESTS}/differential"))? {
        compiler.args(Some(entry?.path()).filter(|path| path.extension() == Some("c".as_ref())));
    }
    compiler.arg(format!("{TESTS}/programs/loaded.c")).arg("-o").arg(program);
    run(stock.link(&mut compiler)).map(drop)
}

fn compare(mix: &str, ours: &Installation, stock: &Installation) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let program = folder.path().join("differential");
    build(&program, stock)?;
    for seed in 1..=SEEDS {
        let transcript = |on: &Installation| {
            let (mut command, scratch) = (Command::new("timeout"), tempfile::tempdir()?);
            command.arg("60").arg(&program).args([&seed.to_string(), STEPS, mix]);
            run(on.serve(command.current_dir(&scratch)))
        };
        let (found, expected) = (transcript(ours)?, transcript(stock)?);
        let mut lines = (1..).zip(found.lines().zip(expected.lines()));
        if let Some((number, (found, expected))) = lines.find(|(_, (a, b))| a != b) {
            bail!("seed {seed}, line {number}:\n    h5x {found}\nlibhdf5 {expected}");
        }
        ensure!(found == expected, "seed {seed}: one transcript ends early");
    }
    Ok(())
}
