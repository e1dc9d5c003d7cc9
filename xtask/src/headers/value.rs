//! The values of constants, as C writes them.

use anyhow::{Context, Result, bail};
use quote::ToTokens;
use syn::{BinOp, Expr, ExprLit, Lit, Type, UnOp};

use super::declare::name_of;
use crate::interface::{Definition, Interface, is_public};

/// What the macro for a constant stands for.
pub(super) fn constant(interface: &Interface, rust: &Type, value: &Expr) -> Result<String> {
    let type_name = name_of(rust).unwrap_or_default().0;
    let written = value.to_token_stream().to_string();
    match value {
        Expr::Lit(ExprLit { lit: Lit::CStr(text), .. }) => {
            return Ok(format!("{:?}", text.value()));
        }
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => return Ok(format!("{:?}", text.value())),
        // The other name may be that of an enumeration's constant, whose type C++ needs.
        Expr::Path(path) if path.path.get_ident().is_some() && is_public(&written) => {
            return Ok(written);
        }
        _ if type_name == "f64" => return Ok(format!("({})", written.replace(' ', ""))),
        _ => {}
    }
    let number = integer(interface, value)?;
    let definition = interface.definition(&type_name).map(|known| &known.item);
    // Casts are kept out where possible, so that `#if` can use the macros.
    Ok(match type_name.as_str() {
        _ if matches!(definition, Some(Definition::Enum(_))) => format!("(({type_name}){number})"),
        "usize" if number == u64::MAX.into() => "SIZE_MAX".into(),
        _ if number == u64::MAX.into() => "UINT64_MAX".into(),
        "c_uint" | "u32" => format!("{number}u"),
        _ if number > i32::MAX.into() => format!("UINT64_C({number:#x})"),
        _ if number < 0 => format!("({number})"),
        _ => number.to_string(),
    })
}

/// Computes a constant expression.
pub(super) fn integer(interface: &Interface, expression: &Expr) -> Result<i128> {
    let of = |inner: &Expr| integer(interface, inner);
    let unknown = || format!("cannot compute `{}`", expression.to_token_stream());
    Ok(match expression {
        Expr::Lit(ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse()?,
        Expr::Paren(inner) => of(&inner.expr)?,
        Expr::Group(inner) => of(&inner.expr)?,
        Expr::Cast(inner) => of(&inner.expr)?,
        Expr::Unary(inner) if matches!(inner.op, UnOp::Neg(_)) => -of(&inner.expr)?,
        Expr::Binary(inner) => {
            let (left, right) = (of(&inner.left)?, of(&inner.right)?);
            match inner.op {
                BinOp::Add(_) => left + right,
                BinOp::Sub(_) => left - right,
                BinOp::Mul(_) => left * right,
                BinOp::Shl(_) => left << right,
                BinOp::BitOr(_) => left | right,
                _ => bail!(unknown()),
            }
        }
        Expr::Path(path) => {
            let mut names = path.path.segments.iter().rev().map(|name| name.ident.to_string());
            match (names.next().as_deref(), names.next().as_deref()) {
                (Some("MAX"), Some("u64" | "usize" | "hsize_t" | "haddr_t")) => u64::MAX.into(),
                (Some("MAX"), Some("u32" | "c_uint")) => u32::MAX.into(),
                (name, _) => {
                    of(name.and_then(|name| find(interface, name)).with_context(unknown)?)?
                }
            }
        }
        _ => bail!(unknown()),
    })
}

fn find<'a>(interface: &'a Interface, name: &str) -> Option<&'a Expr> {
    let constant = interface.constants.iter().find(|constant| constant.name == name);
    constant.map(|constant| &constant.item.1).or_else(|| {
        interface.types.iter().find_map(|known| match &known.item {
            Definition::Enum(constants) => {
                constants.iter().find(|pair| pair.0 == name).map(|pair| &pair.1)
            }
            _ => None,
        })
    })
}
