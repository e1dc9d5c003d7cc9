//! A decoded chunk that may still be shuffled.

use crate::transpose::{Shuffled, Unshuffle};

/// A decoded chunk. If it was shuffled, only the parts that are copied out are unshuffled.
#[derive(Clone, Copy, Debug)]
pub struct Decoded<'a> {
    shuffled: Shuffled<'a>,
    unshuffle: Unshuffle,
}

impl<'a> Decoded<'a> {
    pub(crate) fn new(bytes: &'a [u8], element_size: usize) -> Self {
        let shuffled = Shuffled::new(bytes, element_size);
        Self { shuffled, unshuffle: shuffled.kernel() }
    }

    /// Wraps bytes that need no unshuffling, so that one code path can serve both kinds.
    pub fn plain(bytes: &'a [u8]) -> Self {
        Self::new(bytes, 1)
    }

    /// The chunk's size in bytes.
    pub fn len(&self) -> usize {
        self.shuffled.bytes.len()
    }

    /// Whether the chunk has no bytes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The chunk's bytes, unless they are still shuffled.
    #[inline]
    pub fn as_plain(&self) -> Option<&'a [u8]> {
        self.shuffled.is_plain().then_some(self.shuffled.bytes)
    }

    /// Fills `out` with the chunk's bytes from `byte_offset` on.
    ///
    /// # Panics
    /// The range passes the end of the chunk.
    #[inline]
    pub fn copy_to(&self, byte_offset: usize, out: &mut [u8]) {
        (self.unshuffle)(&self.shuffled, byte_offset, out);
    }
}
