//! Where an object is.

use std::borrow::Cow;
use std::sync::atomic::AtomicBool;

use h5x_core::format::Address;
use h5x_core::{Group, Object, ObjectKind};

use super::name::Name;
use crate::attribute::OpenAttribute;
use crate::dataset::OpenDataset;
use crate::datatype::Type;
use crate::file::Opening;
use crate::group::OpenGroup;
use crate::plist::Class;
use crate::prelude::*;

/// An object, and the opening of its file through which it was reached. It is cheap to clone.
#[derive(Clone)]
pub(crate) struct Location(Arc<Parts>);

struct Parts {
    object: Object,
    opening: Arc<Opening>,
    name: Name,
    is_corked: AtomicBool,
}

impl Location {
    /// The object's path is its name, if that starts at the root. Otherwise one is searched for.
    #[inline]
    pub(crate) fn new(opening: Arc<Opening>, object: Object) -> Self {
        Self::with_name(opening, object, Name::new())
    }

    #[inline]
    fn with_name(opening: Arc<Opening>, object: Object, name: Name) -> Self {
        Self(Arc::new(Parts { object, opening, name, is_corked: AtomicBool::new(false) }))
    }

    /// The object that `id` stands for in a path: a group, dataset or committed type itself, an
    /// attribute's object, or the root that a file has, which a mounted file shares with its parent.
    #[inline]
    pub(crate) fn of(id: hid_t) -> Result<Self> {
        let found = match id::kind(id) {
            id::H5I_FILE => id::find::<Opening>(id).map(|file| Self::root(&file)).transpose()?,
            id::H5I_GROUP => id::find::<OpenGroup>(id).map(|group| group.location().clone()),
            id::H5I_DATASET => id::find::<OpenDataset>(id).map(|data| data.location().clone()),
            id::H5I_ATTR => id::find::<OpenAttribute>(id).map(|open| open.location().clone()),
            id::H5I_DATATYPE => id::find::<Type>(id).and_then(|named| named.location().cloned()),
            _ => None,
        };
        found.ok_or_else(|| error!(ARGS, BADTYPE, "invalid location identifier"))
    }

    /// The group that the id of a group or file stands for.
    pub(crate) fn of_group(id: hid_t) -> Result<Self> {
        let is_group = matches!(id::kind(id), id::H5I_GROUP | id::H5I_FILE);
        ensure!(is_group, ARGS, BADVALUE, "invalid group (or file) ID");
        Self::of(id)
    }

    /// Fails unless `id` is a location.
    pub(super) fn check(id: hid_t) -> Result<()> {
        Self::of(id).map(drop)
    }

    /// Like [`Location::of`], for an object that is about to be changed.
    pub(crate) fn writable(id: hid_t) -> Result<Self> {
        let location = Self::of(id)?;
        location.opening().check_writable().map(|()| location)
    }

    /// Where the paths of `opening` that begin with a slash start.
    pub(crate) fn root(opening: &Arc<Opening>) -> Result<Self> {
        match opening.mount_parent() {
            Some(parent) => Self::root(parent.opening()),
            None => opening.root(),
        }
    }

    /// The object at `address` in the same file.
    pub(crate) fn at_address(&self, address: Address) -> Result<Self> {
        Ok(self.beside(self.opening().file().live_object_at(address)?))
    }

    /// Another object of the same file.
    #[inline]
    pub(crate) fn beside(&self, object: Object) -> Self {
        Self::with_name(self.opening().clone(), object, self.0.name.continued())
    }

    #[inline]
    pub(crate) fn object(&self) -> &Object {
        &self.0.object
    }

    /// The object, with the path that it has now.
    #[inline]
    pub(crate) fn named_object(&self) -> Cow<'_, Object> {
        self.0.name.apply(self.object())
    }

    pub(crate) fn group(&self) -> Result<Group> {
        ensure!(self.object().kind() == ObjectKind::Group, SYM, BADTYPE, "not a group");
        Ok(self.named_object().into_owned().into_group()?)
    }

    #[inline]
    pub(crate) fn opening(&self) -> &Arc<Opening> {
        &self.0.opening
    }

    pub(super) fn name_state(&self) -> &Name {
        &self.0.name
    }

    /// Whether the client has asked that the object is not flushed.
    pub(super) fn is_corked(&self) -> &AtomicBool {
        &self.0.is_corked
    }

    /// Whether both are one object, reached through one opening by one path.
    #[inline]
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (Arc::ptr_eq(self.opening(), other.opening())
                && self.object().is_same(other.object())
                && self.named_object().path() == other.named_object().path())
    }

    /// The number of the object's file, and its address there.
    pub(crate) fn identity(&self) -> Result<(u64, Address)> {
        Ok((self.opening().number(), self.object().address()?))
    }

    /// A new group, dataset or datatype id.
    pub(crate) fn register(self) -> Result<hid_t> {
        self.register_with(H5P_DEFAULT)
    }

    /// Like [`Location::register`], with a link access list that may be a dataset's.
    pub(crate) fn register_with(self, access: hid_t) -> Result<hid_t> {
        Ok(match self.object().kind() {
            ObjectKind::Group => id::register(OpenGroup::new(self)),
            ObjectKind::Dataset => {
                let class = Class::DatasetAccess;
                let access = id::find::<List>(access).filter(|list| list.class().is_a(class));
                let access = access.map_or(List::new(class), |list| List::clone(&list));
                id::register(OpenDataset::open(self, access)?)
            }
            ObjectKind::Datatype => id::register(Type::open(self)?),
        })
    }

    /// Records that the object has just changed, if it keeps times.
    #[inline]
    pub(crate) fn touch(&self) -> Result<()> {
        Ok(self.object().touch(self.opening().now())?)
    }

    /// Lends `work` an id of this object.
    pub(crate) fn with_id<T>(&self, work: impl FnOnce(hid_t) -> T) -> Result<T> {
        let id = self.clone().register()?;
        let result = work(id);
        let _closed_by_client = id::release(id);
        Ok(result)
    }

    /// Closes the object, and its file if nothing else keeps that open.
    #[inline]
    pub(crate) fn close(self) -> Result<()> {
        Arc::into_inner(self.0).map_or(Ok(()), |Parts { object, opening, .. }| {
            drop(object);
            opening.release()
        })
    }
}
