//! Irregular sets of elements, held as one level of sorted bands per dimension.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::{Span, Spans};

/// The selected coordinates of one dimension. Its bands are sorted and disjoint, and two that touch
/// differ in what is below them, so each set has one form. That form is also libhdf5's.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Level {
    pub(super) bands: Vec<Band>,
    /// The elements at and below this level. It saturates.
    pub(super) elements: u64,
    /// The blocks at and below this level. It saturates.
    pub(super) blocks: u64,
}

/// Consecutive coordinates that all select the same in the later dimensions.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Band {
    pub(super) start: u64,
    pub(super) end: u64,
    /// The elements in the level's earlier bands.
    pub(super) before: u64,
    pub(super) below: Below,
}

/// The next dimension's level; `None` after the last dimension.
pub(super) type Below = Option<Arc<Level>>;

impl Band {
    /// The elements under each of the band's coordinates.
    #[inline]
    pub(super) fn row_elements(&self) -> u64 {
        self.below.as_ref().map_or(1, |level| level.elements)
    }
}

impl Level {
    /// The tree of a regular hyperslab that is not empty.
    pub(super) fn of_spans(spans: &[Span]) -> Arc<Self> {
        Self::of_axes(spans.iter().map(std::slice::from_ref))
    }

    /// The tree of the elements whose coordinates lie in the rising spans of each dimension.
    pub(super) fn of_axes<'a>(axes: impl DoubleEndedIterator<Item = &'a [Span]>) -> Arc<Self> {
        let root = axes.rev().fold(None, |below: Below, spans| {
            let mut level = Self::default();
            spans.iter().for_each(|span| level.push_span(span.joined(), below.clone()));
            Some(Arc::new(level))
        });
        root.unwrap_or_default()
    }

    /// Adds a hyperslab of joined spans in place, if it follows all of `tree` and nothing shares that.
    pub(super) fn append(tree: &mut Arc<Self>, spans: &[Span]) -> bool {
        let (Some(level), [span, later @ ..]) = (Arc::get_mut(tree), spans) else { return false };
        match level.bands.as_mut_slice() {
            [.., last] if last.end <= span.start => {
                let below = last.below.as_ref().map(|below| {
                    if below.is_block(later) { below.clone() } else { Self::of_spans(later) }
                });
                level.push_span(*span, below);
                true
            }
            [Band { start, end, below: Some(below), .. }]
                if *span == Span::range(*start, *end - *start) =>
            {
                let appended = Self::append(below, later);
                level.elements = below.elements.saturating_mul(span.block);
                level.blocks = below.blocks;
                appended
            }
            _ => false,
        }
    }

    /// Whether this is the one block that `spans` describe.
    fn is_block(&self, spans: &[Span]) -> bool {
        let ([band], [span, later @ ..]) = (self.bands.as_slice(), spans) else { return false };
        *span == Span::range(band.start, band.end - band.start)
            && band.below.as_ref().is_none_or(|below| below.is_block(later))
    }

    #[inline]
    fn push_span(&mut self, span: Span, below: Below) {
        for (index, below) in std::iter::repeat_n(below, span.count as usize).enumerate() {
            let start = span.block_start(index as u64);
            self.push(start, start.saturating_add(span.block), below);
        }
    }

    #[inline]
    fn push(&mut self, start: u64, end: u64, mut below: Below) {
        let (row_elements, blocks) = below.as_ref().map_or((1, 1), |l| (l.elements, l.blocks));
        let before = self.elements;
        self.elements = before.saturating_add(row_elements.saturating_mul(end - start));
        if let Some(last) = self.bands.last_mut().filter(|last| last.below == below) {
            if last.end == start {
                last.end = end;
                return;
            }
            below.clone_from(&last.below);
        }
        self.blocks = self.blocks.saturating_add(blocks);
        self.bands.push(Band { start, end, before, below });
    }

    /// The same set as a regular hyperslab, if it is one.
    pub(super) fn as_spans(&self) -> Option<Spans> {
        let (mut spans, mut next) = (Spans::new(), Some(self));
        while let Some(Level { bands, .. }) = next {
            let first = bands.first()?;
            let stride = bands.get(1).map_or(1, |second| second.start - first.start);
            let (count, block) = (bands.len() as u64, first.end - first.start);
            let repeats = |[a, b]: &[Band; 2]| {
                b.start - a.start == stride && b.end - b.start == block && a.below == b.below
            };
            if !bands.array_windows().all(repeats) {
                return None;
            }
            spans.push(Span { start: first.start, stride, count, block });
            next = first.below.as_deref();
        }
        Some(spans)
    }

    /// The same set, moved by one number per dimension. No coordinate may overflow.
    pub(super) fn shifted(&self, by: &[i64]) -> Arc<Self> {
        let (distance, later) = by.split_first().map_or((0, by), |(first, rest)| (*first, rest));
        let mut moved = HashMap::new();
        let bands = self.bands.iter().map(|band| Band {
            start: band.start.wrapping_add_signed(distance),
            end: band.end.wrapping_add_signed(distance),
            before: band.before,
            below: band.below.as_ref().map(|below| {
                moved.entry(Arc::as_ptr(below)).or_insert_with(|| below.shifted(later)).clone()
            }),
        });
        Arc::new(Self { bands: bands.collect(), ..*self })
    }

    /// Widens `start..end`, which have one entry per dimension, to hold every element.
    pub(super) fn widen_bounds(&self, start: &mut [u64], end: &mut [u64]) {
        let ([low, start @ ..], [high, end @ ..]) = (start, end) else { return };
        let mut previous = None;
        for band in &self.bands {
            (*low, *high) = (band.start.min(*low), band.end.max(*high));
            if let Some(below) = &band.below
                && previous.replace(Arc::as_ptr(below)) != Some(Arc::as_ptr(below))
            {
                below.widen_bounds(start, end);
            }
        }
    }
}

/// Which elements of two sets to keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// Those in either.
    Union,
    /// Those in both.
    Intersection,
    /// Those in the first and not in the second.
    Difference,
    /// Those in exactly one.
    SymmetricDifference,
}

impl Operation {
    pub(super) fn keeps(self, in_left: bool, in_right: bool) -> bool {
        match self {
            Self::Union => in_left || in_right,
            Self::Intersection => in_left && in_right,
            Self::Difference => in_left && !in_right,
            Self::SymmetricDifference => in_left != in_right,
        }
    }
}

/// Applies an operation to trees of one rank.
pub(super) struct Combiner {
    operation: Operation,
    /// The steps that may still be taken. Once it is zero, results are incomplete.
    pub(super) fuel: u64,
}

/// Results for the pairs of levels already met, since many bands share what is below them.
type Memo = BTreeMap<(*const Level, *const Level), Arc<Level>>;

impl Combiner {
    pub(super) fn new(operation: Operation) -> Self {
        Self { operation, fuel: u64::MAX }
    }

    pub(super) fn combine(&mut self, left: &Level, right: &Level) -> Arc<Level> {
        self.sweep(left, right, &mut Memo::new())
    }

    fn sweep(&mut self, left: &Level, right: &Level, memo: &mut Memo) -> Arc<Level> {
        let mut result = Level::default();
        let mut sides = [left.bands.as_slice(), right.bands.as_slice()];
        let mut position = 0;
        while let Some(fuel) = self.fuel.checked_sub(1) {
            self.fuel = fuel;
            let next = sides.map(<[Band]>::first);
            let edge = |band: &Band| if band.start > position { band.start } else { band.end };
            let Some(end) = next.into_iter().flatten().map(edge).min() else { break };
            let [left, right] = next.map(|band| band.filter(|band| band.start <= position));
            if let Some(below) = self.below(left, right, memo) {
                result.push(position, end, below);
            }
            position = end;
            for side in &mut sides {
                if side.first().is_some_and(|band| band.end <= position) {
                    side.split_off_first();
                }
            }
        }
        Arc::new(result)
    }

    /// What is kept below a stretch that lies in these bands, if anything is.
    fn below(
        &mut self,
        left: Option<&Band>,
        right: Option<&Band>,
        memo: &mut Memo,
    ) -> Option<Below> {
        let (Some(Band { below: Some(left), .. }), Some(Band { below: Some(right), .. })) =
            (left, right)
        else {
            let kept = self.operation.keeps(left.is_some(), right.is_some());
            return left.or(right).filter(|_| kept).map(|band| band.below.clone());
        };
        let key = (Arc::as_ptr(left), Arc::as_ptr(right));
        let level = memo.get(&key).cloned().unwrap_or_else(|| {
            let level = self.sweep(left, right, memo);
            memo.insert(key, level.clone());
            level
        });
        (!level.bands.is_empty()).then_some(Some(level))
    }
}
