//! The HDF5 filter pipeline: built-in codecs and plugin loading.
//!
//! [`configure`] turns the [`Codec`]s that a user asks for into the message that a dataset
//! stores. A [`Pipeline`] made from that message encodes and decodes chunks, on any number of
//! threads, each with a [`Scratch`] of its own.
//!
//! ```
//! use h5x_filters::{Pipeline, Scratch, id};
//! use h5x_format::{Filter, FilterPipeline};
//!
//! let filter = |id, value| Filter { id, name: None, optional: true, parameters: vec![value] };
//! let filters = vec![filter(id::SHUFFLE, 4), filter(id::DEFLATE, 6)];
//! let pipeline = Pipeline::new(&FilterPipeline { filters });
//!
//! let chunk: Vec<u8> = (0..1000u32).flat_map(u32::to_le_bytes).collect();
//! let (mut scratch, mut stored) = (Scratch::default(), Vec::new());
//! let mask = pipeline.encode(&chunk, &mut scratch, &mut stored)?;
//!
//! let mut element = [0; 4];
//! pipeline.decode(&stored, mask, chunk.len(), &mut scratch)?.copy_to(4 * 700, &mut element);
//! assert_eq!(u32::from_le_bytes(element), 700);
//! # Ok::<(), h5x_filters::FilterError>(())
//! ```

mod bits;
mod codec;
mod codecs;
mod configure;
mod decoded;
mod error;
pub mod id;
mod lenience;
mod pipeline;
pub mod plugin;
mod scratch;
mod transpose;

pub use codec::{
    BitshuffleCompressor, BloscCompressor, BloscShuffle, Codec, ScaleOffset, SzipCoding,
};
pub use configure::{ChunkInfo, adapt, configure, stored_name};
pub use decoded::Decoded;
pub use error::{FilterError, FilterErrorKind};
pub use lenience::encode_as_libhdf5;
pub use pipeline::{Pipeline, is_available};
pub use plugin::check_parameters_portable;
pub use scratch::Scratch;
