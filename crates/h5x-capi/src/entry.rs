//! What happens around every call.

use std::any::Any;
use std::ffi::CStr;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::error::stack;
pub(crate) use crate::event_set::check as check_event_set;
use crate::library;
use crate::prelude::*;

/// Adds the frame of `#[api(wrap(..))]`.
macro_rules! wrap {
    ($error:expr, $major:ident, $minor:ident, $text:literal) => {
        $error.wrap($crate::error::Major::$major, $crate::error::Minor::$minor, $text)
    };
}
pub(crate) use wrap;

/// Runs the call `name`. A failure goes to the thread's error stack, and gives `None`.
#[inline]
pub(crate) fn call<T>(
    name: &'static CStr,
    keeps_errors: bool,
    work: impl FnOnce() -> Result<T>,
) -> Option<T> {
    let work = || {
        library::start();
        if !keeps_errors {
            stack::clear();
        }
        work()
    };
    let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(bug(&*panic)));
    result.map_err(|error| stack::report(name, error)).ok()
}

#[cold]
fn bug(panic: &(dyn Any + Send)) -> Error {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or_default();
    error!(INTERNAL, SYSTEM, "a bug in h5x: {text}")
}
