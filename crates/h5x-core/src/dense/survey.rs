//! Reads dense storage that may be damaged.

use std::collections::HashSet;

use bytes::Bytes;
use h5x_format::btree2::{DenseRecord, TreeKind};
use h5x_format::{Address, DenseStorage};

use super::{Dense, Entries, hash, shared_id};
use crate::btree2::BTree;
use crate::check::Severity;
use crate::store::Store;
use crate::survey::Survey;
use crate::{Result, printable};

const NAME_INDEX: &str = "name index";
const ORDER_INDEX: &str = "creation order index";

/// Takes an entry's record and message, and returns its place in the order of creation.
type Visitor<'a> = &'a mut dyn FnMut(&mut Survey, DenseRecord<'_>, Bytes) -> Option<u64>;

/// The records of an index that can be read.
#[derive(Default)]
struct Surviving {
    bytes: Vec<u8>,
    record_size: usize,
    is_whole: bool,
}

impl Surviving {
    fn of(store: &Store, survey: &mut Survey, address: Address, kind: TreeKind) -> Self {
        let Some(tree) = survey.read(BTree::open(store, address, kind)) else {
            return Self::default();
        };
        let (bytes, is_whole) = tree.surviving_records(survey);
        Self { bytes, record_size: tree.record_size(), is_whole }
    }

    fn decode<E: Entries>(
        &self,
        dense: &Dense<'_, E>,
        kind: TreeKind,
    ) -> Result<Vec<DenseRecord<'_>>> {
        self.bytes.chunks_exact(self.record_size.max(1)).map(|r| dense.record(r, kind)).collect()
    }
}

/// What tells one entry from another in both indexes.
fn identity<'r>(record: &DenseRecord<'r>) -> (&'r [u8], bool) {
    (record.id, shared_id(*record).is_some())
}

/// Verifies the heap and the indexes, and hands on each entry that either index leads to.
pub(super) fn survey<E: Entries>(
    store: &Store,
    storage: DenseStorage,
    entries: E,
    survey: &mut Survey,
    visit: Visitor<'_>,
) -> Result<()> {
    let dense = Dense::open(store, storage, entries)?;
    let by_order = storage.order_index.map_or_else(Surviving::default, |index| {
        survey.aside(|survey| Surviving::of(store, survey, index, E::BY_ORDER))
    });
    let read_names =
        |survey: &mut Survey| Surviving::of(store, survey, storage.name_index, E::BY_NAME);
    let by_name = if by_order.is_whole { survey.aside(read_names) } else { read_names(survey) };
    let ordered = by_order.decode(&dense, E::BY_ORDER)?;
    let mut records = by_name.decode(&dense, E::BY_NAME)?;
    let named = records.len();
    if !by_name.is_whole {
        let known: HashSet<_> = records.iter().map(identity).collect();
        records.extend(ordered.iter().filter(|record| !known.contains(&identity(record))));
    }

    let mut places = Vec::new();
    // The names of entries whose hash is not theirs alone.
    let mut colliding = Vec::new();
    let mut take = |survey: &mut Survey, position: usize, message: Bytes| {
        let record = records[position];
        if let Some(name) = E::name(&mut dense.reader(&message)).ok().filter(|_| position < named) {
            if hash(name) != record.hash {
                let detail = format!("the hash of \"{}\" is wrong", printable(name));
                survey.damage(NAME_INDEX, storage.name_index, detail);
            }
            let around = &records[position.saturating_sub(1)..named.min(position + 2)];
            if around.iter().filter(|other| other.hash == record.hash).count() > 1 {
                colliding.push((position, record.hash, name.to_vec()));
            }
        }
        let place = visit(survey, record, message);
        places.extend(place.filter(|_| by_order.is_whole).map(|at| (at, identity(&record))));
    };
    let (shared, own): (Vec<_>, Vec<_>) =
        (0..records.len()).partition(|&position| identity(&records[position]).1);
    let ids: Vec<_> = own.iter().map(|&position| records[position].id).collect();
    dense.heap.survey(store, survey, (&ids, by_name.is_whole), &mut |survey, at, message| {
        take(survey, own[at], message);
    });
    let mut seen = HashSet::new();
    for position in shared.into_iter().filter(|&position| seen.insert(records[position].id)) {
        if let Some(message) = survey.read(dense.message(records[position])) {
            take(survey, position, message);
        }
    }

    colliding.sort_unstable();
    if !records[..named].is_sorted_by_key(|record| record.hash) {
        survey.damage(NAME_INDEX, storage.name_index, "its records are out of order");
    } else if !colliding.is_sorted_by(|a, b| (a.1, &a.2) <= (b.1, &b.2)) {
        let message = format!(
            "the {NAME_INDEX} at address {} has names of one hash out of order, so libhdf5 may miss one",
            storage.name_index
        );
        survey.remark(Severity::Warning, message);
    }
    if !ordered.is_sorted_by(|a, b| a.order < b.order) {
        survey.damage(ORDER_INDEX, storage.order_index, "its records are out of order");
    } else if by_name.is_whole && by_order.is_whole && places.len() == named {
        places.sort_unstable();
        if !ordered.iter().map(|record| (record.order, identity(record))).eq(places) {
            survey.damage(ORDER_INDEX, storage.order_index, "it disagrees with the name index");
        }
    }
    Ok(())
}
