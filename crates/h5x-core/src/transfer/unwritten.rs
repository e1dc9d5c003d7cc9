//! Reads of elements that were never written.

use super::contiguous::{PARALLEL_SIZE, WINDOW_SIZE};
use super::worker::Worker;
use super::{Receiver, Request, Run, fill_with};
use crate::Result;
use crate::dataset::DatasetNode;

impl DatasetNode {
    /// Reads from a dataset of this `shape` that has no storage.
    pub(crate) fn read_unwritten(
        &self,
        request: Request<'_>,
        shape: &[u64],
        receiver: &mut Receiver<'_>,
    ) -> Result<()> {
        let Request::Selection(selection) = request else {
            return receiver.run_alone(|worker| {
                request.for_each_run(shape, |run| self.deliver_fill(run, worker))
            });
        };
        // All elements are alike, so only their number matters.
        let (count, size) = (selection.count(shape), self.datatype.size as u64);
        let step = WINDOW_SIZE.div_ceil(size);
        let parallel = count.saturating_mul(size * receiver.cost()) >= 2 * PARALLEL_SIZE;
        let fill = |worker: &mut Worker<'_>, (): &mut (), task: usize| {
            let index = task as u64 * step;
            self.deliver_fill(Run { offset: 0, index, length: step.min(count - index) }, worker)
        };
        receiver.run(count.div_ceil(step) as usize, || 0, parallel, fill)
    }

    pub(crate) fn deliver_fill(&self, run: Run, worker: &mut Worker<'_>) -> Result<()> {
        worker.deliver(run.index, run.length, |_, place| {
            fill_with(place, self.fill_value());
            Ok(())
        })
    }
}
