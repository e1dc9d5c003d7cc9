//! Deflate: a zlib stream (RFC 1950 and 1951). The one parameter is the level.

use libdeflater::{CompressionLvl, Compressor, DecompressionError, Decompressor};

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
        work.contexts.deflate.compress(input, self.level, self.planes, out).map(Step::Written)
    }

    fn decode(&self, input: &[u8], out: &mut Output<'_>, work: &mut Workspace) -> Result<Step> {
        out.fill(|out| work.contexts.deflate.decompress(input, out)).map(Step::Written)
    }
}

#[derive(Default)]
pub(crate) struct Context {
    decompressor: Option<Decompressor>,
    compressor: Option<(CompressionLvl, Compressor)>,
}

impl Context {
    /// The result's length, unless `out` is too short.
    pub(crate) fn decompress(&mut self, input: &[u8], out: &mut [u8]) -> Result<Option<usize>> {
        match self.decompressor.get_or_insert_default().zlib_decompress(input, out) {
            Ok(len) => Ok(Some(len)),
            Err(DecompressionError::InsufficientSpace) => Ok(None),
            Err(_) => Err(FilterError::corrupt("the zlib stream is damaged")),
        }
    }

    fn compress(
        &mut self,
        input: &[u8],
        level: u32,
        _planes: usize,
        out: &mut Buffer,
    ) -> Result<usize> {
        let compressor = self.compressor(level);
        let out = out.room(compressor.zlib_compress_bound(input.len()))?;
        compressor.zlib_compress(input, out).map_err(FilterError::declined)
    }

    /// libdeflate's compressor for one of zlib's levels.
    pub(crate) fn compressor(&mut self, level: u32) -> &mut Compressor {
        let level = CompressionLvl::new(level as i32).unwrap_or_default();
        self.compressor.take_if(|(made_for, _)| *made_for != level);
        &mut self.compressor.get_or_insert_with(|| (level, Compressor::new(level))).1
    }
}
