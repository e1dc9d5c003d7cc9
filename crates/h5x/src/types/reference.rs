//! References as elements.

use std::borrow::Cow;
use std::ops::Deref;

use h5x_core::format::{self, Class, Datatype, ReferenceKind, ReferenceTarget};
use h5x_core::{Arena, Result, Value};

use super::{Element, H5Type, Slot};
use crate::Selection;

/// Points to an object, a region of a dataset or an attribute, or by default to nothing.
///
/// It reads any reference, and means something only in the file that it came from. New data of
/// this type gets the form of HDF5 1.12, which h5py cannot read; see [`ObjectReference`] and
/// [`RegionReference`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reference(pub(crate) Option<format::Reference>);

impl Reference {
    /// Whether it points to nothing.
    pub fn is_null(&self) -> bool {
        self.0.is_none()
    }

    /// The selected elements, if it points to a region.
    pub fn region(&self) -> Option<Selection> {
        match &self.0.as_ref()?.target {
            ReferenceTarget::Region(region) => Some((**region).clone().into()),
            _ => None,
        }
    }

    /// The attribute's name, if it points to one.
    pub fn attr_name(&self) -> Option<&[u8]> {
        match &self.0.as_ref()?.target {
            ReferenceTarget::Attribute(name) => Some(name),
            _ => None,
        }
    }

    /// The reference in `value`, if it is one.
    pub fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Reference(reference) => Some(Self(Some((**reference).clone()))),
            _ => None,
        }
    }
}

impl From<Reference> for Value {
    fn from(reference: Reference) -> Self {
        reference.0.map_or(Self::Null, Self::from)
    }
}

impl H5Type for Reference {
    fn datatype() -> Datatype {
        Datatype::reference(ReferenceKind::Revised)
    }

    fn placeholder() -> Self {
        Self(None)
    }

    #[inline]
    fn decode(element: Element<'_>) -> Result<Self> {
        Ok(Self(element.arena.reference(element.bytes).map(Cow::into_owned)))
    }

    fn encode(&self, slot: Slot<'_>) -> Result<()> {
        let handle = self.0.clone().map(|reference| slot.arena.push_reference(reference));
        slot.put(&handle.unwrap_or_default())
    }
}

macro_rules! original_reference {
    ($(#[$doc:meta])* $name:ident, $kind:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        pub struct $name(pub(crate) Reference);

        impl Deref for $name {
            type Target = Reference;

            fn deref(&self) -> &Reference {
                &self.0
            }
        }

        impl From<$name> for Reference {
            fn from(reference: $name) -> Self {
                reference.0
            }
        }

        impl H5Type for $name {
            fn datatype() -> Datatype {
                Datatype::reference(ReferenceKind::$kind)
            }

            fn memory_type(_: &Datatype) -> Datatype {
                Datatype { size: Arena::HANDLE_SIZE, class: Class::Reference(ReferenceKind::$kind) }
            }

            fn placeholder() -> Self {
                Self::default()
            }

            #[inline]
            fn decode(element: Element<'_>) -> Result<Self> {
                Reference::decode(element).map(Self)
            }

            fn encode(&self, slot: Slot<'_>) -> Result<()> {
                self.0.encode(slot)
            }
        }
    };
}

original_reference! {
    /// A [`Reference`] to an object, stored in the form that every HDF5 library reads.
    ObjectReference, Object
}

original_reference! {
    /// A [`Reference`] to a region of a dataset, stored in the form that every HDF5 library reads.
    RegionReference, Region
}
