//! What a transfer list asks of one call.

use super::Transform;
use super::types::{Callback, H5MM_allocate_t, H5MM_free_t, H5T_conv_except_func_t};
use crate::plist::Class;
use crate::plist::dataset_transfer as property;
use crate::prelude::*;

pub(super) struct Settings {
    /// The id that conversion functions are given.
    pub id: hid_t,
    pub list: List,
}

impl Settings {
    pub(super) const fn standard() -> Self {
        Self { id: Class::DatasetTransfer.default_list(), list: List::new(Class::DatasetTransfer) }
    }

    #[inline]
    pub(super) fn of(id: hid_t) -> Result<Self> {
        if id == H5P_DEFAULT {
            return Ok(Self::standard());
        }
        Ok(Self { id, list: plist::get(id, Class::DatasetTransfer)? })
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
