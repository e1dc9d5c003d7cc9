//! Attributes.

use std::borrow::Cow;

use h5x_core::format::{Class, Dataspace, Datatype, Selection};
use h5x_core::{
    Arena, AttributeSpec, Conversion, Error, ErrorKind, Policy, Result, Source, Target,
};

use crate::container::{Container, container_methods};
use crate::transfer::Direction;
use crate::types::Element;
use crate::{H5Type, Object};

/// A small named array that describes an object. It is read and written whole.
#[derive(Clone, Debug)]
pub struct Attribute {
    /// As it was when it was opened.
    opened: h5x_core::Attribute,
    policy: Policy,
}

impl Attribute {
    #[inline]
    pub(crate) fn new(opened: h5x_core::Attribute) -> Self {
        Self { opened, policy: Policy::Strict }
    }

    /// The attribute's name.
    pub fn name(&self) -> String {
        String::from_utf8_lossy(self.opened.name()).into_owned()
    }

    /// The object that it describes.
    pub fn owner(&self) -> &Object {
        Object::borrow(self.opened.owner())
    }

    /// The type of the stored elements.
    pub fn datatype(&self) -> &Datatype {
        self.opened.datatype()
    }

    /// A handle that clamps and cuts values that do not fit, as libhdf5 does, instead of failing.
    #[must_use]
    pub fn lenient(&self) -> Self {
        Self { opened: self.opened.clone(), policy: Policy::Lenient }
    }

    container_methods!();
}

impl Container for Attribute {
    #[inline]
    fn with_space<R>(&self, work: impl FnOnce(&Dataspace) -> Result<R>) -> Result<R> {
        work(self.opened.space())
    }

    #[inline]
    fn known_space(&self) -> Cow<'_, Dataspace> {
        Cow::Borrowed(self.opened.space())
    }

    #[inline]
    fn conversion<'a, T: H5Type>(
        &'a self,
        direction: Direction,
        spare: &'a mut Option<Conversion>,
    ) -> Result<&'a Conversion> {
        Ok(spare.insert(direction.conversion::<T>(self.datatype(), self.policy)?))
    }

    #[inline]
    fn fetch(&self, _: &Selection, conversion: &Conversion, target: Target<'_>) -> Result<()> {
        let owner = self.opened.owner();
        if owner.file().is_writable() {
            return owner.attribute(self.opened.name())?.read(conversion, target);
        }
        self.opened.read(conversion, target)
    }

    fn store(&self, _: &Selection, conversion: &Conversion, source: Source<'_>) -> Result<()> {
        if conversion.keeps_background() {
            let message = "an attribute is written whole, so every member is needed";
            return Err(Error::new(ErrorKind::Conversion, message));
        }
        let (opened, file) = (&self.opened, self.opened.owner().file());
        let committed = opened.committed_type().map(|at| file.object_at(at)?.into_datatype());
        let committed = committed.transpose()?;
        let spec = AttributeSpec {
            charset: opened.charset(),
            committed_type: committed.as_ref(),
            ..AttributeSpec::new(opened.name(), opened.datatype(), opened.space())
        };
        opened.owner().write_attribute(&spec, conversion, source)
    }

    #[inline]
    fn scalar_at_hand<T: H5Type>(&self) -> Option<T> {
        let (datatype, bytes) = (self.datatype(), self.opened.stored_bytes());
        let is_current = !self.opened.owner().file().is_writable();
        let is_simple =
            matches!(datatype.class, Class::Integer(_) | Class::Float(_) | Class::String(_));
        if !(is_current && is_simple && bytes.len() == datatype.size) {
            return None;
        }
        let element = Element { datatype, bytes, arena: &Arena::new(), policy: self.policy };
        (T::memory_type(datatype) == *datatype).then(|| T::decode(element).ok())?
    }

    fn locate(&self, error: Error) -> Error {
        self.opened.locate(error)
    }
}
