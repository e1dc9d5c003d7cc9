//! The arguments of `h5x tree`.

use std::env;
use std::ffi::{OsStr, OsString};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::os::unix::ffi::OsStrExt;
use std::process::ExitCode;

use h5x_core::Order;
use h5x_tools::tree::{Form, Options, tree};

use crate::report;
use crate::stock::Takes::{Nothing, Value};
use crate::stock::{self, Flag, Scanner, Stop, choice, number};

const HELP: &str = "\
Shows the groups, datasets, attributes and links of an HDF5 file, or those below one path.

Usage: h5x tree [FLAGS] FILE[/PATH]...

  -L, --depth=LEVELS      Go down only this many levels
  -A, --no-attributes     Leave out attributes
      --creation-order    List in the order of creation where that is tracked, not by name
      --json              Print one line of JSON for each file
      --color=WHEN        always, never or auto: on a terminal, unless NO_COLOR is set
  -h, --help              Print this

Damaged objects are shown as such, and make the exit code 1.

Examples:
  h5x tree run.h5
  h5x tree -A -L 1 run.h5/detector
  h5x tree --json run.h5
";

const FLAGS: &[Flag] = &[
    ("L", "depth", Value),
    ("d", "depth", Value),
    ("A", "no-attributes", Nothing),
    ("", "creation-order", Nothing),
    ("", "json", Nothing),
    ("", "color", Value),
    ("h", "help", Nothing),
];

pub(crate) fn run(args: Vec<OsString>) -> ExitCode {
    let (options, targets) = match parse(args) {
        Ok(job) => job,
        Err(stop) => return stock::stop(("tree", HELP), stop),
    };
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    let show = |succeeded: bool, target: &OsString| {
        let shown = tree(target.as_bytes(), &options, &mut out)?;
        out.flush()?;
        Ok(shown.map_err(report::error).is_ok() && succeeded)
    };
    report::finish(targets.iter().try_fold(true, show))
}

fn parse(args: Vec<OsString>) -> Result<(Options, Vec<OsString>), Stop> {
    let mut scanner = Scanner::new(FLAGS, args).among_files();
    let (mut options, mut json, mut color) = (Options::default(), false, None);
    while let Some((flag, value)) = scanner.next()? {
        let value = &value.unwrap_or_default();
        match flag {
            "depth" => options.depth = Some(number(flag, value)?),
            "no-attributes" => options.without_attributes = true,
            "creation-order" => options.order = Order::Creation,
            "json" => json = true,
            "color" => color = color_choice(value)?,
            _ => return Err(Stop::Help),
        }
    }
    options.form = match color.unwrap_or_else(wants_color) {
        _ if json => Form::Json,
        true => Form::Colored,
        false => Form::Plain,
    };
    Ok((options, scanner.files()?))
}

/// The value of `--color`, which is `None` for `auto`.
pub(crate) fn color_choice(value: &OsStr) -> Result<Option<bool>, String> {
    choice("color", value, &[("always", Some(true)), ("never", Some(false)), ("auto", None)])
}

pub(crate) fn wants_color() -> bool {
    io::stdout().is_terminal()
        && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}
