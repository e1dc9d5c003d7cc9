//! Reading and replacing whole attributes.

use crate::datatype;
use crate::prelude::*;
use crate::space::{self, Elements};

/// Opens the attribute `name`, if `object` has one.
pub(crate) fn find(object: hid_t, name: &CStr) -> Result<Option<Id>> {
    H5Aexists(object, name)?.then(|| H5Aopen(object, name, DEFAULT)).transpose()
}

pub(crate) fn read(attribute: hid_t, datatype: hid_t) -> Result<Elements> {
    let space = H5Aget_space(attribute)?;
    // SAFETY: the buffer has room for the attribute's elements, and the library makes them.
    unsafe { Elements::new(datatype, space, |buffer| H5Aread(attribute, datatype, buffer)) }
}

/// Reads an attribute in its own type.
pub(crate) fn read_as_stored(attribute: hid_t) -> Result<Elements> {
    read(attribute, *H5Aget_type(attribute)?)
}

/// Gives `object` an attribute, in place of any of that name. If that fails, the old one stays.
///
/// # Safety
/// `values` holds the elements of `space` in `datatype`.
pub(crate) unsafe fn set(
    object: hid_t,
    name: &CStr,
    datatype: hid_t,
    space: hid_t,
    values: *const u8,
) -> Result<()> {
    let old = find(object, name)?.map(|old| read_as_stored(*old));
    if old.is_some() {
        H5Adelete(object, name)?;
    }
    // SAFETY: the caller's promise.
    let result = unsafe { create(object, name, datatype, space, values) };
    if let (Err(_), Some(Ok(old))) = (&result, old) {
        add(object, name, &old)?;
    }
    result
}

/// # Safety
/// As for [`set`].
unsafe fn create(
    object: hid_t,
    name: &CStr,
    datatype: hid_t,
    space: hid_t,
    values: *const u8,
) -> Result<()> {
    let attribute = H5Acreate2(object, name, datatype, space, DEFAULT, DEFAULT)?;
    // SAFETY: the caller's promise.
    let written = unsafe { H5Awrite(*attribute, datatype, values) }.and(attribute.close());
    written.or_else(|error| H5Adelete(object, name).and(Err(error)))
}

/// Gives `object` a new attribute.
pub(crate) fn add(object: hid_t, name: &CStr, values: &Elements) -> Result<()> {
    // SAFETY: the elements have that type and space.
    unsafe { create(object, name, *values.datatype, *values.space, values.as_ptr()) }
}

pub(crate) fn set_text(object: hid_t, name: &CStr, text: &CStr) -> Result<()> {
    let text = text.to_bytes_with_nul();
    // SAFETY: the type is as long as the text.
    unsafe { set(object, name, *datatype::string(text.len())?, *space::scalar()?, text.as_ptr()) }
}

/// The strings in an attribute, or `None` if it has another type.
pub(crate) fn texts(attribute: hid_t) -> Result<Option<Vec<Option<CString>>>> {
    let stored = H5Aget_type(attribute)?;
    if H5Tget_class(*stored)? != class::STRING {
        return Ok(None);
    }
    let values = read(attribute, *stored)?;
    Ok(Some(if H5Tis_variable_str(*stored)? {
        let pointers = bytemuck::cast_slice::<u8, usize>(values.bytes()).iter();
        // SAFETY: each element is null or a string, until `values` is dropped.
        let texts = pointers.map(|&text| unsafe { Str::new(text as *const c_char) });
        texts.map(|text| text.c_str().map(CString::from)).collect()
    } else {
        let fields = values.bytes().chunks(H5Tget_size(*stored)?.max(1));
        fields.map(|field| CString::new(field.split(|&byte| byte == 0).next()?).ok()).collect()
    }))
}

/// The string in the attribute `name`, if `object` has such a one.
pub(crate) fn text(object: hid_t, name: &CStr) -> Result<Option<CString>> {
    let Some(attribute) = find(object, name)? else { return Ok(None) };
    Ok(texts(*attribute)?.and_then(|texts| texts.into_iter().next()?))
}

/// Copies the attributes whose names `wanted` accepts.
pub(crate) fn copy(from: hid_t, to: hid_t, wanted: impl Fn(&[u8]) -> bool) -> Result<()> {
    for index in 0..object_info(from)?.attributes {
        let attribute = H5Aopen_by_idx(from, c".", 0, 0, index, DEFAULT, DEFAULT)?;
        // SAFETY: a null buffer asks for the length.
        let length = unsafe { H5Aget_name(*attribute, 0, std::ptr::null_mut()) }?;
        let mut name = vec![0; length.unsigned_abs() + 1];
        // SAFETY: the size is the buffer's.
        unsafe { H5Aget_name(*attribute, name.len(), name.as_mut_ptr()) }?;
        let name = h5x_ffi::c_name(&name);
        if wanted(name.to_bytes()) {
            add(to, name, &read_as_stored(*attribute)?)?;
        }
    }
    Ok(())
}
