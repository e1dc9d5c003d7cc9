//! Reads the elements of a dataset or attribute a block at a time.

use h5x_core::format::{
    Address, Dataspace, Datatype, Dims, Layout, Reference, ReferenceKind, Selection, Span,
};
use h5x_core::{
    Arena, Attribute, BlockOrder, Blocks, Conversion, Dataset, Error, ErrorKind, File, HeapSink,
    Policy, Result, Target, buffer,
};

use super::{Console, Outcome, Stream};

/// Small enough to stay in the processor's cache until it is printed.
const BLOCK_SIZE: u64 = 512 << 10;
/// A block grows up to this size to hold whole chunks, so that each is decoded once.
const LARGEST_BLOCK: u64 = 32 << 20;
/// A block whose strings and sequences are larger than this is read in parts.
pub(crate) const HEAP_BUDGET: usize = 16 << 20;
/// An element and its text are held whole.
const LARGEST_ELEMENT: usize = 256 << 20;

/// Something that has elements.
#[derive(Clone, Copy)]
pub(crate) enum Holder<'a> {
    Dataset(&'a Dataset),
    Attribute(&'a Attribute),
    /// The one element that is this dataset's fill value.
    Fill(&'a Dataset),
}

impl<'a> Holder<'a> {
    pub(crate) fn file(self) -> &'a File {
        match self {
            Self::Dataset(dataset) | Self::Fill(dataset) => dataset.file(),
            Self::Attribute(attribute) => attribute.owner().file(),
        }
    }

    pub(crate) fn datatype(self) -> &'a Datatype {
        match self {
            Self::Dataset(dataset) | Self::Fill(dataset) => dataset.datatype(),
            Self::Attribute(attribute) => attribute.datatype(),
        }
    }

    pub(crate) fn committed_type(self) -> Option<Address> {
        match self {
            Self::Dataset(dataset) | Self::Fill(dataset) => dataset.committed_type(),
            Self::Attribute(attribute) => attribute.committed_type(),
        }
    }

    pub(crate) fn space(self) -> Result<Dataspace> {
        match self {
            Self::Dataset(dataset) => dataset.space(),
            Self::Attribute(attribute) => Ok(attribute.space().clone()),
            Self::Fill(_) => Ok(Dataspace::scalar()),
        }
    }

    pub(crate) fn stream(self) -> Stream {
        match self {
            Self::Dataset(_) => Stream::DatasetValues,
            Self::Attribute(_) => Stream::AttributeValues,
            Self::Fill(_) => Stream::Structure,
        }
    }

    /// An error that names this holder.
    pub(crate) fn error(self, kind: ErrorKind, message: impl Into<String>) -> Error {
        self.locate(Error::new(kind, message))
    }

    pub(crate) fn locate(self, error: Error) -> Error {
        match self {
            Self::Dataset(dataset) | Self::Fill(dataset) => dataset.locate(error),
            Self::Attribute(attribute) => attribute.locate(error),
        }
    }

    pub(crate) fn read(
        self,
        selection: &Selection,
        conversion: &Conversion,
        target: Target<'_>,
    ) -> Result<()> {
        match self {
            Self::Dataset(dataset) => dataset.read(selection, conversion, target),
            Self::Attribute(attribute) => attribute.read(conversion, target),
            Self::Fill(dataset) => match dataset.fill().fill.value() {
                Some(stored) => dataset.file().load_elements(stored, conversion, target),
                None => {
                    let zeros = buffer::zeroed(dataset.datatype().size as u64)?;
                    dataset.file().load_elements(&zeros, conversion, target)
                }
            },
        }
    }
}

type Parts = Box<dyn Iterator<Item = Selection>>;

/// Reads selections, as elements of a type in memory.
pub(super) struct Reader<'a> {
    pub(super) holder: Holder<'a>,
    pub(super) space: Dataspace,
    conversion: Conversion,
    /// What is still to be read, last first.
    pending: Vec<Parts>,
    buffer: Vec<u8>,
    heap: BoundedHeap,
}

/// Whole elements, with the content that their handles stand for.
pub(super) struct Block<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) arena: &'a Arena,
}

impl<'a> Reader<'a> {
    pub(super) fn new(holder: Holder<'a>, memory: &Datatype) -> Result<Self> {
        if memory.size > LARGEST_ELEMENT {
            let message =
                format!("an element of over {} MiB is too large to print", LARGEST_ELEMENT >> 20);
            return Err(holder.error(ErrorKind::LimitExceeded, message));
        }
        let conversion = Conversion::new(holder.datatype(), memory, Policy::Strict);
        Ok(Self {
            holder,
            space: holder.space()?,
            conversion: conversion.map_err(|error| holder.locate(error))?,
            pending: Vec::new(),
            buffer: Vec::new(),
            heap: BoundedHeap::default(),
        })
    }

    /// The larger of an element's sizes in the file and in memory.
    fn element_size(&self) -> u64 {
        self.conversion.to().size.max(self.conversion.from().size).max(1) as u64
    }

    /// Chooses what the following blocks hold, and returns the number of elements.
    pub(super) fn select(&mut self, selection: &Selection) -> Result<u64> {
        let shape = self.space.shape();
        selection.check(shape).map_err(|problem| self.holder.error(ErrorKind::Shape, problem))?;
        let count = if self.space.is_null() { 0 } else { selection.count(shape) };
        let size = self.element_size();
        let parts: Parts = match (self.holder, selection) {
            _ if count == 0 => Box::new(std::iter::empty()),
            (Holder::Dataset(dataset), Selection::All)
                if count > 1 && (self.conversion.uses_heap() || count > BLOCK_SIZE / size) =>
            {
                let most = block_size(dataset, shape, size) / size * dataset.datatype().size as u64;
                let blocks = dataset.blocks(most, BlockOrder::RowMajor)?;
                Box::new(blocks.map(|(start, shape)| Selection::slab(&start, &shape)))
            }
            (_, Selection::Hyperslab(spans)) => divide(spans, BLOCK_SIZE / size),
            _ => Box::new(std::iter::once(selection.clone())),
        };
        self.pending = vec![parts];
        Ok(count)
    }

    /// The next block. Values that libhdf5 would change or make up are read as it reads them,
    /// with one warning.
    pub(super) fn next(&mut self, console: &mut Console<'_>) -> Outcome<Option<Block<'_>>> {
        let mut objection = None;
        while let Some(parts) = self.pending.last_mut() {
            let Some(part) = parts.next() else {
                self.pending.pop();
                continue;
            };
            let count = part.count(self.space.shape());
            let size = count.saturating_mul(self.conversion.to().size as u64);
            if size > self.buffer.len() as u64 {
                self.buffer = Vec::new();
                self.buffer = buffer::zeroed(size)?;
            }
            let divisible = count > 1 && matches!(part, Selection::Hyperslab(_));
            self.heap.reset(if divisible { HEAP_BUDGET } else { usize::MAX }, self.holder.file());
            let mut target = Target::bytes(&mut self.buffer[..size as usize]);
            if self.conversion.uses_heap() {
                target = target.with_heap(&mut self.heap);
            }
            let Err(error) = self.holder.read(&part, &self.conversion, target) else {
                if let Some(objection) = objection {
                    console.warn(format_args!("{objection}; it is shown as libhdf5 reads it"))?;
                }
                return Ok(Some(Block {
                    bytes: &self.buffer[..size as usize],
                    arena: &self.heap.arena,
                }));
            };
            // A changed value, a missing or short virtual source, or a damaged region reference.
            let tolerated = matches!(
                error.kind(),
                ErrorKind::Conversion | ErrorKind::NotFound | ErrorKind::Shape | ErrorKind::Corrupt
            );
            let again = match part {
                Selection::Hyperslab(spans) if self.heap.is_full() => divide(&spans, count / 8),
                _ if tolerated && self.conversion.policy() == Policy::Strict => {
                    objection = Some(self.holder.error(error.kind(), error.message()));
                    let (from, to) = (self.conversion.from(), self.conversion.to());
                    self.conversion = Conversion::new(from, to, Policy::Lenient)?;
                    Box::new(std::iter::once(part))
                }
                _ => return Err(error.into()),
            };
            self.pending.push(again);
        }
        Ok(None)
    }
}

/// The bytes to read at once: one layer of chunks, or more to keep every thread busy.
fn block_size(dataset: &Dataset, shape: &[u64], element_size: u64) -> u64 {
    let Layout::Chunked(layout) = dataset.layout() else { return BLOCK_SIZE };
    let thick = layout.shape.iter().zip(shape).position(|(&chunk, &dim)| chunk.min(dim) > 1);
    let layer = layout.shape.iter().skip(thick.unwrap_or(0)).take(1);
    let layer = layer.chain(shape.iter().skip(thick.unwrap_or(0) + 1));
    layer
        .fold(element_size, |size, &dim| size.saturating_mul(dim))
        .clamp(8 * BLOCK_SIZE, LARGEST_BLOCK)
}

/// Cuts a hyperslab into consecutive ones of at most `most` elements.
fn divide(spans: &[Span], most: u64) -> Parts {
    // Its elements are in the row-major order of an array with a count and a block per dimension.
    let grid: Dims = spans.iter().flat_map(|span| [span.count, span.block]).collect();
    let spans = spans.to_vec();
    let cells = Blocks::new(&grid, &Dims::from_elem(1, grid.len()), most);
    Box::new(cells.map(move |(start, shape)| {
        let parts = spans.iter().zip(start.as_chunks().0).zip(shape.as_chunks().0);
        let parts = parts.map(|((span, &[first, offset]), &[count, block])| Span {
            start: span.block_start(first) + offset,
            stride: span.stride,
            count,
            block,
        });
        Selection::Hyperslab(parts.collect())
    }))
}

/// An arena that stops a read once it has passed its budget.
#[derive(Default)]
pub(crate) struct BoundedHeap {
    pub(crate) arena: Arena,
    budget: usize,
    /// What it takes whatever the budget, since any number of fields can point to one large value.
    limit: usize,
}

impl BoundedHeap {
    pub(crate) fn reset(&mut self, budget: usize, file: &File) {
        self.arena.clear();
        (self.budget, self.limit) = (budget, LARGEST_ELEMENT.saturating_add(file.size() as usize));
    }

    pub(crate) fn is_full(&self) -> bool {
        self.arena.size() > self.budget
    }

    fn check_room(&self) -> Result<()> {
        if self.arena.size() <= self.budget.min(self.limit) {
            return Ok(());
        }
        let message = "its values repeat their content to far more than the file holds";
        Err(Error::new(ErrorKind::LimitExceeded, message))
    }
}

impl HeapSink for BoundedHeap {
    fn put_sequence(
        &mut self,
        elements: Option<&[u8]>,
        size: usize,
        field: &mut [u8],
    ) -> Result<()> {
        self.check_room()?;
        self.arena.put_sequence(elements, size, field)
    }

    fn put_reference(
        &mut self,
        reference: Option<Reference>,
        kind: ReferenceKind,
        field: &mut [u8],
    ) -> Result<()> {
        self.check_room()?;
        self.arena.put_reference(reference, kind, field)
    }
}
