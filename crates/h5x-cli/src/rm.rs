//! The arguments of `h5x rm`.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::process::ExitCode;

use h5x_tools::edit::{edit, remove};

use crate::stock::Takes::Nothing;
use crate::stock::{self, Flag, Scanner, Stop};

const HELP: &str = "\
Removes links: all of them or, after an error, none. An object goes with its last hard link.
A soft or external link is removed itself, and its target stays.

Usage: h5x rm [FLAGS] FILE PATH...

  -r, --recursive  Also remove groups that have members
  -h, --help       Print this

The file may keep its size and the removed bytes; `h5x repack FILE FILE` drops them.

Examples:
  h5x rm run.h5 /detector/dark /latest
  h5x rm -r run.h5 /scratch
";

const FLAGS: &[Flag] =
    &[("r", "recursive", Nothing), ("R", "recursive", Nothing), ("h", "help", Nothing)];

struct Job {
    file: OsString,
    paths: Vec<OsString>,
    recursive: bool,
}

pub(crate) fn run(args: Vec<OsString>) -> ExitCode {
    stock::change(("rm", HELP), parse(args), |Job { file, paths, recursive }| {
        edit(file.as_ref(), |root| {
            paths.iter().try_for_each(|path| remove(root, path.as_bytes(), recursive))
        })
    })
}

fn parse(args: Vec<OsString>) -> Result<Job, Stop> {
    let (mut scanner, mut recursive) = (Scanner::new(FLAGS, args).among_files(), false);
    while let Some((flag, _)) = scanner.next()? {
        match flag {
            "recursive" => recursive = true,
            _ => return Err(Stop::Help),
        }
    }
    let (file, paths) = scanner.file_and_paths()?;
    Ok(Job { file, paths, recursive })
}
