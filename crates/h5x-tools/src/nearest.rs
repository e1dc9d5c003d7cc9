//! Offers the nearest names for a mistyped path.

use std::path::Path;

use h5x_core::{Attribute, Error, ErrorKind, Group, Object, Order, Result, printable};

use crate::names;

const MAX_OFFERS: usize = 3;

/// A longer name was not typed, and comparing takes time by the square of the length.
const MAX_NAME_SIZE: usize = 256;

/// Adds to the `error` of looking for `path` from `start` the names that may have been meant.
pub(crate) fn suggest(start: &Group, path: &[u8], error: Error) -> Error {
    with_offers(error, || offers(start, path))
}

/// The attribute with a `name` that the user typed.
pub(crate) fn attribute(owner: &Object, name: &[u8]) -> Result<Attribute> {
    let offers = || phrase(name, owner.attribute_names(Order::Stored).ok()?.into_iter());
    owner.attribute(name).map_err(|error| with_offers(error, offers))
}

fn with_offers(error: Error, offers: impl FnOnce() -> Option<String>) -> Error {
    if error.kind() != ErrorKind::NotFound {
        return error;
    }
    let Some(offers) = offers() else { return error };
    let message = format!("{}; did you mean {offers}?", error.message());
    let object = error.object().unwrap_or_default();
    let longer = Error::new(error.kind(), message).in_object(object.as_bytes());
    match error.file() {
        Some(file) => longer.in_file(Path::new(file)),
        None => longer,
    }
}

/// The object at a `path` that the user typed.
pub(crate) fn open(start: &Group, path: &[u8]) -> Result<Object> {
    start.open(path).map_err(|error| suggest(start, path, error))
}

/// What is nearest to the first name of `path` that its group lacks, as a phrase.
fn offers(start: &Group, path: &[u8]) -> Option<String> {
    let mut group = start.clone();
    for name in names(path) {
        if group.link(name).ok()?.is_none() {
            return phrase(name, group.iter_links_natively().ok()?.map(|link| link.name));
        }
        group = group.group(name).ok()?;
    }
    None
}

fn phrase<T: AsRef<[u8]>>(typed: &[u8], candidates: impl Iterator<Item = T>) -> Option<String> {
    let found = nearest(typed, candidates);
    let quoted: Vec<_> =
        found.iter().map(|name| format!("\"{}\"", printable(name.as_ref()))).collect();
    (!quoted.is_empty()).then(|| quoted.join(" or "))
}

/// The candidates that take the fewest edits, whatever the case, if that is at most one in three
/// characters. Failing those, the ones that begin with `typed`.
fn nearest<T: AsRef<[u8]>>(typed: &[u8], candidates: impl Iterator<Item = T>) -> Vec<T> {
    let fold = |name: &[u8]| {
        (name.len() <= MAX_NAME_SIZE).then(|| String::from_utf8_lossy(name).to_lowercase())
    };
    let Some(typed) = fold(typed) else { return Vec::new() };
    let allowed = (typed.chars().count() + 1) / 3;
    let rank = |candidate: T| {
        let name = fold(candidate.as_ref())?;
        let edits = strsim::osa_distance(&typed, &name);
        (edits <= allowed || name.starts_with(&typed)).then_some((edits, candidate))
    };
    let mut near: Vec<_> = candidates.filter_map(rank).collect();
    near.sort_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())));
    let most = near.first().map(|best| best.0).filter(|&edits| edits <= allowed);
    near.retain(|&(edits, _)| most.is_none_or(|most| edits <= most));
    near.into_iter().take(MAX_OFFERS).map(|(_, name)| name).collect()
}
