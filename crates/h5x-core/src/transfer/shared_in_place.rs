//! Collective writes to unfiltered storage that is allocated already.
//!
//! A rank writes its long runs itself. Short ones go to the owner of their block, which writes those
//! of all ranks at once.

use std::collections::BTreeMap;

use h5x_format::Selection;

use super::chunk_plan::Piece;
use super::contiguous::LONG_RUN;
use super::direct::{RunWriter, unallocated};
use super::parcel::Deliveries;
use super::scratch::Buffer;
use super::shares::{Grid, Part, Places, Shares};
use crate::Result;
use crate::collective::{Step, Team};
use crate::store::Store;

/// About the most bytes that a rank sends in one round.
const ROUND_SIZE: u64 = 4 << 20;
/// Up to so many ranks, one small write each costs less than sending it to an owner.
const FEW_RANKS: usize = 64;

impl Places<'_> {
    /// Writes this rank's `part`, with all others. If any rank needs a chunk that is missing, none
    /// writes, and the result is `false`.
    pub(crate) fn write(self, store: &Store, team: &Team, part: Part<'_>) -> Result<bool> {
        let block = self.block_shape();
        let (grid, whole) = (self.grid(&block), block.iter().product::<u64>());
        // The order of a list decides between two writes to one element, so its pieces go one way.
        let is_list = matches!(part.selection, Some(Selection::Points(it)) if it.len() > 1);
        let is_own = |_: &[u64], piece: &Piece<'_>| {
            let (count, span) = (piece.count(), piece.span());
            let is_one_write = count == span.end - span.start;
            let is_efficient = piece.typical_run() * grid.element_size >= LONG_RUN
                || (is_one_write && (count == whole || team.size() <= FEW_RANKS));
            is_efficient && !is_list
        };
        let plan = Shares::new(team, grid, part.selection, is_own).and_then(|shares| {
            let found = shares.batches.iter().map(|batch| self.find(grid, &batch.cells));
            Ok((found.collect::<Result<Vec<_>>>()?, shares))
        });
        let needs = plan.as_ref().map_or([0; 2], |(records, shares)| {
            [shares.rounds_needed(ROUND_SIZE), records.iter().any(|it| it.contains(&None)).into()]
        });
        let ((records, mut shares), [rounds, 0]) =
            team.accord.meet_with(Step::Write, plan, needs)?
        else {
            return Ok(false);
        };

        let sink = |address, bytes: &[u8]| store.write_own(address, bytes);
        let mut writer = RunWriter::new(&sink, part.source, grid.element_size);
        let written = shares.own.iter().try_for_each(|&spot| {
            let address = records[spot.batch][spot.position].ok_or_else(unallocated)?.address;
            shares.piece(spot).1.for_each_run(|run| writer.put(address.0, run))
        });
        // An owner reads around the pieces, and must find what others wrote there themselves.
        let mut written = written.and_then(|()| writer.finish()).and(team.settle());
        shares.schedule(rounds);
        for round in 0..rounds {
            let packed = written.and_then(|()| shares.pack_elements(round, part));
            written =
                shares.exchange(Step::Write, packed, |_, it| self.assemble(store, grid, &it))?;
        }
        team.accord.meet(Step::Write, written.and(team.settle())).map(|()| true)
    }

    fn assemble(
        self,
        store: &Store,
        grid: Grid<'_>,
        blocks: &BTreeMap<u64, Deliveries<'_>>,
    ) -> Result<()> {
        let records = self.find(grid, &grid.cells(blocks.keys().copied()))?;
        let (size, mut buffer) = (grid.element_size, Buffer::default());
        for (pieces, record) in blocks.values().zip(records) {
            let span = pieces.span();
            let address = record.ok_or_else(unallocated)?.address.plus(span.start * size);
            let bytes = buffer.get((span.end - span.start) * size)?;
            if !pieces.cover(span.end - span.start)? {
                store.read_into(address, bytes, "block of elements")?;
            }
            pieces.scatter(bytes, span.start, size)?;
            store.write_own(address.0, bytes)?;
        }
        Ok(())
    }
}
