//! Measures a chunk index and its chunks.

use h5x_format::{Address, ChunkIndexKind, ChunkKey};

use super::{ChunkIndex, array, btree1, btree2};
use crate::Result;
use crate::usage::total;

impl ChunkIndex<'_> {
    /// The bytes of the index, and those of its chunks.
    pub(crate) fn usage(&self) -> Result<(u64, u64)> {
        match (self.layout.index, self.layout.address) {
            (ChunkIndexKind::BTree1, Some(root)) => self.btree1_usage(root),
            _ => Ok((total(|block| self.blocks(block))?, self.stored_size()?)),
        }
    }

    /// The bytes of the chunks.
    pub(crate) fn stored_size(&self) -> Result<u64> {
        let Some(root) = self.layout.address else { return Ok(0) };
        match self.layout.index {
            ChunkIndexKind::BTree1 => Ok(self.btree1_usage(root)?.1),
            ChunkIndexKind::BTree2 { .. } => btree2::stored_size(self, root),
            ChunkIndexKind::FixedArray { .. } | ChunkIndexKind::ExtensibleArray { .. } => {
                array::stored_size(self)
            }
            ChunkIndexKind::Single { .. } | ChunkIndexKind::Implicit => {
                let mut chunks = 0u64;
                self.visit(&mut |_, record| {
                    chunks = chunks.saturating_add(record.size);
                    Ok(())
                })?;
                Ok(chunks)
            }
        }
    }

    /// This tree's leaves are both what is counted and what is summed, so one walk does.
    fn btree1_usage(&self, root: Address) -> Result<(u64, u64)> {
        let (mut index, mut chunks) = (0u64, 0u64);
        let tree = btree1::tree(self, root);
        tree.walk(&mut |_, node| {
            index = index.saturating_add(tree.shape.node_size() as u64);
            for position in (0..node.count).take_while(|_| node.position.level == 0) {
                let size = ChunkKey::decode(node.key(position))?.size;
                chunks = chunks.saturating_add(size.into());
            }
            Ok(())
        })?;
        Ok((index, chunks))
    }
}
