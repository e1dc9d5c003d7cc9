//! Shapes, as callers write them.

use std::ops::{RangeFrom, RangeInclusive};

use h5x_core::format::{Dataspace, Dims, UNLIMITED};
use h5x_core::{Error, ErrorKind, Result};
use smallvec::SmallVec;

/// One dimension: `10` is fixed, `10..` can grow without limit, and `10..=50` up to 50.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// The present length.
    pub dim: usize,
    /// The greatest length, if there is one.
    pub max: Option<usize>,
}

impl From<usize> for Extent {
    #[inline]
    fn from(dim: usize) -> Self {
        Self { dim, max: Some(dim) }
    }
}

impl From<&usize> for Extent {
    #[inline]
    fn from(dim: &usize) -> Self {
        (*dim).into()
    }
}

impl From<RangeFrom<usize>> for Extent {
    fn from(range: RangeFrom<usize>) -> Self {
        Self { dim: range.start, max: None }
    }
}

impl From<RangeInclusive<usize>> for Extent {
    fn from(range: RangeInclusive<usize>) -> Self {
        Self { dim: *range.start(), max: Some(*range.end()) }
    }
}

/// A shape: `()` for a scalar, one [`Extent`], or a tuple, array, slice or vector of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extents(Option<SmallVec<[Extent; 4]>>);

impl Extents {
    /// The shape that has no element at all, unlike a scalar's.
    pub const NULL: Self = Self(None);

    fn extents(&self) -> &[Extent] {
        self.0.as_deref().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn dims(&self) -> Dims {
        self.extents().iter().map(|extent| extent.dim as u64).collect()
    }

    pub(crate) fn space(&self) -> Result<Dataspace> {
        let Some(extents) = &self.0 else { return Ok(Dataspace::null()) };
        let max: Dims = extents.iter().map(|e| e.max.map_or(UNLIMITED, |max| max as u64)).collect();
        Dataspace::new(&self.dims(), &max)
            .map_err(|complaint| Error::new(ErrorKind::Shape, complaint))
    }
}

impl<E: Into<Extent>> FromIterator<E> for Extents {
    #[inline]
    fn from_iter<I: IntoIterator<Item = E>>(extents: I) -> Self {
        Self(Some(extents.into_iter().map(Into::into).collect()))
    }
}

impl From<()> for Extents {
    fn from((): ()) -> Self {
        Self(Some(SmallVec::new()))
    }
}

macro_rules! from_one {
    ($($extent:ty),*) => {$(
        impl From<$extent> for Extents {
            fn from(extent: $extent) -> Self {
                [extent].into()
            }
        }
    )*};
}

from_one!(usize, RangeFrom<usize>, RangeInclusive<usize>, Extent);

impl<E: Into<Extent>, const N: usize> From<[E; N]> for Extents {
    fn from(extents: [E; N]) -> Self {
        extents.into_iter().collect()
    }
}

impl<E: Into<Extent>> From<Vec<E>> for Extents {
    fn from(extents: Vec<E>) -> Self {
        extents.into_iter().collect()
    }
}

impl<E: Into<Extent> + Clone> From<&[E]> for Extents {
    fn from(extents: &[E]) -> Self {
        extents.iter().cloned().collect()
    }
}

impl<E: Into<Extent> + Clone, const N: usize> From<&[E; N]> for Extents {
    fn from(extents: &[E; N]) -> Self {
        extents.as_slice().into()
    }
}

impl<E: Into<Extent> + Clone> From<&Vec<E>> for Extents {
    fn from(extents: &Vec<E>) -> Self {
        extents.as_slice().into()
    }
}

macro_rules! from_tuple {
    ($($index:tt $extent:ident),*) => {
        impl<$($extent: Into<Extent>),*> From<($($extent,)*)> for Extents {
            fn from(extents: ($($extent,)*)) -> Self {
                Self::from([$(extents.$index.into()),*])
            }
        }
    };
}

for_each_tuple!(from_tuple);
