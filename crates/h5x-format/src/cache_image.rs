//! The image of libhdf5's metadata cache: copies of many blocks in one.

use crate::{Address, Reader, Result, Widths, Writer, checksum};

/// The structure's name, for errors.
pub const STRUCTURE: &str = "cache image";

const IN_EVICTION_LIST: u8 = 0x02;
/// The flush ring of every structure but the superblock and the file's free-space managers.
const USER_RING: u8 = 1;

/// libhdf5's number for the kind of a cached block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntryKind(pub u8);

impl EntryKind {
    /// The first block of an object header.
    pub const OBJECT_HEADER: Self = Self(5);
    /// A continuation block of an object header.
    pub const CONTINUATION: Self = Self(6);
}

/// One block of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry<'a> {
    /// What the block is.
    pub kind: EntryKind,
    /// Where it belongs. The file may have older bytes there.
    pub address: Address,
    /// Its bytes.
    pub bytes: &'a [u8],
}

/// The encoded size of an image of `entries`.
pub fn size(entries: &[Entry<'_>], widths: Widths) -> usize {
    let prefix = 14 + widths.address() + widths.length();
    let blocks: usize = entries.iter().map(|entry| prefix + entry.bytes.len()).sum();
    10 + widths.length() + blocks + checksum::SIZE
}

/// Decodes an image.
pub fn decode<'a>(r: &mut Reader<'a>) -> Result<Vec<Entry<'a>>> {
    r.signature(b"MDCI")?;
    r.version(0..=0)?;
    if r.u8()? != 0 {
        return Err(r.unsupported("it records how the cache was resized"));
    }
    r.length()?;
    let entries = (0..r.u32()?).map(|_| Entry::decode(r)).collect::<Result<_>>()?;
    r.checksum()?;
    Ok(entries)
}

/// Encodes an image of blocks that the file also holds, and that depend on no other.
pub fn encode(w: &mut Writer<'_>, entries: &[Entry<'_>]) {
    w.bytes(b"MDCI\0\0");
    w.length(size(entries, w.widths()) as u64);
    w.u32(entries.len() as u32);
    entries.iter().zip(1..).for_each(|(entry, rank)| entry.encode(w, rank));
    w.checksum();
}

impl<'a> Entry<'a> {
    fn decode(r: &mut Reader<'a>) -> Result<Self> {
        let [kind, _flags, _ring, _age] = r.array()?;
        let [_children, _dirty_children, parents] = [r.u16()?, r.u16()?, r.u16()?];
        let (_rank, address, size) = (r.u32()?, r.defined_address()?, r.length()?);
        r.skip(usize::from(parents) * r.widths().address())?;
        let bytes = r.bytes(size.try_into().unwrap_or(usize::MAX))?;
        Ok(Self { kind: EntryKind(kind), address, bytes })
    }

    fn encode(&self, w: &mut Writer<'_>, rank: u32) {
        w.bytes(&[self.kind.0, IN_EVICTION_LIST, USER_RING, 0]);
        w.zeros(6);
        w.u32(rank);
        w.address(self.address);
        w.length(self.bytes.len() as u64);
        w.bytes(self.bytes);
    }
}
