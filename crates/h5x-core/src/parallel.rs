//! The process's worker threads. They start on first use, and again in a forked child.
//!
//! The calling thread always works too, and takes only helpers that are idle, so a job never waits
//! behind another and jobs may nest. `H5X_THREADS` sets the number of threads, the caller included.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, OnceLock};

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::{Error, Result};

/// How many threads a job can run on, the caller's included.
pub fn threads() -> usize {
    THREADS.load(Ordering::Relaxed)
}

static THREADS: LazyLock<AtomicUsize> = LazyLock::new(|| threads_for(1).into());

fn threads_for(processes: usize) -> usize {
    let chosen = std::env::var("H5X_THREADS").ok().and_then(|text| text.parse().ok());
    let share = || std::thread::available_parallelism().map_or(1, usize::from) / processes.max(1);
    chosen.map_or_else(share, std::num::NonZeroUsize::get).max(1)
}

/// Takes no more than a fair share of the processors, on which so many `processes` run.
pub fn share_processors(processes: usize) {
    THREADS.fetch_min(threads_for(processes), Ordering::Relaxed);
}

struct Pool {
    process: u32,
    workers: Option<rayon::ThreadPool>,
    idle: AtomicUsize,
    /// A forked child inherits this pool but none of its threads, and starts its own here.
    in_child: OnceLock<Box<Pool>>,
}

impl Pool {
    fn start() -> Self {
        let helpers = threads() - 1;
        let builder = rayon::ThreadPoolBuilder::new().thread_name(|index| format!("h5x-{index}"));
        Self {
            process: std::process::id(),
            workers: builder.num_threads(helpers).build().ok(),
            idle: AtomicUsize::new(helpers),
            in_child: OnceLock::new(),
        }
    }

    fn of_this_process() -> &'static Self {
        static FIRST: OnceLock<Pool> = OnceLock::new();
        let mut pool = FIRST.get_or_init(Self::start);
        while pool.process != std::process::id() {
            pool = pool.in_child.get_or_init(|| Box::new(Self::start()));
        }
        pool
    }

    /// Runs `work` on this thread and on up to `wanted` idle workers.
    fn run(&self, wanted: usize, work: &(dyn Fn() + Sync)) {
        let Some(workers) = &self.workers else { return work() };
        let take = |idle: usize| Some(idle.saturating_sub(wanted));
        let idle = self.idle.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take).unwrap_or(0);
        workers.in_place_scope(|scope| {
            for _ in 0..idle.min(wanted) {
                scope.spawn(|_| {
                    let _idle_afterwards = Release(&self.idle);
                    work();
                });
            }
            work();
        });
    }
}

struct Release<'a>(&'a AtomicUsize);

impl Drop for Release<'_> {
    fn drop(&mut self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

/// Calls `work` once for each of `0..count`, starting them in order, with a state that `local`
/// makes once per thread. Unless `parallel` is set, all runs on the calling thread.
///
/// After a failure no further call starts, and the failure with the lowest number is returned.
pub fn for_each<L>(
    count: usize,
    parallel: bool,
    local: impl Fn() -> L + Sync,
    work: impl Fn(&mut L, usize) -> Result<()> + Sync,
) -> Result<()> {
    if !parallel || count < 2 || threads() == 1 {
        let mut state = local();
        return (0..count).try_for_each(|task| work(&mut state, task));
    }
    let next = AtomicUsize::new(0);
    let failure = Mutex::new(None::<(usize, Error)>);
    Pool::of_this_process().run(count.min(threads()) - 1, &|| {
        let mut state = None;
        loop {
            let task = next.fetch_add(1, Ordering::Relaxed);
            if task >= count {
                return;
            }
            if let Err(error) = work(state.get_or_insert_with(&local), task) {
                next.store(count, Ordering::Relaxed);
                let mut first = failure.lock();
                if first.as_ref().is_none_or(|(earlier, _)| task < *earlier) {
                    *first = Some((task, error));
                }
            }
        }
    });
    failure.into_inner().map_or(Ok(()), |(_, error)| Err(error))
}

/// Like [`for_each`], and returns the results in order.
pub fn map<L, T: Send>(
    count: usize,
    parallel: bool,
    local: impl Fn() -> L + Sync,
    work: impl Fn(&mut L, usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let slots: Vec<Mutex<Option<T>>> = (0..count).map(|_| Mutex::new(None)).collect();
    for_each(count, parallel, local, |state, task| {
        *slots[task].lock() = Some(work(state, task)?);
        Ok(())
    })?;
    Ok(slots.into_iter().filter_map(Mutex::into_inner).collect())
}

/// Like [`map`], but hands each result to `consume`, in order, as soon as its turn comes.
///
/// Only a few results wait at any time, so memory does not grow with `count`.
pub fn pipeline<L, T: Send>(
    count: usize,
    parallel: bool,
    local: impl Fn() -> L + Sync,
    produce: impl Fn(&mut L, usize) -> Result<T> + Sync,
    mut consume: impl FnMut(usize, T) -> Result<()> + Send,
) -> Result<()> {
    if !parallel || count < 2 {
        let mut state = local();
        return (0..count).try_for_each(|task| consume(task, produce(&mut state, task)?));
    }
    let queue = Mutex::new(Queue { next: 0, ready: BTreeMap::new(), stopped: false });
    let (consume, progress) = (Mutex::new(consume), Condvar::new());
    let most_waiting = 2 * threads();
    for_each(count, parallel, local, |state, task| {
        let stop = StopUnlessDone(&queue, &progress);
        let result = produce(state, task)?;
        let mut waiting = queue.lock();
        waiting.ready.insert(task, result);
        // `next` moves on only after its result is consumed, so one thread consumes at a time.
        while let Some(entry) = {
            let next = waiting.next;
            waiting.ready.remove_entry(&next)
        } {
            MutexGuard::unlocked(&mut waiting, || consume.lock()(entry.0, entry.1))?;
            waiting.next += 1;
            progress.notify_all();
        }
        progress
            .wait_while(&mut waiting, |queue| task >= queue.next + most_waiting && !queue.stopped);
        std::mem::forget(stop);
        Ok(())
    })
}

struct Queue<T> {
    next: usize,
    ready: BTreeMap<usize, T>,
    stopped: bool,
}

/// Wakes the threads that wait for a result which, after an error or a panic, will never come.
struct StopUnlessDone<'a, T>(&'a Mutex<Queue<T>>, &'a Condvar);

impl<T> Drop for StopUnlessDone<'_, T> {
    fn drop(&mut self) {
        self.0.lock().stopped = true;
        self.1.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_jobs_return_results_in_order() {
        let sums = map(
            20,
            true,
            || (),
            |(), outer| Ok(map(outer, true, || (), |(), inner| Ok(inner))?.iter().sum::<usize>()),
        );
        assert_eq!(sums.unwrap(), (0..20).map(|n| (0..n).sum()).collect::<Vec<usize>>());
    }

    #[test]
    fn the_earliest_failure_is_reported() {
        let result = for_each(
            1000,
            true,
            || (),
            |(), task| match task {
                ..500 => Ok(()),
                _ => Err(Error::invalid(task.to_string())),
            },
        );
        assert_eq!(result.unwrap_err().message(), "500");
    }
}
