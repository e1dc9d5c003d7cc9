//! Connections to clusters, and their pools.

use std::collections::HashMap;
use std::ffi::{CStr, CString};
use std::os::unix::ffi::OsStrExt;
use std::ptr::{null, null_mut};
use std::sync::{Arc, Mutex, PoisonError};
use std::{io, thread};

use rustix::io::Errno;

use super::api::{Api, Handle};
use super::{Reply, c_string, check, explain};
use crate::Config;
use crate::per_process::PerProcess;

/// Options with which librados would wait for minutes or for ever: its defaults, and ours.
const TIME_OUTS: [(&CStr, f64, &CStr); 3] = [
    (c"client_mount_timeout", 300.0, c"30"),
    (c"rados_mon_op_timeout", 0.0, c"30"),
    (c"rados_osd_op_timeout", 0.0, c"60"),
];

#[derive(Debug)]
pub(super) struct Cluster {
    pub(super) api: &'static Api,
    pub(super) handle: Handle,
}

// SAFETY: librados guards a cluster handle with its own locks.
unsafe impl Send for Cluster {}
// SAFETY: as above.
unsafe impl Sync for Cluster {}

type Connections = Mutex<Vec<(Config, Arc<Cluster>)>>;

static CLUSTERS: PerProcess<Connections> = PerProcess::new();

unsafe extern "C" {
    safe fn atexit(handler: extern "C" fn()) -> std::ffi::c_int;
}

/// Stops the threads of each idle connection, which would run on while Ceph's globals are destroyed.
extern "C" fn disconnect() {
    if let Some(Ok(mut clusters)) = CLUSTERS.get().map(Mutex::try_lock) {
        clusters.retain(|(_, cluster)| Arc::strong_count(cluster) > 1);
    }
}

impl Cluster {
    /// The process's connection for `config`. It is kept, since making one costs many requests.
    fn shared(config: &Config) -> io::Result<Arc<Self>> {
        if let Some(lent) = super::lent::current()?.clone() {
            return Ok(lent);
        }
        let clusters = CLUSTERS.get_or_make(|| io::Result::Ok(Mutex::default()))?;
        let mut clusters = clusters.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, cluster)) = clusters.iter().find(|(known, _)| known == config) {
            return Ok(cluster.clone());
        }
        let connect = || {
            let cluster = Self::new(config)?;
            cluster
                .configure(config)
                .and_then(|()| cluster.connect(&config.client))
                .map(|()| cluster)
        };
        // librados draws a client's address from a generator that belongs to the thread. Forked
        // children would all draw the same one, and the OSDs would take them for one client.
        let cluster = thread::scope(|scope| {
            let joined = thread::Builder::new().spawn_scoped(scope, connect)?.join();
            joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        let cluster = Arc::new(cluster);
        clusters.push((config.clone(), cluster.clone()));
        // Handlers run in reverse, so this one comes before those that connecting has added.
        atexit(disconnect);
        Ok(cluster)
    }

    fn new(config: &Config) -> io::Result<Self> {
        let (api, mut handle) = (Api::get()?, null_mut());
        let name = config.cluster.as_deref().map(c_string).transpose()?;
        let client = c_string(&*config.client)?;
        // SAFETY: the strings are terminated, and the cluster's name may be null.
        check(unsafe { (api.create2)(&raw mut handle, pointer(&name), client.as_ptr(), 0) })
            .map_err(|_| invalid(format!("{:?} is not a name like client.admin", config.client)))?;
        Ok(Self { api, handle })
    }

    fn configure(&self, config: &Config) -> io::Result<()> {
        let file = config.file.as_ref().map(|file| c_string(file.as_os_str().as_bytes()));
        let file = file.transpose()?;
        // SAFETY: the path is terminated, or null for the usual places.
        let read = check(unsafe { (self.api.conf_read_file)(self.handle, pointer(&file)) });
        for (name, value) in &config.options {
            self.set(&c_string(&**name)?, &c_string(&**value)?)
                .map_err(|_| invalid(format!("Ceph has no option {name:?} with such a value")))?;
        }
        self.limit_waits()?;
        let has_monitors = || self.get(c"mon_host").is_none_or(|hosts| !hosts.is_empty());
        match (read, &config.file) {
            (Ok(()), _) => Ok(()),
            (Err(errno), Some(file)) => {
                Err(invalid(format!("cannot read the Ceph configuration {file:?}: {errno}")))
            }
            (Err(Errno::NOENT), None) if has_monitors() => Ok(()),
            (Err(errno), None) => Err(invalid(format!(
                "cannot read a Ceph configuration such as /etc/ceph/ceph.conf, \
                 and CEPH_CONF names none: {errno}"
            ))),
        }
    }

    pub(super) fn limit_waits(&self) -> Reply {
        for (name, theirs, ours) in TIME_OUTS {
            if self.get(name).and_then(|value| value.parse().ok()) == Some(theirs) {
                self.set(name, ours)?;
            }
        }
        Ok(())
    }

    pub(super) fn connect(&self, client: &str) -> io::Result<()> {
        // SAFETY: the handle is configured.
        check(unsafe { (self.api.connect)(self.handle) }).or_else(|errno| {
            let (kind, cause) = match errno {
                Errno::ISCONN => return Ok(()),
                Errno::TIMEDOUT => (errno.kind(), "no monitor answered in time".into()),
                Errno::PERM | Errno::ACCESS => {
                    (errno.kind(), "its key is missing or was refused".into())
                }
                // This must not pass for a missing file, which callers would go on to create.
                Errno::NOENT => (io::ErrorKind::Other, "found no keyring or no monitor".into()),
                _ => (io::ErrorKind::Other, errno.to_string()),
            };
            Err(io::Error::new(kind, format!("cannot connect to Ceph as {client}: {cause}")))
        })
    }

    /// An option's value, unless it is long.
    fn get(&self, name: &CStr) -> Option<String> {
        let mut value = [0_u8; 64];
        // SAFETY: the size is that of the buffer.
        let status = unsafe {
            (self.api.conf_get)(self.handle, name.as_ptr(), value.as_mut_ptr().cast(), value.len())
        };
        check(status).ok()?;
        Some(CStr::from_bytes_until_nul(&value).ok()?.to_string_lossy().into())
    }

    fn set(&self, name: &CStr, value: &CStr) -> Reply {
        // SAFETY: both strings are terminated.
        check(unsafe { (self.api.conf_set)(self.handle, name.as_ptr(), value.as_ptr()) })
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // SAFETY: each pool keeps its cluster, so nothing else refers to it.
        unsafe { (self.api.shutdown)(self.handle) }
    }
}

fn pointer(text: &Option<CString>) -> *const std::ffi::c_char {
    text.as_deref().map_or(null(), CStr::as_ptr)
}

fn invalid(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message)
}

/// A pool of objects. A forked child must neither use nor drop its parent's.
#[derive(Debug)]
pub(crate) struct Pool {
    pub(super) api: &'static Api,
    pub(super) handle: Handle,
    _cluster: Arc<Cluster>,
}

// SAFETY: threads may share an I/O context whose settings nobody changes.
unsafe impl Send for Pool {}
// SAFETY: as above.
unsafe impl Sync for Pool {}

impl Pool {
    pub(crate) fn open(config: &Config, name: &str) -> io::Result<Self> {
        Self::of(Cluster::shared(config)?, name)
    }

    pub(super) fn of(cluster: Arc<Cluster>, name: &str) -> io::Result<Self> {
        let (api, c_name, mut handle) = (cluster.api, c_string(name)?, null_mut());
        // SAFETY: the cluster is connected, and stays so.
        match check(unsafe { (api.ioctx_create)(cluster.handle, c_name.as_ptr(), &raw mut handle) })
        {
            Ok(()) => Ok(Self { api, handle, _cluster: cluster }),
            Err(Errno::NOENT) => {
                Err(io::Error::new(io::ErrorKind::NotFound, format!("Ceph has no pool {name:?}")))
            }
            Err(errno) => Err(explain(errno)),
        }
    }

    /// Whether objects can only be appended to, as in an erasure-coded pool without overwrites.
    pub(crate) fn only_appends(&self) -> Reply<bool> {
        let mut answer = 0;
        // SAFETY: the pointer is to a local.
        check(unsafe { (self.api.ioctx_pool_requires_alignment2)(self.handle, &raw mut answer) })?;
        Ok(answer != 0)
    }

    /// An object's extended attributes.
    pub(crate) fn attributes(&self, object: &CStr) -> Reply<HashMap<CString, Vec<u8>>> {
        let (mut attributes, mut cursor) = (HashMap::new(), null_mut());
        let (mut name, mut value, mut size) = (null(), null(), 0);
        // SAFETY: a name and value stay valid until the cursor moves on, and are copied before.
        // The name is null at the end, and the value if it is empty.
        unsafe {
            check((self.api.getxattrs)(self.handle, object.as_ptr(), &raw mut cursor))?;
            let listed = loop {
                let next = self.api.getxattrs_next;
                let moved = check(next(cursor, &raw mut name, &raw mut value, &raw mut size));
                if moved.is_err() || name.is_null() {
                    break moved;
                }
                if !value.is_null() {
                    let value = std::slice::from_raw_parts(value.cast::<u8>(), size);
                    attributes.insert(CStr::from_ptr(name).into(), value.into());
                }
            };
            (self.api.getxattrs_end)(cursor);
            listed.map(|()| attributes)
        }
    }

    /// Whether someone holds an object's lock exclusively, and that has not expired.
    pub(crate) fn is_locked_exclusively(&self, object: &CStr, lock: &CStr) -> Reply<bool> {
        const SIZE: usize = 1024;
        let (mut is_exclusive, mut buffers, mut sizes) = (0, [[0; SIZE]; 4], [SIZE; 4]);
        let [tag, clients, cookies, addresses] = buffers.each_mut().map(|it| it.as_mut_ptr());
        let [tag_size, clients_size, cookies_size, addresses_size] = &mut sizes;
        // SAFETY: each buffer comes with its size.
        let holders = unsafe {
            (self.api.list_lockers)(
                self.handle,
                object.as_ptr(),
                lock.as_ptr(),
                &raw mut is_exclusive,
                tag,
                tag_size,
                clients,
                clients_size,
                cookies,
                cookies_size,
                addresses,
                addresses_size,
            )
        };
        match check(holders as _) {
            // One holder would have fitted.
            Err(Errno::RANGE) => Ok(false),
            listed => listed.map(|()| holders > 0 && is_exclusive != 0),
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // SAFETY: each request keeps its pool until it is complete.
        unsafe { (self.api.ioctx_destroy)(self.handle) }
    }
}
