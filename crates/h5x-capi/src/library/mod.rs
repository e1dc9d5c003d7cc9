//! H5: the library as a whole.

pub(crate) mod encoded;
pub(crate) mod memory;
pub(crate) mod types;

use std::sync::Once;

use crate::{datatype, driver, error, plist, vol};

/// Registers the predefined ids, on the first call.
#[inline]
pub(crate) fn start() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        error::predefine();
        plist::predefine();
        datatype::predefine();
        driver::predefine();
        vol::predefine();
    });
}
