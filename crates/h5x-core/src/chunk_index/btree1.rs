//! Chunks indexed by a version 1 B-tree, whose leaves hold a key and an address for each.

use std::cmp::Ordering;
use std::ops::Range;

use h5x_format::{Address, BTree1Node, BTree1Shape, ChunkKey, Dims};

use super::survey::{Ascending, Sink};
use super::{ChunkIndex, ChunkRecord, Visitor};
use crate::btree1::{Batch, Entry, Key, Surveyor, Targets, Tree, partition_point};
use crate::fetch::Access;
use crate::survey::Survey;
use crate::{Error, Result};

fn shape(index: &ChunkIndex<'_>) -> BTree1Shape {
    BTree1Shape::chunks(index.store.widths(), index.store.ranks(), index.rank())
}

pub(super) fn tree<'a>(index: &ChunkIndex<'a>, root: Address) -> Tree<'a> {
    Tree { store: index.store, shape: shape(index), access: Access::Scattered, root }
}

#[inline]
fn record(leaf: &BTree1Node<'_>, position: usize) -> Result<ChunkRecord> {
    let ChunkKey { size, filter_mask, .. } = ChunkKey::decode(leaf.key(position))?;
    Ok(ChunkRecord { address: leaf.child(position)?, size: size.into(), filter_mask })
}

pub(super) fn lookup(
    index: &ChunkIndex<'_>,
    root: Address,
    cells: &[u64],
    records: &mut [Option<ChunkRecord>],
) -> Result<()> {
    let cells = Cells { chunk_shape: &index.layout.shape, cells };
    tree(index, root).search(&cells, |leaf, range| {
        let mut next = 0;
        for target in range {
            let found;
            (next, found) = cells.find(target, leaf, next)?;
            if found {
                records[target] = Some(record(leaf, next)?);
                next += 1;
            }
        }
        Ok(())
    })
}

pub(super) fn visit(index: &ChunkIndex<'_>, root: Address, visit: Visitor<'_>) -> Result<()> {
    let mut cell = Dims::new();
    tree(index, root).walk(&mut |address, node| {
        for position in (0..node.count).take_while(|_| node.position.level == 0) {
            decode_cell(index, address, node.key(position), &mut cell)?;
            visit(&cell, record(node, position)?)?;
        }
        Ok(())
    })
}

/// Sets `cell` from a key of the leaf at `address`.
#[inline]
fn decode_cell(
    index: &ChunkIndex<'_>,
    address: Address,
    key: &[u8],
    cell: &mut Dims,
) -> Result<()> {
    cell.clear();
    for (offset, &dim) in ChunkKey::decode(key)?.offsets().zip(&index.layout.shape) {
        if !offset.is_multiple_of(dim) {
            let detail = "a chunk does not start on the grid";
            return Err(Error::corrupt(BTree1Node::NAME, address, detail));
        }
        cell.push(offset / dim);
    }
    Ok(())
}

pub(super) fn survey(index: &ChunkIndex<'_>, root: Address, survey: &mut Survey, sink: Sink<'_>) {
    tree(index, root).survey(survey, &mut Leaves { index, sink, order: Ascending::default() });
}

struct Leaves<'a, 's> {
    index: &'a ChunkIndex<'a>,
    sink: Sink<'s>,
    order: Ascending,
}

impl Leaves<'_, '_> {
    /// No checksum tells which of two keys that are out of order is wrong, so neither is trusted.
    fn chunk(
        &mut self,
        address: Address,
        leaf: &BTree1Node<'_>,
        at: usize,
    ) -> Result<(Dims, ChunkRecord)> {
        let mut cell = Dims::new();
        decode_cell(self.index, address, leaf.key(at), &mut cell)?;
        let ascends = |at| self.compare(leaf.key(at), leaf.key(at + 1)).map(Ordering::is_lt);
        if !((at == 0 || ascends(at - 1)?) && ascends(at)? && self.order.accept(&cell)) {
            return Err(Error::corrupt(BTree1Node::NAME, address, "a chunk is out of order"));
        }
        Ok((cell, record(leaf, at)?))
    }
}

impl Surveyor for Leaves<'_, '_> {
    fn compare(&self, a: &[u8], b: &[u8]) -> Result<Ordering> {
        Ok(ChunkKey::decode(a)?.compare(&ChunkKey::decode(b)?))
    }

    fn leaf(&mut self, survey: &mut Survey, address: Address, leaf: &BTree1Node<'_>) {
        for position in 0..leaf.count {
            let chunk = survey.read(self.chunk(address, leaf, position));
            (self.sink)(survey, chunk.as_ref().map(|(cell, record)| (&cell[..], *record)));
        }
    }

    fn gap(&mut self, survey: &mut Survey) {
        (self.sink)(survey, None);
    }
}

pub(super) fn apply(
    index: &ChunkIndex<'_>,
    cells: &[u64],
    records: &[Option<ChunkRecord>],
) -> Result<Address> {
    let create = || Tree::create(index.store, shape(index));
    let tree = tree(index, index.layout.address.map_or_else(create, Ok)?);
    let cells = Cells { chunk_shape: &index.layout.shape, cells };
    tree.apply(&mut Changes { tree, element_size: index.layout.element_size, cells, records })
}

pub(super) fn blocks(
    index: &ChunkIndex<'_>,
    root: Address,
    block: &mut dyn FnMut(Address, u64),
) -> Result<()> {
    tree(index, root).blocks(block, |_, _| Ok(()))
}

struct Cells<'a> {
    chunk_shape: &'a [u64],
    cells: &'a [u64],
}

impl Cells<'_> {
    /// The coordinates of the first element of cell number `index`.
    #[inline]
    fn offsets(&self, index: usize) -> impl Iterator<Item = u64> {
        let cell = &self.cells[index * self.chunk_shape.len()..];
        cell.iter().zip(self.chunk_shape).map(|(cell, &dim)| cell.saturating_mul(dim))
    }

    /// Where cell number `index` belongs in `leaf`, from `start` on, and whether it is there.
    #[inline]
    fn find(&self, index: usize, leaf: &BTree1Node<'_>, start: usize) -> Result<(usize, bool)> {
        let compare = |position| self.compare(index, leaf.key(position));
        // In a dense batch, each cell is the one after the last.
        if start < leaf.count && compare(start)?.is_eq() {
            return Ok((start, true));
        }
        let position = partition_point(start..leaf.count, |at| Ok(compare(at)?.is_gt()))?;
        Ok((position, position < leaf.count && compare(position)?.is_eq()))
    }
}

impl Targets for Cells<'_> {
    fn count(&self) -> usize {
        self.cells.len() / self.chunk_shape.len()
    }

    #[inline]
    fn compare(&self, index: usize, key: &[u8]) -> Result<Ordering> {
        let mut pairs = self.offsets(index).zip(ChunkKey::decode(key)?.offsets());
        Ok(pairs.find(|(a, b)| a != b).map_or(Ordering::Equal, |(a, b)| a.cmp(&b)))
    }
}

struct Changes<'a> {
    tree: Tree<'a>,
    element_size: u32,
    cells: Cells<'a>,
    records: &'a [Option<ChunkRecord>],
}

impl Targets for Changes<'_> {
    fn count(&self) -> usize {
        self.records.len()
    }

    fn compare(&self, index: usize, key: &[u8]) -> Result<Ordering> {
        self.cells.compare(index, key)
    }
}

impl Batch for Changes<'_> {
    fn update_leaf(&mut self, leaf: &BTree1Node<'_>, changes: Range<usize>) -> Result<Vec<Entry>> {
        let mut entries = Vec::with_capacity(leaf.count + changes.len());
        let (mut next, mut key) = (0, Vec::new());
        let keep = |entries: &mut Vec<Entry>, mut positions: Range<usize>| {
            positions.try_for_each(|at| self.tree.entry(leaf, at).map(|entry| entries.push(entry)))
        };
        for change in changes {
            let (position, found) = self.cells.find(change, leaf, next)?;
            keep(&mut entries, next..position)?;
            next = position + usize::from(found);
            if let Some(ChunkRecord { address, size, filter_mask }) = self.records[change] {
                key.clear();
                let w = &mut self.tree.store.writer(&mut key);
                ChunkKey::encode(w, size as u32, filter_mask, self.cells.offsets(change), 0);
                entries.push(Entry { key: Key::from_slice(&key), child: address });
            }
        }
        keep(&mut entries, next..leaf.count)?;
        Ok(entries)
    }

    fn widen(&self, edge: &mut Key, mut changes: Range<usize>) -> Result<()> {
        if let Some(last) = changes.rfind(|&change| self.records[change].is_some())
            && self.compare(last, edge)?.is_ge()
        {
            let offsets = self.cells.offsets(last);
            let key =
                self.tree.store.encode(|w| ChunkKey::encode(w, 0, 0, offsets, self.element_size));
            *edge = Key::from_slice(&key);
        }
        Ok(())
    }
}
