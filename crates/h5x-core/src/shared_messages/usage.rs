//! Measures the table of shared messages.

use h5x_format::shared_table::{IndexHeader, Record};

use super::SharedMessages;
use super::index::open_tree;
use crate::heap::fractal::FractalHeap;
use crate::store::Store;
use crate::usage::total;
use crate::{IndexUsage, Result};

impl SharedMessages {
    /// The bytes of the table, and those of its indexes and their heaps.
    pub(crate) fn usage(&self, store: &Store) -> Result<(u64, IndexUsage)> {
        let mut usage = IndexUsage::default();
        for (options, index) in &self.indexes {
            let index = index.read();
            let of_tree = |tree| total(|block| open_tree(store, tree)?.blocks(block));
            let of_heap =
                |heap| total(|block| FractalHeap::open(store, heap)?.blocks(store, block));
            usage += IndexUsage {
                index: if index.header.is_btree {
                    index.tree().map_or(Ok(0), of_tree)?
                } else {
                    Record::list_size(options.list_max, store.widths())
                },
                heap: index.header.heap.map_or(Ok(0), of_heap)?,
            };
        }
        let table = |_| IndexHeader::table_size(self.indexes.len(), store.widths());
        Ok((self.address.map_or(0, table), usage))
    }
}
