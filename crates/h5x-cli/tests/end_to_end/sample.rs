//! The files that the tests list.

use std::path::Path;

use h5x_core::filters::Codec;
use h5x_core::format::{
    ByteOrder, Charset, Dataspace, Datatype, Fill, LinkTarget, Member, Reference, ReferenceKind,
    ReferenceTarget, Selection, StringPadding, UNLIMITED, Variant,
};
use h5x_core::{
    Arena, AttributeSpec, Conversion, CreateOptions, Dataset, DatasetSpec, File, Group,
    GroupOptions, LayoutSpec, ObjectOptions, Policy, Source,
};

pub(crate) const BYTE: Datatype = Datatype::integer(1, false, ByteOrder::Little);
const SHORT: Datatype = Datatype::integer(2, true, ByteOrder::Big);

pub(crate) fn build(path: &Path, fill: impl FnOnce(&Group)) {
    let file = File::create(path, &CreateOptions::default()).unwrap();
    fill(&file.root().unwrap());
    file.close().unwrap();
}

pub(crate) fn spec(datatype: Datatype, shape: &[u64]) -> DatasetSpec {
    DatasetSpec::new(datatype, Dataspace::fixed(shape).unwrap())
}

pub(crate) fn write(dataset: &Dataset, bytes: &[u8], mut arena: &Arena) {
    let memory = Arena::memory_type(dataset.datatype());
    let conversion = Conversion::for_writing(&memory, dataset.datatype(), Policy::Strict).unwrap();
    dataset
        .write(&Selection::All, &conversion, Source::bytes(bytes).with_heap(&mut arena))
        .unwrap();
}

pub(crate) fn dataset(
    group: &Group,
    name: &str,
    spec: &DatasetSpec,
    bytes: &[u8],
    arena: &Arena,
) -> Dataset {
    let dataset = group.create_dataset(name.as_bytes(), spec).unwrap();
    write(&dataset, bytes, arena);
    dataset
}

pub(crate) fn subgroup(group: &Group, name: &str) -> Group {
    group.create_group(name.as_bytes(), &GroupOptions::default()).unwrap()
}

/// Writes `sample.h5`, with one of most things, and `other.h5`, to which it links.
pub(crate) fn write_samples(folder: &Path) {
    build(&folder.join("other.h5"), |root| {
        dataset(root, "far", &spec(BYTE, &[]), &[7], &Arena::new());
    });
    build(&folder.join("sample.h5"), |root| {
        let grid = numbers(&subgroup(root, "numbers"));
        let mixed = subgroup(root, "mixed");
        strings(&mixed);
        records(&mixed);
        references(&mixed, &grid);
        links(&subgroup(root, "links"), &grid);
    });
}

fn numbers(group: &Group) -> Dataset {
    let none = &Arena::new();
    let values = [0.0, -1.5, 1e-5, 123456.5, 1.0 / 3.0, 6.02e23, f64::INFINITY, f64::NAN, 1e100];
    let floats = spec(Datatype::f64(ByteOrder::Little), &[9]);
    dataset(group, "floats", &floats, &values.map(f64::to_le_bytes).concat(), none);
    let complex = spec(Datatype::complex(Datatype::f32(ByteOrder::Big)), &[]);
    dataset(group, "complex", &complex, &[1.5f32, -2.0].map(f32::to_be_bytes).concat(), none);
    group.create_dataset(b"nothing", &DatasetSpec::new(BYTE, Dataspace::null())).unwrap();

    let chunked = DatasetSpec {
        layout: LayoutSpec::chunked(&[2, 8]),
        codecs: vec![Codec::Shuffle, Codec::Fletcher32],
        fill: Fill::Value(vec![0xff, 0xfe]),
        ..DatasetSpec::new(SHORT, Dataspace::new(&[3, 16], &[UNLIMITED, 16]).unwrap())
    };
    let values: Vec<u8> = (0..48i16).flat_map(|n| (n * 101 - 300).to_be_bytes()).collect();
    let grid = dataset(group, "grid", &chunked, &values, none);
    let text = Datatype::string(4, StringPadding::NullTerminated, Charset::Ascii);
    let same = Conversion::new(&text, &text, Policy::Strict).unwrap();
    let scalar = Dataspace::scalar();
    grid.write_attribute(
        &AttributeSpec::new(b"m/s", &text, &scalar),
        &same,
        Source::bytes(b"yes\0"),
    )
    .unwrap();
    grid
}

fn strings(group: &Group) {
    let mut arena = Arena::new();
    let handles =
        [arena.push_bytes("a \"b\"\n\u{e9}\x1b".as_bytes()), arena.push_bytes(b""), [0; 16]];
    dataset(
        group,
        "free text",
        &spec(Datatype::var_string(Charset::Utf8), &[3]),
        &handles.concat(),
        &arena,
    );
    let padded = Datatype::string(12, StringPadding::NullPadded, Charset::Ascii);
    dataset(group, "padded", &spec(padded, &[]), b"ab\0\0\0\0\0\0\0\0\0\0", &arena);
    dataset(group, "bytes", &spec(BYTE, &[2, 3]), b"onetwo", &arena);
}

fn records(group: &Group) {
    let variants =
        [("OFF", 0), ("ON", 1)].map(|(name, n)| Variant { name: name.into(), value: vec![n] });
    let member = |name: &str, offset, datatype| Member { name: name.into(), offset, datatype };
    let members = [
        member("state", 0, Datatype::enumeration(BYTE, variants.into())),
        member("square", 1, Datatype::array(BYTE, &[2, 2])),
        member("list", 5, Datatype::sequence(SHORT)),
    ];
    let record = Datatype::compound(21, members);
    let named = group.file().new_datatype(&record, &ObjectOptions::default()).unwrap();
    group.link_object(b"record", &named).unwrap();
    let mut arena = Arena::new();
    let list = arena.push_bytes(&[0, 5, 1, 0]);
    let rows = [&[1, 1, 2, 3, 4][..], &list, &[9, 0, 0, 0, 0], &[0; 16]].concat();
    dataset(
        group,
        "rows",
        &DatasetSpec { committed_type: Some(named), ..spec(record, &[2]) },
        &rows,
        &arena,
    );
}

fn references(group: &Group, grid: &Dataset) {
    let mut arena = Arena::new();
    let to_grid = |target| Reference { target, ..Reference::object(grid.address().unwrap()) };
    let targets = [
        Reference::object(group.dataset(b"bytes").unwrap().address().unwrap()),
        Reference::object(group.address().unwrap()),
        to_grid(ReferenceTarget::from(Selection::slab(&[1, 2], &[2, 2]))),
        to_grid(ReferenceTarget::Attribute(b"m/s".into())),
    ];
    let handles = targets.map(|target| arena.push_reference(target)).concat();
    dataset(
        group,
        "targets",
        &spec(Datatype::reference(ReferenceKind::Revised), &[4]),
        &handles,
        &arena,
    );
}

fn links(group: &Group, grid: &Dataset) {
    group.link_object(b"cycle", group).unwrap();
    group.link_object(b"hard", grid).unwrap();
    group.create_link(b"soft", LinkTarget::Soft(b"/numbers/floats".into())).unwrap();
    group.create_link(b"dangling", LinkTarget::Soft(b"/nowhere".into())).unwrap();
    let external = LinkTarget::External { file: b"other.h5".into(), path: b"/far".into() };
    group.create_link(b"external", external).unwrap();
}
