//! The types and constants of links.

#![allow(dead_code, reason = "the headers list them all")]

use crate::prelude::*;

/// The most bytes in a link's name.
pub(crate) const H5L_MAX_LINK_NAME_LEN: u32 = 0xffff_ffff;
/// Stands for the other location of a call that takes two.
pub(crate) const H5L_SAME_LOC: hid_t = 0;
/// The version of `H5L_class_t`.
pub(crate) const H5L_LINK_CLASS_T_VERS: c_int = 1;
/// The version of `H5L_class_0_t`.
pub(crate) const H5L_LINK_CLASS_T_VERS_0: c_int = 0;
/// The version in the value of an external link.
pub(crate) const H5L_EXT_VERSION: c_int = 0;
/// Every flag that an external link can have.
pub(crate) const H5L_EXT_FLAGS_ALL: c_int = 0;

c_enum! {
    /// The class of a link.
    H5L_type_t {
        H5L_TYPE_ERROR = -1, H5L_TYPE_HARD = 0, H5L_TYPE_SOFT = 1, H5L_TYPE_EXTERNAL = 64,
        H5L_TYPE_MAX = 255,
    }
}

/// The last class that cannot be replaced.
pub(crate) const H5L_TYPE_BUILTIN_MAX: H5L_type_t = 1;
/// The first class that a client can register.
pub(crate) const H5L_TYPE_UD_MIN: H5L_type_t = 64;
/// The last class that a client can register.
pub(crate) const H5L_TYPE_UD_MAX: H5L_type_t = 255;

/// The object of a hard link, or the size of another link's value.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) union H5L_info2_target_t {
    pub token: H5O_token_t,
    pub val_size: usize,
}

/// Describes a link.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct H5L_info2_t {
    pub r#type: H5L_type_t,
    pub corder_valid: bool,
    pub corder: i64,
    pub cset: H5T_cset_t,
    pub u: H5L_info2_target_t,
}

/// The address of a hard link's object, or the size of another link's value.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) union H5L_info1_target_t {
    pub address: haddr_t,
    pub val_size: usize,
}

/// Describes a link, with an address in place of a token.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct H5L_info1_t {
    pub r#type: H5L_type_t,
    pub corder_valid: bool,
    pub corder: i64,
    pub cset: H5T_cset_t,
    pub u: H5L_info1_target_t,
}

/// Hears of one link. Anything but 0 stops the iteration, and becomes its result.
pub(crate) type H5L_iterate2_t = Option<
    unsafe extern "C" fn(
        group: hid_t,
        name: *const c_char,
        info: *const H5L_info2_t,
        data: *mut c_void,
    ) -> herr_t,
>;

/// Like `H5L_iterate2_t`, with the older description.
pub(crate) type H5L_iterate1_t = Option<
    unsafe extern "C" fn(
        group: hid_t,
        name: *const c_char,
        info: *const H5L_info1_t,
        data: *mut c_void,
    ) -> herr_t,
>;

/// May change how the file of an external link is about to be opened.
pub(crate) type H5L_elink_traverse_t = Option<
    unsafe extern "C" fn(
        parent_file: *const c_char,
        parent_group: *const c_char,
        file: *const c_char,
        path: *const c_char,
        flags: *mut c_uint,
        access: hid_t,
        data: *mut c_void,
    ) -> herr_t,
>;

/// Hears that a link of its class was created.
pub(crate) type H5L_create_func_t = Option<
    unsafe extern "C" fn(
        name: *const c_char,
        group: hid_t,
        value: *const c_void,
        size: usize,
        link_create: hid_t,
    ) -> herr_t,
>;

/// Hears that a link of its class was moved.
pub(crate) type H5L_move_func_t = Option<
    unsafe extern "C" fn(
        name: *const c_char,
        group: hid_t,
        value: *const c_void,
        size: usize,
    ) -> herr_t,
>;

/// Hears that a link of its class was copied.
pub(crate) type H5L_copy_func_t = H5L_move_func_t;

/// Hears that a link of its class is being deleted, and gets the id of the file.
pub(crate) type H5L_delete_func_t = H5L_move_func_t;

/// Opens the object that a link of its class leads to.
pub(crate) type H5L_traverse_func_t = Option<
    unsafe extern "C" fn(
        name: *const c_char,
        group: hid_t,
        value: *const c_void,
        size: usize,
        link_access: hid_t,
        transfer: hid_t,
    ) -> hid_t,
>;

/// Like `H5L_traverse_func_t`, without a transfer list.
pub(crate) type H5L_traverse_0_func_t = Option<
    unsafe extern "C" fn(
        name: *const c_char,
        group: hid_t,
        value: *const c_void,
        size: usize,
        link_access: hid_t,
    ) -> hid_t,
>;

/// Gives what `H5Lget_val` shows of a link of its class, and returns the size of that.
pub(crate) type H5L_query_func_t = Option<
    unsafe extern "C" fn(
        name: *const c_char,
        value: *const c_void,
        size: usize,
        buffer: *mut c_void,
        buffer_size: usize,
    ) -> isize,
>;

/// A class of links that a client defines.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct H5L_class_t {
    pub version: c_int,
    pub id: H5L_type_t,
    pub comment: *const c_char,
    pub create_func: H5L_create_func_t,
    pub move_func: H5L_move_func_t,
    pub copy_func: H5L_copy_func_t,
    pub trav_func: H5L_traverse_func_t,
    pub del_func: H5L_delete_func_t,
    pub query_func: H5L_query_func_t,
}

/// The first version of `H5L_class_t`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct H5L_class_0_t {
    pub version: c_int,
    pub id: H5L_type_t,
    pub comment: *const c_char,
    pub create_func: H5L_create_func_t,
    pub move_func: H5L_move_func_t,
    pub copy_func: H5L_copy_func_t,
    pub trav_func: H5L_traverse_0_func_t,
    pub del_func: H5L_delete_func_t,
    pub query_func: H5L_query_func_t,
}
