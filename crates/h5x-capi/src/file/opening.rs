//! One opening of a file.

use std::sync::atomic::{AtomicI64, Ordering};

use h5x_core::{File, Object};

use super::{H5F_ACC_RDONLY, H5F_ACC_RDWR};
use crate::object::Location;
use crate::prelude::*;

/// A file as one call opened it. The objects reached through it keep it open after its id is gone.
pub(crate) struct Opening {
    file: File,
    name: Box<[u8]>,
    access: List,
    id: AtomicI64,
}

impl Handle for Opening {
    const KIND: id::H5I_type_t = id::H5I_FILE;
    const NOUN: &str = "a file";

    fn close(self: Arc<Self>, _id: hid_t) -> Result<()> {
        self.release()
    }
}

impl Opening {
    pub(super) fn new(file: File, name: &[u8], access: List) -> Arc<Self> {
        Arc::new(Self { file, name: name.into(), access, id: H5I_INVALID_HID.into() })
    }

    #[inline]
    pub(crate) fn file(&self) -> &File {
        &self.file
    }

    /// The name that the file was opened by.
    pub(crate) fn name(&self) -> &[u8] {
        &self.name
    }

    /// The number that all openings of this file have, and no other file.
    pub(crate) fn number(&self) -> u64 {
        use std::hash::BuildHasher;
        foldhash::fast::FixedState::default().hash_one(self.file.id())
    }

    /// The `H5F_ACC_` flags that are in force.
    pub(crate) fn intent(&self) -> c_uint {
        if self.file.is_writable() { H5F_ACC_RDWR } else { H5F_ACC_RDONLY }
    }

    /// The access list that the file was opened with.
    pub(crate) fn access(&self) -> &List {
        &self.access
    }

    /// This file's own root group, whatever is mounted on it and wherever it is mounted.
    pub(crate) fn root(self: &Arc<Self>) -> Result<Location> {
        Ok(Location::new(self.clone(), self.file.root()?.into_object()))
    }

    /// Fails unless the file was opened for writing.
    #[inline]
    pub(crate) fn check_writable(&self) -> Result<()> {
        ensure!(self.file.is_writable(), ARGS, WRITEERROR, "no write intent on file");
        Ok(())
    }

    /// This opening's id, with one more reference, or a new one if that is gone.
    pub(crate) fn id(self: &Arc<Self>) -> hid_t {
        let mut id = self.id.load(Ordering::Acquire);
        if id == H5I_INVALID_HID || id::acquire(id).is_err() {
            id = id::register::<Self>(self.clone());
            self.id.store(id, Ordering::Release);
        }
        id
    }

    /// The file that is mounted on `group`, which is in this file.
    #[inline]
    pub(crate) fn mounted_at(&self, _group: &Object) -> Option<Arc<Self>> {
        None
    }

    /// Whether any file is mounted in this one, or this one in another.
    #[inline]
    pub(crate) fn has_mounts(&self) -> bool {
        false
    }

    /// The group on which this file is mounted.
    #[inline]
    pub(crate) fn mount_parent(&self) -> Option<Location> {
        None
    }

    /// Drops one user. With the last, the file is closed.
    pub(crate) fn release(self: Arc<Self>) -> Result<()> {
        Arc::into_inner(self).map_or(Ok(()), |opening| Ok(opening.file.close()?))
    }
}

/// Commits and closes every file that this process has opened.
pub(crate) fn close_all() -> Result<()> {
    let openings = id::all(id::H5I_FILE).into_iter().filter_map(id::find::<Opening>);
    openings.map(|opening| Ok(opening.file.close()?)).fold(Ok(()), Result::and)
}
