//! A file's address space: checked and cached reads, allocation, and writes that wait for a commit.

mod blocks;
mod commit;
mod format_bound;
mod held;
mod interrupted;
mod lease;
mod listing;
mod overlay;
mod placement;
mod progress;
mod ranges;
mod read;
mod region;
mod remote;
mod space;
mod swmr;
mod team;
#[cfg(test)]
pub(crate) mod testing;
mod write;

use std::any::Any;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use h5x_format::{Address, BTreeRanks, FormatVersion, Reader, Superblock, Widths, Writer};
use h5x_storage::{Paged, Storage, Traits};
use parking_lot::{Mutex, RwLock};
use quick_cache::sync::Cache;

pub(crate) use self::commit::Stage;
pub(crate) use self::format_bound::FormatBound;
pub(crate) use self::held::HeldRoom;
pub(crate) use self::interrupted::Interrupted;
pub(crate) use self::lease::Lease;
pub(crate) use self::listing::Listed;
pub(crate) use self::overlay::Overlay;
pub use self::placement::Alignment;
pub(crate) use self::ranges::Ranges;
pub(crate) use self::read::PAGE_SIZE;
pub(crate) use self::region::{BlockKind, Region, Regions};
use self::remote::Sighted;
use self::swmr::Swmr;
pub(crate) use self::swmr::outwait_writer;
use self::write::Pending;
use crate::Result;
use crate::collective::Team;

/// The most memory that a file's decoded structures keep.
const STRUCTURE_BUDGET: u64 = 32 << 20;
/// So many structures are decoded before starting that cache pays.
const LOADS_BEFORE_CACHING: u8 = 6;

/// What every structure of a file is read and written with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Geometry {
    /// Where address 0 is in the storage.
    pub base: u64,
    pub widths: Widths,
    pub ranks: BTreeRanks,
    /// The lower bound for new structures that a store starts with.
    pub format: FormatVersion,
}

impl Geometry {
    /// That of a file whose `superblock` was found at `base`.
    pub(crate) fn of(base: u64, superblock: &Superblock) -> Self {
        Self {
            base,
            widths: superblock.widths,
            ranks: superblock.ranks,
            format: superblock.format(),
        }
    }
}

/// The bytes of one file, by address.
pub(crate) struct Store {
    storage: Box<dyn Storage>,
    pub geometry: Geometry,
    /// The lower bound for new structures.
    pub format: FormatBound,
    allows_threads: bool,
    regions: Regions,
    /// The bytes from address 0 on that opening a read-only file fetched: all, for a small one.
    head: Bytes,
    /// Blocks of a read-only file that supersede the stored ones.
    superseded: Overlay<()>,
    // Both caches start on first use, which a small file never reaches.
    pages: OnceLock<Box<Cache<u64, Bytes>>>,
    page_owner: u64,
    structures: OnceLock<Box<Cache<Address, Structure, ByWeight>>>,
    loads: AtomicU8,
    /// Why the file takes no more changes, once it does not.
    refusal: OnceLock<String>,
    /// `None` for a read-only file.
    pending: Option<Box<RwLock<Pending>>>,
    swmr: Swmr,
    /// `None` unless the file is remote and read-only.
    sighted: Option<Box<Mutex<Sighted>>>,
    team: Option<Arc<Team>>,
}

#[derive(Clone)]
struct Structure {
    value: Arc<dyn Any + Send + Sync>,
    weight: u64,
}

#[derive(Clone)]
struct ByWeight;

impl quick_cache::Weighter<Address, Structure> for ByWeight {
    fn weight(&self, _: &Address, structure: &Structure) -> u64 {
        structure.weight + 128
    }
}

impl Store {
    /// A store that is only read. `head` holds the bytes from address 0 on that are at hand.
    pub(crate) fn read_only(
        storage: Box<dyn Storage>,
        geometry: Geometry,
        regions: Regions,
        mut head: Bytes,
    ) -> Self {
        head.truncate(regions.list[0].end().try_into().unwrap_or(usize::MAX));
        let (superseded, pages, structures, loads, pending, swmr) = Default::default();
        let traits = storage.traits();
        Self {
            format: geometry.format.into(),
            allows_threads: !traits.needs_caller,
            sighted: traits.is_remote.then(Box::default),
            storage,
            page_owner: read::new_page_owner(),
            refusal: OnceLock::new(),
            team: None,
            geometry,
            regions,
            head,
            superseded,
            pages,
            structures,
            loads,
            pending,
            swmr,
        }
    }

    /// A store that can be changed. All that its regions hold already counts as committed.
    pub(crate) fn writable(
        storage: Box<dyn Storage>,
        geometry: Geometry,
        regions: Regions,
    ) -> Self {
        let pending = Some(Box::new(RwLock::new(Pending::new(&regions, geometry.base))));
        // Memory gains nothing from pages, and a caller's storage may not pass over a failed fetch.
        let Traits { is_volatile, needs_caller, .. } = storage.traits();
        let storage =
            if is_volatile || needs_caller { storage } else { Box::new(Paged::new(storage)) };
        Self { pending, sighted: None, ..Self::read_only(storage, geometry, regions, Bytes::new()) }
    }

    /// A store over a file that existed before, which may have `trailing` bytes past its end.
    pub(crate) fn editable(
        storage: Box<dyn Storage>,
        geometry: Geometry,
        regions: Regions,
        trailing: bool,
    ) -> Self {
        let mut store = Self::writable(storage, geometry, regions);
        if let Some(pending) = store.pending.as_mut().map(|pending| pending.get_mut()) {
            (pending.durable, pending.trailing) = (true, trailing || store.regions.list.len() > 1);
        }
        store
    }

    pub(crate) fn into_storage(self) -> Box<dyn Storage> {
        self.storage
    }

    /// An empty store in memory, with address 0 taken as a superblock would take it.
    #[cfg(test)]
    pub(crate) fn for_tests(widths: Widths, format: FormatVersion) -> Self {
        let geometry = Geometry { base: 0, widths, ranks: BTreeRanks::default(), format };
        let storage = Box::new(h5x_storage::Memory::from(vec![0; 96]));
        Self::writable(storage, geometry, Regions::single(96, widths.max_address()))
    }

    pub(crate) fn storage(&self) -> &dyn Storage {
        &*self.storage
    }

    /// Whether the engine's workers may read and write, and not only the threads that call it.
    #[inline]
    pub(crate) fn allows_threads(&self) -> bool {
        self.allows_threads
    }

    pub(crate) fn regions(&self) -> &Regions {
        &self.regions
    }

    #[inline]
    pub(crate) fn is_writable(&self) -> bool {
        self.pending.is_some()
    }

    #[inline]
    pub(crate) fn widths(&self) -> Widths {
        self.geometry.widths
    }

    #[inline]
    pub(crate) fn format(&self) -> FormatVersion {
        self.format.get()
    }

    #[inline]
    pub(crate) fn ranks(&self) -> BTreeRanks {
        self.geometry.ranks
    }

    /// The bytes in all regions, which bounds how much any walk over the file can meet.
    pub(crate) fn size(&self) -> u64 {
        // If this fails, so will the reads that the size is to bound.
        let _ = self.find_end();
        self.regions.list.iter().map(|region| region.end().saturating_sub(region.start)).sum()
    }

    /// A cursor over the bytes of `structure`.
    #[inline]
    pub(crate) fn reader<'a>(
        &self,
        bytes: &'a [u8],
        structure: &'static str,
        address: impl Into<Option<Address>>,
    ) -> Reader<'a> {
        Reader::new(bytes, self.widths(), structure).at(address)
    }

    /// A cursor that appends a structure to `out`.
    #[inline]
    pub(crate) fn writer<'a>(&self, out: &'a mut Vec<u8>) -> Writer<'a> {
        Writer::new(out, self.widths(), self.format())
    }

    /// The bytes that `encode` writes.
    pub(crate) fn encode(&self, encode: impl FnOnce(&mut Writer<'_>)) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(128);
        encode(&mut self.writer(&mut bytes));
        bytes
    }

    /// The decoded structure at `address`, from `load` unless it is still known.
    ///
    /// `weight` is about the memory that it takes. Writing or freeing `address` forgets it.
    pub(crate) fn cached<T: Any + Send + Sync>(
        &self,
        address: Address,
        weight: u64,
        load: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        if let Some(value) = self.recall(address) {
            return Ok(value);
        }
        let value = Arc::new(load()?);
        if self.structures.get().is_some()
            || self.loads.fetch_add(1, Ordering::Relaxed) >= LOADS_BEFORE_CACHING
        {
            self.remember(address, weight, value.clone());
        }
        Ok(value)
    }

    /// The decoded structure at `address`, if it is known.
    pub(crate) fn recall<T: Any + Send + Sync>(&self, address: Address) -> Option<Arc<T>> {
        self.structures.get()?.get(&address)?.value.downcast().ok()
    }

    /// Keeps `value` as the decoded structure at `address`.
    pub(crate) fn remember<T: Any + Send + Sync>(
        &self,
        address: Address,
        weight: u64,
        value: Arc<T>,
    ) {
        if self.is_swmr_reader() {
            return;
        }
        let start = || Box::new(crate::lru::of_weight(32, STRUCTURE_BUDGET, ByWeight));
        self.structures.get_or_init(start).insert(address, Structure { value, weight });
    }

    /// Forgets the decoded structure at `address`.
    pub(crate) fn forget(&self, address: Address) {
        if let Some(structures) = self.structures.get() {
            structures.remove(&address);
        }
    }

    /// Makes reads of a read-only file see `blocks` in place of what is stored there.
    pub(crate) fn supersede(&mut self, blocks: &[(Address, Bytes)]) -> Result<()> {
        for (address, bytes) in blocks {
            self.check(*address, bytes.len() as u64, "cache image entry")?;
            self.superseded.insert(address.0, bytes, ());
        }
        (self.head, self.pages, self.structures) = Default::default();
        self.page_owner = read::new_page_owner();
        Ok(())
    }
}

impl std::fmt::Debug for Store {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Store").field("geometry", &self.geometry).finish_non_exhaustive()
    }
}
