//! Reads a subset as real numbers.

use h5x_core::format::{ByteOrder, Class, Datatype};
use h5x_core::{ErrorKind, Result, describe, printable};

use super::meaning::Packing;
use crate::subset::{Subset, Traversal};

const REAL: Datatype = Datatype::f64(ByteOrder::NATIVE);
/// So many numbers are unpacked at a time, which keeps them in the processor's cache.
const RUN: usize = 4096;

pub(super) struct Samples<'a> {
    subset: &'a Subset,
    /// One number for each element, or the two parts of a complex one.
    memory: Datatype,
    packing: Packing,
}

/// The type in which `stored` is one or two of [`REAL`].
fn memory_type(stored: &Datatype) -> Option<Datatype> {
    match (&stored.class, stored.members()) {
        (
            Class::Integer(_)
            | Class::Float(_)
            | Class::Bitfield(_)
            | Class::Time(_)
            | Class::Enum(_),
            _,
        ) => Some(REAL),
        (Class::Complex(_), _) => Some(Datatype::complex(REAL)),
        (_, [only]) => Some(Datatype::packed([(&*only.name, memory_type(&only.datatype)?)])),
        (_, [r, i]) if matches!((&*r.name, &*i.name), (b"r", b"i") | (b"real", b"imag")) => {
            Some(Datatype::packed([(&*r.name, REAL), (&*i.name, REAL)]))
        }
        _ => None,
    }
}

impl<'a> Samples<'a> {
    pub(super) fn new(subset: &'a Subset, raw: bool) -> Result<Self> {
        let stored = subset.datatype();
        let Some(memory) = memory_type(stored) else {
            let message = match stored.members() {
                [] => format!("{} cannot be plotted", describe(stored)),
                [only] => format!("{} cannot be plotted", describe(&only.datatype)),
                _ => format!("choose one member with --field: {}", subset.member_names()),
            };
            return Err(subset.error(ErrorKind::WrongKind, message));
        };
        let packing = if raw { Packing::default() } else { Packing::of(subset.dataset())? };
        Ok(Self { subset, memory, packing })
    }

    fn is_complex(&self) -> bool {
        self.memory.size > REAL.size
    }

    /// Whether the numbers are one member of a compound, of which attributes say nothing.
    pub(super) fn is_member(&self) -> bool {
        self.memory.members().len() == 1
    }

    /// What the numbers are, unless the dataset says more.
    pub(super) fn name(&self) -> String {
        let name = match self.memory.members() {
            [only] => printable(&only.name),
            _ => printable(self.subset.name()),
        };
        if self.is_complex() { format!("|{name}|") } else { name }
    }

    /// Hands every number to `visit`, in runs along the last of the dimensions that are longer
    /// than one, each with the row and the column of its first. Missing ones are NaN.
    pub(super) fn read(
        &self,
        traversal: Traversal,
        mut visit: impl FnMut([u64; 2], &[f64]),
    ) -> Result<()> {
        let (shape, size) = (self.subset.shape(), self.memory.size);
        let mut long = (0..shape.len()).rev().filter(|&axis| shape[axis] > 1);
        let (across, down) = (long.next(), long.next());
        let mut numbers = Vec::with_capacity(RUN);
        self.subset.read(&self.memory, traversal, |block| {
            let [top, left] = [down, across].map(|axis| axis.map_or(0, |axis| block.start[axis]));
            let width = across.map_or(1, |axis| block.shape[axis] as usize);
            for (row, line) in (top..).zip(block.bytes.chunks_exact(width * size)) {
                for (column, run) in (left..).step_by(RUN).zip(line.chunks(RUN * size)) {
                    let (parts, real) = (run.as_chunks().0, f64::from_ne_bytes);
                    numbers.clear();
                    if self.is_complex() {
                        numbers.extend(
                            parts.as_chunks().0.iter().map(|&[r, i]| real(r).hypot(real(i))),
                        );
                    } else {
                        numbers.extend(parts.iter().copied().map(real));
                    }
                    self.packing.apply(&mut numbers);
                    visit([row, column], &numbers);
                }
            }
            Ok(())
        })
    }
}
