//! The arguments of `h5x check`.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use h5x_core::Severity;
use h5x_tools::check::{check, print};

use crate::report;
use crate::stock::Takes::Nothing;
use crate::stock::{self, Flag, Scanner, Stop};

const HELP: &str = "\
Verifies every checksum, index, count and chunk, and looks for overlapping and leaked space.
The exit code is 1 if a file is damaged or cannot be opened. Leaks are no damage.

Usage: h5x check [FLAGS] FILE...

  -q, --quiet  Print only damage
  -h, --help   Print this

Examples:
  h5x check run.h5
  h5x check -q archive/*.h5
";

const FLAGS: &[Flag] = &[("q", "quiet", Nothing), ("h", "help", Nothing)];

pub(crate) fn run(args: Vec<OsString>) -> ExitCode {
    let mut is_sound = true;
    let code = stock::run(("check", HELP), parse(args), |(files, quiet), out, _| {
        let mut written = Ok(());
        for path in files.iter().map(Path::new) {
            let checked = check(path).inspect_err(|error| report::error(error));
            is_sound &= checked.as_ref().is_ok_and(|report| report.is_sound());
            if let Some(mut report) = checked.ok().filter(|report| !(quiet && report.is_sound())) {
                report.findings.retain(|finding| !quiet || finding.severity == Severity::Damage);
                // The exit code speaks of every file, even if nobody reads on.
                written =
                    written.and_then(|()| print(path, &report, out)).and_then(|()| out.flush());
            }
        }
        written
    });
    if is_sound { code } else { ExitCode::FAILURE }
}

fn parse(args: Vec<OsString>) -> Result<(Vec<OsString>, bool), Stop> {
    let (mut scanner, mut quiet) = (Scanner::new(FLAGS, args), false);
    while let Some((flag, _)) = scanner.next()? {
        match flag {
            "quiet" => quiet = true,
            _ => return Err(Stop::Help),
        }
    }
    Ok((scanner.files()?, quiet))
}
