//! Decodes chunks on which a filter fails.

use super::{Data, Pipeline};
use crate::codecs::Step;
use crate::error::Result;
use crate::id;
use crate::scratch::{Output, Scratch};

impl Pipeline {
    /// Like [`decode_into`](Self::decode_into), but passes over a filter that fails if `goes_on`
    /// says so, given the filter's number and input. The result is cut or padded to fit `out`.
    ///
    /// # Errors
    /// A filter fails, and `goes_on` refuses.
    pub fn decode_forgiving(
        &self,
        stored: &[u8],
        filter_mask: u32,
        out: &mut [u8],
        scratch: &mut Scratch,
        goes_on: &dyn Fn(u16, &[u8]) -> bool,
    ) -> Result<()> {
        let (mut data, mut forgiven) = (Data::Input(stored), false);
        for stage in self.applied(filter_mask).rev() {
            let input = data.bytes(&scratch.front);
            let output =
                &mut Output::Intermediate { buffer: &mut scratch.back, chunk_size: out.len() };
            let step = match stage.run(|coder| coder.decode(input, output, &mut scratch.workspace))
            {
                Err(_) if goes_on(stage.filter.id, input) => {
                    forgiven = true;
                    let checksum = if stage.filter.id == id::FLETCHER32 { 4 } else { 0 };
                    Step::Kept(input.len().saturating_sub(checksum))
                }
                step => step?,
            };
            data = data.after(step, scratch);
        }
        let bytes = data.bytes(&scratch.front);
        if !forgiven {
            super::check_size(bytes.len(), out.len())?;
        }
        let (filled, rest) = out.split_at_mut(bytes.len().min(out.len()));
        filled.copy_from_slice(&bytes[..filled.len()]);
        rest.fill(0);
        Ok(())
    }
}
