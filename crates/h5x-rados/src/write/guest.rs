//! Lets other processes write under a writer's epoch, as the ranks of an MPI program do.
//!
//! Guests write only to objects that the writer has claimed for them, and never touch the first
//! object's attributes. A later writer's claims therefore shut them out along with their host.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use h5x_storage::{ReadRange, Storage};

use super::{Writer, check_size};
use crate::Config;
use crate::layout::{Extent, Layout};
use crate::lease::Lease;
use crate::objects::Objects;
use crate::read::Version;

impl Writer {
    /// What [`Guest::open`] needs.
    pub(crate) fn invitation(&self) -> String {
        let Layout { unit, count, object_size } = self.layout;
        format!("{} {unit} {count} {object_size}", self.epoch())
    }

    /// Creates and claims every object of the first `size` bytes.
    pub(crate) fn reserve(&mut self, size: u64) -> io::Result<()> {
        check_size(self.layout.objects(size))?;
        let objects = (0..self.layout.objects(size)).filter(|it| !self.claimed.contains(it));
        let extents: Vec<_> =
            objects.map(|object| Extent { object, offset: 0, part: 0..0 }).collect();
        self.size = self.size.max(size);
        self.attempt(|this| this.prepare(size, &extents))?;
        self.sync()
    }
}

/// A file in RADOS that another process has open for writing, and has invited this one to.
///
/// It has no size: whatever was never written reads as zeros.
#[derive(Debug)]
pub struct Guest {
    writer: Mutex<Writer>,
    version: Version,
}

impl Guest {
    /// Opens `rados://POOL/NAME` with what [`Storage::invitation`] gave its writer.
    pub fn open(url: &str, invitation: &[u8], config: &Config) -> io::Result<Self> {
        let parse = || {
            let mut words = str::from_utf8(invitation).ok()?.split(' ');
            let epoch = words.next()?;
            let mut number = || words.next()?.parse().ok();
            Some((epoch, Layout::new(number()?, number()?, number()?)?))
        };
        let invalid = || io::Error::new(io::ErrorKind::InvalidInput, "the invitation is not valid");
        let (epoch, layout) = parse().ok_or_else(invalid)?;
        let objects = Objects::connect(url, config)?;
        let writer = Writer::new(&objects, Lease::of_host(&objects, epoch), layout, 0).into();
        Ok(Self { writer, version: Version { layout, start: 0, epoch: Some(epoch.into()) } })
    }

    fn writer(&self) -> MutexGuard<'_, Writer> {
        self.writer.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn only_the_host() -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, "only the file's writer knows and sets its size")
}

impl Storage for Guest {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        let mut writer = self.writer();
        writer.await_writes()?;
        self.version.read(&writer.objects, ranges)
    }

    fn size(&self) -> io::Result<u64> {
        Err(only_the_host())
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let mut writer = self.writer();
        let extents = writer.extents(offset, bytes)?;
        writer.attempt(|this| extents.into_iter().try_for_each(|extent| this.gather(extent, bytes)))
    }

    fn settle(&self) -> io::Result<()> {
        self.sync()
    }

    fn set_size(&self, _size: u64) -> io::Result<()> {
        Err(only_the_host())
    }

    /// An OSD answers a write only once it is durable.
    fn sync(&self) -> io::Result<()> {
        self.writer().await_writes()
    }
}
