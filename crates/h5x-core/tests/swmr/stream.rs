//! Datasets that grow by known rows. The tests against libhdf5 use them too.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use h5x_core::filters::Codec;
use h5x_core::format::{ByteOrder, Dataspace, Datatype, FormatVersion, Selection, UNLIMITED};
use h5x_core::storage::{Access, LocalFile, ReadRange, Storage};
use h5x_core::{
    Conversion, CreateOptions, Dataset, DatasetSpec, File, LayoutSpec, OpenOptions, Policy, Source,
    Target,
};

pub(crate) const NUMBER: Datatype = Datatype::integer(4, false, ByteOrder::Little);
pub(crate) const COLUMNS: u64 = 6;
/// Rows before this one stay unwritten in a `paged` dataset. Its array has pages from 12 rows on.
const ALMOST_PAGED: u64 = 174_732;
/// The name of a dataset says how it is stored.
pub(crate) const NAMES: [&str; 6] =
    ["array", "array_filtered", "array_paged", "array_paged_filtered", "tree", "tree_filtered"];

pub(crate) fn copy() -> Conversion {
    Conversion::new(&NUMBER, &NUMBER, Policy::Strict).unwrap()
}

pub(crate) fn new_format() -> CreateOptions {
    CreateOptions { format: FormatVersion::V110, ..Default::default() }
}

pub(crate) fn swmr() -> OpenOptions {
    OpenOptions { swmr: true, ..Default::default() }
}

/// The bytes of `count` rows from `first` on. No element is zero, the fill value.
pub(crate) fn rows(first: u64, count: u64) -> Vec<u8> {
    (first * COLUMNS..(first + count) * COLUMNS)
        .flat_map(|n| (n as u32 + 1).to_le_bytes())
        .collect()
}

/// All the datasets of one file.
pub(crate) struct Streams(pub(crate) Vec<Dataset>);

impl Streams {
    pub(crate) fn create(file: &File) -> Self {
        let create = |name: &str| {
            let columns = if name.contains("tree") { UNLIMITED } else { COLUMNS };
            let space = Dataspace::new(&[first_row(name), COLUMNS], &[UNLIMITED, columns]);
            let mut spec = DatasetSpec::new(NUMBER, space.unwrap());
            spec.layout = LayoutSpec::chunked(&[4, 2]);
            if name.contains("filtered") {
                spec.codecs = vec![Codec::Shuffle, Codec::Deflate { level: 1 }];
            }
            file.root().unwrap().create_dataset(name.as_bytes(), &spec).unwrap()
        };
        Self(NAMES.map(create).into())
    }

    pub(crate) fn open(file: &File) -> Self {
        Self(NAMES.map(|name| file.root().unwrap().dataset(name.as_bytes()).unwrap()).into())
    }

    /// Adds `count` rows to each dataset, and flushes.
    pub(crate) fn grow(&self, count: u64) {
        for dataset in &self.0 {
            let first = dataset.space().unwrap().shape()[0];
            dataset.append(&copy(), Source::bytes(&rows(first, count))).unwrap();
        }
        self.0[0].file().flush().unwrap();
    }

    /// Refreshes each dataset, checks its last `tail` rows, and gives how many rows it has gained.
    pub(crate) fn verify(&self, tail: u64) -> Vec<u64> {
        let verify = |(dataset, name): (&Dataset, &str)| {
            dataset.refresh().unwrap();
            let end = dataset.space().unwrap().shape()[0];
            let first = end.saturating_sub(tail).max(first_row(name));
            assert!(
                read(dataset, first, end - first) == rows(first, end - first),
                "{name} to {end}"
            );
            end - first_row(name)
        };
        self.0.iter().zip(NAMES).map(verify).collect()
    }
}

pub(crate) fn first_row(name: &str) -> u64 {
    if name.contains("paged") { ALMOST_PAGED } else { 0 }
}

pub(crate) fn read(dataset: &Dataset, first: u64, count: u64) -> Vec<u8> {
    let mut bytes = vec![0; (count * COLUMNS * 4) as usize];
    let slab = Selection::slab(&[first, 0], &[count, COLUMNS]);
    dataset.read(&slab, &copy(), Target::bytes(&mut bytes)).unwrap();
    bytes
}

/// Writes a file in SWMR mode, `steps` rows at a time, and calls `look` after each write to it.
pub(crate) fn write_watched(path: &Path, steps: &[u64], look: impl FnMut() + Send + 'static) {
    let started = Arc::new(AtomicBool::new(false));
    let file = LocalFile::open(path, Access::Create { replace: true }).unwrap();
    let storage = Watched { file, started: started.clone(), look: Mutex::new(Box::new(look)) };
    let file = File::create_in(Box::new(storage), &new_format()).unwrap();
    let streams = Streams::create(&file);
    file.start_swmr().unwrap();
    assert!(started.load(Ordering::Relaxed));
    steps.iter().for_each(|&count| streams.grow(count));
    file.close().unwrap();
}

struct Watched {
    file: LocalFile,
    started: Arc<AtomicBool>,
    look: Mutex<Box<dyn FnMut() + Send>>,
}

impl Watched {
    fn change(&self, change: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        let before = self.size()?;
        change()?;
        if self.started.load(Ordering::Relaxed) {
            assert!(self.size()? >= before, "the file has shrunk");
            self.look.lock().unwrap()();
        }
        Ok(())
    }
}

impl Storage for Watched {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        self.file.read_ranges(ranges)
    }

    fn size(&self) -> io::Result<u64> {
        self.file.size()
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.change(|| self.file.write_at(offset, bytes))
    }

    fn set_size(&self, size: u64) -> io::Result<()> {
        self.change(|| self.file.set_size(size))
    }

    fn sync(&self) -> io::Result<()> {
        Ok(())
    }

    fn admit_readers(&self) -> io::Result<()> {
        self.started.store(true, Ordering::Relaxed);
        self.change(|| self.file.admit_readers())
    }

    fn unlock(&self) -> io::Result<()> {
        self.file.unlock()
    }
}

impl std::fmt::Debug for Watched {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.file.fmt(f)
    }
}
