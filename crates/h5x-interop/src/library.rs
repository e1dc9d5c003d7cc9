//! Finding and loading libhdf5, and collecting its errors.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::fmt::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use libloading::Library;

/// A failure of libhdf5, or to load it.
#[derive(Clone, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

/// The result of a call into libhdf5.
pub type Result<T, E = Error> = std::result::Result<T, E>;

// `unwrap` in a test prints this form, and the stack is unreadable with its newlines escaped.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The folder that holds the reference libhdf5, its tools and h5py. It is installed if missing.
pub fn reference_prefix() -> Result<&'static Path> {
    static PREFIX: LazyLock<Result<PathBuf>> = LazyLock::new(|| {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/reference-env");
        let output = Command::new(script).stderr(Stdio::inherit()).output();
        let output = output.map_err(|error| Error(format!("cannot run {script}: {error}")))?;
        if !output.status.success() {
            return Err(Error(format!("there is no reference libhdf5: {script} failed")));
        }
        Ok(String::from_utf8_lossy(&output.stdout).trim_end().into())
    });
    PREFIX.as_deref().map_err(Error::clone)
}

static LIBRARY: LazyLock<Result<Library>> = LazyLock::new(|| {
    let path = reference_prefix()?.join("lib").join(libloading::library_filename("hdf5"));
    let failed = |error| Error(format!("cannot load {}: {error:?}", path.display()));
    // SAFETY: libhdf5 runs nothing unsound when loaded, and `H5open` has this signature.
    unsafe {
        let library = Library::new(&path).map_err(failed)?;
        // The identifiers of predefined types and classes are invalid before this call.
        library.get::<unsafe extern "C" fn() -> c_int>("H5open").map_err(failed)?();
        Ok(library)
    }
});

/// The address of a function or variable of libhdf5, which is never unloaded.
///
/// # Safety
/// `T` must be the symbol's function pointer type, or a pointer to the variable's type.
pub(crate) unsafe fn symbol<T: Copy>(name: &str) -> Result<T> {
    let library = LIBRARY.as_ref().map_err(Error::clone)?;
    // SAFETY: the caller vouches for the type.
    let symbol = unsafe { library.get::<T>(name) };
    symbol.map(|symbol| *symbol).map_err(|error| Error(format!("{name}: {error:?}")))
}

/// `H5E_error2_t`.
#[repr(C)]
struct StackEntry {
    classes: [i64; 3],
    line: c_uint,
    function: *const c_char,
    file: *const c_char,
    description: *const c_char,
}

/// The error of the call to `function` that has just failed on this thread.
pub(crate) fn last_error(function: &str) -> Error {
    type Visit = unsafe extern "C" fn(c_uint, &StackEntry, *mut c_void) -> c_int;
    type Walk = unsafe extern "C" fn(i64, c_int, Visit, *mut c_void) -> c_int;
    const DOWNWARD: c_int = 1;

    unsafe extern "C" fn append(_: c_uint, entry: &StackEntry, text: *mut c_void) -> c_int {
        // SAFETY: `text` is the string given to the walk, and libhdf5 fills in both names.
        let (text, function, description) = unsafe {
            let text = &mut *text.cast::<String>();
            (text, CStr::from_ptr(entry.function), CStr::from_ptr(entry.description))
        };
        write!(text, "\n  {}: {}", function.to_string_lossy(), description.to_string_lossy())
            .map_or(-1, |()| 0)
    }

    let mut text = format!("{function} failed");
    // SAFETY: `Walk` is the signature of `H5Ewalk2`, and `append` expects a string.
    unsafe {
        if let Ok(walk) = symbol::<Walk>("H5Ewalk2") {
            walk(0, DOWNWARD, append, (&raw mut text).cast());
        }
    }
    Error(text)
}
