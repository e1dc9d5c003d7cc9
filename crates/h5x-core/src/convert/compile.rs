//! Choosing the steps that lead from one type to another.

use std::collections::HashMap;
use std::sync::Arc;

use h5x_format::{Class, Datatype, Dims, Enumeration, Member};

use super::cast::Cast;
use super::enumeration::EnumMap;
use super::number::NumberFormat;
use super::plan::{Elements, Field, NumberStep, Plan, Record, ReferenceStep, Sizes, in_member};
use super::text::{Holder, TextStep};
use super::{Choice, ConversionOptions, Policy, describe, is_copy, refusal};
use crate::{Error, Result, printable};

#[derive(Clone, Copy)]
pub(super) struct Compiler<'a> {
    pub options: &'a ConversionOptions,
}

/// The offset and type of the real or the imaginary part of an element.
type Part<'a> = (usize, &'a Datatype);

impl Compiler<'_> {
    pub(super) fn validate_and_compile(self, from: &Datatype, to: &Datatype) -> Result<Plan> {
        let valid = from.validate().and_then(|()| to.validate());
        valid.map_err(|complaint| Error::invalid(format!("invalid datatype: {complaint}")))?;
        self.compile(from, to)
    }

    fn is_strict(self) -> bool {
        self.options.policy == Policy::Strict
    }

    fn compile(self, from: &Datatype, to: &Datatype) -> Result<Plan> {
        if is_copy(from, to, self.options.policy) {
            return Ok(Plan::Copy(to.size));
        }
        let (policy, sizes) = (self.options.policy, Sizes { from: from.size, to: to.size });
        match self.options.rules.as_ref().map(|rules| rules.choose(from, to)).transpose()? {
            Some(Choice::Copy) => return Ok(resized(from, to)),
            Some(Choice::Custom(step)) => return Ok(Plan::Custom(sizes, step)),
            Some(Choice::Usual) | None => {}
        }
        if let (Some(from), Some(to)) = (NumberFormat::of(from), NumberFormat::of(to)) {
            return Ok(self.numbers(from, to));
        }
        if let Some((from, to)) = Holder::pair(from, to, policy) {
            let (from_size, to_size) = (sizes.from, sizes.to);
            let refuse_nul = self.options.writing && self.is_strict();
            return Ok(Plan::Text(TextStep { from, from_size, to, to_size, policy, refuse_nul }));
        }
        let is_number = |datatype| NumberFormat::of(datatype).is_some();
        match (&from.class, &to.class) {
            (Class::Compound(_), Class::Compound(_)) => self.compounds(from, to),
            (Class::Complex(_), _) | (_, Class::Complex(_)) => self.complex(from, to),
            (Class::Enum(from), Class::Enum(to)) => self.enums(from, to),
            (Class::Enum(from), _) if is_number(to) => self.compile(&from.base, to),
            (_, Class::Enum(to)) if is_number(from) => self.number_to_enum(from, to),
            (Class::Array(_), Class::Array(_)) => self.arrays(from, to),
            (Class::Sequence(from), Class::Sequence(to)) => {
                Ok(Plan::Sequence(sizes, self.elements(from, to)?))
            }
            (&Class::Reference(from), &Class::Reference(to)) => {
                Ok(Plan::Reference(sizes, ReferenceStep { from, to, policy }))
            }
            (Class::Opaque(_), _) if from.size == to.size && is_bytes(to) => {
                Ok(Plan::Copy(to.size))
            }
            (_, Class::Opaque(_)) if from.size == to.size && is_bytes(from) => {
                Ok(Plan::Copy(to.size))
            }
            _ if is_number(from) && complex_parts(to).is_some() => self.complex(from, to),
            _ => Err(impossible(from, to)),
        }
    }

    fn numbers(self, from: NumberFormat, to: NumberFormat) -> Plan {
        if from.has_layout_of(&to) && (from.size == 1 || from.bits.order == to.bits.order) {
            return Plan::Copy(to.size);
        }
        let policy = self.options.policy;
        Plan::Number(NumberStep { from, to, cast: Cast::new(&from, &to), policy })
    }

    // A map is too large for a stack frame that each level of a nested type repeats.
    #[inline(never)]
    fn enums(self, from: &Enumeration, to: &Enumeration) -> Result<Plan> {
        Ok(Plan::Enum(Arc::new(EnumMap::new(from, to, self.options.policy)?)))
    }

    #[inline(never)]
    fn number_to_enum(self, from: &Datatype, to: &Enumeration) -> Result<Plan> {
        let plan = self.compile(from, &to.base)?;
        if !self.is_strict() {
            return Ok(plan);
        }
        Ok(Plan::IntoEnum(Arc::new((plan, EnumMap::new(to, to, self.options.policy)?))))
    }

    fn elements(self, from: &Datatype, to: &Datatype) -> Result<Arc<Elements>> {
        let sizes = Sizes { from: from.size, to: to.size };
        Ok(Arc::new(Elements { sizes, plan: self.compile(from, to)? }))
    }

    fn arrays(self, from: &Datatype, to: &Datatype) -> Result<Plan> {
        let ((from_shape, from_base), (to_shape, to_base)) = (flatten(from), flatten(to));
        if from_shape != to_shape {
            return Err(impossible(from, to));
        }
        self.repeated(to.size / to_base.size, from_base, to_base)
    }

    fn repeated(self, count: usize, from: &Datatype, to: &Datatype) -> Result<Plan> {
        let elements = self.elements(from, to)?;
        Ok(match elements.plan {
            Plan::Copy(size) => Plan::Copy(count * size),
            _ => Plan::Array(count, elements),
        })
    }

    fn complex(self, from: &Datatype, to: &Datatype) -> Result<Plan> {
        if let (Class::Complex(from), Class::Complex(to)) = (&from.class, &to.class) {
            return self.repeated(2, from, to);
        }
        let field = |(from_offset, from): Part<'_>, (to_offset, to): Part<'_>| -> Result<Field> {
            Ok(Field { name: Vec::new(), from_offset, to_offset, plan: self.compile(from, to)? })
        };
        let is_real = |datatype| NumberFormat::of(datatype).is_some();
        let (fields, written) = match (complex_parts(from), complex_parts(to)) {
            (Some([a, b]), Some([c, d])) => (vec![field(a, c)?, field(b, d)?], c.1.size + d.1.size),
            (None, Some([real, _])) if is_real(from) => {
                (vec![field((0, from), real)?], real.1.size)
            }
            (Some([real, (from_offset, imaginary)]), None) if is_real(to) => {
                let mut fields = vec![field(real, (0, to))?];
                let check = NumberFormat::of(imaginary).filter(|_| self.is_strict());
                fields.extend(check.map(Plan::RequireZero).map(|plan| Field {
                    name: Vec::new(),
                    from_offset,
                    to_offset: 0,
                    plan,
                }));
                (fields, to.size)
            }
            _ => return Err(impossible(from, to)),
        };
        Ok(record(from, to, fields, written, false))
    }

    fn compounds(self, from: &Datatype, to: &Datatype) -> Result<Plan> {
        let mut sources: HashMap<&[u8], &Member> =
            from.members().iter().map(|member| (member.name.as_slice(), member)).collect();
        let (mut fields, mut written) = (Vec::new(), 0);
        for target in to.members() {
            let Some(source) = sources.remove(target.name.as_slice()) else {
                if self.is_strict() && !self.options.writing {
                    return Err(no_member(from, target));
                }
                continue;
            };
            let plan = self.compile(&source.datatype, &target.datatype);
            let plan = plan.map_err(|error| in_member(error, &target.name))?;
            let (from_offset, to_offset) = (source.offset, target.offset);
            fields.push(Field { name: target.name.clone(), from_offset, to_offset, plan });
            written += target.datatype.size;
        }
        let lost = sources.into_values().min_by_key(|member| member.offset);
        if let Some(lost) = lost.filter(|_| self.is_strict() && self.options.writing) {
            return Err(no_member(to, lost));
        }
        let partial =
            fields.len() < to.members().len() || (self.options.keeps_gaps && written < to.size);
        Ok(record(from, to, fields, written, partial))
    }
}

/// The plan for `fields`, which write `written` bytes of the target.
fn record(
    from: &Datatype,
    to: &Datatype,
    mut fields: Vec<Field>,
    written: usize,
    partial: bool,
) -> Plan {
    fields.sort_by_key(|field| field.to_offset);
    fields.dedup_by(|next, last| match (&mut last.plan, &next.plan) {
        (Plan::Copy(size), Plan::Copy(more))
            if (last.from_offset + *size, last.to_offset + *size)
                == (next.from_offset, next.to_offset) =>
        {
            *size += more;
            true
        }
        _ => false,
    });
    if let [Field { plan: Plan::Copy(size), .. }] = fields[..]
        && (size, size) == (from.size, to.size)
    {
        return Plan::Copy(size);
    }
    let keeps_background = partial || fields.iter().any(|field| field.plan.keeps_background());
    let clears = written < to.size && !keeps_background;
    let sizes = Sizes { from: from.size, to: to.size };
    Plan::Record(Arc::new(Record { sizes, fields, clears, keeps_background }))
}

/// The plan that copies as many bytes as both types have.
fn resized(from: &Datatype, to: &Datatype) -> Plan {
    let size = from.size.min(to.size);
    let field = Field { name: Vec::new(), from_offset: 0, to_offset: 0, plan: Plan::Copy(size) };
    record(from, to, vec![field], size, false)
}

/// The dimensions and innermost type of an array, or of an array of arrays.
fn flatten(mut datatype: &Datatype) -> (Dims, &Datatype) {
    let mut shape = Dims::new();
    while let Class::Array(array) = &datatype.class {
        shape.extend_from_slice(&array.shape);
        datatype = &array.base;
    }
    (shape, datatype)
}

/// Whether the type says nothing about its bytes.
fn is_bytes(datatype: &Datatype) -> bool {
    match &datatype.class {
        Class::Opaque(tag) => tag.is_empty(),
        Class::Array(array) => is_bytes(&array.base),
        Class::Integer(integer) => datatype.size == 1 && !integer.signed,
        _ => false,
    }
}

/// The parts of a complex number, or of the compounds that h5py, MATLAB and others store one in.
fn complex_parts(datatype: &Datatype) -> Option<[Part<'_>; 2]> {
    if let Class::Complex(part) = &datatype.class {
        return Some([(0, part), (part.size, part)]);
    }
    let members = Some(datatype.members()).filter(|members| members.len() == 2)?;
    let part = |names: &[&str]| {
        let is_named =
            |m: &&Member| names.iter().any(|n| m.name.eq_ignore_ascii_case(n.as_bytes()));
        let member = members.iter().find(is_named)?;
        NumberFormat::of(&member.datatype).map(|_| (member.offset, &member.datatype))
    };
    Some([part(&["r", "re", "real"])?, part(&["i", "im", "imag", "imaginary"])?])
}

#[cold]
fn impossible(from: &Datatype, to: &Datatype) -> Error {
    refusal(format!("{} cannot be converted to {}", describe(from), describe(to)))
}

#[cold]
fn no_member(stored: &Datatype, member: &Member) -> Error {
    refusal(format!(
        "the stored {} has no member \"{}\"",
        describe(stored),
        printable(&member.name)
    ))
}
