//! Loads librados, and finds its functions.

use std::ffi::{c_char, c_int, c_void};
use std::io;

use libloading::Library;
use once_cell::race::OnceBox;

/// Any of the library's opaque types.
pub(super) type Handle = *mut c_void;
type Text = *const c_char;

const LIBRARY: &str = "librados.so.2";

macro_rules! functions {
    ($($name:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        /// The functions, named without their prefix `rados_`.
        #[derive(Debug)]
        pub(super) struct Api {
            $(pub(super) $name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
        }

        impl Api {
            fn load(name: &str) -> Result<Self, libloading::Error> {
                // SAFETY: the library's initialisers need nothing of the caller.
                let library = unsafe { Library::new(name) }?;
                // Its threads outlive every file, so it is never unloaded.
                let library = std::mem::ManuallyDrop::new(library);
                // SAFETY: the signatures are those of `librados.h`, which the soname keeps stable.
                unsafe { Ok(Self { $($name: *library.get(concat!("rados_", stringify!($name)))?,)* }) }
            }
        }
    };
}

functions! {
    create2(*mut Handle, Text, Text, u64) -> c_int;
    conf_read_file(Handle, Text) -> c_int;
    conf_get(Handle, Text, *mut c_char, usize) -> c_int;
    conf_set(Handle, Text, Text) -> c_int;
    connect(Handle) -> c_int;
    shutdown(Handle);

    ioctx_create(Handle, Text, *mut Handle) -> c_int;
    ioctx_destroy(Handle);
    ioctx_pool_requires_alignment2(Handle, *mut c_int) -> c_int;
    getxattrs(Handle, Text, *mut Handle) -> c_int;
    getxattrs_next(Handle, *mut Text, *mut Text, *mut usize) -> c_int;
    getxattrs_end(Handle);
    list_lockers(
        Handle, Text, Text, *mut c_int, *mut c_char, *mut usize, *mut c_char, *mut usize,
        *mut c_char, *mut usize, *mut c_char, *mut usize
    ) -> isize;

    aio_create_completion(*mut c_void, *const c_void, *const c_void, *mut Handle) -> c_int;
    aio_wait_for_complete(Handle) -> c_int;
    aio_get_return_value(Handle) -> c_int;
    aio_release(Handle);

    create_read_op() -> Handle;
    release_read_op(Handle);
    read_op_cmpxattr(Handle, Text, u8, Text, usize);
    read_op_read(Handle, u64, usize, *mut c_char, *mut usize, *mut c_int);
    aio_read_op_operate(Handle, Handle, Handle, Text, c_int) -> c_int;

    create_write_op() -> Handle;
    release_write_op(Handle);
    write_op_assert_exists(Handle);
    write_op_create(Handle, c_int, Text);
    write_op_cmpxattr(Handle, Text, u8, Text, usize);
    write_op_setxattr(Handle, Text, Text, usize);
    write_op_write(Handle, Text, usize, u64);
    write_op_truncate(Handle, u64);
    write_op_remove(Handle);
    write_op_exec(Handle, Text, Text, Text, usize, *mut c_int);
    aio_write_op_operate(Handle, Handle, Handle, Text, *mut c_void, c_int) -> c_int;
}

impl Api {
    pub(super) fn get() -> io::Result<&'static Self> {
        static API: OnceBox<Api> = OnceBox::new();
        API.get_or_try_init(|| {
            // A process has only the first libcrypto that it loads. Ceph would pass over the
            // program's own, such as conda's, for the system's, which may be too old for it.
            // SAFETY: this is the library that the program itself would load.
            let _crypto = unsafe { Library::new("libcrypto.so.3") };
            Self::named(LIBRARY).map(Box::new)
        })
    }

    fn named(name: &str) -> io::Result<Self> {
        Self::load(name).map_err(|error| {
            let cause = std::error::Error::source(&error).unwrap_or(&error);
            let message =
                format!("rados:// needs Ceph's {name}, from the package librados2: {cause}");
            io::Error::new(io::ErrorKind::Unsupported, message)
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_missing_library_is_named_with_its_package() {
        let message = super::Api::named("/nowhere/librados.so.2").unwrap_err().to_string();
        assert!(message.contains("librados2") && message.contains("No such file"), "{message}");
    }
}
