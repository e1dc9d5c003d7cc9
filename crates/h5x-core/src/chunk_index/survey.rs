//! Walks a chunk index that may be damaged.

use h5x_format::{ChunkIndexKind, Dims, UNLIMITED};

use super::{ChunkIndex, ChunkRecord, array, btree1, btree2};
use crate::survey::Survey;

/// Takes a chunk's cell and record, or `None` in place of chunks that cannot be found.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(&mut Survey, Option<(&[u64], ChunkRecord)>);

impl ChunkIndex<'_> {
    /// Verifies the index, and hands on its chunks in the order of [`ChunkIndex::axes`].
    pub(crate) fn survey(&self, survey: &mut Survey, sink: Sink<'_>) {
        let Some(address) = self.layout.address else { return };
        let walked = match self.layout.index {
            ChunkIndexKind::BTree1 => return btree1::survey(self, address, survey, sink),
            ChunkIndexKind::Single { .. } | ChunkIndexKind::Implicit => {
                self.visit_unindexed(address, &mut |cell, record| {
                    sink(survey, Some((cell, record)));
                    Ok(())
                })
            }
            ChunkIndexKind::FixedArray { .. } | ChunkIndexKind::ExtensibleArray { .. } => {
                array::survey(self, survey, sink)
            }
            ChunkIndexKind::BTree2 { .. } => btree2::survey(self, address, survey, sink),
        };
        if survey.read(walked).is_none() {
            sink(survey, None);
        }
    }

    /// The dimensions, from the one that varies slowest in the index's order.
    pub(crate) fn axes(&self) -> Vec<usize> {
        let mut axes: Vec<_> = (0..self.rank()).collect();
        if let ChunkIndexKind::ExtensibleArray { .. } = self.layout.index {
            axes.sort_by_key(|&axis| self.space.max_shape()[axis] != UNLIMITED);
        }
        axes
    }
}

/// The last cell of a tree that was in order.
#[derive(Default)]
pub(super) struct Ascending(Dims);

impl Ascending {
    /// Whether `cell` follows all that were accepted before.
    pub(super) fn accept(&mut self, cell: &[u64]) -> bool {
        let follows = *self.0 < *cell;
        if follows {
            self.0 = Dims::from_slice(cell);
        }
        follows
    }
}
