//! Copies of objects: what they share, where their references lead, and their elements.
#![allow(clippy::unwrap_used)]

use h5x_core::filters::Codec;
use h5x_core::format::{
    Address, AllocationTime, ByteOrder, Charset, CreationOrder, Dataspace, Datatype, Dims, Fill,
    Filter, FormatVersion, LinkTarget, Reference, ReferenceKind, Selection, UNLIMITED,
};
use h5x_core::{
    Arena, AttributeSpec, Conversion, CopyHooks, CopyOptions, CreateOptions, Dataset, DatasetSpec,
    Error, ErrorKind, File, Group, GroupOptions, LayoutSpec, NamedDatatype, Object, Order, Policy,
    Result, Source, Target, Value,
};

const U16: Datatype = Datatype::integer(2, false, ByteOrder::Little);
const WHOLE: CopyOptions = CopyOptions {
    shallow: false,
    without_attributes: false,
    expand_soft_links: false,
    expand_external_links: false,
    expand_references: true,
    merge_committed_types: false,
};

fn new_root(format: FormatVersion) -> Group {
    let options = CreateOptions { format, ..CreateOptions::default() };
    File::create_in_memory(&options).unwrap().root().unwrap()
}

fn reopened(root: &Group) -> Group {
    root.file().close().unwrap();
    File::from_bytes(root.file().to_bytes().unwrap()).unwrap().root().unwrap()
}

fn copied(source: &Group, format: FormatVersion, hooks: &mut dyn CopyHooks) -> Group {
    let target = new_root(format);
    reopened(source).copy_contents_to(&target, WHOLE, hooks).unwrap();
    reopened(&target)
}

fn group(parent: &Group, path: &str) -> Group {
    parent.create_group(path.as_bytes(), &GroupOptions::default()).unwrap()
}

fn address(root: &Group, path: &str) -> Address {
    root.open(path.as_bytes()).unwrap().address().unwrap()
}

fn names(group: &Group) -> Vec<String> {
    let links = group.iter_links(Order::Creation).unwrap();
    links.map(|link| String::from_utf8(link.name).unwrap()).collect()
}

/// Has `write` store `value` as one element of `datatype`.
fn store<T>(
    datatype: &Datatype,
    value: &Value,
    write: impl FnOnce(&Conversion, Source<'_>) -> Result<T>,
) -> T {
    let (memory, mut arena) = (Arena::memory_type(datatype), Arena::new());
    let mut element = vec![0; memory.size];
    value.to_element(&memory, &mut element, &mut arena, Policy::Strict).unwrap();
    let conversion = Conversion::for_writing(&memory, datatype, Policy::Strict).unwrap();
    write(&conversion, Source::bytes(&element).with_heap(&mut &arena)).unwrap()
}

fn load(datatype: &Datatype, read: impl FnOnce(&Conversion, Target<'_>) -> Result<()>) -> Value {
    let (memory, mut arena) = (Arena::memory_type(datatype), Arena::new());
    let mut element = vec![0; memory.size];
    let conversion = Conversion::new(datatype, &memory, Policy::Strict).unwrap();
    read(&conversion, Target::bytes(&mut element).with_heap(&mut arena)).unwrap();
    Value::from_element(&memory, &element, &arena).unwrap()
}

fn reference_list() -> Datatype {
    Datatype::sequence(Datatype::reference(ReferenceKind::Object))
}

fn references(addresses: &[Option<Address>]) -> Value {
    let reference = |address| Value::Reference(Reference::object(address).into());
    Value::List(addresses.iter().map(|address| address.map_or(Value::Null, reference)).collect())
}

fn set_references(object: &Object, addresses: &[Option<Address>]) {
    let (datatype, scalar) = (reference_list(), Dataspace::scalar());
    let spec = AttributeSpec::new(b"to", &datatype, &scalar);
    store(&datatype, &references(addresses), |c, source| object.write_attribute(&spec, c, source));
}

fn get_references(object: &Object) -> Vec<Option<Address>> {
    let value = load(&reference_list(), |c, target| object.attribute(b"to")?.read(c, target));
    let address = |value: &Value| match value {
        Value::Reference(reference) => Some(reference.address),
        _ => None,
    };
    value.as_list().unwrap().iter().map(address).collect()
}

fn user_of(parent: &Group, path: &str, committed: &NamedDatatype) {
    let spec = DatasetSpec::new(U16, Dataspace::scalar());
    let spec = DatasetSpec { committed_type: Some(committed.clone()), ..spec };
    parent.create_dataset(path.as_bytes(), &spec).unwrap();
}

fn type_of(root: &Group, path: &str) -> Address {
    root.dataset(path.as_bytes()).unwrap().committed_type().unwrap()
}

fn read_all(dataset: &Dataset) -> Vec<u8> {
    let mut bytes = vec![0; dataset.space().unwrap().element_count() as usize * 2];
    let conversion = Conversion::new(dataset.datatype(), &U16, Policy::Strict).unwrap();
    dataset.read(&Selection::All, &conversion, Target::bytes(&mut bytes)).unwrap();
    bytes
}

fn write(dataset: &Dataset, selection: &Selection, bytes: &[u8]) {
    let conversion = Conversion::new(&U16, &U16, Policy::Strict).unwrap();
    dataset.write(selection, &conversion, Source::bytes(bytes)).unwrap();
}

#[derive(Default)]
struct Changes {
    datatype: Option<Datatype>,
    storage: Option<(LayoutSpec, Vec<Codec>)>,
    warnings: Vec<String>,
}

impl CopyHooks for Changes {
    fn datatype(&mut self, _: &Datatype) -> Option<Datatype> {
        self.datatype.clone()
    }

    fn dataset(&mut self, _: &Dataset, spec: &mut DatasetSpec) -> Result<()> {
        if let Some(storage) = self.storage.clone() {
            (spec.layout, spec.codecs) = storage;
            spec.index_format = None;
        }
        Ok(())
    }

    fn warn(&mut self, warning: Error) {
        self.warnings.push(warning.to_string());
    }
}

#[test]
fn sharing_cycles_and_order_are_kept() {
    for format in [FormatVersion::Earliest, FormatVersion::LATEST] {
        let root = new_root(format);
        let ordered =
            GroupOptions { link_order: CreationOrder::Indexed, ..GroupOptions::default() };
        let top = root.create_group(b"top", &ordered).unwrap();
        let shared = group(&top, "z");
        shared.set_comment(b"remark").unwrap();
        top.link_object(b"y", &shared).unwrap();
        shared.link_object(b"up", &root).unwrap();
        top.add_link(b"x", Charset::Utf8, LinkTarget::Soft(b"/gone".into())).unwrap();
        let [named, nameless] =
            [(); 2].map(|()| root.file().new_datatype(&U16, &Default::default()).unwrap());
        root.link_object(b"type", &named).unwrap();
        for (path, committed) in [("a", &named), ("b", &nameless), ("c", &nameless)] {
            user_of(&root, path, committed);
        }

        let copy = copied(&root, format, &mut ());
        assert_eq!(names(&copy.group(b"top").unwrap()), ["z", "y", "x"]);
        assert_eq!(address(&copy, "top/y"), address(&copy, "top/z"));
        assert_eq!(address(&copy, "top/z/up"), address(&copy, "/"));
        let shared = copy.open(b"top/y").unwrap();
        assert_eq!((shared.info().link_count, shared.comment().unwrap()), (2, b"remark".into()));
        assert_eq!(copy.link(b"top/x").unwrap().unwrap().charset, Charset::Utf8);
        assert_eq!(type_of(&copy, "a"), address(&copy, "type"));
        assert_eq!(type_of(&copy, "b"), type_of(&copy, "c"));
        assert_eq!(copy.file().object_at(type_of(&copy, "b")).unwrap().info().link_count, 2);
    }
}

#[test]
fn references_of_every_direction_lead_to_the_copies() {
    let root = new_root(FormatVersion::V18);
    let [early, middle, late] = ["a", "m", "z"].map(|name| group(&root, name));
    let nameless = root.file().new_group(&GroupOptions::default()).unwrap();
    nameless.retain().unwrap();
    let at = |object: &Object| Some(object.address().unwrap());
    set_references(
        &middle,
        &[at(&early), at(&middle), at(&late), None, at(&nameless), Some(Address(3))],
    );
    set_references(&nameless, &[at(&late)]);
    let fill = store(&reference_list(), &references(&[at(&late)]), |c, s| {
        root.file().store_elements(c, s)
    });
    let spec = DatasetSpec::new(reference_list(), Dataspace::scalar());
    root.create_dataset(b"filled", &DatasetSpec { fill: Fill::Value(fill), ..spec }).unwrap();

    let mut changes = Changes::default();
    let copy = copied(&root, FormatVersion::Earliest, &mut changes);
    let found = get_references(&copy.open(b"m").unwrap());
    let [early, middle, late] = ["a", "m", "z"].map(|name| Some(address(&copy, name)));
    assert_eq!(found[..4], [early, middle, late, None]);
    assert_eq!(get_references(&copy.file().object_at(found[4].unwrap()).unwrap()), [late]);
    assert!(copy.file().object_at(found[5].unwrap()).is_err());
    assert!(changes.warnings[0].contains("lead to no object"), "{:?}", changes.warnings);
    let filled = copy.dataset(b"filled").unwrap();
    assert_eq!(
        load(&reference_list(), |c, t| filled.read(&Selection::All, c, t)),
        references(&[late])
    );
}

#[test]
fn options_decide_what_a_part_of_a_file_takes_along() {
    let root = new_root(FormatVersion::V18);
    let (part, outside) = (group(&root, "part"), group(&root, "outside"));
    let inner = group(&part, "inner/deep");
    set_references(&part, &[&inner, &outside].map(|object| Some(object.address().unwrap())));
    part.create_link(b"soft", LinkTarget::Soft(b"/outside".into())).unwrap();
    let target = new_root(FormatVersion::V18);
    let copy = |parent: &Group, name: &str, options| {
        part.copy_to(parent, name.as_bytes(), options, &mut ())
            .map(|copy| copy.into_group().unwrap())
    };
    let plain = CopyOptions::default();

    let other = copy(&target, "plain", plain).unwrap();
    assert_eq!(get_references(&other), [Some(address(&other, "inner/deep")), None]);
    assert_eq!(copy(&target, "plain", plain).unwrap_err().kind(), ErrorKind::AlreadyExists);
    let within = copy(&inner, "self", plain).unwrap();
    assert_eq!(
        get_references(&within),
        [Some(address(&within, "inner/deep")), Some(address(&root, "outside"))]
    );
    assert!(names(&within.group(b"inner/deep").unwrap()).is_empty());

    let expanded =
        copy(&target, "expanded", CopyOptions { expand_soft_links: true, ..plain }).unwrap();
    assert_eq!(get_references(&expanded)[1], Some(address(&expanded, "soft")));
    let bare =
        copy(&target, "bare", CopyOptions { shallow: true, without_attributes: true, ..plain })
            .unwrap();
    assert_eq!((names(&bare).len(), bare.attribute_count().unwrap()), (2, 0));
    assert!(names(&bare.group(b"inner").unwrap()).is_empty());
}

#[test]
fn equal_committed_types_merge_on_request() {
    let (source, target) = (new_root(FormatVersion::V18), new_root(FormatVersion::V18));
    for root in [&source, &target] {
        user_of(root, "user", &root.file().new_datatype(&U16, &Default::default()).unwrap());
    }
    for (name, merge_committed_types) in [("merged", true), ("apart", false)] {
        let options = CopyOptions { merge_committed_types, ..CopyOptions::default() };
        source.open(b"user").unwrap().copy_to(&target, name.as_bytes(), options, &mut ()).unwrap();
        assert_eq!(type_of(&target, name) == type_of(&target, "user"), merge_committed_types);
    }
}

#[test]
fn depth_needs_no_stack() {
    const DEPTH: usize = 5000;
    let root = new_root(FormatVersion::V18);
    (0..DEPTH).fold(root.clone(), |parent, _| group(&parent, "g"));
    let copy = std::thread::Builder::new().stack_size(256 << 10);
    let copy =
        copy.spawn(move || copied(&root, FormatVersion::V18, &mut ())).unwrap().join().unwrap();
    assert_eq!(
        std::iter::successors(Some(copy), |group| group.group(b"g").ok()).count(),
        DEPTH + 1
    );
}

#[test]
fn elements_survive_any_change_of_layout() {
    let mut rng = fastrand::Rng::with_seed(7);
    for round in 0..300 {
        let shape: Dims = (0..rng.usize(1..=3)).map(|_| rng.u64(1..14)).collect();
        let mut storage = || match rng.u8(..6) {
            0 => (LayoutSpec::Contiguous, Vec::new()),
            1 => (LayoutSpec::Compact, Vec::new()),
            kind => {
                let same = rng.bool();
                let chunk = shape
                    .iter()
                    .map(|&dim| if same { dim.min(3) } else { rng.u64(1..=dim) })
                    .collect();
                let codecs = [Codec::Shuffle, Codec::Deflate { level: 1 }, Codec::Fletcher32];
                let layout =
                    LayoutSpec::Chunked { shape: Some(chunk), unfiltered_edges: rng.u8(..4) == 0 };
                (layout, codecs[..usize::from(kind - 2)].to_vec())
            }
        };
        let ((layout, codecs), new) = (storage(), storage());
        let spec = DatasetSpec {
            layout,
            codecs,
            fill: Fill::Value(vec![7, 1]),
            allocation_time: (rng.u8(..4) == 0).then_some(AllocationTime::Early),
            ..DatasetSpec::new(U16, Dataspace::fixed(&shape).unwrap())
        };
        let root = new_root(FormatVersion::ALL[rng.usize(..6)]);
        let dataset = root.create_dataset(b"d", &spec).unwrap();
        for _ in 0..rng.u8(..3) {
            let start: Dims = shape.iter().map(|&dim| rng.u64(..dim)).collect();
            let count: Dims =
                shape.iter().zip(&start).map(|(dim, start)| rng.u64(1..=dim - start)).collect();
            let bytes: Vec<u8> =
                (0..2 * count.iter().product::<u64>()).map(|_| rng.u8(..)).collect();
            write(&dataset, &Selection::slab(&start, &count), &bytes);
        }
        let expected = read_all(&dataset);
        let datatype = (rng.u8(..4) == 0).then(|| Datatype::integer(4, true, ByteOrder::Big));
        let mut changes = Changes { datatype, storage: Some(new), ..Changes::default() };
        let copy = copied(&root, FormatVersion::ALL[rng.usize(..6)], &mut changes);
        assert_eq!(read_all(&copy.dataset(b"d").unwrap()), expected, "round {round}");
    }
}

#[test]
fn stored_bytes_arrive_whatever_their_size_and_order() {
    const COUNT: u64 = 1_700_000;
    let bytes: Vec<u8> = (0..2 * COUNT).map(|n| (n.wrapping_mul(n) >> 9) as u8).collect();
    let source = new_root(FormatVersion::V18);
    let create = |name: &str, layout| {
        let spec = DatasetSpec::new(U16, Dataspace::fixed(&[COUNT]).unwrap());
        source.create_dataset(name.as_bytes(), &DatasetSpec { layout, ..spec }).unwrap()
    };
    write(&create("block", LayoutSpec::Contiguous), &Selection::All, &bytes);
    write(&create("large", LayoutSpec::chunked(&[700_001])), &Selection::All, &bytes);
    // These take turns in the file, and the second fills from its end.
    let small = ["up", "down", "up too"].map(|name| create(name, LayoutSpec::chunked(&[500])));
    for start in (0..COUNT).step_by(500) {
        for (dataset, start) in small.iter().zip([start, COUNT - 500 - start, start]) {
            dataset.write_chunk(&[start], &bytes[2 * start as usize..][..1000], 0).unwrap();
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let file = File::create(folder.path().join("copy.h5"), &CreateOptions::default()).unwrap();
    reopened(&source).copy_contents_to(&file.root().unwrap(), WHOLE, &mut ()).unwrap();
    file.close().unwrap();
    let copy = File::open(folder.path().join("copy.h5")).unwrap().root().unwrap();
    for name in names(&copy) {
        assert!(read_all(&copy.dataset(name.as_bytes()).unwrap()) == bytes, "{name}");
    }
    assert_eq!(names(&copy).len(), 5);
}

#[test]
fn a_huge_sparse_dataset_costs_only_what_it_stores() {
    let root = new_root(FormatVersion::V18);
    let space = Dataspace::new(&[1 << 30, 1 << 30], &[UNLIMITED; 2]).unwrap();
    let spec = DatasetSpec { layout: LayoutSpec::chunked(&[4, 4]), ..DatasetSpec::new(U16, space) };
    let spot = Selection::slab(&[1 << 29, 1 << 20], &[1, 1]);
    write(&root.create_dataset(b"d", &spec).unwrap(), &spot, &[9, 0]);
    let storage = Some((LayoutSpec::chunked(&[2, 8]), vec![Codec::Lzf]));
    let copy = copied(&root, FormatVersion::V18, &mut Changes { storage, ..Changes::default() });
    let copy = copy.dataset(b"d").unwrap();
    assert_eq!(copy.chunks().unwrap().len(), 2);
    assert_eq!(load(&U16, |c, target| copy.read(&spot, c, target)), Value::Integer(9));
}

#[test]
fn chunks_of_a_missing_filter_are_copied_as_they_are() {
    let root = new_root(FormatVersion::V18);
    let filter =
        Filter { id: 65000, name: Some(b"secret".into()), optional: false, parameters: vec![5] };
    let spec = DatasetSpec {
        layout: LayoutSpec::chunked(&[1 << 20]),
        codecs: vec![Codec::Stored(filter.clone())],
        ..DatasetSpec::new(U16, Dataspace::fixed(&[3 << 20]).unwrap())
    };
    let dataset = root.create_dataset(b"d", &spec).unwrap();
    let chunks = [
        Some((b"short".to_vec(), 1)),
        None,
        Some(((0..=250).cycle().take(1_500_000).collect(), 0)),
    ];
    for (number, chunk) in (0..).zip(&chunks) {
        chunk
            .iter()
            .for_each(|(bytes, mask)| dataset.write_chunk(&[number << 20], bytes, *mask).unwrap());
    }
    let copy = copied(&root, FormatVersion::LATEST, &mut ()).dataset(b"d").unwrap();
    assert_eq!(copy.filters().filters, [filter]);
    assert!([0, 1, 2].map(|number| copy.read_chunk(&[number << 20]).unwrap()) == chunks);
}

#[test]
fn a_conversion_that_changes_values_warns() {
    let root = new_root(FormatVersion::V18);
    let spec = DatasetSpec::new(U16, Dataspace::fixed(&[2]).unwrap());
    write(&root.create_dataset(b"d", &spec).unwrap(), &Selection::All, &[5, 0, 0, 2]);
    let datatype = Some(Datatype::integer(1, false, ByteOrder::Little));
    let mut changes = Changes { datatype, ..Changes::default() };
    let copy = copied(&root, FormatVersion::V18, &mut changes);
    assert_eq!(read_all(&copy.dataset(b"d").unwrap()), [5, 0, 255, 0]);
    assert!(
        changes.warnings.len() == 1 && changes.warnings[0].starts_with("/d: "),
        "{:?}",
        changes.warnings
    );
}

#[test]
fn small_datasets_keep_elements_attributes_and_shared_links() {
    let source = new_root(FormatVersion::Earliest);
    let (scalar, four) = (Dataspace::scalar(), Dataspace::fixed(&[4]).unwrap());
    let (datatype, number) = (U16, Value::from(7u16));
    for name in ["plain", "pointing"] {
        let spec = DatasetSpec::new(U16, four.clone());
        let dataset = source.create_dataset(name.as_bytes(), &spec).unwrap();
        write(&dataset, &Selection::All, b"elements");
        let spec = AttributeSpec::new(b"n", &datatype, &scalar);
        store(&U16, &number, |c, value| dataset.write_attribute(&spec, c, value));
    }
    source.add_hard_link(b"twin", Charset::Ascii, &source.open(b"plain").unwrap()).unwrap();
    set_references(&source.open(b"pointing").unwrap(), &[Some(address(&source, "plain"))]);

    let copy = copied(&source, FormatVersion::V18, &mut ());
    for name in ["plain", "pointing"] {
        let dataset = copy.dataset(name.as_bytes()).unwrap();
        assert_eq!(read_all(&dataset), b"elements");
        assert_eq!(load(&U16, |c, target| dataset.attribute(b"n")?.read(c, target)), number);
    }
    assert_eq!(address(&copy, "twin"), address(&copy, "plain"));
    assert_eq!(copy.open(b"twin").unwrap().link_count(), 2);
    assert_eq!(get_references(&copy.open(b"pointing").unwrap()), [Some(address(&copy, "plain"))]);
}
