//! `h5x.Group`.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use h5x_core::format::{Link, LinkTarget};
use h5x_core::{Error, ErrorKind, Order, path_names};
use h5x_tools::text::Sorting;
use h5x_tools::text::walk::{self, Walk};
use pyo3::exceptions::{PyKeyError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList};

use crate::dataset::Dataset;
use crate::error::{READ_ONLY, exception, is_absence, lookup_exception};
use crate::file::{Held, OpenFile, Origin};
use crate::markers::{self, Reference};
use crate::object::{Found, HLObject};
use crate::{mapping_view, name};

/// A mapping from names, paths and references to groups, datasets and committed datatypes.
#[pyclass(module = "h5x", frozen, subclass, extends = HLObject, mapping)]
#[derive(Default)]
pub(crate) struct Group {
    /// The datasets that were opened last, since loops often say `file["name"][row]`.
    recent: Mutex<Recent>,
}

type Recent = VecDeque<(Vec<u8>, Py<PyAny>)>;

const RECENT_DATASETS: usize = 8;

type Any<'py> = Bound<'py, PyAny>;

/// Does a small job on the group.
fn with<T: Send>(
    this: &Bound<'_, Group>,
    work: impl FnOnce(&h5x_core::Group) -> h5x_core::Result<T> + Send,
) -> PyResult<h5x_core::Result<T>> {
    this.as_super().get().with(this.py(), |held| match held {
        Held::Group(group) => work(group),
        other => work(&h5x_core::Object::clone(other).into_group()?),
    })
}

/// The object at `path`. A link in a cycle, or of an unknown class, counts as leading nowhere.
fn member(group: &h5x_core::Group, path: &[u8]) -> h5x_core::Result<h5x_core::Object> {
    group.open(path).map_err(|error| {
let is_symbolic = || matches!(group.link(path), Ok(Some(link)) if !matches!(link.target, LinkTarget::Hard(_)));
match error.kind() {
ErrorKind::LimitExceeded | ErrorKind::Unsupported if is_symbolic() => Error::new(ErrorKind::NotFound, error.to_string()),
_ => error,
}
})
}

/// The Python object for what `find` finds under `key`.
fn open<'py>(
    this: &Bound<'py, Group>,
    key: &Any<'py>,
    find: impl FnOnce(&h5x_core::Group) -> h5x_core::Result<h5x_core::Object> + Send,
) -> PyResult<Any<'py>> {
    let found = with(this, |group| Found::new(find(group)?))?.map_err(lookup_exception)?;
    let mut file = this.as_super().get().lease.file.clone();
    if found.file().id() != file.id {
        let origin = Origin::Link(this.clone().into_any().unbind(), key.clone().unbind());
        file = OpenFile::new(found.file(), found.file().path().map(Path::to_owned), origin);
    }
    found.wrap(this.py(), file)
}

/// The link that `path` ends in. A path without a name stands for a group, as a hard link does.
fn link(this: &Bound<'_, Group>, path: &Any<'_>) -> PyResult<Option<LinkTarget>> {
    let path = name::encode(path)?;
    if path_names(&path).next().is_none() {
        return Ok((!path.is_empty()).then_some(LinkTarget::Hard(this.as_super().get().address)));
    }
    match with(this, |group| group.link(&path))? {
        Ok(link) => Ok(link.map(|link| link.target)),
        Err(error) if is_absence(&error) => Ok(None),
        Err(error) => Err(exception(error)),
    }
}

/// Shows `visit` what lies below the group, until it returns something.
fn walk<'py>(
    this: &Bound<'py, Group>,
    mut visit: impl FnMut(Any<'py>, walk::Found) -> PyResult<Option<Any<'py>>>,
) -> PyResult<Option<Any<'py>>> {
    let (py, base) = (this.py(), this.as_super().get());
    let mut walk = Walk::new(&*base.lease.get()?, b"", Sorting::default(), true);
    while let Some(found) = base.with(py, |_| walk.next())? {
        let path = walk.path().strip_prefix(b"/").unwrap_or(walk.path());
        let result = visit(name::decode(py, path), found.map_err(exception)?)?;
        if let Some(result) = result.filter(|result| !result.is_none()) {
            return Ok(Some(result));
        }
    }
    Ok(None)
}

impl Group {
    fn recent(&self) -> MutexGuard<'_, Recent> {
        self.recent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Group {
    fn __getitem__<'py>(this: &Bound<'py, Self>, key: &Any<'py>) -> PyResult<Any<'py>> {
        if let Ok(reference) = key.cast::<Reference>() {
            let null = || PyValueError::new_err("the reference is null");
            let reference = reference.get().0.as_ref().ok_or_else(null)?;
            return open(this, key, |group| group.file().dereference(reference));
        }
        let (path, file) = (name::encode(key)?, &this.as_super().get().lease.file);
        if path.is_empty() {
            return Err(PyKeyError::new_err("no object has the empty name"));
        }
        // In a file that is being written, opening a dataset anew shows more of it.
        let is_fixed = !this.as_super().get().lease.get()?.file().is_swmr();
        if let Some((_, dataset)) = this.get().recent().iter().find(|(name, _)| **name == *path) {
            return Ok(dataset.bind(this.py()).clone());
        }
        let object = open(this, key, |group| member(group, &path))?;
        if is_fixed
            && let Ok(dataset) = object.cast_exact::<Dataset>()
            // A linked file refers to this group, which would so never be freed.
            && dataset.as_super().get().lease.file.id == file.id
        {
            let mut recent = this.get().recent();
            recent.push_front((path.into_owned(), object.clone().unbind()));
            let oldest = (recent.len() > RECENT_DATASETS).then(|| recent.pop_back());
            drop((recent, oldest));
        }
        Ok(object)
    }

    fn __setitem__(&self, _key: &Any<'_>, _value: &Any<'_>) -> PyResult<()> {
        Err(PyTypeError::new_err(READ_ONLY))
    }

    /// The object at a path, or else its link or the class of either; `default` if there is none.
    #[pyo3(signature = (name, default = None, getclass = false, getlink = false))]
    fn get<'py>(
        this: &Bound<'py, Self>,
        name: &Any<'py>,
        default: Option<Any<'py>>,
        getclass: bool,
        getlink: bool,
    ) -> PyResult<Option<Any<'py>>> {
        let found = if getlink {
            link(this, name)?.map(|target| markers::link(this.py(), &target)).transpose()?
        } else {
            match Self::__getitem__(this, name) {
                Err(error) if error.is_instance_of::<PyKeyError>(this.py()) => None,
                other => Some(other?),
            }
        };
        Ok(found.map(|it| if getclass { it.get_type().into_any() } else { it }).or(default))
    }

    fn __contains__(this: &Bound<'_, Self>, name: &Any<'_>) -> PyResult<bool> {
        Ok(link(this, name)?.is_some())
    }

    fn __len__(this: &Bound<'_, Self>) -> PyResult<usize> {
        Ok(with(this, h5x_core::Group::link_total)?.map_err(exception)? as usize)
    }

    fn __iter__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyIterator>> {
        let links = with(this, |group| group.iter_links(Order::Creation))?.map_err(exception)?;
        let names = links.map(|Link { name, .. }| name::decode(this.py(), &name));
        PyList::new(this.py(), names)?.try_iter()
    }

    fn __reversed__<'py>(this: &Bound<'py, Self>) -> PyResult<Any<'py>> {
        this.py().get_type::<PyList>().call1((this,))?.call_method0("__reversed__")
    }

    fn keys<'py>(this: &Bound<'py, Self>) -> PyResult<Any<'py>> {
        mapping_view("KeysView", this)
    }

    /// The members, with None for a link that leads nowhere.
    fn values<'py>(this: &Bound<'py, Self>) -> PyResult<Any<'py>> {
        mapping_view("ValuesView", this)
    }

    fn items<'py>(this: &Bound<'py, Self>) -> PyResult<Any<'py>> {
        mapping_view("ItemsView", this)
    }

    /// Calls `func(path)` once for each object below the group, until it returns something.
    fn visit<'py>(this: &Bound<'py, Self>, func: &Any<'py>) -> PyResult<Option<Any<'py>>> {
        walk(this, |path, found| {
            matches!(found, walk::Found::Object(_)).then(|| func.call1((path,))).transpose()
        })
    }

    /// Like `visit`, with `func(path, object)`.
    fn visititems<'py>(this: &Bound<'py, Self>, func: &Any<'py>) -> PyResult<Option<Any<'py>>> {
        let (py, base) = (this.py(), this.as_super().get());
        walk(this, |path, found| {
            let walk::Found::Object(object) = found else { return Ok(None) };
            let found = base.with(py, |_| Found::new(object))?.map_err(exception)?;
            func.call1((path, found.wrap(py, base.lease.file.clone())?)).map(Some)
        })
    }

    /// Like `visit`, for each link.
    fn visit_links<'py>(this: &Bound<'py, Self>, func: &Any<'py>) -> PyResult<Option<Any<'py>>> {
        walk(this, |path, _| func.call1((path,)).map(Some))
    }

    /// Like `visit_links`, with `func(path, link)`.
    fn visititems_links<'py>(
        this: &Bound<'py, Self>,
        func: &Any<'py>,
    ) -> PyResult<Option<Any<'py>>> {
        walk(this, |path, found| {
            let link = match found {
                walk::Found::Link(_, link) => markers::link(this.py(), &link.target)?,
                _ => Bound::new(this.py(), markers::HardLink)?.into_any(),
            };
            func.call1((path, link)).map(Some)
        })
    }

    fn _ipython_key_completions_<'py>(this: &Bound<'py, Self>) -> PyResult<Vec<Any<'py>>> {
        Self::__iter__(this)?.collect()
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        let Ok(name) = this.as_super().get().quoted(this.py()) else {
            return Ok("<Closed HDF5 group>".into());
        };
        Ok(format!("<HDF5 group {name} ({} members)>", Self::__len__(this)?))
    }
}
