//! What a dataset id names.

use h5x_core::Dataset;

use crate::object::Location;
use crate::prelude::*;

/// A dataset as one call opened it.
pub(crate) struct OpenDataset {
    dataset: Dataset,
    location: Location,
    access: List,
}

impl Handle for OpenDataset {
    const KIND: id::H5I_type_t = id::H5I_DATASET;
    const NOUN: &str = "a dataset";

    fn close(self: Arc<Self>, _id: hid_t) -> Result<()> {
        let Some(Self { dataset, location, .. }) = Arc::into_inner(self) else { return Ok(()) };
        drop(dataset);
        location.close()
    }
}

impl OpenDataset {
    /// The dataset at `location`. `access` may be a list of any class; only a dataset's counts.
    pub(crate) fn open(location: Location, access: List) -> Result<Self> {
        Ok(Self { dataset: location.object().clone().into_dataset()?, location, access })
    }

    #[inline]
    pub(crate) fn location(&self) -> &Location {
        &self.location
    }

    #[inline]
    pub(crate) fn dataset(&self) -> &Dataset {
        &self.dataset
    }
}
