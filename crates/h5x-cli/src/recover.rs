//! The arguments of `h5x recover`.

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use h5x_core::{Recovery, Remains, Result};
use h5x_tools::recover::{output_for, print, recover};

use crate::report;
use crate::signals::Cleanup;
use crate::stock::Takes::Nothing;
use crate::stock::{self, Flag, Scanner, Stop};

const HELP: &str = "\
Saves all that can still be read of a damaged, truncated or unclosed file, and lists the rest.
Objects that no link leads to any more go into /lost+found. IN is neither changed nor locked.
The exit code is 0 only if all was saved. OUT appears whenever the last line names it.

Usage: h5x recover IN OUT

  -h, --help  Print this

Example:
  h5x recover damaged.h5 saved.h5
";

const FLAGS: &[Flag] = &[("h", "help", Nothing)];

pub(crate) fn run(args: Vec<OsString>) -> ExitCode {
    let [input, output] = match parse(args) {
        Ok(files) => files,
        Err(stop) => return stock::stop(("recover", HELP), stop),
    };
    let Ok(recovery) = carry_out(input.as_ref(), output.as_ref()).map_err(report::error) else {
        return ExitCode::FAILURE;
    };
    let mut out = BufWriter::new(io::stdout().lock());
    let written = print(output.as_ref(), &recovery, &mut out).and_then(|()| out.flush());
    let code = report::finish(written.map(|()| true));
    if recovery.is_complete() { code } else { ExitCode::FAILURE }
}

fn carry_out(input: &Path, output: &Path) -> Result<Recovery> {
    let input = Remains::open(input)?;
    let cleanup = Cleanup::prepare()?;
    let output = output_for(&input, output)?;
    cleanup.remove_on_signal(output.temporary_path())?;
    recover(&input, output)
}

fn parse(args: Vec<OsString>) -> Result<[OsString; 2], Stop> {
    let mut scanner = Scanner::new(FLAGS, args);
    if scanner.next()?.is_some() {
        return Err(Stop::Help);
    }
    Ok(scanner.files()?.try_into().map_err(|_| "name an input and an output".to_owned())?)
}
