//! A file in RADOS, as a [`Storage`].

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use h5x_storage::{Access, Arrival, Bytes, Fetching, Locking, Mode, Origin, ReadRange, Storage};

use crate::Config;
use crate::head::{CLOSED, Head, SHARING};
use crate::layout::REQUEST_SIZE;
use crate::lease::{LOCK, busy};
use crate::librados::explain;
use crate::objects::{HEAD, Objects};
use crate::per_process::PerProcess;
use crate::read::Version;
use crate::write::Writer;

/// A file whose bytes are striped over the objects `NAME.%016x` of a pool.
///
/// Writes are made in the background, so the failure of one may be reported by a later call.
/// A forked child can read its parent's file, over a connection of its own, but not change it.
#[derive(Debug)]
pub struct RadosFile {
    url: String,
    config: Config,
    session: PerProcess<Session>,
    version: Version,
    size: AtomicU64,
    /// Whether a writer elsewhere may be extending the file.
    may_grow: bool,
}

#[derive(Debug)]
struct Session {
    objects: Objects,
    writer: Mutex<Option<Writer>>,
}

impl Session {
    fn connect(url: &str, config: &Config) -> io::Result<Self> {
        Ok(Self { objects: Objects::connect(url, config)?, writer: Mutex::default() })
    }

    fn writer(&self) -> MutexGuard<'_, Option<Writer>> {
        self.writer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn close(&self) -> io::Result<()> {
        self.writer().take().map_or(Ok(()), Writer::close)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // `Storage::unlock` is the way to hear of a failure.
        let _ = self.close();
    }
}

impl RadosFile {
    /// Opens `rados://POOL/NAME`.
    ///
    /// A file that someone is writing is left as it is, with [`io::ErrorKind::WouldBlock`].
    /// [`Locking::Off`] lets a reader in all the same, but never a writer.
    pub fn open(url: &str, mode: impl Into<Mode>, config: &Config) -> io::Result<Self> {
        let (Mode { access, locking }, sessions) = (mode.into(), PerProcess::new());
        let session = sessions.get_or_make(|| Session::connect(url, config))?;
        let (layout, content, epoch, may_grow) = if access != Access::Read {
            let mut writer = Writer::open(&session.objects, access, config.lease)?;
            writer.close_window()?;
            let found = (writer.layout, 0..writer.size, Some(writer.epoch().into()), false);
            *session.writer() = Some(writer);
            found
        } else if locking.in_force() == Locking::Off {
            let head = Head::fetch(&session.objects)?;
            (head.layout, head.content(), None, head.window.is_none())
        } else {
            let head = readable_head(&session.objects)?;
            (head.layout, head.content(), Some(head.epoch), head.state == SHARING)
        };
        let version = Version { layout, start: content.start, epoch };
        let (url, config, size) = (url.into(), config.clone(), content.end - content.start);
        Ok(Self { url, config, session: sessions, version, size: size.into(), may_grow })
    }

    /// The file, with reads that are made ahead of their use if nobody can be changing it.
    pub fn into_storage(self) -> Box<dyn Storage> {
        let is_written = self.session.get().is_some_and(|session| session.writer().is_some());
        if is_written || self.may_grow {
            return Box::new(self);
        }
        let size = self.size.load(Ordering::Relaxed);
        Box::new(Fetching::new(Box::new(self), size, Bytes::new()))
    }

    /// Gives a file, which may be missing, the bytes of `source`. If that is cut short, the file
    /// has all of them or all of its old ones.
    pub fn replace(url: &str, source: &dyn Storage, config: &Config) -> io::Result<()> {
        let objects = Objects::connect(url, config)?;
        let open = |access| Writer::open(&objects, access, config.lease);
        let mut writer = match open(Access::Edit) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                open(Access::Create { replace: false })?
            }
            opened => opened?,
        };
        let replaced = writer.replace(source);
        replaced.and(writer.close())
    }

    /// Removes a file and all its objects, unless someone is writing it.
    pub fn delete(url: &str, config: &Config) -> io::Result<()> {
        Writer::open(&Objects::connect(url, config)?, Access::Edit, config.lease)?.delete()
    }

    fn session(&self) -> io::Result<&Session> {
        self.session.get_or_make(|| Session::connect(&self.url, &self.config))
    }

    fn change(&self, change: impl FnOnce(&mut Writer) -> io::Result<()>) -> io::Result<()> {
        let message = "this process does not have the file open for writing";
        let refusal = || io::Error::new(io::ErrorKind::ReadOnlyFilesystem, message);
        let mut writer = self.session.get().map(Session::writer);
        let writer = writer.as_mut().and_then(|writer| writer.as_mut()).ok_or_else(refusal)?;
        let changed = change(writer);
        self.size.store(writer.size, Ordering::Relaxed);
        changed
    }

    /// Runs `wait` if this process is writing the file.
    fn if_writing(&self, wait: impl FnOnce(&mut Writer) -> io::Result<()>) -> io::Result<()> {
        self.session.get().map_or(Ok(()), |session| session.writer().as_mut().map_or(Ok(()), wait))
    }
}

/// The attributes of a file that has no writer, or one that admits readers.
fn readable_head(objects: &Objects) -> io::Result<Head> {
    let head = Head::fetch(objects)?;
    if head.state == CLOSED || head.state == SHARING {
        return Ok(head);
    }
    if objects.pool.is_locked_exclusively(&objects.name(HEAD), LOCK).map_err(explain)? {
        return Err(busy());
    }
    // The writer is gone, but may have been at work until a moment ago.
    Some(Head::fetch(objects)?).filter(|last| last.epoch == head.epoch).ok_or_else(busy)
}

impl Origin for RadosFile {
    fn request_size(&self) -> u64 {
        REQUEST_SIZE as u64
    }

    fn request(&self, range: Range<u64>) -> io::Result<Arrival> {
        self.version.request(&self.session()?.objects, range)
    }
}

impl Storage for RadosFile {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        let wanted = ranges.iter().filter(|range| !range.buffer.is_empty());
        let ends = wanted.map(|range| range.offset.saturating_add(range.buffer.len() as u64));
        let Some(end) = ends.max() else { return Ok(()) };
        if end > self.size.load(Ordering::Relaxed) && end > self.size()? {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.if_writing(Writer::await_writes)?;
        self.version.read(&self.session()?.objects, ranges)
    }

    fn size(&self) -> io::Result<u64> {
        if self.may_grow {
            // Between commits a writer's size runs ahead, but the file must not shrink under a reader.
            self.size.fetch_max(Head::fetch(&self.session()?.objects)?.size, Ordering::Relaxed);
        }
        Ok(self.size.load(Ordering::Relaxed))
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.change(|writer| writer.write(offset, bytes))
    }

    fn write_in_order(&self, writes: &[(u64, &[u8])]) -> io::Result<()> {
        self.change(|writer| writer.write_in_order(writes))
    }

    fn settle(&self) -> io::Result<()> {
        self.sync()
    }

    fn set_size(&self, size: u64) -> io::Result<()> {
        self.change(|writer| writer.set_size(size))
    }

    fn sync(&self) -> io::Result<()> {
        self.if_writing(Writer::sync)
    }

    fn invitation(&self) -> Vec<u8> {
        let invitation = |session: &Session| session.writer().as_ref().map(Writer::invitation);
        self.session.get().and_then(invitation).unwrap_or_default().into()
    }

    fn reserve(&self, size: u64) -> io::Result<()> {
        self.change(|writer| writer.reserve(size))
    }

    fn publish(&self) -> io::Result<()> {
        self.sync()
    }

    fn admit_readers(&self) -> io::Result<()> {
        self.if_writing(Writer::admit_readers)
    }

    fn unlock(&self) -> io::Result<()> {
        self.session.get().map_or(Ok(()), Session::close)
    }
}
