//! What there is to say about one link and its object.

use h5x_core::format::{
    Address, Class, Dataspace, Datatype, Layout, LinkTarget, Reference, ReferenceTarget, Selection,
};
use h5x_core::{
    Arena, Attribute, Conversion, Dataset, Error, File, Object, ObjectKind, Policy, Result, Target,
    Value,
};

use super::storage::Storage;
use super::{Form, Options};
use crate::text::walk::{Found, Paths, Walk};
use crate::text::{BoundedHeap, HEAP_BUDGET, Sorting};

/// The most elements of an attribute that a line has room for.
const DRAWN_ELEMENTS: u64 = 12;
/// The most bytes that are turned into values, which take up to a hundred times as many.
const MOST_BYTES: usize = 256 << 10;

pub(super) struct Entry {
    pub name: Vec<u8>,
    pub path: Vec<u8>,
    pub content: Content,
    pub comment: Option<Vec<u8>>,
    pub attributes: Vec<(Vec<u8>, Array)>,
    /// What could not be read.
    pub errors: Vec<String>,
}

pub(super) enum Content {
    /// It is open if its members follow.
    Group {
        member_count: usize,
        is_open: bool,
    },
    Dataset(Box<Array>, Option<Storage>),
    Datatype(Datatype),
    /// An object that was shown at this path.
    Again(ObjectKind, Vec<u8>),
    Link {
        target: LinkTarget,
        dangles: bool,
    },
    Unreadable,
}

/// A dataset or attribute.
pub(super) struct Array {
    pub datatype: Datatype,
    /// The path of the committed type that it shares.
    pub type_path: Option<Vec<u8>>,
    pub space: Dataspace,
    /// The first elements. Each reference has, in place of a file's name, the name of its target.
    pub values: Vec<Value>,
}

pub(super) struct Describer<'a> {
    options: &'a Options,
    sorting: Sorting,
    /// The paths in the file without and with those of datasets, each found when first needed.
    paths: [Option<Paths>; 2],
}

impl<'a> Describer<'a> {
    pub(super) fn new(options: &'a Options, sorting: Sorting) -> Self {
        Self { options, sorting, paths: [None, None] }
    }

    fn path_of(&mut self, file: &File, address: Address) -> Option<Vec<u8>> {
        let is_dataset = file.object_at(address).ok()?.kind() == ObjectKind::Dataset;
        let paths = match &mut self.paths[usize::from(is_dataset)] {
            Some(paths) => paths,
            missing => {
                missing.insert(Walk::survey(&*file.root().ok()?, self.sorting, is_dataset, drop))
            }
        };
        paths.get(address)
    }

    pub(super) fn describe(&mut self, name: Vec<u8>, path: &[u8], found: Result<Found>) -> Entry {
        let (comment, attributes, errors) = Default::default();
        let mut entry = Entry {
            name,
            path: path.into(),
            content: Content::Unreadable,
            comment,
            attributes,
            errors,
        };
        let described = found.and_then(|found| {
            entry.content = match found {
                Found::Object(object) => return self.describe_object(object, &mut entry),
                Found::Again(object, first) => Content::Again(object.kind(), first),
                Found::Link(group, link) => {
                    let is_ours = !matches!(link.target, LinkTarget::UserDefined { .. });
                    Content::Link {
                        dangles: is_ours && group.follow(&link).is_err(),
                        target: link.target,
                    }
                }
            };
            Ok(())
        });
        entry.errors.extend(described.err().map(|error| error.message().to_owned()));
        entry
    }

    fn describe_object(&mut self, object: Object, entry: &mut Entry) -> Result<()> {
        entry.comment = object.comment();
        if !self.options.without_attributes {
            for attribute in self.sorting.attributes(&object) {
                match attribute
                    .and_then(|found| Ok((found.name().to_vec(), self.attribute(&found)?)))
                {
                    Ok(attribute) => entry.attributes.push(attribute),
                    Err(error) => entry.errors.push(attribute_problem(&error)),
                }
            }
        }
        entry.content = match object.kind() {
            ObjectKind::Group => Content::Group { member_count: 0, is_open: false },
            ObjectKind::Datatype => Content::Datatype(object.into_datatype()?.datatype().clone()),
            ObjectKind::Dataset => {
                let dataset = object.into_dataset()?;
                let mut array = self.array(
                    dataset.file(),
                    dataset.datatype(),
                    dataset.committed_type(),
                    dataset.space()?,
                );
                let mut note = |error: Error| entry.errors.push(error.message().to_owned());
                array.values =
                    self.lone_value(&dataset, &array.space).map_err(&mut note).unwrap_or_default();
                Content::Dataset(Box::new(array), Storage::of(&dataset).map_err(note).ok())
            }
        };
        Ok(())
    }

    fn array(
        &mut self,
        file: &File,
        datatype: &Datatype,
        committed: Option<Address>,
        space: Dataspace,
    ) -> Array {
        let type_path = committed.and_then(|address| self.path_of(file, address));
        Array { datatype: datatype.clone(), type_path, space, values: Vec::new() }
    }

    fn attribute(&mut self, attribute: &Attribute) -> Result<Array> {
        let (file, stored) = (attribute.owner().file(), attribute.datatype());
        let mut array =
            self.array(file, stored, attribute.committed_type(), attribute.space().clone());
        let most = if self.options.form == Form::Json { u64::MAX } else { DRAWN_ELEMENTS };
        let count = array.space.element_count().min(most) as usize;
        let elements = &attribute.stored_bytes()[..count * stored.size];
        let values = self.values(file, stored, count, |conversion, target| {
            file.load_elements(elements, conversion, target)
        });
        array.values = values.map_err(|error| attribute.locate(error))?;
        Ok(array)
    }

    /// The value of a dataset that has only one, if that costs no filter and no other file.
    fn lone_value(&mut self, dataset: &Dataset, space: &Dataspace) -> Result<Vec<Value>> {
        let is_at_hand = || {
            matches!(
                dataset.layout(),
                Layout::Compact(_) | Layout::Contiguous { address: Some(_), .. }
            )
        };
        if space.element_count() != 1 || !is_at_hand() {
            return Ok(Vec::new());
        }
        self.values(dataset.file(), dataset.datatype(), 1, |conversion, target| {
            dataset.read(&Selection::All, conversion, target)
        })
    }

    /// The `count` values that `read` gives; none if they are too large.
    fn values(
        &mut self,
        file: &File,
        stored: &Datatype,
        count: usize,
        read: impl FnOnce(&Conversion, Target<'_>) -> Result<()>,
    ) -> Result<Vec<Value>> {
        let (memory, mut heap) = (Arena::memory_type(stored), BoundedHeap::default());
        let size = count.saturating_mul(memory.size);
        let is_text =
            matches!(stored.class, Class::String(_)) && count == 1 && size <= 64 * MOST_BYTES;
        if size > MOST_BYTES && !is_text {
            return Ok(Vec::new());
        }
        let mut elements = vec![0; size];
        heap.reset(4 * HEAP_BUDGET, file);
        let conversion = Conversion::new(stored, &memory, Policy::Strict)?;
        match read(&conversion, Target::bytes(&mut elements).with_heap(&mut heap)) {
            Err(_) if heap.is_full() => return Ok(Vec::new()),
            outcome => outcome?,
        }
        let arena = heap.arena;
        if arena.size() > MOST_BYTES
            && stored.contains(&|class| matches!(class, Class::Sequence(_)))
        {
            return Ok(Vec::new());
        }
        let values = elements.chunks_exact(memory.size).map(|element| {
            let mut value = Value::from_element(&memory, element, &arena)?;
            self.name_targets(file, &mut value);
            Ok(value)
        });
        values.collect()
    }

    fn name_targets(&mut self, file: &File, value: &mut Value) {
        match value {
            Value::List(values) => {
                values.iter_mut().for_each(|value| self.name_targets(file, value))
            }
            Value::Compound(members) => {
                members.iter_mut().for_each(|(_, value)| self.name_targets(file, value))
            }
            Value::Reference(reference) => reference.file = Some(self.target_name(file, reference)),
            _ => {}
        }
    }

    fn target_name(&mut self, file: &File, reference: &Reference) -> Vec<u8> {
        let by_address = || format!("#{}", reference.address).into_bytes();
        let mut name = match &reference.file {
            Some(other) => [other, &b":"[..], &by_address()].concat(),
            None => self.path_of(file, reference.address).unwrap_or_else(by_address),
        };
        match &reference.target {
            ReferenceTarget::Object => {}
            ReferenceTarget::Region(_) => name.extend(b" (region)"),
            ReferenceTarget::Attribute(attribute) => name.extend(b"@".iter().chain(attribute)),
        }
        name
    }
}

fn attribute_problem(error: &Error) -> String {
    match error.attribute() {
        Some(name) => format!("attribute \"{name}\": {}", error.message()),
        None => format!("its attributes: {}", error.message()),
    }
}
