//! An input is the patches of a redo record, which is put at the end of a sound file.

use std::sync::LazyLock;

use h5x_core::format::FormatVersion;
use h5x_core::format::redo::{Patch, RedoRecord};
use h5x_core::{File, Order, Result};

use super::encoded;
use crate::build::{self, attribute};
use crate::damage::find;
use crate::small_disk::SmallDisk;

static FILE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    build::file(FormatVersion::Earliest, |root| attribute(root, "name", 1).unwrap())
});

/// A commit that has made its first patch, and has yet to rename the attribute.
pub(super) fn seeds() -> Vec<Vec<u8>> {
    let made = Patch { offset: 1, old: b"old", new: b"HDF" };
    let due = Patch { offset: find(&FILE, b"name") as u64, old: b"name", new: b"done" };
    let mut record = encoded(FormatVersion::LATEST, |w| RedoRecord(vec![made, due]).encode(w));
    record.truncate(record.len() - RedoRecord::TRAILER_SIZE);
    vec![record]
}

/// Fails unless the record renames the attribute.
pub(super) fn run(input: &[u8]) -> Result<()> {
    let record = encoded(FormatVersion::LATEST, |w| {
        w.bytes(input);
        RedoRecord(Vec::new()).encode(w);
    });
    let bytes = [&FILE[..], &record].concat();
    let names = |file: &File| file.root()?.attribute_names(Order::Name);
    let read = File::from_bytes(bytes.clone())?;
    let edited = File::edit_storage(Box::new(SmallDisk(bytes.into())))?;
    assert_eq!(names(&read).ok(), names(&edited).ok(), "a reader and an editor disagree");
    edited.close()?;
    read.root()?.attribute(b"done").map(drop)
}
