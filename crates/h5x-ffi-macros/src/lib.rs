//! The attribute that exports a function from h5x's C libraries.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Error, Expr, FnArg, Ident, ItemFn, Meta, ReturnType, Token, parse_macro_input};

/// Exports a function that returns a `Result` under its own name, with C's calling convention.
///
/// The function itself stays an ordinary one, which the rest of its crate can call. The export runs
/// it through that crate's `entry::call`, and turns the result into C's with `h5x_ffi::Return`.
///
/// | Option | Meaning |
/// |---|---|
/// | `wrap(MAJOR, MINOR, "text")` | The outermost frame of each error |
/// | `fails = VALUE` | The result after an error, if it is not the type's usual one |
/// | `keeps_errors` | The call leaves the thread's error stack as it finds it |
/// | `asynchronous = NAME` | Also exports this twin, which takes a call site and an event set |
/// | `alias = NAME` | Also exports the call under this name |
/// | `hint` | For the docs: the call is accepted, and has no effect |
/// | `refused` | For the docs: the call always fails |
/// | `private` | The call is in no header |
#[proc_macro_attribute]
pub fn api(
    options: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    let options = parse_macro_input!(options as Options);
    let function = parse_macro_input!(item as ItemFn);
    expand(&options, &function).unwrap_or_else(Error::into_compile_error).into()
}

#[derive(Default)]
struct Options {
    wrap: Option<TokenStream>,
    fails: Option<Expr>,
    keeps_errors: bool,
    asynchronous: Option<String>,
    aliases: Vec<String>,
}

impl Parse for Options {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut options = Self::default();
        for option in Punctuated::<Meta, Token![,]>::parse_terminated(input)? {
            let value = || option.require_name_value().map(|pair| &pair.value);
            let name = || value().map(|name| name.to_token_stream().to_string());
            match option.path().require_ident()?.to_string().as_str() {
                "wrap" => options.wrap = Some(option.require_list()?.tokens.clone()),
                "fails" => options.fails = Some(value()?.clone()),
                "keeps_errors" => options.keeps_errors = true,
                "asynchronous" => options.asynchronous = Some(name()?),
                "alias" => options.aliases.push(name()?),
                "hint" | "refused" | "private" => {}
                _ => return Err(Error::new_spanned(option, "unknown option")),
            }
        }
        Ok(options)
    }
}

fn expand(options: &Options, function: &ItemFn) -> syn::Result<TokenStream> {
    let (name, inputs) = (&function.sig.ident, &function.sig.inputs);
    let ReturnType::Type(_, result) = &function.sig.output else {
        return Err(Error::new_spanned(&function.sig, "a call returns a `Result`"));
    };
    let arguments: Vec<Ident> = (0..inputs.len()).map(|n| format_ident!("argument{n}")).collect();
    let types = inputs.iter().filter_map(|input| match input {
        FnArg::Typed(typed) => Some(&typed.ty),
        FnArg::Receiver(_) => None,
    });
    let parameters = quote!(#(#arguments: #types,)*);

    let returned = quote!(<<#result as ::h5x_ffi::Outcome>::Value as ::h5x_ffi::Return>);
    let failure = options.fails.as_ref().map_or(quote!(#returned::FAILURE), Expr::to_token_stream);
    let wrap =
        options.wrap.as_ref().map(|frame| quote!(.map_err(|e| crate::entry::wrap!(e, #frame))));
    let keeps_errors = options.keeps_errors;
    let export = |symbol: &str, parameters: &TokenStream, prologue: TokenStream| {
        let c_name = proc_macro2::Literal::byte_string(format!("{symbol}\0").as_bytes());
        quote! {
            const _: () = {
                #[allow(clippy::too_many_arguments)]
                #[unsafe(export_name = #symbol)]
                unsafe extern "C" fn export(#parameters) -> #returned::C {
                    const NAME: &::core::ffi::CStr = ::h5x_ffi::c_name(#c_name);
                    let work = || { #prologue #name(#(#arguments),*) #wrap };
                    crate::entry::call(NAME, #keeps_errors, work).map_or(#failure, #returned::into_c)
                }
            };
        }
    };

    let own_name = name.to_string();
    let names = options.aliases.iter().chain([&own_name]);
    let exports = names.map(|symbol| export(symbol, &parameters, quote!()));
    let twin = options.asynchronous.as_ref().map(|symbol| {
        let site = quote!(_: ::h5x_ffi::Str, _: ::h5x_ffi::Str, _: ::core::ffi::c_uint);
        let parameters = quote!(#site, #parameters events: ::h5x_ffi::hid_t);
        export(symbol, &parameters, quote!(crate::entry::check_event_set(events)?;))
    });
    Ok(quote! {
        #[allow(non_snake_case, clippy::too_many_arguments)]
        #function
        #(#exports)*
        #twin
    })
}
