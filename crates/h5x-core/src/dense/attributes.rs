//! An object's dense attributes.

use std::collections::BTreeSet;

use bytes::Bytes;
use h5x_format::btree2::{DenseRecord, TreeKind};
use h5x_format::fractal_heap::{DoublingTable, Header};
use h5x_format::{Address, AttributeMessage, CreationOrder, DenseStorage, MessageKind, Reader};

use super::batch::Batch;
use super::{Dense, Entries, shared_id};
use crate::Result;
use crate::change::{AttributeChange, StoredAttribute};
use crate::shared_messages::SharedMessages;
use crate::store::Store;
use crate::survey::Survey;

const ID_SIZE: u16 = 8;

pub(super) struct Attributes<'a>(pub &'a SharedMessages);

impl Entries for Attributes<'_> {
    const MESSAGE: MessageKind = MessageKind::ATTRIBUTE;
    const BY_NAME: TreeKind = TreeKind::AttributeName;
    const BY_ORDER: TreeKind = TreeKind::AttributeOrder;

    fn name<'m>(r: &mut Reader<'m>) -> h5x_format::Result<&'m [u8]> {
        Ok(AttributeMessage::decode(r)?.name)
    }

    fn order(_: &Dense<'_, Self>, record: DenseRecord<'_>) -> Result<u64> {
        Ok(record.order)
    }

    fn shared(&self) -> Option<&SharedMessages> {
        Some(self.0)
    }
}

/// What a record says of its attribute, which is all but the message.
fn without_message(record: DenseRecord<'_>) -> StoredAttribute {
    let (creation_order, shared) = (record.order as u32, shared_id(record));
    StoredAttribute { message: Bytes::new(), creation_order, shared }
}

/// Stores an empty set of attributes.
pub(crate) fn create(store: &Store, order: CreationOrder) -> Result<DenseStorage> {
    let heap = Header::new(DoublingTable::for_messages(store.widths()), ID_SIZE, None);
    super::create::<Attributes<'_>>(store, &heap, order)
}

pub(crate) fn count(store: &Store, storage: DenseStorage) -> Result<u64> {
    super::count::<Attributes<'_>>(store, storage)
}

pub(crate) fn find(
    store: &Store,
    shared: &SharedMessages,
    storage: DenseStorage,
    name: &[u8],
) -> Result<Option<StoredAttribute>> {
    let found = Dense::open(store, storage, Attributes(shared))?.find(name, without_message)?;
    Ok(found.map(|(message, attribute)| StoredAttribute { message, ..attribute }))
}

/// Visits every attribute, in the order of the name index, which libhdf5 calls native.
pub(crate) fn visit(
    store: &Store,
    shared: &SharedMessages,
    storage: DenseStorage,
    visit: &mut dyn FnMut(StoredAttribute) -> Result<()>,
) -> Result<()> {
    let dense = Dense::open(store, storage, Attributes(shared))?;
    let names = dense.names()?;
    let records = names.records()?;
    let (mut attributes, mut own_ids) = (Vec::new(), Vec::new());
    let mut shared_ids = BTreeSet::new();
    for record in records.chunks_exact(names.record_size()) {
        let record = dense.record(record, Attributes::BY_NAME)?;
        let mut attribute = without_message(record);
        match attribute.shared {
            // Each ID at most once, or a damaged index could copy one huge message many times.
            Some(id) if !shared_ids.insert(id) => {
                return Err(names.corrupt("it has an attribute twice"));
            }
            Some(_) => attribute.message = dense.message(record)?,
            None => own_ids.push(Ok((attributes.len(), record.id))),
        }
        attributes.push(attribute);
    }
    dense.heap.get_many(store, own_ids.into_iter(), |position, buffer, message| {
        attributes[position].message = buffer.slice_ref(message);
        Ok(())
    })?;
    attributes.into_iter().try_for_each(visit)
}

/// Stores a batch. The caller shares and releases what is in the shared-message heap, and does not
/// flush that heap between releasing an attribute and removing it here.
pub(crate) fn apply(
    store: &Store,
    shared: &SharedMessages,
    storage: DenseStorage,
    changes: &[AttributeChange<'_>],
) -> Result<()> {
    let dense = Dense::open(store, storage, Attributes(shared))?;
    let mut batch = Batch::new(&dense, changes.len())?;
    for &AttributeChange { name, attribute } in changes {
        match attribute {
            None => batch.remove(name),
            Some(StoredAttribute { shared: Some(id), creation_order, .. }) => {
                batch.set_shared(name, (*creation_order).into(), *id);
            }
            Some(own) => batch.set(name, own.creation_order.into(), &own.message)?,
        }
    }
    batch.finish()
}

/// Lists every block of the heap and the indexes.
pub(crate) fn blocks(
    store: &Store,
    storage: DenseStorage,
    block: &mut dyn FnMut(Address, u64),
) -> Result<()> {
    super::blocks::<Attributes<'_>>(store, storage, block)
}

/// Verifies the heap and the indexes, and hands on the attributes that can be read.
pub(crate) fn survey(
    store: &Store,
    shared: &SharedMessages,
    storage: DenseStorage,
    survey: &mut Survey,
    visit: &mut dyn FnMut(&mut Survey, StoredAttribute),
) -> Result<()> {
    super::survey::survey(
        store,
        storage,
        Attributes(shared),
        survey,
        &mut |survey, record, message| {
            visit(survey, StoredAttribute { message, ..without_message(record) });
            Some(record.order)
        },
    )
}
