//! One opening of a file.

use h5x_core::File;

use crate::prelude::*;

/// A file as one call opened it. The objects reached through it keep it open after its id is gone.
pub(crate) struct Opening {
    file: File,
    access: List,
}

impl Handle for Opening {
    const KIND: id::H5I_type_t = id::H5I_FILE;
    const NOUN: &str = "a file";

    fn close(self: Arc<Self>, _id: hid_t) -> Result<()> {
        self.release()
    }
}

impl Opening {
    pub(crate) fn file(&self) -> &File {
        &self.file
    }

    /// The access list that the file was opened with.
    pub(crate) fn access(&self) -> &List {
        &self.access
    }

    /// Drops one user. With the last, the file is closed.
    pub(crate) fn release(self: Arc<Self>) -> Result<()> {
        Arc::into_inner(self).map_or(Ok(()), |opening| Ok(opening.file.close()?))
    }
}
