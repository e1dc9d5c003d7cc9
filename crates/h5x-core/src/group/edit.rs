//! Removes and moves links.

use std::collections::HashSet;
use std::sync::Arc;

use h5x_format::{Charset, LinkInfo, LinkTarget, StorageInfo};

use super::storage::{self, Destination, Storage};
use super::{Group, path, summary};
use crate::file::OpenFile;
use crate::object::Node;
use crate::{Error, ErrorKind, ObjectKind, Result, printable};

impl Group {
    /// Removes the link at `path`. An object that loses its last link is deleted, and its space is
    /// reused, once no handle to it is left.
    pub fn unlink(&self, path: &[u8]) -> Result<()> {
        let (parent, name) = self.holder_of(path)?;
        let file = &*parent.file().0;
        let unlink = || {
            let destination = parent.existing(name)?;
            storage::remove(file, &parent.node, name, &destination)?;
            match destination {
                Destination::Node(node) => file.lose_link(node),
                Destination::Stored(_) => Ok(()),
            }
        };
        parent.located(|| file.restructure(unlink).and_then(|()| parent.restart_order()))
    }

    /// Once a group is empty, its order of creation starts again at 0.
    fn restart_order(&self) -> Result<()> {
        let (file, summary) = (&*self.file().0, self.link_summary()?);
        if summary.next_order == 0 || self.link_total()? > 0 {
            return Ok(());
        }
        // An index must lose the old numbers before it gets them again.
        if matches!(storage::storage(file, &self.node.state.read())?, Storage::Dense(..)) {
            file.encode_now(&self.node, 0)?;
        }
        file.restructure(|| {
            let state = &mut *self.node.state.write();
            if let Storage::Compact(info) = storage::storage(file, state)?
                && summary::count(file, state)? == 0
            {
                let restarted = LinkInfo(StorageInfo { next_order: 0, ..info });
                file.set_message(&mut state.header, &restarted, 0)?;
            }
            file.mark_changed(&self.node)
        })
    }

    /// Moves the link at `from` to the path `to` of `destination`, which is in the same file. Groups
    /// that are missing on the way are created. Within one group this renames the link.
    pub fn move_link(&self, from: &[u8], destination: &Self, to: &[u8]) -> Result<()> {
        let (old_parent, old_name) = self.holder_of(from)?;
        old_parent.located(|| old_parent.existing(old_name))?;
        let (new_parent, new_name) = destination.parent_for(to)?;
        if Arc::ptr_eq(&old_parent.node, &new_parent.node) && old_name == new_name {
            return Ok(());
        }
        new_parent.add_moved_link(new_name, Charset::of(new_name), &old_parent, old_name)
    }

    /// Like [`Group::move_link`], to a `name` in this group whose encoding is declared.
    pub fn add_moved_link(
        &self,
        name: &[u8],
        charset: Charset,
        old_parent: &Self,
        old_name: &[u8],
    ) -> Result<()> {
        let same_group = Arc::ptr_eq(&old_parent.node, &self.node);
        self.add(name, charset, |file| {
            if !std::ptr::eq(file, &*old_parent.file().0) {
                return Err(Error::invalid(
                    "a link cannot move to another file; copy the object instead",
                ));
            }
            let moved = old_parent.existing(old_name)?;
            if let Destination::Node(node) = &moved
                && !same_group
                && !self.is_reached_without(node)
                && is_below(file, &self.node, node)?
            {
                return Err(Error::invalid("a group cannot move into itself"));
            }
            storage::remove(file, &old_parent.node, old_name, &moved)?;
            Ok((moved, ()))
        })?;
        old_parent.located(|| old_parent.restart_order())
    }

    /// The group that holds the last name of `path`, and that name.
    fn holder_of<'a>(&self, path: &'a [u8]) -> Result<(Self, &'a [u8])> {
        let (parents, name) = self.located(|| path::split_name(path))?;
        Ok((self.group(parents)?, name))
    }

    fn existing(&self, name: &[u8]) -> Result<Destination> {
        let missing =
            || Error::new(ErrorKind::NotFound, format!("there is no \"{}\"", printable(name)));
        storage::destination(&self.file().0, &self.node, name)?.ok_or_else(missing)
    }

    /// Whether this group's path still leads to it by hard links, and not through `avoided`.
    fn is_reached_without(&self, avoided: &Arc<Node>) -> bool {
        let file = &self.file().0;
        let step = |node: Arc<Node>, name| match storage::destination(file, &node, name) {
            Ok(Some(Destination::Node(next))) if !Arc::ptr_eq(&next, avoided) => Some(next),
            _ => None,
        };
        let reached = file
            .node(self.file().superblock().root)
            .ok()
            .and_then(|root| path::names(self.path()).try_fold(root, step));
        reached.is_some_and(|node| Arc::ptr_eq(&node, &self.node))
    }
}

/// Whether `node` is `top`, or hard links lead from `top` to it.
fn is_below(file: &OpenFile, node: &Arc<Node>, top: &Arc<Node>) -> Result<bool> {
    let (mut waiting, mut seen) = (vec![top.clone()], HashSet::new());
    while let Some(next) = waiting.pop() {
        if Arc::ptr_eq(&next, node) {
            return Ok(true);
        }
        for link in
            if next.kind == ObjectKind::Group { storage::list(file, &next)? } else { Vec::new() }
        {
            if let LinkTarget::Hard(address) = link.target
                && seen.insert(address)
            {
                waiting.push(file.node(address)?);
            }
        }
    }
    Ok(false)
}
