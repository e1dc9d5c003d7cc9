//! Deflate: a zlib stream (RFC 1950 and 1951). The one parameter is the level.
//!
//! libdeflate inflates. The [`encoder`] is our own, for two reasons. It skips the search for
//! matches on those parts of a chunk where that gains nothing, which no library can do within one
//! stream; and where it does search, its results stay close to zlib's at the same level, while
//! libdeflate's are up to twice the size on plain arrays of numbers.

mod block;
mod encoder;
mod huffman;
mod matcher;
mod plan;
mod runs;
mod token;
mod words;

use std::ops::Range;

use libdeflater::{DecompressionError, Decompressor};

use super::{Coder, Step, parameter, within};
use crate::error::{FilterError, Result};
use crate::scratch::{Buffer, Output, Workspace};

pub(crate) fn parameters(level: u32) -> Result<Vec<u32>> {
    Ok(vec![within("the level", level, 0..=9)?])
}

pub(crate) fn level(parameters: &[u32]) -> u32 {
    parameter(parameters, 0, 6).min(9)
}

pub(crate) struct Deflate {
    level: u32,
    planes: usize,
}

impl Deflate {
    pub(crate) fn new(parameters: &[u32], planes: usize) -> Self {
        Self { level: level(parameters), planes }
    }
}

impl Coder for Deflate {
    fn encode(&self, input: &[u8], out: &mut Buffer, work: &mut Workspace) -> Result<Step> {
        let out = out.room(encoder::bound(input.len()))?;
        let len = work.contexts.deflate.compress(input, self.level, self.planes, out);
        len.map(Step::Written).ok_or_else(FilterError::incompressible)
    }

    fn decode(&self, input: &[u8], out: &mut Output<'_>, work: &mut Workspace) -> Result<Step> {
        out.fill(|out| work.contexts.deflate.decompress(input, out)).map(Step::Written)
    }
}

/// Both calls return the result's length, unless `out` is too short.
#[derive(Default)]
pub(crate) struct Context {
    decompressor: Option<Decompressor>,
    planner: Option<plan::Planner>,
}

impl Context {
    /// Compresses an input that consists of `planes` equally long byte planes.
    pub(crate) fn compress(
        &mut self,
        input: &[u8],
        level: u32,
        planes: usize,
        out: &mut [u8],
    ) -> Option<usize> {
        encoder::compress(self.planner.get_or_insert_default(), input, (level, planes), out)
    }

    pub(crate) fn decompress(&mut self, input: &[u8], out: &mut [u8]) -> Result<Option<usize>> {
        match self.decompressor.get_or_insert_default().zlib_decompress(input, out) {
            Ok(len) => Ok(Some(len)),
            Err(DecompressionError::InsufficientSpace) => Ok(None),
            Err(_) => Err(FilterError::corrupt("the zlib stream is damaged")),
        }
    }
}

/// Divides a range into `count` nearly equal parts.
fn parts(range: Range<usize>, count: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    let (start, end, len) = (range.start, range.end, range.len() / count.max(1));
    (1..=count).map(move |n| start + (n - 1) * len..if n == count { end } else { start + n * len })
}
