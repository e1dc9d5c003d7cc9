//! Turns the arguments of a creating call into a new dataset.

use h5x_core::format::{AllocationTime, Class as TypeClass, Dataspace, FillTime};
use h5x_core::{DatasetSpec, LayoutSpec, Object};

use super::OpenDataset;
use super::types::H5D_ALLOC_TIME_EARLY;
use crate::dataspace::Space;
use crate::datatype::Type;
use crate::filter;
use crate::link::create::Lists;
use crate::object::Location;
use crate::plist::dataset_create::{self, Storage};
use crate::plist::filters::PIPELINE;
use crate::plist::{Class, dataset_access, object_create};
use crate::prelude::*;

/// What a client says about a new dataset.
pub(super) struct NewDataset {
    datatype: Arc<Type>,
    space: Arc<Space>,
    creation: List,
    access: List,
}

impl NewDataset {
    pub(super) fn new(datatype: hid_t, space: hid_t, create: hid_t, access: hid_t) -> Result<Self> {
        let new = Self {
            datatype: id::get(datatype)?,
            space: id::get(space)?,
            creation: plist::get(create, Class::DatasetCreate)?,
            access: plist::get(access, Class::DatasetAccess)?,
        };
        new.space.check_extent()?;
        Ok(new)
    }

    /// Creates the dataset at `path` from `start`.
    pub(super) fn create(self, start: hid_t, path: &[u8], link_create: hid_t) -> Result<hid_t> {
        let create = plist::get(link_create, Class::LinkCreate)?;
        let lists = Lists { create, access: self.access.clone(), object: self.creation.clone() };
        let make = |parent: &Location| self.make(parent);
        let location = Location::of(start)?.create(path, &lists, make)?;
        self.register(location)
    }

    /// Creates the dataset in the file of `place`, without a link.
    pub(super) fn create_anonymous(self, place: hid_t) -> Result<hid_t> {
        let place = Location::of(place)?;
        let location = place.beside(self.make(&place)?);
        self.register(location)
    }

    fn register(self, location: Location) -> Result<hid_t> {
        let mut open = OpenDataset::open(location, self.access)?;
        open.creation = Some(self.creation);
        Ok(id::register(open))
    }

    fn make(&self, parent: &Location) -> Result<Object> {
        parent.opening().check_writable()?;
        let (datatype, committed_type) = self.datatype.for_file(parent)?;
        let mut spec = DatasetSpec {
            committed_type,
            layout: self.layout()?,
            object: object_create::options(&self.creation, parent.opening().now()),
            ..DatasetSpec::new(datatype, self.space.extent().clone())
        };
        if let Some(fill) = self.creation.peek(&dataset_create::FILL) {
            fill.apply(&mut spec, parent)?;
            let has_heap_data = spec.datatype.contains(&|class| {
                matches!(class, TypeClass::VarString(_) | TypeClass::Sequence(_))
            });
            ensure!(
                !(has_heap_data && spec.fill_time == FillTime::Never),
                DATASET,
                UNSUPPORTED,
                "a dataset of variable-length data cannot do without fill values"
            );
        }
        if let LayoutSpec::Chunked { shape: Some(chunk), .. } = &spec.layout {
            check_chunk(chunk, &spec.space)?;
            dataset_access::check_boundaries(&self.access, &spec.space)?;
            spec.codecs = filter::prepare(&self.creation, &spec, chunk)?;
        }
        // Parallel libhdf5 relies on this to tell that independent writes will find their space.
        if parent.opening().uses_mpi_io()
            && self.creation.peek(&PIPELINE).is_none_or(|it| it.filters.is_empty())
        {
            spec.allocation_time = Some(AllocationTime::Early);
        }
        Ok(parent.object().file().new_dataset(&spec)?.into_object())
    }

    fn layout(&self) -> Result<LayoutSpec> {
        let (list, space) = (&self.creation, self.space.extent());
        let storage = list.get(&dataset_create::LAYOUT);
        let external = list.get(&dataset_create::EXTERNAL_FILES);
        let is_chunked = matches!(storage, Storage::Chunked { .. });
        // libhdf5 lets a dataset without dimensions carry filters that it may skip.
        let filters = list.peek(&PIPELINE).map_or(&[][..], |pipeline| &pipeline.filters);
        let needs_filters = filters.iter().any(|filter| !filter.optional || space.rank() > 0);
        ensure!(
            is_chunked || !needs_filters,
            DATASET,
            BADVALUE,
            "filters can only be used with chunked layout"
        );
        let is_contiguous = storage == Storage::Contiguous;
        ensure!(
            is_contiguous || external.is_empty(),
            DATASET,
            BADVALUE,
            "external storage is supported only with contiguous layout"
        );
        Ok(match storage {
            Storage::Chunked { shape, unfiltered_edges } => {
                LayoutSpec::Chunked { shape: Some(shape), unfiltered_edges }
            }
            Storage::Virtual(mappings) => LayoutSpec::Virtual(mappings.stored()),
            Storage::Contiguous if !external.is_empty() => LayoutSpec::External(external),
            _ if space.is_growable() => bail!(
                DATASET,
                UNSUPPORTED,
                "extendible {} dataset not allowed",
                if is_contiguous { "contiguous non-external" } else { "compact" }
            ),
            Storage::Contiguous => LayoutSpec::Contiguous,
            Storage::Compact => {
                ensure!(
                    list.get(&dataset_create::FILL).allocation_time == H5D_ALLOC_TIME_EARLY,
                    DATASET,
                    BADVALUE,
                    "compact dataset must have early space allocation"
                );
                LayoutSpec::Compact
            }
        })
    }
}

fn check_chunk(chunk: &[hsize_t], space: &Dataspace) -> Result<()> {
    ensure!(!chunk.is_empty(), DATASET, BADVALUE, "no chunk information set?");
    ensure!(
        chunk.len() == space.rank(),
        DATASET,
        BADVALUE,
        "dimensionality of chunks doesn't match the dataspace"
    );
    let fits = |axis: usize| space.shape()[axis] == 0 || chunk[axis] <= space.max_shape()[axis];
    ensure!(
        (0..chunk.len()).all(fits),
        DATASET,
        CANTINIT,
        "chunk size must be <= maximum dimension size for fixed-sized dimensions"
    );
    Ok(())
}
