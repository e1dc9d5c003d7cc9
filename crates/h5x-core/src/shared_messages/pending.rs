//! The changes to one index since the last flush.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use bytes::Bytes;
use h5x_format::shared_table::{Location, Record};
use h5x_format::{Address, MessageKind};

use super::index::{STRUCTURE, decode, missing, open_tree};
use crate::btree2::BTree;
use crate::heap::fractal::{FractalHeap, HeapEditor};
use crate::object::Node;
use crate::store::Store;
use crate::{Error, Result};

pub(super) struct Pending {
    pub heap_address: Address,
    pub heap: HeapEditor,
    /// The B-tree, if the stored index is one.
    pub tree: Option<Address>,
    /// The messages that the index has now.
    pub count: u64,
    /// The messages that were touched; for a list, all of them.
    messages: BTreeMap<Key, State>,
}

/// A message, ordered as the B-tree orders it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    hash: u32,
    size: usize,
    body: Bytes,
}

struct State {
    in_tree: Option<Location>,
    current: Option<Location>,
}

impl Key {
    fn new(hash: u32, body: Bytes) -> Self {
        Self { hash, size: body.len(), body }
    }

    fn of(store: &Store, heap: &HeapEditor, record: Record) -> Result<Self> {
        let body = match record.location {
            Location::Heap { id, .. } => heap.get(store, &id)?,
            Location::Header { kind, position, address } => {
                in_header(store, address, kind, position)?
            }
        };
        Ok(Self::new(record.hash, body))
    }

    fn compare(&self, store: &Store, heap: &HeapEditor, record: Record) -> Result<Ordering> {
        if self.hash != record.hash {
            return Ok(self.hash.cmp(&record.hash));
        }
        Ok(self.cmp(&Self::of(store, heap, record)?))
    }
}

impl Pending {
    /// Starts from an index that is `tree`, or else `list`.
    pub(super) fn new(
        store: &Store,
        heap_address: Address,
        tree: Option<Address>,
        list: Vec<Record>,
    ) -> Result<Self> {
        let heap = FractalHeap::open(store, heap_address)?.edit(store)?;
        let mut messages = BTreeMap::new();
        for record in list {
            let state = State { in_tree: None, current: Some(record.location) };
            messages.insert(Key::of(store, &heap, record)?, state);
        }
        let count = match tree {
            Some(tree) => open_tree(store, tree)?.count(),
            None => messages.len() as u64,
        };
        Ok(Self { heap_address, heap, tree, count, messages })
    }

    /// Where a message is, which is looked up in the B-tree the first time; and the heap.
    fn location(
        &mut self,
        store: &Store,
        kind: MessageKind,
        body: &[u8],
    ) -> Result<(&mut Option<Location>, &mut HeapEditor)> {
        let key = Key::new(Record::hash_of(kind, body), Bytes::copy_from_slice(body));
        let entry = match self.messages.entry(key) {
            Entry::Occupied(entry) => return Ok((&mut entry.into_mut().current, &mut self.heap)),
            Entry::Vacant(entry) => entry,
        };
        let mut in_tree = None;
        if let Some(tree) = self.tree {
            let compare =
                |_, record: &[u8]| entry.key().compare(store, &self.heap, decode(store, record)?);
            open_tree(store, tree)?.find(1, compare, |_, record| {
                in_tree = Some(decode(store, record)?.location);
                Ok(())
            })?;
        }
        Ok((&mut entry.insert(State { in_tree, current: in_tree }).current, &mut self.heap))
    }

    pub(super) fn share(
        &mut self,
        store: &Store,
        kind: MessageKind,
        body: &[u8],
    ) -> Result<Option<[u8; 8]>> {
        let is_full = self.count >= u16::MAX.into();
        let (location, heap) = self.location(store, kind, body)?;
        let (users, id) = match *location {
            // Neither count may overflow its field; the caller then keeps a copy of its own.
            None if is_full => return Ok(None),
            Some(Location::Heap { users: u32::MAX, .. }) => return Ok(None),
            Some(Location::Heap { users, id }) => (users + 1, id),
            // The first user keeps the copy in its header, and still counts.
            Some(Location::Header { .. }) => (2, insert(store, heap, body)?),
            None => (1, insert(store, heap, body)?),
        };
        let is_new = location.replace(Location::Heap { users, id }).is_none();
        self.count += u64::from(is_new);
        Ok(Some(id))
    }

    /// Counts one user fewer, and says whether that was the last.
    pub(super) fn release(
        &mut self,
        store: &Store,
        kind: MessageKind,
        body: &[u8],
    ) -> Result<bool> {
        let (location, heap) = self.location(store, kind, body)?;
        match location.as_mut().ok_or_else(missing)? {
            Location::Heap { users: users @ 2.., .. } => {
                *users -= 1;
                return Ok(false);
            }
            Location::Heap { id, .. } => heap.remove(store, id)?,
            Location::Header { .. } => {}
        }
        *location = None;
        self.count = self.count.saturating_sub(1);
        Ok(true)
    }

    /// All records of an index that is stored as a list.
    pub(super) fn list(&self) -> Vec<Record> {
        let record = |(key, state): (&Key, &State)| {
            Some(Record { hash: key.hash, location: state.current? })
        };
        self.messages.iter().filter_map(record).collect()
    }

    /// Stores the changes in `tree`, which is the index's own or a new one.
    pub(super) fn apply(&self, store: &Store, tree: &mut BTree<'_>) -> Result<()> {
        let changes: Vec<_> =
            self.messages.iter().filter(|(_, state)| state.current != state.in_tree).collect();
        tree.apply(
            changes.len(),
            |key: usize, record: &[u8]| {
                let ((key, state), record) = (changes[key], decode(store, record)?);
                // A header that held the message may have changed since, so don't read it again.
                if state.in_tree == Some(record.location) && key.hash == record.hash {
                    return Ok(Ordering::Equal);
                }
                key.compare(store, &self.heap, record)
            },
            |key: usize, _: Option<&[u8]>, out: &mut Vec<u8>| {
                if let (&Key { hash, .. }, &State { current: Some(location), .. }) = changes[key] {
                    Record { hash, location }.encode(&mut store.writer(out));
                }
                Ok(())
            },
        )
    }
}

fn insert(store: &Store, heap: &mut HeapEditor, body: &[u8]) -> Result<[u8; 8]> {
    let mut id = Vec::with_capacity(16);
    heap.insert(store, body, &mut id)?;
    id.try_into()
        .map_err(|_| Error::corrupt(STRUCTURE, None, "its heap's IDs are not 8 bytes long"))
}

/// The body of message number `position` among those of its kind in the header at `address`.
pub(super) fn in_header(
    store: &Store,
    address: Address,
    kind: MessageKind,
    position: u16,
) -> Result<Bytes> {
    let header = Node::load_header(store, address)?.header;
    let (_, message) = header.all(kind).nth(position.into()).ok_or_else(missing)?;
    Ok(Bytes::copy_from_slice(message.body))
}
