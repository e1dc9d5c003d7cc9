//! Editing a whole file.

use h5x_core::format::{Dims, LinkTarget};
use h5x_core::{Dataset, File, Group, GroupOptions, Object, Order, Result};

use super::read::{objects, selections, values};
use crate::build::{attribute, provide};
use crate::small_disk::SmallDisk;

pub(super) fn run(input: &[u8]) -> Result<()> {
    let file = File::edit_storage(Box::new(SmallDisk(input.to_vec().into())))?;
    for object in objects(&file)? {
        let _ = edit_attributes(&object);
        let _ = object.clone().into_group().and_then(|group| edit_links(&group));
        let _ = object.into_dataset().and_then(|dataset| edit_elements(&dataset));
    }
    file.flush()?;
    for group in objects(&file)?.into_iter().rev().flat_map(Object::into_group) {
        for link in group.links(Order::Name).unwrap_or_default() {
            let _ = group.unlink(&link.name);
        }
    }
    file.close()
}

fn edit_attributes(object: &Object) -> Result<()> {
    let names = object.attribute_names(Order::Name)?;
    if let Some((first, rest)) = names.split_first() {
        attribute(object, "added", "text")?;
        object.rename_attribute(first, b"renamed")?;
        rest.iter().step_by(2).try_for_each(|name| object.delete_attribute(name))?;
    }
    attribute(object, "number", 1)
}

fn edit_links(group: &Group) -> Result<()> {
    let links = group.links(Order::Name)?;
    let added = group.create_group(b"added", &GroupOptions::default())?;
    for number in 0..links.len().min(10) {
        group.create_link(format!("link {number}+").as_bytes(), LinkTarget::Soft(b"/".into()))?;
    }
    links.iter().skip(8).step_by(2).try_for_each(|link| group.unlink(&link.name))?;
    links.first().map_or(Ok(()), |link| group.move_link(&link.name, &added, b"moved"))
}

fn edit_elements(dataset: &Dataset) -> Result<()> {
    let space = dataset.space()?;
    let dims = || space.shape().iter().zip(space.max_shape());
    let _ =
        dataset.resize(&dims().map(|(dim, max)| dim.saturating_add(3).min(*max)).collect::<Dims>());
    let grown = dataset.space()?;
    for selection in selections(&grown).iter().rev() {
        let (stored, count) = (dataset.datatype(), selection.count(grown.shape()));
        let old = values(dataset.file(), stored, count, |conversion, target| {
            dataset.read(selection, conversion, target)
        });
        let _ = old.and_then(|old| {
            provide(stored, old.into_iter().rev(), |conversion, source| {
                dataset.write(selection, conversion, source)
            })
        });
    }
    dataset.resize(&space.shape().iter().map(|dim| dim.div_ceil(2)).collect::<Dims>())
}
