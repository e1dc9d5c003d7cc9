//! The pointers that C callers pass.
//!
//! A wrapper comes from C, or from an `unsafe` constructor. Either promises that the pointer is
//! null or good for one value until the call returns, so reading or writing one value is safe. The
//! length of an array is another argument's promise, so taking a slice is not.

#![allow(unsafe_code, reason = "this is the boundary with C")]

use std::ffi::{CStr, c_char};
use std::{ptr, slice};

/// Why a pointer cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadPointer {
    /// It is null.
    Null,
    /// It points to an empty string where a name is needed.
    Empty,
    /// It is misaligned, or no array of that length fits in memory.
    Impossible,
}

fn check_array<T>(start: *const T, length: usize) -> Result<(), BadPointer> {
    if start.is_null() {
        Err(BadPointer::Null)
    } else if start.is_aligned() && std::alloc::Layout::array::<T>(length).is_ok() {
        Ok(())
    } else {
        Err(BadPointer::Impossible)
    }
}

/// C's `const char *`, for a string.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Str(*const c_char);

impl Str {
    /// No string.
    pub const NULL: Self = Self(ptr::null());

    /// A string that lives for ever.
    pub const fn literal(text: &'static CStr) -> Self {
        Self(text.as_ptr())
    }

    /// # Safety
    /// `text` is null, or a string that ends in NUL and outlives every use of the result.
    pub const unsafe fn new(text: *const c_char) -> Self {
        Self(text)
    }

    /// The pointer.
    pub fn as_ptr(self) -> *const c_char {
        self.0
    }

    /// The string, unless the pointer is null.
    #[inline]
    pub fn c_str(&self) -> Option<&CStr> {
        // SAFETY: the wrapper's promise.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }

    /// The string's bytes, unless the pointer is null.
    #[inline]
    pub fn optional(&self) -> Option<&[u8]> {
        self.c_str().map(CStr::to_bytes)
    }

    /// The string's bytes, which may be none.
    #[inline]
    pub fn bytes(&self) -> Result<&[u8], BadPointer> {
        self.optional().ok_or(BadPointer::Null)
    }

    /// The string's bytes, of which there must be some.
    #[inline]
    pub fn name(&self) -> Result<&[u8], BadPointer> {
        Some(self.bytes()?).filter(|name| !name.is_empty()).ok_or(BadPointer::Empty)
    }
}

/// C's `const T *`. An untyped buffer is `In<u8>`, which the headers show as `const void *`.
#[repr(transparent)]
pub struct In<T>(*const T);

impl<T> Clone for In<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for In<T> {}

impl<T> In<T> {
    /// No value.
    pub const NULL: Self = Self(ptr::null());

    /// # Safety
    /// `value` is null, or can be read for as long as the result is used.
    pub const unsafe fn new(value: *const T) -> Self {
        Self(value)
    }

    /// The pointer.
    pub fn as_ptr(self) -> *const T {
        self.0
    }

    /// Whether the caller passed nothing.
    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// The value.
    #[inline]
    pub fn read(self) -> Result<T, BadPointer>
    where
        T: Copy,
    {
        // SAFETY: the wrapper's promise.
        (!self.is_null()).then(|| unsafe { self.0.read_unaligned() }).ok_or(BadPointer::Null)
    }

    /// The first `length` values. With a length of 0 the pointer may be null.
    ///
    /// # Safety
    /// The call's contract promises that many values, and nothing writes them meanwhile.
    #[inline]
    pub unsafe fn slice(&self, length: usize) -> Result<&[T], BadPointer> {
        if length == 0 {
            return Ok(&[]);
        }
        check_array(self.0, length)?;
        // SAFETY: the caller vouches for the length, and the rest was just checked.
        Ok(unsafe { slice::from_raw_parts(self.0, length) })
    }
}

/// C's `T *`. An untyped buffer is `Out<u8>`, which the headers show as `void *`.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Clone for Out<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Out<T> {}

impl<T> Out<T> {
    /// No place.
    pub const NULL: Self = Self(ptr::null_mut());

    /// # Safety
    /// `place` is null, or can be read and written for as long as the result is used.
    pub const unsafe fn new(place: *mut T) -> Self {
        Self(place)
    }

    /// The pointer.
    pub fn as_ptr(self) -> *mut T {
        self.0
    }

    /// Whether the caller passed nothing.
    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// The same place, for an argument that is read too.
    pub fn as_input(self) -> In<T> {
        In(self.0)
    }

    /// Stores a result that the caller must take.
    #[inline]
    pub fn write(self, value: T) -> Result<(), BadPointer> {
        // SAFETY: the wrapper's promise.
        (!self.is_null()).then(|| unsafe { self.0.write_unaligned(value) }).ok_or(BadPointer::Null)
    }

    /// Stores a result that the caller may decline with a null pointer.
    #[inline]
    pub fn offer(self, value: T) {
        let _declined = self.write(value);
    }

    /// The first `length` places. With a length of 0 the pointer may be null.
    ///
    /// # Safety
    /// The call's contract promises that many places, and nothing else uses them meanwhile.
    #[inline]
    pub unsafe fn slice(&mut self, length: usize) -> Result<&mut [T], BadPointer> {
        if length == 0 {
            return Ok(&mut []);
        }
        check_array(self.0, length)?;
        // SAFETY: the caller vouches for the length, and the rest was just checked.
        Ok(unsafe { slice::from_raw_parts_mut(self.0, length) })
    }

    /// Stores `values`, unless the caller declines them with a null pointer.
    ///
    /// # Safety
    /// The call's contract promises room for them.
    pub unsafe fn offer_all(self, values: &[T])
    where
        T: Copy,
    {
        if !self.is_null() {
            // SAFETY: the caller vouches for the room; bytes need no alignment.
            unsafe { ptr::copy(values.as_ptr().cast::<u8>(), self.0.cast(), size_of_val(values)) }
        }
    }
}

/// Stores as much of `name` as fits in `buffer` with a NUL, and returns its whole length.
///
/// # Safety
/// `buffer` is null, or has room for `size` bytes.
pub unsafe fn copy_name(name: &[u8], buffer: Out<c_char>, size: usize) -> isize {
    if !buffer.is_null() && size > 0 {
        let length = name.len().min(size - 1);
        // SAFETY: `length` is less than `size`.
        unsafe {
            ptr::copy(name.as_ptr().cast(), buffer.0, length);
            buffer.0.add(length).write(0);
        }
    }
    name.len().cast_signed()
}
