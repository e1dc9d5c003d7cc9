//! What makes checking a new member of a large compound or enumeration quick.

use std::collections::{BTreeMap, HashSet};

/// The names, places and values that are taken.
#[derive(Clone, Default)]
pub(super) struct MemberIndex {
    names: HashSet<Vec<u8>>,
    values: HashSet<Vec<u8>>,
    /// The end of each member, by its start.
    places: BTreeMap<usize, usize>,
}
