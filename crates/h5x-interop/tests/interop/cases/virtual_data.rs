//! Virtual datasets.

use anyhow::Result;
use h5x_core::format::{Dataspace, Span, UNLIMITED};

use crate::model::*;
use crate::random;
use crate::trial::{Trial, each_way, growing_integers, integers};

const VIEW: &str = "/view";

fn endless(start: u64, stride: u64, block: u64) -> Span {
    Span { start, stride, count: UNLIMITED, block }
}

fn create_view(trial: &mut Trial, form: Form, mappings: Vec<Mapping>) -> Result<()> {
    let fill = random::fill(&mut trial.rng, &form.datatype);
    trial.dataset(VIEW, DatasetSpec { fill, ..DatasetSpec::new(form, Storage::Virtual(mappings)) })
}

/// Tells the model that the picked elements of the view are those of a source.
fn expect(view: &mut Dataset, target: &Pick, source: &[Option<Element>]) {
    let offsets = target.offsets_in(view.space());
    assert_eq!(offsets.len(), source.len());
    offsets.into_iter().zip(source).for_each(|(at, value)| view.values[at] = value.clone());
}

fn picked(source: &Dataset, pick: &Pick) -> Vec<Option<Element>> {
    pick.offsets_in(source.space()).into_iter().map(|at| source.values[at].clone()).collect()
}

fn mapping(file: &str, dataset: &str, space: &Dataspace, source: Pick, target: Pick) -> Mapping {
    Mapping {
        file: file.into(),
        dataset: dataset.into(),
        source_space: space.clone(),
        source,
        target,
    }
}

#[test]
fn bounded_mappings() {
    each_way(|trial| {
        let form = integers(4, &[8, 9]);
        let spec = |storage| DatasetSpec::new(form.clone(), storage);
        let mut other = trial.neighbour("other.h5", |other| {
            other.full_dataset("/source", spec(Storage::chunked(&[3, 4])))
        })?;

        // Names repeat, which version 1 of the mappings' block stores only once.
        let mut mappings = Vec::new();
        for (row, file) in (0..).zip([".", "other.h5"].repeat(4)) {
            let source = std::iter::repeat_with(|| random::pick(&mut trial.rng, &[8, 9]))
                .find(|pick| matches!(pick, Pick::Slabs(..)) && !pick.offsets(&[8, 9]).is_empty())
                .unwrap();
            let count = source.offsets(&[8, 9]).len() as u64;
            let columns = Span { start: row, stride: 1 + row % 2, count, block: 1 };
            let target = Pick::slab([Span::range(row, 1), columns]);
            mappings.push(mapping(file, "/source", &form.space, source, target));
        }
        let mut refresh = |trial: &mut Trial| {
            for Mapping { file, source, target, .. } in &mappings {
                let model = if file == "." { &mut trial.model } else { &mut other };
                let values = picked(model.dataset("/source"), source);
                expect(trial.model.dataset(VIEW), target, &values);
            }
        };

        trial.create(|trial| {
            trial.full_dataset("/source", spec(Storage::Contiguous))?;
            create_view(trial, integers(4, &[9, 160]), mappings.clone())?;
            refresh(trial);
            Ok(())
        })?;
        trial.modify(|trial| {
            trial.write("/source", Pick::All)?;
            refresh(trial);
            Ok(())
        })
    });
}

#[test]
fn writing_through_a_view() {
    each_way(|trial| {
        let form = integers(2, &[6, 5]);
        let halves = [("/even", 0), ("/odd", 1)].map(|(path, start)| {
            let rows = Span { start, stride: 2, count: 6, block: 1 };
            mapping(".", path, &form.space, Pick::All, Pick::slab([rows, Span::range(0, 5)]))
        });
        let write = |trial: &mut Trial, pick| {
            trial.write(VIEW, pick)?;
            for half in &halves {
                let values = picked(trial.model.dataset(VIEW), &half.target);
                trial.model.dataset(&half.dataset).values = values;
            }
            Ok(())
        };
        trial.create(|trial| {
            trial.dataset("/even", DatasetSpec::new(form.clone(), Storage::Contiguous))?;
            trial.dataset("/odd", DatasetSpec::new(form.clone(), Storage::chunked(&[4, 2])))?;
            create_view(trial, integers(2, &[12, 5]), halves.to_vec())?;
            write(trial, Pick::All)
        })?;
        trial.modify(|trial| write(trial, Pick::slab([Span::range(3, 6), Span::range(1, 3)])))
    });
}

#[test]
fn unlimited_mappings_follow_their_sources() {
    each_way(|trial| {
        let form = growing_integers(4, &[0, 3], &[UNLIMITED, 3]);
        let all = Span::range(0, 3);
        let sources = [("/a", 0), ("/b", 1)];
        let mappings = sources.map(|(path, start)| {
            let (source, target) = ([endless(0, 1, 1), all], [endless(start, 2, 1), all]);
            mapping(".", path, &form.space, Pick::slab(source), Pick::slab(target))
        });
        // The view reaches as far as its longest source, and has fill values beside that.
        let grow = |trial: &mut Trial| {
            for (path, start) in sources {
                let rows = trial.model.dataset(path).space().shape()[0] + trial.rng.u64(1..6);
                trial.step(path, Step::Resize(vec![rows, 3]))?;
                trial.write(path, Pick::All)?;
                let values = trial.model.dataset(path).values.clone();
                let view = trial.model.dataset(VIEW);
                view.resize(&[view.space().shape()[0].max(start + 2 * rows - 1), 3]);
                let rows = Span { count: rows, ..endless(start, 2, 1) };
                expect(view, &Pick::slab([rows, all]), &values);
            }
            Ok(())
        };
        trial.create(|trial| {
            for (path, _) in sources {
                trial.dataset(path, DatasetSpec::new(form.clone(), Storage::chunked(&[2, 2])))?;
            }
            create_view(trial, form.clone(), mappings.into())?;
            grow(trial)
        })?;
        trial.modify(grow)
    });
}

#[test]
fn patterns_find_numbered_sources() {
    each_way(|trial| {
        let form = integers(4, &[2, 3]);
        let add_source = |trial: &mut Trial, number: u64| {
            let path = format!("/100%-{number}");
            let mut source = trial.neighbour(&format!("part{number}.h5"), |source| {
                source.full_dataset(&path, DatasetSpec::new(form.clone(), Storage::Contiguous))
            })?;
            let view = trial.model.dataset(VIEW);
            view.resize(&[3 * number + 3, 4]);
            let target = Pick::slab([Span::range(3 * number + 1, 2), Span::range(1, 3)]);
            expect(view, &target, &source.dataset(&path).values);
            anyhow::Ok(())
        };
        trial.create(|trial| {
            let target = Pick::slab([endless(1, 3, 2), Span::range(1, 3)]);
            let pattern = mapping("part%b.h5", "/100%%-%b", &form.space, Pick::All, target);
            create_view(trial, growing_integers(4, &[0, 4], &[UNLIMITED, 4]), vec![pattern])?;
            (0..3).try_for_each(|number| add_source(trial, number))
        })?;
        add_source(trial, 3)?;
        trial.verify()
    });
}

#[test]
fn missing_sources_read_as_the_fill_value() {
    each_way(|trial| {
        let source = integers(4, &[4]);
        let part = |file, start| {
            mapping(file, "/absent", &source.space, Pick::All, Pick::slab([Span::range(start, 4)]))
        };
        trial.create(|trial| {
            create_view(trial, integers(4, &[10]), vec![part(".", 0), part("absent.h5", 5)])
        })
    });
}

#[test]
fn a_view_without_mappings() {
    each_way(|trial| trial.create(|trial| create_view(trial, integers(4, &[3, 2]), Vec::new())));
}
