//! The workloads, and the loop that times one library on one of them.
//!
//! A runner is a program that implements [`Library`] and calls [`run`]. The harness starts it as
//! `RUNNER MODE OPERATION REPEAT FILE [INPUT]` and reads one line of JSON.

mod edits;
mod library;
mod operations;
mod timing;
mod values;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
pub use edits::{Flushing, MANY, ROWS_PER_FLUSH};
pub use library::{Library, Unsupported, unsupported};
pub use timing::Outcome;
pub use values::*;

/// What the harness asks of a runner.
pub struct Request {
    /// Which library of the runner to use, and how.
    pub mode: String,
    pub operation: String,
    pub repeat: usize,
    /// The HDF5 file to read or write.
    pub file: PathBuf,
    /// What to write, where to read, or the file whose copy to change.
    input: Option<PathBuf>,
}

impl Request {
    /// Parses the command line.
    pub fn from_arguments() -> Result<Self> {
        let arguments: Vec<String> = std::env::args().skip(1).collect();
        let [mode, operation, repeat, file, input @ ..] = &arguments[..] else {
            bail!("usage: RUNNER MODE OPERATION REPEAT FILE [INPUT]");
        };
        Ok(Self {
            mode: mode.clone(),
            operation: operation.clone(),
            repeat: repeat.parse().context("REPEAT must be a number")?,
            file: file.into(),
            input: input.first().map(PathBuf::from),
        })
    }

    pub fn input(&self) -> Result<&Path> {
        self.input.as_deref().context("this operation needs an INPUT")
    }
}

/// Times `library` on the request and prints the outcome, or `null` if it cannot do the job.
pub fn run(library: &impl Library, request: &Request) -> Result<()> {
    match operations::perform(library, request) {
        Ok(outcome) => println!("{outcome}"),
        Err(error) if error.is::<Unsupported>() => println!("null"),
        Err(error) => return Err(error),
    }
    Ok(())
}
