//! What groups, datasets and committed datatypes have in common.

use std::ops::Deref;

use bytemuck::TransparentWrapper;
use h5x_core::format::{self, Dataspace, Datatype, ReferenceTarget};
use h5x_core::{
    AttributeSpec, CopyOptions, Error, ErrorKind, ObjectInfo, ObjectKind, Order, Policy, Result,
};

use crate::transfer::{self, Direction};
use crate::types::ByRef;
use crate::{
    Attribute, AttributeBuilder, Data, Dataset, File, Group, H5Type, ObjectReference, Reference,
    Writable,
};

/// A group, dataset or committed datatype, each of which dereferences to this.
///
/// Names are taken as text or as bytes. Bytes of a returned name that are not UTF-8 become U+FFFD.
#[derive(Clone, Debug, TransparentWrapper)]
#[repr(transparent)]
pub struct Object(pub(crate) h5x_core::Object);

pub(crate) fn into_text(name: Vec<u8>) -> String {
    String::from_utf8(name).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
}

impl Object {
    #[inline]
    pub(crate) fn borrow(object: &h5x_core::Object) -> &Self {
        Self::wrap_ref(object)
    }

    /// The path by which the object was reached; empty if it was reached through a reference.
    pub fn name(&self) -> String {
        String::from_utf8_lossy(self.0.path()).into_owned()
    }

    /// The file that holds the object.
    pub fn file(&self) -> Result<File> {
        File::new(self.0.latest().file().clone())
    }

    /// What the object is.
    pub fn kind(&self) -> ObjectKind {
        self.0.kind()
    }

    /// The object's link count and times.
    pub fn info(&self) -> ObjectInfo {
        self.0.latest().info()
    }

    /// Whether `other` is the same object of the same file, by whichever path.
    pub fn is_same_as(&self, other: &Self) -> Result<bool> {
        Ok(self.0.file().id() == other.0.file().id() && self.0.address()? == other.0.address()?)
    }

    /// This object as a group.
    pub fn as_group(&self) -> Result<Group> {
        self.0.clone().into_group().map(Group)
    }

    /// This object as a dataset.
    pub fn as_dataset(&self) -> Result<Dataset> {
        Dataset::new(self.0.clone().into_dataset()?)
    }

    /// This object as a committed datatype.
    pub fn as_datatype(&self) -> Result<CommittedDatatype> {
        self.0.clone().into_datatype().map(CommittedDatatype)
    }

    /// Copies this object and all below it to `path` from `parent`, in any file.
    ///
    /// In another file, objects that only references lead to are copied too, so that none dangles.
    pub fn copy_to(&self, parent: &Group, path: impl AsRef<[u8]>) -> Result<Self> {
        let expand_references = self.0.file().id() != parent.0.file().id();
        self.copy_to_with(parent, path, CopyOptions { expand_references, ..Default::default() })
    }

    /// Like [`Object::copy_to`], with a choice of what is included.
    pub fn copy_to_with(
        &self,
        parent: &Group,
        path: impl AsRef<[u8]>,
        options: CopyOptions,
    ) -> Result<Self> {
        self.0.latest().copy_to(&parent.0, path.as_ref(), options, &mut ()).map(Self)
    }

    /// The object's comment.
    pub fn comment(&self) -> Option<String> {
        self.0.latest().comment().map(into_text)
    }

    /// Sets the object's comment; an empty one removes it.
    pub fn set_comment(&self, comment: &str) -> Result<()> {
        self.0.set_comment(comment.as_bytes())
    }

    /// The attribute called `name`.
    #[inline]
    pub fn attr(&self, name: impl AsRef<[u8]>) -> Result<Attribute> {
        self.0.latest().attribute(name.as_ref()).map(Attribute::new)
    }

    /// Whether there is an attribute called `name`.
    pub fn has_attr(&self, name: impl AsRef<[u8]>) -> Result<bool> {
        self.0.latest().has_attribute(name.as_ref())
    }

    /// Every attribute, by name.
    pub fn attrs(&self) -> Result<Vec<Attribute>> {
        Ok(self.0.latest().attributes(Order::Name)?.into_iter().map(Attribute::new).collect())
    }

    /// The attributes' names, sorted.
    pub fn attr_names(&self) -> Result<Vec<String>> {
        self.attr_names_by(Order::Name)
    }

    /// The attributes' names in `order`.
    pub fn attr_names_by(&self, order: Order) -> Result<Vec<String>> {
        Ok(self.0.latest().attribute_names(order)?.into_iter().map(into_text).collect())
    }

    /// Reads an attribute that holds one value. This is faster than opening it with [`Object::attr`].
    #[inline]
    pub fn get_attr<T: H5Type>(&self, name: impl AsRef<[u8]>) -> Result<T> {
        self.0.latest().with_attribute(name.as_ref(), |attribute| {
            let conversion =
                &Direction::Read.conversion::<T>(attribute.datatype(), Policy::Strict)?;
            let mut value = T::placeholder();
            attribute
                .read(conversion, transfer::target(std::slice::from_mut(&mut value), conversion))?;
            Ok(value)
        })
    }

    /// Creates or replaces an attribute that holds one value.
    #[inline]
    pub fn set_attr<T: Writable + ?Sized>(&self, name: impl AsRef<[u8]>, value: &T) -> Result<()> {
        let datatype = &value.as_owned().map_or_else(T::Owned::datatype, H5Type::datatype_of);
        let (name, space, value) = (name.as_ref(), &Dataspace::scalar(), &[ByRef(value)]);
        let conversion = Direction::Write.conversion::<T::Owned>(datatype, Policy::Strict);
        let conversion = &conversion.map_err(|error| self.0.locate(error.in_attribute(name)))?;
        let spec = AttributeSpec::new(name, datatype, space);
        self.0.write_attribute(&spec, conversion, transfer::source(value, conversion))
    }

    /// Creates or replaces an attribute that holds an array.
    pub fn set_attr_array(&self, name: impl AsRef<[u8]>, data: impl Data) -> Result<()> {
        self.new_attr_builder().with_data(data).set(name)
    }

    /// Starts an attribute of type `T`, which is a scalar unless it is given a shape.
    pub fn new_attr<T: Writable + ?Sized>(&self) -> AttributeBuilder<'_> {
        self.new_attr_builder().empty::<T>()
    }

    /// Starts an attribute whose type and shape are yet to be given, usually by its data.
    #[inline]
    pub fn new_attr_builder(&self) -> AttributeBuilder<'_> {
        AttributeBuilder::new(self)
    }

    /// Deletes the attribute called `name`.
    pub fn delete_attr(&self, name: impl AsRef<[u8]>) -> Result<()> {
        self.0.delete_attribute(name.as_ref())
    }

    /// Renames an attribute.
    pub fn rename_attr(&self, from: impl AsRef<[u8]>, to: impl AsRef<[u8]>) -> Result<()> {
        self.0.rename_attribute(from.as_ref(), to.as_ref())
    }

    /// A reference to this object, to store in the same file.
    pub fn reference(&self) -> Result<ObjectReference> {
        self.reference_to(ReferenceTarget::Object).map(ObjectReference)
    }

    /// A reference to this object's attribute `name`, to store in the same file.
    pub fn attr_reference(&self, name: impl AsRef<[u8]>) -> Result<Reference> {
        let attribute = self.0.latest().attribute(name.as_ref())?;
        self.reference_to(ReferenceTarget::Attribute(attribute.name().into()))
    }

    pub(crate) fn reference_to(&self, target: ReferenceTarget) -> Result<Reference> {
        Ok(Reference(Some(format::Reference { address: self.0.address()?, file: None, target })))
    }

    /// The object that a reference from this object's file points to, or into.
    pub fn dereference(&self, reference: &Reference) -> Result<Self> {
        let null = || self.0.locate(Error::new(ErrorKind::NotFound, "the reference is null"));
        self.0.latest().file().dereference(reference.0.as_ref().ok_or_else(null)?).map(Self)
    }
}

/// A datatype that is an object of its own, which datasets and attributes can share.
#[derive(Clone, Debug)]
pub struct CommittedDatatype(pub(crate) h5x_core::NamedDatatype);

impl CommittedDatatype {
    /// The type.
    pub fn datatype(&self) -> &Datatype {
        self.0.datatype()
    }
}

impl Deref for CommittedDatatype {
    type Target = Object;

    fn deref(&self) -> &Object {
        Object::borrow(&self.0)
    }
}
