//! How many bytes the structures of an object or file take, counted as libhdf5 counts them.
//! Each count is made in a `usage` module beside the structure.

use std::ops::AddAssign;

use h5x_format::{Address, DenseStorage};

use crate::Result;
use crate::heap::fractal::FractalHeap;
use crate::store::Store;

/// What an object's header holds, and how its bytes are spent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeaderUsage {
    /// The version, 1 or 2.
    pub version: u8,
    /// The flags in the prefix. Version 1 has none.
    pub flags: u8,
    /// The number of messages, padding and continuations included.
    pub messages: u32,
    /// The number of blocks, which libhdf5 calls chunks.
    pub blocks: u32,
    /// The bytes of all blocks: the sum of `framing`, `bodies` and `free`.
    pub total: u64,
    /// The bytes of prefixes, checksums and continuation messages.
    pub framing: u64,
    /// The bytes of the other messages' bodies.
    pub bodies: u64,
    /// The bytes of padding messages and gaps.
    pub free: u64,
    /// Bit `n` is set if there is a message of kind `n`. Unknown kinds set bit 25.
    pub present: u64,
    /// The same, for the messages that are shared.
    pub shared: u64,
}

/// The bytes of an index and of the heap that goes with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct IndexUsage {
    /// The B-trees, arrays or lists.
    pub index: u64,
    /// The heap, with its own index and list of free space.
    pub heap: u64,
}

/// The bytes that a dataset takes outside its header, and those of compact elements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DatasetUsage {
    /// What [`Dataset::storage_size`](crate::Dataset::storage_size) gives.
    pub elements: u64,
    /// What [`Object::index_usage`](crate::Object::index_usage) gives.
    pub metadata: IndexUsage,
}

/// The bytes of the structures that belong to no object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileUsage {
    /// The superblock.
    pub superblock: u64,
    /// The header of the superblock extension.
    pub extension: u64,
    /// The table of the indexes of shared messages.
    pub shared_table: u64,
    /// Those indexes, and their heaps. A list counts even before its first message allocates it.
    pub shared_messages: IndexUsage,
    /// The structures that list free space.
    pub free_lists: u64,
    /// The free space that they list.
    pub free_space: u64,
}

/// Takes the address and size of a block.
pub(crate) type BlockSink<'a> = &'a mut dyn FnMut(Address, u64);

/// The bytes in the blocks that `list` names.
pub(crate) fn total(list: impl FnOnce(BlockSink<'_>) -> Result<()>) -> Result<u64> {
    let mut total = 0u64;
    list(&mut |_, size| total = total.saturating_add(size))?;
    Ok(total)
}

impl IndexUsage {
    /// Divides all `blocks` of dense storage between its heap and its indexes.
    pub(crate) fn of_dense(
        store: &Store,
        dense: Option<DenseStorage>,
        blocks: fn(&Store, DenseStorage, BlockSink<'_>) -> Result<()>,
    ) -> Result<Self> {
        let Some(dense) = dense else { return Ok(Self::default()) };
        let heap = total(|block| FractalHeap::open(store, dense.heap)?.blocks(store, block))?;
        let all = total(|block| blocks(store, dense, block))?;
        Ok(Self { index: all.saturating_sub(heap), heap })
    }
}

impl AddAssign for IndexUsage {
    fn add_assign(&mut self, other: Self) {
        self.index = self.index.saturating_add(other.index);
        self.heap = self.heap.saturating_add(other.heap);
    }
}
