//! The arguments of `h5x stat`, which are those of `h5stat`.

use std::ffi::{OsStr, OsString};
use std::io::{BufWriter, Write};
use std::num::NonZeroU64;
use std::os::unix::ffi::OsStrExt;
use std::process::ExitCode;

use h5x_core::{File, Live, OpenOptions};
use h5x_tools::stat::{Options, Section, gather, print};
use h5x_tools::text::Diagnostic;

use crate::stock::Takes::{Nothing, Optional, Value};
use crate::stock::{self, Flag, Scanner, Stop, shown};

const HELP: &str = "\
Counts a file's objects and the bytes that they take, as h5stat does.
Without a flag that picks a part, it prints all.

Usage: h5x stat [FLAGS] FILE...

  -f, --file           The numbers of objects and links
  -F, --filemetadata   The bytes of each kind of structure
  -g, --group          The numbers of links in groups
  -G, --groupmetadata  The bytes of groups' structures
  -d, --dset           The shapes, sizes, layouts and filters of datasets
  -D, --dsetmetadata   The bytes of datasets' structures
  -T, --dtypemetadata  The types of datasets
  -A, --attribute      The numbers of attributes
  -s, --freespace      The sizes of free sections
  -S, --summary        How the file's size divides
  -l, --links=N        A small group has fewer than N links; 10 by default
  -m, --dims=N         A small 1-D dataset has fewer than N elements; 10 by default
  -a, --numattrs=N     Few attributes are at most N; 10 by default
  -O, --object=PATH    Only verify that all below PATH can be counted
      --endpoint-url=URL  S3's server, in place of AWS_ENDPOINT_URL
      --s3-cred=TUPLE  S3's (REGION,ID,KEY) or (REGION,ID,KEY,TOKEN)
  -V, --version        Print the version
  -h, --help           Print this

Examples:
  h5x stat -S run.h5
  h5x stat -g -l 100 run.h5
";

const FLAGS: &[Flag] = &[
    ("f", "file", Nothing),
    ("F", "filemetadata", Nothing),
    ("g", "group", Nothing),
    ("G", "groupmetadata", Nothing),
    ("d", "dset", Nothing),
    ("D", "dsetmetadata", Nothing),
    ("T", "dtypemetadata", Nothing),
    ("A", "attribute", Nothing),
    ("s", "freespace", Nothing),
    ("S", "summary", Nothing),
    ("l", "links", Value),
    ("m", "dims", Value),
    ("a", "numattrs", Value),
    ("O", "object", Value),
    ("", "endpoint-url", Value),
    ("", "s3-cred", Value),
    ("", "vfd-name", Value),
    ("K", "page-buffer-size", Value),
    ("E", "enable-error-stack", Optional),
    ("V", "version", Nothing),
    ("h", "help", Nothing),
];

#[derive(Default)]
struct Job {
    files: Vec<OsString>,
    object: Option<OsString>,
    options: Options,
    access: OpenOptions,
}

pub(crate) fn run(args: Vec<OsString>) -> ExitCode {
    stock::run(
        ("stat", HELP),
        parse(args),
        |Job { files, object, options, access }, out, diagnose| {
            let out = &mut BufWriter::new(out);
            let access = OpenOptions { live: Live::IfLocked, ..access };
            for name in files {
                let shown = h5x_core::Url::shown(name.as_ref());
                out.write_all(&[b"Filename: ", shown.as_os_str().as_bytes(), b"\n"].concat())?;
                out.flush()?;
                let path = object.as_ref().map_or(&b"/"[..], |path| path.as_bytes());
                match (File::open_with(name, &access).and_then(|file| gather(&file, path)), &object)
                {
                    (Ok(statistics), None) => print(&statistics, &options, out)?,
                    (Ok(_), Some(_)) => out.write_all(&[b"Object name ", path, b"\n"].concat())?,
                    (Err(error), _) => diagnose(Diagnostic::Error(error.to_string())),
                }
            }
            out.flush()
        },
    )
}

fn threshold(flag: &str, value: &OsStr) -> Result<u64, String> {
    let mistake = |_| format!("--{flag} needs a number from 1 on, not \"{}\"", shown(value));
    stock::number(flag, value).map(NonZeroU64::get).map_err(mistake)
}

fn parse(args: Vec<OsString>) -> Result<Job, Stop> {
    let (mut scanner, mut job) = (Scanner::new(FLAGS, args).among_files(), Job::default());
    while let Some((flag, value)) = scanner.next()? {
        let (value, options) = (value.unwrap_or_default(), &mut job.options);
        match flag {
            "file" => options.sections.push(Section::File),
            "filemetadata" => options.sections.push(Section::FileMetadata),
            "group" => options.sections.push(Section::Groups),
            "groupmetadata" => options.sections.push(Section::GroupMetadata),
            "dset" => options.sections.push(Section::Datasets),
            "dsetmetadata" => options.sections.push(Section::DatasetMetadata),
            "dtypemetadata" => options.sections.push(Section::Datatypes),
            "attribute" => options.sections.push(Section::Attributes),
            "freespace" => options.sections.push(Section::FreeSpace),
            "summary" => options.sections.push(Section::Summary),
            "links" => options.small_group = threshold(flag, &value)?,
            "dims" => options.small_dataset = threshold(flag, &value)?,
            "numattrs" => options.few_attributes = threshold(flag, &value)?,
            "object" => job.object = Some(value),
            "endpoint-url" | "s3-cred" => stock::take_s3_flag(flag, &value, &mut job.access)?,
            "vfd-name" => stock::check_driver(&value)?,
            // Errors always say all that is known, and the cache needs no tuning.
            "page-buffer-size" | "enable-error-stack" => {}
            "version" => return Err(Stop::Version),
            _ => return Err(Stop::Help),
        }
    }
    job.files = scanner.files()?;
    Ok(job)
}
