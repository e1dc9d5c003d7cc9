//! The classes of links that clients can register.

use std::borrow::Cow;
use std::collections::BTreeMap;

use h5x_core::format::LinkTarget;
use parking_lot::RwLock;

use super::external;
use super::path::Walk;
use super::types::*;
use crate::object::Location;
use crate::plist::{Class, link_access};
use crate::prelude::*;

/// A client's class, whose comment is never read.
#[derive(Clone, Copy)]
struct Registered(H5L_class_t);

// SAFETY: its only pointer is never followed.
unsafe impl Send for Registered {}
// SAFETY: as above.
unsafe impl Sync for Registered {}

/// What clients have registered, and with `None` unregistered.
static CLASSES: RwLock<BTreeMap<H5L_type_t, Option<Registered>>> = RwLock::new(BTreeMap::new());

pub(super) fn class_of(target: &LinkTarget) -> H5L_type_t {
    match target {
        LinkTarget::Hard(_) => H5L_TYPE_HARD,
        LinkTarget::Soft(_) => H5L_TYPE_SOFT,
        LinkTarget::External { .. } => H5L_TYPE_EXTERNAL,
        LinkTarget::UserDefined { class, .. } => (*class).into(),
    }
}

/// The client's class of a link. Hard and soft links have none, nor by default have external ones.
fn lookup(class: H5L_type_t) -> Result<Option<H5L_class_t>> {
    match CLASSES.read().get(&class) {
        Some(Some(registered)) => Ok(Some(registered.0)),
        None if class <= H5L_TYPE_EXTERNAL => Ok(None),
        _ => bail!(LINK, NOTREGISTERED, "unable to find link class"),
    }
}

/// The bytes that a link holds.
fn stored_value(target: &LinkTarget) -> Cow<'_, [u8]> {
    match target {
        LinkTarget::Hard(_) => Cow::Borrowed(&[]),
        LinkTarget::Soft(path) => [path, &[0][..]].concat().into(),
        LinkTarget::External { file, path } => external::pack(file, path).into(),
        LinkTarget::UserDefined { data, .. } => data.into(),
    }
}

/// Lends `call` a link's name and value as C takes them.
fn with_parts<T>(
    name: &[u8],
    target: &LinkTarget,
    call: impl FnOnce(*const c_char, *const c_void, usize) -> T,
) -> T {
    let (name, value) = ([name, &[0]].concat(), stored_value(target));
    let start = if value.is_empty() { std::ptr::null() } else { value.as_ptr().cast() };
    call(name.as_ptr().cast(), start, value.len())
}

/// The object that an external or user-defined link leads to.
pub(super) fn follow(
    walk: &mut Walk<'_>,
    group: &Location,
    name: &[u8],
    target: &LinkTarget,
) -> Result<Location> {
    let class = lookup(class_of(target))?;
    if let (None, LinkTarget::External { file, path }) = (class, target) {
        return external::follow(walk, group, file, path);
    }
    let traverse = class.and_then(|class| class.trav_func);
    let traverse =
        traverse.ok_or_else(|| error!(LINK, NOTREGISTERED, "unable to find link class"))?;
    let mut access = walk.access().clone();
    access.set(&link_access::MAX_LINKS, walk.hops_left());
    let (access, transfer) = (id::register(access), Class::DatasetTransfer.default_list());
    let opened = group.with_id(|group| {
        // SAFETY: the client gave this function for these arguments. One of the first version
        // leaves the last alone, which the caller removes in every C calling convention.
        with_parts(name, target, |name, value, size| unsafe {
            traverse(name, group, value, size, access, transfer)
        })
    });
    let _closed_by_client = id::release(access);
    let opened = opened?;
    ensure!(opened >= 0, SYM, BADID, "traversal callback returned invalid ID");
    let location = Location::of(opened);
    id::release(opened).and(location)
}

/// What has happened to a link.
#[derive(Clone, Copy)]
pub(super) enum Event {
    /// With this link creation list.
    Created(hid_t),
    Moved,
    Copied,
    Deleted,
}

/// Tells the class of the link `name` of `group` what has happened to it.
pub(super) fn notify(
    event: Event,
    group: &Location,
    name: &[u8],
    target: &LinkTarget,
) -> Result<()> {
    let Some(class) = lookup(class_of(target))? else { return Ok(()) };
    let call = |function: H5L_move_func_t, id| {
        function.map_or(0, |function| {
            // SAFETY: the client gave this function for these arguments.
            with_parts(name, target, |name, value, size| unsafe { function(name, id, value, size) })
        })
    };
    let result = match event {
        Event::Created(list) => group.with_id(|id| {
            let list = if list == H5P_DEFAULT { Class::LinkCreate.default_list() } else { list };
            class.create_func.map_or(0, |function| {
                // SAFETY: the client gave this function for these arguments.
                with_parts(name, target, |name, value, size| unsafe {
                    function(name, id, value, size, list)
                })
            })
        })?,
        Event::Moved => group.with_id(|id| call(class.move_func, id))?,
        Event::Copied => group.with_id(|id| call(class.copy_func, id))?,
        Event::Deleted => {
            let file = group.opening().id();
            let result = call(class.del_func, file);
            id::release(file).map(|_| result)?
        }
    };
    ensure!(result >= 0, LINK, CALLBACK, "link callback returned failure");
    Ok(())
}

/// Stores as much of what a link shows as `buffer` has room for, and returns its whole size.
///
/// # Safety
/// `buffer` is null, or has room for `size` bytes.
pub(super) unsafe fn query(
    name: &[u8],
    target: &LinkTarget,
    buffer: Out<u8>,
    size: usize,
) -> Result<usize> {
    let function = match lookup(class_of(target)) {
        Ok(None) => {
            let value = stored_value(target);
            // SAFETY: the caller vouches for the room.
            unsafe {
                match target {
                    LinkTarget::Soft(path) => {
                        _ = copy_name(path, Out::new(buffer.as_ptr().cast()), size)
                    }
                    _ => buffer.offer_all(&value[..size.min(value.len())]),
                }
            }
            return Ok(value.len());
        }
        Ok(Some(class)) => class.query_func,
        Err(_) => None,
    };
    let Some(function) = function else {
        if size > 0 {
            buffer.offer(0);
        }
        return Ok(0);
    };
    // SAFETY: the client gave this function for these arguments.
    let whole = with_parts(name, target, |name, value, value_size| unsafe {
        function(name, value, value_size, buffer.as_ptr().cast(), size)
    });
    usize::try_from(whole).map_err(|_| error!(LINK, CALLBACK, "query callback returned failure"))
}

/// Defines a class of links, in place of any other with its number.
#[api]
fn H5Lregister(class: In<H5L_class_t>) -> Result<()> {
    let class = class.read()?;
    let is_known = (H5L_LINK_CLASS_T_VERS_0..=H5L_LINK_CLASS_T_VERS).contains(&class.version);
    ensure!(is_known, ARGS, BADVALUE, "invalid H5L_class_t version number");
    let is_free = (H5L_TYPE_UD_MIN..=H5L_TYPE_MAX).contains(&class.id);
    ensure!(is_free, ARGS, BADVALUE, "invalid link identification number");
    ensure!(class.trav_func.is_some(), ARGS, BADVALUE, "no traversal function specified");
    CLASSES.write().insert(class.id, Some(Registered(class)));
    Ok(())
}

/// Removes a class of links, so that they can no longer be followed.
#[api]
fn H5Lunregister(class: H5L_type_t) -> Result<()> {
    ensure!(H5Lis_registered(class)?, LINK, NOTREGISTERED, "link class is not registered");
    CLASSES.write().insert(class, None);
    Ok(())
}

/// Whether links of an external or user-defined class can be followed.
#[api]
pub(super) fn H5Lis_registered(class: H5L_type_t) -> Result<bool> {
    ensure!((0..=H5L_TYPE_MAX).contains(&class), ARGS, BADVALUE, "invalid link type id number");
    Ok(class >= H5L_TYPE_UD_MIN && lookup(class).is_ok())
}
