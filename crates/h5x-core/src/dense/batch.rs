//! Changes the heap and both indexes together.

use std::cell::RefCell;
use std::collections::BTreeSet;

use h5x_format::btree2::{DenseRecord, TreeKind};
use h5x_format::{Address, message_flags};

use super::{Dense, Entries, hash, shared_id};
use crate::btree2::BTree;
use crate::heap::fractal::HeapEditor;
use crate::store::{HeldRoom, Stage};
use crate::{Error, Result};

/// Changes that are given in order of name, and stored by [`Batch::finish`].
pub(super) struct Batch<'a, E> {
    dense: &'a Dense<'a, E>,
    heap: HeapEditor,
    changes: Vec<Change<'a>>,
    /// One ID per change, end to end.
    ids: Vec<u8>,
    id_size: usize,
}

struct Change<'a> {
    name: &'a [u8],
    /// The new entry's creation order and flags.
    entry: Option<(u64, u8)>,
}

/// The heap IDs and creation orders of the entries that are replaced or removed.
#[derive(Default)]
struct Replaced {
    ids: Vec<u8>,
    orders: Vec<u64>,
}

/// The searches for a name that meets another of its hash. Only the last inserts it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Search {
    First,
    Reversed,
    Last,
}

impl<'a, E: Entries> Batch<'a, E> {
    pub(super) fn new(dense: &'a Dense<'a, E>, count: usize) -> Result<Self> {
        let id_size = dense.heap.header().id_size.into();
        let (changes, ids) = (Vec::with_capacity(count), Vec::with_capacity(count * id_size + 8));
        Ok(Self { dense, heap: dense.heap.edit(dense.store)?, changes, ids, id_size })
    }

    #[inline]
    pub(super) fn set(&mut self, name: &'a [u8], order: u64, message: &[u8]) -> Result<()> {
        self.changes.push(Change { name, entry: Some((order, 0)) });
        self.heap.insert(self.dense.store, message, &mut self.ids)
    }

    /// Sets an entry whose message is in the shared-message heap.
    pub(super) fn set_shared(&mut self, name: &'a [u8], order: u64, id: [u8; 8]) {
        self.ids.extend(id);
        self.push(Change { name, entry: Some((order, message_flags::SHARED)) });
    }

    pub(super) fn remove(&mut self, name: &'a [u8]) {
        self.push(Change { name, entry: None });
    }

    fn push(&mut self, change: Change<'a>) {
        self.changes.push(change);
        self.ids.resize(self.changes.len() * self.id_size, 0);
    }

    pub(super) fn finish(mut self) -> Result<()> {
        let old_orders = self.update_names()?;
        if let Some(index) = self.dense.storage.order_index {
            self.update_orders(index, old_orders)?;
        }
        let store = self.dense.store;
        store.in_stage(Stage::Heaps, || self.heap.finish(store))
    }

    fn open_index(&self, address: Address, kind: TreeKind) -> Result<BTree<'a>> {
        BTree::open_sized(self.dense.store, address, kind, DenseRecord::size(kind, self.id_size))
    }

    /// The record for the change at `position`, unless it is a removal.
    #[inline]
    fn record(&self, position: usize, hash: u32) -> Option<DenseRecord<'_>> {
        let (order, flags) = self.changes[position].entry?;
        let id = &self.ids[position * self.id_size..][..self.id_size];
        Some(DenseRecord { id, hash, order, flags })
    }

    /// Updates the name index and removes old messages. Returns the old entries' creation orders.
    fn update_names(&mut self) -> Result<Vec<u64>> {
        let dense = self.dense;
        // The position, in the low bits, puts equal hashes in order of name.
        let key = |(position, change): (usize, &Change<'_>)| {
            u64::from(hash(change.name)) << 32 | position as u64
        };
        let mut keys: Vec<u64> = self.changes.iter().enumerate().map(key).collect();
        keys.sort_unstable();

        let mut old = Replaced::default();
        // Some writers leave two names of one hash in the wrong order.
        for key in self.update_keys(&keys, Search::First, &mut old)? {
            let missing = self.update_keys(&[key], Search::Reversed, &mut old)?;
            if !missing.is_empty() {
                self.update_keys(&missing, Search::Last, &mut old)?;
            }
        }
        if !old.ids.is_empty() && dense.store.is_committed(dense.storage.heap) {
            dense.store.hold(dense.storage.heap, HeldRoom::Fractal(old.ids))?;
        } else {
            self.heap.remove_all(dense.store, &old.ids)?;
        }
        Ok(old.orders)
    }

    /// Makes the changes with these keys in the name index, and returns those left to a later search.
    fn update_keys(&self, keys: &[u64], search: Search, old: &mut Replaced) -> Result<Vec<u64>> {
        let dense = self.dense;
        let unpack = |key: usize| ((keys[key] >> 32) as u32, keys[key] as u32 as usize);
        let (collisions, mut left) = (RefCell::new(BTreeSet::new()), Vec::new());
        self.open_index(dense.storage.name_index, E::BY_NAME)?.apply(
            keys.len(),
            |key, record: &[u8]| {
                let ((hash, position), record) = (unpack(key), dense.record(record, E::BY_NAME)?);
                if hash != record.hash {
                    return Ok(hash.cmp(&record.hash));
                }
                let message = match (search, shared_id(record)) {
                    (Search::First, _) | (_, Some(_)) => dense.message(record)?,
                    _ => self.heap.get(dense.store, record.id)?,
                };
                let order = self.changes[position].name.cmp(E::name(&mut dense.reader(&message))?);
                collisions.borrow_mut().extend(order.is_ne().then_some(hash));
                Ok(if search == Search::Reversed { order.reverse() } else { order })
            },
            |key, found: Option<&[u8]>, out: &mut Vec<u8>| {
                let (hash, position) = unpack(key);
                if let Some(found) = found {
                    let found = dense.record(found, E::BY_NAME)?;
                    if dense.storage.order_index.is_some() {
                        old.orders.push(E::order(dense, found)?);
                    }
                    if shared_id(found).is_none() {
                        old.ids.extend_from_slice(found.id);
                    }
                } else if search != Search::Last && collisions.borrow().contains(&hash) {
                    left.push(keys[key]);
                    return Ok(());
                }
                if let Some(record) = self.record(position, hash) {
                    record.encode(&mut dense.store.writer(out), E::BY_NAME);
                }
                Ok(())
            },
        )?;
        Ok(left)
    }

    fn update_orders(&self, index: Address, old_orders: Vec<u64>) -> Result<()> {
        let new = self.changes.iter().enumerate();
        let new = new.filter_map(|(position, change)| Some((change.entry?.0, Some(position))));
        let mut events: Vec<_> =
            old_orders.into_iter().map(|order| (order, None)).chain(new).collect();
        events.sort_unstable();
        // For one place, the removal comes before the insertion.
        let places: Vec<_> = events.chunk_by(|a, b| a.0 == b.0).collect();
        let dense = self.dense;
        self.open_index(index, E::BY_ORDER)?.apply(
            places.len(),
            |key: usize, record: &[u8]| {
                Ok(places[key][0].0.cmp(&dense.record(record, E::BY_ORDER)?.order))
            },
            |key: usize, old: Option<&[u8]>, out: &mut Vec<u8>| {
                let mut is_taken = old.is_some();
                for &(order, position) in places[key] {
                    let record = position.and_then(|position| self.record(position, 0));
                    if is_taken && record.is_some() {
                        return Err(Error::invalid(format!(
                            "two entries have creation order {order}"
                        )));
                    }
                    is_taken = record.is_some();
                    record
                        .inspect(|record| record.encode(&mut dense.store.writer(out), E::BY_ORDER));
                }
                Ok(())
            },
        )
    }
}
