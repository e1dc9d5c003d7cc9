//! Writes just the selected bytes, since other ranks may be writing those between them.

use super::chunk_plan::for_each_batch;
use super::chunk_view::{CHUNKS_PER_BATCH, ChunkView};
use super::contiguous::WINDOW_SIZE;
use super::scratch::Buffer;
use super::source::{Binding, Fetcher};
use super::{Part, Run};
use crate::chunk_index::ChunkRecord;
use crate::{Error, ErrorKind, Result};

/// The most bytes that are gathered for one write.
const GATHERED: u64 = 1 << 20;

/// Takes bytes, and the address that they are for.
pub(crate) type Sink<'a> = &'a dyn Fn(u64, &[u8]) -> Result<()>;

/// Joins writes that follow each other without a gap.
pub(crate) struct Gatherer<'a> {
    sink: Sink<'a>,
    start: u64,
    used: u64,
    capacity: u64,
    buffer: Buffer,
}

impl<'a> Gatherer<'a> {
    pub(crate) fn new(sink: Sink<'a>) -> Self {
        Self { sink, start: 0, used: 0, capacity: GATHERED, buffer: Buffer::default() }
    }

    pub(crate) fn write(&mut self, address: u64, bytes: &[u8]) -> Result<()> {
        if bytes.len() as u64 >= WINDOW_SIZE {
            self.finish()?;
            return (self.sink)(address, bytes);
        }
        self.room(address, bytes.len() as u64)?.copy_from_slice(bytes);
        Ok(())
    }

    /// Memory for the caller to fill with the `size` bytes at `address`.
    fn room(&mut self, address: u64, size: u64) -> Result<&mut [u8]> {
        if address != self.start + self.used || self.used + size > self.capacity {
            self.finish()?;
            (self.start, self.capacity) = (address, self.capacity.max(size));
        }
        self.used += size;
        Ok(&mut self.buffer.get(self.capacity)?[(self.used - size) as usize..self.used as usize])
    }

    /// Writes what has gathered.
    pub(crate) fn finish(&mut self) -> Result<()> {
        match std::mem::take(&mut self.used) {
            0 => Ok(()),
            used => (self.sink)(self.start, &self.buffer.get(self.capacity)?[..used as usize]),
        }
    }
}

/// Writes runs of a source's elements, in as few writes as there are gaps.
pub(super) struct RunWriter<'a> {
    out: Gatherer<'a>,
    source: Binding<'a>,
    fetcher: Fetcher<'a>,
    element_size: u64,
    /// What is held back, since the next run may continue it. Its offset is an address.
    last: Run,
}

impl<'a> RunWriter<'a> {
    pub(super) fn new(sink: Sink<'a>, source: Binding<'a>, element_size: u64) -> Self {
        let last = Run { offset: 0, index: 0, length: 0 };
        Self { out: Gatherer::new(sink), source, fetcher: source.fetcher(), element_size, last }
    }

    /// Writes `run` of the block at `address`.
    #[inline]
    pub(super) fn put(&mut self, address: u64, run: Run) -> Result<()> {
        let (last, offset) = (&mut self.last, address + run.offset * self.element_size);
        if offset == last.offset + last.length * self.element_size
            && run.index == last.index + last.length
        {
            last.length += run.length;
            return Ok(());
        }
        let last = std::mem::replace(last, Run { offset, ..run });
        self.emit(last)
    }

    fn emit(&mut self, Run { offset, index, length }: Run) -> Result<()> {
        let size = self.element_size;
        if let Some(elements) = self.source.direct(index).filter(|_| length > 0) {
            return self.out.write(offset, &elements[..(length * size) as usize]);
        }
        let step = (GATHERED / size).max(1);
        (0..length).step_by(step as usize).try_for_each(|done| {
            let room = self.out.room(offset + done * size, step.min(length - done) * size)?;
            self.fetcher.fetch(index + done, room)
        })
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.emit(self.last)?;
        self.out.finish()
    }
}

/// Writes to the block at `address`, which holds an array of `shape`.
pub(crate) fn write_block(
    sink: Sink<'_>,
    address: u64,
    (shape, element_size): (&[u64], u64),
    part: Part<'_>,
) -> Result<()> {
    let mut writer = RunWriter::new(sink, part.source, element_size);
    part.request().for_each_run(shape, |run| writer.put(address, run))?;
    writer.finish()
}

/// Writes to unfiltered chunks that are stored already.
pub(crate) fn write_chunks(sink: Sink<'_>, view: ChunkView<'_>, part: Part<'_>) -> Result<()> {
    let request = part.request();
    let mut writer = RunWriter::new(sink, part.source, view.element_size());
    let (shape, chunk) = (view.space.shape(), &view.layout.shape);
    for_each_batch(request, shape, chunk, CHUNKS_PER_BATCH, &mut |batch| {
        view.index().lookup(&batch.cells)?.into_iter().enumerate().try_for_each(
            |(number, record)| {
                let ChunkRecord { address, .. } = record.ok_or_else(unallocated)?;
                batch.piece(number).for_each_run(|run| writer.put(address.0, run))
            },
        )
    })?;
    writer.finish()
}

#[cold]
pub(crate) fn unallocated() -> Error {
    let message = "its storage is not allocated yet, which takes a collective write";
    Error::new(ErrorKind::Unsupported, message)
}
