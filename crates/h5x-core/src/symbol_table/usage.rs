//! Measures a symbol table.

use h5x_format::SymbolTable;

use super::{Table, node_size};
use crate::heap::local::LocalHeap;
use crate::store::Store;
use crate::usage::total;
use crate::{IndexUsage, Result};

pub(crate) fn usage(store: &Store, table: SymbolTable) -> Result<IndexUsage> {
    let heap = total(|block| LocalHeap::blocks(store, table.heap, block))?;
    let (tree, mut index) = (Table::open(store, table)?.tree, 0u64);
    tree.walk(&mut |_, node| {
        let symbol_nodes = if node.position.level == 0 { node.count } else { 0 };
        let size = tree.shape.node_size() as u64 + (symbol_nodes * node_size(store).full) as u64;
        index = index.saturating_add(size);
        Ok(())
    })?;
    Ok(IndexUsage { index, heap })
}
