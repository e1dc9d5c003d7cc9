//! Line wrapping: where a line ends, and what begins the next.

use smallvec::SmallVec;

use super::{Spaces, put};

/// Marks a place in a text where the line may end. It is never printed.
pub(crate) const SOFT_BREAK: &str = "\x01";

/// What identifies a line's first element.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Label {
    None,
    /// Its coordinates, as in `(2,0): `.
    Index,
    /// An opening quote.
    Quote,
    /// An opening quote, on the first line only.
    FirstQuote,
}

/// How text is laid out in lines.
#[derive(Clone, Copy)]
pub(crate) struct LineStyle {
    pub(crate) width: usize,
    pub(crate) one_per_line: bool,
    /// Each row of an array begins a line.
    pub(crate) break_rows: bool,
    /// An element that overflows moves to the next line whole, if it fits there.
    pub(crate) keep_together: bool,
    /// The indentation comes before the margin and label, and is one level short.
    pub(crate) hanging: bool,
    /// Begins a line that begins an element.
    pub(crate) margin: &'static str,
    /// Begins a line that continues an element.
    pub(crate) continuation: &'static str,
    pub(crate) label: Label,
    /// Follows every element but the last.
    pub(crate) terminator: &'static str,
    /// Stands between elements on one line.
    pub(crate) gap: &'static str,
    /// Ends every line.
    pub(crate) line_end: &'static str,
}

impl LineStyle {
    /// The width that stands for "do not wrap".
    pub(crate) const UNLIMITED: usize = 65_535;

    /// The layout of `dump`'s data description language.
    pub(crate) const DDL: Self = Self {
        width: 80,
        one_per_line: false,
        break_rows: true,
        keep_together: true,
        hanging: true,
        margin: "",
        continuation: "",
        label: Label::None,
        terminator: ",",
        gap: " ",
        line_end: "",
    };

    /// This style for characters, which run together and have a quote after each line.
    pub(crate) fn quoted(self) -> Self {
        Self { terminator: "", gap: "", line_end: "\"", ..self }
    }
}

/// The position in a text that is being wrapped.
///
/// Scripts depend on the stock tools' line ends, so columns are counted as they count them: the
/// hanging level counts although it is not printed, and a newline inside a text resets nothing.
#[derive(Clone)]
pub(crate) struct Flow {
    pub(crate) style: LineStyle,
    pub(crate) level: usize,
    /// The extent that [`Label::Index`] counts in.
    shape: SmallVec<[u64; 4]>,
    /// The row-major position of the next element.
    position: u64,
    row_length: u64,
    /// How many elements remain before the next row.
    left_in_row: u64,
    on_line: u64,
    column: usize,
    margin_width: usize,
    break_due: bool,
    last_was_wrapped: bool,
}

impl Flow {
    /// A flow whose first line follows text that was printed otherwise.
    pub(crate) fn new(style: LineStyle, level: usize) -> Self {
        Self { column: 1, break_due: true, ..Self::at_line_start(style, level) }
    }

    /// A flow that begins in the first column, with no line to end.
    pub(crate) fn at_line_start(style: LineStyle, level: usize) -> Self {
        Self {
            style,
            level,
            shape: SmallVec::new(),
            position: 0,
            row_length: u64::MAX,
            left_in_row: u64::MAX,
            on_line: 0,
            column: 0,
            margin_width: 0,
            break_due: false,
            last_was_wrapped: false,
        }
    }

    /// A flow that goes on from here in another style, with a new line.
    pub(crate) fn restyled(&self, style: LineStyle) -> Self {
        Self { column: self.column, ..Self::new(style, self.level) }
    }

    /// Prints the text on a line of its own.
    pub(crate) fn line(&mut self, out: &mut Vec<u8>, text: impl AsRef<[u8]>) {
        self.break_due = true;
        self.wrap(out, text.as_ref(), "");
    }

    /// As [`Self::line`], but a text that is too long leaves an empty line before it.
    pub(crate) fn heading(&mut self, out: &mut Vec<u8>, text: impl AsRef<[u8]>) {
        self.begin_line(out);
        self.append(out, text);
    }

    /// Prints a line that opens a block, whose lines are a level deeper.
    pub(crate) fn open(&mut self, out: &mut Vec<u8>, text: impl AsRef<[u8]>) {
        self.line(out, text);
        self.level += 1;
    }

    /// Ends the innermost block.
    pub(crate) fn close(&mut self, out: &mut Vec<u8>) {
        self.level -= 1;
        self.line(out, "}");
    }

    /// Continues the line, if the text fits.
    pub(crate) fn append(&mut self, out: &mut Vec<u8>, text: impl AsRef<[u8]>) {
        self.wrap(out, text.as_ref(), "");
    }

    /// As [`Self::append`], after the gap between elements.
    pub(crate) fn append_apart(&mut self, out: &mut Vec<u8>, text: impl AsRef<[u8]>) {
        self.wrap(out, text.as_ref(), self.style.gap);
    }

    pub(crate) fn begin_line(&mut self, out: &mut Vec<u8>) {
        self.begin_line_with(out, self.style.margin);
    }

    /// Makes the next element begin a line.
    pub(crate) fn end_line(&mut self) {
        self.break_due = true;
    }

    /// Sets the extent of the array whose elements follow.
    pub(crate) fn set_shape(&mut self, shape: &[u64]) {
        self.shape = SmallVec::from_slice(shape);
        self.row_length =
            shape.last().copied().filter(|_| self.style.break_rows).unwrap_or(u64::MAX);
        self.seek(0);
    }

    /// Gives the next element's position. Rows are counted afresh from it.
    pub(crate) fn seek(&mut self, position: u64) {
        self.position = position;
        self.left_in_row = self.row_length;
    }

    /// Prints the next element of the array, which `render` appends to `out`.
    ///
    /// Most elements simply follow the last, so they are rendered in place, and moved through
    /// `spare` only otherwise. A text that may hold a [`SOFT_BREAK`] must be called `breakable`.
    #[inline]
    pub(crate) fn element(
        &mut self,
        out: &mut Vec<u8>,
        spare: &mut Vec<u8>,
        breakable: bool,
        render: impl FnOnce(&mut Vec<u8>),
    ) {
        let LineStyle { gap, line_end, width, one_per_line, .. } = self.style;
        let start = out.len();
        push_mark(out, gap);
        render(out);
        if self.left_in_row == 0 {
            self.left_in_row = self.row_length;
            self.break_due = true;
        }
        self.break_due |= one_per_line || self.on_line == self.row_length;
        // The gap is counted before the element, whether or not it is printed.
        let end = self.column + (out.len() - start);
        if self.break_due || breakable || end + line_end.len() > width {
            spare.clear();
            spare.extend_from_slice(&out[start + gap.len()..]);
            out.truncate(start);
            if breakable {
                self.wrap(out, spare, gap);
            } else {
                self.break_due = true;
                self.section(out, spare, gap, self.style.margin);
            }
        } else {
            self.column = end;
        }
        self.position = self.position.wrapping_add(1);
        self.left_in_row -= 1;
        self.on_line += 1;
    }

    fn overflows(&self, column: usize, length: usize) -> bool {
        column + length + self.style.gap.len() + self.style.line_end.len() > self.style.width
    }

    fn wrap(&mut self, out: &mut Vec<u8>, text: &[u8], gap: &str) {
        if self.style.keep_together && !self.break_due {
            let visible = text.iter().filter(|byte| byte.cast_signed() >= 0x20).count();
            self.break_due = self.overflows(self.column, visible)
                && (self.last_was_wrapped || !self.overflows(self.margin_width, visible));
        }
        self.last_was_wrapped = false;
        let mut sections =
            text.split(|byte| SOFT_BREAK.as_bytes() == [*byte]).filter(|s| !s.is_empty());
        if let Some(first) = sections.next() {
            self.section(out, first, gap, self.style.margin);
        }
        for section in sections {
            self.last_was_wrapped |= self.section(out, section, "", self.style.continuation);
        }
    }

    /// Prints a text that cannot be split, and tells whether it began a line.
    fn section(&mut self, out: &mut Vec<u8>, text: &[u8], gap: &str, margin: &str) -> bool {
        let breaks = self.break_due || self.overflows(self.column, text.len());
        if breaks {
            self.begin_line_with(out, margin);
        } else {
            push_mark(out, gap);
            self.column += gap.len();
        }
        out.extend_from_slice(text);
        self.column += text.len();
        breaks
    }

    fn begin_line_with(&mut self, out: &mut Vec<u8>, margin: &str) {
        if self.column > 0 {
            push_mark(out, self.style.line_end);
            out.push(b'\n');
        }
        let indent = Spaces::levels(self.level);
        let mut counted = indent.0;
        if self.style.hanging {
            put!(out, Spaces::levels(self.level.saturating_sub(1)));
            counted = if self.level > 1 { counted } else { 0 };
        }
        let start = out.len();
        push_mark(out, margin);
        match self.style.label {
            Label::Index => {
                out.push(b'(');
                push_coordinates(out, &self.shape, self.position);
                put!(out, "): ");
            }
            Label::Quote => out.push(b'"'),
            Label::FirstQuote if self.position == 0 => out.push(b'"'),
            Label::FirstQuote | Label::None => {}
        }
        self.margin_width = counted + (out.len() - start);
        if !self.style.hanging {
            put!(out, indent);
        }
        self.column = self.margin_width;
        self.on_line = 0;
        self.break_due = false;
    }
}

fn push_coordinates(out: &mut Vec<u8>, shape: &[u64], position: u64) {
    match shape {
        [outer @ .., last] if *last > 0 && !outer.is_empty() => {
            push_coordinates(out, outer, position / last);
            put!(out, ",", position % last);
        }
        _ => put!(out, position),
    }
}

/// Appends punctuation, which is usually too short to be worth a call to `memcpy`.
#[inline]
pub(crate) fn push_mark(out: &mut Vec<u8>, mark: &str) {
    match *mark.as_bytes() {
        [] => {}
        [byte] => out.push(byte),
        ref bytes => out.extend_from_slice(bytes),
    }
}
