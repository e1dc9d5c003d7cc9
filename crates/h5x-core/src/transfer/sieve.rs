//! Transfers of runs that are too short and too many to list, a stretch of an extent at a time.

use std::ops::Range;

use h5x_format::{RunMap, Selection};

use super::contiguous::{Extent, LONG_RUN, PARALLEL_SIZE};
use super::memory::copy_run;
use super::scratch::Buffer;
use super::{Provider, Receiver, Request};
use crate::Result;

/// With this many runs in a stretch, listing them would cost a good part of reading it.
const DENSE: usize = 32;
/// The most stretches that are planned at once.
const STRETCHES_PER_BATCH: usize = 1 << 14;

/// A selection that is in the order of its extent.
pub(super) struct Sieve<'a> {
    map: RunMap<'a>,
    element_size: u64,
}

/// The selected elements in at most [`LONG_RUN`] bytes.
struct Stretch {
    indexes: Range<u64>,
    /// From the first of them to past the last.
    bytes: Range<u64>,
}

impl<'a> Sieve<'a> {
    /// A sieve for `request`, if that starts with many runs close together.
    #[inline]
    pub(super) fn new(request: Request<'a>, shape: &[u64], element_size: u64) -> Option<Self> {
        let Request::Selection(selection @ (Selection::Hyperslab(_) | Selection::Blocks(_))) =
            request
        else {
            return None;
        };
        let mut runs = selection.runs(shape);
        let reach = runs.next()?.0.saturating_add(LONG_RUN / element_size);
        runs.take_while(|&(offset, _)| offset < reach).nth(DENSE)?;
        Some(Self { map: RunMap::new(selection, shape), element_size })
    }

    /// Reads from an extent of `extent_size` bytes.
    pub(super) fn read(
        &self,
        (extent, extent_size): (&dyn Extent, u64),
        receiver: &mut Receiver<'_>,
    ) -> Result<()> {
        let mut stretches = self.stretches();
        loop {
            let batch: Vec<_> = stretches.by_ref().take(STRETCHES_PER_BATCH).collect();
            let (Some(first), Some(last)) = (batch.first(), batch.last()) else { return Ok(()) };
            let size = batch.iter().map(|it| it.bytes.end - it.bytes.start).sum::<u64>();
            extent.announce(&mut batch.iter().map(|stretch| stretch.bytes.clone()));
            extent.note_step(first.bytes.start..last.bytes.end, size, extent_size);
            receiver.run(
                batch.len(),
                || size,
                size * receiver.cost() >= PARALLEL_SIZE,
                |worker, buffer: &mut Buffer, number| {
                    let stretch @ Stretch { indexes, .. } = &batch[number];
                    let stored = stretch.load(extent, buffer)?;
                    worker.deliver(indexes.start, indexes.end - indexes.start, |done, packed| {
                        let index = indexes.start + done / self.element_size;
                        self.gather(stretch, index, stored, packed);
                        Ok(())
                    })
                },
            )?;
        }
    }

    pub(super) fn write(&self, extent: &dyn Extent, provider: &mut Provider<'_>) -> Result<()> {
        let (source, mut fetcher) = (provider.binding, provider.fetcher());
        let (mut buffer, mut converted) = (Buffer::default(), Buffer::default());
        self.stretches().try_for_each(|stretch| {
            let (stored, Range { start, end }) =
                (stretch.load(extent, &mut buffer)?, &stretch.indexes);
            let size = (end - start) * self.element_size;
            let packed = if let Some(elements) = source.direct(*start) {
                &elements[..size as usize]
            } else {
                let packed = converted.get(size)?;
                if source.keeps_background() {
                    self.gather(&stretch, *start, stored, packed);
                }
                fetcher.fetch(*start, packed)?;
                packed
            };
            self.for_each_run(&stretch, *start, packed.len(), |from, to| {
                copy_run(&packed[from..], &mut stored[to]);
            });
            extent.write_at(stretch.bytes.start, stored)
        })
    }

    fn stretches(&self) -> impl Iterator<Item = Stretch> {
        let (size, mut index) = (self.element_size, 0);
        let offset_of = |index| self.map.runs(index, 1).next().map(|(offset, _)| offset);
        std::iter::from_fn(move || {
            let start = offset_of(index)?;
            let indexes = index..self.map.count_below(start.saturating_add(LONG_RUN / size));
            index = indexes.end;
            Some(Stretch { indexes, bytes: start * size..(offset_of(index - 1)? + 1) * size })
        })
    }

    /// Fills `packed` with the elements from `index` on.
    fn gather(&self, stretch: &Stretch, index: u64, stored: &[u8], packed: &mut [u8]) {
        self.for_each_run(stretch, index, packed.len(), |to, from| {
            copy_run(&stored[from.start..], &mut packed[to..][..from.len()]);
        });
    }

    /// Calls `f` for each run in `size` bytes of elements from `index` on, with the bytes that come
    /// before it among those, and its place in `stretch`.
    #[inline(always)]
    fn for_each_run(
        &self,
        stretch: &Stretch,
        index: u64,
        size: usize,
        mut f: impl FnMut(usize, Range<usize>),
    ) {
        let (element_size, start, mut done) = (self.element_size, stretch.bytes.start, 0);
        self.map.runs_at(
            index,
            size as u64 / element_size,
            #[inline(always)]
            move |offset, length| {
                let place = (offset * element_size - start) as usize;
                let length = (length * element_size) as usize;
                f(done, place..place + length);
                done += length;
            },
        );
    }
}

impl Stretch {
    fn load<'b>(&self, extent: &dyn Extent, buffer: &'b mut Buffer) -> Result<&'b mut [u8]> {
        let stored = buffer.get(self.bytes.end - self.bytes.start)?;
        extent.read_at(self.bytes.start, stored).map(|()| stored)
    }
}
