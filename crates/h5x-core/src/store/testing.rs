//! A store in memory with the checks that the tests of every index share.

use bytes::Bytes;
use fastrand::Rng;
use h5x_format::{Address, BTreeRanks, FormatVersion, Widths, checksum};
use h5x_storage::{Counting, Counts, Memory};

use super::{Geometry, Regions, Store};

const FIRST_BLOCK: u64 = 96;

/// The address and size of each block of a structure.
pub(crate) type BlockList = Vec<(Address, u64)>;

pub(crate) struct TestFile {
    pub store: Store,
    memory: Memory,
    counting: Counting<Memory>,
}

impl TestFile {
    pub(crate) fn new(widths: Widths, ranks: BTreeRanks) -> Self {
        let memory = Memory::from(vec![0; FIRST_BLOCK as usize]);
        let counting = Counting::new(memory.clone());
        let geometry = Geometry { base: 0, widths, ranks, format: FormatVersion::LATEST };
        let regions = Regions::single(FIRST_BLOCK, widths.max_address());
        let store = Store::writable(Box::new(counting.clone()), geometry, regions);
        Self { store, memory, counting }
    }

    /// What the storage holds now, as a killed writer would leave it.
    pub(crate) fn stored(&self) -> Vec<u8> {
        self.memory.to_vec()
    }

    /// What the storage holds, with one byte of one of `blocks` changed. Where a checksum follows
    /// that byte, it is set to match.
    pub(crate) fn damaged(&self, blocks: &BlockList, rng: &mut Rng) -> Vec<u8> {
        let mut bytes = self.stored();
        // The first blocks are headers, which have the most fields.
        let among = rng.usize(..blocks.len());
        let (address, size) = blocks[rng.usize(..=among) * usize::from(rng.u8(..4) > 0)];
        let block = &mut bytes[address.0 as usize..][..size as usize];
        let sealed = (1..=block.len().saturating_sub(checksum::SIZE)).find(|&end| {
            block[end..].starts_with(&checksum::lookup3(&block[..end], 0).to_le_bytes())
        });
        let position = rng.usize(..sealed.unwrap_or(block.len()));
        block[position] = [0, 0xff, rng.u8(..64), 1 << rng.u8(..8), rng.u8(..)][rng.usize(..5)];
        if let Some(end) = sealed {
            let sum = checksum::lookup3(&block[..end], 0);
            block[end..][..checksum::SIZE].copy_from_slice(&sum.to_le_bytes());
        }
        bytes
    }

    /// A read-only store of `bytes`, which has them all at hand or none.
    pub(crate) fn reopen(&self, bytes: Vec<u8>, at_hand: bool) -> Store {
        let regions = Regions::single(bytes.len() as u64, u64::MAX);
        let head = if at_hand { Bytes::from(bytes.clone()) } else { Bytes::new() };
        Store::read_only(Box::new(Memory::from(bytes)), self.store.geometry, regions, head)
    }

    /// A file that starts out as `bytes`.
    pub(crate) fn edit(&self, bytes: Vec<u8>) -> Store {
        let regions = Regions::single(bytes.len() as u64, 1 << 24);
        Store::writable(Box::new(Memory::from(bytes)), self.store.geometry, regions)
    }

    /// What `change` and the commit after it ask of the storage.
    pub(crate) fn cost(&self, change: impl FnOnce()) -> Counts {
        self.store.commit().unwrap();
        self.counting.take_counts();
        change();
        self.store.commit().unwrap();
        self.counting.take_counts()
    }

    /// Checks that `blocks` and the free space cover the file, each byte once.
    pub(crate) fn assert_covered_by(self, mut blocks: BlockList) {
        let free = self.store.free_space().unwrap().ranges;
        blocks.extend(free.iter().map(|range| (range.address, range.size)));
        blocks.sort();
        let mut end = Address(FIRST_BLOCK);
        for (address, size) in blocks {
            assert_eq!(address, end, "blocks overlap, or bytes are leaked");
            end = address.plus(size);
        }
        assert_eq!(end.0, self.store.size());
    }
}
