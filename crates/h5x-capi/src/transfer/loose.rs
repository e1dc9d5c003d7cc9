//! Single elements that belong to no dataset or attribute, such as fill values.

use std::cell::RefCell;

use h5x_core::format::Datatype;
use h5x_core::{Conversion, Source, Target, buffer};

use super::flow::{Memory, Place};
use super::heap::Allocator;
use super::layout::Layout;
use super::route::{Direction, Route};
use super::settings::Settings;
use crate::file::Opening;
use crate::prelude::*;

/// An element as its file stores it.
struct Loose<'a> {
    opening: &'a Arc<Opening>,
    datatype: &'a Datatype,
    element: RefCell<Vec<u8>>,
}

impl Place for Loose<'_> {
    const MERGES: bool = false;

    fn opening(&self) -> &Arc<Opening> {
        self.opening
    }

    fn datatype(&self) -> &Datatype {
        self.datatype
    }

    fn read(&self, conversion: &Conversion, target: Target<'_>) -> Result<()> {
        Ok(self.opening.file().load_elements(&self.element.borrow(), conversion, target)?)
    }

    fn write(&self, conversion: &Conversion, source: Source<'_>) -> Result<()> {
        self.element.replace(self.opening.file().store_elements(conversion, source)?);
        Ok(())
    }
}

/// `element`, which has the type `from` in a client's memory, as the file stores `stored`.
pub(crate) fn store_element(
    opening: &Arc<Opening>,
    from: &Datatype,
    stored: &Datatype,
    element: &[u8],
) -> Result<Vec<u8>> {
    let zeros = buffer::zeroed(stored.size as u64)?;
    let place = Loose { opening, datatype: stored, element: zeros.into() };
    let (layout, settings) = (&Layout::packed(1, from.size)?, &Settings::standard());
    Memory { datatype: from, layout, settings }.write(&place, element)?;
    Ok(place.element.into_inner())
}

/// The stored `element` as the type `to` in memory. [`super::reclaim`] frees its content.
pub(crate) fn load_element(
    opening: &Arc<Opening>,
    stored: &Datatype,
    to: &Datatype,
    element: &[u8],
) -> Result<Vec<u8>> {
    let place = Loose { opening, datatype: stored, element: element.to_vec().into() };
    let (layout, settings) = (&Layout::packed(1, to.size)?, &Settings::standard());
    let mut loaded = buffer::zeroed(to.size as u64)?;
    Memory { datatype: to, layout, settings }.read(&place, &mut loaded)?;
    Ok(loaded)
}

/// `element` as another type in memory, with content of its own that [`super::reclaim`] frees.
pub(crate) fn convert(from: &Datatype, to: &Datatype, element: &[u8]) -> Result<Vec<u8>> {
    let settings = Settings::standard();
    let route = Route::find(from, to, Direction::InMemory, &settings)?;
    let mut buffer = Layout::packed(1, from.size)?.gather(element, route.room())?;
    route.convert_in_place(1, &mut buffer, None, &mut Allocator::default(), &settings)?;
    buffer.truncate(to.size);
    Ok(buffer)
}
