//! Follows paths through mounts and links of every class.

use std::borrow::Cow;

use h5x_core::format::{Link, LinkTarget};
use h5x_core::{GroupOptions, Member, Object, ObjectKind, path_names, printable, split_path};

use super::create::Lists;
use super::visit::just_met;
use crate::object::Location;
use crate::plist::{Class, link_access, link_create, object_create, string_create};
use crate::prelude::*;

/// One lookup, which may pass a limited number of links that are not hard.
pub(crate) struct Walk<'a> {
    access: &'a List,
    hops: usize,
    /// Whether only hard and soft links are followed.
    is_local: bool,
}

impl<'a> Walk<'a> {
    #[inline]
    pub(crate) fn new(access: &'a List) -> Self {
        Self { access, hops: 0, is_local: false }
    }

    /// A lookup that opens no file and runs no client's function.
    pub(crate) fn local(access: &'a List) -> Self {
        Self { is_local: true, ..Self::new(access) }
    }

    pub(super) fn access(&self) -> &'a List {
        self.access
    }

    /// How many more links may be passed.
    pub(super) fn hops_left(&self) -> usize {
        self.access.get(&link_access::MAX_LINKS).min(link_access::DEEPEST).saturating_sub(self.hops)
    }

    /// The object at `path`, or else the first name in it that is missing.
    #[inline]
    pub(crate) fn find<'l, 'p>(
        &mut self,
        from: &'l Location,
        path: &'p [u8],
    ) -> Result<Result<Cow<'l, Location>, &'p [u8]>> {
        let mut reached = from.start_of(path)?;
        for name in path_names(path) {
            let Some(next) = self.step(&reached, name)? else { return Ok(Err(name)) };
            reached = Cow::Owned(next);
        }
        Ok(Ok(reached))
    }

    /// The object that the link `name` of `group` leads to.
    pub(crate) fn step(&mut self, group: &Location, name: &[u8]) -> Result<Option<Location>> {
        group.check_holds_links()?;
        match group.named_object().member(name)? {
            Some(Member::Object(object)) => group.enter(object).map(Some),
            Some(Member::Link(target)) => self.follow(group, name, &target).map(Some),
            None => Ok(None),
        }
    }

    fn follow(&mut self, group: &Location, name: &[u8], target: &LinkTarget) -> Result<Location> {
        self.hop()?;
        match target {
            LinkTarget::Soft(path) => {
                let reached = self.find(group, path)?.map_err(|_| missing_component())?;
                Ok(group.adopt(name, &reached))
            }
            _ if self.is_local => Err(missing_component()),
            _ => super::class::follow(self, group, name, target),
        }
    }

    /// Whether the last link of `path` exists and leads to an object. The others must.
    pub(crate) fn reaches(&mut self, from: &Location, path: &[u8]) -> Result<bool> {
        let Some(slot) = from.slot(path, self.access)? else { return Ok(true) };
        match slot.member()? {
            Some(Member::Link(LinkTarget::Soft(path))) => {
                self.hop().and_then(|()| self.reaches(&slot.parent, &path))
            }
            Some(Member::Link(target)) => Ok(self.follow(&slot.parent, slot.name, &target).is_ok()),
            member => Ok(member.is_some()),
        }
    }

    fn hop(&mut self) -> Result<()> {
        ensure!(self.hops_left() > 0, LINK, NLINKS, "too many links");
        self.hops += 1;
        Ok(())
    }

    /// The object at `path`.
    #[inline]
    pub(crate) fn open(&mut self, from: &Location, path: &[u8]) -> Result<Location> {
        match self.find(from, path)? {
            Ok(reached) => Ok(reached.into_owned()),
            Err(name)
                if path_names(path).next_back().is_some_and(|end| std::ptr::eq(end, name)) =>
            {
                bail!(SYM, NOTFOUND, "object '{}' doesn't exist", printable(name))
            }
            Err(_) => Err(missing_component()),
        }
    }
}

#[cold]
fn missing_component() -> Error {
    error!(SYM, NOTFOUND, "component not found")
}

/// The path of the group that holds the last link of `path`, and its name. A `.` is no link.
#[inline]
fn split(path: &[u8]) -> Option<(&[u8], &[u8])> {
    let last = path.rsplit(|&byte| byte == b'/').find(|name| !name.is_empty())?;
    split_path(path).ok().filter(|_| last != b".")
}

/// The place of a link: its group, and its name there.
pub(crate) struct Slot<'a> {
    pub parent: Cow<'a, Location>,
    pub name: &'a [u8],
}

impl Slot<'_> {
    /// The link that is here.
    pub(crate) fn link(&self) -> Result<Link> {
        self.parent.group()?.link(self.name)?.ok_or_else(no_link)
    }

    /// What is here. Unlike [`Slot::link`], this gives no new object an address.
    pub(crate) fn member(&self) -> Result<Option<Member>> {
        Ok(self.parent.named_object().member(self.name)?)
    }
}

#[cold]
pub(super) fn no_link() -> Error {
    error!(LINK, NOTFOUND, "name doesn't exist")
}

impl Location {
    /// The object at `path`, which starts here or, with a slash, at the root.
    #[inline]
    pub(crate) fn open(&self, path: &[u8], link_access: &List) -> Result<Self> {
        if let Some(met) = just_met(self, path) {
            return Ok(met);
        }
        let look = || Walk::local(link_access).open(self, path);
        let found = self.opening().look_together(link_access, look)?;
        found.map_or_else(|| Walk::new(link_access).open(self, path), Ok)
    }

    /// The object at a path that a client gave with its location and link access list.
    #[inline]
    pub(crate) fn by_name(id: hid_t, path: Str, link_access: hid_t) -> Result<Self> {
        let path = path.name()?;
        Self::of(id)?.open(path, &plist::get(link_access, Class::LinkAccess)?)
    }

    /// Links `path` to the object that `make` creates in the file of the group that it is given.
    pub(crate) fn create(
        &self,
        path: &[u8],
        lists: &Lists,
        make: impl FnOnce(&Self) -> Result<Object>,
    ) -> Result<Self> {
        let Slot { parent, name } = self.free_slot(path, lists)?;
        let (object, group) = (make(&parent)?, parent.group()?);
        group.add_hard_link(name, string_create::charset(&lists.create), &object)?;
        parent.touch()?;
        Ok(parent.beside(group.as_member(name, object)))
    }

    /// The place of the last link of `path`, unless that ends in `.` or has no name.
    pub(crate) fn slot<'a>(&'a self, path: &'a [u8], access: &List) -> Result<Option<Slot<'a>>> {
        let Some((parents, name)) = split(path) else {
            return self.open(path, access).map(|_| None);
        };
        let parent = Walk::new(access).find(self, parents)?.map_err(|_| missing_component())?;
        parent.check_holds_links()?;
        Ok(Some(Slot { parent, name }))
    }

    /// The place for a new link at `path`. Missing groups are created, if `lists` say so.
    pub(crate) fn free_slot<'a>(&'a self, path: &'a [u8], lists: &Lists) -> Result<Slot<'a>> {
        let taken = || error!(LINK, EXISTS, "name already exists");
        let (parents, name) = split(path).ok_or_else(taken)?;
        let (mut walk, mut parent) = (Walk::new(&lists.access), self.start_of(path)?);
        for name in path_names(parents) {
            parent = Cow::Owned(match walk.step(&parent, name)? {
                Some(existing) => existing,
                None if lists.create.get(&link_create::INTERMEDIATE_GROUPS) == 0 => {
                    return Err(missing_component());
                }
                None => parent.create_intermediate(name, lists)?,
            });
        }
        parent.check_holds_links()?;
        if parent.object().member(name)?.is_some() {
            return Err(taken());
        }
        parent.opening().check_writable()?;
        Ok(Slot { parent, name })
    }

    /// A group that keeps its links as this one does.
    fn create_intermediate(&self, name: &[u8], lists: &Lists) -> Result<Self> {
        self.opening().check_writable()?;
        let object = object_create::options(&lists.object, self.opening().now());
        let options = GroupOptions { object, ..self.group()?.group_options()? };
        let make = |_: &Self| Ok(self.opening().file().new_group(&options)?.into_object());
        self.create(name, lists, make)
    }

    #[inline]
    fn check_holds_links(&self) -> Result<()> {
        let kind = self.object().kind();
        ensure!(kind == ObjectKind::Group, SYM, NOTFOUND, "a path leads through a {kind}");
        Ok(())
    }

    #[inline]
    fn start_of(&self, path: &[u8]) -> Result<Cow<'_, Self>> {
        let is_root = || self.object().path() == b"/" && self.opening().mount_parent().is_none();
        if path.starts_with(b"/") && !is_root() {
            return Self::root(self.opening()).map(Cow::Owned);
        }
        Ok(Cow::Borrowed(self))
    }

    /// A member of this group, or the root of the file that is mounted on it.
    #[inline]
    pub(crate) fn enter(&self, member: Object) -> Result<Self> {
        let Some(child) = self.opening().mounted_at(&member) else {
            return Ok(self.beside(member));
        };
        let root = child.root()?;
        root.enter(root.object().clone().with_path(member.path()))
    }

    /// `other`, named as this group's member `name`.
    fn adopt(&self, name: &[u8], other: &Self) -> Self {
        other.beside(self.named_object().as_member(name, other.object().clone()))
    }
}
