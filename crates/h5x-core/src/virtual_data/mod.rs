//! Virtual datasets, whose elements are those of other datasets.

mod box_tree;
mod cursor;
mod resolve;
mod route;
mod rules;
mod source;

use std::path::PathBuf;
use std::sync::Arc;

use h5x_format::{Address, Dataspace, FormatVersion, GlobalHeapId, VirtualMapping};
use parking_lot::RwLock;

use self::resolve::Resolved;
pub(crate) use self::route::{Place, Router};

use crate::file::OpenFile;
use crate::store::Store;
use crate::transfer::Purpose;
use crate::{Error, ErrorKind, File, Policy, Result, heap};

/// About the memory that a mapping takes once it is resolved.
const MAPPING_WEIGHT: u64 = 1 << 10;

/// How far a virtual dataset with unlimited mappings reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VirtualView {
    /// To the last element that any source has.
    LastAvailable {
        /// How many numbered sources in a row may be missing before the search for more ends.
        gap: u64,
    },
    /// To just before the first element that a source lacks.
    FirstMissing,
}

impl Default for VirtualView {
    fn default() -> Self {
        Self::LastAvailable { gap: 0 }
    }
}

/// How a virtual dataset's sources are found and measured.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceSearch {
    /// How far unlimited mappings reach.
    pub view: VirtualView,
    /// A folder in which to look for their files first.
    pub prefix: Option<PathBuf>,
}

/// Checks all of a mapping that does not depend on the shape of its virtual dataset.
pub fn check_mapping(mapping: &VirtualMapping) -> Result<()> {
    rules::check(mapping, None).map(drop).map_err(Error::invalid)
}

/// The mappings of one virtual dataset.
#[derive(Debug)]
pub(crate) struct VirtualData {
    mappings: Arc<[VirtualMapping]>,
    has_unlimited: bool,
    /// Unless the file's options count.
    search: Option<SourceSearch>,
    resolved: RwLock<Option<Arc<Resolved>>>,
}

impl VirtualData {
    fn new(mappings: Vec<VirtualMapping>) -> Self {
        let has_unlimited = mappings.iter().any(|m| m.target.unlimited_dimension().is_some());
        Self { mappings: mappings.into(), has_unlimited, search: None, resolved: RwLock::default() }
    }

    /// Whether `search` could find anything but what the file's options find.
    pub(crate) fn depends_on(&self, search: &SourceSearch) -> bool {
        self.has_unlimited || search.prefix.is_some()
    }

    /// The same mappings, with sources that are yet to be found by `search`.
    pub(crate) fn with_search(&self, search: SourceSearch) -> Self {
        let (mappings, search) = (self.mappings.clone(), Some(search));
        Self { mappings, has_unlimited: self.has_unlimited, search, resolved: RwLock::default() }
    }

    /// Checks that a dataset of this `shape` holds all that is mapped, unlimited dimensions aside.
    pub(crate) fn check_shape(&self, shape: &[u64]) -> Result<()> {
        self.mappings.iter().enumerate().try_for_each(|(number, mapping)| {
            let cut =
                |complaint| Error::new(ErrorKind::Shape, format!("mapping {number}: {complaint}"));
            rules::check(mapping, Some(shape)).map(drop).map_err(cut)
        })
    }

    /// The mappings that the dataset at `header` has in the heap object `id`.
    pub(crate) fn load(
        store: &Store,
        header: Option<Address>,
        id: Option<GlobalHeapId>,
    ) -> Result<Arc<Self>> {
        // A dataset that is the source of another is opened anew for each read.
        let key = header.filter(|_| !store.is_writable());
        if let Some(known) = key.and_then(|key| store.recall(key)) {
            return Ok(known);
        }
        let mut mappings = Vec::new();
        if let Some(id) = id {
            let bytes = heap::global::read(store, id)?;
            let mut r = store.reader(&bytes, "list of virtual mappings", id.collection);
            mappings = VirtualMapping::decode_all(&mut r)?;
        }
        let data = Arc::new(Self::new(mappings));
        if let Some(key) = key {
            store.remember(key, MAPPING_WEIGHT * data.mappings.len() as u64, data.clone());
        }
        Ok(data)
    }

    /// Checks the mappings of a new dataset, and puts them in the global heap.
    pub(crate) fn create(
        file: &OpenFile,
        mappings: &[VirtualMapping],
        space: &Dataspace,
    ) -> Result<(Self, Option<GlobalHeapId>)> {
        file.require_format(FormatVersion::V110, "a virtual dataset")?;
        for (number, mapping) in mappings.iter().enumerate() {
            let invalid = |complaint| Error::invalid(format!("mapping {number}: {complaint}"));
            rules::check_new(mapping, space).map_err(invalid)?;
            let needed = mapping.source.format_needed().max(mapping.target.format_needed());
            file.require_format(needed, "an irregular selection past index 4,294,967,295")?;
        }
        let (store, heap, mut id) = (&file.store, &file.changes()?.heap, None);
        if !mappings.is_empty() {
            id = Some(
                heap.insert(store, &store.encode(|w| VirtualMapping::encode_all(mappings, w)))?,
            );
            heap.flush(store)?;
        }
        Ok((Self::new(mappings.into()), id))
    }

    pub(crate) fn mappings(&self) -> &[VirtualMapping] {
        &self.mappings
    }

    /// The shape that the sources of unlimited mappings give the dataset.
    pub(crate) fn shape(&self, file: &File, stored: Dataspace) -> Result<Dataspace> {
        if self.has_unlimited { Ok(self.resolve(file, &stored)?.space.clone()) } else { Ok(stored) }
    }

    /// The dataset as its sources stand now, for one transfer.
    pub(crate) fn router<'a>(
        &self,
        file: &'a File,
        stored: &Dataspace,
        missing: Policy,
        purpose: Purpose,
    ) -> Result<Router<'a>> {
        let resolved = self.resolve(file, stored)?;
        match &resolved.unmeasured {
            Some(name) if missing == Policy::Strict => Err(name.missing()),
            _ => Ok(Router { file, resolved, missing, purpose }),
        }
    }

    fn resolve(&self, file: &File, stored: &Dataspace) -> Result<Arc<Resolved>> {
        if let Some(known) = self.resolved.read().as_ref().filter(|known| known.stored == *stored) {
            return Ok(known.clone());
        }
        let usual = SourceSearch { view: file.open_options().virtual_view, prefix: None };
        let search = self.search.as_ref().unwrap_or(&usual);
        let resolved = Arc::new(resolve::resolve(file, &self.mappings, stored, search)?);
        // In a file that is being written, sources may appear and grow.
        if self.has_unlimited && file.is_writable() {
            return Ok(resolved);
        }
        Ok(self.resolved.write().insert(resolved).clone())
    }

    /// Has the sources of unlimited mappings measured anew at their next use.
    pub(crate) fn forget_sources(&self) {
        self.resolved.write().take_if(|_| self.has_unlimited);
    }
}
