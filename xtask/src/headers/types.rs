//! The definitions of types, each after those that it needs.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use syn::{ReturnType, Type};

use super::declare::{Declarer, name_of};
use super::{comment, fold, value};
use crate::interface::{Definition, Interface, Named, is_public};

/// Defines the public types of `interface` whose names `wanted` accepts.
pub(super) fn define(interface: &Interface, wanted: impl Fn(&str) -> bool) -> Result<String> {
    let mut types: Vec<_> = interface.types.iter().collect();
    types.retain(|known| is_public(&known.name) && wanted(&known.name));
    types.sort_by_key(|known| &known.name);
    let mut writer = Writer { interface, begun: BTreeSet::new(), text: String::new() };
    for Named { name, item, .. } in &types {
        if let Definition::Record(keyword, _) = item {
            writer.text += &format!("typedef {keyword} {name} {name};\n");
        }
    }
    types.iter().try_for_each(|known| writer.define(known))?;
    Ok(writer.text)
}

struct Writer<'a> {
    interface: &'a Interface,
    begun: BTreeSet<&'a str>,
    text: String,
}

impl<'a> Writer<'a> {
    fn define(&mut self, known: &'a Named<Definition>) -> Result<()> {
        let (Named { name, doc, item }, declarer) = (known, Declarer(self.interface));
        if !self.begun.insert(name) {
            return Ok(());
        }
        let definition = match item {
            Definition::Alias(target) => {
                self.require(target, false)?;
                declarer.declare(target, name).map(|declared| format!("typedef {declared}"))
            }
            Definition::Record(keyword, fields) => {
                fields.iter().try_for_each(|field| self.require(&field.item, true))?;
                declarer.body(fields).map(|body| format!("{keyword} {name} {body}"))
            }
            Definition::Enum(constants) => self.enumeration(name, constants),
        };
        let definition = definition.with_context(|| format!("in {name}"))?;
        if is_public(name) {
            self.text += &format!("\n{}{}\n", comment(doc), fold(&(definition + ";")));
        }
        Ok(())
    }

    fn enumeration(&self, name: &str, constants: &[(String, syn::Expr)]) -> Result<String> {
        let mut lines = Vec::new();
        for (constant, number) in constants {
            lines.push(format!("    {constant} = {}", value::integer(self.interface, number)?));
        }
        Ok(format!("typedef enum {name} {{\n{}\n}} {name}", lines.join(",\n")))
    }

    /// Defines what `rust` names. A struct can wait unless its size is needed.
    fn require(&mut self, rust: &Type, needs_size: bool) -> Result<()> {
        match (rust, name_of(rust)) {
            (Type::Array(array), _) => self.require(&array.elem, true),
            (Type::Ptr(pointer), _) => self.require(&pointer.elem, false),
            (Type::BareFn(function), _) => {
                if let ReturnType::Type(_, result) = &function.output {
                    self.require(result, false)?;
                }
                function.inputs.iter().try_for_each(|input| self.require(&input.ty, false))
            }
            (_, Some((_, Some(argument)))) => self.require(argument, false),
            (_, Some((name, None))) => match self.interface.definition(&name) {
                Some(Named { item: Definition::Record(..), .. }) if !needs_size => Ok(()),
                known => known.map_or(Ok(()), |known| self.define(known)),
            },
            _ => Ok(()),
        }
    }
}
