//! An open file, and the handles into it that closing it takes away.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use h5x_core::format::Address;
use h5x_core::{FileId, Object, Order};
use h5x_tools::text::Sorting;
use h5x_tools::text::walk::{Paths, Walk};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::gil::{self, Pace};

/// How another process gets to a file.
pub(crate) enum Origin {
    /// By these arguments of `File`.
    Arguments(Py<PyTuple>, Py<pyo3::types::PyDict>),
    /// As the file of this member of this group.
    Link(Py<PyAny>, Py<PyAny>),
}

pub(crate) struct OpenFile {
    pub origin: Origin,
    pub id: FileId,
    /// The name as the caller gave it, without any secrets.
    pub name: Option<PathBuf>,
    /// Whether reads go to a server or to Python code, which must not wait under the GIL.
    is_distant: bool,
    /// That of looking up names.
    pub pace: Pace,
    /// What the Python objects refer to, by its address in memory; `None` once closed.
    handles: Mutex<Option<HashMap<usize, Arc<Held>>>>,
    paths: OnceLock<Paths>,
}

/// One of the engine's handles, each of which keeps the file's descriptor open.
pub(crate) enum Held {
    Group(h5x_core::Group),
    Dataset(h5x_core::Dataset),
    Datatype(h5x_core::NamedDatatype),
}

impl std::ops::Deref for Held {
    type Target = Object;

    fn deref(&self) -> &Object {
        match self {
            Self::Group(group) => group,
            Self::Dataset(dataset) => dataset,
            Self::Datatype(datatype) => datatype,
        }
    }
}

impl OpenFile {
    pub(crate) fn new(file: &h5x_core::File, name: Option<PathBuf>, origin: Origin) -> Arc<Self> {
        let is_distant = file.url().is_some() || !file.allows_threads();
        Arc::new(Self {
            origin,
            id: file.id(),
            name,
            is_distant,
            pace: Pace::new(!is_distant),
            handles: Mutex::new(Some(HashMap::new())),
            paths: OnceLock::new(),
        })
    }

    /// A pace for the reads of one dataset.
    pub(crate) fn new_pace(&self) -> Pace {
        Pace::new(!self.is_distant)
    }

    fn handles(&self) -> MutexGuard<'_, Option<HashMap<usize, Arc<Held>>>> {
        self.handles.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Drops every handle. Reads that are under way finish first with their own.
    pub(crate) fn close(&self, py: Python<'_>) {
        let handles = self.handles().take();
        self.pace.run(py, || {
            // A forked child shares the lock, which would so outlive the descriptor.
            if let (Origin::Arguments(..), Some(held)) =
                (&self.origin, handles.iter().flat_map(HashMap::values).next())
            {
                let _nothing_is_lost = held.file().close();
            }
            drop(handles);
        });
    }

    /// The path by which libhdf5 names the object at `address`, if any leads to it.
    pub(crate) fn path_of(
        &self,
        py: Python<'_>,
        file: &h5x_core::File,
        address: Address,
    ) -> Option<Vec<u8>> {
        gil::released(py, || {
            let root = file.root().ok()?;
            let sorting = Sorting { order: Order::Stored, descending: false };
            self.paths.get_or_init(|| Walk::survey(&root, sorting, true, drop)).get(address)
        })
    }
}

/// A handle that lasts until it is dropped or its file is closed.
pub(crate) struct Lease {
    pub file: Arc<OpenFile>,
    held: Weak<Held>,
}

impl Lease {
    pub(crate) fn new(file: Arc<OpenFile>, held: Held) -> Self {
        let held = Arc::new(held);
        if let Some(handles) = &mut *file.handles() {
            handles.insert(Arc::as_ptr(&held).addr(), held.clone());
        }
        Self { file, held: Arc::downgrade(&held) }
    }

    #[inline]
    pub(crate) fn get(&self) -> PyResult<Arc<Held>> {
        self.held.upgrade().ok_or_else(|| PyValueError::new_err("the file is closed"))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let key = self.held.as_ptr().addr();
        let held = self.file.handles().as_mut().and_then(|handles| handles.remove(&key));
        drop(held);
    }
}
