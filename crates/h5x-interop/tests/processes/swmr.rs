//! SWMR in both directions.

use std::path::Path;
use std::sync::{Arc, Mutex};

use h5x_core::{ErrorKind, File, OpenOptions};
use tempfile::NamedTempFile;

use crate::stream::{NAMES, Streams, first_row, new_format, swmr, write_watched};
use crate::{Peer, hold};

const ALL: u64 = u64::MAX;

fn start(role: &str, path: &Path, setting: Option<u64>) -> Peer {
    let datasets = NAMES.map(|name| format!("{name}={}", first_row(name)));
    let arguments: Vec<_> = setting.iter().map(u64::to_string).chain(datasets).collect();
    let mut peer = Peer::start(role, path, &arguments);
    assert_eq!(peer.answer(), "ready");
    peer
}

/// Like [`Streams::verify`], in a libhdf5 reader.
fn verify(reader: &mut Peer, tail: u64) -> Vec<u64> {
    reader.tell(tail);
    reader.answer().split(' ').map(|count| count.parse().unwrap()).collect()
}

#[test]
fn libhdf5_finds_right_values_after_every_write_of_h5x() {
    let scratch = NamedTempFile::new().unwrap();
    let (path, reader) = (scratch.path().to_owned(), Arc::new(Mutex::new(None)));
    let kept = reader.clone();
    write_watched(scratch.path(), &[1, 2, 7, 5, 1, 330, 3, 2500, 1], move || {
        verify(reader.lock().unwrap().get_or_insert_with(|| start("follow", &path, None)), 9);
    });
    assert_eq!(verify(kept.lock().unwrap().as_mut().unwrap(), ALL), [2850; 6]);
}

#[test]
fn libhdf5_keeps_up_with_a_running_h5x() {
    let scratch = NamedTempFile::new().unwrap();
    let file = File::create(&scratch, &new_format()).unwrap();
    let streams = Streams::create(&file);
    file.start_swmr().unwrap();
    streams.grow(3);
    assert_eq!(hold(scratch.path(), "r").0, "marked");
    assert_eq!(hold(scratch.path(), "r+").0, "locked");

    let (mut reader, mut count) = (start("follow", scratch.path(), None), 3);
    std::thread::scope(|scope| {
        let reading = scope.spawn(|| (0..200).for_each(|_| drop(verify(&mut reader, 20))));
        while !reading.is_finished() {
            streams.grow(3);
            count += 3;
        }
    });
    file.close().unwrap();
    assert_eq!(verify(&mut reader, ALL), [count; 6]);
    drop(reader);
    assert_eq!(hold(scratch.path(), "r+").0, "open");
}

#[test]
fn h5x_keeps_up_with_a_running_libhdf5() {
    // Without a chunk cache, libhdf5 writes parts of chunks.
    for cache_size in [1 << 20, 0] {
        let scratch = NamedTempFile::new().unwrap();
        let mut writer = start("write", scratch.path(), Some(cache_size));
        let reader = Streams::open(&File::open_with(&scratch, &swmr()).unwrap());
        for count in 1..=20 {
            writer.tell(1);
            writer.answer();
            assert_eq!(reader.verify(ALL), [count; 6]);
        }
        std::thread::scope(|scope| {
            let writing = scope.spawn(move || {
                (0..300).for_each(|_| writer.tell(3));
                (0..300).for_each(|_| drop(writer.answer()));
            });
            while !writing.is_finished() {
                reader.verify(20);
                Streams::open(&File::open_with(&scratch, &swmr()).unwrap()).verify(5);
            }
        });
        assert_eq!(reader.verify(ALL), [920; 6]);
    }
}

#[test]
fn a_plain_open_reads_what_libhdf5_has_flushed_alive_or_killed() {
    let scratch = NamedTempFile::new().unwrap();
    let mut writer = start("write", scratch.path(), Some(1 << 20));
    let early = File::open(&scratch).unwrap();
    writer.tell(50);
    writer.answer();
    assert_eq!(Streams::open(&early).verify(ALL), [50; 6]);
    drop(early);
    let edit = || File::edit(&scratch, &OpenOptions::default()).unwrap_err().kind();
    assert_eq!(edit(), ErrorKind::Locked);

    writer.child.kill().unwrap();
    drop(writer);
    assert_eq!(Streams::open(&File::open(&scratch).unwrap()).verify(ALL), [50; 6]);
    assert_eq!(edit(), ErrorKind::Locked);
}
