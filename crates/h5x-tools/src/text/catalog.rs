//! The names by which objects are mentioned: in hard links, committed types and references.

use std::collections::HashMap;
use std::os::unix::ffi::OsStrExt;

use h5x_core::format::{Address, Reference, ReferenceKind, ReferenceTarget};
use h5x_core::{File, FileId, Object, ObjectKind, Order, Result};

use super::walk::{Paths, Sorting, Walk};
use super::{put, text};

/// Tells objects apart, also across files.
pub(crate) type ObjectKey = (FileId, Address);

pub(crate) fn key(object: &Object) -> Result<ObjectKey> {
    Ok((object.file().id(), object.address()?))
}

/// What one walk over a whole file finds.
#[derive(Default)]
pub(crate) struct Catalog {
    paths: Paths,
    /// The number among datasets, and the address, of the first to use each committed type.
    first_uses: HashMap<Address, (u64, Address)>,
    /// The committed types that datasets use and no link leads to.
    pub(crate) nameless_types: Vec<Address>,
    pub(crate) dataset_count: u64,
}

impl Catalog {
    fn new(file: &File, sorting: Sorting) -> Self {
        let Ok(root) = file.root() else { return Self::default() };
        let (mut first_uses, mut dataset_count) = (HashMap::new(), 0);
        let paths = Walk::survey(&root, sorting, false, |object| {
            if let Ok(object) = object
                && object.kind() == ObjectKind::Dataset
            {
                dataset_count += 1;
                if let Ok(user) = object.address()
                    && let Some(address) =
                        object.into_dataset().ok().and_then(|d| d.committed_type())
                {
                    first_uses.entry(address).or_insert((dataset_count, user));
                }
            }
        });
        let nameless = first_uses.keys().copied().filter(|&address| paths.get(address).is_none());
        let mut nameless_types: Vec<_> = nameless.collect();
        nameless_types.sort_by_key(|address| first_uses.get(address));
        Self { paths, first_uses, nameless_types, dataset_count }
    }

    /// The first path of a group, a committed type, or a dataset that has several.
    pub(crate) fn path(&self, address: Address) -> Option<Vec<u8>> {
        self.paths.get(address)
    }

    /// The first dataset that uses a committed type.
    pub(crate) fn first_user(&self, datatype: Address) -> Option<Address> {
        self.first_uses.get(&datatype).map(|&(_, dataset)| dataset)
    }
}

/// The catalogs of the files met so far, each made when it is first needed.
#[derive(Default)]
pub(crate) struct Catalogs {
    sorting: Sorting,
    listed: HashMap<FileId, Catalog>,
    /// libhdf5 names a reference's target by the first path in stored order.
    stored: HashMap<FileId, Paths>,
    numbers: HashMap<FileId, u64>,
    files_numbered: u64,
}

impl Catalogs {
    pub(crate) fn new(sorting: Sorting) -> Self {
        Self { sorting, ..Self::default() }
    }

    /// Forgets every file, but goes on counting them.
    pub(crate) fn clear(&mut self) {
        *self = Self { files_numbered: self.files_numbered, ..Self::new(self.sorting) };
    }

    pub(crate) fn of(&mut self, file: &File) -> &Catalog {
        self.listed.entry(file.id()).or_insert_with(|| Catalog::new(file, self.sorting))
    }

    /// The file's place, from one, among those opened.
    pub(crate) fn number(&mut self, file: &File) -> u64 {
        *self.numbers.entry(file.id()).or_insert_with(|| {
            self.files_numbered += 1;
            self.files_numbered
        })
    }

    /// The name of a committed type, unless only attributes know of it.
    pub(crate) fn type_name(&mut self, file: &File, address: Address) -> Option<Vec<u8>> {
        let catalog = self.of(file);
        let nameless = || catalog.first_uses.contains_key(&address).then(|| text!("/#", address.0));
        catalog.paths.get(address).or_else(nameless)
    }

    /// The path by which an object is first listed.
    pub(crate) fn first_path(&mut self, object: &Object, address: Address) -> Vec<u8> {
        self.of(object.file())
            .paths
            .get(address)
            .unwrap_or_else(|| self.target_path(object, address))
    }

    fn target_path(&mut self, target: &Object, address: Address) -> Vec<u8> {
        let paths = self.stored.entry(target.file().id()).or_insert_with(|| {
            let sorting = Sorting { order: Order::Stored, descending: false };
            target
                .file()
                .root()
                .map(|root| Walk::survey(&root, sorting, true, drop))
                .unwrap_or_default()
        });
        paths.get(address).unwrap_or_default()
    }

    /// Names what a reference in `file` points to, with the file that holds it, and returns it.
    pub(crate) fn push_target(
        &mut self,
        out: &mut Vec<u8>,
        file: &File,
        reference: &Reference,
    ) -> Option<Object> {
        let target = live_target(file, reference);
        let keyword = match reference.target {
            ReferenceTarget::Object => target.as_ref().map_or("UNKNOWN", keyword),
            ReferenceTarget::Region(_) => "DATASET",
            ReferenceTarget::Attribute(_) => "ATTRIBUTE",
        };
        let own_name = file.path().map(|path| path.as_os_str().as_bytes());
        put!(out, keyword, " \"", reference.file.as_deref().or(own_name).unwrap_or_default());
        if let Some(target) = &target {
            put!(out, self.target_path(target, reference.address));
        }
        if let ReferenceTarget::Attribute(name) = &reference.target {
            put!(out, "/", name);
        }
        put!(out, "\"");
        target
    }

    /// Prints a reference that is part of a larger element.
    pub(super) fn push_nested(
        &mut self,
        out: &mut Vec<u8>,
        file: &File,
        reference: Option<&Reference>,
        kind: ReferenceKind,
        numbered: bool,
    ) {
        let Some(reference) = reference else { return put!(out, "NULL") };
        let address = reference.address;
        match (kind, live_target(file, reference)) {
            (ReferenceKind::Revised, _) => drop(self.push_target(out, file, reference)),
            (ReferenceKind::Region, target) => {
                let path = target.map(|target| self.target_path(&target, address));
                put!(out, "DATASET \"", path.unwrap_or_default(), "\"");
            }
            (ReferenceKind::Object, Some(target)) => {
                let gap = if numbered { text!("-", self.number(file), ":") } else { text!(" ") };
                put!(
                    out,
                    keyword(&target),
                    gap,
                    address.0,
                    " \"",
                    self.target_path(&target, address),
                    "\""
                );
            }
            (ReferenceKind::Object, None) => put!(out, "<unknown>"),
        }
    }
}

/// The header of a deleted object may still be readable.
pub(super) fn live_target(file: &File, reference: &Reference) -> Option<Object> {
    file.dereference(reference).ok().filter(|target| target.info().link_count > 0)
}

fn keyword(object: &Object) -> &'static str {
    match object.kind() {
        ObjectKind::Group => "GROUP",
        ObjectKind::Dataset => "DATASET",
        ObjectKind::Datatype => "DATATYPE",
    }
}
