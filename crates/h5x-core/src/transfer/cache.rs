//! Decoded chunks that partial reads may need again. All files share one budget.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use bytes::Bytes;
use h5x_format::Address;
use parking_lot::Mutex;
use quick_cache::Weighter;
use quick_cache::sync::Cache;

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
    let default = || (crate::system::memory_limit() / 32).min(LARGEST_DEFAULT);
    crate::lru::of_weight(1024, CHOSEN_BUDGET.lock().unwrap_or_else(default), BySize)
});

static CHOSEN_BUDGET: Mutex<Option<u64>> = Mutex::new(None);

/// Sets how many bytes of decoded chunks the process keeps. The default is 1/32 of its memory, up
/// to 1 GiB, and needs changing only by a program that promises a smaller footprint.
pub fn set_chunk_cache_budget(bytes: u64) {
    *CHOSEN_BUDGET.lock() = Some(bytes);
    LazyLock::get(&CHUNKS).inspect(|chunks| chunks.set_capacity(bytes));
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
