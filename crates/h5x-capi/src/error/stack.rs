//! Stacks of errors: each thread's own, and those that clients create.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ffi::{CStr, CString};
use std::mem::ManuallyDrop;

use super::handler::Handler;
use super::message::{ErrorClass, H5E_major_t, H5E_minor_t, Message, OWN_CLASS};
use crate::prelude::*;

/// Stands for the calling thread's stack.
pub(crate) const H5E_DEFAULT: hid_t = 0;

/// Further frames are dropped.
const MAX_FRAMES: usize = 32;

/// One step on the way of a failure. It keeps the texts of ids that are closed meanwhile.
pub(super) struct Frame {
    pub class: (hid_t, Arc<ErrorClass>),
    pub major: (hid_t, Arc<Message>),
    pub minor: (hid_t, Arc<Message>),
    pub function: Cow<'static, CStr>,
    pub file: Cow<'static, CStr>,
    pub line: c_uint,
    pub text: CString,
}

fn held<T: Handle>(id: hid_t) -> Result<(hid_t, Arc<T>)> {
    Ok((id, id::get(id)?))
}

#[derive(Clone)]
pub(super) struct Stack {
    /// The innermost comes first.
    pub frames: Vec<Arc<Frame>>,
    pub handler: Handler,
    pauses: u32,
}

impl Handle for Stack {
    const KIND: id::H5I_type_t = id::H5I_ERROR_STACK;
    const NOUN: &str = "an error stack";
}

impl Stack {
    const EMPTY: Self = Self { frames: Vec::new(), handler: Handler::Default, pauses: 0 };

    fn extend(&mut self, frames: impl IntoIterator<Item = Arc<Frame>>) {
        if self.pauses == 0 {
            self.frames.extend(frames);
            self.frames.truncate(MAX_FRAMES);
        }
    }
}

/// Frees the thread's frames when it ends.
struct Sweeper;

impl Drop for Sweeper {
    fn drop(&mut self) {
        CURRENT.with_borrow_mut(|stack| stack.frames = Vec::new());
    }
}

thread_local! {
    // It has no destructor, since clients still call in from their own, and at exit.
    static CURRENT: RefCell<ManuallyDrop<Stack>> =
        const { RefCell::new(ManuallyDrop::new(Stack::EMPTY)) };
    static SWEEPER: Sweeper = const { Sweeper };
}

/// Lends a stack to `work`, which must use no id and call no client.
#[inline]
pub(super) fn with<T>(stack: hid_t, work: impl FnOnce(&mut Stack) -> T) -> Result<T> {
    if stack == H5E_DEFAULT {
        Ok(CURRENT.with_borrow_mut(|stack| work(stack)))
    } else {
        id::update_in_place(stack, |stack| Ok(work(stack)))
    }
}

fn push(stack: hid_t, frames: Vec<Arc<Frame>>) -> Result<()> {
    let _thread_is_ending = SWEEPER.try_with(|_| ());
    with(stack, |stack| stack.extend(frames))
}

pub(super) fn frames(stack: hid_t) -> Result<Vec<Arc<Frame>>> {
    with(stack, |stack| stack.frames.clone())
}

/// Empties the calling thread's stack.
#[inline]
pub(crate) fn clear() {
    CURRENT.with_borrow_mut(|stack| stack.frames.clear());
}

/// Tells the client that the call `name` failed.
#[cold]
pub(crate) fn report(name: &'static CStr, error: Error) {
    let c_string = |text: &str| CString::new(text.replace('\0', "\\0")).unwrap_or_default();
    let frame = |cause: &super::Cause| -> Result<_> {
        Ok(Arc::new(Frame {
            class: held(OWN_CLASS)?,
            major: held(cause.major.id())?,
            minor: held(cause.minor.id())?,
            function: name.into(),
            file: cause.place.file_as_c_str().into(),
            line: cause.place.line(),
            text: c_string(&cause.text),
        }))
    };
    let _cannot_fail = push(H5E_DEFAULT, error.0.iter().flat_map(frame).collect());
    CURRENT.with_borrow(|stack| stack.handler).run();
}

/// Creates an empty stack.
#[api]
fn H5Ecreate_stack() -> Result<hid_t> {
    Ok(id::register(Stack::EMPTY))
}

/// Closes a stack.
#[api]
fn H5Eclose_stack(stack: hid_t) -> Result<()> {
    if stack == H5E_DEFAULT { Ok(()) } else { id::close::<Stack>(stack) }
}

/// Moves the thread's errors to a new stack.
#[api(keeps_errors)]
fn H5Eget_current_stack() -> Result<hid_t> {
    let take = |stack: &mut Stack| Stack { frames: std::mem::take(&mut stack.frames), ..*stack };
    Ok(id::register(with(H5E_DEFAULT, take)?))
}

/// Makes a stack's errors the thread's, and closes it.
#[api]
fn H5Eset_current_stack(stack: hid_t) -> Result<()> {
    if stack == H5E_DEFAULT {
        return Ok(());
    }
    push(H5E_DEFAULT, frames(stack)?)?;
    id::close::<Stack>(stack)
}

/// Adds one stack's errors to another's.
#[api]
fn H5Eappend_stack(target: hid_t, source: hid_t, close_source: bool) -> Result<()> {
    id::get::<Stack>(target)?;
    push(target, id::get::<Stack>(source)?.frames.clone())?;
    if close_source { id::close::<Stack>(source) } else { Ok(()) }
}

/// The number of errors on a stack.
#[api(keeps_errors)]
fn H5Eget_num(stack: hid_t) -> Result<isize> {
    with(stack, |stack| stack.frames.len().cast_signed())
}

/// Removes the outermost errors.
#[api(keeps_errors)]
fn H5Epop(stack: hid_t, count: usize) -> Result<()> {
    with(stack, |stack| stack.frames.truncate(stack.frames.len().saturating_sub(count)))
}

/// Removes all errors.
#[api(keeps_errors)]
fn H5Eclear2(stack: hid_t) -> Result<()> {
    with(stack, |stack| stack.frames.clear())
}

/// Removes the thread's errors. Deprecated.
#[api(keeps_errors)]
fn H5Eclear1() -> Result<()> {
    H5Eclear2(H5E_DEFAULT)
}

/// Makes a stack ignore new errors, until as many calls have resumed it.
#[api(keeps_errors)]
fn H5Epause_stack(stack: hid_t) -> Result<()> {
    with(stack, |stack| stack.pauses = stack.pauses.saturating_add(1))
}

/// Undoes one pause.
#[api(keeps_errors)]
fn H5Eresume_stack(stack: hid_t) -> Result<()> {
    with(stack, |stack| stack.pauses.checked_sub(1).map(|pauses| stack.pauses = pauses))?
        .ok_or_else(|| error!(ERROR, BADRANGE, "the stack is not paused"))
}

/// Tells whether a stack ignores new errors.
#[api(keeps_errors)]
fn H5Eis_paused(stack: hid_t, is_paused: Out<bool>) -> Result<()> {
    Ok(is_paused.write(with(stack, |stack| stack.pauses > 0)?)?)
}

/// `H5Epush2`, once its text is formatted.
#[api(keeps_errors, private)]
fn h5x_push_error(
    stack: hid_t,
    file: Str,
    function: Str,
    line: c_uint,
    class: hid_t,
    major: hid_t,
    minor: hid_t,
    text: Str,
) -> Result<()> {
    let owned = |text: Str, absent| text.c_str().unwrap_or(absent).to_owned();
    let frame = Frame {
        class: held(class)?,
        major: held(major)?,
        minor: held(minor)?,
        function: owned(function, c"Unknown_Function").into(),
        file: owned(file, c"Unknown_File").into(),
        line,
        text: owned(text, c"No description given"),
    };
    push(stack, vec![Arc::new(frame)])
}

/// Adds an error to the thread's stack. Deprecated.
#[api(keeps_errors)]
fn H5Epush1(
    file: Str,
    function: Str,
    line: c_uint,
    major: H5E_major_t,
    minor: H5E_minor_t,
    text: Str,
) -> Result<()> {
    h5x_push_error(H5E_DEFAULT, file, function, line, OWN_CLASS, major, minor, text)
}

unsafe extern "C" {
    fn h5x_format_error();
}

/// A shared library exports only what Rust defines, so this jumps to the body in `variadic.c`.
// SAFETY: a jump leaves the arguments and the return address as they are.
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn H5Epush2() {
    #[cfg(target_arch = "x86_64")]
    std::arch::naked_asm!("jmp {}", sym h5x_format_error);
    #[cfg(not(target_arch = "x86_64"))]
    std::arch::naked_asm!("b {}", sym h5x_format_error);
}
