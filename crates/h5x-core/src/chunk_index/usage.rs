//! Measures a chunk index and its chunks.

use h5x_format::{ChunkIndexKind, ChunkKey};

use super::{ChunkIndex, array, btree1, btree2};
use crate::Result;
use crate::usage::total;

impl ChunkIndex<'_> {
    /// The bytes of the index, and those of its chunks.
    pub(crate) fn usage(&self) -> Result<(u64, u64)> {
        let (mut index, mut chunks) = (0u64, 0u64);
        if let (ChunkIndexKind::BTree1, Some(root)) = (self.layout.index, self.layout.address) {
            // This tree's leaves are both what is counted and what is summed, so one walk does.
            let tree = btree1::tree(self, root);
            tree.walk(&mut |_, node| {
                index = index.saturating_add(tree.shape.node_size() as u64);
                for position in (0..node.count).take_while(|_| node.position.level == 0) {
                    let size = ChunkKey::decode(node.key(position))?.size;
                    chunks = chunks.saturating_add(size.into());
                }
                Ok(())
            })?;
            return Ok((index, chunks));
        }
        match (self.layout.index, self.layout.address) {
            (
                ChunkIndexKind::FixedArray { .. } | ChunkIndexKind::ExtensibleArray { .. },
                Some(_),
            ) => {
                chunks = array::stored_size(self)?;
            }
            (ChunkIndexKind::BTree2 { .. }, Some(root)) => {
                chunks = btree2::stored_size(self, root)?
            }
            _ => self.visit(&mut |_, record| {
                chunks = chunks.saturating_add(record.size);
                Ok(())
            })?,
        }
        Ok((total(|block| self.blocks(block))?, chunks))
    }
}
