//! Makes the Python objects in elements: strings, sequences and references.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use h5x_core::Arena;
use h5x_core::format::ReferenceKind;
use numpy::PyArrayDescr;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::array::{Output, put_object};
use crate::markers::Reference;
use crate::name;

/// What strings of any length become, unless they are in a record or a sequence.
#[derive(Clone, Copy)]
pub(crate) enum Strings {
    Bytes,
    /// `str`, as in attributes.
    Text,
}

/// The way from an element whose variable parts are in an [`Arena`] to NumPy's.
#[derive(Clone)]
pub(super) enum Plan {
    Copy,
    String(Strings),
    Reference(ReferenceKind),
    /// A new array of such items.
    Sequence(Box<Field>, Arc<Py<PyArrayDescr>>),
    /// Such items, one after another.
    Array(Box<Field>),
    Record(Vec<Field>),
}

/// A part of an element: its bytes on either side, and the way between them.
#[derive(Clone)]
pub(super) struct Field {
    pub from: Range<usize>,
    pub to: Range<usize>,
    pub plan: Plan,
}

impl Field {
    /// Fills `to` from `from`, both of which hold such fields one after another.
    pub(super) fn fill_all(
        &self,
        py: Python<'_>,
        arena: &Arena,
        from: &[u8],
        to: &mut [u8],
    ) -> PyResult<()> {
        if let Plan::Copy = self.plan {
            return self.plan.fill(py, arena, from, to);
        }
        let mut pairs = from.chunks_exact(self.from.len()).zip(to.chunks_exact_mut(self.to.len()));
        pairs.try_for_each(|(from, to)| self.plan.fill(py, arena, from, to))
    }
}

impl Plan {
    fn fill(&self, py: Python<'_>, arena: &Arena, from: &[u8], to: &mut [u8]) -> PyResult<()> {
        let content = || arena.bytes(from).unwrap_or_default();
        // As a C string, it ends at a NUL.
        let string = || content().split(|&byte| byte == 0).next().unwrap_or_default();
        match self {
            Self::Copy => to.copy_from_slice(from),
            Self::String(Strings::Bytes) => put_object(to, PyBytes::new(py, string()).into_any()),
            Self::String(Strings::Text) => put_object(to, name::text(py, string())?.into_any()),
            Self::Reference(kind) => {
                put_object(
                    to,
                    Reference::wrap(py, arena.reference(from).map(Cow::into_owned), *kind)?,
                );
            }
            Self::Sequence(item, dtype) => {
                let count = content().len() / item.from.len();
                let mut items = Output::new(dtype.bind(py), &[count as u64])?;
                item.fill_all(py, arena, content(), items.bytes())?;
                put_object(to, items.into_array());
            }
            Self::Array(item) => item.fill_all(py, arena, from, to)?,
            Self::Record(fields) => {
                for field in fields {
                    let (from, to) = (&from[field.from.clone()], &mut to[field.to.clone()]);
                    field.plan.fill(py, arena, from, to)?;
                }
            }
        }
        Ok(())
    }
}
