//! Links, and the three ways in which a group keeps them.

use anyhow::{Result, ensure};
use h5x_core::format::{CreationOrder, FormatVersion};

use crate::backend::{Kind, Library};
use crate::model::*;
use crate::structures::{Records, Structures};
use crate::trial::{Trial, each_way, each_way_with, integers};
use crate::verify::{self, same};

const GROUP: &str = "/group";

/// Adds links, of which the soft ones have targets of `length` bytes.
fn add_links(trial: &mut Trial, count: usize, length: usize) -> Result<()> {
    (0..count).try_for_each(|index| {
        // A name in UTF-8 would turn a symbol table into a newer kind of group.
        let name = format!("{:x}", trial.rng.u64(..));
        let link = match index % 8 {
            0 => Link::Hard("/".into()),
            _ => Link::Soft(format!("{index:x>length$}")),
        };
        trial.step(&join(GROUP, &name), Step::Link(link))
    })
}

fn remove_links(trial: &mut Trial, count: usize) -> Result<()> {
    let mut names: Vec<_> = trial.model.links(trial.model.find(GROUP)).keys().cloned().collect();
    trial.rng.shuffle(&mut names);
    names.iter().take(count).try_for_each(|name| trial.step(&join(GROUP, name), Step::Unlink))
}

fn create_group(
    trial: &mut Trial,
    spec: GroupSpec,
    count: usize,
    length: usize,
) -> Result<Structures> {
    trial.create(|trial| {
        trial.group(GROUP, spec)?;
        add_links(trial, count, length)
    })?;
    Structures::of(trial)
}

fn ordered(order: CreationOrder) -> GroupSpec {
    GroupSpec { links: Listing { order, ..Listing::default() }, ..GroupSpec::default() }
}

#[test]
fn groups_change_their_storage_with_their_size() {
    use CreationOrder::*;
    each_way_with(&[Untracked, Tracked, Indexed], |trial, &order| {
        let is_symbol_table = trial.format() == FormatVersion::Earliest && order == Untracked;
        let small = create_group(trial, ordered(order), 8, 5)?;
        // At the earliest bound the root has a symbol table in any case.
        same(
            "symbol table use",
            &(small.btree1_level(0).is_some() && small.count("HEAP") == 2),
            &is_symbol_table,
        )?;
        same("the number of fractal heaps", &small.count("FRHP"), &0)?;

        trial.modify(|trial| add_links(trial, 30, 5))?;
        if !is_symbol_table {
            Structures::of(trial)?.expect_btree2(Records::LinkNames, 0)?;
        }
        if order == Indexed {
            Structures::of(trial)?.expect_btree2(Records::LinkOrder, 0)?;
        }
        trial.modify(|trial| {
            remove_links(trial, 66)?;
            add_links(trial, 2, 5)
        })
    });
}

#[test]
fn deep_btrees_of_links() {
    each_way(|trial| {
        let is_earliest = trial.format() == FormatVersion::Earliest;
        trial.spec.ranks.group = 3;
        let order = if is_earliest { CreationOrder::Untracked } else { CreationOrder::Indexed };
        let structures = create_group(trial, ordered(order), 2500, 1)?;
        if is_earliest {
            ensure!(structures.btree1_level(0) >= Some(2), "the tree is shallow");
        } else {
            structures.expect_btree2(Records::LinkNames, 2)?;
            structures.expect_btree2(Records::LinkOrder, 2)?;
        }
        trial.modify(|trial| {
            remove_links(trial, 1400)?;
            add_links(trial, 300, 1)
        })
    });
}

#[test]
fn nested_fractal_heaps() {
    each_way(|trial| {
        let structures = create_group(trial, ordered(CreationOrder::Tracked), 1600, 3900)?;
        // The root and the twelve blocks below it that hold only direct blocks reach 4 MiB.
        ensure!(structures.count("FHIB") > 14, "the heap has fewer than three levels");
        trial.modify_by(trial.author.other(), |trial| {
            remove_links(trial, 800)?;
            add_links(trial, 100, 3000)
        })
    });
}

#[test]
fn huge_links() {
    each_way(|trial| {
        let structures = create_group(trial, ordered(CreationOrder::Tracked), 20, 20_000)?;
        structures.expect_btree2(Records::HugeObjects, 0)?;
        trial.modify(|trial| {
            remove_links(trial, 7)?;
            add_links(trial, 5, 5000)
        })
    });
}

#[test]
fn filtered_fractal_heaps() {
    each_way_with(&[(12, 10), (400, 2000), (12, 10_000)], |trial, &(count, length)| {
        let spec = GroupSpec { filtered: true, ..ordered(CreationOrder::Tracked) };
        let structures = create_group(trial, spec, count, length)?;
        let is_filtered = |header: &[u8]| header[3..5] != [0, 0];
        ensure!(structures.after(b"FRHP").any(is_filtered), "no heap is filtered");
        trial.modify(|trial| {
            remove_links(trial, count / 4)?;
            add_links(trial, count / 3, length)
        })
    });
}

#[test]
fn links_of_every_kind_are_followed() {
    each_way(|trial| {
        let numbers = || DatasetSpec::new(integers(4, &[5]), Storage::Contiguous);
        let mut other = trial.neighbour("other.h5", |other| {
            other.group("/far", GroupSpec::default())?;
            other.full_dataset("/far/data", numbers())
        })?;
        trial.create(|trial| {
            trial.group(GROUP, GroupSpec::default())?;
            trial.full_dataset("/group/data", numbers())?;
            let links = [
                ("/hard", Link::Hard("/group/data".into())),
                ("/group/up", Link::Hard("/".into())),
                ("/absolute", Link::Soft("/group/data".into())),
                ("/group/relative", Link::Soft("data".into())),
                ("/chain", Link::Soft("group/up/absolute".into())),
                ("/dangling", Link::Soft("/nothing".into())),
                ("/cycle", Link::Soft("/cycle".into())),
                ("/external", Link::External { file: "other.h5".into(), path: "/far".into() }),
            ];
            links.into_iter().try_for_each(|(path, link)| trial.step(path, Step::Link(link)))
        })?;

        for library in Library::BOTH {
            let (file, rng) = (trial.open(library)?, &mut trial.rng);
            let (near, far) = (trial.model.dataset("/hard"), other.dataset("/far/data"));
            for path in ["/absolute", "/group/relative", "/chain", "/group/up/group/./data"] {
                verify::dataset(&*file, path, near, rng)?;
            }
            same("the kind", &file.object("/external")?.kind, &Kind::Group)?;
            verify::dataset(&*file, "/external/data", far, rng)?;
            ensure!(file.object("/dangling").is_err() && file.object("/cycle").is_err());
        }
        Ok(())
    });
}
