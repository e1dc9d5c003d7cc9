//! Small files that between them have every structure, and the parts that they are made of.

use h5x_core::filters::{BitshuffleCompressor, BloscCompressor, BloscShuffle, Codec, ScaleOffset};
use h5x_core::format::{
    AllocationTime, BTreeRanks, ByteOrder, Charset, CreationOrder, Dataspace, Datatype,
    FileSpaceInfo, Fill, Filter, FormatVersion, LinkTarget, Points, Reference, ReferenceKind,
    ReferenceTarget, Selection, SpaceStrategy, Span, StringPadding, UNLIMITED, Widths,
};
use h5x_core::{
    CreateOptions, DatasetSpec, ExternalFile, Group, GroupOptions, LayoutSpec, ObjectOptions,
    SharedIndexOptions, Value,
};

use crate::build::{BYTE, attribute, dataset, file_with, mapping, spec};

pub(crate) const SHORT: Datatype = Datatype::integer(2, true, ByteOrder::Big);

/// Each kind of content, in the oldest format and the newest and under an unusual setting.
pub(crate) fn files() -> Vec<Vec<u8>> {
    // Small nodes make deep trees in small files.
    let ranks = BTreeRanks { chunk: 2, group: 2, symbol_node: 2 };
    let old = CreateOptions { format: FormatVersion::Earliest, ranks, ..Default::default() };
    let new = || CreateOptions { format: FormatVersion::LATEST, ..Default::default() };
    let space = |strategy| {
        let space = FileSpaceInfo { strategy, persist: true, page_size: 512, ..Default::default() };
        CreateOptions { space: Some(space), ..new() }
    };
    let shared = |list_max| {
        let kinds = SharedIndexOptions::ALL_KINDS;
        let index = SharedIndexOptions { kinds, min_size: 1, list_max, btree_min: 0 };
        CreateOptions { shared_indexes: vec![index], ..new() }
    };
    let contents = [
        (links as fn(&Group), space(SpaceStrategy::ManagersAndAggregators)),
        (attributes, shared(0)),
        (layouts, shared(20)),
        (chunks, space(SpaceStrategy::Paged)),
        (filtered, CreateOptions { user_block_size: 512, ..new() }),
        (types, CreateOptions { widths: Widths::new(4, 2).unwrap(), ..new() }),
        (references, CreateOptions { cache_image: true, ..new() }),
        (virtual_data, CreateOptions::default()),
    ];
    let variants = |(fill, odd)| [&old, &new(), &odd].map(|options| file_with(options, fill));
    contents.into_iter().flat_map(variants).collect()
}

fn is_old(root: &Group) -> bool {
    root.file().superblock().version < 2
}

fn links(root: &Group) {
    let mut options = GroupOptions::default();
    if !is_old(root) {
        options.link_order = CreationOrder::Indexed;
    }
    let many = root.create_group(b"many", &options).unwrap();
    let leaf = root.create_group(b"a/leaf", &GroupOptions::default()).unwrap();
    (0..50).for_each(|n| many.link_object(format!("link {n}").as_bytes(), &leaf).unwrap());
    leaf.link_object(b"up", root).unwrap();
    leaf.set_comment(b"comment").unwrap();
    root.create_link(b"soft", LinkTarget::Soft(b"/a/leaf".into())).unwrap();
    leaf.create_link(b"far", LinkTarget::External { file: b"f".into(), path: b"/a".into() })
        .unwrap();
    leaf.create_link(b"own", LinkTarget::UserDefined { class: 99, data: vec![1] }).unwrap();
    options.filters.filters.push(Filter { id: 1, name: None, optional: true, parameters: vec![1] });
    let packed = root.create_group(b"packed", &options).unwrap();
    (0..10).for_each(|n| packed.link_object(n.to_string().as_bytes(), &leaf).unwrap());
    root.file().flush().unwrap();
    many.unlink(b"link 7").unwrap();
}

fn attributes(root: &Group) {
    let mut options = GroupOptions::default();
    if !is_old(root) {
        options.object.attribute_order = CreationOrder::Indexed;
    }
    let group = root.create_group(b"g", &options).unwrap();
    (0..30).for_each(|n| attribute(&group, &format!("a{n}"), n).unwrap());
    attribute(&group, "huge", Value::Bytes(vec![0; 4100])).unwrap();
    attribute(root, "a1", 1).unwrap();
    attribute(root, "real", 1.5).unwrap();
}

fn layouts(root: &Group) {
    let filled =
        |layout| DatasetSpec { fill: Fill::Value(vec![1, 2]), ..spec(SHORT, &[3, 4], layout) };
    dataset(root, "compact", &filled(LayoutSpec::Compact), Value::from);
    dataset(root, "contiguous", &filled(LayoutSpec::Contiguous), Value::from);
    let part = |name: &str| ExternalFile { name: name.into(), offset: 2, size: 12 };
    let external = filled(LayoutSpec::External(vec![part("one"), part("two")]));
    root.create_dataset(b"external", &external).unwrap();
    root.create_dataset(b"unwritten", &filled(LayoutSpec::Contiguous)).unwrap();
    root.create_dataset(b"null", &DatasetSpec::new(BYTE, Dataspace::null())).unwrap();
    let named = root.file().new_datatype(&SHORT, &ObjectOptions::default()).unwrap();
    root.link_object(b"type", &named).unwrap();
    let scalar = spec(SHORT, &[], LayoutSpec::Automatic);
    dataset(root, "typed", &DatasetSpec { committed_type: Some(named), ..scalar }, Value::from);
}

fn growing(shape: &[u64], max_shape: &[u64], chunk: &[u64]) -> DatasetSpec {
    let space = Dataspace::new(shape, max_shape).unwrap();
    DatasetSpec { space, ..spec(SHORT, shape, LayoutSpec::chunked(chunk)) }
}

/// A dataset for each kind of chunk index.
fn chunks(root: &Group) {
    let (length, early) = (if is_old(root) { 9 } else { 250 }, Some(AllocationTime::Early));
    for (name, spec) in [
        ("single", growing(&[4], &[4], &[4])),
        ("implicit", DatasetSpec { allocation_time: early, ..growing(&[5], &[9], &[2]) }),
        ("fixed", growing(&[3, 5], &[4, 7], &[2, 2])),
        ("extensible", growing(&[length], &[UNLIMITED], &[1])),
        ("tree", growing(&[2, length / 5], &[UNLIMITED; 2], &[1, 1])),
    ] {
        dataset(root, name, &spec, Value::from);
    }
}

fn filtered(root: &Group) {
    let layout = LayoutSpec::Chunked { shape: Some([2, 8][..].into()), unfiltered_edges: true };
    let edged = DatasetSpec { layout, ..growing(&[3, 16], &[5, 16], &[]) };
    let specs = [
        growing(&[16], &[16], &[16]),
        growing(&[40], &[UNLIMITED], &[16]),
        growing(&[3, 9], &[UNLIMITED; 2], &[2, 8]),
        edged,
    ];
    for (number, (spec, codec)) in specs.into_iter().zip(codecs()).enumerate() {
        let codecs = vec![Codec::Shuffle, codec, Codec::Fletcher32];
        dataset(root, &number.to_string(), &DatasetSpec { codecs, ..spec }, Value::from);
    }
}

fn types(root: &Group) {
    for (number, (datatype, value)) in typed_values().into_iter().enumerate() {
        let layout = if number % 2 == 0 { LayoutSpec::chunked(&[2]) } else { LayoutSpec::Compact };
        dataset(root, &number.to_string(), &spec(datatype, &[2], layout), |_| value.clone());
    }
    attribute(root, "text", "text").unwrap();
}

fn references(root: &Group) {
    let target = dataset(root, "d", &spec(SHORT, &[8, 8], LayoutSpec::Contiguous), Value::from);
    attribute(&target, "a", 1).unwrap();
    let to = |target_part| Reference {
        target: target_part,
        ..Reference::object(target.address().unwrap())
    };
    let regions = selections().map(ReferenceTarget::from);
    let others = [ReferenceTarget::Object, ReferenceTarget::Attribute(b"a".into())];
    for (name, kind, targets) in [
        ("objects", ReferenceKind::Object, &others[..1]),
        ("regions", ReferenceKind::Region, &regions[..]),
        ("revised", ReferenceKind::Revised, &[&regions[..], &others].concat()),
    ] {
        let spec = spec(Datatype::reference(kind), &[targets.len() as u64], LayoutSpec::Contiguous);
        dataset(root, name, &spec, |at| to(targets[at as usize].clone()).into());
    }
}

fn virtual_data(root: &Group) {
    let growing = growing(&[8, 8], &[UNLIMITED, 8], &[8, 8]);
    dataset(root, "d0", &growing, Value::from);
    let rows = |stride, count, block| {
        Selection::Hyperslab(
            [Span { start: 0, stride, count, block }, Span::range(0, 8)][..].into(),
        )
    };
    let [slab, blocks, _] = selections();
    let mut numbered = mapping(".", "d%b", rows(9, UNLIMITED, 8));
    numbered.source = Selection::All;
    for (name, mappings) in [
        ("fixed", vec![mapping(".", "d0", slab), mapping(".", "d0", blocks)]),
        ("nested", vec![mapping(".", "fixed", Selection::All)]),
        ("missing", vec![mapping("f", "d0", Selection::All)]),
        ("growing", vec![mapping(".", "d0", rows(4, UNLIMITED, 3))]),
        ("numbered", vec![numbered]),
    ] {
        let spec = DatasetSpec { layout: LayoutSpec::Virtual(mappings), ..growing.clone() };
        root.create_dataset(name.as_bytes(), &spec).unwrap();
    }
}

/// Selections within 8 by 8 elements.
pub(crate) fn selections() -> [Selection; 3] {
    let strided = Span { start: 1, stride: 3, count: 2, block: 2 };
    [
        Selection::Hyperslab([strided; 2][..].into()),
        Selection::from_blocks([([0, 0], [2, 3]), ([1, 2], [4, 4])]).unwrap(),
        Selection::Points(Points::new(2, vec![7, 7, 0, 3]).unwrap()),
    ]
}

/// A type of each class, and a value of it.
pub(crate) fn typed_values() -> Vec<(Datatype, Value)> {
    let list = |values: &[Value]| Value::List(values.into());
    let words = list(&["one".into(), "two".into()]);
    let own_typed = [
        Value::Enum("ONE".into(), 1),
        Value::Complex(1.0, -2.0),
        list(&[words.clone(), words.clone()]),
        Value::Compound(vec![("n".into(), 7.into()), ("words".into(), words)]),
        Value::Bytes(vec![1, 2, 3]),
    ];
    let pair = list(&[1.into(), 2.into()]);
    let mut values = vec![
        (Datatype::f16(ByteOrder::Big), 0.5.into()),
        (Datatype::float(16, 15, 112, ByteOrder::Little), 1e30.into()),
        (Datatype::string(5, StringPadding::SpacePadded, Charset::Utf8), "é".into()),
        (Datatype::array(SHORT, &[2, 2]), list(&[pair.clone(), pair])),
    ];
    values.extend(own_typed.map(|value| (value.datatype(), value)));
    values
}

/// Each built-in codec, in each of its forms.
pub(crate) fn codecs() -> Vec<Codec> {
    let mut codecs = vec![
        Codec::Deflate { level: 4 },
        Codec::Lzf,
        Codec::Lz4 { block_size: 64 },
        Codec::Zstd { level: 1 },
        Codec::Bzip2 { level: 1 },
        Codec::Shuffle,
        Codec::Fletcher32,
        Codec::NBit,
        Codec::Szip { coding: Default::default(), pixels_per_block: 8 },
        Codec::ScaleOffset(ScaleOffset::Integer { min_bits: 0 }),
        Codec::ScaleOffset(ScaleOffset::Float { decimal_digits: 2 }),
    ];
    let zstd = BitshuffleCompressor::Zstd { level: 1 };
    for compressor in [BitshuffleCompressor::None, BitshuffleCompressor::Lz4, zstd] {
        codecs.push(Codec::Bitshuffle { block_size: 0, compressor });
    }
    for (compressor, shuffle) in [
        (BloscCompressor::BloscLz, BloscShuffle::Byte),
        (BloscCompressor::Lz4, BloscShuffle::Bit),
        (BloscCompressor::Snappy, BloscShuffle::None),
        (BloscCompressor::Zlib, BloscShuffle::Byte),
        (BloscCompressor::Zstd, BloscShuffle::Bit),
    ] {
        codecs.push(Codec::Blosc { compressor, level: 5, shuffle });
    }
    codecs
}
