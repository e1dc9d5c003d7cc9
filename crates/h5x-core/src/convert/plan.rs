//! The steps of a conversion. Each handles one field of many elements at a time.

use std::sync::Arc;

use h5x_format::{Address, Reference, ReferenceKind, ReferenceTarget, Selection};

use super::cast::Cast;
use super::column::Columns;
use super::enumeration::EnumMap;
use super::heap::Rationed;
use super::number::NumberFormat;
use super::options::{Step, run_step};
use super::text::TextStep;
use super::{HeapSink, HeapSource, Policy, refusal};
use crate::{Error, ErrorKind, Result, buffer, printable};

/// The bytes of source and target that stay in the first-level cache while each member is done.
const TILE_SIZE: usize = 16 << 10;

pub(super) struct Heaps<'a> {
    pub from: &'a mut dyn HeapSource,
    pub to: &'a mut dyn HeapSink,
}

#[derive(Clone)]
pub(super) enum Plan {
    /// Of this many bytes.
    Copy(usize),
    Number(NumberStep),
    Text(TextStep),
    Enum(Arc<EnumMap>),
    /// Converts to an enumeration's base, then checks that the values have names.
    IntoEnum(Arc<(Plan, EnumMap)>),
    /// Writes nothing, and checks that an imaginary part is zero.
    RequireZero(NumberFormat),
    Record(Arc<Record>),
    /// This many elements.
    Array(usize, Arc<Elements>),
    Sequence(Sizes, Arc<Elements>),
    Reference(Sizes, ReferenceStep),
    Custom(Sizes, Arc<dyn Step>),
}

/// The sizes of a source field and its target field.
#[derive(Clone, Copy)]
pub(super) struct Sizes {
    pub from: usize,
    pub to: usize,
}

#[derive(Clone, Copy)]
pub(super) struct NumberStep {
    pub from: NumberFormat,
    pub to: NumberFormat,
    pub cast: Option<Cast>,
    pub policy: Policy,
}

pub(super) struct Record {
    pub sizes: Sizes,
    pub fields: Vec<Field>,
    /// Whether the target has bytes that no field writes, and that must not stay as they are.
    pub clears: bool,
    pub keeps_background: bool,
}

pub(super) struct Field {
    /// Empty for the part of a complex number.
    pub name: Vec<u8>,
    pub from_offset: usize,
    pub to_offset: usize,
    pub plan: Plan,
}

/// The elements of an array or sequence.
pub(super) struct Elements {
    pub sizes: Sizes,
    pub plan: Plan,
}

#[derive(Clone, Copy)]
pub(super) struct ReferenceStep {
    pub from: ReferenceKind,
    pub to: ReferenceKind,
    pub policy: Policy,
}

impl Plan {
    pub(super) fn uses_heap(&self) -> bool {
        match self {
            Self::Text(step) => step.uses_heap(),
            Self::Sequence(..) | Self::Reference(..) => true,
            Self::Record(record) => record.fields.iter().any(|field| field.plan.uses_heap()),
            Self::Array(_, elements) => elements.plan.uses_heap(),
            _ => false,
        }
    }

    pub(super) fn keeps_background(&self) -> bool {
        match self {
            Self::Record(record) => record.keeps_background,
            Self::Array(_, elements) => elements.plan.keeps_background(),
            Self::Custom(_, step) => step.keeps_background(),
            _ => false,
        }
    }

    pub(super) fn run(&self, mut columns: Columns<'_>, heaps: &mut Heaps<'_>) -> Result<()> {
        match self {
            Self::Copy(size) => {
                columns.copy(*size);
                Ok(())
            }
            Self::Number(step) => step.run(columns),
            Self::Text(step) => step.run(columns, heaps),
            Self::Enum(map) => map.run(columns),
            Self::IntoEnum(steps) => {
                steps.0.run(columns.inner(0, 0), heaps)?;
                steps.1.check_targets(columns)
            }
            Self::RequireZero(format) => columns.each(format.size, 0, |part, _| {
                if format.to_f64(part) == 0.0 {
                    return Ok(());
                }
                Err(refusal(format!("the imaginary part {} would be lost", format.show(part))))
            }),
            Self::Custom(sizes, step) => run_step(&**step, *sizes, columns),
            Self::Record(record) => record.run(columns, heaps),
            Self::Array(count, elements) => elements.run_arrays(*count, columns, heaps),
            Self::Sequence(sizes, elements) => elements.run_sequences(*sizes, columns, heaps),
            Self::Reference(sizes, step) => columns.each(sizes.from, sizes.to, |source, target| {
                let reference =
                    heaps.from.reference(source, step.from).or_else(|e| step.excuse(e))?;
                let reference = reference.map(|reference| step.fit(reference)).transpose()?;
                heaps.to.put_reference(reference, step.to, target)
            }),
        }
    }
}

impl NumberStep {
    fn run(&self, mut columns: Columns<'_>) -> Result<()> {
        let Self { from, to, cast, policy } = self;
        // Where a kernel met a value that does not fit, the exact path finds it and says why.
        if cast.is_some_and(|cast| cast.run(&mut columns) || *policy == Policy::Lenient) {
            return Ok(());
        }
        if from.has_layout_of(to) {
            return columns.each(from.size, to.size, |source, target| {
                target.copy_from_slice(source);
                from.reorder(target);
                to.reorder(target);
                Ok(())
            });
        }
        columns.each(from.size, to.size, |source, target| from.convert(source, to, target, *policy))
    }
}

impl Record {
    fn run(&self, columns: Columns<'_>, heaps: &mut Heaps<'_>) -> Result<()> {
        let rows = (TILE_SIZE / (columns.from.stride + columns.to.stride)).max(16);
        columns.tiles(rows, |mut tile| {
            if self.clears {
                tile.inner(0, 0).clear(self.sizes.to);
            }
            self.fields.iter().try_for_each(|field| {
                let columns = tile.inner(field.from_offset, field.to_offset);
                field.plan.run(columns, heaps).map_err(|error| in_member(error, &field.name))
            })
        })
    }
}

/// Names the member of a compound in `error`.
#[cold]
pub fn in_member(error: Error, name: &[u8]) -> Error {
    if name.is_empty() { error } else { error.context(format!("member \"{}\"", printable(name))) }
}

impl Elements {
    fn run_packed(&self, source: &[u8], target: &mut [u8], heaps: &mut Heaps<'_>) -> Result<()> {
        self.plan.run(Columns::packed(source, self.sizes.from, target, self.sizes.to), heaps)
    }

    fn run_arrays(
        &self,
        count: usize,
        mut columns: Columns<'_>,
        heaps: &mut Heaps<'_>,
    ) -> Result<()> {
        let Sizes { from, to } = self.sizes;
        if columns.are_packed(count * from, count * to) {
            let converted = self.run_packed(columns.source, columns.target, heaps);
            return converted.map_err(|error| match error.element() {
                Some(position) => error.at_element(position / count as u64),
                None => error,
            });
        }
        if count <= 8 {
            let mut run =
                |position| self.plan.run(columns.inner(position * from, position * to), heaps);
            return (0..count).try_for_each(&mut run);
        }
        columns
            .each(count * from, count * to, |source, target| self.run_packed(source, target, heaps))
    }

    fn run_sequences(
        &self,
        fields: Sizes,
        columns: Columns<'_>,
        heaps: &mut Heaps<'_>,
    ) -> Result<()> {
        let Sizes { from, to } = self.sizes;
        let (mut stored, mut converted) = (Vec::new(), Vec::new());
        let limit = self.plan.uses_heap().then(|| heaps.from.nested_limit()).flatten();
        columns.each(fields.from, fields.to, |source, target| {
            let elements = heaps.from.sequence(source, from)?;
            let Some(elements) = elements.filter(|_| !matches!(self.plan, Plan::Copy(_))) else {
                return heaps.to.put_sequence(elements, to, target);
            };
            // The elements are copied out, since converting them may turn to the heap again.
            let count = elements.len() / from;
            let stored = buffer::reuse(&mut stored, (count * from) as u64)?;
            stored.copy_from_slice(&elements[..count * from]);
            let converted =
                buffer::reuse(&mut converted, (count as u64).saturating_mul(to as u64))?;
            if self.plan.keeps_background() {
                converted.fill(0);
            }
            if let Some(left) = limit {
                let from = &mut Rationed { source: heaps.from, left };
                self.run_packed(stored, converted, &mut Heaps { from, to: heaps.to })?;
            } else {
                self.run_packed(stored, converted, heaps)?;
            }
            heaps.to.put_sequence(Some(converted), to, target)
        })
    }
}

impl ReferenceStep {
    /// libhdf5 copies an original region reference unread, so a damaged one merely dangles.
    fn excuse(&self, error: Error) -> Result<Option<Reference>> {
        let is_excused = self.policy == Policy::Lenient
            && self.from == ReferenceKind::Region
            && error.kind() == ErrorKind::Corrupt;
        let target = ReferenceTarget::from(Selection::None);
        if is_excused {
            Ok(Some(Reference { target, ..Reference::object(Address::NOWHERE) }))
        } else {
            Err(error)
        }
    }

    /// `reference` as the target's kind can hold it.
    fn fit(&self, mut reference: Reference) -> Result<Reference> {
        match (self.to, &reference.target) {
            (ReferenceKind::Revised, _) => {}
            _ if reference.file.is_some() => {
                return Err(refusal("only a revised reference can point into another file"));
            }
            (ReferenceKind::Object, ReferenceTarget::Object)
            | (ReferenceKind::Region, ReferenceTarget::Region(_)) => {}
            (ReferenceKind::Object, _) if self.policy == Policy::Lenient => {
                reference.target = ReferenceTarget::Object;
            }
            (ReferenceKind::Object, _) => {
                return Err(refusal("an object reference cannot point to a region or attribute"));
            }
            (ReferenceKind::Region, _) => {
                return Err(refusal("a region reference can point only to a region"));
            }
        }
        Ok(reference)
    }
}
