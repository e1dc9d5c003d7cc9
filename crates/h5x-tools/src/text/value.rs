//! One element as text.

use std::collections::BTreeMap;

use h5x_core::format::{Class, Datatype, ReferenceKind, StringPadding, Text};
use h5x_core::{Arena, File};

use super::decimal::Real;
use super::escape::enum_name;
use super::flow::push_mark;
use super::markup::escape_from;
use super::printf::push_short;
use super::{BitRange, Catalogs, FloatFormat, Spaces, ValueStyle, put};

/// The longest run of one character that `ls` spells out.
const LONGEST_SPELLED_RUN: usize = 8;

/// How the elements of one little-endian C type are printed, decided once for all of them.
pub(crate) enum Form<'a> {
    Integer {
        signed: bool,
    },
    Bits {
        signed: bool,
        range: BitRange,
    },
    Character,
    /// A `float` or `double` in a bare `%g` of this precision.
    ShortFloat(usize),
    Float(&'a FloatFormat),
    Complex(&'a FloatFormat, Box<FloatFormat>),
    String(Text),
    VarString,
    Hexadecimal,
    Colons(usize),
    Enum(BTreeMap<&'a [u8], Vec<u8>>),
    Record(Vec<Field<'a>>),
    Array {
        row_length: usize,
        base: Box<Field<'a>>,
    },
    Sequence(Box<Field<'a>>),
    Reference(ReferenceKind),
}

/// A part of a larger element.
pub(crate) struct Field<'a> {
    name: &'a [u8],
    offset: usize,
    size: usize,
    form: Form<'a>,
}

impl<'a> Form<'a> {
    pub(crate) fn new(datatype: &'a Datatype, style: &'a ValueStyle) -> Self {
        let field = |name, offset, datatype: &'a Datatype| Field {
            name,
            offset,
            size: datatype.size.max(1),
            form: Self::new(datatype, style),
        };
        // Sizes 4, 8 and 16 are `float`, `double` and `long double`.
        let c_float = |datatype: &Datatype| (datatype.size / 8).min(2);
        match &datatype.class {
            Class::Integer(_) if style.characters => Self::Character,
            Class::Integer(integer) => match style.bits {
                Some(range) => Self::Bits { signed: integer.signed, range },
                None => Self::Integer { signed: integer.signed },
            },
            Class::Float(_) => {
                let format = &style.floats[c_float(datatype)];
                let short = format.short_precision().filter(|_| datatype.size <= 8);
                short.map_or(Self::Float(format), Self::ShortFloat)
            }
            Class::Complex(part) => {
                let format = &style.complex[c_float(part)];
                Self::Complex(format, Box::new(format.imaginary()))
            }
            Class::String(text) => Self::String(*text),
            Class::VarString(_) => Self::VarString,
            Class::Bitfield(_) | Class::Opaque(_) | Class::Time(_) => Self::Hexadecimal,
            Class::Enum(enumeration) => {
                let variants = enumeration.variants.iter();
                Self::Enum(variants.map(|v| (&v.value[..], enum_name(&v.name))).collect())
            }
            Class::Compound(members) => Self::Record(
                members.iter().map(|m| field(&m.name, m.offset, &m.datatype)).collect(),
            ),
            Class::Array(array) => Self::Array {
                row_length: array.shape.last().map_or(1, |&length| length.max(1) as usize),
                base: Box::new(field(&[], 0, &array.base)),
            },
            Class::Sequence(base) => Self::Sequence(Box::new(field(&[], 0, base))),
            Class::Reference(kind) => Self::Reference(*kind),
        }
    }
}

/// Turns elements into text.
pub(crate) struct Renderer<'a> {
    pub(crate) style: &'a ValueStyle,
    pub(crate) arena: &'a Arena,
    /// The file that holds the elements, where their references are resolved.
    pub(crate) file: &'a File,
    pub(crate) catalogs: &'a mut Catalogs,
}

impl Renderer<'_> {
    /// Appends an element whose further lines are indented from `level`.
    #[inline]
    pub(crate) fn push(&mut self, out: &mut Vec<u8>, form: &Form<'_>, bytes: &[u8], level: usize) {
        match *form {
            Form::Integer { signed } => put!(out, integer(bytes, signed)),
            Form::ShortFloat(precision) => push_short(out, double(bytes), precision),
            _ => {
                let start = out.len();
                self.push_any(out, form, bytes, level);
                if self.style.markup {
                    escape_from(out, start);
                }
            }
        }
    }

    /// Returns whether the text holds an array, after which the stock tools begin a line.
    fn push_any(&mut self, out: &mut Vec<u8>, form: &Form<'_>, bytes: &[u8], level: usize) -> bool {
        match form {
            Form::Integer { .. } | Form::ShortFloat(_) => self.push(out, form, bytes, level),
            Form::Bits { signed, range } => put!(out, bit_field(bytes, *signed, *range)),
            Form::Character => self.style.escaping.push(out, bytes),
            Form::Float(format) => format.push(out, real(bytes)),
            Form::Complex(real_format, imaginary_format) => {
                let (first, second) = bytes.split_at(bytes.len() / 2);
                real_format.push(out, real(first));
                imaginary_format.push(out, real(second));
            }
            Form::String(text) => self.string(out, string_content(bytes, text)),
            Form::VarString => match self.arena.bytes(bytes) {
                Some(text) => self.string(out, before_nul(text)),
                None => put!(out, "NULL"),
            },
            Form::Hexadecimal => hexadecimal(out, bytes),
            Form::Colons(count) => out.resize(out.len() + count, b':'),
            Form::Enum(names) => match names.get(bytes) {
                Some(name) => put!(out, name),
                None => hexadecimal(out, bytes),
            },
            Form::Reference(kind) => {
                let reference = self.arena.reference(bytes);
                self.catalogs.push_nested(
                    out,
                    self.file,
                    reference.as_deref(),
                    *kind,
                    self.style.numbered,
                );
            }
            Form::Record(fields) => return self.record(out, fields, bytes, level),
            Form::Sequence(base) => return self.sequence(out, base, bytes, level),
            Form::Array { row_length, base } => self.array(out, *row_length, base, bytes, level),
        }
        matches!(form, Form::Array { .. })
    }

    fn record(
        &mut self,
        out: &mut Vec<u8>,
        fields: &[Field<'_>],
        bytes: &[u8],
        level: usize,
    ) -> bool {
        let style = self.style;
        let mut holds_array = false;
        push_mark(out, style.record.open);
        for (index, field) in fields.iter().enumerate() {
            if index > 0 {
                push_mark(out, style.record.separator);
            }
            if style.multiline {
                put!(out, "\n", Spaces::levels(level + 1));
            }
            if style.member_names {
                put!(out, field.name, "=");
            }
            let value = bytes.get(field.offset..).and_then(|rest| rest.get(..field.size));
            holds_array |= self.push_any(out, &field.form, value.unwrap_or_default(), level + 1);
        }
        if style.multiline {
            put!(out, "\n", Spaces::levels(level));
        }
        push_mark(out, style.record.close);
        holds_array
    }

    fn sequence(
        &mut self,
        out: &mut Vec<u8>,
        base: &Field<'_>,
        handle: &[u8],
        level: usize,
    ) -> bool {
        let brackets = self.style.sequence;
        let mut holds_array = false;
        push_mark(out, brackets.open);
        let elements = self.arena.bytes(handle).unwrap_or_default().chunks_exact(base.size);
        for (index, element) in elements.enumerate() {
            if index > 0 {
                push_mark(out, brackets.separator);
            }
            holds_array |= self.push_any(out, &base.form, element, level + 1);
        }
        push_mark(out, brackets.close);
        holds_array
    }

    fn array(
        &mut self,
        out: &mut Vec<u8>,
        row_length: usize,
        base: &Field<'_>,
        bytes: &[u8],
        level: usize,
    ) {
        let style = self.style;
        let mut follows_array = false;
        push_mark(out, style.array.open);
        for (index, element) in bytes.chunks_exact(base.size).enumerate() {
            if index > 0 {
                push_mark(out, style.array.separator);
                if style.multiline && index % row_length == 0 {
                    put!(out, "\n", Spaces::levels(level + 1));
                } else if follows_array && !style.soft_breaks {
                    put!(out, "\n ", Spaces::levels(level + 1));
                } else if !style.soft_breaks {
                    out.push(b' ');
                }
            }
            follows_array = self.push_any(out, &base.form, element, level + 1);
        }
        push_mark(out, style.array.close);
    }

    fn string(&self, out: &mut Vec<u8>, mut text: &[u8]) {
        let quoted = |out: &mut Vec<u8>, quote, text: &[u8]| {
            out.push(quote);
            self.style.escaping.push(out, text);
            out.push(quote);
        };
        while self.style.count_repeats && text.len() > LONGEST_SPELLED_RUN {
            let runs = text.chunk_by(u8::eq).map(<[u8]>::len);
            let (plain, rest) = text.split_at(runs.take_while(|&n| n <= LONGEST_SPELLED_RUN).sum());
            let Some(run) = rest.chunk_by(u8::eq).next() else { break };
            if !plain.is_empty() {
                quoted(out, b'"', plain);
                out.push(b' ');
            }
            quoted(out, b'\'', &run[..1]);
            put!(out, " repeats ", run.len() - 1, " times");
            text = &rest[run.len()..];
            if text.is_empty() {
                return;
            }
            out.push(b' ');
        }
        quoted(out, b'"', text);
    }
}

pub(super) fn before_nul(text: &[u8]) -> &[u8] {
    text.split(|&byte| byte == 0).next().unwrap_or_default()
}

/// The part of a fixed-size string that is shown, which includes any padding but a terminator's.
pub(super) fn string_content<'a>(bytes: &'a [u8], text: &Text) -> &'a [u8] {
    if text.padding == StringPadding::NullTerminated { before_nul(bytes) } else { bytes }
}

#[inline]
fn integer(bytes: &[u8], signed: bool) -> i128 {
    let word = match *bytes {
        [a] => a.into(),
        [a, b] => u16::from_le_bytes([a, b]).into(),
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        _ => bytes.first_chunk().copied().map_or(0, u64::from_le_bytes),
    };
    extend(word, bytes.len(), signed)
}

#[inline]
fn extend(word: u64, size: usize, signed: bool) -> i128 {
    let unused = 64 - 8 * size.clamp(1, 8);
    if signed { ((word << unused).cast_signed() >> unused).into() } else { word.into() }
}

fn bit_field(bytes: &[u8], signed: bool, range: BitRange) -> i128 {
    let shifted = integer(bytes, signed).unbounded_shr(range.offset) as u64;
    extend(shifted & !u64::MAX.unbounded_shl(range.length), bytes.len(), signed)
}

#[inline]
fn double(bytes: &[u8]) -> f64 {
    match *bytes {
        [a, b, c, d] => f32::from_le_bytes([a, b, c, d]).into(),
        _ => bytes.first_chunk().copied().map_or(0.0, f64::from_le_bytes),
    }
}

fn real(bytes: &[u8]) -> Real {
    match bytes.first_chunk() {
        Some(&extended) => Real::from_extended(u128::from_le_bytes(extended)),
        None => double(bytes).into(),
    }
}

fn hexadecimal(out: &mut Vec<u8>, bytes: &[u8]) {
    if bytes.len() == 1 {
        put!(out, "0x");
    }
    for (index, byte) in bytes.iter().enumerate() {
        if index > 0 {
            out.push(b':');
        }
        out.extend([byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)]));
    }
}

/// Appends an element as `dump --binary` writes it: without gaps, terminators or references.
pub(super) fn push_binary(out: &mut Vec<u8>, datatype: &Datatype, bytes: &[u8], arena: &Arena) {
    let each = |out: &mut Vec<u8>, base: &Datatype, bytes: &[u8]| {
        bytes
            .chunks_exact(base.size.max(1))
            .for_each(|element| push_binary(out, base, element, arena));
    };
    match &datatype.class {
        Class::String(text) => put!(out, string_content(bytes, text)),
        Class::VarString(_) => put!(out, before_nul(arena.bytes(bytes).unwrap_or_default())),
        Class::Sequence(base) => each(out, base, arena.bytes(bytes).unwrap_or_default()),
        Class::Array(array) => each(out, &array.base, bytes),
        Class::Compound(members) => {
            for member in members.iter() {
                let value =
                    bytes.get(member.offset..).and_then(|rest| rest.get(..member.datatype.size));
                push_binary(out, &member.datatype, value.unwrap_or_default(), arena);
            }
        }
        Class::Reference(_) => {}
        _ => put!(out, bytes),
    }
}
