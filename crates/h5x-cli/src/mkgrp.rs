//! The arguments of `h5x mkgrp`, which are those of `h5mkgrp`.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::process::ExitCode;

use h5x_core::format::FormatVersion;
use h5x_core::{CreateOptions, Result};
use h5x_tools::edit::{Parents, edit_or_create, make_group};

use crate::report;
use crate::stock::Takes::{Nothing, Value};
use crate::stock::{self, Flag, Scanner, Stop, shown};

const HELP: &str = "\
Creates groups, as h5mkgrp does: all of them or, after an error, none.
FILE is created if it is missing. A group that exists is an error.

Usage: h5x mkgrp [FLAGS] FILE GROUP...

  -p, --parents  Create the groups that are missing on the way too
  -l, --latest   Give a new FILE the newest format
  -v, --verbose  List the groups
  -V, --version  Print the version
  -h, --help     Print this

Example:
  h5x mkgrp -p run.h5 /detector/dark /detector/flat
";

const FLAGS: &[Flag] = &[
    ("p", "parents", Nothing),
    ("l", "latest", Nothing),
    ("v", "verbose", Nothing),
    ("", "vfd-name", Value),
    ("V", "version", Nothing),
    ("h", "help", Nothing),
];

#[derive(Default)]
struct Job {
    file: OsString,
    groups: Vec<OsString>,
    parents: Parents,
    latest: bool,
    verbose: bool,
}

pub(crate) fn run(args: Vec<OsString>) -> ExitCode {
    stock::change(("mkgrp", HELP), parse(args), |job| job.run())
}

fn parse(args: Vec<OsString>) -> Result<Job, Stop> {
    if args.is_empty() {
        return Err(Stop::Help);
    }
    let (mut scanner, mut job) = (Scanner::new(FLAGS, args).among_files(), Job::default());
    while let Some((flag, value)) = scanner.next()? {
        match flag {
            "parents" => job.parents = Parents::Create,
            "latest" => job.latest = true,
            "verbose" => job.verbose = true,
            "vfd-name" => stock::check_driver(&value.unwrap_or_default())?,
            "version" => return Err(Stop::Version),
            _ => return Err(Stop::Help),
        }
    }
    (job.file, job.groups) = scanner.file_and_paths()?;
    Ok(job)
}

impl Job {
    fn run(&self) -> Result<()> {
        let say = |line: &str| {
            if self.verbose {
                report::note(format_args!("h5mkgrp: {line}"));
            }
        };
        let mut settings = CreateOptions::default();
        if self.latest {
            settings.format = FormatVersion::LATEST;
            say("Creating groups with latest version of the format");
        }
        if self.parents == Parents::Create {
            say("Creating parent groups");
        }
        edit_or_create(self.file.as_ref(), settings, |root| {
            self.groups.iter().try_for_each(|path| make_group(root, path.as_bytes(), self.parents))
        })?;
        for path in &self.groups {
            say(&format!("created group '{}'", shown(path)));
        }
        Ok(())
    }
}
