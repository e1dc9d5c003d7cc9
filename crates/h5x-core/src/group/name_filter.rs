//! Tells that a name is new to a group, without a search of its index.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::FixedState;
use h5x_format::Link;

/// A hash of every name that a group has stored, if it was seen to store them all.
#[derive(Default)]
#[allow(clippy::box_collection, reason = "every object has one, and few use it")]
pub(crate) struct NameFilter(Option<Box<HashSet<u32>>>);

fn hash(name: &[u8]) -> u32 {
    FixedState::default().hash_one(name) as u32
}

impl NameFilter {
    /// The filter of a group that has just these links.
    pub(super) fn of(links: &[Link]) -> Self {
        let mut filter = Self(Some(Box::default()));
        filter.add(links);
        filter
    }

    pub(super) fn add(&mut self, links: &[Link]) {
        if let Some(hashes) = &mut self.0 {
            hashes.extend(links.iter().map(|link| hash(&link.name)));
        }
    }

    #[inline]
    pub(super) fn rules_out(&self, name: &[u8]) -> bool {
        self.0.as_ref().is_some_and(|hashes| !hashes.contains(&hash(name)))
    }
}
