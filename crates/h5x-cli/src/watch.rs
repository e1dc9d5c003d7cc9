//! The arguments of `h5x watch`.

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use h5x_tools::export::Format;
use h5x_tools::text::{Defused, Diagnostic};
use h5x_tools::watch::{Options, watch};

use crate::stock::Takes::{Nothing, Value};
use crate::stock::{self, Flag, Scanner, Stop, shown};
use crate::{export, report};

const HELP: &str = "\
Prints the last rows of a dataset, and then each row that its writer adds and flushes.
The writer is h5x, in no special mode, or any library in SWMR mode. It never waits for this.

Usage: h5x watch [FLAGS] FILE DATASET[SLICE]

  -n, --last=N            Start with the last N rows, or with `all` (default: 10)
  -s, --shape             Print each new shape, and no rows
  -i, --interval=SECONDS  Look this often (default: 0.2)
  -w, --wait              Wait for a file or dataset that is missing
  -u, --until-closed      End once the file has no writer
  -f, --format=FORMAT     csv or jsonl
  -c, --field=NAME        Keep only this member of a compound; repeat it for more
      --long              Give each element a row, with its indices
      --no-header         Leave out the line of CSV that names the columns
      --allow-formulas    Put no apostrophe before text that a spreadsheet would run
      --latin1            Take strings as Latin-1, not as UTF-8
      --allow-folder=DIR  Read external raw data from DIR too
  -h, --help              Print this

Examples:
  h5x watch run.h5 /events -c time -c energy
  h5x watch run.h5 '/frames[:, 100, 100]' -f jsonl
  h5x watch --wait --until-closed -n all run.h5 /log > log.csv
";

const FLAGS: &[Flag] = &[
    ("n", "last", Value),
    ("s", "shape", Nothing),
    ("i", "interval", Value),
    ("w", "wait", Nothing),
    ("u", "until-closed", Nothing),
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
    let (file, dataset, options) = match parse(args) {
        Ok(job) => job,
        Err(stop) => return stock::stop(("watch", HELP), stop),
    };
    let mut out: Box<dyn Write + Send> = match io::stdout() {
        out if out.is_terminal() => Box::new(Defused(out)),
        out => Box::new(out),
    };
    let mut warn = |(Diagnostic::Warning(message) | Diagnostic::Error(message))| {
        report::warning(message);
    };
    report::finish_job(watch(&file, dataset.as_bytes(), &options, &mut *out, &mut warn))
}

fn parse(args: Vec<OsString>) -> Result<(PathBuf, OsString, Options), Stop> {
    let mut scanner = Scanner::new(FLAGS, args).among_files();
    let (mut options, mut only_shape) = (Options::default(), false);
    let formats: Vec<_> = Format::NAMES.into_iter().filter(|(_, it)| it.is_text()).collect();
    while let Some((flag, value)) = scanner.next()? {
        let value = value.unwrap_or_default();
        match flag {
            "last" if value == "all" => options.last = u64::MAX,
            "last" => options.last = stock::number(flag, &value)?,
            "shape" => only_shape = true,
            "interval" => options.interval = seconds(&value)?,
            "wait" => options.waits = true,
            "until-closed" => options.until_closed = true,
            "format" => {
                options.format = Some(stock::choice(flag, &value.to_ascii_lowercase(), &formats)?);
            }
            "field" => options.members.push(value.as_bytes().into()),
            "allow-folder" => options.access.allowed_folders.push(value.into()),
            _ if export::take_row_flag(&mut options.rows, flag) => {}
            _ => return Err(Stop::Help),
        }
    }
    options.format.take_if(|_| only_shape);
    let operands = match &scanner.files()?[..] {
        [file, dataset] => Some((file.into(), dataset.clone())),
        [both] => split_at_file(both.as_ref()),
        _ => None,
    };
    let (file, dataset) = operands.ok_or_else(|| "give FILE and DATASET".to_owned())?;
    Ok((file, dataset, options))
}

/// Divides `run.h5/events`, which is how `ls` and h5watch name a dataset.
fn split_at_file(both: &Path) -> Option<(PathBuf, OsString)> {
    let file = both.ancestors().skip(1).find(|path| path.is_file())?;
    Some((file.into(), both.strip_prefix(file).ok()?.into()))
}

fn seconds(value: &OsStr) -> Result<Duration, String> {
    let number = value.to_str().and_then(|text| text.trim().parse().ok());
    let duration = number.and_then(|number| Duration::try_from_secs_f64(number).ok());
    duration
        .ok_or_else(|| format!("--interval needs a number of seconds, not \"{}\"", shown(value)))
}
