use crate::{Address, FormatVersion, Widths, checksum};

/// The fewest bytes, at least one, that hold `value`.
#[inline]
pub fn bytes_needed(value: u64) -> usize {
    value.checked_ilog2().unwrap_or(0) as usize / 8 + 1
}

/// The lengths that [`copy_bytes`] moves without a branch.
pub const SHORT_LENGTHS: std::ops::RangeInclusive<usize> = 8..=48;

/// Copies `source` to the start of `target`, which must have room.
///
/// `memcpy` branches on the length, and with strings of mixed lengths mostly guesses wrong.
#[inline(always)]
pub fn copy_bytes(source: &[u8], target: &mut [u8]) {
    let target = &mut target[..source.len()];
    if !SHORT_LENGTHS.contains(&source.len()) {
        return target.copy_from_slice(source);
    }
    for word in 0..SHORT_LENGTHS.end() / 8 {
        let start = (8 * word).min(source.len() - 8);
        target[start..start + 8].copy_from_slice(&source[start..start + 8]);
    }
}

/// Appends one structure to a buffer. Callers check beforehand that values fit their fields.
#[derive(Debug)]
pub struct Writer<'a> {
    out: &'a mut Vec<u8>,
    start: usize,
    widths: Widths,
    format: FormatVersion,
}

impl<'a> Writer<'a> {
    /// Starts a structure at the end of `out`.
    #[inline]
    pub fn new(out: &'a mut Vec<u8>, widths: Widths, format: FormatVersion) -> Self {
        Self { start: out.len(), out, widths, format }
    }

    /// Starts a structure nested in this one, with positions and checksums of its own.
    #[inline]
    pub fn nested(&mut self) -> Writer<'_> {
        Writer::new(self.out, self.widths, self.format)
    }

    /// The file's address and length widths.
    #[inline]
    pub fn widths(&self) -> Widths {
        self.widths
    }

    /// The file's lower format bound, which picks among a structure's versions.
    #[inline]
    pub fn format(&self) -> FormatVersion {
        self.format
    }

    /// How many bytes of the structure have been written.
    #[inline]
    pub fn position(&self) -> usize {
        self.out.len() - self.start
    }

    /// Bytes as they are.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.out.extend_from_slice(bytes);
    }

    /// `count` zero bytes.
    #[inline]
    pub fn zeros(&mut self, count: usize) {
        self.out.resize(self.out.len() + count, 0);
    }

    /// Zero bytes until the structure is `size` bytes long.
    #[inline]
    pub fn pad_to(&mut self, size: usize) {
        self.zeros(size.saturating_sub(self.position()));
    }

    /// Zero bytes until the structure's size is a multiple of eight.
    #[inline]
    pub fn align(&mut self) {
        self.pad_to(self.position().next_multiple_of(8));
    }

    /// One byte.
    #[inline]
    pub fn u8(&mut self, value: u8) {
        self.out.push(value);
    }

    /// A little-endian 16-bit integer.
    #[inline]
    pub fn u16(&mut self, value: u16) {
        self.bytes(&value.to_le_bytes());
    }

    /// A little-endian 32-bit integer.
    #[inline]
    pub fn u32(&mut self, value: u32) {
        self.bytes(&value.to_le_bytes());
    }

    /// A little-endian 64-bit integer.
    #[inline]
    pub fn u64(&mut self, value: u64) {
        self.bytes(&value.to_le_bytes());
    }

    /// A little-endian integer of `width` bytes.
    #[inline]
    pub fn uint(&mut self, value: u64, width: usize) {
        let end = self.out.len() + width;
        self.u64(value);
        self.out.resize(end, 0);
    }

    /// An integer of `width` bytes, with all bits set for `None`.
    #[inline]
    pub(crate) fn optional_uint(&mut self, value: Option<u64>, width: usize) {
        match value {
            Some(value) => self.uint(value, width),
            None => self.out.resize(self.out.len() + width, 0xff),
        }
    }

    /// An address, or the undefined one for `None`.
    #[inline]
    pub fn address(&mut self, address: impl Into<Option<Address>>) {
        self.optional_uint(address.into().map(|address| address.0), self.widths.address());
    }

    /// An integer as wide as the file's lengths.
    #[inline]
    pub fn length(&mut self, value: u64) {
        self.uint(value, self.widths.length());
    }

    /// `text` and a NUL.
    #[inline]
    pub fn c_string(&mut self, text: &[u8]) {
        self.bytes(text);
        self.u8(0);
    }

    /// `text` and as many NULs, at least one, as make a multiple of eight bytes.
    pub fn aligned_string(&mut self, text: &[u8]) {
        let mut field = self.nested();
        field.c_string(text);
        field.align();
    }

    /// Replaces a 16-bit integer written earlier at `position`.
    #[inline]
    pub(crate) fn patch_u16(&mut self, position: usize, value: u16) {
        self.out[self.start + position..][..2].copy_from_slice(&value.to_le_bytes());
    }

    /// The checksum of the structure so far.
    pub fn checksum(&mut self) {
        self.u32(checksum::lookup3(&self.out[self.start..], 0));
    }
}
