//! H5ES: event sets. Every call finishes at once, so they are always empty.

use crate::prelude::*;

/// No event set: the call is an ordinary one.
pub(crate) const H5ES_NONE: hid_t = 0;

struct EventSet;

impl Handle for EventSet {
    const KIND: id::H5I_type_t = id::H5I_EVENTSET;
    const NOUN: &str = "an event set";
}

/// Checks the last argument of an asynchronous call.
pub(crate) fn check(events: hid_t) -> Result<()> {
    if events == H5ES_NONE { Ok(()) } else { id::get::<EventSet>(events).map(drop) }
}
