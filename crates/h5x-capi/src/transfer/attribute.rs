//! The calls that read and write attributes.

use h5x_core::format::Datatype;
use h5x_core::{Conversion, Source, Target};

use super::flow::{Memory, Place};
use super::layout::Layout;
use super::settings::Settings;
use crate::attribute::OpenAttribute;
use crate::datatype::Type;
use crate::file::Opening;
use crate::prelude::*;

impl Place for OpenAttribute {
    const MERGES: bool = false;

    fn opening(&self) -> &Arc<Opening> {
        self.location().opening()
    }

    fn datatype(&self) -> &Datatype {
        self.datatype()
    }

    fn read(&self, conversion: &Conversion, target: Target<'_>) -> Result<()> {
        Ok(self.current()?.read(conversion, target)?)
    }

    fn write(&self, conversion: &Conversion, source: Source<'_>) -> Result<()> {
        self.write(conversion, source)
    }
}

/// Checks a call's arguments, and lets `transfer` move the elements if there are any.
#[inline]
fn resolve(
    attribute: hid_t,
    datatype: hid_t,
    buffer: In<u8>,
    transfer: impl FnOnce(&OpenAttribute, Memory<'_>) -> Result<()>,
) -> Result<()> {
    let attribute = &*id::get::<OpenAttribute>(attribute)?;
    let datatype = &id::inspect(datatype, |given: &Type| given.datatype.clone())?;
    ensure!(!buffer.is_null(), ARGS, BADVALUE, "buf parameter can't be NULL");
    let layout = &Layout::packed(attribute.space().element_count(), datatype.size)?;
    if layout.count == 0 {
        return Ok(());
    }
    transfer(attribute, Memory { datatype, layout, settings: &Settings::standard() })
}

/// Reads all elements of an attribute, as `datatype`.
#[api(wrap(ATTR, READERROR, "can't synchronously read data"), asynchronous = H5Aread_async)]
fn H5Aread(attribute: hid_t, datatype: hid_t, buffer: Out<u8>) -> Result<()> {
    resolve(attribute, datatype, buffer.as_input(), |attribute, memory| {
        // SAFETY: the call's contract gives the buffer room for the attribute.
        memory.read(attribute, unsafe { memory.layout.view_mut(buffer) }?)
    })
}

/// Writes all elements of an attribute, which are given as `datatype`.
#[api(wrap(ATTR, WRITEERROR, "can't synchronously write data"), asynchronous = H5Awrite_async)]
fn H5Awrite(attribute: hid_t, datatype: hid_t, buffer: In<u8>) -> Result<()> {
    resolve(attribute, datatype, buffer, |attribute, memory| {
        // SAFETY: the call's contract says that the buffer holds the attribute's elements.
        memory.write(attribute, unsafe { memory.layout.view(buffer) }?)
    })
}
