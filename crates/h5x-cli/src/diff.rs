//! `h5x diff`: the arguments and exit codes of `h5diff`.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufWriter, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::process::ExitCode;

use h5x_core::{Error, ErrorKind, File};
use h5x_tools::diff::{self, Failure, Glob, Operand, Options, Style, Verdict};

use crate::stock::{self, Driver, Flag, Scanner, Stop, Takes, shown};
use crate::{dump, report};

const HELP: &str = "\
Compares two files, or two objects, by what they hold.

Usage: h5x diff [FLAGS] FILE1 FILE2 [OBJECT1 [OBJECT2]]

A dataset may be followed by a subset: /data[START;STRIDE;COUNT;BLOCK].
The exit code is 0 if all is equal, 1 if something differs, and 2 after any error.

Output:
  -r, --report             List the differing values
  -v, --verbose[=N], -vN   Also list all objects and notes; N from 1 to 3 adds attribute lists
  -q, --quiet              Print nothing, and stop at the first difference
  -c, --compare            Leave out the closing notice about objects that are not comparable
  -n, --count=N            Show at most N differences of each dataset or attribute
      --stats              Add the largest absolute and relative error, with their positions
      --json               Print JSON
      --html               Print a page with a map of where each dataset differs

Closeness (numbers are equal if any tolerance allows it):
  -d, --delta=D            Allow |a - b| <= D
  -p, --relative=R         Allow |a - b| / |a| <= R, where a is from FILE1
      --use-system-epsilon Allow floats to be apart by the machine epsilon
  -N, --nan                Tell NaNs with different bits apart
      --strict             Count a different storage type or maximum shape as a difference

Scope:
      --exclude-path=PATH            Leave out an object and all below it
      --exclude=GLOB                 The same by pattern; one without a slash matches any name
      --exclude-attribute=PATH       Leave out the attributes of an object
      --exclude-attribute-name=GLOB  Leave out attributes of that name everywhere
      --follow-symlinks              Compare the targets of soft and external links
      --no-dangling-links            With it, make a link that leads nowhere an error
      --no-compact-subset            Never read brackets as a subset

Drivers, which are seldom needed; for FILE2, end the flags in -2:
      --vfd-name-1=DRIVER  --vfd-value-1=NUMBER  sec2, stdio, core, direct, family, split or multi
      --vol-name-1=native  --vol-value-1=0       The only connector

Examples:
  h5x diff -p 1e-9 --exclude-attribute-name 'date*' expected.h5 actual.h5
  h5x diff -r -n 10 run.h5 run.h5 /before /after
  h5x diff --html old.h5 new.h5 > report.html
";

const FLAGS: &[Flag] = &[
    ("h", "help", Takes::Nothing),
    ("V", "version", Takes::Nothing),
    ("r", "report", Takes::Nothing),
    ("v", "v", Takes::Nothing),
    ("", "verbose", Takes::Optional),
    ("q", "quiet", Takes::Nothing),
    ("c", "compare", Takes::Nothing),
    ("n", "count", Takes::Value),
    ("", "stats", Takes::Nothing),
    ("", "json", Takes::Nothing),
    ("", "html", Takes::Nothing),
    ("d", "delta", Takes::Value),
    ("p", "relative", Takes::Value),
    ("e", "use-system-epsilon", Takes::Nothing),
    ("N", "nan", Takes::Nothing),
    ("", "strict", Takes::Nothing),
    ("E", "exclude-path", Takes::Value),
    ("", "exclude", Takes::Value),
    ("A", "exclude-attribute", Takes::Value),
    ("", "exclude-attribute-name", Takes::Value),
    ("l", "follow-symlinks", Takes::Nothing),
    ("x", "no-dangling-links", Takes::Nothing),
    ("", "no-compact-subset", Takes::Nothing),
    ("", "enable-error-stack", Takes::Optional),
    ("", "page-buffer-size", Takes::Value),
    ("", "vfd-name-1", Takes::Value),
    ("", "vfd-value-1", Takes::Value),
    ("", "vfd-info-1", Takes::Value),
    ("", "vol-name-1", Takes::Value),
    ("", "vol-value-1", Takes::Value),
    ("", "vol-info-1", Takes::Value),
    ("", "vfd-name-2", Takes::Value),
    ("", "vfd-value-2", Takes::Value),
    ("", "vfd-info-2", Takes::Value),
    ("", "vol-name-2", Takes::Value),
    ("", "vol-value-2", Takes::Value),
    ("", "vol-info-2", Takes::Value),
];

/// How many differing values of each dataset JSON and HTML show, unless `-n` says otherwise.
const EXAMPLES: u64 = 10;

#[derive(Clone, Copy, Default, PartialEq)]
enum Format {
    #[default]
    Text,
    Quiet,
    Json,
    Html,
}

#[derive(Default)]
struct Job {
    options: Options,
    style: Style,
    format: Format,
    literal_names: bool,
    drivers: [Option<Driver>; 2],
    /// Two files, then up to two objects.
    operands: Vec<OsString>,
}

pub(crate) fn run(args: Vec<OsString>) -> ExitCode {
    let verdict = match parse(args) {
        Ok(job) => job.run().unwrap_or_else(|failure| {
            // A report that was cut short has no verdict, so a closed pipe is no success here.
            if !matches!(&failure, Failure::Output(e) if e.kind() == io::ErrorKind::BrokenPipe) {
                report::error(failure);
            }
            Verdict::Unreadable
        }),
        Err(reason) => {
            if stock::stop(("diff", HELP), reason) == ExitCode::SUCCESS {
                return ExitCode::SUCCESS;
            }
            Verdict::Unreadable
        }
    };
    ExitCode::from(verdict as u8)
}

fn parse(args: Vec<OsString>) -> Result<Job, Stop> {
    let spell_out = |arg: OsString| match arg.as_bytes() {
        &[b'-', b'v', level @ b'0'..=b'9'] => format!("--verbose={}", char::from(level)).into(),
        _ => arg,
    };
    let mut scanner = Scanner::new(FLAGS, args.into_iter().map(spell_out).collect()).among_files();
    let mut job = Job::default();
    while let Some((flag, value)) = scanner.next()? {
        job.set(flag, value)?;
    }
    job.operands = scanner.files()?;
    let Job { options, style, format, operands, .. } = &mut job;
    options.stop_early = *format == Format::Quiet;
    options.examples = style.limit.unwrap_or(EXAMPLES).try_into().unwrap_or(usize::MAX);
    let mistake = if !(2..=4).contains(&operands.len()) {
        "give two files, and at most two objects"
    } else if options.stop_early && (style.values || style.verbose.is_some()) {
        "-q does not go with -v or -r"
    } else if options.refuse_dangling_links && !options.follow_links {
        "--no-dangling-links needs --follow-symlinks"
    } else {
        return Ok(job);
    };
    Err(Stop::Mistake(mistake.into()))
}

fn tolerance(flag: &str, value: &OsStr) -> Result<f64, String> {
    let parsed = value.to_str().and_then(|text| text.trim().parse().ok());
    parsed.ok_or_else(|| {
        format!("--{flag} needs a number such as 0.5 or 1e-6, not \"{}\"", shown(value))
    })
}

fn glob(value: &OsStr) -> Result<Glob, String> {
    value.to_string_lossy().parse().map_err(|error: Error| error.to_string())
}

impl Job {
    fn set(&mut self, flag: &str, value: Option<OsString>) -> Result<(), Stop> {
        let Self { options, style, .. } = self;
        let value = value.unwrap_or_default();
        match flag {
            "help" => return Err(Stop::Help),
            "version" => return Err(Stop::Version),
            "report" => style.values = true,
            "v" | "verbose" if value.is_empty() => style.verbose = Some(0),
            "verbose" => style.verbose = Some(stock::number(flag, &value)?),
            "compare" => style.omit_notice = true,
            "count" => match stock::number(flag, &value)? {
                0 => return Err(Stop::Mistake("--count must be at least 1".into())),
                limit => style.limit = Some(limit),
            },
            "stats" => style.statistics = true,
            "quiet" => self.choose(Format::Quiet)?,
            "json" => self.choose(Format::Json)?,
            "html" => self.choose(Format::Html)?,
            "delta" => options.absolute = Some(tolerance(flag, &value)?),
            "relative" => options.relative = Some(tolerance(flag, &value)?),
            "use-system-epsilon" => options.system_epsilon = true,
            "nan" => options.distinguish_nans = true,
            "strict" => options.strict = true,
            "exclude-path" => options.excluded_paths.push(value.into_vec()),
            "exclude" => options.excluded_globs.push(glob(&value)?),
            "exclude-attribute" => options.excluded_attribute_owners.push(value.into_vec()),
            "exclude-attribute-name" => options.excluded_attributes.push(glob(&value)?),
            "follow-symlinks" => options.follow_links = true,
            "no-dangling-links" => options.refuse_dangling_links = true,
            "no-compact-subset" => self.literal_names = true,
            // These tune libhdf5, and change no result.
            "enable-error-stack" | "page-buffer-size" => {}
            _ => {
                let driver = &mut self.drivers[usize::from(flag.ends_with('2'))];
                *driver = Driver::from_flag(flag, &value)?.or(*driver);
            }
        }
        Ok(())
    }

    fn choose(&mut self, format: Format) -> Result<(), String> {
        if ![Format::Text, format].contains(&std::mem::replace(&mut self.format, format)) {
            return Err("give only one of -q, --json and --html".into());
        }
        Ok(())
    }

    fn operand(&self, files: &[File; 2], side: usize) -> Result<Operand, Error> {
        let file = &files[side];
        let Some(name) = self.operands.get(2 + side).or(self.operands.get(2)) else {
            return Ok(Operand::file(file));
        };
        let name = name.as_bytes();
        // Brackets are part of the name if a file in which it is looked for has such a name.
        let holders = if self.operands.len() == 3 { &files[..] } else { &files[side..=side] };
        let has_name = |file: &File| matches!(file.root().and_then(|r| r.link(name)), Ok(Some(_)));
        let is_name = self.literal_names || !name.ends_with(b"]") || holders.iter().any(has_name);
        match dump::split_subset(name).filter(|_| !is_name) {
            Some((path, Ok(subset))) => {
                Ok(Operand { subset: Some(subset), ..Operand::object(file, path) })
            }
            Some((path, Err(problem))) if file.root()?.dataset(path).is_ok() => {
                Err(Error::new(ErrorKind::InvalidArgument, problem))
            }
            _ => Ok(Operand::object(file, name)),
        }
    }

    fn run(&self) -> Result<Verdict, Failure> {
        let open = |side: usize| {
            File::open_beside_writer(stock::to_open(self.drivers[side], &self.operands[side]))
        };
        let files = [open(0)?, open(1)?];
        let operands = [&self.operand(&files, 0)?, &self.operand(&files, 1)?];
        let (out, options) = (&mut BufWriter::new(io::stdout().lock()), &self.options);
        let on_error = &mut |error: &Error| report::error(error);
        let verdict = match self.format {
            Format::Text => diff::write_text(operands, options, self.style, out, on_error),
            Format::Quiet => {
                diff::write_text(operands, options, self.style, &mut io::sink(), on_error)
            }
            Format::Json => diff::write_json(operands, options, out, on_error),
            Format::Html => diff::write_html(operands, options, out, on_error),
        };
        out.flush()?;
        verdict
    }
}
