//! The files on disk or in Ceph that this process has open for writing.
//!
//! A second open of such a file shares the first one's state, as in libhdf5.

use std::path::Path;
use std::sync::{Arc, Weak};

use parking_lot::{Mutex, RwLock};

use super::{File, FileId, OpenFile};
use crate::Url;

static WRITERS: Mutex<Vec<(FileId, Weak<OpenFile>)>> = Mutex::new(Vec::new());

/// Shared by the threads that may hold a file's lock, but have not registered the file yet.
pub(super) static OPENING: RwLock<()> = RwLock::new(());

pub(super) fn register(file: OpenFile) -> File {
    let file = File(Arc::new(file));
    let is_findable = file.0.local_path().is_some() || file.url().is_some_and(Url::is_editable);
    if is_findable && file.team().is_none() {
        let mut writers = WRITERS.lock();
        writers.retain(|(_, writer)| writer.strong_count() > 0);
        writers.push((file.id(), Arc::downgrade(&file.0)));
    }
    file
}

/// A further open of the file at `path`, if this process is its writer.
pub(super) fn share(path: &Path) -> Option<File> {
    let id = FileId::of(path).ok()?;
    let writer = WRITERS.lock().iter().rfind(|(other, _)| *other == id)?.1.upgrade()?;
    writer.open_again().then_some(File(writer))
}
