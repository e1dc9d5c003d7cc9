//! Starting the library, and closing all that is open.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use crate::prelude::*;
use crate::{datatype, driver, entry, file, transfer, vol};

/// Runs before the library closes what is open.
pub(crate) type H5_atclose_func_t = Option<unsafe extern "C" fn(data: *mut c_void)>;

/// Any call starts the library, so the stock headers' macros need never call `H5open`.
#[unsafe(no_mangle)]
static H5_libinit_g: bool = true;
#[unsafe(no_mangle)]
static H5_libterm_g: bool = false;

static CLOSES_AT_EXIT: AtomicBool = AtomicBool::new(true);
static IS_CLOSING: AtomicBool = AtomicBool::new(false);
/// Each function with the address of its data.
static AT_CLOSE: Mutex<Vec<(H5_atclose_func_t, usize)>> = Mutex::new(Vec::new());

/// Users come before what they use.
const CLOSING_ORDER: &[id::H5I_type_t] = &[
    id::H5I_EVENTSET,
    id::H5I_ATTR,
    id::H5I_DATASET,
    id::H5I_GROUP,
    id::H5I_DATATYPE,
    id::H5I_SPACE_SEL_ITER,
    id::H5I_DATASPACE,
    id::H5I_FILE,
    id::H5I_GENPROP_LST,
    id::H5I_GENPROP_CLS,
    id::H5I_VFL,
    id::H5I_ERROR_STACK,
    id::H5I_ERROR_CLASS,
];

/// Registers the predefined ids, on the first call.
#[inline]
pub(crate) fn start() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        crate::error::predefine();
        plist::predefine();
        datatype::predefine();
        driver::predefine();
        crate::filter::predefine();
        vol::predefine();
        id::hold_across_forks();
        // SAFETY: the handler takes nothing, and the library is never unloaded.
        unsafe { libc::atexit(at_exit) };
    });
}

/// Only files are closed: other ids may call back into an interpreter that is gone.
extern "C" fn at_exit() {
    if CLOSES_AT_EXIT.load(Ordering::Relaxed) {
        entry::call(c"exit", false, || close(&[]));
    }
}

/// Closes every file and the ids of these kinds, even after a failure, and returns the first.
fn close(kinds: &[id::H5I_type_t]) -> Result<()> {
    if IS_CLOSING.swap(true, Ordering::Relaxed) {
        return Ok(());
    }
    let functions = std::mem::take(&mut *AT_CLOSE.lock());
    for (function, data) in functions.into_iter().rev() {
        // SAFETY: the client gave this function for this data.
        function.inspect(|f| unsafe { f(std::ptr::with_exposed_provenance_mut(data)) });
    }
    let ids = kinds.iter().flat_map(|&kind| id::all(kind));
    let result = ids.map(id::discard).fold(Ok(()), Result::and).and(file::close_all());
    IS_CLOSING.store(false, Ordering::Relaxed);
    result
}

/// Starts the library, as any other call does too.
#[api(keeps_errors)]
fn H5open() -> Result<()> {
    Ok(())
}

/// Commits and closes every file, and closes every id. The library can be used again.
#[api]
fn H5close() -> Result<()> {
    transfer::forget_converters();
    close(CLOSING_ORDER)
}

/// Leaves it to the caller to close files before the program ends.
#[api]
fn H5dont_atexit() -> Result<herr_t> {
    Ok(if CLOSES_AT_EXIT.swap(false, Ordering::Relaxed) { 0 } else { -1 })
}

/// Adds a function that runs at `H5close` or at exit, before those added earlier.
#[api]
fn H5atclose(function: H5_atclose_func_t, data: *mut c_void) -> Result<()> {
    ensure!(function.is_some(), ARGS, BADVALUE, "the function cannot be NULL");
    AT_CLOSE.lock().push((function, data.expose_provenance()));
    Ok(())
}

/// Tells whether `H5close` is running, or the program is ending.
#[api(keeps_errors)]
fn H5is_library_terminating(is_terminating: Out<bool>) -> Result<()> {
    Ok(is_terminating.write(IS_CLOSING.load(Ordering::Relaxed))?)
}
