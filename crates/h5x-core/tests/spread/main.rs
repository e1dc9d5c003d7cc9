//! Data that is spread over several files: virtual datasets, external raw data and file sets.
#![allow(clippy::unwrap_used)]

mod external_data;
mod file_sets;
mod virtual_data;

use std::path::Path;

use h5x_core::format::{ByteOrder, Dataspace, Datatype, Fill, Selection};
use h5x_core::{
    Conversion, CreateOptions, Dataset, DatasetSpec, File, LayoutSpec, OpenOptions, Policy, Result,
    Source, Target,
};

const FILL: i32 = -1;

fn int() -> Datatype {
    Datatype::integer(4, true, ByteOrder::NATIVE)
}

fn create(path: impl AsRef<Path>) -> File {
    File::create(path, &CreateOptions::default()).unwrap()
}

fn try_add(file: &File, name: &str, space: Dataspace, layout: LayoutSpec) -> Result<Dataset> {
    let fill = Fill::Value(FILL.to_ne_bytes().into());
    let spec = DatasetSpec { layout, fill, ..DatasetSpec::new(int(), space) };
    file.root()?.create_dataset(name.as_bytes(), &spec)
}

fn add(file: &File, name: &str, shape: &[u64], layout: LayoutSpec) -> Dataset {
    try_add(file, name, Dataspace::fixed(shape).unwrap(), layout).unwrap()
}

fn add_values(file: &File, name: &str, shape: &[u64], values: &[i32]) -> Dataset {
    let dataset = add(file, name, shape, LayoutSpec::Automatic);
    write(&dataset, &Selection::All, values).unwrap();
    dataset
}

fn open_with(path: impl AsRef<Path>, name: &str, options: &OpenOptions) -> Dataset {
    File::open_with(path, options).unwrap().root().unwrap().dataset(name.as_bytes()).unwrap()
}

fn open(path: impl AsRef<Path>, name: &str) -> Dataset {
    open_with(path, name, &OpenOptions::default())
}

fn write(dataset: &Dataset, selection: &Selection, values: &[i32]) -> Result<()> {
    let conversion = Conversion::for_writing(&int(), dataset.datatype(), Policy::Strict)?;
    dataset.write(selection, &conversion, Source::bytes(bytemuck::cast_slice(values)))
}

fn read_as(dataset: &Dataset, selection: &Selection, policy: Policy) -> Result<Vec<i32>> {
    let mut values = vec![i32::MIN; selection.count(dataset.space()?.shape()) as usize];
    let conversion = Conversion::new(dataset.datatype(), &int(), policy)?;
    dataset.read(selection, &conversion, Target::bytes(bytemuck::cast_slice_mut(&mut values)))?;
    Ok(values)
}

fn read(dataset: &Dataset) -> Result<Vec<i32>> {
    read_as(dataset, &Selection::All, Policy::Strict)
}
