//! Keeps a dataset's chunks in line with its shape.

use std::collections::BTreeMap;

use h5x_format::{ChunkIndexKind, Dataspace, Dims, Selection};

use super::chunk_plan::for_each_batch;
use super::chunk_read::Tools;
use super::chunk_view::{CHUNKS_PER_BATCH, ChunkView};
use super::chunk_write::Slot;
use super::{ChunkWriter, Request};
use crate::chunk_index::ChunkRecord;
use crate::store::BlockKind;
use crate::{Result, buffer};

/// Where more cells than this lie along an edge, most are empty, and walking the index is faster.
const MOST_CELLS_LOOKED_UP: u64 = 1 << 20;

/// The part of `shape` from `start` on along `axis`.
pub(crate) fn beyond(shape: &[u64], axis: usize, start: u64) -> Selection {
    let (mut corner, mut size) = (Dims::from_elem(0, shape.len()), Dims::from_slice(shape));
    (corner[axis], size[axis]) = (start, shape[axis] - start);
    Selection::slab(&corner, &size)
}

impl ChunkView<'_> {
    /// At least those stored chunks that are at or beyond an edge of `kept` which differs in `new`.
    fn chunks_at_edges(self, kept: &[u64], new: &[u64]) -> Result<BTreeMap<Dims, ChunkRecord>> {
        let (shape, chunk) = (self.space.shape(), &self.layout.shape[..]);
        let moved = (0..shape.len()).filter(|&axis| shape[axis] != new[axis]);
        let starts: Vec<_> = moved.map(|axis| (axis, kept[axis] / chunk[axis])).collect();
        let cells_from = |&(axis, first): &(usize, u64)| {
            let along = |other: usize| {
                shape[other].div_ceil(chunk[other]) - if other == axis { first } else { 0 }
            };
            (0..shape.len()).map(along).fold(1, u64::saturating_mul)
        };
        let mut chunks = BTreeMap::new();
        if starts.iter().any(|start| cells_from(start) > MOST_CELLS_LOOKED_UP) {
            self.index().visit(&mut |cell, record| {
                if starts.iter().any(|&(axis, first)| cell[axis] >= first) {
                    chunks.insert(Dims::from_slice(cell), record);
                }
                Ok(())
            })?;
            return Ok(chunks);
        }
        for &(axis, first) in starts.iter().filter(|start| cells_from(start) > 0) {
            let edge = beyond(shape, axis, first * chunk[axis]);
            for_each_batch(
                Request::Selection(&edge),
                shape,
                chunk,
                CHUNKS_PER_BATCH,
                &mut |batch| {
                    let records = self.index().lookup(&batch.cells)?.into_iter().enumerate();
                    chunks.extend(records.filter_map(|(number, record)| {
                        Some((Dims::from_slice(batch.cell(number)), record?))
                    }));
                    Ok(())
                },
            )?;
        }
        Ok(chunks)
    }

    /// The decoded bytes of a stored chunk.
    pub(crate) fn loaded(
        self,
        cell: &[u64],
        record: ChunkRecord,
        tools: &mut Tools,
    ) -> Result<Vec<u8>> {
        let mut chunk = buffer::zeroed(self.chunk_size())?;
        self.load(cell, record, &mut chunk, tools).map(|()| chunk)
    }

    /// A chunk that holds the fill value.
    pub(super) fn blank(self) -> Result<Vec<u8>> {
        let mut chunk = buffer::zeroed(self.chunk_size())?;
        self.dataset.fill_zeroed(self.file, &mut chunk).map(|()| chunk)
    }
}

impl ChunkWriter<'_> {
    /// Stores a chunk of fill values wherever `selection` touches none.
    pub(crate) fn allocate(&mut self, selection: &Selection) -> Result<()> {
        self.fill_chunks(selection, false)
    }

    /// Allocates and fills the chunks that were added along `axis`, whose length was `old`.
    pub(crate) fn extend(&mut self, axis: usize, old: u64) -> Result<()> {
        let shape = Dims::from_slice(self.view().space.shape());
        if self.layout.index != ChunkIndexKind::Implicit {
            return self.allocate(&beyond(&shape, axis, old));
        }
        // All of them exist already, but libhdf5 fills each only when the dataset reaches it.
        match old.checked_next_multiple_of(self.layout.shape[axis]) {
            Some(start) if start < shape[axis] => {
                self.fill_chunks(&beyond(&shape, axis, start), true)
            }
            _ => Ok(()),
        }
    }

    fn fill_chunks(&mut self, selection: &Selection, overwrite: bool) -> Result<()> {
        let layout = self.layout.clone();
        let view = self.view_with(&layout);
        let (shape, size) = (view.space.shape(), view.chunk_size());
        if selection.count(shape) == 0 {
            return Ok(());
        }
        for_each_batch(
            Request::Selection(selection),
            shape,
            &layout.shape,
            self.chunks_per_batch(),
            &mut |batch| {
                let records = self.view().lookup(self.changes, &batch.cells)?;
                let due = (0..batch.len()).filter(|&number| overwrite || records[number].is_none());
                let slots: Vec<Slot<'_>> =
                    due.map(|number| (batch.cell(number), records[number])).collect();
                let dataset = view.dataset;
                let (store, value) = (&view.file.store, dataset.fill_value());
                let together = dataset.is_filled_together(view.file);
                if overwrite || !dataset.pipeline.is_empty() || (value.is_some() && !together) {
                    return self.store_chunks(&slots, || (), |(), _, emit| emit(&view.blank()?));
                }
                slots.into_iter().try_for_each(|slot| {
                    let address = match together {
                        true => store.allocate_unfilled(size, value.is_none())?,
                        false => store.allocate_zeroed(BlockKind::RawData, size)?,
                    };
                    self.record(slot, Some(ChunkRecord { address, size, filter_mask: 0 }))
                })
            },
        )?;
        view.file.store.fill_together(view.dataset.fill_value())
    }

    /// Brings finished chunks in line with a shape that was `old`: drops those now outside, blanks
    /// what was cut off others, and refilters those that became or stopped being edges.
    pub(crate) fn reshape(&mut self, old: &Dataspace) -> Result<()> {
        let layout = self.layout.clone();
        let after = self.view_with(&layout);
        let before = ChunkView { space: old, ..after };
        let (file, dataset, new) = (after.file, after.dataset, after.space.shape());
        let kept: Dims = old.shape().iter().zip(new).map(|(old, new)| *old.min(new)).collect();
        let chunks = before.chunks_at_edges(&kept, new)?;
        let mut rewritten = Vec::new();
        for (cell, &record) in &chunks {
            let remaining = after.elements_within(cell, &kept);
            if remaining == 0 && layout.index != ChunkIndexKind::Implicit {
                if dataset.indirect {
                    dataset.release_elements(
                        file,
                        &before.loaded(cell, record, &mut Tools::default())?,
                        None,
                    );
                }
                self.record((cell, Some(record)), None)?;
            } else if remaining < before.elements_within(cell, old.shape())
                || before.is_filtered(cell) != after.is_filtered(cell)
            {
                rewritten.push((&cell[..], record));
            }
        }
        let slots: Vec<Slot<'_>> =
            rewritten.iter().map(|&(cell, record)| (cell, Some(record))).collect();
        self.store_chunks(&slots, Tools::default, |tools, position, emit| {
            let (cell, record) = rewritten[position];
            let (stored, mut chunk) = (before.loaded(cell, record, tools)?, after.blank()?);
            let dims = cell.iter().zip(&layout.shape).zip(&kept);
            let inside: Dims =
                dims.map(|((cell, &dim), kept)| kept.saturating_sub(cell * dim).min(dim)).collect();
            let inside = Selection::slab(&Dims::from_elem(0, inside.len()), &inside);
            Request::Selection(&inside).for_each_run(&layout.shape, |run| {
                let place = run.bytes(after.element_size());
                dataset.replace_elements(file, &mut chunk[place.clone()], |elements| {
                    elements.copy_from_slice(&stored[place]);
                    Ok(())
                })
            })?;
            dataset.release_elements(file, &stored, Some(&chunk));
            emit(&chunk)
        })
    }
}
