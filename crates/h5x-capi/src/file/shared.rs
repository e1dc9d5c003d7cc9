//! What all openings of one file share, and the table of open files.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError, Weak};

use foldhash::fast::FixedState;
use h5x_core::{File, FileId};

use super::H5F_close_degree_t;
use super::backend::Backend;
use crate::prelude::*;

/// Tells whether a file that is being opened is open already.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Identity {
    /// A file on disk or in Ceph.
    Local(FileId),
    /// A local file that the core driver holds in memory.
    Loaded(FileId),
    /// A file of the core driver that has only a name.
    Named(Box<[u8]>),
    /// No name leads to it.
    Unique(u64),
}

pub(super) struct Shared {
    pub file: File,
    pub backend: Backend,
    identity: Identity,
    pub number: u64,
    /// The `H5F_ACC_` flags in force.
    pub intent: AtomicU32,
    pub degree: H5F_close_degree_t,
    /// That of the first opening, with what has been set on the file since.
    pub access: parking_lot::Mutex<List>,
    pub minimizes_headers: AtomicBool,
    is_closed: AtomicBool,
}

type Table = HashMap<Identity, Weak<Shared>, FixedState>;

fn table() -> MutexGuard<'static, Table> {
    static OPEN: Mutex<Table> = Mutex::new(HashMap::with_hasher(FixedState::with_seed(0)));
    OPEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file number that has not been used.
pub(crate) fn new_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// The open file with this identity.
pub(super) fn find(identity: &Identity) -> Option<Arc<Shared>> {
    table().get(identity)?.upgrade()
}

/// The open files, oldest first.
pub(super) fn all() -> Vec<Arc<Shared>> {
    let mut files: Vec<_> = table().values().filter_map(Weak::upgrade).collect();
    files.sort_by_key(|file| file.number);
    files
}

impl Shared {
    /// Enters a file in the table. If another thread has opened it meanwhile, that is the error.
    pub(super) fn enter(
        file: File,
        backend: Backend,
        identity: Identity,
        intent: c_uint,
        degree: H5F_close_degree_t,
        access: List,
    ) -> Result<Arc<Self>, Arc<Self>> {
        static WATCHING: Once = Once::new();
        extern "C" fn in_child() {
            h5x_core::note_fork();
        }
        // SAFETY: the handler only changes an atomic.
        WATCHING.call_once(|| _ = unsafe { libc::pthread_atfork(None, None, Some(in_child)) });

        let shared = Arc::new(Self {
            file,
            backend,
            identity,
            number: new_number(),
            intent: intent.into(),
            degree,
            access: access.into(),
            minimizes_headers: false.into(),
            is_closed: false.into(),
        });
        let mut table = table();
        let entry = table.entry(shared.identity.clone()).or_default();
        let earlier = entry.upgrade();
        if earlier.is_none() {
            *entry = Arc::downgrade(&shared);
        }
        drop(table);
        earlier.map_or(Ok(shared), Err)
    }

    pub(super) fn flush(&self) -> Result<()> {
        if !self.file.is_writable() {
            return Ok(());
        }
        self.file.flush()?;
        self.backend.flush(false)
    }

    /// Commits the file, and frees its lock and what its driver holds.
    pub(super) fn close(&self) -> Result<()> {
        if self.is_closed.swap(true, Ordering::Relaxed) {
            return Ok(());
        }
        let mut committed = self.file.close().map_err(Error::from);
        if committed.is_ok() && self.file.is_writable() {
            committed = self.backend.flush(true);
        }
        committed.and(self.backend.close())
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        let mut table = table();
        if table.get(&self.identity).is_some_and(|entry| entry.strong_count() == 0) {
            table.remove(&self.identity);
        }
        drop(table);
        // `Opening::release` is the way to hear of a failure.
        let _ = self.close();
    }
}

/// Commits and closes every open file. A forked child writes only those that it has changed.
pub(crate) fn close_all() -> Result<()> {
    let (files, unmounted) = (all(), super::mount::forget_all());
    *table() = Table::default();
    let close = |shared: &Arc<Shared>| {
        if shared.file.is_writable() {
            return shared.close();
        }
        // At exit a client's driver may be past calling, and a reader has nothing to lose.
        Ok(shared.file.close()?)
    };
    files.iter().map(close).fold(unmounted, Result::and)
}

/// Commits and closes the files that `is_meant` accepts, oldest first. Their ids stay.
#[cfg(feature = "mpi")]
pub(crate) fn close_where(is_meant: impl Fn(&File) -> bool) -> Result<()> {
    forget(is_meant).iter().map(|shared| shared.close()).fold(Ok(()), Result::and)
}

/// Leaves the files that `is_meant` accepts as their last commit has them.
#[cfg(feature = "mpi")]
pub(crate) fn forget_where(is_meant: impl Fn(&File) -> bool) {
    std::mem::forget(forget(is_meant));
}

#[cfg(feature = "mpi")]
fn forget(is_meant: impl Fn(&File) -> bool) -> Vec<Arc<Shared>> {
    let mut files = all();
    files.retain(|shared| is_meant(&shared.file));
    files.iter().for_each(|shared| drop(table().remove(&shared.identity)));
    files
}
