//! The memory side of a write.

use std::borrow::Cow;

use h5x_format::{Datatype, RunMap, Selection};

use super::memory::{
    Capacity, MemorySelection, VALUE_BLOCK, between, copy_run, for_memory_runs, map_memory, no_heap,
};
use super::scratch::Buffer;
use crate::file::OpenFile;
use crate::file_heap::FileHeap;
use crate::{Arena, Conversion, HeapSource, Result, buffer};

/// The memory that a write takes its elements from.
pub struct Source<'a> {
    memory: Memory<'a>,
    selection: MemorySelection<'a>,
    heap: Option<&'a mut dyn HeapSource>,
}

type Encoder<'a> = dyn Fn(std::ops::Range<usize>, &mut Arena, &mut [u8]) -> Result<()> + Sync + 'a;

pub(super) enum Memory<'a> {
    Bytes(&'a [u8]),
    Values(usize, Box<Encoder<'a>>),
}

impl<'a> Source<'a> {
    /// Elements of the conversion's source type, one after another.
    #[inline]
    pub fn bytes(bytes: &'a [u8]) -> Self {
        Self { memory: Memory::Bytes(bytes), selection: None, heap: None }
    }

    /// Values that `encode` turns into elements of the conversion's source type, in zeroed bytes.
    ///
    /// It is called with a block at a time, on any thread, and must not change the file.
    pub fn values<T: Sync>(
        values: &'a [T],
        encode: impl Fn(&[T], &mut Arena, &mut [u8]) -> Result<()> + Sync + 'a,
    ) -> Self {
        Self::generated(values.len(), move |range, arena, out| encode(&values[range], arena, out))
    }

    /// Like [`Source::values`], for `count` values that are not in one slice.
    pub fn generated(
        count: usize,
        encode: impl Fn(std::ops::Range<usize>, &mut Arena, &mut [u8]) -> Result<()> + Sync + 'a,
    ) -> Self {
        Self { memory: Memory::Values(count, Box::new(encode)), selection: None, heap: None }
    }

    /// Takes the memory as an array of `shape`, and writes only `selection` of it.
    #[must_use]
    pub fn select(self, shape: &'a [u64], selection: &'a Selection) -> Self {
        Self { selection: Some((shape, selection)), ..self }
    }

    /// Finds the variable-length data and references of [`Source::bytes`] in `heap`, which is used
    /// only on the calling thread. It may ask for objects' addresses, but not change the file.
    #[must_use]
    pub fn with_heap(self, heap: &'a mut dyn HeapSource) -> Self {
        Self { heap: Some(heap), ..self }
    }

    /// The memory, if it already holds just the elements to store as type `stored`.
    #[inline]
    pub(crate) fn as_stored(&self, stored: &Datatype, conversion: &Conversion) -> Option<&'a [u8]> {
        match (&self.memory, self.selection) {
            (Memory::Bytes(bytes), None)
                if conversion.is_identity() && conversion.to() == stored =>
            {
                Some(bytes)
            }
            _ => None,
        }
    }

    /// How many elements there are to write.
    pub(crate) fn count(&self, conversion: &Conversion) -> u64 {
        match (self.selection, &self.memory) {
            (Some((shape, selection)), _) => {
                selection.check(shape).map_or(0, |()| selection.count(shape))
            }
            (None, Memory::Bytes(bytes)) => (bytes.len() / conversion.from().size.max(1)) as u64,
            (None, Memory::Values(count, _)) => *count as u64,
        }
    }

    /// Lets `write` fetch `count` elements as the type `stored`.
    pub(crate) fn provide(
        self,
        file: &OpenFile,
        stored: &Datatype,
        conversion: &Conversion,
        count: u64,
        write: impl FnOnce(&mut Provider<'_>) -> Result<()>,
    ) -> Result<()> {
        let conversion = &*between(conversion, None, Some(stored))?;
        let capacity = match &self.memory {
            Memory::Bytes(_) if conversion.uses_heap() && self.heap.is_none() => {
                return Err(no_heap());
            }
            Memory::Bytes(bytes) => {
                Capacity::Bytes { size: bytes.len(), element_size: conversion.from().size }
            }
            Memory::Values(count, _) => Capacity::Values(*count),
        };
        let map = map_memory(self.selection, capacity, count)?;
        if count == 0 {
            return Ok(());
        }
        let binding =
            Binding::Converted { memory: &self.memory, map: map.as_ref(), file, conversion };
        Provider::new(binding, self.heap.map(|heap| heap as _)).lend(write)
    }

    /// All `count` elements, as the type `stored`.
    #[inline]
    pub(crate) fn provide_all(
        self,
        file: &OpenFile,
        stored: &Datatype,
        conversion: &Conversion,
        count: u64,
    ) -> Result<Cow<'a, [u8]>> {
        let size = count.saturating_mul(stored.size as u64);
        if let Some(bytes) =
            self.as_stored(stored, conversion).filter(|bytes| bytes.len() as u64 == size)
        {
            return Ok(bytes.into());
        }
        let mut elements = Vec::new();
        self.provide(file, stored, conversion, count, |provider| {
            elements = buffer::zeroed(size)?;
            provider.fetcher().fetch(0, &mut elements)
        })?;
        Ok(elements.into())
    }
}

/// Where a write's elements come from. Threads can share it.
#[derive(Clone, Copy)]
pub(super) enum Binding<'p> {
    /// Elements that are in stored form already, with any heap objects in the file.
    Stored { elements: &'p [u8], element_size: usize },
    Converted {
        memory: &'p Memory<'p>,
        map: Option<&'p RunMap<'p>>,
        file: &'p OpenFile,
        conversion: &'p Conversion,
    },
}

impl<'p> Binding<'p> {
    /// The elements from `index` on, if memory holds them as they are to be stored.
    #[inline]
    pub(super) fn direct(self, index: u64) -> Option<&'p [u8]> {
        match self {
            Self::Stored { elements, element_size } => {
                elements.get(index as usize * element_size..)
            }
            Self::Converted { memory: Memory::Bytes(bytes), map: None, conversion, .. }
                if conversion.is_identity() =>
            {
                bytes.get(index as usize * conversion.to().size..)
            }
            Self::Converted { .. } => None,
        }
    }

    /// Whether elements add to the file's heap, which must happen in a fixed order.
    pub(super) fn is_serial(self) -> bool {
        matches!(self, Self::Converted { conversion, .. } if conversion.uses_heap())
    }

    /// Whether several threads may fetch elements and store them.
    pub(super) fn allows_threads(self) -> bool {
        matches!(self, Self::Converted { file, .. } if file.store.allows_threads())
            && !self.is_serial()
    }

    /// Whether elements are only partly written, and so need their old content.
    pub(super) fn keeps_background(self) -> bool {
        matches!(self, Self::Converted { conversion, .. } if conversion.keeps_background())
    }

    /// A fetcher for any thread, unless the binding [is serial](Self::is_serial).
    pub(super) fn fetcher(self) -> Fetcher<'p> {
        Fetcher { binding: self, heap: None, arena: Arena::default(), encoded: Buffer::default() }
    }
}

/// A source that is ready to give the elements of one dataset.
pub(crate) struct Provider<'p> {
    pub(super) binding: Binding<'p>,
    heap: Option<&'p mut dyn HeapSource>,
    /// Set by a writer whose readers flush the file's heap themselves.
    pub(crate) leaves_heap_unflushed: bool,
}

impl<'p> Provider<'p> {
    /// Gives `elements` as they are.
    pub(crate) fn stored(elements: &'p [u8], element_size: usize) -> Self {
        Self::new(Binding::Stored { elements, element_size }, None)
    }

    fn new(binding: Binding<'p>, heap: Option<&'p mut dyn HeapSource>) -> Self {
        Self { binding, heap, leaves_heap_unflushed: false }
    }

    /// Runs `write`, and makes what it put in the file's heap readable.
    fn lend(mut self, write: impl FnOnce(&mut Provider<'_>) -> Result<()>) -> Result<()> {
        let written = write(&mut self);
        match self.binding {
            Binding::Converted { file, .. }
                if self.binding.is_serial() && !self.leaves_heap_unflushed =>
            {
                written.and(file.changes()?.heap.flush(&file.store))
            }
            _ => written,
        }
    }

    /// Lets `write` fetch elements as another type, for another file.
    pub(crate) fn redirect(
        &mut self,
        file: &OpenFile,
        stored: &Datatype,
        write: impl FnOnce(&mut Provider<'_>) -> Result<()>,
    ) -> Result<()> {
        let Binding::Converted { memory, map, conversion, .. } = self.binding else {
            return write(self);
        };
        let conversion = &*between(conversion, None, Some(stored))?;
        let heap = self.heap.as_mut().map(|heap| &mut **heap as _);
        Provider::new(Binding::Converted { memory, map, file, conversion }, heap).lend(write)
    }

    /// Whether elements are stored as they are, so that none can be refused or written in part.
    pub(crate) fn is_plain_copy(&self) -> bool {
        self.binding.direct(0).is_some()
    }

    /// Whether elements pass through a heap, and so can be fetched only on the calling thread.
    pub(crate) fn is_serial(&self) -> bool {
        self.binding.is_serial()
    }

    /// Whether elements are only partly written, and so need their old content.
    pub(crate) fn keeps_background(&self) -> bool {
        self.binding.keeps_background()
    }

    /// A fetcher for the calling thread.
    pub(crate) fn fetcher(&mut self) -> Fetcher<'_> {
        Fetcher { heap: self.heap.as_mut().map(|heap| &mut **heap as _), ..self.binding.fetcher() }
    }
}

/// One thread's way into the source.
pub(crate) struct Fetcher<'f> {
    binding: Binding<'f>,
    heap: Option<&'f mut dyn HeapSource>,
    arena: Arena,
    encoded: Buffer,
}

impl Fetcher<'_> {
    /// Fills `out` with the elements from `index` on, in stored form.
    #[inline]
    pub(crate) fn fetch(&mut self, index: u64, out: &mut [u8]) -> Result<()> {
        match self.binding.direct(index) {
            Some(elements) => copy_run(elements, out),
            None => self.convert(index, out)?,
        }
        Ok(())
    }

    /// Like [`Fetcher::fetch`], for `size` bytes that are added to `out`.
    #[inline]
    pub(super) fn append(&mut self, index: u64, size: usize, out: &mut Vec<u8>) -> Result<()> {
        if let Some(elements) = self.binding.direct(index) {
            out.extend_from_slice(&elements[..size]);
            return Ok(());
        }
        let start = out.len();
        out.resize(start + size, 0);
        self.convert(index, &mut out[start..])
    }

    fn convert(&mut self, index: u64, out: &mut [u8]) -> Result<()> {
        let Binding::Converted { memory, map, file, conversion } = self.binding else {
            return Ok(());
        };
        let (from, to) = (conversion.from().size, conversion.to().size);
        if let (Memory::Bytes(bytes), Some(map), true) = (memory, map, conversion.is_identity()) {
            let mut done = 0;
            map.runs_at(index, (out.len() / to) as u64, |position, count| {
                let size = count as usize * from;
                copy_run(&bytes[position as usize * from..], &mut out[done..][..size]);
                done += size;
            });
            return Ok(());
        }
        let mut file_heap = FileHeap::writer(&file.store, &file.changes()?.heap);
        let longest = match memory {
            Memory::Bytes(_) => usize::MAX,
            Memory::Values(..) => (VALUE_BLOCK / from).max(1),
        };
        for_memory_runs(map, index, out.len() / to, longest, |position, range| {
            let (count, out) = (range.len(), &mut out[range.start * to..range.end * to]);
            let elements = match memory {
                Memory::Bytes(bytes) => &bytes[position * from..][..count * from],
                Memory::Values(_, encode) => {
                    let encoded = self.encoded.get((count * from) as u64)?;
                    encoded.fill(0);
                    self.arena.clear();
                    encode(position..position + count, &mut self.arena, encoded)?;
                    encoded
                }
            };
            match (&mut self.heap, memory) {
                (Some(heap), Memory::Bytes(_)) => {
                    conversion.run(elements, out, &mut **heap, &mut file_heap)
                }
                _ => conversion.run(elements, out, &mut &self.arena, &mut file_heap),
            }
        })
    }
}
