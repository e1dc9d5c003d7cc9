//! Measures what a dataset stores.

use h5x_format::{ExternalFiles, Layout};

use super::Dataset;
use crate::heap::global;
use crate::heap::local::LocalHeap;
use crate::usage::total;
use crate::{DatasetUsage, IndexUsage, Result};

impl Dataset {
    /// The bytes of the elements, and of the structures that lead to them.
    pub fn usage(&self) -> Result<DatasetUsage> {
        self.located(|| {
            self.encode_pending()?;
            let (file, state) = (&*self.file().0, self.data.state.read());
            if let Some(view) = state.chunk_view(file, &self.data) {
                let (index, elements) = view.index().usage()?;
                return Ok(DatasetUsage { elements, metadata: IndexUsage { index, heap: 0 } });
            }
            let external = file.message::<ExternalFiles>(&self.node.state.read())?;
            let heap = match (&state.layout, external) {
                (&Layout::Virtual(Some(id)), _) => global::read(&file.store, id)?.len() as u64,
                (_, Some(names)) => total(|sum| LocalHeap::blocks(&file.store, names.heap, sum))?,
                _ => 0,
            };
            drop(state);
            let metadata = IndexUsage { index: 0, heap };
            Ok(DatasetUsage { elements: self.storage_size()?, metadata })
        })
    }
}
