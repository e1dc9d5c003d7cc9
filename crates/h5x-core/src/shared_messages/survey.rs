//! Reads a table of shared messages that may be damaged.

use bytes::Bytes;
use h5x_format::shared_table::{IndexHeader, Location, Record, SharedIndexOptions};
use h5x_format::{Address, MessageKind};

use super::SharedMessages;
use super::index::{Index, STRUCTURE, decode, missing, open_tree};
use super::pending::in_header;
use crate::Result;
use crate::heap::fractal::FractalHeap;
use crate::store::Store;
use crate::survey::Survey;

/// A message that an index lists.
pub(crate) struct Listed {
    pub kind: MessageKind,
    pub hash: u32,
    pub body: Bytes,
    pub location: Location,
    pub index: Address,
}

impl SharedMessages {
    /// Verifies each index and its heap, and returns the messages that can be read.
    pub(crate) fn survey(&self, store: &Store, survey: &mut Survey) -> Vec<Listed> {
        let mut listed = Vec::new();
        if let Some(address) = self.address {
            let size = IndexHeader::table_size(self.indexes.len(), store.widths());
            survey.claim(IndexHeader::TABLE, address, size);
        }
        for (_, index) in &self.indexes {
            let walked = index.read().survey(store, survey, &mut listed);
            survey.read(walked);
        }
        listed
    }
}

impl Index {
    fn survey(&self, store: &Store, survey: &mut Survey, listed: &mut Vec<Listed>) -> Result<()> {
        let Some(index) = self.header.index else { return Ok(()) };
        let records = self.survey_records(store, survey);
        let (records, is_whole) = survey.read(records).unwrap_or_default();
        let mut take = |survey: &mut Survey, record: &Record, body: Bytes| {
            // A record does not say which of the index's kinds its message is of, but its hash does.
            let kind = (0..u16::BITS as u16).map(MessageKind).find(|&kind| {
                SharedIndexOptions::bit(kind) & self.header.options.kinds != 0
                    && Record::hash_of(kind, &body) == record.hash
            });
            let Record { hash, location } = *record;
            match kind {
                Some(kind) => listed.push(Listed { kind, hash, body, location, index }),
                None => survey.damage(STRUCTURE, index, "a message's hash is wrong"),
            }
        };
        let (mut in_heap, mut ids) = (Vec::new(), Vec::new());
        for record in &records {
            match &record.location {
                Location::Heap { id, .. } => {
                    in_heap.push(record);
                    ids.push(&id[..]);
                }
                &Location::Header { kind, position, address } => {
                    if let Some(body) = survey.verify(in_header(store, address, kind, position)) {
                        take(survey, record, body);
                    }
                }
            }
        }
        let heap = FractalHeap::open(store, self.header.heap.ok_or_else(missing)?)?;
        heap.survey(store, survey, (&ids, is_whole), &mut |survey, position, body| {
            take(survey, in_heap[position], body);
        });
        Ok(())
    }

    /// The records that can be read, and whether those are all.
    fn survey_records(&self, store: &Store, survey: &mut Survey) -> Result<(Vec<Record>, bool)> {
        if let Some((address, size)) = self.list(store) {
            survey.claim(Record::LIST, address, size);
        }
        let Some(address) = self.tree() else { return Ok((self.read_list(store)?, true)) };
        let tree = open_tree(store, address)?;
        let (bytes, is_whole) = tree.surviving_records(survey);
        let records = bytes.chunks_exact(tree.record_size()).map(|record| decode(store, record));
        let records = records.collect::<Result<Vec<_>>>()?;
        if !records.is_sorted_by_key(|record| record.hash) {
            survey.damage(STRUCTURE, address, "its records are out of order");
        }
        if tree.count() as u16 != self.header.count {
            survey.damage(STRUCTURE, address, "the table miscounts its messages");
        }
        Ok((records, is_whole))
    }
}
