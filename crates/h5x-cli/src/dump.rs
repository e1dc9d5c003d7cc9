//! The arguments of `h5x dump`, which are those of `h5dump`.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::process::ExitCode;

use h5x_core::format::ByteOrder;
use h5x_core::{File, Group, Order, VirtualView};
use h5x_tools::dump::{Contents, Destination, Options, Request, Subset, Xml, dump};
use h5x_tools::text::{BinaryForm, BitRange, FloatFormat};

use crate::report;
use crate::stock::Takes::{Nothing, Optional, Value};
use crate::stock::{self, Driver, Flag, Scanner, Stop, choice, number, shown};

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
      --no-compact-subset    Before -d: never read brackets as a subset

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

As XML, for whole files only:
  -x, --xml                  A document that follows the stock schema
  -u, --use-dtd              One that follows the stock DTD
  -X, --xml-ns=PREFIX        With -x, the elements' prefix in place of hdf5:, or : for none
  -D, --xml-dtd=URI          With -u or -X :, the location of another DTD or schema

Other flags:
      --vds-view-first-missing  End a virtual dataset at its first missing source
      --vds-gap-size=N       Look past N missing sources of a virtual dataset
      --allow-folder=DIR     Read external raw data from DIR too
  -f, --filedriver=DRIVER    sec2, stdio, core, direct, family, split or multi; seldom needed
      --vfd-name=DRIVER  --vfd-value=NUMBER  The same
      --vol-name=native  --vol-value=0       The only connector
      --endpoint-url=URL     S3's server, in place of AWS_ENDPOINT_URL
      --s3-cred=TUPLE        S3's (REGION,ID,KEY) or (REGION,ID,KEY,TOKEN)
  -V, --version              Print the version
  -h, --help                 Print this

Flags come before the files. Name a family as in data%05d.h5.

Examples:
  h5x dump -H -p run.h5
  h5x dump -d '/detector/counts[0,0;;2,5]' run.h5
  h5x dump -d /detector/counts -b LE -o counts.bin run.h5
  h5x dump -x -A run.h5 > run.xml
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
    ("", "endpoint-url", Value),
    ("", "s3-cred", Value),
    ("", "vfd-name", Value),
    ("", "vfd-value", Value),
    ("", "vfd-info", Value),
    ("", "vol-name", Value),
    ("", "vol-value", Value),
    ("", "vol-info", Value),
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
    let mut parser = Parser::default();
    let mut scanner = Scanner::new(FLAGS, args);
    while let Some((flag, value)) = scanner.next()? {
        match flag {
            "version" => return Err(Stop::Version),
            "help" => return Err(Stop::Help),
            _ => parser.flag(flag, value)?,
        }
    }
    let Parser { mut options, output, xml, driver, bracketed, .. } = parser;
    options.xml = xml.form()?;
    let conflicts = [
        (!options.requests.is_empty(), "a part of a file"),
        (options.superblock, "--superblock"),
        (options.object_ids, "--object-ids"),
        (options.bytes_as_text, "--string"),
        (output.is_some(), "--output"),
    ];
    if let Some((_, what)) = conflicts.iter().find(|(given, _)| *given && options.xml.is_some()) {
        return Err(format!("{what} does not go with XML").into());
    }
    // As in `h5dump`, the view is chosen only for reading values.
    if !options.dataset_values {
        options.access.virtual_view = VirtualView::default();
    }
    if options.binary.is_some() {
        let file = output.filter(|output| *output != Destination::Nowhere);
        options.dataset_output = file.ok_or_else(|| "--binary needs --output=FILE".to_owned())?;
    }
    let files: Vec<_> = scanner.files()?.iter().map(|name| stock::to_open(driver, name)).collect();
    if !bracketed.is_empty() {
        let open = |name| File::open_with(name, &options.access).and_then(|file| file.root()).ok();
        let root = files.first().and_then(open);
        for index in bracketed {
            read_brackets(&mut options.requests[index], root.as_ref())?;
        }
    }
    Ok((files, options))
}

/// Takes the brackets in a dataset's path for a subset, unless only the whole path makes sense.
fn read_brackets(request: &mut Request, root: Option<&Group>) -> Result<(), String> {
    let Request::Dataset(text, by_flags) = request else { return Ok(()) };
    let Some((path, subset)) = split_subset(text) else { return Ok(()) };
    let is_name = root.is_some_and(|root| matches!(root.link(text), Ok(Some(_))));
    let has_base = root.is_some_and(|root| root.dataset(path).is_ok());
    let subset = match subset {
        Ok(subset) if has_base || !is_name => subset,
        Err(problem) if has_base && !is_name => return Err(problem),
        _ => return Ok(()),
    };
    let given = by_flags.take().unwrap_or_default();
    let pick = |given: Vec<u64>, compact| if given.is_empty() { compact } else { given };
    let subset = Subset {
        start: pick(given.start, subset.start),
        stride: pick(given.stride, subset.stride),
        count: pick(given.count, subset.count),
        block: pick(given.block, subset.block),
    };
    *request = Request::Dataset(path.to_vec(), Some(subset));
    Ok(())
}

#[derive(Default)]
struct Parser {
    options: Options,
    literal_names: bool,
    /// The requests whose paths may end in a subset.
    bracketed: Vec<usize>,
    driver: Option<Driver>,
    /// The last `--output`.
    output: Option<Destination>,
    xml: XmlFlags,
}

#[derive(Default)]
struct XmlFlags {
    /// Whether the last of `--xml` and `--use-dtd` was the second.
    uses_dtd: Option<bool>,
    prefix: Option<String>,
    location: Option<String>,
}

impl XmlFlags {
    fn form(self) -> Result<Option<Xml>, String> {
        let Some(uses_dtd) = self.uses_dtd else {
            if self.location.is_some() {
                report::warning("--xml-dtd has no effect without --xml or --use-dtd");
            }
            return Ok(None);
        };
        let prefix = self.prefix.as_deref().unwrap_or("hdf5");
        let prefix = prefix.strip_suffix(':').unwrap_or(prefix);
        let is_name = prefix.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && prefix.chars().all(|other| other.is_alphanumeric() || "_-.".contains(other));
        Ok(Some(match (uses_dtd, prefix, self.location) {
            (true, "", dtd) => Xml::Dtd { dtd },
            (true, ..) => return Err("--xml-ns does not go with --use-dtd".into()),
            (false, "", schema) => Xml::Unqualified { schema },
            (false, _, Some(_)) => return Err("--xml-dtd needs --use-dtd or --xml-ns=:".into()),
            (false, ..) if is_name => Xml::Qualified { prefix: prefix.into() },
            (false, ..) => return Err("--xml-ns takes a name such as hdf5:, or : alone".into()),
        }))
    }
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
            "dataset" => {
                if !self.literal_names && value.as_bytes().contains(&b'[') {
                    self.bracketed.push(options.requests.len());
                }
                options.requests.push(Request::Dataset(path(), None));
            }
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
            "no-compact-subset" => self.literal_names = true,
            "noindex" => options.indices = false,
            "width" => {
                let width =
                    usize::try_from(number::<i64>(flag, value)?).ok().filter(|&width| width > 0);
                options.width = Some(width.unwrap_or(NO_WRAPPING));
            }
            "format" => (options.float_format, options.width) = (float_format(value)?, None),
            "lformat" => (options.long_double_format, options.width) = (float_format(value)?, None),
            "endpoint-url" | "s3-cred" => stock::take_s3_flag(flag, value, &mut options.access)?,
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
            "xml" => (self.xml.uses_dtd, options.width) = (Some(false), None),
            "use-dtd" => {
                (self.xml.uses_dtd, options.width) = (Some(true), None);
                self.xml.prefix = Some(String::new());
            }
            "xml-ns" => self.xml.prefix = Some(value.to_string_lossy().into()),
            "xml-dtd" => self.xml.location = Some(value.to_string_lossy().into()),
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
            // Errors always say all that is known, and the cache needs no tuning.
            "page-buffer-size" | "enable-error-stack" => {}
            _ => self.driver = Driver::from_flag(flag, value)?.or(self.driver),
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

/// What precedes the last bracket of a dataset's path, and the rest as `[START;STRIDE;COUNT;BLOCK]`.
pub(crate) fn split_subset(text: &[u8]) -> Option<(&[u8], Result<Subset, String>)> {
    let (path, lists) = text.split_at(text.iter().rposition(|&byte| byte == b'[')?);
    let mut lists = lists.split(|&byte| byte == b';');
    let mut next = || numbers(lists.next().unwrap_or_default());
    let mut parse =
        || Ok(Subset { start: next()?, stride: next()?, count: next()?, block: next()? });
    Some((path, parse()))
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
