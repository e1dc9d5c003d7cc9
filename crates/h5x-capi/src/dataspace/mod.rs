//! H5S: dataspaces and their selections.

mod encoding;
mod extent;
mod hyperslab;
mod iterator;
mod points;
mod selection;
pub(crate) mod types;

use std::borrow::Cow;

use h5x_core::format::{Dataspace, Selection, Span};
use smallvec::SmallVec;

pub(crate) use self::hyperslab::Request;
pub(crate) use self::types::*;
use crate::prelude::*;

/// In place of a dataspace: the dataset's own, all selected.
pub(crate) const H5S_ALL: hid_t = 0;
/// In place of a memory dataspace: as many elements as are selected in the file, without gaps.
pub(crate) const H5S_BLOCK: hid_t = 1;
/// In place of a file dataspace: the selection in the transfer list.
pub(crate) const H5S_PLIST: hid_t = 2;

/// What a dataspace id names.
#[derive(Clone)]
pub(crate) struct Space {
    /// Null while it is not set.
    extent: Dataspace,
    /// False for a simple dataspace that has not been given dimensions yet.
    has_extent: bool,
    /// A hyperslab's spans are as the client gave them. It may reach outside the extent.
    selection: Selection,
    /// What `H5Soffset_simple` moves the selection by; empty if that is nothing.
    offset: SmallVec<[hssize_t; 2]>,
}

impl Handle for Space {
    const KIND: id::H5I_type_t = id::H5I_DATASPACE;
    const NOUN: &str = "a dataspace";
}

impl Space {
    /// A dataspace with everything selected.
    #[inline]
    pub(crate) fn new(extent: Dataspace) -> Self {
        Self::with_selection(extent, Selection::All)
    }

    #[inline]
    pub(crate) fn with_selection(extent: Dataspace, selection: Selection) -> Self {
        Self { extent, has_extent: true, selection, offset: SmallVec::new() }
    }

    #[inline]
    pub(crate) fn extent(&self) -> &Dataspace {
        &self.extent
    }

    /// Fails for a simple dataspace that has not been given dimensions yet.
    #[inline]
    pub(crate) fn check_extent(&self) -> Result<()> {
        ensure!(self.has_extent, ARGS, BADVALUE, "dataspace does not have extent set");
        Ok(())
    }

    /// The selection, moved by the offset. `Selection::check` tells whether it fits the extent.
    #[inline]
    pub(crate) fn selection(&self) -> Cow<'_, Selection> {
        if self.extent.is_null() {
            Cow::Owned(Selection::None)
        } else if self.offset.is_empty() {
            Cow::Borrowed(&self.selection)
        } else {
            Cow::Owned(self.selection.shifted(&self.offset).unwrap_or_else(|| self.out_of_range()))
        }
    }

    /// The number of selected elements.
    #[inline]
    pub(crate) fn count(&self) -> u64 {
        match self.selection {
            Selection::All => self.extent.element_count(),
            _ => self.selection.count(self.extent.shape()),
        }
    }

    /// The selection as files store it, which is without the offset.
    pub(crate) fn stored_selection(&self) -> &Selection {
        &self.selection
    }

    /// The number of dimensions, of which there must be some.
    #[inline]
    fn array_rank(&self) -> Result<usize> {
        let rank = self.extent.rank();
        ensure!(rank > 0, ARGS, BADTYPE, "a scalar or null dataspace has no coordinates");
        Ok(rank)
    }

    fn set_offset(&mut self, offset: &[hssize_t]) {
        self.offset.clear();
        if offset.iter().any(|&distance| distance != 0) {
            self.offset.extend_from_slice(offset);
            self.offset.resize(self.extent.rank(), 0);
        }
    }

    /// As many elements as are selected, where no extent reaches.
    #[cold]
    fn out_of_range(&self) -> Selection {
        let length = |dim| if dim == 0 { self.count() } else { 1 };
        Selection::Hyperslab(
            (0..self.extent.rank()).map(|dim| Span::range(u64::MAX, length(dim))).collect(),
        )
    }
}

#[cold]
fn bad_selection(complaint: String) -> Error {
    Error::new(Major::DATASPACE, Minor::BADRANGE, complaint)
}
