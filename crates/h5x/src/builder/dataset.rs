use std::path::Path;
use std::sync::Arc;

use h5x_core::filters::Codec;
use h5x_core::format::{self, AllocationTime, CreationOrder, Datatype, Fill, FillTime, Times};
use h5x_core::{
    DatasetSpec, ExternalFile, LayoutSpec, ObjectOptions, Policy, Result, Source, printable,
};

use super::virtual_map::VirtualMap;
use super::{Content, Form, NoData, Settled, form_methods};
use crate::group::path_bytes;
use crate::transfer::{self, Direction};
use crate::{Data, Dataset, Extents, Group, Selection, Writable};

/// Converts a fill value to the dataset's type, once that is known.
type FillMaker<'a> = dyn Fn(&h5x_core::File, &Datatype, Policy) -> Result<Vec<u8>> + 'a;

/// The settings of a new dataset.
///
/// A dataset that has filters or can grow is stored in chunks, whose shape is chosen for it unless
/// [`chunk`](Self::chunk) gives one. Any other is stored in one block.
#[derive(Clone)]
#[must_use = "nothing is created until `create` is called"]
pub struct DatasetBuilder<'a, C = NoData> {
    parent: &'a Group,
    form: Form,
    pub(super) settings: Settings<'a>,
    content: C,
}

#[derive(Clone, Default)]
pub(super) struct Settings<'a> {
    pub layout: LayoutSpec,
    pub codecs: Vec<Codec>,
    virtual_maps: Vec<VirtualMap>,
    fill: Option<Arc<FillMaker<'a>>>,
    allocation_time: Option<AllocationTime>,
    fill_time: FillTime,
    object: ObjectOptions,
}

impl<'a> DatasetBuilder<'a> {
    #[inline]
    pub(crate) fn new(parent: &'a Group) -> Self {
        Self { parent, form: Form::default(), settings: Settings::default(), content: NoData }
    }

    /// Starts the dataset with `data`, which also gives the type and shape unless they are set.
    #[inline]
    pub fn with_data<A: Data>(self, data: A) -> DatasetBuilder<'a, A> {
        let Self { parent, form, settings, content: NoData } = self;
        DatasetBuilder { parent, form, settings, content: data }
    }
}

impl<'a, C: Content> DatasetBuilder<'a, C> {
    form_methods!();

    /// Stores the elements in chunks of this shape.
    pub fn chunk(mut self, shape: impl Into<Extents>) -> Self {
        self.settings.layout = LayoutSpec::chunked(&shape.into().dims());
        self
    }

    /// Stores the elements in chunks, whose shape is chosen for them.
    pub fn chunked(mut self) -> Self {
        self.settings.layout = LayoutSpec::Chunked { shape: None, unfiltered_edges: false };
        self
    }

    /// Stores the elements in the dataset's header, which holds almost 64 KiB.
    pub fn compact(mut self) -> Self {
        self.settings.layout = LayoutSpec::Compact;
        self
    }

    /// Stores the next `size` bytes of elements in a plain file, from `offset` on.
    ///
    /// A relative name starts at the HDF5 file's folder. The file must lie below that folder, or
    /// one that is [allowed](crate::FileBuilder::allow_folder).
    pub fn external(mut self, file: impl AsRef<Path>, offset: u64, size: u64) -> Self {
        let file = ExternalFile { name: path_bytes(file.as_ref()), offset, size };
        match &mut self.settings.layout {
            LayoutSpec::External(files) => files.push(file),
            layout => *layout = LayoutSpec::External(vec![file]),
        }
        self
    }

    /// Makes the dataset virtual, and shows as its elements `target` the elements `source` of
    /// `dataset` in `file`, which has the shape `source_shape`.
    ///
    /// The file `"."` is this one. In either name, `%%` is a percent sign, and `%b` the number of
    /// a block of an [unlimited](crate::UNLIMITED) `target`.
    pub fn virtual_map(
        mut self,
        file: impl AsRef<Path>,
        dataset: impl AsRef<[u8]>,
        source_shape: impl Into<Extents>,
        source: impl Into<Selection>,
        target: impl Into<Selection>,
    ) -> Self {
        self.settings.virtual_maps.push(VirtualMap {
            file: path_bytes(file.as_ref()),
            dataset: dataset.as_ref().into(),
            source_shape: source_shape.into().dims(),
            source: source.into(),
            target: target.into(),
        });
        self
    }

    /// Sets what unwritten elements hold, instead of zeros.
    pub fn fill_value<T: Writable + 'a>(mut self, value: T) -> Self {
        self.settings.fill = Some(Arc::new(move |file, datatype, policy| {
            let conversion = &Direction::Write.conversion::<T::Owned>(datatype, policy)?;
            file.store_elements(
                conversion,
                transfer::source(std::slice::from_ref(&value), conversion),
            )
        }));
        self
    }

    /// Sets when storage is allocated.
    pub fn alloc_time(mut self, time: impl Into<Option<AllocationTime>>) -> Self {
        self.settings.allocation_time = time.into();
        self
    }

    /// Sets when storage is set to the fill value.
    pub fn fill_time(mut self, time: FillTime) -> Self {
        self.settings.fill_time = time;
        self
    }

    /// Keeps the order in which attributes are created.
    pub fn track_order(mut self) -> Self {
        self.settings.object.attribute_order = CreationOrder::Indexed;
        self
    }

    /// Records these times. By default there are none, so that equal calls give equal files.
    pub fn times(mut self, times: Times) -> Self {
        self.settings.object.times = Some(times);
        self
    }

    /// Creates the dataset. If its data cannot be written, `path` stays free.
    #[inline]
    pub fn create(self, path: impl AsRef<[u8]>) -> Result<Dataset> {
        self.create_at(path.as_ref())
    }

    fn create_at(self, path: &[u8]) -> Result<Dataset> {
        let (parent, data, settings) = (&self.parent.0, self.content.data(), self.settings);
        let locate = |error: h5x_core::Error| parent.locate(error.context(printable(path)));
        let Settled { datatype, space, conversion } = self.form.settle(data).map_err(locate)?;
        let fill = settings.fill.map(|make| make(parent.file(), &datatype, self.form.policy));
        let layout = if settings.virtual_maps.is_empty() {
            settings.layout
        } else {
            let mappings = settings.virtual_maps.into_iter().map(|map| map.resolve(space.shape()));
            LayoutSpec::Virtual(mappings.collect::<Result<_>>().map_err(locate)?)
        };
        let spec = DatasetSpec {
            committed_type: self.form.committed.map(|committed| *committed),
            layout,
            codecs: settings.codecs,
            fill: fill.transpose().map_err(locate)?.map_or(Fill::Zero, Fill::Value),
            allocation_time: settings.allocation_time,
            fill_time: settings.fill_time,
            object: settings.object,
            ..DatasetSpec::new(datatype, space)
        };
        let dataset = parent.create_dataset(path, &spec)?;
        if let (Some(data), Some(conversion)) = (data, &conversion) {
            // All ranks have the same data, and the first writes it.
            let write = |source: Source<'_>| match dataset.file().team() {
                Some(team) if team.rank() > 0 => {
                    let nothing = Source::generated(0, |_, _, _| Ok(()));
                    dataset.write_collective(&format::Selection::None, conversion, nothing)
                }
                _ => dataset.write_collective(&format::Selection::All, conversion, source),
            };
            // If the link cannot be removed either, the first error says why.
            transfer::provide(data, conversion, write)
                .inspect_err(|_| drop(parent.unlink(path)))?;
        }
        Dataset::new(dataset)
    }
}

impl<C> std::fmt::Debug for DatasetBuilder<'_, C> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("DatasetBuilder").field("form", &self.form).finish_non_exhaustive()
    }
}
