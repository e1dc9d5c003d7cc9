//! How the elements of one selection relate to those of another.

use super::runs::pitches;
use super::tree::Level;
use super::{Points, RunMap, Selection, Span};
use crate::Dims;

impl Selection {
    /// Whether an element lies in the block from `first` to `last`, both included.
    pub fn touches(&self, shape: &[u64], first: &[u64], last: &[u64]) -> bool {
        let limits = || first.iter().copied().zip(last.iter().copied());
        match self {
            Self::Blocks(blocks) => blocks.root().touches(first, last),
            Self::Points(points) => points
                .iter()
                .any(|point| point.iter().zip(limits()).all(|(at, (a, b))| (a..=b).contains(at))),
            _ => self.joined_spans(shape).is_some_and(|spans| {
                let meets = |(span, (a, b)): (&Span, (u64, u64))| {
                    span.len_below(a) < span.len_below(b.saturating_add(1))
                };
                spans.iter().zip(limits()).all(meets)
            }),
        }
    }

    /// Whether moving this selection gives the blocks of `other`, in their order. The one of higher
    /// rank must be flat in its first dimensions.
    pub fn has_shape_of(&self, shape: &[u64], other: &Self, other_shape: &[u64]) -> bool {
        if self.count(shape) != other.count(other_shape) {
            return false;
        }
        let (Some(ours), Some(theirs)) = (self.bounds(shape), other.bounds(other_shape)) else {
            return true;
        };
        if let (Some(a), Some(b)) = (self.joined_spans(shape), other.joined_spans(other_shape)) {
            let pattern = |span: &Span| (span.stride, span.count, span.block);
            return a.iter().rev().zip(b.iter().rev()).all(|(a, b)| pattern(a) == pattern(b));
        }
        let rank = shape.len().min(other_shape.len());
        let is_flat = |(start, end): &(Dims, Dims)| {
            start.iter().zip(end).rev().skip(rank).all(|(start, end)| end - start == 1)
        };
        let moved = |origin: &Dims, (start, size): (Dims, Dims)| -> Vec<(u64, u64)> {
            let start = start.iter().zip(origin).map(|(at, origin)| at - origin);
            start.zip(size).rev().take(rank).collect()
        };
        is_flat(&ours)
            && is_flat(&theirs)
            && (self.blocks(shape).map(|block| moved(&ours.0, block)))
                .eq(other.blocks(other_shape).map(|block| moved(&theirs.0, block)))
    }

    /// The part of `target` that a transfer from this selection fills from the elements in `part`.
    ///
    /// The result is a list of points if this selection or `target` is one.
    ///
    /// # Errors
    /// A selection does not pass [`check`](Self::check), or the two sides differ in size.
    pub fn project(
        &self,
        part: &Self,
        shape: &[u64],
        target: &Self,
        target_shape: &[u64],
    ) -> Result<Self, String> {
        self.check(shape)?;
        part.check(shape)?;
        target.check(target_shape)?;
        if self.count(shape) != target.count(target_shape) {
            return Err("the source and the target select different numbers of elements".into());
        }
        let part = part.as_set(shape)?;
        let (part, filled) = (RunMap::new(&part, shape), RunMap::new(target, target_shape));
        let (pitches, mut blocks, mut position) = (pitches(target_shape), Vec::new(), 0);
        for (offset, length) in self.runs(shape) {
            let (first, end) = (part.count_below(offset), part.count_below(offset + length));
            for (common, length) in part.runs(first, end - first) {
                filled.runs_at(position + common - offset, length, |offset, length| {
                    push_blocks(offset, length, target_shape, &pitches, &mut blocks);
                });
            }
            position += length;
        }
        match (self, target) {
            _ if blocks.is_empty() => Ok(Self::None),
            _ if target_shape.is_empty() => Ok(Self::All),
            (Self::Points(_), _) | (_, Self::Points(_)) => {
                let each = blocks.iter().flat_map(|(start, size)| elements(start, size));
                Points::new(target_shape.len(), each.collect()).map(Self::Points)
            }
            _ => Self::from_blocks(blocks),
        }
    }
}

impl Level {
    fn touches(&self, first: &[u64], last: &[u64]) -> bool {
        let ([low, first @ ..], [high, last @ ..]) = (first, last) else { return true };
        let from = self.bands.partition_point(|band| band.end <= *low);
        let mut inside = self.bands[from..].iter().take_while(|band| band.start <= *high);
        inside.any(|band| band.below.as_ref().is_none_or(|below| below.touches(first, last)))
    }
}

/// Cuts a stretch of consecutive elements into as few blocks as follow one another.
fn push_blocks(
    mut offset: u64,
    mut length: u64,
    shape: &[u64],
    pitches: &[u64],
    blocks: &mut Vec<(Dims, Dims)>,
) {
    while length > 0 {
        let start: Dims = pitches.iter().zip(shape).map(|(p, dim)| offset / p % dim).collect();
        let mut size = Dims::from_slice(shape);
        if let Some(dim) = pitches.iter().position(|&p| offset.is_multiple_of(p) && p <= length) {
            size[..dim].fill(1);
            size[dim] = (length / pitches[dim]).min(shape[dim] - start[dim]);
        }
        let taken: u64 = size.iter().product();
        (offset, length) = (offset + taken, length - taken);
        blocks.push((start, size));
    }
}

/// The coordinates of a block's elements, in row-major order.
fn elements(start: &[u64], size: &[u64]) -> Vec<u64> {
    let pitches = pitches(size);
    let along = |n| (0..size.len()).map(move |dim| (n, dim));
    let numbered = (0..size.iter().product::<u64>()).flat_map(along);
    numbered.map(|(n, dim)| start[dim] + n / pitches[dim] % size[dim]).collect()
}
