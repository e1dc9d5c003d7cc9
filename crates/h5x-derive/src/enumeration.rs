//! Enums as enumerations.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{DataEnum, Error, Fields, Ident};

use crate::attributes::{Options, check_names};

pub(crate) fn expand(
    name: &Ident,
    data: &DataEnum,
    representation: &[Ident],
) -> syn::Result<TokenStream> {
    let mut names = Vec::new();
    for variant in &data.variants {
        let options = Options::parse(&variant.attrs)?;
        if options.skip || !matches!(variant.fields, Fields::Unit) {
            return Err(Error::new_spanned(variant, "a variant cannot have fields or be skipped"));
        }
        names.push(options.rename.unwrap_or_else(|| variant.ident.unraw().to_string()));
    }
    check_names(name, &names)?;
    let integer = representation.iter().find(|word| word.to_string().starts_with(['i', 'u']));
    let base = integer.map_or_else(|| quote!(i32), |integer| quote!(#integer));
    let variants: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let first = variants[0];
    Ok(quote! {
        fn datatype() -> ::h5x::Datatype {
            const {
                #(::core::assert!(
                    Self::#variants as #base as i128 == Self::#variants as i128,
                    "a value does not fit `i32`; add `#[repr(i64)]`",
                );)*
            }
            ::h5x::types::derived::enum_type(&[#((#names, Self::#variants as #base)),*])
        }

        fn placeholder() -> Self {
            Self::#first
        }

        #[inline]
        fn decode(element: ::h5x::types::Element<'_>) -> ::h5x::Result<Self> {
            match <#base as ::h5x::H5Type>::decode(element)? {
                #(value if value == Self::#variants as #base => {
                    ::core::result::Result::Ok(Self::#variants)
                })*
                value => ::core::result::Result::Err(::h5x::types::derived::no_variant::<Self>(value)),
            }
        }

        #[inline]
        fn encode(&self, slot: ::h5x::types::Slot<'_>) -> ::h5x::Result<()> {
            let value = match self { #(Self::#variants => Self::#variants as #base,)* };
            ::h5x::H5Type::encode(&value, slot)
        }
    })
}
