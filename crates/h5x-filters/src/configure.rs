//! From what a user asks for to the message that a dataset stores.

use h5x_format::{Class, Datatype, Filter, FilterPipeline, MAX_FILTERS};

use crate::codec::{Codec, ScaleOffset};
use crate::codecs::{
    self, bitshuffle, blosc, bzip2, deflate, lz4, lzf, nbit, scale_offset, szip, zstd,
};
use crate::error::{FilterError, Result};
use crate::id;

/// What filters need to know about a dataset's chunks.
#[derive(Clone, Copy, Debug)]
pub struct ChunkInfo<'a> {
    /// The elements' type, as the file stores it. For a variable-length type, filters see only
    /// the heap addresses, not the data.
    pub datatype: &'a Datatype,
    /// A chunk's dimensions, in elements.
    pub shape: &'a [u64],
    /// One element of that type; `None` means zeros.
    pub fill_value: Option<&'a [u8]>,
}

impl ChunkInfo<'_> {
    pub(crate) fn element_count(&self) -> u64 {
        h5x_format::checked_product(self.shape).unwrap_or(u64::MAX)
    }

    fn size(&self) -> u64 {
        self.element_count().saturating_mul(self.datatype.size as u64)
    }
}

/// The pipeline that applies `codecs` in order, with the parameters, names and flags that libhdf5
/// and the usual plugins would store.
///
/// # Errors
/// An option is out of range, or a filter does not suit the datatype, the chunk or its place in
/// the pipeline.
pub fn configure(codecs: &[Codec], chunk: &ChunkInfo<'_>) -> Result<FilterPipeline> {
    if codecs.len() > MAX_FILTERS {
        return Err(FilterError::parameters("a pipeline holds at most 32 filters"));
    }
    let filter = |(position, codec): (usize, &Codec)| {
        let id = codec.id();
        let mut filter = match codec {
            Codec::Stored(filter) => filter.clone(),
            _ => Filter {
                id,
                name: stored_name(id).map(Vec::from),
                optional: id != id::FLETCHER32,
                parameters: Vec::new(),
            },
        };
        let parameters = parameters_at(position, codec, chunk);
        filter.parameters = parameters.map_err(|error| error.in_filter(&filter))?;
        Ok(filter)
    };
    Ok(FilterPipeline { filters: codecs.iter().enumerate().map(filter).collect::<Result<_>>()? })
}

/// The parameters to store for a built-in `filter` at `position` in its pipeline, made from those
/// that a C program gives, as the `set_local` function of libhdf5 or the usual plugin would.
///
/// # Errors
/// As for [`configure`].
pub fn adapt(filter: &Filter, position: usize, chunk: &ChunkInfo<'_>) -> Result<Vec<u32>> {
    let mut given = filter.clone();
    let own = &filter.parameters;
    // A program gives bitshuffle at most three options, which are stored after three more.
    let is_shifted = filter.id == id::BITSHUFFLE && own.len() <= 3;
    if is_shifted {
        given.parameters.splice(..0, [0; 3]);
    }
    let adapted = parameters_at(position, &Codec::from_filter(&given), chunk);
    let mut adapted = adapted.map_err(|error| error.in_filter(filter))?;
    // What follows the values that depend on the dataset stays as it was given.
    let computed = match filter.id {
        id::BZIP2 | id::LZ4 | id::ZSTD => 0,
        id::LZF | id::BITSHUFFLE => 3,
        id::BLOSC => 4,
        _ => return Ok(adapted),
    };
    adapted.truncate(computed);
    adapted.extend(given.parameters.iter().skip(computed));
    Ok(adapted)
}

fn parameters_at(position: usize, codec: &Codec, chunk: &ChunkInfo<'_>) -> Result<Vec<u32>> {
    let parameters = parameters(codec, chunk)?;
    if position > 0 && drops_bits(codec, &parameters) {
        return Err(FilterError::parameters(
            "it must come first, because it would destroy another filter's output",
        ));
    }
    Ok(parameters)
}

fn parameters(codec: &Codec, chunk: &ChunkInfo<'_>) -> Result<Vec<u32>> {
    let size_of = |datatype: &Datatype| codecs::size_field(datatype.size);
    match *codec {
        Codec::Deflate { level } => deflate::parameters(level),
        Codec::Shuffle => Ok(vec![size_of(chunk.datatype)?]),
        Codec::Fletcher32 => Ok(Vec::new()),
        Codec::Szip { coding, pixels_per_block } => {
            szip::parameters(coding, pixels_per_block, chunk)
        }
        Codec::NBit => nbit::parameters(chunk),
        Codec::ScaleOffset(options) => scale_offset::parameters(options, chunk),
        Codec::Lzf => lzf::parameters(chunk.size()),
        Codec::Lz4 { block_size } => lz4::parameters(block_size),
        Codec::Zstd { level } => zstd::parameters(level),
        Codec::Bzip2 { level } => bzip2::parameters(level),
        Codec::Bitshuffle { block_size, compressor } => {
            bitshuffle::parameters(block_size, compressor, size_of(chunk.datatype)?)
        }
        Codec::Blosc { compressor, level, shuffle } => {
            let shuffled = match &chunk.datatype.class {
                Class::Array(array) => &array.base,
                _ => chunk.datatype,
            };
            let options = blosc::Options { compressor, level, shuffle };
            options.parameters(size_of(shuffled)?, chunk.size())
        }
        Codec::Stored(ref filter) if filter.parameters.len() > u16::MAX.into() => {
            Err(FilterError::parameters("a filter has at most 65535 parameters"))
        }
        Codec::Stored(ref filter) => Ok(filter.parameters.clone()),
    }
}

/// Whether the filter keeps its input only if that consists of the dataset's elements.
fn drops_bits(codec: &Codec, parameters: &[u32]) -> bool {
    match codec {
        Codec::ScaleOffset(options) => matches!(options, ScaleOffset::Float { .. }),
        Codec::NBit => !nbit::keeps_all(parameters),
        _ => false,
    }
}

/// The name under which the filter registers with libhdf5, which copies it into files.
pub fn stored_name(id: u16) -> Option<&'static str> {
    match id {
        id::LZ4 => Some("HDF5 lz4 filter; see http://www.hdfgroup.org/services/contributions.html"),
        id::BITSHUFFLE => Some("bitshuffle; see https://github.com/kiyo-masui/bitshuffle"),
        id::ZSTD => Some("Zstandard compression: http://www.zstd.net"),
        _ => id::name(id),
    }
}
