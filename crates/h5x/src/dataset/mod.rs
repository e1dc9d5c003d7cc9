//! Datasets.

mod blocks;
mod slices;
mod storage;

use std::borrow::Cow;
use std::ops::Deref;

use h5x_core::format::{Dataspace, Datatype, Selection, UNLIMITED};
use h5x_core::{Conversion, Error, Policy, Result, Source, Target, collective};

pub use self::blocks::{Block, Blocks};
pub use self::storage::{ChunkInfo, Layout, RawChunk};
use crate::container::{Container, container_methods};
use crate::transfer::{self, Conversions, Direction};
use crate::types::ByRef;
use crate::{Data, Extents, H5Type, Object, Writable};

/// An array of elements, of which any part can be read or written.
///
/// Elements convert to and from any [`H5Type`] that can hold their values. A value that would
/// change, beyond float rounding, is an error unless the handle is [lenient](Dataset::lenient).
pub struct Dataset {
    pub(crate) inner: h5x_core::Dataset,
    /// The shape at opening, which stands if nobody writes the file.
    opened_space: Dataspace,
    policy: Policy,
    conversions: Conversions,
    /// Whether all ranks make each read and write together.
    pub(crate) is_collective: bool,
}

impl Dataset {
    #[inline]
    pub(crate) fn new(inner: h5x_core::Dataset) -> Result<Self> {
        let (opened_space, conversions) = (inner.space()?, Conversions::default());
        Ok(Self { inner, opened_space, policy: Policy::Strict, conversions, is_collective: false })
    }

    /// A handle that converts as libhdf5 does, instead of failing: it clamps numbers, drops
    /// fractions, cuts strings, passes over missing members, and fills in for missing virtual sources.
    #[must_use]
    pub fn lenient(&self) -> Self {
        Self { policy: Policy::Lenient, ..self.clone() }
    }

    /// The type of the stored elements.
    pub fn datatype(&self) -> &Datatype {
        self.inner.datatype()
    }

    container_methods!();

    /// The length that each dimension can grow to; `None` is without limit.
    pub fn max_shape(&self) -> Vec<Option<usize>> {
        let limit = |&length: &u64| (length != UNLIMITED).then_some(length as usize);
        self.opened_space.max_shape().iter().map(limit).collect()
    }

    /// Whether any dimension can grow.
    pub fn is_resizable(&self) -> bool {
        self.known_space().is_growable()
    }

    /// Changes the shape, within the maximum. Elements that are cut off are lost, and new ones
    /// hold the fill value.
    pub fn resize(&self, shape: impl Into<Extents>) -> Result<()> {
        self.inner.resize(&shape.into().dims())
    }

    /// Adds rows at the end of the first dimension, which must be able to grow.
    ///
    /// `data` is one row, an array of rows, or a flat list of whole rows. Small appends are
    /// gathered in memory, so there is no need to batch them.
    #[inline]
    pub fn append<A: Data>(&self, data: A) -> Result<()> {
        self.located(|| {
            if let Some(shape) = data.dimensions() {
                self.check_rows(shape)?;
            }
            let conversion =
                self.kept_conversion::<<A::Item as Writable>::Owned>(Direction::Write)?;
            transfer::provide(&data, conversion, |source| self.inner.append(conversion, source))
        })
    }

    /// Adds one element at the end of a one-dimensional dataset.
    #[inline]
    pub fn push<T: Writable + ?Sized>(&self, value: &T) -> Result<()> {
        self.append([ByRef(value)])
    }

    #[inline]
    fn kept_conversion<T: H5Type>(&self, direction: Direction) -> Result<&Conversion> {
        self.conversions.get::<T>(direction, self.datatype(), self.policy)
    }

    #[inline]
    fn may_change(&self) -> bool {
        let file = self.inner.file();
        file.is_writable() || file.is_swmr() || file.is_live()
    }

    fn check_rows(&self, shape: &[usize]) -> Result<()> {
        let space = self.known_space();
        let row = space.shape().get(1..).unwrap_or_default();
        let is_row = |shape: &[usize]| shape.iter().map(|&n| n as u64).eq(row.iter().copied());
        if is_row(shape) || shape.get(1..).is_some_and(is_row) {
            return Ok(());
        }
        Err(transfer::mismatch(shape, row).context("rows are needed"))
    }

    /// What unwritten elements hold, if the dataset has a value of its own.
    pub fn fill_value<T: H5Type>(&self) -> Result<Option<T>> {
        let Some(stored) = self.inner.fill().fill.value() else { return Ok(None) };
        self.located(|| {
            let conversion = self.kept_conversion::<T>(Direction::Read)?;
            let read =
                |target: Target<'_>| self.inner.file().load_elements(stored, conversion, target);
            Ok(transfer::read_new(1, conversion, read)?.pop())
        })
    }
}

impl Container for Dataset {
    #[inline]
    fn with_space<R>(&self, work: impl FnOnce(&Dataspace) -> Result<R>) -> Result<R> {
        let current;
        work(if self.may_change() {
            current = self.inner.latest().space()?;
            &current
        } else {
            &self.opened_space
        })
    }

    fn known_space(&self) -> Cow<'_, Dataspace> {
        let current = self.may_change().then(|| self.inner.latest().space().ok());
        current.flatten().map_or(Cow::Borrowed(&self.opened_space), Cow::Owned)
    }

    #[inline]
    fn conversion<'a, T: H5Type>(
        &'a self,
        direction: Direction,
        _: &'a mut Option<Conversion>,
    ) -> Result<&'a Conversion> {
        self.kept_conversion::<T>(direction)
    }

    #[inline]
    fn fetch(
        &self,
        selection: &Selection,
        conversion: &Conversion,
        target: Target<'_>,
    ) -> Result<()> {
        if self.is_collective {
            return self.inner.read_collective(selection, conversion, target);
        }
        self.inner.latest().read(selection, conversion, target)
    }

    #[inline]
    fn store(
        &self,
        selection: &Selection,
        conversion: &Conversion,
        source: Source<'_>,
    ) -> Result<()> {
        if self.is_collective {
            return self.inner.write_collective(selection, conversion, source);
        }
        self.inner.write(selection, conversion, source)
    }

    #[inline(always)]
    fn transferring<R>(&self, direction: Direction, work: impl FnOnce() -> Result<R>) -> Result<R> {
        let direction = match direction {
            Direction::Read => collective::Direction::Read,
            Direction::Write => collective::Direction::Write,
        };
        if self.is_collective {
            self.inner.collectively(direction, work)
        } else {
            self.located(work)
        }
    }

    fn locate(&self, error: Error) -> Error {
        self.inner.locate(error)
    }
}

impl Clone for Dataset {
    fn clone(&self) -> Self {
        let (inner, opened_space) = (self.inner.clone(), self.opened_space.clone());
        Self { inner, opened_space, conversions: Conversions::default(), ..*self }
    }
}

impl Deref for Dataset {
    type Target = Object;

    #[inline]
    fn deref(&self) -> &Object {
        Object::borrow(&self.inner)
    }
}

impl std::fmt::Debug for Dataset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.inner.fmt(f)
    }
}
