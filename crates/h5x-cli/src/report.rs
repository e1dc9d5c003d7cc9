//! Messages on standard error, and exit codes.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

/// Unlike `eprintln!`, this does not panic when nobody listens.
pub(crate) fn error(message: impl Display) {
    let _ = writeln!(io::stderr(), "h5x: {message}");
}

/// The exit code of a command that says whether all went well, unless its output failed.
///
/// A reader that closes the pipe has all that it wants, so that is no failure.
pub(crate) fn finish(outcome: io::Result<bool>) -> ExitCode {
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(failure) if failure.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            error(format_args!("cannot write the output: {failure}"));
            ExitCode::FAILURE
        }
    }
}

/// Like [`finish`], for a job whose errors name a file unless they are those of its output.
pub(crate) fn finish_job(outcome: h5x_core::Result<()>) -> ExitCode {
    finish(outcome.map(|()| true).or_else(|failure| {
        match failure.raw_os_error().filter(|_| failure.file().is_none()) {
            Some(code) => Err(io::Error::from_raw_os_error(code)),
            None => {
                error(failure);
                Ok(false)
            }
        }
    }))
}

/// Prints a warning on standard error.
pub(crate) fn warning(message: impl Display) {
    error(format_args!("warning: {message}"));
}

/// Prints a line on standard output for a job that goes on whether or not anybody listens.
pub(crate) fn note(line: impl Display) {
    let _ = writeln!(io::stdout(), "{line}");
}
