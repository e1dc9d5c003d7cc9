//! The properties that clients add to classes and lists.

use std::ffi::CString;
use std::sync::OnceLock;

use crate::prelude::*;

/// Acts on a value that belongs to no list yet, or no longer.
pub(crate) type H5P_prp_cb1_t =
    Option<unsafe extern "C" fn(name: *const c_char, size: usize, value: *mut c_void) -> herr_t>;
/// Acts on a value of a list.
pub(crate) type H5P_prp_cb2_t = Option<
    unsafe extern "C" fn(
        list: hid_t,
        name: *const c_char,
        size: usize,
        value: *mut c_void,
    ) -> herr_t,
>;
/// Prepares the value of a new list.
pub(crate) type H5P_prp_create_func_t = H5P_prp_cb1_t;
/// Prepares a value that is set.
pub(crate) type H5P_prp_set_func_t = H5P_prp_cb2_t;
/// Prepares a value that is asked for.
pub(crate) type H5P_prp_get_func_t = H5P_prp_cb2_t;
/// Releases a value that is replaced or removed.
pub(crate) type H5P_prp_delete_func_t = H5P_prp_cb2_t;
/// Makes a copied value independent.
pub(crate) type H5P_prp_copy_func_t = H5P_prp_cb1_t;
/// Releases the value of a list that is closed.
pub(crate) type H5P_prp_close_func_t = H5P_prp_cb1_t;
/// Returns 0 for equal values.
pub(crate) type H5P_prp_compare_func_t =
    Option<unsafe extern "C" fn(first: *const c_void, second: *const c_void, size: usize) -> c_int>;
/// Encodes a value. No call takes one.
#[allow(dead_code, reason = "it is for the headers")]
pub(crate) type H5P_prp_encode_func_t = Option<
    unsafe extern "C" fn(
        value: *const c_void,
        buffer: *mut *mut c_void,
        size: *mut usize,
    ) -> herr_t,
>;
/// Decodes a value. No call takes one.
#[allow(dead_code, reason = "it is for the headers")]
pub(crate) type H5P_prp_decode_func_t =
    Option<unsafe extern "C" fn(buffer: *mut *const c_void, value: *mut c_void) -> herr_t>;

#[derive(Clone, Copy)]
pub(super) struct Callbacks {
    pub create: H5P_prp_create_func_t,
    pub set: H5P_prp_set_func_t,
    pub get: H5P_prp_get_func_t,
    pub delete: H5P_prp_delete_func_t,
    pub copy: H5P_prp_copy_func_t,
    pub compare: H5P_prp_compare_func_t,
    pub close: H5P_prp_close_func_t,
}

/// A property's name and callbacks, with a value that no callback is owed for.
#[derive(Clone)]
pub(super) struct ClientProperty {
    pub name: CString,
    /// The allocator aligns them for any C type.
    pub bytes: Vec<u8>,
    callbacks: Callbacks,
}

impl ClientProperty {
    /// # Safety
    /// `value` has `size` bytes.
    pub(super) unsafe fn new(
        name: Str,
        size: usize,
        value: In<u8>,
        callbacks: Callbacks,
    ) -> Result<Self> {
        name.name()?;
        // SAFETY: the caller's promise.
        let bytes = unsafe { value.slice(size) }?.to_vec();
        Ok(Self { name: name.c_str().unwrap_or_default().into(), bytes, callbacks })
    }

    fn call(&mut self, callback: H5P_prp_cb1_t) -> Result<()> {
        let (name, size, value) = (self.name.as_ptr(), self.bytes.len(), self.bytes.as_mut_ptr());
        // SAFETY: the client gave this function for values of this property.
        check(callback.map_or(0, |callback| unsafe { callback(name, size, value.cast()) }))
    }

    fn call_in(&mut self, list: hid_t, callback: H5P_prp_cb2_t) -> Result<()> {
        let (name, size, value) = (self.name.as_ptr(), self.bytes.len(), self.bytes.as_mut_ptr());
        // SAFETY: the client gave this function for values of this property.
        check(callback.map_or(0, |callback| unsafe { callback(list, name, size, value.cast()) }))
    }

    /// This value, for a list to own as it is.
    pub(super) fn into_value(self) -> Arc<ClientValue> {
        Arc::new(ClientValue { property: self, deleted_from: OnceLock::new() })
    }

    fn prepared(&self, callback: H5P_prp_cb1_t) -> Result<Arc<ClientValue>> {
        let mut own = self.clone();
        own.call(callback).map(|()| own.into_value())
    }

    /// This default, for a new list.
    pub(super) fn create(&self) -> Result<Arc<ClientValue>> {
        self.prepared(self.callbacks.create)
    }

    /// This value, for another list.
    pub(super) fn copy(&self) -> Result<Arc<ClientValue>> {
        self.prepared(self.callbacks.copy)
    }

    /// `bytes` as this property's value in `list`.
    pub(super) fn set(&self, list: hid_t, bytes: &[u8]) -> Result<Arc<ClientValue>> {
        let mut own = Self { bytes: bytes.into(), ..self.clone() };
        own.call_in(list, self.callbacks.set).map(|()| own.into_value())
    }

    /// This value, for the client.
    pub(super) fn get(&self, list: hid_t) -> Result<Vec<u8>> {
        let mut own = self.clone();
        own.call_in(list, self.callbacks.get).map(|()| own.bytes)
    }
}

fn check(result: herr_t) -> Result<()> {
    ensure!(result >= 0, PLIST, CALLBACK, "the property's callback failed");
    Ok(())
}

impl PartialEq for ClientProperty {
    fn eq(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.bytes, &other.bytes);
        // SAFETY: the client gave this function for values of this name and size.
        let is_equal = |compare: unsafe extern "C" fn(_, _, _) -> c_int| unsafe {
            compare(ours.as_ptr().cast(), theirs.as_ptr().cast(), ours.len()) == 0
        };
        self.name == other.name
            && ours.len() == theirs.len()
            && self.callbacks.compare.map_or_else(|| ours == theirs, is_equal)
    }
}

/// A list's value of a client's property. Snapshots of the list share it, and the last one
/// releases it, so the client's callbacks always balance.
pub(super) struct ClientValue {
    pub property: ClientProperty,
    deleted_from: OnceLock<hid_t>,
}

impl ClientValue {
    /// Notes that the value was replaced or removed, and not closed with its list.
    pub(super) fn delete_from(&self, list: hid_t) {
        self.deleted_from.get_or_init(|| list);
    }
}

impl PartialEq for ClientValue {
    fn eq(&self, other: &Self) -> bool {
        self.property == other.property
    }
}

impl Drop for ClientValue {
    fn drop(&mut self) {
        let Callbacks { delete, close, .. } = self.property.callbacks;
        let _gone_anyway = match self.deleted_from.get() {
            Some(&list) => self.property.call_in(list, delete),
            None => self.property.call(close),
        };
    }
}
