//! Values that take on whatever type is stored.

use h5x_core::format::Datatype;
use h5x_core::{Arena, Result, Value};

use super::{Element, H5Type, Slot};

impl H5Type for Value {
    /// A compound without members, which cannot be stored: a builder must be given the type.
    fn datatype() -> Datatype {
        Self::Compound(Vec::new()).datatype()
    }

    fn datatype_of(&self) -> Datatype {
        self.datatype()
    }

    fn memory_type(stored: &Datatype) -> Datatype {
        Arena::memory_type(stored)
    }

    fn placeholder() -> Self {
        Self::Null
    }

    fn decode(element: Element<'_>) -> Result<Self> {
        Self::from_element(element.datatype, element.bytes, element.arena)
    }

    fn encode(&self, slot: Slot<'_>) -> Result<()> {
        self.to_element(slot.datatype, slot.bytes, slot.arena, slot.policy)
    }
}
