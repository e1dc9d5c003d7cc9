//! Showing a stack's errors to a client, or printing them.

use std::io::Write;

use libc::FILE;

use super::message::{H5E_major_t, H5E_minor_t};
use super::stack::{self, Frame, H5E_DEFAULT};
use crate::prelude::*;

c_enum! {
    /// Upward begins with the innermost error.
    H5E_direction_t { H5E_WALK_UPWARD = 0, H5E_WALK_DOWNWARD = 1 }
}

/// One error. Its strings last until it leaves the stack.
#[repr(C)]
pub(crate) struct H5E_error2_t {
    pub cls_id: hid_t,
    pub maj_num: hid_t,
    pub min_num: hid_t,
    pub line: c_uint,
    pub func_name: *const c_char,
    pub file_name: *const c_char,
    pub desc: *const c_char,
}

/// One error. Deprecated.
#[repr(C)]
pub(crate) struct H5E_error1_t {
    pub maj_num: H5E_major_t,
    pub min_num: H5E_minor_t,
    pub func_name: *const c_char,
    pub file_name: *const c_char,
    pub line: c_uint,
    pub desc: *const c_char,
}

/// Receives one error; a result other than 0 ends the walk.
pub(crate) type H5E_walk2_t = Option<
    unsafe extern "C" fn(number: c_uint, error: *const H5E_error2_t, data: *mut c_void) -> herr_t,
>;
/// Receives one error. Deprecated.
pub(crate) type H5E_walk1_t = Option<
    unsafe extern "C" fn(number: c_int, error: *mut H5E_error1_t, data: *mut c_void) -> herr_t,
>;

fn walk(
    stack: hid_t,
    direction: H5E_direction_t,
    mut visit: impl FnMut(c_uint, H5E_error2_t) -> herr_t,
) -> Result<herr_t> {
    let mut frames = stack::frames(stack)?;
    if direction == H5E_WALK_DOWNWARD {
        frames.reverse();
    }
    let describe = |frame: &Arc<Frame>| H5E_error2_t {
        cls_id: frame.class.0,
        maj_num: frame.major.0,
        min_num: frame.minor.0,
        line: frame.line,
        func_name: frame.function.as_ptr(),
        file_name: frame.file.as_ptr(),
        desc: frame.text.as_ptr(),
    };
    let mut results = (0..).zip(&frames).map(|(number, frame)| visit(number, describe(frame)));
    Ok(results.find(|&result| result != 0).unwrap_or(0))
}

/// Calls a function with each of a stack's errors.
#[api(keeps_errors)]
fn H5Ewalk2(
    stack: hid_t,
    direction: H5E_direction_t,
    visit: H5E_walk2_t,
    data: *mut c_void,
) -> Result<herr_t> {
    // SAFETY: the client gave this function for this data.
    walk(stack, direction, |number, error| visit.map_or(0, |f| unsafe { f(number, &error, data) }))
}

/// Like `H5Ewalk2`, for the thread's stack. Deprecated.
#[api(keeps_errors)]
fn H5Ewalk1(direction: H5E_direction_t, visit: H5E_walk1_t, data: *mut c_void) -> Result<herr_t> {
    walk(H5E_DEFAULT, direction, |number, error| {
        let H5E_error2_t { maj_num, min_num, func_name, file_name, line, desc, .. } = error;
        let mut error = H5E_error1_t { maj_num, min_num, func_name, file_name, line, desc };
        // SAFETY: the client gave this function for this data.
        visit.map_or(0, |visit| unsafe { visit(number.cast_signed(), &mut error, data) })
    })
}

/// The frames in the layout that log scrapers know, outermost first.
fn layout(frames: &[Arc<Frame>]) -> String {
    let mut lines = String::new();
    let mut last_class = None;
    for (number, frame) in frames.iter().rev().enumerate() {
        let (class_id, class) = &frame.class;
        if last_class.replace(class_id) != Some(class_id) {
            let [name, library, version] =
                [&class.name, &class.library, &class.version].map(|t| String::from_utf8_lossy(t));
            lines += &format!("{name}-DIAG: Error detected in {library} ({version}):\n");
        }
        let [file, function, text, major, minor] =
            [&*frame.file, &frame.function, &frame.text, &frame.major.1.text, &frame.minor.1.text]
                .map(|text| h5x_core::printable(text.to_bytes()));
        let line = frame.line;
        lines += &format!("  #{number:03}: {file} line {line} in {function}(): {text}\n");
        lines += &format!("    major: {major}\n    minor: {minor}\n");
    }
    lines
}

/// Prints a stack's errors, by default to standard error.
#[api(keeps_errors)]
pub(super) fn H5Eprint2(stack: hid_t, stream: *mut FILE) -> Result<()> {
    let text = layout(&stack::frames(stack)?);
    // As in libhdf5, a stream that takes no text is no error: there is nowhere to report it.
    if stream.is_null() {
        let _ = std::io::stderr().write_all(text.as_bytes());
    } else {
        // SAFETY: the client passes an open stream.
        unsafe { libc::fwrite(text.as_ptr().cast(), 1, text.len(), stream) };
    }
    Ok(())
}

/// Prints the thread's errors. Deprecated.
#[api(keeps_errors)]
fn H5Eprint1(stream: *mut FILE) -> Result<()> {
    H5Eprint2(H5E_DEFAULT, stream)
}
