//! Spares a remote file its round trips, by asking for many blocks before any is needed.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use h5x_format::Address;
use h5x_storage::{ReadRange, merge_ranges};
use parking_lot::Mutex;

use super::Store;
use super::progress::Progress;
use crate::{Error, ErrorKind, Result};

/// A rehearsal also fetches this much on both sides of a structure, since its first read seldom has
/// all of it, and writers put what belongs together side by side.
const SURROUNDINGS: u64 = 6 << 10;
/// A larger block may be read in several steps.
const LONE_BLOCK: u64 = 1 << 20;
/// The most round trips that a rehearsal takes.
const MOST_ROUNDS: usize = 8;
/// An item that needs more in a round is left until someone really asks for it.
const MOST_PER_ITEM: u64 = 1 << 20;
/// The most bytes that a rehearsal fetches.
const MOST_REHEARSED: u64 = 16 << 20;

thread_local! {
    /// During a rehearsal, the ranges of the storage that it has found missing.
    static MISSED: RefCell<Option<Vec<Range<u64>>>> = const { RefCell::new(None) };
}

/// What a read-only file in a remote storage has been seen to hold.
#[derive(Default)]
pub(crate) struct Sighted {
    /// The groups that were listed.
    pub groups: BTreeSet<Address>,
    /// Their members that have not been fetched.
    pub members: BTreeSet<Address>,
    /// The datasets that were read, by the address of their elements or index.
    pub(super) progress: BTreeMap<Address, Progress>,
}

/// Ends the rehearsal, even in a panic.
struct Rehearsal;

impl Drop for Rehearsal {
    fn drop(&mut self) {
        MISSED.set(None);
    }
}

/// Hands `note` the list of missing ranges, if this thread is rehearsing.
fn in_rehearsal<T>(note: impl FnOnce(&mut Vec<Range<u64>>) -> T) -> Option<T> {
    MISSED.try_with(|missed| missed.borrow_mut().as_mut().map(note)).ok().flatten()
}

/// Widens and merges `ranges`, and gives the bytes in them.
fn add_surroundings(ranges: &mut Vec<Range<u64>>) -> u64 {
    for range in ranges.iter_mut() {
        *range =
            range.start.saturating_sub(SURROUNDINGS)..range.end.max(range.start + SURROUNDINGS);
    }
    merge_ranges(ranges, 0);
    ranges.iter().map(|range| range.end - range.start).sum()
}

impl Store {
    /// Whether the file is only read, and each request to its storage is a round trip.
    #[inline]
    pub(crate) fn is_remote(&self) -> bool {
        self.sighted.is_some()
    }

    /// `None` unless the file is remote.
    #[inline]
    pub(crate) fn sighted(&self) -> Option<&Mutex<Sighted>> {
        self.sighted.as_deref()
    }

    pub(crate) fn is_rehearsing(&self) -> bool {
        in_rehearsal(|_| ()).is_some()
    }

    /// Says which blocks, by address and size, are about to be read, and in which order.
    /// Only a remote file looks at them.
    #[inline]
    pub(crate) fn announce(&self, blocks: impl IntoIterator<Item = (Address, u64)>) {
        if self.is_remote() {
            self.prefetch(&mut blocks.into_iter());
        }
    }

    /// Like [`Store::announce`], for blocks whose read is still some way off.
    pub(crate) fn announce_early(&self, blocks: &mut dyn Iterator<Item = (Address, u64)>) {
        let ranges = self.ranges_of(blocks);
        if !ranges.is_empty() {
            self.storage.prefetch(&ranges);
        }
    }

    fn ranges_of(&self, blocks: &mut dyn Iterator<Item = (Address, u64)>) -> Vec<Range<u64>> {
        let inside =
            blocks.filter(|&(address, size)| (1..=self.available(address)).contains(&size));
        let starts = inside.map(|(address, size)| (self.geometry.base + address.0, size));
        starts.map(|(start, size)| start..start + size).collect()
    }

    fn prefetch(&self, blocks: &mut dyn Iterator<Item = (Address, u64)>) {
        let ranges = self.ranges_of(blocks);
        // The read of a lone block follows at once, and lets the storage read ahead.
        let is_lone = matches!(&ranges[..], [only] if only.end - only.start <= LONE_BLOCK);
        if !is_lone && self.note_missing(ranges.iter().cloned()).is_none() {
            self.storage.prefetch(&ranges);
        }
    }

    /// In a rehearsal, notes those of `ranges` that nobody has asked for, and says if there are any.
    fn note_missing(&self, ranges: impl Iterator<Item = Range<u64>>) -> Option<bool> {
        in_rehearsal(|missed| {
            let before = missed.len();
            missed.extend(ranges.filter(|range| !self.storage.has_requested(range.clone())));
            missed.len() > before
        })
    }

    /// Fails if a rehearsal would have to start a request to fill `ranges`.
    pub(super) fn admit(&self, ranges: &[ReadRange<'_>]) -> Result<()> {
        let ranges = ranges.iter().map(|it| it.offset..it.offset + it.buffer.len() as u64);
        match self.note_missing(ranges) {
            Some(true) => Err(Error::new(ErrorKind::Io, "it has not been fetched yet")),
            _ => Ok(()),
        }
    }

    /// Fetches all that `read` needs for each of `items`, a level of their structures at a time.
    ///
    /// `read` is the ordinary code, whose reads fail where they would wait for a new request. What
    /// they missed is asked for together, and then they run again. It must keep no failure.
    pub(crate) fn rehearse<T>(&self, mut items: Vec<T>, read: impl Fn(&T)) {
        let (_rehearsal, mut allowance) = (Rehearsal, MOST_REHEARSED);
        MISSED.set(Some(Vec::new()));
        for _ in 0..MOST_ROUNDS {
            let mut level = Vec::new();
            items.retain(|item| {
                read(item);
                let mut missed = in_rehearsal(std::mem::take).unwrap_or_default();
                let size = add_surroundings(&mut missed);
                let goes_on = (1..=allowance.min(MOST_PER_ITEM)).contains(&size);
                if goes_on {
                    allowance -= size;
                    level.append(&mut missed);
                }
                goes_on
            });
            self.storage.prefetch(&level);
        }
    }
}
