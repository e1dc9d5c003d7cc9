//! Makes the engine's caches.

use std::hash::Hash;

use quick_cache::sync::Cache;
use quick_cache::{OptionsBuilder, UnitWeighter, Weighter};

/// Each shard has its own part of the budget, which no entry may exceed: so keep them few. The
/// default also has the process read its CPU quota, which takes longer than a small file.
const SHARDS: usize = 2;

/// A cache of `count` entries.
pub(crate) fn of_count<K: Eq + Hash, V: Clone>(count: usize) -> Cache<K, V> {
    of_weight(count, count as u64, UnitWeighter)
}

/// A cache of about `count` entries, which together weigh at most `budget`.
pub(crate) fn of_weight<K: Eq + Hash, V: Clone, W: Weighter<K, V> + Clone>(
    count: usize,
    budget: u64,
    weighter: W,
) -> Cache<K, V, W> {
    let mut options = OptionsBuilder::new();
    match options.shards(SHARDS).estimated_items_capacity(count).weight_capacity(budget).build() {
        Ok(options) => {
            Cache::with_options(options, weighter, Default::default(), Default::default())
        }
        Err(_) => Cache::with_weighter(count, budget, weighter),
    }
}
