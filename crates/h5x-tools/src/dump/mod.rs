//! `h5x dump`: a file's structure and values, in the bytes that `h5dump` 2.2 prints.

mod file;
mod objects;
mod options;
mod properties;
mod requests;
mod xml;

use std::collections::HashSet;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use h5x_core::storage::LocalFile;
use h5x_core::{File, Group, Url, printable};

use self::objects::{Identifiers, Step};
pub use self::options::{Contents, Destination, Options, Request, Subset, Xml};
use self::xml::{Counters, Document};
use crate::output::require_no_hdf5;
use crate::text::{
    Catalogs, Console, Diagnostic, Escaping, Flow, LineStyle, ObjectKey, Printer, Stream,
    ValueStyle, put,
};

/// Prints each of `files` to `out`.
///
/// What cannot be read is passed to `report`, and the rest is still printed; a file that cannot
/// be opened is the last. The error is that of writing.
pub fn dump(
    files: &[impl AsRef<Path>],
    options: &Options,
    out: &mut dyn Write,
    report: &mut dyn FnMut(Diagnostic),
) -> io::Result<()> {
    let mut console = Console::new(out, report);
    let uploads = redirect(&mut console, files, options)?;
    let mut printer = printer(console, options);
    let (mut identifiers, mut counters) = (Identifiers::default(), Counters::default());
    let lines = LineStyle {
        width: options.width.unwrap_or(LineStyle::UNLIMITED),
        one_per_line: options.width.is_none(),
        ..LineStyle::DDL
    };
    for path in files.iter().map(AsRef::as_ref) {
        let root = File::open_with(path, &options.access).and_then(|file| file.root());
        let Some(root) = printer.console.recover(root)? else { break };
        if let Some(form) = &options.xml {
            Document::new(options, lines, &mut printer, &mut counters).print(form, &root)?;
            printer.catalogs.clear();
            continue;
        }
        put!(printer.console.out(), "HDF5 \"", Url::shown(path).as_os_str().as_bytes(), "\" {");
        let mut dumper = Dumper {
            options,
            printer: &mut printer,
            identifiers: &mut identifiers,
            flow: Flow::new(lines, 1),
            root,
            shown: HashSet::new(),
            steps: Vec::new(),
        };
        dumper.file()?;
        put!(printer.console.out(), "\n}\n");
        printer.catalogs.clear();
        if options.contents.is_some() {
            break;
        }
    }
    printer.console.flush()?;
    uploads.iter().try_for_each(|(url, spool)| {
        let uploaded = url.replace(spool, &options.access);
        uploaded.map_err(|error| io::Error::other(error.in_file(url.to_string().as_ref())))
    })
}

/// The printing of one file.
struct Dumper<'a, 'out> {
    options: &'a Options,
    printer: &'a mut Printer<'out>,
    identifiers: &'a mut Identifiers,
    flow: Flow,
    root: Group,
    /// The objects printed so far that could be met again.
    shown: HashSet<ObjectKey>,
    /// What remains to be done, last first. Groups nest too deeply for the call stack.
    steps: Vec<Step>,
}

impl Dumper<'_, '_> {
    fn file(&mut self) -> io::Result<()> {
        if let Some(contents) = self.options.contents {
            return self.contents(contents);
        }
        if self.options.superblock {
            self.superblock()?;
        }
        if self.options.object_ids {
            self.identifiers.begin_file(self.printer.catalogs.of(self.root.file()).dataset_count);
        }
        if self.options.requests.is_empty() {
            return self.request(&Request::Group(b"/".to_vec()));
        }
        self.options.requests.iter().try_for_each(|request| self.request(request))
    }

    fn line(&mut self, text: impl AsRef<[u8]>) {
        self.flow.line(self.printer.console.out(), text);
    }

    fn open(&mut self, text: impl AsRef<[u8]>) {
        self.flow.open(self.printer.console.out(), text);
    }

    fn close(&mut self) {
        self.flow.close(self.printer.console.out());
    }

    /// Prints a block that holds nothing but these lines.
    fn block(&mut self, opening: impl AsRef<[u8]>, lines: impl IntoIterator<Item: AsRef<[u8]>>) {
        self.open(opening);
        lines.into_iter().for_each(|line| self.line(line));
        self.close();
    }
}

fn printer<'a>(console: Console<'a>, options: &Options) -> Printer<'a> {
    let float = || options.float_format.clone();
    let style = match options.xml {
        Some(_) => ValueStyle::xml(),
        None if options.escape => {
            ValueStyle { escaping: Escaping::Backslash, ..ValueStyle::dump() }
        }
        None => ValueStyle::dump(),
    };
    let style = ValueStyle {
        floats: [float(), float(), options.long_double_format.clone()].into(),
        complex: [float(), float(), Default::default()].into(),
        ..style
    };
    let mut printer = Printer::new(console, Catalogs::new(options.sorting), style);
    printer.indices = options.indices;
    printer.bytes_as_text = options.bytes_as_text;
    printer.regions = options.regions;
    printer.binary = options.binary.filter(|_| options.xml.is_none());
    printer
}

/// Sends each stream to its destination, and returns the temporary files that stand in for URLs.
fn redirect<'a>(
    console: &mut Console<'_>,
    inputs: &[impl AsRef<Path>],
    options: &'a Options,
) -> io::Result<Vec<(Url<'a>, LocalFile)>> {
    let mut uploads = Vec::new();
    let mut routes = [
        (Stream::Structure, &options.structure_output),
        (Stream::DatasetValues, &options.dataset_output),
        (Stream::AttributeValues, &options.attribute_output),
    ];
    if options.xml.is_some() {
        routes = routes.map(|(stream, _)| (stream, &options.structure_output));
    }
    for (index, &(_, destination)) in routes.iter().enumerate() {
        if routes[..index].iter().any(|route| route.1 == destination) {
            continue;
        }
        let writer: Box<dyn Write> = match destination {
            Destination::Writer => continue,
            Destination::Nowhere => Box::new(io::sink()),
            Destination::File(path) if let Some(url) = Url::of(path) => {
                require_no_hdf5(path, &options.access).map_err(io::Error::other)?;
                let spool = tempfile::tempfile()?;
                uploads.push((url, spool.try_clone()?.into()));
                Box::new(spool)
            }
            Destination::File(path) => Box::new(create(path, inputs)?),
        };
        let streams = routes.iter().filter(|route| route.1 == destination).map(|route| route.0);
        console.redirect(&streams.collect::<Vec<_>>(), writer);
    }
    Ok(uploads)
}

fn create(path: &Path, inputs: &[impl AsRef<Path>]) -> io::Result<std::fs::File> {
    let identity = |path: &Path| path.metadata().map(|found| (found.dev(), found.ino())).ok();
    let output = identity(path);
    let created =
        if output.is_some() && inputs.iter().any(|input| identity(input.as_ref()) == output) {
            Err(io::Error::new(io::ErrorKind::InvalidInput, "it is one of the files to print"))
        } else {
            std::fs::File::create(path)
        };
    let name = printable(path.as_os_str().as_bytes());
    created.map_err(|error| io::Error::new(error.kind(), format!("{name}: {error}")))
}
