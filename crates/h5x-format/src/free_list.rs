//! The free list: h5x's own addition, which is the last block of a file that has unused space.
//!
//! All numbers are little-endian. Each range is its pool (1 byte), its address (8) and its size (8).
//! The trailer is the list's own address (8), the signature (8), and the checksum of everything
//! before it (4). A list counts only while it ends at the end-of-file address.

use crate::{Address, Reader, Result, Widths, Writer, checksum};

const SIGNATURE: &[u8; 8] = b"h5xfree1";
const RANGE_SIZE: u64 = 17;

/// The blocks that a free range may be used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pool {
    /// Any block, or in a paged file whole pages and the blocks that fill at least one.
    General = 0,
    /// Metadata that shares a page.
    SmallMetadata = 1,
    /// Raw data and global heaps that share a page.
    SmallRaw = 2,
}

impl Pool {
    /// Every pool, in the order of their numbers.
    pub const ALL: [Self; 3] = [Self::General, Self::SmallMetadata, Self::SmallRaw];
}

/// Bytes of a file that nothing uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FreeRange {
    /// What it may be used for.
    pub pool: Pool,
    /// Where it starts.
    pub address: Address,
    /// Its size.
    pub size: u64,
}

/// The unused ranges of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FreeList {
    /// Where this list is.
    pub address: Address,
    /// In a paged file one of them covers the list itself, which thereby says whose page it is in.
    pub ranges: Vec<FreeRange>,
}

impl FreeList {
    /// The structure's name, for errors.
    pub const STRUCTURE: &str = "free list";
    /// The size of the part that ends a list, and by which it is recognised.
    pub const TRAILER_SIZE: u64 = (8 + SIGNATURE.len() + checksum::SIZE) as u64;

    /// The encoded size of a list of `count` ranges.
    pub fn size(count: usize) -> u64 {
        count as u64 * RANGE_SIZE + Self::TRAILER_SIZE
    }

    /// The address of the list that `trailer` ends, if it ends one.
    pub fn address_from_trailer(trailer: &[u8]) -> Option<Address> {
        let (address, rest) = trailer.split_first_chunk()?;
        rest.starts_with(SIGNATURE).then(|| Address(u64::from_le_bytes(*address)))
    }

    /// Decodes a whole list.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let mut r = Reader::new(bytes, Widths::default(), Self::STRUCTURE);
        let mut ranges = Vec::new();
        while r.rest().len() as u64 > Self::TRAILER_SIZE {
            let pool = Pool::ALL.get(usize::from(r.u8()?));
            let pool = *pool.ok_or_else(|| r.corrupt("a range's pool is invalid"))?;
            ranges.push(FreeRange { pool, address: Address(r.u64()?), size: r.u64()? });
        }
        let address = Address(r.u64()?);
        r.skip(SIGNATURE.len())?;
        r.checksum()?;
        Ok(Self { address, ranges })
    }

    /// Encodes the list.
    pub fn encode(&self, w: &mut Writer<'_>) {
        for range in &self.ranges {
            w.u8(range.pool as u8);
            w.u64(range.address.0);
            w.u64(range.size);
        }
        w.u64(self.address.0);
        w.bytes(SIGNATURE);
        w.checksum();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lists in files outlive releases, so these bytes must never change.
    #[test]
    fn the_stored_form_is_fixed() {
        let stored = b"\x02\x60\0\0\0\0\0\0\0\x07\x01\0\0\0\0\0\0\0\x10\0\0\0\0\0\0h5xfree1";
        let range = FreeRange { pool: Pool::SmallRaw, address: Address(96), size: 263 };
        let list = FreeList { address: Address(4096), ranges: vec![range] };
        let mut bytes = Vec::new();
        list.encode(&mut Writer::new(&mut bytes, Widths::default(), Default::default()));
        assert_eq!(bytes, [&stored[..], &checksum::lookup3(stored, 0).to_le_bytes()].concat());
        assert_eq!(FreeList::size(1), bytes.len() as u64);
        assert_eq!(FreeList::address_from_trailer(&bytes[17..]), Some(Address(4096)));
        assert_eq!(FreeList::decode(&bytes), Ok(list));
    }
}
