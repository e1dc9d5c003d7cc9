//! Attributes: small named arrays that describe an object.

mod storage;
mod survey;
mod table;
mod write;

use std::sync::Arc;

use h5x_format::{Address, AttributeMessage, Charset, Dataspace, Datatype};
use smallvec::SmallVec;

use self::storage::Attributes;
pub(crate) use self::storage::{PendingAttributes, release_dense, store_changes};
pub use self::table::AttributeTable;
use crate::file::OpenFile;
use crate::object::State;
use crate::{
    Conversion, Error, ErrorKind, NamedDatatype, Object, Order, Result, Target, printable,
};

/// A name and elements of this size need no allocation of their own.
const INLINE_BYTES: usize = 48;

/// An attribute as it was when it was opened, with its elements. It is cheap to clone.
#[derive(Clone)]
pub struct Attribute(Arc<Parts>);

/// Moving this many bytes through each result would cost more than allocating them.
struct Parts {
    owner: Object,
    /// The name, then the elements.
    bytes: SmallVec<[u8; INLINE_BYTES]>,
    name_size: usize,
    charset: Charset,
    creation_order: u32,
    datatype: Datatype,
    committed_type: Option<Address>,
    space: Dataspace,
}

/// What an attribute is to be.
#[derive(Clone, Copy, Debug)]
pub struct AttributeSpec<'a> {
    /// Its name.
    pub name: &'a [u8],
    /// The name's declared encoding.
    pub charset: Charset,
    /// The type of its elements, unless `committed_type` is set.
    pub datatype: &'a Datatype,
    /// A datatype of the same file to share.
    pub committed_type: Option<&'a NamedDatatype>,
    /// Its shape.
    pub space: &'a Dataspace,
    /// Whether an attribute of that name is replaced. Otherwise it is an error.
    pub replace: bool,
}

impl<'a> AttributeSpec<'a> {
    /// An attribute that replaces any other of its name.
    pub fn new(name: &'a [u8], datatype: &'a Datatype, space: &'a Dataspace) -> Self {
        Self {
            name,
            charset: Charset::of(name),
            datatype,
            committed_type: None,
            space,
            replace: true,
        }
    }
}

/// An attribute's type, shape and elements, borrowed from its object.
pub struct AttributeView<'a> {
    file: &'a OpenFile,
    datatype: Datatype,
    committed_type: Option<Address>,
    space: Dataspace,
    elements: &'a [u8],
}

impl<'a> AttributeView<'a> {
    /// Decodes `message` for `work`.
    #[inline]
    fn decode<T>(
        file: &'a OpenFile,
        owner: &State,
        message: AttributeMessage<'a>,
        work: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        let decode = || {
            let address = owner.address();
            let committed_type = file.committed_type(message.datatype);
            let datatype: Datatype = match committed_type {
                // A committed datatype may be the type of its own attributes.
                Some(_) if committed_type == address => file.required_message(owner)?,
                _ => file.decode(message.datatype, address)?,
            };
            let space: Dataspace = file.decode(message.dataspace, address)?;
            let size = space.element_count().saturating_mul(datatype.size as u64);
            let elements = usize::try_from(size).ok().and_then(|size| message.data.get(..size));
            let cut =
                || Error::corrupt("attribute message", address, "it ends before its elements do");
            work(&Self {
                file,
                datatype,
                committed_type,
                space,
                elements: elements.ok_or_else(cut)?,
            })
        };
        decode().map_err(|error: Error| error.in_attribute(message.name))
    }

    /// The type of the elements.
    #[inline]
    pub fn datatype(&self) -> &Datatype {
        &self.datatype
    }

    /// Reads all elements.
    #[inline]
    pub fn read(&self, conversion: &Conversion, target: Target<'_>) -> Result<()> {
        target.receive_all(self.file, &self.datatype, conversion, self.elements)
    }
}

impl Attribute {
    #[inline]
    fn decode(
        owner: &Object,
        state: &State,
        message: AttributeMessage<'_>,
        creation_order: u32,
    ) -> Result<Self> {
        AttributeView::decode(&owner.file().0, state, message, |view| {
            let mut bytes = SmallVec::from_slice(message.name);
            bytes.extend_from_slice(view.elements);
            Ok(Self(Arc::new(Parts {
                owner: owner.clone(),
                bytes,
                name_size: message.name.len(),
                charset: message.charset,
                creation_order,
                datatype: view.datatype.clone(),
                committed_type: view.committed_type,
                space: view.space.clone(),
            })))
        })
    }

    /// The object that the attribute describes.
    pub fn owner(&self) -> &Object {
        &self.0.owner
    }

    /// The attribute's name.
    #[inline]
    pub fn name(&self) -> &[u8] {
        &self.0.bytes[..self.0.name_size]
    }

    /// The name's declared encoding.
    pub fn charset(&self) -> Charset {
        self.0.charset
    }

    /// The attribute's place in the order of creation, if its object tracks that.
    pub fn creation_order(&self) -> Option<u32> {
        self.0.owner.tracks_attribute_order().then_some(self.0.creation_order)
    }

    /// The type of the elements.
    #[inline]
    pub fn datatype(&self) -> &Datatype {
        &self.0.datatype
    }

    /// The address of the committed datatype that the attribute shares, if it does.
    pub fn committed_type(&self) -> Option<Address> {
        self.0.committed_type
    }

    /// The attribute's shape.
    #[inline]
    pub fn space(&self) -> &Dataspace {
        &self.0.space
    }

    /// The elements as the file holds them.
    #[inline]
    pub fn stored_bytes(&self) -> &[u8] {
        &self.0.bytes[self.0.name_size..]
    }

    /// Reads all elements.
    #[inline]
    pub fn read(&self, conversion: &Conversion, target: Target<'_>) -> Result<()> {
        let file = &self.0.owner.file().0;
        // Replacing an attribute frees its heap objects, so those of this copy may be gone.
        if file.store.is_writable() && conversion.uses_heap() {
            return self.0.owner.with_attribute(self.name(), |now| now.read(conversion, target));
        }
        let read = target.receive_all(file, &self.0.datatype, conversion, self.stored_bytes());
        read.map_err(|error| self.locate(error))
    }

    /// Names this attribute, its object and its file in `error`.
    #[cold]
    pub fn locate(&self, error: Error) -> Error {
        self.0.owner.locate(error.in_attribute(self.name()))
    }
}

impl std::fmt::Debug for Attribute {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "<attribute \"{}\" of {:?}>", printable(self.name()), self.0.owner)
    }
}

impl Object {
    #[inline]
    fn attribute_storage(&self) -> Attributes<'_, impl std::ops::Deref<Target = State>> {
        Attributes { file: &self.file().0, state: self.node.state.read() }
    }

    fn tracks_attribute_order(&self) -> bool {
        self.node.state.read().header.attribute_order.is_tracked()
    }

    /// The attribute called `name`.
    pub fn attribute(&self, name: &[u8]) -> Result<Attribute> {
        let storage = self.attribute_storage();
        let found = storage
            .find(name, |message, order| Attribute::decode(self, &storage.state, message, order));
        drop(storage);
        self.located(|| found?.ok_or_else(|| not_found(name)))
    }

    /// Lends the attribute called `name` to `work`, which must not change this object. It costs less
    /// than opening the attribute.
    #[inline]
    pub fn with_attribute<T>(
        &self,
        name: &[u8],
        work: impl FnOnce(&AttributeView<'_>) -> Result<T>,
    ) -> Result<T> {
        let storage = self.attribute_storage();
        let found = storage.find(name, |message, _| {
            AttributeView::decode(storage.file, &storage.state, message, work)
        });
        self.located(|| found?.ok_or_else(|| not_found(name)))
    }

    /// Whether there is an attribute called `name`.
    pub fn has_attribute(&self, name: &[u8]) -> Result<bool> {
        self.located(|| Ok(self.attribute_storage().find(name, |_, _| Ok(()))?.is_some()))
    }

    /// Every attribute.
    pub fn attributes(&self, order: Order) -> Result<Vec<Attribute>> {
        let mut all = Vec::new();
        let storage = self.attribute_storage();
        let listed = storage.visit(&mut |message, order| {
            all.push(Attribute::decode(self, &storage.state, message, order)?);
            Ok(())
        });
        drop(storage);
        self.located(|| listed)?;
        self.sort(&mut all, order, |attribute| (attribute.name(), attribute.0.creation_order));
        Ok(all)
    }

    /// The name of every attribute, also of those whose type or shape cannot be decoded.
    pub fn attribute_names(&self, order: Order) -> Result<Vec<Vec<u8>>> {
        let mut all = Vec::new();
        let listed = self.attribute_storage().visit(&mut |message, order| {
            all.push((message.name.to_vec(), order));
            Ok(())
        });
        self.located(|| listed)?;
        self.sort(&mut all, order, |(name, order)| (name, *order));
        Ok(all.into_iter().map(|(name, _)| name).collect())
    }

    fn sort<T>(&self, items: &mut [T], order: Order, key: fn(&T) -> (&[u8], u32)) {
        match order {
            Order::Stored => {}
            Order::Creation if self.tracks_attribute_order() => {
                items.sort_unstable_by_key(|item| key(item).1)
            }
            _ => items.sort_unstable_by(|a, b| key(a).0.cmp(key(b).0)),
        }
    }

    /// The number of attributes.
    pub fn attribute_count(&self) -> Result<u64> {
        self.located(|| self.attribute_storage().count())
    }
}

#[cold]
fn not_found(name: &[u8]) -> Error {
    Error::new(ErrorKind::NotFound, format!("there is no attribute \"{}\"", printable(name)))
}
