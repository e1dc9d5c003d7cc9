//! Collective reads, in which a block that several ranks want parts of is read and decoded once.
//!
//! A rank asks the owner of such a block for its piece. An owner that would save no work, or would
//! have to hold many copies, does not answer, and the rank then reads that piece itself.

use std::collections::BTreeMap;

use h5x_format::{Address, Selection};
use parking_lot::Mutex;

use super::chunk_plan::Piece;
use super::chunk_read::Tools;
use super::contiguous::{self, Block, LONG_RUN, MAX_GAP};
use super::memory::copy_run;
use super::parcel::{self, Deliveries};
use super::scratch::Buffer;
use super::shares::{Grid, Places, Shares, Spot, swap};
use super::{ChunkChanges, Receiver, Request, Run};
use crate::collective::{Step, Team};
use crate::store::Store;
use crate::{Result, buffer, parallel};

/// About the most bytes that a rank asks for in one round.
const ROUND_SIZE: u64 = 4 << 20;
/// Reading over the gaps between short runs is cheaper than asking, unless it takes this many times
/// the bytes that are wanted.
const MOST_WASTE: u64 = 4;
/// An answer starts with the number of its question.
const TICKET_SIZE: usize = 8;

/// A block that this rank reads for others.
struct Errand<'a> {
    cell: h5x_format::Dims,
    questions: &'a Deliveries<'a>,
    /// The offset of the first element that is read.
    first: u64,
    stored: Vec<u8>,
    /// `None` unless the stored bytes have passed through filters.
    filter_mask: Option<u32>,
    /// Where the answer to each question goes.
    answers: Mutex<Vec<&'a mut [u8]>>,
}

impl Places<'_> {
    /// Reads what this rank has `wanted`, with all others.
    pub(crate) fn read(
        self,
        store: &Store,
        team: &Team,
        mut wanted: Option<(&Selection, &mut Receiver<'_>)>,
    ) -> Result<()> {
        let block = self.block_shape();
        let (grid, selection) = (self.grid(&block), wanted.as_ref().map(|it| it.0));
        let is_own = |cell: &[u64], piece: &Piece<'_>| match self {
            _ if team.size() == 1 => true,
            Self::Chunks(view) if view.is_filtered(cell) => {
                2 * piece.count() > view.elements_within(cell, grid.shape)
            }
            _ => {
                let span = piece.span().end - piece.span().start;
                piece.typical_run() * grid.element_size >= LONG_RUN
                    || span * grid.element_size <= MAX_GAP
                    || span <= MOST_WASTE * piece.count()
            }
        };
        let plan = Shares::new(team, grid, selection, is_own);
        let needs = plan.as_ref().map_or(0, |shares| shares.rounds_needed(ROUND_SIZE));
        let (mut shares, [rounds]) = team.accord.meet_with(Step::Read, plan, [needs])?;

        shares.schedule(rounds);
        let (mut so_far, mut answers, mut is_helped) = (Ok(()), BTreeMap::new(), false);
        for round in 0..rounds {
            let mut asked = BTreeMap::<usize, Vec<Option<Spot>>>::new();
            let packed = so_far.and_then(|()| {
                shares.pack(round, |owner, spot, _, _| {
                    asked.entry(owner).or_default().push(Some(spot));
                    Ok(())
                })
            });
            let served = shares.exchange(Step::Read, packed, |_, blocks| {
                self.answer(store, grid, &blocks, &mut answers)
            })?;
            so_far = swap(team, Step::Read, served, &answers, |answers| {
                let Some((_, receiver)) = &mut wanted else { return Ok(()) };
                is_helped |= !answers.is_empty();
                answers.iter().try_for_each(|&(owner, answers)| {
                    let asked = asked.get_mut(&owner).map_or(&mut [][..], |it| it);
                    deliver(&shares, grid, asked, answers, receiver)
                })
            })?;
            shares.own.extend(asked.into_values().flatten().flatten());
        }
        let read = so_far.and_then(|()| match wanted {
            Some((selection, receiver)) if !is_helped => {
                self.read_alone(store, selection, receiver)
            }
            Some((_, receiver)) => self.read_own(store, grid, shares, receiver),
            None => Ok(()),
        });
        team.accord.meet(Step::Read, read)
    }

    fn read_alone(self, store: &Store, all: &Selection, receiver: &mut Receiver<'_>) -> Result<()> {
        let request = Request::Selection(all);
        match self {
            Self::Chunks(view) => view.read(&ChunkChanges::default(), request, receiver),
            Self::Block(address, shape, size) => {
                let block = Block { store, address, in_commit: false };
                contiguous::read(&block, shape, size, request, receiver)
            }
        }
    }

    /// Reads the pieces that no owner has sent.
    fn read_own(
        self,
        store: &Store,
        grid: Grid<'_>,
        mut shares: Shares<'_>,
        receiver: &mut Receiver<'_>,
    ) -> Result<()> {
        shares.own.sort_unstable();
        let most = if let Self::Chunks(view) = self { view.chunks_per_batch() } else { usize::MAX };
        for spots in shares.own.chunk_by(|a, b| a.batch == b.batch).flat_map(|it| it.chunks(most)) {
            let batch = shares.batches[spots[0].batch].part(spots.iter().map(|it| it.position));
            if let Self::Chunks(view) = self {
                view.read_batch(&ChunkChanges::default(), &batch, &Default::default(), receiver)?;
                continue;
            }
            let records = self.find(grid, &batch.cells)?;
            receiver.run(
                batch.len(),
                || 0,
                false,
                |worker, buffer, at| {
                    let address = records[at].map_or(Address::NOWHERE, |record| record.address);
                    let block = Block { store, address, in_commit: false };
                    contiguous::read_piece(
                        &block,
                        grid.element_size,
                        &batch.piece(at),
                        worker,
                        buffer,
                    )
                },
            )?;
        }
        Ok(())
    }

    /// Makes the `answers` to those questions about `blocks` that are worth it, by rank.
    fn answer(
        self,
        store: &Store,
        grid: Grid<'_>,
        blocks: &BTreeMap<u64, Deliveries<'_>>,
        answers: &mut BTreeMap<usize, Vec<u8>>,
    ) -> Result<()> {
        let (size, whole) = (grid.element_size, grid.block.iter().product::<u64>());
        let records = self.find(grid, &grid.cells(blocks.keys().copied()))?;
        let mut errands = Vec::new();
        let mut sizes = BTreeMap::<usize, usize>::new();
        for ((&number, questions), record) in blocks.iter().zip(records) {
            let is_worth_it = questions.has_several_senders() && questions.count() <= 2 * whole;
            let Some(record) = record.filter(|_| is_worth_it) else { continue };
            let (cell, span) = (grid.cell(number), questions.span());
            let is_filtered = matches!(self, Self::Chunks(view) if view.is_filtered(&cell));
            let (first, stored) = match is_filtered {
                true => (0, record.size),
                false => (span.start, (span.end - span.start) * size),
            };
            let address = record.address.plus(first * size);
            store.check(address, stored, "chunk")?;
            let mut stored = buffer::zeroed(stored)?;
            store.read_into(address, &mut stored, "chunk")?;
            for question in questions.iter() {
                *sizes.entry(question.sender).or_default() +=
                    TICKET_SIZE + (question.piece().count() * size) as usize;
            }
            let (filter_mask, answers) =
                (is_filtered.then_some(record.filter_mask), Mutex::default());
            errands.push(Errand { cell, questions, first, stored, filter_mask, answers });
        }

        answers.retain(|rank, _| sizes.contains_key(rank));
        sizes.into_iter().for_each(|(rank, size)| answers.entry(rank).or_default().resize(size, 0));
        let mut room: BTreeMap<_, _> =
            answers.iter_mut().map(|(at, it)| (*at, &mut it[..])).collect();
        for errand in &mut errands {
            errand.answers.get_mut().extend(errand.questions.iter().filter_map(|question| {
                let room = room.get_mut(&question.sender)?;
                room.split_off_mut(..TICKET_SIZE)?.copy_from_slice(&question.ticket.to_ne_bytes());
                room.split_off_mut(..(question.piece().count() * size) as usize)
            }));
        }
        let parallel = matches!(self, Self::Chunks(view) if view.filters_on_threads(errands.len()));
        parallel::for_each(
            errands.len(),
            parallel,
            <(Buffer, Tools)>::default,
            |(buffer, tools), at| {
                let Errand { cell, questions, first, stored, filter_mask, answers } = &errands[at];
                let mut elements = &stored[..];
                if let (Self::Chunks(view), Some(mask)) = (self, filter_mask) {
                    let chunk = buffer.get(view.chunk_size())?;
                    view.unfilter(cell, stored, *mask, chunk, tools)?;
                    elements = chunk;
                }
                questions.iter().zip(&mut *answers.lock()).try_for_each(|(question, answer)| {
                    let mut answer = &mut answer[..];
                    question.piece().for_each_run(|run| {
                        let run = &elements[Run { offset: run.offset - first, ..run }.bytes(size)];
                        copy_run(run, answer.split_off_mut(..run.len()).unwrap_or_default());
                        Ok(())
                    })
                })
            },
        )
    }
}

/// Hands one owner's `answers` to `receiver`, and takes their pieces out of those `asked` for.
fn deliver(
    shares: &Shares<'_>,
    grid: Grid<'_>,
    asked: &mut [Option<Spot>],
    mut answers: &[u8],
    receiver: &mut Receiver<'_>,
) -> Result<()> {
    receiver.run_alone(|worker| {
        while let Some([ticket]) = parcel::take_words(&mut answers)
            && let Some(spot) = asked.get_mut(ticket as usize).and_then(Option::take)
        {
            shares.piece(spot).1.for_each_stretch(|index, length| {
                let elements = answers.split_off(..(length * grid.element_size) as usize);
                worker.put(index, length, elements.unwrap_or_default())
            })?;
        }
        Ok(())
    })
}
