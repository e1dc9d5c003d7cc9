//! Walks all links below a group.

use std::ffi::CStr;
use std::ops::ControlFlow;

use foldhash::HashSet;
use h5x_core::format::{Link, LinkTarget};
use h5x_core::{Group, ObjectKind};
use smallvec::SmallVec;

use super::index::{Sorted, Sorting};
use super::recent::{self, Recent};
use crate::object::{Location, name};
use crate::prelude::*;

/// One link of a walk.
pub(crate) struct Visited<'a> {
    /// From where the walk began.
    pub path: &'a CStr,
    pub link: &'a Link,
    /// The object of a hard link, when the walk first meets it.
    pub object: Option<&'a Location>,
}

/// The object that a walk is at.
struct Met {
    start: Location,
    path: SmallVec<[u8; 64]>,
    object: Location,
    /// The count of changes to paths when the walk began.
    stamp: u64,
}

thread_local! {
    static MET: Recent<Met> = const { Recent::new(None) };
}

/// The object at `path` from `start`, if a walk on this thread is at it.
#[inline]
pub(super) fn just_met(start: &Location, path: &[u8]) -> Option<Location> {
    recent::recall(&MET, |met| {
        let is_it = *met.path == *path && met.stamp == name::path_changes() && met.start.is(start);
        is_it.then(|| met.object.clone())
    })
}

/// A group on the way down.
struct Level {
    location: Location,
    group: Group,
    links: Sorted,
    next: hsize_t,
    path_size: usize,
}

impl Level {
    fn new(group: Location, sorting: Sorting, path_size: usize) -> Result<Self> {
        let links = Sorted::new(&group, sorting.possible_in(&group)?)?;
        Ok(Self { group: group.group()?, location: group, links, next: 0, path_size })
    }
}

/// Hands `visit` each link below `start`, depth first, and enters each group once.
pub(crate) fn visit<T>(
    start: &Location,
    sorting: Sorting,
    mut visit: impl FnMut(Visited<'_>) -> Result<ControlFlow<T>>,
) -> Result<ControlFlow<T>> {
    let (mut seen, mut path) = (HashSet::default(), Vec::new());
    let stamp = name::path_changes();
    seen.insert(start.identity()?);
    let mut levels = vec![Level::new(start.clone(), sorting, 0)?];
    while let Some(level) = levels.last_mut() {
        let Some(link) = level.links.get(level.next) else {
            levels.pop();
            continue;
        };
        level.next += 1;
        let mut object = None;
        if let LinkTarget::Hard(_) = link.target {
            let member = level.location.enter(level.group.follow(&link)?)?;
            // A damaged file's counts can be wrong, which must not make a cycle endless.
            let is_single =
                member.object().kind() != ObjectKind::Group && member.object().link_count() == 1;
            object = (is_single || seen.insert(member.identity()?)).then_some(member);
        }
        path.truncate(level.path_size);
        path.extend_from_slice(&link.name);
        path.push(0);
        let visited =
            Visited { path: h5x_ffi::c_name(&path), link: &link, object: object.as_ref() };
        let step = match object.clone().filter(|_| stamp == name::path_changes()) {
            Some(object) => {
                let path = SmallVec::from_slice(visited.path.to_bytes());
                let met = Met { start: start.clone(), path, object, stamp };
                recent::offer(&MET, met, || visit(visited))?
            }
            None => visit(visited)?,
        };
        if step.is_break() {
            return Ok(step);
        }
        if let Some(group) = object.filter(|object| object.object().kind() == ObjectKind::Group) {
            path.pop();
            path.push(b'/');
            levels.push(Level::new(group, sorting, path.len())?);
        }
    }
    Ok(ControlFlow::Continue(()))
}
