//! Which types convert to which, and by whose function.

use std::sync::atomic::{AtomicBool, Ordering};

use h5x_core::format::{ByteOrder, Class, Datatype, ReferenceKind};
use h5x_core::{Choice, ErrorKind, Rules, describe};

use super::exception::Watched;
use super::registry;
use super::types::{Callback, H5T_conv_except_func_t};
use crate::datatype::same;
use crate::prelude::*;

/// The rules between a stored type and one in memory, once [`InMemory`] has accepted the pair.
pub(super) struct Stored;

impl Rules for Stored {
    fn choose(&self, from: &Datatype, to: &Datatype) -> h5x_core::Result<Choice> {
        let is_copy = match (&from.class, &to.class) {
            (Class::Reference(from), Class::Reference(to)) => {
                from == to && *to != ReferenceKind::Revised
            }
            _ => is_no_op(from, to) || is_pair_of_parts(from, to) || is_pair_of_parts(to, from),
        };
        Ok(if is_copy { Choice::Copy } else { Choice::Usual })
    }
}

/// The rules between two types in memory.
#[derive(Default)]
pub(super) struct InMemory {
    handler: Option<Callback<H5T_conv_except_func_t>>,
    calls_client: AtomicBool,
    lends_content: AtomicBool,
}

impl InMemory {
    pub(super) fn new(handler: Option<Callback<H5T_conv_except_func_t>>) -> Self {
        Self { handler, ..Self::default() }
    }

    /// Whether any step chosen so far calls a client's function.
    pub(super) fn calls_client(&self) -> bool {
        self.calls_client.load(Ordering::Relaxed)
    }

    /// Whether such a function is given strings or sequences, which it may free or keep.
    pub(super) fn lends_content(&self) -> bool {
        self.lends_content.load(Ordering::Relaxed)
    }
}

impl Rules for InMemory {
    fn choose(&self, from: &Datatype, to: &Datatype) -> h5x_core::Result<Choice> {
        if is_no_op(from, to) {
            return Ok(Choice::Copy);
        }
        let choice = if let Some(converter) = registry::find(from, to) {
            self.lends_content.fetch_or(from.is_indirect(), Ordering::Relaxed);
            Choice::Custom(Arc::new(converter))
        } else if !is_built_in(from, to) {
            let (from, to) = (describe(from), describe(to));
            let message = format!("no appropriate function for conversion path: {from} to {to}");
            return Err(h5x_core::Error::new(ErrorKind::Conversion, message));
        } else if let Some(handler) = self.handler.filter(|_| Watched::applies(from, to)) {
            Choice::Custom(Arc::new(Watched::new(from, to, handler)?))
        } else if matches!(from.class, Class::Reference(_)) && from == to {
            Choice::Copy
        } else {
            Stored.choose(from, to)?
        };
        self.calls_client.fetch_or(matches!(choice, Choice::Custom(_)), Ordering::Relaxed);
        Ok(choice)
    }
}

/// Whether there is nothing to convert, whatever clients have registered.
#[inline]
pub(super) fn is_no_op(from: &Datatype, to: &Datatype) -> bool {
    same(from, to) && !from.is_indirect()
}

/// Whether `pair` is an array that is laid out as `complex` is.
fn is_pair_of_parts(complex: &Datatype, pair: &Datatype) -> bool {
    matches!((&complex.class, &pair.class), (Class::Complex(part), Class::Array(array))
        if array.shape[..] == [2] && same(part, &array.base))
}

/// Whether libhdf5 has a function for the outermost level of these types.
fn is_built_in(from: &Datatype, to: &Datatype) -> bool {
    use Class::{Array, Complex, Compound, Enum, Float, Integer, Sequence, VarString};
    match (&from.class, &to.class) {
        (Class::String(from), Class::String(to)) => from.charset == to.charset,
        (Array(from), Array(to)) => from.shape == to.shape,
        (Complex(part), Compound(members)) | (Compound(members), Complex(part)) => {
            from.size == to.size && members.iter().all(|member| same(&member.datatype, part))
        }
        (Integer(_) | Float(_) | Complex(_), Integer(_) | Float(_) | Complex(_))
        | (Enum(_), Integer(_) | Float(_) | Enum(_))
        | (VarString(_) | Sequence(_), VarString(_) | Sequence(_))
        | (Class::Bitfield(_), Class::Bitfield(_))
        | (Class::Reference(_), Class::Reference(_))
        | (Compound(_), Compound(_)) => true,
        _ => is_pair_of_parts(from, to) || is_pair_of_parts(to, from),
    }
}

/// Whether both are numbers of C, between which libhdf5 lets its compiler convert.
pub(super) fn is_native_pair(from: &Datatype, to: &Datatype) -> bool {
    is_native(from) && is_native(to)
}

fn is_native(datatype: &Datatype) -> bool {
    const ORDER: ByteOrder = ByteOrder::NATIVE;
    match &datatype.class {
        Class::Integer(integer) if matches!(datatype.size, 1 | 2 | 4 | 8) => {
            same(datatype, &Datatype::integer(datatype.size, integer.signed, ORDER))
        }
        Class::Float(float) if datatype.size == 16 => float.bits.order == ORDER,
        Class::Complex(part) => is_native(part),
        _ => {
            [Datatype::f16, Datatype::f32, Datatype::f64].iter().any(|f| same(datatype, &f(ORDER)))
        }
    }
}
