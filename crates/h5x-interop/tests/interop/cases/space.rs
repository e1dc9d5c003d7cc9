//! Free space: its lists when the libraries take turns, and a file's size over many opens.

use std::process::Command;

use anyhow::{Result, ensure};
use h5x_core::File;
use h5x_core::filters::Codec;
use h5x_core::format::{Charset, Datatype, FileSpaceInfo, FormatVersion, SpaceStrategy, Span};
use h5x_interop::{H5Fget_freespace, H5Fopen, Id, READ_ONLY, reference_prefix};

use crate::backend::Library;
use crate::model::*;
use crate::random;
use crate::structures::Structures;
use crate::trial::{Trial, each_way, each_way_with, integers};
use crate::verify::same;

/// Deletes, creates or replaces a few datasets, of sizes below and above a page.
fn churn(trial: &mut Trial) -> Result<()> {
    for _ in 0..4 {
        let name = format!("churn{}", trial.rng.u8(..8));
        if trial.model.links(0).contains_key(&name) {
            trial.step(&join("/", &name), Step::Unlink)?;
        }
        if trial.rng.u8(..3) > 0 {
            let most = 1 << trial.rng.u8(2..12);
            let form = integers(8, &[trial.rng.u64(1..most)]);
            trial.full_dataset(&join("/", &name), DatasetSpec::new(form, Storage::Contiguous))?;
        }
    }
    random::edit(trial, 4)
}

#[test]
fn the_libraries_take_turns_under_every_strategy() {
    use SpaceStrategy::{ManagersAndAggregators, Paged};
    let strategies = [
        (ManagersAndAggregators, false),
        (ManagersAndAggregators, true),
        (Paged, false),
        (Paged, true),
    ];
    each_way_with(&strategies, |trial, &(strategy, persist)| {
        trial.spec.space = FileSpaceInfo { strategy, persist, ..FileSpaceInfo::default() };
        trial.create(|trial| trial.referent().and_then(|()| churn(trial)))?;
        for turn in 0..9 {
            trial.modify_by(if turn % 3 == 2 { Library::Libhdf5 } else { Library::H5x }, churn)?;
            let file = File::open(&trial.path)?;
            let report = file.check();
            ensure!(report.is_sound(), "{report}");
            ensure!(strategy != Paged || file.size() % 4096 == 0, "the last page is not whole");
            if persist {
                let listed = H5Fget_freespace(&H5Fopen(&trial.path, READ_ONLY, Id::DEFAULT)?)?;
                same("the free space", &file.free_space()?, &listed)?;
            }
        }
        Ok(())
    });
}

fn block(trial: &mut Trial, path: &str, count: u64) -> Result<()> {
    trial.full_dataset(path, DatasetSpec::new(integers(8, &[count]), Storage::Contiguous))
}

fn size(trial: &Trial) -> Result<u64> {
    Ok(trial.path.metadata()?.len())
}

#[test]
fn each_library_uses_what_the_other_has_freed() {
    each_way_with(
        &[SpaceStrategy::ManagersAndAggregators, SpaceStrategy::Paged],
        |trial, &strategy| {
            trial.spec.space =
                FileSpaceInfo { strategy, persist: true, ..FileSpaceInfo::default() };
            trial.create(|trial| {
                block(trial, "/old", 6000).and_then(|()| block(trial, "/last", 1000))
            })?;
            trial.modify_by(trial.author, |trial| trial.step("/old", Step::Unlink))?;
            Structures::of(trial)?.expect("FSSE")?;
            let before = size(trial)?;
            trial.modify_by(trial.author.other(), |trial| block(trial, "/new", 5000))?;
            ensure!(
                size(trial)? < before + 10_000,
                "it has grown from {before} to {}",
                size(trial)?
            );
            Ok(())
        },
    );
}

#[test]
fn a_list_counts_again_when_libhdf5_has_shrunk_the_file_back() {
    each_way(|trial| {
        trial.create(|trial| {
            block(trial, "/old", 6000).and_then(|()| block(trial, "/last", 1000))
        })?;
        trial.modify_by(Library::H5x, |trial| trial.step("/old", Step::Unlink))?;
        let before = size(trial)?;
        trial.modify_by(Library::Libhdf5, |trial| {
            block(trial, "/brief", 9000)?;
            trial.step("/brief", Step::Unlink)
        })?;
        let is_listed = File::open(&trial.path)?.free_space()? > 0;
        same("whether the list counts", &is_listed, &(size(trial)? == before))?;
        trial.modify_by(Library::H5x, |trial| block(trial, "/new", 5000))
    });
}

/// libhdf5 creates a file, as h5py does by default and in its newest format. h5x then opens,
/// changes and closes it 100 times, and each time replaces `replaced` bytes.
fn assert_bounded(
    replaced: u64,
    create: impl Fn(&mut Trial) -> Result<()>,
    cycle: impl Fn(&mut Trial) -> Result<()>,
) {
    each_way(|trial| {
        let is_extreme = matches!(trial.format(), FormatVersion::Earliest | FormatVersion::LATEST);
        if trial.author == Library::H5x || !is_extreme {
            return Ok(());
        }
        trial.create(&create)?;
        let mut largest = 0;
        for _ in 0..100 {
            trial.modify_by(Library::H5x, &cycle)?;
            largest = largest.max(size(trial)?);
        }
        let (repack, copy) =
            (reference_prefix()?.join("bin/h5repack"), trial.folder().join("copy"));
        ensure!(Command::new(repack).args([&trial.path, &copy]).status()?.success());
        let repacked = copy.metadata()?.len();
        ensure!(largest <= repacked + replaced * 3 / 2, "{largest} bytes, and {repacked} repacked");
        Ok(())
    });
}

#[test]
fn deleting_and_rewriting_stays_bounded() {
    let write = |trial: &mut Trial| block(trial, "/data", 2000);
    assert_bounded(16_000, write, |trial| {
        trial.step("/data", Step::Unlink).and_then(|()| write(trial))
    });
}

#[test]
fn overwriting_compressed_chunks_stays_bounded() {
    let spec = DatasetSpec {
        filters: vec![Codec::Deflate { level: 1 }],
        ..DatasetSpec::new(integers(8, &[3000]), Storage::chunked(&[100]))
    };
    let write = |trial: &mut Trial, start: u64, count: u64| {
        trial.write("/data", Pick::slab([Span { start, stride: 1, count, block: 1 }]))
    };
    for (start, count) in [(0, 3000), (500, 2000)] {
        let create = |trial: &mut Trial| trial.full_dataset("/data", spec.clone());
        assert_bounded(8 * count, create, |trial| write(trial, start, count));
    }
}

#[test]
fn replacing_a_string_attribute_stays_bounded() {
    let set = |trial: &mut Trial, name: &str, size: usize| {
        let form = Form { datatype: Datatype::var_string(Charset::Utf8), ..integers(1, &[]) };
        let text = std::iter::repeat_with(|| trial.rng.u8(b'a'..=b'z')).take(size).collect();
        let values = vec![Element::Text(Some(text))];
        trial.step("/data", Step::CreateAttribute(Attribute { name: name.into(), form, values }))
    };
    for size in [1000, 6000] {
        let create = |trial: &mut Trial| {
            block(trial, "/data", 10)?;
            ["a", "b", "note"].into_iter().try_for_each(|name| set(trial, name, size.min(20)))
        };
        assert_bounded(size as u64, create, |trial| {
            trial.step("/data", Step::DeleteAttribute("note".into()))?;
            set(trial, "note", size)
        });
    }
}
