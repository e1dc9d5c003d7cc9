//! The elements of datasets and attributes, laid out in lines.

use std::io;

use h5x_core::format::{ByteOrder, Class, Datatype, Dims, Selection, Span, Spans, checked_product};
use h5x_core::{Arena, Blocks, Dataset, ErrorKind};

use super::flow::push_mark;
use super::native::native;
use super::read::{Block, Reader};
use super::value::{Form, Renderer, push_binary};
use super::{
    Catalogs, Console, Flow, Holder, Joined, Label, LineStyle, Outcome, Stream, ValueStyle, ddl,
    put, text,
};

/// The stock tools read this many bytes at a time, and a row that begins a read begins no line.
const STOCK_READ_SIZE: u64 = 32 << 20;

/// How many bytes of elements are printed between looks at the output buffer.
const BATCH_SIZE: usize = 8 << 10;

/// The type in which values are written as bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryForm {
    /// The type in the file.
    File,
    /// The nearest C type, in this byte order.
    Memory(ByteOrder),
}

/// Prints values, and what their references point to.
pub(crate) struct Printer<'a> {
    pub(crate) console: Console<'a>,
    pub(crate) catalogs: Catalogs,
    pub(crate) style: ValueStyle,
    /// Lines in a `DATA` block begin with coordinates.
    pub(crate) indices: bool,
    /// One-byte integers in a `DATA` block are text.
    pub(crate) bytes_as_text: bool,
    /// The values that region and attribute references point to are printed.
    pub(crate) regions: bool,
    pub(crate) binary: Option<BinaryForm>,
    pub(super) expansions: super::reference::Expansions,
}

/// Elements that are printed one after another.
pub(super) struct Run {
    pub(super) selection: Selection,
    /// The position that the first is labelled with.
    pub(super) position: u64,
    /// Whether the last goes without a terminator.
    pub(super) is_last: bool,
}

impl<'a> Printer<'a> {
    pub(crate) fn new(console: Console<'a>, catalogs: Catalogs, style: ValueStyle) -> Self {
        let (indices, bytes_as_text, regions, binary, expansions) = Default::default();
        Self { console, catalogs, style, indices, bytes_as_text, regions, binary, expansions }
    }

    /// Prints the `DATATYPE` line of a dataset or attribute, with any further lines `deeper`.
    pub(crate) fn datatype(&mut self, flow: &mut Flow, holder: Holder<'_>, deeper: usize) {
        let mut line = text!("DATATYPE  ");
        flow.end_line();
        flow.level += deeper;
        match holder
            .committed_type()
            .and_then(|address| self.catalogs.type_name(holder.file(), address))
        {
            Some(name) => put!(&mut line, "\"", name, "\""),
            None => ddl::datatype(flow, self.console.out(), &mut line, &holder.datatype().for_c()),
        }
        flow.level -= deeper;
        flow.append(self.console.out(), line);
    }

    /// The bytes that a dataset takes. The stock tools say 0 if they cannot tell.
    pub(crate) fn storage_size(&mut self, dataset: &Dataset) -> io::Result<u64> {
        dataset.storage_size().or_else(|error| {
            self.console.warn(format_args!("{error}; its size is shown as 0")).map(|()| 0)
        })
    }

    /// Prints `DATA { ... }`, with all the elements or those of a subset.
    pub(crate) fn data_block(
        &mut self,
        flow: &mut Flow,
        holder: Holder<'_>,
        subset: Option<&[Span]>,
    ) -> io::Result<()> {
        flow.line(self.console.out(), "DATA {");
        let label = if self.indices { Label::Index } else { Label::None };
        let mut lines = flow.restyled(LineStyle { hanging: self.indices, label, ..flow.style });
        let mut closing = flow.restyled(flow.style);
        let as_text = self.bytes_as_text && is_byte(holder.datatype());
        if as_text {
            lines.level += 1;
            lines.style.label = if self.indices { Label::Quote } else { Label::FirstQuote };
            lines.begin_line(self.console.out());
            lines.style = lines.style.quoted();
            closing.style = flow.style.quoted();
        }
        let printed = if let Class::Reference(_) = holder.datatype().class {
            lines = flow.restyled(flow.style);
            lines.level += 1;
            self.references(&mut lines, holder, subset)
        } else {
            self.style.characters = as_text;
            self.values(&mut lines, holder, subset)
        };
        self.style.characters = false;
        self.console.recover(printed)?;
        closing.begin_line(self.console.out());
        closing.style = flow.style;
        closing.append(self.console.out(), "}");
        self.console.drain()
    }

    /// Prints all the elements, or those of a subset.
    pub(crate) fn values(
        &mut self,
        flow: &mut Flow,
        holder: Holder<'_>,
        subset: Option<&[Span]>,
    ) -> Outcome {
        let space = holder.space()?;
        flow.set_shape(space.shape());
        if let Some(subset) = subset.filter(|spans| !spans.is_empty()) {
            let inside = self.clip(holder, space.shape(), subset)?;
            flow.end_line();
            return self.runs(flow, holder, subset_runs(space.shape(), subset, &inside));
        }
        let whole = Run { selection: Selection::All, position: 0, is_last: true };
        self.runs(flow, holder, [whole])
    }

    /// The part of a subset that the stock tool prints: whole rows, as far as they are inside.
    pub(super) fn clip(
        &mut self,
        holder: Holder<'_>,
        shape: &[u64],
        subset: &[Span],
    ) -> io::Result<Dims> {
        let rank = shape.len();
        let inside = |axis: usize| match (subset[axis], rank - axis) {
            (Span { stride: 0, .. }, _) => 0,
            (span, 1) if span.len_below(shape[axis]) < span.len() => 0,
            (span, 1 | 2) => span.len_below(shape[axis]),
            (span, _) => {
                span.len_below(shape[axis]).checked_div(span.block).unwrap_or(0) * span.block
            }
        };
        let lengths: Dims = (0..rank).map(inside).collect();
        if !lengths.iter().copied().eq(subset.iter().map(|span| span.len())) {
            let message = format!("the subset does not lie within the shape {shape:?}");
            self.console.warn(holder.error(ErrorKind::Shape, message))?;
        }
        Ok(lengths)
    }

    pub(super) fn runs(
        &mut self,
        flow: &mut Flow,
        holder: Holder<'_>,
        runs: impl IntoIterator<Item = Run>,
    ) -> Outcome {
        let stored = holder.datatype();
        if !self.style.colons && !self.is_printable(holder)? {
            return Ok(());
        }
        let in_c = match self.binary {
            Some(BinaryForm::File) => stored.for_c(),
            Some(BinaryForm::Memory(order)) => native(stored, order),
            None => native(stored, ByteOrder::Little),
        };
        let memory = Arena::memory_type(&in_c);
        let mut reader = Reader::new(holder, &memory)?;
        let style = self.style.clone();
        let form = if style.colons {
            Form::Colons(stored.for_c().size - 1)
        } else {
            Form::new(&memory, &style)
        };
        let mut spare = Vec::new();
        for run in runs {
            let count = reader.select(&run.selection)?;
            let reads = match (holder, &run.selection) {
                (Holder::Dataset(_), Selection::All) => {
                    StockReads::new(reader.space.shape(), in_c.size)
                }
                _ => StockReads::ONE,
            };
            flow.seek(run.position);
            let last = if run.is_last { count.wrapping_sub(1) } else { u64::MAX };
            let mut job =
                Job { holder, form: &form, style: &style, size: memory.size, reads, last, done: 0 };
            while let Some(block) = reader.next(&mut self.console)? {
                match self.binary {
                    Some(_) => self.binary_block(&memory, &block)?,
                    None => self.text_block(flow, &mut job, &block, &mut spare)?,
                }
            }
            flow.end_line();
        }
        Ok(())
    }

    /// The format gives times no meaning, so the stock tools leave out whatever holds one.
    fn is_printable(&mut self, holder: Holder<'_>) -> io::Result<bool> {
        if !holder.datatype().contains(&|class| matches!(class, Class::Time(_))) {
            return Ok(true);
        }
        let warning = holder.error(ErrorKind::Unsupported, "values that hold a time are not shown");
        self.console.warn(warning).map(|()| false)
    }

    fn binary_block(&mut self, memory: &Datatype, block: &Block<'_>) -> io::Result<()> {
        // Numbers need no picking apart, so a batch of them counts as one element.
        let numbers =
            matches!(memory.class, Class::Integer(_) | Class::Float(_) | Class::Complex(_));
        block.bytes.chunks(if numbers { BATCH_SIZE } else { memory.size }).try_for_each(|element| {
            push_binary(self.console.stream(Stream::DatasetValues), memory, element, block.arena);
            self.console.drain()
        })
    }

    fn text_block(
        &mut self,
        flow: &mut Flow,
        job: &mut Job<'_>,
        block: &Block<'_>,
        spare: &mut Vec<u8>,
    ) -> io::Result<()> {
        let Job { holder, form, style, size, last, .. } = *job;
        let mut renderer = Renderer {
            style,
            arena: block.arena,
            file: holder.file(),
            catalogs: &mut self.catalogs,
        };
        let (level, terminator) = (flow.level, flow.style.terminator);
        let breakable =
            style.colons || (style.soft_breaks && holder.datatype().children().next().is_some());
        let mut rest = block.bytes;
        let batch_length =
            BATCH_SIZE * (rest.len() / size) / (rest.len() + block.arena.size()).max(1);
        while !rest.is_empty() {
            let (into_read, left_in_read) = job.reads.place(job.done);
            if into_read == 0 && job.done > 0 {
                flow.seek(job.done);
            }
            let count = left_in_read.min(batch_length.max(1) as u64) as usize;
            let batch;
            (batch, rest) = rest.split_at(rest.len().min(count * size));
            let out = self.console.stream(holder.stream());
            for (element, index) in batch.chunks_exact(size).zip(job.done..) {
                flow.element(out, spare, breakable, |out| {
                    renderer.push(out, form, element, level);
                    if index != last {
                        push_mark(out, terminator);
                    }
                });
            }
            job.done += (batch.len() / size) as u64;
            self.console.drain()?;
        }
        Ok(())
    }

    /// The text of a dataset's own fill value, whose further lines are indented from `level`.
    pub(crate) fn fill_value(&mut self, holder: Holder<'_>, level: usize) -> Outcome<Vec<u8>> {
        let memory = Arena::memory_type(&native(holder.datatype(), ByteOrder::Little));
        let mut reader = Reader::new(holder, &memory)?;
        reader.select(&Selection::All)?;
        let mut text = Vec::new();
        if self.is_printable(holder)?
            && let Some(Block { bytes, arena }) = reader.next(&mut self.console)?
        {
            let (style, catalogs) = (&self.style, &mut self.catalogs);
            let form = Form::new(&memory, style);
            Renderer { style, arena, file: holder.file(), catalogs }
                .push(&mut text, &form, bytes, level);
        }
        Ok(text)
    }

    /// Prints `SUBSET { ... }` around a `DATA` block.
    pub(crate) fn subset_block(
        &mut self,
        flow: &mut Flow,
        holder: Holder<'_>,
        subset: &[Span],
    ) -> io::Result<()> {
        flow.line(self.console.out(), "SUBSET {");
        flow.level += 1;
        for (name, field) in ddl::SPAN_FIELDS {
            flow.line(
                self.console.out(),
                text!(name, " ( ", Joined(subset.iter().map(field), ", "), " );"),
            );
        }
        self.data_block(flow, holder, Some(subset))?;
        flow.level -= 1;
        flow.heading(self.console.out(), "}");
        Ok(())
    }
}

/// Whether elements of this type can stand for characters.
pub(crate) fn is_byte(datatype: &Datatype) -> bool {
    datatype.size == 1 && matches!(datatype.class, Class::Integer(_))
}

/// The printing of one [`Run`].
struct Job<'a> {
    holder: Holder<'a>,
    form: &'a Form<'a>,
    style: &'a ValueStyle,
    size: usize,
    reads: StockReads,
    /// The number of the element that has no terminator.
    last: u64,
    done: u64,
}

/// Where the stock tools' reads begin: every `length` elements, and afresh every `period`.
#[derive(Clone, Copy)]
struct StockReads {
    length: u64,
    period: u64,
}

impl StockReads {
    const ONE: Self = Self { length: u64::MAX, period: u64::MAX };

    fn new(shape: &[u64], element_size: usize) -> Self {
        let most = STOCK_READ_SIZE / element_size.max(1) as u64;
        if checked_product(shape) <= Some(most) {
            return Self::ONE;
        }
        let first = Blocks::new(shape, &Dims::from_elem(1, shape.len()), most).next();
        let read = first.map(|(_, read)| read).unwrap_or_default();
        let cut = read.iter().zip(shape).rposition(|(read, dim)| read < dim);
        cut.map_or(Self::ONE, |axis| Self {
            length: read.iter().product(),
            period: shape[axis..].iter().product(),
        })
    }

    /// How many elements of its read come before this one, and how many from it on.
    fn place(self, position: u64) -> (u64, u64) {
        let into_period = position % self.period;
        let into_read = into_period % self.length;
        (into_read, (self.length - into_read).min(self.period - into_period))
    }
}

/// A subset as the stock tool reads it: a row at a time, with whole blocks of slower dimensions.
///
/// `inside` gives how many of each span's coordinates to print.
pub(super) fn subset_runs(
    shape: &[u64],
    subset: &[Span],
    inside: &[u64],
) -> impl Iterator<Item = Run> + use<> {
    let rank = shape.len();
    let step = |axis: usize| match rank - axis {
        1 => inside[axis],
        2 => 1,
        _ => subset[axis].block,
    };
    let steps: Dims = (0..rank).map(step).collect();
    let (shape, subset) = (Dims::from_slice(shape), subset.to_vec());
    Blocks::new(inside, &steps, 0).map(move |(first, lengths)| {
        let part = |axis: usize| match rank - axis {
            1 => subset[axis].joined(),
            _ => Span::range(subset[axis].coordinate(first[axis]), lengths[axis]),
        };
        let spans: Spans = (0..rank).map(part).collect();
        Run {
            position: spans.iter().zip(&shape).fold(0, |sum, (span, dim)| sum * dim + span.start),
            is_last: rank.checked_sub(2).is_none_or(|rows| first[rows] + 1 == subset[rows].len()),
            selection: Selection::Hyperslab(spans),
        }
    })
}
