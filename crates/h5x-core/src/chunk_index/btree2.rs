//! Chunks in a version 2 B-tree, for datasets with several unlimited dimensions.

use std::cmp::Ordering;

use h5x_format::btree2::{ChunkEntry, Parameters, TreeKind};
use h5x_format::{Address, ArrayElement, ChunkIndexKind, Dims};

use super::survey::{Ascending, Sink};
use super::{ChunkIndex, ChunkRecord, Visitor};
use crate::btree2::BTree;
use crate::survey::Survey;
use crate::{Error, Result};

struct ChunkTree<'a> {
    index: &'a ChunkIndex<'a>,
    address: Address,
    entry: ChunkEntry,
    chunk_size: u64,
}

fn kind(index: &ChunkIndex<'_>) -> TreeKind {
    if index.filtered { TreeKind::FilteredChunk } else { TreeKind::Chunk }
}

fn entry_layout(index: &ChunkIndex<'_>, size_width: Option<usize>) -> ChunkEntry {
    let chunk = ArrayElement { widths: index.store.widths(), size_width };
    ChunkEntry { chunk, rank: index.rank() }
}

impl<'a> ChunkTree<'a> {
    fn open(index: &'a ChunkIndex<'a>, address: Address) -> Result<(Self, BTree<'a>)> {
        let tree = BTree::open(index.store, address, kind(index))?;
        // Writers differ in the width of a filtered chunk's size, so the record's size decides.
        let others = entry_layout(index, Some(0)).size();
        let size_width = tree.record_size().saturating_sub(others).max(1);
        let entry = entry_layout(index, index.filtered.then_some(size_width));
        if entry.size() != tree.record_size() {
            return Err(tree.corrupt("its records do not suit the dataset's rank"));
        }
        Ok((Self { index, address, entry, chunk_size: index.chunk_size() }, tree))
    }

    #[inline]
    fn cell<'c>(&self, cells: &'c [u64], key: usize) -> &'c [u64] {
        &cells[key * self.entry.rank..][..self.entry.rank]
    }

    #[inline]
    fn compare(&self, cells: &[u64], key: usize, record: &[u8]) -> Ordering {
        self.cell(cells, key).iter().copied().cmp(self.entry.cell(record))
    }

    #[inline]
    fn decode(&self, record: &[u8]) -> Result<Option<ChunkRecord>> {
        let mut r = self.index.store.reader(record, "chunk record", self.address);
        Ok(self.entry.chunk.decode(&mut r, self.chunk_size)?)
    }
}

pub(super) fn lookup(
    index: &ChunkIndex<'_>,
    address: Address,
    cells: &[u64],
    records: &mut [Option<ChunkRecord>],
) -> Result<()> {
    let (chunks, tree) = ChunkTree::open(index, address)?;
    let compare = |key, record: &[u8]| Ok(chunks.compare(cells, key, record));
    tree.find(records.len(), compare, |key, record| {
        records[key] = chunks.decode(record)?;
        Ok(())
    })
}

pub(super) fn visit(index: &ChunkIndex<'_>, address: Address, visit: Visitor<'_>) -> Result<()> {
    let (chunks, tree) = ChunkTree::open(index, address)?;
    let mut cell = Dims::from_elem(0, index.rank());
    tree.visit(&mut |records| {
        records.chunks_exact(tree.record_size()).try_for_each(|record| {
            cell.iter_mut().zip(chunks.entry.cell(record)).for_each(|(at, stored)| *at = stored);
            chunks.decode(record)?.map_or(Ok(()), |chunk| visit(&cell, chunk))
        })
    })
}

/// The bytes of all chunks. If they are not filtered, their number is enough.
pub(super) fn stored_size(index: &ChunkIndex<'_>, address: Address) -> Result<u64> {
    let (chunks, tree) = ChunkTree::open(index, address)?;
    if !index.filtered {
        return Ok(tree.count().saturating_mul(chunks.chunk_size));
    }
    let mut total = 0u64;
    tree.visit(&mut |records| {
        for record in records.chunks_exact(tree.record_size()) {
            total = total.saturating_add(chunks.decode(record)?.map_or(0, |chunk| chunk.size));
        }
        Ok(())
    })?;
    Ok(total)
}

pub(super) fn survey(
    index: &ChunkIndex<'_>,
    address: Address,
    survey: &mut Survey,
    sink: Sink<'_>,
) -> Result<()> {
    let (chunks, tree) = ChunkTree::open(index, address)?;
    let mut order = Ascending::default();
    tree.survey(survey, &mut |survey, record| {
        let Some(record) = record else { return sink(survey, None) };
        let cell: Dims = chunks.entry.cell(record).collect();
        let chunk = if order.accept(&cell) {
            chunks.decode(record)
        } else {
            Err(tree.corrupt("its records are out of order"))
        };
        match survey.read(chunk) {
            Some(None) => {}
            chunk => sink(survey, chunk.flatten().map(|chunk| (&cell[..], chunk))),
        }
    });
    Ok(())
}

pub(super) fn apply(
    index: &ChunkIndex<'_>,
    cells: &[u64],
    records: &[Option<ChunkRecord>],
) -> Result<Address> {
    let address = index.layout.address.map_or_else(|| create(index), Ok)?;
    let (chunks, mut tree) = ChunkTree::open(index, address)?;
    if chunks.entry.chunk.size_width.is_some_and(|width| width < index.size_width()) {
        return Err(tree.corrupt("its field for a chunk's size is too narrow"));
    }
    tree.apply(
        records.len(),
        |key, record: &[u8]| Ok(chunks.compare(cells, key, record)),
        |key: usize, _: Option<&[u8]>, out: &mut Vec<u8>| {
            if let Some(record) = records[key] {
                chunks.entry.encode(&mut index.store.writer(out), record, chunks.cell(cells, key));
            }
            Ok(())
        },
    )?;
    Ok(address)
}

fn create(index: &ChunkIndex<'_>) -> Result<Address> {
    let ChunkIndexKind::BTree2 { node_size, split_percent, merge_percent } = index.layout.index
    else {
        return Err(Error::invalid("the dataset's chunks are not in a version 2 B-tree"));
    };
    let record_size = entry_layout(index, index.filtered.then(|| index.size_width())).size() as u16;
    let kind = kind(index);
    BTree::create(
        index.store,
        Parameters { kind, node_size, record_size, split_percent, merge_percent },
    )
}

pub(super) fn blocks(
    index: &ChunkIndex<'_>,
    address: Address,
    block: &mut dyn FnMut(Address, u64),
) -> Result<()> {
    BTree::open(index.store, address, kind(index))?.blocks(block)
}
