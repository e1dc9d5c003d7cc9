//! The tree of indirect blocks that leads to a heap's direct blocks.

use std::sync::Arc;

use h5x_format::Address;
use h5x_format::fractal_heap::{Header, IndirectBlock, Piece, Slot};

use super::FractalHeap;
use crate::Result;
use crate::store::{BlockKind, Store};

/// The first offset of a direct block, and where it is now, unless it is gone.
pub(super) type BlockChange = (u64, Option<Piece>);

/// An indirect block and its number of rows.
type Table = (Address, u32);

impl FractalHeap {
    fn root_table(&self) -> Option<Table> {
        let Header { root, root_rows, .. } = *self.header();
        root.filter(|_| root_rows > 0).map(|root| (root.address, root_rows))
    }

    pub(super) fn table_size(&self, store: &Store, rows: u32) -> u64 {
        IndirectBlock::size(self.header(), store.widths(), rows)
    }

    pub(super) fn indirect(
        &self,
        store: &Store,
        table: Table,
        start: u64,
    ) -> Result<Arc<IndirectBlock>> {
        let (address, rows) = table;
        let entries = self.header().table.entries(rows);
        let block = store.cached(address, (entries * size_of::<Option<Piece>>()) as u64, || {
            let bytes =
                store.read(address, self.table_size(store, rows), IndirectBlock::STRUCTURE)?;
            let mut r = store.reader(&bytes, IndirectBlock::STRUCTURE, address);
            Ok(IndirectBlock::decode(&mut r, self.header(), start, rows)?)
        })?;
        if block.start != start || block.entries.len() != entries {
            return Err(self.corrupt("an indirect block has two places"));
        }
        Ok(block)
    }

    /// The direct block that covers `offset`, if it exists.
    pub(super) fn direct_block_at(
        &self,
        store: &Store,
        offset: u64,
    ) -> Result<Option<(Slot, Piece)>> {
        let Header { table, root, root_rows, .. } = *self.header();
        let Some(mut piece) = root else { return Ok(None) };
        let mut slot = Slot { rows: root_rows, ..table.slot(0, 0) };
        if root_rows == 0 && offset >= slot.size {
            return Ok(None);
        }
        while slot.rows > 0 {
            let block = self.indirect(store, (piece.address, slot.rows), slot.start)?;
            slot = table.slot_at(slot.start, offset);
            let Some(&Some(child)) = block.entries.get(slot.entry) else { return Ok(None) };
            piece = child;
        }
        Ok(Some((slot, piece)))
    }

    pub(super) fn table_blocks(
        &self,
        store: &Store,
        block: &mut dyn FnMut(Address, u64),
    ) -> Result<()> {
        if let Some(root) = self.root_table() {
            return self.blocks_below(store, root, 0, block);
        }
        self.header().root.into_iter().for_each(|root| block(root.address, root.stored_size));
        Ok(())
    }

    // No block is met twice, since each records its own first offset.
    fn blocks_below(
        &self,
        store: &Store,
        table: Table,
        start: u64,
        block: &mut dyn FnMut(Address, u64),
    ) -> Result<()> {
        block(table.0, self.table_size(store, table.1));
        for (entry, piece) in self.indirect(store, table, start)?.entries.iter().enumerate() {
            let (Some(piece), slot) = (piece, self.header().table.slot(start, entry)) else {
                continue;
            };
            match slot.rows {
                0 => block(piece.address, piece.stored_size),
                rows => self.blocks_below(store, (piece.address, rows), slot.start, block)?,
            }
        }
        Ok(())
    }

    /// Stores ascending `changes` in the indirect blocks, and notes the new root in `header`.
    pub(super) fn update_table(
        &self,
        store: &Store,
        changes: &[BlockChange],
        header: &mut Header,
    ) -> Result<()> {
        let Some(&(last_offset, _)) = changes.last() else { return Ok(()) };
        let (table, old) = (header.table, self.root_table());
        let mut root = match old {
            Some(old) => IndirectBlock::clone(&*self.indirect(store, old, 0)?),
            None => IndirectBlock { start: 0, entries: vec![header.root] },
        };
        let rows = header.root_rows.max(table.rows_to_reach(last_offset));
        root.entries.resize(table.entries(rows), None);
        self.update_entries(store, &mut root, changes)?;

        // As in libhdf5, the first block alone needs no table, and a root grows by doubling.
        let first = root.entries[0];
        let last = root.entries.iter().rposition(Option::is_some).unwrap_or(0);
        let needed = table.rows_to_reach(table.slot(0, last).start);
        let rows = if last == 0 { 0 } else { needed.next_power_of_two().min(table.max_rows()) };
        root.entries.resize(table.entries(rows), None);
        header.next_block_offset = self.end_of_blocks(store, &root)?;
        header.root = self.write_table(store, old, &root, rows)?.or(first);
        header.root_rows = rows;
        let direct_size = first.map_or(0, |_| table.row_size(0));
        header.managed_space = table.span(rows).max(direct_size);
        Ok(())
    }

    fn update_entries(
        &self,
        store: &Store,
        block: &mut IndirectBlock,
        changes: &[BlockChange],
    ) -> Result<()> {
        let (table, start) = (self.header().table, block.start);
        for changes in
            changes.chunk_by(|a, b| table.slot_at(start, a.0) == table.slot_at(start, b.0))
        {
            let slot = table.slot_at(start, changes[0].0);
            let entry = &mut block.entries[slot.entry];
            if slot.rows == 0 {
                *entry = changes[0].1;
                continue;
            }
            let old = entry.map(|piece| (piece.address, slot.rows));
            let mut child = match old {
                Some(old) => IndirectBlock::clone(&*self.indirect(store, old, slot.start)?),
                None => IndirectBlock {
                    start: slot.start,
                    entries: vec![None; table.entries(slot.rows)],
                },
            };
            self.update_entries(store, &mut child, changes)?;
            *entry = self.write_table(store, old, &child, slot.rows)?;
        }
        Ok(())
    }

    /// Stores `block` instead of `old`, unless it has no children.
    fn write_table(
        &self,
        store: &Store,
        old: Option<Table>,
        block: &IndirectBlock,
        rows: u32,
    ) -> Result<Option<Piece>> {
        let is_empty = block.entries.iter().all(Option::is_none);
        let kept = old.filter(|old| old.1 == rows && !is_empty).map(|old| old.0);
        if let (Some((address, rows)), None) = (old, kept) {
            store.free(address, self.table_size(store, rows))?;
        }
        if is_empty {
            return Ok(None);
        }
        let bytes = store.encode(|w| block.encode(w, self.header(), self.0.address));
        let stored_size = bytes.len() as u64;
        let address =
            kept.map_or_else(|| store.allocate(BlockKind::ObjectHeader, stored_size), Ok)?;
        store.write(address, &bytes)?;
        Ok(Some(Piece { address, stored_size, filter_mask: 0 }))
    }

    /// The offset at which the last direct block below `block` ends.
    fn end_of_blocks(&self, store: &Store, block: &IndirectBlock) -> Result<u64> {
        let mut children = block.entries.iter().enumerate().rev();
        let last = children.find_map(|(entry, piece)| Some((entry, (*piece)?)));
        let Some((entry, piece)) = last else { return Ok(block.start) };
        let slot = self.header().table.slot(block.start, entry);
        if slot.rows == 0 {
            return Ok(slot.start.saturating_add(slot.size));
        }
        self.end_of_blocks(store, &*self.indirect(store, (piece.address, slot.rows), slot.start)?)
    }
}
