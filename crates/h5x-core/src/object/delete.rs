//! Gives back all that an object holds, once nothing leads to it.

use std::sync::Arc;

use h5x_format::{Address, AttributeInfo, LinkInfo, LinkTarget, SymbolTable};

use super::{Node, ObjectKind};
use crate::dataset::DatasetNode;
use crate::file::OpenFile;
use crate::store::BlockKind;
use crate::{Result, attribute, dense, group, symbol_table};

impl OpenFile {
    /// Lists the blocks of an encoded object's header, indexes and heaps.
    fn metadata_blocks(&self, node: &Node, block: &mut dyn FnMut(Address, u64)) -> Result<()> {
        if node.kind == ObjectKind::Dataset {
            DatasetNode::of(self, node)?.index_blocks(self, node, block)?;
        }
        let (store, state) = (&self.store, &*node.state.read());
        state.blocks.iter().for_each(|header| block(header.address, header.size));
        if let Some(dense) = self.message::<AttributeInfo>(state)?.and_then(|info| info.0.dense) {
            dense::attributes::blocks(store, dense, block)?;
        }
        if let Some(dense) = self.message::<LinkInfo>(state)?.and_then(|info| info.0.dense) {
            dense::links::blocks(store, dense, block)?;
        }
        self.message::<SymbolTable>(state)?
            .map_or(Ok(()), |table| symbol_table::blocks(store, table, block))
    }

    /// Deletes an encoded object. What cannot be read of a damaged one stays where it is.
    pub(crate) fn delete(&self, node: &Arc<Node>) -> Result<()> {
        self.link_tables.changed(node.address(), None);
        self.attribute_tables.changed(node.address(), None);
        let mut blocks = Vec::new();
        let mut list = || {
            let mut add = |kind, address, size| blocks.push((kind, address, size));
            if node.kind == ObjectKind::Dataset {
                let raw = &mut |address, size| add(BlockKind::RawData, address, size);
                DatasetNode::of(self, node)?.element_blocks(self, raw)?;
            }
            self.metadata_blocks(node, &mut |at, size| add(BlockKind::ObjectHeader, at, size))
        };
        let listed = list();
        let in_file =
            |&(_, address, size): &(BlockKind, Address, u64)| size <= self.store.available(address);
        if listed.is_err() || !blocks.iter().all(in_file) {
            return self.store.check_writable();
        }
        let _leaked_if_damaged = self.release_contents(node);
        blocks.into_iter().try_for_each(|(kind, at, size)| self.store.free_as(kind, at, size))
    }

    /// Lets go of the objects, shared messages and heap objects that `node` points to.
    fn release_contents(&self, node: &Node) -> Result<()> {
        match node.kind {
            ObjectKind::Dataset => DatasetNode::of(self, node)?.release_heap_objects(self)?,
            ObjectKind::Datatype => {}
            ObjectKind::Group => {
                for link in group::list_links(self, node)? {
                    if let LinkTarget::Hard(address) = link.target {
                        self.lose_link(self.node(address)?)?;
                    }
                }
            }
        }
        // A copy, since what is released may point back to this object.
        let state = node.state.read().stored_copy();
        attribute::release_dense(self, &state)?;
        state.header.messages().try_for_each(|message| self.release_message(message))
    }
}
