//! A file's names and values as text in XML.

use h5x_core::format::{Class, Selection};
use h5x_core::{Arena, Dataset};

use super::catalog::live_target;
use super::escape::push_octal;
use super::read::Reader;
use super::value::before_nul;
use super::{FloatFormat, Flow, Holder, Outcome, Piece, Printer, ValueStyle, put, text};

/// Bytes from a file, which can neither become markup nor make the document ill-formed.
///
/// What XML has no way to hold, control characters and invalid UTF-8, is spelled in octal.
#[derive(Clone, Copy)]
pub(crate) enum Escaped<'a> {
    /// Fit for an attribute's value.
    Name(&'a [u8]),
    /// The same for an element's content, where white space needs no escaping.
    Content(&'a [u8]),
    /// Between quotes, with a backslash before its own quotes and backslashes.
    Quoted(&'a [u8]),
    /// A value in its printed form, of which only what must change does.
    Printed(&'a [u8]),
}

impl Escaped<'_> {
    fn replacement(self, character: char, before: &[u8]) -> Option<&'static str> {
        Some(match (self, character) {
            (_, '&') => "&amp;",
            (_, '<') => "&lt;",
            (Self::Printed(_), '>') if before.ends_with(b"]]") => "&gt;",
            (Self::Printed(_), _) => return None,
            (_, '>') => "&gt;",
            (_, '\'') => "&apos;",
            (Self::Quoted(_), '"') => "\\\"",
            (Self::Quoted(_), '\\') => "\\\\",
            (Self::Name(_) | Self::Content(_), '"') => "&quot;",
            // A parser would read these as spaces.
            (Self::Name(_), '\t') => "&#9;",
            (Self::Name(_), '\n') => "&#10;",
            (Self::Name(_), '\r') => "&#13;",
            _ => return None,
        })
    }
}

impl Piece for Escaped<'_> {
    fn append_to(&self, out: &mut Vec<u8>) {
        let (Self::Name(bytes) | Self::Content(bytes) | Self::Quoted(bytes) | Self::Printed(bytes)) =
            self;
        let quote = if let Self::Quoted(_) = self { "\"" } else { "" };
        put!(out, quote);
        for chunk in bytes.utf8_chunks() {
            for character in chunk.valid().chars() {
                let mut encoded = [0; 4];
                let encoded = character.encode_utf8(&mut encoded).bytes();
                match (self.replacement(character, out), character) {
                    (Some(replacement), _) => put!(out, replacement),
                    (_, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..) => {
                        out.extend(encoded);
                    }
                    _ => encoded.for_each(|byte| push_octal(out, byte)),
                }
            }
            chunk.invalid().iter().for_each(|&byte| push_octal(out, byte));
        }
        put!(out, quote);
    }
}

/// Escapes the printed value at the end of `out`.
pub(super) fn escape_from(out: &mut Vec<u8>, start: usize) {
    if out[start..].iter().any(|byte| !matches!(byte, b' '..=b'~') || b"&<>".contains(byte)) {
        let printed = out.split_off(start);
        put!(out, Escaped::Printed(&printed));
    }
}

impl Printer<'_> {
    /// Prints all the elements. Each string or reference has a line of its own.
    pub(crate) fn xml_values(&mut self, flow: &mut Flow, holder: Holder<'_>) -> Outcome {
        let class = &holder.datatype().class;
        if !matches!(class, Class::String(_) | Class::VarString(_) | Class::Reference(_)) {
            flow.end_line();
            return self.values(flow, holder, None);
        }
        let memory = Arena::memory_type(holder.datatype());
        let mut reader = Reader::new(holder, &memory)?;
        reader.select(&Selection::All)?;
        while let Some(block) = reader.next(&mut self.console)? {
            for element in block.bytes.chunks_exact(memory.size.max(1)) {
                let content = match class {
                    Class::String(_) => Some(element),
                    Class::VarString(_) => block.arena.bytes(element),
                    _ => {
                        let reference = block.arena.reference(element);
                        let path = reference.as_deref().and_then(|reference| {
                            let target = live_target(holder.file(), reference)?;
                            Some(self.catalogs.first_path(&target, reference.address))
                        });
                        let path = path.as_deref().filter(|path| !path.is_empty());
                        let line = text!(Escaped::Quoted(path.unwrap_or(b"NULL")));
                        flow.line(self.console.out(), line);
                        self.console.drain()?;
                        continue;
                    }
                };
                match content.map(before_nul) {
                    Some(text) => flow.heading(self.console.out(), text!(Escaped::Quoted(text))),
                    None => flow.line(self.console.out(), "NULL"),
                }
                self.console.drain()?;
            }
        }
        Ok(())
    }

    /// Prints a fill value that is a single number, name or reference.
    pub(crate) fn xml_fill_value(&mut self, flow: &mut Flow, dataset: &Dataset) -> Outcome {
        let holder = Holder::Fill(dataset);
        if let Class::Reference(_) = dataset.datatype().class {
            return self.xml_values(flow, holder);
        }
        let style = ValueStyle {
            floats: [6; 3].map(FloatFormat::positional).into(),
            complex: [6, 15, 18].map(FloatFormat::positional).into(),
            ..ValueStyle::xml()
        };
        let usual = std::mem::replace(&mut self.style, style);
        let value = self.fill_value(holder, 0);
        self.style = usual;
        flow.heading(self.console.out(), text!("\"", value?, "\""));
        Ok(())
    }
}
