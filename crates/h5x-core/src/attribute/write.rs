//! Creates, replaces, renames and deletes attributes.

use h5x_format::{AttributeMessage, MessageBody, MessageKind, NestedMessage};

use super::storage::Attributes;
use super::{Attribute, AttributeSpec, not_found};
use crate::file_heap::FileHeap;
use crate::object::check_text;
use crate::store::Lease;
use crate::{
    Arena, Conversion, Error, ErrorKind, Object, Order, Policy, Result, Source, Target, buffer,
};

impl Object {
    /// Creates or replaces an attribute, with all its elements.
    pub fn write_attribute(
        &self,
        spec: &AttributeSpec<'_>,
        conversion: &Conversion,
        source: Source<'_>,
    ) -> Result<()> {
        self.put_attribute(spec, conversion, source, None)
    }

    /// Gives the attribute called `from` the name `to`, which no other may have.
    pub fn rename_attribute(&self, from: &[u8], to: &[u8]) -> Result<()> {
        let old = self.attribute(from)?;
        if from == to {
            return Ok(());
        }
        // The values are copied, since a shared message may have other users.
        let (mut arena, memory_type) = (Arena::default(), Arena::memory_type(old.datatype()));
        let mut values =
            buffer::zeroed(old.space().element_count().saturating_mul(memory_type.size as u64))?;
        let inward = Conversion::new(old.datatype(), &memory_type, Policy::Lenient)?;
        old.read(&inward, Target::bytes(&mut values).with_heap(&mut arena))?;
        let committed = old
            .committed_type()
            .map(|address| self.file().object_at(address)?.into_datatype())
            .transpose()?;
        let spec = AttributeSpec {
            committed_type: committed.as_ref(),
            replace: false,
            ..AttributeSpec::new(to, old.datatype(), old.space())
        };
        let outward = Conversion::for_writing(&memory_type, old.datatype(), Policy::Lenient)?;
        self.put_attribute(
            &spec,
            &outward,
            Source::bytes(&values).with_heap(&mut &arena),
            Some(&old),
        )
    }

    fn put_attribute(
        &self,
        spec: &AttributeSpec<'_>,
        conversion: &Conversion,
        source: Source<'_>,
        renamed: Option<&Attribute>,
    ) -> Result<()> {
        let file = &self.file().0;
        let put = || {
            if conversion.uses_heap() && self.node.address().is_some() {
                file.write_elements(|| self.offer_collections(spec.name))?;
            }
            let mut message = self.encode_attribute(spec, conversion, source)?;
            file.restructure(|| {
                // A shared attribute counts as one user of its type, however many objects have it.
                let shareable = spec.committed_type.is_none();
                let order = renamed.map(|old| old.0.creation_order);
                let attributes = || Attributes { file, state: self.node.state.write() };
                let set =
                    attributes().set(spec.name, &mut message, order, spec.replace, shareable)?;
                match spec.committed_type {
                    Some(committed) => file.count_links(&committed.node, 1)?,
                    None if spec.datatype.needs_checksum() => attributes().add_checksum()?,
                    None => {}
                }
                let removed = renamed.map_or(Ok(None), |old| attributes().remove(old.name()))?;
                file.mark_changed(&self.node)?;
                set.into_iter().chain(removed).try_for_each(|old| old.release(file))
            })
        };
        put().map_err(|error| self.locate(error.in_attribute(spec.name)))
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
        conversion: &Conversion,
        source: Source<'_>,
    ) -> Result<Lease> {
        let file = &self.file().0;
        check_text(spec.name, "a name")?;
        if spec.name.is_empty() {
            return Err(Error::invalid("a name cannot be empty"));
        }
        file.check_space(spec.space)?;
        let datatype = file.storable_type(spec.datatype, spec.committed_type)?;
        let mut parts = Lease::new();
        match spec.committed_type {
            Some(committed) => parts.extend(committed.pointer()?),
            None => datatype.encode(&mut file.store.writer(&mut parts)),
        }
        let type_size = parts.len();
        spec.space.encode(&mut file.store.writer(&mut parts));
        let data = source.provide_all(file, &datatype, conversion, spec.space.element_count())?;
        let (type_bytes, space_bytes) = parts.split_at(type_size);
        let message = AttributeMessage {
            name: spec.name,
            charset: spec.charset,
            datatype: NestedMessage { shared: spec.committed_type.is_some(), bytes: type_bytes },
            dataspace: NestedMessage { shared: false, bytes: space_bytes },
            data: &data,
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
            let removed = Attributes { file, state: self.node.state.write() }.remove(name)?;
            removed.ok_or_else(|| not_found(name))?.release(file)?;
            file.mark_changed(&self.node)
        };
        self.located(|| file.restructure(delete))
    }
}
