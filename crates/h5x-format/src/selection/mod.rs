//! Subsets of an array's elements: what is read or written, referred to, or mapped.

mod algebra;
mod blocks;
mod encoding;
mod points;
mod relation;
mod runs;
mod span;
#[cfg(test)]
mod tests;
mod tree;

pub use blocks::{BlockIter, Blocks};
pub use points::Points;
pub use runs::{RunMap, Runs};
pub use span::{Span, Spans};
pub use tree::Operation;

use crate::{Dims, checked_product};

/// Some of an array's elements, in an order: that of the list for points, otherwise row-major.
///
/// A selection does not hold the array's shape. Methods that take one give meaningful results only
/// if [`check`](Self::check) accepts it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Selection {
    /// Every element.
    #[default]
    All,
    /// No element.
    None,
    /// The elements each of whose coordinates is in its dimension's span.
    Hyperslab(Spans),
    /// A union of blocks.
    Blocks(Blocks),
    /// Single elements, in any order and perhaps repeated.
    Points(Points),
}

impl Selection {
    /// The block that has its first element at `start` and this `shape`.
    #[inline]
    pub fn slab(start: &[u64], shape: &[u64]) -> Self {
        Self::Hyperslab(spans_of_block(start, shape))
    }

    /// The number of dimensions, unless the selection suits any.
    #[inline]
    pub fn rank(&self) -> Option<usize> {
        match self {
            Self::All | Self::None => None,
            Self::Hyperslab(spans) => Some(spans.len()),
            Self::Blocks(blocks) => Some(blocks.rank()),
            Self::Points(points) => Some(points.rank()),
        }
    }

    /// Checks that the selection can be used with an array of this `shape`.
    ///
    /// # Errors
    /// The ranks differ, a span's blocks overlap, or an element lies outside the array.
    pub fn check(&self, shape: &[u64]) -> Result<(), String> {
        if checked_product(shape).is_none() {
            return Err(format!("the element count of shape {shape:?} overflows 64 bits"));
        }
        self.check_coordinates(shape)
    }

    #[inline]
    fn check_coordinates(&self, shape: &[u64]) -> Result<(), String> {
        if let Some(rank) = self.rank().filter(|&rank| rank != shape.len()) {
            return Err(format!("the selection has rank {rank}, but the shape is {shape:?}"));
        }
        match self {
            Self::All | Self::None => Ok(()),
            Self::Hyperslab(spans) if spans.iter().any(|span| span.is_empty()) => Ok(()),
            Self::Hyperslab(spans) => {
                check_spacing(spans)?;
                check_ends(spans.iter().map(|span| span.end()), shape)
            }
            Self::Blocks(blocks) => check_ends(blocks.bounds().1.iter().copied(), shape),
            Self::Points(points) => {
                let outside = |point: &&[u64]| point.iter().zip(shape).any(|(at, dim)| at >= dim);
                match points.iter().find(outside) {
                    Some(point) => Err(format!("point {point:?} is outside the shape {shape:?}")),
                    None => Ok(()),
                }
            }
        }
    }

    /// The number of elements. It saturates.
    #[inline]
    pub fn count(&self, shape: &[u64]) -> u64 {
        match self {
            Self::All => shape.iter().copied().fold(1, u64::saturating_mul),
            Self::None => 0,
            Self::Hyperslab(spans) => spans.iter().map(|s| s.len()).fold(1, u64::saturating_mul),
            Self::Blocks(blocks) => blocks.root().elements,
            Self::Points(points) => points.len() as u64,
        }
    }

    /// The least coordinates, and one past the greatest, in each dimension; `None` if empty.
    pub fn bounds(&self, shape: &[u64]) -> Option<(Dims, Dims)> {
        match self {
            Self::Blocks(blocks) => Some((blocks.bounds().0.clone(), blocks.bounds().1.clone())),
            Self::Points(points) => (0..points.rank())
                .map(|dim| {
                    let along = || points.iter().map(|point| point[dim]);
                    Some((along().min()?, along().max()?.saturating_add(1)))
                })
                .collect(),
            _ => Some(self.joined_spans(shape)?.iter().map(|s| (s.start, s.end())).unzip()),
        }
    }

    /// Each stretch of consecutive elements as its row-major offset and length, in selection order.
    #[inline]
    pub fn runs(&self, shape: &[u64]) -> Runs<'_> {
        RunMap::new(self, shape).into_runs(0, u64::MAX)
    }

    /// Disjoint blocks that make up the selection, as libhdf5 lists them; for points, one each.
    pub fn blocks(&self, shape: &[u64]) -> BlockIter<'_> {
        BlockIter::new(self, shape)
    }

    /// How many blocks [`blocks`](Self::blocks) gives. It saturates.
    pub fn block_count(&self, shape: &[u64]) -> u64 {
        match self {
            Self::Blocks(blocks) => blocks.root().blocks,
            Self::Points(points) => points.len() as u64,
            _ => self.joined_spans(shape).map_or(0, |spans| {
                spans.iter().map(|span| span.count).fold(1, u64::saturating_mul)
            }),
        }
    }

    /// The selection moved by one number per dimension, unless a coordinate would overflow.
    pub fn shifted(&self, by: &[i64]) -> Option<Self> {
        let moved = |(at, &distance): (&u64, &i64)| at.checked_add_signed(distance);
        Some(match self {
            Self::All | Self::None => self.clone(),
            Self::Hyperslab(spans) => {
                let spans = spans.iter().zip(by).map(|(span, distance)| {
                    Some(Span { start: moved((&span.start, distance))?, ..*span })
                });
                Self::Hyperslab(spans.collect::<Option<_>>()?)
            }
            Self::Blocks(blocks) => {
                let (start, end) = blocks.bounds();
                let mut corners = start.iter().zip(by).chain(end.iter().zip(by));
                corners.try_for_each(|corner| moved(corner).map(drop))?;
                Self::Blocks(Blocks::new(blocks.root().shifted(by), blocks.rank()))
            }
            Self::Points(points) => {
                let coordinates = points.coordinates().iter().zip(by.iter().cycle()).map(moved);
                Self::Points(Points::new(points.rank(), coordinates.collect::<Option<_>>()?).ok()?)
            }
        })
    }

    /// The dimension in which a hyperslab goes on without end, if it does.
    pub fn unlimited_dimension(&self) -> Option<usize> {
        let Self::Hyperslab(spans) = self else { return None };
        spans.iter().position(|span| span.is_unlimited())
    }

    /// The spans of a `Hyperslab`, or of `Blocks` that have come to form a regular pattern.
    pub fn regular_spans(&self) -> Option<Spans> {
        match self {
            Self::Hyperslab(spans) => Some(spans.clone()),
            Self::Blocks(blocks) => blocks.root().as_spans(),
            _ => None,
        }
    }

    /// The spans of `All` or of a `Hyperslab`, with touching blocks joined; `None` if it is empty.
    #[inline]
    pub fn joined_spans(&self, shape: &[u64]) -> Option<Spans> {
        let spans: Spans = match self {
            Self::All => shape.iter().map(|&dim| Span::range(0, dim)).collect(),
            Self::Hyperslab(spans) => spans.iter().map(|span| span.joined()).collect(),
            _ => return None,
        };
        spans.iter().all(|span| !span.is_empty()).then_some(spans)
    }
}

#[inline]
fn spans_of_block(start: &[u64], shape: &[u64]) -> Spans {
    start.iter().zip(shape).map(|(&start, &length)| Span::range(start, length)).collect()
}

#[inline]
fn check_spacing(spans: &[Span]) -> Result<(), String> {
    match spans.iter().position(|span| span.overlaps_itself()) {
        Some(dim) => Err(format!("in dimension {dim} the stride is smaller than the block")),
        None => Ok(()),
    }
}

#[inline]
fn check_ends(ends: impl Iterator<Item = u64>, shape: &[u64]) -> Result<(), String> {
    match ends.zip(shape).enumerate().find(|&(_, (end, &size))| end > size || end == u64::MAX) {
        Some((dim, (u64::MAX, _))) => Err(format!("the selection has no end in dimension {dim}")),
        Some((dim, (end, _))) => Err(format!(
            "the selection reaches index {} in dimension {dim}, outside the shape {shape:?}",
            end - 1
        )),
        None => Ok(()),
    }
}
