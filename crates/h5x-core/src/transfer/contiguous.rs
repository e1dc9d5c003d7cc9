//! Transfers to and from elements that lie one after another.

use std::ops::Range;

use h5x_format::Address;
use smallvec::SmallVec;

use super::chunk_plan::Piece;
use super::scratch::Buffer;
use super::sieve::Sieve;
use super::source::Fetcher;
use super::worker::Worker;
use super::{Provider, RUNS_PER_BATCH, Receiver, Request, Run};
use crate::store::Store;
use crate::{Result, buffer, parallel};

/// Reading over a gap this small costs less than another request.
pub(super) const MAX_GAP: u64 = 4 << 10;
/// The most bytes that short runs are gathered from or into at once.
pub(super) const WINDOW_SIZE: u64 = 256 << 10;
/// A run this long gets a request of its own.
pub(super) const LONG_RUN: u64 = 32 << 10;
/// Copying fewer bytes than this is done before another thread has woken.
pub(super) const PARALLEL_SIZE: u64 = 1 << 20;
/// The largest share of a long run that one task takes.
const TASK_SIZE: u64 = 4 << 20;

/// Runs that are in order gain nothing from being planned with more others than the cache holds.
const ORDERED_RUNS_PER_BATCH: usize = 1 << 14;

/// The bytes of a dataset or of an unfiltered chunk.
pub(crate) trait Extent: Sync {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()>;
    fn write_at(&self, offset: u64, bytes: &[u8]) -> Result<()>;

    /// Says which bytes are about to be read.
    fn announce(&self, _spans: &mut dyn Iterator<Item = Range<u64>>) {}

    /// Says that `wanted` bytes of `span` are about to be read, which may be one step through all
    /// `size` bytes.
    fn note_step(&self, _span: Range<u64>, _wanted: u64, _size: u64) {}
}

/// An extent inside the file.
pub(crate) struct Block<'a> {
    pub store: &'a Store,
    pub address: Address,
    /// Whether writes wait for the commit, as those of elements that hold addresses must.
    pub in_commit: bool,
}

impl Extent for Block<'_> {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.store.read_into(self.address.plus(offset), buffer, "block of elements")
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        let write = if self.in_commit { Store::write } else { Store::overwrite };
        write(self.store, self.address.plus(offset), bytes)
    }

    fn announce(&self, spans: &mut dyn Iterator<Item = Range<u64>>) {
        self.store
            .announce(spans.map(|span| (self.address.plus(span.start), span.end - span.start)));
    }

    fn note_step(&self, span: Range<u64>, wanted: u64, size: u64) {
        if self.store.is_remote() && (span.end - span.start) / 2 <= wanted {
            self.store.foresee_bytes(self.address, size, span);
        }
    }
}

/// Runs, grouped into windows of neighbours that one request serves.
pub(super) struct Windows {
    element_size: u64,
    runs: SmallVec<[Run; 2]>,
    windows: SmallVec<[Range<usize>; 2]>,
    is_ordered: bool,
    /// The elements in all runs, and in the longest.
    elements: u64,
    longest: u64,
}

impl Windows {
    /// Has `carry_out` deal with the runs that `list` gives, a bounded number at a time.
    pub(super) fn plan(
        element_size: u64,
        list: impl FnOnce(&mut dyn FnMut(Run) -> Result<()>) -> Result<()>,
        mut carry_out: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let mut plan = Self::new(element_size);
        list(&mut |run| plan.add(run, &mut carry_out))?;
        carry_out(&mut plan)
    }

    /// Like [`Windows::plan`] for a whole request, without a call for each run.
    fn plan_request(
        element_size: u64,
        (request, shape): (Request<'_>, &[u64]),
        mut carry_out: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let mut plan = Self::new(element_size);
        request.for_each_run(
            shape,
            #[inline(always)]
            |run| plan.add(run, &mut carry_out),
        )?;
        carry_out(&mut plan)
    }

    fn new(element_size: u64) -> Self {
        let (runs, windows) = Default::default();
        Self { element_size, runs, windows, is_ordered: true, elements: 0, longest: 0 }
    }

    #[inline(always)]
    fn add(&mut self, run: Run, carry_out: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.is_ordered &= self.runs.last().is_none_or(|last| last.end() <= run.offset);
        if self.runs.len() >= if self.is_ordered { ORDERED_RUNS_PER_BATCH } else { RUNS_PER_BATCH }
        {
            carry_out(self)?;
            self.runs.clear();
            (self.elements, self.longest) = (0, 0);
        }
        self.runs.push(run);
        (self.elements, self.longest) = (self.elements + run.length, self.longest.max(run.length));
        Ok(())
    }

    /// The bytes in all runs.
    fn size(&self) -> u64 {
        self.elements.saturating_mul(self.element_size)
    }

    /// Cuts runs of more than `size` bytes.
    fn cut(&mut self, size: u64) {
        let longest = (size / self.element_size).max(1);
        if self.longest > longest {
            for mut run in std::mem::take(&mut self.runs) {
                while run.length > 0 {
                    self.runs.push(run.take(longest));
                }
            }
        }
    }

    /// Groups the runs in their present order. Returns about how many bytes that costs to read.
    fn group(&mut self) -> u64 {
        let [gap, long, window] =
            [MAX_GAP, LONG_RUN - 1, WINDOW_SIZE].map(|bytes| bytes / self.element_size);
        let (mut first, mut total) = (0, 0u64);
        self.windows.clear();
        while let Some(start) = self.runs.get(first) {
            let joins = |pair: &[Run]| {
                pair[1].offset.checked_sub(pair[0].end()).is_some_and(|between| between <= gap)
                    && pair[0].length.max(pair[1].length) <= long
                    && pair[1].end() - start.offset <= window
            };
            let last = first + self.runs[first..].windows(2).take_while(|pair| joins(pair)).count();
            total = total
                .saturating_add((self.runs[last].end() - start.offset) * self.element_size)
                .saturating_add(MAX_GAP);
            self.windows.push(first..last + 1);
            first = last + 1;
        }
        total
    }

    /// Groups the runs for reading, for which their order does not matter.
    pub(super) fn group_sorted(&mut self) -> u64 {
        if !self.is_ordered {
            self.runs.sort_unstable_by_key(|run| run.offset);
        }
        self.group()
    }

    pub(super) fn len(&self) -> usize {
        self.windows.len()
    }

    pub(super) fn announce(&self, extent: &dyn Extent) {
        extent.announce(&mut (0..self.len()).map(|number| self.window(number).1));
    }

    /// The bytes from the first of the sorted runs to the last.
    fn span(&self) -> Option<Range<u64>> {
        Some(
            self.runs.first()?.offset * self.element_size
                ..self.runs.last()?.end() * self.element_size,
        )
    }

    /// A window's runs, and the bytes that they span.
    fn window(&self, number: usize) -> (&[Run], Range<u64>) {
        let Range { start, end } = self.windows[number];
        let span = self.runs[start].offset * self.element_size
            ..self.runs[end - 1].end() * self.element_size;
        (&self.runs[start..end], span)
    }

    /// Where `run` is in the window whose first run is `first`.
    #[inline]
    fn place(&self, run: &Run, first: &Run) -> Range<usize> {
        Run { offset: run.offset - first.offset, ..*run }.bytes(self.element_size)
    }

    pub(super) fn read(
        &self,
        number: usize,
        extent: &dyn Extent,
        worker: &mut Worker<'_>,
        buffer: &mut Buffer,
    ) -> Result<()> {
        let (runs, span) = self.window(number);
        if let [run] = runs {
            return worker.deliver(run.index, run.length, |done, place| {
                extent.read_at(span.start + done, place)
            });
        }
        let window = buffer.get(span.end - span.start)?;
        extent.read_at(span.start, window)?;
        runs.iter().try_for_each(|run| {
            worker.put(run.index, run.length, &window[self.place(run, &runs[0])])
        })
    }

    /// Puts a window's new bytes in `window`, whose content is stale.
    fn assemble(
        &self,
        number: usize,
        extent: &dyn Extent,
        keep: bool,
        fetcher: &mut Fetcher<'_>,
        window: &mut [u8],
    ) -> Result<()> {
        let (runs, span) = self.window(number);
        if keep || runs.len() > 1 {
            extent.read_at(span.start, window)?;
        }
        runs.iter()
            .try_for_each(|run| fetcher.fetch(run.index, &mut window[self.place(run, &runs[0])]))
    }
}

pub(crate) fn read(
    extent: &dyn Extent,
    shape: &[u64],
    element_size: u64,
    request: Request<'_>,
    receiver: &mut Receiver<'_>,
) -> Result<()> {
    let extent_size = shape.iter().fold(element_size, |size, &dim| size.saturating_mul(dim));
    if let Some(sieve) = Sieve::new(request, shape, element_size) {
        return sieve.read((extent, extent_size), receiver);
    }
    let cost = receiver.cost();
    Windows::plan_request(element_size, (request, shape), |plan| {
        plan.cut((plan.size() / 16).clamp(WINDOW_SIZE / cost, TASK_SIZE / cost));
        let size = plan.group_sorted();
        let parallel = size.saturating_mul(cost) >= PARALLEL_SIZE;
        plan.announce(extent);
        if let Some(span) = plan.span() {
            extent.note_step(span, size, extent_size);
        }
        receiver.run(
            plan.len(),
            || size,
            parallel,
            |worker, buffer, number| plan.read(number, extent, worker, buffer),
        )
    })
}

/// Reads `piece` of an extent that is one chunk.
pub(super) fn read_piece(
    extent: &dyn Extent,
    element_size: u64,
    piece: &Piece<'_>,
    worker: &mut Worker<'_>,
    buffer: &mut Buffer,
) -> Result<()> {
    Windows::plan(
        element_size,
        |add| piece.for_each_run(add),
        |plan| {
            plan.group_sorted();
            plan.announce(extent);
            (0..plan.len()).try_for_each(|number| plan.read(number, extent, worker, buffer))
        },
    )
}

pub(crate) fn write(
    extent: &dyn Extent,
    shape: &[u64],
    element_size: u64,
    request: Request<'_>,
    provider: &mut Provider<'_>,
) -> Result<()> {
    if let Some(sieve) = Sieve::new(request, shape, element_size) {
        return sieve.write(extent, provider);
    }
    let source = provider.binding;
    let (direct, keep) = (source.direct(0).is_some(), source.keeps_background());
    Windows::plan_request(element_size, (request, shape), |plan| {
        plan.cut(if direct { TASK_SIZE } else { WINDOW_SIZE });
        if plan.group() >= PARALLEL_SIZE
            && !direct
            && source.allows_threads()
            && request.is_distinct()
        {
            let assemble = |fetcher: &mut Fetcher<'_>, number| {
                let span = plan.window(number).1;
                let mut window = buffer::zeroed(span.end - span.start)?;
                plan.assemble(number, extent, keep, fetcher, &mut window).map(|()| window)
            };
            let store =
                |number, bytes: Vec<u8>| extent.write_at(plan.window(number).1.start, &bytes);
            return parallel::pipeline(plan.len(), true, || source.fetcher(), assemble, store);
        }
        let (mut fetcher, mut buffer) = (provider.fetcher(), Buffer::default());
        (0..plan.len()).try_for_each(|number| match plan.window(number) {
            ([run], span) if let Some(bytes) = source.direct(run.index) => {
                extent.write_at(span.start, &bytes[..(span.end - span.start) as usize])
            }
            (_, span) => {
                let window = buffer.get(span.end - span.start)?;
                plan.assemble(number, extent, keep, &mut fetcher, window)?;
                extent.write_at(span.start, window)
            }
        })
    })
}
