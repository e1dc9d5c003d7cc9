//! Passes a chunk through a plugin's filter.

use std::ffi::{c_uint, c_void};
use std::{ptr, slice};

use h5x_format::Filter;

use super::{Direction, exclusively, function, is_skipped_if_missing};
use crate::codecs::{Coder, Step};
use crate::error::{FilterError, Result};
use crate::scratch::{Buffer, Output, Workspace};

const FLAG_OPTIONAL: c_uint = 0x001;
const FLAG_REVERSE: c_uint = 0x100;

/// Bytes from the C allocator, because a plugin may free and replace them.
struct CBuffer {
    start: *mut c_void,
    len: usize,
}

impl CBuffer {
    fn copy_of(bytes: &[u8]) -> Result<Self> {
        // SAFETY: `malloc` has no preconditions.
        let start = unsafe { libc::malloc(bytes.len().max(1)) };
        if start.is_null() {
            return Err(FilterError::out_of_memory(bytes.len()));
        }
        // SAFETY: the new allocation is at least as long as `bytes`.
        unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), start.cast(), bytes.len()) };
        Ok(Self { start, len: bytes.len() })
    }

    fn bytes(&self) -> &[u8] {
        // SAFETY: `start` holds `len` bytes: ours, or those that the plugin said it returned.
        unsafe { slice::from_raw_parts(self.start.cast(), self.len) }
    }
}

impl Drop for CBuffer {
    fn drop(&mut self) {
        // SAFETY: `start` is null or from the C allocator, and nothing else owns it.
        unsafe { libc::free(self.start) };
    }
}

/// A filter that is looked for among the plugins when it is used.
pub(crate) struct Plugin(Filter);

impl Plugin {
    pub(crate) fn new(filter: &Filter) -> Self {
        Self(filter.clone())
    }

    /// The plugin's result, unless it failed.
    fn call(&self, direction: Direction, input: &[u8]) -> Result<Option<CBuffer>> {
        let Filter { id, optional, ref parameters, .. } = self.0;
        let filter = match function(id, direction) {
            Err(_) if is_skipped_if_missing(&self.0, direction) => return Ok(None),
            found => found?,
        };
        let flags = if optional { FLAG_OPTIONAL } else { 0 }
            | if direction == Direction::Decode { FLAG_REVERSE } else { 0 };
        let values = if parameters.is_empty() { ptr::null() } else { parameters.as_ptr() };
        let mut buffer = CBuffer::copy_of(input)?;
        // Some plugins leave this stale, so only their return value counts.
        let mut capacity = input.len();

        // SAFETY: the arguments are as the plugin interface defines them.
        buffer.len = exclusively(|| unsafe {
            filter(flags, parameters.len(), values, input.len(), &mut capacity, &mut buffer.start)
        });
        let succeeded = (1..=isize::MAX as usize).contains(&buffer.len) && !buffer.start.is_null();
        Ok(succeeded.then_some(buffer))
    }
}

impl Coder for Plugin {
    fn encode(&self, input: &[u8], out: &mut Buffer, _: &mut Workspace) -> Result<Step> {
        let result = self.call(Direction::Encode, input)?;
        let result = result.ok_or_else(|| FilterError::declined("its plugin failed to encode"))?;
        out.room(result.len)?.copy_from_slice(result.bytes());
        Ok(Step::Written(result.len))
    }

    fn decode(&self, input: &[u8], out: &mut Output<'_>, _: &mut Workspace) -> Result<Step> {
        let result = self.call(Direction::Decode, input)?;
        let result = result.ok_or_else(|| FilterError::corrupt("its plugin failed to decode"))?;
        out.room(result.len as u64)?.copy_from_slice(result.bytes());
        Ok(Step::Written(result.len))
    }
}
