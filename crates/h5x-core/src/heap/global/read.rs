//! Finds the objects of the global heap.

use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use h5x_format::{Address, CollectionLayout, GlobalHeapId};
use smallvec::SmallVec;

use super::NAME;
use crate::store::Store;
use crate::{Error, Result, buffer};

/// libhdf5 fills the gaps of a few earlier collections while it writes a later one.
const RECENT_COLLECTIONS: usize = 4;

/// The content of one object.
pub(crate) fn read(store: &Store, id: GlobalHeapId) -> Result<Bytes> {
    HeapReader::new(store).object(id).map(Bytes::copy_from_slice)
}

/// The size of the collection at `address`, and of those of its objects that are not used.
pub(crate) fn measure(
    store: &Store,
    address: Address,
    is_used: impl Fn(usize) -> bool,
) -> Result<(u64, u64)> {
    let (layout, mut collection) = (CollectionLayout::new(store.widths()), Collection::default());
    collection.load(store, address)?;
    let unused = (0..collection.objects.len()).filter(|&index| !is_used(index));
    let unused = unused.filter_map(|index| collection.place(index as u32));
    let unused: usize = unused.map(|place| layout.object_size(place.len())).sum();
    Ok((collection.bytes.len() as u64, unused as u64))
}

/// A collection as it was read, with the place of each object.
#[derive(Default)]
pub(super) struct Collection {
    pub bytes: Vec<u8>,
    /// By index. No content starts at zero, which marks an absent object.
    pub objects: Vec<Range<usize>>,
}

impl Collection {
    /// Reads the collection at `address` into this one's memory.
    pub(super) fn load(&mut self, store: &Store, address: Address) -> Result<()> {
        let layout = CollectionLayout::new(store.widths());
        let mut header = [0; 40];
        let header = &mut header[..layout.header_size()];
        store.read_into(address, header, NAME)?;
        let size = layout.decode_header(&mut store.reader(header, NAME, address))?;
        store.check(address, size, NAME)?;
        if (self.bytes.capacity() as u64) < size {
            self.bytes = buffer::zeroed(size)?;
        }
        self.bytes.resize(size as usize, 0);
        store.read_into(address, &mut self.bytes, NAME)?;

        let mut r = store.reader(&self.bytes, NAME, address);
        layout.decode_header(&mut r)?;
        self.objects.clear();
        while let Some(object) = layout.decode_object(&mut r)? {
            let index = usize::from(object.index);
            if index == self.objects.len() {
                self.objects.push(object.content);
            } else {
                self.objects.resize(self.objects.len().max(index + 1), 0..0);
                self.objects[index] = object.content;
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn place(&self, index: u32) -> Option<Range<usize>> {
        self.objects.get(index as usize).filter(|place| place.start != 0).cloned()
    }

    fn weight(&self) -> u64 {
        (self.bytes.capacity() + size_of_val(self.objects.as_slice())) as u64
    }
}

/// Finds objects, fastest when each lies near the one before.
pub(crate) struct HeapReader<'a> {
    store: &'a Store,
    /// The most recently used comes first.
    recent: SmallVec<[(Address, Arc<Collection>); RECENT_COLLECTIONS]>,
    /// How many objects were read, less those in the collections that were loaded.
    surplus: isize,
}

impl<'a> HeapReader<'a> {
    #[inline]
    pub(crate) fn new(store: &'a Store) -> Self {
        Self { store, recent: SmallVec::new(), surplus: 0 }
    }

    #[inline]
    pub(crate) fn object(&mut self, id: GlobalHeapId) -> Result<&[u8]> {
        self.surplus += 2;
        let latest = self.recent.first().filter(|(address, _)| *address == id.collection);
        let place = match latest.and_then(|(_, collection)| collection.place(id.index)) {
            Some(place) => place,
            None => self.turn_to(id)?,
        };
        Ok(&self.recent[0].1.bytes[place])
    }

    /// Makes the collection of `id` the most recent.
    #[inline(never)]
    fn turn_to(&mut self, id: GlobalHeapId) -> Result<Range<usize>> {
        let address = id.collection;
        let known = match self.recent.iter().position(|(other, _)| *other == address) {
            Some(position) => Some(self.recent.remove(position).1),
            None => self.store.recall::<Collection>(address),
        };
        let full = self.recent.len() == RECENT_COLLECTIONS;
        let oldest = if full { self.recent.pop() } else { None };
        // A known collection that lacks the object may have gained it since.
        let collection = match known.filter(|known| known.place(id.index).is_some()) {
            Some(collection) => collection,
            None => self.load(address, oldest.and_then(|(_, oldest)| Arc::into_inner(oldest)))?,
        };
        let place = collection.place(id.index);
        self.recent.insert(0, (address, collection));
        place.ok_or_else(|| Error::corrupt(NAME, address, format!("it has no object {}", id.index)))
    }

    fn load(&mut self, address: Address, spare: Option<Collection>) -> Result<Arc<Collection>> {
        // A scan uses up each collection, so keeping them would only cost fresh memory.
        let scanning = !self.recent.is_empty() && self.surplus > 0;
        let mut collection = spare.filter(|_| scanning).unwrap_or_default();
        collection.load(self.store, address)?;
        self.surplus = self.surplus.clamp(-4096, 4096) - collection.objects.len() as isize;
        let collection = Arc::new(collection);
        if !scanning {
            self.store.remember(address, collection.weight(), collection.clone());
        }
        Ok(collection)
    }
}
