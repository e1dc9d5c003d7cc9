//! Groups and links.

use std::collections::HashSet;
use std::ops::Deref;
use std::path::Path;

use h5x_core::format::{Datatype, Link, LinkTarget};
use h5x_core::{ErrorKind, ObjectKind, ObjectOptions, Order, Result};

use crate::object::into_text;
use crate::{CommittedDatatype, Dataset, DatasetBuilder, GroupBuilder, Object, Writable};

/// Named links to other objects. A path starts here, or with a slash at the root of the file.
///
/// Creating anything creates the groups that are missing on its path.
#[derive(Clone, Debug)]
pub struct Group(pub(crate) h5x_core::Group);

impl Deref for Group {
    type Target = Object;

    #[inline]
    fn deref(&self) -> &Object {
        Object::borrow(&self.0)
    }
}

pub(crate) fn path_bytes(path: &Path) -> Vec<u8> {
    path.as_os_str().as_encoded_bytes().into()
}

impl Group {
    /// The object at `path`, of whichever kind.
    pub fn object(&self, path: impl AsRef<[u8]>) -> Result<Object> {
        self.0.open(path.as_ref()).map(Object)
    }

    /// The group at `path`.
    pub fn group(&self, path: impl AsRef<[u8]>) -> Result<Self> {
        self.0.group(path.as_ref()).map(Self)
    }

    /// The dataset at `path`.
    #[inline]
    pub fn dataset(&self, path: impl AsRef<[u8]>) -> Result<Dataset> {
        Dataset::new(self.0.dataset(path.as_ref())?)
    }

    /// The committed datatype at `path`.
    pub fn committed_datatype(&self, path: impl AsRef<[u8]>) -> Result<CommittedDatatype> {
        self.0.open(path.as_ref())?.into_datatype().map(CommittedDatatype)
    }

    /// Creates a group.
    pub fn create_group(&self, path: impl AsRef<[u8]>) -> Result<Self> {
        self.new_group().create(path)
    }

    /// Starts a group with settings of its own.
    pub fn new_group(&self) -> GroupBuilder<'_> {
        GroupBuilder::new(self)
    }

    /// Starts a dataset of type `T`, which is a scalar unless it is given a shape or data.
    #[inline]
    pub fn new_dataset<T: Writable + ?Sized>(&self) -> DatasetBuilder<'_> {
        self.new_dataset_builder().empty::<T>()
    }

    /// Starts a dataset whose type and shape are yet to be given, usually by its data.
    #[inline]
    pub fn new_dataset_builder(&self) -> DatasetBuilder<'_> {
        DatasetBuilder::new(self)
    }

    /// Stores a datatype as an object of its own.
    pub fn commit_datatype(
        &self,
        path: impl AsRef<[u8]>,
        datatype: &Datatype,
    ) -> Result<CommittedDatatype> {
        let committed = self.0.file().new_datatype(datatype, &ObjectOptions::default())?;
        self.0.link_object(path.as_ref(), &committed)?;
        self.committed_datatype(path)
    }

    /// Makes `path` another name for the object at `target`.
    pub fn link_hard(&self, target: impl AsRef<[u8]>, path: impl AsRef<[u8]>) -> Result<()> {
        self.link_object(&self.object(target)?, path)
    }

    /// Makes `path` a name for `object`, which must be in the same file.
    pub fn link_object(&self, object: &Object, path: impl AsRef<[u8]>) -> Result<()> {
        self.0.link_object(path.as_ref(), &object.0)
    }

    /// Makes `path` lead to whatever is at `target` when the link is followed.
    pub fn link_soft(&self, target: impl AsRef<[u8]>, path: impl AsRef<[u8]>) -> Result<()> {
        self.0.create_link(path.as_ref(), LinkTarget::Soft(target.as_ref().into()))
    }

    /// Makes `path` lead to whatever is at `target` in another file.
    pub fn link_external(
        &self,
        file: impl AsRef<Path>,
        target: impl AsRef<[u8]>,
        path: impl AsRef<[u8]>,
    ) -> Result<()> {
        let file = path_bytes(file.as_ref());
        self.0
            .create_link(path.as_ref(), LinkTarget::External { file, path: target.as_ref().into() })
    }

    /// Removes the link at `path`. An object that loses its last link is deleted.
    pub fn unlink(&self, path: impl AsRef<[u8]>) -> Result<()> {
        self.0.unlink(path.as_ref())
    }

    /// Moves or renames the link at `from`.
    pub fn relink(&self, from: impl AsRef<[u8]>, to: impl AsRef<[u8]>) -> Result<()> {
        self.0.move_link(from.as_ref(), &self.0, to.as_ref())
    }

    /// The link that `path` ends in, without following it.
    pub fn link(&self, path: impl AsRef<[u8]>) -> Result<Option<Link>> {
        self.0.link(path.as_ref())
    }

    /// Whether `path` ends in a link, even one that leads nowhere.
    ///
    /// A group that cannot be read counts as having none; [`Group::link`] reports that error.
    pub fn link_exists(&self, path: impl AsRef<[u8]>) -> bool {
        matches!(self.link(path), Ok(Some(_)))
    }

    /// Every link in `order`, with its name as it is stored.
    pub fn links(&self, order: Order) -> Result<Vec<Link>> {
        self.0.links(order)
    }

    /// The links' names, sorted.
    pub fn member_names(&self) -> Result<Vec<String>> {
        self.member_names_by(Order::Name)
    }

    /// The links' names in `order`.
    pub fn member_names_by(&self, order: Order) -> Result<Vec<String>> {
        Ok(self.links(order)?.into_iter().map(|link| into_text(link.name)).collect())
    }

    /// The groups that this one links to, by name.
    pub fn groups(&self) -> Result<Vec<Self>> {
        self.members(ObjectKind::Group, |object| object.into_group().map(Self))
    }

    /// The datasets that this group links to, by name.
    pub fn datasets(&self) -> Result<Vec<Dataset>> {
        self.members(ObjectKind::Dataset, |object| Dataset::new(object.into_dataset()?))
    }

    fn members<T>(
        &self,
        kind: ObjectKind,
        wrap: fn(h5x_core::Object) -> Result<T>,
    ) -> Result<Vec<T>> {
        let links = self.links(Order::Name)?;
        let mut members = Vec::new();
        for link in &links {
            match self.0.follow(link) {
                Ok(object) if object.kind() == kind => members.push(wrap(object)?),
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                // Of another kind, or the link leads nowhere.
                _ => {}
            }
        }
        Ok(members)
    }

    /// Calls `visit` once with each object below this group, depth first and by name.
    ///
    /// Soft and external links are not followed. The first error ends the walk.
    pub fn visit(&self, mut visit: impl FnMut(&Object) -> Result<()>) -> Result<()> {
        let enter =
            |group: h5x_core::Group| group.links(Order::Name).map(|l| (group, l.into_iter()));
        let mut seen = HashSet::from([self.0.address()?]);
        let mut open = vec![enter(self.0.clone())?];
        while let Some((group, links)) = open.last_mut() {
            let Some(link) = links.next() else {
                open.pop();
                continue;
            };
            let LinkTarget::Hard(address) = link.target else { continue };
            let object = group.follow(&link)?;
            // Groups are all remembered, so that a wrong link count cannot hide a cycle.
            let may_recur = object.kind() == ObjectKind::Group || object.link_count() != 1;
            if may_recur && !seen.insert(address) {
                continue;
            }
            visit(Object::borrow(&object))?;
            if object.kind() == ObjectKind::Group {
                open.push(enter(object.into_group()?)?);
            }
        }
        Ok(())
    }
}
