//! The redo record: h5x's own addition, which lies past the end-of-file address during a commit.
//!
//! All numbers are little-endian. Each patch is its offset in the file (8 bytes), its size (8), its
//! old bytes and its new bytes. The trailer is the patches' total size (8), the signature (8), and
//! the checksum of everything before it (4).

use crate::{Reader, Result, Widths, Writer, checksum};

const SIGNATURE: &[u8; 8] = b"h5xredo1";

/// A change of bytes that a commit makes in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patch<'a> {
    /// Where the bytes are, counted from the very start of the file.
    pub offset: u64,
    /// What the last commit has there.
    pub old: &'a [u8],
    /// As many bytes, which the new commit has there.
    pub new: &'a [u8],
}

/// The patches of one commit, in the order in which they are made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RedoRecord<'a>(pub Vec<Patch<'a>>);

impl<'a> RedoRecord<'a> {
    /// The size of the part that ends a record, and by which it is recognised.
    pub const TRAILER_SIZE: usize = 8 + SIGNATURE.len() + checksum::SIZE;

    /// The size of the record that `trailer` ends, if it ends one.
    pub fn size_from_trailer(trailer: &[u8]) -> Option<u64> {
        let (size, rest) = trailer.split_first_chunk()?;
        u64::from_le_bytes(*size)
            .checked_add(Self::TRAILER_SIZE as u64)
            .filter(|_| rest.starts_with(SIGNATURE))
    }

    /// Decodes a whole record.
    pub fn decode(bytes: &'a [u8]) -> Result<Self> {
        let mut r = Reader::new(bytes, Widths::default(), "redo record");
        let mut patches = Vec::new();
        while r.rest().len() > Self::TRAILER_SIZE {
            let (offset, size) = (r.u64()?, r.u64()?.try_into().unwrap_or(usize::MAX));
            patches.push(Patch { offset, old: r.bytes(size)?, new: r.bytes(size)? });
        }
        r.skip(Self::TRAILER_SIZE - checksum::SIZE)?;
        r.checksum()?;
        Ok(Self(patches))
    }

    /// Encodes the record.
    pub fn encode(&self, w: &mut Writer<'_>) {
        for Patch { offset, old, new } in &self.0 {
            w.u64(*offset);
            w.u64(new.len() as u64);
            w.bytes(old);
            w.bytes(new);
        }
        w.u64(w.position() as u64);
        w.bytes(SIGNATURE);
        w.checksum();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Records in files outlive releases, so these bytes must never change.
    #[test]
    fn the_stored_form_is_fixed() {
        let stored = b"\x05\0\0\0\0\0\0\0\x02\0\0\0\0\0\0\0abxy\x14\0\0\0\0\0\0\0h5xredo1";
        let record = RedoRecord(vec![Patch { offset: 5, old: b"ab", new: b"xy" }]);
        let mut bytes = Vec::new();
        record.encode(&mut Writer::new(&mut bytes, Widths::default(), Default::default()));
        assert_eq!(bytes, [&stored[..], &checksum::lookup3(stored, 0).to_le_bytes()].concat());
        assert_eq!(RedoRecord::size_from_trailer(&bytes[20..]), Some(40));
        assert_eq!(RedoRecord::decode(&bytes), Ok(record));
    }
}
