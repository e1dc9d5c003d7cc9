//! A filter plugin for the tests, compiled on its own. It repeats each byte as often as its one
//! parameter says, replaces the buffer, and leaves the buffer's reported capacity stale.

use std::ffi::{c_char, c_void};
use std::{ptr, slice};

unsafe extern "C" {
    fn malloc(size: usize) -> *mut u8;
    fn free(buffer: *mut u8);
}

type Filter = unsafe extern "C" fn(u32, usize, *const u32, usize, *mut usize, *mut *mut u8) -> usize;

#[repr(C)]
struct Class([i32; 4], *const c_char, [*const c_void; 2], Filter);

unsafe extern "C" fn filter(
    flags: u32,
    _count: usize,
    parameters: *const u32,
    len: usize,
    _capacity: *mut usize,
    buffer: *mut *mut u8,
) -> usize {
    // SAFETY: the plugin interface promises these pointers, and the test gives one parameter.
    unsafe {
        let (times, input) = (*parameters as usize, slice::from_raw_parts(*buffer, len));
        let result: Vec<u8> = match flags & 0x100 {
            0 => input.iter().flat_map(|&byte| vec![byte; times]).collect(),
            _ if len % times == 0 => input.iter().step_by(times).copied().collect(),
            _ => return 0,
        };
        free(*buffer);
        *buffer = malloc(result.len());
        ptr::copy_nonoverlapping(result.as_ptr(), *buffer, result.len());
        result.len()
    }
}

#[unsafe(no_mangle)]
extern "C" fn H5PLget_plugin_type() -> i32 {
    0
}

#[unsafe(no_mangle)]
extern "C" fn H5PLget_plugin_info() -> &'static Class {
    const CLASS: Class = Class([1, 400, 1, 1], c"repeat".as_ptr(), [ptr::null(); 2], filter);
    &CLASS
}
