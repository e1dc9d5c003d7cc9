//! Creates an object: in a local spool, whose finished parts are sent while the writer goes on.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fmt, io};

use futures_util::future::try_join_all;
use h5x_storage::{LocalFile, ReadRange, Storage, Traits};
use object_store::multipart::PartId;
use object_store::{MultipartId, ObjectStoreExt};
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use crate::cloud::{self, Address, Object, Purpose, failure};
use crate::network::{self, Network};

const FIRST_PART_SIZE: u64 = 8 << 20;
/// An upload has at most 10,000 parts, so their size doubles after every so many.
const PARTS_OF_A_SIZE: usize = 1000;
const MOST_PARTS: usize = 10_000;
/// The most mebibytes that are being sent at once, unless one part has more.
const SENDING_BUDGET: u32 = 64;

/// The bytes of the part with this number.
fn part_range(number: usize) -> Range<u64> {
    let size = FIRST_PART_SIZE << (number / PARTS_OF_A_SIZE);
    let start = (size - FIRST_PART_SIZE) * PARTS_OF_A_SIZE as u64
        + (number % PARTS_OF_A_SIZE) as u64 * size;
    start..start + size
}

/// The number of the part that has the byte at `offset`.
fn part_at(offset: u64) -> usize {
    let doublings = (offset / (FIRST_PART_SIZE * PARTS_OF_A_SIZE as u64) + 1).ilog2() as usize;
    let first = part_range(doublings * PARTS_OF_A_SIZE);
    doublings * PARTS_OF_A_SIZE + ((offset - first.start) / (first.end - first.start)) as usize
}

pub(crate) struct Upload {
    shared: Arc<Shared>,
    /// A forked child must leave the upload to its parent.
    process: u32,
}

struct Shared {
    object: Object,
    id: MultipartId,
    replace: bool,
    spool: LocalFile,
    parts: Mutex<Vec<Part>>,
    budget: Semaphore,
    has_ended: AtomicBool,
}

#[derive(Clone, Default)]
struct Part {
    /// The bytes written to it, some perhaps twice.
    written: u64,
    was_started: bool,
    /// Whether it has changed since it was last read for sending.
    has_changed: bool,
    /// What the server calls the last copy. Whoever sends one holds the lock.
    receipt: Arc<tokio::sync::Mutex<Option<PartId>>>,
}

async fn require_absence(object: &Object) -> io::Result<()> {
    match object.store.head(&object.key).await.map_err(failure) {
        Ok(_) => Err(io::Error::new(io::ErrorKind::AlreadyExists, "the object exists")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error),
    }
}

fn check_size(size: u64) -> io::Result<()> {
    let too_large =
        || io::Error::new(io::ErrorKind::FileTooLarge, "an object can have at most 7.8 TiB");
    (size <= part_range(MOST_PARTS).start).then_some(()).ok_or_else(too_large)
}

impl Upload {
    /// Starts at once, so that a wrong bucket or key shows before any work is done.
    pub(crate) fn start(address: &Address, replace: bool) -> io::Result<Self> {
        let spool = LocalFile::from(tempfile::tempfile()?);
        let purpose = if replace { Purpose::Change } else { Purpose::CreateNew };
        let (id, object) = cloud::reach(address, purpose, move |object| async move {
            if !replace {
                require_absence(&object).await?;
            }
            Ok((object.store.create_multipart(&object.key).await.map_err(failure)?, object))
        })?;
        let (budget, (parts, has_ended)) =
            (Semaphore::new(SENDING_BUDGET as usize), Default::default());
        let shared = Arc::new(Shared { object, id, replace, spool, parts, budget, has_ended });
        Ok(Self { shared, process: std::process::id() })
    }

    /// Notes a write, and sends the parts that it has left behind full.
    fn note_write(&self, bytes: Range<u64>) -> io::Result<()> {
        let (first, last) = (part_at(bytes.start), part_at(bytes.end - 1));
        let mut parts = self.shared.parts.lock();
        if parts.len() <= last {
            parts.resize_with(last + 1, Part::default);
        }
        for number in first..=last {
            let (range, part) = (part_range(number), &mut parts[number]);
            part.written += bytes.end.min(range.end) - bytes.start.max(range.start);
            part.has_changed = true;
        }
        // The first part has the superblock, which changes to the end.
        for number in first.saturating_sub(1).max(1)..last {
            let (range, part) = (part_range(number), &mut parts[number]);
            if !part.was_started && part.written >= (range.end - range.start) / 8 * 7 {
                part.was_started = true;
                let shared = self.shared.clone();
                // A part that fails now is sent again at the end, where that is reported.
                Network::get()?.spawn(async move { drop(shared.send(number, range.end).await) });
            }
        }
        Ok(())
    }
}

impl Shared {
    /// Makes sure that the server has the part as it is now, as far as `end`.
    async fn send(&self, number: usize, end: u64) -> io::Result<PartId> {
        let receipt = self.parts.lock()[number].receipt.clone();
        let mut receipt = receipt.lock().await;
        let range = part_range(number);
        let size = range.end.min(end) - range.start;
        let share = (size.div_ceil(1 << 20) as u32).min(SENDING_BUDGET);
        let _share = self.budget.acquire_many(share).await.map_err(io::Error::other)?;
        // A write marks the part after it has changed the spool, so none is missed.
        if std::mem::take(&mut self.parts.lock()[number].has_changed) {
            *receipt = None;
        }
        if let Some(receipt) = &*receipt {
            return Ok(receipt.clone());
        }
        let mut bytes = vec![0; size as usize];
        tokio::task::block_in_place(|| self.spool.read_at(range.start, &mut bytes))?;
        let sent =
            self.object.store.put_part(&self.object.key, &self.id, number, bytes.into()).await;
        Ok(receipt.insert(sent.map_err(failure)?).clone())
    }

    async fn complete(&self) -> io::Result<()> {
        let size = self.spool.size()?;
        let count = part_at(size.saturating_sub(1)) + 1;
        let known = self.parts.lock().len();
        self.parts.lock().resize_with(count.max(known), Part::default);
        let mut receipts =
            try_join_all((1..count).chain([0]).map(|number| self.send(number, size))).await?;
        receipts.rotate_right(1);
        if !self.replace {
            require_absence(&self.object).await?;
        }
        let Object { store, key, .. } = &self.object;
        store.complete_multipart(key, &self.id, receipts).await.map_err(failure)?;
        self.has_ended.store(true, Ordering::Relaxed);
        Ok(())
    }

    async fn abort(&self) -> io::Result<()> {
        self.budget.close();
        // A part that arrives after the end would be kept, and charged for.
        let receipts: Vec<_> = self.parts.lock().iter().map(|part| part.receipt.clone()).collect();
        for receipt in receipts {
            drop(receipt.lock().await);
        }
        self.object.store.abort_multipart(&self.object.key, &self.id).await.map_err(failure)
    }
}

impl Storage for Upload {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        self.shared.spool.read_ranges(ranges)
    }

    fn size(&self) -> io::Result<u64> {
        self.shared.spool.size()
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let end = offset.saturating_add(bytes.len() as u64);
        check_size(end)?;
        self.shared.spool.write_at(offset, bytes)?;
        if bytes.is_empty() { Ok(()) } else { self.note_write(offset..end) }
    }

    fn set_size(&self, size: u64) -> io::Result<()> {
        check_size(size)?;
        self.shared.spool.set_size(size)?;
        let mut parts = self.shared.parts.lock();
        parts.iter_mut().skip(part_at(size)).for_each(|part| part.has_changed = true);
        Ok(())
    }

    fn sync(&self) -> io::Result<()> {
        Ok(())
    }

    fn traits(&self) -> Traits {
        Traits { is_volatile: true, ..Traits::default() }
    }

    fn publish(&self) -> io::Result<()> {
        let shared = self.shared.clone();
        network::wait_for(async move { shared.complete().await })
    }

    fn unlock(&self) -> io::Result<()> {
        let shared = self.shared.clone();
        if self.process != std::process::id() || shared.has_ended.swap(true, Ordering::Relaxed) {
            return Ok(());
        }
        network::wait_for(async move { shared.abort().await })
    }
}

impl Drop for Upload {
    fn drop(&mut self) {
        let _ = self.unlock();
    }
}

impl fmt::Debug for Upload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Upload").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_follow_each_other_within_the_limits_of_s3() {
        for number in 0..MOST_PARTS {
            let Range { start, end } = part_range(number);
            assert_eq!((part_at(start), part_at(end - 1)), (number, number));
            assert_eq!(end, part_range(number + 1).start);
            assert!((5 << 20..=5 << 30).contains(&(end - start)));
        }
    }
}
