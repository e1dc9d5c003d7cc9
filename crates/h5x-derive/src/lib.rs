//! `#[derive(H5Type)]`. Use it through the `h5x` crate, which documents it.

mod attributes;
mod enumeration;
mod record;

use syn::{Data, DeriveInput, Error, parse_macro_input};

/// Maps a struct to a compound type, or an enum without fields to an enumeration.
///
/// | Attribute | On | Effect |
/// |---|---|---|
/// | `#[h5(rename = "Name")]` | field, variant | Sets its name in the file. |
/// | `#[h5(skip)]` | field | Leaves it out of the file; reading sets it to its default. |
/// | `#[repr(transparent)]` | struct | Stores it as its one field. |
/// | `#[repr(u8)]` and the like | enum | Sets the integer type, which is otherwise `i32`. |
#[proc_macro_derive(H5Type, attributes(h5, hdf5))]
pub fn derive_h5_type(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(parse_macro_input!(input)).unwrap_or_else(Error::into_compile_error).into()
}

fn expand(mut input: DeriveInput) -> syn::Result<proc_macro2::TokenStream> {
    let representation = attributes::representation(&input.attrs)?;
    let items = match &input.data {
        Data::Struct(data) => record::expand(&input.ident, &data.fields, &representation)?,
        Data::Enum(data) => enumeration::expand(&input.ident, data, &representation)?,
        Data::Union(_) => return Err(Error::new_spanned(&input.ident, "HDF5 has no unions")),
    };
    for parameter in input.generics.type_params_mut() {
        parameter.bounds.push(syn::parse_quote!(::h5x::H5Type));
    }
    let (name, (parameters, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    Ok(quote::quote! {
        #[automatically_derived]
        impl #parameters ::h5x::H5Type for #name #arguments #bounds { #items }
    })
}
