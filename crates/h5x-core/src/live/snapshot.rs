//! The storage of a live reader: one commit of a local file, whatever a writer does to it.

use std::collections::BTreeMap;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Arc;

use h5x_format::undo::{PAGE_SIZE, SlotHeader};
use h5x_storage::{Access, LocalFile, ReadRange, Storage};
use parking_lot::Mutex;

use super::signals::{self, Writer};
use super::tail::{Tail, read_headers};
use crate::file::read_superblock;
use crate::store::{Interrupted, Overlay};
use crate::{Error, ErrorKind, Result};

/// A read takes the file's present bytes, and then puts back what the undo log has of them.
#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    pinned: Arc<Pinned>,
    /// Where the commit ends. Until that is known, reads past the file's end give zeros.
    end: Option<u64>,
}

#[derive(Debug)]
struct Pinned {
    file: LocalFile,
    number: u64,
    size: u64,
    had_keeper: bool,
    /// The patches of the commit, if it was under way when the reader came.
    patches: Overlay<()>,
    seen: Mutex<Seen>,
}

/// What the reader knows since it last looked at the file's end.
#[derive(Debug)]
struct Seen {
    tail: Tail,
    writer: Writer,
    index: Index,
    is_lost: bool,
}

/// The slots of one generation of the log.
#[derive(Debug, Default)]
struct Index {
    generation: Option<u64>,
    count: u64,
    has_commit: bool,
    /// By page, where the bytes are that it has in the reader's commit.
    pages: BTreeMap<u64, u64>,
}

impl Snapshot {
    /// Pins the last commit of the file at `path`, or the one under way.
    pub(crate) fn take(path: &Path) -> Result<Self> {
        let file = LocalFile::open_unlocked(path, Access::Read)?;
        if !file.has_local_byte_locks() {
            let message = "its file system cannot tell a writer of live readers";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        signals::pin_all(&file)?;
        let writer = signals::find_writer(&file)?;
        if writer == Writer::Foreign {
            let message = "another program has it open for writing, and admits no live readers";
            return Err(Error::new(ErrorKind::Locked, message));
        }
        let has_committer = signals::has_committer(&file)?;
        let tail = Tail::of(&file)?;
        let number = tail.next_number();
        signals::pin_only(&file, number)?;

        let record_end = tail.trailer.map_or(tail.size, |trailer| trailer.size);
        let mut patches = Overlay::default();
        // Once the number has moved on, the log has a whole commit, and the record may be any.
        if let Some(commit) = Interrupted::at_any_stage(&file, record_end)?
            && (has_committer || commit.is_half_made)
            && Tail::of(&file)?.next_number() == number
        {
            patches = commit.patches()?;
        }
        let seen = Seen { tail, writer, index: Index::default(), is_lost: false }.into();
        let had_keeper = writer == Writer::Keeper;
        let pinned = Arc::new(Pinned { file, number, size: tail.size, had_keeper, patches, seen });
        let unmeasured = Self { pinned, end: None };
        let (_, superblock, ends) = read_superblock(&unmeasured)?;
        // Other libraries record their end only as they close a file.
        let is_stated = !superblock.is_unclosed() || had_keeper;
        let end = if is_stated { ends.stated.min(tail.size) } else { tail.size };
        Ok(Self { end: Some(end), ..unmeasured })
    }

    /// Whether h5x is writing the file at `path`, and would keep a commit for a reader.
    pub(crate) fn has_keeper(path: &Path) -> bool {
        let file = LocalFile::open_unlocked(path, Access::Read);
        file.and_then(|file| signals::has_keeper(&file)).unwrap_or(false)
    }

    /// Whether h5x was writing the file when this was taken.
    pub(crate) fn had_keeper(&self) -> bool {
        self.pinned.had_keeper
    }

    /// Whether this is certainly still all there is to see at `path`.
    pub(crate) fn is_newest(&self, path: &Path) -> io::Result<bool> {
        let Pinned { file, number, patches, seen, .. } = &*self.pinned;
        let (own, named) = (file.metadata()?, path.metadata()?);
        let seen = seen.lock();
        Ok((own.dev(), own.ino()) == (named.dev(), named.ino())
            && !seen.is_lost
            && seen.writer == Writer::Nobody
            && seen.tail.next_number() == *number
            && patches.is_empty()
            && Tail::of(file)? == seen.tail)
    }

    /// Replaces what has changed in `ranges` since the commit.
    fn restore(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        let file = &self.pinned.file;
        loop {
            let mut seen = self.pinned.seen.lock();
            if seen.is_lost || !self.catch_up(&mut seen)? {
                seen.is_lost = true;
                let message = "the commit that was being read is gone, since the file was replaced, \
                     or changed by a program that does not keep commits for live readers";
                return Err(io::Error::new(io::ErrorKind::StaleNetworkFileHandle, message));
            }
            let (generation, mut parts) = (seen.index.generation, Vec::new());
            for range in ranges.iter_mut() {
                seen.index.saved_parts(range, &mut parts);
            }
            drop(seen);
            if parts.is_empty() {
                return Ok(());
            }
            parts.into_iter().try_for_each(|part| file.read_or_zero(part.offset, part.buffer))?;
            if Tail::of(file)?.generation() == generation {
                return Ok(());
            }
        }
    }

    /// Takes in what the log has gained, and says whether the commit is still to be had.
    fn catch_up(&self, seen: &mut Seen) -> io::Result<bool> {
        let Pinned { file, number, .. } = &*self.pinned;
        let mut tail = Tail::of(file)?;
        if tail != seen.tail {
            let writer = signals::find_writer(file)?;
            if writer == Writer::Foreign
                || (writer == Writer::Nobody && !self.is_explained(seen, &tail)?)
            {
                return Ok(false);
            }
            if writer == Writer::Nobody {
                // A keeper's last writes may have come after the first look.
                tail = Tail::of(file)?;
            }
            (seen.tail, seen.writer) = (tail, writer);
        }
        while let Some(trailer) = tail.trailer
            && (tail.generation(), trailer.count) != (seen.index.generation, seen.index.count)
        {
            if tail.generation() != seen.index.generation {
                seen.index = Index { generation: tail.generation(), ..Index::default() };
            }
            let headers = read_headers(file, &trailer, seen.index.count..trailer.count)?;
            let later = Tail::of(file)?;
            if later.generation() == tail.generation() {
                seen.index.extend(&headers, *number, |index| trailer.slot_offset(index));
                break;
            }
            tail = later;
        }
        let has_commit = match tail.trailer {
            Some(trailer) => trailer.next_number == *number || seen.index.has_commit,
            None => *number == 0 && seen.index.generation.is_none(),
        };
        Ok(has_commit && tail.size >= self.end.unwrap_or(0))
    }

    /// Whether a keeper accounts for the change to `tail`, in a file that has no writer now.
    fn is_explained(&self, seen: &Seen, tail: &Tail) -> io::Result<bool> {
        if tail.trailer != seen.tail.trailer {
            return Ok(true);
        }
        // It closed the file, or was killed, without another commit. The stated end then stands.
        let Pinned { file, patches, .. } = &*self.pinned;
        let keeps_end = |end| read_superblock(file).is_ok_and(|(_, _, ends)| ends.stated == end);
        Ok(seen.writer == Writer::Keeper
            && (tail.trailer.is_some()
                || !patches.is_empty()
                || self.end.is_none_or(keeps_end)
                || Tail::of(file)?.trailer.is_some()))
    }
}

impl Index {
    fn extend(&mut self, headers: &[SlotHeader], number: u64, offset_of: impl Fn(u64) -> u64) {
        for (index, header) in (self.count..).zip(headers) {
            self.has_commit |= header.commit.number == number;
            if self.has_commit {
                self.pages.entry(header.page).or_insert(offset_of(index) + SlotHeader::SIZE as u64);
            }
        }
        self.count += headers.len() as u64;
    }

    /// Adds the parts of `range` that the log has to `parts`, each with its offset there.
    fn saved_parts<'a>(&self, range: &'a mut ReadRange<'_>, parts: &mut Vec<ReadRange<'a>>) {
        let (mut start, mut rest) = (range.offset, &mut *range.buffer);
        let end = start + rest.len() as u64;
        for (page, offset) in self.pages.range(start / PAGE_SIZE..end.div_ceil(PAGE_SIZE)) {
            let part = start.max(page * PAGE_SIZE)..end.min((page + 1) * PAGE_SIZE);
            let (before, after) = rest.split_at_mut((part.end - start) as usize);
            let buffer = &mut before[(part.start - start) as usize..];
            parts.push(ReadRange { offset: offset + part.start % PAGE_SIZE, buffer });
            (start, rest) = (part.end, after);
        }
    }
}

impl Storage for Snapshot {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        let size = self.size()?;
        for range in ranges.iter_mut() {
            if range.offset.saturating_add(range.buffer.len() as u64) > size {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            self.pinned.file.read_or_zero(range.offset, range.buffer)?;
        }
        self.restore(ranges)?;
        ranges.iter_mut().for_each(|range| self.pinned.patches.apply(range.offset, range.buffer));
        Ok(())
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.end.unwrap_or(self.pinned.size))
    }

    fn write_at(&self, _offset: u64, _bytes: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::ReadOnlyFilesystem.into())
    }

    fn set_size(&self, _size: u64) -> io::Result<()> {
        Err(io::ErrorKind::ReadOnlyFilesystem.into())
    }

    fn sync(&self) -> io::Result<()> {
        Ok(())
    }
}
