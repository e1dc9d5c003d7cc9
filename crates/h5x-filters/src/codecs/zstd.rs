//! Zstandard: one or more frames (RFC 8878). The one parameter is the level, which may be negative.

use zstd::zstd_safe::{self, CCtx, DCtx};

use super::{Coder, Step, parameter, within};
use crate::error::{FilterError, FilterErrorKind, Result};
use crate::scratch::{Buffer, Output, Workspace};

pub(crate) fn parameters(level: i32) -> Result<Vec<u32>> {
    Ok(vec![within("the level", level, zstd::compression_level_range())?.cast_unsigned()])
}

pub(crate) fn level(parameters: &[u32]) -> i32 {
    let level = parameter(parameters, 0, 3).cast_signed();
    level.clamp(zstd_safe::min_c_level(), zstd_safe::max_c_level())
}

pub(crate) struct Zstd {
    level: i32,
}

impl Zstd {
    pub(crate) fn new(parameters: &[u32]) -> Self {
        Self { level: level(parameters) }
    }
}

impl Coder for Zstd {
    fn encode(&self, input: &[u8], out: &mut Buffer, work: &mut Workspace) -> Result<Step> {
        let out = out.room(bound(input.len()))?;
        let len = work.contexts.zstd.compress(input, self.level, out)?;
        len.map(Step::Written).ok_or_else(FilterError::incompressible)
    }

    fn decode(&self, input: &[u8], out: &mut Output<'_>, work: &mut Workspace) -> Result<Step> {
        out.fill(|out| work.contexts.zstd.decompress(input, out)).map(Step::Written)
    }
}

/// The most that `len` bytes can compress to.
pub(crate) fn bound(len: usize) -> usize {
    zstd_safe::compress_bound(len)
}

/// Both calls return the result's length, unless `out` is too short.
#[derive(Default)]
pub(crate) struct Context {
    compressor: Option<CCtx<'static>>,
    decompressor: Option<DCtx<'static>>,
}

impl Context {
    pub(crate) fn compress(
        &mut self,
        input: &[u8],
        level: i32,
        out: &mut [u8],
    ) -> Result<Option<usize>> {
        let result = self.compressor.get_or_insert_default().compress(out, input, level);
        outcome(result, FilterErrorKind::OutOfMemory)
    }

    pub(crate) fn decompress(&mut self, input: &[u8], out: &mut [u8]) -> Result<Option<usize>> {
        let result = self.decompressor.get_or_insert_default().decompress(out, input);
        outcome(result, FilterErrorKind::CorruptData)
    }
}

fn outcome(result: zstd_safe::SafeResult, failure: FilterErrorKind) -> Result<Option<usize>> {
    const OUTPUT_TOO_SHORT: usize =
        (zstd_safe::zstd_sys::ZSTD_ErrorCode::ZSTD_error_dstSize_tooSmall as usize).wrapping_neg();
    match result {
        Ok(len) => Ok(Some(len)),
        Err(OUTPUT_TOO_SHORT) => Ok(None),
        Err(code) => Err(FilterError::new(failure, zstd_safe::get_error_name(code))),
    }
}
