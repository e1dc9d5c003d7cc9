//! Buffered output, and the reporting of problems beside it.

use std::fmt::Display;
use std::io::{self, Write};

use super::escape::push_octal;

/// How much text is gathered before it is written.
const BUFFER_SIZE: usize = 60 << 10;

/// A problem that did not stop the listing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Diagnostic {
    /// The output is what the stock tool prints, but may mislead.
    Warning(String),
    /// Something could not be shown.
    Error(String),
}

/// Why a part of the listing ended early.
pub(crate) enum Failure {
    /// The file could not be read; the listing goes on with the next part.
    Input(h5x_core::Error),
    /// The text could not be written; the listing ends.
    Output(io::Error),
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl From<h5x_core::Error> for Failure {
    fn from(error: h5x_core::Error) -> Self {
        Self::Input(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// A part of the output that can be sent to a place of its own.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Structure,
    DatasetValues,
    AttributeValues,
}

pub(crate) struct Console<'a> {
    sinks: Vec<(Vec<u8>, Box<dyn Write + 'a>)>,
    /// The sink of each [`Stream`].
    routes: [usize; 3],
    report: &'a mut dyn FnMut(Diagnostic),
}

impl<'a> Console<'a> {
    pub(crate) fn new(out: &'a mut dyn Write, report: &'a mut dyn FnMut(Diagnostic)) -> Self {
        Self { sinks: vec![(Vec::new(), Box::new(out))], routes: [0; 3], report }
    }

    pub(crate) fn redirect(&mut self, streams: &[Stream], writer: Box<dyn Write>) {
        streams.iter().for_each(|&stream| self.routes[stream as usize] = self.sinks.len());
        self.sinks.push((Vec::new(), writer));
    }

    pub(crate) fn stream(&mut self, stream: Stream) -> &mut Vec<u8> {
        &mut self.sinks[self.routes[stream as usize]].0
    }

    pub(crate) fn out(&mut self) -> &mut Vec<u8> {
        self.stream(Stream::Structure)
    }

    /// Writes the gathered text if there is enough of it.
    pub(crate) fn drain(&mut self) -> io::Result<()> {
        if self.sinks.iter().any(|(text, _)| text.len() >= BUFFER_SIZE) {
            self.flush()
        } else {
            Ok(())
        }
    }

    pub(crate) fn flush(&mut self) -> io::Result<()> {
        for (text, writer) in &mut self.sinks {
            writer.write_all(text)?;
            writer.flush()?;
            text.clear();
        }
        Ok(())
    }

    pub(crate) fn warn(&mut self, message: impl Display) -> io::Result<()> {
        self.flush().map(|()| (self.report)(Diagnostic::Warning(message.to_string())))
    }

    pub(crate) fn error(&mut self, message: impl Display) -> io::Result<()> {
        self.flush().map(|()| (self.report)(Diagnostic::Error(message.to_string())))
    }

    /// Reports a failure to read, so that only a failure to write goes further.
    pub(crate) fn recover<T>(
        &mut self,
        outcome: Result<T, impl Into<Failure>>,
    ) -> io::Result<Option<T>> {
        match outcome.map_err(Into::into) {
            Ok(value) => Ok(Some(value)),
            Err(Failure::Input(error)) => self.error(error).map(|()| None),
            Err(Failure::Output(error)) => Err(error),
        }
    }
}

/// A writer for terminals, which a file's text could otherwise command.
///
/// It spells out, in octal, invalid UTF-8 and every control character but newline and tab.
pub struct Defused<W>(pub W);

impl<W: Write> Write for Defused<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut safe = Vec::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            for character in chunk.valid().chars() {
                let mut encoded = [0; 4];
                let encoded = character.encode_utf8(&mut encoded).bytes();
                if character.is_control() && !matches!(character, '\n' | '\t') {
                    encoded.for_each(|byte| push_octal(&mut safe, byte));
                } else {
                    safe.extend(encoded);
                }
            }
            chunk.invalid().iter().for_each(|&byte| push_octal(&mut safe, byte));
        }
        self.0.write_all(&safe).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_terminal_gets_no_control_characters() {
        let mut terminal = Defused(Vec::new());
        terminal.write_all(b"\x1b[2J\r\x08 \xc2\x9b\x9b \xc3\xa9\t\n").unwrap();
        assert_eq!(terminal.0, "\\033[2J\\015\\010 \\302\\233\\233 é\t\n".as_bytes());
    }
}
