//! Random changes to a file.

use anyhow::Result;
use fastrand::Rng;
use h5x_core::format::{AllocationTime, UNLIMITED};

use super::{objects, one_in, one_of};
use crate::backend::Library;
use crate::model::*;
use crate::trial::Trial;

/// A name that no earlier call is likely to have given.
pub(crate) fn unused_name(rng: &mut Rng) -> String {
    let stem = one_of(rng, &["n", "name", "with space ", "größe", "温度", "a.b-"]);
    let length = if one_in(rng, 50) { 300 } else { 8 };
    stem.chars().chain((0..length).map(|_| rng.alphanumeric())).collect()
}

/// Makes `count` changes of every kind. The file must have its referent.
pub(crate) fn edit(trial: &mut Trial, count: usize) -> Result<()> {
    let referent = trial.model.find(REFERENT);
    for _ in 0..count {
        let mut objects = trial.model.objects();
        objects.retain(|&(_, node)| node != referent);
        // Early objects get more of the changes, so that some of them outgrow compact storage.
        let position = trial.rng.usize(..objects.len()).min(trial.rng.usize(..objects.len()));
        let (path, node) = &objects[position];
        match (&trial.model.nodes[*node].content, trial.rng.u32(..40)) {
            (_, 0) => trial.step("/", Step::Flush)?,
            (Content::Group(..), 10..) => edit_group(trial, path, &objects)?,
            (Content::Dataset(_), 10..20) => reshape(trial, path)?,
            (Content::Dataset(_), 20..) => trial.write_some(path)?,
            _ => edit_attributes(trial, path)?,
        }
    }
    Ok(())
}

fn edit_attributes(trial: &mut Trial, path: &str) -> Result<()> {
    let existing = trial.rng.choice(&trial.model.node(path).attributes);
    if let Some(name) = existing.map(|attribute| attribute.name.clone())
        && one_in(&mut trial.rng, 3)
    {
        return trial.step(path, Step::DeleteAttribute(name));
    }
    let (name, form) = (
        unused_name(&mut trial.rng),
        objects::form(&mut trial.rng, &trial.model, trial.spec.widths, 6),
    );
    trial.attribute(path, &name, form)
}

fn edit_group(trial: &mut Trial, group: &str, objects: &[(String, NodeId)]) -> Result<()> {
    let rng = &mut trial.rng;
    let (path, (other, _)) = (join(group, &unused_name(rng)), one_of(rng, objects));
    let step = match rng.u32(..16) {
        0..3 => Step::CreateGroup(objects::group(rng)),
        3 => Step::CommitType(objects::datatype(rng, trial.spec.widths)),
        4 => Step::Link(Link::Hard(other)),
        5 => Step::Link(Link::Soft(other)),
        6 => Step::Link(Link::External { file: "elsewhere.h5".into(), path: other }),
        7..10 => {
            let names = trial.model.links(trial.model.find(group)).keys();
            return match rng.choice(names).map(|name| join(group, name)) {
                Some(path) if !path.ends_with(REFERENT) => trial.step(&path, Step::Unlink),
                _ => Ok(()),
            };
        }
        _ => {
            let form = objects::form(rng, &trial.model, trial.spec.widths, 18);
            let spec = objects::dataset(rng, form, trial.spec.widths);
            trial.dataset(&path, spec)?;
            return trial.write_some(&path);
        }
    };
    trial.step(&path, step)
}

/// Grows or shrinks a dataset along each dimension if it is chunked, and writes to it.
pub(crate) fn reshape(trial: &mut Trial, path: &str) -> Result<()> {
    let is_libhdf5 = trial.editor() == Library::Libhdf5;
    let dataset = trial.model.dataset(path);
    if let Storage::Chunked { shape: chunk, .. } = &dataset.spec.storage {
        let (space, spec) = (dataset.space(), &dataset.spec);
        // Under the single and implicit indexes, libhdf5 lets old bytes reappear after shrinking.
        let is_implicit = !space.max_shape().contains(&UNLIMITED)
            && spec.filters.is_empty()
            && spec.allocation == Some(AllocationTime::Early);
        let may_shrink = !(is_libhdf5 && (is_implicit || chunk == space.max_shape()));
        let shape = space.shape().iter().zip(space.max_shape()).map(|(&now, &most)| {
            trial.rng.u64(if may_shrink { now / 2 } else { now }..=most.min(now + now / 2 + 3))
        });
        let shape = shape.collect();
        trial.step(path, Step::Resize(shape))?;
    }
    trial.write_some(path)
}
