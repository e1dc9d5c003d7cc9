//! The undo log: h5x's own addition, which lies past the end-of-file address while a file has live
//! readers. It is a run of slots, each a [`SlotHeader`] and a page, and a [`Trailer`] ends the file.

use crate::{FormatVersion, Reader, Result, Widths, Writer, checksum};

const SIGNATURE: &[u8; 8] = b"h5xundo1";
const SECTOR: u64 = 512;

/// The bytes of the file that one slot keeps.
pub const PAGE_SIZE: u64 = 4096;
/// The bytes that one slot takes.
pub const SLOT_SIZE: u64 = SlotHeader::SIZE as u64 + PAGE_SIZE;

/// A commit that a reader has asked to be kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kept {
    /// What readers know it by. Later commits have greater numbers.
    pub number: u64,
    /// The size that the file had.
    pub size: u64,
}

/// What precedes a page's old bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlotHeader {
    /// The newest kept commit in which the page had these bytes.
    pub commit: Kept,
    /// The page's offset in the file, divided by [`PAGE_SIZE`].
    pub page: u64,
}

impl SlotHeader {
    /// The encoded size.
    pub const SIZE: usize = 24;

    /// Decodes a header.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let mut r = Reader::new(bytes, Widths::default(), "undo log");
        Ok(Self { commit: Kept { number: r.u64()?, size: r.u64()? }, page: r.u64()? })
    }

    /// Appends the header to `out`.
    pub fn encode(&self, out: &mut Vec<u8>) {
        let numbers = [self.commit.number, self.commit.size, self.page];
        out.extend(numbers.into_iter().flat_map(u64::to_le_bytes));
    }
}

/// What ends a file that has an undo log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Trailer {
    /// The number that the next commit to be kept gets. No slot has it yet.
    pub next_number: u64,
    /// Changes whenever slots move or go, and when a writer closes the file.
    pub generation: u64,
    /// The size that the file would have without the log. A redo record ends there.
    pub size: u64,
    /// Where the first slot is.
    pub start: u64,
    /// The number of slots.
    pub count: u64,
    /// Where this trailer ends.
    pub end: u64,
}

impl Trailer {
    /// The encoded size.
    pub const SIZE: usize = 6 * 8 + SIGNATURE.len() + checksum::SIZE;

    /// Where a trailer ends that starts at `offset` or soon after.
    ///
    /// That is one byte short of a sector's end. It is then written whole or not at all, and the
    /// size of nearly any other file shows that it has none.
    pub fn end_after(offset: u64) -> u64 {
        (offset + Self::SIZE as u64) | (SECTOR - 1)
    }

    /// Whether a file of this size can end in a trailer.
    pub fn may_end_at(end: u64) -> bool {
        end % SECTOR == SECTOR - 1
    }

    /// Where the slot at `index` is.
    pub fn slot_offset(&self, index: u64) -> u64 {
        self.start + index * SLOT_SIZE
    }

    /// Decodes the last bytes of a file of `end` bytes, if they are its trailer. A wrong checksum
    /// is an error.
    pub fn decode(bytes: &[u8; Self::SIZE], end: u64) -> Result<Option<Self>> {
        let mut r = Reader::new(bytes, Widths::default(), "undo log");
        let trailer = Self {
            next_number: r.u64()?,
            generation: r.u64()?,
            size: r.u64()?,
            start: r.u64()?,
            count: r.u64()?,
            end: r.u64()?,
        };
        if r.bytes(SIGNATURE.len())? != SIGNATURE {
            return Ok(None);
        }
        r.checksum()?;
        let room = end.checked_sub(trailer.start.saturating_add(Self::SIZE as u64));
        let is_sound = trailer.end == end
            && trailer.size <= trailer.start
            && trailer.start.is_multiple_of(PAGE_SIZE)
            && room.is_some_and(|room| trailer.count <= room / SLOT_SIZE);
        Ok(is_sound.then_some(trailer))
    }

    /// Encodes the trailer.
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(Self::SIZE);
        let mut w = Writer::new(&mut bytes, Widths::default(), FormatVersion::default());
        let Self { next_number, generation, size, start, count, end } = *self;
        [next_number, generation, size, start, count, end].into_iter().for_each(|n| w.u64(n));
        w.bytes(SIGNATURE);
        w.checksum();
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A trailer leads to the redo record of a killed writer, so these bytes must never change.
    #[test]
    fn the_stored_form_is_fixed() {
        let end = Trailer::end_after(8192 + SLOT_SIZE);
        let trailer =
            Trailer { next_number: 7, generation: 2, size: 5000, start: 8192, count: 1, end };
        let numbers = [7u64, 2, 5000, 8192, 1, 12799].map(u64::to_le_bytes);
        let stored = [numbers.as_flattened(), b"h5xundo1"].concat();
        let mut bytes: [u8; Trailer::SIZE] = trailer.encode().try_into().unwrap();
        assert_eq!(bytes[..], [&stored[..], &checksum::lookup3(&stored, 0).to_le_bytes()].concat());
        assert_eq!(Trailer::decode(&bytes, end), Ok(Some(trailer)));
        assert_eq!(Trailer::decode(&bytes, end + SECTOR), Ok(None), "it is another file's");
        bytes[0] ^= 1;
        assert!(Trailer::decode(&bytes, end).is_err());
    }
}
