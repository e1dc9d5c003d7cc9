//! Error classes, and the messages that describe codes.

use std::borrow::Cow;
use std::ffi::CStr;

use crate::library::memory::allocate_string;
use crate::prelude::*;

c_enum! {
    /// Whether a message names the part that failed, or how it did.
    H5E_type_t { H5E_MAJOR = 0, H5E_MINOR = 1 }
}

/// The id of a major code.
pub(crate) type H5E_major_t = hid_t;
/// The id of a minor code.
pub(crate) type H5E_minor_t = hid_t;

pub(super) const OWN_CLASS: hid_t = id::predefined(id::H5I_ERROR_CLASS, 0);

#[unsafe(no_mangle)]
static H5E_ERR_CLS_g: hid_t = OWN_CLASS;

/// The library or program that an error comes from.
pub(super) struct ErrorClass {
    pub name: Vec<u8>,
    pub library: Vec<u8>,
    pub version: Vec<u8>,
}

impl Handle for ErrorClass {
    const KIND: id::H5I_type_t = id::H5I_ERROR_CLASS;
    const NOUN: &str = "an error class";

    fn close(self: Arc<Self>, class: hid_t) -> Result<()> {
        let is_own = |&id: &hid_t| id::find::<Message>(id).is_some_and(|own| own.class == class);
        id::all(id::H5I_ERROR_MSG).into_iter().filter(is_own).try_for_each(id::discard)
    }
}

pub(super) struct Message {
    class: hid_t,
    kind: H5E_type_t,
    pub text: Cow<'static, CStr>,
}

impl Handle for Message {
    const KIND: id::H5I_type_t = id::H5I_ERROR_MSG;
    const NOUN: &str = "an error message";
}

/// Registers the predefined ids.
pub(crate) fn predefine() {
    let version = format!("{}, h5x {}", crate::library::VERSION, env!("CARGO_PKG_VERSION"));
    let (name, library) = (b"HDF5".to_vec(), b"HDF5".to_vec());
    id::define(OWN_CLASS, ErrorClass { name, library, version: version.into() });
    let majors = Major::ALL.iter().map(|&(code, text)| (code.id(), H5E_MAJOR, text));
    let minors = Minor::ALL.iter().map(|&(code, text)| (code.id(), H5E_MINOR, text));
    for (code, kind, text) in majors.chain(minors) {
        id::define(code, Message { class: OWN_CLASS, kind, text: text.into() });
    }
}

/// Creates the class of another library's errors.
#[api]
fn H5Eregister_class(name: Str, library: Str, version: Str) -> Result<hid_t> {
    let (name, library, version) = (name.bytes()?, library.bytes()?, version.bytes()?);
    let class = ErrorClass { name: name.into(), library: library.into(), version: version.into() };
    Ok(id::register(class))
}

/// Closes a class and its messages.
#[api]
fn H5Eunregister_class(class: hid_t) -> Result<()> {
    id::close::<ErrorClass>(class)
}

/// Copies a class's name, and returns its length.
#[api(keeps_errors)]
fn H5Eget_class_name(class: hid_t, name: Out<c_char>, size: usize) -> Result<isize> {
    // SAFETY: `size` is the size of `name`.
    Ok(unsafe { copy_name(&id::get::<ErrorClass>(class)?.name, name, size) })
}

/// Creates a major or minor code of a class.
#[api]
fn H5Ecreate_msg(class: hid_t, kind: H5E_type_t, text: Str) -> Result<hid_t> {
    ensure!(matches!(kind, H5E_MAJOR | H5E_MINOR), ARGS, BADTYPE, "not a valid message type");
    let text = text.c_str().ok_or(h5x_ffi::BadPointer::Null)?.to_owned().into();
    id::get::<ErrorClass>(class)?;
    Ok(id::register(Message { class, kind, text }))
}

/// Closes a code.
#[api]
fn H5Eclose_msg(code: hid_t) -> Result<()> {
    id::close::<Message>(code)
}

/// Copies a code's description, and returns its length.
#[api(keeps_errors)]
fn H5Eget_msg(code: hid_t, kind: Out<H5E_type_t>, text: Out<c_char>, size: usize) -> Result<isize> {
    let message = id::get::<Message>(code)?;
    kind.offer(message.kind);
    // SAFETY: `size` is the size of `text`.
    Ok(unsafe { copy_name(message.text.to_bytes(), text, size) })
}

fn description(code: hid_t, kind: H5E_type_t) -> Result<*mut c_char> {
    let message = id::get::<Message>(code)?;
    ensure!(message.kind == kind, ERROR, CANTGET, "the message is of the other type");
    allocate_string(message.text.to_bytes())
}

/// A major code's description, for the caller to free. Deprecated.
#[api(keeps_errors)]
fn H5Eget_major(code: H5E_major_t) -> Result<*mut c_char> {
    description(code, H5E_MAJOR)
}

/// A minor code's description, for the caller to free. Deprecated.
#[api(keeps_errors)]
fn H5Eget_minor(code: H5E_minor_t) -> Result<*mut c_char> {
    description(code, H5E_MINOR)
}
