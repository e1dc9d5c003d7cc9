//! Sorts the elements of a request by the source that holds them.
//!
//! The request is taken a window of runs at a time. Each part that the window touches is visited
//! once, later parts first, so that a thread has only one source open at a time.

use std::collections::HashSet;
use std::sync::Arc;

use h5x_filters::plugin;
use h5x_format::{Dataspace, Selection, Span};

use super::box_tree::Bounds;
use super::cursor::{Cover, Cursor};
use super::resolve::{Part, Resolved};
use super::source::OpenSource;
use crate::transfer::{Purpose, Request, Run};
use crate::{Dataset, File, Policy, Result, parallel};

/// The most runs that are gathered, from a request or for a source.
const BATCH_RUNS: usize = 1 << 16;
/// Threads take a source each if there are this many elements to share among them.
const PARALLEL_ELEMENTS: u64 = 1 << 14;
/// A source that gives this many elements keeps the threads busy by itself.
const LARGE_PART: u64 = 1 << 20;

/// Where some elements of a virtual dataset are.
#[derive(Clone, Copy)]
pub(crate) enum Place<'a> {
    /// In this source, at the runs' offsets in this shape.
    Source(&'a Dataset, &'a [u64]),
    /// Mapped to this source, but outside its shape.
    BeyondSource(&'a Dataset),
    /// In no source.
    Unmapped,
}

/// Receives runs, whose `index` is that of the request.
pub(crate) type Visit<'a> = dyn FnMut(Place<'_>, &[Run]) -> Result<()> + 'a;

/// Like [`Visit`], on any thread.
pub(crate) type SharedVisit<'a> = dyn Fn(Place<'_>, &[Run]) -> Result<()> + Sync + 'a;

/// Serves one transfer of a virtual dataset.
pub(crate) struct Router<'a> {
    pub(super) file: &'a File,
    pub(super) resolved: Arc<Resolved>,
    pub(super) missing: Policy,
    pub(super) purpose: Purpose,
}

impl Router<'_> {
    pub(crate) fn space(&self) -> &Dataspace {
        &self.resolved.space
    }

    /// Visits each element of `request` once, with the place where it is. If there is a `shared`
    /// visitor, several sources may be visited at once through it.
    pub(crate) fn route(
        &self,
        request: Request<'_>,
        shared: Option<&SharedVisit<'_>>,
        visit: &mut Visit<'_>,
    ) -> Result<()> {
        // Points stay apart, so that sorting keeps repeats of one in their order.
        let longest =
            if matches!(request, Request::Selection(Selection::Points(_))) { 1 } else { u64::MAX };
        let mut runs = Vec::new();
        request.for_each_run(self.space().shape(), |mut run| {
            while run.length > 0 {
                if runs.len() == BATCH_RUNS {
                    self.route_window(&Window::new(std::mem::take(&mut runs)), shared, visit)?;
                }
                runs.push(run.take(longest));
            }
            Ok(())
        })?;
        self.route_window(&Window::new(runs), shared, visit)
    }

    fn route_window(
        &self,
        window: &Window,
        shared: Option<&SharedVisit<'_>>,
        visit: &mut Visit<'_>,
    ) -> Result<()> {
        let (parts, shape) = (&self.resolved.parts, self.resolved.space.shape());
        let bounds = window.bounds(shape);
        let wanted: Vec<_> =
            bounds.sides().map(|(a, b)| Span::range(a, b.saturating_sub(a))).collect();
        let mut candidates = self.parts_meeting(&bounds, &wanted);
        let mut left: u64 = window.runs.iter().map(|run| run.length).sum();
        let mut served = HashSet::new();
        let worth_threads = PARALLEL_ELEMENTS..LARGE_PART.saturating_mul(candidates.len() as u64);
        // A source's filter may be one that must run on the calling thread.
        let is_shared = candidates.len() > 1
            && worth_threads.contains(&left)
            && self.file.allows_threads()
            && !plugin::any_in_use();
        if let Some(shared) = shared.filter(|_| is_shared) {
            let alone: Vec<_> =
                candidates.extract_if(.., |&mut n| self.overlapping(&parts[n]) == [n]).collect();
            let counts = parallel::map(
                alone.len(),
                true,
                || shared,
                |mut visit, turn| {
                    self.route_part(
                        &parts[alone[turn]],
                        window,
                        &mut Cover::new(Vec::new()),
                        &mut visit,
                    )
                },
            )?;
            left -= counts.iter().sum::<u64>();
            served.extend(
                alone.into_iter().zip(counts).filter(|(_, count)| *count > 0).map(|(n, _)| n),
            );
        }
        while let Some(number) = candidates.pop().filter(|_| left > 0) {
            let rivals =
                if served.is_empty() { Vec::new() } else { self.overlapping(&parts[number]) };
            let mut hidden = self.cover(rivals.into_iter().filter(|rival| served.contains(rival)));
            let count = self.route_part(&parts[number], window, &mut hidden, visit)?;
            if count > 0 {
                served.insert(number);
                left -= count;
            }
        }
        if left == 0 {
            return Ok(());
        }
        let mut mapped = self.cover(served);
        let mut unmapped = Batch::default();
        for run in &window.runs {
            mapped.gaps(run.offset..run.end(), |gap| {
                let index = run.index + (gap.start - run.offset);
                let run = Run { offset: gap.start, index, length: gap.end - gap.start };
                unmapped.push(run, Place::Unmapped, visit)
            })?;
        }
        unmapped.flush(Place::Unmapped, visit)
    }

    /// The parts that may have an element within both `bounds` and `spans`, in order.
    fn parts_meeting(&self, bounds: &Bounds, spans: &[Span]) -> Vec<usize> {
        let mut found = Vec::new();
        self.resolved.index.search(bounds, &mut |number| {
            if !avoids(&self.resolved.parts[number].target, spans) {
                found.push(number);
            }
        });
        found.sort_unstable();
        found
    }

    /// The parts that may overlap `part`, itself among them.
    fn overlapping(&self, part: &Part) -> Vec<usize> {
        let shape = self.resolved.space.shape();
        self.parts_meeting(
            &part.bounds(shape),
            &part.target.joined_spans(shape).unwrap_or_default(),
        )
    }

    fn cover(&self, numbers: impl IntoIterator<Item = usize>) -> Cover<'_> {
        let (parts, shape) = (&self.resolved.parts, self.resolved.space.shape());
        Cover::new(numbers.into_iter().map(|n| Cursor::new(&parts[n].target, shape)).collect())
    }

    /// Visits the window's elements that `part` has and that are not `hidden`, and counts them.
    fn route_part(
        &self,
        part: &Part,
        window: &Window,
        hidden: &mut Cover<'_>,
        visit: &mut Visit<'_>,
    ) -> Result<u64> {
        let mut target = Cursor::new(&part.target, self.resolved.space.shape());
        // A source is opened, and can be missed, only if one of its elements is wanted.
        let (mut source, mut count) = (None, 0);
        window.intersect(&mut target, |run, position| {
            hidden.gaps(run.offset..run.end(), |gap| {
                let source = match &mut source {
                    Some(source) => source,
                    None => source.insert(self.open(part)?),
                };
                let Some(source) = source else { return Ok(()) };
                let (passed, length) = (gap.start - run.offset, gap.end - gap.start);
                count += length;
                source.add(position + passed, run.index + passed, length, visit)
            })
        })?;
        source.flatten().map_or(Ok(()), |source| source.finish(visit))?;
        Ok(count)
    }

    fn open<'p>(&self, part: &'p Part) -> Result<Option<OpenSource<'p>>> {
        match (part.name.open(self.file, self.purpose)?, self.missing) {
            (Some(opened), _) => OpenSource::new(part, opened, self.missing).map(Some),
            (None, Policy::Lenient) => Ok(None),
            (None, Policy::Strict) => Err(part.name.missing()),
        }
    }
}

/// Whether `selection` plainly has no element within `spans`.
fn avoids(selection: &Selection, spans: &[Span]) -> bool {
    matches!(selection, Selection::Hyperslab(own) if own.iter().zip(spans).any(|(a, b)| a.avoids(*b)))
}

/// Runs of a request, sorted by offset. They overlap if it names an element twice.
struct Window {
    runs: Vec<Run>,
    longest: u64,
}

impl Window {
    fn new(mut runs: Vec<Run>) -> Self {
        runs.sort_by_key(|run| run.offset);
        Self { longest: runs.iter().map(|run| run.length).max().unwrap_or(0), runs }
    }

    fn bounds(&self, shape: &[u64]) -> Bounds {
        let mut bounds = Bounds::empty(shape.len());
        for run in self.runs.iter().filter(|run| run.length > 0) {
            let (mut first, mut last) = (run.offset, run.end() - 1);
            for (dim, &size) in shape.iter().enumerate().rev() {
                let (low, high) = (first % size, last % size);
                (first, last) = (first / size, last / size);
                let (start, end) = if first == last { (low, high + 1) } else { (0, size) };
                bounds.include(dim, start, end);
            }
        }
        bounds
    }

    /// Calls `visit` with each stretch that `selection` holds too, and its position there.
    fn intersect(
        &self,
        selection: &mut Cursor<'_>,
        mut visit: impl FnMut(Run, u64) -> Result<()>,
    ) -> Result<()> {
        let mut runs = self.runs.as_slice();
        while let Some(run) = runs.split_off_first() {
            let Some(first) = selection.seek(run.offset) else { break };
            let end = run.end();
            if first.offset >= end {
                let ends_before =
                    |run: &Run| run.offset.saturating_add(self.longest) <= first.offset;
                if runs.first().is_some_and(ends_before) {
                    runs = &runs[runs.partition_point(ends_before)..];
                }
                continue;
            }
            let mut next = Some(first);
            while let Some(found) = next.filter(|found| found.offset < end) {
                let length = found.length.min(end - found.offset);
                let index = run.index + (found.offset - run.offset);
                visit(Run { offset: found.offset, index, length }, found.index)?;
                let reached = found.offset + length;
                next = if reached < end { selection.seek(reached) } else { None };
            }
        }
        Ok(())
    }
}

/// Runs that wait to be visited.
#[derive(Default)]
pub(super) struct Batch(Vec<Run>);

impl Batch {
    #[inline]
    pub(super) fn push(&mut self, run: Run, place: Place<'_>, visit: &mut Visit<'_>) -> Result<()> {
        self.0.push(run);
        if self.0.len() < BATCH_RUNS { Ok(()) } else { self.flush(place, visit) }
    }

    pub(super) fn flush(&mut self, place: Place<'_>, visit: &mut Visit<'_>) -> Result<()> {
        if !self.0.is_empty() {
            visit(place, &self.0)?;
            self.0.clear();
        }
        Ok(())
    }
}
