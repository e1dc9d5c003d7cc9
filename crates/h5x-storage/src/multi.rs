use std::io;
use std::ops::Range;
use std::os::fd::RawFd;

use crate::{ReadRange, Storage, Traits};

/// An address space whose parts lie in different storages, as in a split or multi set.
///
/// Each member holds the offsets from its start to the next member's. No range spans two.
#[derive(Debug)]
pub struct Multi(Vec<MultiMember>);

/// One part of a [`Multi`].
#[derive(Debug)]
pub struct MultiMember {
    /// The offset of the member's first byte.
    pub start: u64,
    /// The member's bytes, or the name of its file if that is missing.
    pub storage: Result<Box<dyn Storage>, String>,
}

impl Multi {
    /// Joins `members`, in any order.
    pub fn new(mut members: Vec<MultiMember>) -> Self {
        members.sort_by_key(|member| member.start);
        Self(members)
    }

    /// The member that holds `offset`, and its start.
    fn member(&self, offset: u64) -> io::Result<(&dyn Storage, u64)> {
        let member = self.0.iter().rfind(|member| member.start <= offset);
        let MultiMember { start, storage } = member.ok_or(io::ErrorKind::UnexpectedEof)?;
        let storage = storage.as_deref().map_err(|name| {
            io::Error::new(io::ErrorKind::NotFound, format!("the member \"{name}\" is missing"))
        })?;
        Ok((storage, *start))
    }

    /// The members that exist, with the one that has the superblock last.
    fn present(&self) -> impl Iterator<Item = (&dyn Storage, u64)> {
        self.0
            .iter()
            .rev()
            .filter_map(|member| Some((member.storage.as_deref().ok()?, member.start)))
    }
}

impl Storage for Multi {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        ranges.iter_mut().try_for_each(|range| {
            let (member, start) = self.member(range.offset)?;
            member.read_at(range.offset - start, range.buffer)
        })
    }

    fn prefetch(&self, ranges: &[Range<u64>]) {
        for (member, start) in self.present() {
            let is_own =
                |range: &&Range<u64>| self.member(range.start).is_ok_and(|it| it.1 == start);
            let own = ranges.iter().filter(is_own);
            member.prefetch(&own.map(|range| within(range, start)).collect::<Vec<_>>());
        }
    }

    fn has_requested(&self, range: Range<u64>) -> bool {
        let member = self.member(range.start).ok();
        member.is_none_or(|(member, start)| member.has_requested(within(&range, start)))
    }

    /// The size of the first member, which is as far as the bytes go without a gap.
    fn size(&self) -> io::Result<u64> {
        self.member(0)?.0.size()
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let (member, start) = self.member(offset)?;
        member.write_at(offset - start, bytes)
    }

    fn write_in_order(&self, writes: &[(u64, &[u8])]) -> io::Result<()> {
        writes.iter().try_for_each(|&(offset, bytes)| {
            self.write_at(offset, bytes).and_then(|()| self.member(offset)?.0.settle())
        })
    }

    fn settle(&self) -> io::Result<()> {
        self.present().try_for_each(|(member, _)| member.settle())
    }

    /// Resizes only the member that holds the byte before `size`.
    fn set_size(&self, size: u64) -> io::Result<()> {
        let (member, start) = self.member(size.saturating_sub(1))?;
        member.set_size(size - start)
    }

    fn sync(&self) -> io::Result<()> {
        self.present().try_for_each(|(member, _)| member.sync())
    }

    fn descriptor(&self, offset: u64) -> Option<RawFd> {
        let (member, start) = self.member(offset).ok()?;
        member.descriptor(offset - start)
    }

    fn traits(&self) -> Traits {
        self.present().next().map(|(member, _)| member.traits()).unwrap_or_default()
    }

    fn publish(&self) -> io::Result<()> {
        self.present().try_for_each(|(member, _)| member.publish())
    }

    fn unlock(&self) -> io::Result<()> {
        self.present().map(|(member, _)| member.unlock()).fold(Ok(()), Result::and)
    }
}

/// `range`, counted from `start`.
fn within(range: &Range<u64>, start: u64) -> Range<u64> {
    range.start - start..range.end.saturating_sub(start)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Memory;

    #[test]
    fn each_offset_goes_to_its_member() {
        let member = |start| MultiMember { start, storage: Ok(Box::new(Memory::default())) };
        let missing = MultiMember { start: 200, storage: Err("raw".into()) };
        let multi = Multi::new(vec![member(100), missing, member(0)]);
        multi.write_at(1, b"a").unwrap();
        multi.write_at(101, b"b").unwrap();
        multi.set_size(103).unwrap();
        let mut second = [9; 3];
        multi.read_at(100, &mut second).unwrap();
        assert_eq!((&multi.head(50).unwrap()[..], &second), (&b"\0a"[..], b"\0b\0"));
        assert!(multi.read_at(200, &mut [0]).unwrap_err().to_string().contains("\"raw\""));
    }
}
