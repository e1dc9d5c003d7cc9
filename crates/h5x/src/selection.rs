//! Which elements a transfer concerns.

use std::ops::{BitAnd, BitOr, BitXor, Range, RangeFrom, RangeFull, RangeInclusive, RangeTo};
use std::ops::{RangeToInclusive, Sub};

use h5x_core::format::{self, Dataspace, Dims, Operation, Points, Span, Spans};
use h5x_core::{Error, ErrorKind, Result};
use ndarray::{Dimension, SliceInfo, SliceInfoElem};

/// Anything that picks elements: `s![..]`, an index, a range, a tuple of those, or a [`Selection`].
///
/// As in `ndarray`, an index drops its axis, negative numbers count from the end, and a negative
/// step reverses the range. Axes left out at the end are taken whole. A range or index outside the
/// shape is an error.
pub trait Slice {
    /// Sets `out`, which is new, to the elements that this picks from an array of `shape`.
    ///
    /// Returning them would cost a copy, which a small read notices.
    #[doc(hidden)]
    fn resolve(&self, shape: &[u64], out: &mut Resolved) -> Result<()>;
}

/// A [`Slice`] applied to a shape.
#[derive(Debug, Default)]
pub struct Resolved {
    pub(crate) selection: format::Selection,
    /// The shape of the result.
    pub(crate) shape: Dims,
    /// A bit for each axis of the result that runs backwards.
    pub(crate) reversed: u64,
}

impl Resolved {
    /// The elements that `slice` picks from an array of `shape`.
    pub(crate) fn of(slice: impl Slice, shape: &[u64]) -> Result<Self> {
        let mut resolved = Self::default();
        slice.resolve(shape, &mut resolved).map(|()| resolved)
    }

    /// Every element of `space`.
    #[inline]
    pub(crate) fn whole(space: &Dataspace) -> Self {
        Self { shape: Dims::from_slice(shape_of(space)), ..Self::default() }
    }

    fn new(selection: format::Selection, shape: &[u64]) -> Result<Self> {
        selection.check(shape).map_err(shape_error)?;
        let shape = match &selection {
            format::Selection::All => shape.into(),
            format::Selection::Hyperslab(spans) => spans.iter().map(|span| span.len()).collect(),
            other => Dims::from_slice(&[other.count(shape)]),
        };
        Ok(Self { selection, shape, reversed: 0 })
    }

    #[inline]
    pub(crate) fn count(&self) -> u64 {
        self.shape.iter().fold(1, |count, &length| count.saturating_mul(length))
    }

    /// The selection alone, for uses that cannot reverse an axis.
    pub(crate) fn forwards(self) -> Result<format::Selection> {
        if self.reversed != 0 {
            return Err(shape_error("a negative step cannot be used here"));
        }
        Ok(self.selection)
    }

    /// Turns the result's values from the file's order into the caller's, or back.
    #[inline]
    pub(crate) fn reorder<T>(&self, values: &mut [T]) {
        if self.reversed == 0 || values.is_empty() {
            return;
        }
        let mut size = values.len();
        for (axis, &length) in self.shape.iter().enumerate() {
            let row = size / length as usize;
            if self.reversed.unbounded_shr(axis as u32) & 1 != 0 {
                values.chunks_exact_mut(size).for_each(<[T]>::reverse);
                values.chunks_exact_mut(row).for_each(<[T]>::reverse);
            }
            size = row;
        }
    }
}

/// The shape that slices apply to. A null dataspace counts as an empty list.
#[inline]
pub(crate) fn shape_of(space: &Dataspace) -> &[u64] {
    if space.is_null() { &[0] } else { space.shape() }
}

#[cold]
pub(crate) fn shape_error(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Shape, message)
}

#[inline(always)]
fn resolve_axes(axes: &[SliceInfoElem], shape: &[u64], out: &mut Resolved) -> Result<()> {
    let Resolved { selection, shape: result, reversed } = out;
    *selection = format::Selection::Hyperslab(Spans::new());
    let format::Selection::Hyperslab(spans) = selection else { return Ok(()) };
    for axis in axes {
        if axis.is_new_axis() {
            result.push(1);
            continue;
        }
        let &length = shape.get(spans.len()).ok_or_else(|| too_many_axes(shape))?;
        let outside = || outside(*axis, spans.len(), shape);
        let position = |index: isize| match index {
            0.. => Some(index as u64).filter(|&position| position <= length),
            _ => length.checked_sub(index.unsigned_abs() as u64),
        };
        let span = match *axis {
            SliceInfoElem::Slice { start, end, step } => {
                let start = position(start).ok_or_else(outside)?;
                let end = end.map_or(Some(length), position).ok_or_else(outside)?.max(start);
                let span = stepped(start, end, step)?;
                if step < 0 && span.count > 1 {
                    *reversed |= 1u64.checked_shl(result.len() as u32).ok_or_else(outside)?;
                }
                result.push(span.count * span.block);
                span
            }
            SliceInfoElem::Index(index) => {
                Span::range(position(index).filter(|&at| at < length).ok_or_else(outside)?, 1)
            }
            SliceInfoElem::NewAxis => continue,
        };
        spans.push(span);
    }
    for &length in &shape[spans.len()..] {
        spans.push(Span::range(0, length));
        result.push(length);
    }
    if shape.is_empty() {
        *selection = format::Selection::All;
    }
    Ok(())
}

/// Every `step`th position from `start` to `end`. A negative step counts from the last.
#[inline]
fn stepped(start: u64, end: u64, step: isize) -> Result<Span> {
    if step == 0 {
        return Err(shape_error("a slice's step cannot be zero"));
    }
    if step == 1 || start == end {
        return Ok(Span::range(start, end - start));
    }
    let stride = step.unsigned_abs() as u64;
    let count = (end - start).div_ceil(stride);
    let start = if step < 0 { end - 1 - (count - 1) * stride } else { start };
    Ok(Span { start, stride, count, block: 1 })
}

#[cold]
fn too_many_axes(shape: &[u64]) -> Error {
    shape_error(format!("the slice has more axes than the shape {shape:?}"))
}

#[cold]
fn outside(slice: SliceInfoElem, axis: usize, shape: &[u64]) -> Error {
    let slice = if slice.is_index() { format!("index {slice}") } else { format!("range {slice}") };
    shape_error(format!("{slice} lies outside axis {axis} of the shape {shape:?}"))
}

impl<T: AsRef<[SliceInfoElem]>, I: Dimension, O: Dimension> Slice for SliceInfo<T, I, O> {
    #[inline]
    fn resolve(&self, shape: &[u64], out: &mut Resolved) -> Result<()> {
        resolve_axes(self.as_ref(), shape, out)
    }
}

impl Slice for [SliceInfoElem] {
    fn resolve(&self, shape: &[u64], out: &mut Resolved) -> Result<()> {
        resolve_axes(self, shape, out)
    }
}

impl<S: Slice + ?Sized> Slice for &S {
    #[inline]
    fn resolve(&self, shape: &[u64], out: &mut Resolved) -> Result<()> {
        S::resolve(self, shape, out)
    }
}

impl Slice for RangeFull {
    #[inline]
    fn resolve(&self, shape: &[u64], out: &mut Resolved) -> Result<()> {
        shape.iter().for_each(|&length| out.shape.push(length));
        Ok(())
    }
}

macro_rules! first_axis {
    ($([$($parameter:ident)?] $axis:ty),*) => {$(
        impl<$($parameter)?> Slice for $axis
        where
            Self: Into<SliceInfoElem> + Clone,
        {
            #[inline]
            fn resolve(&self, shape: &[u64], out: &mut Resolved) -> Result<()> {
                resolve_axes(&[self.clone().into()], shape, out)
            }
        }
    )*};
}

first_axis!([] usize, [] isize, [] i32, [I] Range<I>, [I] RangeFrom<I>, [I] RangeTo<I>);
first_axis!([I] RangeInclusive<I>, [I] RangeToInclusive<I>);

macro_rules! tuple {
    ($($index:tt $axis:ident),*) => {
        impl<$($axis: Into<SliceInfoElem> + Clone),*> Slice for ($($axis,)*) {
            #[inline]
            fn resolve(&self, shape: &[u64], out: &mut Resolved) -> Result<()> {
                resolve_axes(&[$(self.$index.clone().into()),*], shape, out)
            }
        }
    };
}

for_each_tuple!(tuple);

/// Elements that a slice cannot describe: repeated blocks, points, and combinations.
///
/// `a | b`, `a & b`, `a - b` and `a ^ b` combine selections other than points. A combination reads
/// as a flat list in row-major order, and points as one in their own order.
///
/// ```
/// use h5x::{Selection, s};
///
/// let frame = Selection::from(s![.., ..]) - s![1..-1, 1..-1];
/// let corners = Selection::points([[0, 0], [9, 9]]);
/// ```
#[derive(Clone, Debug)]
pub struct Selection {
    first: Term,
    /// Applied in turn, so that a long chain is no deep tree.
    rest: Vec<(Operation, Selection)>,
}

#[derive(Clone, Debug)]
enum Term {
    Axes(Vec<SliceInfoElem>),
    Fixed(Result<format::Selection, String>),
}

impl Selection {
    fn of(first: Term) -> Self {
        Self { first, rest: Vec::new() }
    }

    /// Every element.
    pub fn all() -> Self {
        format::Selection::All.into()
    }

    /// No element.
    pub fn none() -> Self {
        format::Selection::None.into()
    }

    /// Evenly spaced blocks, with one [`Span`] for each axis. It reads as an array of that rank.
    pub fn hyperslab(spans: impl IntoIterator<Item = Span>) -> Self {
        format::Selection::Hyperslab(spans.into_iter().collect()).into()
    }

    /// Single elements, each given by its coordinates.
    pub fn points(points: impl IntoIterator<Item: AsRef<[usize]>>) -> Self {
        let (mut coordinates, mut rank) = (Vec::new(), None);
        for point in points {
            let point = point.as_ref();
            if *rank.get_or_insert(point.len()) != point.len() {
                return Self::of(Term::Fixed(Err("the points differ in rank".into())));
            }
            coordinates.extend(point.iter().map(|&coordinate| coordinate as u64));
        }
        let Some(rank) = rank else { return Self::none() };
        Self::of(Term::Fixed(Points::new(rank, coordinates).map(format::Selection::Points)))
    }

    /// The selection, if it does not depend on a shape.
    pub(crate) fn fixed(&self) -> Option<&format::Selection> {
        match &self.first {
            Term::Fixed(Ok(selection)) if self.rest.is_empty() => Some(selection),
            _ => None,
        }
    }
}

impl From<format::Selection> for Selection {
    fn from(selection: format::Selection) -> Self {
        Self::of(Term::Fixed(Ok(selection)))
    }
}

impl From<RangeFull> for Selection {
    fn from(_: RangeFull) -> Self {
        Self::all()
    }
}

impl<T: AsRef<[SliceInfoElem]>, I: Dimension, O: Dimension> From<SliceInfo<T, I, O>> for Selection {
    fn from(slice: SliceInfo<T, I, O>) -> Self {
        Self::of(Term::Axes(slice.as_ref().to_vec()))
    }
}

impl Slice for Selection {
    fn resolve(&self, shape: &[u64], out: &mut Resolved) -> Result<()> {
        let first = match &self.first {
            Term::Axes(axes) => Resolved::of(&axes[..], shape)?,
            Term::Fixed(selection) => {
                Resolved::new(selection.clone().map_err(shape_error)?, shape)?
            }
        };
        if self.rest.is_empty() {
            *out = first;
            return Ok(());
        }
        let mut selection = first.selection;
        for (operation, other) in &self.rest {
            let other = Resolved::of(other, shape)?.selection;
            selection.apply(*operation, &other, shape).map_err(shape_error)?;
        }
        let shape = Dims::from_slice(&[selection.count(shape)]);
        *out = Resolved { selection, shape, reversed: 0 };
        Ok(())
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $operation:ident),*) => {$(
        impl<S: Into<Self>> $operator<S> for Selection {
            type Output = Self;

            fn $method(mut self, other: S) -> Self {
                self.rest.push((Operation::$operation, other.into()));
                self
            }
        }
    )*};
}

operators!(
    BitOr bitor Union,
    BitAnd bitand Intersection,
    Sub sub Difference,
    BitXor bitxor SymmetricDifference
);
