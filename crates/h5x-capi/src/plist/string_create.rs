//! The properties that link and attribute creation lists share.

use h5x_core::format::Charset;

use super::properties;
use crate::prelude::*;

properties! {
    StringCreate {
        ENCODING "character_encoding": H5T_cset_t = H5T_CSET_ASCII;
    }
}

/// The encoding that a new name declares.
#[inline]
pub(crate) fn charset(list: &List) -> Charset {
    if list.get(&ENCODING) == H5T_CSET_UTF8 { Charset::Utf8 } else { Charset::Ascii }
}

/// Sets the encoding that a name declares.
#[api]
fn H5Pset_char_encoding(list: hid_t, encoding: H5T_cset_t) -> Result<()> {
    let is_known = matches!(encoding, H5T_CSET_ASCII | H5T_CSET_UTF8);
    ensure!(is_known, ARGS, BADRANGE, "character encoding is not valid");
    plist::write(list, &ENCODING, encoding)
}

/// Gives what `H5Pset_char_encoding` set.
#[api]
fn H5Pget_char_encoding(list: hid_t, encoding: Out<H5T_cset_t>) -> Result<()> {
    encoding.offer(plist::read(list, &ENCODING)?);
    Ok(())
}
