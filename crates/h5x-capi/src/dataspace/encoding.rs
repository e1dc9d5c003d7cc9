//! Dataspaces as bytes.

use h5x_core::format::{
    self, Dataspace, FormatVersion, MessageBody, Reader, Selection, Widths, Writer,
};

use super::Space;
use crate::library::encoded;
use crate::plist::{Class, file_access};
use crate::prelude::*;

/// What an encoded dataspace starts with: its message's number, and a version.
const PREFIX: [u8; 2] = [1, 0];

/// Stores a dataspace and its selection as bytes, in a form that the versions of a file access
/// list allow. If `buffer` is null or too small, `size` is set to what it takes.
#[api]
fn H5Sencode2(space: hid_t, buffer: Out<u8>, size: Out<usize>, access: hid_t) -> Result<()> {
    let space = id::get::<Space>(space)?;
    let (oldest, newest) = file_access::format_bounds(&plist::get(access, Class::FileAccess)?);
    let fits = space.selection.format_needed() <= newest;
    ensure!(fits, DATASPACE, CANTENCODE, "the selection needs a newer format than the list allows");

    let (widths, mut extent) = (Widths::default(), Vec::new());
    let scalar = Dataspace::scalar();
    let stored = if space.has_extent { &space.extent } else { &scalar };
    stored.encode(&mut Writer::new(&mut extent, widths, FormatVersion::Earliest));

    let mut bytes = PREFIX.to_vec();
    let mut writer = Writer::new(&mut bytes, widths, oldest);
    writer.u8(widths.length() as u8);
    writer.u32(extent.len() as u32);
    writer.bytes(&extent);
    space.selection.encode(&mut writer);
    // SAFETY: the caller's `size` is that of the buffer.
    unsafe { encoded::deliver(&bytes, buffer, size) }
}

/// Like `H5Sencode2`, with the default list.
#[api(alias = H5Sencode)]
fn H5Sencode1(space: hid_t, buffer: Out<u8>, size: Out<usize>) -> Result<()> {
    H5Sencode2(space, buffer, size, H5P_DEFAULT)
}

/// The dataspace that `H5Sencode2` stored in `buffer`.
#[api]
fn H5Sdecode(buffer: In<u8>) -> Result<hid_t> {
    // SAFETY: the caller passes a whole encoding, and decoding stops at its end.
    let decoded = decode(unsafe { encoded::of_unknown_size(&buffer) }?);
    Ok(id::register(decoded.map_err(|why| error!(DATASPACE, CANTDECODE, "{why}"))?))
}

fn decode(bytes: &[u8]) -> format::Result<Space> {
    let mut head = Reader::new(bytes, Widths::default(), "encoded dataspace");
    let prefix = head.array()?;
    head.require(prefix == PREFIX, "it starts as something else")?;
    let widths = Widths::new(8, head.u8()?).ok_or_else(|| head.corrupt("its width is invalid"))?;
    let mut reader = Reader::new(head.rest(), widths, "encoded dataspace");
    let size = reader.u32()? as usize;
    let extent = Dataspace::decode(&mut reader.nested(size, "dataspace")?)?;
    let selection = Selection::decode(&mut reader)?;
    let fits = selection.rank().is_none_or(|rank| rank == extent.rank());
    reader.require(fits, "its selection has another rank")?;
    Ok(Space::with_selection(extent, selection))
}
