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

pub(crate) struct Bzip2 {
    level: Compression,
}

impl Bzip2 {
    pub(crate) fn new(parameters: &[u32]) -> Self {
        Self { level: Compression::new(level(parameters)) }
    }
}

impl Coder for Bzip2 {
    fn encode(&self, input: &[u8], out: &mut Buffer, _: &mut Workspace) -> Result<Step> {
        super::size_field(input.len())?;
        // The bound that the bzip2 manual guarantees.
        let out = out.room(input.len() + input.len() / 100 + 600)?;
        let mut stream = Compress::new(self.level, 0);
        match stream.compress(input, out, Action::Finish) {
            Ok(Status::StreamEnd) => Ok(Step::Written(stream.total_out() as usize)),
            _ => Err(FilterError::incompressible()),
        }
    }

    fn decode(&self, input: &[u8], out: &mut Output<'_>, _: &mut Workspace) -> Result<Step> {
        let decompress = |out: &mut [u8]| {
            let mut stream = Decompress::new(false);
            let status = stream.decompress(input, out).map_err(FilterError::corrupt)?;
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
