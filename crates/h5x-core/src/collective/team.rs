//! The ranks that have one file open, and their ways to its bytes.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use h5x_storage::{Access, LocalFile, Mode, Storage};
use parking_lot::Mutex;

use super::storage::Relay;
use super::{Accord, Communicator, Step};
use crate::{Error, ErrorKind, OpenOptions, Result, Url, create_local, system};

/// What may stand before a name, to tell MPI-IO the kind of its file system.
const PREFIXES: [&str; 6] = ["ufs", "nfs", "xfs", "lustre", "gpfs", "panfs"];

/// A file system takes a write of this size faster if it has found the space first.
const WORTH_ANNOUNCING: usize = 1 << 20;

/// The ranks that have one file open together, as one of them sees them.
pub struct Team {
    pub(crate) accord: Accord,
    /// What every rank reads and writes.
    pub(super) data: Box<dyn Storage>,
    /// The descriptor with which rank 0 locks, resizes and syncs the file by itself. On a local disk
    /// the other writers have one too, to announce their writes.
    home: Option<LocalFile>,
    pub(super) is_writable: bool,
    /// There, rank 0 must reserve space before another rank writes to it.
    pub(crate) is_in_ceph: bool,
    pub(super) relay: Mutex<Relay>,
    is_atomic: AtomicBool,
    has_unsynced: AtomicBool,
    is_closed: AtomicBool,
}

impl Team {
    /// This rank's number, from 0.
    pub fn rank(&self) -> usize {
        self.accord.link.rank()
    }

    /// The number of ranks.
    pub fn size(&self) -> usize {
        self.accord.link.size()
    }

    /// Rank 0's clock at the last collective step, in seconds since 1970. All ranks have the same.
    pub fn time(&self) -> u32 {
        self.accord.time()
    }

    /// What the file was opened with.
    pub fn communicator(&self) -> &dyn Communicator {
        &*self.accord.link
    }

    /// The MPI-IO hints that are in force.
    pub fn hints(&self) -> Vec<(String, String)> {
        self.accord.link.hints()
    }

    /// Turns MPI-IO's atomic mode on or off. This is collective.
    pub fn set_atomic(&self, atomic: bool) -> Result<()> {
        self.accord.note(atomic);
        self.accord.meet(Step::Atomicity, Ok(()))?;
        // In Ceph, each request is atomic anyway.
        let set = if self.is_in_ceph { Ok(()) } else { self.accord.link.set_atomic(atomic) };
        self.accord.meet(Step::Atomicity, set.map_err(Into::into))?;
        self.is_atomic.store(atomic, Relaxed);
        Ok(())
    }

    /// Whether MPI-IO's atomic mode is on.
    pub fn is_atomic(&self) -> bool {
        self.is_atomic.load(Relaxed)
    }

    /// Opens the bytes of a file on all ranks, which have just met.
    pub(crate) fn open(
        accord: Accord,
        path: &Path,
        access: Access,
        options: &OpenOptions,
    ) -> Result<Self> {
        let is_leader = accord.link.rank() == 0;
        let (url, is_writable) = (Url::of(path), access != Access::Read);
        let data = match url {
            Some(url) if is_writable => open_in_ceph(&accord, url, access, options)?,
            Some(url) => accord.meet(Step::Open, url.open(access, options))?,
            // This comes before the lock, since hints about striping count only for a new file.
            None => accord.meet(Step::Open, accord.link.open(path, access).map_err(Into::into))?,
        };
        let home = (is_leader && url.is_none())
            .then(|| open_home(Self::plain_path(path), options.mode(access)))
            .transpose();
        let is_local =
            matches!(home, Ok(Some(_))) && system::is_on_local_disk(Self::plain_path(path));
        let (mut home, [is_local]) = accord.meet_with(Step::Open, home, [is_local.into()])?;
        if is_local != 0 && is_writable && !is_leader {
            home = LocalFile::open_unlocked(Self::plain_path(path), Access::Edit).ok();
        }
        let is_in_ceph = url.is_some_and(Url::is_editable);
        let (relay, is_atomic, has_unsynced, is_closed) = Default::default();
        Ok(Self {
            accord,
            data,
            home,
            is_writable,
            is_in_ceph,
            relay,
            is_atomic,
            has_unsynced,
            is_closed,
        })
    }

    /// `path` without any prefix that names a kind of file system.
    pub(crate) fn plain_path(path: &Path) -> &Path {
        let parts = path.to_str().and_then(|text| text.split_once(':'));
        let is_known = |prefix: &str| PREFIXES.iter().any(|it| it.eq_ignore_ascii_case(prefix));
        parts.filter(|(prefix, _)| is_known(prefix)).map_or(path, |(_, rest)| Path::new(rest))
    }

    pub(crate) fn is_leader(&self) -> bool {
        self.rank() == 0
    }

    /// Where rank 0 does what takes no other rank.
    pub(super) fn home(&self) -> &dyn Storage {
        self.home.as_ref().map_or(&*self.data, |home| home)
    }

    /// Has any failure of the storage reach all ranks at the next step.
    pub(super) fn watch<T>(&self, result: io::Result<T>) -> io::Result<T> {
        result.inspect_err(|error| {
            // A file that is too short is damaged, which each rank finds out for itself.
            if error.kind() != io::ErrorKind::UnexpectedEof {
                self.accord.give_up(&Error::new(ErrorKind::Io, error.to_string()));
            }
        })
    }

    /// Writes bytes that no other rank writes. Others see them after [`Team::settle`].
    pub(crate) fn write_own(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        self.has_unsynced.store(true, Relaxed);
        if bytes.len() >= WORTH_ANNOUNCING {
            self.home().expect_writes(offset, bytes.len() as u64);
        }
        Ok(self.watch(self.data.write_at(offset, bytes))?)
    }

    /// Waits for this rank's writes.
    pub(crate) fn settle(&self) -> Result<()> {
        Ok(self.watch(self.data.settle())?)
    }

    /// Lets all ranks write the first `size` bytes. Only rank 0 calls this.
    pub(crate) fn reserve(&self, size: u64) -> Result<()> {
        Ok(self.watch(self.data.reserve(size))?)
    }

    /// Meets for a commit, after making the elements of all ranks durable if it is to be so.
    pub(crate) fn meet_to_commit(&self, durable: bool) -> Result<()> {
        self.accord.note(durable);

        let unsynced = durable && self.has_unsynced.swap(false, Relaxed);
        if self.accord.meet_with(Step::Commit, Ok(()), [unsynced.into()])?.1 != [0] {
            self.accord.meet(Step::Commit, self.watch(self.data.sync()).map_err(Into::into))?;
        }
        Ok(())
    }

    /// Closes the file. No rank returns before it is free for others to open.
    pub(crate) fn close(&self) -> Result<()> {
        if self.is_closed.swap(true, Relaxed) {
            return Ok(());
        }
        let met = self.accord.meet(Step::Close, Ok(()));
        let unlocked = self.home.as_ref().map_or(Ok(()), LocalFile::unlock);
        let closed = self.data.unlock().and(unlocked).map_err(Into::into);
        met.and_then(|()| self.accord.meet(Step::Close, closed))
    }
}

impl Drop for Team {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.accord.give_up(&Error::new(ErrorKind::Io, "it panicked"));
        }
        // `File::close` is the way to hear of a failure.
        let _ = self.close();
    }
}

impl std::fmt::Debug for Team {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "rank {} of {}", self.rank(), self.size())
    }
}

/// Locks the file that the ranks have opened, and empties it if it is to be a new one.
fn open_home(path: &Path, mode: Mode) -> Result<LocalFile> {
    let home = match mode.access {
        Access::Create { .. } => {
            create_local(path, Mode { access: Access::Create { replace: true }, ..mode })?
        }
        _ => LocalFile::open(path, mode)?,
    };
    // A network file system may set this lock against those that MPI-IO takes on ranges of bytes.
    if !system::is_on_local_disk(path) {
        home.unlock()?;
    }
    Ok(home)
}

/// Rank 0 takes the lease, and the others write under its epoch.
fn open_in_ceph(
    accord: &Accord,
    url: Url<'_>,
    access: Access,
    options: &OpenOptions,
) -> Result<Box<dyn Storage>> {
    if !url.is_editable() {
        let message = "ranks can write one file together only on a file system or in Ceph";
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    let mut own = None;
    let invitation = match accord.link.rank() {
        0 => url.open(access, options).map(|storage| own.insert(storage).invitation()),
        _ => Ok(Vec::new()),
    };
    let invitation = accord.spread(Step::Open, invitation)?;
    accord.meet(Step::Open, own.map_or_else(|| url.open_as_guest(&invitation), Ok))
}
