//! Set operations. Their results are in row-major order, also when an operand is a list of points.

use std::sync::Arc;

use super::blocks::Parts;
use super::tree::{Combiner, Level, Operation};
use super::{Blocks, Selection, Span, Spans, spans_of_block};
use crate::MAX_RANK;

/// A union of more blocks than this is put off until it is used.
const EAGER_UNION_BLOCKS: u64 = 32;

impl Selection {
    /// The union of blocks, each given as its start and shape, in any order. They may overlap.
    ///
    /// # Errors
    /// The blocks differ in rank, or have no dimension or more than 32.
    pub fn from_blocks<D: AsRef<[u64]>>(
        blocks: impl IntoIterator<Item = (D, D)>,
    ) -> Result<Self, String> {
        Self::unite(blocks, &mut Combiner::new(Operation::Union))
    }

    /// The elements each of whose coordinates is in one of its dimension's spans.
    ///
    /// Those of a dimension must follow one another in rising order.
    pub fn product(axes: &[Vec<Span>]) -> Self {
        if axes.iter().any(|spans| spans.iter().all(|span| span.is_empty())) {
            return Self::None;
        }
        Self::of_tree(Level::of_axes(axes.iter().map(Vec::as_slice)), axes.len())
    }

    pub(super) fn unite<D: AsRef<[u64]>>(
        blocks: impl IntoIterator<Item = (D, D)>,
        combiner: &mut Combiner,
    ) -> Result<Self, String> {
        let (mut parts, mut common_rank) = (Parts::default(), None);
        for (start, shape) in blocks {
            let (start, shape) = (start.as_ref(), shape.as_ref());
            let rank = *common_rank.get_or_insert(start.len());
            if start.len() != rank || shape.len() != rank || !(1..=MAX_RANK).contains(&rank) {
                return Err("the blocks must all have one rank, from 1 to 32".into());
            }
            if start.iter().zip(shape).any(|(start, &size)| start.checked_add(size).is_none()) {
                return Err("a block's end overflows 64 bits".into());
            }
            if !shape.contains(&0) {
                parts.add(Level::of_spans(&spans_of_block(start, shape)), combiner);
            }
        }
        Ok(Self::of_tree(parts.merge(combiner), common_rank.unwrap_or(0)))
    }

    /// The elements of an array of this `shape` that are in either selection.
    ///
    /// # Errors
    /// This and the other set operations fail if an operand does not pass [`check`](Self::check).
    pub fn union(&self, other: &Self, shape: &[u64]) -> Result<Self, String> {
        self.combine(other, shape, Operation::Union)
    }

    /// The elements that are in both selections.
    pub fn intersection(&self, other: &Self, shape: &[u64]) -> Result<Self, String> {
        self.combine(other, shape, Operation::Intersection)
    }

    /// The elements that are in this selection and not in `other`.
    pub fn difference(&self, other: &Self, shape: &[u64]) -> Result<Self, String> {
        self.combine(other, shape, Operation::Difference)
    }

    /// The elements that are in exactly one of the selections.
    pub fn symmetric_difference(&self, other: &Self, shape: &[u64]) -> Result<Self, String> {
        self.combine(other, shape, Operation::SymmetricDifference)
    }

    /// Becomes the result of a set operation. A chain of unions is cheapest this way.
    ///
    /// # Errors
    /// Those of [`union`](Self::union).
    pub fn apply(
        &mut self,
        operation: Operation,
        other: &Self,
        shape: &[u64],
    ) -> Result<(), String> {
        if let (Operation::Union, Self::Blocks(_), Self::Hyperslab(_)) = (operation, &*self, other)
        {
            self.check(shape)?;
            other.check(shape)?;
            return self.include(other);
        }
        *self = self.combine(other, shape, operation)?;
        Ok(())
    }

    fn combine(&self, other: &Self, shape: &[u64], operation: Operation) -> Result<Self, String> {
        self.check(shape)?;
        other.check(shape)?;
        if shape.is_empty() {
            let kept = operation.keeps(self.count(shape) > 0, other.count(shape) > 0);
            return Ok(if kept { Self::All } else { Self::None });
        }
        self.combine_checked(other, shape, operation)
    }

    /// Like the other set operations, for two selections of one rank that no array bounds.
    ///
    /// # Errors
    /// An operand is `All`, has no end or overlaps itself, or the ranks differ.
    pub fn combine_unbounded(&self, other: &Self, operation: Operation) -> Result<Self, String> {
        if *self == Self::All || *other == Self::All {
            return Err("only an array says what all of its elements are".into());
        }
        let widest = widest_shape(self.rank().or(other.rank()));
        self.check_coordinates(widest)?;
        other.check_coordinates(widest)?;
        self.combine_checked(other, widest, operation)
    }

    /// Becomes the union with `other`. Adding hyperslabs one by one is cheapest this way.
    ///
    /// # Errors
    /// Those of [`combine_unbounded`](Self::combine_unbounded), which leave the selection as it is.
    pub fn include(&mut self, other: &Self) -> Result<(), String> {
        let (Self::Hyperslab(_) | Self::Blocks(_), Self::Hyperslab(_)) = (&*self, other) else {
            *self = self.combine_unbounded(other, Operation::Union)?;
            return Ok(());
        };
        let widest = widest_shape(self.rank());
        self.check_coordinates(widest)?;
        other.check_coordinates(widest)?;
        let Some(new) = &other.joined_spans(widest) else { return Ok(()) };
        if let Self::Hyperslab(_) = self {
            *self = match &self.joined_spans(widest) {
                None => Self::Hyperslab(new.clone()),
                Some(old) => combine_regular(old, new, Operation::Union)
                    .unwrap_or_else(|| Self::Blocks(Blocks::new(Level::of_spans(old), old.len()))),
            };
        }
        if let Self::Blocks(blocks) = self {
            let added = new.iter().map(|span| span.count).fold(1, u64::saturating_mul);
            let eager = blocks.weight().max(added) <= EAGER_UNION_BLOCKS;
            blocks.add(new, eager);
            if eager && let Some(spans) = blocks.root().as_spans() {
                *self = Self::Hyperslab(spans);
            }
        }
        Ok(())
    }

    fn combine_checked(
        &self,
        other: &Self,
        shape: &[u64],
        operation: Operation,
    ) -> Result<Self, String> {
        let (mut left, mut right) = (self.as_set(shape)?, other.as_set(shape)?);
        if let (Self::Hyperslab(left), Self::Hyperslab(right)) = (&left, &right)
            && let Some(result) = combine_regular(left, right, operation)
        {
            return Ok(result);
        }
        // Blocks that cannot matter are dropped before they are listed.
        if !operation.keeps(false, true) {
            right.drop_blocks_outside(&left, shape);
        }
        if !operation.keeps(true, false) {
            left.drop_blocks_outside(&right, shape);
        }
        if left == Self::None || right == Self::None {
            let kept = operation.keeps(left != Self::None, right != Self::None);
            let only = if left == Self::None { right } else { left };
            return Ok(if kept { only } else { Self::None });
        }
        let (left, right) = (left.into_blocks(shape), right.into_blocks(shape));
        if operation == Operation::Union && left.weight().max(right.weight()) > EAGER_UNION_BLOCKS {
            return Ok(Self::Blocks(left.with(&right)));
        }
        Ok(Self::of_tree(Combiner::new(operation).combine(left.root(), right.root()), shape.len()))
    }

    /// The same elements as `None`, `Blocks`, or a `Hyperslab` of joined spans that is not empty.
    pub(super) fn as_set(&self, shape: &[u64]) -> Result<Self, String> {
        match self {
            Self::Blocks(_) => Ok(self.clone()),
            Self::Points(_) => Self::from_blocks(self.blocks(shape)),
            _ => Ok(self.joined_spans(shape).map_or(Self::None, Self::Hyperslab)),
        }
    }

    fn drop_blocks_outside(&mut self, other: &Self, shape: &[u64]) {
        if let (Self::Hyperslab(spans), Some((start, end))) = (&*self, other.bounds(shape)) {
            let limits = start.into_iter().zip(end);
            let kept = spans.iter().zip(limits).map(|(span, (a, b))| span.blocks_within(a, b));
            *self = Self::of_spans(kept.collect());
        }
    }

    fn into_blocks(self, shape: &[u64]) -> Blocks {
        match self {
            Self::Blocks(blocks) => blocks,
            _ => {
                let spans = self.joined_spans(shape).unwrap_or_default();
                Blocks::new(Level::of_spans(&spans), shape.len())
            }
        }
    }

    fn of_spans(spans: Spans) -> Self {
        if spans.iter().any(|span| span.is_empty()) { Self::None } else { Self::Hyperslab(spans) }
    }

    fn of_tree(root: Arc<Level>, rank: usize) -> Self {
        if root.bands.is_empty() {
            return Self::None;
        }
        root.as_spans().map_or_else(|| Self::Blocks(Blocks::new(root, rank)), Self::Hyperslab)
    }
}

fn widest_shape(rank: Option<usize>) -> &'static [u64] {
    &[u64::MAX; MAX_RANK][..rank.unwrap_or(1).min(MAX_RANK)]
}

/// The result for two regular hyperslabs, where it can be had without listing their blocks.
fn combine_regular(left: &[Span], right: &[Span], operation: Operation) -> Option<Selection> {
    let pairs = || left.iter().copied().zip(right.iter().copied());
    let common: Option<Spans> = pairs().map(|(a, b)| a.intersection(b)).collect();
    let (left_inside, right_inside) =
        (common.as_deref() == Some(left), common.as_deref() == Some(right));
    let spans = match operation {
        Operation::Intersection => common?,
        Operation::Union if left_inside => right.into(),
        Operation::Union if right_inside => left.into(),
        Operation::Union if pairs().filter(|(a, b)| a != b).count() == 1 => {
            pairs().map(|(a, b)| a.union(b)).collect::<Option<_>>()?
        }
        Operation::Difference if left_inside => return Some(Selection::None),
        Operation::Difference if common?.iter().any(|span| span.is_empty()) => left.into(),
        Operation::SymmetricDifference if left == right => return Some(Selection::None),
        _ => return None,
    };
    Some(Selection::of_spans(spans))
}
