//! The ways in which libhdf5's filters accept what h5x's otherwise would not.

use std::sync::atomic::{AtomicBool, Ordering};

static IS_ON: AtomicBool = AtomicBool::new(false);

/// From now on this whole process encodes as programs that were written for libhdf5 expect.
///
/// A chunk is stored without an optional filter that is missing, or whose scale-offset options do
/// not suit its type. Scale-offset cuts integers to the number of bits that was asked for, which
/// **loses data** if they need more.
pub fn encode_as_libhdf5() {
    IS_ON.store(true, Ordering::Relaxed);
}

pub(crate) fn is_on() -> bool {
    IS_ON.load(Ordering::Relaxed)
}
