//! The arguments of `h5x repack`, which are those of `h5repack`.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::process::ExitCode;

use h5x_core::format::{FormatVersion, MessageKind, SpaceStrategy};
use h5x_core::{Alignment, File, OpenOptions};
use h5x_tools::Output;
use h5x_tools::repack::{Options, UserBlock, repack};

use crate::progress::Progress;
use crate::report;
use crate::signals::Cleanup;
use crate::stock::Takes::{Nothing, Optional, Value};
use crate::stock::{self, Flag, Scanner, Stop, number, shown};

/// A repack holds a block of elements besides, and reads few chunks twice.
const CHUNK_CACHE_BUDGET: u64 = 32 << 20;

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
        let output = Output::new(&job.output, &input)?;
        cleanup.remove_on_signal(output.temporary_path())?;
        let mut progress = Progress::new(input.size(), job.verbose);
        repack(&input, output, &job.options, &mut |event| progress.show(event))
    };
    report::finish(Ok(carry_out().map_err(report::error).is_ok()))
}

fn parse(args: Vec<OsString>) -> Result<Job, Stop> {
    let mut scanner = Scanner::new(FLAGS, without_verbose_level(args)).among_files();
    let (mut options, mut verbose, mut latest) = (Options::default(), false, false);
    let (mut input, mut output, mut block_size, mut threshold) = (None, None, None, 1);
    let mut access = OpenOptions::default();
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
            "sort_by" | "sort_order" if value != "creation_order" && value != "ascending" => {
                let flag = stock::unsupported(&format!("{flag}={}", shown(value)));
                return Err(format!("{flag}: creation order is always kept").into());
            }
            "verbose" => verbose = true,
            "help" => return Err(Stop::Help),
            "version" => return Err(Stop::Version),
            // The others tune libhdf5 without changing the output.
            _ => {}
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
            Ok(Job { input: input.into(), output: output.into(), options, access, verbose })
        }
        _ => Err("it takes two files, IN and OUT".to_owned().into()),
    }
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
