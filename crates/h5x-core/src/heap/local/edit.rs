//! Adds strings to a local heap and removes them.

use std::collections::BTreeMap;
use std::ops::Range;

use h5x_format::{LocalFreeBlock, LocalHeapHeader};

use super::{HeapView, NAME, check_size, forget_windows};
use crate::store::{BlockKind, HeldRoom, Stage};
use crate::{Error, Result, buffer};

const ALIGNMENT: u64 = LocalHeapHeader::ALIGNMENT as u64;
/// How much of the free list an edit looks at, so that its cost does not grow with the list.
const FREE_BLOCKS_READ: usize = 64;

/// Changes to a heap. Until they are finished, its view shows the heap as it was.
pub(crate) struct HeapEdit<'a> {
    heap: &'a HeapView<'a>,
    /// The start of the free list as it is stored, by offset.
    listed: BTreeMap<u64, LocalFreeBlock>,
    /// Where the list goes on after that.
    unread: Option<u64>,
    /// What is left of the listed blocks.
    free: Vec<Range<u64>>,
    removed: Vec<Range<u64>>,
    /// Bytes for the existing data segment, each run with its offset.
    patches: Vec<(u64, Vec<u8>)>,
    /// Strings that found no room, and go after the existing data.
    overflow: Vec<u8>,
}

fn stored_size(string: &[u8]) -> u64 {
    (string.len() as u64 + 1).next_multiple_of(ALIGNMENT)
}

impl<'a> HeapEdit<'a> {
    pub(crate) fn new(heap: &'a HeapView<'a>) -> Result<Self> {
        let (store, header) = (heap.store, heap.header);
        let record_size = LocalFreeBlock::size(store.widths()) as u64;
        let damaged = || Error::corrupt(NAME, heap.address, "its free list is invalid");
        let (mut listed, mut unread) = (BTreeMap::new(), header.first_free);
        while let Some(offset) = unread.filter(|_| listed.len() < FREE_BLOCKS_READ) {
            let bytes = store.read(header.data.plus(offset), record_size, NAME)?;
            let block = LocalFreeBlock::decode(&mut store.reader(&bytes, NAME, heap.address))?;
            let fits =
                (record_size..=header.data_size.saturating_sub(offset)).contains(&block.size);
            if !fits || listed.insert(offset, block).is_some() {
                return Err(damaged());
            }
            unread = block.next;
        }
        let free: Vec<_> = listed.iter().map(|(&start, block)| start..start + block.size).collect();
        if !free.is_sorted_by(|a, b| a.end <= b.start) {
            return Err(damaged());
        }
        let (removed, patches, overflow) = Default::default();
        Ok(Self { heap, listed, unread, free, removed, patches, overflow })
    }

    fn overflow_start(&self) -> u64 {
        self.heap.header.data_size.next_multiple_of(ALIGNMENT)
    }

    /// Adds `string`, and returns its offset.
    pub(crate) fn insert(&mut self, string: &[u8]) -> u64 {
        let (store, size) = (self.heap.store, stored_size(string));
        let Some(room) = self.free.iter_mut().find(|room| room.end - room.start >= size) else {
            let offset = self.overflow_start() + self.overflow.len() as u64;
            store.writer(&mut self.overflow).aligned_string(string);
            return offset;
        };
        let offset = room.start;
        room.start += size;
        store.writer(self.patch_at(offset)).aligned_string(string);
        offset
    }

    /// The run of bytes whose next one goes to `offset`.
    fn patch_at(&mut self, offset: u64) -> &mut Vec<u8> {
        if self.patches.last().is_none_or(|(start, run)| start + run.len() as u64 != offset) {
            self.patches.push((offset, Vec::new()));
        }
        let last = self.patches.len() - 1;
        &mut self.patches[last].1
    }

    /// Frees the string at `offset`: with this edit, or in a committed heap after the next commit.
    pub(crate) fn remove(&mut self, offset: u64) -> Result<()> {
        let end = offset.saturating_add(stored_size(&self.heap.string(offset)?));
        // Offset 0 is the least key of the tree, and unaligned strings share their padding.
        if offset > 0 && offset.is_multiple_of(ALIGNMENT) && end <= self.heap.header.data_size {
            let last_byte = self.heap.bytes_from(end - 1, |bytes| bytes[0])?;
            self.removed.extend((last_byte == 0).then_some(offset..end));
        }
        Ok(())
    }

    /// Frees `parts`, which were held until a commit.
    pub(crate) fn release(mut self, parts: &[Range<u64>]) -> Result<()> {
        self.free.extend_from_slice(parts);
        self.finish()
    }

    /// Writes the changes. A heap that has run out of room moves, and at least doubles.
    pub(crate) fn finish(mut self) -> Result<()> {
        let (store, old, address) = (self.heap.store, self.heap.header, self.heap.address);
        let (mut new, is_committed) = (old, store.is_committed(address));
        if is_committed && !self.removed.is_empty() {
            store.hold(address, HeldRoom::Local(std::mem::take(&mut self.removed)))?;
        }
        if !self.overflow.is_empty() {
            let used = self.overflow_start() + self.overflow.len() as u64;
            check_size(store, used)?;
            let doubled = old.data_size.saturating_mul(2).min(store.widths().max_length());
            new.data_size = used.max(doubled - doubled % ALIGNMENT);
            self.free.push(used..new.data_size);
        }
        new.first_free = self.link_free_blocks();
        if self.overflow.is_empty() {
            if self.patches.is_empty() && new == old {
                return Ok(());
            }
            // libhdf5 follows the free list when it loads a heap, and that is about to be in flux.
            if is_committed && old.first_free.is_some() {
                let unlisted = LocalHeapHeader { first_free: None, ..old };
                store.write_interim(address, &store.encode(|w| unlisted.encode(w)))?;
            }
            for (offset, run) in &self.patches {
                forget_windows(store, old.data, *offset..offset + run.len() as u64);
                store.write_in(Some(Stage::Heaps), old.data.plus(*offset), run)?;
            }
        } else {
            let mut data = buffer::zeroed(new.data_size)?;
            store.read_into(old.data, &mut data[..old.data_size as usize], NAME)?;
            self.patches.push((self.overflow_start(), self.overflow));
            for (offset, run) in &self.patches {
                data[*offset as usize..][..run.len()].copy_from_slice(run);
            }
            store.free(old.data, old.data_size)?;
            new.data = store.allocate(BlockKind::LocalHeap, new.data_size)?;
            forget_windows(store, new.data, 0..new.data_size);
            store.write(new.data, &data)?;
        }
        store.write_in(Some(Stage::Heaps), address, &store.encode(|w| new.encode(w)))
    }

    /// Merges and lists the free parts, the last first, and returns the head of the list.
    fn link_free_blocks(&mut self) -> Option<u64> {
        let store = self.heap.store;
        let mut parts = std::mem::take(&mut self.free);
        parts.append(&mut self.removed);
        parts.sort_unstable_by_key(|part| part.start);
        parts.dedup_by(|next, part| {
            let touches = next.start <= part.end;
            part.end = if touches { part.end.max(next.end) } else { part.end };
            touches
        });
        let mut next = self.unread;
        for part in parts {
            let block = LocalFreeBlock { next, size: part.end - part.start };
            if block.size >= LocalFreeBlock::size(store.widths()) as u64 {
                if self.listed.get(&part.start) != Some(&block) {
                    block.encode(&mut store.writer(self.patch_at(part.start)));
                }
                next = Some(part.start);
            }
        }
        next
    }
}
