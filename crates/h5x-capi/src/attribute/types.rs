//! The types of attributes.

use h5x_core::Attribute;

use crate::object::types::H5O_msg_crt_idx_t;
use crate::prelude::*;

/// Describes an attribute.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct H5A_info_t {
    pub corder_valid: bool,
    pub corder: H5O_msg_crt_idx_t,
    pub cset: H5T_cset_t,
    pub data_size: hsize_t,
}

impl From<&Attribute> for H5A_info_t {
    fn from(attribute: &Attribute) -> Self {
        let order = attribute.creation_order();
        Self {
            corder_valid: order.is_some(),
            corder: order.unwrap_or(0),
            cset: attribute.charset() as H5T_cset_t,
            data_size: attribute.stored_bytes().len() as hsize_t,
        }
    }
}

/// Hears of one attribute. Anything but 0 stops the iteration, and becomes its result.
pub(crate) type H5A_operator2_t = Option<
    unsafe extern "C" fn(
        object: hid_t,
        name: *const c_char,
        info: *const H5A_info_t,
        data: *mut c_void,
    ) -> herr_t,
>;

/// Like `H5A_operator2_t`, without the description.
pub(crate) type H5A_operator1_t =
    Option<unsafe extern "C" fn(object: hid_t, name: *const c_char, data: *mut c_void) -> herr_t>;
