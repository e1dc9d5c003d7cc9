//! A cluster handle that the program has made itself.

use std::ffi::c_void;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::api::Api;
use super::pool::{Cluster, Pool};
use crate::per_process::PerProcess;

/// The handle that is lent to this process, if any. A forked child cannot use its parent's.
pub(super) fn current() -> io::Result<MutexGuard<'static, Option<Arc<Cluster>>>> {
    static LENT: PerProcess<Mutex<Option<Arc<Cluster>>>> = PerProcess::new();
    let lent = LENT.get_or_make(|| io::Result::Ok(Mutex::default()))?;
    Ok(lent.lock().unwrap_or_else(PoisonError::into_inner))
}

/// While this lives, files are opened through the program's `rados_t`, whatever their
/// [`Config`](crate::Config) says about the cluster.
#[derive(Debug)]
pub struct LentCluster(Arc<Cluster>);

impl LentCluster {
    /// Connects `handle`, unless it is connected. It is never shut down.
    ///
    /// # Safety
    /// `handle` is a `rados_t` that outlives the result, and every file that is opened meanwhile.
    pub unsafe fn connect(handle: *mut c_void) -> io::Result<Self> {
        let cluster = Arc::new(Cluster { api: Api::get()?, handle });
        // Dropping the last one would shut the handle down.
        std::mem::forget(cluster.clone());
        cluster.limit_waits()?;
        cluster.connect("the handle's client")?;
        *current()? = Some(cluster.clone());
        Ok(Self(cluster))
    }

    /// Whether this is `handle`.
    pub fn is(&self, handle: *mut c_void) -> bool {
        self.0.handle == handle
    }

    /// Fails unless the cluster has this pool.
    pub fn check_pool(&self, name: &str) -> io::Result<()> {
        Pool::of(self.0.clone(), name).map(drop)
    }
}

impl Drop for LentCluster {
    fn drop(&mut self) {
        if let Ok(mut lent) = current() {
            lent.take_if(|lent| Arc::ptr_eq(lent, &self.0));
        }
    }
}
