//! Short ways to make files.

use h5x_core::format::{ByteOrder, Dataspace, Datatype, FormatVersion, Selection, VirtualMapping};
use h5x_core::{
    Arena, AttributeSpec, Conversion, CreateOptions, Dataset, DatasetSpec, File, Group, LayoutSpec,
    Object, Policy, Result, Source, Value,
};

/// An unsigned byte.
pub const BYTE: Datatype = Datatype::integer(1, false, ByteOrder::Little);

/// The bytes of a file in this format, whose root group `fill` fills.
pub fn file(format: FormatVersion, fill: impl FnOnce(&Group)) -> Vec<u8> {
    file_with(&CreateOptions { format, ..CreateOptions::default() }, fill)
}

/// Like [`file()`], with any options.
pub fn file_with(options: &CreateOptions, fill: impl FnOnce(&Group)) -> Vec<u8> {
    let file = File::create_in_memory(options).unwrap();
    fill(&file.root().unwrap());
    file.close().unwrap();
    file.to_bytes().unwrap()
}

/// A dataset that cannot grow.
pub fn spec(datatype: Datatype, shape: &[u64], layout: LayoutSpec) -> DatasetSpec {
    DatasetSpec { layout, ..DatasetSpec::new(datatype, Dataspace::fixed(shape).unwrap()) }
}

/// A mapping of the same elements in the virtual dataset and its source.
pub fn mapping(file: &str, dataset: &str, elements: Selection) -> VirtualMapping {
    let (file, dataset) = (file.into(), dataset.into());
    VirtualMapping { file, dataset, source: elements.clone(), target: elements }
}

/// A new dataset, each of whose elements is the `value` of its position.
pub fn dataset(
    group: &Group,
    name: &str,
    spec: &DatasetSpec,
    value: impl Fn(u64) -> Value,
) -> Dataset {
    let dataset = group.create_dataset(name.as_bytes(), spec).unwrap();
    let values = (0..spec.space.element_count()).map(value);
    provide(dataset.datatype(), values, |conversion, source| {
        dataset.write(&Selection::All, conversion, source)
    })
    .unwrap();
    dataset
}

/// Gives `object` an attribute of one value.
pub fn attribute(object: &Object, name: &str, value: impl Into<Value>) -> Result<()> {
    let (value, space) = (value.into(), Dataspace::scalar());
    let datatype = value.datatype().for_file(object.file().superblock().widths);
    let spec = AttributeSpec::new(name.as_bytes(), &datatype, &space);
    provide(&datatype, [value], |conversion, source| {
        object.write_attribute(&spec, conversion, source)
    })
}

/// Lets `write` store `values` as elements of the type `stored`.
pub fn provide(
    stored: &Datatype,
    values: impl IntoIterator<Item = Value>,
    write: impl FnOnce(&Conversion, Source<'_>) -> Result<()>,
) -> Result<()> {
    let (memory, mut arena, mut bytes) = (Arena::memory_type(stored), Arena::new(), Vec::new());
    for value in values {
        let start = bytes.len();
        bytes.resize(start + memory.size, 0);
        value.to_element(&memory, &mut bytes[start..], &mut arena, Policy::Lenient)?;
    }
    let conversion = Conversion::for_writing(&memory, stored, Policy::Lenient)?;
    write(&conversion, Source::bytes(&bytes).with_heap(&mut &arena))
}
