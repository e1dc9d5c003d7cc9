//! Divides a collective write into what a rank stores itself, and what it sends to an owner.
//!
//! The dataset is a grid of *blocks*: its chunks, or equal parts of contiguous storage. A block that
//! ranks share has one owner, which every rank works out from the block's number.

use std::collections::BTreeMap;

use h5x_format::{Dims, Selection};

use super::chunk_plan::{Batch, Piece, for_each_batch};
use super::chunk_read::CHUNKS_PER_BATCH;
use super::parcel::{self, Deliveries};
use super::source::{Binding, Fetcher};
use super::{Provider, Request};
use crate::Result;
use crate::collective::{Step, Team};

/// What a piece counts for in a round, besides its elements.
const PIECE_WEIGHT: u64 = 256;

/// One rank's elements of a collective write, and where they go. There is at least one.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub selection: &'a Selection,
    pub(super) source: Binding<'a>,
}

impl<'a> Part<'a> {
    /// `provider` must not be serial, nor keep any background.
    pub(crate) fn provided<'p: 'a>(selection: &'a Selection, provider: &Provider<'p>) -> Self {
        Self { selection, source: provider.binding }
    }

    pub(crate) fn stored(
        selection: &'a Selection,
        elements: &'a [u8],
        element_size: usize,
    ) -> Self {
        Self { selection, source: Binding::Stored { elements, element_size } }
    }

    pub(crate) fn fetcher(self) -> Fetcher<'a> {
        self.source.fetcher()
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
    fn sides(&self) -> impl DoubleEndedIterator<Item = u64> {
        self.shape.iter().zip(self.block).map(|(dim, &size)| dim.div_ceil(size))
    }

    pub(super) fn number(&self, cell: &[u64]) -> u64 {
        self.sides().zip(cell).fold(0, |number, (side, at)| number * side + at)
    }

    pub(super) fn cell(&self, mut number: u64) -> Dims {
        let mut cell = Dims::new();
        for side in self.sides().rev() {
            cell.insert(0, number % side);
            number /= side;
        }
        cell
    }

    /// The cells of blocks, as an index takes them.
    pub(super) fn cells(&self, numbers: impl Iterator<Item = u64>) -> Vec<u64> {
        numbers.flat_map(|number| self.cell(number)).collect()
    }
}

/// Where a piece is among the batches of [`Shares`].
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub batch: usize,
    pub position: usize,
}

/// One rank's pieces.
pub(super) struct Shares<'a> {
    team: &'a Team,
    grid: Grid<'a>,
    pub source: Binding<'a>,
    pub batches: Vec<Batch<'a>>,
    /// Those that this rank stores itself.
    pub own: Vec<Spot>,
    /// The others, each with the number of its block. Those of a late round come first.
    shared: Vec<(u64, Spot)>,
    shared_weight: u64,
    rounds: u64,
    /// By owner. They are kept from round to round for the sake of their memory.
    parcels: BTreeMap<usize, Vec<u8>>,
}

impl<'a> Shares<'a> {
    /// Cuts `part` into pieces. `is_own` is asked about each, with its cell.
    pub(super) fn new(
        team: &'a Team,
        grid: Grid<'a>,
        part: Option<Part<'a>>,
        is_own: impl Fn(&[u64], &Piece<'_>) -> bool,
    ) -> Result<Self> {
        let source = part.unwrap_or(Part::stored(&Selection::All, &[], 1)).source;
        let (batches, own, shared, shared_weight, rounds, parcels) = Default::default();
        let mut shares =
            Self { team, grid, source, batches, own, shared, shared_weight, rounds, parcels };
        let Some(Part { selection, .. }) = part else { return Ok(shares) };
        let request = Request::Selection(selection);
        for_each_batch(request, grid.shape, grid.block, CHUNKS_PER_BATCH, &mut |batch| {
            for position in 0..batch.len() {
                let (cell, piece) = (batch.cell(position), batch.piece(position));
                let spot = Spot { batch: shares.batches.len(), position };
                if is_own(cell, &piece) {
                    shares.own.push(spot);
                } else {
                    shares.shared.push((grid.number(cell), spot));
                    shares.shared_weight += piece.count() * grid.element_size + PIECE_WEIGHT;
                }
            }
            shares.batches.push(batch.kept(grid.block));
            Ok(())
        })?;
        Ok(shares)
    }

    pub(super) fn piece(&self, spot: Spot) -> (&[u64], Piece<'_>) {
        let batch = &self.batches[spot.batch];
        (batch.cell(spot.position), batch.piece(spot.position))
    }

    /// How many rounds this rank needs to send about `budget` bytes in each.
    pub(super) fn rounds_needed(&self, budget: u64) -> u64 {
        self.shared_weight.div_ceil(budget)
    }

    /// Spreads the shared blocks over as many `rounds` as all ranks have agreed on.
    pub(super) fn schedule(&mut self, rounds: u64) {
        let size = self.team.size() as u64;
        self.rounds = rounds.max(1);
        // The sort is stable, so that of two writes to one element the later wins.
        self.shared.sort_by_key(|&(number, _)| std::cmp::Reverse(number / size % self.rounds));
    }

    /// Sends the pieces of a `round` to their owners, and lets `store` have those that this rank
    /// owns. It is collective, and fails on all ranks if `so_far` is a failure on one. The inner
    /// result is this rank's alone.
    pub(super) fn exchange<T>(
        &mut self,
        round: u64,
        so_far: Result<()>,
        store: impl FnOnce(&Self, BTreeMap<u64, Deliveries<'_>>) -> Result<T>,
    ) -> Result<Result<T>> {
        let (accord, rank) = (&self.team.accord, self.team.rank());
        let packed = so_far.and_then(|()| self.pack(round));
        accord.meet(Step::Write, packed)?;
        let parcels = self.parcels.iter().map(|(&owner, parcel)| (owner, &parcel[..]));
        let (mut parcels, messages): (Vec<_>, Vec<_>) =
            parcels.filter(|(_, parcel)| !parcel.is_empty()).partition(|&(to, _)| to == rank);
        let received = accord.sent(accord.link.exchange(&messages))?;
        parcels.extend(received.iter().map(|(sender, parcel)| (*sender, &parcel[..])));
        parcels.sort_unstable_by_key(|&(sender, _)| sender);
        Ok(store(self, parcel::unpack(parcels.into_iter().map(|(_, parcel)| parcel))))
    }

    fn pack(&mut self, round: u64) -> Result<()> {
        self.parcels.retain(|_, parcel| !parcel.is_empty());
        self.parcels.values_mut().for_each(Vec::clear);
        let (size, mut fetcher) = (self.team.size() as u64, self.source.fetcher());
        let later = self.shared.partition_point(|(number, _)| number / size % self.rounds > round);
        self.shared.drain(later..).try_for_each(|(number, Spot { batch, position })| {
            let parcel = self.parcels.entry(owner(number, size)).or_default();
            let piece = self.batches[batch].piece(position);
            parcel::pack(parcel, number, &piece, self.grid.element_size, &mut fetcher)
        })
    }
}

/// Each `size` blocks in a row go to different ranks. The first of them varies from row to row, so
/// that blocks at any regular distance are spread too.
fn owner(number: u64, size: u64) -> usize {
    let turn = (number / size).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let first = (u128::from(turn) * u128::from(size)) >> 64;
    ((number % size + first as u64) % size) as usize
}
