//! bzip2: one stream. The one parameter is the level, a block size in units of 100 kB.

use bzip2::{Action, Compress, Compression, Decompress, Status};

use super::{Coder, Step, parameter, within};
use crate::error::{FilterError, Result};
use crate::scratch::{Buffer, Output, Workspace};

pub(crate) fn parameters(level: u32) -> Result<Vec<u32>> {
    Ok(vec![within("the level", level, 1..=9)?])
}

pub(crate) fn level(parameters: &[u32]) -> u32 {
    parameter(parameters, 0, 9).clamp(1, 9)
}

/// The smallest level whose block holds `len` bytes, which the first stage can grow by a quarter.
///
/// The work area is cleared for each stream, and at level 9 that takes longer than a small chunk.
fn level_for(len: usize) -> u8 {
    (len + len / 4 + 64).div_ceil(100_000).min(9) as u8
}

pub(crate) struct Bzip2 {
    level: u8,
}

impl Bzip2 {
    pub(crate) fn new(parameters: &[u32]) -> Self {
        Self { level: level(parameters) as u8 }
    }
}

impl Coder for Bzip2 {
    fn encode(&self, input: &[u8], out: &mut Buffer, _: &mut Workspace) -> Result<Step> {
        super::size_field(input.len())?;
        // The bound that the bzip2 manual guarantees.
        let out = out.room(input.len() + input.len() / 100 + 600)?;
        let level = Compression::new(self.level.min(level_for(input.len())).into());
        let mut stream = Compress::new(level, 0);
        let Ok(Status::StreamEnd) = stream.compress(input, out, Action::Finish) else {
            return Err(FilterError::incompressible());
        };
        out[3] = b'0' + self.level;
        Ok(Step::Written(stream.total_out() as usize))
    }

    fn decode(&self, input: &[u8], out: &mut Output<'_>, _: &mut Workspace) -> Result<Step> {
        let (&[b, z, h, level], blocks) =
            input.split_first_chunk().ok_or_else(FilterError::truncated)?;
        let mut has_more_room = matches!(out, Output::Intermediate { .. });
        let decompress = |out: &mut [u8]| {
            let mut stream = Decompress::new(false);
            let needed = level.min(b'0' + level_for(out.len()));
            stream.decompress(&[b, z, h, needed], out).map_err(FilterError::corrupt)?;
            let status = match stream.decompress(blocks, out) {
                // A block may only be too large for this room.
                Err(_) if needed < level && std::mem::take(&mut has_more_room) => return Ok(None),
                status => status.map_err(FilterError::corrupt)?,
            };
            let len = stream.total_out() as usize;
            match status {
                Status::StreamEnd => Ok(Some(len)),
                _ if len == out.len() => Ok(None),
                _ => Err(FilterError::truncated()),
            }
        };
        out.fill(decompress).map(Step::Written)
    }
}
