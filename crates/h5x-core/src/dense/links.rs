//! A group's dense links.

use h5x_format::btree2::{DenseRecord, TreeKind};
use h5x_format::fractal_heap::{DoublingTable, Header};
use h5x_format::{
    Address, CreationOrder, DenseStorage, FilterPipeline, Link, MessageBody, MessageKind, Reader,
};

use super::batch::Batch;
use super::{Dense, Entries};
use crate::Result;
use crate::change::LinkChange;
use crate::shared_messages::SharedMessages;
use crate::store::Store;
use crate::survey::Survey;

const ID_SIZE: u16 = 7;

pub(super) struct Links;

impl Entries for Links {
    const MESSAGE: MessageKind = MessageKind::LINK;
    const BY_NAME: TreeKind = TreeKind::LinkName;
    const BY_ORDER: TreeKind = TreeKind::LinkOrder;

    fn name<'m>(r: &mut Reader<'m>) -> h5x_format::Result<&'m [u8]> {
        Link::decode_name(r)
    }

    fn order(dense: &Dense<'_, Self>, record: DenseRecord<'_>) -> Result<u64> {
        let link = Link::decode(&mut dense.reader(&dense.message(record)?))?;
        Ok(link.creation_order.unwrap_or(0))
    }

    fn shared(&self) -> Option<&SharedMessages> {
        None
    }
}

/// Stores an empty set of links, whose heap passes through `filters`.
pub(crate) fn create(
    store: &Store,
    order: CreationOrder,
    filters: Option<&FilterPipeline>,
) -> Result<DenseStorage> {
    let filters = filters.filter(|pipeline| !pipeline.filters.is_empty()).cloned();
    let heap = Header::new(DoublingTable::for_links(store.widths()), ID_SIZE, filters);
    super::create::<Links>(store, &heap, order)
}

pub(crate) fn count(store: &Store, storage: DenseStorage) -> Result<u64> {
    super::count::<Links>(store, storage)
}

pub(crate) fn find(store: &Store, storage: DenseStorage, name: &[u8]) -> Result<Option<Link>> {
    let dense = Dense::open(store, storage, Links)?;
    let Some((message, ())) = dense.find(name, |_| ())? else { return Ok(None) };
    Ok(Some(Link::decode(&mut dense.reader(&message))?))
}

/// Visits every link, in the heap's order: that of their names, if one batch stored them.
pub(crate) fn visit(
    store: &Store,
    storage: DenseStorage,
    visit: &mut dyn FnMut(Link) -> Result<()>,
) -> Result<()> {
    let dense = Dense::open(store, storage, Links)?;
    let names = dense.names()?;
    let records = names.records()?;
    let records = records.chunks_exact(names.record_size());
    let ids = records.map(|record| Ok((0, dense.record(record, Links::BY_NAME)?.id)));
    dense
        .heap
        .get_many(store, ids, |_, _, message| visit(Link::decode(&mut dense.reader(message))?))
}

pub(crate) fn apply(
    store: &Store,
    storage: DenseStorage,
    changes: &[LinkChange<'_>],
) -> Result<()> {
    let dense = Dense::open(store, storage, Links)?;
    let (mut batch, mut message) = (Batch::new(&dense, changes.len())?, Vec::with_capacity(64));
    for &LinkChange { name, link } in changes {
        let Some(link) = link else {
            batch.remove(name);
            continue;
        };
        message.clear();
        link.encode(&mut store.writer(&mut message));
        batch.set(name, link.creation_order.unwrap_or(0), &message)?;
    }
    batch.finish()
}

/// Lists every block of the heap and the indexes.
pub(crate) fn blocks(
    store: &Store,
    storage: DenseStorage,
    block: &mut dyn FnMut(Address, u64),
) -> Result<()> {
    super::blocks::<Links>(store, storage, block)
}

/// Verifies the heap and the indexes, and returns the links that can be read.
pub(crate) fn survey(
    store: &Store,
    storage: DenseStorage,
    survey: &mut Survey,
) -> Result<Vec<Link>> {
    let mut links = Vec::new();
    super::survey::survey(store, storage, Links, survey, &mut |survey, _, message| {
        let link = Link::decode(&mut store.reader(&message, Link::KIND.name(), storage.heap));
        let link = survey.read(link.map_err(Into::into))?;
        let place = link.creation_order.unwrap_or(0);
        links.push(link);
        Some(place)
    })?;
    Ok(links)
}
