//! What runs when a call fails.

use super::stack::{self, H5E_DEFAULT};
use super::walk::H5Eprint2;
use crate::prelude::*;

/// Runs when a call fails.
pub(crate) type H5E_auto2_t =
    Option<unsafe extern "C" fn(stack: hid_t, data: *mut c_void) -> herr_t>;
/// Runs when a call fails. Deprecated.
pub(crate) type H5E_auto1_t = Option<unsafe extern "C" fn(data: *mut c_void) -> herr_t>;

/// A client's function, and the address of its data.
#[derive(Clone, Copy)]
pub(super) enum Handler {
    Default,
    Version1(H5E_auto1_t, usize),
    Version2(H5E_auto2_t, usize),
}

extern "C" fn print(stack: hid_t, stream: *mut c_void) -> herr_t {
    H5Eprint2(stack, stream.cast()).map_or(-1, |()| 0)
}

extern "C" fn print_current(stream: *mut c_void) -> herr_t {
    print(H5E_DEFAULT, stream)
}

// A client that saves the default and puts it back must find the same address.
static PRINT: unsafe extern "C" fn(hid_t, *mut c_void) -> herr_t = print;
static PRINT_CURRENT: unsafe extern "C" fn(*mut c_void) -> herr_t = print_current;

fn pointer(address: usize) -> *mut c_void {
    std::ptr::with_exposed_provenance_mut(address)
}

impl Handler {
    pub(super) fn run(self) {
        match self {
            Self::Default => print_current(std::ptr::null_mut()),
            // SAFETY: the client gave this function for this data.
            Self::Version1(Some(function), data) => unsafe { function(pointer(data)) },
            // SAFETY: as above.
            Self::Version2(Some(function), data) => unsafe { function(H5E_DEFAULT, pointer(data)) },
            Self::Version1(None, _) | Self::Version2(None, _) => 0,
        };
    }
}

fn handler(stack: hid_t) -> Result<Handler> {
    stack::with(stack, |stack| stack.handler)
}

/// Sets what runs when one of this thread's calls fails; a null function turns printing off.
#[api(keeps_errors)]
fn H5Eset_auto2(stack: hid_t, function: H5E_auto2_t, data: *mut c_void) -> Result<()> {
    let is_default = data.is_null() && function.is_some_and(|f| std::ptr::fn_addr_eq(f, PRINT));
    let chosen = Handler::Version2(function, data.expose_provenance());
    stack::with(stack, |stack| stack.handler = if is_default { Handler::Default } else { chosen })
}

/// Tells what `H5Eset_auto2` set.
#[api(keeps_errors)]
fn H5Eget_auto2(stack: hid_t, function: Out<H5E_auto2_t>, data: Out<*mut c_void>) -> Result<()> {
    let (chosen, address) = match handler(stack)? {
        Handler::Default => (Some(PRINT), 0),
        Handler::Version2(function, data) => (function, data),
        Handler::Version1(..) => bail!(ERROR, CANTGET, "the handler was set by H5Eset_auto1"),
    };
    function.offer(chosen);
    data.offer(pointer(address));
    Ok(())
}

/// Like `H5Eset_auto2`. Deprecated.
#[api(keeps_errors)]
fn H5Eset_auto1(function: H5E_auto1_t, data: *mut c_void) -> Result<()> {
    let is_default =
        data.is_null() && function.is_some_and(|f| std::ptr::fn_addr_eq(f, PRINT_CURRENT));
    let chosen = Handler::Version1(function, data.expose_provenance());
    let chosen = if is_default { Handler::Default } else { chosen };
    stack::with(H5E_DEFAULT, |stack| stack.handler = chosen)
}

/// Tells what `H5Eset_auto1` set. Deprecated.
#[api(keeps_errors)]
fn H5Eget_auto1(function: Out<H5E_auto1_t>, data: Out<*mut c_void>) -> Result<()> {
    let (chosen, address) = match handler(H5E_DEFAULT)? {
        Handler::Default => (Some(PRINT_CURRENT), 0),
        Handler::Version1(function, data) => (function, data),
        Handler::Version2(..) => bail!(ERROR, CANTGET, "the handler was set by H5Eset_auto2"),
    };
    function.offer(chosen);
    data.offer(pointer(address));
    Ok(())
}

/// Tells whether `H5Eget_auto2` can give the handler.
#[api(keeps_errors)]
fn H5Eauto_is_v2(stack: hid_t, is_version_2: Out<c_uint>) -> Result<()> {
    is_version_2.offer((!matches!(handler(stack)?, Handler::Version1(..))).into());
    Ok(())
}
