//! Room inside heaps that waits for a commit before it is freed.
//!
//! A heap is patched before the index that points into it, so another library that sees a commit
//! half made must still find there all that the old index points to.

use std::collections::BTreeMap;
use std::ops::Range;

use h5x_format::Address;

use super::Store;
use crate::Result;

/// What is to go from one heap.
pub(crate) enum HeldRoom {
    /// Parts of a local heap's data.
    Local(Vec<Range<u64>>),
    /// The IDs of a fractal heap's objects, end to end.
    Fractal(Vec<u8>),
}

/// By the address of the heap. Freeing that block drops its entry.
pub(crate) type Held = BTreeMap<Address, Vec<HeldRoom>>;

impl Store {
    /// Keeps `room` of the committed heap at `address` for [`Store::take_held`].
    pub(crate) fn hold(&self, address: Address, room: HeldRoom) -> Result<()> {
        self.changes()?.held.entry(address).or_default().push(room);
        Ok(())
    }

    /// All that was held. A commit has just been made, and no longer points to it.
    pub(crate) fn take_held(&self) -> Result<Held> {
        Ok(std::mem::take(&mut self.changes()?.held))
    }
}
