//! Cuts a request along the borders of chunks.

use std::borrow::Cow;
use std::ops::Range;

use h5x_format::{Dims, Selection, Span};
use smallvec::SmallVec;

use super::{RUNS_PER_BATCH, Request, Run};
use crate::Result;

/// Adds the place of the chunk that has `number` in the row-major order of `grid`.
#[inline]
pub(super) fn push_cell(cells: &mut Vec<u64>, mut number: u64, grid: &[u64]) {
    let start = cells.len();
    for size in grid.iter().rev() {
        cells.push(number % size);
        number /= size;
    }
    cells[start..].reverse();
}

/// Some of the chunks that a request touches, in row-major order.
pub(super) struct Batch<'a> {
    chunk: &'a [u64],
    /// Each chunk's place in the grid of chunks, one number per dimension.
    pub cells: Vec<u64>,
    runs: Runs<'a>,
}

enum Runs<'a> {
    /// A hyperslab's runs are worked out per chunk, by the thread that needs them.
    Regular(Cow<'a, [Pattern]>),
    Listed {
        runs: Vec<Run>,
        ends: Vec<usize>,
    },
}

/// Calls `f` with batches of up to `most` chunks that together cover `request`, which is not empty.
pub(super) fn for_each_batch(
    request: Request<'_>,
    shape: &[u64],
    chunk: &[u64],
    most: usize,
    f: &mut dyn FnMut(&Batch<'_>) -> Result<()>,
) -> Result<()> {
    let patterns: SmallVec<[Pattern; 4]> = match request {
        Request::Selection(Selection::All) => {
            shape.iter().map(|&dim| Pattern::new(Span::range(0, dim))).collect()
        }
        Request::Selection(Selection::Hyperslab(spans)) => {
            spans.iter().copied().map(Pattern::new).collect()
        }
        _ => return for_each_listed_batch(request, shape, chunk, most, f),
    };
    let first: Dims =
        patterns.iter().zip(chunk).map(|(pattern, dim)| pattern.start / dim).collect();
    let mut batch = Batch { chunk, cells: Vec::new(), runs: Runs::Regular(patterns[..].into()) };
    let mut cell = first.clone();
    loop {
        batch.cells.extend_from_slice(&cell);
        let next = (0..cell.len())
            .rev()
            .find_map(|axis| Some((axis, patterns[axis].next_cell(cell[axis], chunk[axis])?)));
        if next.is_none() || batch.cells.len() >= most * chunk.len() {
            f(&batch)?;
            batch.cells.clear();
        }
        let Some((axis, next)) = next else { return Ok(()) };
        cell[axis] = next;
        (axis + 1..cell.len()).for_each(|inner| cell[inner] = first[inner]);
    }
}

fn for_each_listed_batch(
    request: Request<'_>,
    shape: &[u64],
    chunk: &[u64],
    most: usize,
    f: &mut dyn FnMut(&Batch<'_>) -> Result<()>,
) -> Result<()> {
    let grid: Dims = shape.iter().zip(chunk).map(|(dim, &size)| dim.div_ceil(size)).collect();
    let mut flush = |numbered: &mut Vec<(u64, Run)>| {
        // A stable sort, so that of two writes to one element the later wins.
        numbered.sort_by_key(|(number, _)| *number);
        let mut groups = numbered.chunk_by(|a, b| a.0 == b.0).peekable();
        while groups.peek().is_some() {
            let (mut cells, mut runs, mut ends) = (Vec::new(), Vec::new(), Vec::new());
            for group in groups.by_ref().take(most) {
                push_cell(&mut cells, group[0].0, &grid);
                runs.extend(group.iter().map(|(_, run)| *run));
                ends.push(runs.len());
            }
            f(&Batch { chunk, cells, runs: Runs::Listed { runs, ends } })?;
        }
        numbered.clear();
        Ok(())
    };
    // Dimensions that a chunk spans whole do not cut a run.
    let cut_axis = (1..shape.len()).rev().find(|&axis| shape[axis] != chunk[axis]).unwrap_or(0);
    let row: u64 = shape[cut_axis + 1..].iter().product();
    // An offset's chunk and place in it, and the offsets from there to the chunk's border.
    let locate = |start: u64| {
        let (mut rest, mut offset) = (start / row, start % row);
        let (mut number, mut cells_before, mut stride, mut length) = (0, 1, row, 0);
        for axis in (0..=cut_axis).rev() {
            let position = rest % shape[axis];
            let within = position % chunk[axis];
            if axis == cut_axis {
                length = (chunk[axis] - within).min(shape[axis] - position) * row - offset;
            }
            rest /= shape[axis];
            number += position / chunk[axis] * cells_before;
            offset += within * stride;
            (cells_before, stride) = (cells_before * grid[axis], stride * chunk[axis]);
        }
        (number, offset, start..start + length)
    };
    let mut numbered: Vec<(u64, Run)> = Vec::new();
    let (mut number, mut origin, mut reach) = (0, 0, 0..0);
    request.for_each_run(shape, |mut run| {
        while run.length > 0 {
            if !reach.contains(&run.offset) {
                (number, origin, reach) = locate(run.offset);
            }
            let offset = origin + (run.offset - reach.start);
            numbered.push((number, Run { offset, ..run.take(reach.end - run.offset) }));
            if numbered.len() == RUNS_PER_BATCH {
                flush(&mut numbered)?;
            }
        }
        Ok(())
    })?;
    flush(&mut numbered)
}

/// One dimension of a hyperslab. Blocks that touch are merged, so one block means no gaps.
#[derive(Clone, Copy)]
struct Pattern {
    start: u64,
    stride: u64,
    block: u64,
    /// The number of selected positions.
    total: u64,
}

impl Pattern {
    fn new(Span { start, stride, count, block }: Span) -> Self {
        let total = count * block;
        if count == 1 || stride == block {
            Self { start, stride: total, block: total, total }
        } else {
            Self { start, stride, block, total }
        }
    }

    /// How many selected positions lie before `position`.
    #[inline]
    fn before(&self, position: u64) -> u64 {
        let distance = position.saturating_sub(self.start);
        if self.block == self.total {
            return distance.min(self.total);
        }
        (distance / self.stride * self.block + (distance % self.stride).min(self.block))
            .min(self.total)
    }

    /// The selected position with this index, and how many follow without a gap, itself included.
    #[inline]
    fn position(&self, index: u64) -> (u64, u64) {
        if self.block == self.total {
            return (self.start + index, self.total - index);
        }
        let within = index % self.block;
        (self.start + index / self.block * self.stride + within, self.block - within)
    }

    /// The next chunk after `cell` that holds a selected position.
    #[inline]
    fn next_cell(&self, cell: u64, chunk: u64) -> Option<u64> {
        let index = self.before((cell + 1).saturating_mul(chunk));
        (index < self.total).then(|| {
            if self.block == self.total { cell + 1 } else { self.position(index).0 / chunk }
        })
    }
}

/// One dimension of a hyperslab within one chunk.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    /// The first selected position, counted from the chunk's start.
    position: u64,
    /// The index of that position along this dimension of the selection.
    index: u64,
    count: u64,
    /// The length of the first block, which the chunk's border may cut.
    first_block: u64,
    block: u64,
    gap: u64,
    offset_stride: u64,
    index_stride: u64,
}

/// The part of a request that lies in one chunk. Offsets count from the chunk's start.
#[allow(clippy::large_enum_variant, reason = "it is made per chunk, and must not allocate")]
pub(super) enum Piece<'a> {
    /// Innermost first, without those that both the chunk and the selection span whole.
    Regular(SmallVec<[Axis; 4]>),
    Listed(&'a [Run]),
}

impl Batch<'_> {
    /// A batch of the chunks with these `numbers`, which rise.
    pub(super) fn part(&self, numbers: impl Iterator<Item = usize> + Clone) -> Self {
        let cells = numbers.clone().flat_map(|number| self.cell(number)).copied().collect();
        if let Runs::Regular(patterns) = &self.runs {
            return Self { chunk: self.chunk, cells, runs: Runs::Regular(patterns.clone()) };
        }
        let (mut runs, mut ends) = (Vec::new(), Vec::new());
        for number in numbers {
            if let Piece::Listed(listed) = self.piece(number) {
                runs.extend_from_slice(listed);
            }
            ends.push(runs.len());
        }
        Self { chunk: self.chunk, cells, runs: Runs::Listed { runs, ends } }
    }

    /// This batch, free to outlive its walk. `chunk` is the shape that it was made for.
    pub(super) fn for_chunks(self, chunk: &[u64]) -> Batch<'_> {
        let runs = match self.runs {
            Runs::Regular(patterns) => Runs::Regular(patterns.into_owned().into()),
            Runs::Listed { runs, ends } => Runs::Listed { runs, ends },
        };
        Batch { chunk, cells: self.cells, runs }
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len() / self.chunk.len()
    }

    #[inline]
    pub(super) fn cell(&self, number: usize) -> &[u64] {
        &self.cells[number * self.chunk.len()..][..self.chunk.len()]
    }

    #[inline]
    pub(super) fn piece(&self, number: usize) -> Piece<'_> {
        let patterns = match &self.runs {
            Runs::Regular(patterns) => patterns,
            Runs::Listed { runs, ends } => {
                return Piece::Listed(
                    &runs[number.checked_sub(1).map_or(0, |before| ends[before])..ends[number]],
                );
            }
        };
        let mut axes = SmallVec::new();
        let (mut offset_stride, mut index_stride) = (1, 1);
        for (axis, ((pattern, &chunk), &cell)) in
            patterns.iter().zip(self.chunk).zip(self.cell(number)).enumerate().rev()
        {
            let origin = cell * chunk;
            let index = pattern.before(origin);
            let count = pattern.before(origin.saturating_add(chunk)) - index;
            if !(axes.is_empty() && axis > 0 && count == chunk && count == pattern.total) {
                let (position, first_block) = pattern.position(index);
                let (block, gap) = (pattern.block, pattern.stride - pattern.block);
                let position = position - origin;
                axes.push(Axis {
                    position,
                    index,
                    count,
                    first_block,
                    block,
                    gap,
                    offset_stride,
                    index_stride,
                });
            }
            (offset_stride, index_stride) = (offset_stride * chunk, index_stride * pattern.total);
        }
        Piece::Regular(axes)
    }
}

impl Axis {
    /// What another rank needs to find the offsets of the runs.
    pub(super) fn to_words(self) -> [u64; 6] {
        [self.position, self.count, self.first_block, self.block, self.gap, self.offset_stride]
    }

    pub(super) fn from_words(words: [u64; 6]) -> Self {
        let [position, count, first_block, block, gap, offset_stride] = words;
        Self { position, index: 0, count, first_block, block, gap, offset_stride, index_stride: 0 }
    }

    /// Whether it is plain to see that no position is selected in both.
    pub(super) fn misses(&self, other: &Self) -> bool {
        let stride = self.block + self.gap;
        // Where in its stride a block starts, as if the chunk's border did not cut the first.
        let phase = |it: &Self| (it.position + it.first_block + it.gap) % stride;
        let take_turns = || {
            let distance = (phase(other) + stride - phase(self)) % stride;
            distance >= self.block && stride - distance >= other.block
        };
        self.offset_stride == other.offset_stride
            && (self.last_position() < other.position
                || other.last_position() < self.position
                || (stride == other.block + other.gap && take_turns()))
    }

    /// Calls `f` with the position, index and length of each block.
    #[inline(always)]
    fn for_each_block(&self, mut f: impl FnMut(u64, u64, u64) -> Result<()>) -> Result<()> {
        let (mut position, mut index, mut length) = (self.position, self.index, self.first_block);
        let end = self.index + self.count;
        loop {
            length = length.min(end - index);
            f(position, index, length)?;
            index += length;
            if index == end {
                return Ok(());
            }
            (position, length) = (position + length + self.gap, self.block);
        }
    }

    /// Calls `f` with the offset and index of each selected position.
    #[inline(always)]
    fn for_each_position(&self, mut f: impl FnMut(u64, u64) -> Result<()>) -> Result<()> {
        self.for_each_block(|position, index, length| {
            (0..length).try_for_each(|step| {
                f((position + step) * self.offset_stride, (index + step) * self.index_stride)
            })
        })
    }

    /// Calls `f` with each run of this, the innermost, axis.
    #[inline(always)]
    fn for_each_run(
        &self,
        offset: u64,
        index: u64,
        f: &mut impl FnMut(Run) -> Result<()>,
    ) -> Result<()> {
        let row = self.offset_stride;
        self.for_each_block(|position, first, length| {
            f(Run {
                offset: offset + position * row,
                index: index + first * row,
                length: length * row,
            })
        })
    }

    fn last_position(&self) -> u64 {
        let gaps = self.count.saturating_sub(self.first_block).div_ceil(self.block);
        self.position + self.count - 1 + gaps * self.gap
    }
}

fn walk(
    axes: &[Axis],
    offset: u64,
    index: u64,
    f: &mut impl FnMut(Run) -> Result<()>,
) -> Result<()> {
    match axes {
        [] => Ok(()),
        [only] => only.for_each_run(offset, index, f),
        [inner, outer] => {
            outer.for_each_position(|o, i| inner.for_each_run(offset + o, index + i, f))
        }
        [inner @ .., outer] => {
            outer.for_each_position(|o, i| walk(inner, offset + o, index + i, f))
        }
    }
}

impl Piece<'_> {
    /// The number of elements.
    pub(super) fn count(&self) -> u64 {
        match self {
            Self::Regular(axes) => {
                axes.iter().fold(axes[0].offset_stride, |count, axis| count * axis.count)
            }
            Self::Listed(runs) => runs.iter().map(|run| run.length).sum(),
        }
    }

    /// About how many elements a run has.
    pub(super) fn typical_run(&self) -> u64 {
        match self {
            Self::Regular(axes) => axes[0].block.min(axes[0].count) * axes[0].offset_stride,
            Self::Listed(runs) => self.count() / runs.len().max(1) as u64,
        }
    }

    /// Calls `f` with the index and length of each stretch of the request that the runs make up.
    pub(super) fn for_each_stretch(&self, mut f: impl FnMut(u64, u64) -> Result<()>) -> Result<()> {
        let mut stretch = 0..0;
        let mut add = |Run { index, length, .. }| {
            if index != stretch.end {
                let Range { start, end } = std::mem::replace(&mut stretch, index..index);
                if start < end {
                    f(start, end - start)?;
                }
            }
            stretch.end += length;
            Ok(())
        };
        match self {
            // The blocks of the innermost axis follow each other in the request.
            Self::Regular(axes) => {
                let mut axes = axes.clone();
                axes[0].first_block = axes[0].count;
                walk(&axes, 0, 0, &mut add)?;
            }
            Self::Listed(runs) => runs.iter().copied().try_for_each(add)?,
        }
        f(stretch.start, stretch.end - stretch.start)
    }

    /// The offsets from the first element to past the last.
    pub(super) fn span(&self) -> Range<u64> {
        match self {
            Self::Regular(axes) => {
                let offset_of = |position: fn(&Axis) -> u64| {
                    axes.iter().map(|axis| position(axis) * axis.offset_stride).sum::<u64>()
                };
                offset_of(|axis| axis.position)
                    ..offset_of(Axis::last_position) + axes[0].offset_stride
            }
            Self::Listed(runs) => {
                let start = runs.iter().map(|run| run.offset).min().unwrap_or(0);
                start..runs.iter().map(Run::end).max().unwrap_or(0)
            }
        }
    }

    /// The piece's one run, if it has no other.
    #[inline]
    pub(super) fn only_run(&self) -> Option<Run> {
        match self {
            Self::Regular(axes)
                if axes[0].count <= axes[0].first_block
                    && axes[1..].iter().all(|axis| axis.count == 1) =>
            {
                let index = axes.iter().map(|axis| axis.index * axis.index_stride).sum();
                Some(Run { offset: self.span().start, index, length: self.count() })
            }
            Self::Listed([run]) => Some(*run),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn for_each_run(&self, mut f: impl FnMut(Run) -> Result<()>) -> Result<()> {
        match self {
            Self::Regular(axes) => walk(axes, 0, 0, &mut f),
            Self::Listed(runs) => runs.iter().copied().try_for_each(f),
        }
    }
}
