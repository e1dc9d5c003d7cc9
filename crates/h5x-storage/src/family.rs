use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;
use std::os::fd::RawFd;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, fs, io};

use parking_lot::Mutex;

use crate::{Access, LocalFile, Locking, Mode, ReadRange, Storage};

/// A family can have more members than a process has descriptors, so only this many stay open.
const MEMBERS_KEPT_OPEN: usize = 32;

/// Gives the path of the member with a number, counted from 0.
pub type MemberNames = Box<dyn Fn(u64) -> PathBuf + Send + Sync>;

/// Bytes spread over numbered files, all but the last of one size.
pub struct Family {
    names: MemberNames,
    member_size: u64,
    /// It stays open, because it holds the lock.
    first: Arc<LocalFile>,
    access: Access,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The number of the last member in use.
    last: u64,
    open: VecDeque<(u64, Arc<LocalFile>)>,
    unsynced: BTreeSet<u64>,
}

impl Family {
    /// Opens an existing family. Without a `member_size`, it is that of the first member.
    pub fn open(
        names: MemberNames,
        member_size: Option<u64>,
        mode: impl Into<Mode>,
    ) -> io::Result<Self> {
        let mode @ Mode { access, .. } = mode.into();
        let first = LocalFile::open(&names(0), mode)?;
        let member_size = member_size.map_or_else(|| first.size(), Ok)?;
        let family = Self::new(names, member_size, first, access);
        // libhdf5 leaves empty members behind when a family shrinks.
        let in_use = family.later_members().filter(|(_, size)| *size > 0).last();
        family.state.lock().last = in_use.map_or(0, |(number, _)| number);
        Ok(family)
    }

    /// Creates a family for reading and writing, or empties one if `replace` is set.
    pub fn create(
        names: MemberNames,
        member_size: u64,
        replace: bool,
        locking: Locking,
    ) -> io::Result<Self> {
        if !replace && names(1).exists() {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        let access = Access::Create { replace };
        let first = LocalFile::open(&names(0), Mode { access, locking })?;
        let family = Self::new(names, member_size, first, access);
        for (number, _) in family.later_members() {
            fs::remove_file((family.names)(number))?;
        }
        Ok(family)
    }

    fn new(names: MemberNames, member_size: u64, first: LocalFile, access: Access) -> Self {
        let (member_size, first) = (member_size.max(1), Arc::new(first));
        Self { names, member_size, first, access, state: Mutex::default() }
    }

    /// The number and size of each member after the first, until one is missing.
    fn later_members(&self) -> impl Iterator<Item = (u64, u64)> {
        (1..).map_while(|number| {
            let metadata = (self.names)(number).metadata().ok().filter(fs::Metadata::is_file)?;
            Some((number, metadata.len()))
        })
    }

    fn member(&self, state: &mut State, number: u64) -> io::Result<Arc<LocalFile>> {
        if number == 0 {
            return Ok(self.first.clone());
        }
        if let Some((_, member)) = state.open.iter().find(|(open, _)| *open == number) {
            return Ok(member.clone());
        }
        if number > state.last {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let mut options = fs::OpenOptions::new();
        let file =
            options.read(true).write(self.access != Access::Read).open((self.names)(number))?;
        let member = Arc::new(LocalFile::from(file));
        state.open.truncate(MEMBERS_KEPT_OPEN - 1);
        state.open.push_front((number, member.clone()));
        Ok(member)
    }

    /// A member that is about to change. It and those before it are created as needed.
    fn member_to_change(&self, state: &mut State, number: u64) -> io::Result<Arc<LocalFile>> {
        let replace = match self.access {
            Access::Read => return Err(io::ErrorKind::PermissionDenied.into()),
            // A family that shrank under libhdf5 has empty members after its last.
            Access::Edit => true,
            Access::Create { replace } => replace,
        };
        while state.last < number {
            let last = state.last;
            self.member_to_change(state, last)?.set_size(self.member_size)?;
            let mode = Mode { access: Access::Create { replace }, locking: Locking::Off };
            LocalFile::open(&(self.names)(last + 1), mode)?;
            state.last += 1;
        }
        state.unsynced.insert(number);
        self.member(state, number)
    }

    /// Cuts `size` bytes at `offset` into a member's number, an offset there, and a part of the bytes.
    fn pieces(&self, offset: u64, size: usize) -> impl Iterator<Item = (u64, u64, Range<usize>)> {
        let mut done = 0;
        std::iter::from_fn(move || {
            let position = offset.saturating_add(done as u64);
            let (number, within) = (position / self.member_size, position % self.member_size);
            let length = (self.member_size - within).min((size - done) as u64) as usize;
            done += length;
            (length > 0).then_some((number, within, done - length..done))
        })
    }
}

impl Storage for Family {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        for range in ranges {
            for (number, within, part) in self.pieces(range.offset, range.buffer.len()) {
                let member = self.member(&mut self.state.lock(), number)?;
                member.read_at(within, &mut range.buffer[part])?;
            }
        }
        Ok(())
    }

    fn size(&self) -> io::Result<u64> {
        let mut state = self.state.lock();
        let last = state.last;
        let in_last = self.member(&mut state, last)?.size()?.min(self.member_size);
        Ok(last.saturating_mul(self.member_size).saturating_add(in_last))
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.pieces(offset, bytes.len()).try_for_each(|(number, within, part)| {
            let member = self.member_to_change(&mut self.state.lock(), number)?;
            member.write_at(within, &bytes[part])
        })
    }

    fn set_size(&self, size: u64) -> io::Result<()> {
        let mut state = self.state.lock();
        let last = size.saturating_sub(1) / self.member_size;
        self.member_to_change(&mut state, last)?.set_size(size - last * self.member_size)?;
        state.open.retain(|(number, _)| *number <= last);
        state.unsynced.retain(|number| *number <= last);
        while state.last > last {
            fs::remove_file((self.names)(state.last))?;
            state.last -= 1;
        }
        Ok(())
    }

    /// That of any member but the first lasts only until many others have been used.
    fn descriptor(&self, offset: u64) -> Option<RawFd> {
        self.member(&mut self.state.lock(), offset / self.member_size).ok()?.descriptor(0)
    }

    fn unlock(&self) -> io::Result<()> {
        self.first.unlock()
    }

    fn sync(&self) -> io::Result<()> {
        let mut state = self.state.lock();
        while let Some(&number) = state.unsynced.first() {
            self.member(&mut state, number)?.sync()?;
            state.unsynced.remove(&number);
        }
        Ok(())
    }
}

impl fmt::Debug for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut f = f.debug_struct("Family");
        f.field("first", &(self.names)(0)).field("member_size", &self.member_size);
        f.finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_come_and_go_with_the_size() {
        let folder = tempfile::tempdir().unwrap();
        let names = || -> MemberNames {
            let folder = folder.path().to_owned();
            Box::new(move |number| folder.join(number.to_string()))
        };
        let members = || fs::read_dir(folder.path()).unwrap().count();
        let bytes: Vec<u8> = (0..=255).collect();
        let family = Family::create(names(), 5, false, Locking::default()).unwrap();
        family.write_at(12, &bytes).unwrap();
        family.sync().unwrap();
        assert_eq!(members(), 54);
        drop(family);
        let read = Family::open(names(), None, Access::Read).unwrap().head(1000).unwrap();
        assert_eq!(read, [&[0; 12][..], &bytes].concat());

        let family = Family::open(names(), None, Access::Edit).unwrap();
        family.set_size(15).unwrap();
        assert_eq!((members(), family.size().unwrap()), (3, 15));
        let past_the_end = family.read_at(14, &mut [0; 2]).unwrap_err();
        assert_eq!(past_the_end.kind(), io::ErrorKind::UnexpectedEof);

        drop(family);
        assert!(Family::create(names(), 5, false, Locking::default()).is_err());
        assert_eq!(
            Family::create(names(), 5, true, Locking::default()).unwrap().size().unwrap(),
            0
        );
        assert_eq!(members(), 1);
    }
}
