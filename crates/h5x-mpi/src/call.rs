//! Makes calls to MPI when they are allowed, and turns their codes into errors.

use std::ffi::{CStr, c_int};
use std::io;
use std::mem::MaybeUninit;

use mpi::ffi;

/// The most bytes in one call, whose counts are `int`s.
pub(crate) const LARGEST_CALL: usize = 1 << 30;

/// Lets threads take turns, unless MPI allows them all at once.
static TURN: parking_lot::ReentrantMutex<()> = parking_lot::ReentrantMutex::new(());

/// Runs `calls`, if this thread may call MPI now.
pub fn with_mpi<T>(calls: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    // SAFETY: these two may be called at any time, on any thread.
    let (started, ended) =
        unsafe { (get(|it| ffi::MPI_Initialized(it))?, get(|it| ffi::MPI_Finalized(it))?) };
    if started == 0 || ended != 0 {
        return Err(io::Error::other("MPI is not initialized, or is finalized already"));
    }
    // SAFETY: these two may be called on any thread while MPI runs, and the constants never change.
    let (is_allowed, level) = unsafe {
        let level = get(|it| ffi::MPI_Query_thread(it))?;
        (
            level >= ffi::RSMPI_THREAD_SERIALIZED || get(|it| ffi::MPI_Is_thread_main(it))? != 0,
            level,
        )
    };
    if !is_allowed {
        return Err(io::Error::other("MPI was initialized for use by its main thread alone"));
    }
    let _turn = (!is_concurrent(level)).then(|| TURN.lock());
    calls()
}

/// Whether several threads may be in MPI at once, at this `level` of thread support.
pub(crate) fn is_concurrent(level: c_int) -> bool {
    // SAFETY: the constant never changes.
    level == unsafe { ffi::RSMPI_THREAD_MULTIPLE }
}

/// What `call` stores at the pointer that it is given.
///
/// # Safety
/// Zeros must be a valid `T`, as they are for MPI's numbers, handles and statuses.
pub unsafe fn get<T>(call: impl FnOnce(*mut T) -> c_int) -> io::Result<T> {
    let mut value = MaybeUninit::zeroed();
    // SAFETY: the caller vouches for zeros, and MPI stores only valid values.
    check(call(value.as_mut_ptr())).map(|()| unsafe { value.assume_init() })
}

/// The error that a call's `code` stands for.
pub fn check(code: c_int) -> io::Result<()> {
    if code == ffi::MPI_SUCCESS as c_int { Ok(()) } else { Err(explain(code)) }
}

#[cold]
fn explain(code: c_int) -> io::Error {
    let (mut text, mut size, mut class) = ([0u8; ffi::MPI_MAX_ERROR_STRING as usize + 1], 0, 0);
    // SAFETY: `text` has the room that MPI asks for.
    unsafe {
        ffi::MPI_Error_string(code, text.as_mut_ptr().cast(), &mut size);
        ffi::MPI_Error_class(code, &mut class);
    }
    let kind = match class as u32 {
        ffi::MPI_ERR_NO_SUCH_FILE => io::ErrorKind::NotFound,
        ffi::MPI_ERR_FILE_EXISTS => io::ErrorKind::AlreadyExists,
        ffi::MPI_ERR_ACCESS => io::ErrorKind::PermissionDenied,
        ffi::MPI_ERR_NO_SPACE => io::ErrorKind::StorageFull,
        _ => io::ErrorKind::Other,
    };
    let text = CStr::from_bytes_until_nul(&text).unwrap_or_default().to_string_lossy();
    io::Error::new(kind, format!("MPI: {}", text.replace('\n', " ")))
}

/// The datatype of a byte.
pub(crate) fn byte() -> ffi::MPI_Datatype {
    // SAFETY: the constant never changes.
    unsafe { ffi::RSMPI_UINT8_T }
}

/// How many bytes the read, write or message of `status` has.
pub(crate) fn byte_count(status: &ffi::MPI_Status) -> io::Result<usize> {
    // SAFETY: the status comes from MPI.
    let count: c_int = unsafe { get(|it| ffi::MPI_Get_count(status, byte(), it)) }?;
    count.try_into().map_err(io::Error::other)
}
