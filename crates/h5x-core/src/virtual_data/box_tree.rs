//! Finds, among many boxes, those that meet a given one.

use h5x_format::Dims;

/// The most boxes that are searched one by one.
const LEAF_SIZE: usize = 8;

/// The coordinates from `start` to before `end` in every dimension.
#[derive(Clone, Debug, Default)]
pub(super) struct Bounds {
    pub start: Dims,
    pub end: Dims,
}

impl Bounds {
    /// A box that holds nothing, for [`Bounds::include`] to widen.
    pub(super) fn empty(rank: usize) -> Self {
        Self { start: Dims::from_elem(u64::MAX, rank), end: Dims::from_elem(0, rank) }
    }

    pub(super) fn include(&mut self, dim: usize, start: u64, end: u64) {
        self.start[dim] = self.start[dim].min(start);
        self.end[dim] = self.end[dim].max(end);
    }

    pub(super) fn sides(&self) -> impl Iterator<Item = (u64, u64)> {
        self.start.iter().copied().zip(self.end.iter().copied())
    }

    fn meets(&self, other: &Self) -> bool {
        self.sides().zip(other.sides()).all(|(a, b)| a.0 < b.1 && b.0 < a.1)
    }
}

/// Numbered boxes, halved again and again along the dimension in which they lie furthest apart.
#[derive(Debug)]
pub(super) struct BoxTree {
    bounds: Bounds,
    content: Content,
}

#[derive(Debug)]
enum Content {
    Boxes(Vec<(usize, Bounds)>),
    Halves(Box<[BoxTree; 2]>),
}

impl BoxTree {
    pub(super) fn new(boxes: &mut [(usize, Bounds)], rank: usize) -> Self {
        let (mut bounds, mut starts) = (Bounds::empty(rank), Bounds::empty(rank));
        for (dim, (start, end)) in boxes.iter().flat_map(|(_, bounds)| bounds.sides().enumerate()) {
            bounds.include(dim, start, end);
            starts.include(dim, start, start);
        }
        // The spread is relative, since a stack of thin frames is as worth halving as a long row.
        let spread = |dim: usize| {
            let width = |of: &Bounds| of.end[dim].saturating_sub(of.start[dim]) as f64;
            width(&starts) / width(&bounds).max(1.0)
        };
        let content = match (0..rank).max_by(|&a, &b| spread(a).total_cmp(&spread(b))) {
            Some(dim) if boxes.len() > LEAF_SIZE => {
                let middle = boxes.len() / 2;
                boxes.select_nth_unstable_by_key(middle, |(_, bounds)| bounds.start[dim]);
                let (low, high) = boxes.split_at_mut(middle);
                Content::Halves(Box::new([Self::new(low, rank), Self::new(high, rank)]))
            }
            _ => Content::Boxes(boxes.iter_mut().map(std::mem::take).collect()),
        };
        Self { bounds, content }
    }

    /// Calls `found` with the number of each box that meets `wanted`.
    pub(super) fn search(&self, wanted: &Bounds, found: &mut impl FnMut(usize)) {
        match &self.content {
            _ if !self.bounds.meets(wanted) => {}
            Content::Halves(halves) => halves.iter().for_each(|half| half.search(wanted, found)),
            Content::Boxes(boxes) => {
                boxes
                    .iter()
                    .filter(|(_, bounds)| bounds.meets(wanted))
                    .for_each(|(n, _)| found(*n));
            }
        }
    }
}
