//! Visits links in the order of the stock tools, without recursion.

use std::collections::HashMap;

use h5x_core::format::{Address, Link, LinkTarget};
use h5x_core::{Attribute, Group, Links, Object, ObjectKind, Order, Result};

/// Each handle holds its path, which only errors need. Deep ones would fill memory.
const LONGEST_KEPT_PATH: usize = 1024;

/// The order in which links and attributes are listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sorting {
    /// What they are sorted by.
    pub order: Order,
    /// Whether the last comes first.
    pub descending: bool,
}

impl Sorting {
    fn directed<T>(self, mut items: Vec<T>) -> Vec<T> {
        if self.descending {
            items.reverse();
        }
        items
    }

    /// A group's links, and the handle to keep while they are followed.
    pub(crate) fn enter(self, mut group: Group) -> Result<(Group, Links)> {
        let mut links = match self.order {
            Order::Stored => group.iter_links_natively()?,
            order => group.iter_links(order)?,
        };
        if self.descending {
            links.reverse();
        }
        if group.path().len() > LONGEST_KEPT_PATH {
            group = group.file().object_at(group.address()?)?.into_group()?;
        }
        Ok((group, links))
    }

    pub(crate) fn attribute_names(self, object: &Object) -> Result<Vec<Vec<u8>>> {
        object.attribute_names(self.order).map(|names| self.directed(names))
    }

    /// Every attribute or its error, so that a damaged one does not hide the others.
    pub(crate) fn attributes(self, object: &Object) -> Vec<Result<Attribute>> {
        if let Ok(attributes) = object.attributes(self.order) {
            return self.directed(attributes).into_iter().map(Ok).collect();
        }
        match self.attribute_names(object) {
            Ok(names) => names.iter().map(|name| object.attribute(name)).collect(),
            Err(error) => vec![Err(error)],
        }
    }
}

/// The first path to each of some objects, kept as a tree so that depth costs nothing.
#[derive(Default)]
pub struct Paths {
    root: Vec<u8>,
    /// Each object's group and name in it. The root has none.
    places: HashMap<Address, Option<(Address, Vec<u8>)>>,
}

impl Paths {
    /// The path of the object at `address`, if it was kept.
    pub fn get(&self, address: Address) -> Option<Vec<u8>> {
        let mut names = Vec::new();
        let mut place = self.places.get(&address)?;
        while let Some((group, name)) = place {
            names.push(name);
            place = self.places.get(group)?;
        }
        let mut path = self.root.clone();
        names.into_iter().rev().for_each(|name| push_name(&mut path, name));
        Some(path)
    }
}

pub(crate) fn push_name(path: &mut Vec<u8>, name: &[u8]) {
    if !path.ends_with(b"/") {
        path.push(b'/');
    }
    path.extend_from_slice(name);
}

/// What a walk finds at [`Walk::path`].
pub enum Found {
    /// An object, for the first time.
    Object(Object),
    /// An object that was found before, by this path.
    Again(Object, Vec<u8>),
    /// A link of this group that is not a hard one.
    Link(Group, Link),
}

struct Level {
    group: Group,
    address: Address,
    path_length: usize,
    links: Links,
}

/// A depth-first walk below a group, which enters each group once and follows only hard links.
pub struct Walk {
    sorting: Sorting,
    recursive: bool,
    /// Whether a path is kept also for a dataset that has only one.
    keeps_all: bool,
    paths: Paths,
    path: Vec<u8>,
    to_enter: Option<Object>,
    levels: Vec<Level>,
}

impl Walk {
    /// Starts below `group`, which has this `path`.
    pub fn new(group: &Object, path: &[u8], sorting: Sorting, recursive: bool) -> Self {
        let places = group.address().into_iter().map(|address| (address, None)).collect();
        Self {
            sorting,
            recursive,
            keeps_all: false,
            paths: Paths { root: path.to_vec(), places },
            path: path.to_vec(),
            to_enter: Some(group.clone()),
            levels: Vec::new(),
        }
    }

    /// Shows `visit` every object, or the error in reaching it, and returns the paths that were kept.
    pub fn survey(
        root: &Object,
        sorting: Sorting,
        keeps_all: bool,
        mut visit: impl FnMut(Result<Object>),
    ) -> Paths {
        let mut walk = Self { keeps_all, ..Self::new(root, b"/", sorting, true) };
        for found in &mut walk {
            match found {
                Ok(Found::Object(object)) => visit(Ok(object)),
                Ok(_) => {}
                Err(error) => visit(Err(error)),
            }
        }
        walk.paths
    }

    /// The path of what was found last.
    pub fn path(&self) -> &[u8] {
        &self.path
    }

    /// The last name in that path.
    pub(crate) fn name(&self) -> &[u8] {
        let name = &self.path[self.levels.last().map_or(0, |level| level.path_length)..];
        name.strip_prefix(b"/").unwrap_or(name)
    }

    /// For each group on the way down, whether more of its links are to come.
    pub(crate) fn open_branches(&self) -> impl ExactSizeIterator<Item = bool> {
        self.levels.iter().map(|level| level.links.len() > 0)
    }

    /// Enters the group that was found last, ahead of the next step, and counts its links.
    pub(crate) fn enter(&mut self) -> Result<usize> {
        let Some(object) = self.to_enter.take() else { return Ok(0) };
        let (group, links) = self.sorting.enter(object.into_group()?)?;
        let (address, count) = (group.address()?, links.len());
        self.levels.push(Level { address, path_length: self.path.len(), links, group });
        Ok(count)
    }

    /// Skips the rest of the group that was entered last, which may then be found anew.
    pub(crate) fn leave(&mut self) {
        if let Some(level) = self.levels.pop() {
            self.paths.places.remove(&level.address);
        }
    }

    fn advance(&mut self) -> Result<Option<Found>> {
        self.enter()?;
        while let Some(level) = self.levels.last_mut() {
            let Some(link) = level.links.next() else {
                self.levels.pop();
                continue;
            };
            self.path.truncate(level.path_length);
            push_name(&mut self.path, &link.name);
            let LinkTarget::Hard(address) = link.target else {
                return Ok(Some(Found::Link(level.group.clone(), link)));
            };
            let object = level.group.follow(&link)?;
            // A damaged link count must not hide a cycle, so groups are always remembered.

            if self.keeps_all
                || object.kind() != ObjectKind::Dataset
                || object.info().link_count > 1
            {
                if let Some(first) = self.paths.get(address) {
                    return Ok(Some(Found::Again(object, first)));
                }
                self.paths.places.insert(address, Some((level.address, link.name)));
            }
            self.to_enter =
                (self.recursive && object.kind() == ObjectKind::Group).then(|| object.clone());
            return Ok(Some(Found::Object(object)));
        }
        Ok(None)
    }
}

impl Iterator for Walk {
    /// After an error, the walk goes on with the next link.
    type Item = Result<Found>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().transpose()
    }
}
