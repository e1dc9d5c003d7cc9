//! Conversion between strings of fixed and variable length.

use h5x_format::{Class, Datatype, StringPadding};

use super::column::Columns;
use super::plan::Heaps;
use super::{HeapSink, Policy, refusal};
use crate::{Error, Result, printable};

/// How an element holds text.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holder {
    Fixed(StringPadding),
    Variable,
    /// A sequence of one-byte strings, as MATLAB writes.
    Characters,
}

impl Holder {
    /// How each of two types holds text, if both do.
    pub(super) fn pair(from: &Datatype, to: &Datatype, policy: Policy) -> Option<(Self, Self)> {
        // To libhdf5, a variable-length string is a sequence of bytes.
        let is_bytes = |base: &Datatype| policy == Policy::Lenient && base.size == 1;
        match (&from.class, &to.class) {
            (Class::VarString(_), Class::Sequence(base)) if is_bytes(base) => {
                Some((Self::Variable, Self::Characters))
            }
            (Class::Sequence(base), Class::VarString(_)) if is_bytes(base) => {
                Some((Self::Characters, Self::Variable))
            }
            _ => Self::of(from).zip(Self::of(to)),
        }
    }

    fn of(datatype: &Datatype) -> Option<Self> {
        match &datatype.class {
            Class::String(text) => Some(Self::Fixed(text.padding)),
            Class::VarString(_) => Some(Self::Variable),
            Class::Sequence(base) if base.size == 1 && matches!(base.class, Class::String(_)) => {
                Some(Self::Characters)
            }
            _ => None,
        }
    }
}

/// Character sets play no part: text that is declared as ASCII often is not.
#[derive(Clone, Copy)]
pub(super) struct TextStep {
    pub from: Holder,
    pub from_size: usize,
    pub to: Holder,
    pub to_size: usize,
    pub policy: Policy,
    /// Whether to refuse a NUL in variable-length text, at which other libraries stop reading.
    pub refuse_nul: bool,
}

impl TextStep {
    pub(super) fn uses_heap(&self) -> bool {
        !matches!((self.from, self.to), (Holder::Fixed(_), Holder::Fixed(_)))
    }

    pub(super) fn run(&self, mut columns: Columns<'_>, heaps: &mut Heaps<'_>) -> Result<()> {
        let mut run = |to: &mut dyn HeapSink| {
            self.run_each(columns.inner(0, 0), &mut Heaps { from: heaps.from, to })
        };
        heaps.to.batch(&mut run).unwrap_or_else(|| run(heaps.to))
    }

    fn run_each(&self, columns: Columns<'_>, heaps: &mut Heaps<'_>) -> Result<()> {
        let limit = columns.source.len().saturating_mul(16);
        let all = heaps.from.all_content().filter(|_| self.from == Holder::Variable);
        let refuse_nul = self.refuse_nul && all.is_none_or(|all| all.len() > limit || has_nul(all));
        columns.each(self.from_size, self.to_size, |source, target| {
            let text = match self.from {
                Holder::Fixed(padding) => Some(unpad(source, padding, self.policy)),
                Holder::Variable => heaps.from.string(source)?,
                Holder::Characters => heaps.from.sequence(source, 1)?,
            };
            match (self.to, text) {
                (Holder::Fixed(padding), _) => {
                    pad(text.unwrap_or_default(), padding, self.policy, target)
                }
                (Holder::Variable, Some(text)) if refuse_nul && has_nul(text) => {
                    Err(holds_nul(text))
                }
                (Holder::Variable, _) => heaps.to.put_string(text, target),
                (Holder::Characters, _) => heaps.to.put_sequence(text, 1, target),
            }
        })
    }
}

#[inline]
fn has_nul(text: &[u8]) -> bool {
    memchr::memchr(0, text).is_some()
}

#[inline]
fn trim_end(text: &[u8], padding: u8) -> &[u8] {
    &text[..text.iter().rposition(|&byte| byte != padding).map_or(0, |last| last + 1)]
}

/// The text in a field of fixed size.
#[inline]
pub fn unpad(field: &[u8], padding: StringPadding, policy: Policy) -> &[u8] {
    match (padding, policy) {
        (StringPadding::NullTerminated, _) | (StringPadding::NullPadded, Policy::Lenient) => {
            &field[..memchr::memchr(0, field).unwrap_or(field.len())]
        }
        // NumPy keeps bytes that follow a NUL in such fields.
        (StringPadding::NullPadded, Policy::Strict) => trim_end(field, 0),
        (StringPadding::SpacePadded, Policy::Strict) => trim_end(trim_end(field, b' '), 0),
        (StringPadding::SpacePadded, Policy::Lenient) => trim_end(field, b' '),
    }
}

/// Fills a field of fixed size with `text`.
///
/// Where libhdf5 gives up the last byte for a terminator, the strict policy keeps the text whole.
#[inline]
pub fn pad(text: &[u8], padding: StringPadding, policy: Policy, field: &mut [u8]) -> Result<()> {
    let terminated = padding == StringPadding::NullTerminated;
    let length = match policy {
        Policy::Lenient => text.len().min(field.len().saturating_sub(terminated.into())),
        Policy::Strict if text.len() > field.len() => return Err(too_long(text, field.len())),
        Policy::Strict if terminated && has_nul(text) => return Err(holds_nul(text)),
        Policy::Strict => text.len(),
    };
    let (filled, rest) = field.split_at_mut(length);
    filled.copy_from_slice(&text[..length]);
    rest.fill(if padding == StringPadding::SpacePadded { b' ' } else { 0 });
    Ok(())
}

/// The start of `text`, quoted for a message.
pub fn excerpt(text: &[u8]) -> String {
    const SHOWN: usize = 60;
    let more = if text.len() > SHOWN { "..." } else { "" };
    format!("\"{}{more}\"", printable(&text[..text.len().min(SHOWN)]))
}

#[cold]
fn too_long(text: &[u8], room: usize) -> Error {
    refusal(format!("{} has {} bytes, and the type holds {room}", excerpt(text), text.len()))
}

#[cold]
fn holds_nul(text: &[u8]) -> Error {
    refusal(format!("{} holds a NUL, which would end it", excerpt(text)))
}
