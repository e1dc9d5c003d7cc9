//! Collective writes to unfiltered storage that is allocated already.
//!
//! A rank writes its long runs itself. Short ones go to the owner of their block, which writes those
//! of all ranks at once.

use std::collections::BTreeMap;

use h5x_format::{Address, Dims};

use super::chunk_plan::Piece;
use super::chunk_read::ChunkView;
use super::contiguous::LONG_RUN;
use super::direct::{RunWriter, unallocated};
use super::parcel::Deliveries;
use super::scratch::Buffer;
use super::shares::{Grid, Part, Shares};
use crate::collective::{Step, Team};
use crate::store::Store;
use crate::{Blocks, Result};

/// Contiguous storage is cut into blocks of at most this size.
const BLOCK_SIZE: u64 = 1 << 20;
/// About the most bytes that a rank sends in one round.
const ROUND_SIZE: u64 = 4 << 20;
/// Up to so many ranks, one small write each costs less than sending it to an owner.
const FEW_RANKS: usize = 64;

/// Storage whose elements are changed where they lie.
#[derive(Clone, Copy)]
pub(crate) enum Places<'a> {
    /// Contiguous storage, with its shape and the size of an element.
    Block(Option<Address>, &'a [u64], u64),
    Chunks(ChunkView<'a>),
}

impl Places<'_> {
    /// The address of the block at each of `cells`, or `None` if any is not allocated.
    fn find(self, grid: Grid<'_>, cells: &[u64]) -> Result<Option<Vec<u64>>> {
        Ok(match self {
            Self::Chunks(view) => {
                view.index().lookup(cells)?.iter().map(|it| it.map(|it| it.address.0)).collect()
            }
            Self::Block(address, ..) => {
                let address_of = |cell: &[u64]| {
                    let dims = cell.iter().zip(grid.block).zip(grid.shape);
                    let first = dims.fold(0, |first, ((at, size), dim)| first * dim + at * size);
                    Some(address?.0 + first * grid.element_size)
                };
                cells.chunks_exact(grid.block.len()).map(address_of).collect()
            }
        })
    }

    /// Writes this rank's `part`, with all others. If any rank needs storage that is missing, none
    /// writes, and the result is `false`.
    pub(crate) fn write(self, store: &Store, team: &Team, part: Option<Part<'_>>) -> Result<bool> {
        let (shape, block, element_size) = match self {
            Self::Chunks(view) => {
                (view.space.shape(), view.layout.shape.clone(), view.element_size())
            }
            Self::Block(_, shape, size) => {
                let ones = Dims::from_elem(1, shape.len());
                let first = Blocks::new(shape, &ones, BLOCK_SIZE / size).next();
                (shape, first.map_or(ones, |(_, block)| block), size)
            }
        };
        let grid = Grid { shape, block: &block, element_size };
        let whole: u64 = block.iter().product();
        let is_own = |_: &[u64], piece: &Piece<'_>| {
            let (count, span) = (piece.count(), piece.span());
            let is_one_write = count == span.end - span.start;
            piece.typical_run() * element_size >= LONG_RUN
                || (is_one_write && (count == whole || team.size() <= FEW_RANKS))
        };
        // The order of a list decides between two writes to one element, so its pieces go one way.
        let is_listed =
            part.is_some_and(|it| matches!(it.selection, h5x_format::Selection::Points(_)));
        let is_short = part.is_some_and(|it| it.selection.count(shape) == 1);
        let plan = Shares::new(team, grid, part, |cell, piece| {
            (!is_listed || is_short) && is_own(cell, piece)
        })
        .and_then(|shares| {
            let found = shares.batches.iter().map(|batch| self.find(grid, &batch.cells));
            Ok((found.collect::<Result<Option<Vec<_>>>>()?, shares))
        });
        let needs = plan.as_ref().map_or([0; 2], |(addresses, shares)| {
            [shares.rounds_needed(ROUND_SIZE), addresses.is_none().into()]
        });
        let ((addresses, mut shares), [rounds, missing]) =
            team.accord.meet_with(Step::Write, plan, needs)?;
        let Some(addresses) = addresses.filter(|_| missing == 0) else { return Ok(false) };

        let sink = |address, bytes: &[u8]| store.write_own(address, bytes);
        let mut writer = RunWriter::new(&sink, shares.source, element_size);
        let written = shares.own.iter().try_for_each(|&spot| {
            let address = addresses[spot.batch][spot.position];
            shares.piece(spot).1.for_each_run(|run| writer.put(address, run))
        });
        let mut written = written.and_then(|()| writer.finish());
        shares.schedule(rounds);
        for round in 0..rounds {
            // An owner reads around the pieces, and must find what others wrote there themselves.
            let so_far = written.and_then(|()| team.settle());
            written =
                shares.exchange(round, so_far, |_, blocks| self.assemble(store, grid, &blocks))?;
        }
        team.accord.meet(Step::Write, written.and_then(|()| team.settle())).map(|()| true)
    }

    fn assemble(
        self,
        store: &Store,
        grid: Grid<'_>,
        blocks: &BTreeMap<u64, Deliveries<'_>>,
    ) -> Result<()> {
        let addresses = self.find(grid, &grid.cells(blocks.keys().copied()))?;
        let (size, mut buffer) = (grid.element_size, Buffer::default());
        for (pieces, address) in blocks.values().zip(addresses.ok_or_else(unallocated)?) {
            let span = pieces.span();
            let (address, count) = (address + span.start * size, span.end - span.start);
            let bytes = buffer.get(count * size)?;
            if !pieces.cover(count)? {
                store.read_into(Address(address), bytes, "block of elements")?;
            }
            pieces.scatter(bytes, span.start, size)?;
            store.write_own(address, bytes)?;
        }
        Ok(())
    }
}
