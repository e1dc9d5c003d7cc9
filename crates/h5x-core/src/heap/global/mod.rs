//! The global heap: collections of numbered objects, which elements point into.

mod read;

use std::collections::BTreeSet;

use h5x_format::{Address, CollectionLayout, GlobalHeapId};
use parking_lot::{Mutex, MutexGuard};

use self::read::Collection;
pub(crate) use self::read::{HeapReader, measure, read};
use super::private::PrivateHeap;
use crate::store::{BlockKind, Stage, Store};
use crate::{Error, ErrorKind, Result, buffer};

const NAME: &str = CollectionLayout::NAME;
/// Larger collections write no faster, and make reading a single object dearer.
pub(super) const MAX_SHARED_SIZE: usize = 256 << 10;
/// Removals wait until a commit, or until there are this many, to rewrite each collection once.
const MAX_WAITING_REMOVALS: usize = 1 << 16;

#[cold]
pub(super) fn too_long(size: usize) -> Error {
    let message = format!("a heap object of {size} bytes is too long for this file");
    Error::new(ErrorKind::LimitExceeded, message)
}

/// The changes to a file's global heap that are under way.
#[derive(Debug, Default)]
pub(crate) struct GlobalHeap(Mutex<Changes>);

#[derive(Debug, Default)]
pub(crate) struct Changes {
    open: OpenCollection,
    /// The size of all collections made so far, which that of the next follows.
    allocated: usize,
    /// Collections that may have room, which are tried before a new one is made.
    offered: BTreeSet<Address>,
    removals: Vec<GlobalHeapId>,
    /// Objects that the last commit may point to. They go only after the next, since another
    /// library can see a commit half made.
    held_removals: Vec<GlobalHeapId>,
    /// Takes the new objects during [`GlobalHeap::privately`].
    private: Option<PrivateHeap>,
}

/// The collection that takes new objects.
#[derive(Debug, Default)]
struct OpenCollection {
    address: Option<Address>,
    bytes: Vec<u8>,
    used: usize,
    /// How much of `used` the store has.
    stored: usize,
    last_index: u16,
    /// The indexes below `last_index` that no object has, the lowest last.
    free_indexes: Vec<u16>,
}

impl OpenCollection {
    /// Starts a collection of `size` bytes, of which its first object will fill `needed`.
    fn start(store: &Store, size: usize, needed: usize, mut bytes: Vec<u8>) -> Result<Self> {
        if size as u64 > store.widths().max_length() {
            return Err(too_long(size));
        }
        if bytes.len() != size {
            bytes = buffer::zeroed(size as u64)?;
        }
        let layout = CollectionLayout::new(store.widths());
        layout.encode_header(&mut bytes);
        // One that a single object mostly fills is seldom patched: it goes when that object does.
        let allocate = if needed > size / 2 { Store::allocate_anywhere } else { Store::allocate };
        let address = Some(allocate(store, BlockKind::GlobalHeap, size as u64)?);
        Ok(Self { address, bytes, used: layout.header_size(), ..Self::default() })
    }

    /// Goes on filling a collection that the store has.
    fn resume(layout: CollectionLayout, address: Address, collection: Collection) -> Self {
        let Collection { bytes, objects } = collection;
        let ends = objects.iter().map(|place| place.end.next_multiple_of(8));
        let used = ends.fold(layout.header_size(), usize::max);
        let last_index = objects.len().saturating_sub(1) as u16;
        let is_free = |&index: &u16| objects[usize::from(index)].start == 0;
        let free_indexes = (1..=last_index).rev().filter(is_free).collect();
        Self { address: Some(address), bytes, used, stored: used, last_index, free_indexes }
    }

    #[inline(always)]
    fn push(&mut self, layout: CollectionLayout, content: &[u8]) -> Option<GlobalHeapId> {
        let index = self.free_indexes.last().copied().or(self.last_index.checked_add(1));
        let (collection, index) = (self.address?, index?);
        let end = self.used + layout.object_size(content.len());
        layout.encode_object(index, content, self.bytes.get_mut(self.used..end)?);
        self.free_indexes.pop();
        (self.used, self.last_index) = (end, self.last_index.max(index));
        Some(GlobalHeapId { collection, index: index.into() })
    }

    fn flush(&mut self, store: &Store) -> Result<()> {
        let Some(address) = self.address.filter(|_| self.stored < self.used) else {
            return Ok(());
        };
        let layout = CollectionLayout::new(store.widths());
        let mut end = self.bytes.len();
        if self.stored == 0 {
            self.bytes[self.used..].fill(0);
        } else {
            end = end.min(self.used + layout.header_size());
        }
        layout.encode_free_space(&mut self.bytes[self.used..]);
        store.write_in(
            Some(Stage::Heaps),
            address.plus(self.stored as u64),
            &self.bytes[self.stored..end],
        )?;
        store.forget(address);
        self.stored = self.used;
        Ok(())
    }
}

impl Changes {
    #[inline(always)]
    pub(crate) fn insert(&mut self, store: &Store, content: &[u8]) -> Result<GlobalHeapId> {
        match self.open.push(CollectionLayout::new(store.widths()), content) {
            Some(id) => Ok(id),
            None => self.insert_elsewhere(store, content),
        }
    }

    #[cold]
    fn insert_elsewhere(&mut self, store: &Store, content: &[u8]) -> Result<GlobalHeapId> {
        if let Some(private) = &mut self.private {
            return private.insert(content);
        }
        let layout = CollectionLayout::new(store.widths());
        let needed = layout.header_size() + layout.object_size(content.len());
        let limit = (MAX_SHARED_SIZE as u64).min(store.widths().max_length() / 8 * 8) as usize;
        let usual = (self.allocated / 4 / 8 * 8).clamp(CollectionLayout::MIN_SIZE, limit);
        let full = || Error::new(ErrorKind::LimitExceeded, "a heap object does not fit");
        // An object that would waste much of a shared collection gets one of its own.
        if needed > CollectionLayout::MIN_SIZE.max(usual / 8) {
            let mut own = OpenCollection::start(store, needed, needed, Vec::new())?;
            let id = own.push(layout, content).ok_or_else(full)?;
            return own.flush(store).map(|()| id);
        }
        self.open.flush(store)?;
        while let Some(address) = self.offered.pop_first() {
            let mut collection = Collection::default();
            // A damaged collection takes nothing more.
            if self.open.address != Some(address) && collection.load(store, address).is_ok() {
                let mut resumed = OpenCollection::resume(layout, address, collection);
                if let Some(id) = resumed.push(layout, content) {
                    self.open = resumed;
                    return Ok(id);
                }
            }
        }
        self.open =
            OpenCollection::start(store, usual, needed, std::mem::take(&mut self.open).bytes)?;
        self.allocated = self.allocated.saturating_add(usual);
        self.open.push(layout, content).ok_or_else(full)
    }

    fn apply_removals(&mut self, store: &Store) -> Result<()> {
        self.open.flush(store)?;
        let mut removals = std::mem::take(&mut self.removals);
        removals.sort_unstable_by_key(|id| id.collection);
        let mut collection = Collection::default();
        for ids in removals.chunk_by(|a, b| a.collection == b.collection) {
            collection.load(store, ids[0].collection)?;
            for id in ids {
                if let Some(place) = collection.objects.get_mut(id.index as usize) {
                    *place = 0..0;
                }
            }
            self.rewrite(store, ids[0].collection, &collection)?;
        }
        Ok(())
    }

    /// Stores the objects that are left side by side, as libhdf5 expects, or frees the collection.
    fn rewrite(&mut self, store: &Store, address: Address, old: &Collection) -> Result<()> {
        let layout = CollectionLayout::new(store.widths());
        let header_size = layout.header_size();
        let mut bytes = buffer::with_capacity(old.bytes.len() as u64)?;
        bytes.extend_from_slice(&old.bytes[..header_size]);
        let mut kept: Vec<_> = old.objects.iter().filter(|place| place.start != 0).collect();
        kept.sort_unstable_by_key(|place| place.start);
        for place in &kept {
            bytes.extend_from_slice(&old.bytes[place.start - header_size..place.end]);
            bytes.resize(bytes.len().next_multiple_of(8).min(old.bytes.len()), 0);
        }
        let used = bytes.len();
        bytes.resize(old.bytes.len(), 0);
        layout.encode_free_space(&mut bytes[used..]);
        if self.open.address == Some(address) {
            self.open = OpenCollection::default();
        }
        if kept.is_empty() {
            self.offered.remove(&address);
            return store.free_as(BlockKind::GlobalHeap, address, bytes.len() as u64);
        }
        self.offered.insert(address);
        store.write_in(Some(Stage::Heaps), address, &bytes)
    }
}

impl GlobalHeap {
    /// Adds an object, which can be read after the next [`GlobalHeap::flush`].
    #[inline]
    pub(crate) fn insert(&self, store: &Store, content: &[u8]) -> Result<GlobalHeapId> {
        self.lock().insert(store, content)
    }

    /// Runs `work`, whose objects go into `private` and leave this heap as it is. Also returns the
    /// collections that hold them.
    pub(crate) fn privately<T>(
        &self,
        private: PrivateHeap,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<(T, Vec<Vec<u8>>)> {
        let private = Changes { private: Some(private), ..Changes::default() };
        let shared = std::mem::replace(&mut *self.lock(), private);
        let result = work();
        let private = std::mem::replace(&mut *self.lock(), shared).private;
        Ok((result?, private.map(PrivateHeap::finish).unwrap_or_default()))
    }

    /// Keeps other threads out, so that many insertions pay for one lock.
    #[inline]
    pub(crate) fn lock(&self) -> MutexGuard<'_, Changes> {
        self.0.lock()
    }

    /// Lets new objects go into `collection`, which holds a live one, if it has room.
    pub(crate) fn offer(&self, collection: Address) {
        self.0.lock().offered.insert(collection);
    }

    /// Whether some collection is taking the new objects already.
    pub(crate) fn has_open_collection(&self) -> bool {
        self.0.lock().open.address.is_some()
    }

    /// Removes an object, at the latest in the first commit after the next.
    pub(crate) fn remove(&self, store: &Store, id: GlobalHeapId) -> Result<()> {
        let mut changes = self.0.lock();
        if store.is_committed(id.collection) {
            changes.held_removals.push(id);
            changes.offered.insert(id.collection);
            return Ok(());
        }
        changes.removals.push(id);
        if changes.removals.len() < MAX_WAITING_REMOVALS {
            return Ok(());
        }
        changes.apply_removals(store)
    }

    /// Makes every inserted object readable. It writes only what is new.
    pub(crate) fn flush(&self, store: &Store) -> Result<()> {
        self.0.lock().open.flush(store)
    }

    /// Hands every change to the store, removals included, ahead of a commit.
    pub(crate) fn settle(&self, store: &Store) -> Result<()> {
        self.0.lock().apply_removals(store)
    }

    /// Lets the removals that waited for the commit just made go ahead. Says whether there are any.
    pub(crate) fn after_commit(&self) -> bool {
        let changes = &mut *self.0.lock();
        changes.removals.append(&mut changes.held_removals);
        !changes.removals.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use h5x_format::{FormatVersion, Widths};

    use super::*;

    fn content(number: usize) -> Vec<u8> {
        vec![number as u8; if number % 500 == 7 { 5000 } else { number % 41 }]
    }

    #[test]
    fn objects_survive_flushes_commits_and_the_removal_of_others() {
        for (address, length) in [(8, 8), (4, 2), (16, 16)] {
            let widths = Widths::new(address, length).unwrap();
            let store = Store::for_tests(widths, FormatVersion::default());
            let heap = GlobalHeap::default();
            let mut ids = Vec::new();
            for number in 0..2000 {
                ids.push(heap.insert(&store, &content(number)).unwrap());
                if number % 3 == 1 {
                    heap.remove(&store, ids[number - 1]).unwrap();
                }
                if number % 7 == 0 {
                    heap.flush(&store).unwrap();
                    assert_eq!(read(&store, ids[number]).unwrap(), content(number));
                }
                if number % 300 == 0 {
                    heap.settle(&store).unwrap();
                    store.commit().unwrap();
                }
            }
            heap.after_commit();
            heap.settle(&store).unwrap();
            let (mut reader, free) = (HeapReader::new(&store), store.free_space().unwrap().ranges);
            for (number, &id) in ids.iter().enumerate() {
                let is_free = |range: &h5x_format::free_list::FreeRange| {
                    (range.address..range.address.plus(range.size)).contains(&id.collection)
                };
                let is_gone = free.iter().any(is_free) || ids[number + 1..].contains(&id);
                let found =
                    !is_gone && reader.object(id).is_ok_and(|bytes| bytes == content(number));
                assert_eq!(found, number % 3 != 0, "object {number}");
            }
        }
    }

    #[test]
    fn an_offered_collection_takes_objects_under_its_free_indexes() {
        let store = Store::for_tests(Widths::default(), FormatVersion::default());
        let earlier = GlobalHeap::default();
        let ids = [b"a", b"b", b"c"].map(|text| earlier.insert(&store, text).unwrap());
        earlier.remove(&store, ids[1]).unwrap();
        earlier.settle(&store).unwrap();
        store.commit().unwrap();

        let heap = GlobalHeap::default();
        heap.remove(&store, ids[0]).unwrap();
        assert_eq!(heap.insert(&store, b"d").unwrap(), ids[1]);
        assert_eq!(heap.insert(&store, b"e").unwrap(), GlobalHeapId { index: 4, ..ids[0] });
        heap.settle(&store).unwrap();
        assert_eq!(ids.map(|id| read(&store, id).unwrap()), ["a", "d", "c"]);
    }

    #[test]
    fn an_emptied_collection_is_freed() {
        let store = Store::for_tests(Widths::default(), FormatVersion::default());
        let heap = GlobalHeap::default();
        let first = heap.insert(&store, &[1; 9000]).unwrap();
        heap.remove(&store, first).unwrap();
        heap.settle(&store).unwrap();
        assert_eq!(heap.insert(&store, &[2; 9000]).unwrap(), first);
    }
}
