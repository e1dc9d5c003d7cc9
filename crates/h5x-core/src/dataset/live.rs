//! Moves the handles of one dataset of a live file on to newer commits.

use std::borrow::Cow;

use super::{Dataset, DatasetNode};
use crate::{Error, ErrorKind, Object, Result};

impl DatasetNode {
    #[inline]
    fn refreshed(&self) -> Option<Dataset> {
        self.refreshed.get()?.lock().clone()
    }
}

impl Dataset {
    /// This dataset in the commit of its last [refresh](Dataset::refresh).
    #[inline]
    pub fn latest(&self) -> Cow<'_, Self> {
        self.data.refreshed().map_or(Cow::Borrowed(self), Cow::Owned)
    }

    pub(super) fn refresh_live(&self) -> Result<()> {
        if self.path().is_empty() {
            return Err(self.locate(Error::invalid("a dataset needs a path to be refreshed")));
        }
        // Held from the start, so that of two threads the one with the newer commit comes last.
        let mut latest = self.data.refreshed.get_or_init(Box::default).lock();
        let fresh =
            latest.as_ref().unwrap_or(self).file().refreshed()?.root()?.dataset(self.path())?;
        if !fresh.is_like(self)? {
            let message = "another dataset has taken its place; refresh the file and open that";
            return Err(self.locate(Error::new(ErrorKind::Outdated, message)));
        }
        *latest = Some(fresh);
        Ok(())
    }

    /// Whether all is the same that a handle knows without reading.
    fn is_like(&self, other: &Self) -> Result<bool> {
        Ok(self.datatype() == other.datatype()
            && self.filters() == other.filters()
            && self.layout_kind() == other.layout_kind()
            && self.stored_space()?.max_shape() == other.stored_space()?.max_shape())
    }
}

impl Object {
    /// Like [`Dataset::latest`]. Only datasets are refreshed.
    #[inline]
    pub fn latest(&self) -> Cow<'_, Self> {
        let refreshed = self.node.dataset.get().and_then(|data| data.refreshed());
        refreshed.map_or(Cow::Borrowed(self), |dataset| Cow::Owned(dataset.object))
    }
}
