//! Applies the rules to one dataset.

use h5x_core::filters::{self, ChunkInfo, Codec, Pipeline, ScaleOffset};
use h5x_core::format::{Dataspace, Dims, Layout};
use h5x_core::{Dataset, DatasetSpec, LayoutSpec, MAX_COMPACT_SIZE, Result, automatic_chunk_shape};

use super::invalid;
use super::rules::{Choice, Stage, Storage};

/// A dataset, and the settings that its copy has so far. A step that fails changes nothing.
pub(super) struct Plan<'a> {
    pub source: &'a Dataset,
    pub spec: &'a mut DatasetSpec,
}

impl Plan<'_> {
    pub(super) fn is_elsewhere(&self) -> bool {
        matches!(self.spec.layout, LayoutSpec::External(_) | LayoutSpec::Virtual(_))
    }

    /// The bytes in the copy's elements.
    pub(super) fn size(&self) -> Result<u64> {
        Ok(self.source.space()?.element_count().saturating_mul(self.spec.datatype.size as u64))
    }

    /// Whether the dataset has, or can come to have, elements in chunks.
    pub(super) fn can_have_chunks(&self) -> bool {
        self.spec.space.rank() > 0 && !self.spec.space.max_shape().contains(&0)
    }

    pub(super) fn apply(&mut self, choice: &Choice) -> Result<()> {
        let wants_filters = choice.filters.as_ref().is_some_and(|filters| !filters.is_empty());
        let chunk = match (&choice.layout, &self.spec.layout) {
            (Some(Storage::Compact), _) => return self.make_unchunked(LayoutSpec::Compact),
            (Some(Storage::Contiguous), _) => return self.make_unchunked(LayoutSpec::Contiguous),
            (Some(Storage::Chunked(shape)), _) => shape.clone(),
            (None, LayoutSpec::Chunked { shape, .. }) => shape.clone(),
            (None, _) if wants_filters => None,
            (None, _) => return Ok(()),
        };
        let space = self.source.space()?;
        let chunk = match chunk {
            Some(present) if choice.layout.is_none() => present,
            _ if !self.can_have_chunks() => {
                return Err(invalid("only an array with elements can have chunks"));
            }
            Some(chunk) => fit(chunk, &space)?,
            None => automatic_chunk_shape(&space, self.spec.datatype.size),
        };
        self.make_chunked(space, chunk, choice.filters.as_deref())
    }

    /// Brings the elements of an external or virtual dataset into the file.
    pub(super) fn make_own(&mut self) -> Result<()> {
        (self.spec.space, self.spec.layout) = (self.source.space()?, LayoutSpec::Automatic);
        self.spec.allocation_time = None;
        Ok(())
    }

    fn make_unchunked(&mut self, layout: LayoutSpec) -> Result<()> {
        let size = self.size()?;
        if matches!(layout, LayoutSpec::Compact) && size > MAX_COMPACT_SIZE {
            return Err(invalid(format!("its {size} bytes are too many for compact storage")));
        }
        self.check_readable()?;
        let space = self.source.space()?;
        let fixed = space.is_growable().then(|| Dataspace::fixed(space.shape()));
        self.spec.space = fixed.transpose().map_err(invalid)?.unwrap_or(space);
        self.spec.codecs.clear();
        self.spec.layout = layout;
        Ok(())
    }

    fn make_chunked(
        &mut self,
        space: Dataspace,
        chunk: Dims,
        stages: Option<&[Stage]>,
    ) -> Result<()> {
        let (old_chunk, unfiltered_edges) = match self.source.layout() {
            Layout::Chunked(layout) => (Some(layout.shape), layout.unfiltered_edges),
            _ => (None, false),
        };
        let same_chunks =
            old_chunk.as_ref() == Some(&chunk) && self.spec.datatype == *self.source.datatype();
        if same_chunks && stages.is_none() {
            return Ok(());
        }
        self.check_readable()?;
        let stages = stages.map_or_else(|| self.present_stages(), |stages| Ok(stages.to_vec()))?;
        let codecs: Vec<_> = stages.iter().map(|stage| stage.codec.clone()).collect();
        let info = ChunkInfo {
            datatype: &self.spec.datatype,
            shape: &chunk,
            fill_value: self.spec.fill.value(),
        };
        let filters = filters::configure(&codecs, &info)?.filters.into_iter().zip(stages);
        let stored = filters.map(|(mut filter, stage)| {
            filter.optional = stage.optional.unwrap_or(filter.optional);
            Codec::Stored(filter)
        });
        self.spec.codecs = stored.collect();
        self.spec.space = space;
        self.spec.layout = LayoutSpec::Chunked { shape: Some(chunk), unfiltered_edges };
        Ok(())
    }

    /// The source's filters, to be set up for other chunks.
    fn present_stages(&self) -> Result<Vec<Stage>> {
        let stages = self.source.filters().filters.iter().map(|filter| {
            filters::check_parameters_portable(filter)?;
            Ok(Stage { codec: Codec::from_filter(filter), optional: Some(filter.optional) })
        });
        stages.collect()
    }

    fn check_readable(&self) -> Result<()> {
        match Pipeline::new(self.source.filters()).check_decodable() {
            Err(error) if self.source.storage_size()? > 0 => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// Whether the copy keeps a filter that rounds, and has it round other chunks than before.
    pub(super) fn rounds_again(&self, choice: &Choice) -> bool {
        let rounds = |filter| {
            matches!(Codec::from_filter(filter), Codec::ScaleOffset(ScaleOffset::Float { .. }))
        };
        let filters = &self.source.filters().filters;
        let is_rechunked = match (&self.spec.layout, self.source.layout()) {
            (LayoutSpec::Chunked { shape, .. }, Layout::Chunked(old)) => *shape != Some(old.shape),
            _ => false,
        };
        choice.filters.is_none() && is_rechunked && filters.iter().any(rounds)
    }
}

/// libhdf5 allows no chunk larger than a dimension can become.
fn fit(chunk: Dims, space: &Dataspace) -> Result<Dims> {
    if chunk.len() != space.rank() {
        return Err(invalid(format!(
            "chunks of {chunk:?} do not suit its shape, {:?}",
            space.shape()
        )));
    }
    Ok(chunk.iter().zip(space.max_shape()).map(|(dim, max)| *dim.min(max)).collect())
}
