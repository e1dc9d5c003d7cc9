//! The arguments of `h5x mv`.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::process::ExitCode;

use h5x_tools::edit::{Parents, edit, rename};

use crate::stock::Takes::Nothing;
use crate::stock::{self, Flag, Scanner, Stop};

const HELP: &str = "\
Renames an object or link, or moves it within its file. It never replaces another.
If TO ends in a slash, FROM moves into that group and keeps its name.

Usage: h5x mv [FLAGS] FILE FROM TO

  -p, --parents  Create the groups that are missing on the way to TO
  -h, --help     Print this

Examples:
  h5x mv run.h5 /detector/frames /detector/raw
  h5x mv -p run.h5 /dark /calibration/
";

const FLAGS: &[Flag] = &[("p", "parents", Nothing), ("h", "help", Nothing)];

pub(crate) fn run(args: Vec<OsString>) -> ExitCode {
    stock::change(("mv", HELP), parse(args), |([file, from, to], parents)| {
        edit(file.as_ref(), |root| rename(root, from.as_bytes(), to.as_bytes(), parents))
    })
}

fn parse(args: Vec<OsString>) -> Result<([OsString; 3], Parents), Stop> {
    let (mut scanner, mut parents) = (Scanner::new(FLAGS, args).among_files(), Parents::Require);
    while let Some((flag, _)) = scanner.next()? {
        match flag {
            "parents" => parents = Parents::Create,
            _ => return Err(Stop::Help),
        }
    }
    let operands = scanner.files()?.try_into().map_err(|_| "give FILE, FROM and TO".to_owned())?;
    Ok((operands, parents))
}
