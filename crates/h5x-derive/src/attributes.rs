//! The attributes that steer the derive.

use std::collections::HashSet;

use proc_macro2::TokenTree;
use quote::ToTokens;
use syn::{Attribute, Error, Ident, LitStr};

/// What `#[h5(..)]` says about a field or variant.
#[derive(Default)]
pub(crate) struct Options {
    pub rename: Option<String>,
    pub skip: bool,
}

impl Options {
    pub(crate) fn parse(attributes: &[Attribute]) -> syn::Result<Self> {
        let mut options = Self::default();
        let is_ours = |a: &&Attribute| a.path().is_ident("h5") || a.path().is_ident("hdf5");
        for attribute in attributes.iter().filter(is_ours) {
            attribute.parse_nested_meta(|option| {
                if option.path.is_ident("rename") {
                    options.rename = Some(option.value()?.parse::<LitStr>()?.value());
                } else if option.path.is_ident("skip") {
                    options.skip = true;
                } else {
                    return Err(option.error("expected `rename = \"...\"` or `skip`"));
                }
                Ok(())
            })?;
        }
        Ok(options)
    }
}

/// The words inside `#[repr(..)]`.
pub(crate) fn representation(attributes: &[Attribute]) -> syn::Result<Vec<Ident>> {
    let mut words = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("repr")) {
        for token in attribute.meta.require_list()?.tokens.clone() {
            if let TokenTree::Ident(word) = token {
                words.push(word);
            }
        }
    }
    Ok(words)
}

/// Checks that `owner` has names to store, and none twice.
pub(crate) fn check_names(owner: impl ToTokens, names: &[String]) -> syn::Result<()> {
    let mut seen = HashSet::new();
    match names.iter().find(|name| !seen.insert(*name)) {
        Some(name) => Err(Error::new_spanned(owner, format!("the name \"{name}\" is used twice"))),
        None if names.is_empty() => Err(Error::new_spanned(owner, "there is nothing to store")),
        None => Ok(()),
    }
}
