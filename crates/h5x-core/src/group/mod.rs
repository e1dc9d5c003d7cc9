//! Groups: named links to other objects.

mod create;
mod edit;
mod links;
mod name_filter;
mod path;
mod storage;
mod summary;
mod survey;

use std::ops::Deref;

use h5x_format::Link;

pub use self::create::GroupOptions;
pub(crate) use self::create::new_node;
pub use self::links::Links;
pub(crate) use self::name_filter::NameFilter;
pub use self::path::{MAX_LINK_HOPS, Member, names as path_names, split_name as split_path};
pub(crate) use self::storage::{PendingLink, PendingLinks, list as list_links, store_changes};
pub use self::summary::{LinkStorage, LinkSummary};
pub(crate) use self::survey::{survey, usable};
use crate::{Dataset, ErrorKind, Object, ObjectKind, Order, Result};

/// A container of links. Paths start at it, or with a slash at the root of its file.
#[derive(Clone, Debug)]
pub struct Group(Object);

impl Deref for Group {
    type Target = Object;

    #[inline]
    fn deref(&self) -> &Object {
        &self.0
    }
}

impl Object {
    /// This object as a group.
    #[inline]
    pub fn into_group(self) -> Result<Group> {
        self.expect_kind(ObjectKind::Group)?;
        Ok(Group(self))
    }
}

impl Group {
    /// This group as an object.
    pub fn into_object(self) -> Object {
        self.0
    }

    /// Every link.
    pub fn links(&self, order: Order) -> Result<Vec<Link>> {
        let mut links = self.located(|| storage::list(&self.file().0, &self.node))?;
        match order {
            Order::Stored => {}
            Order::Name => links.sort_unstable_by(|a, b| a.name.cmp(&b.name)),
            Order::Creation => {
                links.sort_unstable_by(|a, b| {
                    (a.creation_order, &a.name).cmp(&(b.creation_order, &b.name))
                });
            }
        }
        Ok(links)
    }

    /// The link that `path` ends in, without following it.
    pub fn link(&self, path: &[u8]) -> Result<Option<Link>> {
        let Ok((parent, name)) = path::split_name(path) else { return Ok(None) };
        match self.group(parent) {
            Ok(parent) => parent.located(|| storage::find(&parent.file().0, &parent.node, name)),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::WrongKind) => {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// Whether this group itself has a link called `name`, wherever that leads.
    pub fn has_link(&self, name: &[u8]) -> Result<bool> {
        self.located(|| storage::contains(&self.file().0, &self.node, name))
    }

    /// The object at `path`, following soft and external links.
    pub fn open(&self, path: &[u8]) -> Result<Object> {
        self.walk(path, &mut 0)
    }

    /// The object that one of this group's links leads to. This saves looking up its name.
    pub fn follow(&self, link: &Link) -> Result<Object> {
        self.follow_target(&link.name, &link.target, &mut 0)
    }

    /// The group at `path`.
    pub fn group(&self, path: &[u8]) -> Result<Self> {
        self.open(path)?.into_group()
    }

    /// The dataset at `path`.
    pub fn dataset(&self, path: &[u8]) -> Result<Dataset> {
        self.open(path)?.into_dataset()
    }
}
