//! Links and attributes outside the object header: a fractal heap, and indexes into it.

pub(crate) mod attributes;
mod batch;
pub(crate) mod links;
mod survey;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use bytes::Bytes;
use h5x_format::btree2::{DenseRecord, Parameters, TreeKind};
use h5x_format::fractal_heap::Header;
use h5x_format::{
    Address, CreationOrder, DenseStorage, MessageKind, Reader, checksum, message_flags,
};

use crate::Result;
use crate::btree2::BTree;
use crate::heap::fractal::FractalHeap;
use crate::shared_messages::SharedMessages;
use crate::store::Store;

/// What sets links and attributes apart.
trait Entries: Sized {
    const MESSAGE: MessageKind;
    const BY_NAME: TreeKind;
    const BY_ORDER: TreeKind;

    /// The name in a message.
    fn name<'m>(r: &mut Reader<'m>) -> h5x_format::Result<&'m [u8]>;

    /// The place in creation order of the entry that the name index has `record` for.
    fn order(dense: &Dense<'_, Self>, record: DenseRecord<'_>) -> Result<u64>;

    /// The file's shared messages, if entries can be among them.
    fn shared(&self) -> Option<&SharedMessages>;
}

fn create<E: Entries>(store: &Store, heap: &Header, order: CreationOrder) -> Result<DenseStorage> {
    let index = |kind| {
        BTree::create(
            store,
            Parameters::standard(kind, DenseRecord::size(kind, heap.id_size.into())),
        )
    };
    Ok(DenseStorage {
        heap: FractalHeap::create(store, heap)?,
        name_index: index(E::BY_NAME)?,
        order_index: (order == CreationOrder::Indexed).then(|| index(E::BY_ORDER)).transpose()?,
    })
}

fn count<E: Entries>(store: &Store, storage: DenseStorage) -> Result<u64> {
    let names = BTree::open(store, storage.name_index, E::BY_NAME)?;
    if names.count() > store.size() / names.record_size() as u64 {
        return Err(names.corrupt("it counts more records than fit the file"));
    }
    Ok(names.count())
}

fn blocks<E: Entries>(
    store: &Store,
    storage: DenseStorage,
    block: &mut dyn FnMut(Address, u64),
) -> Result<()> {
    FractalHeap::open(store, storage.heap)?.blocks(store, block)?;
    BTree::open(store, storage.name_index, E::BY_NAME)?.blocks(block)?;
    storage
        .order_index
        .map_or(Ok(()), |index| BTree::open(store, index, E::BY_ORDER)?.blocks(block))
}

/// The hash that the name index orders by first.
fn hash(name: &[u8]) -> u32 {
    checksum::lookup3(name, 0)
}

/// The ID of an entry that lives in the shared-message heap.
fn shared_id(record: DenseRecord<'_>) -> Option<[u8; 8]> {
    record.id.first_chunk().copied().filter(|_| record.flags & message_flags::SHARED != 0)
}

/// Open dense storage.
struct Dense<'a, E> {
    store: &'a Store,
    storage: DenseStorage,
    heap: FractalHeap,
    entries: E,
}

impl<'a, E: Entries> Dense<'a, E> {
    fn open(store: &'a Store, storage: DenseStorage, entries: E) -> Result<Self> {
        Ok(Self { store, storage, heap: FractalHeap::open(store, storage.heap)?, entries })
    }

    fn names(&self) -> Result<BTree<'a>> {
        BTree::open(self.store, self.storage.name_index, E::BY_NAME)
    }

    #[inline]
    fn record<'r>(&self, bytes: &'r [u8], kind: TreeKind) -> Result<DenseRecord<'r>> {
        let mut r = self.store.reader(bytes, "index record", self.storage.name_index);
        Ok(DenseRecord::decode(&mut r, kind)?)
    }

    #[inline]
    fn reader<'m>(&self, message: &'m [u8]) -> Reader<'m> {
        self.store.reader(message, E::MESSAGE.name(), self.storage.heap)
    }

    fn message(&self, record: DenseRecord<'_>) -> Result<Bytes> {
        match self.entries.shared().zip(shared_id(record)) {
            Some((shared, id)) => shared.get(self.store, E::MESSAGE, id),
            None => self.heap.get(self.store, record.id),
        }
    }

    /// Compares a name and its hash with a record. Leaves the message in `read` if it was needed.
    #[inline]
    fn compare(&self, key: (u32, &[u8]), record: &[u8], read: &mut Bytes) -> Result<Ordering> {
        let record = self.record(record, E::BY_NAME)?;
        if key.0 != record.hash {
            return Ok(key.0.cmp(&record.hash));
        }
        *read = self.message(record)?;
        Ok(key.1.cmp(E::name(&mut self.reader(read))?))
    }

    /// The message of the entry called `name`, and what `extract` takes from its record.
    fn find<T>(
        &self,
        name: &[u8],
        extract: impl Fn(DenseRecord<'_>) -> T,
    ) -> Result<Option<(Bytes, T)>> {
        let (key, names) = ((hash(name), name), self.names()?);
        // Some writers leave two names of one hash in the wrong order, so a search that meets
        // another such name and fails is repeated with that order.
        for is_reversed in [false, true] {
            let (mut message, mut found) = (Bytes::new(), None);
            let compare = |_, record: &[u8]| {
                let order = self.compare(key, record, &mut message)?;
                let reverses = is_reversed && self.record(record, E::BY_NAME)?.hash == key.0;
                Ok(if reverses { order.reverse() } else { order })
            };
            names.find(1, compare, |_, record| {
                found = Some(extract(self.record(record, E::BY_NAME)?));
                Ok(())
            })?;
            if found.is_some() || message.is_empty() {
                return Ok(found.map(|found| (message, found)));
            }
        }
        Ok(None)
    }
}
