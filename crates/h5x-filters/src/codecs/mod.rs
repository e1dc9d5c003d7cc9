//! The built-in filters. Each module holds one filter's parameters and its stored format.

pub(crate) mod bitshuffle;
pub(crate) mod blosc;
pub(crate) mod bzip2;
pub(crate) mod deflate;
pub(crate) mod fletcher32;
pub(crate) mod lz4;
pub(crate) mod lzf;
pub(crate) mod nbit;
pub(crate) mod scale_offset;
pub(crate) mod shuffle;
pub(crate) mod szip;
pub(crate) mod zstd;

use std::fmt::Display;
use std::ops::RangeInclusive;

use h5x_format::Filter;

use crate::error::{FilterError, Result};
use crate::id;
use crate::scratch::{Buffer, Output, Workspace};

/// Where a filter left its result, and the result's length.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    /// At the start of its output.
    Written(usize),
    /// At the start of its input.
    Kept(usize),
}

/// A filter with its parameters.
pub(crate) trait Coder: Send + Sync {
    fn encode(&self, input: &[u8], out: &mut Buffer, work: &mut Workspace) -> Result<Step>;
    fn decode(&self, input: &[u8], out: &mut Output<'_>, work: &mut Workspace) -> Result<Step>;
}

/// The filter, if it is built in. Its input is `planes` byte planes when a shuffle precedes it.
pub(crate) fn built_in(filter: &Filter, planes: usize) -> Option<Result<Box<dyn Coder>>> {
    fn boxed(coder: impl Coder + 'static) -> Box<dyn Coder> {
        Box::new(coder)
    }

    let parameters = filter.parameters.as_slice();
    Some(match filter.id {
        id::DEFLATE => Ok(boxed(deflate::Deflate::new(parameters, planes))),
        id::SHUFFLE => shuffle::Shuffle::new(filter).map(boxed),
        id::FLETCHER32 => Ok(boxed(fletcher32::Fletcher32)),
        id::SZIP => szip::Szip::new(parameters).map(boxed),
        id::NBIT => nbit::NBit::new(parameters).map(boxed),
        id::SCALE_OFFSET => scale_offset::Packer::new(parameters).map(boxed),
        id::BZIP2 => Ok(boxed(bzip2::Bzip2::new(parameters))),
        id::LZF => Ok(boxed(lzf::Lzf)),
        id::BLOSC => Ok(boxed(blosc::Blosc::new(parameters))),
        id::LZ4 => Ok(boxed(lz4::Lz4::new(parameters))),
        id::BITSHUFFLE => bitshuffle::Bitshuffle::new(parameters).map(boxed),
        id::ZSTD => Ok(boxed(zstd::Zstd::new(parameters))),
        _ => return None,
    })
}

pub(crate) fn is_built_in(id: u16) -> bool {
    built_in(&Filter { id, name: None, optional: true, parameters: Vec::new() }, 1).is_some()
}

/// Checks a parameter against its range.
fn within<T: PartialOrd + Display>(name: &str, value: T, range: RangeInclusive<T>) -> Result<T> {
    if range.contains(&value) {
        return Ok(value);
    }
    let (low, high) = range.into_inner();
    Err(FilterError::parameters(format_args!("{name} must be {low} to {high}, not {value}")))
}

/// The stored parameter at `index`, or `default` if the writer left it out.
fn parameter(parameters: &[u32], index: usize, default: u32) -> u32 {
    parameters.get(index).copied().unwrap_or(default)
}

/// A size as the 32 bits that a filter stores it in.
pub(crate) fn size_field(size: impl TryInto<u32>) -> Result<u32> {
    size.try_into().map_err(|_| FilterError::parameters("the chunk is too large for this filter"))
}

/// Checks that a block decoded to the length that its container announced.
fn expect_len(actual: Option<usize>, expected: usize) -> Result<()> {
    if actual == Some(expected) {
        return Ok(());
    }
    Err(FilterError::corrupt(format_args!("a block does not decode to its {expected} bytes")))
}

/// Checks that a filter that works on the dataset's elements was given exactly those.
fn expect_elements(input: &[u8], count: usize, size: usize) -> Result<()> {
    if count.checked_mul(size) == Some(input.len()) {
        return Ok(());
    }
    Err(FilterError::declined(format_args!("the data is not {count} elements of {size} bytes")))
}
