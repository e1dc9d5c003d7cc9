use std::sync::{Arc, OnceLock};

use smallvec::{SmallVec, smallvec};

use super::tree::{Band, Combiner, Level, Operation};
use super::{Selection, Span, Spans};
use crate::Dims;

/// A union of blocks that is not empty. Its elements are in row-major order.
///
/// It comes from [`Selection::from_blocks`] or from a set operation.
#[derive(Clone, Debug)]
pub struct Blocks(Arc<Union>);

#[derive(Clone, Debug)]
struct Union {
    parts: Parts,
    merged: OnceLock<Arc<Level>>,
    start: Dims,
    end: Dims,
}

/// Sets whose union is wanted, each much smaller than the one before. Merging only sets of like
/// size makes adding n blocks one by one cost O(n log n).
#[derive(Clone, Debug, Default)]
pub(super) struct Parts(SmallVec<[Arc<Level>; 2]>);

impl Parts {
    pub(super) fn add(&mut self, mut part: Arc<Level>, combiner: &mut Combiner) {
        while let Some(last) = self.0.last().filter(|last| last.blocks / 2 <= part.blocks) {
            part = combiner.combine(last, &part);
            self.0.pop();
        }
        self.0.push(part);
    }

    pub(super) fn merge(&self, combiner: &mut Combiner) -> Arc<Level> {
        let parts = self.0.iter().rev().cloned();
        parts.reduce(|small, large| combiner.combine(&large, &small)).unwrap_or_default()
    }
}

impl Blocks {
    pub(super) fn new(root: Arc<Level>, rank: usize) -> Self {
        let (mut start, mut end): (Dims, Dims) = (smallvec![u64::MAX; rank], smallvec![0; rank]);
        root.widen_bounds(&mut start, &mut end);
        Self(Arc::new(Union { parts: Parts(smallvec![root]), merged: OnceLock::new(), start, end }))
    }

    /// The union with `other`, which is worked out when it is first needed.
    pub(super) fn with(&self, other: &Self) -> Self {
        let (ours, theirs) = (&self.0, &other.0);
        let (mut parts, mut combiner) = (ours.parts.clone(), Combiner::new(Operation::Union));
        theirs.parts.0.iter().for_each(|part| parts.add(part.clone(), &mut combiner));
        let start = ours.start.iter().zip(&theirs.start).map(|(a, b)| *a.min(b)).collect();
        let end = ours.end.iter().zip(&theirs.end).map(|(a, b)| *a.max(b)).collect();
        Self(Arc::new(Union { parts, merged: OnceLock::new(), start, end }))
    }

    /// Adds a hyperslab of joined spans that is not empty. Unless that is `eager` or costs no more
    /// than the hyperslab itself, the union is worked out when it is first needed.
    pub(super) fn add(&mut self, spans: &[Span], eager: bool) {
        let Union { parts, merged, start, end } = Arc::make_mut(&mut self.0);
        merged.take();
        for ((start, end), span) in start.iter_mut().zip(end).zip(spans) {
            (*start, *end) = (span.start.min(*start), span.end().max(*end));
        }
        let Some(largest) = parts.0.first_mut() else { return };
        if !Level::append(largest, spans) {
            let (part, mut combiner) = (Level::of_spans(spans), Combiner::new(Operation::Union));
            if eager {
                *largest = combiner.combine(largest, &part);
            } else {
                parts.add(part, &mut combiner);
            }
        }
    }

    /// Roughly how many blocks there are, without working out a pending union.
    pub(super) fn weight(&self) -> u64 {
        self.0.parts.0.first().map_or(0, |largest| largest.blocks)
    }

    pub(super) fn root(&self) -> &Arc<Level> {
        let Union { parts, merged, .. } = &*self.0;
        match parts.0.as_slice() {
            [only] => only,
            _ => merged.get_or_init(|| parts.merge(&mut Combiner::new(Operation::Union))),
        }
    }

    pub(super) fn bounds(&self) -> (&Dims, &Dims) {
        (&self.0.start, &self.0.end)
    }

    /// The number of dimensions.
    pub fn rank(&self) -> usize {
        self.0.start.len()
    }
}

impl PartialEq for Blocks {
    fn eq(&self, other: &Self) -> bool {
        self.root() == other.root()
    }
}

impl Eq for Blocks {}

/// The blocks of a selection, each as its start and shape. See [`Selection::blocks`].
#[derive(Clone, Debug)]
pub struct BlockIter<'a>(Walk<'a>);

#[derive(Clone, Debug)]
enum Walk<'a> {
    Done,
    /// The spans, and the next block's number along each.
    Regular(Spans, Dims),
    /// For each dimension entered so far, the bands from the current one on.
    Tree(SmallVec<[&'a [Band]; 4]>),
    Points(std::slice::ChunksExact<'a, u64>),
}

impl<'a> BlockIter<'a> {
    pub(super) fn new(selection: &'a Selection, shape: &[u64]) -> Self {
        Self(match selection {
            Selection::Blocks(blocks) => Walk::Tree(smallvec![blocks.root().bands.as_slice()]),
            Selection::Points(points) => Walk::Points(points.iter()),
            _ => selection.joined_spans(shape).map_or(Walk::Done, |spans| {
                let position = smallvec![0; spans.len()];
                Walk::Regular(spans, position)
            }),
        })
    }
}

impl Iterator for BlockIter<'_> {
    type Item = (Dims, Dims);

    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.0 {
            Walk::Done => None,
            Walk::Points(points) => points.next().map(|at| (at.into(), smallvec![1; at.len()])),
            Walk::Regular(spans, position) => {
                let along = spans.iter().zip(&*position);
                let block = along.map(|(span, &n)| (span.block_start(n), span.block)).unzip();
                if !advance(spans, position) {
                    self.0 = Walk::Done;
                }
                Some(block)
            }
            Walk::Tree(path) => {
                while let Some(below) = &path.last()?.first()?.below {
                    path.push(&below.bands);
                }
                let current = path.iter().filter_map(|bands| bands.first());
                let block = current.map(|band| (band.start, band.end - band.start)).unzip();
                while let Some(bands) = path.pop() {
                    if bands.len() > 1 {
                        path.push(&bands[1..]);
                        break;
                    }
                }
                Some(block)
            }
        }
    }
}

/// Moves to the next block in row-major order, if there is one.
fn advance(spans: &[Span], position: &mut [u64]) -> bool {
    spans.iter().zip(position).rev().any(|(span, number)| {
        *number = (*number + 1) % span.count;
        *number != 0
    })
}
