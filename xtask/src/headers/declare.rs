//! Rust's types, as C declares them.

use anyhow::{Result, bail};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{FnArg, GenericArgument, Ident, Pat, PathArguments, ReturnType, Signature, Type};

use super::value;
use crate::interface::{Definition, Interface, Named, is_public};

/// Words that C, C++ or their headers keep for themselves, and Rust does not.
const RESERVED: &str = "and auto bool case catch char class complex default delete double errno \
    explicit export float friend inline int linux long namespace new not operator or private \
    protected public register restrict short signed switch template this throw typename union \
    unsigned using void volatile";

/// The last name of a path, and its first argument.
pub(super) fn name_of(rust: &Type) -> Option<(String, Option<&Type>)> {
    let Type::Path(path) = rust else { return None };
    let last = path.path.segments.last()?;
    let argument = match &last.arguments {
        PathArguments::AngleBracketed(list) => list.args.first(),
        _ => None,
    };
    let argument =
        if let Some(GenericArgument::Type(inner)) = argument { Some(inner) } else { None };
    Some((last.ident.to_string(), argument))
}

fn scalar(name: &str) -> Option<&str> {
    Some(match name {
        "c_void" | "Void" => "void",
        "c_char" => "char",
        "c_schar" => "signed char",
        "c_uchar" => "unsigned char",
        "c_short" => "short",
        "c_ushort" => "unsigned short",
        "c_int" => "int",
        "c_uint" => "unsigned",
        "c_long" => "long",
        "c_ulong" => "unsigned long",
        "c_longlong" => "long long",
        "c_ulonglong" => "unsigned long long",
        "f32" => "float",
        "f64" | "c_double" => "double",
        "usize" => "size_t",
        "isize" => "ssize_t",
        "u8" => "uint8_t",
        "u16" => "uint16_t",
        "u32" => "uint32_t",
        "u64" => "uint64_t",
        "i8" => "int8_t",
        "i16" => "int16_t",
        "i32" => "int32_t",
        "i64" => "int64_t",
        "bool" | "FILE" | "time_t" | "off_t" | "MPI_Comm" | "MPI_Info" | "rados_t" => name,
        _ => return is_public(name).then_some(name),
    })
}

/// Writes declarations with the types of one library.
#[derive(Clone, Copy)]
pub(super) struct Declarer<'a>(pub &'a Interface);

impl Declarer<'_> {
    /// Declares `inner`, which is a name or part of a declarator, as a `rust`.
    pub(super) fn declare(self, rust: &Type, inner: &str) -> Result<String> {
        self.qualified(rust, false, inner)
    }

    fn qualified(self, rust: &Type, is_const: bool, inner: &str) -> Result<String> {
        let qualifier = if is_const { "const " } else { "" };
        let plain = |base: &str| format!("{qualifier}{base} {inner}").trim_end().to_owned();
        let pointer = format!("*{qualifier}{inner}");
        let point = |to: &Type, is_const| match to {
            Type::Array(_) => self.qualified(to, is_const, &format!("({pointer})")),
            _ => self.qualified(to, is_const, &pointer),
        };
        let (name, argument) = match rust {
            Type::Ptr(raw) => return point(&raw.elem, raw.const_token.is_some()),
            Type::Array(array) => {
                let length = value::integer(self.0, &array.len)?;
                return self.qualified(&array.elem, is_const, &format!("{inner}[{length}]"));
            }
            Type::BareFn(function) => {
                let parameters = function.inputs.iter().map(|input| {
                    self.parameter(&input.ty, input.name.as_ref().map(|(name, _)| name))
                });
                let list = list(parameters.collect::<Result<_>>()?);
                return match &function.output {
                    ReturnType::Default => Ok(format!("void ({pointer})({list})")),
                    ReturnType::Type(_, result) => {
                        self.declare(result, &format!("({pointer})({list})"))
                    }
                };
            }
            _ => name_of(rust).unwrap_or_default(),
        };
        match (name.as_str(), argument, scalar(&name), self.0.definition(&name)) {
            ("Str", ..) => Ok(format!("const char {pointer}")),
            ("In" | "Out", Some(to), ..) if to.to_token_stream().to_string() == "u8" => {
                point(&syn::parse_quote!(c_void), name == "In")
            }
            ("In" | "Out", Some(to), ..) => point(to, name == "In"),
            ("Option", Some(inner_type), ..) => self.qualified(inner_type, is_const, inner),
            (_, _, Some(base), _) => Ok(plain(base)),
            // C has no name for these.
            (.., Some(Named { item, .. })) => match item {
                Definition::Alias(target) => self.qualified(target, is_const, inner),
                Definition::Enum(_) => Ok(plain("int")),
                Definition::Record(keyword, fields) => {
                    Ok(plain(&format!("{keyword} {}", self.body(fields)?)))
                }
            },
            _ => bail!("C has no type for `{}`", rust.to_token_stream()),
        }
    }

    /// The fields of a struct or union, between their braces.
    pub(super) fn body(self, fields: &[Named<Type>]) -> Result<String> {
        let mut lines = String::new();
        for field in fields {
            lines += &format!(
                "\n{}{};",
                super::comment(&field.doc),
                self.declare(&field.item, &field.name)?
            );
        }
        Ok(format!("{{{}\n}}", lines.replace('\n', "\n    ")))
    }

    fn parameter(self, rust: &Type, name: Option<&Ident>) -> Result<String> {
        let name = name.map(|name| name.unraw().to_string()).unwrap_or_default();
        let name = name.trim_matches('_');
        let suffix = if RESERVED.split(' ').any(|word| word == name) { "_" } else { "" };
        self.declare(rust, &format!("{name}{suffix}"))
    }

    /// The prototype of a call, or of its asynchronous twin, under this `name`.
    pub(super) fn prototype(self, name: &str, call: &Signature, is_twin: bool) -> Result<String> {
        let mut parameters = Vec::new();
        for input in &call.inputs {
            let FnArg::Typed(input) = input else { bail!("a call has no `self`") };
            let name =
                if let Pat::Ident(pattern) = &*input.pat { Some(&pattern.ident) } else { None };
            parameters.push(self.parameter(&input.ty, name)?);
        }
        if is_twin {
            parameters
                .insert(0, "const char *app_file, const char *app_func, unsigned app_line".into());
            parameters.push("hid_t event_set".into());
        }
        let inner = format!("{name}({})", list(parameters));
        let ReturnType::Type(_, result) = &call.output else { bail!("a call has a result") };
        let Some((_, Some(result))) = name_of(result) else { bail!("a call returns a `Result`") };
        match result.to_token_stream().to_string().as_str() {
            "()" => Ok(format!("herr_t {inner}")),
            "bool" => Ok(format!("htri_t {inner}")),
            _ => self.declare(result, &inner),
        }
    }
}

fn list(parameters: Vec<String>) -> String {
    if parameters.is_empty() { "void".into() } else { parameters.join(", ") }
}
