//! Files that many ranks have open, with threads for ranks.
#![allow(clippy::unwrap_used)]

mod disagreement;
mod faults;
#[path = "../model/mod.rs"]
mod model;
mod random;
mod strings;
mod structure;
mod traffic;
mod watched;

use std::path::{Path, PathBuf};

use h5x_core::collective::Communicator;
use h5x_core::filters::Codec;
use h5x_core::format::{Dataspace, Selection};
use h5x_core::storage::Access;
use h5x_core::{
    Conversion, CreateOptions, Dataset, DatasetSpec, File, LayoutSpec, OpenOptions, Policy, Result,
    Source, Target,
};
use tempfile::TempDir;

use crate::model::memory_type;

fn scratch() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shared.h5");
    (folder, path)
}

fn create(rank: &(impl Communicator + Clone), path: &Path) -> File {
    File::create_collective(Box::new(rank.clone()), path, &CreateOptions::default()).unwrap()
}

fn open(rank: &(impl Communicator + Clone), path: &Path, access: Access) -> Result<File> {
    File::open_collective(Box::new(rank.clone()), path, &OpenOptions::default(), access)
}

fn numbers(length: u64) -> DatasetSpec {
    DatasetSpec::new(memory_type(), Dataspace::fixed(&[length]).unwrap())
}

fn compressed(length: u64, chunk: u64) -> DatasetSpec {
    let codecs = vec![Codec::Deflate { level: 1 }];
    DatasetSpec { layout: LayoutSpec::chunked(&[chunk]), codecs, ..numbers(length) }
}

fn add(file: &File, name: &str, spec: &DatasetSpec) -> Result<Dataset> {
    file.root()?.create_dataset(name.as_bytes(), spec)
}

fn dataset(file: &File, name: &str) -> Dataset {
    file.root().unwrap().dataset(name.as_bytes()).unwrap()
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Alone,
    Together,
}

fn write(dataset: &Dataset, selection: &Selection, values: &[i32], mode: Mode) -> Result<()> {
    let conversion = Conversion::for_writing(&memory_type(), dataset.datatype(), Policy::Strict)?;
    let write = if mode == Mode::Alone { Dataset::write } else { Dataset::write_collective };
    write(dataset, selection, &conversion, Source::bytes(bytemuck::cast_slice(values)))
}

fn read(dataset: &Dataset, selection: &Selection, mode: Mode) -> Result<Vec<i32>> {
    let conversion = Conversion::new(dataset.datatype(), &memory_type(), Policy::Strict)?;
    let mut values = vec![0; selection.count(dataset.space()?.shape()) as usize];
    let read = if mode == Mode::Alone { Dataset::read } else { Dataset::read_collective };
    read(dataset, selection, &conversion, Target::bytes(bytemuck::cast_slice_mut(&mut values)))?;
    Ok(values)
}

/// The elements of a dataset, as a serial reader finds them in a file without damage.
fn stored(path: &Path, name: &str) -> Vec<i32> {
    let file = File::open(path).unwrap();
    let report = file.check();
    assert!(report.is_sound(), "{report}");
    read(&dataset(&file, name), &Selection::All, Mode::Alone).unwrap()
}

/// The rank's one element.
fn own(rank: &impl Communicator) -> Selection {
    Selection::slab(&[rank.rank() as u64], &[1])
}

/// `H5X_HISTORIES` asks for another number than the `usual` one.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("H5X_HISTORIES").map_or(usual, |count| count.parse().unwrap())
}
