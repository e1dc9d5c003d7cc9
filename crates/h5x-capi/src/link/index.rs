//! The orders in which links and attributes are counted.

use std::ops::ControlFlow;

use h5x_core::format::{CreationOrder, Link};
use h5x_core::{LinkStorage, Links, Order};

use super::Walk;
use crate::object::Location;
use crate::plist::Class;
use crate::prelude::*;

/// An index, and the direction in which it is walked.
#[derive(Clone, Copy)]
pub(crate) struct Sorting {
    by_creation: bool,
    direction: H5_iter_order_t,
}

/// Whether an iteration goes on, or stops with the result of a client's function.
pub(crate) type Step = ControlFlow<herr_t>;

/// What the result of a client's function means.
#[inline]
pub(crate) fn stop_if(result: herr_t) -> Result<Step> {
    ensure!(result >= 0, SYM, CANTNEXT, "iteration operator failed");
    Ok(if result == 0 { Step::Continue(()) } else { Step::Break(result) })
}

impl Sorting {
    pub(crate) const BY_NAME: Self = Self { by_creation: false, direction: H5_ITER_INC };
    pub(crate) const BY_CREATION: Self = Self { by_creation: true, direction: H5_ITER_INC };
    pub(crate) const NATIVE: Self = Self { by_creation: false, direction: H5_ITER_NATIVE };

    pub(crate) fn new(index: H5_index_t, direction: H5_iter_order_t) -> Result<Self> {
        ensure!((0..H5_INDEX_N).contains(&index), ARGS, BADVALUE, "invalid index type specified");
        let is_known = (0..H5_ITER_N).contains(&direction);
        ensure!(is_known, ARGS, BADVALUE, "invalid iteration order specified");
        Ok(Self { by_creation: index == H5_INDEX_CRT_ORDER, direction })
    }

    /// The order of the list to walk. The native one follows an index of creation, if there is one.
    pub(crate) fn order(self, is_indexed: impl FnOnce() -> Result<bool>) -> Result<Order> {
        Ok(match (self.by_creation, self.direction == H5_ITER_NATIVE) {
            (false, false) => Order::Name,
            (true, false) => Order::Creation,
            (true, true) if is_indexed()? => Order::Creation,
            (_, true) => Order::Stored,
        })
    }

    /// Where entry `n` of a walk is in a list of `len`.
    #[inline]
    pub(crate) fn position(self, n: hsize_t, len: usize) -> Option<usize> {
        let n = usize::try_from(n).ok().filter(|&n| n < len)?;
        Some(if self.direction == H5_ITER_DEC { len - 1 - n } else { n })
    }

    /// This sorting, or the one by name if `group` does not track the order of creation.
    pub(super) fn possible_in(self, group: &Location) -> Result<Self> {
        let by_creation = self.by_creation && group.group()?.link_summary()?.order.is_tracked();
        Ok(Self { by_creation, ..self })
    }
}

/// A group's links, in the order that a client asked for.
pub(super) struct Sorted {
    links: Arc<Links>,
    sorting: Sorting,
}

impl Sorted {
    pub(super) fn new(group: &Location, sorting: Sorting) -> Result<Self> {
        let group = group.group()?;
        let mut is_indexed = false;
        if sorting.by_creation {
            let summary = group.link_summary()?;
            let is_tracked = summary.order.is_tracked();
            ensure!(is_tracked, SYM, NOTFOUND, "creation order not tracked for links in group");
            is_indexed =
                summary.order == CreationOrder::Indexed && summary.storage == LinkStorage::Dense;
        }
        Ok(Self { links: group.link_table(sorting.order(|| Ok(is_indexed))?)?, sorting })
    }

    pub(super) fn get(&self, n: hsize_t) -> Option<Link> {
        self.links.get(self.sorting.position(n, self.links.len())?)
    }
}

impl Location {
    /// This group's link `n`.
    pub(crate) fn link_at(&self, sorting: Sorting, n: hsize_t) -> Result<Link> {
        let link = Sorted::new(self, sorting)?.get(n);
        link.ok_or_else(|| error!(ARGS, BADRANGE, "index out of bound"))
    }

    /// The object of link `n` of the group that a client named.
    pub(crate) fn by_index(
        id: hid_t,
        group: Str,
        sorting: Sorting,
        n: hsize_t,
        link_access: hid_t,
    ) -> Result<Self> {
        let access = plist::get(link_access, Class::LinkAccess)?;
        let group = Self::of(id)?.open(group.name()?, &access)?;
        Walk::new(&access).open(&group, &group.link_at(sorting, n)?.name)
    }
}
