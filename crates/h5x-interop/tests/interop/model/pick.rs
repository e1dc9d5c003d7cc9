//! Selections, evaluated by testing every element.

use h5x_core::format::{Dataspace, Span};

/// In the order of libhdf5's `H5S_seloper_t`, after `H5S_SELECT_SET`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operation {
    Union = 1,
    Intersection,
    SymmetricDifference,
    Difference,
    ReverseDifference,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Pick {
    All,
    None,
    /// A hyperslab, combined with further ones in turn.
    Slabs(Vec<Span>, Vec<(Operation, Vec<Span>)>),
    Points(Vec<Vec<u64>>),
}

impl Pick {
    pub(crate) fn slab(spans: impl Into<Vec<Span>>) -> Self {
        Self::Slabs(spans.into(), Vec::new())
    }

    pub(crate) fn points(offsets: impl IntoIterator<Item = usize>, shape: &[u64]) -> Self {
        Self::Points(offsets.into_iter().map(|offset| coordinates(offset, shape)).collect())
    }

    /// Like [`Self::offsets`], and right for the null space too.
    pub(crate) fn offsets_in(&self, space: &Dataspace) -> Vec<usize> {
        if space.is_null() { Vec::new() } else { self.offsets(space.shape()) }
    }

    /// The row-major offsets of the selected elements, in the order of a transfer.
    pub(crate) fn offsets(&self, shape: &[u64]) -> Vec<usize> {
        let all = 0..volume(shape);
        match self {
            Self::All => all.collect(),
            Self::None => Vec::new(),
            Self::Points(points) => points.iter().map(|point| offset(point, shape)).collect(),
            Self::Slabs(first, rest) => all
                .filter(|&offset| {
                    let point = coordinates(offset, shape);
                    rest.iter().fold(covers(first, &point), |before, (operation, spans)| {
                        operation.apply(before, covers(spans, &point))
                    })
                })
                .collect(),
        }
    }
}

impl Operation {
    pub(crate) fn apply(self, left: bool, right: bool) -> bool {
        match self {
            Self::Union => left || right,
            Self::Intersection => left && right,
            Self::SymmetricDifference => left != right,
            Self::Difference => left && !right,
            Self::ReverseDifference => right && !left,
        }
    }
}

fn covers(spans: &[Span], point: &[u64]) -> bool {
    spans.iter().zip(point).all(|(span, &at)| {
        at.checked_sub(span.start).is_some_and(|distance| {
            let block = (distance / span.stride).min(span.count - 1);
            distance - block * span.stride < span.block
        })
    })
}

pub(crate) fn volume(shape: &[u64]) -> usize {
    shape.iter().product::<u64>() as usize
}

pub(crate) fn offset(point: &[u64], shape: &[u64]) -> usize {
    point.iter().zip(shape).fold(0, |offset, (at, length)| offset * length + at) as usize
}

pub(crate) fn coordinates(offset: usize, shape: &[u64]) -> Vec<u64> {
    let (mut rest, mut point) = (offset as u64, shape.to_vec());
    for at in point.iter_mut().rev() {
        (rest, *at) = (rest / *at, rest % *at);
    }
    point
}

/// The two sides of a read or write.
#[derive(Clone, Debug)]
pub(crate) struct Transfer {
    pub(crate) file: Pick,
    pub(crate) memory_shape: Vec<u64>,
    pub(crate) memory: Pick,
}

impl Transfer {
    /// Between a whole dataset and a packed buffer.
    pub(crate) fn whole(space: &Dataspace) -> Self {
        Self { file: Pick::All, memory_shape: vec![space.element_count()], memory: Pick::All }
    }

    /// The offsets in the file and in memory of each element that moves.
    pub(crate) fn pairs(&self, space: &Dataspace) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (file, memory) = (self.file.offsets_in(space), self.memory.offsets(&self.memory_shape));
        assert_eq!(file.len(), memory.len(), "the sides of {self:?} differ in size");
        file.into_iter().zip(memory)
    }
}
