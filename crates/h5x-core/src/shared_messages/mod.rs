//! The file's table of messages that several objects share.

mod index;
mod pending;
mod survey;
#[cfg(test)]
mod tests;
mod usage;

use bytes::Bytes;
use h5x_format::shared_table::IndexHeader;
pub use h5x_format::shared_table::SharedIndexOptions;
use h5x_format::{Address, MessageKind, SharedTableInfo};
use parking_lot::RwLock;

use self::index::Index;
pub(crate) use self::survey::Listed;
use crate::store::{BlockKind, Store};
use crate::{Error, Result};

/// The limits of libhdf5.
const MAX_INDEXES: usize = 8;
const MAX_LIST_SIZE: u16 = 5000;

/// The shared messages of a file. The default is a file without a table.
#[derive(Default)]
pub(crate) struct SharedMessages {
    address: Option<Address>,
    indexes: Vec<(SharedIndexOptions, RwLock<Index>)>,
}

impl SharedMessages {
    fn new(address: Address, headers: Vec<IndexHeader>) -> Self {
        let open = |header: IndexHeader| (header.options, RwLock::new(Index::new(header)));
        Self { address: Some(address), indexes: headers.into_iter().map(open).collect() }
    }

    pub(crate) fn load(store: &Store, info: SharedTableInfo) -> Result<Self> {
        let (address, count) = (info.address, info.index_count.into());
        let size = IndexHeader::table_size(count, store.widths());
        let bytes = store.read(address, size, IndexHeader::TABLE)?;
        let mut r = store.reader(&bytes, IndexHeader::TABLE, address);
        Ok(Self::new(address, IndexHeader::decode_table(&mut r, count)?))
    }

    /// Stores a table of empty indexes.
    pub(crate) fn create(
        store: &Store,
        options: &[SharedIndexOptions],
    ) -> Result<(Self, SharedTableInfo)> {
        validate(options).map_err(Error::invalid)?;
        let headers: Vec<_> = options.iter().copied().map(IndexHeader::empty).collect();
        let table = store.encode(|w| IndexHeader::encode_table(w, headers.iter().copied()));
        let address = store.add(BlockKind::ObjectHeader, &table)?;
        Ok((
            Self::new(address, headers),
            SharedTableInfo { address, index_count: options.len() as u8 },
        ))
    }

    /// The settings of each index.
    pub(crate) fn options(&self) -> Vec<SharedIndexOptions> {
        self.indexes.iter().map(|(options, _)| *options).collect()
    }

    fn index_for(&self, kind: MessageKind) -> Option<&(SharedIndexOptions, RwLock<Index>)> {
        self.indexes.iter().find(|(options, _)| options.kinds & SharedIndexOptions::bit(kind) != 0)
    }

    fn required_index(&self, kind: MessageKind) -> Result<&RwLock<Index>> {
        let missing =
            || Error::corrupt(kind.name(), None, "it is shared, but no index has its kind");
        self.index_for(kind).map(|(_, index)| index).ok_or_else(missing)
    }

    /// The body of the message with this ID. One that was released stays until the next flush.
    pub(crate) fn get(&self, store: &Store, kind: MessageKind, id: [u8; 8]) -> Result<Bytes> {
        self.required_index(kind)?.read().get(store, id)
    }

    /// Counts one more user of `body` and returns its ID, unless no index takes it.
    pub(crate) fn share(
        &self,
        store: &Store,
        kind: MessageKind,
        body: &[u8],
    ) -> Result<Option<[u8; 8]>> {
        match self.index_for(kind) {
            Some((options, index)) if body.len() >= options.min_size.max(1) as usize => {
                index.write().changes(store)?.share(store, kind, body)
            }
            _ => Ok(None),
        }
    }

    /// Counts one user fewer, and returns the body if that was the last.
    pub(crate) fn release(
        &self,
        store: &Store,
        kind: MessageKind,
        id: [u8; 8],
    ) -> Result<Option<Bytes>> {
        let body = self.get(store, kind, id)?;
        Ok(self.release_copy(store, kind, &body)?.then_some(body))
    }

    /// Like [`SharedMessages::release`], for a message that an object header holds itself with the
    /// `SHAREABLE` flag. Call it before that header changes in the store. True for the last user.
    pub(crate) fn release_copy(
        &self,
        store: &Store,
        kind: MessageKind,
        body: &[u8],
    ) -> Result<bool> {
        self.required_index(kind)?.write().changes(store)?.release(store, kind, body)
    }

    pub(crate) fn has_table(&self) -> bool {
        self.address.is_some()
    }

    /// Stores what has changed.
    pub(crate) fn flush(&self, store: &Store) -> Result<()> {
        let Some(address) = self.address else { return Ok(()) };
        let mut indexes: Vec<_> = self.indexes.iter().map(|(_, index)| index.write()).collect();
        let before: Vec<_> = indexes.iter().map(|index| index.header).collect();
        indexes.iter_mut().try_for_each(|index| index.flush(store))?;
        let headers = indexes.iter().map(|index| index.header);
        if headers.clone().eq(before) {
            return Ok(());
        }
        store.write(address, &store.encode(|w| IndexHeader::encode_table(w, headers)))
    }

    /// Lists every block of the table, its indexes and their heaps, as of the last flush.
    #[cfg(test)]
    pub(crate) fn blocks(&self, store: &Store, block: &mut dyn FnMut(Address, u64)) -> Result<()> {
        if let Some(address) = self.address {
            block(address, IndexHeader::table_size(self.indexes.len(), store.widths()));
        }
        self.indexes.iter().try_for_each(|(_, index)| index.read().blocks(store, block))
    }
}

fn validate(options: &[SharedIndexOptions]) -> Result<(), &'static str> {
    if !(1..=MAX_INDEXES).contains(&options.len()) {
        return Err("a file has from 1 to 8 indexes of shared messages");
    }
    let mut taken = 0;
    for index in options {
        if index.kinds & !SharedIndexOptions::ALL_KINDS != 0 {
            return Err(
                "only dataspaces, datatypes, fill values, filters and attributes can be shared",
            );
        } else if index.kinds & taken != 0 {
            return Err("a kind of shared message is in two indexes");
        } else if index.list_max > MAX_LIST_SIZE {
            return Err("a list of shared messages has at most 5,000 entries");
        } else if index.btree_min > index.list_max + 1 {
            return Err("a B-tree's fewest shared messages must fit a list, or be one more");
        }
        taken |= index.kinds;
    }
    Ok(())
}
