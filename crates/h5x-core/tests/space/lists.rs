//! When a file lists its free space, and when that list is believed.

use std::io;
use std::sync::{Arc, Mutex};

use h5x_core::storage::{Counting, ReadRange, Storage};

use super::*;

const SIGNATURE: &[u8] = b"h5xfree1";

fn signatures(memory: &Memory) -> usize {
    memory.to_vec().windows(SIGNATURE.len()).filter(|bytes| *bytes == SIGNATURE).count()
}

/// A file in which 20,000 free bytes lie before the dataset `kept`.
fn with_a_hole(options: &CreateOptions) -> Memory {
    let memory = create(options, |root| {
        add(root, "gone", &spec(20_000), &[1; 20_000]);
        add(root, "kept", &spec(9000), &[2; 9000]);
    });
    edit(&memory, |root| root.unlink(b"gone").unwrap());
    memory
}

#[test]
fn a_fresh_file_has_no_list() {
    let memory = create(&CreateOptions::default(), |root| {
        (0..3000).for_each(|number| drop(add(root, &number.to_string(), &spec(8), &[1; 8])));
    });
    assert_eq!((signatures(&memory), open(&memory).free_space().unwrap()), (0, 0));
}

#[test]
fn listed_space_is_used_by_a_later_open() {
    for options in every_kind_of_file() {
        let memory = with_a_hole(&options);
        let (size, free) = (memory.to_vec().len(), open(&memory).free_space().unwrap());
        assert!(free >= 20_000);
        let grown = edit(&memory, |root| drop(add(root, "new", &spec(15_000), &[3; 15_000])));
        assert!(grown <= size + 4096 && open(&memory).free_space().unwrap() < free - 10_000);
        assert_eq!(
            signatures(&memory),
            usize::from(options.space.is_none_or(|info| !info.persist))
        );
    }
}

#[test]
fn opening_and_closing_changes_nothing() {
    for options in every_kind_of_file() {
        let storage = Counting::new(with_a_hole(&options));
        File::edit_storage(Box::new(storage.clone())).unwrap().close().unwrap();
        assert_eq!(storage.take_counts().writes, 0);
    }
}

#[test]
fn abandoning_keeps_the_list() {
    for options in every_kind_of_file() {
        let memory = with_a_hole(&options);
        let free = open(&memory).free_space().unwrap();
        let file = File::edit_storage(Box::new(memory.clone())).unwrap();
        add(&file.root().unwrap(), "new", &spec(400_000), &vec![3; 400_000]);
        file.abandon().unwrap();
        assert_eq!(open(&memory).free_space().unwrap(), free);
    }
}

#[test]
fn a_list_that_is_damaged_or_not_last_is_ignored() {
    let bytes = with_a_hole(&with_format(FormatVersion::Earliest)).to_vec();
    let mut damaged = bytes.clone();
    damaged[bytes.len() - 25] ^= 1;
    let mut grown = [&bytes[..], &[0; 8]].concat();
    let end_of_file = (grown.len() as u64).to_le_bytes();
    grown[40..48].copy_from_slice(&end_of_file);
    for bytes in [damaged, grown] {
        assert_eq!(open(&Memory::from(bytes)).free_space().unwrap(), 0);
    }
}

#[test]
fn a_free_tail_is_cut_off_with_no_further_sync() {
    let memory = with_a_hole(&CreateOptions::default());
    let size = edit(&memory, |root| drop(add(root, "tail", &spec(90_000), &[3; 90_000])));
    let storage = Counting::new(memory.clone());
    let file = File::edit_storage(Box::new(storage.clone())).unwrap();
    file.root().unwrap().unlink(b"tail").unwrap();
    file.close().unwrap();
    assert_eq!(storage.take_counts().syncs, 2);
    assert!(memory.to_vec().len() <= size - 90_000 && open(&memory).check().is_spotless());
}

/// Keeps what the storage holds after each write.
#[derive(Debug)]
struct Filmed(Memory, Arc<Mutex<Vec<Vec<u8>>>>);

impl Storage for Filmed {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        self.0.read_ranges(ranges)
    }

    fn size(&self) -> io::Result<u64> {
        self.0.size()
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.0.write_at(offset, bytes).map(|()| self.1.lock().unwrap().push(self.0.to_vec()))
    }

    fn set_size(&self, size: u64) -> io::Result<()> {
        self.0.set_size(size)
    }

    fn sync(&self) -> io::Result<()> {
        Ok(())
    }
}

/// libhdf5 drops the redo record of a killed commit, which then stays half made.
#[test]
fn a_half_made_commit_never_lists_what_it_uses() {
    for options in every_kind_of_file() {
        let (memory, rng) = (with_a_hole(&options), &mut Rng::with_seed(3));
        let frames = Arc::<Mutex<Vec<Vec<u8>>>>::default();
        for _ in 0..30 {
            let file =
                File::edit_storage(Box::new(Filmed(memory.clone(), frames.clone()))).unwrap();
            let (root, name, size) =
                (file.root().unwrap(), rng.u8(..4).to_string(), rng.usize(1..9000));
            if root.unlink(name.as_bytes()).is_err() || rng.bool() {
                add(&root, &name, &spec(size), &noise(rng, size));
            }
            file.close().unwrap();
        }
        for mut bytes in frames.lock().unwrap().drain(..) {
            let trailer = bytes.len() - 12;
            if bytes[trailer..].starts_with(b"h5xredo1") {
                bytes[trailer] = 0;
            }
            let report = open(&Memory::from(bytes)).check().to_string();
            assert!(
                !report.contains("list of free space") && !report.contains("free-space"),
                "{report}"
            );
        }
    }
}
