//! Reads two datasets or attributes box by box, and compares their elements.

use std::sync::atomic::{AtomicBool, Ordering};

use h5x_core::format::{
    Class, Dataspace, Dims, FillTime, Layout, Points, ReferenceKind, Selection, Span,
};
use h5x_core::{
    Arena, Attribute, Blocks, Conversion, Dataset, Error, ErrorKind, Policy, Result, Target,
    buffer, parallel,
};

use super::number::common_type;
use super::objects::Context;
use super::plan::{Clash, Plan, Scope};
use super::report::dimensions;
use super::tally::{Tally, unravel};
use super::tiles::{Tile, Tiles};
use super::{Differences, Failure, Mismatch, Options, both};
use crate::dump::Subset;
use crate::text::{BoundedHeap, HEAP_BUDGET, Holder};

/// Equal bytes are passed over this many elements at a time.
const STRETCH: usize = 128;
/// The bytes read at once, and the elements kept at once, while differences are listed in order.
const LISTED_BYTES: u64 = 32 << 20;
const LISTED_ELEMENTS: usize = 4096;

#[derive(Debug)]
pub(super) enum Data {
    Dataset(Dataset),
    Attribute(Attribute),
}

impl Data {
    pub(super) fn holder(&self) -> Holder<'_> {
        match self {
            Self::Dataset(dataset) => Holder::Dataset(dataset),
            Self::Attribute(attribute) => Holder::Attribute(attribute),
        }
    }
}

/// One side's elements.
pub(super) struct Source {
    pub(super) data: Data,
    pub(super) space: Dataspace,
    pub(super) subset: Option<Vec<Span>>,
    conversion: Conversion,
}

/// Two arrays whose shapes and types allow comparing them.
pub(super) struct Values {
    pub(super) sides: [Source; 2],
    /// The shape of what is compared: of the arrays, or of their subsets.
    pub(super) shape: Dims,
    plan: Plan,
}

impl std::fmt::Debug for Values {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.sides.iter().map(|side| &side.data)).finish()
    }
}

/// One side's elements of a tile, in memory.
#[derive(Default)]
struct Loaded {
    buffer: Vec<u8>,
    heap: BoundedHeap,
}

impl Source {
    /// The coordinates in the array of a position in the compared part.
    fn coordinates(&self, mut position: Vec<u64>) -> Vec<u64> {
        for (index, span) in position.iter_mut().zip(self.subset.iter().flatten()) {
            *index = span.block_start(*index / span.block) + *index % span.block;
        }
        position
    }

    fn selection(&self, (start, shape): &Tile) -> Result<Selection> {
        let Some(spans) = &self.subset else {
            let is_whole = shape[..] == *self.space.shape();
            return Ok(if is_whole { Selection::All } else { Selection::slab(start, shape) });
        };
        if spans.iter().all(|span| span.block == 1 || span.count == 1) {
            let parts = spans.iter().zip(start).zip(shape).map(|((span, start), &count)| {
                let stride = if span.count == 1 { 1 } else { span.stride };
                Span { start: span.start + start * stride, stride, count, block: 1 }
            });
            return Ok(Selection::Hyperslab(parts.collect()));
        }
        // A tile may cut through blocks, which no hyperslab describes.
        let points = (0..shape.iter().product()).flat_map(|index| {
            self.coordinates(unravel(index, shape).iter().zip(start).map(|(a, b)| a + b).collect())
        });
        let points = Points::new(shape.len(), points.collect());
        Ok(Selection::Points(points.map_err(|problem| Error::new(ErrorKind::Shape, problem))?))
    }

    fn load(
        &self,
        holder: Holder<'_>,
        part: &Selection,
        count: u64,
        into: &mut Loaded,
    ) -> Result<()> {
        let size = count.saturating_mul(self.conversion.to().size as u64);
        if size > into.buffer.len() as u64 {
            into.buffer = Vec::new();
            into.buffer = buffer::zeroed(size)?;
        }
        let is_divisible = count > 1 && matches!(holder, Holder::Dataset(_));
        let budget = if is_divisible { 2 * HEAP_BUDGET / parallel::threads() } else { usize::MAX };
        let mut read = |conversion: &Conversion| {
            into.heap.reset(budget, holder.file());
            let mut target = Target::bytes(&mut into.buffer[..size as usize]);
            if conversion.uses_heap() {
                target = target.with_heap(&mut into.heap);
            }
            holder.read(part, conversion, target)
        };
        match read(&self.conversion) {
            Err(error) if error.kind() == ErrorKind::Corrupt && may_lose_regions(holder) => {
                let (from, to) = (self.conversion.from(), self.conversion.to());
                read(&Conversion::new(from, to, Policy::Lenient)?)
            }
            outcome => outcome,
        }
    }
}

/// Whether a lenient read may differ from a strict one, and only in letting the region references
/// whose records are gone lead nowhere. In a virtual dataset it would hide missing sources.
fn may_lose_regions(holder: Holder<'_>) -> bool {
    holder.datatype().contains(&|class| *class == Class::Reference(ReferenceKind::Region))
        && !matches!(holder, Holder::Dataset(d) if matches!(d.layout(), Layout::Virtual(_)))
}

fn shape_words(space: &Dataspace, compared: &[u64]) -> String {
    if space.is_null() {
        return "has a null dataspace".into();
    }
    let (rank, limits) = (compared.len(), dimensions(space.max_shape()));
    format!("has rank {rank}, dimensions {}, max dimensions {limits}", dimensions(compared))
}

impl Values {
    pub(super) fn new(
        data: [Data; 2],
        subsets: [Option<&Subset>; 2],
        options: &Options,
    ) -> Result<Result<Self, Clash>> {
        let stored = data.each_ref().map(|data| data.holder().datatype());
        // In one type, equal numbers are equal bytes. The epsilon depends on the stored types.
        let common = common_type(stored).filter(|_| !options.system_epsilon);
        let memory = stored.map(|t| common.clone().unwrap_or_else(|| Arena::memory_type(t)));
        let plan = match Plan::new(memory.each_ref(), options) {
            Ok(plan) => plan,
            Err(clash) => return Ok(Err(clash)),
        };
        let [a, b] = data;
        let sides = both([(a, 0), (b, 1)], |(data, side)| {
            let (holder, space) = (data.holder(), data.holder().space()?);
            let spans = |subset: &Subset| {
                let spans = subset.spans(space.rank())?;
                let checked =
                    Selection::Hyperslab(spans.iter().copied().collect()).check(space.shape());
                checked.map(|()| spans).map_err(|problem| Error::new(ErrorKind::Shape, problem))
            };
            let subset = subsets[side].map(spans).transpose().map_err(|e| holder.locate(e))?;
            let subset = subset.filter(|spans| !spans.is_empty());
            let conversion = Conversion::new(holder.datatype(), &memory[side], Policy::Strict);
            let conversion = conversion.map_err(|error| holder.locate(error))?;
            Ok(Source { data, space, subset, conversion })
        })?;
        let shapes = sides.each_ref().map(|side| match &side.subset {
            Some(spans) => spans.iter().map(|span| span.count.saturating_mul(span.block)).collect(),
            None => Dims::from_slice(side.space.shape()),
        });
        if shapes[0] != shapes[1] || sides[0].space.is_null() != sides[1].space.is_null() {
            return Ok(Err([0, 1].map(|side| shape_words(&sides[side].space, &shapes[side]))));
        }
        let [shape, _] = shapes;
        Ok(Ok(Self { sides, shape, plan }))
    }

    /// The most bytes that an element takes on either side, with its coordinates in a subset.
    pub(super) fn element_size(&self) -> u64 {
        let size = |side: &Source| {
            let coordinates = side.subset.as_ref().map_or(0, |spans| 8 * spans.len());
            side.conversion.to().size.max(side.conversion.from().size) + coordinates
        };
        size(&self.sides[0]).max(size(&self.sides[1])).max(1) as u64
    }

    /// The first side's coordinates of the compared element with this number.
    pub(super) fn position(&self, offset: u64) -> Vec<u64> {
        self.sides[0].coordinates(unravel(offset, &self.shape).to_vec())
    }

    pub(super) fn compare(&self, context: &Context<'_>) -> Result<Option<Differences>> {
        if self.sides[0].space.is_null() || self.shape.contains(&0) {
            return Ok(None);
        }
        let (tiles, options) = (Tiles::new(self, context)?, context.options);
        let mut total = Tally::new(&self.shape, options.examples);
        let stopped = AtomicBool::new(false);
        let compare = |loaded: &mut [Loaded; 2], index: usize| {
            let mut tally = Tally::new(&self.shape, options.examples);
            if tiles.is_copy(index)? {
                return Ok(tally);
            }
            self.load(&tiles.get(index), loaded, &mut |tile, loaded| {
                let count = tile.1.iter().product::<u64>() as usize;
                self.scan(tile, 0..count, loaded, context, &mut tally)
            })?;
            Ok(tally)
        };
        let compared = parallel::pipeline(
            tiles.len(),
            tiles.are_small,
            Default::default,
            compare,
            |_, tally| {
                total.merge(tally);
                if options.stop_early && !total.is_empty() {
                    // Only an error ends a pipeline.
                    stopped.store(true, Ordering::Relaxed);
                    return Err(crate::invalid("stopped"));
                }
                Ok(())
            },
        );
        if !stopped.into_inner() {
            compared?;
        }
        Ok(total.finish(self))
    }

    /// Reads the arrays again, and hands `visit` the first `limit` differences in row-major order.
    pub(super) fn list(
        &self,
        context: &Context<'_>,
        found: &Differences,
        mut limit: u64,
        visit: &mut dyn FnMut(&Mismatch) -> std::io::Result<()>,
    ) -> Result<(), Failure> {
        let is_attribute = matches!(self.sides[0].data, Data::Attribute(_));
        let most = if is_attribute { u64::MAX } else { LISTED_BYTES / self.element_size() };
        let mut loaded = Default::default();
        for tile in rows(&self.shape, most).filter(|tile| found.map.touches(&self.shape, tile)) {
            self.load(&tile, &mut loaded, &mut |tile, loaded| {
                let count = tile.1.iter().product::<u64>() as usize;
                for first in (0..count).step_by(LISTED_ELEMENTS) {
                    let mut tally = Tally::new(&self.shape, limit.try_into().unwrap_or(usize::MAX));
                    self.scan(
                        tile,
                        first..count.min(first + LISTED_ELEMENTS),
                        loaded,
                        context,
                        &mut tally,
                    )?;
                    for mismatch in tally.finish(self).iter().flat_map(|found| &found.examples) {
                        visit(mismatch)?;
                        limit -= 1;
                    }
                    if limit == 0 {
                        break;
                    }
                }
                Ok::<_, Failure>(())
            })?;
            if limit == 0 {
                break;
            }
        }
        Ok(())
    }

    /// Loads a tile for `visit`: in parts, if its strings and sequences are too large.
    fn load<E: From<Error>>(
        &self,
        tile: &Tile,
        loaded: &mut [Loaded; 2],
        visit: &mut impl FnMut(&Tile, &[Loaded; 2]) -> Result<(), E>,
    ) -> Result<(), E> {
        let count = tile.1.iter().product();
        for (index, side) in self.sides.iter().enumerate() {
            let into = &mut loaded[index];
            match side.load(side.data.holder(), &side.selection(tile)?, count, into) {
                Ok(()) => {}
                Err(_) if into.heap.is_full() => {
                    return rows(&tile.1, count / 8).try_for_each(|(start, shape)| {
                        let start = start.iter().zip(&tile.0).map(|(a, b)| a + b).collect();
                        self.load(&(start, shape), loaded, visit)
                    });
                }
                Err(error) => return Err(error.into()),
            }
        }
        visit(tile, loaded)
    }

    fn scope<'a>(&'a self, loaded: &'a [Loaded; 2], context: &'a Context<'_>) -> Scope<'a> {
        Scope {
            arenas: loaded.each_ref().map(|side| &side.heap.arena),
            files: self.sides.each_ref().map(|side| side.data.holder().file()),
            targets: &context.targets,
        }
    }

    fn scan(
        &self,
        tile: &Tile,
        elements: std::ops::Range<usize>,
        loaded: &[Loaded; 2],
        context: &Context<'_>,
        tally: &mut Tally<'_>,
    ) -> Result<()> {
        let (scope, sizes) = (self.scope(loaded, context), self.plan.sizes);
        let mut sink = tally.in_tile(tile);
        for first in elements.clone().step_by(STRETCH) {
            let end = elements.end.min(first + STRETCH);
            let [a, b] = [0, 1].map(|s| &loaded[s].buffer[first * sizes[s]..end * sizes[s]]);
            if self.plan.is_bytewise && a == b {
                continue;
            }
            for (index, (a, b)) in
                (first..).zip(a.chunks_exact(sizes[0]).zip(b.chunks_exact(sizes[1])))
            {
                sink.index = index as u64;
                let compared = self.plan.compare([a, b], &scope, &mut sink);
                compared.map_err(|error| self.sides[0].data.holder().locate(error))?;
            }
        }
        Ok(())
    }

    /// Whether an element that is unwritten on both sides is sure to be equal.
    pub(super) fn fills_agree(
        &self,
        datasets: [&Dataset; 2],
        context: &Context<'_>,
    ) -> Result<bool> {
        let loaded = both([0, 1], |side| {
            let (mut loaded, fill) = (Loaded::default(), datasets[side].fill());
            match fill.fill.value() {
                Some([_, ..]) if fill.fill_time == FillTime::Never => return Ok(None),
                Some([_, ..]) => {
                    self.sides[side].load(
                        Holder::Fill(datasets[side]),
                        &Selection::All,
                        1,
                        &mut loaded,
                    )?;
                }
                _ => loaded.buffer = buffer::zeroed(self.plan.sizes[side] as u64)?,
            }
            Ok(Some(loaded))
        });
        // A fill value that cannot be read matters only if an element needs it.
        let Ok([Some(a), Some(b)]) = loaded else { return Ok(false) };
        let (loaded, mut differ) = ([a, b], false);
        let elements = loaded.each_ref().map(|side| &side.buffer[..]);
        self.plan.compare(elements, &self.scope(&loaded, context), &mut differ)?;
        Ok(!differ)
    }
}

/// Tiles of at most `most` elements that follow each other in row-major order.
fn rows(shape: &[u64], most: u64) -> Blocks {
    Blocks::new(shape, &Dims::from_elem(1, shape.len()), most)
}
