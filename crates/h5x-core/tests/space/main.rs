//! Reusing, listing and cutting off free space.
#![allow(clippy::unwrap_used)]

mod cycles;
mod lists;
mod placement;

use fastrand::Rng;
use h5x_core::format::{
    ByteOrder, Charset, Dataspace, Datatype, FileSpaceInfo, FormatVersion, Selection, SpaceStrategy,
};
use h5x_core::storage::Memory;
use h5x_core::{
    Arena, AttributeSpec, Conversion, CreateOptions, Dataset, DatasetSpec, File, Group, Object,
    Policy, Source, Target,
};

const BYTE: Datatype = Datatype::integer(1, false, ByteOrder::Little);

fn copy() -> Conversion {
    Conversion::new(&BYTE, &BYTE, Policy::Strict).unwrap()
}

fn spec(size: usize) -> DatasetSpec {
    DatasetSpec::new(BYTE, Dataspace::new(&[size as u64], &[size as u64]).unwrap())
}

/// Bytes that deflate to about half their size, and are never zero.
fn noise(rng: &mut Rng, size: usize) -> Vec<u8> {
    std::iter::repeat_with(|| rng.u8(1..16)).take(size).collect()
}

fn add(group: &Group, name: &str, spec: &DatasetSpec, values: &[u8]) -> Dataset {
    let dataset = group.create_dataset(name.as_bytes(), spec).unwrap();
    dataset.write(&Selection::All, &copy(), Source::bytes(values)).unwrap();
    dataset
}

fn values(dataset: &Dataset) -> Vec<u8> {
    let mut values = vec![0; dataset.space().unwrap().element_count() as usize];
    dataset.read(&Selection::All, &copy(), Target::bytes(&mut values)).unwrap();
    values
}

fn text_type() -> (Datatype, Conversion) {
    let text = Datatype::var_string(Charset::Utf8);
    let conversion = Conversion::new(&Arena::memory_type(&text), &text, Policy::Strict).unwrap();
    (text, conversion)
}

fn texts<'a>(texts: &'a [Vec<u8>]) -> Source<'a> {
    Source::values(texts, |texts, arena, out| {
        for (text, out) in texts.iter().zip(out.chunks_mut(Arena::HANDLE_SIZE)) {
            out.copy_from_slice(&arena.push_bytes(text));
        }
        Ok(())
    })
}

fn set_text(object: &Object, name: &str, text: Vec<u8>) {
    let ((datatype, conversion), space) = (text_type(), Dataspace::scalar());
    let spec = AttributeSpec::new(name.as_bytes(), &datatype, &space);
    object.write_attribute(&spec, &conversion, texts(&[text])).unwrap();
}

fn with_format(format: FormatVersion) -> CreateOptions {
    CreateOptions { format, ..CreateOptions::default() }
}

fn with_strategy(strategy: SpaceStrategy, persist: bool) -> CreateOptions {
    let space = Some(FileSpaceInfo { strategy, persist, ..FileSpaceInfo::default() });
    CreateOptions { space, ..CreateOptions::default() }
}

/// The settings of each way in which a file can keep its free space.
fn every_kind_of_file() -> [CreateOptions; 5] {
    [
        with_format(FormatVersion::Earliest),
        with_format(FormatVersion::LATEST),
        with_strategy(SpaceStrategy::ManagersAndAggregators, true),
        with_strategy(SpaceStrategy::Paged, true),
        with_strategy(SpaceStrategy::Paged, false),
    ]
}

fn create(options: &CreateOptions, fill: impl FnOnce(&Group)) -> Memory {
    let memory = Memory::default();
    let file = File::create_in(Box::new(memory.clone()), options).unwrap();
    fill(&file.root().unwrap());
    file.close().unwrap();
    memory
}

/// Opens, changes and closes a file, checks it, and returns its size.
fn edit(memory: &Memory, change: impl FnOnce(&Group)) -> usize {
    let file = File::edit_storage(Box::new(memory.clone())).unwrap();
    change(&file.root().unwrap());
    file.close().unwrap();
    let report = open(memory).check();
    assert!(report.is_sound(), "{report}");
    memory.to_vec().len()
}

fn open(memory: &Memory) -> File {
    File::from_bytes(memory.to_vec()).unwrap()
}
