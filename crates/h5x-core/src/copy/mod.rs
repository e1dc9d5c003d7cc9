//! Copies an object and all below it, within a file or into another.
//!
//! Each copy is made, filled and encoded before the next begins, so memory holds only the groups
//! on the way down and the address of each copy. A reference to an object that has no copy yet
//! reserves that copy's header, and what is still reserved at the end is copied without a link.

mod bulk;
mod elements;
mod objects;
mod reach;
mod references;
mod salvage;
mod tiling;
mod verbatim;
mod walk;

use h5x_format::{Charset, Datatype, Link};

pub(crate) use self::bulk::Bulk;
use self::reach::TypeCatalog;
use self::references::Copies;
pub use self::salvage::LOST_ELEMENTS;
pub(crate) use self::salvage::Salvage;
use crate::{
    Dataset, DatasetSpec, Error, ErrorKind, File, Group, GroupOptions, Links, Object, Order, Result,
};

/// What a copy includes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CopyOptions {
    /// Copies only a group's own members, so that the groups among them are empty.
    pub shallow: bool,
    /// Leaves out all attributes.
    pub without_attributes: bool,
    /// Replaces each soft link that leads somewhere with a hard link to a copy of its object.
    pub expand_soft_links: bool,
    /// Does the same for external links.
    pub expand_external_links: bool,
    /// Also copies, without a link, the objects that only references lead to. Otherwise such a
    /// reference stays as it is within one file, and becomes null in another.
    pub expand_references: bool,
    /// Makes datasets and attributes share an equal committed type of the target file, if there
    /// is one. Types are equal if their attributes are too.
    pub merge_committed_types: bool,
}

/// How a caller shapes a copy and follows its course. `()` does neither.
///
/// Where a change would alter values, the copy converts as libhdf5 does, and [warns](Self::warn).
#[allow(unused_variables)]
pub trait CopyHooks {
    /// Whether [`datatype`](Self::datatype) and [`dataset`](Self::dataset) change nothing, so that
    /// a dataset's header may be taken over in the format that it has.
    fn keeps_settings(&self) -> bool {
        false
    }

    /// The type to store in place of a dataset's, an attribute's or a committed one.
    fn datatype(&mut self, stored: &Datatype) -> Option<Datatype> {
        None
    }

    /// Changes the settings of the copy of a group.
    fn group(&mut self, options: &mut GroupOptions) {}

    /// Changes the layout, filters or maximum shape of the copy of `source`.
    fn dataset(&mut self, source: &Dataset, spec: &mut DatasetSpec) -> Result<()> {
        Ok(())
    }

    /// The links of `source`, in the order in which its copy is to get them.
    fn links(&mut self, source: &Group) -> Result<Links> {
        source.iter_links(Order::Creation)
    }

    /// Whether to keep a link of `parent` that is neither hard nor expanded.
    fn keeps_link(&mut self, parent: &Group, link: &Link) -> bool {
        true
    }

    /// An empty, temporary file, through which a large dataset can change the direction of its
    /// chunks in two passes. Without one, that takes a pass for each 64 MiB.
    fn scratch_file(&mut self) -> Result<Option<File>> {
        Ok(None)
    }

    /// Hears that about `bytes` more of the source have been copied.
    fn advanced(&mut self, bytes: u64) {}

    /// Hears that an object's copy is whole, but for the links of a group.
    fn copied(&mut self, source: &Object, copy: &Object) {}

    /// Hears of a problem that did not stop the copy.
    fn warn(&mut self, warning: Error) {}
}

impl CopyHooks for () {
    fn keeps_settings(&self) -> bool {
        true
    }
}

/// The state of one copy.
struct Copier<'a> {
    target: &'a File,
    options: CopyOptions,
    hooks: &'a mut dyn CopyHooks,
    copies: Copies<'a>,
    /// Committed types that were made for their users, and their copies, which lack attributes.
    unfinished_types: Vec<(Object, Object)>,
    /// The types that copies may share, once one is looked for.
    catalog: Option<TypeCatalog>,
    buffer: Vec<u8>,
    /// Present if the source may be damaged.
    salvage: Option<Salvage>,
}

impl<'a> Copier<'a> {
    fn new(
        top: &'a Object,
        target: &'a File,
        options: CopyOptions,
        hooks: &'a mut dyn CopyHooks,
    ) -> Self {
        let (unfinished_types, catalog, buffer) = Default::default();
        let copies = Copies::new(top, target, options);
        Self { target, options, hooks, copies, unfinished_types, catalog, buffer, salvage: None }
    }
}

impl Object {
    /// Copies this object and all below it to `path` from `parent`, and returns the copy.
    ///
    /// Objects that several links, types or references share stay shared. External and virtual
    /// datasets keep pointing at their elements. After an error, `path` does not exist.
    pub fn copy_to(
        &self,
        parent: &Group,
        path: &[u8],
        options: CopyOptions,
        hooks: &mut dyn CopyHooks,
    ) -> Result<Object> {
        let (parent, name) = parent.parent_for(path)?;
        self.copy_as(&parent, name, Charset::of(name), options, hooks)
    }

    /// Like [`Object::copy_to`], to a `name` in `parent` whose encoding is declared.
    pub fn copy_as(
        &self,
        parent: &Group,
        name: &[u8],
        charset: Charset,
        options: CopyOptions,
        hooks: &mut dyn CopyHooks,
    ) -> Result<Object> {
        if parent.has_link(name)? {
            let message = format!("\"{}\" exists already", crate::printable(name));
            return Err(parent.locate(Error::new(ErrorKind::AlreadyExists, message)));
        }
        let mut copier = Copier::new(self, parent.file(), options, hooks);
        let copy = copier.create(self, 1)?;
        let address = copier.fill_tree(self.clone(), copy)?;
        copier.copy_referenced()?;
        parent.add_counted_link(name, charset, address)?;
        parent.open(name)
    }
}

impl Group {
    /// Makes `target` the copy of this group: it gets its comment, attributes and members.
    pub fn copy_contents_to(
        &self,
        target: &Self,
        options: CopyOptions,
        hooks: &mut dyn CopyHooks,
    ) -> Result<()> {
        let mut copier = Copier::new(self, target.file(), options, hooks);
        copier.copies.begin(self, target)?;
        copier.fill_tree(Object::clone(self), Object::clone(target))?;
        copier.copy_referenced()
    }
}
