//! Editing files in place, and what is left of them after a crash.
//!
//! Each test runs a quick share of its cases, unless a variable asks for more:
//!
//! | Test | Variable | Needs libhdf5 |
//! |---|---|---|
//! | [`turns`] | `H5X_HISTORIES`, a count | to take turns |
//! | [`cuts`] | `H5X_CUTS`, a count | to take turns, and to read after kills |
//! | [`live`] | `H5X_LIVE_HISTORIES`, a count | to read what readers leave in a file |
//! | `kills` | `H5X_KILLS`, a count | yes |
//! | `foreign` | `H5X_FOLDER`, a folder of HDF5 files | yes |
//!
//! A history follows from its seed. Seeds count up from `H5X_FIRST_SEED`, or from 0.

mod commit;
mod cuts;
#[cfg(feature = "libhdf5")]
mod foreign;
mod history;
#[cfg(feature = "libhdf5")]
mod kills;
mod live;
mod part_way;
mod turns;

use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use h5x_core::Severity;

use crate::backend::Library;

/// The libraries that this build can use.
const LIBRARIES: &[Library] =
    if cfg!(feature = "libhdf5") { &Library::BOTH } else { &[Library::H5x] };
/// A test gives up after so many failures.
const MOST_FAILURES: usize = 20;

fn number(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |text| text.parse().expect(variable))
}

/// Runs `test` on one seed after another, until the cases that it reports amount to `count`.
fn for_seeds(count: u64, mut test: impl FnMut(u64) -> Result<u64>) {
    let (mut seed, mut done, mut failures) = (number("H5X_FIRST_SEED", 0), 0, Vec::new());
    while done < count && failures.len() < MOST_FAILURES {
        // libhdf5 may crash, and then this is the only trace.
        println!("seed {seed}");
        match test(seed) {
            Ok(cases) => done += cases,
            Err(error) if error.is::<turns::SelfInflicted>() => println!("not counted: {error}"),
            Err(error) => {
                println!("failed: {error:#}");
                failures.push(format!("seed {seed}: {error:#}"));
                done += 1;
            }
        }
        seed += 1;
    }
    assert!(failures.is_empty(), "{} failed:\n\n{}", failures.len(), failures.join("\n\n"));
}

/// A process that runs only the calling test, and whose standard error can be read.
fn this_test_again() -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["--exact", std::thread::current().name().unwrap(), "--nocapture"]);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    Ok(command)
}

/// Fails if the file has damage, or one of the flaws that some other writers leave.
fn check(file: &h5x_core::File) -> Result<()> {
    let report = file.check();
    ensure!(report.findings.iter().all(|finding| finding.severity > Severity::Warning), "{report}");
    Ok(())
}
