//! Structs as compound types.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Error, Fields, Ident, Member, Type};

use crate::attributes::{Options, check_names};

pub(crate) fn expand(
    name: &Ident,
    fields: &Fields,
    representation: &[Ident],
) -> syn::Result<TokenStream> {
    let (mut members, mut types, mut names, mut skipped) = (vec![], vec![], vec![], vec![]);
    for (field, member) in fields.iter().zip(fields.members()) {
        let options = Options::parse(&field.attrs)?;
        if options.skip {
            skipped.push(member);
            continue;
        }
        names.push(options.rename.unwrap_or_else(|| match &member {
            Member::Named(name) => name.unraw().to_string(),
            Member::Unnamed(index) => index.index.to_string(),
        }));
        members.push(member);
        types.push(&field.ty);
    }
    check_names(name, &names)?;
    let defaults = quote!(#(#skipped: ::core::default::Default::default(),)*);
    if representation.iter().any(|word| word == "transparent") {
        return match (&members[..], &types[..]) {
            ([member], [inner]) => Ok(transparent(member, inner, &defaults)),
            _ => Err(Error::new_spanned(name, "mark all fields but one with `#[h5(skip)]`")),
        };
    }

    let support = quote!(::h5x::types::derived);
    let offsets: Vec<_> =
        members.iter().map(|m| quote!(::core::mem::offset_of!(Self, #m))).collect();
    let list = quote!(&[#(#support::Field::of::<#types>(#names, #offsets)),*]);
    // The list holds every field only if none is skipped, and `layout` relies on that.
    let layout = skipped.is_empty().then(
        || quote!(const LAYOUT: ::h5x::types::Layout<Self> = unsafe { #support::layout(#list) };),
    );
    // A field of a packed struct cannot be borrowed, so it is copied.
    let packed = representation.iter().any(|word| word == "packed");
    let values =
        members.iter().map(|m| if packed { quote!(&{ self.#m }) } else { quote!(&self.#m) });
    let (indexes, indexes_again) = (0..members.len(), 0..members.len());
    Ok(quote! {
        #layout

        fn datatype() -> ::h5x::Datatype {
            #support::record_type(#list)
        }

        fn memory_type(stored: &::h5x::Datatype) -> ::h5x::Datatype {
            #support::record_memory_type::<Self>(#list, stored)
        }

        fn placeholder() -> Self {
            Self { #(#members: ::h5x::H5Type::placeholder(),)* #defaults }
        }

        #[inline]
        fn decode(element: ::h5x::types::Element<'_>) -> ::h5x::Result<Self> {
            ::core::result::Result::Ok(Self {
                #(#members: #support::decode_field::<Self, _>(element, #indexes, #offsets)?,)*
                #defaults
            })
        }

        #[inline]
        fn encode(&self, mut slot: ::h5x::types::Slot<'_>) -> ::h5x::Result<()> {
            #(#support::encode_field::<Self, _>(#values, &mut slot, #indexes_again, #offsets)?;)*
            ::core::result::Result::Ok(())
        }
    })
}

fn transparent(member: &Member, inner: &Type, defaults: &TokenStream) -> TokenStream {
    let as_type = quote!(<#inner as ::h5x::H5Type>);
    let layout = defaults.is_empty().then(|| {
        let field = quote!(::h5x::types::derived::Field::of::<#inner>("", 0));
        quote! {
            const LAYOUT: ::h5x::types::Layout<Self> =
                unsafe { ::h5x::types::derived::layout(&[#field]) };
        }
    });
    quote! {
        #layout

        fn datatype() -> ::h5x::Datatype {
            #as_type::datatype()
        }

        fn memory_type(stored: &::h5x::Datatype) -> ::h5x::Datatype {
            #as_type::memory_type(stored)
        }

        fn placeholder() -> Self {
            Self { #member: #as_type::placeholder(), #defaults }
        }

        #[inline]
        fn decode(element: ::h5x::types::Element<'_>) -> ::h5x::Result<Self> {
            #as_type::decode(element).map(|inner| Self { #member: inner, #defaults })
        }

        #[inline]
        fn encode(&self, slot: ::h5x::types::Slot<'_>) -> ::h5x::Result<()> {
            #as_type::encode(&self.#member, slot)
        }
    }
}
