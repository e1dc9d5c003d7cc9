//! Copies one object: its header, attributes and elements.

use h5x_format::{Address, Dataspace, Datatype, Fill, Message};

use super::Copier;
use super::reach::TypeCatalog;
use super::salvage::surviving_attributes;
use crate::file_heap::FileHeap;
use crate::{
    Attribute, AttributeSpec, Conversion, Dataset, DatasetSpec, Error, ErrorKind, File, LayoutSpec,
    NamedDatatype, Object, ObjectKind, Order, Policy, Result, Source, dataset, group,
};

/// The room that the message with a header's number of links takes.
const LINK_COUNT_ROOM: usize = 12;

impl Copier<'_> {
    /// Makes an empty object like `source`, which `link_count` links are about to lead to.
    pub(super) fn create(&mut self, source: &Object, link_count: u32) -> Result<Object> {
        let copy = source.located(|| self.create_empty(source, link_count))?;
        self.copies.begin(source, &copy)?;
        Ok(copy)
    }

    fn create_empty(&mut self, source: &Object, link_count: u32) -> Result<Object> {
        let (target, file) = (self.target, &self.target.0);
        let node = match source.kind() {
            ObjectKind::Group => {
                let options = source.clone().into_group()?.group_options();
                let options = options.and_then(|options| options.check().map(|()| options));
                let mut options = self.forgive(source, options)?.unwrap_or_default();
                self.hooks.group(&mut options);
                file.restructure(|| group::new_node(file, &options, link_count))?
            }
            ObjectKind::Dataset => {
                let spec = self.spec_for(&source.clone().into_dataset()?)?;
                file.restructure(|| dataset::importing_node(target, &spec, link_count))?
            }
            ObjectKind::Datatype => {
                let datatype = self.type_for(source.clone().into_datatype()?.datatype());
                let node = target.new_datatype(&datatype, &source.options())?.node.clone();
                node.state.write().header.link_count = link_count;
                node
            }
        };
        Ok(Object::new(target.clone(), node, Default::default()))
    }

    fn spec_for(&mut self, source: &Dataset) -> Result<DatasetSpec> {
        let mut spec = source.spec()?;
        if super::elements::lacks_promised_storage(source)? {
            spec.allocation_time = None;
        }
        (spec.datatype, spec.committed_type) =
            self.element_type(source.file(), source.datatype(), source.committed_type())?;
        if let Some(value) = source.fill().fill.value() {
            let (target, types) = (self.target, (source.datatype(), &spec.datatype));
            let locate = |error: Error| source.locate(error.context("the fill value"));
            let store = |conversion: &Conversion, value: Source<'_>| {
                target.store_elements(conversion, value)
            };
            spec.fill = match self.convert(source.file(), types, value, &locate, store) {
                // libhdf5 has copied fill values without their variable-length data.
                Err(error) if error.kind() == ErrorKind::Corrupt => {
                    let message = format!("{}; the copy has the default one", error.message());
                    self.hooks.warn(source.locate(Error::new(error.kind(), message)));
                    Fill::Zero
                }
                value => Fill::Value(value?),
            };
        }
        if self.salvage.is_some()
            && matches!(spec.layout, LayoutSpec::Compact | LayoutSpec::Contiguous)
        {
            // Damage can give these settings that reading ignores and creating refuses.
            spec.codecs.clear();
            if spec.space.is_growable() {
                spec.space = Dataspace::fixed(spec.space.shape()).map_err(Error::invalid)?;
            }
        }
        self.hooks.dataset(source, &mut spec)?;
        // A virtual dataset may reach further than its header says.
        let is_virtual = matches!(spec.layout, LayoutSpec::Virtual(_));
        if !is_virtual && spec.space.shape() != source.space()?.shape() {
            return Err(Error::invalid("a copy must have the shape of its source"));
        }
        Ok(spec)
    }

    fn type_for(&mut self, stored: &Datatype) -> Datatype {
        let datatype = self.hooks.datatype(stored);
        datatype.as_ref().unwrap_or(stored).for_file(self.target.store().widths())
    }

    /// The type for the copy of a dataset or attribute of `file`, and the committed one to share.
    fn element_type(
        &mut self,
        file: &File,
        stored: &Datatype,
        committed: Option<Address>,
    ) -> Result<(Datatype, Option<NamedDatatype>)> {
        let Some(address) = committed else { return Ok((self.type_for(stored), None)) };
        let source = file.object_at(address)?;
        // A damaged pointer may lead to a dataset, whose type then serves unshared.
        if source.kind() != ObjectKind::Datatype {
            return Ok((self.type_for(stored), None));
        }
        let mut copy = self.copies.object(&source)?;
        if copy.is_none() && self.options.merge_committed_types {
            copy = self.equal_type(&source, stored)?;
        }
        let copy = match copy {
            Some(copy) => copy,
            None => {
                let copy = self.create(&source, 0)?;
                if let Some(catalog) = &mut self.catalog {
                    catalog.add(
                        copy.clone().into_datatype()?.datatype(),
                        &source,
                        copy.address()?,
                    )?;
                }
                self.unfinished_types.push((source, copy.clone()));
                copy
            }
        };
        let copy = copy.into_datatype()?;
        Ok((copy.datatype().clone(), Some(copy)))
    }

    fn equal_type(&mut self, source: &Object, stored: &Datatype) -> Result<Option<Object>> {
        let datatype = self.type_for(stored);
        let catalog = match &mut self.catalog {
            Some(catalog) => catalog,
            missing => missing.insert(TypeCatalog::of(self.target)?),
        };
        catalog.find(&datatype, source)?.map(|address| self.target.object_at(address)).transpose()
    }

    /// Gives `copy` all that `source` has, except links.
    pub(super) fn fill(&mut self, source: &Object, copy: &Object) -> Result<()> {
        source.located(|| {
            if let Some(comment) = source.comment() {
                self.forgive(source, copy.set_comment(&comment))?;
            }
            self.copy_unknown_messages(source, copy)?;
            for attribute in self.attributes_of(source)? {
                let copied = self.copy_attribute(&attribute, copy);
                self.forgive(source, copied.map_err(|error| attribute.locate(error)))?;
            }
            if source.kind() == ObjectKind::Dataset {
                let (from, to) = (source.clone().into_dataset()?, copy.clone().into_dataset()?);
                let copied = self.save_elements(&from, &to);
                self.forgive(source, copied)?;
            }
            self.hooks.advanced(source.info().header_size);
            self.hooks.copied(source, copy);
            Ok(())
        })
    }

    fn attributes_of(&self, source: &Object) -> Result<Vec<Attribute>> {
        if self.options.without_attributes {
            return Ok(Vec::new());
        } else if self.is_damaged(source) {
            return Ok(surviving_attributes(source));
        }
        let tracked = source.node.state.read().header.attribute_order.is_tracked();
        source.attributes(if tracked { Order::Creation } else { Order::Stored })
    }

    fn copy_unknown_messages(&self, source: &Object, copy: &Object) -> Result<()> {
        let is_unknown =
            |message: &Message<'_>| message.kind.known_name().is_none() && !message.is_shared();
        let state = source.node.state.read();
        if !state.header.messages().any(|message| is_unknown(&message)) {
            return Ok(());
        }
        let header = state.header.clone();
        drop(state);
        self.target.0.restructure(|| {
            let new = &mut copy.node.state.write().header;
            // The kind of a message takes one byte in a version 2 header.
            let fits = |message: &Message<'_>| message.kind.0 <= u8::MAX.into();
            header.messages().filter(is_unknown).filter(fits).for_each(|message| new.push(message));
            self.target.0.mark_changed(&copy.node)
        })
    }

    fn copy_attribute(&mut self, attribute: &Attribute, owner: &Object) -> Result<()> {
        let (file, stored) = (attribute.owner().file(), attribute.datatype());
        let (datatype, committed) = self.element_type(file, stored, attribute.committed_type())?;
        let spec = AttributeSpec {
            charset: attribute.charset(),
            committed_type: committed.as_ref(),
            ..AttributeSpec::new(attribute.name(), &datatype, attribute.space())
        };
        let locate = |error| attribute.locate(error);
        self.convert(
            file,
            (stored, &datatype),
            attribute.stored_bytes(),
            &locate,
            |conversion, elements| owner.write_attribute(&spec, conversion, elements),
        )
    }

    /// Has `write` store `elements`, which `file` stores with the first of `types`, as the second.
    fn convert<T>(
        &mut self,
        file: &File,
        (from, to): (&Datatype, &Datatype),
        elements: &[u8],
        locate: &dyn Fn(Error) -> Error,
        write: impl Fn(&Conversion, Source<'_>) -> Result<T>,
    ) -> Result<T> {
        self.leniently(&mut Policy::Strict, locate, |copier, policy| {
            let mut stored = FileHeap::reader(file.store());
            let mut heap = copier.copies.translating(file, &mut stored);
            write(&Conversion::new(from, to, policy)?, Source::bytes(elements).with_heap(&mut heap))
        })
    }

    /// Runs `attempt`. If that refuses to change values, runs it leniently, as are any later ones.
    pub(super) fn leniently<T>(
        &mut self,
        policy: &mut Policy,
        locate: &dyn Fn(Error) -> Error,
        mut attempt: impl FnMut(&mut Self, Policy) -> Result<T>,
    ) -> Result<T> {
        let refusal = match attempt(self, *policy) {
            Err(error) if *policy == Policy::Strict => error,
            outcome => return outcome.map_err(locate),
        };
        let consequence = match refusal.kind() {
            ErrorKind::Conversion => "values are converted as libhdf5 converts them",
            ErrorKind::NotFound => "the fill value stands in for what is missing",
            _ => return Err(locate(refusal)),
        };
        *policy = Policy::Lenient;
        let value = attempt(self, *policy).map_err(locate)?;
        let message = format!("{}; {consequence}", refusal.message());
        self.hooks.warn(locate(Error::new(refusal.kind(), message)));
        Ok(value)
    }

    /// Encodes a copy that is whole, and returns its address.
    pub(super) fn finish(&mut self, source: &Object, copy: &Object) -> Result<Address> {
        let room =
            if source.node.state.read().header.link_count == 1 { 0 } else { LINK_COUNT_ROOM };
        self.target.0.encode_now(&copy.node, room).map_err(|error| self.target.0.locate(error))?;
        self.copies.finish(source, copy)
    }
}
