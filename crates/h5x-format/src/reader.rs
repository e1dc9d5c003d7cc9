use std::borrow::Cow;
use std::ops::RangeInclusive;

use crate::address::all_ones;
use crate::{Address, Error, Result, Widths, checksum};

/// A checked cursor over one structure's bytes. Its errors name the structure and its address.
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    bytes: &'a [u8],
    rest: &'a [u8],
    widths: Widths,
    structure: &'static str,
    address: Option<Address>,
}

impl<'a> Reader<'a> {
    /// Starts at the first of `bytes`.
    #[inline]
    pub fn new(bytes: &'a [u8], widths: Widths, structure: &'static str) -> Self {
        Self { bytes, rest: bytes, widths, structure, address: None }
    }

    /// Sets the address that errors report.
    #[must_use]
    #[inline]
    pub fn at(mut self, address: impl Into<Option<Address>>) -> Self {
        self.address = address.into();
        self
    }

    /// The file's address and length widths.
    #[inline]
    pub fn widths(&self) -> Widths {
        self.widths
    }

    /// How many bytes have been read.
    #[inline]
    pub fn position(&self) -> usize {
        self.bytes.len() - self.rest.len()
    }

    /// The bytes not yet read.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// An error saying that this structure is damaged.
    #[cold]
    pub fn corrupt(&self, detail: impl Into<Cow<'static, str>>) -> Error {
        Error::corrupt(self.structure, detail).at(self.address)
    }

    /// An error saying that this structure uses something unknown.
    #[cold]
    pub fn unsupported(&self, detail: impl Into<Cow<'static, str>>) -> Error {
        Error::unsupported(self.structure, detail).at(self.address)
    }

    /// Fails as damaged, with `detail`, unless `condition` holds.
    #[inline]
    pub fn require(&self, condition: bool, detail: &'static str) -> Result<()> {
        if condition { Ok(()) } else { Err(self.corrupt(detail)) }
    }

    #[cold]
    fn too_short(&self) -> Error {
        self.corrupt("it ends before its last field")
    }

    /// The next `count` bytes.
    #[inline]
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        let (taken, rest) = self.rest.split_at_checked(count).ok_or_else(|| self.too_short())?;
        self.rest = rest;
        Ok(taken)
    }

    /// The next `N` bytes.
    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (taken, rest) = self.rest.split_first_chunk().ok_or_else(|| self.too_short())?;
        self.rest = rest;
        Ok(*taken)
    }

    /// Passes over `count` bytes.
    #[inline]
    pub fn skip(&mut self, count: usize) -> Result<()> {
        self.bytes(count).map(drop)
    }

    /// A reader of the next `count` bytes, for a structure nested in this one.
    #[inline]
    pub fn nested(&mut self, count: usize, structure: &'static str) -> Result<Self> {
        Ok(Self::new(self.bytes(count)?, self.widths, structure).at(self.address))
    }

    /// One byte.
    #[inline]
    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    /// A little-endian 16-bit integer.
    #[inline]
    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    /// A little-endian 32-bit integer.
    #[inline]
    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    /// A little-endian 64-bit integer.
    #[inline]
    pub fn u64(&mut self) -> Result<u64> {
        self.array().map(u64::from_le_bytes)
    }

    /// A little-endian integer of `width` bytes. Bytes past the eighth are ignored, as in libhdf5.
    #[inline]
    pub fn uint(&mut self, width: usize) -> Result<u64> {
        let bytes = self.bytes(width)?;
        Ok(match bytes.first_chunk() {
            Some(low) => u64::from_le_bytes(*low),
            None => bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)),
        })
    }

    /// An integer of `width` bytes, or `None` if all its bits are set.
    #[inline]
    pub(crate) fn optional_uint(&mut self, width: usize) -> Result<Option<u64>> {
        Ok(Some(self.uint(width)?).filter(|&value| value != all_ones(width)))
    }

    /// An address, or `None` for the undefined one.
    #[inline]
    pub fn address(&mut self) -> Result<Option<Address>> {
        Ok(self.optional_uint(self.widths.address())?.map(Address))
    }

    /// An address that must not be the undefined one.
    #[inline]
    pub(crate) fn defined_address(&mut self) -> Result<Address> {
        self.address()?.ok_or_else(|| self.corrupt("a required address is undefined"))
    }

    /// An integer as wide as the file's lengths.
    #[inline]
    pub fn length(&mut self) -> Result<u64> {
        self.uint(self.widths.length())
    }

    /// The bytes up to the next NUL, which is consumed too.
    pub fn c_string(&mut self) -> Result<&'a [u8]> {
        let length = self.rest.iter().position(|&byte| byte == 0);
        let text = self.bytes(length.ok_or_else(|| self.corrupt("a name has no end"))?)?;
        self.skip(1)?;
        Ok(text)
    }

    /// A field of `count` bytes, up to its first NUL if it has one.
    #[inline]
    pub fn padded_string(&mut self, count: usize) -> Result<&'a [u8]> {
        let field = self.bytes(count)?;
        Ok(field.split(|&byte| byte == 0).next().unwrap_or(field))
    }

    /// Checks the four bytes that open a structure.
    #[inline]
    pub fn signature(&mut self, expected: &[u8; 4]) -> Result<()> {
        let found = self.array::<4>()?;
        if found == *expected {
            return Ok(());
        }
        let (expected, found) = (expected.escape_ascii(), found.escape_ascii());
        Err(self.corrupt(format!("its signature is \"{found}\", not \"{expected}\"")))
    }

    /// A version byte, which must be among `known`.
    #[inline]
    pub fn version(&mut self, known: RangeInclusive<u8>) -> Result<u8> {
        let version = self.u8()?;
        if known.contains(&version) {
            return Ok(version);
        }
        Err(self.unsupported(format!("version {version} is unknown")))
    }

    /// Checks that the next four bytes are the checksum of all that was read before them.
    pub fn checksum(&mut self) -> Result<()> {
        let computed = checksum::lookup3(&self.bytes[..self.position()], 0);
        let stored = self.u32()?;
        self.require(checksum::matches(stored, computed), "its checksum does not match")
    }
}
