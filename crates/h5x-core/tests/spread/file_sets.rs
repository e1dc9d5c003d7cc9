use std::fs;

use h5x_core::format::FormatVersion;
use h5x_core::{ErrorKind, FileSet};

use super::*;

fn make_set(path: &Path, set: &FileSet, format: FormatVersion) -> Vec<i32> {
    let options = CreateOptions { set: set.clone(), format, ..Default::default() };
    let (file, values) = (File::create(path, &options).unwrap(), Vec::from_iter(0..500));
    add_values(&file, "d", &[500], &values);
    file.close().unwrap();
    values
}

#[test]
fn a_set_opens_by_its_name_or_its_first_member_and_can_be_edited() {
    for format in [FormatVersion::Earliest, FormatVersion::V18, FormatVersion::LATEST] {
        for (set, name, first) in [
            (FileSet::Family { member_size: 1024 }, "run0-%03d.h5", "run0-000.h5"),
            (FileSet::split(), "set", "set-m.h5"),
            (FileSet::multi(), "set", "set-s.h5"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let values = make_set(&folder.path().join(name), &set, format);
            let edited = File::edit(folder.path().join(name), &OpenOptions::default()).unwrap();
            add_values(&edited, "e", &[500], &values);
            edited.close().unwrap();
            for (name, dataset) in [(name, "d"), (first, "e")] {
                let dataset = open(folder.path().join(name), dataset);
                assert_eq!(read(&dataset).unwrap(), values);
                assert_eq!(dataset.file().creation_options().unwrap().set, set);
            }
        }
    }
}

#[test]
fn a_missing_member_is_named_when_it_is_needed() {
    let folder = tempfile::tempdir().unwrap();
    make_set(&folder.path().join("set"), &FileSet::split(), FormatVersion::V18);
    fs::remove_file(folder.path().join("set-r.h5")).unwrap();
    let error = read(&open(folder.path().join("set"), "d")).unwrap_err();
    assert!(error.message().ends_with("set-r.h5\" is missing"), "{error}");
}

#[test]
fn a_stored_member_name_does_not_lead_outside_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    let first = folder.path().join("set-m.h5");
    make_set(&folder.path().join("set"), &FileSet::split(), FormatVersion::Earliest);
    let mut bytes = fs::read(&first).unwrap();
    let at = bytes.windows(7).position(|name| name == b"%s-r.h5").unwrap();
    bytes[at..at + 7].copy_from_slice(b"../r.h5");
    fs::write(&first, bytes).unwrap();
    assert_eq!(File::open(&first).unwrap_err().kind(), ErrorKind::Forbidden);
}
