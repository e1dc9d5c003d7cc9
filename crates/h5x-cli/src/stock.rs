//! What the commands share with each other and the stock tools: flags and exit codes.

mod driver;
mod s3;

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::process::ExitCode;

use h5x_core::{Url, printable};
use h5x_tools::text::{Defused, Diagnostic};

pub(crate) use self::driver::{Driver, to_open};
pub(crate) use self::s3::take_s3_flag;
use crate::report;

/// Whether a flag takes a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Takes {
    Nothing,
    Value,
    /// A value after `=`; or, for the short form, the next argument unless it is the last.
    Optional,
}

/// A flag's letter, if it has one, its long name, and what it takes.
pub(crate) type Flag = (&'static str, &'static str, Takes);

/// How the stock tools' flags for drivers and connectors begin. A command lists those it takes.
const STORAGE_FLAGS: [&str; 3] = ["hdfs-attrs", "vol-", "vfd-"];

/// Why the arguments do not lead to a listing.
pub(crate) enum Stop {
    Help,
    Version,
    Mistake(String),
}

impl From<String> for Stop {
    fn from(message: String) -> Self {
        Self::Mistake(message)
    }
}

pub(crate) fn shown(text: &OsStr) -> String {
    printable(Url::shown(text.as_ref()).as_os_str().as_bytes())
}

/// Reads flags as the stock tools do: up to the first other argument, and never abbreviated.
pub(crate) struct Scanner {
    flags: &'static [Flag],
    /// The arguments not yet read, last first.
    rest: Vec<OsString>,
    /// The letters not yet read of an argument such as `-Hp`.
    letters: Vec<u8>,
    /// The arguments between flags, if flags may follow them.
    passed_files: Option<Vec<OsString>>,
}

impl Scanner {
    pub(crate) fn new(flags: &'static [Flag], mut args: Vec<OsString>) -> Self {
        args.reverse();
        Self { flags, rest: args, letters: Vec::new(), passed_files: None }
    }

    /// Also reads the flags that follow a file's name.
    pub(crate) fn among_files(self) -> Self {
        Self { passed_files: Some(Vec::new()), ..self }
    }

    /// The next flag's long name and value.
    pub(crate) fn next(&mut self) -> Result<Option<(&'static str, Option<OsString>)>, String> {
        if self.letters.is_empty() {
            let is_flag = |arg: &mut OsString| matches!(arg.as_bytes(), [b'-', _, ..]);
            if let Some(files) = &mut self.passed_files {
                files.extend(std::iter::from_fn(|| self.rest.pop_if(|arg| !is_flag(arg))));
            }
            let Some(arg) = self.rest.pop_if(is_flag) else {
                return Ok(None);
            };
            match arg.as_bytes() {
                b"--" => return Ok(None),
                [b'-', b'-', long @ ..] => return self.long(long).map(Some),
                short => self.letters = short[1..].to_vec(),
            }
        }
        let letter = [self.letters.remove(0)];
        let found = self.flags.iter().find(|flag| flag.0.as_bytes() == letter);
        let &(_, name, takes) =
            found.ok_or_else(|| format!("there is no flag -{}", printable(&letter)))?;
        let value = match takes {
            Takes::Nothing => None,
            Takes::Value if self.letters.is_empty() => Some(self.value(name)?),
            Takes::Value => Some(OsString::from_vec(std::mem::take(&mut self.letters))),
            Takes::Optional => {
                self.letters.clear();
                let is_last = self.rest.len() < 2;
                self.rest.pop_if(|arg| !is_last && !arg.as_bytes().starts_with(b"-"))
            }
        };
        Ok(Some((name, value)))
    }

    fn long(&mut self, text: &[u8]) -> Result<(&'static str, Option<OsString>), String> {
        let mut parts = text.splitn(2, |&byte| byte == b'=');
        let name = printable(parts.next().unwrap_or_default());
        let value = parts.next().map(|value| OsStr::from_bytes(value).to_owned());
        let found = self.flags.iter().find(|flag| flag.1 == name);
        if found.is_none() && STORAGE_FLAGS.iter().any(|start| name.starts_with(start)) {
            return Err(unsupported(&name));
        }
        let &(_, name, takes) = found.ok_or_else(|| format!("there is no flag --{name}"))?;
        match (takes, value) {
            (Takes::Nothing, Some(_)) => Err(format!("--{name} takes no value")),
            (Takes::Value, None) => Ok((name, Some(self.value(name)?))),
            (_, value) => Ok((name, value)),
        }
    }

    fn value(&mut self, name: &str) -> Result<OsString, String> {
        self.rest.pop().ok_or_else(|| format!("--{name} needs a value"))
    }

    /// Checks that there is nothing but flags.
    pub(crate) fn end(self) -> Result<(), String> {
        self.rest.last().map_or(Ok(()), |arg| Err(format!("\"{}\" follows no flag", shown(arg))))
    }

    /// The arguments after the flags: one file, then at least one path in it.
    pub(crate) fn file_and_paths(self) -> Result<(OsString, Vec<OsString>), String> {
        match self.files()?.split_first() {
            Some((file, paths @ [_, ..])) => Ok((file.clone(), paths.to_vec())),
            _ => Err("no path follows the file's name".to_owned()),
        }
    }

    /// The arguments after the flags.
    pub(crate) fn files(mut self) -> Result<Vec<OsString>, String> {
        self.rest.reverse();
        self.rest.splice(..0, self.passed_files.unwrap_or_default());
        if self.rest.is_empty() { Err("no file is named".to_owned()) } else { Ok(self.rest) }
    }
}

pub(crate) fn unsupported(flag: &str) -> String {
    format!("--{flag} is not supported")
}

pub(crate) fn check_driver(name: &OsStr) -> Result<(), String> {
    Driver::from_flag("vfd-name", name).map(drop)
}

pub(crate) fn choice<T: Copy>(
    flag: &str,
    value: &OsStr,
    choices: &[(&str, T)],
) -> Result<T, String> {
    choices.iter().find(|(name, _)| value == *name).map(|&(_, chosen)| chosen).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        format!("--{flag} takes {}, not \"{}\"", names.join(" or "), shown(value))
    })
}

pub(crate) fn number<T: std::str::FromStr>(flag: &str, value: &OsStr) -> Result<T, String> {
    let parsed = value.to_str().and_then(|text| text.trim().parse().ok());
    parsed.ok_or_else(|| format!("--{flag} needs a whole number, not \"{}\"", shown(value)))
}

/// Runs a listing on standard output, or does what its arguments ask for in its place.
///
/// As with the stock tools, the exit code is 1 for a mistake in the arguments too.
pub(crate) fn run<T>(
    command: (&str, &str),
    parsed: Result<T, Stop>,
    list: impl FnOnce(T, &mut dyn Write, &mut dyn FnMut(Diagnostic)) -> io::Result<()>,
) -> ExitCode {
    let mut succeeded = true;
    let mut diagnose = |diagnostic| match diagnostic {
        Diagnostic::Warning(message) => report::warning(message),
        Diagnostic::Error(message) => {
            report::error(message);
            succeeded = false;
        }
    };
    let mut out = io::stdout().lock();
    let written = match parsed {
        Ok(job) if out.is_terminal() => list(job, &mut Defused(out), &mut diagnose),
        Ok(job) => list(job, &mut out, &mut diagnose),
        Err(reason) => return stop(command, reason),
    };
    report::finish(written.map(|()| succeeded))
}

/// Like [`run`], for a job that changes a file. Its outcome alone decides the exit code.
pub(crate) fn change<T>(
    command: (&str, &str),
    parsed: Result<T, Stop>,
    apply: impl FnOnce(T) -> h5x_core::Result<()>,
) -> ExitCode {
    match parsed {
        Ok(job) => report::finish(Ok(apply(job).map_err(report::error).is_ok())),
        Err(reason) => stop(command, reason),
    }
}

/// Does what the arguments ask for in place of the command's job.
pub(crate) fn stop((command, help): (&str, &str), reason: Stop) -> ExitCode {
    let (mut out, version) = (io::stdout(), env!("CARGO_PKG_VERSION"));
    let written = match reason {
        Stop::Help => out.write_all(help.as_bytes()),
        Stop::Version => writeln!(out, "h5x {command} {version}, after h5{command}: Version 2.2.0"),
        Stop::Mistake(message) => {
            report::error(format_args!("{message}; see `h5x {command} --help`"));
            return ExitCode::FAILURE;
        }
    };
    report::finish(written.map(|()| true))
}
