//! Keeps a forked child from committing changes that its parent has yet to commit.

use std::sync::atomic::{AtomicU32, Ordering};

/// How many forks lie between the first process and this one.
static FORKS: AtomicU32 = AtomicU32::new(0);

/// Says, in a forked child, that the open files are its parent's.
///
/// Flushing or closing such a file then writes nothing, unless the child has changed it. This is
/// safe in a handler of `pthread_atfork`.
pub fn note_fork() {
    FORKS.fetch_add(1, Ordering::Relaxed);
}

/// The process that opened a file or last changed it.
pub(super) struct Owner(AtomicU32);

impl Default for Owner {
    fn default() -> Self {
        Self(FORKS.load(Ordering::Relaxed).into())
    }
}

impl Owner {
    #[inline]
    pub(super) fn is_this_process(&self) -> bool {
        self.0.load(Ordering::Relaxed) == FORKS.load(Ordering::Relaxed)
    }

    #[inline]
    pub(super) fn claim(&self) {
        if !self.is_this_process() {
            self.0.store(FORKS.load(Ordering::Relaxed), Ordering::Relaxed);
        }
    }
}
