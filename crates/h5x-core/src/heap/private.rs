//! Collections of the global heap that one rank fills by itself.

use h5x_format::{Address, CollectionLayout, GlobalHeapId, Widths};

use super::global::{MAX_SHARED_SIZE, too_long};
use crate::Result;

/// Objects in collections that are kept in memory.
#[derive(Debug)]
pub(crate) struct PrivateHeap {
    widths: Widths,
    /// Where the collections will be. It is empty in a trial, which finds their sizes.
    addresses: Vec<Address>,
    collections: Vec<Vec<u8>>,
    last_index: u16,
}

impl PrivateHeap {
    pub(crate) fn new(widths: Widths, addresses: Vec<Address>) -> Self {
        Self { widths, addresses, collections: Vec::new(), last_index: 0 }
    }

    pub(super) fn insert(&mut self, content: &[u8]) -> Result<GlobalHeapId> {
        let layout = CollectionLayout::new(self.widths);
        let size = layout.object_size(content.len());
        if (layout.header_size() + size) as u64 > self.widths.max_length() {
            return Err(too_long(size));
        }
        let limit = self.widths.max_length().min(MAX_SHARED_SIZE as u64) as usize;
        let open =
            self.collections.pop_if(|it| it.len() + size <= limit && self.last_index < u16::MAX);
        self.last_index = if open.is_some() { self.last_index + 1 } else { 1 };
        let mut bytes = open.unwrap_or_else(|| vec![0; layout.header_size()]);
        let start = bytes.len();
        bytes.resize(start + size, 0);
        layout.encode_object(self.last_index, content, &mut bytes[start..]);
        let collection = self.addresses.get(self.collections.len()).copied().unwrap_or(Address(1));
        self.collections.push(bytes);
        Ok(GlobalHeapId { collection, index: self.last_index.into() })
    }

    /// The bytes of each collection.
    pub(crate) fn finish(mut self) -> Vec<Vec<u8>> {
        let layout = CollectionLayout::new(self.widths);
        for bytes in &mut self.collections {
            let used = bytes.len();
            bytes.resize(used.max(CollectionLayout::MIN_SIZE), 0);
            layout.encode_free_space(&mut bytes[used..]);
            layout.encode_header(bytes);
        }
        self.collections
    }
}
