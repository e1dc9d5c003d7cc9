//! H5ES: event sets. Every call finishes at once, so they are always empty.

use crate::prelude::*;

/// No event set: the call is an ordinary one.
pub(crate) const H5ES_NONE: hid_t = 0;
/// A time-out that never comes.
#[allow(dead_code, reason = "it is for the headers")]
pub(crate) const H5ES_WAIT_FOREVER: u64 = u64::MAX;
/// A time-out that has come.
#[allow(dead_code, reason = "it is for the headers")]
pub(crate) const H5ES_WAIT_NONE: u64 = 0;

c_enum! {
    /// How far an operation has come.
    H5ES_status_t {
        H5ES_STATUS_IN_PROGRESS = 0, H5ES_STATUS_SUCCEED = 1, H5ES_STATUS_CANCELED = 2,
        H5ES_STATUS_FAIL = 3,
    }
}

/// An operation in an event set.
#[repr(C)]
pub(crate) struct H5ES_op_info_t {
    pub api_name: *const c_char,
    pub api_args: *mut c_char,
    pub app_file_name: *const c_char,
    pub app_func_name: *const c_char,
    pub app_line_num: c_uint,
    pub op_ins_count: u64,
    pub op_ins_ts: u64,
    pub op_exec_ts: u64,
    pub op_exec_time: u64,
}

/// An operation that failed in an event set.
#[repr(C)]
pub(crate) struct H5ES_err_info_t {
    pub api_name: *mut c_char,
    pub api_args: *mut c_char,
    pub app_file_name: *mut c_char,
    pub app_func_name: *mut c_char,
    pub app_line_num: c_uint,
    pub op_ins_count: u64,
    pub op_ins_ts: u64,
    pub op_exec_ts: u64,
    pub op_exec_time: u64,
    pub err_stack_id: hid_t,
}

/// Hears of an operation that enters an event set.
pub(crate) type H5ES_event_insert_func_t =
    Option<unsafe extern "C" fn(operation: *const H5ES_op_info_t, data: *mut c_void) -> c_int>;
/// Hears of an operation that ends.
pub(crate) type H5ES_event_complete_func_t = Option<
    unsafe extern "C" fn(
        operation: *const H5ES_op_info_t,
        status: H5ES_status_t,
        errors: hid_t,
        data: *mut c_void,
    ) -> c_int,
>;

struct EventSet;

impl Handle for EventSet {
    const KIND: id::H5I_type_t = id::H5I_EVENTSET;
    const NOUN: &str = "an event set";
}

/// Checks the last argument of an asynchronous call.
pub(crate) fn check(events: hid_t) -> Result<()> {
    if events == H5ES_NONE { Ok(()) } else { id::get::<EventSet>(events).map(drop) }
}

/// Gives the answer of an empty set: zero or false.
fn answer<T: Default>(events: hid_t, result: Out<T>) -> Result<()> {
    check(events).map(|()| result.offer(T::default()))
}

/// Creates an event set.
#[api]
fn H5EScreate() -> Result<hid_t> {
    Ok(id::register(EventSet))
}

/// Closes an event set.
#[api]
fn H5ESclose(events: hid_t) -> Result<()> {
    if events == H5ES_NONE { Ok(()) } else { id::close::<EventSet>(events) }
}

/// Returns at once, since no operation is running.
#[api]
fn H5ESwait(events: hid_t, _timeout: u64, running: Out<usize>, failed: Out<bool>) -> Result<()> {
    H5EScancel(events, running, failed)
}

/// Returns at once, since no operation is running.
#[api]
fn H5EScancel(events: hid_t, running: Out<usize>, failed: Out<bool>) -> Result<()> {
    answer(events, running).and(answer(events, failed))
}

/// Counts the operations that are running.
#[api]
fn H5ESget_count(events: hid_t, count: Out<usize>) -> Result<()> {
    answer(events, count)
}

/// Counts the operations that have entered the set.
#[api]
fn H5ESget_op_counter(events: hid_t, count: Out<u64>) -> Result<()> {
    answer(events, count)
}

/// Tells whether an operation failed after its call had returned.
#[api]
fn H5ESget_err_status(events: hid_t, failed: Out<bool>) -> Result<()> {
    answer(events, failed)
}

/// Counts the operations that failed after their calls had returned.
#[api]
fn H5ESget_err_count(events: hid_t, count: Out<usize>) -> Result<()> {
    answer(events, count)
}

/// Describes the operations that failed after their calls had returned.
#[api]
fn H5ESget_err_info(
    events: hid_t,
    _room: usize,
    _errors: Out<H5ES_err_info_t>,
    count: Out<usize>,
) -> Result<()> {
    answer(events, count)
}

/// Frees what `H5ESget_err_info` gave, which is nothing.
#[api]
fn H5ESfree_err_info(_count: usize, _errors: Out<H5ES_err_info_t>) -> Result<()> {
    Ok(())
}

/// Lists the requests that are running.
#[api]
fn H5ESget_requests(
    events: hid_t,
    _order: H5_iter_order_t,
    _connectors: Out<hid_t>,
    _requests: Out<*mut c_void>,
    _room: usize,
    count: Out<usize>,
) -> Result<()> {
    answer(events, count)
}

/// No operation enters a set, so the function is never called.
#[api(hint)]
fn H5ESregister_insert_func(
    events: hid_t,
    _function: H5ES_event_insert_func_t,
    _data: *mut c_void,
) -> Result<()> {
    check(events)
}

/// No operation enters a set, so the function is never called.
#[api(hint)]
fn H5ESregister_complete_func(
    events: hid_t,
    _function: H5ES_event_complete_func_t,
    _data: *mut c_void,
) -> Result<()> {
    check(events)
}

/// Only asynchronous connectors have requests.
#[api(refused)]
fn H5ESinsert_request(_events: hid_t, _connector: hid_t, _request: *mut c_void) -> Result<()> {
    bail!(EVENTSET, UNSUPPORTED, "h5x has no asynchronous connectors")
}
