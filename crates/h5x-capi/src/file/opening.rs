//! One opening of a file.

use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use h5x_core::collective::Team;
use h5x_core::{File, Object};
use parking_lot::Mutex;

use super::backend::Backend;
use super::shared::Shared;
use super::{H5F_CLOSE_STRONG, mount, objects};
use crate::object::Location;
use crate::plist::file_access::FLUSH_CALLBACK;
use crate::plist::object_create;
use crate::prelude::*;

/// A file as one call opened it. The objects reached through it keep it open after its id is gone.
pub(crate) struct Opening {
    root: OnceLock<Object>,
    pub(super) shared: Arc<Shared>,
    name: Box<[u8]>,
    access: List,
    id: Mutex<hid_t>,
}

impl Handle for Opening {
    const KIND: id::H5I_type_t = id::H5I_FILE;
    const NOUN: &str = "a file";

    fn close(self: Arc<Self>, _id: hid_t) -> Result<()> {
        let mut settled = Ok(());
        if self.shared.degree == H5F_CLOSE_STRONG {
            settled = objects::close_all(&self);
        }
        // What keeps the file open may never be closed.
        if Arc::strong_count(&self) > 1 || Arc::strong_count(&self.shared) > 1 {
            settled = settled.and(self.shared.flush());
        }
        settled.and(self.release())
    }
}

impl Opening {
    pub(super) fn new(shared: Arc<Shared>, name: &[u8], access: List) -> Arc<Self> {
        let (root, id) = (OnceLock::new(), H5I_INVALID_HID.into());
        Arc::new(Self { root, shared, name: name.into(), access, id })
    }

    /// The opening that `id` names, or through which the object or attribute `id` was reached.
    pub(crate) fn of(id: hid_t) -> Result<Arc<Self>> {
        let found = id::find(id).or_else(|| Some(Location::of(id).ok()?.opening().clone()));
        found.ok_or_else(|| error!(ARGS, BADTYPE, "not a file or file object"))
    }

    #[inline]
    pub(crate) fn file(&self) -> &File {
        &self.shared.file
    }

    /// Whether ranks share the file through MPI-IO.
    #[inline]
    pub(crate) fn uses_mpi_io(&self) -> bool {
        self.file().team().is_some() && self.file().url().is_none()
    }

    /// The time to store in the file, which is the same on all ranks that share it.
    #[inline]
    pub(crate) fn now(&self) -> u32 {
        self.file().team().map_or_else(object_create::now, Team::time)
    }

    /// Runs `look` with one rank reading for all, if the file's list or the call's `list` asks for
    /// that. Without a result, the caller looks by itself. `look` must not reach another file.
    #[inline]
    pub(crate) fn look_together<T>(
        &self,
        list: &List,
        look: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        if !self.shares_lookups(list) {
            return Ok(None);
        }
        Ok(self.file().read_collective(|| Ok(look().ok()))?)
    }

    /// In a new file every rank has made the metadata itself. libhdf5 then sends little either, so
    /// programs get away with lookups on one rank.
    #[cfg(feature = "mpi")]
    fn shares_lookups(&self, list: &List) -> bool {
        use crate::plist::{file_access, link_access};
        matches!(self.shared.backend, Backend::Parallel { is_new: false })
            && (self.access.get(&file_access::COLLECTIVE_READS).0
                || list.get(&link_access::COLLECTIVE_READS).0)
    }

    #[cfg(not(feature = "mpi"))]
    fn shares_lookups(&self, _list: &List) -> bool {
        false
    }

    /// The name that the file was opened by.
    pub(crate) fn name(&self) -> &[u8] {
        &self.name
    }

    /// The number that all openings of this file have, and no other file.
    #[inline]
    pub(crate) fn number(&self) -> u64 {
        self.shared.number
    }

    /// The `H5F_ACC_` flags that are in force.
    pub(crate) fn intent(&self) -> c_uint {
        self.shared.intent.load(Ordering::Relaxed)
    }

    /// The access list that the file was opened with, without any image.
    pub(crate) fn access(&self) -> &List {
        &self.access
    }

    /// This file's own root group, whatever is mounted on it and wherever it is mounted.
    #[inline]
    pub(crate) fn root(self: &Arc<Self>) -> Result<Location> {
        let root = match self.root.get() {
            Some(root) => root.clone(),
            // A SWMR writer may change the header.
            None if self.file().is_swmr() => self.file().root()?.into_object(),
            None => {
                let root = self.file().root()?.into_object();
                self.root.get_or_init(|| root).clone()
            }
        };
        Ok(Location::new(self.clone(), root))
    }

    /// Fails unless the file was opened for writing.
    #[inline]
    pub(crate) fn check_writable(&self) -> Result<()> {
        ensure!(self.file().is_writable(), ARGS, WRITEERROR, "no write intent on file");
        Ok(())
    }

    /// Comes before a transfer of a dataset's elements, so that this reports a client's broken
    /// driver. `reads` says whether libhdf5 would read, as it also does to write variable-length data.
    #[inline]
    pub(crate) fn check_driver(&self, reads: bool) -> Result<()> {
        match &self.shared.backend {
            Backend::Client(client) if self.file().is_writable() => client.check(reads),
            _ => Ok(()),
        }
    }

    /// This opening's id, with one more reference, or a new one if that is gone.
    pub(crate) fn id(self: &Arc<Self>) -> hid_t {
        let mut id = self.id.lock();
        if *id == H5I_INVALID_HID || id::acquire(*id).is_err() {
            *id = id::register::<Self>(self.clone());
        }
        *id
    }

    /// Commits the file on behalf of the object `id`, and then tells the client's callback.
    pub(crate) fn flush_object(&self, id: hid_t) -> Result<()> {
        self.shared.flush()?;
        let callback = self.shared.access.lock().get(&FLUSH_CALLBACK);
        // SAFETY: this is the client's function for that data.
        let status = callback.function.map_or(0, |function| unsafe { function(id, callback.data) });
        ensure!(status >= 0, FILE, CALLBACK, "object flush callback returns error");
        Ok(())
    }

    /// Drops one user. With the last, the file is closed.
    #[inline]
    pub(crate) fn release(self: Arc<Self>) -> Result<()> {
        Arc::into_inner(self).map_or_else(mount::close_unused, Self::finish)
    }

    fn finish(self) -> Result<()> {
        drop(self.root);
        Arc::into_inner(self.shared).map_or(Ok(()), |shared| shared.close())
    }
}
