//! Chooses the boxes in which two arrays are read, and leaves out those that cannot differ.

use std::collections::BTreeMap;

use h5x_core::filters::Pipeline;
use h5x_core::format::{ChunkedLayout, Dims, Layout};
use h5x_core::{Blocks, ChunkRecord, Dataset, Result, parallel};

use super::both;
use super::objects::Context;
use super::pairs::earlier;
use super::tally::{ravel, unravel};
use super::values::{Data, Values};

/// Two tiles of this size stay in the processor's cache until they are compared.
const TILE_SIZE: u64 = 256 << 10;
/// The most that one side's tiles take together, unless a single chunk is larger.
const TILE_BUDGET: u64 = 48 << 20;
/// The lists of more chunks than this would take too much memory.
const MAX_LISTED_CHUNKS: usize = 1 << 20;

/// The start and shape of a box.
pub(super) type Tile = (Dims, Dims);

pub(super) struct Tiles<'a> {
    shape: &'a [u64],
    tile: Dims,
    /// The number of tiles along each dimension.
    grid: Dims,
    /// The numbers of the tiles that have stored chunks, unless all are read.
    chosen: Option<Vec<(u64, Twins)>>,
    /// The datasets, if equal stored chunks hold equal values.
    encoded_alike: Option<[&'a Dataset; 2]>,
    /// Whether each thread may hold one.
    pub(super) are_small: bool,
}

/// The stored chunks of a dataset, by the offset of their first element.
type Stored = Vec<(u64, ChunkRecord)>;

/// A tile's chunks, if both sides have each in the same size.
type Twins = Option<Vec<[ChunkRecord; 2]>>;

impl<'a> Tiles<'a> {
    pub(super) fn new(values: &'a Values, context: &Context<'_>) -> Result<Self> {
        let (shape, size) = (&values.shape[..], values.element_size());
        let whole = values.sides.each_ref().map(|side| match &side.data {
            Data::Dataset(dataset) if side.subset.is_none() => Some(dataset),
            _ => None,
        });
        let layouts = whole.map(|dataset| match dataset?.layout() {
            Layout::Chunked(layout) => Some(layout),
            _ => None,
        });
        let units = layouts.each_ref().map(|layout| match layout {
            Some(layout) => shape.iter().zip(&layout.shape).map(|(a, b)| *a.min(b)).collect(),
            None => Dims::from_elem(1, shape.len()),
        });
        let tile = match values.sides[0].data {
            Data::Attribute(_) => None,
            Data::Dataset(_) => {
                let is_filtered = whole.iter().flatten().any(|d| !d.filters().filters.is_empty());
                let chunk = units.iter().map(|unit| volume(unit)).max().filter(|_| is_filtered);
                let unit = common_unit(shape, &units, (TILE_BUDGET / size).max(chunk.unwrap_or(1)));
                Blocks::new(shape, &unit, TILE_SIZE / size).next()
            }
        };
        let tile = tile.map_or_else(|| shape.into(), |(_, tile)| tile);
        let grid = shape.iter().zip(&tile).map(|(dim, &tile)| dim.div_ceil(tile)).collect();
        let are_small =
            volume(&tile).saturating_mul(size) <= TILE_BUDGET / parallel::threads() as u64;
        let mut tiles = Self { shape, tile, grid, chosen: None, encoded_alike: None, are_small };
        if let [Some(a), Some(b)] = whole
            && (layouts[0].is_some() || tiles.len() > 1)
            && let [Some(first), Some(second)] = both([a, b], |dataset| stored(dataset, shape))?
        {
            let lists = [first, second];
            let is_complete = |side: usize| {
                let cells = shape.iter().zip(&units[side]).map(|(dim, &unit)| dim.div_ceil(unit));
                lists[side].len() as u64 == cells.product::<u64>()
            };
            if is_complete(0) || is_complete(1) || values.fills_agree([a, b], context)? {
                if let [Some(x), Some(y)] = &layouts {
                    tiles.encoded_alike = encode_alike([a, b], [x, y]).then_some([a, b]);
                }
                tiles.choose(lists, &units);
            }
        }
        Ok(tiles)
    }

    /// Keeps only the tiles that these chunks touch.
    fn choose(&mut self, lists: [Stored; 2], units: &[Dims; 2]) {
        let mut chosen = BTreeMap::<u64, Twins>::new();
        let mut lists = lists.map(|list| list.into_iter().peekable());
        while let Some((offset, present)) = earlier(lists.each_mut().map(|l| l.peek().map(|c| c.0)))
        {
            let records = [0, 1].map(|side| lists[side].next_if(|_| present[side]).map(|c| c.1));
            let start = unravel(offset, self.shape);
            if let ([Some(a), Some(b)], Some(_)) = (records, self.encoded_alike)
                && (a.size, a.filter_mask) == (b.size, b.filter_mask)
            {
                for tile in self.touched(&start, &units[0]) {
                    chosen
                        .entry(tile)
                        .or_insert(Some(Vec::new()))
                        .iter_mut()
                        .for_each(|twins| twins.push([a, b]));
                }
                continue;
            }
            for (unit, _) in units.iter().zip(present).filter(|(_, is_present)| *is_present) {
                chosen.extend(self.touched(&start, unit).map(|tile| (tile, None)));
            }
        }
        self.chosen = Some(chosen.into_iter().collect());
    }

    /// The numbers of the tiles that a chunk lies in.
    fn touched(&self, start: &[u64], chunk: &[u64]) -> impl Iterator<Item = u64> {
        let first: Dims = start.iter().zip(&self.tile).map(|(at, tile)| at / tile).collect();
        let reach = |axis: usize| {
            let end = start[axis].saturating_add(chunk[axis]).min(self.shape[axis]);
            end.div_ceil(self.tile[axis]) - first[axis]
        };
        let reach: Dims = (0..start.len()).map(reach).collect();
        Blocks::new(&reach, &Dims::from_elem(1, reach.len()), 1)
            .map(move |(step, _)| ravel(step.iter().zip(&first).map(|(a, b)| a + b), &self.grid))
    }

    /// Whether the tile is equal because its stored bytes are.
    pub(super) fn is_copy(&self, index: usize) -> Result<bool> {
        let twins = self.chosen.as_ref().and_then(|all| all[index].1.as_ref());
        let Some((twins, datasets)) = twins.zip(self.encoded_alike) else { return Ok(false) };
        for records in twins {
            let [a, b] = both([0, 1], |side| datasets[side].read_stored_chunk(records[side]))?;
            if a != b {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn len(&self) -> usize {
        self.chosen.as_ref().map_or(volume(&self.grid) as usize, Vec::len)
    }

    pub(super) fn get(&self, index: usize) -> Tile {
        let cell =
            unravel(self.chosen.as_ref().map_or(index as u64, |all| all[index].0), &self.grid);
        let start: Dims = cell.iter().zip(&self.tile).map(|(cell, tile)| cell * tile).collect();
        let shape =
            (0..start.len()).map(|axis| self.tile[axis].min(self.shape[axis] - start[axis]));
        (start.clone(), shape.collect())
    }
}

fn volume(shape: &[u64]) -> u64 {
    shape.iter().product()
}

/// A box of at most `most` elements that cuts through few chunks of either side.
fn common_unit(shape: &[u64], [a, b]: &[Dims; 2], most: u64) -> Dims {
    let axes = || 0..shape.len();
    let multiple = |axis: usize| {
        let (mut divisor, mut rest) = (a[axis], b[axis]);
        while rest > 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        (a[axis] / divisor).saturating_mul(b[axis]).min(shape[axis])
    };
    let mut unit: Dims = axes().map(multiple).collect();
    while volume(&unit) > most {
        // Cut where it holds the most chunks of the side with the larger ones, then of the other.
        let room = |&axis: &usize| {
            (
                unit[axis] / a[axis].max(b[axis]) / 2,
                unit[axis] / a[axis].min(b[axis]),
                shape.len() - axis,
            )
        };
        let Some(axis) = axes().filter(|&axis| unit[axis] > 1).max_by_key(room) else { break };
        let (half, larger) = (unit[axis].div_ceil(2), a[axis].max(b[axis]));
        unit[axis] = if half > larger { half - half % larger } else { half };
    }
    unit
}

/// `None` unless the dataset has nothing stored, or a list of chunks of moderate length.
fn stored(dataset: &Dataset, shape: &[u64]) -> Result<Option<Stored>> {
    let mut list = Vec::new();
    match dataset.layout() {
        Layout::Contiguous { address: None, .. } if dataset.external_files().is_empty() => {}
        Layout::Chunked(_) => dataset.visit_chunks(|start, record| {
            if list.len() <= MAX_LISTED_CHUNKS && start.iter().zip(shape).all(|(at, dim)| at < dim)
            {
                list.push((ravel(start.iter().copied(), shape), record));
            }
            Ok(())
        })?,
        _ => return Ok(None),
    }
    list.sort_unstable_by_key(|chunk| chunk.0);
    let is_sound = list.is_sorted_by(|a, b| a.0 < b.0);
    Ok((is_sound && list.len() <= MAX_LISTED_CHUNKS).then_some(list))
}

/// Whether there is decoding to spare, and equal stored chunks hold equal values.
fn encode_alike([a, b]: [&Dataset; 2], [x, y]: [&ChunkedLayout; 2]) -> bool {
    let filters = [a, b].map(|d| d.filters().filters.iter().map(|f| (f.id, &f.parameters)));
    let [first, second] = filters;
    a.datatype() == b.datatype()
        && !a.datatype().is_indirect()
        && (&x.shape, x.unfiltered_edges) == (&y.shape, y.unfiltered_edges)
        && !a.filters().filters.is_empty()
        && first.eq(second)
        // Data that nothing here could decode is unreadable, not equal.
        && Pipeline::new(a.filters()).check_decodable().is_ok()
}
