//! One index of shared messages: a list or a B-tree, and a heap.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use bytes::Bytes;
use h5x_format::btree2::{Parameters, TreeKind};
use h5x_format::fractal_heap::{DoublingTable, Header};
use h5x_format::shared_table::{IndexHeader, Location, Record, SharedIndexOptions};
use h5x_format::{Address, HeaderDecoder, MessageKind};

use crate::btree2::BTree;
use crate::heap::fractal::{FractalHeap, HeapEditor};
use crate::store::{BlockKind, Store};
use crate::{Error, Result};

const STRUCTURE: &str = "shared message index";

pub(super) struct Index {
    pub header: IndexHeader,
    pending: Option<Box<Pending>>,
}

/// What has changed since the last flush.
struct Pending {
    heap_address: Address,
    heap: HeapEditor,
    /// The messages that were touched; for a list, all of them.
    messages: BTreeMap<Key, State>,
    tree: Option<Address>,
    count: u64,
}

/// A message, ordered as the B-tree orders it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    hash: u32,
    size: usize,
    body: Bytes,
}

struct State {
    stored: Option<Location>,
    current: Option<Location>,
}

impl Key {
    fn new(hash: u32, body: Bytes) -> Self {
        Self { hash, size: body.len(), body }
    }

    fn compare(&self, store: &Store, heap: &HeapEditor, record: Record) -> Result<Ordering> {
        if self.hash != record.hash {
            return Ok(self.hash.cmp(&record.hash));
        }
        Ok(self.cmp(&Self::of(store, heap, record)?))
    }

    fn of(store: &Store, heap: &HeapEditor, record: Record) -> Result<Self> {
        let body = match record.location {
            Location::Heap { id, .. } => heap.get(store, &id)?,
            Location::Header { kind, position, address } => {
                message_in_header(store, address, kind, position)?
            }
        };
        Ok(Self::new(record.hash, body))
    }
}

pub(super) fn empty_header(options: SharedIndexOptions) -> IndexHeader {
    IndexHeader { options, is_btree: options.list_max == 0, count: 0, index: None, heap: None }
}

impl Index {
    pub(super) fn new(header: IndexHeader) -> Self {
        Self { header, pending: None }
    }

    pub(super) fn get(&self, store: &Store, id: [u8; 8]) -> Result<Bytes> {
        match (&self.pending, self.header.heap) {
            (Some(pending), _) => pending.heap.get(store, &id),
            (None, Some(heap)) => FractalHeap::open(store, heap)?.get(store, &id),
            (None, None) => Err(missing()),
        }
    }

    pub(super) fn share(
        &mut self,
        store: &Store,
        kind: MessageKind,
        body: &[u8],
    ) -> Result<Option<[u8; 8]>> {
        let Pending { heap, messages, tree, count, .. } = self.pending(store)?;
        let state = state_of(store, heap, messages, *tree, kind, body)?;
        let (users, id) = match state.current {
            // Neither count may overflow its field; the caller then keeps a copy of its own.
            None if *count >= u16::MAX.into() => return Ok(None),
            Some(Location::Heap { users: u32::MAX, .. }) => return Ok(None),
            Some(Location::Heap { users, id }) => (users + 1, id),
            // The first user keeps the copy in its header, and still counts.
            Some(Location::Header { .. }) => (2, insert(store, heap, body)?),
            None => (1, insert(store, heap, body)?),
        };
        *count += u64::from(state.current.is_none());
        state.current = Some(Location::Heap { users, id });
        Ok(Some(id))
    }

    pub(super) fn release(
        &mut self,
        store: &Store,
        kind: MessageKind,
        body: &[u8],
    ) -> Result<bool> {
        let Pending { heap, messages, tree, count, .. } = self.pending(store)?;
        let state = state_of(store, heap, messages, *tree, kind, body)?;
        match state.current.as_mut().ok_or_else(missing)? {
            Location::Heap { users: users @ 2.., .. } => {
                *users -= 1;
                return Ok(false);
            }
            Location::Heap { id, .. } => heap.remove(store, id)?,
            Location::Header { .. } => {}
        }
        state.current = None;
        *count = count.saturating_sub(1);
        Ok(true)
    }

    fn pending(&mut self, store: &Store) -> Result<&mut Pending> {
        let pending = match self.pending.take() {
            Some(pending) => pending,
            None => Box::new(self.start_changes(store)?),
        };
        Ok(self.pending.insert(pending))
    }

    fn start_changes(&self, store: &Store) -> Result<Pending> {
        let new_heap = || Header::new(DoublingTable::for_messages(store.widths()), 8, None);
        let heap_address =
            self.header.heap.map_or_else(|| FractalHeap::create(store, &new_heap()), Ok)?;
        let heap = FractalHeap::open(store, heap_address)?.edit(store)?;
        let (mut messages, mut count) = (BTreeMap::new(), self.header.count.into());
        let tree = self.header.index.filter(|_| self.header.is_btree);
        if let Some(tree) = tree {
            count = open_tree(store, tree)?.count();
        } else if let Some(list) = self.header.index {
            let size = Record::list_size(self.header.count, store.widths());
            let bytes = store.read(list, size, Record::LIST)?;
            let mut r = store.reader(&bytes, Record::LIST, list);
            for record in Record::decode_list(&mut r, self.header.count)? {
                let state = State { stored: None, current: Some(record.location) };
                messages.insert(Key::of(store, &heap, record)?, state);
            }
        }
        Ok(Pending { heap_address, heap, messages, tree, count })
    }

    pub(super) fn flush(&mut self, store: &Store) -> Result<()> {
        let Some(pending) = self.pending.take() else { return Ok(()) };
        let SharedIndexOptions { list_max, btree_min, .. } = self.header.options;
        let fits_list = |count: u64| count <= list_max.into();
        let mut tree = pending.tree;
        if tree.is_none() && !fits_list(pending.count) {
            let parameters =
                Parameters::standard(TreeKind::SharedMessage, Record::size(store.widths()));
            tree = Some(BTree::create(store, parameters)?);
        }
        let (form, count) = match tree {
            None => {
                let record = |(key, state): (&Key, &State)| {
                    Some(Record { hash: key.hash, location: state.current? })
                };
                let records: Vec<_> = pending.messages.iter().filter_map(record).collect();
                (self.write_list(store, &records)?, records.len() as u64)
            }
            Some(address) => {
                let tree = pending.update_tree(store, address)?;
                let count = tree.count();
                if count < btree_min.max(1).into() && fits_list(count) {
                    let records = tree.records()?;
                    let records =
                        records.chunks_exact(tree.record_size()).map(|bytes| decode(store, bytes));
                    let list = self.write_list(store, &records.collect::<Result<Vec<_>>>()?)?;
                    tree.delete()?;
                    (list, count)
                } else {
                    self.write_list(store, &[])?;
                    (Form::Tree(address), count)
                }
            }
        };
        pending.heap.finish(store)?;
        self.header = empty_header(self.header.options);
        let (Form::List(index) | Form::Tree(index)) = form else {
            let heap = FractalHeap::open(store, pending.heap_address)?;
            return store.free_all(|block| heap.blocks(store, block));
        };
        self.header.is_btree = matches!(form, Form::Tree(_));
        (self.header.index, self.header.heap) = (Some(index), Some(pending.heap_address));
        self.header.count = count as u16;
        Ok(())
    }

    fn list_size(&self, store: &Store) -> u64 {
        Record::list_size(self.header.options.list_max, store.widths())
    }

    /// Stores `records` as the list. Without any, there is no list.
    fn write_list(&self, store: &Store, records: &[Record]) -> Result<Form> {
        let (old, size) =
            (self.header.index.filter(|_| !self.header.is_btree), self.list_size(store));
        if records.is_empty() {
            return old.map_or(Ok(()), |old| store.free(old, size)).map(|()| Form::Empty);
        }
        let address = old.map_or_else(|| store.allocate(BlockKind::BTree, size), Ok)?;
        let list = store.encode(|w| Record::encode_list(w, records, self.header.options.list_max));
        store.write(address, &list).map(|()| Form::List(address))
    }

    pub(super) fn blocks(&self, store: &Store, block: &mut dyn FnMut(Address, u64)) -> Result<()> {
        match self.header.index {
            Some(tree) if self.header.is_btree => open_tree(store, tree)?.blocks(block)?,
            Some(list) => block(list, self.list_size(store)),
            None => {}
        }
        self.header.heap.map_or(Ok(()), |heap| FractalHeap::open(store, heap)?.blocks(store, block))
    }
}

#[derive(Clone, Copy)]
enum Form {
    Empty,
    List(Address),
    Tree(Address),
}

impl Pending {
    fn update_tree<'s>(&self, store: &'s Store, address: Address) -> Result<BTree<'s>> {
        let changes: Vec<_> =
            self.messages.iter().filter(|(_, state)| state.current != state.stored).collect();
        let mut tree = open_tree(store, address)?;
        tree.apply(
            changes.len(),
            |key: usize, record: &[u8]| {
                let ((key, state), record) = (changes[key], decode(store, record)?);
                // A header that held the message may have changed since, so don't read it again.
                if state.stored == Some(record.location) && key.hash == record.hash {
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
        )?;
        Ok(tree)
    }
}

/// The state of a message, which is looked up in `tree` the first time.
fn state_of<'m>(
    store: &Store,
    heap: &HeapEditor,
    messages: &'m mut BTreeMap<Key, State>,
    tree: Option<Address>,
    kind: MessageKind,
    body: &[u8],
) -> Result<&'m mut State> {
    let key = Key::new(Record::hash_of(kind, body), Bytes::copy_from_slice(body));
    let entry = match messages.entry(key) {
        Entry::Occupied(entry) => return Ok(entry.into_mut()),
        Entry::Vacant(entry) => entry,
    };
    let mut stored = None;
    if let Some(tree) = tree {
        let compare = |_, record: &[u8]| entry.key().compare(store, heap, decode(store, record)?);
        open_tree(store, tree)?.find(1, compare, |_, record| {
            stored = Some(decode(store, record)?.location);
            Ok(())
        })?;
    }
    Ok(entry.insert(State { stored, current: stored }))
}

fn insert(store: &Store, heap: &mut HeapEditor, body: &[u8]) -> Result<[u8; 8]> {
    let mut id = Vec::with_capacity(16);
    heap.insert(store, body, &mut id)?;
    id.try_into()
        .map_err(|_| Error::corrupt(STRUCTURE, None, "its heap's IDs are not 8 bytes long"))
}

fn open_tree(store: &Store, address: Address) -> Result<BTree<'_>> {
    BTree::open_sized(store, address, TreeKind::SharedMessage, Record::size(store.widths()))
}

fn decode(store: &Store, record: &[u8]) -> Result<Record> {
    Ok(Record::decode(&mut store.reader(record, STRUCTURE, None))?)
}

fn missing() -> Error {
    Error::corrupt(STRUCTURE, None, "it lacks a message that an object shares")
}

fn message_in_header(
    store: &Store,
    address: Address,
    kind: MessageKind,
    position: u16,
) -> Result<Bytes> {
    let structure = "object header";
    let prefix = store.read_up_to(address, HeaderDecoder::MAX_PREFIX_SIZE as u64, structure)?;
    let mut decoder = HeaderDecoder::new(&prefix, store.widths(), address)?;
    while let Some(block) = decoder.next_block() {
        decoder.decode_block(block, &store.read(block.address, block.size, structure)?)?;
    }
    let (header, _) = decoder.finish();
    let message = header.all(kind).nth(position.into()).ok_or_else(missing)?;
    Ok(Bytes::copy_from_slice(message.1.body))
}
