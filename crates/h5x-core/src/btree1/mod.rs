//! Version 1 B-trees. Keys are opaque bytes here: groups and chunk indexes say how they compare.

#[cfg(test)]
mod invariants;
mod split;
mod survey;
mod update;

use std::cmp::Ordering;
use std::ops::Range;

use h5x_format::{Address, BTree1Node, BTree1Shape};
use smallvec::{SmallVec, smallvec};

pub(crate) use self::split::{NodeSize, Split};
pub(crate) use self::survey::Surveyor;
pub(crate) use self::update::{Batch, Entry, Key};
use crate::fetch::{Access, Budget, Fetcher};
use crate::store::Store;
use crate::{Error, Result};

/// Things to find in a tree, in ascending order.
pub(crate) trait Targets {
    fn count(&self) -> usize;

    /// How target number `index` sorts against `key`.
    fn compare(&self, index: usize, key: &[u8]) -> Result<Ordering>;
}

/// Children of a node, by position, each with the targets that belong below it.
pub(crate) type Routes = SmallVec<[(usize, Range<usize>); 1]>;

/// The first of `range` for which `is_before` is false; it must be false for all that follow.
#[inline]
pub(crate) fn partition_point(
    range: Range<usize>,
    mut is_before: impl FnMut(usize) -> Result<bool>,
) -> Result<usize> {
    let Range { mut start, mut end } = range;
    while start < end {
        let middle = start.midpoint(end);
        if is_before(middle)? {
            start = middle + 1;
        } else {
            end = middle;
        }
    }
    Ok(start)
}

/// One tree of a file.
#[derive(Clone, Copy)]
pub(crate) struct Tree<'a> {
    pub store: &'a Store,
    pub shape: BTree1Shape,
    pub access: Access,
    pub root: Address,
}

impl<'a> Tree<'a> {
    fn nodes(&self) -> Fetcher<'a> {
        Fetcher { store: self.store, structure: BTree1Node::NAME, access: self.access }
    }

    fn node_size(&self) -> NodeSize {
        let shape = self.shape;
        NodeSize { capacity: shape.capacity, item: shape.stride(), full: shape.node_size() }
    }

    /// Some writers leave out the unused part of a node that ends the file.
    #[inline]
    pub(crate) fn extent(&self, address: Address) -> (Address, u64) {
        (address, self.store.available(address).min(self.shape.node_size() as u64))
    }

    /// Decodes the root, or a node that must be at `level`.
    #[inline]
    fn decode<'b>(
        &self,
        bytes: &'b [u8],
        address: Address,
        level: Option<u8>,
    ) -> Result<BTree1Node<'b>> {
        let mut r = self.store.reader(bytes, BTree1Node::NAME, address);
        let node = BTree1Node::decode(&mut r, self.shape)?;
        if level.is_some_and(|level| level != node.position.level) {
            return Err(Error::corrupt(BTree1Node::NAME, address, "it is at the wrong level"));
        }
        Ok(node)
    }

    /// Divides `targets` among the children of `node`. Only the children's own keys count, so the
    /// outermost children take what lies beyond the node.
    #[inline]
    pub(crate) fn route(
        &self,
        node: &BTree1Node<'_>,
        targets: &impl Targets,
        mut range: Range<usize>,
    ) -> Result<Routes> {
        let is_past = |target, key| {
            let order = targets.compare(target, node.key(key))?;
            Ok(if self.shape.keys_lead() { order.is_ge() } else { order.is_gt() })
        };
        let (mut routes, mut next) = (Routes::new(), 0);
        while !range.is_empty() && next < node.count {
            next = partition_point(next + 1..node.count, |key| is_past(range.start, key))?;
            let mut end = range.end;
            if next < node.count {
                end = partition_point(range.start + 1..end, |target| Ok(!is_past(target, next)?))?;
            }
            routes.push((next - 1, range.start..end));
            range.start = end;
        }
        Ok(routes)
    }

    /// Descends a level at a time, and hands each leaf that targets belong in to `found`.
    #[inline]
    pub(crate) fn search(
        &self,
        targets: &impl Targets,
        mut found: impl FnMut(&BTree1Node<'_>, Range<usize>) -> Result<()>,
    ) -> Result<()> {
        let mut nodes: SmallVec<[_; 1]> = smallvec![(self.root, 0..targets.count())];
        let mut level = None;
        while !nodes.is_empty() {
            let (mut children, expected) = (SmallVec::new(), level);
            self.nodes().each(
                &nodes,
                |(address, _)| self.extent(*address),
                |(address, range), bytes| {
                    let node = self.decode(bytes, *address, expected)?;
                    level = node.position.level.checked_sub(1);
                    if level.is_none() {
                        return found(&node, range.clone());
                    }
                    for (child, range) in self.route(&node, targets, range.clone())? {
                        children.push((node.child(child)?, range));
                    }
                    Ok(())
                },
            )?;
            nodes = children;
        }
        Ok(())
    }

    pub(crate) fn visit_root<T>(
        &self,
        visit: impl FnOnce(&BTree1Node<'_>) -> Result<T>,
    ) -> Result<T> {
        let (address, size) = self.extent(self.root);
        visit(&self.decode(&self.nodes().one(address, size)?, address, None)?)
    }

    /// Hands every node to `visit`: parents before their children, and leaves in order.
    pub(crate) fn walk(
        &self,
        visit: &mut dyn FnMut(Address, &BTree1Node<'_>) -> Result<()>,
    ) -> Result<()> {
        self.walk_below(&[self.root], None, &mut Budget::new(self.store), visit)
    }

    fn walk_below(
        &self,
        nodes: &[Address],
        level: Option<u8>,
        budget: &mut Budget,
        visit: &mut dyn FnMut(Address, &BTree1Node<'_>) -> Result<()>,
    ) -> Result<()> {
        self.nodes().each(
            nodes,
            |address| self.extent(*address),
            |&address, bytes| {
                let node = self.decode(bytes, address, level)?;
                let used = (node.count + 1) * self.shape.key_size;
                budget.spend_node(used, bytes.len() as u64, BTree1Node::NAME, address)?;
                visit(address, &node)?;
                match node.position.level.checked_sub(1) {
                    None => Ok(()),
                    below => self.walk_below(&children(&node)?, below, budget, visit),
                }
            },
        )
    }

    /// Hands the address and size of every node to `block`, and each leaf to `leaf`.
    pub(crate) fn blocks(
        &self,
        block: &mut dyn FnMut(Address, u64),
        mut leaf: impl FnMut(&BTree1Node<'_>, &mut dyn FnMut(Address, u64)) -> Result<()>,
    ) -> Result<()> {
        self.walk(&mut |address, node| {
            block(address, self.node_size().owned(self.store, address, node.count)?);
            if node.position.level == 0 { leaf(node, block) } else { Ok(()) }
        })
    }
}

/// The addresses of the children of `node`.
pub(crate) fn children(node: &BTree1Node<'_>) -> Result<SmallVec<[Address; 32]>> {
    (0..node.count).map(|index| Ok(node.child(index)?)).collect()
}
