//! Keeps the latest long lists of links and attributes, so that asking for each entry by its
//! position does not make the list again.

use std::sync::Arc;

use h5x_format::Address;
use parking_lot::Mutex;

use crate::{Order, Result};

/// Lists up to this length are cheap to make again.
const SHORT: usize = 16;
/// How many lists are kept: one for each level of a walk, and some to spare.
const MOST_LISTS: usize = 32;
/// How many entries are kept, besides those of the latest list.
const MOST_ENTRIES: usize = 1 << 20;

/// A sorted list of an object's links or attributes.
pub(crate) trait Table {
    fn len(&self) -> usize;

    /// Takes out the entry `name`, if it can be found without a search through them all.
    fn try_remove(&mut self, name: &[u8], order: Order) -> bool;
}

/// Where `name` is among `len` entries, if that is at an end or they are sorted by name.
pub(crate) fn quick_position<'a>(
    len: usize,
    name_at: impl Fn(usize) -> &'a [u8],
    name: &[u8],
    order: Order,
) -> Option<usize> {
    let (mut low, mut high) = (0, len.checked_sub(1)?);
    while order == Order::Name && low < high {
        let middle = low.midpoint(high);
        if name_at(middle) < name { low = middle + 1 } else { high = middle }
    }
    [low, high].into_iter().find(|&position| name_at(position) == name)
}

/// The lists of one kind that a file keeps.
pub(crate) struct Tables<T>(Mutex<Kept<T>>);

struct Kept<T> {
    /// The most recently used is the last.
    lists: Vec<(Address, Order, Arc<T>)>,
    changes: u64,
}

impl<T> Default for Tables<T> {
    fn default() -> Self {
        Self(Mutex::new(Kept { lists: Vec::new(), changes: 0 }))
    }
}

impl<T: Table> Tables<T> {
    /// The list of the object at `owner`, which `make` makes if it is not kept.
    pub(crate) fn get(
        &self,
        owner: Option<Address>,
        order: Order,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let Some(owner) = owner else { return make().map(Arc::new) };
        let mut kept = self.0.lock();
        if let Some(position) =
            kept.lists.iter().rposition(|list| (list.0, list.1) == (owner, order))
        {
            let table = kept.lists[position].2.clone();
            kept.lists[position..].rotate_left(1);
            return Ok(table);
        }
        let changes = kept.changes;
        drop(kept);
        let table = Arc::new(make()?);
        if table.len() > SHORT {
            let Kept { lists, changes: now } = &mut *self.0.lock();
            while lists.len() >= MOST_LISTS
                || lists.iter().map(|list| list.2.len()).sum::<usize>() > MOST_ENTRIES
            {
                lists.remove(0);
            }
            lists.extend((*now == changes).then(|| (owner, order, table.clone())));
        }
        Ok(table)
    }

    /// Hears that the object at `owner` has changed: if `removed` is given, only by losing that.
    #[inline]
    pub(crate) fn changed(&self, owner: Option<Address>, removed: Option<&[u8]>) {
        let Some(owner) = owner else { return };
        let mut kept = self.0.lock();
        kept.changes += 1;
        kept.lists.retain_mut(|(address, order, table)| {
            *address != owner
                || removed.zip(Arc::get_mut(table)).is_some_and(|(name, table)| {
                    table.try_remove(name, *order) && table.len() > SHORT
                })
        });
    }
}
