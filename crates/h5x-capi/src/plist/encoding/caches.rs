//! The encoded settings of the metadata cache, whose fields have forms of their own.

use std::ffi::c_long;

use h5x_core::format::{Reader, Writer};

use super::wire::{Wire, expect_width};
use crate::plist::file_access::{H5AC_cache_config_t, H5AC_cache_image_config_t};
use crate::prelude::*;

macro_rules! put {
    ($w:ident, $value:expr, plain) => {
        $value.encode($w)
    };
    ($w:ident, $value:expr, flag) => {
        $w.u32($value.into())
    };
    ($w:ident, $value:expr, word) => {
        $w.u32($value as u32)
    };
    ($w:ident, $value:expr, long) => {
        $w.u64($value as u64)
    };
    ($w:ident, $value:expr, real) => {
        $w.u64($value.to_bits())
    };
    ($w:ident, $value:expr, name) => {
        $w.bytes(bytemuck::cast_slice(&$value))
    };
}

macro_rules! take {
    ($r:ident, plain) => {
        Wire::decode($r)?
    };
    ($r:ident, flag) => {
        $r.u32()? != 0
    };
    ($r:ident, word) => {
        $r.u32()? as _
    };
    ($r:ident, long) => {
        $r.u64()? as c_long
    };
    ($r:ident, real) => {
        f64::from_bits($r.u64()?)
    };
    ($r:ident, name) => {
        $r.array()?.map(|byte| byte as c_char)
    };
}

macro_rules! record {
    ($type:ident after $widths:tt { $($field:ident $form:ident,)* }) => {
        impl Wire for $type {
            fn encode(&self, w: &mut Writer<'_>) {
                w.bytes(&$widths);
                $(put!(w, self.$field, $form);)*
            }

            fn decode(r: &mut Reader<'_>) -> Result<Self> {
                $widths.into_iter().try_for_each(|width| expect_width(r, width))?;
                Ok(Self { $($field: take!(r, $form),)* })
            }
        }
    };
}

record! { H5AC_cache_image_config_t after [4] {
    version word, generate_image flag, save_resize_status flag, entry_ageout word,
} }

record! { H5AC_cache_config_t after [4, 8] {
    version word, rpt_fcn_enabled flag, open_trace_file flag, close_trace_file flag,
    trace_file_name name, evictions_enabled flag, set_initial_size flag, initial_size plain,
    min_clean_fraction real, max_size plain, min_size plain, epoch_length long, incr_mode plain,
    lower_hr_threshold real, increment real, apply_max_increment flag, max_increment plain,
    flash_incr_mode plain, flash_multiple real, flash_threshold real, decr_mode plain,
    upper_hr_threshold real, decrement real, apply_max_decrement flag, max_decrement plain,
    epochs_before_eviction word, apply_empty_reserve flag, empty_reserve real,
    dirty_bytes_threshold word, metadata_write_strategy word,
} }
