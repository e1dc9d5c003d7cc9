use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;
use std::os::fd::RawFd;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, fs, io, thread};

use parking_lot::Mutex;

use crate::{Access, LocalFile, Locking, Mode, ReadRange, Storage, Traits};

/// A family can have more members than a process has descriptors, so only this many stay open.
const MEMBERS_KEPT_OPEN: usize = 32;

/// The most distant members that are opened side by side.
const MEMBERS_OPENED_AT_ONCE: u64 = 16;

/// Where the members of a family lie. Their numbers count from 0.
pub trait Members: Send + Sync {
    /// Opens a member. A missing one is [`io::ErrorKind::NotFound`].
    fn open(&self, number: u64, mode: Mode) -> io::Result<Box<dyn Storage>>;

    /// Removes a member, and says whether there was one.
    fn remove(&self, number: u64) -> io::Result<bool>;

    /// Whether they are on a server. Each then stays open, which keeps its version or its lease.
    fn are_distant(&self) -> bool;
}

/// Gives the path of the local member with a number.
pub type MemberNames = Box<dyn Fn(u64) -> PathBuf + Send + Sync>;

/// The lock of the first member stands for all.
impl Members for MemberNames {
    fn open(&self, number: u64, mode: Mode) -> io::Result<Box<dyn Storage>> {
        let path = self(number);
        Ok(Box::new(match mode.access {
            _ if number == 0 => LocalFile::open(&path, mode)?,
            Access::Create { .. } => {
                LocalFile::open(&path, Mode { locking: Locking::Off, ..mode })?
            }
            access if path.is_file() => LocalFile::open_unlocked(&path, access)?,
            _ => return Err(io::ErrorKind::NotFound.into()),
        }))
    }

    fn remove(&self, number: u64) -> io::Result<bool> {
        let path = self(number);
        if path.is_file() { fs::remove_file(path).map(|()| true) } else { Ok(false) }
    }

    fn are_distant(&self) -> bool {
        false
    }
}

type Member = Arc<dyn Storage>;

/// Bytes spread over numbered files, all but the last of one size.
pub struct Family {
    members: Box<dyn Members>,
    member_size: u64,
    /// It stays open, because it holds the lock.
    first: Member,
    mode: Mode,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The number of the last member in use.
    last: u64,
    open: VecDeque<(u64, Member)>,
    unsynced: BTreeSet<u64>,
}

impl Family {
    /// Opens an existing family. Without a `member_size`, it is that of the first member.
    pub fn open(
        members: Box<dyn Members>,
        member_size: Option<u64>,
        mode: impl Into<Mode>,
    ) -> io::Result<Self> {
        let mode = mode.into();
        let first = members.open(0, mode)?;
        let member_size = member_size.map_or_else(|| first.size(), Ok)?;
        let family = Self::new(members, member_size, first, mode);
        family.find_last().map(|()| family)
    }

    /// Creates a family for reading and writing, or empties one if `replace` is set.
    pub fn create(
        members: Box<dyn Members>,
        member_size: u64,
        replace: bool,
        locking: Locking,
    ) -> io::Result<Self> {
        if !replace && members.open(1, Access::Read.into()).is_ok() {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        let mode = Mode { access: Access::Create { replace }, locking };
        let first = members.open(0, mode)?;
        for number in 1.. {
            if !members.remove(number)? {
                break;
            }
        }
        Ok(Self::new(members, member_size, first, mode))
    }

    fn new(members: Box<dyn Members>, size: u64, first: Box<dyn Storage>, mode: Mode) -> Self {
        let (member_size, first) = (size.max(1), first.into());
        Self { members, member_size, first, mode, state: Mutex::default() }
    }

    fn find_last(&self) -> io::Result<()> {
        let (state, mut number) = (&mut *self.state.lock(), 1);
        'search: loop {
            for opened in self.open_some(number) {
                let member = match opened {
                    Err(error) if error.kind() == io::ErrorKind::NotFound => break 'search,
                    opened => self.keep(state, number, opened?),
                };
                // libhdf5 leaves empty members behind when a family shrinks.
                if member.size()? > 0 {
                    state.last = number;
                }
                number += 1;
            }
        }
        let last = state.last;
        state.open.retain(|(number, _)| *number <= last);
        Ok(())
    }

    /// Opens at least one member, from the number `start` on.
    fn open_some(&self, start: u64) -> Vec<io::Result<Box<dyn Storage>>> {
        let (members, mode) = (&self.members, self.mode);
        if !members.are_distant() {
            return vec![members.open(start, mode)];
        }
        thread::scope(|scope| {
            let spawn = |number| {
                thread::Builder::new().spawn_scoped(scope, move || members.open(number, mode))
            };
            let numbers = start..start + (2 * start).min(MEMBERS_OPENED_AT_ONCE);
            let threads: Vec<_> = numbers.map(spawn).collect();
            let join = |thread: io::Result<thread::ScopedJoinHandle<'_, _>>| {
                thread?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            threads.into_iter().map(join).collect()
        })
    }

    fn keep(&self, state: &mut State, number: u64, member: Box<dyn Storage>) -> Member {
        if !self.members.are_distant() {
            state.open.truncate(MEMBERS_KEPT_OPEN - 1);
        }
        let member = Member::from(member);
        state.open.push_front((number, member.clone()));
        member
    }

    /// The members that are open, with the first one last.
    fn open_members(&self) -> Vec<Member> {
        let state = self.state.lock();
        state.open.iter().map(|(_, member)| member).chain([&self.first]).cloned().collect()
    }

    fn member(&self, state: &mut State, number: u64) -> io::Result<Member> {
        if number == 0 {
            return Ok(self.first.clone());
        }
        if let Some((_, member)) = state.open.iter().find(|(open, _)| *open == number) {
            return Ok(member.clone());
        }
        if number > state.last {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let access = if self.mode.access == Access::Read { Access::Read } else { Access::Edit };
        Ok(self.keep(state, number, self.members.open(number, Mode { access, ..self.mode })?))
    }

    /// A member that is about to change. It and those before it are created as needed.
    fn member_to_change(&self, state: &mut State, number: u64) -> io::Result<Member> {
        let replace = match self.mode.access {
            Access::Read => return Err(io::ErrorKind::PermissionDenied.into()),
            // A family that shrank under libhdf5 has empty members after its last.
            Access::Edit => true,
            Access::Create { replace } => replace,
        };
        while state.last < number {
            let last = state.last;
            let full = self.member_to_change(state, last)?;
            // A writer that has lost its lease must find out before it empties a member.
            full.set_size(self.member_size).and_then(|()| full.settle())?;
            let mode = Mode { access: Access::Create { replace }, ..self.mode };
            self.keep(state, last + 1, self.members.open(last + 1, mode)?);
            state.last += 1;
        }
        state.unsynced.insert(number);
        self.member(state, number)
    }

    /// The parts of `range` in members that exist, each with its offsets there.
    fn parts(&self, range: Range<u64>) -> impl Iterator<Item = (Member, Range<u64>)> {
        let pieces = self.pieces(range.start, range.end.saturating_sub(range.start) as usize);
        pieces.map_while(|(number, within, part)| {
            let member = self.member(&mut self.state.lock(), number).ok()?;
            Some((member, within..within + part.len() as u64))
        })
    }

    /// Writes `bytes`, and hands `then` each member that has got its share.
    fn write(
        &self,
        offset: u64,
        bytes: &[u8],
        then: impl Fn(&dyn Storage) -> io::Result<()>,
    ) -> io::Result<()> {
        self.pieces(offset, bytes.len()).try_for_each(|(number, within, part)| {
            let member = self.member_to_change(&mut self.state.lock(), number)?;
            member.write_at(within, &bytes[part]).and_then(|()| then(&*member))
        })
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

    fn prefetch(&self, ranges: &[Range<u64>]) {
        let parts: Vec<_> = ranges.iter().flat_map(|range| self.parts(range.clone())).collect();
        for of_one in parts.chunk_by(|a, b| Arc::ptr_eq(&a.0, &b.0)) {
            of_one[0].0.prefetch(&of_one.iter().map(|part| part.1.clone()).collect::<Vec<_>>());
        }
    }

    fn has_requested(&self, range: Range<u64>) -> bool {
        self.parts(range).all(|(member, range)| member.has_requested(range))
    }

    fn size(&self) -> io::Result<u64> {
        let mut state = self.state.lock();
        let last = state.last;
        let in_last = self.member(&mut state, last)?.size()?.min(self.member_size);
        Ok(last.saturating_mul(self.member_size).saturating_add(in_last))
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.write(offset, bytes, |_| Ok(()))
    }

    fn write_in_order(&self, writes: &[(u64, &[u8])]) -> io::Result<()> {
        writes.iter().try_for_each(|(offset, bytes)| self.write(*offset, bytes, |it| it.settle()))
    }

    fn settle(&self) -> io::Result<()> {
        self.open_members().iter().try_for_each(|member| member.settle())
    }

    fn set_size(&self, size: u64) -> io::Result<()> {
        let mut state = self.state.lock();
        let last = size.saturating_sub(1) / self.member_size;
        self.member_to_change(&mut state, last)?.set_size(size - last * self.member_size)?;
        state.open.retain(|(number, _)| *number <= last);
        state.unsynced.retain(|number| *number <= last);
        while state.last > last {
            self.members.remove(state.last)?;
            state.last -= 1;
        }
        Ok(())
    }

    /// That of any member but the first lasts only until many others have been used.
    fn descriptor(&self, offset: u64) -> Option<RawFd> {
        self.member(&mut self.state.lock(), offset / self.member_size).ok()?.descriptor(0)
    }

    fn traits(&self) -> Traits {
        self.first.traits()
    }

    fn publish(&self) -> io::Result<()> {
        self.open_members().iter().try_for_each(|member| member.publish())
    }

    fn unlock(&self) -> io::Result<()> {
        self.open_members().iter().map(|member| member.unlock()).fold(Ok(()), Result::and)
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
        f.field("first", &self.first).field("member_size", &self.member_size);
        f.finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_come_and_go_with_the_size() {
        let folder = tempfile::tempdir().unwrap();
        let names = || {
            let folder = folder.path().to_owned();
            Box::new(Box::new(move |number: u64| folder.join(number.to_string())) as MemberNames)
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
