//! Reads and writes, whatever holds the elements.
//!
//! The engine converts while it transfers, on many threads. Where a client's function has a part,
//! the elements pass through a buffer in their own type instead, and are converted on the calling
//! thread, outside the engine's locks.

use h5x_core::format::Datatype;
use h5x_core::{Conversion, Policy, Source, Target, buffer};

use super::heap::{Allocator, Content};
use super::layout::{Layout, size_of_elements};
use super::route::{self, Direction, Route};
use super::settings::Settings;
use crate::file::Opening;
use crate::prelude::*;

/// Stored elements.
pub(super) trait Place {
    /// Whether a write leaves the members that its source lacks as they are.
    const MERGES: bool;

    fn opening(&self) -> &Arc<Opening>;
    fn datatype(&self) -> &Datatype;
    fn read(&self, conversion: &Conversion, target: Target<'_>) -> Result<()>;
    fn write(&self, conversion: &Conversion, source: Source<'_>) -> Result<()>;
}

/// The client's side of a transfer.
#[derive(Clone, Copy)]
pub(super) struct Memory<'a> {
    pub datatype: &'a Datatype,
    pub layout: &'a Layout<'a>,
    pub settings: &'a Settings,
}

impl Memory<'_> {
    #[inline]
    fn is_like(self, stored: &Datatype) -> bool {
        stored == self.datatype && !stored.is_indirect() && self.settings.transform().is_none()
    }

    /// Fills the layout's `view` from `place`.
    #[inline]
    pub(super) fn read(self, place: &impl Place, view: &mut [u8]) -> Result<()> {
        if self.layout.is_packed() {
            buffer::prefer_huge_pages(view);
        }
        let stored = place.datatype();
        if self.is_like(stored) {
            let copy = Conversion::new(stored, stored, Policy::Lenient)?;
            return place.read(&copy, self.layout.target(view));
        }
        let mut allocator = Allocator::new(Some(place.opening()), self.settings.allocator());
        self.read_converted(place, view, &mut allocator)
    }

    pub(super) fn read_converted(
        self,
        place: &impl Place,
        view: &mut [u8],
        allocator: &mut Allocator<'_>,
    ) -> Result<()> {
        let route =
            Route::find(place.datatype(), self.datatype, Direction::FromFile, self.settings)?;
        let client_allocates = self.settings.allocator().function.is_some();
        match route.direct.as_ref().filter(|direct| !(client_allocates && direct.uses_heap())) {
            Some(direct) => place.read(direct, self.layout.target(view).with_heap(allocator))?,
            None => self.read_staged(place, &route, view, allocator)?,
        }
        let Some(transform) = self.settings.transform() else { return Ok(()) };
        self.layout.runs().try_for_each(|run| transform.apply(self.datatype, &mut view[run]))
    }

    fn read_staged(
        self,
        place: &impl Place,
        route: &Route,
        view: &mut [u8],
        allocator: &mut Allocator<'_>,
    ) -> Result<()> {
        let (layout, own_type) = (self.layout, route.in_memory.from());
        let room = size_of_elements(layout.count as u64, route.room())?;
        let background = || layout.gather(view, layout.count * layout.element_size);
        let mut background = route.in_memory.keeps_background().then(background).transpose()?;
        let mut stage = None;
        let elements: &mut [u8] = if layout.is_packed() && view.len() == room {
            &mut *view
        } else {
            stage.insert(buffer::zeroed(room as u64)?)
        };
        let mut temporary = Allocator::temporary(place.opening());
        read_unconverted(
            place,
            own_type,
            &mut elements[..layout.count * own_type.size],
            &mut temporary,
        )?;
        if route.lends_content {
            temporary.give_away();
        }
        let background = background.as_deref_mut();
        route.convert_in_place(layout.count, elements, background, allocator, self.settings)?;
        if let Some(stage) = stage {
            layout.scatter(&stage, view);
        }
        Ok(())
    }

    /// Stores the layout's `view` in `place`.
    #[inline]
    pub(super) fn write(self, place: &impl Place, view: &[u8]) -> Result<()> {
        let stored = place.datatype();
        if self.is_like(stored) {
            let copy = Conversion::for_writing(stored, stored, Policy::Lenient)?;
            return place.write(&copy, self.layout.source(view));
        }
        self.write_converted(place, view)
    }

    fn write_converted<P: Place>(self, place: &P, view: &[u8]) -> Result<()> {
        let route = Route::find(self.datatype, place.datatype(), Direction::ToFile, self.settings)?;
        let content = &mut Content(Some(place.opening()));
        let (layout, transform) = (self.layout, self.settings.transform());
        let direct = route.direct.as_ref().filter(|direct| P::MERGES || !direct.keeps_background());
        if let (Some(direct), None) = (direct, transform) {
            return place.write(direct, layout.source(view).with_heap(content));
        }
        let size = layout.count * layout.element_size;
        let mut stage =
            layout.gather(view, size_of_elements(layout.count as u64, route.room())?)?;
        if let Some(transform) = transform {
            transform.apply(self.datatype, &mut stage[..size])?;
        }
        if let Some(direct) = direct {
            return place.write(direct, Source::bytes(&stage[..size]).with_heap(content));
        }
        let own_type = route.in_memory.to();
        let size = layout.count * own_type.size;
        let (mut temporary, mut background) = (Allocator::temporary(place.opening()), None);
        if route.in_memory.keeps_background() {
            let old: &mut Vec<u8> = background.insert(buffer::zeroed(size as u64)?);
            read_unconverted(place, own_type, old, &mut temporary)?;
        }
        let background = background.as_deref_mut();
        route.convert_in_place(
            layout.count,
            &mut stage,
            background,
            &mut temporary,
            self.settings,
        )?;
        let outward = route::direct(own_type, place.datatype(), Direction::ToFile)?;
        place.write(&outward, Source::bytes(&stage[..size]).with_heap(content))
    }
}

/// Reads elements as `own_type`, which is the stored type as it lies in memory.
fn read_unconverted(
    place: &impl Place,
    own_type: &Datatype,
    elements: &mut [u8],
    allocator: &mut Allocator<'_>,
) -> Result<()> {
    let inward = route::direct(place.datatype(), own_type, Direction::FromFile)?;
    place.read(&inward, Target::bytes(elements).with_heap(allocator))
}
