//! Dataspaces as bytes.

use h5x_core::format::{Dataspace, FormatVersion, MessageBody, Reader, Selection, Widths, Writer};

use super::Space;
use crate::library::encoded;
use crate::plist::{Class, Wire, file_access};
use crate::prelude::*;

/// What an encoded dataspace starts with: its message's number, and a version.
const PREFIX: [u8; 2] = [1, 0];
const STRUCTURE: &str = "encoded dataspace";

impl Wire for Space {
    fn encode(&self, w: &mut Writer<'_>) {
        let (mut extent, scalar) = (Vec::new(), Dataspace::scalar());
        let stored = if self.has_extent { &self.extent } else { &scalar };
        stored.encode(&mut Writer::new(&mut extent, w.widths(), FormatVersion::Earliest));
        w.bytes(&PREFIX);
        w.u8(w.widths().length() as u8);
        w.u32(extent.len() as u32);
        w.bytes(&extent);
        self.selection.encode(w);
    }

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        let prefix = r.array()?;
        r.require(prefix == PREFIX, "it starts as something else")?;
        let widths = Widths::new(8, r.u8()?).ok_or_else(|| r.corrupt("its width is invalid"))?;
        let mut body = Reader::new(r.rest(), widths, STRUCTURE);
        let size = body.u32()? as usize;
        let extent = Dataspace::decode(&mut body.nested(size, "dataspace")?)?;
        let selection = Selection::decode(&mut body)?;
        let fits = selection.rank().is_none_or(|rank| rank == extent.rank());
        body.require(fits, "its selection has another rank")?;
        r.skip(body.position())?;
        Ok(Self::with_selection(extent, selection))
    }
}

/// Stores a dataspace and its selection as bytes, in a form that the versions of a file access
/// list allow. If `buffer` is null or too small, `size` is set to what it takes.
#[api]
fn H5Sencode2(space: hid_t, buffer: Out<u8>, size: Out<usize>, access: hid_t) -> Result<()> {
    let space = id::get::<Space>(space)?;
    let (oldest, newest) = file_access::format_bounds(&plist::get(access, Class::FileAccess)?);
    let fits = space.selection.format_needed() <= newest;
    ensure!(fits, DATASPACE, CANTENCODE, "the selection needs a newer format than the list allows");
    let mut bytes = Vec::new();
    space.encode(&mut Writer::new(&mut bytes, Widths::default(), oldest));
    // SAFETY: the caller's `size` is that of the buffer.
    unsafe { encoded::deliver(&bytes, buffer, size) }
}

/// Like `H5Sencode2`, with the default list.
#[api(alias = H5Sencode)]
fn H5Sencode1(space: hid_t, buffer: Out<u8>, size: Out<usize>) -> Result<()> {
    H5Sencode2(space, buffer, size, H5P_DEFAULT)
}

/// The dataspace that `H5Sencode2` stored in `buffer`.
#[api(wrap(DATASPACE, CANTDECODE, "can't decode object"))]
fn H5Sdecode(buffer: In<u8>) -> Result<hid_t> {
    // SAFETY: the caller passes a whole encoding, and decoding stops at its end.
    let bytes = unsafe { encoded::of_unknown_size(&buffer) }?;
    Ok(id::register(Space::decode(&mut Reader::new(bytes, Widths::default(), STRUCTURE))?))
}
