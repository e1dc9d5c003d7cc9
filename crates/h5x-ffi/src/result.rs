//! How the result of a call reaches C.

use crate::{herr_t, htri_t};

/// Names the value of a `Result`.
pub trait Outcome {
    /// What it holds after success.
    type Value;
}

impl<T, E> Outcome for Result<T, E> {
    type Value = T;
}

/// A value that a call can return.
pub trait Return {
    /// Its type in C.
    type C;
    /// What C gets after an error.
    const FAILURE: Self::C;
    /// What C gets after success.
    fn into_c(self) -> Self::C;
}

impl Return for () {
    type C = herr_t;
    const FAILURE: herr_t = -1;
    #[inline]
    fn into_c(self) -> herr_t {
        0
    }
}

impl Return for bool {
    type C = htri_t;
    const FAILURE: htri_t = -1;
    #[inline]
    fn into_c(self) -> htri_t {
        self.into()
    }
}

/// The result of a call that returns nothing in C.
pub struct Void;

impl Return for Void {
    type C = ();
    const FAILURE: () = ();
    fn into_c(self) {}
}

macro_rules! returned_as_is {
    ($($(<$generic:ident>)? for $type:ty = $failure:expr;)*) => {$(
        impl $(<$generic>)? Return for $type {
            type C = Self;
            const FAILURE: Self = $failure;
            #[inline]
            fn into_c(self) -> Self {
                self
            }
        }
    )*};
}

returned_as_is! {
    for i32 = -1;
    for i64 = -1;
    for isize = -1;
    for u32 = 0;
    for u64 = 0;
    for usize = 0;
    <T> for *mut T = std::ptr::null_mut();
    <T> for *const T = std::ptr::null();
    <T> for Option<T> = None;
}
