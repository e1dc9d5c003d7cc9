//! The properties of strings, and the tags of opaque types.

use h5x_core::format::{Class, Text};

use super::Type;
use super::edit::{change_leaf, read_leaf, undefined};
use super::types::*;
use crate::library::memory::allocate_string;
use crate::prelude::*;

fn text(id: hid_t) -> Result<Text> {
    read_leaf(id, |leaf| match leaf.class {
        Class::String(text) | Class::VarString(text) => Some(text),
        _ => None,
    })
}

fn change_text(id: hid_t, edit: impl FnOnce(&mut Text) -> Result<()>) -> Result<()> {
    change_leaf(id, |leaf| match &mut leaf.class {
        Class::String(text) | Class::VarString(text) => edit(text),
        _ => Err(undefined()),
    })
}

/// Whether a type is that of strings of any length.
#[api]
fn H5Tis_variable_str(datatype: hid_t) -> Result<bool> {
    Ok(matches!(id::get::<Type>(datatype)?.datatype.class, Class::VarString(_)))
}

/// The declared encoding of a string type.
#[api]
fn H5Tget_cset(datatype: hid_t) -> Result<H5T_cset_t> {
    Ok(CHARSETS.code(text(datatype)?.charset))
}

/// Declares the encoding of a string type.
#[api]
fn H5Tset_cset(datatype: hid_t, charset: H5T_cset_t) -> Result<()> {
    change_text(datatype, |text| CHARSETS.value(charset).map(|charset| text.charset = charset))
}

/// What follows the text in a string's field.
#[api]
fn H5Tget_strpad(datatype: hid_t) -> Result<H5T_str_t> {
    Ok(STRING_PADS.code(text(datatype)?.padding))
}

/// Sets what follows the text in a string's field.
#[api]
fn H5Tset_strpad(datatype: hid_t, padding: H5T_str_t) -> Result<()> {
    change_text(datatype, |text| STRING_PADS.value(padding).map(|padding| text.padding = padding))
}

/// The tag of an opaque type, to be freed with `H5free_memory`.
#[api]
fn H5Tget_tag(datatype: hid_t) -> Result<*mut c_char> {
    read_leaf(datatype, |leaf| match &leaf.class {
        Class::Opaque(tag) => Some(allocate_string(tag)),
        _ => None,
    })?
}

/// Sets the tag that says what an opaque type holds.
#[api]
fn H5Tset_tag(datatype: hid_t, tag: Str) -> Result<()> {
    change_leaf(datatype, |leaf| {
        let Class::Opaque(held) = &mut leaf.class else {
            bail!(ARGS, BADTYPE, "not an opaque data type")
        };
        ensure!(tag.bytes()?.len() < H5T_OPAQUE_TAG_MAX, ARGS, BADVALUE, "tag too long");
        *held = tag.bytes()?.into();
        Ok(())
    })
}
