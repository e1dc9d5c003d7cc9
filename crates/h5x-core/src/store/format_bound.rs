use std::sync::atomic::{AtomicU8, Ordering};

use h5x_format::FormatVersion;

/// A format version that can change while a file is open.
#[derive(Default)]
pub(crate) struct FormatBound(AtomicU8);

impl FormatBound {
    #[inline]
    pub(crate) fn get(&self) -> FormatVersion {
        FormatVersion::ALL[usize::from(self.0.load(Ordering::Relaxed))]
    }

    pub(crate) fn set(&self, version: FormatVersion) {
        self.0.store(version as u8, Ordering::Relaxed);
    }
}

impl From<FormatVersion> for FormatBound {
    fn from(version: FormatVersion) -> Self {
        Self((version as u8).into())
    }
}
