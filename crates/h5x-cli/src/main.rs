//! The `h5x` command: picks a subcommand, which parses its own arguments.

mod check;
mod clear;
mod completions;
mod copy;
mod diff;
mod dump;
mod export;
mod extract;
mod ls;
mod mkgrp;
mod mv;
mod plot;
mod progress;
mod recover;
mod repack;
mod report;
mod rm;
mod run;
mod signals;
mod stat;
mod stock;
mod tree;
mod watch;

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use h5x_core::printable;

/// Decoded chunks get this much of the 256 MB that a command may use.
const CHUNK_CACHE_BUDGET: u64 = 64 << 20;

struct Command {
    name: &'static str,
    summary: &'static str,
    /// Takes the arguments that follow the name.
    run: fn(Vec<OsString>) -> ExitCode,
}

const COMMANDS: &[Command] = &[
    Command {
        name: "tree",
        summary: "Show what a file holds, for people or as JSON",
        run: tree::run,
    },
    Command { name: "dump", summary: "Print structure and values, as h5dump does", run: dump::run },
    Command { name: "ls", summary: "List objects, as h5ls does", run: ls::run },
    Command {
        name: "stat",
        summary: "Count objects and the bytes they take, as h5stat does",
        run: stat::run,
    },
    Command {
        name: "diff",
        summary: "Compare two files or objects, as h5diff does",
        run: diff::run,
    },
    Command {
        name: "export",
        summary: "Write a dataset as CSV, JSON Lines, NPY or Parquet",
        run: export::run,
    },
    Command { name: "plot", summary: "Draw a dataset as PNG, SVG or text", run: plot::run },
    Command { name: "watch", summary: "Follow a dataset while it grows", run: watch::run },
    Command {
        name: "repack",
        summary: "Rewrite a file with other filters, layouts or format",
        run: repack::run,
    },
    Command { name: "copy", summary: "Copy an object, as h5copy does", run: copy::run },
    Command { name: "mkgrp", summary: "Create groups, as h5mkgrp does", run: mkgrp::run },
    Command { name: "mv", summary: "Rename or move an object", run: mv::run },
    Command { name: "rm", summary: "Remove objects and links", run: rm::run },
    Command { name: "check", summary: "Look for damage and leaked space", run: check::run },
    Command {
        name: "recover",
        summary: "Save what can be read of a damaged file",
        run: recover::run,
    },
    Command {
        name: "clear",
        summary: "Tidy up after a killed writer, as h5clear does",
        run: clear::run,
    },
    Command {
        name: "completions",
        summary: "Print a script for bash, zsh or fish",
        run: completions::run,
    },
    Command { name: "run", summary: "Run a program on h5x in place of libhdf5", run: run::run },
];

/// The commands that stand in for the stock tool of their name with `h5` before it.
const STAND_INS: &[&str] = &["dump", "ls", "stat", "diff", "repack", "clear", "copy", "mkgrp"];

/// The command that the program's own name asks for, as when a link `h5diff` leads to it.
fn command_called(program: &OsStr) -> Option<OsString> {
    let name = Path::new(program).file_name()?.to_str()?.strip_prefix("h5")?;
    STAND_INS.contains(&name).then(|| name.into())
}

fn main() -> ExitCode {
    let mut args = std::env::args_os();
    let called = args.next().and_then(|program| command_called(&program));
    let Some(first) = called.or_else(|| args.next()) else {
        let _ = write_help(&mut io::stderr());
        return ExitCode::FAILURE;
    };
    let (name, args) = match (first.to_str(), args.collect::<Vec<_>>()) {
        (Some("help"), mut rest) if !rest.is_empty() => (rest.remove(0), vec!["--help".into()]),
        (Some("help" | "-h" | "--help"), _) => {
            return report::finish(write_help(&mut io::stdout()).map(|()| true));
        }
        (Some("-V" | "--version"), _) => {
            let written = writeln!(io::stdout(), "h5x {}", env!("CARGO_PKG_VERSION"));
            return report::finish(written.map(|()| true));
        }
        (_, rest) => (first, rest),
    };
    let Some(command) = COMMANDS.iter().find(|command| name == command.name) else {
        let name = printable(name.as_encoded_bytes());
        report::error(format_args!("there is no command \"{name}\"; `h5x --help` lists them"));
        return ExitCode::FAILURE;
    };
    h5x_core::set_chunk_cache_budget(CHUNK_CACHE_BUDGET);
    (command.run)(args)
}

fn write_help(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "Shows and rewrites HDF5 files.\n\nUsage: h5x COMMAND [ARGUMENTS]\n\nCommands:")?;
    for Command { name, summary, .. } in COMMANDS {
        writeln!(out, "  {name:13}{summary}")?;
    }
    writeln!(out, "\nExamples:\n  h5x tree run.h5\n  h5x plot run.h5 '/frames[0]' -o first.png")?;
    writeln!(out, "\n`h5x COMMAND --help` describes a command; `h5x --version` prints the version.")
}
