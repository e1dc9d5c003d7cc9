use smallvec::SmallVec;

use crate::UNLIMITED;

/// A regular hyperslab: one [`Span`] per dimension.
pub type Spans = SmallVec<[Span; 4]>;

/// Evenly spaced blocks of coordinates along one dimension.
///
/// In a virtual dataset's mappings, `count` or `block` may be [`UNLIMITED`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    /// The first coordinate.
    pub start: u64,
    /// The distance from the start of one block to the start of the next.
    pub stride: u64,
    /// The number of blocks.
    pub count: u64,
    /// The number of coordinates in a block.
    pub block: u64,
}

impl Span {
    /// `length` consecutive coordinates.
    #[inline]
    pub fn range(start: u64, length: u64) -> Self {
        Self { start, stride: 1, count: 1, block: length }
    }

    /// The number of coordinates. It saturates.
    #[inline]
    pub fn len(self) -> u64 {
        self.count.saturating_mul(self.block)
    }

    /// Whether there is no coordinate.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.count == 0 || self.block == 0
    }

    /// Whether the span goes on without end.
    #[inline]
    pub fn is_unlimited(self) -> bool {
        self.count == UNLIMITED || self.block == UNLIMITED
    }

    /// One past the last coordinate, or `start` if there is none. It saturates.
    #[inline]
    pub fn end(self) -> u64 {
        if self.is_empty() {
            return self.start;
        }
        self.block_start(self.count - 1).saturating_add(self.block)
    }

    /// The first coordinate of block `index`. It saturates.
    #[inline]
    pub fn block_start(self, index: u64) -> u64 {
        self.start.saturating_add(index.saturating_mul(self.stride))
    }

    /// The coordinate at position `index` among the span's coordinates. It saturates.
    #[inline]
    pub fn coordinate(self, index: u64) -> u64 {
        let block = self.block.max(1);
        self.block_start(index / block).saturating_add(index % block)
    }

    /// How many of the span's coordinates are less than `limit`.
    #[inline]
    pub fn len_below(self, limit: u64) -> u64 {
        let distance = limit.saturating_sub(self.start);
        if self.count <= 1 || self.stride <= self.block {
            return distance.min(self.len());
        }
        let whole_blocks = distance / self.stride;
        (whole_blocks * self.block + (distance % self.stride).min(self.block)).min(self.len())
    }

    /// The same coordinates, with blocks that touch joined into one.
    #[must_use]
    #[inline]
    pub fn joined(self) -> Self {
        if self.count == 1 || (self.stride == self.block && self.count != UNLIMITED) {
            return Self::range(self.start, self.len());
        }
        self
    }

    /// Whether a short calculation shows that the spans have no coordinate in common.
    pub fn avoids(self, other: Self) -> bool {
        let outside = |a: Self, b: Self| a.len_below(b.start) == a.len_below(b.end());
        let (low, high) = if self.start <= other.start { (self, other) } else { (other, self) };
        let in_gaps = |phase: u64| low.block <= phase && high.block <= low.stride - phase;
        let phase = (high.start - low.start).checked_rem(low.stride);
        outside(self, other)
            || outside(other, self)
            || (low.stride == high.stride && phase.is_some_and(in_gaps))
    }

    /// Whether each block reaches into the next, which no selection allows.
    #[inline]
    pub fn overlaps_itself(self) -> bool {
        self.count > 1 && self.stride < self.block
    }

    /// The whole blocks that reach into `start..end`.
    pub(super) fn blocks_within(self, start: u64, end: u64) -> Self {
        let block = self.block.max(1);
        let (first, last) = (self.len_below(start) / block, self.len_below(end).div_ceil(block));
        Self { start: self.block_start(first), count: last.saturating_sub(first), ..self }.joined()
    }

    /// The coordinates in `start..end`, if they form a span.
    fn cut(self, start: u64, end: u64) -> Option<Self> {
        let kept = self.blocks_within(start, end);
        if kept.count <= 1 {
            let start = kept.start.max(start);
            return Some(Self::range(start, kept.end().min(end).saturating_sub(start)));
        }
        (kept.start >= start && kept.end() <= end).then_some(kept)
    }

    /// The common coordinates of two joined spans, if a short calculation shows them to be a span.
    pub(super) fn intersection(self, other: Self) -> Option<Self> {
        if other.count == 1 || self.in_step_with(other) {
            self.cut(other.start, other.end())
        } else if self.count == 1 {
            other.cut(self.start, self.end())
        } else {
            None
        }
    }

    /// The coordinates of two joined spans, if a short calculation shows them to be a span.
    pub(super) fn union(self, other: Self) -> Option<Self> {
        let (low, high) = if self.start <= other.start { (self, other) } else { (other, self) };
        let end = low.end().max(high.end());
        if low.count == 1 && high.count == 1 && high.start <= low.end() {
            return Some(Self::range(low.start, end - low.start));
        }
        let strided = [low, high].into_iter().find(|span| span.count > 1);
        let stride = strided.map_or(high.start - low.start, |span| span.stride);
        let with_stride = |span: Self| if span.count == 1 { Self { stride, ..span } } else { span };
        let (low, high) = (with_stride(low), with_stride(high));
        (low.in_step_with(high) && high.start <= low.block_start(low.count))
            .then(|| Self { count: (end - low.block - low.start) / stride + 1, ..low })
    }

    /// Whether both are stretches of one endless pattern.
    fn in_step_with(self, other: Self) -> bool {
        (self.stride, self.block) == (other.stride, other.block)
            && self.start.abs_diff(other.start).is_multiple_of(self.stride)
    }
}
