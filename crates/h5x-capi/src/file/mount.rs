//! Files that are mounted on groups of others.
//!
//! The table keeps both ends of each mount open, until nothing else uses any file that they join.

use std::sync::atomic::{AtomicBool, Ordering};

use foldhash::{HashMap, HashSet};
use h5x_core::Object;
use h5x_core::format::Address;
use parking_lot::RwLock;

use super::Opening;
use crate::object::{self, Location};
use crate::plist::Class;
use crate::prelude::*;

struct Mount {
    parent: Arc<Opening>,
    group: Object,
    address: Address,
    child: Arc<Opening>,
}

static MOUNTS: RwLock<Vec<Mount>> = RwLock::new(Vec::new());
/// Spares programs without mounts the lock.
static ANY: AtomicBool = AtomicBool::new(false);

#[inline]
fn search<T>(pick: impl FnMut(&Mount) -> Option<T>) -> Option<T> {
    if ANY.load(Ordering::Relaxed) { MOUNTS.read().iter().find_map(pick) } else { None }
}

impl Opening {
    /// The file that is mounted on `group`, which is in this file.
    #[inline]
    pub(crate) fn mounted_at(&self, group: &Object) -> Option<Arc<Self>> {
        search(|mount| (mount.parent.number() == self.number()).then_some(()))?;
        let place = (self.number(), group.address().ok()?);
        search(|mount| {
            ((mount.parent.number(), mount.address) == place).then(|| mount.child.clone())
        })
    }

    /// Whether any file is mounted in this one, or this one in another.
    #[inline]
    pub(crate) fn has_mounts(&self) -> bool {
        let joins = |mount: &Mount| {
            mount.parent.number() == self.number() || std::ptr::eq(&raw const *mount.child, self)
        };
        search(|mount| joins(mount).then_some(())).is_some()
    }

    /// The group on which this file is mounted.
    #[inline]
    pub(crate) fn mount_parent(&self) -> Option<Location> {
        search(|Mount { parent, group, child, .. }| {
            std::ptr::eq(&raw const **child, self)
                .then(|| Location::new(parent.clone(), group.clone()))
        })
    }
}

/// Adds to `reached` each opening that `mounts` join to one in it.
fn spread(mounts: &[Mount], reached: &mut HashSet<*const Opening>) {
    loop {
        let before = reached.len();
        for ends in mounts.iter().map(|mount| [&mount.parent, &mount.child].map(Arc::as_ptr)) {
            if ends.iter().any(|end| reached.contains(end)) {
                reached.extend(ends);
            }
        }
        if reached.len() == before {
            return;
        }
    }
}

/// `opening`, and all that mounts join it to.
pub(super) fn joined_to(opening: &Arc<Opening>) -> Vec<Arc<Opening>> {
    let (mounts, mut reached) = (MOUNTS.read(), HashSet::from_iter([Arc::as_ptr(opening)]));
    spread(&mounts, &mut reached);
    let ends = mounts.iter().flat_map(|mount| [&mount.parent, &mount.child]).chain([opening]);
    ends.filter(|end| reached.remove(&Arc::as_ptr(end))).cloned().collect()
}

/// Takes the mounts out of the table that `choose` names, and lets go of their files.
fn remove(choose: impl FnOnce(&mut Vec<Mount>) -> Vec<Mount>) -> Result<()> {
    let mut mounts = MOUNTS.write();
    let removed = choose(&mut mounts);
    ANY.store(!mounts.is_empty(), Ordering::Relaxed);
    drop(mounts);
    let ends: Vec<_> = removed.into_iter().flat_map(|mount| [mount.child, mount.parent]).collect();
    ends.into_iter().map(Opening::release).fold(Ok(()), Result::and)
}

/// Closes the files that only mounts keep open.
#[inline]
pub(super) fn close_unused() -> Result<()> {
    if !ANY.load(Ordering::Relaxed) {
        return Ok(());
    }
    remove(|mounts| {
        let mut other_users = HashMap::default();
        for end in mounts.iter().flat_map(|mount| [&mount.parent, &mount.child]) {
            *other_users.entry(Arc::as_ptr(end)).or_insert(Arc::strong_count(end)) -= 1;
        }
        let mut used =
            other_users.into_iter().filter(|(_, users)| *users > 0).map(|(end, _)| end).collect();
        spread(mounts, &mut used);
        mounts.extract_if(.., |mount| !used.contains(&Arc::as_ptr(&mount.child))).collect()
    })
}

/// Takes every mount out of the table.
pub(super) fn forget_all() -> Result<()> {
    remove(std::mem::take)
}

fn find_group(place: hid_t, path: Str) -> Result<Location> {
    let is_container = matches!(id::kind(place), id::H5I_FILE | id::H5I_GROUP);
    ensure!(is_container, ARGS, BADVALUE, "not a file or group");
    let group = Location::by_name(place, path, H5P_DEFAULT)?;
    group.group().map(|_| group)
}

/// Has the root of the file `child` stand in for the group at `path`.
#[api(wrap(FILE, MOUNT, "unable to mount file"))]
fn H5Fmount(place: hid_t, path: Str, child: hid_t, mount_list: hid_t) -> Result<()> {
    plist::get(mount_list, Class::FileMount)?;
    let (child, point) = (id::get::<Opening>(child)?, find_group(place, path)?);
    let (parent, group) = (point.opening().clone(), point.object().clone());
    ensure!(child.mount_parent().is_none(), FILE, MOUNT, "file is already mounted");
    let start = Opening::of(place)?;
    let is_near = joined_to(&start).iter().any(|opening| opening.number() == parent.number());
    ensure!(is_near, FILE, MOUNT, "mount path cannot contain links to external files");
    ensure!(parent.mounted_at(&group).is_none(), FILE, MOUNT, "mount point is already in use");
    let above = |opening: &Arc<Opening>| Some(opening.mount_parent()?.opening().clone());
    let is_cycle =
        std::iter::successors(Some(parent.clone()), above).any(|it| it.number() == child.number());
    ensure!(!is_cycle, FILE, MOUNT, "mount would introduce a cycle");
    let agree = parent.shared.degree == child.shared.degree;
    ensure!(agree, FILE, MOUNT, "mounted file has different file close degree than parent");

    let address = group.address()?;
    let mut mounts = MOUNTS.write();
    mounts.push(Mount { parent, group, address, child });
    ANY.store(true, Ordering::Relaxed);
    drop(mounts);
    object::name::paths_changed();
    Ok(())
}

/// Takes away the file that is mounted at `path`.
#[api(wrap(FILE, MOUNT, "unable to unmount file"))]
fn H5Funmount(place: hid_t, path: Str) -> Result<()> {
    let found = find_group(place, path)?;
    let opening = found.opening();
    let is_mounted_root = found.object().address()? == opening.file().superblock().root
        && opening.mount_parent().is_some();
    let child =
        if is_mounted_root { Some(opening.clone()) } else { opening.mounted_at(found.object()) };
    let child = Arc::as_ptr(&child.ok_or_else(|| error!(FILE, MOUNT, "not a mount point"))?);
    let removed = remove(|mounts| {
        mounts.extract_if(.., |mount| Arc::as_ptr(&mount.child) == child).collect()
    });
    object::name::paths_changed();
    removed.and(found.close())
}
