use h5x_core::Result;
use h5x_core::format::{self, Dims, VirtualMapping};

use crate::Selection;
use crate::selection::Resolved;

/// One source of a virtual dataset whose shape is not yet known.
#[derive(Clone, Debug)]
pub(super) struct VirtualMap {
    pub file: Vec<u8>,
    pub dataset: Vec<u8>,
    pub source_shape: Dims,
    pub source: Selection,
    pub target: Selection,
}

impl VirtualMap {
    pub(super) fn resolve(self, shape: &[u64]) -> Result<VirtualMapping> {
        let source = resolve(&self.source, &self.source_shape)?;
        let target = resolve(&self.target, shape)?;
        Ok(VirtualMapping { file: self.file, dataset: self.dataset, source, target })
    }
}

fn resolve(selection: &Selection, shape: &[u64]) -> Result<format::Selection> {
    match selection.fixed() {
        // Only a mapping may reach past the shape.
        Some(fixed) if fixed.unlimited_dimension().is_some() => Ok(fixed.clone()),
        _ => Resolved::of(selection, shape)?.forwards(),
    }
}
