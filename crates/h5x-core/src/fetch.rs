//! Reads the blocks of indexes: a few through the caches, many straight from the storage.

use std::ops::Deref;
use std::sync::Arc;

use bytes::Bytes;
use h5x_format::{Address, checksum};
use smallvec::SmallVec;

use crate::store::Store;
use crate::{Error, Result, buffer};

/// The most blocks of a batch that still go through the caches.
pub(crate) const FEW_BLOCKS: usize = 8;
/// The bytes that one call to the storage fetches, unless a single block is larger.
const ROUND_SIZE: u64 = 128 << 10;
/// Verifying a block of this size again costs no more than keeping it.
const CHEAP_TO_VERIFY: u64 = 1024;

/// How a kind of block is best read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    /// It lies among other metadata, so the page around it is worth having.
    Clustered,
    /// It lies among chunks, or is one of very many.
    Scattered,
    /// It is scattered, and ends in a checksum.
    Checksummed,
}

/// The bytes of a block.
#[derive(Clone)]
pub(crate) enum Block<'a> {
    AtHand(&'a [u8]),
    Paged(Bytes),
    Kept(Arc<Kept>),
}

/// A block in the structure cache.
pub(crate) struct Kept {
    bytes: Vec<u8>,
    access: Access,
}

impl Deref for Block<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::AtHand(bytes) => bytes,
            Self::Paged(bytes) => bytes,
            Self::Kept(kept) => &kept.bytes,
        }
    }
}

/// Reads one kind of block.
#[derive(Clone, Copy)]
pub(crate) struct Fetcher<'a> {
    pub store: &'a Store,
    pub structure: &'static str,
    pub access: Access,
}

impl<'a> Fetcher<'a> {
    /// The block at `address`. Whoever changes it without writing at `address` must forget it.
    #[inline]
    pub(crate) fn one(self, address: Address, size: u64) -> Result<Block<'a>> {
        match self.store.at_hand(address, size) {
            Some(bytes) if self.access != Access::Checksummed || size <= CHEAP_TO_VERIFY => {
                self.verify(address, bytes).map(|()| Block::AtHand(bytes))
            }
            _ => self.through_cache(address, size),
        }
    }

    fn through_cache(self, address: Address, size: u64) -> Result<Block<'a>> {
        if self.access == Access::Clustered && !self.store.is_writable() {
            return self.store.read(address, size, self.structure).map(Block::Paged);
        }
        let fits = |kept: &Arc<Kept>| kept.bytes.len() as u64 == size && kept.access == self.access;
        if let Some(kept) = self.store.recall(address).filter(fits) {
            return Ok(Block::Kept(kept));
        }
        let bytes = self.load(address, size).or_else(|error| self.reload(error, address, size))?;
        Ok(self.keep(address, bytes))
    }

    fn load(self, address: Address, size: u64) -> Result<Vec<u8>> {
        self.store.check(address, size, self.structure)?;
        let mut bytes = buffer::zeroed(size)?;
        self.store.read_into(address, &mut bytes, self.structure)?;
        self.verify(address, &bytes).map(|()| bytes)
    }

    /// Reads a block again if a SWMR writer may have been changing it.
    fn reload(self, error: Error, address: Address, size: u64) -> Result<Vec<u8>> {
        self.store.retry(error, || self.load(address, size))
    }

    /// Keeps `bytes`, which are what the file has at `address`, for the next read.
    pub(crate) fn keep(self, address: Address, bytes: Vec<u8>) -> Block<'a> {
        let kept = Arc::new(Kept { bytes, access: self.access });
        self.store.remember(address, kept.bytes.len() as u64, kept.clone());
        Block::Kept(kept)
    }

    #[inline]
    fn verify(self, address: Address, bytes: &[u8]) -> Result<()> {
        if self.access == Access::Checksummed {
            checksum::verify(bytes, self.structure, address)?;
        }
        Ok(())
    }

    /// Hands each of `items`, in order, to `visit` with the block whose address and size `extent`
    /// gives for it.
    #[inline]
    pub(crate) fn each<T>(
        self,
        items: &[T],
        extent: impl Fn(&T) -> (Address, u64),
        mut visit: impl FnMut(&T, &[u8]) -> Result<()>,
    ) -> Result<()> {
        self.store.announce(items.iter().map(&extent));
        if items.len() <= FEW_BLOCKS || self.access == Access::Clustered {
            return items.iter().try_for_each(|item| {
                let (address, size) = extent(item);
                visit(item, &self.one(address, size)?)
            });
        }
        let extents: Vec<_> = items.iter().map(extent).collect();
        self.stream(&extents, &mut |index, bytes| visit(&items[index], bytes))
    }

    fn stream(
        self,
        extents: &[(Address, u64)],
        visit: &mut dyn FnMut(usize, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let (mut buffer, mut start) = (Vec::new(), 0);
        while start < extents.len() {
            let (mut end, mut total) = (start, 0);
            while let Some(&(address, size)) = extents.get(end).filter(|_| total < ROUND_SIZE) {
                self.store.check(address, size, self.structure)?;
                (end, total) = (end + 1, total + size);
            }
            let round = &extents[start..end];
            self.read_round(round, buffer::reuse(&mut buffer, total)?)?;
            let mut rest = &buffer[..];
            for (index, &(address, size)) in (start..).zip(round) {
                let block;
                (block, rest) = rest.split_at(size as usize);
                match self.verify(address, block) {
                    Ok(()) => visit(index, block)?,
                    Err(error) => visit(index, &self.reload(error, address, size)?)?,
                }
            }
            start = end;
        }
        Ok(())
    }

    /// Fills `buffer` with one block after the other. Neighbours in the file are read together.
    fn read_round(self, extents: &[(Address, u64)], mut buffer: &mut [u8]) -> Result<()> {
        let mut reads = SmallVec::<[_; 64]>::new();
        for adjacent in extents.chunk_by(|a, b| a.0.plus(a.1) == b.0) {
            let (address, size) = (adjacent[0].0, adjacent.iter().map(|extent| extent.1).sum());
            let blocks;
            (blocks, buffer) = buffer.split_at_mut(size as usize);
            match self.store.at_hand(address, size) {
                Some(bytes) => blocks.copy_from_slice(bytes),
                None => reads.push((address, blocks)),
            }
        }
        self.store.read_many(&mut reads, self.structure)
    }
}

/// A writer may store equal values once. This many times a file's size can be reached that way.
pub(crate) const MOST_REPEATS: u64 = 8;

/// Stops a walk over a damaged structure whose blocks are reached many times over.
pub(crate) struct Budget(u64);

impl Budget {
    /// As many bytes as the file has.
    pub(crate) fn new(store: &Store) -> Self {
        Self(store.size())
    }

    /// For content that may be shared, and that filters may have made up to `packed` bytes smaller.
    pub(crate) fn with_repeats(store: &Store, packed: u64) -> Self {
        Self(store.size().saturating_mul(MOST_REPEATS).saturating_add(packed))
    }

    /// Counts `size` bytes of `structure` as met.
    #[inline]
    pub(crate) fn spend(&mut self, size: u64, structure: &'static str, at: Address) -> Result<()> {
        let exhausted = || Error::corrupt(structure, at, "more is reached than the file holds");
        self.0 = self.0.checked_sub(size).ok_or_else(exhausted)?;
        Ok(())
    }

    /// Counts a node of `size` bytes, of which some writers store only the `used` ones.
    #[inline]
    pub(crate) fn spend_node(
        &mut self,
        used: usize,
        size: u64,
        structure: &'static str,
        at: Address,
    ) -> Result<()> {
        self.spend((size / 32).max(used as u64), structure, at)
    }
}
