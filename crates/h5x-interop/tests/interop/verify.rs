//! Comparing what a library finds in a file with the model.

use std::collections::HashMap;
use std::fmt::Debug;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use crate::backend::{Backend, FormSeen, Kind, LayoutSeen, Library, Order, StorageSeen};
use crate::model::*;
use crate::random;

/// Larger datasets are only read whole, since the model tests every element for each selection.
const MOST_ELEMENTS_TO_PICK_FROM: usize = 20_000;

/// The start of a value's debug form.
pub(crate) fn brief(value: &impl Debug) -> String {
    format!("{value:?}").chars().take(1500).collect()
}

pub(crate) fn same<T: PartialEq + Debug>(what: &str, found: &T, expected: &T) -> Result<()> {
    ensure!(found == expected, "{what}: found {}, expected {}", brief(found), brief(expected));
    Ok(())
}

/// Compares lists. `None` stands for any value.
pub(crate) fn same_list<'a, T: PartialEq + Debug + 'a>(
    what: &str,
    found: &[T],
    expected: impl ExactSizeIterator<Item = Option<&'a T>>,
) -> Result<()> {
    same(&format!("the number of {what}s"), &found.len(), &expected.len())?;
    let mut pairs = found.iter().zip(expected).enumerate();
    match pairs.find(|(_, (found, expected))| expected.is_some_and(|value| value != *found)) {
        Some((at, (found, Some(expected)))) => same(&format!("{what} {at}"), found, expected),
        _ => Ok(()),
    }
}

pub(crate) fn file(file: &dyn Backend, model: &Model, rng: &mut Rng) -> Result<()> {
    let objects = model.objects();
    let mut addresses = HashMap::new();
    for (path, id) in &objects {
        let address = object(file, path, &model.nodes[*id], rng).with_context(|| path.clone())?;
        addresses.insert(*id, address);
    }
    for (path, id) in &objects {
        if let Content::Group(listing, links) = &model.nodes[*id].content {
            let mut names: Vec<_> = links.keys().collect();
            names.sort_by_key(|&name| links[name].0);
            let list = |order| file.link_names(path, order);
            same_names("link", names, *listing, list).with_context(|| path.clone())?;
            for (name, (_, link)) in links {
                let path = join(path, name);
                let found = file.link(&path).with_context(|| brief(&path))?;
                same(&path, &found, &link.map(|node| addresses[node]))?;
            }
        }
    }
    Ok(())
}

/// Only a closed file has its final counts: h5x keeps an unlinked group's links until then.
pub(crate) fn link_counts(file: &dyn Backend, model: &Model) -> Result<()> {
    model.objects().iter().try_for_each(|(path, id)| match file.object(path)? {
        // A committed type also counts its users.
        seen if seen.kind == Kind::Datatype => Ok(()),
        seen => same(
            &format!("the link count of {path}"),
            &seen.link_count,
            &model.nodes[*id].link_count,
        ),
    })
}

fn same_names(
    what: &str,
    mut by_creation: Vec<&String>,
    listing: Listing,
    list: impl Fn(Order) -> Result<Vec<String>>,
) -> Result<()> {
    if listing.order.is_tracked() {
        let expected = by_creation.iter().copied().map(Some);
        same_list(what, &list(Order::Creation)?, expected).context("in order of creation")?;
    }
    by_creation.sort();
    same_list(what, &list(Order::Name)?, by_creation.into_iter().map(Some))
}

/// Returns the object's address.
fn object(file: &dyn Backend, path: &str, node: &Node, rng: &mut Rng) -> Result<u64> {
    let seen = file.object(path)?;
    match &node.content {
        Content::Group(..) => same("the kind", &seen.kind, &Kind::Group)?,
        Content::Dataset(expected) => {
            dataset(file, path, expected, rng).with_context(|| brief(&expected.spec))?;
        }
        Content::Datatype(datatype) => ensure!(file.is_type(path, datatype)?, "not {datatype:?}"),
    }

    let names = node.attributes.iter().map(|attribute| &attribute.name).collect();
    same_names("attribute", names, node.attribute_listing, |order| {
        file.attribute_names(path, order)
    })?;
    for expected in &node.attributes {
        attribute(file, path, expected)
            .with_context(|| brief(&(&expected.name, &expected.form)))?;
    }
    Ok(seen.address)
}

fn same_form(found: &FormSeen, form: &Form) -> Result<()> {
    let (is_committed, space) = (form.committed.is_some(), form.space.clone());
    same("type and shape", found, &FormSeen { has_type: true, is_committed, space })
}

pub(crate) fn attribute(file: &dyn Backend, path: &str, expected: &Attribute) -> Result<()> {
    let (form, values) = file.attribute(path, &expected.name, &expected.form.datatype)?;
    same_form(&form, &expected.form)?;
    same_list("element", &values, expected.values.iter().map(Some))
}

pub(crate) fn dataset(
    file: &dyn Backend,
    path: &str,
    expected: &Dataset,
    rng: &mut Rng,
) -> Result<()> {
    let spec = &expected.spec;
    let (form, storage) = file.dataset(path, expected.datatype())?;
    same_form(&form, &spec.form)?;
    let layout = match &spec.storage {
        Storage::Compact => LayoutSeen::Compact,
        Storage::Contiguous | Storage::External(_) => LayoutSeen::Contiguous,
        Storage::Chunked { shape, .. } => LayoutSeen::Chunked(shape.clone()),
        Storage::Virtual(_) => LayoutSeen::Virtual,
    };
    let filters = spec.filters.iter().map(|codec| codec.id()).collect();
    let (allocation_time, fill_time) = (spec.allocation_time(), spec.stored_fill_time());
    same("storage", &storage, &StorageSeen { layout, filters, allocation_time, fill_time })?;

    elements(file, path, expected, &Transfer::whole(expected.space()))?;
    if expected.values.len() <= MOST_ELEMENTS_TO_PICK_FROM {
        some_elements(file, path, expected, rng)?;
    }
    Ok(())
}

/// Reads a random selection of the file into a random selection of memory.
pub(crate) fn some_elements(
    file: &dyn Backend,
    path: &str,
    expected: &Dataset,
    rng: &mut Rng,
) -> Result<()> {
    let pick = random::pick(rng, expected.space().shape());
    let transfer = random::transfer(rng, pick, expected.space());
    // In a virtual dataset, libhdf5 fails on points and on empty selections.
    let is_plain =
        [&transfer.file, &transfer.memory].iter().all(|pick| !matches!(pick, Pick::Points(_)))
            && transfer.pairs(expected.space()).next().is_some();
    match (&expected.spec.storage, file.library()) {
        (Storage::Virtual(_), Library::Libhdf5) if !is_plain => Ok(()),
        _ => elements(file, path, expected, &transfer),
    }
}

fn elements(file: &dyn Backend, path: &str, dataset: &Dataset, transfer: &Transfer) -> Result<()> {
    let blank = Element::repeating(dataset.datatype(), blank_byte(dataset.datatype()));
    let mut expected = vec![Some(&blank); volume(&transfer.memory_shape)];
    for (in_file, in_memory) in transfer.pairs(dataset.space()) {
        expected[in_memory] = dataset.values[in_file].as_ref();
    }
    file.read(path, dataset.datatype(), transfer)
        .and_then(|found| same_list("element", &found, expected.into_iter()))
        .with_context(|| brief(transfer))
}
