//! Collective writes of chunks that get new space: filtered ones, and those with heap addresses.
//!
//! A chunk that one rank covers is filtered there, and any other by its owner. The ranks then tell
//! each other the sizes, all allocate the same space, and each stores its own chunks.

use std::collections::BTreeMap;

use h5x_format::Dims;

use super::chunk_read::Tools;
use super::chunk_view::ChunkView;
use super::direct::Gatherer;
use super::parcel::Deliveries;
use super::scratch::Buffer;
use super::shares::{Grid, Part, Places, Shares, Spot};
use super::{ChunkWriter, fill_with};
use crate::chunk_index::ChunkRecord;
use crate::collective::{Step, Team};
use crate::store::BlockKind;
use crate::{Error, Result, parallel};

/// About the most bytes that a rank sends in one round.
const ROUND_SIZE: u64 = 16 << 20;

/// A chunk that this rank is to filter.
enum Task<'a> {
    /// This rank covers it.
    Own(Spot),
    /// It is this rank's to assemble, over its old bytes and filter mask if those are needed.
    Shared { number: u64, pieces: &'a Deliveries<'a>, old: Option<(Vec<u8>, u32)> },
}

/// A chunk as it is to be stored.
struct Filtered {
    number: u64,
    bytes: Vec<u8>,
    mask: u32,
    is_covered: bool,
}

impl ChunkWriter<'_> {
    /// Writes this rank's `part`, with all others.
    pub(crate) fn write_together(&mut self, team: &Team, part: Part<'_>) -> Result<()> {
        let (shape, layout) = (self.space.shape(), self.layout.clone());
        let view = self.view_with(&layout);
        let grid = Places::Chunks(view).grid(&layout.shape);
        let is_distinct = part.request().is_distinct();
        let plan = self.dataset.pipeline.check_encodable().map_err(Into::into).and_then(|()| {
            Shares::new(team, grid, part.selection, |cell, piece| {
                is_distinct && piece.count() == view.elements_within(cell, shape)
            })
        });
        let per_round = self.chunks_per_batch().max(parallel::threads());
        let needs = plan.as_ref().map_or([0; 2], |shares| {
            [shares.rounds_needed(ROUND_SIZE), shares.own.len().div_ceil(per_round) as u64]
        });
        let (mut shares, [exchanges, own_rounds]) =
            team.accord.meet_with(Step::Write, plan, needs)?;

        let (rounds, own) = (exchanges.max(own_rounds), std::mem::take(&mut shares.own));
        let mut own = own.chunks(own.len().div_ceil(rounds.max(1) as usize).max(1));
        shares.schedule(rounds);
        let mut stored = Ok(());
        for round in 0..rounds {
            let own = own.next().unwrap_or_default();
            let filter = |shares: &Shares<'_>, blocks: BTreeMap<u64, Deliveries<'_>>| {
                self.filter(grid, shares, part, own, &blocks)
            };
            let filtered = match exchanges {
                0 => stored.and_then(|()| filter(&shares, BTreeMap::new())),
                _ => {
                    let packed = stored.and_then(|()| shares.pack_elements(round, part));
                    shares.exchange(Step::Write, packed, filter)?
                }
            };
            let chunks = team.accord.meet(Step::Write, filtered)?;
            let addresses = self.file.or_give_up(self.allocate_together(team, grid, &chunks))?;
            let sink = |address, bytes: &[u8]| self.file.store.write_own(address, bytes);
            let mut out = Gatherer::new(&sink);
            let mut placed = chunks.iter().zip(addresses).filter_map(|(it, at)| Some((it, at?)));
            stored = placed.try_for_each(|(chunk, address)| out.write(address, &chunk.bytes));
            // The index points to them already.
            stored = self.file.or_give_up(stored.and_then(|()| out.finish()).and(team.settle()));
        }
        team.accord.meet(Step::Write, stored)
    }

    /// Puts together and filters this rank's chunks of one round, on all its threads.
    fn filter(
        &self,
        grid: Grid<'_>,
        shares: &Shares<'_>,
        Part { source, .. }: Part<'_>,
        own: &[Spot],
        blocks: &BTreeMap<u64, Deliveries<'_>>,
    ) -> Result<Vec<Filtered>> {
        let view = self.view();
        let mut tasks: Vec<_> = own.iter().copied().map(Task::Own).collect();
        let records = view.lookup(self.changes, &grid.cells(blocks.keys().copied()))?;
        for ((&number, pieces), record) in blocks.iter().zip(records) {
            let inside = view.elements_within(&grid.cell(number), grid.shape);
            // Only this thread may read.
            let old = match record {
                Some(record) if !pieces.cover(inside)? => {
                    let bytes = self.file.store.read(record.address, record.size, "chunk")?;
                    Some((bytes.into(), record.filter_mask))
                }
                _ => None,
            };
            tasks.push(Task::Shared { number, pieces, old });
        }
        let parallel = view.filters_on_threads(tasks.len());
        let start = || (source.fetcher(), Buffer::default(), Tools::default());
        let chunks =
            parallel::map(tasks.len(), parallel, start, |(fetcher, buffer, tools), at| {
                let (cell, chunk) = match &tasks[at] {
                    &Task::Own(spot) => {
                        let (cell, piece) = shares.piece(spot);
                        (Dims::from_slice(cell), view.gathered(&piece, source, fetcher, buffer)?)
                    }
                    Task::Shared { number, pieces, old } => {
                        let (cell, chunk) = (grid.cell(*number), buffer.get(view.chunk_size())?);
                        view.start_from(&cell, old.as_ref(), chunk, tools)?;
                        pieces.scatter(chunk, 0, grid.element_size)?;
                        (cell, &*chunk)
                    }
                };
                let (mut bytes, mask) = view.filtered(&cell, chunk, tools)?;
                // A whole round is kept, and a filter has made room for the worst case.
                bytes.shrink_to_fit();
                let is_covered = matches!(tasks[at], Task::Own(_));
                Ok(Filtered { number: grid.number(&cell), bytes, mask, is_covered })
            })?;
        for chunk in &chunks {
            self.check_stored_size(&grid.cell(chunk.number), chunk.bytes.len() as u64)?;
        }
        Ok(chunks)
    }

    /// Finds space for the chunks of all ranks and records them. Returns the addresses of this
    /// rank's `chunks`, but none for one that another rank's replaces.
    fn allocate_together(
        &mut self,
        team: &Team,
        grid: Grid<'_>,
        chunks: &[Filtered],
    ) -> Result<Vec<Option<u64>>> {
        let entry = |it: &Filtered| {
            [it.number, it.bytes.len() as u64, u64::from(it.is_covered) << 32 | u64::from(it.mask)]
        };
        let lists = team.accord.gather_all(&chunks.iter().flat_map(entry).collect::<Vec<_>>())?;
        let first_own = lists[..team.rank()].iter().map(|list| list.len() / 3).sum::<usize>();
        let entries: Vec<[u64; 3]> =
            lists.iter().flat_map(|it| it.as_chunks().0).copied().collect();

        // Where selections overlap, a rank that covers the chunk counts as having written last.
        let mut winners: Vec<usize> = (0..entries.len()).rev().collect();
        winners.sort_by_key(|&at| (entries[at][0], entries[at][2] >> 32 == 0));
        winners.dedup_by_key(|at| entries[*at][0]);
        let cells = grid.cells(winners.iter().map(|&at| entries[at][0]));
        let old = self.view().lookup(self.changes, &cells)?;
        let mut slots: Vec<_> =
            winners.iter().zip(cells.chunks(grid.block.len()).zip(old)).collect();
        // Each rank's chunks lie together, and take one write.
        slots.sort_unstable_by_key(|&(&at, _)| at);
        let (store, mut addresses) = (&self.file.store, vec![None; chunks.len()]);
        for (&at, slot) in slots {
            let [_, size, mask] = entries[at];
            let address = store.allocate(BlockKind::RawData, size)?;
            self.record(slot, Some(ChunkRecord { address, size, filter_mask: mask as u32 }))?;
            if let Some(own) = at.checked_sub(first_own).and_then(|at| addresses.get_mut(at)) {
                *own = Some(address.0);
            }
        }
        store.reserve(team).map(|()| addresses)
    }
}

impl ChunkView<'_> {
    /// Fills `chunk` from its `old` stored bytes and filter mask, or else with the fill value.
    fn start_from(
        self,
        cell: &[u64],
        old: Option<&(Vec<u8>, u32)>,
        chunk: &mut [u8],
        tools: &mut Tools,
    ) -> Result<()> {
        match old {
            Some((stored, mask)) if self.is_filtered(cell) => {
                self.unfilter(cell, stored, *mask, chunk, tools)?
            }
            Some((stored, _)) if stored.len() == chunk.len() => chunk.copy_from_slice(stored),
            Some(_) => return Err(Error::corrupt("chunk", None, "its size is wrong")),
            None => fill_with(chunk, self.dataset.fill_value()),
        }
        Ok(())
    }
}
