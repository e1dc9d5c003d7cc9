use std::fmt;

use crate::{Reader, Result, Writer};

/// A position in a file, counted from the superblock's base address.
///
/// The format's "undefined address" is `None` in an `Option<Address>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address(pub u64);

impl Address {
    /// Beyond the end of any file: where a dangling reference points.
    pub const NOWHERE: Self = Self(u64::MAX);

    /// The address `bytes` further on. It saturates, so that overflow fails when it is read.
    #[must_use]
    #[inline]
    pub fn plus(self, bytes: u64) -> Self {
        Self(self.0.saturating_add(bytes))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// How many bytes a file spends on an address and on a length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Widths {
    address: u8,
    length: u8,
}

impl Widths {
    /// `None` unless both are 2, 4, 8, 16 or 32.
    pub fn new(address: u8, length: u8) -> Option<Self> {
        let allowed = |width: u8| matches!(width, 2 | 4 | 8 | 16 | 32);
        (allowed(address) && allowed(length)).then_some(Self { address, length })
    }

    /// The specification's "size of offsets".
    #[inline]
    pub fn address(self) -> usize {
        self.address.into()
    }

    /// The specification's "size of lengths".
    #[inline]
    pub fn length(self) -> usize {
        self.length.into()
    }

    /// The largest address that is not the undefined one.
    pub fn max_address(self) -> u64 {
        all_ones(self.address()) - 1
    }

    /// The largest length that does not read as unlimited.
    pub fn max_length(self) -> u64 {
        all_ones(self.length()) - 1
    }
}

impl Default for Widths {
    fn default() -> Self {
        Self { address: 8, length: 8 }
    }
}

#[inline]
pub(crate) fn all_ones(width: usize) -> u64 {
    if width >= 8 { u64::MAX } else { (1 << (8 * width)) - 1 }
}

/// One object of a global heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GlobalHeapId {
    /// The collection that holds the object.
    pub collection: Address,
    /// The object's number in its collection.
    pub index: u32,
}

impl GlobalHeapId {
    /// Decodes an ID. One whose address is zero or undefined points to nothing.
    #[inline]
    pub fn decode(r: &mut Reader<'_>) -> Result<Option<Self>> {
        let collection = r.address()?.filter(|address| address.0 != 0);
        let index = r.u32()?;
        Ok(collection.map(|collection| Self { collection, index }))
    }

    /// Encodes the ID.
    #[inline]
    pub fn encode(&self, w: &mut Writer<'_>) {
        w.address(self.collection);
        w.u32(self.index);
    }

    /// The encoded size.
    pub fn size(widths: Widths) -> usize {
        widths.address() + 4
    }
}
