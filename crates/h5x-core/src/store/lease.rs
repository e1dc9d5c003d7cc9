//! Buffers for structures that are encoded only to be copied elsewhere at once.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

/// Anything larger goes back to the system after use.
const MOST_KEPT: usize = 64 << 10;

thread_local! {
    static SPARE: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
}

/// An empty vector that keeps its memory for the thread's next one.
pub(crate) struct Lease(Vec<u8>);

impl Lease {
    #[inline]
    pub(crate) fn new() -> Self {
        Self(SPARE.try_with(|spare| spare.borrow_mut().pop()).ok().flatten().unwrap_or_default())
    }
}

impl Deref for Lease {
    type Target = Vec<u8>;

    #[inline]
    fn deref(&self) -> &Vec<u8> {
        &self.0
    }
}

impl DerefMut for Lease {
    #[inline]
    fn deref_mut(&mut self) -> &mut Vec<u8> {
        &mut self.0
    }
}

impl Drop for Lease {
    #[inline]
    fn drop(&mut self) {
        if self.0.capacity() <= MOST_KEPT {
            self.0.clear();
            let _ = SPARE.try_with(|spare| spare.borrow_mut().push(std::mem::take(&mut self.0)));
        }
    }
}
