//! Shows what a file holds: as a drawn tree for people, or as JSON for scripts.

mod drawing;
mod entry;
mod html;
mod json;
mod storage;
mod words;

use std::ffi::OsStr;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use h5x_core::{Error, ErrorKind, Object, ObjectKind, OpenOptions, Order, Result, Url};

use self::drawing::Drawing;
use self::entry::{Content, Describer, Entry};
pub use self::html::html;
use self::json::Json;
use self::storage::Storage;
use crate::nearest;
use crate::text::Sorting;
use crate::text::walk::{Found, Walk};

/// What to show, and how.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The form of the output.
    pub form: Form,
    /// How many levels to go down, unless all.
    pub depth: Option<usize>,
    /// Whether to leave out attributes.
    pub without_attributes: bool,
    /// The order of links and attributes.
    pub order: Order,
}

/// The form of the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// A drawn tree.
    #[default]
    Plain,
    /// A drawn tree, with the escape codes of a terminal's colours.
    Colored,
    /// One line of JSON.
    Json,
}

/// Takes the entries of a depth-first walk.
trait Listing {
    /// `branches` says, for each group above the entry, whether it has further members.
    fn add(&mut self, entry: &Entry, branches: &[bool]) -> io::Result<()>;

    fn finish(&mut self) -> io::Result<()>;
}

/// Shows `target`, a file's name with perhaps a path in it after a slash.
///
/// The outer error is that of `out`. The inner one says that the target could not be opened, or
/// that parts of it were shown as damaged.
pub fn tree(target: &[u8], options: &Options, out: &mut dyn Write) -> io::Result<Result<()>> {
    let opened = crate::ls::open(target, &OpenOptions::live_if_locked());
    let shown = Url::shown(Path::new(OsStr::from_bytes(target)));
    let target = shown.as_os_str().as_bytes();
    let top = match opened.and_then(|(file, _, path)| nearest::open(&file.root()?, path)) {
        Ok(top) => top,
        Err(error) => return Ok(Err(error)),
    };
    let damaged = match options.form {
        Form::Json => list(&top, target, options, &mut Json::new(out, top.file())),
        form => {
            let paint = if form == Form::Colored { drawing::for_terminal } else { drawing::plain };
            list(&top, target, options, &mut Drawing::new(out, top.file(), paint))
        }
    };
    let message = match damaged? {
        0 => return Ok(Ok(())),
        1 => "1 object could not be read in full".to_owned(),
        count => format!("{count} objects could not be read in full"),
    };
    let error = Error::new(ErrorKind::Corrupt, message);
    Ok(Err(error.in_file(&shown)))
}

/// Lists `top` and all below it, and counts the entries that have errors.
fn list(
    top: &Object,
    name: &[u8],
    options: &Options,
    listing: &mut dyn Listing,
) -> io::Result<u64> {
    let sorting = Sorting { order: options.order, descending: false };
    let mut describer = Describer::new(options, sorting);
    let mut walk = Walk::new(top, top.path(), sorting, true);
    let (mut found, mut name) = (Ok(Found::Object(top.clone())), name.to_vec());
    let (mut branches, mut damaged) = (Vec::new(), 0);
    loop {
        let mut entry = describer.describe(name, walk.path(), found);
        if let Content::Group { member_count, is_open } = &mut entry.content {
            match walk.enter() {
                Ok(count) if options.depth.is_some_and(|depth| branches.len() >= depth) => {
                    *member_count = count;
                    walk.leave();
                }
                Ok(count) => (*member_count, *is_open) = (count, true),
                Err(error) => entry.errors.push(error.message().to_owned()),
            }
        }
        damaged += u64::from(!entry.errors.is_empty());
        listing.add(&entry, &branches)?;
        let next = if top.kind() == ObjectKind::Group { walk.next() } else { None };
        let Some(next) = next else { return listing.finish().map(|()| damaged) };
        (found, name) = (next, walk.name().to_vec());
        branches.clear();
        branches.extend(walk.open_branches());
    }
}

/// How a dataset is stored, as a tree shows it. For any other object it is empty.
pub fn summary(object: &Object) -> String {
    let storage = object.clone().into_dataset().and_then(|dataset| Storage::of(&dataset));
    let phrases = storage.iter().flat_map(Storage::phrases);
    phrases.filter(|phrase| !phrase.is_empty()).collect::<Vec<_>>().join("  ")
}
