//! The arguments of `h5x export`.

use std::ffi::OsString;
use std::process::ExitCode;

use h5x_tools::export::{Format, Options, export};
use h5x_tools::text::Defused;

use crate::extract::Extract;
use crate::stock::Takes::{Nothing, Value};
use crate::stock::{self, Flag, Scanner, Stop};

const HELP: &str = "\
Writes a dataset, or a NumPy-style slice of it, as CSV, JSON Lines, NPY or Parquet.
The output appears only when it is whole. Without one, CSV goes to standard output.

Usage: h5x export [FLAGS] FILE DATASET[SLICE] [OUTPUT]

  -o, --output=FILE       Write to FILE, in the format of its extension
  -f, --format=FORMAT     csv, jsonl, npy or parquet
  -c, --field=NAME        Keep only this member of a compound; repeat it for more
      --long              Give each element a row, with its indices
      --no-header         Leave out the first line of CSV, which names the columns
      --allow-formulas    Put no apostrophe before text that a spreadsheet would run
      --latin1            Take strings as Latin-1, not as UTF-8
      --allow-folder=DIR  Read external raw data from DIR too
  -h, --help              Print this

Examples:
  h5x export run.h5 /events -o events.parquet
  h5x export run.h5 '/frames[-1, ::2, 100:200]' -o last.npy
  h5x export run.h5 '/events[:10]' -c time -c energy -f jsonl
";

const FLAGS: &[Flag] = &[
    ("o", "output", Value),
    ("f", "format", Value),
    ("c", "field", Value),
    ("", "long", Nothing),
    ("", "no-header", Nothing),
    ("", "allow-formulas", Nothing),
    ("", "latin1", Nothing),
    ("", "allow-folder", Value),
    ("h", "help", Nothing),
];

pub(crate) fn run(args: Vec<OsString>) -> ExitCode {
    match parse(args) {
        Ok((job, format, options)) => job.run(|subset, out| match job.goes_to_terminal() {
            true => export(subset, format, &options, &mut Defused(out)),
            false => export(subset, format, &options, out),
        }),
        Err(stop) => stock::stop(("export", HELP), stop),
    }
}

/// Takes `flag`, if it is about how elements become rows.
pub(crate) fn take_row_flag(options: &mut Options, flag: &str) -> bool {
    match flag {
        "long" => options.long = true,
        "no-header" => options.without_header = true,
        "allow-formulas" => options.allow_formulas = true,
        "latin1" => options.latin1 = true,
        _ => return false,
    }
    true
}

fn parse(args: Vec<OsString>) -> Result<(Extract, Format, Options), Stop> {
    let mut scanner = Scanner::new(FLAGS, args).among_files();
    let (mut job, mut options) = (Extract::default(), Options::default());
    while let Some((flag, value)) = scanner.next()? {
        if !take_row_flag(&mut options, flag) {
            job.take(flag, value.unwrap_or_default())?;
        }
    }
    job.take_operands(scanner.files()?)?;
    let format = job.format(&Format::NAMES)?.unwrap_or(Format::Csv);
    if job.goes_to_terminal() && !format.is_text() {
        return Err(format!("{format} is not for a terminal; name an output").into());
    }
    Ok((job, format, options))
}
