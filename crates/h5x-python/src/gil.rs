//! When the engine runs without the GIL, and how a fork waits for it.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{PoisonError, RwLock, RwLockWriteGuard};
use std::time::Instant;

use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

/// Work that takes fewer nanoseconds than this is done before another thread has taken the GIL.
const QUICK: u32 = 8_000;

/// Shared by the threads that work without the GIL. A fork takes it alone, so that the child
/// inherits none of the engine's locks in a held state.
static ENGINE: RwLock<()> = RwLock::new(());

thread_local! {
    static FORKING: RefCell<Option<RwLockWriteGuard<'static, ()>>> = const { RefCell::new(None) };
}

/// Does `work` while other Python threads run.
pub(crate) fn released<T: Send>(py: Python<'_>, work: impl FnOnce() -> T + Send) -> T {
    py.detach(|| {
        let _no_fork = ENGINE.read();
        work()
    })
}

/// How long a kind of small call has lately taken, in nanoseconds.
///
/// Threads that hand over the GIL for a microsecond's work spend their time waking each other. But
/// the same call is slow if it must wait for a disk or decode a chunk, and only trying tells.
pub(crate) struct Pace(Option<AtomicU32>);

impl Pace {
    /// Unless `may_be_quick` is set, no call keeps the GIL.
    pub(crate) fn new(may_be_quick: bool) -> Self {
        Self(may_be_quick.then(|| AtomicU32::new(QUICK)))
    }

    /// Does `work`, and keeps the GIL only if such work has been quick.
    #[inline]
    pub(crate) fn run<T: Send>(&self, py: Python<'_>, work: impl FnOnce() -> T + Send) -> T {
        let Some(average) = &self.0 else { return released(py, work) };
        let before = average.load(Ordering::Relaxed);
        let timed = || {
            let start = Instant::now();
            let result = work();
            // The limit lets the average recover soon from one stall.
            let taken = start.elapsed().as_nanos().min(128 * u128::from(QUICK)) as u32;
            average.store(before - before / 16 + taken / 16, Ordering::Relaxed);
            result
        };
        if before < QUICK { timed() } else { released(py, timed) }
    }
}

#[pyfunction]
fn before_fork(py: Python<'_>) {
    py.detach(|| FORKING.set(Some(ENGINE.write().unwrap_or_else(PoisonError::into_inner))));
}

#[pyfunction]
fn after_fork() {
    FORKING.take();
}

pub(crate) fn guard_forks(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    let after = wrap_pyfunction!(after_fork, module)?;
    let hooks = [
        ("before", wrap_pyfunction!(before_fork, module)?),
        ("after_in_parent", after.clone()),
        ("after_in_child", after),
    ];
    py.import("os")?.call_method("register_at_fork", (), Some(&hooks.into_py_dict(py)?)).map(drop)
}
