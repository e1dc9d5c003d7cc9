//! SWMR with h5x at both ends.
#![allow(clippy::unwrap_used)]

mod stream;

use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use h5x_core::format::{Dataspace, Selection, Span, UNLIMITED, VirtualMapping};
use h5x_core::{
    ClearOptions, CreateOptions, DatasetSpec, ErrorKind, File, GroupOptions, LayoutSpec,
    OpenOptions, Source,
};
use tempfile::TempDir;

use self::stream::*;

fn scratch() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("live.h5");
    (folder, path)
}

fn start(path: &Path) -> (File, Streams) {
    let file = File::create(path, &new_format()).unwrap();
    let streams = Streams::create(&file);
    file.start_swmr().unwrap();
    (file, streams)
}

fn follow(path: &Path) -> Streams {
    Streams::open(&File::open_with(path, &swmr()).unwrap())
}

/// Clears a copy of the file, adds a row to each dataset, and gives their lengths.
fn resume_copy(path: &Path) -> Vec<u64> {
    let copy = path.with_extension("copy");
    std::fs::copy(path, &copy).unwrap();
    File::clear(&copy, ClearOptions { status: true, ..Default::default() }).unwrap();
    Streams::open(&File::edit(&copy, &OpenOptions::default()).unwrap()).grow(1);
    Streams::open(&File::open(&copy).unwrap()).verify(9)
}

#[test]
fn readers_find_right_values_after_every_write() {
    let (_folder, path) = scratch();
    let (watched, mut readers) = (path.clone(), Vec::new());
    let mut looks = 0;
    write_watched(&path, &[1, 2, 7, 5, 330, 3, 1], move || {
        // Some of these open the file in the middle of a commit, and outlive it.
        if looks % 29 == 0 {
            readers.push((follow(&watched), vec![0; NAMES.len()]));
        }
        looks += 1;
        for (reader, seen) in &mut readers {
            let counts = reader.verify(9);
            assert!(counts.iter().zip(&*seen).all(|(now, before)| now >= before));
            *seen = counts;
        }
        // This is also what a kill would leave: a whole commit.
        let counts = Streams::open(&File::open(&watched).unwrap()).verify(9);
        assert!(counts.iter().all(|count| *count == counts[0]), "{counts:?}");
        if looks % 11 == 0 {
            assert_eq!(resume_copy(&watched), [counts[0] + 1; 6]);
        }
    });
    let file = File::edit(&path, &OpenOptions::default()).unwrap();
    assert_eq!(Streams::open(&file).verify(u64::MAX), [349; 6]);
    assert!(file.check().is_sound());
}

#[test]
fn a_reader_keeps_up_with_a_running_writer() {
    let (_folder, path) = scratch();
    let (file, streams) = start(&path);
    let reader = follow(&path);
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| (0..150).for_each(|_| streams.grow(3)));
        while !writer.is_finished() {
            reader.verify(20);
        }
    });
    file.close().unwrap();
    assert_eq!(reader.verify(u64::MAX), [450; 6]);
}

#[test]
fn a_refresh_shows_overwritten_elements_and_only_then_a_new_shape() {
    let (_folder, path) = scratch();
    let (_file, streams) = start(&path);
    streams.grow(10);
    let reader = follow(&path);
    for index in [0, 1, 4, 5] {
        let (written, seen) = (&streams.0[index], &reader.0[index]);
        // Reading forward row by row fills the read-ahead window and the chunk cache.
        (0..6).for_each(|row| assert_eq!(read(seen, row, 1), rows(row, 1)));
        let slab = Selection::slab(&[6, 0], &[1, COLUMNS]);
        written.write(&slab, &copy(), Source::bytes(&rows(99, 1))).unwrap();
        written.resize(&[11, COLUMNS]).unwrap();
        written.file().flush().unwrap();
        assert_eq!(seen.space().unwrap().shape()[0], 10);
        seen.clone().refresh().unwrap();
        assert_eq!((seen.space().unwrap().shape()[0], read(seen, 6, 1)), (11, rows(99, 1)));
    }
}

#[test]
fn a_virtual_dataset_follows_its_source() {
    let (folder, path) = scratch();
    let (_file, streams) = start(&path);
    let all_rows = Span { start: 0, stride: 1, count: UNLIMITED, block: 1 };
    let slab = Selection::Hyperslab([all_rows, Span::range(0, COLUMNS)][..].into());
    let (file, dataset) = (b"live.h5".into(), b"tree_filtered".into());
    let mut spec =
        DatasetSpec::new(NUMBER, Dataspace::new(&[0, COLUMNS], &[UNLIMITED, COLUMNS]).unwrap());
    spec.layout = LayoutSpec::Virtual(vec![VirtualMapping {
        file,
        dataset,
        source: slab.clone(),
        target: slab,
    }]);
    let view = folder.path().join("view.h5");
    File::create(&view, &new_format())
        .unwrap()
        .root()
        .unwrap()
        .create_dataset(b"v", &spec)
        .unwrap();

    let view = File::open_with(view, &swmr()).unwrap().root().unwrap().dataset(b"v").unwrap();
    for count in [3, 6, 9] {
        streams.grow(3);
        view.refresh().unwrap();
        assert_eq!(
            (view.space().unwrap().shape()[0], read(&view, 0, count)),
            (count, rows(0, count))
        );
    }
}

#[test]
fn a_torn_block_is_read_again_but_not_for_ever() {
    let (_folder, path) = scratch();
    let (_file, streams) = start(&path);
    streams.grow(40);
    let reader = follow(&path);
    let raw = std::fs::OpenOptions::new().write(true).open(&path).unwrap();
    let bytes = std::fs::read(&path).unwrap();
    let put = |at: usize, mask: u8| raw.write_all_at(&[bytes[at] ^ mask], at as u64).unwrap();
    let header = reader.0[0].address().unwrap().0 as usize;
    let chunk = reader.0[1].chunks().unwrap()[0].1.address.0 as usize;
    let signed = [b"EAHD", b"EAIB", b"EADB", b"BTHD", b"BTLF"]
        .map(|signature| memchr::memmem::find(&bytes, signature).unwrap());
    for at in signed.into_iter().chain([header, chunk]).map(|start| start + 12) {
        put(at, 0xff);
        std::thread::scope(|scope| {
            let reading = scope.spawn(|| reader.verify(u64::MAX));
            std::thread::sleep(Duration::from_millis(20));
            assert!(!reading.is_finished());
            put(at, 0);
        });
    }
    put(header + 12, 0xff);
    assert_eq!(reader.0[0].refresh().unwrap_err().kind(), ErrorKind::Corrupt);
}

#[test]
fn the_file_is_marked_and_kept_from_other_writers_until_it_is_closed_or_abandoned() {
    for end in [File::close, File::abandon] {
        let (_folder, path) = scratch();
        let (file, streams) = start(&path);
        streams.grow(5);
        let status = || File::open(&path).unwrap().superblock().status_flags;
        assert_eq!(status(), 5);
        assert_eq!(File::create(&path, &new_format()).unwrap_err().kind(), ErrorKind::Locked);
        end(&file).unwrap();
        assert_eq!(status(), 0);
        assert_eq!(Streams::open(&File::edit(&path, &swmr()).unwrap()).verify(5), [5; 6]);
    }
}

#[test]
fn what_readers_could_not_follow_is_refused() {
    let old = File::create_in_memory(&CreateOptions::default()).unwrap();
    assert!(old.start_swmr().unwrap_err().message().contains("format 1.10"));

    let (_folder, path) = scratch();
    let (file, streams) = start(&path);
    let root = file.root().unwrap();
    assert_eq!(root.unlink(b"array").unwrap_err().kind(), ErrorKind::Unsupported);
    let refusal = root.create_group(b"more", &GroupOptions::default()).unwrap_err();
    assert!(refusal.message().contains("SWMR"));
    streams.grow(1);
    assert_eq!(follow(&path).verify(1), [1; 6]);
}
