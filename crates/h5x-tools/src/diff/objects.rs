//! Compares two objects and their attributes.

use h5x_core::format::{Datatype, Layout, LinkTarget};
use h5x_core::{Arena, Attribute, Error, Object, Order, Result, describe, printable};

use super::pairs::{Node, Pair, Pairs, earlier};
use super::plan::same_type;
use super::references::Targets;
use super::values::{Data, Values};
use super::{Comparison, Kind, Note, Operand, Options, Outcome, Side, both};
use crate::invalid;

/// A dataset with more bytes than this is compared by all threads together.
const SMALL_DATASET: u64 = 1 << 20;

/// Which datasets to take on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Size {
    Small,
    Any,
}

/// What all the steps of one comparison share.
pub(super) struct Context<'a> {
    pub(super) operands: [&'a Operand; 2],
    pub(super) options: &'a Options,
    pub(super) targets: Targets,
}

impl<'a> Context<'a> {
    pub(super) fn new(operands: [&'a Operand; 2], options: &'a Options) -> Result<Self> {
        options.check()?;
        let roots = both(operands, |operand| {
            let (path, node) = Node::of(operand, options)?;
            if operand.subset.is_some() && node.kind() != Some(Kind::Dataset) {
                return Err(invalid("only a dataset has subsets").in_object(&path));
            }
            Ok((operand.file.id(), path))
        })?;
        Ok(Self { operands, options, targets: Targets::new(roots) })
    }

    /// A walk from the operands down.
    pub(super) fn pairs(&self) -> Result<Pairs<'a>> {
        let [a, b] = both(self.operands, |operand| Node::of(operand, self.options))?;
        let root = Pair { is_operand: true, ..Pair::root([a.0, b.0], [a.1, b.1]) };
        Ok(Pairs::new(root, self.options))
    }

    /// The comparison of the pair, then those of its attributes; `None` if it is too large.
    pub(super) fn compare(&self, pair: &Pair, size: Size) -> Option<Vec<Comparison>> {
        let kinds = pair.nodes.each_ref().map(Node::kind);
        let mut own = blank(pair, None, kinds[0].or(kinds[1]).unwrap_or(Kind::Unknown));
        let mut objects = None;
        own.outcome = match (&pair.nodes, kinds) {
            ([Node::Unreadable(error), _] | [_, Node::Unreadable(error)], _) => {
                Outcome::Unreadable(Error::new(error.kind(), error.to_string()))
            }
            (_, [_, None]) => Outcome::OnlyIn(Side::First),
            (_, [None, _]) => Outcome::OnlyIn(Side::Second),
            ([Node::Dangling, Node::Dangling], _) => Outcome::Equal,
            ([Node::Dangling, _], _) => Outcome::Dangling(Side::First),
            ([_, Node::Dangling], _) => Outcome::Dangling(Side::Second),
            ([Node::Object(a), Node::Object(b)], _) if a.kind() == b.kind() => {
                objects = Some([a, b]);
                let outcome = self.contents([a, b], pair, size, &mut own);
                outcome.transpose()?.unwrap_or_else(Outcome::Unreadable)
            }
            ([Node::Link(a), Node::Link(b)], _) if a == b => Outcome::Equal,
            ([Node::Link(a), Node::Link(b)], [x, y]) if x == y => {
                Outcome::Definitions([a, b].map(destination))
            }
            (_, [Some(a), Some(b)]) => Outcome::Kinds([a, b]),
        };
        let mut all = vec![own];
        if let Some(objects) = objects.filter(|_| pair.with_attributes)
            && let Err(error) = self.attributes(objects, pair, &mut all)
        {
            all.push(Comparison {
                outcome: Outcome::Unreadable(error),
                ..blank(pair, None, Kind::Unknown)
            });
        }
        Some(all)
    }

    fn contents(
        &self,
        objects: [&Object; 2],
        pair: &Pair,
        size: Size,
        comparison: &mut Comparison,
    ) -> Result<Option<Outcome>> {
        Ok(Some(match comparison.kind {
            Kind::Dataset => {
                let datasets = both(objects, |object| object.clone().into_dataset())?;
                let (space, element) = (datasets[0].space()?, datasets[0].datatype().size as u64);
                let is_large = space.element_count().saturating_mul(element) > SMALL_DATASET;
                if is_large && size == Size::Small {
                    return Ok(None);
                }
                comparison.has_virtual =
                    datasets.iter().any(|dataset| matches!(dataset.layout(), Layout::Virtual(_)));
                self.values(datasets.map(Data::Dataset), pair.is_operand, comparison)?
            }
            Kind::Datatype => {
                let types = both(objects, |object| object.clone().into_datatype())?;
                let types = types.each_ref().map(|named| named.datatype());
                if same_stored_type(types) {
                    Outcome::Equal
                } else {
                    Outcome::Definitions(types.map(describe))
                }
            }
            _ => Outcome::Equal,
        }))
    }

    fn attributes(
        &self,
        objects: [&Object; 2],
        pair: &Pair,
        all: &mut Vec<Comparison>,
    ) -> Result<()> {
        let mut lists = both(objects, |object| {
            let mut attributes = object.attributes(Order::Name)?;
            attributes.retain(|attribute| !self.options.excludes_attribute(attribute.name()));
            Ok(attributes.into_iter().peekable())
        })?;
        while let Some((name, present)) =
            earlier(lists.each_mut().map(|list| list.peek().map(Attribute::name)))
        {
            let mut comparison = blank(pair, Some(name.to_vec()), Kind::Attribute);
            comparison.outcome = match [0, 1].map(|side| lists[side].next_if(|_| present[side])) {
                [Some(a), Some(b)] if is_copy(&a, &b) => Outcome::Equal,
                [Some(a), Some(b)] => self
                    .values([a, b].map(Data::Attribute), false, &mut comparison)
                    .unwrap_or_else(Outcome::Unreadable),
                [Some(_), None] => Outcome::OnlyIn(Side::First),
                [None, _] => Outcome::OnlyIn(Side::Second),
            };
            all.push(comparison);
        }
        Ok(())
    }

    fn values(
        &self,
        data: [Data; 2],
        is_operand: bool,
        comparison: &mut Comparison,
    ) -> Result<Outcome> {
        let subsets = self.operands.map(|operand| operand.subset.as_ref().filter(|_| is_operand));
        let values = match Values::new(data, subsets, self.options)? {
            Ok(values) => values,
            Err([first, second]) => {
                let [a, b] = comparison.labels();
                return Ok(Outcome::NotComparable(format!("<{a}> {first} and <{b}> {second}")));
            }
        };
        let types = values.sides.each_ref().map(|side| side.data.holder().datatype());
        if !same_stored_type(types) {
            comparison.notes.push(Note::Datatype(types.map(Datatype::clone)));
        }
        let limits = values.sides.each_ref().map(|side| side.space.max_shape());
        if limits[0] != limits[1] && subsets == [None, None] {
            comparison.notes.push(Note::MaxShape(limits.map(<[u64]>::to_vec)));
        }
        Ok(match values.compare(self)? {
            Some(differences) => {
                comparison.values = Some(values.into());
                Outcome::Values(differences.into())
            }
            None if self.options.strict && !comparison.notes.is_empty() => Outcome::Storage,
            None => Outcome::Equal,
        })
    }
}

fn blank(pair: &Pair, attribute: Option<Vec<u8>>, kind: Kind) -> Comparison {
    let (paths, notes) = (pair.paths.clone(), Vec::new());
    Comparison {
        paths,
        attribute,
        kind,
        outcome: Outcome::Equal,
        notes,
        has_virtual: false,
        values: None,
    }
}

/// The width of a file's addresses is no part of a type.
fn same_stored_type([a, b]: [&Datatype; 2]) -> bool {
    a == b || same_type(&Arena::memory_type(a), &Arena::memory_type(b))
}

fn is_copy(a: &Attribute, b: &Attribute) -> bool {
    (a.stored_bytes(), a.datatype(), a.space()) == (b.stored_bytes(), b.datatype(), b.space())
        && !a.datatype().is_indirect()
}

fn destination(target: &LinkTarget) -> String {
    match target {
        LinkTarget::Hard(address) => format!("address {address}"),
        LinkTarget::Soft(path) => printable(path),
        LinkTarget::External { file, path } => {
            format!("{} in {}", printable(path), printable(file))
        }
        LinkTarget::UserDefined { class, data } => format!("class {class}, {}", printable(data)),
    }
}
