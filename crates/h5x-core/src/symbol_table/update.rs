use std::cmp::Ordering;
use std::ops::Range;

use h5x_format::{Address, BTree1Node, LinkTarget, Symbol, SymbolNode, SymbolTable, SymbolTarget};

use super::Table;
use crate::btree1::{Batch, Entry, Key, Split, Targets};
use crate::change::LinkChange;
use crate::heap::local::HeapEdit;
use crate::store::Store;
use crate::{Error, ErrorKind, Result, printable};

/// Sets and removes links, and returns the table to store. It holds only hard and soft links, and
/// keeps neither their character set nor their order of creation.
pub(crate) fn apply(
    store: &Store,
    table: SymbolTable,
    changes: &[LinkChange<'_>],
) -> Result<SymbolTable> {
    if changes.is_empty() {
        return Ok(table);
    }
    let changes = changes.iter().map(Change::new).collect::<Result<Vec<_>>>()?;
    let (heap, table) = (table.heap, Table::open(store, table)?);
    let mut batch = Changes { table: &table, heap: HeapEdit::new(&table.heap)?, changes: &changes };
    let btree = table.tree.apply(&mut batch)?;
    batch.heap.finish().map(|()| SymbolTable { btree, heap })
}

/// A change that a symbol table can hold.
struct Change<'a> {
    name: &'a [u8],
    target: Option<Target<'a>>,
}

#[derive(Clone, Copy)]
enum Target<'a> {
    Hard(Address),
    Soft(&'a [u8]),
}

impl<'a> Change<'a> {
    fn new(change: &LinkChange<'a>) -> Result<Self> {
        let name = change.name;
        let refused = |kind, reason| {
            Err(Error::new(kind, format!("the link \"{}\" {reason}", printable(name))))
        };
        let target = match change.link.map(|link| &link.target) {
            None => None,
            Some(_) if name.is_empty() || name.contains(&0) => {
                return refused(ErrorKind::InvalidArgument, "has an empty name or a NUL in it");
            }
            Some(LinkTarget::Hard(address)) => Some(Target::Hard(*address)),
            Some(LinkTarget::Soft(path)) if path.contains(&0) => {
                return refused(ErrorKind::InvalidArgument, "has a NUL in its path");
            }
            Some(LinkTarget::Soft(path)) => Some(Target::Soft(path)),
            Some(_) => {
                return refused(ErrorKind::Unsupported, "needs a group of HDF5 1.8 or later");
            }
        };
        Ok(Self { name, target })
    }
}

struct Changes<'a> {
    table: &'a Table<'a>,
    heap: HeapEdit<'a>,
    changes: &'a [Change<'a>],
}

impl Changes<'_> {
    /// Makes `changes` in a symbol table node, or in a new one, and returns what replaces it.
    fn update_node(
        &mut self,
        old: Option<Address>,
        changes: Range<usize>,
        is_last: bool,
    ) -> Result<Option<Vec<Entry>>> {
        let store = self.table.tree.store;
        let mut before = Vec::new();
        self.table.each_node(old.as_slice(), |_, node| {
            before = (0..node.count).map(|index| node.symbol(index)).collect::<Result<_, _>>()?;
            Ok(())
        })?;
        let symbols = self.merge(&before, changes)?;
        if symbols == before {
            return Ok(None);
        }
        let old = old.map(|old| (old, before.len()));
        let split = Split { old, size: super::node_size(store), is_last, moves: true };
        let (mut entries, mut key) = (Vec::new(), Vec::new());
        for (child, part) in split.place(store, &before, &symbols)? {
            split.write(store, child, |w| SymbolNode::encode(w, part))?;
            key.clear();
            store.writer(&mut key).length(part.last().map_or(0, |symbol| symbol.name));
            entries.push(Entry { key: Key::from_slice(&key), child });
        }
        Ok(Some(entries))
    }

    fn merge(&mut self, mut before: &[Symbol], changes: Range<usize>) -> Result<Vec<Symbol>> {
        let mut symbols = Vec::with_capacity(before.len() + changes.len());
        for change in &self.changes[changes] {
            let mut replaced = None;
            while let Some((&symbol, rest)) = before.split_first().filter(|_| replaced.is_none()) {
                match self.table.heap.compare(change.name, symbol.name)? {
                    Ordering::Less => break,
                    Ordering::Equal => replaced = Some(symbol),
                    Ordering::Greater => symbols.push(symbol),
                }
                before = rest;
            }
            if let Some(Symbol { target: SymbolTarget::Soft(path), .. }) = replaced {
                self.heap.remove(path.into())?;
            }
            let name = replaced.map(|symbol| symbol.name);
            let Some(target) = change.target else {
                name.map_or(Ok(()), |name| self.heap.remove(name))?;
                continue;
            };
            let name = name.unwrap_or_else(|| self.heap.insert(change.name));
            symbols.push(Symbol { name, target: self.store_target(target)? });
        }
        symbols.extend_from_slice(before);
        Ok(symbols)
    }

    fn store_target(&mut self, target: Target<'_>) -> Result<SymbolTarget> {
        match target {
            Target::Hard(address) => Ok(SymbolTarget::Hard(address)),
            Target::Soft(path) => {
                self.heap.insert(path).try_into().map(SymbolTarget::Soft).map_err(|_| {
                    let message = "a symbol table with 4 GiB of names takes no more soft links";
                    Error::new(ErrorKind::LimitExceeded, message)
                })
            }
        }
    }
}

impl Targets for Changes<'_> {
    fn count(&self) -> usize {
        self.changes.len()
    }

    fn compare(&self, index: usize, key: &[u8]) -> Result<Ordering> {
        self.table.compare(self.changes[index].name, key)
    }
}

impl Batch for Changes<'_> {
    fn update_leaf(&mut self, leaf: &BTree1Node<'_>, changes: Range<usize>) -> Result<Vec<Entry>> {
        let (tree, is_last) = (self.table.tree, leaf.position.right.is_none());
        if leaf.count == 0 {
            return Ok(self.update_node(None, changes, is_last)?.unwrap_or_default());
        }
        tree.splice(leaf, tree.route(leaf, self, changes)?, |index, changes| {
            self.update_node(Some(leaf.child(index)?), changes, is_last && index + 1 == leaf.count)
        })
    }

    /// The outermost edge is the empty string, which is less than any name.
    fn widen(&self, _: &mut Key, _: Range<usize>) -> Result<()> {
        Ok(())
    }
}
