//! Version 2 B-trees of any kind. Records are bytes, which the caller compares and encodes.

mod edit;
mod survey;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use h5x_format::Address;
use h5x_format::btree2::{Header, Levels, Node, NodePointer, Parameters, TreeKind};
use smallvec::SmallVec;

use crate::fetch::{Access, Block, Budget, Fetcher};
use crate::store::{BlockKind, Store};
use crate::{Error, Result};

/// How the key at a position of a sorted batch compares with a record.
pub(crate) trait Compare: FnMut(usize, &[u8]) -> Result<Ordering> {}

impl<F: FnMut(usize, &[u8]) -> Result<Ordering>> Compare for F {}

/// An open tree.
pub(crate) struct BTree<'a> {
    store: &'a Store,
    address: Address,
    shape: Arc<Shape>,
}

struct Shape {
    header: Header,
    levels: Levels,
}

impl<'a> BTree<'a> {
    /// Stores an empty tree.
    pub(crate) fn create(store: &Store, parameters: Parameters) -> Result<Address> {
        let header = Header { parameters, depth: 0, root: None };
        store.add(BlockKind::BTree, &store.encode(|w| header.encode(w)))
    }

    pub(crate) fn open(store: &'a Store, address: Address, kind: TreeKind) -> Result<Self> {
        let load = || {
            let size = Header::size(store.widths()) as u64;
            let bytes = store.read(address, size, Header::STRUCTURE)?;
            let header =
                Header::decode(&mut store.reader(&bytes, Header::STRUCTURE, address), kind)?;
            let levels = header.levels(store.widths()).map_err(|error| error.at(address))?;
            Ok(Shape { header, levels })
        };
        let shape = store.cached(address, size_of::<Shape>() as u64, || {
            load().or_else(|error| store.retry(error, load))
        })?;
        let tree = Self { store, address, shape };
        if tree.shape.header.parameters.kind != kind {
            return Err(tree.corrupt("it holds the wrong kind of record"));
        }
        Ok(tree)
    }

    /// Opens a tree whose records must have `record_size` bytes.
    pub(crate) fn open_sized(
        store: &'a Store,
        address: Address,
        kind: TreeKind,
        record_size: usize,
    ) -> Result<Self> {
        let tree = Self::open(store, address, kind)?;
        if tree.record_size() != record_size {
            return Err(tree.corrupt("its records have the wrong size"));
        }
        Ok(tree)
    }

    /// An error saying that this tree is damaged.
    pub(crate) fn corrupt(&self, detail: &'static str) -> Error {
        Error::corrupt("version 2 B-tree", self.address, detail)
    }

    pub(crate) fn address(&self) -> Address {
        self.address
    }

    /// The number of records, as the header claims it.
    pub(crate) fn count(&self) -> u64 {
        self.shape.header.root.map_or(0, |root| root.total)
    }

    pub(crate) fn record_size(&self) -> usize {
        self.shape.header.parameters.record_size.into()
    }

    fn node_size(&self) -> u64 {
        self.shape.header.parameters.node_size.into()
    }

    fn depth(&self) -> usize {
        self.shape.header.depth.into()
    }

    fn fetcher(&self) -> Fetcher<'a> {
        Fetcher { store: self.store, structure: Node::STRUCTURE, access: Access::Checksummed }
    }

    /// The address and size of the used part of a node.
    #[inline]
    fn extent(&self, pointer: NodePointer, level: usize) -> (Address, u64) {
        (pointer.address, self.shape.levels[level].used_size(pointer.count) as u64)
    }

    fn read_node(&self, pointer: NodePointer, level: usize) -> Result<Block<'a>> {
        let (address, size) = self.extent(pointer, level);
        self.fetcher().one(address, size)
    }

    #[inline]
    fn view<'b>(&'b self, bytes: &'b [u8], pointer: NodePointer, level: usize) -> Result<Node<'b>> {
        Ok(Node::decode(bytes, &self.shape.levels[level], pointer)?)
    }

    /// Looks up `count` ascending keys in one descent. Calls `found`, in any order, for each that
    /// has a record.
    pub(crate) fn find(
        &self,
        count: usize,
        mut compare: impl Compare,
        mut found: impl FnMut(usize, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let Some(root) = self.shape.header.root else { return Ok(()) };
        self.find_in(&[(root, 0..count)], self.depth(), &mut compare, &mut found)
    }

    fn find_in(
        &self,
        nodes: &[(NodePointer, Range<usize>)],
        level: usize,
        compare: &mut impl Compare,
        found: &mut impl FnMut(usize, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let extent = |(pointer, _): &_| self.extent(*pointer, level);
        self.fetcher().each(nodes, extent, |(pointer, keys), bytes| {
            let node = self.view(bytes, *pointer, level)?;
            let mut router = Router { node, keys: keys.clone(), position: 0 };
            let mut children = SmallVec::<[_; 1]>::new();
            while let Some(route) = router.next(compare)? {
                match route {
                    Route::Record { key, position } => found(key, node.record(position))?,
                    Route::Gap { .. } if level == 0 => {}
                    Route::Gap { keys, position } => children.push((node.child(position)?, keys)),
                }
            }
            if level == 0 { Ok(()) } else { self.find_in(&children, level - 1, compare, found) }
        })
    }

    /// Calls `visit` with runs of records, end to end, in ascending order.
    pub(crate) fn visit(&self, visit: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        self.walk(&mut Walk {
            budget: Budget::new(self.store),
            node: &mut |_| {},
            records: Some(visit),
        })
    }

    /// All records, end to end, in ascending order.
    pub(crate) fn records(&self) -> Result<Vec<u8>> {
        let claimed = self.count().saturating_mul(self.record_size() as u64);
        let mut records = Vec::with_capacity(claimed.min(1 << 16) as usize);
        self.visit(&mut |run| {
            records.extend_from_slice(run);
            Ok(())
        })?;
        Ok(records)
    }

    /// Lists every block of the tree.
    pub(crate) fn blocks(&self, block: &mut dyn FnMut(Address, u64)) -> Result<()> {
        block(self.address, Header::size(self.store.widths()) as u64);
        let node = &mut |address| block(address, self.node_size());
        self.walk(&mut Walk { budget: Budget::new(self.store), node, records: None })
    }

    /// Frees every block of the tree.
    pub(crate) fn delete(self) -> Result<()> {
        self.store.free_all(|block| self.blocks(block))
    }

    fn walk(&self, walk: &mut Walk<'_, '_>) -> Result<()> {
        let Some(root) = self.shape.header.root else { return Ok(()) };
        self.walk_nodes(&[(root, &[])], self.depth(), walk)
    }

    /// Walks below each of `nodes`, which come with the record that follows them in their parent.
    fn walk_nodes(
        &self,
        nodes: &[(NodePointer, &[u8])],
        level: usize,
        walk: &mut Walk<'_, '_>,
    ) -> Result<()> {
        for &(pointer, _) in nodes {
            let (address, used) = self.extent(pointer, level);
            walk.budget.spend(used, Node::STRUCTURE, address)?;
            (walk.node)(address);
        }
        if level == 0 && walk.records.is_none() {
            return Ok(());
        }
        let extent = |(pointer, _): &_| self.extent(*pointer, level);
        self.fetcher().each(nodes, extent, |&(pointer, next_record), bytes| {
            let node = self.view(bytes, pointer, level)?;
            if level == 0 {
                walk.emit(node.records())?;
            } else {
                let records = node.records().chunks(self.record_size()).chain([&[][..]]);
                let children =
                    records.enumerate().map(|(at, record)| Ok((node.child(at)?, record)));
                self.walk_nodes(&children.collect::<Result<Vec<_>>>()?, level - 1, walk)?;
            }
            walk.emit(next_record)
        })
    }
}

type RecordVisitor<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

struct Walk<'n, 'r> {
    budget: Budget,
    node: &'n mut dyn FnMut(Address),
    /// Without it, leaves are not read.
    records: Option<RecordVisitor<'r>>,
}

impl Walk<'_, '_> {
    fn emit(&mut self, records: &[u8]) -> Result<()> {
        self.records.as_mut().map_or(Ok(()), |visit| visit(records))
    }
}

/// Where keys belong in a node.
enum Route {
    /// The key equals the record at `position`.
    Record { key: usize, position: usize },
    /// The keys lie just before the record at `position`, or after the last.
    Gap { keys: Range<usize>, position: usize },
}

/// Divides ascending keys among a node's records and the gaps between them.
struct Router<'a> {
    node: Node<'a>,
    keys: Range<usize>,
    position: usize,
}

impl Router<'_> {
    #[inline]
    fn next(&mut self, compare: &mut impl Compare) -> Result<Option<Route>> {
        let Some(key) = self.keys.next() else { return Ok(None) };
        let (mut low, mut high) = (self.position, self.node.count());
        // In a dense batch, the next key is most often the next record.
        let mut probe = if self.keys.is_empty() { low.midpoint(high) } else { low };
        while low < high {
            match compare(key, self.node.record(probe))? {
                Ordering::Less => high = probe,
                Ordering::Greater => low = probe + 1,
                Ordering::Equal => {
                    self.position = probe + 1;
                    return Ok(Some(Route::Record { key, position: probe }));
                }
            }
            probe = low.midpoint(high);
        }
        self.position = low;
        self.keys.start = self.end_of_gap(compare)?;
        Ok(Some(Route::Gap { keys: key..self.keys.start, position: low }))
    }

    /// The first remaining key that is not below the record at the current position.
    #[inline]
    fn end_of_gap(&self, compare: &mut impl Compare) -> Result<usize> {
        let Range { start: mut low, end: mut high } = self.keys;
        if self.position == self.node.count() {
            return Ok(high);
        }
        let mut probe = low;
        while low < high {
            match compare(probe, self.node.record(self.position))? {
                Ordering::Less => low = probe + 1,
                _ => high = probe,
            }
            probe = low.midpoint(high);
        }
        Ok(low)
    }
}
