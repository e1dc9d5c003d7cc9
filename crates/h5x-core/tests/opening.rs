//! Locks, storages, format bounds and other processes, as they bear on opening a file.

#![allow(clippy::unwrap_used, reason = "a failure fails the test")]

use std::path::Path;
use std::process::{Command, Stdio};

use h5x_core::format::FormatVersion;
use h5x_core::storage::{Access, LocalFile, Locking, Memory};
use h5x_core::{CreateOptions, ErrorKind, File, GroupOptions, OpenOptions};

fn add_group(file: &File, name: &[u8]) -> h5x_core::Result<u8> {
    Ok(file.root()?.create_group(name, &GroupOptions::default())?.info().header_version)
}

/// A file that is marked as a SWMR writer's, and has a group from that time.
fn left_by_swmr_writer(path: &Path) {
    let first = path.with_extension("first");
    let options = CreateOptions { format: FormatVersion::V110, ..CreateOptions::default() };
    let file = File::create(&first, &options).unwrap();
    file.start_swmr().unwrap();
    assert_eq!(add_group(&file, b"live").unwrap_err().kind(), ErrorKind::Unsupported);
    file.start_swmr_unrestricted().unwrap();
    add_group(&file, b"live").unwrap();
    file.flush().unwrap();
    std::fs::copy(first, path).unwrap();
}

#[test]
#[cfg(target_os = "linux")]
fn a_swmr_file_is_replaced_only_once_its_writer_is_gone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file.h5");
    left_by_swmr_writer(&path);
    // Like libhdf5, this writer holds no lock.
    let output = std::fs::OpenOptions::new().append(true).open(&path).unwrap();
    let mut writer = Command::new("cat").stdin(Stdio::piped()).stdout(output).spawn().unwrap();
    let refusal = File::create(&path, &CreateOptions::default()).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Locked);
    File::open(&path).unwrap().root().unwrap().group(b"live").unwrap();
    writer.wait().unwrap();
    File::create(&path, &CreateOptions::default()).unwrap();
}

#[test]
fn locking_can_be_turned_off() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file.h5");
    let unlocked = OpenOptions { locking: Locking::Off, ..OpenOptions::default() };
    let options = CreateOptions { access: unlocked.clone(), ..CreateOptions::default() };
    let file = File::create(&path, &options).unwrap();
    add_group(&file, b"pending").unwrap();
    let _other_program = LocalFile::open(&path, Access::Edit).unwrap();
    let second = File::open_with(&path, &unlocked).unwrap();
    second.root().unwrap().group(b"pending").unwrap();
    second.close().and(file.close()).unwrap();
    assert!(File::open(&path).unwrap_err().raw_os_error().is_some());
    File::edit(&path, &unlocked).unwrap();
}

#[test]
fn threads_that_edit_one_file_never_lock_each_other_out() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("file.h5");
    File::create(path, &CreateOptions::default()).unwrap().close().unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for _ in 0..100 {
                    let file = File::edit(path, &OpenOptions::default()).unwrap();
                    file.pad(1).and(file.close()).unwrap();
                }
            });
        }
    });
}

#[test]
fn format_bounds_change_for_new_objects_only() {
    let options = CreateOptions { format: FormatVersion::Earliest, ..CreateOptions::default() };
    let file = File::create_in_memory(&options).unwrap();
    assert_eq!(add_group(&file, b"old").unwrap(), 1);
    assert!(file.set_format_bounds(FormatVersion::V110, FormatVersion::V18).is_err());
    file.set_format_bounds(FormatVersion::V18, FormatVersion::V110).unwrap();
    assert_eq!(file.format_bounds(), (FormatVersion::V18, FormatVersion::V110));
    assert_eq!(add_group(&file, b"new").unwrap(), 2);
    let root = File::from_bytes(file.to_bytes().unwrap()).unwrap().root().unwrap();
    assert_eq!(root.group(b"old").unwrap().info().header_version, 1);
}

#[test]
fn a_named_storage_is_not_the_local_file_of_that_name() {
    let folder = tempfile::tempdir().unwrap();
    let (path, options) = (folder.path().join("file.h5"), CreateOptions::default());
    let local = File::create(&path, &options).unwrap();
    let named = File::create_named(Box::new(Memory::default()), &path, &options).unwrap();
    assert_ne!(named.id(), local.id());
    assert_eq!(File::open(&path).unwrap().id(), local.id());
    let size = named.size();
    named.pad(1000).and(named.flush()).unwrap();
    let mut image = vec![0; size as usize + 1000];
    named.read_image(&mut image).unwrap();
    assert_eq!(File::from_bytes(image).unwrap().size(), size + 1000);
}
