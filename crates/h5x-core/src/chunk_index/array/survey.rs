//! Walks an array that may be damaged.

use std::ops::Range;

use super::blocks::Placed;
use super::{Array, Opened};
use crate::Result;
use crate::chunk_index::survey::Sink;
use crate::fetch::Budget;
use crate::survey::Survey;

impl<A: Array> Opened<'_, A> {
    pub(super) fn survey(mut self, survey: &mut Survey, sink: Sink<'_>) -> Result<()> {
        let (store, address) = (self.index.store, self.blocks.header);
        survey.enter(A::NAME, address)?;
        survey.claim(A::NAME, address, A::size(store.widths()) as u64);
        let (mut budget, mut next, mut verified) = (Budget::new(store), 0, None);
        while next < self.header.capacity() {
            let (mut end, is_used) = (self.header.end_of_group(next), next < self.header.used());
            let read = self.header.locate(&mut self.blocks, next).and_then(|run| {
                end = run.slots.end;
                let Some(block) = run.block else { return Ok(1) };
                self.survey_run(block, run.slots, survey, sink).map(|()| block.layout.size())
            });
            let size = if is_used { survey.read(read) } else { survey.verify(read) };
            if size.is_none() && is_used {
                sink(survey, None);
            }
            // Reading a page does not need the checksummed start of its data block.
            if let Some(data) = self.blocks.paged.take()
                && verified.replace(data.address) != Some(data.address)
            {
                survey.verify(self.blocks.consult(&data, |_| ()));
            }
            budget.spend(size.unwrap_or(1), A::NAME, address)?;
            next = end;
        }
        let claim = &mut |address, size| survey.claim("array block", address, size);
        let _reported_above = self.header.blocks(&mut self.blocks, claim);
        Ok(())
    }

    fn survey_run(
        &self,
        block: Placed,
        slots: Range<u64>,
        survey: &mut Survey,
        sink: Sink<'_>,
    ) -> Result<()> {
        let (element, chunk_size) = (self.header.element(), self.index.chunk_size());
        self.read_runs(&[(block, ())], |(), mut r| {
            for slot in slots.clone() {
                let Some(record) = element.decode(&mut r, chunk_size)? else { continue };
                let cell = self.grid.cell(slot).filter(|_| slot < self.header.used());
                let outside = || r.corrupt("it has a chunk outside the array");
                sink(survey, Some((&cell.ok_or_else(outside)?, record)));
            }
            Ok(())
        })
    }
}
