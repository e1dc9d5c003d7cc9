//! Tokens, which hold the address of an object's header.

use h5x_core::format::Address;

use super::Location;
use crate::library::memory::allocate_string;
use crate::prelude::*;

const UNDEFINED: H5O_token_t = H5O_token_t { __data: [0xff; 16] };

/// The token of no object.
#[unsafe(no_mangle)]
pub(super) static H5O_TOKEN_UNDEF_g: H5O_token_t = UNDEFINED;

impl From<Address> for H5O_token_t {
    #[inline]
    fn from(address: Address) -> Self {
        Self { __data: u128::from(address.0).to_le_bytes() }
    }
}

impl From<H5O_token_t> for Address {
    #[inline]
    fn from(token: H5O_token_t) -> Self {
        Self(u128::from_le_bytes(token.__data) as u64)
    }
}

/// Opens the object that a token of the same file stands for.
#[api]
fn H5Oopen_by_token(location: hid_t, token: H5O_token_t) -> Result<hid_t> {
    ensure!(token != UNDEFINED, ARGS, BADVALUE, "can't open H5O_TOKEN_UNDEF");
    H5Oopen_by_addr(location, Address::from(token).0)
}

/// Opens the object whose header is at an address of the same file.
#[api]
fn H5Oopen_by_addr(location: hid_t, address: haddr_t) -> Result<hid_t> {
    let opened = Location::of(location)?.at_address(Address(address)).and_then(Location::register);
    opened.context(Major::OHDR, Minor::CANTOPENOBJ, "unable to open object")
}

/// Gives a number below, at or above 0 as one token is before, equal to or after another.
#[api]
fn H5Otoken_cmp(
    location: hid_t,
    first: In<H5O_token_t>,
    second: In<H5O_token_t>,
    order: Out<c_int>,
) -> Result<()> {
    Location::check(location)?;
    let [first, second] = [first, second].map(|token| token.read().ok().map(|token| token.__data));
    Ok(order.write(first.cmp(&second) as c_int)?)
}

/// Gives a token as text, which the caller frees.
#[api]
fn H5Otoken_to_str(location: hid_t, token: In<H5O_token_t>, text: Out<*mut c_char>) -> Result<()> {
    Location::check(location)?;
    text.write(std::ptr::null_mut())?;
    Ok(text.write(allocate_string(Address::from(token.read()?).0.to_string().as_bytes())?)?)
}

/// Undoes `H5Otoken_to_str`.
#[api]
fn H5Otoken_from_str(location: hid_t, text: Str, token: Out<H5O_token_t>) -> Result<()> {
    Location::check(location)?;
    let address = str::from_utf8(text.bytes()?).ok().and_then(|text| text.trim().parse().ok());
    let address = address.ok_or_else(|| error!(OHDR, CANTDECODE, "the text is not a token"))?;
    Ok(token.write(Address(address).into())?)
}
