//! The links of a group of the earliest format: a B-tree of symbol table nodes, and a heap of names.

mod survey;
#[cfg(test)]
mod tests;
mod update;
mod usage;

use std::cmp::Ordering;

use h5x_format::{
    Address, BTree1Shape, Charset, Link, LinkTarget, LocalHeapHeader, Symbol, SymbolNode,
    SymbolTable, SymbolTarget,
};

pub(crate) use self::survey::survey;
pub(crate) use self::update::apply;
pub(crate) use self::usage::usage;
use crate::Result;
use crate::btree1::{NodeSize, Targets, Tree, children, partition_point};
use crate::fetch::{Budget, Fetcher};
use crate::heap::local::{HeapView, LocalHeap};
use crate::store::Store;

/// The room for names in a new group's heap.
const FIRST_ROOM: usize = 80;

/// Writes an empty symbol table.
pub(crate) fn create(store: &Store) -> Result<SymbolTable> {
    let btree = Tree::create(store, BTree1Shape::group(store.widths(), store.ranks()))?;
    Ok(SymbolTable { btree, heap: LocalHeap::create_with_room(store, &[], FIRST_ROOM)?.0 })
}

/// The link called `name`.
pub(crate) fn find(store: &Store, table: SymbolTable, name: &[u8]) -> Result<Option<Link>> {
    let table = Table::open(store, table)?;
    let (wanted, mut found) = (Wanted { table: &table, name }, None);
    table.tree.search(&wanted, |leaf, range| {
        for (child, _) in table.tree.route(leaf, &wanted, range)? {
            table.each_node(&[leaf.child(child)?], |_, node| {
                partition_point(0..node.count, |index| {
                    let symbol = node.symbol(index)?;
                    let order = table.heap.compare(name, symbol.name)?;
                    found = found.or(order.is_eq().then_some(symbol));
                    Ok(order.is_gt())
                })
                .map(drop)
            })?;
        }
        Ok(())
    })?;
    found.map(|symbol| link(name, symbol, |offset| table.heap.string(offset))).transpose()
}

/// Hands each link to `visit`, in the order of their names.
pub(crate) fn visit(
    store: &Store,
    table: SymbolTable,
    visit: &mut dyn FnMut(Link) -> Result<()>,
) -> Result<()> {
    let table = Table::open(store, table)?;
    if store.is_remote() {
        table.announce_listing()?;
    }
    let (heap, mut budget) = (table.heap.whole()?, Budget::new(store));
    table.tree.walk(&mut |_, node| {
        if node.position.level > 0 {
            return Ok(());
        }
        table.each_node(&children(node)?, |address, node| {
            budget.spend_node(node.count, table.node_size(address), SymbolNode::NAME, address)?;
            for index in 0..node.count {
                let symbol = node.symbol(index)?;
                let name = heap.string(symbol.name)?;
                let link = link(name, symbol, |offset| Ok(heap.string(offset)?.to_vec()))?;
                budget.spend(text_size(&link), SymbolNode::NAME, address)?;
                visit(link)?;
            }
            Ok(())
        })
    })
}

/// The number of links.
pub(crate) fn count(store: &Store, table: SymbolTable) -> Result<u64> {
    let (table, mut budget, mut count) = (Table::open(store, table)?, Budget::new(store), 0);
    table.tree.walk(&mut |_, node| {
        if node.position.level > 0 {
            return Ok(());
        }
        table.each_node(&children(node)?, |address, node| {
            count += node.count as u64;
            budget.spend_node(node.count, table.node_size(address), SymbolNode::NAME, address)
        })
    })?;
    Ok(count)
}

/// Hands the address and size of each block of the table to `block`.
pub(crate) fn blocks(
    store: &Store,
    table: SymbolTable,
    block: &mut dyn FnMut(Address, u64),
) -> Result<()> {
    LocalHeap::blocks(store, table.heap, block)?;
    let table = Table::open(store, table)?;
    table.tree.blocks(block, |leaf, block| {
        table.each_node(&children(leaf)?, |address, node| {
            node_size(store).owned(store, address, node.count).map(|size| block(address, size))
        })
    })
}

fn node_size(store: &Store) -> NodeSize {
    let (widths, ranks) = (store.widths(), store.ranks());
    let (capacity, full) = (SymbolNode::capacity(ranks), SymbolNode::size(widths, ranks));
    NodeSize { capacity, item: Symbol::size(widths), full }
}

#[inline]
/// What a link takes of the heap, at the least.
fn text_size(link: &Link) -> u64 {
    (link.name.len() + 1 + link.target.value_size()) as u64
}

fn link(name: &[u8], symbol: Symbol, path: impl FnOnce(u64) -> Result<Vec<u8>>) -> Result<Link> {
    let target = match symbol.target {
        SymbolTarget::Hard(address) => LinkTarget::Hard(address),
        SymbolTarget::Soft(offset) => LinkTarget::Soft(path(offset.into())?),
    };
    Ok(Link { name: name.to_vec(), charset: Charset::Ascii, creation_order: None, target })
}

struct Table<'a> {
    tree: Tree<'a>,
    heap: HeapView<'a>,
}

impl<'a> Table<'a> {
    #[inline]
    fn open(store: &'a Store, table: SymbolTable) -> Result<Self> {
        let shape = BTree1Shape::group(store.widths(), store.ranks());
        let heap_size = LocalHeapHeader::size(store.widths()) as u64;
        store.announce([(table.heap, heap_size), (table.btree, shape.node_size() as u64)]);
        let heap = HeapView::open(store, table.heap)?;
        Ok(Self { tree: Tree { store, shape, access: heap.access(), root: table.btree }, heap })
    }

    /// Asks for the names together with the root's children, which saves a round trip.
    fn announce_listing(&self) -> Result<()> {
        let (level, children) =
            self.tree.visit_root(|root| Ok((root.position.level, children(root)?)))?;
        let extent = |child| {
            if level == 0 { (child, self.node_size(child)) } else { self.tree.extent(child) }
        };
        self.tree.store.announce(children.into_iter().map(extent).chain([self.heap.data()]));
        Ok(())
    }

    /// How `name` sorts against a key of the tree.
    #[inline]
    fn compare(&self, name: &[u8], key: &[u8]) -> Result<Ordering> {
        self.heap.compare(name, self.tree.store.reader(key, SymbolNode::NAME, None).length()?)
    }

    #[inline]
    fn node_size(&self, address: Address) -> u64 {
        let store = self.tree.store;
        store.available(address).min(SymbolNode::size(store.widths(), store.ranks()) as u64)
    }

    #[inline]
    fn each_node(
        &self,
        addresses: &[Address],
        mut visit: impl FnMut(Address, &SymbolNode<'_>) -> Result<()>,
    ) -> Result<()> {
        let Tree { store, access, .. } = self.tree;
        Fetcher { store, structure: SymbolNode::NAME, access }.each(
            addresses,
            |&address| (address, self.node_size(address)),
            |&address, bytes| {
                let mut r = store.reader(bytes, SymbolNode::NAME, address);
                visit(address, &SymbolNode::decode(&mut r)?)
            },
        )
    }
}

/// One name to find.
struct Wanted<'a> {
    table: &'a Table<'a>,
    name: &'a [u8],
}

impl Targets for Wanted<'_> {
    fn count(&self) -> usize {
        1
    }

    #[inline]
    fn compare(&self, _: usize, key: &[u8]) -> Result<Ordering> {
        self.table.compare(self.name, key)
    }
}
