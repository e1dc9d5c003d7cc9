//! Reads a local heap that may be damaged.

use std::ops::Range;

use h5x_format::{Address, LocalFreeBlock};

use super::{HeapView, LocalHeap, NAME};
use crate::store::Store;
use crate::survey::Survey;
use crate::{Error, Result};

/// A heap, and the ascending parts of it that are listed as free.
pub(crate) struct SurveyedHeap {
    pub heap: LocalHeap,
    free: Vec<Range<u64>>,
}

impl LocalHeap {
    /// Loads the heap at `address`, and verifies its free list.
    pub(crate) fn survey(
        store: &Store,
        address: Address,
        survey: &mut Survey,
    ) -> Result<SurveyedHeap> {
        let view = HeapView::open(store, address)?;
        survey.enter(NAME, address)?;
        let heap = view.whole()?;
        Self::blocks(store, address, &mut |address, size| survey.claim(NAME, address, size))?;
        let free = survey.verify(heap.free_parts(store, view.header.first_free));
        Ok(SurveyedHeap { heap, free: free.unwrap_or_default() })
    }

    fn free_parts(&self, store: &Store, mut next: Option<u64>) -> Result<Vec<Range<u64>>> {
        let damaged = || Error::corrupt(NAME, self.address, "its free list is invalid");
        let (mut parts, size) = (Vec::new(), self.data.len());
        while let Some(start) = next {
            let rest = usize::try_from(start).ok().and_then(|start| self.data.get(start..));
            let mut r = store.reader(rest.ok_or_else(damaged)?, NAME, self.address);
            let block = LocalFreeBlock::decode(&mut r).map_err(|_| damaged())?;
            let end = start.saturating_add(block.size);
            if end > size as u64 || parts.len() > size / LocalFreeBlock::size(store.widths()) {
                return Err(damaged());
            }
            parts.push(start..end);
            next = block.next;
        }
        parts.sort_unstable_by_key(|part| part.start);
        if parts.is_sorted_by(|a, b| a.end <= b.start) { Ok(parts) } else { Err(damaged()) }
    }
}

impl SurveyedHeap {
    /// The string at `offset`, which must not be listed as free.
    pub(crate) fn string(&self, offset: u64, survey: &mut Survey) -> Result<&[u8]> {
        let string = self.heap.string(offset)?;
        let after = self.free.get(self.free.partition_point(|part| part.end <= offset));
        if after.is_some_and(|part| part.start <= offset + string.len() as u64) {
            let detail = format!("the name at offset {offset} is also listed as free");
            survey.damage(NAME, self.heap.address, detail);
        }
        Ok(string)
    }
}
