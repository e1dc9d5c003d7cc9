//! Finds the declarations among a crate's items.

use anyhow::{Context, Result, bail};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Ident, Item, ItemMacro, Lit, LitStr, Meta, MetaNameValue, Stmt, Token};

use super::expand::expand;
use super::{Call, Definition, Interface, Named, Support};

pub(super) fn collect(files: &[(String, Vec<Item>)]) -> Result<Interface> {
    let mut collector = Collector { interface: Interface::default(), macros: Vec::new() };
    collector.macros.extend(files.iter().flat_map(|(_, items)| items).filter_map(as_macro));
    for (path, items) in files {
        // A file's own macros hide those of other files.
        collector.macros.extend(items.iter().filter_map(as_macro));
        collector.items(items).with_context(|| format!("in {path}"))?;
    }
    Ok(collector.interface)
}

fn as_macro(item: &Item) -> Option<&ItemMacro> {
    if let Item::Macro(found) = item { Some(found) } else { None }
}

struct Collector<'a> {
    interface: Interface,
    macros: Vec<&'a ItemMacro>,
}

impl Collector<'_> {
    fn items(&mut self, items: &[Item]) -> Result<()> {
        items.iter().try_for_each(|item| self.item(item))
    }

    fn item(&mut self, item: &Item) -> Result<()> {
        let Interface { calls, constants, types, variables } = &mut self.interface;
        match item {
            Item::Fn(function) => calls.extend(call(function)?),
            Item::Const(constant) => match &*constant.expr {
                Expr::Block(block) if constant.ident == "_" => {
                    for statement in &block.block.stmts {
                        if let Stmt::Item(item) = statement {
                            self.item(item)?;
                        }
                    }
                }
                value => {
                    let item = (*constant.ty.clone(), value.clone());
                    constants.push(named(&constant.ident, &constant.attrs, item));
                }
            },
            Item::Type(alias) if alias.generics.params.is_empty() => {
                types.push(named(&alias.ident, &alias.attrs, Definition::Alias(alias.ty.clone())));
            }
            Item::Struct(record) if has(&record.attrs, "repr", "C") => {
                types.push(named(&record.ident, &record.attrs, fields("struct", &record.fields)));
            }
            Item::Union(record) if has(&record.attrs, "repr", "C") => {
                let definition = fields("union", &record.fields.named);
                types.push(named(&record.ident, &record.attrs, definition));
            }
            Item::Static(variable) => {
                let mut found = named(&variable.ident, &variable.attrs, *variable.ty.clone());
                if let Some(name) = export_name(&variable.attrs) {
                    found.name = name;
                } else if !has(&variable.attrs, "unsafe", "no_mangle") {
                    return Ok(());
                }
                variables.push(found);
            }
            Item::Mod(module) if !has(&module.attrs, "cfg", "test") => {
                module.content.iter().try_for_each(|(_, items)| self.items(items))?;
            }
            Item::Macro(invocation) if invocation.ident.is_none() => {
                self.expand(&invocation.mac)?
            }
            _ => {}
        }
        Ok(())
    }

    fn expand(&mut self, invocation: &syn::Macro) -> Result<()> {
        let name = &invocation.path.segments.last().context("a macro has no name")?.ident;
        let tokens = &invocation.tokens;
        let definition = self.macros.iter().rfind(|known| known.ident.as_ref() == Some(name));
        if name == "c_enum" {
            self.interface.types.push(enumeration.parse2(tokens.clone())?);
        } else if name == "refused" {
            self.interface.calls.extend(refused.parse2(tokens.clone())?);
        } else if let Some(definition) = definition {
            let file = expand(&definition.mac.tokens, tokens).and_then(syn::parse2::<syn::File>);
            self.items(&file.with_context(|| format!("cannot expand {name}!"))?.items)?;
        }
        Ok(())
    }
}

fn named<T>(name: &Ident, attributes: &[Attribute], item: T) -> Named<T> {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => {
            Some(text(pair.value.to_token_stream()))
        }
        _ => None,
    });
    let paragraph: String = lines.take_while(|line| !line.trim().is_empty()).collect();
    let doc = paragraph.replace("[`", "").replace("`]", "").replace('`', "").trim().to_owned();
    Named { name: name.unraw().to_string(), doc, item }
}

/// The string that a literal, or `concat!` and `stringify!`, make.
fn text(tokens: TokenStream) -> String {
    let part = |token| match token {
        TokenTree::Group(group) => text(group.stream()),
        TokenTree::Ident(name) if name != "concat" && name != "stringify" => name.to_string(),
        TokenTree::Literal(literal) => match Lit::new(literal) {
            Lit::Str(string) => string.value(),
            other => other.to_token_stream().to_string(),
        },
        _ => String::new(),
    };
    tokens.into_iter().map(part).collect()
}

/// The options of the attributes `#[name(..)]`.
fn options(attributes: &[Attribute], name: &str) -> impl Iterator<Item = Meta> {
    let chosen = attributes.iter().filter(move |attribute| attribute.path().is_ident(name));
    let parser = Punctuated::<Meta, Token![,]>::parse_terminated;
    chosen.flat_map(move |attribute| attribute.parse_args_with(parser).unwrap_or_default())
}

fn has(attributes: &[Attribute], name: &str, option: &str) -> bool {
    options(attributes, name).any(|found| found.path().is_ident(option))
}

/// The values of `#[name(option = ..)]`.
fn values(attributes: &[Attribute], name: &str, option: &str) -> Vec<String> {
    let value = |found| match found {
        Meta::NameValue(pair) if pair.path.is_ident(option) => Some(pair.value),
        _ => None,
    };
    options(attributes, name).filter_map(value).map(|value| text(value.to_token_stream())).collect()
}

fn export_name(attributes: &[Attribute]) -> Option<String> {
    values(attributes, "unsafe", "export_name").pop()
}

fn call(function: &syn::ItemFn) -> Result<Option<Named<Call>>> {
    let attributes = &function.attrs;
    let is_call = attributes.iter().any(|attribute| attribute.path().is_ident("api"));
    let is_exported = is_call || has(attributes, "unsafe", "no_mangle");
    if !is_exported || has(attributes, "api", "private") {
        return Ok(None);
    }
    let call = Call {
        // The signature of a function that is exported by hand stands in a template.
        signature: is_call.then(|| function.sig.clone()),
        twin: values(attributes, "api", "asynchronous").pop(),
        aliases: values(attributes, "api", "alias"),
        support: match (has(attributes, "api", "hint"), has(attributes, "api", "refused")) {
            (false, false) => Support::Works,
            (true, false) => Support::Hint,
            (false, true) => Support::Refused(None),
            (true, true) => bail!("{} is both a hint and refused", function.sig.ident),
        },
    };
    Ok(Some(named(&function.sig.ident, attributes, call)))
}

fn fields<'a>(
    keyword: &'static str,
    fields: impl IntoIterator<Item = &'a syn::Field>,
) -> Definition {
    let field = |field: &syn::Field| {
        let mut found = named(field.ident.as_ref()?, &field.attrs, field.ty.clone());
        // Rust cannot spell a few of C's names.
        found.name.truncate(found.name.trim_end_matches('_').len());
        Some(found)
    };
    Definition::Record(keyword, fields.into_iter().filter_map(field).collect())
}

/// The input of `c_enum!`.
fn enumeration(input: ParseStream<'_>) -> syn::Result<Named<Definition>> {
    let (attributes, name) = (Attribute::parse_outer(input)?, input.parse()?);
    let body;
    syn::braced!(body in input);
    let constants = Punctuated::<MetaNameValue, Token![,]>::parse_terminated(&body)?.into_iter();
    let constants = constants.map(|pair| (pair.path.to_token_stream().to_string(), pair.value));
    Ok(named(&name, &attributes, Definition::Enum(constants.collect())))
}

/// The input of `refused!`.
fn refused(input: ParseStream<'_>) -> syn::Result<Vec<Named<Call>>> {
    let support = Support::Refused(Some(input.parse::<LitStr>()?.value()));
    input.parse::<Token![:]>()?;
    let call =
        || Call { signature: None, twin: None, aliases: Vec::new(), support: support.clone() };
    let names = input.parse::<TokenStream>()?.into_iter().filter_map(|token| match token {
        TokenTree::Ident(name) if name != "null" => Some(name),
        _ => None,
    });
    Ok(names.map(|name| named(&name, &[], call())).collect())
}
