//! Tidying up after a writer that died.

use h5x_core::format::redo::{Patch, RedoRecord};
use h5x_core::format::{FormatVersion, Widths, Writer};
use h5x_core::{ClearOptions, CreateOptions, ErrorKind, File, OpenOptions, Severity};

use crate::sample::{add, build, content, contiguous, forge, open, places};

const STATUS: ClearOptions = ClearOptions { status: true, image: false, increment: None };

fn stored(bytes: &[u8]) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

fn has_note(file: &File, words: &str) -> bool {
    file.check().of(Severity::Note).any(|note| note.message.contains(words))
}

#[test]
fn an_unclosed_file_keeps_what_lies_past_its_stated_end() {
    let whole = build(FormatVersion::LATEST);
    let mut bytes = whole.clone();
    forge(&mut bytes, 0, |superblock| {
        superblock[11] = 1;
        superblock[28..36].copy_from_slice(&2048u64.to_le_bytes());
    });
    let path = stored(&bytes);
    assert!(has_note(&File::open(&path).unwrap(), "marked as open"));
    assert_eq!(File::ends(&path).unwrap().stated, 2048);
    File::clear(&path, STATUS).unwrap();
    assert!(std::fs::read(&path).unwrap() == whole);

    File::clear(&path, ClearOptions { increment: Some(100), ..STATUS }).unwrap();
    let ends = File::ends(&path).unwrap();
    assert_eq!([ends.stated, ends.actual], [whole.len() as u64 + 100; 2]);
    let leaked = |file: File| file.check().leaked_bytes;
    assert!(leaked(File::open(&path).unwrap()) >= leaked(open(&whole)) + 100);
}

#[test]
fn an_interrupted_commit_is_finished() {
    let mut bytes = build(FormatVersion::Earliest);
    let (mut whole, mut record) = (bytes.clone(), Vec::new());
    let at = places(&bytes, b"soft")[0];
    whole[at..][..4].copy_from_slice(b"sure");
    bytes[at + 1] = b'u';
    let patches = RedoRecord(vec![Patch { offset: at as u64, old: b"soft", new: b"sure" }]);
    patches.encode(&mut Writer::new(&mut record, Widths::default(), FormatVersion::Earliest));
    let path = stored(&[bytes, record].concat());
    assert!(has_note(&File::open(&path).unwrap(), "interrupted"));
    assert!(File::clear(&path, STATUS).unwrap().finished_commit);
    assert_eq!(content(&File::open(&path).unwrap()), content(&open(&whole)));
    assert_eq!(std::fs::read(&path).unwrap().len(), whole.len());
}

#[test]
fn a_live_writer_is_left_alone_and_its_cache_image_is_removed_later() {
    let (path, format) = (stored(&[]), FormatVersion::LATEST);
    let file =
        File::create(&path, &CreateOptions { format, cache_image: true, ..Default::default() });
    let file = file.unwrap();
    add(&file.root().unwrap(), "data", contiguous(&[5]));
    file.flush().unwrap();
    assert_eq!(File::clear(&path, STATUS).unwrap_err().kind(), ErrorKind::Locked);
    let wanted = content(&file);
    file.close().unwrap();
    let image = ClearOptions { image: true, ..ClearOptions::default() };
    assert!(File::clear(&path, image).unwrap().removed_image);
    assert!(!File::clear(&path, image).unwrap().removed_image);
    assert_eq!(content(&File::edit(&path, &OpenOptions::default()).unwrap()), wanted);
}
