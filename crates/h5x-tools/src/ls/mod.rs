//! `h5x ls`: a list of a file's objects, in the bytes that `h5ls` 2.2 prints.

mod datatype;
mod details;

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use h5x_core::format::{Dataspace, Link, LinkTarget, UNLIMITED};
use h5x_core::{
    Error, ErrorKind, File, FileSet, Group, Object, ObjectKind, OpenOptions, Result, Url, printable,
};

use crate::nearest;
use crate::text::walk::{Found, Walk};
use crate::text::{
    Bare, Catalogs, Console, Diagnostic, Printer, Sorting, Spaces, ValueStyle, put, text,
};

/// The most followed links below one another, as in libhdf5.
const MAX_LINK_DEPTH: usize = 16;

/// The column at which an object's kind is printed.
const NAME_WIDTH: usize = 24;

/// The settings of [`ls`].
#[derive(Clone, Debug)]
pub struct Options {
    /// Lists the groups below a group too.
    pub recursive: bool,
    /// Describes a group itself, not its members.
    pub groups_themselves: bool,
    /// Prints paths, not just their last names.
    pub full_names: bool,
    /// Prints attributes, locations, storage and types.
    pub verbose: bool,
    /// With `verbose`, prints where each dataset's elements lie.
    pub addresses: bool,
    /// Prints values.
    pub values: bool,
    /// Names the members of compound values.
    pub labels: bool,
    /// Prints one-byte integers as text.
    pub bytes_as_text: bool,
    /// Prints, as `h5ls --hexdump` does, a colon between each two bytes of a value.
    pub hexdump: bool,
    /// Prints for programs: one value to a line, and no C type names.
    pub simple: bool,
    /// Describes the targets of soft links.
    pub follow_soft_links: bool,
    /// Describes the targets of external links.
    pub follow_external_links: bool,
    /// Reports a followed link that leads nowhere as an error.
    pub refuse_dangling_links: bool,
    /// The column at which values are wrapped, or `None` for one value to a line.
    pub width: Option<usize>,
    /// What `verbose` calls the driver of a file that is no set.
    pub driver_name: &'static str,
    /// How files reach the files that they name.
    pub access: OpenOptions,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            recursive: false,
            groups_themselves: false,
            full_names: false,
            verbose: false,
            addresses: false,
            values: false,
            labels: false,
            bytes_as_text: false,
            hexdump: false,
            simple: false,
            follow_soft_links: false,
            follow_external_links: false,
            refuse_dangling_links: false,
            width: Some(80),
            driver_name: "sec2",
            access: OpenOptions::live_if_locked(),
        }
    }
}

/// Lists each of `targets`, which is a file's name, or that and an object's path: `a.h5/run/counts`.
///
/// What cannot be read is passed to `report`, and the rest is still listed; a missing object is
/// the last. The error is that of writing.
pub fn ls(
    targets: &[impl AsRef<OsStr>],
    options: &Options,
    out: &mut dyn Write,
    report: &mut dyn FnMut(Diagnostic),
) -> io::Result<()> {
    let style = if options.simple { ValueStyle::ls_simple } else { ValueStyle::ls };
    let style = ValueStyle { colons: options.hexdump, ..style(options.labels) };
    let mut printer = Printer::new(Console::new(out, report), Catalogs::default(), style);
    if options.hexdump && options.values {
        printer.console.warn(
            "like h5ls 2.2, --hexdump prints no digits; `h5x dump -b FILE` writes the bytes",
        )?;
    }
    for target in targets {
        let opened = open(target.as_ref().as_bytes(), &options.access);
        let Some((file, file_name, path)) = printer.console.recover(opened)? else { continue };
        let file_name = file.path().map_or(file_name, |name| name.as_os_str().as_bytes());
        printer.catalogs.clear();
        printer.catalogs.number(&file);
        let mut lister = Lister {
            options,
            printer: &mut printer,
            file_name: (targets.len() > 1).then_some(file_name),
            group_prefix: path.strip_suffix(b"/").unwrap_or(path).len(),
            hidden_prefix: path.len().min(1),
            followed: HashSet::new(),
            link_depth: 0,
        };
        if !lister.target(&file, file_name, path)? {
            break;
        }
    }
    printer.console.flush()
}

/// Opens the longest beginning of `target` that is an HDF5 file, and returns it with the rest.
pub(crate) fn open<'a>(
    target: &'a [u8],
    access: &OpenOptions,
) -> Result<(File, &'a [u8], &'a [u8])> {
    let attempt = |end: usize| {
        let (name, path) = target.split_at(end);
        File::open_with(OsStr::from_bytes(name), access).map(|file| (file, name, path))
    };
    let is_about_content = |error: &Error| {
        Url::of(Path::new(OsStr::from_bytes(target))).is_some()
            && error.kind() != ErrorKind::NotFound
    };
    let mut outcome = attempt(target.len());
    for end in (1..target.len()).rev().filter(|&end| target[end] == b'/') {
        let name = Path::new(OsStr::from_bytes(&target[..end]));
        // A server that failed for one name would only fail again, and as slowly.
        let is_missing = outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound);
        let url = Url::of(name);
        if outcome.is_ok() || name.is_dir() || url.is_some_and(|url| url.is_root() || !is_missing) {
            break;
        }
        // The error that tells most is that of the name which exists.
        let shorter = attempt(end);
        if name.exists() || shorter.as_ref().err().is_none_or(is_about_content) {
            outcome = shorter;
        }
    }
    outcome
}

/// The listing of one target.
struct Lister<'a, 'out> {
    options: &'a Options,
    printer: &'a mut Printer<'out>,
    /// Begins full names when there are several targets.
    file_name: Option<&'a [u8]>,
    /// The length of the target's path, which is left out of its members' names.
    group_prefix: usize,
    /// How much of each path is left out at present.
    hidden_prefix: usize,
    /// Whether each link followed so far is external, and its path. The stock tool ignores its file.
    followed: HashSet<(bool, Vec<u8>)>,
    link_depth: usize,
}

impl Lister<'_, '_> {
    /// Returns whether the target exists.
    fn target(&mut self, file: &File, file_name: &[u8], path: &[u8]) -> io::Result<bool> {
        if self.options.verbose {
            let driver = match file.creation_options().map(|settings| settings.set) {
                Ok(FileSet::Family { .. }) => "family",
                Ok(FileSet::Split { .. } | FileSet::Multi { .. }) => "multi",
                _ => self.options.driver_name,
            };
            put!(
                self.printer.console.out(),
                "Opened \"",
                file_name,
                "\" with ",
                driver,
                " driver.\n"
            );
        }
        let shows_root = path.is_empty() && self.options.recursive;
        let path = if path.is_empty() { b"/" } else { path };
        match find(file, path) {
            Ok(Found::Link(group, link)) => self.link(&group, &link, path)?,
            Ok(Found::Object(object) | Found::Again(object, _)) => {
                let enter = object.kind() == ObjectKind::Group && !self.options.groups_themselves;
                if shows_root || !enter {
                    self.entry(&object, path)?;
                }
                if enter {
                    self.members(&object, path)?;
                }
            }
            Err(error) => {
                self.name(path, "**NOT FOUND**");
                return self.printer.console.error(error).map(|()| false);
            }
        }
        Ok(true)
    }

    fn members(&mut self, group: &Object, path: &[u8]) -> io::Result<()> {
        self.hidden_prefix = self.group_prefix;
        let mut walk = Walk::new(group, path, Sorting::default(), self.options.recursive);
        while let Some(found) = walk.next() {
            match self.printer.console.recover(found)? {
                Some(Found::Object(object)) => self.entry(&object, walk.path())?,
                Some(Found::Again(object, first)) => {
                    self.name(walk.path(), "");
                    put!(
                        self.printer.console.out(),
                        kind_name(&object),
                        ", same as ",
                        Bare(&first),
                        "\n"
                    );
                }
                Some(Found::Link(group, link)) => self.link(&group, &link, walk.path())?,
                None => {}
            }
            self.printer.console.drain()?;
        }
        Ok(())
    }

    fn name(&mut self, path: &[u8], remark: &str) {
        let out = self.printer.console.out();
        let start = out.len();
        let path = path.get(self.hidden_prefix..).unwrap_or_default();
        match self.file_name {
            _ if !self.options.full_names => {
                put!(out, Bare(path.rsplit(|&byte| byte == b'/').next().unwrap_or_default()));
            }
            Some(file_name) => put!(out, Bare(file_name), "/", Bare(path)),
            None => put!(out, Bare(path)),
        }
        let padding = Spaces(NAME_WIDTH.saturating_sub(out.len() - start + remark.len()));
        put!(out, padding, remark, " ");
    }

    fn entry(&mut self, object: &Object, path: &[u8]) -> io::Result<()> {
        self.name(path, "");
        self.object(object, "\n")
    }

    /// Prints an object's kind and shape, then `line_end`, then its details.
    fn object(&mut self, object: &Object, line_end: &str) -> io::Result<()> {
        let out = self.printer.console.out();
        put!(out, kind_name(object));
        if object.kind() != ObjectKind::Dataset {
            put!(out, line_end);
            return self.details(object);
        }
        match object.clone().into_dataset().and_then(|dataset| Ok((dataset.space()?, dataset))) {
            Ok((space, dataset)) => {
                shape(out, &space, self.options.verbose);
                put!(out, line_end);
                self.details(object)?;
                self.dataset_details(&dataset, &space)
            }
            Err(error) => {
                put!(out, " *ERROR*\n");
                self.printer.console.error(error)
            }
        }
    }

    fn link(&mut self, group: &Group, link: &Link, path: &[u8]) -> io::Result<()> {
        let (description, followed) = match &link.target {
            LinkTarget::Soft(path) => (
                text!("Soft Link {", path, "}"),
                self.options.follow_soft_links.then(|| (false, path.clone())),
            ),
            LinkTarget::External { file, path } => {
                let slashes = if path.starts_with(b"/") { "/" } else { "//" };
                (
                    text!("External Link {", file, slashes, path, "}"),
                    self.options.follow_external_links.then(|| (true, path.clone())),
                )
            }
            LinkTarget::Hard(_) | LinkTarget::UserDefined { .. } => {
                (text!("UD Link {cannot follow UD links}"), None)
            }
        };
        let Some(followed) = followed else {
            self.name(path, "");
            put!(self.printer.console.out(), description, "\n");
            return Ok(());
        };
        let target =
            group.follow(link).and_then(|target| match self.link_depth {
                ..MAX_LINK_DEPTH => Ok(target),
                _ => Err(target
                    .locate(Error::new(ErrorKind::LimitExceeded, "it lies below too many links"))),
            });
        let is_listed =
            target.as_ref().err().is_none_or(|error| merely_dangles(group, link, error));
        if is_listed {
            self.name(path, "");
            let is_new = self.followed.insert(followed);
            let out = self.printer.console.out();
            put!(out, description);
            match &target {
                _ if !is_new => put!(out, " {Already Visited}\n"),
                Ok(target) => self.link_target(target, path)?,
                Err(_) => put!(out, " {**NOT FOUND**}\n"),
            }
        }
        let Err(error) = target else { return Ok(()) };
        let (path, console) = (printable(path), &mut self.printer.console);
        let message = format!("the link {path} leads nowhere: {error}");
        if self.options.refuse_dangling_links {
            console.error(message)
        } else if is_listed && error.kind() == ErrorKind::NotFound {
            Ok(())
        } else {
            console.warn(message)
        }
    }

    fn link_target(&mut self, target: &Object, path: &[u8]) -> io::Result<()> {
        put!(self.printer.console.out(), " {");
        self.object(target, if self.options.verbose { "\n" } else { "" })?;
        put!(self.printer.console.out(), "}\n");
        if self.options.recursive && target.kind() == ObjectKind::Group {
            self.link_depth += 1;
            self.members(target, path)?;
            self.link_depth -= 1;
        }
        Ok(())
    }
}

/// The stock tool leaves out a soft link that fails before the last name of its path.
fn merely_dangles(group: &Group, link: &Link, error: &Error) -> bool {
    let LinkTarget::Soft(path) = &link.target else { return true };
    let parent = &path[..path.iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1)];
    error.kind() == ErrorKind::NotFound && group.open(parent).is_ok()
}

/// What is at `path`, without following a link that it ends in.
fn find(file: &File, path: &[u8]) -> Result<Found> {
    let root = file.root()?;
    match root.link(path)? {
        Some(link) if !matches!(link.target, LinkTarget::Hard(_)) => {
            let end = path.windows(link.name.len()).rposition(|name| name == link.name);
            Ok(Found::Link(root.group(&path[..end.unwrap_or(0)])?, link))
        }
        _ => nearest::open(&root, path).map(Found::Object),
    }
}

fn kind_name(object: &Object) -> &'static str {
    match object.kind() {
        ObjectKind::Group => "Group",
        ObjectKind::Dataset => "Dataset",
        ObjectKind::Datatype => "Type",
    }
}

fn shape(out: &mut Vec<u8>, space: &Dataspace, with_every_limit: bool) {
    put!(out, " {");
    for (axis, (&dim, &limit)) in space.shape().iter().zip(space.max_shape()).enumerate() {
        put!(out, if axis > 0 { ", " } else { "" }, dim);
        if limit == UNLIMITED {
            put!(out, "/Inf");
        } else if limit != dim || with_every_limit {
            put!(out, "/", limit);
        }
    }
    if space.rank() == 0 {
        put!(out, if space.is_null() { "NULL" } else { "SCALAR" });
    }
    put!(out, "}");
}
