//! Transfers straight to and from the memory of values.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};

use h5x_core::{Result, buffer};

use super::H5Type;

/// How values of `T` relate to the elements of its [memory type](H5Type::memory_type).
#[derive(Debug)]
pub struct Layout<T> {
    pub(super) kind: Kind,
    owner: PhantomData<fn(T) -> T>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    Encoded,
    /// Any value is bytes, and any bytes that are each 0 or 1 are a value.
    Flags,
    /// Any bytes are a value, but a value's padding may be uninitialised.
    Padded,
    /// Any bytes are a value, and any value is bytes.
    Packed,
}

impl<T> Layout<T> {
    /// Each value is decoded and encoded.
    pub const ENCODED: Self = Self { kind: Kind::Encoded, owner: PhantomData };

    /// # Safety
    /// `kind` must be true of `T`.
    pub(super) const unsafe fn new(kind: Kind) -> Self {
        Self { kind, owner: PhantomData }
    }

    pub(crate) const fn is_plain(&self) -> bool {
        matches!(self.kind, Kind::Padded | Kind::Packed)
    }

    pub(crate) const fn is_packed(&self) -> bool {
        matches!(self.kind, Kind::Packed)
    }
}

impl<T: bytemuck::Pod> Layout<T> {
    /// A value's bytes are its element.
    pub const PLAIN: Self = Self { kind: Kind::Packed, owner: PhantomData };
}

impl Layout<bool> {
    pub(super) const FLAG: Self = Self { kind: Kind::Flags, owner: PhantomData };
}

impl<T: H5Type, const N: usize> Layout<[T; N]> {
    // SAFETY: an array adds no byte to those of its elements.
    pub(super) const OF_ARRAY: Self = unsafe { Self::new(T::LAYOUT.kind) };
}

/// The elements of `values`, if those are their own bytes.
#[inline]
pub(crate) fn bytes_of<T: H5Type>(values: &[T]) -> Option<&[u8]> {
    // SAFETY: every byte of these kinds of type is initialised.
    let view =
        || unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) };
    matches!(T::LAYOUT.kind, Kind::Packed | Kind::Flags).then(view)
}

/// The elements of `values`, if those are their own bytes.
#[inline]
pub(crate) fn bytes_of_mut<T: H5Type>(values: &mut [T]) -> Option<&mut [u8]> {
    let (start, size) = (values.as_mut_ptr().cast(), size_of_val(values));
    // SAFETY: every byte of a packed type is initialised, and any bytes are a value of it.
    T::LAYOUT.is_packed().then(|| unsafe { std::slice::from_raw_parts_mut(start, size) })
}

/// The C library's `calloc` passes over the per-thread cache that makes a small `malloc` quick.
#[inline]
fn zeroed<T>(count: u64) -> Result<Vec<MaybeUninit<T>>> {
    if count.saturating_mul(size_of::<T>() as u64) > 1024 {
        return buffer::zeroed(count);
    }
    // Opaque to the optimiser, which would turn this back into `calloc`.
    let mut memory = std::hint::black_box(Vec::with_capacity(count as usize));
    memory.resize_with(count as usize, MaybeUninit::uninit);
    // SAFETY: the bytes are those of the vector's elements, which may hold anything.
    unsafe { std::ptr::write_bytes(memory.as_mut_ptr(), 0, memory.len()) };
    Ok(memory)
}

/// `count` new values, which `fill_bytes` sets if it can, and otherwise `fill_values`.
#[inline]
pub(crate) fn read_new<T: H5Type>(
    count: u64,
    fill_bytes: impl FnOnce(&mut [u8]) -> Result<()>,
    fill_values: impl FnOnce(&mut [T]) -> Result<()>,
) -> Result<Vec<T>> {
    if let Kind::Encoded = T::LAYOUT.kind {
        let mut values = buffer::with_capacity(count)?;
        values.resize_with(count as usize, T::placeholder);
        return fill_values(&mut values).map(|()| values);
    }
    let mut memory = zeroed::<T>(count)?;
    let (start, size) = (memory.as_mut_ptr().cast(), size_of_val(memory.as_slice()));
    // SAFETY: the memory was allocated as zeros, and no value has been written to it.
    let bytes = unsafe { std::slice::from_raw_parts_mut(start, size) };
    fill_bytes(bytes)?;
    if matches!(T::LAYOUT.kind, Kind::Flags) && bytes.iter().fold(0, |all, byte| all | byte) > 1 {
        bytes.iter_mut().for_each(|byte| *byte = u8::from(*byte != 0));
    }
    let mut memory = ManuallyDrop::new(memory);
    // SAFETY: flags are now 0 or 1, and any bytes are a value of a plain type. `MaybeUninit`
    // shares the layout of both.
    Ok(unsafe { Vec::from_raw_parts(memory.as_mut_ptr().cast(), memory.len(), memory.capacity()) })
}
