//! The writer's side of the undo log: saves pages, and keeps the log out of the file's way.
//!
//! The file ends in a true trailer after every single write. Slots that a trailer names stay as
//! they are until one of another generation has replaced it.

use std::io;
use std::ops::Range;
use std::time::SystemTime;

use foldhash::HashSet;
use h5x_format::undo::{Kept, PAGE_SIZE, SLOT_SIZE, SlotHeader, Trailer};
use h5x_storage::{LocalFile, Storage};

use super::signals;
use super::tail::read_headers;

/// Slots are written this many at a time.
const BATCH: usize = 64;
/// Each move of the trailer leaves room for at least this many more slots.
const SPARE_SLOTS: u64 = 32;
/// The file can grow by 1/64, within these bounds, before the log must move.
const GAP: (u64, u64) = (64 << 10, 16 << 20);

#[derive(Debug)]
pub(super) struct Log {
    trailer: Trailer,
    /// The trailer as the file has it.
    published: Trailer,
    slots: Vec<SlotHeader>,
    newest: Kept,
    /// The pages that have been saved since `newest` began to be kept.
    saved: HashSet<u64>,
    /// No kept commit has bytes from here on.
    limit: u64,
    /// Whether the file must not shrink, for the sake of SWMR readers.
    pub keeps_size: bool,
}

/// A slot that is still needed: where it is, and its header from now on.
type Needed = (u64, SlotHeader);

impl Log {
    /// Adds an empty log to a file that has none.
    pub(super) fn start(file: &LocalFile) -> io::Result<Self> {
        let size = file.size()?;
        let mut log = Self::new(Trailer { size, end: size, ..Trailer::default() }, Vec::new());
        log.trailer.start = log.start_after(size, 0);
        log.end_after(file, SPARE_SLOTS)?;
        Ok(log)
    }

    /// Carries on the log that an earlier writer left.
    pub(super) fn resume(file: &LocalFile, trailer: Trailer) -> io::Result<Self> {
        Ok(Self::new(trailer, read_headers(file, &trailer, 0..trailer.count)?))
    }

    fn new(trailer: Trailer, slots: Vec<SlotHeader>) -> Self {
        let newest = slots.last().map(|slot| slot.commit).unwrap_or_default();
        let of_newest = slots.iter().filter(|slot| slot.commit == newest);
        Self {
            trailer,
            published: trailer,
            newest,
            saved: of_newest.map(|slot| slot.page).collect(),
            limit: slots.iter().map(|slot| slot.commit.size.min(trailer.start)).max().unwrap_or(0),
            slots,
            keeps_size: false,
        }
    }

    /// The size that the file would have without the log.
    pub(super) fn size(&self) -> u64 {
        self.trailer.size
    }

    pub(super) fn next_number(&self) -> u64 {
        self.trailer.next_number
    }

    /// Starts to keep the file as it is now. Readers hear of that with the first saved page.
    pub(super) fn keep_present(&mut self) {
        self.newest = Kept { number: self.trailer.next_number, size: self.size() };
        self.limit = self.limit.max(self.size());
        self.saved.clear();
    }

    /// Saves the pages of `ranges` that a kept commit would otherwise lose.
    pub(super) fn save(
        &mut self,
        file: &LocalFile,
        ranges: impl Iterator<Item = Range<u64>>,
    ) -> io::Result<()> {
        let (limit, saved) = (self.limit, &mut self.saved);
        let kept = ranges.map(|range| range.start..range.end.min(limit));
        let pages = kept
            .filter(|range| !range.is_empty())
            .flat_map(|range| range.start / PAGE_SIZE..range.end.div_ceil(PAGE_SIZE));
        let pages: Vec<u64> = pages.filter(|&page| saved.insert(page)).collect();
        if pages.is_empty() {
            return Ok(());
        }
        self.make_room(file, pages.len() as u64)?;
        let headers = pages.into_iter().map(|page| SlotHeader { commit: self.newest, page });
        let added: Vec<_> = headers.map(|header| (header.page * PAGE_SIZE, header)).collect();
        write_slots(file, self.trailer.slot_offset(self.trailer.count), &added)?;
        self.slots.extend(added.iter().map(|(_, header)| header));
        self.trailer.count = self.slots.len() as u64;
        if self.trailer.next_number == self.newest.number {
            self.advance_number();
        }
        self.publish(file)
    }

    /// The clock keeps a number from meeting the pin of a reader whose log is long gone.
    fn advance_number(&mut self) {
        let now = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_micros() as u64);
        self.trailer.next_number = now.max(self.trailer.next_number.wrapping_add(1));
    }

    /// Gives up every commit that a reader has pinned so far.
    pub(super) fn forget(&mut self, file: &LocalFile) -> io::Result<()> {
        let Trailer { start, count, end, generation, .. } = self.published;
        let generation = generation.wrapping_add(1);
        self.trailer = Trailer { start, count: 0, end, generation, ..self.trailer };
        (self.slots, self.saved, self.limit) = Default::default();
        self.advance_number();
        self.publish(file)?;
        file.write_zeros(start..start + count * SLOT_SIZE)
    }

    /// Gives the file `size` bytes. Of those that it gains, the ones before `zeros_end` are zeros,
    /// and the caller writes the rest. Those that it loses stay where they are, for the readers.
    pub(super) fn resize(&mut self, file: &LocalFile, size: u64, zeros_end: u64) -> io::Result<()> {
        if size > self.trailer.start {
            let needed = self.needed(file)?;
            self.relocate(file, &needed, size, 0)?;
        }
        // Saving a page may move the log, which must stay clear of the new size.
        let gap = std::mem::replace(&mut self.trailer.size, size)..zeros_end;
        if size < gap.start {
            return self.publish(file);
        }
        let start = gap.start;
        let zeroed =
            self.save(file, [gap.clone()].into_iter()).and_then(|()| file.write_zeros(gap));
        zeroed.inspect_err(|_| self.trailer.size = start)
    }

    /// Shrinks the log to what is needed, as the file is closed.
    pub(super) fn finish(&mut self, file: &LocalFile) -> io::Result<()> {
        let needed = self.needed(file)?;
        let start = self.size().max(self.limit).next_multiple_of(PAGE_SIZE);
        if Trailer::end_after(start + needed.len() as u64 * SLOT_SIZE) <= self.trailer.start {
            return self.move_to(file, &needed, start, 0);
        }
        self.trailer.generation = self.trailer.generation.wrapping_add(1);
        self.end_after(file, 0)
    }

    /// Writes the trailer, if it has changed.
    pub(super) fn publish(&mut self, file: &LocalFile) -> io::Result<()> {
        if self.trailer != self.published {
            file.write_at(self.trailer.end - Trailer::SIZE as u64, &self.trailer.encode())?;
            if self.trailer.end < self.published.end {
                file.set_size(self.trailer.end)?;
            }
            self.published = self.trailer;
        }
        Ok(())
    }

    /// Moves the trailer so that `spare` more slots fit.
    fn end_after(&mut self, file: &LocalFile, spare: u64) -> io::Result<()> {
        let end = Trailer::end_after(self.trailer.slot_offset(self.trailer.count + spare));
        self.trailer.end = if self.keeps_size { end.max(self.trailer.end) } else { end };
        self.publish(file)
    }

    fn make_room(&mut self, file: &LocalFile, more: u64) -> io::Result<()> {
        let count = self.trailer.count;
        if Trailer::end_after(self.trailer.slot_offset(count + more)) <= self.trailer.end {
            return Ok(());
        }
        let needed = self.needed(file)?;
        if 2 * (needed.len() as u64) < count {
            return self.relocate(file, &needed, self.size(), more);
        }
        self.end_after(file, more + SPARE_SLOTS + count / 2)
    }

    /// For each commit that is still pinned, the first copy of each page since then.
    fn needed(&mut self, file: &LocalFile) -> io::Result<Vec<Needed>> {
        let (mut needed, mut seen) = (Vec::new(), HashSet::default());
        let (mut last, mut pinned, mut limit) = (None, Kept::default(), 0);
        for (index, &SlotHeader { commit, page }) in (0..).zip(&self.slots) {
            // A reader that has yet to pin the newest commit may already know its number.
            if last.replace(commit) != Some(commit)
                && (commit == self.newest || signals::is_pinned(file, commit.number)?)
            {
                (pinned, limit) = (commit, commit.size.max(limit));
                seen.clear();
            }
            if page < limit.div_ceil(PAGE_SIZE) && seen.insert(page) {
                let offset = self.trailer.slot_offset(index) + SlotHeader::SIZE as u64;
                needed.push((offset, SlotHeader { commit: pinned, page }));
            }
        }
        self.limit = self.limit.min(limit.max(self.newest.size));
        Ok(needed)
    }

    /// The first place for `count` slots that leaves a file of `size` bytes room to grow. Since that
    /// room is no less than the slots take, moving them costs no more than the growth did.
    fn start_after(&self, size: u64, count: u64) -> u64 {
        let gap = (size / 64).clamp(GAP.0, GAP.1).max(count * SLOT_SIZE);
        (size + gap).max(self.limit).next_multiple_of(PAGE_SIZE)
    }

    fn relocate(
        &mut self,
        file: &LocalFile,
        needed: &[Needed],
        size: u64,
        more: u64,
    ) -> io::Result<()> {
        let count = needed.len() as u64;
        let (lowest, spare) = (self.start_after(size, count), more + SPARE_SLOTS + count);
        let past_old = self.trailer.slot_offset(self.trailer.count).next_multiple_of(PAGE_SIZE);
        let fits_below =
            Trailer::end_after(lowest + (count + spare) * SLOT_SIZE) <= self.trailer.start;
        self.move_to(file, needed, if fits_below { lowest } else { lowest.max(past_old) }, spare)
    }

    /// Copies the slots to `start`, where neither they nor their trailer meet the present ones.
    fn move_to(
        &mut self,
        file: &LocalFile,
        needed: &[Needed],
        start: u64,
        spare: u64,
    ) -> io::Result<()> {
        let (old, count) = (self.trailer, needed.len() as u64);
        self.trailer.end = old.end.max(Trailer::end_after(start + (count + spare) * SLOT_SIZE));
        self.publish(file)?;
        write_slots(file, start, needed)?;
        self.slots = needed.iter().map(|&(_, header)| header).collect();
        let generation = old.generation.wrapping_add(1);
        self.trailer = Trailer { start, count, generation, ..self.trailer };
        self.end_after(file, spare)?;
        // This gives the old slots' disk space back.
        if start > old.start {
            file.write_zeros(old.start..old.slot_offset(old.count))
        } else {
            Ok(())
        }
    }
}

/// Writes slots from `start` on, each with the page that is now at its offset.
fn write_slots(file: &LocalFile, start: u64, slots: &[Needed]) -> io::Result<()> {
    let mut bytes = Vec::new();
    for (batch, offset) in slots.chunks(BATCH).zip((start..).step_by(BATCH * SLOT_SIZE as usize)) {
        bytes.clear();
        for (source, header) in batch {
            header.encode(&mut bytes);
            let page = bytes.len();
            bytes.resize(page + PAGE_SIZE as usize, 0);
            file.read_or_zero(*source, &mut bytes[page..])?;
        }
        file.write_at(offset, &bytes)?;
    }
    Ok(())
}
