//! The arguments of `h5x clear`, which are those of `h5clear`.

use std::ffi::OsString;
use std::process::ExitCode;

use h5x_core::{ClearOptions, File, FileEnds};
use h5x_tools::text::Diagnostic;

use crate::stock::Takes::{Nothing, Optional};
use crate::stock::{self, Flag, Scanner, Stop};

const HELP: &str = "\
Makes a file usable after its writer died, as h5clear does. It repairs no damage.
It finishes an interrupted h5x commit; without a flag, it also resets the status flags.

Usage: h5x clear [FLAGS] FILE

  -s, --status             Reset the mark that says that a writer has the file open
  -m, --image              Remove the metadata cache image
  -i, --increment[=BYTES]  Set the EOA and the size to the greater of both, plus BYTES or 1 MiB
  -z, --filesize           Only print the EOA (the end that the superblock states) and the size
  -V, --version            Print the version
  -h, --help               Print this

Examples:
  h5x clear -s run.h5
  h5x clear --increment=0 run.h5
";

const FLAGS: &[Flag] = &[
    ("s", "status", Nothing),
    ("m", "image", Nothing),
    ("i", "increment", Optional),
    ("z", "filesize", Nothing),
    ("V", "version", Nothing),
    ("h", "help", Nothing),
];

const DEFAULT_INCREMENT: u64 = 1 << 20;

pub(crate) fn run(args: Vec<OsString>) -> ExitCode {
    stock::run(("clear", HELP), parse(args), |(path, options), out, diagnose| {
        let outcome = match options {
            None => File::ends(&path).map(|FileEnds { stated, actual }| {
                writeln!(out, "EOA is {stated}; EOF is {actual} ")
            }),
            Some(options) => File::clear(&path, options).map(|cleared| {
                if options.image && !cleared.removed_image {
                    diagnose(Diagnostic::Warning("No cache image in the file".into()));
                }
                match cleared.finished_commit {
                    true => writeln!(out, "An interrupted commit is now finished."),
                    false => Ok(()),
                }
            }),
        };
        outcome.unwrap_or_else(|error| {
            diagnose(Diagnostic::Error(error.to_string()));
            Ok(())
        })
    })
}

/// There are no options if the file's size is asked for.
fn parse(args: Vec<OsString>) -> Result<(OsString, Option<ClearOptions>), Stop> {
    let (mut options, mut wants_size) = (ClearOptions::default(), false);
    let mut scanner = Scanner::new(FLAGS, args);
    while let Some((flag, value)) = scanner.next()? {
        match flag {
            "status" => options.status = true,
            "image" => options.image = true,
            "increment" => {
                let bytes = value.map(|value| stock::number(flag, &value)).transpose()?;
                options.increment = Some(bytes.unwrap_or(DEFAULT_INCREMENT));
            }
            "filesize" => wants_size = true,
            "version" => return Err(Stop::Version),
            _ => return Err(Stop::Help),
        }
    }
    let [path] = scanner.files()?.try_into().map_err(|_| "name only one file".to_owned())?;
    match (wants_size, options == ClearOptions::default()) {
        (true, true) => Ok((path, None)),
        (true, false) => Err("Cannot combine --filesize with other options".to_owned().into()),
        (false, is_bare) => {
            Ok((path, Some(ClearOptions { status: options.status || is_bare, ..options })))
        }
    }
}
