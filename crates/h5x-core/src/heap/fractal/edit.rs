//! Inserts and removes a heap's objects.

use std::collections::BTreeMap;
use std::ops::Range;

use bytes::Bytes;
use h5x_format::fractal_heap::{DirectBlock, Header, HeapId, Piece, Slot};

use super::FractalHeap;
use super::huge::HugeChanges;
use super::table::BlockChange;
use crate::store::{BlockKind, Ranges, Store};
use crate::{Error, ErrorKind, Result};

/// A heap's header decides the size of its blocks. libhdf5's have at most 64 KiB.
const MAX_NEW_BLOCK_SIZE: u64 = 16 << 20;

/// Gathers changes to a heap, which take effect in [`HeapEditor::finish`].
///
/// Until then the stored heap stays readable, and so do removed objects, whose room is not reused.
pub(crate) struct HeapEditor {
    heap: FractalHeap,
    header: Header,
    /// The bytes of all managed objects.
    used: u64,
    free: Ranges,
    /// The free offsets that are being filled, and the position of their block in `blocks`.
    run: (Range<u64>, usize),
    blocks: Vec<EditedBlock>,
    /// The position in `blocks` for each first offset.
    positions: BTreeMap<u64, usize>,
    /// For each power of two, an offset below which no block of at least that size is missing.
    searched: [u64; 33],
    removed: Vec<(u64, u64)>,
    huge: HugeChanges,
}

struct EditedBlock {
    slot: Slot,
    stored: Option<Piece>,
    bytes: Vec<u8>,
    changed_end: usize,
}

impl FractalHeap {
    /// Starts a batch of changes.
    pub(crate) fn edit(&self, store: &Store) -> Result<HeapEditor> {
        store.check_writable()?;
        let header = self.header().clone();
        let has_gaps = header.allocated_space < header.next_block_offset;
        Ok(HeapEditor {
            heap: self.clone(),
            used: header.room(store.widths()).saturating_sub(header.free_space),
            free: self.read_free_space(store)?,
            run: (0..0, 0),
            blocks: Vec::new(),
            positions: BTreeMap::new(),
            searched: [if has_gaps { 0 } else { header.next_block_offset }; 33],
            removed: Vec::new(),
            huge: HugeChanges::default(),
            header,
        })
    }

    /// The place of the direct block that must hold the `size` bytes at `offset`.
    pub(super) fn slot_of(&self, store: &Store, offset: u64, size: u64) -> Result<Slot> {
        let slot = self.header().table.direct_slot_at(offset);
        self.check_within(store, (slot.start, slot.size), offset, size).map(|()| slot)
    }
}

impl HeapEditor {
    /// Adds `object`, which is not empty, and appends its ID to `ids`.
    #[inline]
    pub(crate) fn insert(&mut self, store: &Store, object: &[u8], ids: &mut Vec<u8>) -> Result<()> {
        let size = object.len() as u64;
        let max_room = self.header.table.max_direct_size() - self.prefix_size(store);
        let id = if size == 0 {
            return Err(Error::invalid("a heap cannot hold an empty object"));
        } else if size > max_room.min(self.header.max_managed_size.into()) {
            self.huge.insert(store, &self.heap, &mut self.header, object)?
        } else if object.len() <= HeapId::max_tiny_size(&self.header) {
            self.header.tiny.add(size);
            HeapId::Tiny(object)
        } else {
            HeapId::Managed { offset: self.place(store, object)?, size }
        };
        id.encode(&mut store.writer(ids), &self.header);
        Ok(())
    }

    pub(crate) fn remove(&mut self, store: &Store, id: &[u8]) -> Result<()> {
        match self.heap.decode_id(store, id)? {
            HeapId::Managed { offset, size } => {
                self.heap.slot_of(store, offset, size)?;
                self.removed.push((offset, size));
                self.used = self.used.saturating_sub(size);
                self.header.managed_count = self.header.managed_count.saturating_sub(1);
            }
            HeapId::Numbered(key) => self.huge.remove(store, &self.heap, &mut self.header, key)?,
            HeapId::Located(object) => {
                self.huge.remove(store, &self.heap, &mut self.header, object.key)?;
            }
            HeapId::Tiny(object) => self.header.tiny.remove(object.len() as u64),
        }
        Ok(())
    }

    /// Removes the objects whose IDs lie end to end in `ids`.
    pub(crate) fn remove_all(&mut self, store: &Store, ids: &[u8]) -> Result<()> {
        ids.chunks_exact(self.header.id_size.into()).try_for_each(|id| self.remove(store, id))
    }

    /// The object with this ID, stored or just inserted.
    pub(crate) fn get(&self, store: &Store, id: &[u8]) -> Result<Bytes> {
        match self.heap.decode_id(store, id)? {
            HeapId::Managed { offset, size } => {
                let start = self.heap.slot_of(store, offset, size)?.start;
                let Some(&position) = self.positions.get(&start) else {
                    return self.heap.get(store, id);
                };
                let object = &self.blocks[position].bytes[(offset - start) as usize..];
                Ok(Bytes::copy_from_slice(&object[..size as usize]))
            }
            HeapId::Numbered(key) => {
                self.heap.read_huge(store, self.huge.find(store, &self.heap, key)?)
            }
            _ => self.heap.get(store, id),
        }
    }

    #[inline]
    fn prefix_size(&self, store: &Store) -> u64 {
        DirectBlock::prefix_size(&self.header, store.widths())
    }

    /// Copies `object` into a direct block, and returns its offset.
    #[inline]
    fn place(&mut self, store: &Store, object: &[u8]) -> Result<u64> {
        let size = object.len() as u64;
        if self.run.0.end - self.run.0.start < size {
            self.start_run(store, size)?;
        }
        let (offset, block) = (self.run.0.start, &mut self.blocks[self.run.1]);
        let start = (offset - block.slot.start) as usize;
        let end = start + object.len();
        block.bytes[start..end].copy_from_slice(object);
        block.changed_end = block.changed_end.max(end);
        self.run.0.start += size;
        self.used = self.used.saturating_add(size);
        self.header.managed_count = self.header.managed_count.saturating_add(1);
        Ok(offset)
    }

    fn end_run(&mut self) {
        let rest = std::mem::take(&mut self.run.0);
        self.free.insert(rest.start, rest.end - rest.start);
    }

    /// Goes on in the smallest free section that has `size` bytes, or else in a new block.
    fn start_run(&mut self, store: &Store, size: u64) -> Result<()> {
        self.end_run();
        if let Some((offset, size)) = self.free.take_whole(size) {
            self.run = (offset..offset + size, self.load_block(store, offset)?);
            return Ok(());
        }
        let prefix_size = self.prefix_size(store);
        let slot = self.missing_block(store, size + prefix_size)?;
        if slot.size > MAX_NEW_BLOCK_SIZE {
            let message = "a heap with blocks of more than 16 MiB cannot grow";
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        let mut bytes = Vec::with_capacity(slot.size as usize);
        DirectBlock::encode_empty(
            &mut store.writer(&mut bytes),
            &self.header,
            self.heap.0.address,
            slot,
        );
        self.header.allocated_space = self.header.allocated_space.saturating_add(slot.size);
        self.run =
            (slot.start + prefix_size..slot.start + slot.size, self.add_block(slot, None, bytes));
        Ok(())
    }

    fn add_block(&mut self, slot: Slot, stored: Option<Piece>, bytes: Vec<u8>) -> usize {
        let position = self.blocks.len();
        self.blocks.push(EditedBlock { slot, stored, changed_end: 0, bytes });
        self.positions.insert(slot.start, position);
        position
    }

    fn load_block(&mut self, store: &Store, offset: u64) -> Result<usize> {
        if let Some(&position) = self.positions.get(&self.header.table.direct_slot_at(offset).start)
        {
            return Ok(position);
        }
        let (slot, piece) = self.heap.existing_block(store, offset)?;
        Ok(self.add_block(slot, Some(piece), self.heap.read_block(store, slot, piece)?))
    }

    /// The first place for a direct block of at least `size` bytes that has none.
    fn missing_block(&mut self, store: &Store, size: u64) -> Result<Slot> {
        let table = self.header.table;
        let limit = table.span(table.max_rows()).min(store.widths().max_length());
        let class = size.next_power_of_two().max(table.row_size(0)).ilog2() as usize;
        loop {
            let slot = table.direct_slot_at(self.searched[class]);
            let end = slot.start.checked_add(slot.size).filter(|&end| end <= limit);
            let message = "the links or attributes are more than a heap in this file can hold";
            self.searched[class] =
                end.ok_or_else(|| Error::new(ErrorKind::LimitExceeded, message))?;
            if slot.size >= size
                && !self.positions.contains_key(&slot.start)
                && self.heap.direct_block_at(store, slot.start)?.is_none()
            {
                return Ok(slot);
            }
        }
    }

    /// Stores all changes.
    pub(crate) fn finish(mut self, store: &Store) -> Result<()> {
        self.end_run();
        let touches_blocks = !(self.blocks.is_empty() && self.removed.is_empty());
        let mut changes = self.free_empty_blocks(store)?;
        for &position in self.positions.values() {
            changes.extend(self.blocks[position].write(store, &self.heap)?);
        }
        changes.sort_unstable_by_key(|change| change.0);
        let Self { heap, mut header, .. } = self;
        heap.update_table(store, &changes, &mut header)?;
        if touches_blocks {
            header.free_space = header.room(store.widths()).saturating_sub(self.used);
            header.free_space_manager = heap.write_free_space(store, &self.free)?;
        }
        self.huge.finish(store, &heap, &mut header)?;
        if header == *heap.header() {
            return Ok(());
        }
        store.write(heap.0.address, &store.encode(|w| header.encode(w, &heap.0.pipeline_message)))
    }

    /// Frees the room of removed objects, and the blocks that this leaves empty.
    fn free_empty_blocks(&mut self, store: &Store) -> Result<Vec<BlockChange>> {
        let (prefix_size, mut changes) = (self.prefix_size(store), Vec::new());
        self.removed.sort_unstable();
        let adjacent = |a: &(u64, u64), b: &(u64, u64)| a.0.checked_add(a.1) == Some(b.0);
        for objects in self.removed.chunk_by(adjacent) {
            self.free.insert(objects[0].0, objects.iter().map(|object| object.1).sum());
            let slot = self.header.table.direct_slot_at(objects[0].0);
            if !self.free.take_exact(slot.start + prefix_size, slot.size - prefix_size) {
                continue;
            }
            self.positions.remove(&slot.start);
            self.header.allocated_space = self.header.allocated_space.saturating_sub(slot.size);
            if let Some((_, piece)) = self.heap.direct_block_at(store, slot.start)? {
                store.free(piece.address, piece.stored_size)?;
                changes.push((slot.start, None));
            }
        }
        Ok(changes)
    }
}

impl EditedBlock {
    /// Stores the block, and says where if that is a new place.
    fn write(&mut self, store: &Store, heap: &FractalHeap) -> Result<Option<BlockChange>> {
        DirectBlock::seal(&mut self.bytes, heap.header(), store.widths());
        // The checksum is at the start, and must change in the same write as the objects.
        let changed = &self.bytes[..self.changed_end];
        if let Some(Piece { address, .. }) = self.stored
            && heap.0.pipeline.is_none()
            && (store.is_written_whole(address, changed.len() as u64)
                || !store.is_committed(address))
        {
            return store.write(address, changed).map(|()| None);
        }
        let piece = heap.write_piece(store, BlockKind::LocalHeap, &self.bytes)?;
        if let Some(old) = self.stored {
            store.free(old.address, old.stored_size)?;
        }
        Ok(Some((self.slot.start, Some(piece))))
    }
}
