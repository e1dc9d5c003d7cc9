//! How the elements of two types are compared, part by part.

use std::collections::HashMap;

use h5x_core::format::{Class, Datatype, Enumeration, Integer, Member, StringPadding};
use h5x_core::{Arena, File, Policy, Result, Value, describe, printable, text};

use super::number::{Format, Tolerance};
use super::references::Targets;
use super::{Gap, Options};

/// A way to compare elements of two types in memory.
pub(super) struct Plan {
    pub(super) sizes: [usize; 2],
    /// Whether equal bytes are equal values.
    pub(super) is_bytewise: bool,
    step: Step,
}

enum Step {
    Number([Format; 2], Tolerance),
    Complex([Format; 2], Tolerance),
    Bytes,
    /// The padding of each side whose length is fixed.
    Text([Option<StringPadding>; 2]),
    /// Each side's names by value, and the plan for values without a name.
    Enum([HashMap<Vec<u8>, Vec<u8>>; 2], Box<Plan>),
    Compound(Vec<([usize; 2], Plan)>),
    Array(Box<Plan>),
    Sequence(Box<Plan>),
    Reference,
}

/// Why two types cannot be compared: what is to be said of each.
pub(super) type Clash = [String; 2];

/// What the handles in the elements stand for.
pub(super) struct Scope<'a> {
    pub(super) arenas: [&'a Arena; 2],
    pub(super) files: [&'a File; 2],
    pub(super) targets: &'a Targets,
}

/// Receives the differences within an element. Most are only counted, so values are made on demand.
pub(super) trait Sink {
    fn found(&mut self, gap: Option<Gap>, values: impl FnOnce() -> [Value; 2]);
}

impl Sink for bool {
    fn found(&mut self, _: Option<Gap>, _: impl FnOnce() -> [Value; 2]) {
        *self = true;
    }
}

impl Plan {
    pub(super) fn new(types: [&Datatype; 2], options: &Options) -> Result<Self, Clash> {
        let [a, b] = types;
        let unlike = || types.map(|datatype| format!("is of type {}", describe(datatype)));
        let inner = |a: &Datatype, b: &Datatype| Self::new([a, b], options).map(Box::new);
        let numbers = |types: [&Datatype; 2], step: fn(_, _) -> Step, tolerance| match types
            .map(Format::of)
        {
            [Some(first), Some(second)] => Ok(step([first, second], tolerance)),
            _ if a == b => Ok(Step::Bytes),
            _ => Err(unlike()),
        };
        let step = match (&a.class, &b.class) {
            (Class::Integer(_) | Class::Float(_), Class::Integer(_) | Class::Float(_)) => {
                numbers(types, Step::Number, Tolerance::new(options, types))?
            }
            (Class::Complex(a), Class::Complex(b)) => {
                numbers([a, b], Step::Complex, Tolerance::new(options, [a, b]))?
            }
            (&Class::Bitfield(x), &Class::Bitfield(y)) | (&Class::Time(x), &Class::Time(y)) => {
                let signed = matches!(a.class, Class::Time(_));
                let integers = [(a.size, x), (b.size, y)].map(|(size, bits)| Datatype {
                    size,
                    class: Class::Integer(Integer { bits, signed }),
                });
                numbers(integers.each_ref(), Step::Number, Tolerance::NONE)?
            }
            (Class::Opaque(_), Class::Opaque(_)) if a.size == b.size => Step::Bytes,
            (Class::String(_) | Class::VarString(_), Class::String(_) | Class::VarString(_)) => {
                Step::Text(types.map(|datatype| match datatype.class {
                    Class::String(text) => Some(text.padding),
                    _ => None,
                }))
            }
            (Class::Enum(a), Class::Enum(b)) => {
                let exact = Self::new([&a.base, &b.base], &Options::default())?;
                Step::Enum([names_by_value(a), names_by_value(b)], exact.into())
            }
            (Class::Compound(a), Class::Compound(b)) => members([a, b], options)?,
            (Class::Array(a), Class::Array(b)) if a.shape == b.shape => {
                Step::Array(inner(&a.base, &b.base)?)
            }
            (Class::Sequence(a), Class::Sequence(b)) => Step::Sequence(inner(a, b)?),
            (Class::Reference(_), Class::Reference(_)) => Step::Reference,
            _ if class_name(a) == class_name(b) => return Err(unlike()),
            _ => return Err(types.map(|t| format!("is of class H5T_{}", class_name(t)))),
        };
        Ok(Self { sizes: [a.size, b.size], is_bytewise: a == b && !a.is_indirect(), step })
    }

    /// Compares two elements, which have the plan's sizes.
    #[inline(always)]
    pub(super) fn compare(
        &self,
        elements: [&[u8]; 2],
        scope: &Scope<'_>,
        sink: &mut impl Sink,
    ) -> Result<()> {
        let Step::Number([first, second], tolerance) = &self.step else {
            return self.compare_others(elements, scope, sink);
        };
        let (a, b) = (first.read(elements[0])?, second.read(elements[1])?);
        if let Some(gap) = tolerance.judge(&a, &b) {
            sink.found(Some(gap), || [a.value(), b.value()]);
        }
        Ok(())
    }

    fn compare_others(
        &self,
        elements: [&[u8]; 2],
        scope: &Scope<'_>,
        sink: &mut impl Sink,
    ) -> Result<()> {
        let [a, b] = elements;
        if self.is_bytewise && a == b {
            return Ok(());
        }
        let content = |side: usize| scope.arenas[side].bytes(elements[side]).unwrap_or_default();
        match &self.step {
            Step::Number(..) => self.compare(elements, scope, sink)?,
            Step::Complex(formats, tolerance) => complex(formats, tolerance, elements, sink)?,
            Step::Bytes => {
                for (&a, &b) in a.iter().zip(b).filter(|(a, b)| a != b) {
                    sink.found(None, || [a.into(), b.into()]);
                }
            }
            Step::Text(paddings) => {
                let side = |side: usize| match paddings[side] {
                    Some(padding) => text::unpad(elements[side], padding, Policy::Strict),
                    None => content(side),
                };
                characters(side(0), side(1), sink);
            }
            Step::Enum(names, unnamed) => match [names[0].get(a), names[1].get(b)] {
                [None, None] => unnamed.compare(elements, scope, sink)?,
                [a, b] if a == b => {}
                names => sink.found(None, || {
                    names.map(|name| {
                        name.map_or("**INVALID VALUE**".into(), |n| printable(n).into())
                    })
                }),
            },
            Step::Compound(members) => {
                for ([at_a, at_b], plan) in members {
                    let fields = [&a[*at_a..][..plan.sizes[0]], &b[*at_b..][..plan.sizes[1]]];
                    plan.compare(fields, scope, sink)?;
                }
            }
            Step::Array(base) => base.compare_items(elements, scope, sink)?,
            Step::Sequence(base) => {
                let lengths = [0, 1].map(|side| content(side).len() / base.sizes[side]);
                base.compare_items([content(0), content(1)], scope, sink)?;
                if lengths[0] != lengths[1] {
                    sink.found(None, || lengths.map(|length| format!("length {length}").into()));
                }
            }
            Step::Reference => {
                let references = [0, 1].map(|side| scope.arenas[side].reference(elements[side]));
                let references = references.each_ref().map(Option::as_deref);
                if let Some(names) = scope.targets.compare(scope.files, references)? {
                    sink.found(None, || names.map(Value::String));
                }
            }
        }
        Ok(())
    }

    fn compare_items(
        &self,
        lists: [&[u8]; 2],
        scope: &Scope<'_>,
        sink: &mut impl Sink,
    ) -> Result<()> {
        if self.is_bytewise && lists[0] == lists[1] {
            return Ok(());
        }
        let mut items =
            lists[0].chunks_exact(self.sizes[0]).zip(lists[1].chunks_exact(self.sizes[1]));
        items.try_for_each(|(a, b)| self.compare([a, b], scope, sink))
    }
}

fn characters(a: &[u8], b: &[u8], sink: &mut impl Sink) {
    if a != b {
        for index in (0..a.len().max(b.len())).filter(|&index| a.get(index) != b.get(index)) {
            let byte = |text: &[u8]| Value::Bytes(vec![text.get(index).copied().unwrap_or(0)]);
            sink.found(None, || [byte(a), byte(b)]);
        }
    }
}

fn complex(
    formats: &[Format; 2],
    tolerance: &Tolerance,
    elements: [&[u8]; 2],
    sink: &mut impl Sink,
) -> Result<()> {
    let [a, b] = super::both([0, 1], |side| {
        let (real, imaginary) = elements[side].split_at(elements[side].len() / 2);
        super::both([real, imaginary], |part| formats[side].read(part))
    })?;
    let gaps = a.iter().zip(&b).filter_map(|(a, b)| tolerance.judge(a, b));
    if let Some(gap) = gaps.max_by(|a, b| a.absolute.total_cmp(&b.absolute)) {
        let parts = [a, b].map(|parts| parts.map(|part| part.value().as_f64().unwrap_or(f64::NAN)));
        sink.found(Some(gap), || parts.map(|[real, imaginary]| Value::Complex(real, imaginary)));
    }
    Ok(())
}

fn names_by_value(enumeration: &Enumeration) -> HashMap<Vec<u8>, Vec<u8>> {
    enumeration.variants.iter().map(|v| (v.value.clone(), v.name.clone())).collect()
}

/// The members with their positions, by name.
fn by_name(members: &[Member]) -> Vec<(usize, &Member)> {
    let mut sorted: Vec<_> = members.iter().enumerate().collect();
    sorted.sort_by_key(|(_, member)| &member.name);
    sorted
}

fn members(sides: [&[Member]; 2], options: &Options) -> Result<Step, Clash> {
    if sides[0].len() != sides[1].len() {
        return Err(sides.map(|members| format!("has {} members", members.len())));
    }
    let mut steps = Vec::new();
    for ((position, a), (_, b)) in by_name(sides[0]).into_iter().zip(by_name(sides[1])) {
        let named = |member: &Member| format!("has a member \"{}\"", printable(&member.name));
        if a.name != b.name {
            return Err([named(a), named(b)]);
        }
        let plan = Plan::new([&a.datatype, &b.datatype], options)
            .map_err(|clash| clash.map(|words| format!("{} that {words}", named(a))))?;
        steps.push((position, ([a.offset, b.offset], plan)));
    }
    steps.sort_by_key(|step| step.0);
    Ok(Step::Compound(steps.into_iter().map(|step| step.1).collect()))
}

/// Whether two types are the same but for the order in which members and names are listed.
pub(super) fn same_type(a: &Datatype, b: &Datatype) -> bool {
    let is_same = || match (&a.class, &b.class) {
        (Class::Compound(a), Class::Compound(b)) if a.len() == b.len() => {
            by_name(a).iter().zip(by_name(b)).all(|((_, a), (_, b))| {
                (&a.name, a.offset) == (&b.name, b.offset) && same_type(&a.datatype, &b.datatype)
            })
        }
        (Class::Enum(a), Class::Enum(b)) => {
            a.base == b.base && names_by_value(a) == names_by_value(b)
        }
        (Class::Array(a), Class::Array(b)) => a.shape == b.shape && same_type(&a.base, &b.base),
        (Class::Sequence(a), Class::Sequence(b)) => same_type(a, b),
        _ => false,
    };
    a == b || (a.size == b.size && is_same())
}

fn class_name(datatype: &Datatype) -> &'static str {
    match datatype.class {
        Class::Integer(_) => "INTEGER",
        Class::Float(_) => "FLOAT",
        Class::Time(_) => "TIME",
        Class::String(_) | Class::VarString(_) => "STRING",
        Class::Bitfield(_) => "BITFIELD",
        Class::Opaque(_) => "OPAQUE",
        Class::Compound(_) => "COMPOUND",
        Class::Reference(_) => "REFERENCE",
        Class::Enum(_) => "ENUM",
        Class::Sequence(_) => "VLEN",
        Class::Array(_) => "ARRAY",
        Class::Complex(_) => "COMPLEX",
    }
}
