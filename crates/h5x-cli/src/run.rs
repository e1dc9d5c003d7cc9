//! The arguments of `h5x run`.

use std::env;
use std::ffi::{OsStr, OsString};
use std::io::ErrorKind;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use crate::report;
use crate::stock::Takes::Nothing;
use crate::stock::{self, Flag, Scanner, Stop, shown};

const HELP: &str = "\
Runs a program that was built for HDF5 2, and all that it starts, on h5x's library.
That includes Python wheels that bring their own libhdf5.

Usage: h5x run [--] COMMAND [ARGUMENTS]

  -h, --help  Print this

Examples:
  h5x run python analyse.py
  h5x run -- nccopy -d 4 raw.nc small.nc
";

const FLAGS: &[Flag] = &[("h", "help", Nothing)];

/// An auditor makes glibc fix the room for libraries' thread-local data before it has seen them.
const MORE_THREAD_LOCAL_ROOM: &str = "glibc.rtld.optional_static_tls=16384";

pub(crate) fn run(args: Vec<OsString>) -> ExitCode {
    let words = match parse(args) {
        Ok(words) => words,
        Err(stop) => return stock::stop(("run", HELP), stop),
    };
    let mut command = Command::new(&words[0]);
    if let Err(problem) = use_library(command.args(&words[1..])) {
        report::error(problem);
        return ExitCode::FAILURE;
    }
    let failure = command.exec();
    report::error(format_args!("cannot run {}: {failure}", shown(&words[0])));
    // As a shell does.
    ExitCode::from(if failure.kind() == ErrorKind::NotFound { 127 } else { 126 })
}

fn parse(args: Vec<OsString>) -> Result<Vec<OsString>, Stop> {
    let mut scanner = Scanner::new(FLAGS, args);
    if scanner.next()?.is_some() {
        return Err(Stop::Help);
    }
    scanner.files().map_err(|_| "give a COMMAND".to_owned().into())
}

fn use_library(command: &mut Command) -> Result<(), String> {
    let loader = installed("libh5x_loader.so")?;
    if loader.as_os_str().as_encoded_bytes().contains(&b':') {
        return Err(format!("the loader cannot use {}, for its colon", shown(loader.as_ref())));
    }
    command.env("H5X_LIBRARY", installed("libhdf5.so")?);
    for (list, first) in
        [("LD_AUDIT", loader.as_os_str()), ("GLIBC_TUNABLES", MORE_THREAD_LOCAL_ROOM.as_ref())]
    {
        let earlier = env::var_os(list).unwrap_or_default();
        let items = [first, &earlier].into_iter().filter(|item| !item.is_empty());
        command.env(list, items.collect::<Vec<_>>().join(OsStr::new(":")));
    }
    Ok(())
}

/// A library beside this program, as after a build, or in the `lib` beside its folder.
fn installed(name: &str) -> Result<PathBuf, String> {
    let program = env::current_exe().map_err(|error| format!("cannot find h5x itself: {error}"))?;
    let places = [program.with_file_name(name), program.with_file_name("../lib").join(name)];
    let advice = "`cargo build --release` builds it, and `cargo xtask install` installs it";
    let found = places.into_iter().find(|place| place.is_file());
    found.ok_or_else(|| format!("there is no {name} beside {}; {advice}", shown(program.as_ref())))
}
