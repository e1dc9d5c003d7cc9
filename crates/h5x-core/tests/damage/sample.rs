//! A file with every kind of structure, and ways to damage and to read it.

use std::collections::BTreeMap;

use h5x_core::filters::Codec;
use h5x_core::format::{
    ByteOrder, Charset, CreationOrder, Dataspace, Datatype, FormatVersion, Layout, LinkTarget,
    Selection, UNLIMITED, checksum,
};
use h5x_core::storage::Memory;
use h5x_core::{
    Arena, AttributeSpec, Conversion, CreateOptions, Dataset, DatasetSpec, File, Group,
    GroupOptions, LOST_ELEMENTS, LayoutSpec, Object, ObjectKind, ObjectOptions, Order, Policy,
    Recovery, Remains, Report, SharedIndexOptions, Source, Target,
};

pub(crate) const FORMATS: [FormatVersion; 2] = [FormatVersion::Earliest, FormatVersion::LATEST];
static INT: Datatype = Datatype::integer(4, true, ByteOrder::Little);

/// Numbers from 1 on, so that none is the fill value.
fn numbers(count: u64) -> Vec<u8> {
    (1..=count as i32).flat_map(i32::to_le_bytes).collect()
}

fn plain() -> Conversion {
    Conversion::new(&INT, &INT, Policy::Strict).unwrap()
}

pub(crate) fn add(group: &Group, name: &str, spec: DatasetSpec) -> Dataset {
    let dataset = group.create_dataset(name.as_bytes(), &spec).unwrap();
    let values = numbers(spec.space.element_count());
    dataset.write(&Selection::All, &plain(), Source::bytes(&values)).unwrap();
    dataset
}

pub(crate) fn contiguous(shape: &[u64]) -> DatasetSpec {
    DatasetSpec::new(INT.clone(), Dataspace::fixed(shape).unwrap())
}

fn chunked(shape: &[u64], max_shape: &[u64], chunk: &[u64]) -> DatasetSpec {
    let spec = DatasetSpec::new(INT.clone(), Dataspace::new(shape, max_shape).unwrap());
    DatasetSpec { layout: LayoutSpec::chunked(chunk), ..spec }
}

fn add_strings(group: &Group, name: &str, layout: LayoutSpec) {
    let (stored, mut arena) = (Datatype::var_string(Charset::Ascii), Arena::new());
    let spec = DatasetSpec::new(stored.clone(), Dataspace::fixed(&[250]).unwrap());
    let dataset = group.create_dataset(name.as_bytes(), &DatasetSpec { layout, ..spec }).unwrap();
    let text = |number| arena.push_bytes(format!("{name} number {number}").as_bytes());
    let handles: Vec<_> = (0..250).flat_map(text).collect();
    let conversion =
        Conversion::for_writing(&Arena::memory_type(&stored), dataset.datatype(), Policy::Strict);
    let mut heap = &arena;
    let source = Source::bytes(&handles).with_heap(&mut heap);
    dataset.write(&Selection::All, &conversion.unwrap(), source).unwrap();
}

pub(crate) fn build(format: FormatVersion) -> Vec<u8> {
    let is_new = format > FormatVersion::Earliest;
    let shared = SharedIndexOptions { kinds: 0x0800, min_size: 1, list_max: 50, btree_min: 40 };
    let shared_indexes = Vec::from_iter(is_new.then_some(shared));
    let options = CreateOptions { format, shared_indexes, ..CreateOptions::default() };
    let file = File::create_in_memory(&options).unwrap();
    let root = file.root().unwrap();

    let link_order = if is_new { CreationOrder::Indexed } else { CreationOrder::Untracked };
    let many = root.create_group(b"many", &GroupOptions { link_order, ..Default::default() });
    let many = many.unwrap();
    for number in 0..60 {
        add(&many, &format!("member {number}"), contiguous(&[2]));
    }
    let data = root.create_group(b"data", &GroupOptions::default()).unwrap();
    let codecs = vec![Codec::Deflate { level: 1 }];
    add(&data, "fixed", DatasetSpec { codecs, ..chunked(&[40, 30], &[40, 30], &[10, 10]) });
    add(&data, "growing", chunked(&[2, 150], &[2, UNLIMITED], &[1, 1]));
    add(&data, "open", chunked(&[15, 20], &[UNLIMITED; 2], &[1, 2]));
    add_strings(&data, "text", LayoutSpec::Contiguous);
    add_strings(&data, "chunked text", LayoutSpec::chunked(&[60]));
    let committed = file.new_datatype(&INT, &ObjectOptions::default()).unwrap();
    root.link_object(b"type", &committed).unwrap();
    let typed =
        add(&root, "typed", DatasetSpec { committed_type: Some(committed), ..contiguous(&[3]) });
    data.link_object(b"twin", &typed).unwrap();
    root.create_link(b"soft", LinkTarget::Soft(b"/typed".to_vec())).unwrap();
    for number in 0..40 {
        let (name, space) = (format!("attribute {number}"), Dataspace::fixed(&[4]).unwrap());
        let spec = AttributeSpec::new(name.as_bytes(), &INT, &space);
        data.write_attribute(&spec, &plain(), Source::bytes(&numbers(4))).unwrap();
    }
    file.flush().unwrap();
    add(&root, "last", contiguous(&[100, 100]));
    file.to_bytes().unwrap()
}

pub(crate) fn open(bytes: &[u8]) -> File {
    File::from_bytes(bytes.to_vec()).unwrap()
}

pub(crate) fn address_of(bytes: &[u8], path: &str) -> usize {
    open(bytes).root().unwrap().open(path.as_bytes()).unwrap().address().unwrap().0 as usize
}

pub(crate) fn places(bytes: &[u8], pattern: &[u8]) -> Vec<usize> {
    (0..bytes.len()).filter(|&at| bytes[at..].starts_with(pattern)).collect()
}

/// Changes the checksummed structure at `start`, and makes its checksum match.
pub(crate) fn forge(bytes: &mut [u8], start: usize, change: impl FnOnce(&mut [u8])) {
    let block = &mut bytes[start..];
    let sum = |block: &[u8]| checksum::lookup3(block, 0).to_le_bytes();
    let end = (8..).find(|&end| block[end..].starts_with(&sum(&block[..end]))).unwrap();
    change(&mut block[..end]);
    let sum = sum(&block[..end]);
    block[end..][..4].copy_from_slice(&sum);
}

/// The address of a contiguous dataset's elements.
pub(crate) fn elements_of(bytes: &[u8], path: &str) -> u64 {
    let layout = open(bytes).root().unwrap().dataset(path.as_bytes()).unwrap().layout();
    let Layout::Contiguous { address: Some(address), .. } = layout else { unreachable!() };
    address.0
}

/// Makes a contiguous dataset's header say that its elements are at `address`.
pub(crate) fn move_elements(bytes: &mut [u8], path: &str, address: u64) {
    let header = address_of(bytes, path);
    let field = places(&bytes[header..], &elements_of(bytes, path).to_le_bytes())[0];
    let point = |header: &mut [u8]| header[field..][..8].copy_from_slice(&address.to_le_bytes());
    if bytes[header] == 1 { point(&mut bytes[header..]) } else { forge(bytes, header, point) }
}

fn remains(bytes: &[u8]) -> Option<Remains> {
    Remains::from_storage(Box::new(Memory::from(bytes.to_vec()))).ok()
}

pub(crate) fn check(bytes: &[u8]) -> Report {
    remains(bytes).unwrap().check()
}

/// Recovers `bytes`, and checks that the new file is sound.
pub(crate) fn recover(bytes: &[u8]) -> (Recovery, File) {
    let remains = remains(bytes).unwrap();
    let file = File::create_in_memory(&remains.creation_options()).unwrap();
    let recovery = remains.recover(&file).unwrap();
    let file = open(&file.to_bytes().unwrap());
    assert!(file.check().is_sound(), "{}", file.check());
    (recovery, file)
}

/// The values of each link, attribute and dataset, by path.
pub(crate) type Content = BTreeMap<String, Vec<Vec<u8>>>;

pub(crate) fn content(file: &File) -> Content {
    let mut content = Content::new();
    gather(file.root().unwrap().into_object(), "", &mut content);
    content
}

fn gather(object: Object, path: &str, content: &mut Content) {
    for attribute in object.attributes(Order::Name).unwrap() {
        let name = String::from_utf8_lossy(attribute.name());
        if name != LOST_ELEMENTS {
            content.insert(format!("{path}@{name}"), vec![attribute.stored_bytes().to_vec()]);
        }
    }
    let mut values = Vec::new();
    match object.kind() {
        ObjectKind::Datatype => {}
        ObjectKind::Dataset => values = elements(&object.into_dataset().unwrap()),
        ObjectKind::Group => {
            let group = object.into_group().unwrap();
            for link in group.links(Order::Name).unwrap() {
                let path = format!("{path}/{}", String::from_utf8_lossy(&link.name));
                match &link.target {
                    LinkTarget::Soft(target) => drop(content.insert(path, vec![target.clone()])),
                    _ => gather(group.follow(&link).unwrap(), &path, content),
                }
            }
        }
    }
    content.insert(path.to_owned(), values);
}

fn elements(dataset: &Dataset) -> Vec<Vec<u8>> {
    let (memory, mut arena) = (Arena::memory_type(dataset.datatype()), Arena::new());
    let conversion = Conversion::new(dataset.datatype(), &memory, Policy::Strict).unwrap();
    let mut bytes = vec![0; dataset.space().unwrap().element_count() as usize * memory.size];
    let target = Target::bytes(&mut bytes).with_heap(&mut arena);
    dataset.read(&Selection::All, &conversion, target).unwrap();
    let value = |field: &[u8]| match memory.is_indirect() {
        true => arena.bytes(field).unwrap_or_default().to_vec(),
        false => field.to_vec(),
    };
    bytes.chunks(memory.size).map(value).collect()
}
