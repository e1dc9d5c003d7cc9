//! CSV as RFC 4180 has it, but with line feeds. All text is quoted, and none becomes a formula.

use h5x_core::{Arena, Error, ErrorKind, Result};

use super::element::{Element, Kind};
use super::number::{Specials, push_float, push_hexadecimal, push_index, push_integer};
use super::table::{Table, WIDEST_ROW};
use super::{Sink, TEXT_PIECE_SIZE, json};

const SPECIALS: Specials = ["NaN", "inf", "-inf"];
/// What starts a formula, also in the full-width forms that East Asian spreadsheets accept.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// A spreadsheet that expects semicolons does not see our quotes, and starts a cell after these.
const CELL_ENDS: [char; 3] = [';', '\n', '\r'];

pub(super) fn write(table: &Table<'_>, out: Sink<'_>) -> Result<()> {
    let width = table.columns.iter().map(|it| cells(&it.element)).fold(0, u64::saturating_add);
    if width > WIDEST_ROW {
        let error =
            Error::new(ErrorKind::LimitExceeded, format!("a row has over {WIDEST_ROW} values"));
        return Err(table.subset.dataset().locate(error));
    }
    if !table.options.without_header {
        let mut line = Line::new(table, 0);
        table.index_names.iter().for_each(|name| line.string(name));
        table.columns.iter().for_each(|column| line.names(&column.name, &column.element));
        line.end();
        out.write_all(&line.text)?;
    }
    table.encode(
        TEXT_PIECE_SIZE,
        |rows| {
            let mut line = Line::new(table, 4 * TEXT_PIECE_SIZE);
            table.each_row(rows, |indices, row| {
                for &index in indices {
                    push_index(&mut line.text, index);
                    line.text.push(b',');
                }
                for column in &table.columns {
                    line.value(&column.element, column.of(row), rows.arena)?;
                }
                line.end();
                Ok(())
            })?;
            Ok(line.text)
        },
        |text| Ok(out.write_all(&text)?),
    )
}

fn cells(element: &Element) -> u64 {
    match &element.kind {
        Kind::Record { fields, .. } => {
            fields.iter().map(|field| cells(&field.element)).fold(0, u64::saturating_add)
        }
        Kind::Array(base) => cells(base).saturating_mul((element.size() / base.size()) as u64),
        _ => 1,
    }
}

/// Whether a spreadsheet may run `text`, or would once it has lost its leading apostrophes. The
/// latter counts so that the apostrophe which is added can be told from one that was there.
fn looks_like_formula(text: &str) -> bool {
    let start =
        text.trim_start_matches(|it: char| it == '\'' || it.is_whitespace() || it.is_control());
    let is_number = || text.parse::<f64>().is_ok_and(f64::is_finite);
    start.starts_with(FORMULA_STARTS) && !is_number()
}

/// Cells, each with a comma after it.
struct Line<'a> {
    table: &'a Table<'a>,
    text: Vec<u8>,
}

impl<'a> Line<'a> {
    fn new(table: &'a Table<'a>, capacity: usize) -> Self {
        Self { table, text: Vec::with_capacity(capacity) }
    }

    fn end(&mut self) {
        self.text.pop();
        self.text.push(b'\n');
    }

    fn string(&mut self, text: &str) {
        self.text.push(b'"');
        for (position, part) in text.split_inclusive(CELL_ENDS).enumerate() {
            let cell = if position == 0 { text } else { part.trim_end_matches(CELL_ENDS) };
            if !self.table.options.allow_formulas && looks_like_formula(cell) {
                self.text.push(b'\'');
            }
            for piece in part.split_inclusive('"') {
                self.text.extend_from_slice(piece.as_bytes());
                self.text.extend(piece.ends_with('"').then_some(b'"'));
            }
        }
        self.text.extend_from_slice(b"\",");
    }

    fn names(&mut self, name: &str, element: &Element) {
        match &element.kind {
            Kind::Record { fields, .. } => {
                fields
                    .iter()
                    .for_each(|it| self.names(&format!("{name}.{}", it.name), &it.element));
            }
            Kind::Array(base) => {
                let indices = 0..element.size() / base.size();
                indices.for_each(|index| self.names(&format!("{name}[{index}]"), base));
            }
            _ => self.string(name),
        }
    }

    #[inline]
    fn value(&mut self, element: &Element, bytes: &[u8], arena: &Arena) -> Result<()> {
        match &element.kind {
            Kind::Integer { signed } => push_integer(&mut self.text, bytes, *signed),
            Kind::Float => push_float(&mut self.text, bytes, &SPECIALS),
            _ => return self.other(element, bytes, arena),
        }
        self.text.push(b',');
        Ok(())
    }

    fn other(&mut self, element: &Element, bytes: &[u8], arena: &Arena) -> Result<()> {
        match &element.kind {
            Kind::Bool => {
                self.text.extend_from_slice(if bytes == [0] { b"false," } else { b"true," })
            }
            Kind::Opaque => {
                // Without the prefix, digits alone would be read as a decimal number.
                self.text.extend_from_slice(b"0x");
                push_hexadecimal(&mut self.text, bytes);
                self.text.push(b',');
            }
            Kind::Record { fields, .. } => {
                fields.iter().try_for_each(|it| self.value(&it.element, it.of(bytes), arena))?;
            }
            Kind::Array(base) => {
                bytes
                    .chunks_exact(base.size())
                    .try_for_each(|item| self.value(base, item, arena))?;
            }
            Kind::Sequence(_) => {
                let mut list = Vec::new();
                json::push_value(&mut list, self.table, element, bytes, arena)?;
                self.string(&String::from_utf8_lossy(&list));
            }
            _ => self.string(&self.table.text(element, bytes, arena)?),
        }
        Ok(())
    }
}
