//! Expands `macro_rules!`, since tables of ids and of similar calls are declared with it.

use std::collections::BTreeMap;

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Result};

/// A part of a rule's pattern or of its body.
enum Piece {
    Token(TokenTree),
    Group(Delimiter, Vec<Piece>),
    /// A name and, in a pattern, the kind of fragment.
    Variable(String, String),
    /// What repeats, and what stands between its rounds.
    Repeat(Vec<Piece>, Option<TokenTree>),
}

/// What each variable matched, by the rounds of the repetitions around it.
type Bindings = BTreeMap<String, BTreeMap<Vec<usize>, TokenStream>>;

/// Applies the first of the rules in `definition` that matches `input`.
pub(super) fn expand(definition: &TokenStream, input: &TokenStream) -> Result<TokenStream> {
    let groups: Vec<_> = definition.clone().into_iter().filter_map(contents).collect();
    for [pattern, body] in groups.as_chunks().0 {
        let (pattern, mut bindings) = (pieces(pattern.clone(), true), Bindings::new());
        let matcher = |input: ParseStream<'_>| bind(&pattern, input, &[], &mut bindings);
        if matcher.parse2(input.clone()).is_ok() {
            return Ok(transcribe(&pieces(body.clone(), false), &[], &bindings));
        }
    }
    Err(Error::new_spanned(input, "no rule matches"))
}

fn contents(token: TokenTree) -> Option<TokenStream> {
    if let TokenTree::Group(group) = token { Some(group.stream()) } else { None }
}

fn is_one_of(token: &TokenTree, marks: &str) -> bool {
    matches!(token, TokenTree::Punct(mark) if marks.contains(mark.as_char()))
}

fn pieces(tokens: TokenStream, is_pattern: bool) -> Vec<Piece> {
    let (mut tokens, mut found) = (tokens.into_iter(), Vec::new());
    while let Some(token) = tokens.next() {
        found.push(match token {
            TokenTree::Group(group) => {
                Piece::Group(group.delimiter(), pieces(group.stream(), is_pattern))
            }
            _ if !is_one_of(&token, "$") => Piece::Token(token),
            _ => match tokens.next() {
                Some(TokenTree::Group(group)) => {
                    let separator = tokens.next().filter(|next| !is_one_of(next, "*+?"));
                    let _operator = separator.as_ref().and_then(|_| tokens.next());
                    Piece::Repeat(pieces(group.stream(), is_pattern), separator)
                }
                Some(TokenTree::Ident(name)) if name == "crate" => Piece::Token(name.into()),
                name => {
                    let kind = is_pattern.then(|| tokens.nth(1)).flatten();
                    let text = |token: Option<TokenTree>| token.to_token_stream().to_string();
                    Piece::Variable(text(name), text(kind))
                }
            },
        });
    }
    found
}

fn expect(expected: &TokenTree, input: ParseStream<'_>) -> Result<()> {
    let is_same = input.parse::<TokenTree>()?.to_string() == expected.to_string();
    if is_same { Ok(()) } else { Err(input.error("another token")) }
}

fn fragment(kind: &str, input: ParseStream<'_>) -> Result<TokenStream> {
    Ok(match kind {
        "ident" => Ident::parse_any(input)?.into_token_stream(),
        "literal" => input.parse::<syn::Lit>()?.into_token_stream(),
        "ty" | "path" => input.parse::<syn::Type>()?.into_token_stream(),
        "meta" => input.parse::<syn::Meta>()?.into_token_stream(),
        "vis" => input.parse::<syn::Visibility>()?.into_token_stream(),
        "item" => input.parse::<syn::Item>()?.into_token_stream(),
        "pat" => syn::Pat::parse_multi(input)?.into_token_stream(),
        "expr" => {
            let expression = input.parse::<syn::Expr>()?.into_token_stream();
            Group::new(Delimiter::None, expression).into_token_stream()
        }
        _ => input.parse::<TokenTree>()?.into_token_stream(),
    })
}

fn bind(
    pattern: &[Piece],
    input: ParseStream<'_>,
    rounds: &[usize],
    bindings: &mut Bindings,
) -> Result<()> {
    for piece in pattern {
        match piece {
            Piece::Token(token) => expect(token, input)?,
            Piece::Variable(name, kind) => {
                let value = fragment(kind, input)?;
                bindings.entry(name.clone()).or_default().insert(rounds.to_vec(), value);
            }
            Piece::Group(delimiter, inner) => match input.parse()? {
                TokenTree::Group(group) if group.delimiter() == *delimiter => {
                    let matcher = |input: ParseStream<'_>| bind(inner, input, rounds, bindings);
                    matcher.parse2(group.stream())?;
                }
                _ => return Err(input.error("another group")),
            },
            Piece::Repeat(inner, separator) => {
                for round in 0.. {
                    let (ahead, rounds) = (input.fork(), [rounds, &[round]].concat());
                    let separator = separator.as_ref().filter(|_| round > 0);
                    let mut found = Bindings::new();
                    let matched = separator
                        .map_or(Ok(()), |separator| expect(separator, &ahead))
                        .and_then(|()| bind(inner, &ahead, &rounds, &mut found));
                    if input.is_empty() || matched.is_err() {
                        break;
                    }
                    input.advance_to(&ahead);
                    for (name, values) in found {
                        bindings.entry(name).or_default().extend(values);
                    }
                }
            }
        }
    }
    Ok(())
}

/// How often a repetition of `body` runs, within `rounds`.
fn count(body: &[Piece], rounds: &[usize], bindings: &Bindings) -> usize {
    let counts = body.iter().map(|piece| match piece {
        Piece::Token(_) => 0,
        Piece::Group(_, inner) | Piece::Repeat(inner, _) => count(inner, rounds, bindings),
        Piece::Variable(name, _) => {
            let places = bindings.get(name).into_iter().flat_map(BTreeMap::keys);
            let within = places.filter_map(|place| place.strip_prefix(rounds)?.first());
            within.max().map_or(0, |last| last + 1)
        }
    });
    counts.max().unwrap_or(0)
}

fn transcribe(body: &[Piece], rounds: &[usize], bindings: &Bindings) -> TokenStream {
    let mut output = TokenStream::new();
    for piece in body {
        match piece {
            Piece::Token(token) => token.to_tokens(&mut output),
            Piece::Group(delimiter, inner) => {
                Group::new(*delimiter, transcribe(inner, rounds, bindings)).to_tokens(&mut output);
            }
            Piece::Variable(name, _) => {
                let value = |depth| bindings.get(name)?.get(&rounds[..depth]);
                (0..=rounds.len()).find_map(value).to_tokens(&mut output);
            }
            Piece::Repeat(inner, separator) => {
                for round in 0..count(inner, rounds, bindings) {
                    separator.as_ref().filter(|_| round > 0).to_tokens(&mut output);
                    output.extend(transcribe(inner, &[rounds, &[round]].concat(), bindings));
                }
            }
        }
    }
    output
}

#[cfg(test)]
mod tests {
    use quote::quote;

    #[test]
    fn nested_and_optional_parts_keep_their_rounds() {
        let rules = "($t:ty: $($a:ident $(= $b:literal)? [$($c:tt),*]);*) => { $($a $t $($b)? ($($c)|*))* }";
        let expanded = super::expand(&rules.parse().unwrap(), &quote!(u8: x [p, q]; y = 2 []));
        assert_eq!(expanded.unwrap().to_string().replace(' ', ""), "xu8(p|q)yu82()");
    }
}
