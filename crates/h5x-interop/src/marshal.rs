//! How Rust values cross into C calls and back.

use std::ffi::{CString, c_char, c_int};
use std::path::Path;

use crate::library::symbol;
use crate::{Error, H5Idec_ref, H5Iinc_ref, Result};

/// An identifier (`hid_t`), released when dropped.
#[derive(Debug)]
pub struct Id(i64);

impl Id {
    /// `H5P_DEFAULT` and `H5S_ALL`, which are both zero.
    pub const DEFAULT: &Self = &Self(0);
    /// `H5I_INVALID_HID`.
    pub const INVALID: &Self = &Self(-1);

    /// A predefined type or property list class, by the name of the variable that holds it, less
    /// the final `_g`: `H5T_NATIVE_FLOAT` or `H5P_CLS_FILE_ACCESS_ID`.
    pub fn predefined(name: &str) -> Result<Self> {
        // SAFETY: libhdf5 exports its identifiers as 64-bit variables under these names.
        Self::share(unsafe { *symbol::<*const i64>(&format!("{name}_g"))? })
    }

    /// Another handle on an identifier that someone else owns, such as a callback's argument.
    pub fn share(raw: i64) -> Result<Self> {
        H5Iinc_ref(raw)?;
        Ok(Self(raw))
    }

    /// Releases the identifier and reports a failure to do so, which dropping it does not.
    pub fn close(mut self) -> Result<()> {
        H5Idec_ref(std::mem::take(&mut self.0))
    }
}

impl Drop for Id {
    fn drop(&mut self) {
        if self.0 != 0 {
            _ = H5Idec_ref(self.0);
        }
    }
}

/// A Rust argument of a C function.
pub(crate) trait Argument {
    /// The C type.
    type Raw;

    /// The C value, and the text that it points into, if that had to be copied.
    fn lower(self) -> Result<(Self::Raw, Option<CString>)>;
}

macro_rules! arguments {
    ($([$($generic:ident)?] $rust:ty => $raw:ty: |$value:ident| $lowered:expr;)*) => {$(
        impl$(<$generic>)? Argument for $rust {
            type Raw = $raw;

            fn lower(self) -> Result<(Self::Raw, Option<CString>)> {
                let $value = self;
                Ok(($lowered, None))
            }
        }
    )*};
}

arguments! {
    [] bool => bool: |value| value;
    [] i32 => i32: |value| value;
    [] u32 => u32: |value| value;
    [] i64 => i64: |value| value;
    [] u64 => u64: |value| value;
    [] usize => usize: |value| value;
    [] &Id => i64: |id| id.0;
    [T] &mut T => *mut T: |value| value;
    [T] &[T] => *const T: |values| values.as_ptr();
    [T] &mut [T] => *mut T: |values| values.as_mut_ptr();
    [T] Option<&[T]> => *const T: |values| values.map_or(std::ptr::null(), <[T]>::as_ptr);
    [T] *const T => *const T: |pointer| pointer;
    [T] *mut T => *mut T: |pointer| pointer;
    [] crate::Callback => crate::Callback: |function| function;
}

fn lower_text(text: &[u8]) -> Result<(*const c_char, Option<CString>)> {
    let text = CString::new(text).map_err(|error| Error(error.to_string()))?;
    Ok((text.as_ptr(), Some(text)))
}

impl Argument for &str {
    type Raw = *const c_char;

    fn lower(self) -> Result<(Self::Raw, Option<CString>)> {
        lower_text(self.as_bytes())
    }
}

impl Argument for &Path {
    type Raw = *const c_char;

    fn lower(self) -> Result<(Self::Raw, Option<CString>)> {
        lower_text(self.as_os_str().as_encoded_bytes())
    }
}

/// The Rust result of a C function.
pub(crate) trait Returned: Sized {
    /// The C type.
    type Raw;

    /// The value, or `None` if `raw` stands for failure.
    fn lift(raw: Self::Raw) -> Option<Self>;
}

macro_rules! results {
    ($($raw:ty => $rust:ty: |$value:ident| $lifted:expr;)*) => {$(
        impl Returned for $rust {
            type Raw = $raw;

            fn lift($value: Self::Raw) -> Option<Self> {
                $lifted
            }
        }
    )*};
}

results! {
    c_int => (): |status| (status >= 0).then_some(());
    c_int => bool: |answer| (answer >= 0).then_some(answer > 0);
    c_int => i32: |value| (value >= 0).then_some(value);
    i64 => u64: |count| count.try_into().ok();
    i64 => Id: |id| (id >= 0).then(|| Id(id));
}
