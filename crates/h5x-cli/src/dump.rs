//! The arguments of `h5x dump`, which are those of `h5dump`.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::process::ExitCode;

use h5x_core::format::ByteOrder;
use h5x_core::{Order, VirtualView};
use h5x_tools::dump::{Contents, Destination, Options, Request, Subset, dump};
use h5x_tools::text::{BinaryForm, BitRange, FloatFormat};

use crate::stock::Takes::{Nothing, Optional, Value};
use crate::stock::{self, Flag, Scanner, Stop, choice, number, shown};

const HELP: &str = "\
Prints the structure and values of HDF5 files, as h5dump does.

Usage: h5x dump [FLAGS] FILE...

What to print (by default, everything):
  -d, --dataset=PATH         A dataset; PATH[START;STRIDE;COUNT;BLOCK] for part of one
  -g, --group=PATH           A group and all below it
  -a, --attribute=PATH       An attribute; write a slash in its name as \\/
  -l, --soft-link=PATH       A link
  -t, --datatype=PATH        A committed datatype
  -N, --any_path=PATH        Whatever has this path, and attributes of this name
  -n, --contents[=1]         Only a list of paths; with 1, of attributes too
  -H, --header               No values
  -A, --onlyattr[=0]         No values but those of attributes; with 0, no attributes
  -p, --properties           Layouts, filters and fill values too
  -B, --superblock           The superblock too
  -i, --object-ids           Object identifiers too
  -R, --region               The values that region references point to too

After -d, with one number for each dimension:
  -s, --start=LIST           Where the part begins
  -S, --stride=LIST          The distance between its blocks
  -c, --count=LIST           The number of blocks
  -k, --block=LIST           The shape of a block
  -M, --packed-bits=LIST     Only these bits of integers: OFFSET,LENGTH,...
      --no-compact-subset    Before -d: take a [ as part of the name

How to print it:
  -y, --noindex              Leave out coordinates
  -w, --width=N              Wrap at column N; with 0, do not wrap
  -m, --format=FORMAT        Print floats in a printf format, such as %.3f
  -L, --lformat=FORMAT       The same for long doubles
  -e, --escape               Escape quotes and white space in strings
  -r, --string               Print one-byte integers as text
  -q, --sort_by=KEY          name or creation_order
  -z, --sort_order=ORDER     ascending or descending

Where to print it (without FILE, nowhere):
  -o, --output[=FILE]        Values
  -O, --ddl[=FILE]           Everything else
  -b, --binary[=FORM]        With -o, values as bytes: NATIVE, FILE, LE or BE

Other flags:
      --vds-view-first-missing  End a virtual dataset at its first missing source
      --vds-gap-size=N       Look past N missing sources of a virtual dataset
      --allow-folder=DIR     Read external raw data from DIR too
  -f, --filedriver=DRIVER    Accepted; families and split or multi sets open by their names
  -V, --version              Print the version
  -h, --help                 Print this

Flags come before the files. Name a family as in data%05d.h5.
";

const FLAGS: &[Flag] = &[
    ("d", "dataset", Value),
    ("g", "group", Value),
    ("a", "attribute", Value),
    ("l", "soft-link", Value),
    ("t", "datatype", Value),
    ("N", "any_path", Value),
    ("n", "contents", Optional),
    ("H", "header", Nothing),
    ("A", "onlyattr", Optional),
    ("p", "properties", Nothing),
    ("B", "superblock", Nothing),
    ("", "boot-block", Nothing),
    ("i", "object-ids", Nothing),
    ("R", "region", Nothing),
    ("s", "start", Value),
    ("S", "stride", Value),
    ("c", "count", Value),
    ("k", "block", Value),
    ("M", "packed-bits", Value),
    ("", "packedbits", Value),
    ("C", "no-compact-subset", Nothing),
    ("y", "noindex", Nothing),
    ("w", "width", Value),
    ("m", "format", Value),
    ("L", "lformat", Value),
    ("e", "escape", Nothing),
    ("r", "string", Nothing),
    ("q", "sort_by", Value),
    ("z", "sort_order", Value),
    ("o", "output", Optional),
    ("O", "ddl", Optional),
    ("b", "binary", Optional),
    ("v", "vds-view-first-missing", Nothing),
    ("G", "vds-gap-size", Value),
    ("", "allow-folder", Value),
    ("f", "filedriver", Value),
    ("", "vfd-name", Value),
    ("K", "page-buffer-size", Value),
    ("E", "enable-error-stack", Optional),
    ("x", "xml", Nothing),
    ("u", "use-dtd", Nothing),
    ("D", "xml-dtd", Value),
    ("X", "xml-ns", Value),
    ("V", "version", Nothing),
    ("h", "help", Nothing),
];

/// The width that `--width=0` stands for.
const NO_WRAPPING: usize = 65_535;

pub(crate) fn run(args: Vec<OsString>) -> ExitCode {
    stock::run(("dump", HELP), parse(args), |(files, options), out, report| {
        dump(&files, &options, out, report)
    })
}

fn parse(args: Vec<OsString>) -> Result<(Vec<OsString>, Options), Stop> {
    let mut parser = Parser { options: Options::default(), compact_subsets: true, output: None };
    let mut scanner = Scanner::new(FLAGS, args);
    while let Some((flag, value)) = scanner.next()? {
        match flag {
            "version" => return Err(Stop::Version),
            "help" => return Err(Stop::Help),
            _ => parser.flag(flag, value)?,
        }
    }
    let Parser { mut options, output, .. } = parser;
    // As in `h5dump`, the view is chosen only for reading values.
    if !options.dataset_values {
        options.access.virtual_view = VirtualView::default();
    }
    if options.binary.is_some() {
        let file = output.filter(|output| *output != Destination::Nowhere);
        options.dataset_output = file.ok_or_else(|| "--binary needs --output=FILE".to_owned())?;
    }
    Ok((scanner.files()?, options))
}

struct Parser {
    options: Options,
    compact_subsets: bool,
    /// The last `--output`.
    output: Option<Destination>,
}

impl Parser {
    fn flag(&mut self, flag: &str, given: Option<OsString>) -> Result<(), String> {
        let options = &mut self.options;
        let value = given.as_deref().unwrap_or_default();
        let path = || value.to_owned().into_vec();
        let level = || given.as_deref().map(|value| number::<u64>(flag, value)).transpose();
        let destination =
            || given.clone().map_or(Destination::Nowhere, |name| Destination::File(name.into()));
        match flag {
            "dataset" if self.compact_subsets => {
                options.requests.push(compact_request(value.as_bytes())?)
            }
            "dataset" => options.requests.push(Request::Dataset(path(), None)),
            "group" => options.requests.push(Request::Group(path())),
            "attribute" => options.requests.push(Request::Attribute(path())),
            "soft-link" => options.requests.push(Request::Link(path())),
            "datatype" => options.requests.push(Request::Datatype(path())),
            "any_path" => options.requests.push(Request::Any(path())),
            "contents" if level()? > Some(0) => options.contents = Some(Contents::WithAttributes),
            "contents" => options.contents = Some(Contents::Objects),
            "header" => (options.dataset_values, options.attribute_values) = (false, false),
            "onlyattr" => match level()? {
                Some(level) => options.attributes &= level > 0,
                None => (options.dataset_values, options.attribute_values) = (false, true),
            },
            "properties" => options.properties = true,
            "superblock" | "boot-block" => options.superblock = true,
            "object-ids" => options.object_ids = true,
            "region" => options.regions = true,
            "start" => self.subset(flag)?.start = numbers(value.as_bytes())?,
            "stride" => self.subset(flag)?.stride = numbers(value.as_bytes())?,
            "count" => self.subset(flag)?.count = numbers(value.as_bytes())?,
            "block" => self.subset(flag)?.block = numbers(value.as_bytes())?,
            "packed-bits" | "packedbits" => {
                self.last_dataset(flag)?;
                self.options.packed_bits = bit_ranges(value)?;
            }
            "no-compact-subset" => self.compact_subsets = false,
            "noindex" => options.indices = false,
            "width" => {
                let width =
                    usize::try_from(number::<i64>(flag, value)?).ok().filter(|&width| width > 0);
                options.width = Some(width.unwrap_or(NO_WRAPPING));
            }
            "format" => (options.float_format, options.width) = (float_format(value)?, None),
            "lformat" => (options.long_double_format, options.width) = (float_format(value)?, None),
            "escape" => options.escape = true,
            "string" => options.bytes_as_text = true,
            "sort_by" => {
                options.sorting.order = choice(
                    flag,
                    value,
                    &[("name", Order::Name), ("creation_order", Order::Creation)],
                )?;
            }
            "sort_order" => {
                options.sorting.descending =
                    choice(flag, value, &[("ascending", false), ("descending", true)])?;
            }
            "output" => self.output(destination()),
            "ddl" => options.structure_output = destination(),
            "binary" => {
                options.binary = Some(binary_form(given.as_deref().unwrap_or("NATIVE".as_ref()))?)
            }
            "vds-view-first-missing" => options.access.virtual_view = VirtualView::FirstMissing,
            "vds-gap-size" => {
                let size = number(flag, value)?;
                if let VirtualView::LastAvailable { gap } = &mut options.access.virtual_view {
                    *gap = size;
                }
            }
            "allow-folder" => options.access.allowed_folders.push(value.into()),
            "filedriver" | "vfd-name" => stock::check_driver(value)?,
            // Errors always say all that is known, and the cache needs no tuning.
            "page-buffer-size" | "enable-error-stack" => {}
            _ => return Err(stock::unsupported(flag)),
        }
        Ok(())
    }

    /// As in `h5dump`, the flags so far decide which values go there.
    fn output(&mut self, destination: Destination) {
        let options = &mut self.options;
        if options.attribute_values && !options.dataset_values {
            options.attribute_output = destination.clone();
        }
        if options.dataset_values || options.requests.is_empty() {
            options.dataset_output = destination.clone();
        }
        self.output = Some(destination);
    }

    fn last_dataset(&mut self, flag: &str) -> Result<&mut Option<Subset>, String> {
        match self.options.requests.last_mut() {
            Some(Request::Dataset(_, subset)) => Ok(subset),
            _ => Err(format!("--{flag} must follow --dataset")),
        }
    }

    fn subset(&mut self, flag: &str) -> Result<&mut Subset, String> {
        self.last_dataset(flag).map(Option::get_or_insert_default)
    }
}

fn binary_form(value: &OsStr) -> Result<BinaryForm, String> {
    let forms = [
        ("NATIVE", BinaryForm::Memory(ByteOrder::NATIVE)),
        ("MEMORY", BinaryForm::Memory(ByteOrder::NATIVE)),
        ("FILE", BinaryForm::File),
        ("LE", BinaryForm::Memory(ByteOrder::Little)),
        ("BE", BinaryForm::Memory(ByteOrder::Big)),
    ];
    choice("binary", value, &forms)
}

fn float_format(value: &OsStr) -> Result<FloatFormat, String> {
    value.to_string_lossy().parse().map_err(|error| format!("{error}"))
}

/// Numbers between commas or spaces, perhaps in brackets.
fn numbers(list: &[u8]) -> Result<Vec<u64>, String> {
    let items = list.split(|byte| b", \t()[]".contains(byte)).filter(|item| !item.is_empty());
    let parsed = items.map(|item| str::from_utf8(item).ok()?.parse().ok()).collect::<Option<_>>();
    parsed.ok_or_else(|| {
        format!("\"{}\" is not a list of whole numbers", shown(OsStr::from_bytes(list)))
    })
}

/// A dataset's path, perhaps followed by `[START;STRIDE;COUNT;BLOCK]`.
pub(crate) fn compact_request(text: &[u8]) -> Result<Request, String> {
    let Some(bracket) = text.iter().rposition(|&byte| byte == b'[') else {
        return Ok(Request::Dataset(text.to_vec(), None));
    };
    let mut lists = text[bracket..].split(|&byte| byte == b';');
    let mut next = || {
        let list = numbers(lists.next().unwrap_or_default());
        list.map_err(|problem| {
            format!("{problem}; if it is part of the name, give --no-compact-subset first")
        })
    };
    let subset = Subset { start: next()?, stride: next()?, count: next()?, block: next()? };
    Ok(Request::Dataset(text[..bracket].to_vec(), Some(subset)))
}

fn bit_ranges(list: &OsStr) -> Result<Vec<BitRange>, String> {
    let numbers = numbers(list.as_bytes())?;
    let range = |pair: &[u64]| match *pair {
        [offset @ ..64, length @ 1..=64] if offset + length <= 64 => {
            Some(BitRange { offset: offset as u32, length: length as u32 })
        }
        _ => None,
    };
    let ranges: Option<Vec<_>> = numbers.chunks(2).map(range).collect();
    ranges.filter(|ranges| !ranges.is_empty()).ok_or_else(|| {
        format!(
            "--packed-bits takes pairs of an offset and a length within 64 bits, not \"{}\"",
            shown(list)
        )
    })
}
