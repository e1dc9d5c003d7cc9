//! The arguments of `h5x run`.

use std::env;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use h5x_loader::{AUDITOR_FILE, LIBRARY_FILE, environment};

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
    let auditor = installed(AUDITOR_FILE)?;
    command.envs(environment(&installed(LIBRARY_FILE)?, &auditor)?);
    Ok(())
}

/// A library beside this program, as after a build; in the Python package, if a wheel brought the
/// program; or in the `lib` beside its folder.
fn installed(name: &str) -> Result<PathBuf, String> {
    let program = env::current_exe().map_err(|error| format!("cannot find h5x itself: {error}"))?;
    let (beside, prefix) = (program.with_file_name(""), program.with_file_name(".."));
    let folders = [beside].into_iter().chain(package_folders(&prefix)).chain([prefix.join("lib")]);
    // A `lib` may hold the stock libhdf5, so it is the auditor that marks the folder.
    let folder = folders.into_iter().find(|folder| folder.join(AUDITOR_FILE).is_file());
    let advice = "`cargo build --release` builds it, and `cargo xtask install` installs it";
    let found = folder.map(|folder| folder.join(name)).filter(|path| path.is_file());
    found.ok_or_else(|| format!("there is no {name} beside {}; {advice}", shown(program.as_ref())))
}

/// Where the Python package has its libraries, if pip installed it with `--target` or in `prefix`.
fn package_folders(prefix: &Path) -> impl Iterator<Item = PathBuf> {
    let libraries = ["lib", "lib64"].into_iter().flat_map(|name| prefix.join(name).read_dir());
    let pythons = libraries.flatten().flatten();
    let pythons = pythons.filter(|it| it.file_name().as_encoded_bytes().starts_with(b"python3"));
    let sites =
        pythons.flat_map(|it| ["site-packages", "dist-packages"].map(|s| it.path().join(s)));
    [prefix.to_owned()].into_iter().chain(sites).map(|site| site.join("h5x/lib"))
}
