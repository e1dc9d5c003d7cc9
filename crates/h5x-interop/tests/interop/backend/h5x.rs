//! The back end on h5x-core.

use std::path::Path;

use anyhow::{Context, Error, Result, bail, ensure};
use h5x_core::format::{
    self, ChunkIndexKind, Class, Datatype, FilterPipeline, GroupInfo, Layout, LinkTarget, Points,
    Reference, ReferenceTarget, Selection, VirtualMapping,
};
use h5x_core::{
    Arena, AttributeSpec, Conversion, CreateOptions, ExternalFile, File, Group, GroupOptions,
    LayoutSpec, NamedDatatype, ObjectKind, ObjectOptions, OpenOptions, Policy, SharedIndexOptions,
    Source, Target,
};

use super::*;
use crate::model::*;

pub(crate) struct H5x {
    pub(crate) file: File,
    root: Group,
}

pub(crate) fn create_options(spec: &FileSpec) -> CreateOptions {
    let shared = spec.shared_list_max.map(|list_max| SharedIndexOptions {
        kinds: ALL_MESSAGES,
        min_size: 0,
        list_max,
        btree_min: list_max / 2,
    });
    CreateOptions {
        format: spec.format,
        widths: spec.widths,
        user_block_size: spec.user_block,
        ranks: spec.ranks,
        shared_indexes: shared.into_iter().collect(),
        space: Some(spec.space.clone()),
        set: spec.set.clone(),
        cache_image: spec.cache_image,
        ..CreateOptions::default()
    }
}

fn object_options(Listing { order, phase }: Listing) -> ObjectOptions {
    ObjectOptions { attribute_order: order, attribute_phase_change: phase, times: None }
}

fn group_options(spec: &GroupSpec) -> GroupOptions {
    let id = h5x_core::filters::id::DEFLATE;
    let deflate = format::Filter { id, name: None, optional: true, parameters: vec![1] };
    GroupOptions {
        link_order: spec.links.order,
        info: GroupInfo { phase_change: spec.links.phase, ..GroupInfo::default() },
        filters: FilterPipeline { filters: spec.filtered.then_some(deflate).into_iter().collect() },
        object: object_options(spec.attributes),
    }
}

fn selection(pick: &Pick, shape: &[u64]) -> Result<Selection> {
    let slab = |spans: &[_]| Selection::Hyperslab(spans.into());
    match pick {
        Pick::All => Ok(Selection::All),
        Pick::None => Ok(Selection::None),
        Pick::Points(points) => Points::new(shape.len(), points.concat()).map(Selection::Points),
        Pick::Slabs(first, rest) => {
            rest.iter().try_fold(slab(first), |left, (operation, spans)| {
                let right = slab(spans);
                match operation {
                    Operation::Union => left.union(&right, shape),
                    Operation::Intersection => left.intersection(&right, shape),
                    Operation::SymmetricDifference => left.symmetric_difference(&right, shape),
                    Operation::Difference => left.difference(&right, shape),
                    Operation::ReverseDifference => right.difference(&left, shape),
                }
            })
        }
    }
    .map_err(Error::msg)
}

/// The buffer's shape and the selection in it, unless the transfer takes the whole buffer.
fn memory_selection(transfer: Option<&Transfer>) -> Result<Option<(&[u64], Selection)>> {
    let Some(Transfer { memory_shape, memory, .. }) = transfer.filter(|t| t.memory != Pick::All)
    else {
        return Ok(None);
    };
    Ok(Some((memory_shape, selection(memory, memory_shape)?)))
}

fn order_of(order: Order) -> h5x_core::Order {
    if order == Order::Name { h5x_core::Order::Name } else { h5x_core::Order::Creation }
}

fn is_type(stored: &Datatype, datatype: &Datatype) -> bool {
    Arena::memory_type(stored) == Arena::memory_type(datatype)
}

fn text(bytes: Vec<u8>) -> Result<String> {
    Ok(String::from_utf8(bytes)?)
}

impl H5x {
    pub(crate) fn open(path: &Path, spec: &FileSpec, access: Access) -> Result<Self> {
        Self::new(match access {
            Access::Create => File::create(path, &create_options(spec))?,
            Access::Modify => File::edit(path, &OpenOptions::default())?,
            Access::Read => File::open(path)?,
        })
    }

    pub(crate) fn new(file: File) -> Result<Self> {
        Ok(Self { root: file.root()?, file })
    }

    fn committed_type(&self, form: &Form) -> Result<Option<NamedDatatype>> {
        let open = |path: &str| self.root.open(path.as_bytes())?.into_datatype();
        Ok(form.committed.as_deref().map(open).transpose()?)
    }

    fn dataset_spec(&self, spec: &DatasetSpec) -> Result<h5x_core::DatasetSpec> {
        let Form { datatype, space, .. } = &spec.form;
        let layout = match &spec.storage {
            Storage::Compact => LayoutSpec::Compact,
            Storage::Contiguous => LayoutSpec::Contiguous,
            &Storage::Chunked { ref shape, unfiltered_edges } => {
                LayoutSpec::Chunked { shape: Some(shape[..].into()), unfiltered_edges }
            }
            Storage::External(pieces) => {
                let pieces = pieces.iter().cloned();
                let files = pieces.map(|(name, offset, size)| ExternalFile {
                    name: name.into(),
                    offset,
                    size,
                });
                LayoutSpec::External(files.collect())
            }
            Storage::Virtual(mappings) => {
                let mappings = mappings.iter().map(|mapping| {
                    Ok(VirtualMapping {
                        file: mapping.file.clone().into(),
                        dataset: mapping.dataset.clone().into(),
                        source: selection(&mapping.source, mapping.source_space.shape())?,
                        target: selection(&mapping.target, space.shape())?,
                    })
                });
                LayoutSpec::Virtual(mappings.collect::<Result<_>>()?)
            }
        };
        let fill = match &spec.fill {
            Fill::Undefined => format::Fill::Undefined,
            Fill::Zero => format::Fill::Zero,
            Fill::Value(value) => {
                let stored = datatype.for_file(self.file.superblock().widths);
                let store = |conversion: &_, source: Source<'_>| {
                    self.file.store_elements(conversion, source)
                };
                format::Fill::Value(self.give(
                    datatype,
                    &stored,
                    std::slice::from_ref(value),
                    None,
                    store,
                )?)
            }
        };
        Ok(h5x_core::DatasetSpec {
            committed_type: self.committed_type(&spec.form)?,
            layout,
            codecs: spec.filters.clone(),
            fill,
            allocation_time: spec.allocation,
            fill_time: spec.fill_time,
            object: object_options(spec.attributes),
            ..h5x_core::DatasetSpec::new(datatype.clone(), space.clone())
        })
    }

    /// Hands `write` the elements of `datatype`, and their conversion to `stored`.
    fn give<T>(
        &self,
        datatype: &Datatype,
        stored: &Datatype,
        elements: &[Element],
        transfer: Option<&Transfer>,
        write: impl FnOnce(&Conversion, Source<'_>) -> h5x_core::Result<T>,
    ) -> Result<T> {
        let mut heap = ArenaHeap { root: &self.root, arena: Arena::new() };
        let memory_type = Arena::memory_type(datatype);
        let bytes = pack(&memory_type, elements, &mut heap)?;
        let conversion = Conversion::for_writing(&memory_type, stored, Policy::Lenient)?;
        let (in_memory, arena) = (memory_selection(transfer)?, &mut &heap.arena);
        let source = match &in_memory {
            Some((shape, selection)) => Source::bytes(&bytes).select(shape, selection),
            None => Source::bytes(&bytes),
        };
        // A heap makes a transfer serial, so it is given only where it is needed.
        Ok(write(
            &conversion,
            if datatype.is_indirect() { source.with_heap(arena) } else { source },
        )?)
    }

    /// Hands `read` room for `count` elements of `datatype`, and their conversion from `stored`.
    fn take(
        &self,
        datatype: &Datatype,
        stored: &Datatype,
        count: usize,
        transfer: Option<&Transfer>,
        read: impl FnOnce(&Conversion, Target<'_>) -> h5x_core::Result<()>,
    ) -> Result<Vec<Element>> {
        let (memory_type, mut arena) = (Arena::memory_type(datatype), Arena::new());
        let mut bytes = vec![blank_byte(datatype); count * memory_type.size];
        let conversion = Conversion::new(stored, &memory_type, Policy::Lenient)?;
        let in_memory = memory_selection(transfer)?;
        let target = match &in_memory {
            Some((shape, selection)) => Target::bytes(&mut bytes).select(shape, selection),
            None => Target::bytes(&mut bytes),
        };
        read(
            &conversion,
            if datatype.is_indirect() { target.with_heap(&mut arena) } else { target },
        )?;
        unpack(&memory_type, &bytes, &ArenaHeap { root: &self.root, arena })
    }
}

impl Backend for H5x {
    fn library(&self) -> Library {
        Library::H5x
    }

    fn apply(&self, path: &str, step: &Step) -> Result<()> {
        let (root, path) = (&self.root, path.as_bytes());
        match step {
            Step::CreateGroup(spec) => _ = root.create_group(path, &group_options(spec))?,
            Step::CreateDataset(spec) => {
                _ = root.create_dataset(path, &self.dataset_spec(spec)?)?
            }
            Step::CommitType(datatype) => {
                let named = self.file.new_datatype(datatype, &ObjectOptions::default())?;
                root.link_object(path, &named)?;
            }
            Step::Link(Link::Hard(target)) => {
                root.link_object(path, &root.open(target.as_bytes())?)?
            }
            Step::Link(Link::Soft(target)) => {
                root.create_link(path, LinkTarget::Soft(target.clone().into()))?
            }
            Step::Link(Link::External { file, path: target }) => {
                let target =
                    LinkTarget::External { file: file.clone().into(), path: target.clone().into() };
                root.create_link(path, target)?;
            }
            Step::Unlink => root.unlink(path)?,
            Step::Copy(from) => {
                root.open(from.as_bytes())?.copy_to(root, path, Default::default(), &mut ())?;
            }
            Step::Move(to) => root.move_link(path, root, to.as_bytes())?,
            Step::RenameAttribute(from, to) => {
                root.open(path)?.rename_attribute(from.as_bytes(), to.as_bytes())?;
            }
            Step::CreateAttribute(Attribute { name, form, values })
            | Step::RewriteAttribute(Attribute { name, form, values }) => {
                let (object, committed) = (root.open(path)?, self.committed_type(form)?);
                let spec = AttributeSpec {
                    committed_type: committed.as_ref(),
                    ..AttributeSpec::new(name.as_bytes(), &form.datatype, &form.space)
                };
                let stored = form.datatype.for_file(self.file.superblock().widths);
                self.give(&form.datatype, &stored, values, None, |conversion, source| {
                    object.write_attribute(&spec, conversion, source)
                })?;
            }
            Step::DeleteAttribute(name) => root.open(path)?.delete_attribute(name.as_bytes())?,
            Step::Write(datatype, transfer, elements) => {
                let dataset = root.dataset(path)?;
                let file = selection(&transfer.file, dataset.space()?.shape())?;
                self.give(
                    datatype,
                    dataset.datatype(),
                    elements,
                    Some(transfer),
                    |conversion, source| dataset.write(&file, conversion, source),
                )?;
            }
            Step::Resize(shape) => root.dataset(path)?.resize(shape)?,
            Step::Append(datatype, elements) => {
                let dataset = root.dataset(path)?;
                self.give(datatype, dataset.datatype(), elements, None, |conversion, source| {
                    dataset.append(conversion, source)
                })?;
            }
            Step::Flush => self.file.flush()?,
            Step::Sync => self.file.sync()?,
        }
        Ok(())
    }

    fn close(self: Box<Self>) -> Result<()> {
        Ok(self.file.close()?)
    }

    fn object(&self, path: &str) -> Result<ObjectSeen> {
        let object = self.root.open(path.as_bytes())?;
        let kind = match object.kind() {
            ObjectKind::Group => Kind::Group,
            ObjectKind::Dataset => Kind::Dataset,
            ObjectKind::Datatype => Kind::Datatype,
        };
        Ok(ObjectSeen { kind, address: object.address()?.0, link_count: object.info().link_count })
    }

    fn link_names(&self, group: &str, order: Order) -> Result<Vec<String>> {
        let links = self.root.group(group.as_bytes())?.links(order_of(order))?;
        links.into_iter().map(|link| text(link.name)).collect()
    }

    fn link(&self, path: &str) -> Result<Link<u64>> {
        Ok(match self.root.link(path.as_bytes())?.context("there is no such link")?.target {
            LinkTarget::Hard(address) => Link::Hard(address.0),
            LinkTarget::Soft(path) => Link::Soft(text(path)?),
            LinkTarget::External { file, path } => {
                Link::External { file: text(file)?, path: text(path)? }
            }
            other => bail!("the link leads to {other:?}"),
        })
    }

    fn is_type(&self, path: &str, datatype: &Datatype) -> Result<bool> {
        Ok(is_type(self.root.open(path.as_bytes())?.into_datatype()?.datatype(), datatype))
    }

    fn attribute_names(&self, path: &str, order: Order) -> Result<Vec<String>> {
        let names = self.root.open(path.as_bytes())?.attribute_names(order_of(order))?;
        names.into_iter().map(text).collect()
    }

    fn attribute(
        &self,
        path: &str,
        name: &str,
        datatype: &Datatype,
    ) -> Result<(FormSeen, Vec<Element>)> {
        let attribute = self.root.open(path.as_bytes())?.attribute(name.as_bytes())?;
        let form = FormSeen {
            has_type: is_type(attribute.datatype(), datatype),
            is_committed: attribute.committed_type().is_some(),
            space: attribute.space().clone(),
        };
        let count = form.space.element_count() as usize;
        let values =
            self.take(datatype, attribute.datatype(), count, None, |conversion, target| {
                attribute.read(conversion, target)
            })?;
        Ok((form, values))
    }

    fn dataset(&self, path: &str, datatype: &Datatype) -> Result<(FormSeen, StorageSeen)> {
        let dataset = self.root.dataset(path.as_bytes())?;
        let form = FormSeen {
            has_type: is_type(dataset.datatype(), datatype),
            is_committed: dataset.committed_type().is_some(),
            space: dataset.space()?,
        };
        let storage = StorageSeen {
            layout: match dataset.layout() {
                Layout::Compact(_) => LayoutSeen::Compact,
                Layout::Contiguous { .. } => LayoutSeen::Contiguous,
                Layout::Chunked(layout) => LayoutSeen::Chunked(layout.shape.to_vec()),
                Layout::Virtual(_) => LayoutSeen::Virtual,
            },
            filters: dataset.filters().filters.iter().map(|filter| filter.id).collect(),
            allocation_time: dataset.fill().allocation_time,
            fill_time: dataset.fill().fill_time,
        };
        Ok((form, storage))
    }

    fn chunk_index(&self, path: &str) -> Result<Index> {
        let Layout::Chunked(layout) = self.root.dataset(path.as_bytes())?.layout() else {
            bail!("{path} is not chunked");
        };
        Ok(match layout.index {
            ChunkIndexKind::BTree1 => Index::BTree1,
            ChunkIndexKind::Single { .. } => Index::Single,
            ChunkIndexKind::Implicit => Index::Implicit,
            ChunkIndexKind::FixedArray { .. } => Index::FixedArray,
            ChunkIndexKind::ExtensibleArray { .. } => Index::ExtensibleArray,
            ChunkIndexKind::BTree2 { .. } => Index::BTree2,
        })
    }

    fn stored_bytes(&self, path: &str) -> Result<u64> {
        Ok(self.root.dataset(path.as_bytes())?.storage_size()?)
    }

    fn read(&self, path: &str, datatype: &Datatype, transfer: &Transfer) -> Result<Vec<Element>> {
        let (dataset, count) =
            (self.root.dataset(path.as_bytes())?, volume(&transfer.memory_shape));
        let file = selection(&transfer.file, dataset.space()?.shape())?;
        self.take(datatype, dataset.datatype(), count, Some(transfer), |conversion, target| {
            dataset.read(&file, conversion, target)
        })
    }
}

/// Strings, sequences and references as h5x has them.
struct ArenaHeap<'a> {
    root: &'a Group,
    arena: Arena,
}

impl ArenaHeap<'_> {
    fn reference(&self, pointer: &Pointer) -> Result<Reference> {
        let (path, target) = match pointer {
            Pointer::Object(path) => (*path, ReferenceTarget::Object),
            Pointer::Region(Region(pick)) => {
                (REFERENT, ReferenceTarget::from(selection(pick, &REFERENT_SHAPE)?))
            }
            Pointer::Attribute(name) => (REFERENT, ReferenceTarget::Attribute(name.clone().into())),
        };
        Ok(Reference { address: self.root.open(path.as_bytes())?.address()?, file: None, target })
    }

    fn pointer(&self, reference: &Reference) -> Result<Pointer> {
        ensure!(reference.file.is_none(), "{reference:?} leaves the file");
        let part = match &reference.target {
            ReferenceTarget::Object => None,
            ReferenceTarget::Region(region) => {
                let runs = region.runs(&REFERENT_SHAPE);
                let offsets =
                    runs.flat_map(|(start, length)| start as usize..(start + length) as usize);
                Some(Pointer::Region(Region(Pick::points(offsets, &REFERENT_SHAPE))))
            }
            ReferenceTarget::Attribute(name) => Some(Pointer::Attribute(text(name.clone())?)),
        };
        let address_of = |path: &str| Ok(self.root.open(path.as_bytes())?.address()?.0);
        Pointer::new(self.root.file().dereference(reference)?.address()?.0, address_of, part)
    }
}

impl Heap for ArenaHeap<'_> {
    fn put(&mut self, _: &Datatype, element: &Element, field: &mut [u8]) -> Result<()> {
        field.copy_from_slice(&match element {
            Element::Text(Some(text)) => self.arena.push_bytes(text),
            Element::Reference(Some(pointer)) => {
                let reference = self.reference(pointer)?;
                self.arena.push_reference(reference)
            }
            _ => [0; Arena::HANDLE_SIZE],
        });
        Ok(())
    }

    fn get(&self, datatype: &Datatype, field: &[u8]) -> Result<Element> {
        Ok(match datatype.class {
            Class::Reference(_) => Element::Reference(
                self.arena.reference(field).map(|r| self.pointer(&r)).transpose()?,
            ),
            _ => Element::Text(self.arena.bytes(field).map(Vec::from)),
        })
    }

    fn put_sequence(&mut self, _: &Datatype, elements: Vec<u8>, field: &mut [u8]) {
        field.copy_from_slice(&self.arena.push_bytes(&elements));
    }

    fn sequence(&self, _: &Datatype, field: &[u8]) -> &[u8] {
        self.arena.bytes(field).unwrap_or_default()
    }
}
