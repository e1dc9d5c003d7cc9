//! A slice whose parts several threads fill at once.
#![allow(unsafe_code)]

use std::marker::PhantomData;

/// An exclusive borrow of a slice that hands out parts through a shared reference.
pub(super) struct Disjoint<'a, T> {
    start: *mut T,
    length: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: sharing this only lets other threads take `&mut` parts, which is sound for `T: Send`.
unsafe impl<T: Send> Sync for Disjoint<'_, T> {}

impl<'a, T> Disjoint<'a, T> {
    #[inline]
    pub(super) fn new(slice: &'a mut [T]) -> Self {
        Self { start: slice.as_mut_ptr(), length: slice.len(), borrow: PhantomData }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.length
    }

    #[inline]
    pub(super) fn whole(&mut self) -> &mut [T] {
        // SAFETY: `&mut self` rules out any other part.
        unsafe { self.part(0, self.length) }
    }

    /// # Safety
    /// No part that overlaps this one may be in use while it is.
    #[inline]
    #[allow(clippy::mut_from_ref)]
    pub(super) unsafe fn part(&self, start: usize, length: usize) -> &mut [T] {
        assert!(start <= self.length && length <= self.length - start);
        // SAFETY: the range is inside the borrowed slice, and the caller keeps parts apart.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(start), length) }
    }
}
