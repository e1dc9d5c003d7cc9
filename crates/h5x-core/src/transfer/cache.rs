//! Decoded chunks that partial reads may need again. All files share one budget.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use bytes::Bytes;
use h5x_format::Address;
use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{DefaultHashBuilder, OptionsBuilder, Weighter};

const LARGEST_DEFAULT: u64 = 1 << 30;

/// A user's serial number, and a chunk's address in its file.
type Key = (u64, Address);

#[derive(Clone)]
struct BySize;

impl Weighter<Key, Bytes> for BySize {
    fn weight(&self, _: &Key, chunk: &Bytes) -> u64 {
        chunk.len() as u64 + 128
    }
}

static CHUNKS: LazyLock<Cache<Key, Bytes, BySize>> = LazyLock::new(|| {
    let budget = (crate::system::installed_memory() / 32).min(LARGEST_DEFAULT);
    // Each shard has its own part of the budget, which no chunk may exceed: so keep them few.
    let options = OptionsBuilder::new()
        .shards(2)
        .estimated_items_capacity(1024)
        .weight_capacity(budget)
        .build();
    match options {
        Ok(options) => Cache::with_options(
            options,
            BySize,
            DefaultHashBuilder::default(),
            DefaultLifecycle::default(),
        ),
        Err(_) => Cache::with_weighter(1024, budget, BySize),
    }
});

/// Sets how many bytes of decoded chunks the process keeps. The default is 1/32 of its memory, up
/// to 1 GiB, and needs changing only by a program that promises a smaller footprint.
pub fn set_chunk_cache_budget(bytes: u64) {
    CHUNKS.set_capacity(bytes);
}

/// The share of the cache that one file or dataset has, which is given back when this is dropped.
pub(crate) struct CacheUser {
    /// Unique in the process.
    pub serial: u64,
    has_read_partly: AtomicBool,
    has_entries: AtomicBool,
}

impl CacheUser {
    pub(crate) fn new() -> Self {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        Self {
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            has_read_partly: AtomicBool::new(false),
            has_entries: AtomicBool::new(false),
        }
    }

    /// Notes a read of part of a chunk, and says whether its chunks are worth keeping. Those of a
    /// file's first are not: many programs take one slice and close the file.
    pub(super) fn note_partial_read(&self) -> bool {
        self.has_read_partly.load(Ordering::Relaxed)
            || self.has_read_partly.swap(true, Ordering::Relaxed)
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.has_entries.load(Ordering::Relaxed)
    }

    pub(super) fn get(&self, address: Address) -> Option<Bytes> {
        if self.is_empty() { None } else { CHUNKS.get(&(self.serial, address)) }
    }

    pub(super) fn insert(&self, address: Address, chunk: Bytes) {
        self.has_entries.store(true, Ordering::Relaxed);
        CHUNKS.insert((self.serial, address), chunk);
    }

    pub(crate) fn remove(&self, address: Address) {
        if !self.is_empty() {
            CHUNKS.remove(&(self.serial, address));
        }
    }

    /// Forgets every chunk. No read may be under way.
    pub(crate) fn clear(&self) {
        self.has_read_partly.store(false, Ordering::Relaxed);
        if !self.is_empty() {
            self.has_entries.store(false, Ordering::Relaxed);
            CHUNKS.retain(|(serial, _), _| *serial != self.serial);
        }
    }
}

impl Drop for CacheUser {
    fn drop(&mut self) {
        self.clear();
    }
}
