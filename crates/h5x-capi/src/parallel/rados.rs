//! The calls of the HDF Group's RADOS connector.

use h5x_mpi::mpi::ffi::{MPI_Comm, MPI_Info};
use h5x_rados::LentCluster;
use parking_lot::Mutex;

use crate::prelude::*;

/// A cluster handle of librados.
type rados_t = *mut c_void;

/// The client's cluster, and the name of its pool.
static CONNECTOR: Mutex<Option<(LentCluster, Arc<str>)>> = Mutex::new(None);

/// Connects a configured cluster handle, and keeps files in `pool`. The handle stays the caller's,
/// who shuts it down no earlier than `H5VLrados_term`.
#[api(wrap(VOL, CANTINIT, "unable to initialize the RADOS connector"))]
fn H5VLrados_init(cluster: rados_t, pool: Str) -> Result<()> {
    ensure!(!cluster.is_null(), ARGS, BADVALUE, "the cluster handle cannot be NULL");
    let pool = str::from_utf8(pool.name()?).ok().filter(|pool| !pool.contains('/'));
    let pool =
        pool.ok_or_else(|| error!(ARGS, BADVALUE, "a pool's name is UTF-8, without a slash"))?;
    let mut connector = CONNECTOR.lock();
    if let Some((known, own_pool)) = &mut *connector {
        ensure!(known.is(cluster), VOL, EXISTS, "another cluster is in use: call H5VLrados_term");
        known.check_pool(pool).map_err(h5x_core::Error::from)?;
        *own_pool = pool.into();
        return Ok(());
    }
    // SAFETY: the call's contract keeps the handle valid for as long as files use it.
    let lent = unsafe { LentCluster::connect(cluster) };
    let lent = lent.and_then(|lent| lent.check_pool(pool).map(|()| lent));
    *connector = Some((lent.map_err(h5x_core::Error::from)?, pool.into()));
    Ok(())
}

/// Closes the files that are still open in the cluster, which is collective, and lets go of it.
#[api(wrap(VOL, CANTCLOSEOBJ, "unable to terminate the RADOS connector"))]
fn H5VLrados_term() -> Result<()> {
    let Some(_connector) = CONNECTOR.lock().take() else { return Ok(()) };
    crate::file::close_where(|file| file.url().is_some_and(h5x_core::Url::is_editable))
}

/// Makes names mean files in the connector's pool, which the ranks of `communicator` open together.
#[api]
fn H5Pset_fapl_rados(list: hid_t, communicator: MPI_Comm, hints: MPI_Info) -> Result<()> {
    let pool = CONNECTOR.lock().as_ref().map(|(_, pool)| pool.clone());
    ensure!(pool.is_some(), VOL, UNINITIALIZED, "H5VLrados_init has not been called");
    super::lists::choose_driver(list, communicator, hints, pool)
}
