//! Compact and dense attributes.

use anyhow::Result;
use h5x_core::format::{CreationOrder, Datatype, FormatVersion};

use crate::backend::Library;
use crate::model::*;
use crate::random;
use crate::structures::{Records, Structures};
use crate::trial::{Trial, each_way, each_way_with, integers};
use crate::verify::same;

const OWNER: &str = "/owner";

fn add(trial: &mut Trial, count: usize, length: u64) -> Result<()> {
    (0..count).try_for_each(|_| {
        let name = random::unused_name(&mut trial.rng);
        trial.attribute(OWNER, &name, integers(8, &[length]))
    })
}

fn remove(trial: &mut Trial, count: usize) -> Result<()> {
    let attributes = trial.model.node(OWNER).attributes.iter();
    let mut names: Vec<_> = attributes.map(|attribute| attribute.name.clone()).collect();
    trial.rng.shuffle(&mut names);
    names
        .into_iter()
        .take(count)
        .try_for_each(|name| trial.step(OWNER, Step::DeleteAttribute(name)))
}

fn create_owner(
    trial: &mut Trial,
    order: CreationOrder,
    count: usize,
    length: u64,
) -> Result<Structures> {
    trial.create(|trial| {
        let attributes = Listing { order, ..Listing::default() };
        if trial.rng.bool() {
            trial.group(OWNER, GroupSpec { attributes, ..GroupSpec::default() })?;
        } else {
            let spec = DatasetSpec::new(integers(2, &[3]), Storage::Compact);
            trial.full_dataset(OWNER, DatasetSpec { attributes, ..spec })?;
        }
        add(trial, count, length)
    })?;
    Structures::of(trial)
}

#[test]
fn attributes_change_their_storage_with_their_number() {
    use CreationOrder::*;
    each_way_with(&[Untracked, Tracked, Indexed], |trial, &order| {
        let few = create_owner(trial, order, 8, 3)?;
        same("the number of fractal heaps", &few.count("FRHP"), &0)?;

        trial.modify(|trial| add(trial, 20, 3))?;
        // A version 1 header keeps any number of attributes itself.
        if trial.format() > FormatVersion::Earliest || order != Untracked {
            Structures::of(trial)?.expect_btree2(Records::AttributeNames, 0)?;
        }
        if order == Indexed {
            Structures::of(trial)?.expect_btree2(Records::AttributeOrder, 0)?;
        }
        trial.modify(|trial| {
            remove(trial, 46)?;
            add(trial, 2, 40)
        })
    });
}

#[test]
fn deep_btrees_of_attributes() {
    each_way(|trial| {
        let structures = create_owner(trial, CreationOrder::Indexed, 1200, 1)?;
        structures.expect_btree2(Records::AttributeNames, 2)?;
        structures.expect_btree2(Records::AttributeOrder, 2)?;
        trial.modify(|trial| {
            remove(trial, 650)?;
            add(trial, 150, 2)
        })
    });
}

#[test]
fn attributes_over_64_kib() {
    each_way(|trial| {
        // At the earliest bound, libhdf5 has room for them only if the order is tracked.
        let is_cramped =
            (trial.author, trial.format()) == (Library::Libhdf5, FormatVersion::Earliest);
        let order = if is_cramped { CreationOrder::Tracked } else { CreationOrder::Untracked };
        create_owner(trial, order, 2, 9000)?.expect_btree2(Records::HugeObjects, 0)?;
        trial.modify(|trial| {
            add(trial, 2, 8200)?;
            remove(trial, 1)
        })
    });
}

#[test]
fn attributes_of_committed_types() {
    each_way(|trial| {
        let datatype = random::types::enumeration(&mut trial.rng);
        let form = |datatype: &Datatype| Form {
            datatype: datatype.clone(),
            committed: Some(OWNER.into()),
            ..integers(1, &[4])
        };
        trial.create(|trial| {
            trial.step(OWNER, Step::CommitType(datatype.clone()))?;
            trial.full_dataset("/user", DatasetSpec::new(form(&datatype), Storage::Contiguous))?;
            (0..12).try_for_each(|index| {
                trial.attribute("/user", &format!("a{index}"), form(&datatype))
            })?;
            trial.attribute("/", "last", form(&datatype))?;
            add(trial, 12, 2)
        })?;
        // The type must outlive its name and all but one of its users, so they must be counted.
        trial.modify_by(trial.author.other(), |trial| {
            trial.step(OWNER, Step::Unlink)?;
            trial.step("/user", Step::Unlink)?;
            (0..20).try_for_each(|index| trial.group(&format!("/g{index}"), GroupSpec::default()))
        })
    });
}
