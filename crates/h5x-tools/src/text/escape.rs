//! The stock tools' several ways of spelling unusual characters.

use super::{Piece, put};

/// How the characters of string values are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Escaping {
    /// Quotes, backslashes and white space stand for themselves.
    Light,
    /// As in C source.
    Backslash,
    /// As in a URL.
    Percent,
}

fn is_printable(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte)
}

/// The letter that follows a backslash for this character.
fn escape_letter(byte: u8) -> Option<u8> {
    Some(match byte {
        b'"' | b'\\' => byte,
        0x08 => b'b',
        0x0c => b'f',
        b'\n' => b'n',
        b'\r' => b'r',
        b'\t' => b't',
        _ => return None,
    })
}

impl Escaping {
    pub(crate) fn push(self, out: &mut Vec<u8>, mut bytes: &[u8]) {
        let lowest = if self == Self::Percent { b'!' } else { b' ' };
        let plain = |byte: &u8| (lowest..=b'~').contains(byte) && !matches!(byte, b'"' | b'\\');
        loop {
            let (run, rest) = bytes.split_at(bytes.iter().take_while(|byte| plain(byte)).count());
            out.extend_from_slice(run);
            let Some((&byte, rest)) = rest.split_first() else { return };
            self.push_unusual(out, byte);
            bytes = rest;
        }
    }

    fn push_unusual(self, out: &mut Vec<u8>, byte: u8) {
        // The stock tools pass a signed `char` to `printf`, which widens it with its sign.
        let widened = i32::from(byte.cast_signed());
        match (self, escape_letter(byte)) {
            (Self::Percent, _) if byte.is_ascii_graphic() => out.push(byte),
            (Self::Percent, _) => put!(out, format_args!("%{widened:02x}")),
            (Self::Backslash, Some(letter)) => out.extend([b'\\', letter]),
            (Self::Light, Some(b'n' | b'r')) => put!(out, [byte][..], "           "),
            (Self::Light, Some(_)) => out.push(byte),
            (_, None) if widened < 0 => put!(out, format_args!("\\{widened:o}")),
            (_, None) => push_octal(out, byte),
        }
    }
}

pub(super) fn push_octal(out: &mut Vec<u8>, byte: u8) {
    out.extend([b'\\', b'0' + (byte >> 6), b'0' + (byte >> 3 & 7), b'0' + (byte & 7)]);
}

fn push_escaped(out: &mut Vec<u8>, byte: u8, letter: Option<u8>) {
    match letter {
        Some(letter) => out.extend([b'\\', letter]),
        None if is_printable(byte) => out.push(byte),
        None => push_octal(out, byte),
    }
}

/// A name that `ls` prints between quotes.
pub(crate) struct Quotable<'a>(pub(crate) &'a [u8]);

impl Piece for Quotable<'_> {
    fn append_to(&self, out: &mut Vec<u8>) {
        self.0.iter().for_each(|&byte| push_escaped(out, byte, escape_letter(byte)));
    }
}

/// A name that `ls` prints bare, so that its spaces are escaped too.
pub(crate) struct Bare<'a>(pub(crate) &'a [u8]);

impl Piece for Bare<'_> {
    fn append_to(&self, out: &mut Vec<u8>) {
        // Without a branch for each byte, this scan is vectorised.
        let is_plain = |byte: u8| byte.is_ascii_graphic() & (byte != b'"') & (byte != b'\\');
        if self.0.iter().fold(true, |plain, &byte| plain & is_plain(byte)) {
            return put!(out, self.0);
        }
        for &byte in self.0 {
            push_escaped(out, byte, if byte == b' ' { Some(byte) } else { escape_letter(byte) });
        }
    }
}

/// An enumeration member's name as a value shows it.
pub(crate) fn enum_name(name: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    let mut bytes = name.iter().copied();
    while let Some(byte) = bytes.next() {
        let letter = match byte {
            b'\'' | b'?' => Some(byte),
            0x07 => Some(b'a'),
            0x0b => Some(b'v'),
            _ => escape_letter(byte),
        };
        push_escaped(&mut out, byte, letter);
        // The stock tools never look at the character after one that they escaped.
        if letter.is_some() || !is_printable(byte) {
            out.extend(bytes.next());
        }
    }
    out
}
