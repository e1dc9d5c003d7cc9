//! What a file is opened for, and how it is locked.

use std::sync::LazyLock;

/// What a file is opened for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Reading, beside other readers.
    Read,
    /// Reading and writing an existing file, alone.
    Edit,
    /// Reading and writing a new file, alone.
    Create {
        /// Whether an existing file is emptied. Otherwise it is an error.
        replace: bool,
    },
}

/// Whether a local file is locked while it is open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Locking {
    /// It is, if its file system has locks.
    #[default]
    BestEffort,
    /// It is, and opening fails on a file system without locks.
    Required,
    /// It is not, and the locks of others are ignored.
    Off,
}

impl Locking {
    /// What `HDF5_USE_FILE_LOCKING` asks for, or else this.
    #[must_use]
    pub fn in_force(self) -> Self {
        static FORCED: LazyLock<Option<Locking>> =
            LazyLock::new(|| match std::env::var("HDF5_USE_FILE_LOCKING").ok()?.as_str() {
                "FALSE" | "0" => Some(Locking::Off),
                "TRUE" | "1" => Some(Locking::Required),
                "BEST_EFFORT" => Some(Locking::BestEffort),
                _ => None,
            });
        FORCED.unwrap_or(self)
    }
}

/// How a local file is opened. An [`Access`] alone has the default locking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    /// What the file is opened for.
    pub access: Access,
    /// Whether it is locked.
    pub locking: Locking,
}

impl From<Access> for Mode {
    fn from(access: Access) -> Self {
        Self { access, locking: Locking::default() }
    }
}
