use std::fs;
use std::os::unix::fs::symlink;

use h5x_core::format::{Span, UNLIMITED};
use h5x_core::{ErrorKind, ExternalFile};

use super::*;

fn parts(list: &[(&str, u64, u64)]) -> LayoutSpec {
    let part =
        |&(name, offset, size): &(&str, _, _)| ExternalFile { name: name.into(), offset, size };
    LayoutSpec::External(list.iter().map(part).collect())
}

#[test]
fn elements_span_parts_and_short_files_read_as_zeros() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("f.h5");
    let layout = parts(&[("a", 3, 6), ("empty", 0, 0), ("b", 0, UNLIMITED)]);
    let space = Dataspace::new(&[3], &[UNLIMITED]).unwrap();
    let dataset = try_add(&create(&path), "d", space, layout).unwrap();
    let ends = Selection::Hyperslab([Span { start: 0, stride: 2, count: 2, block: 1 }][..].into());
    write(&dataset, &ends, &[-1, 3]).unwrap();
    dataset.resize(&[5]).unwrap();
    dataset.file().close().unwrap();
    assert_eq!(fs::read(folder.path().join("a")).unwrap(), [0, 0, 0, 255, 255, 255, 255, 0, 0]);
    assert_eq!(read(&open(&path, "d")).unwrap(), [-1, 0, 3, 0, 0]);
    fs::remove_file(folder.path().join("b")).unwrap();
    assert!(read(&open(&path, "d")).unwrap_err().message().starts_with("external file \"b\""));
}

#[test]
fn names_do_not_lead_outside_the_folder() {
    let outer = tempfile::tempdir().unwrap();
    let (folder, secret) = (outer.path().join("in"), outer.path().join("secret"));
    fs::create_dir(&folder).unwrap();
    fs::write(&secret, 7i32.to_ne_bytes()).unwrap();
    symlink(&secret, folder.join("link")).unwrap();
    symlink(outer.path(), folder.join("up")).unwrap();
    let path = folder.join("f.h5");
    for name in ["../secret", secret.to_str().unwrap(), "link", "up/secret"] {
        let dataset = add(&create(&path), "d", &[1], parts(&[(name, 0, 4)]));
        assert_eq!(
            write(&dataset, &Selection::All, &[1]).unwrap_err().kind(),
            ErrorKind::Forbidden
        );
        dataset.file().close().unwrap();
        assert_eq!(read(&open(&path, "d")).unwrap_err().kind(), ErrorKind::Forbidden);
        let options =
            OpenOptions { allowed_folders: vec![outer.path().into()], ..Default::default() };
        assert_eq!(read(&open_with(&path, "d", &options)).unwrap(), [7]);
    }

    symlink(outer.path().join("new"), folder.join("dangling")).unwrap();
    for name in ["dangling", "../new", "f.h5"] {
        let dataset = add(&create(&path), "d", &[1], parts(&[(name, 0, 4)]));
        assert!(write(&dataset, &Selection::All, &[1]).is_err());
    }
    assert!(!outer.path().join("new").exists());
}

#[test]
fn a_linked_file_reaches_its_real_neighbours_and_one_in_memory_nothing() {
    let [real, links] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let dataset = add(&create(real.path().join("f.h5")), "d", &[1], parts(&[("raw", 0, 4)]));
    write(&dataset, &Selection::All, &[5]).unwrap();
    dataset.file().close().unwrap();
    for name in ["f.h5", "raw"] {
        symlink(real.path().join(name), links.path().join(name)).unwrap();
        assert_eq!(read(&open(links.path().join("f.h5"), "d")).unwrap(), [5]);
    }
    let in_memory = File::from_bytes(fs::read(real.path().join("f.h5")).unwrap()).unwrap();
    let dataset = in_memory.root().unwrap().dataset(b"d").unwrap();
    assert_eq!(read(&dataset).unwrap_err().kind(), ErrorKind::Forbidden);
}

#[test]
fn parts_must_hold_the_largest_shape() {
    let file = File::create_in_memory(&CreateOptions::default()).unwrap();
    for (max_shape, layout, complaint) in [
        ([3, 1], parts(&[("a", 0, 11)]), "needs 12"),
        ([UNLIMITED, 1], parts(&[("a", 0, 400)]), "unlimited external"),
        ([1, 2], parts(&[("a", 0, 400)]), "first dimension"),
        ([1, 1], parts(&[("a", 0, UNLIMITED), ("b", 0, 4)]), "only the last"),
    ] {
        let error = try_add(&file, "d", Dataspace::new(&[1, 1], &max_shape).unwrap(), layout);
        assert!(error.unwrap_err().message().contains(complaint), "{complaint}");
    }
}

#[test]
fn trusted_files_lie_below_their_prefix() {
    let (own, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let dataset = add(&create(own.path().join("f.h5")), "d", &[1], parts(&[("raw", 0, 4)]));
    dataset.trust_external_files(other.path());
    write(&dataset, &Selection::All, &[7]).unwrap();
    assert_eq!(fs::read(other.path().join("raw")).unwrap(), 7i32.to_ne_bytes());
}
