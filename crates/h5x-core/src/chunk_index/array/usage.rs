//! Sums the sizes of an array's chunks, without working out where in the grid each lies.

use super::{Array, Opened};
use crate::Result;
use crate::fetch::Budget;

impl<A: Array> Opened<'_, A> {
    pub(super) fn stored_size(mut self) -> Result<u64> {
        let (mut budget, mut blocks, mut next) = (Budget::new(self.index.store), Vec::new(), 0);
        while next < self.header.used() {
            let run = self.header.locate(&mut self.blocks, next)?;
            let size = run.block.map_or(1, |block| block.layout.size());
            budget.spend(size, A::NAME, self.blocks.header)?;
            next = run.slots.end.min(self.header.used());
            blocks.extend(run.block.map(|block| (block, next - run.slots.start)));
        }
        let (element, chunk_size, mut total) =
            (self.header.element(), self.index.chunk_size(), 0u64);
        self.read_runs(&blocks, |&count, mut r| {
            for _ in 0..count {
                let size = element.decode(&mut r, chunk_size)?.map_or(0, |record| record.size);
                total = total.saturating_add(size);
            }
            Ok(())
        })?;
        Ok(total)
    }
}
