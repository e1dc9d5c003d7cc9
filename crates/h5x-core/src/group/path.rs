//! Follows paths and links.

use h5x_format::LinkTarget;

use super::Group;
use super::storage::{self, Destination};
use crate::file::LinkedBy;
use crate::object::ObjectPath;
use crate::{Error, ErrorKind, Object, ObjectKind, Result, printable};

/// The most soft and external links that one lookup follows, which also ends a cycle.
pub const MAX_LINK_HOPS: u32 = 64;

/// What one name in a group stands for.
#[derive(Clone, Debug)]
pub enum Member {
    /// The object of a hard link.
    Object(Object),
    /// The target of any other link.
    Link(LinkTarget),
}

/// The names along `path`. Repeated slashes and `.` mean nothing, and `..` is an ordinary name.
pub fn names(path: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    path.split(|&byte| byte == b'/').filter(|name| !matches!(*name, b"" | b"."))
}

/// The path of the group that holds the last name of `path`, and that name.
pub fn split_name(path: &[u8]) -> Result<(&[u8], &[u8])> {
    let nameless = || Error::invalid(format!("\"{}\" does not end in a name", printable(path)));
    let name = names(path).next_back().ok_or_else(nameless)?;
    Ok((&path[..name.as_ptr().addr() - path.as_ptr().addr()], name))
}

impl Object {
    #[inline]
    pub(super) fn member_path(&self, name: &[u8]) -> ObjectPath {
        let own = self.path();
        let mut path = ObjectPath::from_slice(own);
        if !matches!(own, b"" | b"/") {
            path.push(b'/');
        }
        path.extend_from_slice(name);
        path
    }

    /// What `name` stands for in this group, for callers that follow links in their own way. Unlike
    /// [`Group::link`], this gives no new object an address.
    pub fn member(&self, name: &[u8]) -> Result<Option<Member>> {
        self.expect_kind(ObjectKind::Group)?;
        let destination =
            self.located(|| storage::destination(&self.file().0, &self.node, name))?;
        let member = |destination| match destination {
            Destination::Node(node) => {
                Ok(Member::Object(Object::new(self.file().clone(), node, self.member_path(name))))
            }
            Destination::Stored(hard @ LinkTarget::Hard(_)) => {
                self.follow_target(name, &hard, &mut 0).map(Member::Object)
            }
            Destination::Stored(target) => Ok(Member::Link(target)),
        };
        destination.map(member).transpose()
    }

    /// `object`, with the path that it has as this group's member `name`.
    pub fn as_member(&self, name: &[u8], object: Self) -> Self {
        Self::new(object.file, object.node, self.member_path(name))
    }

    /// The object at `path`, which starts here or, with a slash, at the root.
    pub(super) fn walk(&self, path: &[u8], hops: &mut u32) -> Result<Object> {
        let from_root = path.starts_with(b"/") && self.path() != b"/";
        let mut reached =
            from_root.then(|| self.file().root().map(Group::into_object)).transpose()?;
        for name in names(path) {
            let group = reached.as_ref().unwrap_or(self);
            let missing =
                || Error::new(ErrorKind::NotFound, format!("there is no \"{}\"", printable(name)));
            reached = Some(group.step(name, hops)?.ok_or_else(|| group.locate(missing()))?);
        }
        Ok(reached.unwrap_or_else(|| self.clone()))
    }

    /// The object that this group's link `name` leads to, if it has such a link.
    pub(super) fn step(&self, name: &[u8], hops: &mut u32) -> Result<Option<Object>> {
        match self.member(name)? {
            Some(Member::Object(object)) => Ok(Some(object)),
            Some(Member::Link(target)) => self.follow_target(name, &target, hops).map(Some),
            None => Ok(None),
        }
    }

    pub(super) fn follow_target(
        &self,
        name: &[u8],
        target: &LinkTarget,
        hops: &mut u32,
    ) -> Result<Object> {
        let path = self.member_path(name);
        let file = self.file();
        let at_link = |error: Error| file.0.locate(error.in_object(&path));
        if !matches!(target, LinkTarget::Hard(_)) {
            *hops += 1;
            if *hops > MAX_LINK_HOPS {
                let message = format!("more than {MAX_LINK_HOPS} links in a row, perhaps a cycle");
                return Err(at_link(Error::new(ErrorKind::LimitExceeded, message)));
            }
        }
        match target {
            LinkTarget::Hard(address) => {
                file.look_ahead(*address);
                let node = file.0.node(*address).map_err(at_link)?;
                Ok(Object::new(file.clone(), node, path))
            }
            LinkTarget::Soft(destination) => {
                let object = self.walk(destination, hops)?;
                let same_file = std::sync::Arc::ptr_eq(&object.file().0, &file.0);
                Ok(if same_file { Object::new(file.clone(), object.node, path) } else { object })
            }
            LinkTarget::External { file: other, path } => {
                file.open_linked(other, LinkedBy::Link)?.root()?.walk(path, hops)
            }
            LinkTarget::UserDefined { class, .. } => {
                let message = format!("only its application can follow a link of class {class}");
                Err(at_link(Error::new(ErrorKind::Unsupported, message)))
            }
        }
    }
}
