//! Applies a batch of changes to a tree.
//!
//! The nodes that the batch reaches become drafts in memory, which may have any number of records
//! until their parent balances them. Drafts go to new blocks, because a node's counts are in its
//! parent, and the two could not be patched at once.

use std::ops::Range;
use std::sync::Arc;

use h5x_format::Address;
use h5x_format::btree2::{Header, Levels, Node, NodePointer};

use super::{BTree, Compare, Route, Router, Shape};
use crate::store::BlockKind;
use crate::{Error, ErrorKind, Result};

const MAX_NODE_SIZE: u64 = 16 << 20;

/// Given a key's position in the batch and its present record, appends its new record, if any.
pub(crate) trait Change: FnMut(usize, Option<&[u8]>, &mut Vec<u8>) -> Result<()> {}

impl<F: FnMut(usize, Option<&[u8]>, &mut Vec<u8>) -> Result<()>> Change for F {}

#[derive(Default)]
struct Draft {
    records: Vec<u8>,
    /// None in a leaf, else one more than the records.
    children: Vec<Child>,
}

enum Child {
    Stored(NodePointer),
    Draft(Draft),
}

impl BTree<'_> {
    /// Inserts, replaces or removes the records of `count` ascending, distinct keys.
    pub(crate) fn apply(
        &mut self,
        count: usize,
        mut compare: impl Compare,
        mut change: impl Change,
    ) -> Result<()> {
        if self.node_size() > MAX_NODE_SIZE {
            let message = "a version 2 B-tree with nodes of more than 16 MiB cannot be changed";
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        let record_size = self.record_size();
        let levels = self.shape.levels.clone();
        let mut editor = Editor { tree: self, record_size, levels, replaced: Vec::new() };
        let root = match self.shape.header.root {
            Some(root) => editor.edit(root, self.depth(), 0..count, &mut compare, &mut change)?,
            None => {
                let mut records = Vec::with_capacity(count * record_size);
                (0..count).try_for_each(|key| change(key, None, &mut records))?;
                (!records.is_empty()).then(|| Draft { records, children: Vec::new() })
            }
        };
        if let Some(root) = root {
            self.shape = Arc::new(editor.finish(root)?);
        }
        Ok(())
    }
}

struct Editor<'t> {
    tree: &'t BTree<'t>,
    record_size: usize,
    levels: Levels,
    /// The nodes that drafts stand in for.
    replaced: Vec<Address>,
}

impl Editor<'_> {
    /// The stored node with the changes made and its children balanced; `None` if nothing changed.
    fn edit(
        &mut self,
        pointer: NodePointer,
        level: usize,
        keys: Range<usize>,
        compare: &mut impl Compare,
        change: &mut impl Change,
    ) -> Result<Option<Draft>> {
        let (tree, size) = (self.tree, self.record_size);
        let bytes = tree.read_node(pointer, level)?;
        let node = tree.view(&bytes, pointer, level)?;
        let mut draft = Draft { records: Vec::new(), children: stored_children(node)? };
        draft.records.reserve(node.records().len() + size);
        let mut router = Router { node, keys, position: 0 };
        let (mut copied, mut removed) = (0, Vec::new());
        while let Some(route) = router.next(compare)? {
            let (Route::Record { position, .. } | Route::Gap { position, .. }) = route;
            draft.records.extend_from_slice(&node.records()[copied * size..position * size]);
            copied = position;
            match route {
                Route::Record { key, .. } => {
                    let before = draft.records.len();
                    change(key, Some(node.record(position)), &mut draft.records)?;
                    removed
                        .extend((level > 0 && draft.records.len() == before).then_some(position));
                    copied += 1;
                }
                Route::Gap { mut keys, .. } if level == 0 => {
                    keys.try_for_each(|key| change(key, None, &mut draft.records))?;
                }
                Route::Gap { keys, .. } => {
                    let Child::Stored(child) = draft.children[position] else {
                        return Err(tree.corrupt("its records are out of order"));
                    };
                    if let Some(child) = self.edit(child, level - 1, keys, compare, change)? {
                        draft.children[position] = Child::Draft(child);
                    }
                }
            }
        }
        draft.records.extend_from_slice(&node.records()[copied * size..]);
        let is_stored = |child: &Child| matches!(child, Child::Stored(_));
        if draft.records == node.records() && draft.children.iter().all(is_stored) {
            return Ok(None);
        }
        self.replaced.push(pointer.address);
        for position in removed.into_iter().rev() {
            self.join(&mut draft.children, position, &[], level - 1)?;
        }
        self.balance(&mut draft, level)?;
        Ok(Some(draft))
    }

    fn open(&mut self, child: Child, level: usize) -> Result<Draft> {
        let pointer = match child {
            Child::Draft(draft) => return Ok(draft),
            Child::Stored(pointer) => pointer,
        };
        let bytes = self.tree.read_node(pointer, level)?;
        let node = self.tree.view(&bytes, pointer, level)?;
        self.replaced.push(pointer.address);
        Ok(Draft { records: node.records().to_vec(), children: stored_children(node)? })
    }

    /// Makes one node of the two at `position`, which are at `level`, with `separator` between.
    fn join(
        &mut self,
        nodes: &mut Vec<Child>,
        position: usize,
        separator: &[u8],
        level: usize,
    ) -> Result<()> {
        let right = self.open(nodes.remove(position + 1), level)?;
        let mut joined = self.open(nodes.remove(position), level)?;
        let seam = joined.children.len();
        joined.records.extend_from_slice(separator);
        joined.records.extend(right.records);
        joined.children.extend(right.children);
        if level > 0 && separator.is_empty() {
            self.join(&mut joined.children, seam - 1, &[], level - 1)?;
        }
        self.balance(&mut joined, level)?;
        nodes.insert(position, Child::Draft(joined));
        Ok(())
    }

    fn count(&self, child: &Child) -> usize {
        match child {
            Child::Stored(pointer) => pointer.count,
            Child::Draft(draft) => draft.records.len() / self.record_size,
        }
    }

    /// Gives each draft among the children of `parent` a lawful number of records.
    /// Only a sole child may stay too small, until `parent` is itself joined.
    fn balance(&mut self, parent: &mut Draft, parent_level: usize) -> Result<()> {
        let Some(level) = parent_level.checked_sub(1) else { return Ok(()) };
        let (fewest, most) = (self.levels[level].fewest(), self.levels[level].most());
        let mut position = 0;
        while let Some(child) = parent.children.get(position) {
            let (count, is_draft) = (self.count(child), matches!(child, Child::Draft(_)));
            if is_draft && count < fewest && parent.children.len() > 1 {
                position = position.saturating_sub(1);
                self.merge(parent, position, level)?;
            } else if is_draft && count > most {
                // Filling up the left neighbour keeps a tree that grows at its end well packed.
                let left = position.checked_sub(1).map(|left| self.count(&parent.children[left]));
                if left.is_some_and(|left| left * 8 < most * 7) {
                    position -= 1;
                    self.merge(parent, position, level)?;
                }
                position += self.split(parent, position, level)?;
            } else {
                position += 1;
            }
        }
        Ok(())
    }

    /// Joins the two children at `position` around the record between them.
    fn merge(&mut self, parent: &mut Draft, position: usize, level: usize) -> Result<()> {
        let separator = position * self.record_size..(position + 1) * self.record_size;
        self.join(&mut parent.children, position, &parent.records[separator.clone()], level)?;
        parent.records.drain(separator);
        Ok(())
    }

    /// Divides the child at `position` evenly among as few nodes as hold it, and counts them.
    fn split(&mut self, parent: &mut Draft, position: usize, level: usize) -> Result<usize> {
        let (size, most) = (self.record_size, self.levels[level].most());
        if most < 2 {
            let message = "a version 2 B-tree's nodes are too small for its records";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let whole = self.open(parent.children.remove(position), level)?;
        let gaps = whole.records.len() / size + 1;
        let count = gaps.div_ceil(most + 1);
        let (mut records, mut children) = (whole.records.as_slice(), whole.children.into_iter());
        let (mut parts, mut separators) = (Vec::with_capacity(count), Vec::new());
        for part in 0..count {
            let own_gaps = gaps / count + usize::from(part < gaps % count);
            let (own, rest) = records.split_at((own_gaps - 1) * size);
            let (separator, rest) = rest.split_at(size.min(rest.len()));
            let children = children.by_ref().take(own_gaps).collect();
            parts.push(Child::Draft(Draft { records: own.to_vec(), children }));
            separators.extend_from_slice(separator);
            records = rest;
        }
        parent.children.splice(position..position, parts);
        parent.records.splice(position * size..position * size, separators);
        Ok(count)
    }

    /// Gives the tree the depth that `root` calls for, and stores all drafts and the header.
    fn finish(mut self, mut root: Draft) -> Result<Shape> {
        let store = self.tree.store;
        let mut depth = self.tree.shape.header.root.map_or(0, |_| self.tree.depth());
        while root.records.is_empty()
            && let Some(child) = root.children.pop()
        {
            depth -= 1;
            root = self.open(child, depth)?;
        }
        self.levels.truncate(depth + 1);
        while root.records.len() > self.levels[depth].most() * self.record_size {
            self.levels.push(self.levels[depth].parent()?);
            root = Draft { records: Vec::new(), children: vec![Child::Draft(root)] };
            self.split(&mut root, 0, depth)?;
            depth += 1;
        }
        // First, so that new nodes take the places of those that no commit uses.
        self.replaced.iter().try_for_each(|&node| store.free(node, self.tree.node_size()))?;
        let mut buffer = Vec::new();
        let root = (!root.records.is_empty()).then(|| self.write(&root, depth, &mut buffer));
        let root = root.transpose()?;
        if root.is_some_and(|root| root.total > store.widths().max_length()) {
            let message = "an index has more entries than the file's lengths can count";
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        let header = Header { depth: depth as u16, root, ..self.tree.shape.header };
        buffer.clear();
        header.encode(&mut store.writer(&mut buffer));
        store.write(self.tree.address, &buffer)?;
        Ok(Shape { header, levels: self.levels })
    }

    fn write(&self, draft: &Draft, level: usize, buffer: &mut Vec<u8>) -> Result<NodePointer> {
        let mut children = Vec::with_capacity(draft.children.len());
        for child in &draft.children {
            children.push(match child {
                Child::Stored(pointer) => *pointer,
                Child::Draft(child) => self.write(child, level - 1, buffer)?,
            });
        }
        let store = self.tree.store;
        buffer.clear();
        buffer.reserve(self.tree.node_size() as usize);
        Node::encode(&mut store.writer(buffer), &self.levels[level], &draft.records, &children);
        let count = draft.records.len() / self.record_size;
        let total =
            children.iter().fold(count as u64, |sum, child| sum.saturating_add(child.total));
        Ok(NodePointer { address: store.add_final(BlockKind::BTree, buffer)?, count, total })
    }
}

fn stored_children(node: Node<'_>) -> Result<Vec<Child>> {
    let count = if node.is_leaf() { 0 } else { node.count() + 1 };
    (0..count).map(|position| Ok(Child::Stored(node.child(position)?))).collect()
}
