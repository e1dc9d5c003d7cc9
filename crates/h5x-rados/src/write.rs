//! Changes a file, in the background and under a lease.

mod guest;
mod replace;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io;
use std::ops::Range;
use std::time::Duration;

use h5x_storage::Access;
use rustix::io::Errno;

pub use self::guest::Guest;
use crate::head::{CLOSED, EPOCH, Head, REACH, SHARING, STATE, set_extent};
use crate::layout::{Extent, Layout, REQUEST_SIZE};
use crate::lease::{Lease, explain_refusal};
use crate::librados::{Comparison, Pending, Reply, Write, explain};
use crate::objects::{HEAD, Objects};

const REQUESTS_UNDER_WAY: usize = 128;
const BYTES_UNDER_WAY: usize = 64 << 20;
/// The most writes that are gathered before they are sent.
const GATHERED_WRITES: usize = 256;
/// A claim waits for all that is under way, so a growing file claims up to this many objects early.
const CLAIMS_AHEAD: u64 = 64;
/// Deleting a file takes a request for each object, even if it is missing.
const MAX_OBJECTS: u64 = 1 << 28;

#[derive(Debug)]
pub(crate) struct Writer {
    objects: Objects,
    lease: Lease,
    pub(crate) layout: Layout,
    pub(crate) size: u64,
    /// Where the content is among the `size` bytes, while it is being replaced.
    window: Option<Range<u64>>,
    /// The size in the first object. It covers every object that has data, or `rados --striper rm`
    /// would leave some for the next file of the same name.
    published: u64,
    /// No object from this one on is claimed, and the first object says so.
    reach: u64,
    /// The objects that exist and have this writer's epoch.
    claimed: BTreeSet<u64>,
    gathered: Gathered,
    under_way: VecDeque<Sent>,
    /// Whether anything was written since the lease was last confirmed.
    has_news: bool,
    /// After a failure it is unknown what the file holds, so nothing more may change.
    failure: Option<Errno>,
}

/// Writes that are not sent yet, as a request for each object.
#[derive(Debug, Default)]
struct Gathered {
    requests: BTreeMap<u64, (Write, usize)>,
    writes: usize,
    size: usize,
}

#[derive(Debug)]
struct Sent {
    pending: Pending,
    size: usize,
    may_be_missing: bool,
}

impl Writer {
    pub(crate) fn open(objects: &Objects, access: Access, term: Duration) -> io::Result<Self> {
        if objects.pool.only_appends().map_err(explain)? {
            let message = "writing to an erasure-coded pool needs its allow_ec_overwrites";
            return Err(io::Error::new(io::ErrorKind::Unsupported, message));
        }
        if let Access::Create { replace } = access {
            match Lease::take(objects, Head::creation(objects), "", term) {
                Ok(lease) => return Ok(Self::new(objects, lease, Layout::DEFAULT, 0)),
                Err(error) if replace && error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(error) => return Err(error),
            }
        }
        let Head { layout, size, reach, epoch, .. } = Head::fetch(objects)?;
        check_size(reach.max(layout.objects(size)))?;
        let request = objects.request().existing().require(&epoch, Comparison::Equal, EPOCH);
        let lease = Lease::take(objects, request, &epoch, term)?;
        // Only now can nobody else change the attributes.
        let Head { layout, size, reach, window, .. } = Head::fetch(objects)?;
        let mut writer = Self::new(objects, lease, layout, size);
        writer.window = window;
        writer.reach = reach.max(1);
        // This takes every object from writers that did not close the file, and drops what they
        // wrote past its end.
        writer.attempt(|this| this.trim(size, 0..this.reach))?;
        if access != Access::Edit {
            writer.clear()?;
        }
        Ok(writer)
    }

    fn new(objects: &Objects, lease: Lease, layout: Layout, size: u64) -> Self {
        Self {
            objects: objects.clone(),
            lease,
            layout,
            size,
            window: None,
            published: size,
            reach: 1,
            claimed: [HEAD].into(),
            gathered: Gathered::default(),
            under_way: VecDeque::new(),
            has_news: false,
            failure: None,
        }
    }

    pub(crate) fn epoch(&self) -> &str {
        self.lease.epoch()
    }

    /// Starts a write, which may overtake earlier ones to other objects.
    pub(crate) fn write(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let extents = self.extents(offset, bytes)?;
        self.attempt(|this| {
            this.prepare(offset + bytes.len() as u64, &extents)?;
            extents.into_iter().try_for_each(|extent| this.gather(extent, bytes))
        })
    }

    /// Starts the writes so that none overtakes another.
    pub(crate) fn write_in_order(&mut self, writes: &[(u64, &[u8])]) -> io::Result<()> {
        let mut previous = None;
        writes.iter().try_for_each(|&(offset, bytes)| {
            let extents = self.extents(offset, bytes)?;
            self.attempt(|this| {
                this.prepare(offset + bytes.len() as u64, &extents)?;
                extents.into_iter().try_for_each(|extent| {
                    // The steps of one request are made together.
                    let is_same = previous.replace(extent.object) == Some(extent.object);
                    if !is_same || !this.under_way.is_empty() {
                        this.drain()?;
                    }
                    this.gather(extent, bytes)
                })
            })
        })
    }

    pub(crate) fn set_size(&mut self, size: u64) -> io::Result<()> {
        check_size(self.layout.objects(size))?;
        self.attempt(|this| {
            let (old_end, is_cut) = (this.layout.objects(this.size), size < this.size);
            if is_cut {
                // The next writer finishes the job if this one dies, and shuts this one out.
                if old_end > this.reach {
                    this.reach = old_end;
                    this.publish(this.published)?;
                }
                this.drain()?;
                this.trim(size, this.layout.first_unfilled(size)..old_end)?;
            }
            this.size = size;
            Ok(())
        })
    }

    fn clear(&mut self) -> io::Result<()> {
        self.window = None;
        self.set_size(0)
    }

    /// Waits until reads see all that was written.
    pub(crate) fn await_writes(&mut self) -> io::Result<()> {
        let is_idle = self.gathered.writes == 0 && self.under_way.is_empty();
        if is_idle && self.failure.is_none() { Ok(()) } else { self.attempt(Self::drain) }
    }

    /// Makes all changes durable, and fails unless the lease is still held.
    pub(crate) fn sync(&mut self) -> io::Result<()> {
        self.attempt(|this| {
            let is_settled = !this.has_news && this.published == this.size;
            if is_settled { Ok(()) } else { this.publish(this.size) }
        })
    }

    pub(crate) fn admit_readers(&mut self) -> io::Result<()> {
        self.attempt(|this| this.change_head(|request, _| request.set(STATE, SHARING)))
    }

    /// Makes all changes durable, and ends the lease.
    pub(crate) fn close(mut self) -> io::Result<()> {
        let had_failed = self.failure.is_some();
        let closed = self.attempt(|this| {
            this.drain()?;
            this.trim(this.size, this.layout.objects(this.size).max(1)..this.reach)?;
            let (size, window) = (this.size, this.window.clone());
            this.change_head(|request, lease| {
                lease.release(set_extent(request, size, window).set(REACH, 0).set(STATE, CLOSED))
            })
        });
        if closed.is_err() {
            self.under_way.clear();
            // The reach stays, so that the next writer shuts out any request that is still about.
            let _ = self.lease.release(self.lease.fenced()).run(&self.objects.name(HEAD));
        }
        if had_failed { Ok(()) } else { closed }
    }

    /// Removes the file. The first object goes last, so that an interrupted removal can be repeated.
    pub(crate) fn delete(mut self) -> io::Result<()> {
        self.clear()?;
        self.attempt(|this| this.lease.fenced().remove().run(&this.objects.name(HEAD)))
    }

    fn attempt(&mut self, change: impl FnOnce(&mut Self) -> Reply) -> io::Result<()> {
        if self.failure.is_none() {
            self.failure = self.lease.check().and_then(|()| change(self)).err();
        }
        self.failure.map_or(Ok(()), |errno| Err(explain_refusal(errno)))
    }

    fn extents(&self, offset: u64, bytes: &[u8]) -> io::Result<Vec<Extent>> {
        check_size(self.layout.objects(offset.saturating_add(bytes.len() as u64)))?;
        Ok(self.layout.extents(offset, bytes.len()).collect())
    }

    /// Readies the objects of a write that ends at `end`.
    fn prepare(&mut self, end: u64, extents: &[Extent]) -> Reply {
        let objects = extents.iter().map(|extent| extent.object);
        let Some(last) = objects.clone().max() else { return Ok(()) };
        self.size = self.size.max(end);
        let covered = self.layout.objects(self.published).max(1);
        if last < covered && objects.clone().all(|object| self.claimed.contains(&object)) {
            return Ok(());
        }
        let is_sequel = last > 1 && self.claimed.contains(&(last - 1));
        let ahead = if is_sequel { CLAIMS_AHEAD.min(4 * self.claimed.len() as u64) } else { 0 };
        // A patch must not change the size, since the redo record is found at the file's end.
        let last_claim =
            if last < covered { (last + ahead).min(covered - 1) } else { last + ahead };
        for object in objects.chain(last..=last_claim) {
            if self.claimed.insert(object) {
                // A request cannot compare the attributes of an object that it creates.
                self.send(object, self.objects.request().create(false), 0, false)?;
                self.send(object, self.lease.claim(), 0, false)?;
            }
        }
        self.drain()?;
        // If the lease still holds now, any successor will find these objects and claim them too.
        self.reach = self.reach.max(last_claim + 1);
        let needed = self.layout.start(last_claim).saturating_add(1);
        self.publish(self.published.max(needed))
    }

    fn gather(&mut self, extent: Extent, bytes: &[u8]) -> Reply {
        let (gathered, bytes) = (&mut self.gathered, &bytes[extent.part]);
        let (request, size) =
            gathered.requests.entry(extent.object).or_insert_with(|| (self.lease.fenced(), 0));
        request.write(extent.offset, bytes);
        *size += bytes.len();
        gathered.size += bytes.len();
        gathered.writes += 1;
        self.has_news = true;
        // A long write then takes one request for each object, and not two.
        let ends_object = extent.offset + bytes.len() as u64 == self.layout.object_size;
        let is_full =
            ends_object || gathered.size >= REQUEST_SIZE || gathered.writes >= GATHERED_WRITES;
        if is_full { self.send_gathered() } else { Ok(()) }
    }

    fn send_gathered(&mut self) -> Reply {
        let mut requests = std::mem::take(&mut self.gathered).requests.into_iter();
        requests.try_for_each(|(object, (request, size))| self.send(object, request, size, false))
    }

    fn send(&mut self, object: u64, request: Write, size: usize, may_be_missing: bool) -> Reply {
        while self.under_way.len() >= REQUESTS_UNDER_WAY
            || self.under_way.iter().map(|sent| sent.size).sum::<usize>() >= BYTES_UNDER_WAY
        {
            self.await_oldest()?;
        }
        self.lease.check()?;
        let pending = request.send(&self.objects.name(object))?;
        self.under_way.push_back(Sent { pending, size, may_be_missing });
        Ok(())
    }

    fn await_oldest(&mut self) -> Reply {
        let Some(oldest) = self.under_way.pop_front() else { return Ok(()) };
        match oldest.pending.wait() {
            Err(Errno::NOENT) if oldest.may_be_missing => Ok(()),
            reply => reply,
        }
    }

    fn drain(&mut self) -> Reply {
        self.send_gathered()?;
        (0..self.under_way.len()).try_for_each(|_| self.await_oldest())
    }

    /// Confirms the lease, adds `steps` to the first object's writes, and waits for all writes.
    fn change_head(&mut self, steps: impl FnOnce(Write, &Lease) -> Write) -> Reply {
        let gathered = self.gathered.requests.remove(&HEAD);
        let (request, size) = gathered.unwrap_or_else(|| (self.lease.fenced(), 0));
        self.send(HEAD, steps(self.lease.confirm(request), &self.lease), size, false)?;
        self.has_news = false;
        self.drain()
    }

    fn publish(&mut self, size: u64) -> Reply {
        let (reach, window) = (self.reach, self.window.clone());
        self.published = size;
        self.change_head(|request, _| set_extent(request, size, window).set(REACH, reach))
    }

    /// Claims those of `objects` that exist, and cuts them to their share of `size` bytes.
    fn trim(&mut self, size: u64, objects: Range<u64>) -> Reply {
        for object in objects {
            let claim = self.lease.claim();
            let request = match self.layout.share(object, size) {
                0 if object != HEAD => {
                    self.claimed.remove(&object);
                    claim.remove()
                }
                share if share < self.layout.object_size => claim.truncate(share),
                _ => claim,
            };
            self.send(object, request, 0, object != HEAD)?;
        }
        self.drain()
    }
}

fn check_size(objects: u64) -> io::Result<()> {
    let message = "a file that is changed in RADOS can have at most 268,435,456 objects";
    let error = || io::Error::new(io::ErrorKind::FileTooLarge, message);
    if objects > MAX_OBJECTS { Err(error()) } else { Ok(()) }
}
