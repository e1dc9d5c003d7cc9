//! The arguments of `h5x repack`, which are those of `h5repack`.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::process::ExitCode;

use h5x_core::format::{FormatVersion, MessageKind, SpaceStrategy};
use h5x_core::{Alignment, File, FileSet, OpenOptions};
use h5x_tools::Output;
use h5x_tools::repack::{Options, SetOutput, UserBlock, repack, repack_to_set};

use crate::progress::Progress;
use crate::report;
use crate::signals::Cleanup;
use crate::stock::Takes::{Nothing, Optional, Value};
use crate::stock::{self, Driver, Flag, Scanner, Stop, number, shown};

/// A repack holds a block of elements besides, and reads few chunks twice.
const CHUNK_CACHE_BUDGET: u64 = 32 << 20;
/// The size of a family's members, as in libhdf5's default settings.
const MEMBER_SIZE: u64 = 100 << 20;
/// The first member must hold the superblock and what tells of the family.
const SMALLEST_MEMBER: u64 = 1024;

const HELP: &str = "\
Rewrites an HDF5 file with other filters, layouts or format, and without its unused space.
OUT appears only when it is whole, and may be IN.

Usage: h5x repack [FLAGS] IN OUT

Datasets:
  -f, --filter=[PATHS:]FILTER  Replace the filters; repeat for a pipeline
  -l, --layout=[PATHS:]LAYOUT  Change the layout: CHUNK[=20x10], CONTI or COMPA
  -e, --file=FILE              Read -f and -l flags from FILE
  -m, --minimum=BYTES          Leave smaller datasets as they are
  -n, --native                 Convert to this machine's types

  PATHS are datasets, separated by commas; without them a rule is for all. FILTER is one of
    GZIP=LEVEL   SHUF   FLET   NBIT   SZIP=PIXELS,EC|NN   SOFF=FACTOR,IN|DS   NONE
    LZF   LZ4[=BLOCK]   ZSTD[=LEVEL]   BZIP2[=LEVEL]   BITSHUFFLE[=LZ4|NONE|ZSTD[,LEVEL]]
    BLOSC[=BLOSCLZ|LZ4|LZ4HC|SNAPPY|ZLIB|ZSTD[,LEVEL[,SHUF|BITSHUF|NOSHUF]]]
    UD=NUMBER,FLAG,COUNT[,VALUE...]   any filter by its number; FLAG 1 makes it optional

Links:
  -X, --merge                  Replace soft and external links with what they lead to
  -W, --prune                  Leave them out; with --merge, only those that lead nowhere
  -q, --sort_by=KEY            Create them by creation_order, as before, or by name
  -z, --sort_order=ORDER       ascending or descending

Sets of files (--src- flags, for IN, are seldom needed):
      --dst-vfd-name=DRIVER    Write a family (OUT as in data%05d.h5), or a split or multi set
      --dst-vfd-value=NUMBER   The same by number: 3 family, 4 multi
      --dst-vfd-info=BYTES     The size of a family's members; by default 100 MiB
      --dst-vol-name=native  --dst-vol-value=0  The only connector

Format:
  -L, --latest                 Use the newest format
  -j, --low=BOUND              Lower bound: 0 earliest, 1 1.8, 2 1.10, 3 1.12, 4 1.14, 5 2.0
  -k, --high=BOUND             Upper bound
  -c, --compact=LINKS          The most links in a group's header
  -d, --indexed=LINKS          The fewest links in dense storage
  -s, --ssize=BYTES[:KIND]     Share messages from this size on: dspace, dtype, fill, pline, attr
  -u, --ublock=FILE            Make FILE the user block
  -b, --block=BYTES            Its size, a power of two from 512 on
  -a, --alignment=BYTES        Start blocks at multiples of this
  -t, --threshold=BYTES        The smallest block that is aligned
  -M, --metadata_block_size=BYTES  Keep metadata together in blocks of this size
  -S, --fs_strategy=NAME       How libhdf5 manages space: FSM_AGGR, PAGE, AGGR or NONE
  -P, --fs_persist=0|1         Whether it remembers free space
  -T, --fs_threshold=BYTES     The smallest free block that it tracks
  -G, --fs_pagesize=BYTES      The size of a page

  -i, --infile=IN  -o, --outfile=OUT  Name the files by flags
      --allow-folder=FOLDER    Also read external raw data from below FOLDER
  -v, --verbose                List each object, with its filters and compression ratio
  -h, --help  -V, --version

Examples:
  h5x repack -f SHUF -f GZIP=4 raw.h5 small.h5
  h5x repack -l run/frames:CHUNK=1x512x512 -f run/frames:ZSTD=3 data.h5 data.h5
  h5x repack --dst-vfd-name=family --dst-vfd-info=2000000000 big.h5 part%03d.h5
";

const FLAGS: &[Flag] = &[
    ("f", "filter", Value),
    ("l", "layout", Value),
    ("e", "file", Value),
    ("m", "minimum", Value),
    ("n", "native", Nothing),
    ("X", "merge", Nothing),
    ("W", "prune", Nothing),
    ("L", "latest", Nothing),
    ("j", "low", Value),
    ("k", "high", Value),
    ("c", "compact", Value),
    ("d", "indexed", Value),
    ("s", "ssize", Value),
    ("u", "ublock", Value),
    ("b", "block", Value),
    ("a", "alignment", Value),
    ("t", "threshold", Value),
    ("M", "metadata_block_size", Value),
    ("S", "fs_strategy", Value),
    ("P", "fs_persist", Value),
    ("T", "fs_threshold", Value),
    ("G", "fs_pagesize", Value),
    ("", "allow-folder", Value),
    ("i", "infile", Value),
    ("o", "outfile", Value),
    ("q", "sort_by", Value),
    ("z", "sort_order", Value),
    ("", "verbose", Optional),
    ("v", "verbose", Nothing),
    ("", "enable-error-stack", Optional),
    ("E", "enable-error-stack", Nothing),
    ("", "page-buffer-size", Value),
    ("", "src-vfd-name", Value),
    ("", "src-vfd-value", Value),
    ("", "src-vfd-info", Value),
    ("", "src-vol-name", Value),
    ("", "src-vol-value", Value),
    ("", "src-vol-info", Value),
    ("", "dst-vfd-name", Value),
    ("", "dst-vfd-value", Value),
    ("", "dst-vfd-info", Value),
    ("", "dst-vol-name", Value),
    ("", "dst-vol-value", Value),
    ("", "dst-vol-info", Value),
    ("h", "help", Nothing),
    ("V", "version", Nothing),
];

const STRATEGIES: [(&str, SpaceStrategy); 4] = [
    ("FSM_AGGR", SpaceStrategy::ManagersAndAggregators),
    ("PAGE", SpaceStrategy::Paged),
    ("AGGR", SpaceStrategy::Aggregators),
    ("NONE", SpaceStrategy::None),
];

const SHARED_KINDS: [(&str, MessageKind); 5] = [
    ("dspace", MessageKind::DATASPACE),
    ("dtype", MessageKind::DATATYPE),
    ("fill", MessageKind::FILL_VALUE),
    ("pline", MessageKind::FILTER_PIPELINE),
    ("attr", MessageKind::ATTRIBUTE),
];

struct Job {
    input: PathBuf,
    output: PathBuf,
    set: FileSet,
    options: Options,
    access: OpenOptions,
    verbose: bool,
}

pub(crate) fn run(args: Vec<OsString>) -> ExitCode {
    let job = match parse(args) {
        Ok(job) => job,
        Err(stop) => return stock::stop(("repack", HELP), stop),
    };
    h5x_core::set_chunk_cache_budget(CHUNK_CACHE_BUDGET);
    let carry_out = || {
        let input = File::open_with(&job.input, &job.access)?;
        let cleanup = Cleanup::prepare()?;
        let mut progress = Progress::new(input.size(), job.verbose);
        if job.set == FileSet::Single {
            let output = Output::new(&job.output, &input)?;
            cleanup.remove_on_signal(output.temporary_path())?;
            return repack(&input, output, &job.options, &mut |event| progress.show(event));
        }
        let output = SetOutput::new(&job.output, job.set.clone(), &input)?;
        cleanup.remove_on_signal(output.temporary_path())?;
        repack_to_set(&input, output, &job.options, &mut |event| progress.show(event))
    };
    report::finish(Ok(carry_out().map_err(report::error).is_ok()))
}

fn parse(args: Vec<OsString>) -> Result<Job, Stop> {
    let mut scanner = Scanner::new(FLAGS, without_verbose_level(args)).among_files();
    let (mut options, mut verbose, mut latest) = (Options::default(), false, false);
    let (mut input, mut output, mut block_size, mut threshold) = (None, None, None, 1);
    let (mut access, mut drivers, mut driver_info) =
        (OpenOptions::live_if_locked(), [None; 2], None);
    while let Some((flag, value)) = scanner.next()? {
        let value = &value.unwrap_or_default();
        match flag {
            "filter" => options.rules.add_filter(value.as_bytes())?,
            "layout" => options.rules.add_layout(value.as_bytes())?,
            "file" => options
                .rules
                .add_all(&read(value)?)
                .map_err(|why| format!("{}: {why}", shown(value)))?,
            "minimum" => options.minimum_size = number(flag, value)?,
            "native" => options.native_types = true,
            "merge" => options.merge = true,
            "prune" => options.prune = true,
            "latest" => latest = true,
            "low" => options.format = Some(bound(flag, value)?),
            "high" => options.max_format = Some(bound(flag, value)?),
            "compact" => options.max_compact_links = Some(number(flag, value)?),
            "indexed" => options.min_dense_links = Some(number(flag, value)?),
            "ssize" => options.shared_sizes.push(shared_size(flag, value)?),
            "ublock" => options.user_block = Some(UserBlock { content: read(value)?, size: None }),
            "block" => block_size = Some(number(flag, value)?),
            "alignment" => {
                options.alignment = Some(Alignment { threshold, multiple: number(flag, value)? })
            }
            "threshold" => threshold = number(flag, value)?,
            "metadata_block_size" => options.metadata_block_size = number(flag, value)?,
            "fs_strategy" => {
                options.space.strategy = Some(stock::choice(flag, value, &STRATEGIES)?)
            }
            "fs_persist" => options.space.persist = Some(number::<u32>(flag, value)? != 0),
            "fs_threshold" => options.space.threshold = Some(number(flag, value)?),
            "fs_pagesize" => options.space.page_size = Some(number(flag, value)?),
            "allow-folder" => access.allowed_folders.push(value.into()),
            "infile" => input = Some(value.clone()),
            "outfile" => output = Some(value.clone()),
            "sort_by" => {
                let keys = [("creation_order", false), ("name", true)];
                options.links_by_name = stock::choice(flag, value, &keys)?;
            }
            "sort_order" => {
                let orders = [("ascending", false), ("descending", true)];
                options.links_descending = stock::choice(flag, value, &orders)?;
            }
            "dst-vfd-info" => driver_info = Some(value.clone()),
            "verbose" => verbose = true,
            "help" => return Err(Stop::Help),
            "version" => return Err(Stop::Version),
            // These tune libhdf5 without changing the output.
            "enable-error-stack" | "page-buffer-size" => {}
            _ => {
                let driver = &mut drivers[usize::from(flag.starts_with("dst-"))];
                *driver = Driver::from_flag(flag, value)?.or(*driver);
            }
        }
    }
    if latest {
        (options.format, options.max_format) = (Some(FormatVersion::LATEST), None);
    }
    options.alignment = options.alignment.map(|alignment| Alignment { threshold, ..alignment });
    match &mut options.user_block {
        Some(block) => block.size = block_size,
        None if block_size.is_some() => return Err("--block needs --ublock".to_owned().into()),
        None => {}
    }
    let mut files = scanner.files().unwrap_or_default().into_iter();
    match (input.or_else(|| files.next()), output.or_else(|| files.next()), files.next()) {
        (Some(input), Some(output), None) => {
            let (input, set) = (stock::to_open(drivers[0], &input), set(drivers[1], driver_info)?);
            Ok(Job { input: input.into(), output: output.into(), set, options, access, verbose })
        }
        _ => Err("it takes two files, IN and OUT".to_owned().into()),
    }
}

fn set(driver: Option<Driver>, info: Option<OsString>) -> Result<FileSet, String> {
    Ok(match driver {
        None | Some(Driver::Single(_)) => FileSet::Single,
        Some(Driver::Split) => FileSet::split(),
        Some(Driver::Multi) => FileSet::multi(),
        Some(Driver::Family) => {
            let given = info.map(|size| number("dst-vfd-info", &size)).transpose()?;
            match given.unwrap_or(MEMBER_SIZE) {
                member_size @ SMALLEST_MEMBER.. => FileSet::Family { member_size },
                _ => {
                    return Err(format!(
                        "a family's members need at least {SMALLEST_MEMBER} bytes"
                    ));
                }
            }
        }
    })
}

/// `h5repack` takes a level after `-v`, for timings that are not shown here.
fn without_verbose_level(mut args: Vec<OsString>) -> Vec<OsString> {
    let is_level = |text: &[u8]| matches!(text, [b'0'..=b'9']);
    for arg in
        args.iter_mut().filter(|arg| arg.as_bytes().strip_prefix(b"-v").is_some_and(is_level))
    {
        *arg = "-v".into();
    }
    if args.len() > 3 {
        args.dedup_by(|next, flag| flag == "-v" && is_level(next.as_bytes()));
    }
    args
}

fn read(name: &OsStr) -> Result<Vec<u8>, String> {
    std::fs::read(name).map_err(|error| format!("{}: {error}", shown(name)))
}

fn bound(flag: &str, value: &OsStr) -> Result<FormatVersion, String> {
    let bound = FormatVersion::ALL.get(number::<usize>(flag, value)?);
    bound.copied().ok_or_else(|| format!("--{flag} is from 0 to {}", FormatVersion::ALL.len() - 1))
}

fn shared_size(flag: &str, value: &OsStr) -> Result<(Option<MessageKind>, u32), String> {
    let mut parts = value.as_bytes().splitn(2, |&byte| byte == b':').map(OsStr::from_bytes);
    let size = number(flag, parts.next().unwrap_or_default())?;
    Ok((parts.next().map(|kind| stock::choice(flag, kind, &SHARED_KINDS)).transpose()?, size))
}
