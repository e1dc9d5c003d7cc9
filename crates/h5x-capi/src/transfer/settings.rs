//! What a transfer list asks of one call.

use std::cell::Cell;

use h5x_core::collective::Direction;

use super::Transform;
use super::types::{Callback, H5MM_allocate_t, H5MM_free_t, H5T_conv_except_func_t};
use crate::plist::Class;
use crate::plist::dataset_transfer as property;
use crate::prelude::*;

pub(super) struct Settings {
    /// The id that conversion functions are given.
    pub id: hid_t,
    pub list: List,
    /// The collective transfer in which this rank has yet to take its part.
    pub owed: Cell<Option<Direction>>,
}

impl Settings {
    pub(super) const fn standard() -> Self {
        let class = Class::DatasetTransfer;
        Self { id: class.default_list(), list: List::new(class), owed: Cell::new(None) }
    }

    #[inline]
    pub(super) fn of(id: hid_t) -> Result<Self> {
        if id == H5P_DEFAULT {
            return Ok(Self::standard());
        }
        Ok(Self { id, list: plist::get(id, Class::DatasetTransfer)?, owed: Cell::new(None) })
    }

    /// Whether the transfer that is about to be made is the collective one. A write may read first.
    #[inline]
    pub(super) fn takes_part(&self, direction: Direction) -> bool {
        cfg!(feature = "mpi") && self.owed.get() == Some(direction) && self.owed.take().is_some()
    }

    #[inline]
    pub(super) fn transform(&self) -> Option<&Transform> {
        self.list.peek(&property::TRANSFORM)?.as_ref()
    }

    pub(super) fn exception_handler(&self) -> Option<Callback<H5T_conv_except_func_t>> {
        Some(self.list.get(&property::EXCEPTION_HANDLER)).filter(|given| given.function.is_some())
    }

    pub(super) fn allocator(&self) -> Callback<H5MM_allocate_t> {
        let (function, data) = (&property::ALLOCATE, &property::ALLOCATE_DATA);
        Callback { function: self.list.get(function), data: self.list.get(data) }
    }

    pub(super) fn deallocator(&self) -> Callback<H5MM_free_t> {
        let (function, data) = (&property::FREE, &property::FREE_DATA);
        Callback { function: self.list.get(function), data: self.list.get(data) }
    }
}
