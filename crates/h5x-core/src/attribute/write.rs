//! Creates, replaces, renames and deletes attributes.

use std::borrow::Cow;
use std::sync::Arc;

use h5x_format::{
    AttributeMessage, Charset, Dataspace, Datatype, MessageBody, MessageKind, NestedMessage,
};
use smallvec::{SmallVec, smallvec};

use super::storage::Attributes;
use super::{Attribute, AttributeSpec, INLINE_BYTES, Parts, not_found};
use crate::file_heap::FileHeap;
use crate::object::check_text;
use crate::store::Lease;
use crate::{
    Arena, Conversion, Error, ErrorKind, NamedDatatype, Object, Order, Policy, Result, Source,
    Target, buffer,
};

impl Object {
    /// Creates or replaces an attribute, with all its elements.
    pub fn write_attribute(
        &self,
        spec: &AttributeSpec<'_>,
        conversion: &Conversion,
        source: Source<'_>,
    ) -> Result<()> {
        self.store_attribute(spec, conversion, source, None)
    }

    /// Creates or replaces an attribute whose elements are zero until [`Attribute::write`].
    pub fn create_attribute(&self, spec: &AttributeSpec<'_>) -> Result<Attribute> {
        let create = || {
            let datatype = self.attribute_type(spec)?.into_owned();
            let name_size = spec.name.len();
            let size = spec.space.element_count().saturating_mul(datatype.size as u64);
            let mut bytes = match size.saturating_add(name_size as u64) {
                total if total <= INLINE_BYTES as u64 => smallvec![0; total as usize],
                total => SmallVec::from_vec(buffer::zeroed(total)?),
            };
            bytes[..name_size].copy_from_slice(spec.name);
            let creation_order = self.put_attribute(spec, &datatype, &bytes[name_size..], None)?;
            Ok(Attribute(Arc::new(Parts {
                owner: self.clone(),
                bytes,
                name_size,
                charset: spec.charset,
                creation_order,
                datatype,
                committed_type: spec.committed_type.map(|named| named.address()).transpose()?,
                space: spec.space.clone(),
            })))
        };
        create().map_err(|error: Error| self.locate(error.in_attribute(spec.name)))
    }

    /// Gives the attribute called `from` the name `to`, which no other may have.
    pub fn rename_attribute(&self, from: &[u8], to: &[u8]) -> Result<()> {
        self.rename_attribute_as(&self.attribute(from)?, to, Charset::of(to))
    }

    /// Like [`Object::rename_attribute`], for a name whose encoding is declared. `old` is current.
    pub fn rename_attribute_as(&self, old: &Attribute, to: &[u8], charset: Charset) -> Result<()> {
        if old.name() == to {
            return Ok(());
        }
        // The values are copied, since a shared message may have other users.
        let (mut arena, memory_type) = (Arena::default(), Arena::memory_type(old.datatype()));
        let mut values =
            buffer::zeroed(old.space().element_count().saturating_mul(memory_type.size as u64))?;
        let inward = Conversion::new(old.datatype(), &memory_type, Policy::Lenient)?;
        old.read(&inward, Target::bytes(&mut values).with_heap(&mut arena))?;
        let committed = old.shared_type()?;
        let spec = AttributeSpec {
            committed_type: committed.as_ref(),
            charset,
            replace: false,
            ..AttributeSpec::new(to, old.datatype(), old.space())
        };
        let outward = Conversion::for_writing(&memory_type, old.datatype(), Policy::Lenient)?;
        self.store_attribute(
            &spec,
            &outward,
            Source::bytes(&values).with_heap(&mut &arena),
            Some(old),
        )
    }

    fn store_attribute(
        &self,
        spec: &AttributeSpec<'_>,
        conversion: &Conversion,
        source: Source<'_>,
        renamed: Option<&Attribute>,
    ) -> Result<()> {
        let store = || {
            let datatype = self.attribute_type(spec)?;
            let elements = self.provide(spec.name, &datatype, spec.space, conversion, source)?;
            self.put_attribute(spec, &datatype, &elements, renamed).map(drop)
        };
        store().map_err(|error| self.locate(error.in_attribute(spec.name)))
    }

    /// The type that a valid attribute has in this file.
    fn attribute_type<'a>(&self, spec: &AttributeSpec<'a>) -> Result<Cow<'a, Datatype>> {
        let file = &self.file().0;
        check_text(spec.name, "a name")?;
        if spec.name.is_empty() {
            return Err(Error::invalid("a name cannot be empty"));
        }
        file.check_space(spec.space)?;
        file.storable_type(spec.datatype, spec.committed_type)
    }

    /// The stored form of the elements for the attribute `name`.
    fn provide<'a>(
        &self,
        name: &[u8],
        datatype: &Datatype,
        space: &Dataspace,
        conversion: &Conversion,
        source: Source<'a>,
    ) -> Result<Cow<'a, [u8]>> {
        let file = &self.file().0;
        if conversion.uses_heap() && self.node.address().is_some() {
            file.write_elements(|| self.offer_collections(name))?;
        }
        source.provide_all(file, datatype, conversion, space.element_count())
    }

    /// Stores an attribute, and returns its creation order.
    fn put_attribute(
        &self,
        spec: &AttributeSpec<'_>,
        datatype: &Datatype,
        elements: &[u8],
        renamed: Option<&Attribute>,
    ) -> Result<u32> {
        let file = &self.file().0;
        let mut message = self.encode_attribute(spec, datatype, elements)?;
        file.restructure(|| {
            // A shared attribute counts as one user of its type, however many objects have it.
            let shareable = spec.committed_type.is_none();
            let order = renamed.map(|old| old.0.creation_order);
            let attributes = || Attributes { file, state: self.node.state.write() };
            let (order, replaced) =
                attributes().set(spec.name, &mut message, order, spec.replace, shareable)?;
            match spec.committed_type {
                Some(committed) => file.count_links(&committed.node, 1)?,
                None if spec.datatype.needs_checksum() => attributes().add_checksum()?,
                None => {}
            }
            file.store.note(renamed.map(Attribute::name));
            let removed = renamed.map_or(Ok(None), |old| attributes().remove(old.name()))?;
            file.mark_changed(&self.node)?;
            replaced.into_iter().chain(removed).try_for_each(|old| old.release(file))?;
            Ok(order)
        })
    }

    /// Lets the heap objects of the attribute `name` join those of its old value or its neighbours.
    fn offer_collections(&self, name: &[u8]) -> Result<()> {
        let file = &self.file().0;
        let heap = &file.changes()?.heap;
        let is_compact = self.node.state.read().header.has(MessageKind::ATTRIBUTE);
        // An attribute that cannot be read can still be replaced.
        let attributes = if is_compact && !heap.has_open_collection() {
            self.attributes(Order::Stored).unwrap_or_default()
        } else {
            let storage = self.attribute_storage();
            let decode = |message: AttributeMessage<'_>, order| {
                Attribute::decode(self, &storage.state, message, order)
            };
            storage.find(name, decode).ok().flatten().into_iter().collect()
        };
        for old in attributes {
            FileHeap::offer(&file.store, heap, old.datatype(), old.stored_bytes());
        }
        Ok(())
    }

    fn encode_attribute(
        &self,
        spec: &AttributeSpec<'_>,
        datatype: &Datatype,
        elements: &[u8],
    ) -> Result<Lease> {
        let file = &self.file().0;
        let mut parts = Lease::new();
        match spec.committed_type {
            Some(committed) => parts.extend(committed.pointer()?),
            None => datatype.encode(&mut file.store.writer(&mut parts)),
        }
        let type_size = parts.len();
        spec.space.encode(&mut file.store.writer(&mut parts));
        // Ranks may differ in the values, of which the file gets rank 0's.
        file.store.note((spec.name, &parts[..]));
        let (type_bytes, space_bytes) = parts.split_at(type_size);
        let message = AttributeMessage {
            name: spec.name,
            charset: spec.charset,
            datatype: NestedMessage { shared: spec.committed_type.is_some(), bytes: type_bytes },
            dataspace: NestedMessage { shared: false, bytes: space_bytes },
            data: elements,
        };
        if !message.is_encodable() {
            let message = "an attribute's name and type must each take less than 64 KiB";
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        let mut bytes = Lease::new();
        message.encode(&mut file.store.writer(&mut bytes));
        Ok(bytes)
    }

    /// Deletes the attribute called `name`.
    pub fn delete_attribute(&self, name: &[u8]) -> Result<()> {
        let file = &self.file().0;
        let delete = || {
            file.store.note(name);
            let removed = Attributes { file, state: self.node.state.write() }.remove(name)?;
            removed.ok_or_else(|| not_found(name))?.release(file)?;
            file.mark_changed(&self.node)
        };
        self.located(|| file.restructure(delete))
    }
}

impl Attribute {
    /// Replaces all elements in the file. This copy keeps the old ones.
    pub fn write(&self, conversion: &Conversion, source: Source<'_>) -> Result<()> {
        let Parts { owner, datatype, space, charset, .. } = &*self.0;
        let (file, name) = (&owner.file().0, self.name());
        let write = || {
            let elements = owner.provide(name, datatype, space, conversion, source)?;
            let overwrite = || {
                file.store.note(name);
                let mut attributes = Attributes { file, state: owner.node.state.write() };
                let done = attributes.overwrite(name, &elements, datatype.is_indirect())?;
                file.mark_changed(&owner.node).map(|()| done)
            };
            if file.restructure(overwrite)? {
                return Ok(());
            }
            let committed = self.shared_type()?;
            let spec = AttributeSpec {
                charset: *charset,
                committed_type: committed.as_ref(),
                ..AttributeSpec::new(name, datatype, space)
            };
            owner.put_attribute(&spec, datatype, &elements, None).map(drop)
        };
        write().map_err(|error| self.locate(error))
    }

    fn shared_type(&self) -> Result<Option<NamedDatatype>> {
        let open = |address| self.owner().file().object_at(address)?.into_datatype();
        self.committed_type().map(open).transpose()
    }
}
