//! Reads a fractal heap that may be damaged.

use std::iter::Peekable;

use bytes::Bytes;
use h5x_format::fractal_heap::{DirectBlock, Header, HeapId, IndirectBlock, Piece, Slot};
use h5x_format::free_space::FreeSpaceHeader;

use super::FractalHeap;
use crate::check::Severity;
use crate::fetch::Budget;
use crate::store::Store;
use crate::survey::Survey;
use crate::{Result, free_space_manager};

const NAME: &str = "fractal heap";

/// Takes the position of an ID, and its object.
type Visitor<'a> = &'a mut dyn FnMut(&mut Survey, usize, Bytes);

/// The offset and size of an object in a direct block, and the position of its ID.
type Managed = (u64, u64, usize);

struct Walk<'w> {
    heap: &'w FractalHeap,
    store: &'w Store,
    survey: &'w mut Survey,
    waiting: Peekable<std::slice::Iter<'w, Managed>>,
    budget: Budget,
    visit: Visitor<'w>,
}

impl FractalHeap {
    /// Verifies every block, and hands on those of the objects with `ids` that can be read.
    /// `is_whole` says that the heap is to have no others.
    pub(crate) fn survey(
        &self,
        store: &Store,
        survey: &mut Survey,
        (ids, is_whole): (&[&[u8]], bool),
        visit: Visitor<'_>,
    ) {
        if let Err(error) = survey.enter(Header::STRUCTURE, self.0.address) {
            return survey.lose(error);
        }
        survey.claim(Header::STRUCTURE, self.0.address, self.0.header_size);
        let (mut managed, mut budget) = (Vec::new(), self.budget(store));
        for (position, id) in ids.iter().enumerate() {
            if let Ok(HeapId::Managed { offset, size }) = self.decode_id(store, id) {
                managed.push((offset, size, position));
                continue;
            }
            let object = self.get(store, id).and_then(|object| {
                budget.spend(object.len() as u64, NAME, self.0.address).map(|()| object)
            });
            if let Some(object) = survey.read(object) {
                visit(survey, position, object);
            }
        }
        managed.sort_unstable();
        let Header { table, root, root_rows, .. } = *self.header();
        let waiting = managed.iter().peekable();
        let mut walk = Walk { heap: self, store, survey, waiting, budget, visit };
        if let Some(root) = root {
            let first = table.slot(0, 0);
            let size = if root_rows > 0 { table.span(root_rows) } else { first.size };
            walk.descend(Slot { rows: root_rows, size, ..first }, root);
        }
        walk.pass_over(u64::MAX);
        survey.aside(|survey| self.survey_huge(store, survey));
        self.survey_room(store, survey, &managed);
        if is_whole {
            self.check_counts(survey, managed.len() as u64, (ids.len() - managed.len()) as u64);
        }
    }

    /// Checks that no byte belongs to two objects, or to an object and to free space.
    fn survey_room(&self, store: &Store, survey: &mut Survey, managed: &[Managed]) {
        let mut parts: Vec<_> = managed.iter().map(|&(offset, size, _)| (offset, size)).collect();
        let claim = &mut |address, size| survey.claim(FreeSpaceHeader::STRUCTURE, address, size);
        let list = self.free_space_blocks(store, claim).and_then(|()| {
            self.free_space_header(store)?
                .map(|(_, it)| free_space_manager::list(store, &it))
                .transpose()
        });
        match survey.verify(list).map(|_| self.read_free_space(store)) {
            Some(Ok(free)) => parts.extend(free.by_size()),
            // Prereleases of HDF5 1.8 laid out the list differently, and only a writer reads it.
            Some(Err(error)) => survey.record(Severity::Warning, error, false),
            None => {}
        }
        parts.sort_unstable();
        if !parts.is_sorted_by(|a, b| a.0.saturating_add(a.1) <= b.0) {
            survey.damage(NAME, self.0.address, "an object overlaps another, or free space");
        }
    }

    fn check_counts(&self, survey: &mut Survey, managed: u64, others: u64) {
        let (header, address) = (self.header(), self.0.address);
        let counted = (header.managed_count, header.huge.count.saturating_add(header.tiny.count));
        if counted.0 < managed || counted.1 < others {
            survey.damage(NAME, address, "it counts fewer objects than its index has");
        } else if counted != (managed, others) {
            let message = format!("the {NAME} at address {address} has objects that no index has");
            survey.remark(Severity::Waste, message);
        }
    }
}

impl Walk<'_> {
    fn descend(&mut self, slot: Slot, piece: Piece) {
        self.pass_over(slot.start);
        let read = if slot.rows == 0 { self.direct(slot, piece) } else { self.table(slot, piece) };
        if self.survey.read(read).is_none() {
            while self.next_in(slot).is_some() {}
        }
    }

    fn next_in(&mut self, slot: Slot) -> Option<Managed> {
        self.waiting.next_if(|object| object.0 < slot.start.saturating_add(slot.size)).copied()
    }

    /// Gives up on the objects before `offset`, which no block has held.
    fn pass_over(&mut self, offset: u64) {
        while self.waiting.next_if(|object| object.0 < offset).is_some() {
            self.survey.lose(self.heap.corrupt("an offset is in no block"));
        }
    }

    fn table(&mut self, slot: Slot, piece: Piece) -> Result<()> {
        let block = self.heap.indirect(self.store, (piece.address, slot.rows), slot.start)?;
        let size = self.heap.table_size(self.store, slot.rows);
        self.survey.claim(IndirectBlock::STRUCTURE, piece.address, size);
        for (entry, child) in block.entries.iter().enumerate() {
            if let Some(child) = *child {
                self.descend(self.heap.header().table.slot(slot.start, entry), child);
            }
        }
        Ok(())
    }

    fn direct(&mut self, slot: Slot, piece: Piece) -> Result<()> {
        let block = self.heap.verified_block(self.store, slot, piece)?;
        self.survey.claim(DirectBlock::STRUCTURE, piece.address, piece.stored_size);
        let mut last = None;
        while let Some((offset, size, position)) = self.next_in(slot) {
            let object = match last.replace(offset) {
                Some(last) if last == offset => Err(self.heap.corrupt("an object has two users")),
                _ => self.heap.object(self.store, &block, offset, size),
            };
            let object =
                object.and_then(|it| self.budget.spend(size, NAME, piece.address).map(|()| it));
            if let Some(object) = self.survey.read(object) {
                (self.visit)(self.survey, position, block.bytes.slice_ref(object));
            }
        }
        Ok(())
    }
}
