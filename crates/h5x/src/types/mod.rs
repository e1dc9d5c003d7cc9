//! How Rust types map to HDF5 types.
//!
//! | Rust | Stored as | Also reads |
//! |---|---|---|
//! | integers, `f32`, `f64`, [`struct@f16`], [`bf16`] | the same | any number or enumeration |
//! | `bool` | h5py's enumeration | 0 and 1 |
//! | [`Complex`] | h5py's `{r, i}` compound | the complex class, real numbers |
//! | `String`, `&str` | variable-length UTF-8 | any string |
//! | [`FixedString`] | a string of fixed length | any string |
//! | `Vec<T>`, `&[T]` | a sequence | |
//! | `[T; N]` | an array | opaque elements, as `[u8; N]` |
//! | tuples | a compound with members `0`, `1` and so on | |
//! | structs and enums with [`derive@crate::H5Type`] | a compound, an enumeration | |
//! | [`ObjectReference`], [`RegionReference`], [`Reference`] | a reference | each other |
//! | [`Value`](crate::Value) | what suits the value | anything |

mod collections;
#[doc(hidden)]
pub mod derived;
mod dynamic;
mod layout;
mod numbers;
mod reference;
mod string;

pub use h5x_core::describe;
use h5x_core::format::Datatype;
pub use h5x_core::format::{
    Array, Bits, ByteOrder, Charset, Class, Enumeration, Float, Integer, Member, Normalization,
    ReferenceKind, StringPadding, Text, Variant,
};
use h5x_core::{Arena, Error, ErrorKind, Policy, Result};
pub use half::{bf16, f16};
pub use num_complex::Complex;

pub use self::layout::Layout;
pub(crate) use self::layout::{bytes_of, bytes_of_mut, read_new};
pub use self::reference::{ObjectReference, Reference, RegionReference};
pub use self::string::FixedString;

/// A type whose values can be the elements of a dataset or attribute.
///
/// It is usually [derived](derive@crate::H5Type). By hand, build on a type that has it already:
///
/// ```
/// use h5x::types::{Element, Slot};
/// use h5x::{Datatype, H5Type, Result};
///
/// struct Percent(f64);
///
/// impl H5Type for Percent {
///     fn datatype() -> Datatype {
///         f64::datatype()
///     }
///     fn placeholder() -> Self {
///         Self(0.0)
///     }
///     fn decode(element: Element<'_>) -> Result<Self> {
///         f64::decode(element).map(|share| Self(share * 100.0))
///     }
///     fn encode(&self, slot: Slot<'_>) -> Result<()> {
///         (self.0 / 100.0).encode(slot)
///     }
/// }
/// ```
pub trait H5Type: Sized + Send + Sync + 'static {
    /// Whether values are their own elements, so that transfers need not decode or encode them.
    const LAYOUT: Layout<Self> = Layout::ENCODED;

    /// The type that new datasets and attributes get.
    fn datatype() -> Datatype;

    /// The type that data which starts with this value gets.
    fn datatype_of(&self) -> Datatype {
        Self::datatype()
    }

    /// The type of the elements that `decode` and `encode` see when the file holds `stored`.
    #[inline]
    fn memory_type(stored: &Datatype) -> Datatype {
        let _ = stored;
        Arena::memory_type(&Self::datatype())
    }

    /// Any value that is cheap to make. It fills a new array until the read replaces it.
    fn placeholder() -> Self;

    /// The value of an element.
    fn decode(element: Element<'_>) -> Result<Self>;

    /// Writes this value as an element.
    fn encode(&self, slot: Slot<'_>) -> Result<()>;
}

/// A value that can be written: any [`H5Type`], or a borrowed string or sequence.
pub trait Writable: Sync {
    /// The type that it is stored like.
    type Owned: H5Type;

    /// Writes this value as an element of the [memory type](H5Type::memory_type) of `Owned`.
    fn write_to(&self, slot: Slot<'_>) -> Result<()>;

    /// This value, if it is its own `Owned`.
    #[inline]
    fn as_owned(&self) -> Option<&Self::Owned> {
        None
    }

    /// `values`, if they are their own `Owned`.
    #[inline]
    fn all_as_owned(values: &[Self]) -> Option<&[Self::Owned]>
    where
        Self: Sized,
    {
        let [value] = values else { return None };
        value.as_owned().map(std::slice::from_ref)
    }
}

impl<T: H5Type> Writable for T {
    type Owned = T;

    #[inline]
    fn write_to(&self, slot: Slot<'_>) -> Result<()> {
        self.encode(slot)
    }

    #[inline]
    fn as_owned(&self) -> Option<&T> {
        Some(self)
    }

    #[inline]
    fn all_as_owned(values: &[T]) -> Option<&[T]> {
        Some(values)
    }
}

/// Lets values that do not lie side by side, or have no size, form a slice.
pub(crate) struct ByRef<'a, T: ?Sized>(pub &'a T);

impl<T: Writable + ?Sized> Writable for ByRef<'_, T> {
    type Owned = T::Owned;

    #[inline]
    fn write_to(&self, slot: Slot<'_>) -> Result<()> {
        self.0.write_to(slot)
    }

    #[inline]
    fn as_owned(&self) -> Option<&T::Owned> {
        self.0.as_owned()
    }
}

/// One element in memory, to be decoded.
#[derive(Clone, Copy, Debug)]
pub struct Element<'a> {
    pub(crate) datatype: &'a Datatype,
    pub(crate) bytes: &'a [u8],
    pub(crate) arena: &'a Arena,
    pub(crate) policy: Policy,
}

/// The place of one element in memory, to be encoded.
#[derive(Debug)]
pub struct Slot<'a> {
    pub(crate) datatype: &'a Datatype,
    pub(crate) bytes: &'a mut [u8],
    pub(crate) arena: &'a mut Arena,
    pub(crate) policy: Policy,
}

impl Element<'_> {
    /// Decodes the elements that lie side by side from this one on.
    #[inline]
    pub(crate) fn decode_all<T: H5Type>(self, values: &mut [T]) -> Result<()> {
        let elements = self.bytes.chunks_exact(self.datatype.size.max(1));
        for (position, (value, bytes)) in values.iter_mut().zip(elements).enumerate() {
            *value =
                T::decode(Self { bytes, ..self }).map_err(|e| e.at_element(position as u64))?;
        }
        Ok(())
    }
}

impl Slot<'_> {
    /// Encodes `values` side by side from this slot on.
    #[inline]
    pub(crate) fn encode_all<T: Writable>(self, values: &[T]) -> Result<()> {
        let Self { datatype, bytes, arena, policy } = self;
        let slots = bytes.chunks_exact_mut(datatype.size.max(1));
        for (position, (value, bytes)) in values.iter().zip(slots).enumerate() {
            let slot = Slot { datatype, bytes, arena, policy };
            value.write_to(slot).map_err(|error| error.at_element(position as u64))?;
        }
        Ok(())
    }

    /// Sets the first bytes.
    #[inline]
    pub(crate) fn put(self, bytes: &[u8]) -> Result<()> {
        self.bytes.get_mut(..bytes.len()).ok_or_else(wrong_memory_type)?.copy_from_slice(bytes);
        Ok(())
    }
}

#[cold]
fn wrong_memory_type() -> Error {
    Error::new(ErrorKind::InvalidArgument, "a type's `memory_type` does not match its elements")
}
