//! Walks a tree that may be damaged.

use std::cmp::Ordering;

use h5x_format::{Address, BTree1Node};

use super::Tree;
use crate::Result;
use crate::check::Severity;
use crate::survey::Survey;

const NAME: &str = BTree1Node::NAME;

/// Knows a tree's keys, and takes its leaves in order.
pub(crate) trait Surveyor {
    fn compare(&self, a: &[u8], b: &[u8]) -> Result<Ordering>;

    fn leaf(&mut self, survey: &mut Survey, address: Address, leaf: &BTree1Node<'_>);

    /// Stands for leaves that cannot be reached.
    fn gap(&mut self, _survey: &mut Survey) {}
}

/// What precedes the next node of a level.
#[derive(Clone, Copy)]
enum Before {
    Nothing,
    Unknown,
    Node { address: Address, right: Option<Address> },
}

struct Walk<'w, 'a> {
    tree: &'w Tree<'a>,
    survey: &'w mut Survey,
    surveyor: &'w mut dyn Surveyor,
    levels: Vec<Before>,
    lacks_siblings: bool,
}

impl Tree<'_> {
    /// Verifies levels, keys and sibling pointers, and hands on each leaf that can be read.
    pub(crate) fn survey(&self, survey: &mut Survey, surveyor: &mut dyn Surveyor) {
        let mut walk =
            Walk { tree: self, survey, surveyor, levels: Vec::new(), lacks_siblings: false };
        walk.descend(Ok(self.root), None);
        for level in 0..walk.levels.len() {
            if let Before::Node { address, right } = walk.levels[level] {
                walk.check_sibling(address, right, None);
            }
        }
        if walk.lacks_siblings {
            let message = format!("the B-tree at address {} lacks sibling pointers", self.root);
            survey.remark(Severity::Warning, message);
        }
    }
}

/// The level that a node must have, and the keys on either side of it in its parent.
type Place<'k> = (u8, [&'k [u8]; 2]);

impl Walk<'_, '_> {
    fn descend(&mut self, address: Result<Address>, place: Option<Place<'_>>) {
        if let Err(error) = address.and_then(|address| self.node(address, place)) {
            self.survey.lose(error);
            self.surveyor.gap(self.survey);
            let skipped = place.map_or(0, |(level, _)| usize::from(level) + 1);
            self.levels.iter_mut().take(skipped).for_each(|level| *level = Before::Unknown);
        }
    }

    fn node(&mut self, address: Address, place: Option<Place<'_>>) -> Result<()> {
        let size = self.tree.extent(address).1;
        let bytes = self.tree.store.read(address, size.max(1), NAME)?;
        let node = self.tree.decode(&bytes, address, place.map(|(level, _)| level))?;
        self.survey.enter(NAME, address)?;
        self.survey.claim(NAME, address, size);
        self.check_siblings(address, &node);
        if node.count == 0 && (place.is_some() || node.position.level > 0) {
            return Err(crate::Error::corrupt(NAME, address, "it has no children"));
        }
        let ordered = self.is_ordered(&node, place.map(|(_, bounds)| bounds));
        if self.survey.verify(ordered) == Some(false) {
            self.survey.damage(NAME, address, "its keys are out of order");
        }
        let Some(below) = node.position.level.checked_sub(1) else {
            self.surveyor.leaf(self.survey, address, &node);
            return Ok(());
        };
        for index in 0..node.count {
            let child = node.child(index).map_err(|error| error.at(address).into());
            self.descend(child, Some((below, [node.key(index), node.key(index + 1)])));
        }
        Ok(())
    }

    /// Whether the children's own keys ascend, and lie where a search from the parent looks.
    fn is_ordered(&self, node: &BTree1Node<'_>, bounds: Option<[&[u8]; 2]>) -> Result<bool> {
        let compare = |a, b| self.surveyor.compare(a, b);
        for index in 0..node.count {
            if compare(node.key(index), node.key(index + 1))?.is_ge() {
                return Ok(false);
            }
        }
        let Some([low, high]) = bounds else { return Ok(true) };
        Ok(if self.tree.shape.keys_lead() {
            compare(low, node.key(0))?.is_le() && compare(node.key(node.count - 1), high)?.is_lt()
        } else {
            compare(low, node.key(1))?.is_lt() && compare(node.key(node.count), high)?.is_le()
        })
    }

    fn check_siblings(&mut self, address: Address, node: &BTree1Node<'_>) {
        let level = usize::from(node.position.level);
        self.levels.resize(self.levels.len().max(level + 1), Before::Nothing);
        let this = Before::Node { address, right: node.position.right };
        match std::mem::replace(&mut self.levels[level], this) {
            Before::Unknown => {}
            Before::Nothing => self.check_sibling(address, node.position.left, None),
            Before::Node { address: left, right } => {
                self.check_sibling(left, right, Some(address));
                self.check_sibling(address, node.position.left, Some(left));
            }
        }
    }

    fn check_sibling(&mut self, node: Address, stored: Option<Address>, actual: Option<Address>) {
        match stored {
            _ if stored == actual => {}
            None => self.lacks_siblings = true,
            Some(_) => self.survey.damage(NAME, node, "a sibling pointer is wrong"),
        }
    }
}
