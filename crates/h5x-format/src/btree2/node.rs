use smallvec::SmallVec;

use super::{Header, Parameters};
use crate::{Address, Error, Reader, Result, Widths, Writer, bytes_needed, checksum};

/// The signature, version and kind that open a node.
const PREFIX_SIZE: usize = 6;

/// Where a node is. Its counts are stored here, not in the node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodePointer {
    /// The node.
    pub address: Address,
    /// The records in the node itself.
    pub count: usize,
    /// The records in the node and below it.
    pub total: u64,
}

/// The layout of the nodes at one level of a tree.
#[derive(Clone, Copy, Debug)]
pub struct Level {
    parameters: Parameters,
    widths: Widths,
    /// The most records that fit in a node.
    capacity: usize,
    /// The most records that fit in a node and below it.
    total_capacity: u64,
    /// The widths of a child's two counts; zero for one that is not stored.
    count_width: usize,
    total_width: usize,
}

/// The layouts of a tree's levels, from the leaves up.
pub type Levels = SmallVec<[Level; 4]>;

impl Header {
    /// The layout of each level.
    pub fn levels(&self, widths: Widths) -> Result<Levels> {
        let mut level = Level::leaf(self.parameters, widths)?;
        let mut levels = smallvec::smallvec![level];
        for _ in 0..self.depth {
            level = level.parent()?;
            Levels::push(&mut levels, level);
        }
        Ok(levels)
    }
}

impl Level {
    fn leaf(parameters: Parameters, widths: Widths) -> Result<Self> {
        Self::new(parameters, widths, [0, 0], 0)
    }

    /// The level above this one.
    pub fn parent(&self) -> Result<Self> {
        let width = bytes_needed(self.total_capacity);
        let count_widths = if self.is_leaf() { [width, 0] } else { [self.count_width, width] };
        Self::new(self.parameters, self.widths, count_widths, self.total_capacity)
    }

    fn new(
        parameters: Parameters,
        widths: Widths,
        [count_width, total_width]: [usize; 2],
        child_capacity: u64,
    ) -> Result<Self> {
        let mut level =
            Self { parameters, widths, capacity: 0, total_capacity: 0, count_width, total_width };
        let room = (parameters.node_size as usize).saturating_sub(level.used_size(0));
        let entry_size = level.record_size() + level.pointer_size();
        level.capacity = room.checked_div(entry_size).unwrap_or(0);
        let capacity = level.capacity as u64;
        // Each level at least doubles the total, so this also bounds the depth.
        let total =
            (capacity + 1).checked_mul(child_capacity).and_then(|n| n.checked_add(capacity));
        level.total_capacity =
            total.filter(|_| capacity > 0 && level.record_size() > 0).ok_or_else(|| {
                Error::corrupt(Header::STRUCTURE, "its node size, record size and depth disagree")
            })?;
        Ok(level)
    }

    /// Whether nodes at this level have no children.
    #[inline]
    pub fn is_leaf(&self) -> bool {
        self.count_width == 0
    }

    /// The size of a record.
    #[inline]
    pub fn record_size(&self) -> usize {
        self.parameters.record_size.into()
    }

    #[inline]
    fn pointer_size(&self) -> usize {
        if self.is_leaf() { 0 } else { self.widths.address() + self.count_width + self.total_width }
    }

    /// The most records that fit in a node.
    #[inline]
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// The bytes, checksum included, that a node uses for `count` records.
    #[inline]
    pub fn used_size(&self, count: usize) -> usize {
        let entries = count.saturating_mul(self.record_size() + self.pointer_size());
        entries.saturating_add(PREFIX_SIZE + self.pointer_size() + checksum::SIZE)
    }

    /// The count at which libhdf5 splits a node. It tests for equality, so none may have more.
    pub fn most(&self) -> usize {
        let percent = usize::from(self.parameters.split_percent.min(100));
        (self.capacity * percent / 100).min(u16::MAX.into())
    }

    /// The count at which libhdf5 merges a node. Again none but the root may have fewer.
    pub fn fewest(&self) -> usize {
        let wanted = self.capacity * usize::from(self.parameters.merge_percent) / 100;
        wanted.min(self.most() / 2).max(1)
    }

    fn signature(&self) -> &'static [u8; 4] {
        if self.is_leaf() { b"BTLF" } else { b"BTIN" }
    }
}

/// A view of a leaf or internal node.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    level: &'a Level,
    address: Address,
    count: usize,
    records: &'a [u8],
    children: &'a [u8],
}

impl<'a> Node<'a> {
    /// The structure's name, for errors.
    pub const STRUCTURE: &'static str = "version 2 B-tree node";

    /// Views the node that `pointer` leads to. The caller verifies the checksum.
    #[inline]
    pub fn decode(bytes: &'a [u8], level: &'a Level, pointer: NodePointer) -> Result<Self> {
        let NodePointer { address, count, .. } = pointer;
        let mut r = Reader::new(bytes, level.widths, Self::STRUCTURE).at(address);
        r.signature(level.signature())?;
        r.version(0..=0)?;
        let kind = r.u8()?;
        r.require(kind == level.parameters.kind as u8, "it holds the wrong kind of record")?;
        r.require(count <= level.capacity, "it has more records than fit")?;
        let records = r.bytes(count * level.record_size())?;
        let children = r.bytes((count + 1) * level.pointer_size())?;
        Ok(Self { level, address, count, records, children })
    }

    /// Encodes a whole node from its records, end to end, and its children.
    pub fn encode(w: &mut Writer<'_>, level: &Level, records: &[u8], children: &[NodePointer]) {
        w.bytes(level.signature());
        w.bytes(&[0, level.parameters.kind as u8]);
        w.bytes(records);
        for child in children {
            w.address(child.address);
            w.uint(child.count as u64, level.count_width);
            w.uint(child.total, level.total_width);
        }
        w.checksum();
        w.pad_to(level.parameters.node_size as usize);
    }

    /// The number of records. An internal node has one more child.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    /// Whether the node has no children.
    #[inline]
    pub fn is_leaf(&self) -> bool {
        self.level.is_leaf()
    }

    /// All records, end to end.
    #[inline]
    pub fn records(&self) -> &'a [u8] {
        self.records
    }

    /// The record at `position`, which must be below [`Node::count`].
    #[inline]
    pub fn record(&self, position: usize) -> &'a [u8] {
        let size = self.level.record_size();
        &self.records[position * size..][..size]
    }

    /// The child before the record at `position`, or the last child.
    #[inline]
    pub fn child(&self, position: usize) -> Result<NodePointer> {
        let Level { widths, count_width, total_width, .. } = *self.level;
        let mut r = Reader::new(self.children, widths, Self::STRUCTURE).at(self.address);
        r.skip(position * self.level.pointer_size())?;
        let (address, count) = (r.defined_address()?, r.uint(count_width)?);
        let total = if total_width == 0 { count } else { r.uint(total_width)? };
        Ok(NodePointer { address, count: count as usize, total })
    }
}

#[cfg(test)]
mod tests {
    use super::super::TreeKind;
    use super::*;

    #[test]
    fn a_link_name_index_has_the_capacities_of_libhdf5() {
        let parameters = Parameters::standard(TreeKind::LinkName, 11);
        let levels = Header { parameters, depth: 3, root: None }.levels(Widths::default()).unwrap();
        let limits: Vec<_> = levels.iter().map(|level| (level.fewest(), level.most())).collect();
        assert_eq!(limits, [(18, 45), (9, 24), (8, 22), (8, 22)]);
        assert!(Header { parameters, depth: 40, root: None }.levels(Widths::default()).is_err());
    }
}
