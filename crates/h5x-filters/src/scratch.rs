//! Memory that outlives a chunk.

use std::fmt;

use crate::codecs::{deflate, lzf, zstd};
use crate::error::{FilterError, Result};

/// Buffers and codec state for one thread, kept from chunk to chunk.
///
/// A new one holds no memory. It can serve any pipeline, and never affects a result.
#[derive(Default)]
pub struct Scratch {
    /// The result of the latest filter.
    pub(crate) front: Buffer,
    /// Where the next filter writes.
    pub(crate) back: Buffer,
    pub(crate) workspace: Workspace,
}

impl fmt::Debug for Scratch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scratch").finish_non_exhaustive()
    }
}

/// What a filter may use while it runs.
#[derive(Default)]
pub(crate) struct Workspace {
    /// Data between a filter's own transposition and its compression.
    pub(crate) transposed: Buffer,
    /// Data between the two halves of a bit transposition.
    pub(crate) planes: Buffer,
    pub(crate) contexts: Contexts,
}

/// The compressors' state, each made on first use.
#[derive(Default)]
pub(crate) struct Contexts {
    pub(crate) deflate: deflate::Context,
    pub(crate) lzf: lzf::Context,
    pub(crate) zstd: zstd::Context,
}

/// Bytes that only grow, so that reuse needs no zeroing.
#[derive(Default)]
pub(crate) struct Buffer(Box<[u8]>);

impl Buffer {
    /// `len` bytes of unspecified value. Growing loses the content.
    pub(crate) fn room(&mut self, len: usize) -> Result<&mut [u8]> {
        if len > self.0.len() {
            self.0 = Box::default();
            // Untouched zeroed pages cost nothing, so a size that a file merely claims is harmless.
            self.0 = bytemuck::try_zeroed_slice_box(len)
                .map_err(|()| FilterError::out_of_memory(len))?;
        }
        Ok(&mut self.0[..len])
    }

    /// The start of what was last written to [`room`](Self::room).
    pub(crate) fn filled(&self, len: usize) -> &[u8] {
        &self.0[..len]
    }
}

/// Where a decoder writes. It bounds what the stored bytes can make us produce.
pub(crate) enum Output<'a> {
    /// The last filter's, which is as long as the chunk.
    Chunk(&'a mut [u8]),
    /// That of an earlier filter, whose length only the stored bytes tell.
    Intermediate { buffer: &'a mut Buffer, chunk_size: usize },
}

impl Output<'_> {
    /// What filters may add to a chunk, beyond doubling it.
    const MAX_OVERHEAD: usize = 1 << 20;
    /// Covers a checksum or a small header.
    const USUAL_OVERHEAD: usize = 64;

    fn limit(&self) -> usize {
        match self {
            Self::Chunk(chunk) => chunk.len(),
            Self::Intermediate { chunk_size, .. } => {
                chunk_size.saturating_mul(2).saturating_add(Self::MAX_OVERHEAD)
            }
        }
    }

    fn too_long(&self) -> FilterError {
        FilterError::corrupt(format_args!("the data decodes to more than {} bytes", self.limit()))
    }

    /// Room for a result whose length is known.
    pub(crate) fn room(&mut self, len: u64) -> Result<&mut [u8]> {
        let allowed = usize::try_from(len).ok().filter(|&len| len <= self.limit());
        let len = allowed.ok_or_else(|| self.too_long())?;
        match self {
            Self::Chunk(chunk) => Ok(&mut chunk[..len]),
            Self::Intermediate { buffer, .. } => buffer.room(len),
        }
    }

    /// Offers `decode` ever more room, until it returns the length of its result.
    pub(crate) fn fill(
        &mut self,
        mut decode: impl FnMut(&mut [u8]) -> Result<Option<usize>>,
    ) -> Result<usize> {
        let limit = self.limit();
        let usual = match self {
            Self::Chunk(_) => limit,
            Self::Intermediate { chunk_size, .. } => {
                chunk_size.saturating_add(Self::USUAL_OVERHEAD)
            }
        };
        if let Some(len) = decode(self.room(usual as u64)?)? {
            return Ok(len);
        }
        let retried = if usual < limit { decode(self.room(limit as u64)?)? } else { None };
        retried.ok_or_else(|| self.too_long())
    }
}
