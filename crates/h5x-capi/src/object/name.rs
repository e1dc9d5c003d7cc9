//! The names of open objects.
//!
//! An object's name is the path by which it was opened. A move rewrites the names below it. After
//! anything else that changes where paths lead, a name is checked when it is next asked for, and
//! one that no longer holds is searched for.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use h5x_core::Object;
use parking_lot::Mutex;

use super::Location;
use crate::file::Opening;
use crate::link::{self, Sorting, Walk};
use crate::plist::Class;
use crate::prelude::*;

/// Counts the calls of [`paths_changed`].
static PATH_CHANGES: AtomicU64 = AtomicU64::new(0);

/// What is known of a name, besides the path in the object's handle.
pub(super) struct Name {
    /// [`PATH_CHANGES`] when the name was last known to hold.
    checked: AtomicU64,
    replacement: OnceLock<Box<Mutex<Vec<u8>>>>,
}

impl Name {
    #[inline]
    pub(super) fn new() -> Self {
        Self { checked: path_changes().into(), replacement: OnceLock::new() }
    }

    /// For a name that continues this one, and so is no more certain.
    #[inline]
    pub(super) fn continued(&self) -> Self {
        Self { checked: self.checked.load(Ordering::Relaxed).into(), replacement: OnceLock::new() }
    }

    #[inline]
    pub(super) fn apply<'a>(&self, object: &'a Object) -> Cow<'a, Object> {
        match self.replacement.get() {
            Some(path) => Cow::Owned(object.clone().with_path(&path.lock())),
            None => Cow::Borrowed(object),
        }
    }

    fn replace(&self, path: Vec<u8>) {
        *self.replacement.get_or_init(Box::default).lock() = path;
    }
}

/// Notes that some paths may lead elsewhere now, as after an unlink, a mount or an unmount.
pub(crate) fn paths_changed() {
    PATH_CHANGES.fetch_add(1, Ordering::AcqRel);
}

/// How often [`paths_changed`] was called.
#[inline]
pub(crate) fn path_changes() -> u64 {
    PATH_CHANGES.load(Ordering::Acquire)
}

/// Renames the open objects at and below the path `from` of the files that `opening` belongs to.
pub(crate) fn moved(opening: &Arc<Opening>, from: &[u8], to: &[u8]) {
    let kinds = [id::H5I_GROUP, id::H5I_DATASET, id::H5I_DATATYPE, id::H5I_ATTR];
    let top = top_number(opening);
    let renamed = |id| {
        let location = Location::of(id).ok().filter(|open| top_number(open.opening()) == top)?;
        let object = location.named_object();
        let rest = object.path().strip_prefix(from).filter(|rest| matches!(rest, [] | [b'/', ..]));
        let path = [to, rest?].concat();
        Some((location.clone(), path))
    };
    // Ids can share a location, so none is changed until all have been looked at.
    let changes: Vec<_> = kinds.into_iter().flat_map(id::all).filter_map(renamed).collect();
    changes.into_iter().for_each(|(location, path)| location.name_state().replace(path));
    paths_changed();
}

fn top_number(opening: &Opening) -> u64 {
    opening.mount_parent().map_or(opening.number(), |parent| top_number(parent.opening()))
}

impl Location {
    /// The object's path from the root. It is empty if none leads there, or a mount hides it.
    pub(crate) fn name(&self) -> Result<Vec<u8>> {
        let (state, now) = (self.name_state(), path_changes());
        let (object, opening) = (self.named_object(), self.opening());
        let path = object.path();
        let is_here = |found: &Object| found.is_same(&object);
        if path.starts_with(b"/") {
            let access = List::new(Class::LinkAccess);
            let holds = || {
                let found = Walk::local(&access).open(self, path);
                found.is_ok_and(|found| is_here(found.object()))
            };
            if state.checked.load(Ordering::Relaxed) == now || holds() {
                state.checked.store(now, Ordering::Relaxed);
                return Ok(path.to_vec());
            }
            let held_before_mounts = || {
                opening
                    .file()
                    .root()
                    .and_then(|root| root.open(path))
                    .is_ok_and(|found| is_here(&found))
            };
            if opening.has_mounts() && held_before_mounts() {
                let is_hidden =
                    opening.mount_parent().is_none() && opening.mounted_at(&object).is_none();
                return Ok(if is_hidden { Vec::new() } else { path.to_vec() });
            }
        }
        let found = self.search()?;
        state.replace(found.clone());
        state.checked.store(now, Ordering::Relaxed);
        Ok(found)
    }

    /// The first path of hard links that leads to the object.
    fn search(&self) -> Result<Vec<u8>> {
        let root = Self::root(self.opening())?;
        if root.object().is_same(self.object()) {
            return Ok(b"/".to_vec());
        }
        if self.object().link_count() == 0 {
            return Ok(Vec::new());
        }
        let outcome = link::visit(&root, Sorting::NATIVE, |visited| {
            Ok(match visited.object {
                Some(other) if other.object().is_same(self.object()) => {
                    ControlFlow::Break([b"/", visited.path.to_bytes()].concat())
                }
                _ => ControlFlow::Continue(()),
            })
        })?;
        Ok(outcome.break_value().unwrap_or_default())
    }
}

/// Gives an object's path, and returns its length, which is 0 if it has none.
#[api]
fn H5Iget_name(id: hid_t, name: Out<c_char>, size: usize) -> Result<isize> {
    let location = Location::of(id).context(Major::ID, Minor::BADTYPE, "invalid identifier")?;
    // SAFETY: the caller gives the buffer's size.
    Ok(unsafe { copy_name(&location.name()?, name, size) })
}

/// Returns an id of the file that holds an object, which the caller closes.
#[api]
fn H5Iget_file_id(id: hid_t) -> Result<hid_t> {
    match id::kind(id) {
        id::H5I_FILE => Ok(id::get::<Opening>(id)?.id()),
        id::H5I_GROUP | id::H5I_DATASET | id::H5I_DATATYPE | id::H5I_ATTR => {
            Ok(Location::of(id)?.opening().id())
        }
        _ => bail!(ARGS, BADRANGE, "not an ID of a file object"),
    }
}
