//! Working memory that a thread keeps from one transfer to the next.

use std::cell::RefCell;

use h5x_filters::Scratch;

use crate::{Result, buffer};

/// Anything larger goes back to the system after use.
const MOST_KEPT: u64 = 8 << 20;

thread_local! {
    static BUFFERS: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
    static FILTERS: RefCell<Option<Box<Scratch>>> = const { RefCell::new(None) };
}

/// Bytes with stale content.
#[derive(Default)]
pub(super) struct Buffer(Vec<u8>);

impl Buffer {
    /// `size` bytes, which keep their content from the last call if that asked for as many.
    #[inline]
    pub(super) fn get(&mut self, size: u64) -> Result<&mut [u8]> {
        if self.0.is_empty() {
            self.0 = BUFFERS
                .try_with(|spare| spare.borrow_mut().pop())
                .ok()
                .flatten()
                .unwrap_or_default();
        }
        buffer::reuse(&mut self.0, size)
    }
}

impl Drop for Buffer {
    #[inline]
    fn drop(&mut self) {
        if (1..=MOST_KEPT).contains(&(self.0.len() as u64)) {
            let _ = BUFFERS.try_with(|spare| spare.borrow_mut().push(std::mem::take(&mut self.0)));
        }
    }
}

/// The filters' buffers and codec contexts.
#[derive(Default)]
pub(super) struct FilterScratch {
    scratch: Option<Box<Scratch>>,
    largest: u64,
}

impl FilterScratch {
    /// The scratch, for use on a chunk of `size` bytes.
    pub(super) fn get(&mut self, size: u64) -> &mut Scratch {
        self.largest = self.largest.max(size);
        self.scratch.get_or_insert_with(|| {
            FILTERS.try_with(RefCell::take).ok().flatten().unwrap_or_default()
        })
    }
}

impl Drop for FilterScratch {
    fn drop(&mut self) {
        if self.scratch.is_some() && self.largest <= MOST_KEPT {
            let _ = FILTERS.try_with(|kept| kept.replace(self.scratch.take()));
        }
    }
}
