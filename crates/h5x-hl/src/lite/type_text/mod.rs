//! Datatypes as text, in the language that h5dump prints.

mod parse;
mod print;

use crate::prelude::*;

c_enum! {
    /// The language of a datatype's text. Only DDL exists.
    H5LT_lang_t { H5LT_LANG_ERR = -1, H5LT_DDL = 0, H5LT_C = 1, H5LT_FORTRAN = 2, H5LT_NO_LANG = 3 }
}

/// By their numbers.
const PADDINGS: [&str; 3] = ["H5T_STR_NULLTERM", "H5T_STR_NULLPAD", "H5T_STR_SPACEPAD"];
const ENCODINGS: [&str; 2] = ["H5T_CSET_ASCII", "H5T_CSET_UTF8"];

/// The types that have a name. Of equal ones, the first is printed.
fn named_types() -> Vec<(&'static str, hid_t)> {
    macro_rules! named {
        ($($name:ident)*) => { vec![$((stringify!($name), global!($name)),)*] };
    }
    let mut types = named! {
        H5T_STD_I8BE H5T_STD_I8LE H5T_STD_I16BE H5T_STD_I16LE H5T_STD_I32BE H5T_STD_I32LE
        H5T_STD_I64BE H5T_STD_I64LE H5T_STD_U8BE H5T_STD_U8LE H5T_STD_U16BE H5T_STD_U16LE
        H5T_STD_U32BE H5T_STD_U32LE H5T_STD_U64BE H5T_STD_U64LE H5T_STD_B8BE H5T_STD_B8LE
        H5T_STD_B16BE H5T_STD_B16LE H5T_STD_B32BE H5T_STD_B32LE H5T_STD_B64BE H5T_STD_B64LE
        H5T_IEEE_F16BE H5T_IEEE_F16LE H5T_IEEE_F32BE H5T_IEEE_F32LE H5T_IEEE_F64BE H5T_IEEE_F64LE
        H5T_FLOAT_BFLOAT16BE H5T_FLOAT_BFLOAT16LE H5T_FLOAT_F8E4M3 H5T_FLOAT_F8E5M2
        H5T_FLOAT_F6E2M3 H5T_FLOAT_F6E3M2 H5T_FLOAT_F4E2M1
        H5T_NATIVE_SCHAR H5T_NATIVE_UCHAR H5T_NATIVE_SHORT H5T_NATIVE_USHORT H5T_NATIVE_INT
        H5T_NATIVE_UINT H5T_NATIVE_LONG H5T_NATIVE_ULONG H5T_NATIVE_LLONG H5T_NATIVE_ULLONG
        H5T_NATIVE_FLOAT H5T_NATIVE_DOUBLE H5T_NATIVE_LDOUBLE H5T_NATIVE_FLOAT16
        H5T_COMPLEX_IEEE_F16BE H5T_COMPLEX_IEEE_F16LE H5T_COMPLEX_IEEE_F32BE H5T_COMPLEX_IEEE_F32LE
        H5T_COMPLEX_IEEE_F64BE H5T_COMPLEX_IEEE_F64LE H5T_NATIVE_FLOAT_COMPLEX
        H5T_NATIVE_DOUBLE_COMPLEX H5T_NATIVE_LDOUBLE_COMPLEX
    };
    types.push(("H5T_NATIVE_CHAR", global!(H5T_NATIVE_SCHAR)));
    // A library that was built without one of them has no id for it.
    types.retain(|&(_, id)| id > 0);
    types
}

/// The widest native integer with the sign of `integer`.
fn widest(integer: hid_t) -> Result<(hid_t, bool)> {
    let is_signed = H5Tget_sign(integer)?;
    Ok((if is_signed { global!(H5T_NATIVE_LLONG) } else { global!(H5T_NATIVE_ULLONG) }, is_signed))
}

/// Converts one integer.
fn convert(from: hid_t, to: hid_t, value: &[u8]) -> Result<Vec<u8>> {
    let mut value = value.to_vec();
    value.resize(H5Tget_size(from)?.max(H5Tget_size(to)?), 0);
    // SAFETY: the buffer has room for either type.
    unsafe { H5Tconvert(from, to, 1, value.as_mut_ptr(), std::ptr::null_mut(), DEFAULT) }?;
    Ok(value)
}

/// Builds the datatype that `text` describes.
#[api]
fn H5LTtext_to_dtype(text: Str, language: H5LT_lang_t) -> Result<hid_t> {
    ensure(language == H5LT_DDL, c"only DDL is supported")?;
    Ok(parse::parse(text.bytes()?)?.release())
}

/// Describes a datatype in `*size` bytes of `text` or, if that is null, gives the size needed.
#[api]
fn H5LTdtype_to_text(
    datatype: hid_t,
    text: Out<c_char>,
    language: H5LT_lang_t,
    size: Out<usize>,
) -> Result<()> {
    ensure(language == H5LT_DDL, c"only DDL is supported")?;
    let printed = print::print(datatype)?;
    if text.is_null() {
        return Ok(size.write(printed.len() + 1)?);
    }
    // SAFETY: the caller gives that much room.
    unsafe { copy_name(&printed, text, size.as_input().read()?) };
    Ok(())
}
