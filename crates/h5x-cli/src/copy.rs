//! The arguments of `h5x copy`, which are those of `h5copy`.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::process::ExitCode;

use h5x_core::{CopyOptions, Result};
use h5x_tools::edit::{CopyJob, Parents};

use crate::report;
use crate::stock::Takes::{Nothing, Optional, Value};
use crate::stock::{self, Flag, Scanner, Stop, shown};

const HELP: &str = "\
Copies an object and all below it, within a file or to another, as h5copy does.
OUT is created if it is missing. After an error it is as it was.

Usage: h5x copy [FLAGS] -i IN -s PATH -o OUT -d PATH

  -i, --input=IN          The file to read
  -s, --source=PATH       The object to copy
  -o, --output=OUT        The file to write, which may be IN
  -d, --destination=PATH  The path of the copy, which must be free
  -p, --parents           Create the groups that are missing on the way there
  -f, --flag=WORD         Change what is copied; repeat it for several of these:
                            shallow   Only a group's own members
                            soft      The objects of soft links, in place of the links
                            ext       The same for external links
                            ref       Also the objects that references lead to
                            noattr    No attributes
                            allflags  All of these, and share equal committed types in OUT
  -v, --verbose           Say what is copied
  -V, --version           Print the version
  -h, --help              Print this

Without -f ref, a reference to an object that is not copied becomes null in another file.

Examples:
  h5x copy -i run.h5 -s /detector/frames -o frames.h5 -d /frames
  h5x copy -p -f ref -i run.h5 -s / -o all.h5 -d /runs/3
";

const FLAGS: &[Flag] = &[
    ("i", "input", Value),
    ("s", "source", Value),
    ("o", "output", Value),
    ("d", "destination", Value),
    ("p", "parents", Nothing),
    ("f", "flag", Value),
    ("v", "verbose", Nothing),
    ("", "enable-error-stack", Optional),
    ("E", "enable-error-stack", Nothing),
    ("V", "version", Nothing),
    ("h", "help", Nothing),
];

#[derive(Default)]
struct Job {
    input: OsString,
    source: OsString,
    output: OsString,
    destination: OsString,
    parents: Parents,
    options: CopyOptions,
    /// The last `--flag`, which is the only one that `h5copy` mentions.
    last_word: Option<OsString>,
    verbose: bool,
}

pub(crate) fn run(args: Vec<OsString>) -> ExitCode {
    stock::change(("copy", HELP), parse(args), |job| job.run())
}

fn parse(args: Vec<OsString>) -> Result<Job, Stop> {
    let (mut scanner, mut job) = (Scanner::new(FLAGS, args), Job::default());
    while let Some((flag, value)) = scanner.next()? {
        let value = value.unwrap_or_default();
        match flag {
            "input" => job.input = value,
            "source" => job.source = value,
            "output" => job.output = value,
            "destination" => job.destination = value,
            "parents" => job.parents = Parents::Create,
            "flag" => include(&mut job.options, job.last_word.insert(value))?,
            "verbose" => job.verbose = true,
            "version" => return Err(Stop::Version),
            "help" => return Err(Stop::Help),
            // Errors always say all that is known.
            _ => {}
        }
    }
    scanner.end()?;
    let needed = [
        ("input", &job.input),
        ("output", &job.output),
        ("source", &job.source),
        ("destination", &job.destination),
    ];
    match needed.iter().find(|(_, value)| value.is_empty()) {
        Some((flag, _)) => Err(format!("--{flag} is missing").into()),
        None => Ok(job),
    }
}

fn include(options: &mut CopyOptions, word: &OsStr) -> Result<(), String> {
    match word.as_bytes() {
        b"shallow" => options.shallow = true,
        b"soft" => options.expand_soft_links = true,
        b"ext" => options.expand_external_links = true,
        b"ref" => options.expand_references = true,
        b"noattr" => options.without_attributes = true,
        b"allflags" => {
            *options = CopyOptions {
                shallow: true,
                without_attributes: true,
                expand_soft_links: true,
                expand_external_links: true,
                expand_references: true,
                merge_committed_types: true,
            }
        }
        // It asks libhdf5 to keep the unused room in headers, which changes no content.
        b"nullmsg" => {}
        _ => return Err(format!("--flag does not take \"{}\"", shown(word))),
    }
    Ok(())
}

impl Job {
    fn run(&self) -> Result<()> {
        if self.verbose {
            self.announce();
        }
        let job = CopyJob {
            input: self.input.as_ref(),
            source: self.source.as_bytes(),
            output: self.output.as_ref(),
            destination: self.destination.as_bytes(),
            parents: self.parents,
            options: self.options,
        };
        job.run(&mut report::warning).inspect_err(|_| report::note("Error in copy...Exiting"))
    }

    fn announce(&self) {
        let end = |file: &OsStr, path: &OsStr| {
            format!("file <{}> and object <{}>", shown(file), shown(path))
        };
        let (from, to) = (end(&self.input, &self.source), end(&self.output, &self.destination));
        report::note(format_args!("Copying {from} to {to}"));
        if let Some(word) = &self.last_word {
            report::note(format_args!("Using {} flag", shown(word)));
        }
        if self.parents == Parents::Create {
            report::note("h5copy: Creating parent groups");
        }
    }
}
