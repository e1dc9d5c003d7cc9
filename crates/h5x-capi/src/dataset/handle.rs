//! What a dataset id names.

use h5x_core::{ChunkList, Dataset, LayoutKind};
use parking_lot::Mutex;

use crate::object::Location;
use crate::plist::{Class, dataset_access};
use crate::prelude::*;

/// A dataset as one call opened it.
pub(crate) struct OpenDataset {
    dataset: Dataset,
    location: Location,
    pub(super) access: List,
    /// If this call created it: the list, of which a file keeps only a part.
    pub(super) creation: Option<List>,
    /// Keeps a loop over chunks by number from listing them each time.
    chunks: Mutex<Option<Arc<ChunkList>>>,
}

impl Handle for OpenDataset {
    const KIND: id::H5I_type_t = id::H5I_DATASET;
    const NOUN: &str = "a dataset";

    fn close(self: Arc<Self>, _id: hid_t) -> Result<()> {
        let Some(Self { dataset, location, .. }) = Arc::into_inner(self) else { return Ok(()) };
        // From now on a client's filter may be unregistered, or its interpreter gone.
        let is_own = |filter: &h5x_core::format::Filter| crate::filter::is_built_in(filter.id);
        let has_clients = !dataset.filters().filters.iter().all(is_own);
        let stored = if has_clients { dataset.store_chunks() } else { Ok(()) };
        // As in libhdf5, the files of the sources may be changed or replaced from now on.
        if dataset.layout_kind() == LayoutKind::Virtual {
            dataset.file().forget_linked();
        }
        drop(dataset);
        location.close().and(stored.map_err(Error::from))
    }
}

impl OpenDataset {
    /// The dataset at `location`. `access` may be a list of any class; only a dataset's counts.
    pub(crate) fn open(location: Location, access: List) -> Result<Self> {
        let is_own = access.class() == Class::DatasetAccess;
        let access = if is_own { access } else { List::new(Class::DatasetAccess) };
        let mut dataset = location.object().clone().into_dataset()?;
        match dataset.layout_kind() {
            LayoutKind::Virtual => {
                dataset.search_sources(dataset_access::source_search(&access, dataset.file()));
            }
            LayoutKind::External => trust_external_files(&dataset, &access)?,
            LayoutKind::Chunked if !access.is_untouched() => {
                dataset_access::check_boundaries(&access, &dataset.space()?)?;
            }
            _ => {}
        }
        if dataset.file().team().is_some() {
            dataset.allocate_collective()?;
        }
        Ok(Self { dataset, location, access, creation: None, chunks: Mutex::default() })
    }

    #[inline]
    pub(crate) fn location(&self) -> &Location {
        &self.location
    }

    #[inline]
    pub(crate) fn dataset(&self) -> &Dataset {
        &self.dataset
    }

    /// The dataset that `id` names, which must have chunks.
    pub(super) fn chunked(id: hid_t) -> Result<Arc<Self>> {
        let open = id::get::<Self>(id)?;
        let is_chunked = open.dataset.layout_kind() == LayoutKind::Chunked;
        ensure!(is_chunked, ARGS, BADTYPE, "not a chunked dataset");
        Ok(open)
    }

    /// The chunks that are stored now.
    pub(super) fn chunks(&self) -> Result<Arc<ChunkList>> {
        let earlier = self.chunks.lock().clone();
        let list = self.dataset.chunk_list(earlier)?;
        *self.chunks.lock() = Some(list.clone());
        Ok(list)
    }
}

/// All handles of a dataset share their external files, so those that are open must agree.
fn trust_external_files(dataset: &Dataset, access: &List) -> Result<()> {
    let prefix_of = |access| dataset_access::external_prefix(access, dataset.file());
    let prefix = prefix_of(access);
    let others: Vec<_> =
        id::all(id::H5I_DATASET).into_iter().filter_map(id::find::<OpenDataset>).collect();
    for other in others.iter().filter(|other| other.dataset.is_same(dataset)) {
        ensure!(
            prefix_of(&other.access) == prefix,
            DATASET,
            CANTOPENOBJ,
            "new external file prefix does not match external file prefix of already open dataset"
        );
    }
    dataset.trust_external_files(&prefix);
    Ok(())
}
