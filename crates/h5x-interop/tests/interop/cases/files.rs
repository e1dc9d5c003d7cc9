//! Superblocks and the settings of a whole file, each under random content.

use anyhow::{Result, ensure};
use h5x_core::FileSet;
use h5x_core::filters::Codec;
use h5x_core::format::{BTreeRanks, Charset, Datatype, FormatVersion, Widths};

use crate::backend::Library;
use crate::model::*;
use crate::random;
use crate::structures::{Records, Structures};
use crate::trial::{Trial, each_way, each_way_with, integers};
use crate::verify::same;

fn create_at_random(trial: &mut Trial, changes: usize) -> Result<()> {
    trial.create(|trial| {
        trial.referent()?;
        random::edit(trial, changes)
    })
}

fn modify_at_random(trial: &mut Trial) -> Result<()> {
    trial.modify(|trial| random::edit(trial, 40))
}

fn superblock_version(trial: &Trial) -> Result<u8> {
    Ok(Structures::of(trial)?.superblock().1[0])
}

#[test]
fn random_content() {
    each_way_with(&[1, 2, 3], |trial, _| {
        create_at_random(trial, 200)?;
        let expected = [0, 2, 3, 3, 3, 3][trial.format() as usize];
        same("the superblock's version", &superblock_version(trial)?, &expected)?;
        modify_at_random(trial)?;
        modify_at_random(trial)
    });
}

#[test]
fn empty_file() {
    each_way(|trial| {
        trial.create(|_| Ok(()))?;
        trial.modify(|trial| {
            let name = random::unused_name(&mut trial.rng);
            trial.group(&join("/", &name), GroupSpec::default())
        })
    });
}

#[test]
fn other_btree_ranks() {
    each_way(|trial| {
        trial.spec.ranks = BTreeRanks { chunk: 2, group: 2, symbol_node: 1 };
        create_at_random(trial, 100)?;
        let expected = [1, 2, 3, 3, 3, 3][trial.format() as usize];
        same("the superblock's version", &superblock_version(trial)?, &expected)?;
        modify_at_random(trial)
    });
}

#[test]
fn user_blocks() {
    each_way_with(&[512, 8192], |trial, &size| {
        trial.spec.user_block = size as u64;
        create_at_random(trial, 60)?;
        same("the superblock's offset", &Structures::of(trial)?.superblock().0, &size)?;

        let mut bytes = std::fs::read(&trial.path)?;
        bytes[..size].fill(b'u');
        std::fs::write(&trial.path, bytes)?;
        modify_at_random(trial)?;
        ensure!(std::fs::read(&trial.path)?[..size].iter().all(|&byte| byte == b'u'));
        Ok(())
    });
}

fn expect_widths(trial: &Trial) -> Result<()> {
    let (structures, widths) = (Structures::of(trial)?, trial.spec.widths);
    let superblock = structures.superblock().1;
    let stored = &superblock[if superblock[0] < 2 { 5 } else { 1 }..][..2];
    same("the widths", &stored, &&[widths.address() as u8, widths.length() as u8][..])
}

#[test]
fn address_widths() {
    each_way_with(&[(2, 4), (2, 8), (4, 4), (4, 8), (8, 4)], |trial, &(address, length)| {
        trial.spec.widths = Widths::new(address, length).unwrap();
        // Two bytes reach only 64 KiB.
        let changes = if address == 2 { 8 } else { 60 };
        create_at_random(trial, changes)?;
        expect_widths(trial)?;
        trial.modify(|trial| random::edit(trial, changes / 2))
    });
}

/// libhdf5 cannot read its own dense storage with 2-byte lengths, nor its own continued headers
/// with 16-byte addresses, so it writes only a little here.
#[test]
fn extreme_widths() {
    each_way_with(&[(2, 2), (8, 2), (16, 8)], |trial, &(address, length)| {
        trial.spec.widths = Widths::new(address, length).unwrap();
        // It also overruns a buffer when it writes a symbol table with 16-byte addresses.
        if address == 16 {
            trial.spec.format = trial.format().max(FormatVersion::V18);
        }
        let strings = Form { datatype: Datatype::var_string(Charset::Utf8), ..integers(1, &[5]) };
        trial.create(|trial| {
            trial.referent()?;
            trial.group("/group", GroupSpec::default())?;
            trial.full_dataset("/group/data", DatasetSpec::new(strings, Storage::chunked(&[2])))
        })?;
        expect_widths(trial)?;
        trial.modify(|trial| trial.write_some("/group/data"))?;
        let changes = if trial.author == Library::H5x { 20 } else { 0 };
        trial.modify_by(Library::H5x, |trial| random::edit(trial, changes))
    });
}

/// Adds datasets whose types, shapes, fill values, filters and attributes repeat, and removes some.
fn add_and_remove_twins(trial: &mut Trial) -> Result<()> {
    for index in 0..40 {
        let path = format!("/twin{:x}", trial.rng.u64(..));
        let spec = DatasetSpec {
            fill: Fill::Value(Element::Bytes(vec![index as u8 % 2; 4])),
            filters: vec![Codec::Deflate { level: index as u32 % 3 }],
            ..DatasetSpec::new(integers(4, &[index % 20 + 2]), Storage::chunked(&[2]))
        };
        trial.full_dataset(&path, spec)?;
        let values = vec![Element::Bytes(vec![index as u8 % 3])];
        let attribute = Attribute { name: "same".into(), form: integers(1, &[]), values };
        trial.step(&path, Step::CreateAttribute(attribute))?;
    }
    let twins = trial.model.links(0).keys().filter(|name| name.starts_with("twin")).cloned();
    let doomed = trial.rng.choose_multiple(twins, 25);
    doomed.iter().try_for_each(|name| trial.step(&join("/", name), Step::Unlink))
}

#[test]
fn shared_messages() {
    let edit = |trial: &mut Trial| {
        add_and_remove_twins(trial)?;
        // libhdf5 overruns a header, even in its own files, when a shared message that it rewrites
        // changes its size. Resizing a dataset can do that, and so can writing an attribute.
        random::edit(trial, if trial.editor() == Library::H5x { 100 } else { 0 })
    };
    each_way_with(&[0, 10, 2000], |trial, &list_max| {
        trial.spec.shared_list_max = Some(list_max);
        trial.create(|trial| trial.referent().and_then(|()| edit(trial)))?;
        let structures = Structures::of(trial)?;
        structures.expect("SMTB")?;
        match list_max {
            2000 => structures.expect("SMLI")?,
            _ => structures.expect_btree2(Records::SharedMessages, 0)?,
        }
        trial.modify(edit)?;
        // This fails if a count of users is too low, or a message is not where libhdf5 seeks it.
        trial.modify_by(Library::Libhdf5, |trial| {
            let paths: Vec<_> = trial.model.links(0).keys().map(|name| join("/", name)).collect();
            let mut paths = paths.iter().filter(|&path| path != REFERENT);
            paths.try_for_each(|path| trial.step(path, Step::Unlink))
        })
    });
}

#[test]
fn cache_images() {
    each_way(|trial| {
        // Images came with HDF5 1.10.
        trial.spec.format = trial.format().max(FormatVersion::V110);
        trial.spec.cache_image = true;
        create_at_random(trial, 100)?;
        Structures::of(trial)?.expect("MDCI")?;
        modify_at_random(trial)
    });
}

#[test]
fn families_and_sets() {
    each_way_with(&["family", "split", "multi"], |trial, &kind| {
        let (name, set, member) = match kind {
            "family" => ("test%03d.h5", FileSet::Family { member_size: 3000 }, "test002.h5"),
            "split" => ("test", FileSet::split(), "test-r.h5"),
            _ => ("test", FileSet::multi(), "test-o.h5"),
        };
        (trial.path, trial.spec.set) = (trial.folder().join(name), set);
        create_at_random(trial, 80)?;
        ensure!(trial.folder().join(member).metadata()?.len() > 0, "{member} is empty");
        modify_at_random(trial)
    });
}

#[test]
fn references_that_libhdf5_copied_outlive_their_originals() {
    use h5x_core::format::{Dataspace, Datatype, ReferenceKind};

    each_way(|trial| {
        trial.create(Trial::referent)?;
        trial.modify_by(Library::Libhdf5, |trial| {
            let form = Form::new(
                Datatype::reference(ReferenceKind::Revised),
                Dataspace::fixed(&[20]).unwrap(),
            );
            trial.full_dataset("/original", DatasetSpec::new(form, Storage::Contiguous))?;
            trial.step("/copy", Step::Copy("/original".into()))
        })?;
        trial.modify_by(Library::H5x, |trial| trial.step("/original", Step::Unlink))
    });
}
