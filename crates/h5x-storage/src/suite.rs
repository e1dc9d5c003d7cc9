//! The tests that every back end must pass. They panic at the first fault.

#![allow(clippy::unwrap_used)]

use std::io::{self, ErrorKind};
use std::ops::Range;

use crate::{Access, ReadRange, Storage};

/// Opens the storage with a name, in a place that was empty at first.
pub type Open<'a> = &'a dyn Fn(&str, Access) -> io::Result<Box<dyn Storage>>;

const NEW: Access = Access::Create { replace: false };
/// Several parts of an upload, or objects of a stripe, and no round number.
const LARGE: usize = (25 << 20) + 13;

/// Bytes that do not repeat, and are the same for the same `seed`.
pub fn noise(seed: u64, size: usize) -> Vec<u8> {
    let (mut random, mut bytes) = (fastrand::Rng::with_seed(seed), vec![0; size]);
    random.fill(&mut bytes);
    bytes
}

/// Tests a back end that creates and reads.
pub fn check_creating(open: Open<'_>) {
    assert_eq!(open("missing", Access::Read).unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(open("missing", Access::Edit).unwrap_err().kind(), ErrorKind::NotFound);
    for (name, size) in [("empty", 0), ("small", 1000), ("large", LARGE)] {
        let (storage, mut model) = (open(name, NEW).unwrap(), Vec::new());
        assert_eq!(storage.size().unwrap(), 0);
        for piece in noise(1, size).chunks(3_000_001) {
            let end = model.len();
            write(&*storage, &mut model, end, piece);
        }
        if size > 0 {
            change(&*storage, &mut model);
        }
        check_reading(&*storage, &model);
        close(storage);
        assert_eq!(open(name, NEW).unwrap_err().kind(), ErrorKind::AlreadyExists);
        check_reading(&*open(name, Access::Read).unwrap(), &model);
    }
    assert!(open("small", Access::Read).unwrap().write_at(0, b"x").is_err());

    let (storage, mut model) = (open("large", Access::Create { replace: true }).unwrap(), vec![]);
    write(&*storage, &mut model, 5, b"replaced");
    close(storage);
    check_reading(&*open("large", Access::Read).unwrap(), &model);
}

/// Tests a back end that also edits.
pub fn check_editing(open: Open<'_>) {
    let (storage, mut model) = (open("edited", NEW).unwrap(), Vec::new());
    write(&*storage, &mut model, 0, &noise(2, LARGE));
    close(storage);
    let storage = open("edited", Access::Edit).unwrap();
    change(&*storage, &mut model);
    check_reading(&*storage, &model);
    close(storage);
    check_reading(&*open("edited", Access::Read).unwrap(), &model);
}

/// Tests that `storage` reads as `expected`: in part, from several threads, and whole.
pub fn check_reading(storage: &dyn Storage, expected: &[u8]) {
    let size = expected.len();
    assert_eq!(storage.size().unwrap(), size as u64);
    let head = storage.head(100).unwrap();
    assert!(head.len() >= size.min(100) && expected.starts_with(&head));
    for (offset, length) in [(size, 1), (size.saturating_sub(1), 2), (size + (1 << 30), 8)] {
        let error = storage.read_at(offset as u64, &mut vec![0; length]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::UnexpectedEof);
    }
    storage.read_ranges(&mut []).unwrap();
    // A hint may be wrong.
    storage.prefetch(&[size as u64 / 2..size as u64 / 2 + 10, size as u64..u64::MAX, 0..0]);
    std::thread::scope(|scope| {
        for seed in 0..4 {
            scope.spawn(move || read_at_random(storage, expected, seed));
        }
    });
    let mut whole = vec![1; size];
    storage.read_at(0, &mut whole).unwrap();
    assert!(whole == expected, "the content differs");
}

/// Reads batches of ranges that are in no order, and may overlap or be empty.
fn read_at_random(storage: &dyn Storage, expected: &[u8], seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    for longest in [10, 5000, 600_000] {
        let pick = |_| {
            let start = random.usize(..=expected.len());
            start..expected.len().min(start + random.usize(..longest))
        };
        let wanted: Vec<Range<usize>> = (0..8).map(pick).collect();
        let mut buffers: Vec<_> = wanted.iter().map(|range| vec![1; range.len()]).collect();
        let mut ranges: Vec<_> = (wanted.iter().zip(&mut buffers))
            .map(|(range, buffer)| ReadRange { offset: range.start as u64, buffer })
            .collect();
        storage.read_ranges(&mut ranges).unwrap();
        for (range, buffer) in wanted.into_iter().zip(buffers) {
            assert!(buffer == expected[range.clone()], "the bytes {range:?} differ");
        }
    }
}

/// Patches, cuts, extends, and writes past the end.
fn change(storage: &dyn Storage, model: &mut Vec<u8>) {
    let size = model.len();
    write(storage, model, 0, b"first");
    write(storage, model, size / 3, &noise(3, size / 50));
    for size in [size * 9 / 10, size] {
        storage.set_size(size as u64).unwrap();
        model.resize(size, 0);
    }
    storage.sync().unwrap();
    write(storage, model, size + size / 4, b"after a gap");
}

fn write(storage: &dyn Storage, model: &mut Vec<u8>, offset: usize, bytes: &[u8]) {
    storage.write_at(offset as u64, bytes).unwrap();
    model.resize(model.len().max(offset + bytes.len()), 0);
    model[offset..][..bytes.len()].copy_from_slice(bytes);
}

fn close(storage: Box<dyn Storage>) {
    storage.publish().unwrap();
    storage.unlock().unwrap();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Family, LocalFile, Locking, Memory, Paged, ReadOnlyMemory};

    fn check(open: Open<'_>) {
        check_creating(open);
        check_editing(open);
    }

    #[test]
    fn local_files_pass() {
        let folder = tempfile::tempdir().unwrap();
        check(&|name, access| {
            let file = LocalFile::open(&folder.path().join(name), access)?;
            Ok(Box::new(Paged::new(Box::new(file))))
        });
    }

    #[test]
    fn families_pass() {
        const MEMBER_SIZE: u64 = 5 << 20;
        let folder = tempfile::tempdir().unwrap();
        check(&|name, access| {
            let stem = folder.path().join(name);
            let names: crate::MemberNames =
                Box::new(move |number| stem.with_extension(number.to_string()));
            let names = Box::new(names);
            Ok(Box::new(match access {
                Access::Create { replace } => {
                    Family::create(names, MEMBER_SIZE, replace, Locking::default())?
                }
                _ => Family::open(names, Some(MEMBER_SIZE), access)?,
            }))
        });
    }

    #[test]
    fn memory_passes() {
        let mut model = noise(4, 100_000);
        let memory = Memory::from(model.clone());
        change(&memory, &mut model);
        check_reading(&memory, &model);
        check_reading(&ReadOnlyMemory(model.clone().into()), &model);
    }
}
