//! An object's attributes by their positions.

use std::collections::VecDeque;
use std::sync::Arc;

use h5x_format::CreationOrder;
use h5x_format::checksum::lookup3;

use crate::object::tables::{Table, quick_position};
use crate::{Object, Order, Result};

/// The names that an object's attributes had when [`Object::attribute_table`] was called.
#[derive(Debug)]
pub struct AttributeTable(VecDeque<Vec<u8>>);

impl AttributeTable {
    /// The names, in order.
    pub fn names(&self) -> &VecDeque<Vec<u8>> {
        &self.0
    }
}

impl Table for AttributeTable {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn try_remove(&mut self, name: &[u8], order: Order) -> bool {
        let position = quick_position(self.0.len(), |at| &self.0[at], name, order);
        position.and_then(|position| self.0.remove(position)).is_some()
    }
}

impl Object {
    /// The names of all attributes. Asking again is cheap while none is added.
    ///
    /// [`Order::Stored`] is libhdf5's native order, which goes by the hashes of the names in dense
    /// storage. [`Order::Creation`] gives the same where it is not tracked.
    pub fn attribute_table(&self, order: Order) -> Result<Arc<AttributeTable>> {
        let is_untracked = order == Order::Creation && !self.tracks_attribute_order();
        let order = if is_untracked { Order::Stored } else { order };
        let is_dense = self.has_dense_attributes()?;
        let owner = if is_dense { Some(self.address()?) } else { self.node.address() };
        self.file().0.attribute_tables.get(owner, order, || {
            let mut names = self.attribute_names(order)?;
            if is_dense && order == Order::Stored {
                // Equal hashes go by name.
                names.sort_unstable();
                names.sort_by_cached_key(|name| lookup3(name, 0));
            }
            Ok(AttributeTable(names.into()))
        })
    }

    /// Whether the attributes have an index by their order of creation.
    pub fn indexes_attribute_order(&self) -> Result<bool> {
        let order = self.node.state.read().header.attribute_order;
        Ok(order == CreationOrder::Indexed && self.has_dense_attributes()?)
    }

    fn has_dense_attributes(&self) -> Result<bool> {
        let storage = self.attribute_storage();
        let is_dense = storage.info().map(|info| info.dense.is_some());
        self.located(|| Ok(is_dense? || !storage.state.attributes.is_empty()))
    }
}
