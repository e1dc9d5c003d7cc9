//! The arguments of `h5x ls`, which are those of `h5ls`.

use std::ffi::OsString;
use std::process::ExitCode;

use h5x_tools::ls::{Options, ls};

use crate::stock::Takes::{Nothing, Value};
use crate::stock::{self, Driver, Flag, Scanner, Stop};

const HELP: &str = "\
Lists the objects in HDF5 files, as h5ls does.

Usage: h5x ls [FLAGS] FILE[/OBJECT]...

  -r, --recursive          List the groups below a group too
  -g, --group              Describe a group itself, not its members
  -f, --full               Print paths, not just their last names
  -v, --verbose            Print attributes, storage and types
  -a, --address            With -v, print where each dataset's elements lie
      --follow-symlinks    Describe the targets of soft and external links
      --no-dangling-links  With --follow-symlinks, fail if a link leads nowhere
  -E, --external           Describe the targets of external links only
  -d, --data               Print values
  -l, --label              Name the members of compound values
  -s, --string             Print one-byte integers as text
  -x, --hexdump            As in h5ls 2.2, print only the colons between a value's bytes
  -S, --simple             Print for programs: one value to a line
  -w, --width=N            Wrap values at column N; with 0, print one to a line
      --allow-folder=DIR   Read external raw data from DIR too
      --vfd=DRIVER         sec2, stdio, core, direct, family, split or multi; seldom needed
      --vfd-name=DRIVER  --vfd-value=NUMBER  The same
      --vol-name=native  --vol-value=0       The only connector
      --endpoint-url=URL   S3's server, in place of AWS_ENDPOINT_URL
      --s3-cred=TUPLE      S3's (REGION,ID,KEY) or (REGION,ID,KEY,TOKEN)
  -V, --version            Print the version
  -h, --help               Print this

Flags come before the files. Name a family as in data%05d.h5.

Examples:
  h5x ls -r run.h5
  h5x ls -v run.h5/detector/counts
  h5x ls -d -S 'run.h5/log/time [s]'
";

const FLAGS: &[Flag] = &[
    ("r", "recursive", Nothing),
    ("g", "group", Nothing),
    ("f", "full", Nothing),
    ("v", "verbose", Nothing),
    ("a", "address", Nothing),
    ("", "follow-symlinks", Nothing),
    ("", "no-dangling-links", Nothing),
    ("E", "external", Nothing),
    ("d", "data", Nothing),
    ("l", "label", Nothing),
    ("s", "string", Nothing),
    ("x", "hexdump", Nothing),
    ("S", "simple", Nothing),
    ("w", "width", Value),
    ("", "allow-folder", Value),
    ("", "vfd", Value),
    ("", "endpoint-url", Value),
    ("", "s3-cred", Value),
    ("", "vfd-name", Value),
    ("", "vfd-value", Value),
    ("", "vfd-info", Value),
    ("", "vol-name", Value),
    ("", "vol-value", Value),
    ("", "vol-info", Value),
    ("", "page-buffer-size", Value),
    ("", "enable-error-stack", Nothing),
    ("e", "errors", Nothing),
    ("V", "version", Nothing),
    ("h", "help", Nothing),
    ("?", "help", Nothing),
];

pub(crate) fn run(args: Vec<OsString>) -> ExitCode {
    stock::run(("ls", HELP), parse(args), |(targets, options), out, report| {
        ls(&targets, &options, out, report)
    })
}

fn parse(args: Vec<OsString>) -> Result<(Vec<OsString>, Options), Stop> {
    let (mut options, mut driver) = (Options::default(), None);
    options.width = screen_width().or(options.width);
    let mut scanner = Scanner::new(FLAGS, args);
    while let Some((flag, value)) = scanner.next()? {
        let value = value.unwrap_or_default();
        match flag {
            "recursive" => (options.recursive, options.full_names) = (true, true),
            "group" => options.groups_themselves = true,
            "full" => options.full_names = true,
            "verbose" => options.verbose = true,
            "address" => options.addresses = true,
            "follow-symlinks" => {
                (options.follow_soft_links, options.follow_external_links) = (true, true)
            }
            "no-dangling-links" => options.refuse_dangling_links = true,
            "external" => options.follow_external_links = true,
            "data" => options.values = true,
            "label" => options.labels = true,
            "string" => options.bytes_as_text = true,
            "hexdump" => options.hexdump = true,
            "simple" => options.simple = true,
            "width" => {
                options.width = Some(stock::number(flag, &value)?).filter(|&width| width > 0)
            }
            "allow-folder" => options.access.allowed_folders.push(value.into()),
            "endpoint-url" | "s3-cred" => stock::take_s3_flag(flag, &value, &mut options.access)?,
            "version" => return Err(Stop::Version),
            "help" => return Err(Stop::Help),
            // Errors always say all that is known, and the cache needs no tuning.
            "enable-error-stack" | "errors" | "page-buffer-size" => {}
            _ => driver = Driver::from_flag(flag, &value)?.or(driver),
        }
    }
    if options.recursive && options.groups_themselves {
        return Err("--recursive and --group exclude each other".to_owned().into());
    }
    if options.refuse_dangling_links && !options.follow_soft_links {
        return Err("--no-dangling-links needs --follow-symlinks".to_owned().into());
    }
    if let Some(Driver::Single(name)) = driver {
        options.driver_name = name;
    }
    Ok((scanner.files()?.iter().map(|name| stock::to_open(driver, name)).collect(), options))
}

/// The width of the terminal on standard error, or else `COLUMNS`.
fn screen_width() -> Option<usize> {
    let terminal =
        rustix::termios::tcgetwinsize(std::io::stderr()).ok().map(|size| size.ws_col.into());
    let variable = || std::env::var("COLUMNS").ok()?.parse().ok();
    terminal.filter(|&width| width > 0).or_else(variable).map(|width: usize| width.max(1))
}
