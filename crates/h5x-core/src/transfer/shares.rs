//! Divides a collective transfer into what a rank moves itself, and what goes through an owner.
//!
//! The dataset is a grid of *blocks*: its chunks, or equal parts of contiguous storage. A block that
//! ranks share has one owner, which every rank works out from the block's number.

use std::collections::BTreeMap;

use h5x_format::{Address, Dims, Selection};

use super::Request;
use super::chunk_plan::{Batch, Piece, for_each_batch, push_cell};
use super::chunk_view::{CHUNKS_PER_BATCH, ChunkView};
use super::parcel::{self, Deliveries};
use super::source::{Binding, Fetcher, Provider};
use crate::chunk_index::ChunkRecord;
use crate::collective::{Step, Team};
use crate::{Blocks, Result};

/// Contiguous storage is cut into blocks of at most this size.
const BLOCK_SIZE: u64 = 1 << 20;
/// What a piece counts for in a round, besides its elements.
const PIECE_WEIGHT: u64 = 256;

/// One rank's elements of a write, and where they go.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    /// `None` if it has no elements.
    pub selection: Option<&'a Selection>,
    pub(super) source: Binding<'a>,
}

impl<'a> Part<'a> {
    pub(crate) const EMPTY: Self =
        Self { selection: None, source: Binding::Stored { elements: &[], element_size: 1 } };

    /// What `provider` has, unless the elements are in `stored` form already. They must be if it is
    /// serial or keeps a background.
    pub(crate) fn new<'p: 'a>(
        selection: &'a Selection,
        provider: &Provider<'p>,
        stored: Option<&'a [u8]>,
        element_size: usize,
    ) -> Self {
        let stored = stored.map(|elements| Binding::Stored { elements, element_size });
        Self { selection: Some(selection), source: stored.unwrap_or(provider.binding) }
    }

    pub(crate) fn request(self) -> Request<'a> {
        self.selection.map_or(Request::Runs(&[]), Request::Selection)
    }

    pub(crate) fn fetcher(self) -> Fetcher<'a> {
        self.source.fetcher()
    }
}

/// Where a dataset's elements lie.
#[derive(Clone, Copy)]
pub(crate) enum Places<'a> {
    /// Contiguous storage, with its shape and the size of an element.
    Block(Address, &'a [u64], u64),
    Chunks(ChunkView<'a>),
}

impl<'a> Places<'a> {
    pub(super) fn block_shape(self) -> Dims {
        match self {
            Self::Chunks(view) => view.layout.shape.clone(),
            Self::Block(_, shape, size) => {
                let ones = Dims::from_elem(1, shape.len());
                let first = Blocks::new(shape, &ones, BLOCK_SIZE / size).next();
                first.map_or(ones, |(_, block)| block)
            }
        }
    }

    pub(super) fn grid(self, block: &'a [u64]) -> Grid<'a> {
        let (shape, element_size) = match self {
            Self::Chunks(view) => (view.space.shape(), view.element_size()),
            Self::Block(_, shape, size) => (shape, size),
        };
        Grid { shape, block, element_size }
    }

    /// Where the block at each of `cells` is stored. Only chunks have a size.
    pub(super) fn find(self, grid: Grid<'_>, cells: &[u64]) -> Result<Vec<Option<ChunkRecord>>> {
        let start = match self {
            Self::Chunks(view) => return view.index().lookup(cells),
            Self::Block(start, ..) => start,
        };
        let record = |cell: &[u64]| {
            let dims = cell.iter().zip(grid.block).zip(grid.shape);
            let first = dims.fold(0, |first, ((at, size), dim)| first * dim + at * size);
            let address = start.plus(first * grid.element_size);
            Some(ChunkRecord { address, size: 0, filter_mask: 0 })
        };
        Ok(cells.chunks_exact(grid.block.len()).map(record).collect())
    }
}

/// A dataset, cut into blocks.
#[derive(Clone, Copy)]
pub(super) struct Grid<'a> {
    pub shape: &'a [u64],
    pub block: &'a [u64],
    pub element_size: u64,
}

impl Grid<'_> {
    /// The number of blocks along each dimension.
    fn sides(&self) -> impl Iterator<Item = u64> {
        self.shape.iter().zip(self.block).map(|(dim, &size)| dim.div_ceil(size))
    }

    pub(super) fn number(&self, cell: &[u64]) -> u64 {
        self.sides().zip(cell).fold(0, |number, (side, at)| number * side + at)
    }

    pub(super) fn cell(&self, number: u64) -> Dims {
        self.cells([number].into_iter())[..].into()
    }

    /// The cells of blocks, as an index takes them.
    pub(super) fn cells(&self, numbers: impl Iterator<Item = u64>) -> Vec<u64> {
        let (sides, mut cells) = (self.sides().collect::<Dims>(), Vec::new());
        numbers.for_each(|number| push_cell(&mut cells, number, &sides));
        cells
    }
}

/// Where a piece is among the batches of [`Shares`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spot {
    pub batch: usize,
    pub position: usize,
}

/// One rank's pieces.
pub(super) struct Shares<'a> {
    team: &'a Team,
    element_size: u64,
    pub batches: Vec<Batch<'a>>,
    /// Those that this rank moves itself.
    pub own: Vec<Spot>,
    /// The others, each with the number of its block. Those of a late round come first.
    shared: Vec<(u64, Spot)>,
    shared_weight: u64,
    rounds: u64,
    /// By owner. They are kept from round to round for the sake of their memory.
    parcels: BTreeMap<usize, Vec<u8>>,
}

impl<'a> Shares<'a> {
    /// Cuts `selection`, which is not empty, into pieces. `is_own` gets each with its cell.
    pub(super) fn new(
        team: &'a Team,
        grid: Grid<'a>,
        selection: Option<&Selection>,
        is_own: impl Fn(&[u64], &Piece<'_>) -> bool,
    ) -> Result<Self> {
        let (batches, own, shared, shared_weight, rounds, parcels) = Default::default();
        let element_size = grid.element_size;
        let mut shares =
            Self { team, element_size, batches, own, shared, shared_weight, rounds, parcels };
        let Some(request) = selection.map(Request::Selection) else { return Ok(shares) };
        for_each_batch(request, grid.shape, grid.block, CHUNKS_PER_BATCH, &mut |batch| {
            for position in 0..batch.len() {
                let (cell, piece) = (batch.cell(position), batch.piece(position));
                let spot = Spot { batch: shares.batches.len(), position };
                if is_own(cell, &piece) {
                    shares.own.push(spot);
                } else {
                    shares.shared.push((grid.number(cell), spot));
                    shares.shared_weight += piece.count() * element_size + PIECE_WEIGHT;
                }
            }
            shares.batches.push(batch.part(0..batch.len()).for_chunks(grid.block));
            Ok(())
        })?;
        Ok(shares)
    }

    pub(super) fn piece(&self, spot: Spot) -> (&[u64], Piece<'_>) {
        let batch = &self.batches[spot.batch];
        (batch.cell(spot.position), batch.piece(spot.position))
    }

    /// How many rounds this rank needs to move about `budget` bytes in each.
    pub(super) fn rounds_needed(&self, budget: u64) -> u64 {
        self.shared_weight.div_ceil(budget).min(self.shared.len() as u64)
    }

    /// Spreads the shared blocks over as many `rounds` as all ranks have agreed on.
    pub(super) fn schedule(&mut self, rounds: u64) {
        let size = self.team.size() as u64;
        self.rounds = rounds.max(1);
        // The sort is stable, so that of two writes to one element the later wins.
        self.shared.sort_by_key(|&(number, _)| std::cmp::Reverse(number / size % self.rounds));
    }

    /// Describes each piece of a `round` in the parcel for its owner. `follow` is called after each,
    /// with that owner and parcel.
    pub(super) fn pack(
        &mut self,
        round: u64,
        mut follow: impl FnMut(usize, Spot, &Piece<'_>, &mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        self.parcels.retain(|_, parcel| !parcel.is_empty());
        self.parcels.values_mut().for_each(Vec::clear);
        let size = self.team.size() as u64;
        let later = self.shared.partition_point(|(number, _)| number / size % self.rounds > round);
        self.shared.drain(later..).try_for_each(|(number, spot)| {
            let (owner, piece) =
                (owner(number, size), self.batches[spot.batch].piece(spot.position));
            let parcel = self.parcels.entry(owner).or_default();
            parcel::describe(parcel, number, &piece);
            follow(owner, spot, &piece, parcel)
        })
    }

    /// Like [`Shares::pack`], with the elements of each piece.
    pub(super) fn pack_elements(&mut self, round: u64, part: Part<'_>) -> Result<()> {
        let (mut fetcher, size) = (part.fetcher(), self.element_size);
        self.pack(round, |_, _, piece, parcel| parcel::enclose(parcel, piece, size, &mut fetcher))
    }

    /// Sends what is packed, as [`swap`] does. `work` gets the pieces that this rank owns, by the
    /// number of their block.
    pub(super) fn exchange<T>(
        &self,
        step: Step,
        packed: Result<()>,
        work: impl FnOnce(&Self, BTreeMap<u64, Deliveries<'_>>) -> Result<T>,
    ) -> Result<Result<T>> {
        let enclosed_size = if step == Step::Write { self.element_size } else { 0 };
        let unpack =
            |parcels: &[(usize, &[u8])]| work(self, parcel::unpack(parcels, enclosed_size));
        swap(self.team, step, packed, &self.parcels, unpack)
    }
}

/// Sends each of `parcels` to its rank, and lets `work` have those for this one, by sender. It is
/// collective, and fails on all if `so_far` is a failure on one. The inner result is one rank's own.
pub(super) fn swap<T>(
    team: &Team,
    step: Step,
    so_far: Result<()>,
    parcels: &BTreeMap<usize, Vec<u8>>,
    work: impl FnOnce(&[(usize, &[u8])]) -> Result<T>,
) -> Result<Result<T>> {
    team.accord.meet(step, so_far)?;
    let parcels = parcels.iter().map(|(&to, parcel)| (to, &parcel[..]));
    let (mut parcels, messages): (Vec<_>, Vec<_>) =
        parcels.filter(|(_, parcel)| !parcel.is_empty()).partition(|&(to, _)| to == team.rank());
    let received = team.accord.sent(team.accord.link.exchange(&messages))?;
    parcels.extend(received.iter().map(|(sender, parcel)| (*sender, &parcel[..])));
    parcels.sort_unstable_by_key(|&(sender, _)| sender);
    Ok(work(&parcels))
}

/// Each `size` blocks in a row go to different ranks. The first of them varies from row to row, so
/// that blocks at any regular distance are spread too.
fn owner(number: u64, size: u64) -> usize {
    let turn = (number / size).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let first = (u128::from(turn) * u128::from(size)) >> 64;
    ((number % size + first as u64) % size) as usize
}
