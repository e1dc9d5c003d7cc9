//! What an attribute id names.

use std::sync::atomic::{AtomicU64, Ordering};

use h5x_core::format::{Dataspace, Datatype};
use h5x_core::{Attribute, Conversion, Source};
use parking_lot::Mutex;

use crate::object::Location;
use crate::prelude::*;

/// Counts the changes to existing attributes. While it stands still, every snapshot is current.
static CHANGES: AtomicU64 = AtomicU64::new(0);

/// How often an attribute has been written, renamed or deleted.
#[inline]
pub(super) fn changes() -> u64 {
    CHANGES.load(Ordering::Acquire)
}

/// An open attribute.
pub(crate) struct OpenAttribute {
    opened: Attribute,
    /// [`CHANGES`] before it was opened.
    stamp: u64,
    fate: Mutex<Fate>,
    location: Location,
}

/// What has become of an open attribute.
#[derive(Clone)]
enum Fate {
    Unmoved,
    Renamed(Arc<[u8]>),
    /// It can still be read, as it was last.
    Deleted(Attribute),
}

impl Handle for OpenAttribute {
    const KIND: id::H5I_type_t = id::H5I_ATTR;
    const NOUN: &str = "an attribute";

    fn close(self: Arc<Self>, _id: hid_t) -> Result<()> {
        let location = Arc::into_inner(self).map(|attribute| attribute.location);
        location.map_or(Ok(()), Location::close)
    }
}

impl OpenAttribute {
    /// A new id for the attribute of `location` that `find` gives.
    #[inline]
    pub(crate) fn register(
        location: Location,
        find: impl FnOnce(&Location) -> Result<Attribute>,
    ) -> Result<hid_t> {
        let stamp = changes();
        let (opened, fate) = (find(&location)?, Mutex::new(Fate::Unmoved));
        Ok(id::register(Self { opened, stamp, fate, location }))
    }

    /// The object that the attribute describes.
    #[inline]
    pub(crate) fn location(&self) -> &Location {
        &self.location
    }

    /// The type in the file, which never changes.
    #[inline]
    pub(crate) fn datatype(&self) -> &Datatype {
        self.opened.datatype()
    }

    /// The shape, which never changes.
    #[inline]
    pub(crate) fn space(&self) -> &Dataspace {
        self.opened.space()
    }

    /// The attribute as it was opened. Its name and elements may have changed since.
    pub(super) fn opened(&self) -> &Attribute {
        &self.opened
    }

    /// The attribute as it is now.
    #[inline]
    pub(crate) fn current(&self) -> Result<Attribute> {
        if self.stamp == changes() {
            return Ok(self.opened.clone());
        }
        let fate = self.fate.lock().clone();
        Ok(match fate {
            Fate::Unmoved => self.location.object().attribute(self.opened.name())?,
            Fate::Renamed(name) => self.location.object().attribute(&name)?,
            Fate::Deleted(last) => last,
        })
    }

    /// Replaces all elements.
    pub(crate) fn write(&self, conversion: &Conversion, source: Source<'_>) -> Result<()> {
        self.location.opening().check_writable()?;
        let fate = self.fate.lock().clone();
        let written = match fate {
            Fate::Unmoved => self.opened.write(conversion, source),
            Fate::Renamed(_) => self.current()?.write(conversion, source),
            Fate::Deleted(_) => bail!(ATTR, NOTFOUND, "can't locate open attribute"),
        };
        CHANGES.fetch_add(1, Ordering::AcqRel);
        written?;
        self.location.touch()
    }

    /// The open ids of the attribute `name` of `owner`, each with its current state.
    fn all_of(owner: &Location, name: &[u8]) -> Vec<(Arc<Self>, Attribute)> {
        let open = id::all(id::H5I_ATTR).into_iter().filter_map(id::find::<Self>);
        open.filter(|open| open.location.object().is_same(owner.object()))
            .filter(|open| !matches!(*open.fate.lock(), Fate::Deleted(_)))
            .filter_map(|open| open.current().ok().map(|current| (open, current)))
            .filter(|(_, current)| current.name() == name)
            .collect()
    }

    /// Renames an attribute, or without a new name deletes it, and tells its open ids.
    pub(super) fn displace(owner: &Location, name: &[u8], new_name: Option<&[u8]>) -> Result<()> {
        owner.opening().check_writable()?;
        let open = Self::all_of(owner, name);
        match new_name {
            Some(new_name) => {
                let old = super::by_name(owner, name)?;
                owner.object().rename_attribute_as(&old, new_name, old.charset())?;
            }
            None => owner.object().delete_attribute(name)?,
        }
        for (open, last) in open {
            *open.fate.lock() = new_name.map_or(Fate::Deleted(last), |to| Fate::Renamed(to.into()));
        }
        CHANGES.fetch_add(1, Ordering::AcqRel);
        owner.touch()
    }
}
