//! The variables that put the auditor into the processes that start with them.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

/// The name under which h5x's libhdf5 is built.
pub const LIBRARY_FILE: &str = "libhdf5.so";
/// The name under which this crate is built.
pub const AUDITOR_FILE: &str = "libh5x_loader.so";
/// Holds the path of the library.
pub const LIBRARY_VARIABLE: &str = "H5X_LIBRARY";

/// An auditor makes glibc fix the room for libraries' thread-local data before it has seen them.
const MORE_THREAD_LOCAL_ROOM: &str = "glibc.rtld.optional_static_tls=16384";

/// What to set in this process's environment so that those it starts use `library`.
pub fn environment(
    library: &Path,
    auditor: &Path,
) -> Result<[(&'static str, OsString); 3], String> {
    if auditor.as_os_str().as_bytes().contains(&b':') {
        return Err(format!("the loader cannot use {auditor:?}, for its colon"));
    }
    Ok([
        (LIBRARY_VARIABLE, library.into()),
        put_first("LD_AUDIT", auditor.as_os_str()),
        put_first("GLIBC_TUNABLES", MORE_THREAD_LOCAL_ROOM.as_ref()),
    ])
}

/// The list in `variable`, with `first` at its start and nowhere else.
fn put_first(variable: &'static str, first: &OsStr) -> (&'static str, OsString) {
    let (earlier, first) = (env::var_os(variable).unwrap_or_default(), first.as_bytes());
    let others = earlier.as_bytes().split(|&byte| byte == b':');
    let others = others.filter(|item| !item.is_empty() && *item != first);
    (
        variable,
        OsString::from_vec([first].into_iter().chain(others).collect::<Vec<_>>().join(&b':')),
    )
}
