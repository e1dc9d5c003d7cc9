//! One index of shared messages as it is stored: a list or a B-tree, and a heap.

use bytes::Bytes;
use h5x_format::Address;
use h5x_format::btree2::{Parameters, TreeKind};
use h5x_format::fractal_heap::{DoublingTable, Header};
use h5x_format::shared_table::{IndexHeader, Record, SharedIndexOptions};

use super::pending::Pending;
use crate::btree2::BTree;
use crate::heap::fractal::FractalHeap;
use crate::store::{BlockKind, Store};
use crate::{Error, Result};

pub(super) const STRUCTURE: &str = "shared message index";

pub(super) struct Index {
    pub header: IndexHeader,
    pending: Option<Box<Pending>>,
}

/// What an index is to be stored as.
enum Form<'a> {
    List(Vec<Record>),
    Tree(BTree<'a>),
}

impl Index {
    pub(super) fn new(header: IndexHeader) -> Self {
        Self { header, pending: None }
    }

    pub(super) fn tree(&self) -> Option<Address> {
        self.header.index.filter(|_| self.header.is_btree)
    }

    /// The address and size of the list's block.
    pub(super) fn list(&self, store: &Store) -> Option<(Address, u64)> {
        let size = Record::list_size(self.header.options.list_max, store.widths());
        self.header.index.filter(|_| !self.header.is_btree).map(|address| (address, size))
    }

    pub(super) fn get(&self, store: &Store, id: [u8; 8]) -> Result<Bytes> {
        match (&self.pending, self.header.heap) {
            (Some(pending), _) => pending.heap.get(store, &id),
            (None, Some(heap)) => FractalHeap::open(store, heap)?.get(store, &id),
            (None, None) => Err(missing()),
        }
    }

    pub(super) fn changes(&mut self, store: &Store) -> Result<&mut Pending> {
        let pending = match self.pending.take() {
            Some(pending) => pending,
            None => {
                let list = self.read_list(store)?;
                let empty = Header::new(DoublingTable::for_messages(store.widths()), 8, None);
                let heap =
                    self.header.heap.map_or_else(|| FractalHeap::create(store, &empty), Ok)?;
                Box::new(Pending::new(store, heap, self.tree(), list)?)
            }
        };
        Ok(self.pending.insert(pending))
    }

    pub(super) fn read_list(&self, store: &Store) -> Result<Vec<Record>> {
        let Some((address, size)) = self.list(store) else { return Ok(Vec::new()) };
        let bytes = store.read_up_to(address, size, Record::LIST)?;
        Ok(Record::decode_list(
            &mut store.reader(&bytes, Record::LIST, address),
            self.header.count,
        )?)
    }

    pub(super) fn flush(&mut self, store: &Store) -> Result<()> {
        let Some(pending) = self.pending.take() else { return Ok(()) };
        let (options, form) = (self.header.options, self.settle(store, &pending)?);
        pending.heap.finish(store)?;
        if let Some((address, size)) = self.list(store) {
            store.free(address, size)?;
        }
        let (is_btree, index, count) = match form {
            Form::Tree(tree) => (true, tree.address(), tree.count()),
            Form::List(records) if records.is_empty() => {
                self.header = IndexHeader::empty(options);
                let heap = FractalHeap::open(store, pending.heap_address)?;
                return store.free_all(|block| heap.blocks(store, block));
            }
            // A list moves, since its count is in the table.
            Form::List(records) => {
                let list = store.encode(|w| Record::encode_list(w, &records, options.list_max));
                (false, store.add(BlockKind::BTree, &list)?, records.len() as u64)
            }
        };
        let (index, heap) = (Some(index), Some(pending.heap_address));
        self.header = IndexHeader { options, is_btree, count: count as u16, index, heap };
        Ok(())
    }

    /// Updates, creates or deletes the B-tree, as the number of messages calls for.
    fn settle<'s>(&self, store: &'s Store, pending: &Pending) -> Result<Form<'s>> {
        let SharedIndexOptions { list_max, btree_min, .. } = self.header.options;
        let address = match pending.tree {
            Some(address) => address,
            None if pending.count <= list_max.into() => return Ok(Form::List(pending.list())),
            None => {
                let record_size = Record::size(store.widths());
                BTree::create(store, Parameters::standard(TreeKind::SharedMessage, record_size))?
            }
        };
        let mut tree = open_tree(store, address)?;
        pending.apply(store, &mut tree)?;
        if tree.count() >= btree_min.max(1).into() || tree.count() > list_max.into() {
            return Ok(Form::Tree(tree));
        }
        let (records, size) = (tree.records()?, tree.record_size());
        tree.delete()?;
        records
            .chunks_exact(size)
            .map(|record| decode(store, record))
            .collect::<Result<_>>()
            .map(Form::List)
    }

    #[cfg(test)]
    pub(super) fn blocks(&self, store: &Store, block: &mut dyn FnMut(Address, u64)) -> Result<()> {
        self.list(store).into_iter().for_each(|(address, size)| block(address, size));
        self.tree().map_or(Ok(()), |tree| open_tree(store, tree)?.blocks(block))?;
        self.header.heap.map_or(Ok(()), |heap| FractalHeap::open(store, heap)?.blocks(store, block))
    }
}

pub(super) fn open_tree(store: &Store, address: Address) -> Result<BTree<'_>> {
    BTree::open_sized(store, address, TreeKind::SharedMessage, Record::size(store.widths()))
}

pub(super) fn decode(store: &Store, record: &[u8]) -> Result<Record> {
    Ok(Record::decode(&mut store.reader(record, STRUCTURE, None))?)
}

pub(super) fn missing() -> Error {
    Error::corrupt(STRUCTURE, None, "it lacks a message that an object shares")
}
