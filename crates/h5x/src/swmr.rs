//! One writer and many readers in different processes (SWMR), either of which may be libhdf5.

use std::path::Path;

use h5x_core::Result;

use crate::{Dataset, File};

impl File {
    /// Opens a file for reading while another process may be writing it in SWMR mode.
    ///
    /// A dataset keeps the shape that it was opened with until it is [refreshed](Dataset::refresh).
    pub fn open_swmr(path: impl AsRef<Path>) -> Result<Self> {
        Self::with_options().swmr().open(path)
    }

    /// Commits all changes, and from then on lets SWMR readers follow each [flush](File::flush).
    ///
    /// The file must have been created with [format](crate::FileBuilder::format) 1.10 or later.
    /// Until it is closed, only the fixed-size elements and the shapes of its datasets can change.
    pub fn start_swmr(&self) -> Result<()> {
        self.inner().start_swmr()
    }
}

impl Dataset {
    /// Catches up with the shape and elements that a SWMR writer has flushed. Clones follow.
    ///
    /// In a [live](File::open_live) file this moves to the dataset of the same path in the newest
    /// commit, which must be of the same type and layout.
    pub fn refresh(&self) -> Result<()> {
        self.inner.refresh()
    }
}
