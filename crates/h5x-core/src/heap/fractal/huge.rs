//! Objects too large for a direct block, and the B-tree that lists them.

use std::collections::BTreeMap;

use bytes::Bytes;
use h5x_format::Address;
use h5x_format::btree2::{HugeObject, Parameters};
use h5x_format::fractal_heap::{Header, HeapId};

use super::FractalHeap;
use crate::btree2::BTree;
use crate::store::{BlockKind, Store};
use crate::survey::Survey;
use crate::{Error, ErrorKind, Result};

const STRUCTURE: &str = "huge heap object";

impl FractalHeap {
    fn huge_tree<'s>(&self, store: &'s Store, address: Address) -> Result<BTree<'s>> {
        let kind = self.header().huge_kind(store.widths());
        BTree::open_sized(store, address, kind, HugeObject::size(kind, store.widths()))
    }

    fn decode_huge(&self, store: &Store, record: &[u8]) -> Result<HugeObject> {
        let mut r = store.reader(record, STRUCTURE, self.0.address);
        Ok(HugeObject::decode(&mut r, self.header().huge_kind(store.widths()))?)
    }

    pub(super) fn find_huge(&self, store: &Store, key: u64) -> Result<HugeObject> {
        let mut object = None;
        if let Some(address) = self.header().huge_index {
            let compare = |_, record: &[u8]| Ok(key.cmp(&self.decode_huge(store, record)?.key));
            self.huge_tree(store, address)?.find(1, compare, |_, record| {
                object = Some(self.decode_huge(store, record)?);
                Ok(())
            })?;
        }
        object.ok_or_else(|| self.corrupt("a huge object is missing"))
    }

    pub(super) fn read_huge(&self, store: &Store, object: HugeObject) -> Result<Bytes> {
        self.read_piece(store, object.piece, object.size, STRUCTURE).map(Bytes::from)
    }

    /// Verifies the tree of huge objects, which may be damaged.
    pub(super) fn survey_huge(&self, store: &Store, survey: &mut Survey) {
        let Some(address) = self.header().huge_index else { return };
        let Some(tree) = survey.read(self.huge_tree(store, address)) else { return };
        let mut last = None;
        tree.survey(survey, &mut |survey, record| {
            let Some(object) = record.and_then(|it| survey.read(self.decode_huge(store, it)))
            else {
                return;
            };
            survey.claim(STRUCTURE, object.piece.address, object.piece.stored_size);
            if last.replace(object.key) >= Some(object.key) {
                survey.lose(tree.corrupt("its records are out of order"));
            }
        });
    }

    pub(super) fn huge_blocks(
        &self,
        store: &Store,
        block: &mut dyn FnMut(Address, u64),
    ) -> Result<()> {
        let Some(address) = self.header().huge_index else { return Ok(()) };
        let tree = self.huge_tree(store, address)?;
        for record in tree.records()?.chunks_exact(tree.record_size()) {
            let piece = self.decode_huge(store, record)?.piece;
            block(piece.address, piece.stored_size);
        }
        tree.blocks(block)
    }
}

/// The changes to a heap's huge objects, by key: each object, and whether it stays.
#[derive(Default)]
pub(super) struct HugeChanges(BTreeMap<u64, (HugeObject, bool)>);

impl HugeChanges {
    pub(super) fn find(&self, store: &Store, heap: &FractalHeap, key: u64) -> Result<HugeObject> {
        self.0.get(&key).map_or_else(|| heap.find_huge(store, key), |&(object, _)| Ok(object))
    }

    pub(super) fn insert(
        &mut self,
        store: &Store,
        heap: &FractalHeap,
        header: &mut Header,
        bytes: &[u8],
    ) -> Result<HeapId<'static>> {
        let numbered = header.huge_kind(store.widths()).numbers_objects();
        let max_number = HeapId::max_number(header, store.widths());
        if numbered && (header.numbers_wrapped || header.last_huge_number >= max_number) {
            let message = "a heap has run out of numbers for huge objects";
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        let piece = heap.write_piece(store, BlockKind::RawData, bytes)?;
        header.last_huge_number += u64::from(numbered);
        let key = if numbered { header.last_huge_number } else { piece.address.0 };
        let object = HugeObject { piece, size: bytes.len() as u64, key };
        self.0.insert(key, (object, true));
        header.huge.add(object.size);
        Ok(if numbered { HeapId::Numbered(key) } else { HeapId::Located(object) })
    }

    pub(super) fn remove(
        &mut self,
        store: &Store,
        heap: &FractalHeap,
        header: &mut Header,
        key: u64,
    ) -> Result<()> {
        let object = self.find(store, heap, key)?;
        self.0.insert(key, (object, false));
        header.huge.remove(object.size);
        Ok(())
    }

    /// Updates the tree, and frees the objects that were removed.
    pub(super) fn finish(
        self,
        store: &Store,
        heap: &FractalHeap,
        header: &mut Header,
    ) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let kind = header.huge_kind(store.widths());
        let parameters = Parameters::standard(kind, HugeObject::size(kind, store.widths()));
        let address = header.huge_index.map_or_else(|| BTree::create(store, parameters), Ok)?;
        let changes: Vec<_> = self.0.into_values().collect();
        let mut tree = heap.huge_tree(store, address)?;
        tree.apply(
            changes.len(),
            |key: usize, record: &[u8]| {
                Ok(changes[key].0.key.cmp(&heap.decode_huge(store, record)?.key))
            },
            |key: usize, _: Option<&[u8]>, out: &mut Vec<u8>| {
                if let (object, true) = changes[key] {
                    object.encode(&mut store.writer(out), kind);
                }
                Ok(())
            },
        )?;
        header.huge_index = Some(address);
        if tree.count() == 0 {
            (header.huge_index, header.last_huge_number, header.numbers_wrapped) = (None, 0, false);
            tree.delete()?;
        }
        let mut removed = changes.iter().filter(|(_, stays)| !stays);
        removed.try_for_each(|(object, _)| {
            store.free_as(BlockKind::RawData, object.piece.address, object.piece.stored_size)
        })
    }
}
