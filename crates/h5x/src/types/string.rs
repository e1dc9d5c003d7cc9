//! Text.

use std::fmt;
use std::str::FromStr;

use h5x_core::format::{Charset, Class, Datatype, StringPadding};
use h5x_core::{Error, ErrorKind, Policy, Result, buffer, text};

use super::numbers::decode_plain;
use super::{Element, H5Type, Layout, Slot, Writable};

impl H5Type for String {
    #[inline]
    fn datatype() -> Datatype {
        Datatype::var_string(Charset::Utf8)
    }

    #[inline]
    fn memory_type(stored: &Datatype) -> Datatype {
        if matches!(stored.class, Class::String(_)) { stored.clone() } else { Self::datatype() }
    }

    #[inline]
    fn placeholder() -> Self {
        Self::new()
    }

    #[inline]
    fn decode(element: Element<'_>) -> Result<Self> {
        let bytes = match element.datatype.class {
            Class::String(fixed) => text::unpad(element.bytes, fixed.padding, element.policy),
            _ => element.arena.bytes(element.bytes).unwrap_or_default(),
        };
        Self::from_utf8(buffer::copy_of(bytes)?).or_else(|_| match element.policy {
            Policy::Strict => Err(not_utf8(bytes)),
            Policy::Lenient => Ok(Self::from_utf8_lossy(bytes).into_owned()),
        })
    }

    #[inline]
    fn encode(&self, slot: Slot<'_>) -> Result<()> {
        self.as_str().write_to(slot)
    }
}

#[inline]
fn as_text(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(|_| not_utf8(bytes))
}

#[cold]
fn not_utf8(bytes: &[u8]) -> Error {
    let text = text::excerpt(bytes);
    let message = format!("{text} is not UTF-8; read it as a `Value` for its bytes, or leniently");
    Error::new(ErrorKind::Conversion, message)
}

impl Writable for str {
    type Owned = String;

    #[inline]
    fn write_to(&self, slot: Slot<'_>) -> Result<()> {
        if let Class::String(fixed) = slot.datatype.class {
            return text::pad(self.as_bytes(), fixed.padding, slot.policy, slot.bytes);
        }
        let handle = slot.arena.push_bytes(self.as_bytes());
        slot.put(&handle)
    }
}

impl Writable for &str {
    type Owned = String;

    #[inline]
    fn write_to(&self, slot: Slot<'_>) -> Result<()> {
        str::write_to(self, slot)
    }
}

/// Text of at most `N` bytes, kept inside its element and padded with NULs.
///
/// ```
/// let code: h5x::FixedString<4> = "OSL".parse()?;
/// assert_eq!(code.as_str()?, "OSL");
/// # Ok::<(), h5x::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct FixedString<const N: usize>([u8; N]);

impl<const N: usize> FixedString<N> {
    /// Copies `text`, and fails if it is too long.
    pub fn new(text: impl AsRef<[u8]>) -> Result<Self> {
        let mut bytes = [0; N];
        text::pad(text.as_ref(), StringPadding::NullPadded, Policy::Strict, &mut bytes)?;
        Ok(Self(bytes))
    }

    /// The bytes before the padding.
    pub fn as_bytes(&self) -> &[u8] {
        text::unpad(&self.0, StringPadding::NullPadded, Policy::Strict)
    }

    /// The text, unless it is not UTF-8.
    pub fn as_str(&self) -> Result<&str> {
        as_text(self.as_bytes())
    }
}

impl<const N: usize> Default for FixedString<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> FromStr for FixedString<N> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::new(text)
    }
}

impl<const N: usize> fmt::Display for FixedString<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(self.as_bytes()))
    }
}

impl<const N: usize> fmt::Debug for FixedString<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", String::from_utf8_lossy(self.as_bytes()))
    }
}

impl<const N: usize> H5Type for FixedString<N> {
    const LAYOUT: Layout<Self> = Layout::PLAIN;

    #[inline]
    fn datatype() -> Datatype {
        Datatype::string(N, StringPadding::NullPadded, Charset::Utf8)
    }

    fn placeholder() -> Self {
        Self::default()
    }

    #[inline]
    fn decode(element: Element<'_>) -> Result<Self> {
        decode_plain(element)
    }

    #[inline]
    fn encode(&self, slot: Slot<'_>) -> Result<()> {
        slot.put(&self.0)
    }
}
