//! H5G: groups.

mod calls;
mod deprecated;
pub(crate) mod types;

use crate::object::Location;
use crate::prelude::*;

/// What a group id names.
pub(crate) struct OpenGroup(Location);

impl Handle for OpenGroup {
    const KIND: id::H5I_type_t = id::H5I_GROUP;
    const NOUN: &str = "a group";

    fn close(self: Arc<Self>, _id: hid_t) -> Result<()> {
        Arc::into_inner(self).map_or(Ok(()), |group| group.0.close())
    }
}

impl OpenGroup {
    pub(crate) fn new(location: Location) -> Self {
        Self(location)
    }

    pub(crate) fn location(&self) -> &Location {
        &self.0
    }
}
