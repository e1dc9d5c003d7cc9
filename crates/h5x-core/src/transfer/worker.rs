//! Puts stored elements into a read's target, converting them on the way.
//!
//! [`super::target`] says why threads need no locks for that.
#![allow(unsafe_code)]

use std::mem;
use std::ops::Range;
use std::sync::atomic::Ordering;

use super::disjoint::Disjoint;
use super::memory::{VALUE_BLOCK, copy_run, for_memory_runs};
use super::scratch::Buffer;
use super::target::{Binding, Forgiver, Memory};
use crate::file_heap::FileHeap;
use crate::{Arena, Error, HeapSink, Result, buffer};

/// Stored elements that need converting are gathered up to this size.
const STAGE_SIZE: usize = 256 << 10;
/// Starting a conversion takes about as long as converting this many bytes.
const SHORT_RUN: usize = 1 << 10;
/// Short runs that lie apart are gathered up to this size, which stays in the first-level cache.
const SCATTER_SIZE: u64 = 8 << 10;

/// One thread's way into the target.
pub(crate) struct Worker<'w> {
    binding: Binding<'w>,
    /// The caller's bytes, if stored elements go there as they are and in order.
    direct: Option<&'w Disjoint<'w, u8>>,
    element_size: usize,
    heap: Option<&'w mut dyn HeapSink>,
    arena: Arena,
    converted: Buffer,
    stage: Buffer,
    staged_size: u64,
    /// The indexes of the last elements in `stage`, and of any runs before them.
    staged: Range<u64>,
    staged_earlier: Vec<Range<u64>>,
}

impl<'w> Worker<'w> {
    pub(super) fn new(binding: Binding<'w>, heap: Option<&'w mut dyn HeapSink>) -> Self {
        let direct = match binding.memory {
            Memory::Bytes(bytes) if binding.conversion.is_identity() && binding.map.is_none() => {
                Some(bytes)
            }
            _ => None,
        };
        let (arena, converted, stage, staged_size, staged, staged_earlier) = Default::default();
        let element_size = binding.conversion.from().size;
        Self {
            binding,
            direct,
            element_size,
            heap,
            arena,
            converted,
            stage,
            staged_size,
            staged,
            staged_earlier,
        }
    }

    pub(super) fn forgiver(&self) -> Option<&'w Forgiver<'w>> {
        self.binding.forgiver
    }

    /// The place for `count` stored elements from `index` on, if they need no conversion.
    #[inline]
    pub(super) fn direct(&mut self, index: u64, count: u64) -> Option<&mut [u8]> {
        let (start, size) =
            (index as usize * self.element_size, count as usize * self.element_size);
        // SAFETY: no other task has these indexes, and `&mut self` keeps this task's parts apart.
        self.direct.map(|bytes| unsafe { bytes.part(start, size) })
    }

    /// Delivers `count` elements from `index` on. `produce` writes them, whole elements at a time,
    /// and is told how many bytes came before.
    #[inline]
    pub(crate) fn deliver(
        &mut self,
        index: u64,
        count: u64,
        mut produce: impl FnMut(u64, &mut [u8]) -> Result<()>,
    ) -> Result<()> {
        match self.direct(index, count) {
            Some(place) => produce(0, place),
            None => self.stage(index, count, &mut produce),
        }
    }

    /// Delivers the `count` elements from `index` on that are in `elements`.
    #[inline]
    pub(crate) fn put(&mut self, index: u64, count: u64, elements: &[u8]) -> Result<()> {
        if self.direct.is_none() && elements.len() >= SHORT_RUN {
            return self.convert(index, elements);
        }
        self.deliver(index, count, |done, place| {
            copy_run(&elements[done as usize..], place);
            Ok(())
        })
    }

    /// Short runs are converted together.
    fn stage(
        &mut self,
        mut index: u64,
        count: u64,
        produce: &mut dyn FnMut(u64, &mut [u8]) -> Result<()>,
    ) -> Result<()> {
        let (first, size) = (index, self.element_size as u64);
        let room = (STAGE_SIZE as u64).max(size);
        while index < first + count {
            let may_scatter = || {
                count * size < SHORT_RUN as u64
                    && self.staged_size < SCATTER_SIZE
                    && self.scatter_target().is_some()
            };
            if self.staged_size + size > room || !(index == self.staged.end || may_scatter()) {
                self.finish()?;
            }
            if index != self.staged.end {
                let ended = mem::replace(&mut self.staged, index..index);
                self.staged_earlier.extend(Some(ended).filter(|run| !run.is_empty()));
            }
            let used = self.staged_size;
            let left = first + count - index;
            let step = if used + left * size <= room { left } else { (room - used) / size };
            produce(
                (index - first) * size,
                &mut self.stage.get(room)?[used as usize..][..(step * size) as usize],
            )?;
            index += step;
            (self.staged.end, self.staged_size) = (index, used + step * size);
        }
        Ok(())
    }

    /// The caller's bytes, if elements may be converted elsewhere and then copied there.
    #[inline]
    fn scatter_target(&self) -> Option<&'w Disjoint<'w, u8>> {
        let Binding { memory: Memory::Bytes(bytes), map: None, conversion, .. } = self.binding
        else {
            return None;
        };
        let is_plain = !conversion.uses_heap() && !conversion.keeps_background();
        (is_plain && conversion.to().size / 8 <= self.element_size).then_some(bytes)
    }

    pub(super) fn finish(&mut self) -> Result<()> {
        if self.staged_size == 0 {
            return Ok(());
        }
        let (last, mut stage) = (mem::take(&mut self.staged), mem::take(&mut self.stage));
        let elements = stage.get(mem::take(&mut self.staged_size))?;
        let converted = match self.scatter_target().filter(|_| !self.staged_earlier.is_empty()) {
            Some(target) => self.scatter(elements, last, target),
            None => self.convert(last.start, elements),
        };
        self.staged_earlier.clear();
        self.stage = stage;
        converted
    }

    /// Converts the `elements` of the earlier runs and the `last`, and copies each to its place.
    fn scatter(
        &mut self,
        elements: &[u8],
        last: Range<u64>,
        target: &Disjoint<'_, u8>,
    ) -> Result<()> {
        let Binding { store, conversion, .. } = self.binding;
        let (runs, size) =
            (self.staged_earlier.iter().cloned().chain([last]), conversion.to().size);
        let converted = self.converted.get((elements.len() / self.element_size * size) as u64)?;
        let count_in_request = |error: Error| match error
            .element()
            .and_then(|position| runs.clone().flatten().nth(position as usize))
        {
            Some(index) => error.at_element(index),
            None => error,
        };
        conversion
            .run(elements, converted, &mut FileHeap::reader(store), &mut self.arena)
            .map_err(count_in_request)?;
        let mut rest = &*converted;
        for Range { start, end } in runs {
            let run;
            (run, rest) = rest.split_at((end - start) as usize * size);
            // SAFETY: no other task has these indexes.
            copy_run(run, unsafe { target.part(start as usize * size, run.len()) });
        }
        Ok(())
    }

    pub(super) fn convert(&mut self, index: u64, elements: &[u8]) -> Result<()> {
        let Binding { memory, map, store, conversion, content_size, .. } = self.binding;
        let (from, to) = (self.element_size, conversion.to().size);
        if let (Memory::Bytes(bytes), Some(map), true) = (memory, map, conversion.is_identity()) {
            let mut rest = elements;
            map.runs_at(index, (elements.len() / from) as u64, |position, count| {
                let run;
                (run, rest) = rest.split_at(count as usize * to);
                // SAFETY: no other task has these indexes, or with that these places.
                copy_run(run, unsafe { bytes.part(position as usize * to, run.len()) });
            });
            return Ok(());
        }
        let mut file_heap = FileHeap::reader(store);
        let longest = match memory {
            Memory::Bytes(_) => usize::MAX,
            Memory::Values(_) => (VALUE_BLOCK / to).max(1),
        };
        for_memory_runs(map, index, elements.len() / from, longest, |position, range| {
            let (count, stored) = (range.len(), &elements[range.start * from..range.end * from]);
            match memory {
                Memory::Bytes(bytes) => {
                    let heap: &mut dyn HeapSink = match &mut self.heap {
                        Some(heap) => &mut **heap,
                        None => &mut self.arena,
                    };
                    // SAFETY: no other task has these indexes, or with that these places.
                    conversion.run(
                        stored,
                        unsafe { bytes.part(position * to, count * to) },
                        &mut file_heap,
                        heap,
                    )
                }
                Memory::Values(values) => {
                    let mut block = stored;
                    if !conversion.is_identity() {
                        let converted = self.converted.get((count * to) as u64)?;
                        if conversion.keeps_background() {
                            converted.fill(0);
                        }
                        self.arena.clear();
                        conversion.run(stored, converted, &mut file_heap, &mut self.arena)?;
                        block = converted;
                        // Elements that share their content can make far more of it than is stored.
                        let size = self.arena.size() as u64;
                        buffer::check_room::<u8>(
                            content_size.fetch_add(size, Ordering::Relaxed) + size,
                        )?;
                    }
                    // SAFETY: as above.
                    unsafe { values.set(position, count, block, &self.arena) }
                }
            }
        })
    }
}
