//! Strings, sequences and references in a client's memory.

use std::ffi::CStr;
use std::{ptr, slice};

use h5x_core::format::{Class, Datatype, Reference, ReferenceKind};
use h5x_core::{ErrorKind, HeapSink, HeapSource};

use super::types::{Callback, H5MM_allocate_t, H5MM_free_t};
use crate::file::Opening;
use crate::prelude::*;
use crate::reference;

type EngineResult<T> = h5x_core::Result<T>;

#[inline]
fn pointer_in(field: &[u8]) -> *mut u8 {
    bytemuck::pod_read_unaligned::<usize>(field) as *mut u8
}

/// The length and start of an [`hvl_t`], unless it has no elements.
#[inline]
fn sequence_in(field: &[u8]) -> Option<(usize, *mut u8)> {
    let [length, start]: [usize; 2] = bytemuck::pod_read_unaligned(field);
    (length > 0 && start != 0).then_some((length, start as *mut u8))
}

#[cold]
fn refusal(message: &str) -> h5x_core::Error {
    h5x_core::Error::new(ErrorKind::Conversion, message)
}

fn file_of(opening: Option<&Arc<Opening>>) -> EngineResult<&Arc<Opening>> {
    opening.ok_or_else(|| refusal("a reference changes its kind only in a read or write"))
}

/// Follows the pointers in a client's elements, which the call's contract says are good.
pub(super) struct Content<'a>(pub Option<&'a Arc<Opening>>);

impl HeapSource for Content<'_> {
    #[inline]
    fn string(&mut self, field: &[u8]) -> EngineResult<Option<&[u8]>> {
        let text = pointer_in(field);
        // SAFETY: the call's contract.
        Ok((!text.is_null()).then(|| unsafe { CStr::from_ptr(text.cast()) }.to_bytes()))
    }

    #[inline]
    fn sequence(&mut self, field: &[u8], element_size: usize) -> EngineResult<Option<&[u8]>> {
        let Some((length, start)) = sequence_in(field) else { return Ok(None) };
        let size = length.checked_mul(element_size).filter(|&size| isize::try_from(size).is_ok());
        let size = size.ok_or_else(|| refusal("a sequence is longer than any memory"))?;
        // SAFETY: the call's contract.
        Ok(Some(unsafe { slice::from_raw_parts(start, size) }))
    }

    fn reference(&mut self, field: &[u8], kind: ReferenceKind) -> EngineResult<Option<Reference>> {
        reference::load(field, kind, file_of(self.0)?).map_err(|_| refusal("invalid reference"))
    }
}

/// Allocates the content of a client's elements.
#[derive(Default)]
pub(super) struct Allocator<'a> {
    /// The file that references belong to.
    pub opening: Option<&'a Arc<Opening>>,
    /// Without a function, libc's.
    client: Callback<H5MM_allocate_t>,
    /// What is freed with the allocator, if the content is for the library's own use.
    temporary: Option<Vec<*mut u8>>,
    /// The bytes allocated so far.
    pub total: u64,
}

impl<'a> Allocator<'a> {
    pub(super) fn new(
        opening: Option<&'a Arc<Opening>>,
        client: Callback<H5MM_allocate_t>,
    ) -> Self {
        Self { opening, client, temporary: None, total: 0 }
    }

    /// One whose strings and sequences live no longer than it does.
    pub(super) fn temporary(opening: &'a Arc<Opening>) -> Self {
        let client = Callback::default();
        Self { opening: Some(opening), client, temporary: Some(Vec::new()), total: 0 }
    }

    /// Leaves the content to whoever has it now.
    pub(super) fn give_away(&mut self) {
        self.temporary = None;
    }

    /// A copy of `content` at the start of `size` bytes.
    #[inline]
    fn copy(&mut self, content: &[u8], size: usize) -> EngineResult<*mut u8> {
        // SAFETY: either allocator takes any size.
        let copy: *mut u8 = unsafe {
            match self.client.function {
                Some(allocate) => allocate(size, self.client.data()).cast(),
                None => libc::malloc(size).cast(),
            }
        };
        if copy.is_null() {
            let message = "memory allocation failed for variable-length data";
            return Err(h5x_core::Error::new(ErrorKind::LimitExceeded, message));
        }
        // SAFETY: the new block is at least as long as the content.
        unsafe { ptr::copy_nonoverlapping(content.as_ptr(), copy, content.len()) };
        if let Some(blocks) = &mut self.temporary {
            blocks.push(copy);
        }
        self.total += size as u64;
        Ok(copy)
    }
}

impl Drop for Allocator<'_> {
    fn drop(&mut self) {
        for &block in self.temporary.iter().flatten() {
            // SAFETY: it came from `malloc`, and was not given away.
            unsafe { libc::free(block.cast()) };
        }
    }
}

impl HeapSink for Allocator<'_> {
    #[inline]
    fn put_string(&mut self, text: Option<&[u8]>, field: &mut [u8]) -> EngineResult<()> {
        let mut copy = ptr::null_mut();
        if let Some(text) = text {
            copy = self.copy(text, text.len() + 1)?;
            // SAFETY: that is the block's last byte.
            unsafe { copy.add(text.len()).write(0) };
        }
        field.copy_from_slice(&(copy as usize).to_ne_bytes());
        Ok(())
    }

    #[inline]
    fn put_sequence(
        &mut self,
        elements: Option<&[u8]>,
        element_size: usize,
        field: &mut [u8],
    ) -> EngineResult<()> {
        let sequence = match elements {
            None | Some([]) => [0, 0],
            Some(bytes) => [bytes.len() / element_size, self.copy(bytes, bytes.len())? as usize],
        };
        field.copy_from_slice(bytemuck::bytes_of(&sequence));
        Ok(())
    }

    fn put_reference(
        &mut self,
        reference: Option<Reference>,
        kind: ReferenceKind,
        field: &mut [u8],
    ) -> EngineResult<()> {
        if kind == ReferenceKind::Region {
            return Err(refusal("only an original region reference can be read as one"));
        }
        let stored = reference::store(reference, kind, file_of(self.opening)?, field);
        stored.map_err(|_| refusal("invalid reference"))
    }
}

/// Frees the content of `elements`, which came from libc.
pub(crate) fn reclaim(datatype: &Datatype, elements: &mut [u8]) -> Result<()> {
    reclaim_with(Callback::default(), datatype, elements)
}

/// Frees the content of `elements` through `client`, or libc if that has no function.
pub(super) fn reclaim_with(
    client: Callback<H5MM_free_t>,
    datatype: &Datatype,
    elements: &mut [u8],
) -> Result<()> {
    // SAFETY: the call's contract says that the content came from the matching allocator.
    let free = |block: *mut u8| unsafe {
        match client.function {
            _ if block.is_null() => {}
            Some(free) => free(block.cast(), client.data()),
            None => libc::free(block.cast()),
        }
    };
    if !datatype.is_indirect() {
        return Ok(());
    }
    for element in elements.chunks_exact_mut(datatype.size) {
        match &datatype.class {
            Class::VarString(_) => free(pointer_in(element)),
            Class::Sequence(base) => {
                let Some((length, start)) = sequence_in(element) else { continue };
                // SAFETY: the call's contract.
                let content = unsafe { slice::from_raw_parts_mut(start, length * base.size) };
                reclaim_with(client, base, content)?;
                free(start);
            }
            Class::Reference(kind) => reference::destroy(element, *kind)?,
            Class::Array(array) => reclaim_with(client, &array.base, element)?,
            _ => datatype.members().iter().try_for_each(|member| {
                let field = &mut element[member.offset..][..member.datatype.size];
                reclaim_with(client, &member.datatype, field)
            })?,
        }
    }
    Ok(())
}
