//! The memory side of a read.
//!
//! Threads write into the caller's memory without locks. That is sound because a request has each
//! index once, tasks divide the request, and distinct indexes map to distinct places in memory;
//! a selection of points, for which that may not hold, is filled by one thread.
#![allow(unsafe_code)]

use std::sync::atomic::AtomicU64;

use h5x_format::{Datatype, RunMap, Selection};

use super::disjoint::Disjoint;
use super::memory::{Capacity, MemorySelection, between, map_memory, no_heap};
use super::worker::Worker;
use crate::file::OpenFile;
use crate::store::Store;
use crate::{Arena, Conversion, HeapSink, Policy, Result, parallel};

/// A remote file is fetched only so far ahead, so threads stay within this many stored bytes.
const REMOTE_SWEEP: u64 = 32 << 20;

/// The memory that a read fills.
pub struct Target<'a> {
    memory: Memory<'a>,
    selection: MemorySelection<'a>,
    heap: Option<&'a mut dyn HeapSink>,
    forgiver: Option<Box<Forgiver<'a>>>,
    alone: bool,
}

/// Says whether to pass over the filter with this number, which has failed on these bytes.
pub(super) type Forgiver<'a> = dyn Fn(u16, &[u8]) -> bool + Sync + 'a;

pub(super) enum Memory<'a> {
    Bytes(Disjoint<'a, u8>),
    Values(Box<dyn Values + 'a>),
}

pub(super) trait Values: Sync {
    fn len(&self) -> usize;

    /// # Safety
    /// No other thread may use these values meanwhile.
    unsafe fn set(&self, first: usize, count: usize, elements: &[u8], arena: &Arena) -> Result<()>;
}

struct Decoder<'a, T, F>(Disjoint<'a, T>, F);

impl<T: Send, F: Fn(&[u8], &Arena, &mut [T]) -> Result<()> + Sync> Values for Decoder<'_, T, F> {
    fn len(&self) -> usize {
        self.0.len()
    }

    unsafe fn set(&self, first: usize, count: usize, elements: &[u8], arena: &Arena) -> Result<()> {
        // SAFETY: the caller has these values to itself.
        (self.1)(elements, arena, unsafe { self.0.part(first, count) })
    }
}

impl<'a> Target<'a> {
    /// Elements of the conversion's target type, one after another.
    #[inline]
    pub fn bytes(bytes: &'a mut [u8]) -> Self {
        Self::new(Memory::Bytes(Disjoint::new(bytes)))
    }

    #[inline]
    fn new(memory: Memory<'a>) -> Self {
        Self { memory, selection: None, heap: None, forgiver: None, alone: false }
    }

    /// Values that `decode` makes from elements of the conversion's target type.
    ///
    /// It is called with a block at a time, on any thread. A read that succeeds has passed it each
    /// selected value, and only a memory selection with repeated points passes one twice.
    pub fn values<T: Send>(
        values: &'a mut [T],
        decode: impl Fn(&[u8], &Arena, &mut [T]) -> Result<()> + Sync + 'a,
    ) -> Self {
        Self::new(Memory::Values(Box::new(Decoder(Disjoint::new(values), decode))))
    }

    /// Takes the memory as an array of `shape`, and fills only `selection` of it.
    #[must_use]
    pub fn select(self, shape: &'a [u64], selection: &'a Selection) -> Self {
        Self { selection: Some((shape, selection)), ..self }
    }

    /// Keeps the variable-length data and references of [`Target::bytes`] in `heap`, which is used
    /// only on the calling thread.
    #[must_use]
    pub fn with_heap(self, heap: &'a mut dyn HeapSink) -> Self {
        Self { heap: Some(heap), ..self }
    }

    /// Passes over a filter that fails on a chunk if `goes_on` says so, given the filter's number and
    /// input. Such a chunk is not cached.
    #[must_use]
    pub fn forgiving(self, goes_on: impl Fn(u16, &[u8]) -> bool + Sync + 'a) -> Self {
        Self { forgiver: Some(Box::new(goes_on)), ..self }
    }

    /// Keeps the whole read on the calling thread.
    #[must_use]
    pub fn on_this_thread(self) -> Self {
        Self { alone: true, ..self }
    }

    /// Lets `read` deliver `count` elements of the type `stored`.
    #[inline]
    pub(crate) fn receive(
        self,
        file: &OpenFile,
        stored: &Datatype,
        conversion: &Conversion,
        count: u64,
        read: impl FnOnce(&mut Receiver<'_>) -> Result<()>,
    ) -> Result<()> {
        let conversion = &*between(conversion, Some(stored), None)?;
        let capacity = match &self.memory {
            Memory::Bytes(_) if conversion.uses_heap() && self.heap.is_none() => {
                return Err(no_heap());
            }
            Memory::Bytes(bytes) => {
                Capacity::Bytes { size: bytes.len(), element_size: conversion.to().size }
            }
            Memory::Values(values) => Capacity::Values(values.len()),
        };
        let map = map_memory(self.selection, capacity, count)?;
        if count == 0 {
            return Ok(());
        }
        let serial = self.alone || matches!(self.selection, Some((_, Selection::Points(_))));
        let binding = Binding {
            memory: &self.memory,
            map: map.as_ref(),
            store: &file.store,
            conversion,
            serial,
            forgiver: self.forgiver.as_deref(),
            content_size: &AtomicU64::new(0),
        };
        let heap = self.heap.filter(|_| conversion.uses_heap()).map(|heap| heap as _);
        read(&mut Receiver { binding, heap })
    }

    /// Takes all elements from `elements`, which have the type `stored`.
    #[inline]
    pub(crate) fn receive_all(
        mut self,
        file: &OpenFile,
        stored: &Datatype,
        conversion: &Conversion,
        elements: &[u8],
    ) -> Result<()> {
        if let Some(bytes) = self.as_stored(stored, conversion, elements.len() as u64) {
            bytes.copy_from_slice(elements);
            return Ok(());
        }
        self.convert_all(file, stored, conversion, elements)
    }

    /// The memory, if it takes just `size` bytes of elements of the type `stored`, as they are.
    #[inline]
    pub(crate) fn as_stored(
        &mut self,
        stored: &Datatype,
        conversion: &Conversion,
        size: u64,
    ) -> Option<&mut [u8]> {
        let (Memory::Bytes(bytes), None) = (&mut self.memory, self.selection) else { return None };
        let is_copy = conversion.is_identity() && conversion.from() == stored;
        (is_copy && bytes.len() as u64 == size).then(|| bytes.whole())
    }

    fn convert_all(
        self,
        file: &OpenFile,
        stored: &Datatype,
        conversion: &Conversion,
        elements: &[u8],
    ) -> Result<()> {
        let count = (elements.len() / stored.size) as u64;
        self.receive(file, stored, conversion, count, |receiver| {
            receiver.worker().convert(0, elements)
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Binding<'r> {
    pub memory: &'r Memory<'r>,
    pub map: Option<&'r RunMap<'r>>,
    pub store: &'r Store,
    pub conversion: &'r Conversion,
    serial: bool,
    pub forgiver: Option<&'r Forgiver<'r>>,
    /// The bytes of strings, sequences and regions that values have been made of so far.
    pub content_size: &'r AtomicU64,
}

/// A target that is ready for the elements of one dataset.
pub(crate) struct Receiver<'r> {
    binding: Binding<'r>,
    heap: Option<&'r mut dyn HeapSink>,
}

impl<'r> Receiver<'r> {
    pub(crate) fn policy(&self) -> Policy {
        self.binding.conversion.policy()
    }

    /// About how many times longer than a copy it takes to deliver a stored byte.
    pub(super) fn cost(&self) -> u64 {
        match self.binding.conversion {
            conversion if conversion.uses_heap() => 16,
            conversion if conversion.is_identity() => 1,
            _ => 2,
        }
    }

    /// Lets `read` deliver elements of another type, from another file.
    pub(crate) fn redirect(
        &mut self,
        file: &OpenFile,
        stored: &Datatype,
        read: impl FnOnce(&mut Receiver<'_>) -> Result<()>,
    ) -> Result<()> {
        let conversion = &*between(self.binding.conversion, Some(stored), None)?;
        let binding = Binding { store: &file.store, conversion, ..self.binding };
        read(&mut Receiver { binding, heap: self.heap.as_mut().map(|heap| &mut **heap as _) })
    }

    /// A maker of receivers for other threads, which must deliver different indexes, unless the target
    /// must be filled by this thread.
    pub(crate) fn fork(&self) -> Option<impl Fn() -> Self + Sync + use<'r>> {
        let binding = self.binding;
        self.allows_threads().then_some(move || Self { binding, heap: None })
    }

    fn allows_threads(&self) -> bool {
        !self.binding.serial && self.heap.is_none() && self.binding.store.allows_threads()
    }

    fn worker(&mut self) -> Worker<'_> {
        Worker::new(self.binding, self.heap.as_mut().map(|heap| &mut **heap as _))
    }

    /// Runs `task` on the calling thread.
    pub(crate) fn run_alone(
        &mut self,
        task: impl FnOnce(&mut Worker<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut worker = self.worker();
        task(&mut worker)?;
        worker.finish()
    }

    /// Runs tasks `0..count`, which must deliver different indexes, each thread with its own `L`.
    /// Together they read about `stored_size` bytes.
    pub(super) fn run<L: Default>(
        &mut self,
        count: usize,
        stored_size: impl FnOnce() -> u64,
        parallel: bool,
        task: impl Fn(&mut Worker<'_>, &mut L, usize) -> Result<()> + Sync,
    ) -> Result<()> {
        self.run_on_threads(count, stored_size, parallel && self.allows_threads(), task)
    }

    /// Like [`Receiver::run`], for tasks that are worth threads and do not read the file.
    pub(super) fn run_from_memory<L: Default>(
        &mut self,
        count: usize,
        task: impl Fn(&mut Worker<'_>, &mut L, usize) -> Result<()> + Sync,
    ) -> Result<()> {
        let parallel = !self.binding.serial && !self.binding.conversion.uses_heap();
        self.run_on_threads(count, || 0, parallel, task)
    }

    fn run_on_threads<L: Default>(
        &mut self,
        count: usize,
        stored_size: impl FnOnce() -> u64,
        parallel: bool,
        task: impl Fn(&mut Worker<'_>, &mut L, usize) -> Result<()> + Sync,
    ) -> Result<()> {
        let binding = self.binding;
        if !parallel || count < 2 {
            let mut local = L::default();
            return self.run_alone(|worker| {
                (0..count).try_for_each(|number| task(worker, &mut local, number))
            });
        }
        // Threads work far apart, so that they do not fault in the same huge page at once.
        let lanes = parallel::threads().min(count);
        let sweeps = if binding.store.is_remote() { stored_size() / REMOTE_SWEEP + 1 } else { 1 };
        let lane_length = count.div_ceil(lanes.saturating_mul(sweeps as usize));
        let sweep = lanes * lane_length;
        let start = || (Worker::new(binding, None), L::default());
        parallel::for_each(count.next_multiple_of(sweep), true, start, |(worker, local), turn| {
            let within = turn % sweep;
            let number = turn - within + within % lanes * lane_length + within / lanes;
            if number < count {
                task(worker, local, number)?;
            }
            worker.finish()
        })
    }
}
