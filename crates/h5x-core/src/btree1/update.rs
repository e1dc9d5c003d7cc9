//! Applies a batch of changes to a tree.
//!
//! Each child has a key of its own, and a node has one more, its *edge*, which repeats the nearest
//! own key of a sibling. libhdf5 relies on that, and on a parent repeating its children's keys.
//! As in libhdf5, nodes are not merged, only dropped once they are empty.

use std::ops::Range;

use h5x_format::{Address, BTree1Node, BTree1Position, BTree1Shape, Writer};
use smallvec::{SmallVec, smallvec};

use super::{Routes, Split, Targets, Tree};
use crate::store::{BlockKind, Store};
use crate::{Error, ErrorKind, Result};

/// An encoded key.
pub(crate) type Key = SmallVec<[u8; 48]>;

/// A child and its own key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub key: Key,
    pub child: Address,
}

/// Changes to a tree, in ascending order.
pub(crate) trait Batch: Targets {
    /// The entries of `leaf` after `changes`, however many they are.
    fn update_leaf(&mut self, leaf: &BTree1Node<'_>, changes: Range<usize>) -> Result<Vec<Entry>>;

    /// Moves a node's `edge` outward if `changes` insert something beyond it.
    fn widen(&self, edge: &mut Key, changes: Range<usize>) -> Result<()>;
}

/// A node that is being changed.
#[derive(Clone, PartialEq, Eq)]
struct Draft {
    position: BTree1Position,
    entries: Vec<Entry>,
    edge: Key,
}

fn encode_node(
    w: &mut Writer<'_>,
    shape: BTree1Shape,
    position: BTree1Position,
    entries: &[Entry],
    edge: &[u8],
) {
    let (before, after) = if shape.keys_lead() { (None, Some(edge)) } else { (Some(edge), None) };
    let keys = before.into_iter().chain(entries.iter().map(|entry| &*entry.key)).chain(after);
    BTree1Node::encode(w, shape, position, keys, entries.iter().map(|entry| entry.child));
}

impl Tree<'_> {
    /// Writes an empty tree, and returns its root.
    pub(crate) fn create(store: &Store, shape: BTree1Shape) -> Result<Address> {
        let root = store.allocate(BlockKind::BTree, shape.node_size() as u64)?;
        let mut bytes = Vec::with_capacity(shape.node_size());
        encode_node(&mut store.writer(&mut bytes), shape, BTree1Position::default(), &[], &[]);
        bytes.resize(shape.node_size(), 0);
        store.write(root, &bytes)?;
        Ok(root)
    }

    /// Makes the changes of `batch`, and returns the root. It moves only if it has no room at all.
    pub(crate) fn apply(&self, batch: &mut impl Batch) -> Result<Address> {
        let changes = 0..batch.count();
        let Some((old, mut root)) = self.revise(self.root, None, batch, changes)? else {
            return Ok(self.root);
        };
        let (size, count, mut address) = (self.node_size(), old.entries.len(), self.root);
        let owned = size.owned(self.store, address, count)?;
        let is_short = owned < size.full as u64;
        if is_short && count == 0 {
            address = Self::create(self.store, self.shape)?;
            self.store.free(self.root, owned)?;
        }
        while root.entries.len() > if is_short && count > 0 { count } else { size.capacity } {
            root.entries = self.write_parts(None, &[], &root)?;
            let too_deep = || Error::new(ErrorKind::LimitExceeded, "a B-tree grows too deep");
            root.position.level = root.position.level.checked_add(1).ok_or_else(too_deep)?;
        }
        if root.entries.is_empty() {
            root.position.level = 0;
        }
        self.overwrite((address, count), &root).map(|()| address)
    }

    /// Child `index` of `node` and its own key.
    pub(crate) fn entry(&self, node: &BTree1Node<'_>, index: usize) -> Result<Entry> {
        let key = node.key(index + usize::from(!self.shape.keys_lead()));
        Ok(Entry { key: Key::from_slice(key), child: node.child(index)? })
    }

    /// The entries of `node`, with what `replace` gives in place of each child that has changes.
    pub(crate) fn splice(
        &self,
        node: &BTree1Node<'_>,
        routes: Routes,
        mut replace: impl FnMut(usize, Range<usize>) -> Result<Option<Vec<Entry>>>,
    ) -> Result<Vec<Entry>> {
        let mut entries = Vec::with_capacity(node.count + 1);
        let mut routes = routes.into_iter().peekable();
        for index in 0..node.count {
            let route = routes.next_if(|route| route.0 == index);
            match route.map(|(_, changes)| replace(index, changes)).transpose()?.flatten() {
                Some(replacements) => entries.extend(replacements),
                None => entries.push(self.entry(node, index)?),
            }
        }
        Ok(entries)
    }

    fn draft(&self, node: &BTree1Node<'_>) -> Result<Draft> {
        let entries = self.splice(node, Routes::new(), |_, _| Ok(None))?;
        let edge = match node.count {
            0 => smallvec![0; self.shape.key_size],
            count => Key::from_slice(node.key(if self.shape.keys_lead() { count } else { 0 })),
        };
        Ok(Draft { position: node.position, entries, edge })
    }

    /// Makes `changes` below a node, and returns it as it is and as it must become, if they differ.
    fn revise(
        &self,
        address: Address,
        level: Option<u8>,
        batch: &mut impl Batch,
        changes: Range<usize>,
    ) -> Result<Option<(Draft, Draft)>> {
        let bytes = self.nodes().one(address, self.extent(address).1)?;
        let node = self.decode(&bytes, address, level)?;
        let old = self.draft(&node)?;
        let entries = match node.position.level.checked_sub(1) {
            None => batch.update_leaf(&node, changes.clone())?,
            Some(_) if node.count == 0 => {
                return Err(Error::corrupt(BTree1Node::NAME, address, "it has no children"));
            }
            Some(below) => {
                let routes = self.route(&node, batch, changes.clone())?;
                self.splice(&node, routes, |index, changes| {
                    self.update(node.child(index)?, below, batch, changes)
                })?
            }
        };
        let mut new = Draft { position: old.position, entries, edge: old.edge.clone() };
        batch.widen(&mut new.edge, changes)?;
        Ok((new != old).then_some((old, new)))
    }

    /// Makes `changes` in a node other than the root, and returns what replaces it in its parent.
    fn update(
        &self,
        address: Address,
        level: u8,
        batch: &mut impl Batch,
        changes: Range<usize>,
    ) -> Result<Option<Vec<Entry>>> {
        let Some((old, new)) = self.revise(address, Some(level), batch, changes)? else {
            return Ok(None);
        };
        let parts = self.write_parts(Some(address), &old.entries, &new)?;
        let BTree1Position { left, right, .. } = old.position;
        let leads = self.shape.keys_lead();
        for (sibling, is_left) in [(left, true), (right, false)] {
            let Some(sibling) = sibling else { continue };
            let (nearest, beyond) =
                if is_left { (parts.first(), right) } else { (parts.last(), left) };
            let neighbour = nearest.map(|part| part.child).or(beyond);
            let edge = (is_left == leads).then(|| nearest.map_or(&new.edge, |part| &part.key));
            if neighbour == Some(address) && (edge.is_none() || edge == self.key_of(&old.entries)) {
                continue;
            }
            let bytes = self.nodes().one(sibling, self.extent(sibling).1)?;
            let mut draft = self.draft(&self.decode(&bytes, sibling, Some(level))?)?;
            *(if is_left { &mut draft.position.right } else { &mut draft.position.left }) =
                neighbour;
            if let Some(edge) = edge {
                draft.edge.clone_from(edge);
            }
            self.overwrite((sibling, draft.entries.len()), &draft)?;
        }
        Ok(Some(parts))
    }

    /// The own key of a node with these entries.
    fn key_of<'e>(&self, entries: &'e [Entry]) -> Option<&'e Key> {
        let outermost = if self.shape.keys_lead() { entries.first() } else { entries.last() };
        outermost.map(|entry| &entry.key)
    }

    /// Writes `draft` as any number of nodes in place of `old`, and returns entries for them.
    fn write_parts(
        &self,
        old: Option<Address>,
        before: &[Entry],
        draft: &Draft,
    ) -> Result<Vec<Entry>> {
        let split = self.split(old.map(|old| (old, before.len())), draft);
        let parts = split.place(self.store, before, &draft.entries)?;
        let mut written = Vec::with_capacity(parts.len());
        for (index, &(child, entries)) in parts.iter().enumerate() {
            let (previous, next) = (parts[..index].last(), parts.get(index + 1));
            let position = BTree1Position {
                level: draft.position.level,
                left: previous.map(|part| part.0).or(draft.position.left),
                right: next.map(|part| part.0).or(draft.position.right),
            };
            let neighbour = if self.shape.keys_lead() { next } else { previous };
            let edge = neighbour.and_then(|part| self.key_of(part.1)).unwrap_or(&draft.edge);
            split.write(self.store, child, |w| {
                encode_node(w, self.shape, position, entries, edge)
            })?;
            written.extend(self.key_of(entries).map(|key| Entry { key: key.clone(), child }));
        }
        Ok(written)
    }

    fn overwrite(&self, old: (Address, usize), draft: &Draft) -> Result<()> {
        self.split(Some(old), draft).write(self.store, old.0, |w| {
            encode_node(w, self.shape, draft.position, &draft.entries, &draft.edge);
        })
    }

    fn split(&self, old: Option<(Address, usize)>, draft: &Draft) -> Split {
        // Chunks may appear one by one, but a link that is renamed must never be missing.
        let (is_last, moves) = (draft.position.right.is_none(), !self.shape.keys_lead());
        Split { old, size: self.node_size(), is_last, moves }
    }
}
