//! Creates links.

use h5x_core::format::LinkTarget;

use super::class::{self, Event};
use super::types::*;
use super::{Slot, external};
use crate::object::Location;
use crate::plist::{Class, string_create};
use crate::prelude::*;

/// The lists of a call that makes a link.
pub(crate) struct Lists {
    pub create: List,
    pub access: List,
    /// The creation list whose times and attribute settings any groups on the way get.
    pub object: List,
}

impl Lists {
    #[inline]
    pub(crate) fn new(create: hid_t, access: hid_t) -> Result<Self> {
        let create = plist::get(create, Class::LinkCreate)?;
        Ok(Self {
            create,
            access: plist::get(access, Class::LinkAccess)?,
            object: List::new(Class::ObjectCreate),
        })
    }
}

/// Two locations, either of which may be `H5L_SAME_LOC`.
pub(crate) fn both(first: hid_t, second: hid_t) -> Result<(Location, Location)> {
    let pick = |own, other| Location::of(if own == H5L_SAME_LOC { other } else { own });
    Ok((pick(first, second)?, pick(second, first)?))
}

/// Makes `path` a hard link to `object`.
pub(crate) fn link_object(
    object: &Location,
    from: &Location,
    path: &[u8],
    lists: &Lists,
) -> Result<()> {
    let link = |parent: &Location| {
        let is_near = parent.opening().number() == object.opening().number();
        ensure!(is_near, LINK, BADVALUE, "interfile hard links are not allowed");
        Ok(object.object().clone())
    };
    from.create(path, lists, link).map(drop)
}

/// Puts a link that is not hard in a free `slot`, and tells its class.
pub(super) fn insert(
    slot: &Slot<'_>,
    target: LinkTarget,
    lists: &Lists,
    event: Event,
) -> Result<()> {
    slot.parent.group()?.add_link(
        slot.name,
        string_create::charset(&lists.create),
        target.clone(),
    )?;
    slot.parent.touch()?;
    class::notify(event, &slot.parent, slot.name, &target)
}

fn create(
    location: hid_t,
    path: Str,
    target: LinkTarget,
    create: hid_t,
    access: hid_t,
) -> Result<()> {
    let (location, lists) = (Location::of(location)?, Lists::new(create, access)?);
    let slot = location.free_slot(path.name()?, &lists)?;
    insert(&slot, target, &lists, Event::Created(create))
}

/// `path` without repeated slashes, or one at its end.
fn normalized(path: &[u8]) -> Vec<u8> {
    let mut path = path.to_vec();
    path.dedup_by(|a, b| (*a, *b) == (b'/', b'/'));
    if path.len() > 1 {
        path.pop_if(|last| *last == b'/');
    }
    path
}

/// Gives the object at one path a second.
#[api(wrap(LINK, CANTCREATE, "unable to synchronously create hard link"), asynchronous = H5Lcreate_hard_async)]
pub(crate) fn H5Lcreate_hard(
    object_location: hid_t,
    object_path: Str,
    location: hid_t,
    path: Str,
    link_create: hid_t,
    link_access: hid_t,
) -> Result<()> {
    let (from, to) = both(object_location, location)?;
    let lists = Lists::new(link_create, link_access)?;
    link_object(&from.open(object_path.name()?, &lists.access)?, &to, path.name()?, &lists)
}

/// Creates a link that stands for another path.
#[api(wrap(LINK, CANTCREATE, "unable to synchronously create soft link"), asynchronous = H5Lcreate_soft_async)]
pub(crate) fn H5Lcreate_soft(
    target: Str,
    location: hid_t,
    path: Str,
    link_create: hid_t,
    link_access: hid_t,
) -> Result<()> {
    create(location, path, LinkTarget::Soft(normalized(target.name()?)), link_create, link_access)
}

/// Creates a link that stands for a path in another file.
#[api(wrap(LINK, CANTINIT, "unable to create external link"))]
fn H5Lcreate_external(
    file: Str,
    target: Str,
    location: hid_t,
    path: Str,
    link_create: hid_t,
    link_access: hid_t,
) -> Result<()> {
    check_registered(H5L_TYPE_EXTERNAL)?;
    let target =
        LinkTarget::External { file: file.name()?.into(), path: normalized(target.name()?) };
    create(location, path, target, link_create, link_access)
}

/// Creates a link of a registered class.
#[api(wrap(LINK, CANTINIT, "unable to create link"))]
fn H5Lcreate_ud(
    location: hid_t,
    path: Str,
    class: H5L_type_t,
    value: In<u8>,
    size: usize,
    link_create: hid_t,
    link_access: hid_t,
) -> Result<()> {
    check_registered(class)?;
    // SAFETY: the caller gives the value's size.
    let value = unsafe { value.slice(size) }?;
    let target = if class == H5L_TYPE_EXTERNAL {
        let (file, path) = external::unpack(value)?;
        LinkTarget::External { file: file.into(), path: path.into() }
    } else {
        LinkTarget::UserDefined { class: class as u8, data: value.into() }
    };
    create(location, path, target, link_create, link_access)
}

fn check_registered(class: H5L_type_t) -> Result<()> {
    let is_registered = class::H5Lis_registered(class)?;
    ensure!(is_registered, ARGS, BADTYPE, "link class has not been registered with library");
    Ok(())
}
