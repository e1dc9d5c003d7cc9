//! Datasets that one process writes while others read them.

use std::sync::atomic::Ordering;

use h5x_format::{ChunkIndexKind, Layout};

use super::node::DataState;
use super::{Dataset, DatasetNode};
use crate::file::{OpenFile, not_for_swmr};
use crate::object::Node;
use crate::{Error, Result};

impl Dataset {
    /// Catches up with a SWMR writer: with the shape, elements and attributes that it has flushed.
    ///
    /// Clones of this handle follow. Unless the file is [read that way](crate::OpenOptions::swmr),
    /// only the sources of a virtual dataset are measured anew. In a [live](crate::Live) file the
    /// handle itself keeps to its commit, and [`Dataset::latest`] moves on.
    pub fn refresh(&self) -> Result<()> {
        if self.file().is_live() {
            return self.refresh_live();
        }
        let (file, data) = (&self.file().0, &*self.data);
        self.remeasure_sources();
        let Some(address) = self.node.address().filter(|_| file.store.is_swmr_reader()) else {
            return Ok(());
        };
        self.located(|| {
            // Held from the start, so that of two threads the one with the newer header comes last.
            let state = &mut *data.state.write();
            file.store.forget_damage();
            let header = Node::load_header(&file.store, address)?;
            let fresh = DatasetNode::load(file, &header)?;
            let fresh_state = fresh.state.into_inner();
            if (&fresh.datatype, &fresh.filters, fresh_state.space.rank())
                != (&data.datatype, &data.filters, state.space.rank())
            {
                return Err(Error::corrupt("dataset", address, "another has taken its place"));
            }
            (*state, *self.node.state.write()) = (fresh_state, header);
            data.generation.fetch_add(1, Ordering::Release);
            data.cache_user(file).clear();
            Ok(())
        })
    }
}

impl DatasetNode {
    /// Fails if SWMR readers could not follow a change of this dataset.
    #[inline]
    pub(super) fn check_followable(&self, file: &OpenFile, state: &DataState) -> Result<()> {
        let reason = match &state.layout {
            _ if !file.swmr_restricts() => return Ok(()),
            _ if self.indirect => "variable-length data and references cannot change",
            Layout::Chunked(layout) if layout.index == ChunkIndexKind::BTree1 => {
                "a version 1 B-tree cannot change; create the dataset with format 1.10 or later"
            }
            // Readers tell by the shape that they know which chunks are filtered.
            Layout::Chunked(layout) if layout.unfiltered_edges && !self.pipeline.is_empty() => {
                "a dataset with unfiltered edge chunks cannot change"
            }
            _ => return Ok(()),
        };
        Err(not_for_swmr(reason))
    }
}
