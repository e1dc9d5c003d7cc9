//! Runs a dataset's filters over one chunk.

mod forgiving;

use std::{fmt, mem};

use h5x_format::{Filter, FilterPipeline, MAX_FILTERS};

use crate::codecs::{self, Coder, Step, shuffle};
use crate::decoded::Decoded;
use crate::error::{FilterError, FilterErrorKind, Result};
use crate::plugin::{self, Direction, Plugin};
use crate::scratch::{Buffer, Output, Scratch};

/// Whether the filter is built in, or a plugin supplies it.
pub fn is_available(id: u16) -> bool {
    plugin::is_built_in(id) || plugin::find(id).is_ok_and(|filter| filter.can_decode)
}

/// A dataset's filters, ready to encode and decode its chunks on any thread.
#[derive(Default)]
pub struct Pipeline {
    stages: Vec<Stage>,
}

struct Stage {
    filter: Filter,
    /// Bad parameters matter only to chunks that do not skip the filter.
    coder: Result<Box<dyn Coder>>,
    /// The element size, if this filter is a shuffle.
    shuffled_size: Option<usize>,
    is_plugin: bool,
}

impl Stage {
    fn run<T>(&self, call: impl FnOnce(&dyn Coder) -> Result<T>) -> Result<T> {
        let coder = self.coder.as_deref().map_err(Clone::clone);
        coder.and_then(call).map_err(|error| error.in_filter(&self.filter))
    }
}

/// The data on its way through the filters.
#[derive(Clone, Copy)]
enum Data<'a> {
    /// Still the caller's bytes.
    Input(&'a [u8]),
    /// This many bytes in the scratch's front buffer.
    Front(usize),
}

impl<'a> Data<'a> {
    fn bytes(self, front: &'a Buffer) -> &'a [u8] {
        match self {
            Self::Input(bytes) => bytes,
            Self::Front(len) => front.filled(len),
        }
    }

    fn after(self, step: Step, scratch: &mut Scratch) -> Self {
        match (step, self) {
            (Step::Kept(len), Self::Input(bytes)) => Self::Input(&bytes[..len]),
            (Step::Kept(len), Self::Front(_)) => Self::Front(len),
            (Step::Written(len), _) => {
                mem::swap(&mut scratch.front, &mut scratch.back);
                Self::Front(len)
            }
        }
    }
}

impl Pipeline {
    /// Prepares the filters of a stored message. One that is missing is an error only on use.
    pub fn new(message: &FilterPipeline) -> Self {
        let mut stages: Vec<Stage> = Vec::with_capacity(message.filters.len());
        for filter in &message.filters {
            let planes = stages.last().and_then(|stage| stage.shuffled_size).unwrap_or(1);
            let own = codecs::built_in(filter, planes).filter(|_| plugin::is_built_in(filter.id));
            let is_plugin = own.is_none();
            let coder = if stages.len() < MAX_FILTERS {
                own.unwrap_or_else(|| Ok(Box::new(Plugin::new(filter))))
            } else {
                Err(FilterError::parameters("a pipeline holds at most 32 filters"))
            };
            let shuffled_size = shuffle::element_size(filter);
            stages.push(Stage { filter: filter.clone(), coder, shuffled_size, is_plugin });
        }
        Self { stages }
    }

    /// Whether there are no filters.
    pub fn is_empty(&self) -> bool {
        self.stages.is_empty()
    }

    /// Whether a filter is not built in. Such a one runs on one thread at a time, and may expect
    /// that of the program's call.
    pub fn has_plugins(&self) -> bool {
        self.stages.iter().any(|stage| stage.is_plugin)
    }

    /// Checks that there is a decoder for each filter.
    ///
    /// Chunks that skip a missing filter can be read although this fails.
    ///
    /// # Errors
    /// [`MissingFilter`](FilterErrorKind::MissingFilter) names the first that has none.
    pub fn check_decodable(&self) -> Result<()> {
        self.check(Direction::Decode)
    }

    /// Checks that there is an encoder for each filter.
    ///
    /// # Errors
    /// [`MissingFilter`](FilterErrorKind::MissingFilter) names the first that has none.
    pub fn check_encodable(&self) -> Result<()> {
        self.check(Direction::Encode)
    }

    fn check(&self, direction: Direction) -> Result<()> {
        let mut plugins = self.stages.iter().filter(|stage| stage.is_plugin);
        plugins.try_for_each(|stage| plugin::check(&stage.filter, direction))
    }

    /// Decodes a chunk of `size` bytes, leaving a final unshuffle to [`Decoded::copy_to`].
    ///
    /// Filters whose bits are set in `filter_mask` are skipped.
    ///
    /// # Errors
    /// A filter is missing or fails, or the result is not exactly `size` bytes.
    pub fn decode<'a>(
        &self,
        stored: &'a [u8],
        filter_mask: u32,
        size: usize,
        scratch: &'a mut Scratch,
    ) -> Result<Decoded<'a>> {
        let mut stages = self.applied(filter_mask).peekable();
        let final_shuffle = stages.next_if(|stage| stage.shuffled_size.is_some());
        let element_size = final_shuffle.and_then(|stage| stage.shuffled_size).unwrap_or(1);
        let bytes = undo(stages, stored, size, scratch)?.bytes(&scratch.front);
        check_size(bytes.len(), size)?;
        Ok(Decoded::new(bytes, element_size))
    }

    /// Decodes a chunk of `out.len()` bytes. The last filter writes straight into `out`.
    ///
    /// # Errors
    /// As for [`decode`](Self::decode). The content of `out` is then unspecified.
    pub fn decode_into(
        &self,
        stored: &[u8],
        filter_mask: u32,
        out: &mut [u8],
        scratch: &mut Scratch,
    ) -> Result<()> {
        let mut stages = self.applied(filter_mask);
        let last = stages.next();
        let input = undo(stages, stored, out.len(), scratch)?.bytes(&scratch.front);
        let step = last.map_or(Ok(Step::Kept(input.len())), |stage| {
            stage.run(|coder| coder.decode(input, &mut Output::Chunk(out), &mut scratch.workspace))
        })?;
        let (Step::Kept(len) | Step::Written(len)) = step;
        check_size(len, out.len())?;
        if let Step::Kept(len) = step {
            out.copy_from_slice(&input[..len]);
        }
        Ok(())
    }

    /// Replaces the content of `out` with the encoded chunk, and returns its filter mask.
    ///
    /// An optional filter that cannot encode the chunk is skipped, and its bit is set in the
    /// mask. With built-in filters the result depends on nothing but the chunk and the pipeline.
    ///
    /// # Errors
    /// A filter is missing, or a mandatory one fails.
    pub fn encode(&self, chunk: &[u8], scratch: &mut Scratch, out: &mut Vec<u8>) -> Result<u32> {
        use FilterErrorKind::{BadParameters, Declined};

        let mut data = Data::Input(chunk);
        let mut filter_mask = 0;
        for (index, stage) in self.stages.iter().enumerate() {
            let input = data.bytes(&scratch.front);
            match stage.run(|coder| coder.encode(input, &mut scratch.back, &mut scratch.workspace))
            {
                Ok(step) => data = data.after(step, scratch),
                Err(error) => {
                    let skippable = stage.filter.optional && index < MAX_FILTERS;
                    if !(skippable && matches!(error.kind(), Declined | BadParameters)) {
                        return Err(error);
                    }
                    filter_mask |= 1 << index;
                }
            }
        }
        out.clear();
        out.extend_from_slice(data.bytes(&scratch.front));
        Ok(filter_mask)
    }

    /// The filters that a chunk went through, first to last.
    fn applied(&self, filter_mask: u32) -> impl DoubleEndedIterator<Item = &Stage> {
        let skipped = move |index| index < MAX_FILTERS && filter_mask >> index & 1 == 1;
        let stages = self.stages.iter().enumerate();
        stages.filter_map(move |(index, stage)| (!skipped(index)).then_some(stage))
    }
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.stages.iter().map(|stage| &stage.filter)).finish()
    }
}

/// Undoes `stages`, last to first.
fn undo<'a, 's>(
    stages: impl DoubleEndedIterator<Item = &'s Stage>,
    stored: &'a [u8],
    chunk_size: usize,
    scratch: &mut Scratch,
) -> Result<Data<'a>> {
    let mut data = Data::Input(stored);
    for stage in stages.rev() {
        let input = data.bytes(&scratch.front);
        let mut output = Output::Intermediate { buffer: &mut scratch.back, chunk_size };
        let step = stage.run(|coder| coder.decode(input, &mut output, &mut scratch.workspace))?;
        data = data.after(step, scratch);
    }
    Ok(data)
}

fn check_size(actual: usize, expected: usize) -> Result<()> {
    if actual == expected {
        return Ok(());
    }
    Err(FilterError::corrupt(format_args!(
        "the chunk has {actual} bytes once unfiltered, and should have {expected}"
    )))
}
