//! Large writes that a client's function converts, a strip at a time.
//!
//! Such a function works in place, so the elements are copied first. The copy of a strip stays in
//! the processor's cache, where that of the whole would need fresh memory.

use h5x_core::format::{Dims, Selection};
use h5x_core::{Blocks, LayoutKind};

use super::dataset::Part;
use super::flow::Memory;
use super::layout::Layout;
use super::route::{Direction, Route};
use crate::prelude::*;

pub(super) const STRIP_SIZE: usize = 512 << 10;

/// Writes `view` in strips if that is faster, and says whether it did.
#[inline(never)]
pub(super) fn write(part: &Part<'_>, memory: Memory<'_>, mut view: &[u8]) -> Result<bool> {
    let dataset = part.dataset.dataset();
    let stored = dataset.datatype();
    // Strips would cut through chunks, and have a new block filled before they overwrite it.
    let suits = dataset.layout_kind() == LayoutKind::Contiguous
        && dataset.fill().fill.value().is_none()
        && memory.layout.is_packed()
        && !stored.is_indirect()
        && stored != memory.datatype;
    if !suits
        || Route::find(memory.datatype, stored, Direction::ToFile, memory.settings)?
            .direct
            .is_some()
    {
        return Ok(false);
    }
    let space = dataset.space()?;
    let spans = part.selection.joined_spans(space.shape()).unwrap_or_default();
    let is_block = !spans.is_empty() && spans.iter().all(|span| span.count == 1);
    if !is_block
        || part.selection.check(space.shape()).is_err()
        || part.selection.count(space.shape()) != memory.layout.count as u64
    {
        return Ok(false);
    }
    let (shape, size): (Dims, _) =
        (spans.iter().map(|span| span.block).collect(), memory.datatype.size);
    let ones = Dims::from_elem(1, shape.len());
    for (start, shape) in Blocks::new(&shape, &ones, (STRIP_SIZE / size) as u64) {
        let start: Dims = start.iter().zip(&spans).map(|(at, span)| span.start + at).collect();
        let layout = &Layout::packed(shape.iter().product(), size)?;
        let strip;
        (strip, view) = view.split_at(layout.count * size);
        let part = Part { selection: &Selection::slab(&start, &shape), ..*part };
        Memory { layout, ..memory }.write(&part, strip)?;
    }
    Ok(true)
}
